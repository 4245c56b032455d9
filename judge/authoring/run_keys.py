"""Which keys of problem.yaml a test or a problem uses, beyond an input and a whole answer."""

from collections.abc import Iterable

from judge.languages.variants import Variant
from judge.model.job import PATTERNS, Case, Checker, Comparison
from judge.model.problem import Problem


def given_keys(case: Case) -> list[str]:
    """What a program gets beside its standard input."""
    used = {"args": case.arguments, "files": case.data_files, "call": case.call, "unit_tests": case.unit_test}
    return [key for key, value in used.items() if value]


def keys_of(case: Case) -> list[str]:
    """What sets the test apart from a plain one."""
    pattern = pattern_kind(case.checker)
    is_status_alone = case.runs_whole_program and not (case.has_whole_answer or pattern or case.output_files)
    used = {pattern: pattern, "exit": case.exit or is_status_alone, "output_files": case.output_files}
    return [*given_keys(case), *(key for key, value in used.items() if value)]


def pattern_kind(checker: Checker | None) -> str:
    return checker.kind if isinstance(checker, Comparison) and checker.kind in PATTERNS else ""


def ignores_prompts(checker: Checker | None) -> bool:
    return isinstance(checker, Comparison) and checker.ignore_prompts


def problem_keys(problem: Problem) -> list[str]:
    cases = [test.case for test in problem.tests]
    used = {
        "files": problem.data_files,
        "build": any(Variant.of(id).is_stated for id in problem.variants.values()),
        "memcheck": any(case.memcheck for case in cases),
        "ignore_prompts": any(ignores_prompts(case.checker or problem.checker) for case in cases),
        "submission_name": problem.module_names and not problem.unit_test_files,  # unit tests imply one
    }
    of_tests = [key for case in cases for key in keys_of(case)]
    return list(dict.fromkeys([*of_tests, *(key for key, value in used.items() if value)]))


def lacking(new: Case, others: Iterable[Case]) -> list[str]:
    """The keys that the others have and a new test lacks. Empty if any of them does without."""
    own = keys_of(new)
    extra = [[key for key in keys_of(case) if key not in own] for case in others]
    return list(dict.fromkeys(key for keys in extra for key in keys)) if all(extra) else []


def listed(keys: Iterable[str], word: str = "or") -> str:
    *first, last = (f"'{key}'" for key in keys)
    return f"{', '.join(first)} {word} {last}" if first else last

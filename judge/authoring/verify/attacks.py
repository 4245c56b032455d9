"""Check that the checker neither crashes on junk nor gives it full marks."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace

from judge.authoring.run_keys import pattern_kind
from judge.authoring.verify.findings import Finding
from judge.authoring.verify.junk import Attack, attacks_on
from judge.base.errors import JudgeError
from judge.base.text import count, one_line, short_list
from judge.checkers import compare
from judge.grading import Engine
from judge.grading.preparation import make_answer
from judge.model.job import Comparison, Judgement, Tool, Verdict
from judge.model.problem import Problem, Test
from judge.tasks import Worker
from judge.tasks.kinds.table import kind_of
from judge.tasks.tools.checking import check_bytes

TESTS_ATTACKED = 4
SMALL_TEST_BYTES = 100_000
_LISTED = 5

# For an interactor: programs that ignore the conversation.
_JUNK_PROGRAMS = {
    "a program that prints nothing": "",
    "a program that prints words": "print('junk words\\n' * 1000)",
    "a program that prints binary data": "import os\nos.write(1, bytes(range(255, -1, -1)) * 4)",
    "a program that prints huge numbers": "print(('9' * 5000 + '\\n') * 3)",
}


@dataclass(frozen=True, slots=True)
class _Result:
    test: Test
    attack: Attack
    judgement: Judgement


def _chosen_tests(engine: Engine, problem: Problem) -> list[Test]:
    """For each checker in use: small tests with answers of different lengths."""
    size = engine.store.size
    by_checker: dict[object, dict[str, Test]] = {}
    for test in (test for test in problem.tests if test.case.has_whole_answer):
        by_checker.setdefault(test.case.checker, {}).setdefault(test.case.answer or test.case.input, test)
    chosen = []
    for distinct in by_checker.values():
        tests = sorted(distinct.values(), key=lambda test: size(test.case.input))
        tests = [test for test in tests if size(test.case.input) <= SMALL_TEST_BYTES] or tests[:1]
        tests.sort(key=lambda test: size(test.case.answer))
        steps = range(TESTS_ATTACKED)
        chosen += [tests[i] for i in sorted({step * (len(tests) - 1) // steps[-1] for step in steps})]
    return chosen


def _judge(worker: Worker, problem: Problem, test: Test, output: bytes) -> Judgement:
    try:
        return check_bytes(worker, test.case.checker or problem.checker, test.case, output)
    except JudgeError as error:
        return Judgement(Verdict.JE, message=str(error))


def _right_output(engine: Engine, problem: Problem, test: Test) -> bytes | None:
    """An answer file need not be a possible output; then the reference's is used."""
    answer = engine.store.read(test.case.answer)
    if _judge(engine.worker, problem, test, answer).verdict == Verdict.AC:
        return answer
    if problem.reference is None or not problem.reference.language:
        return None
    output = engine.store.read(make_answer(engine.worker, problem, test.case))
    return output if _judge(engine.worker, problem, test, output).verdict == Verdict.AC else None


def _findings(results: list[_Result]) -> Iterator[Finding]:
    by_attack: dict[str, list[_Result]] = {}
    for result in results:
        by_attack.setdefault(result.attack.name, []).append(result)
    for name, tried in by_attack.items():
        kind = tried[0].attack.kind
        accepted = [result.test.name for result in tried if result.judgement.verdict == Verdict.AC]
        if crash := next((result for result in tried if result.judgement.verdict == Verdict.JE), None):
            said = f"{crash.judgement.message}\n{crash.judgement.private_message}".strip()
            yield Finding("fault", f"the checker fails on {name} ({crash.test.name})", said)
        elif kind in ("junk", "noise") and accepted:
            yield Finding("fault", f"the checker gives full marks for {name} ({short_list(accepted)})")
        elif kind == "noise" and (
            paid := [result.test.name for result in tried if result.judgement.fraction]
        ):
            yield Finding("warning", f"the checker gives partial marks for {name} ({short_list(paid)})")
        elif kind == "doubtful" and len(accepted) == len(tried):
            yield Finding(
                "warning",
                f"the checker gives full marks for {name}, on every test tried ({short_list(accepted)})",
            )
        elif kind == "harmless" and len(accepted) < len(tried):
            yield Finding("warning", f"{name} loses points")


def _attack_interactor(engine: Engine, problem: Problem, tests: list[Test]) -> list[_Result]:
    results = []
    bare = replace(problem, graders={}, languages=())
    for name, source in _JUNK_PROGRAMS.items():
        program = engine.languages.program({"rude.py": f"{source}\npass\n".encode()}, engine.store)
        (done,) = engine.run_jobs([bare.job_for(program, tuple(test.case for test in tests))])
        if done.build.failure:
            raise JudgeError(f"judge needs Python to try the interactor: {one_line(done.build.message)}")
        for test in tests:
            outcome = done.outcomes[test.case]
            results.append(
                _Result(test, Attack(name, b"", "junk"), Judgement(outcome.verdict, message=outcome.message))
            )
    return results


def _loose_patterns(engine: Engine, problem: Problem) -> Iterator[Finding]:
    """A pattern says nothing of the rest of an output, so only an empty one is surely junk."""
    loose: dict[str, list[str]] = {}
    for test in problem.tests:
        expected = [("output", test.case.checker, test.case.answer)]
        expected += [(f"file {file.name}", file.comparison, file.answer) for file in test.case.output_files]
        for what, checker, pattern in expected:
            if isinstance(checker, Comparison) and pattern_kind(checker):
                with engine.store.open(pattern) as wanted:
                    if compare(checker, io.BytesIO(), wanted).verdict == Verdict.AC:
                        loose.setdefault(what, []).append(test.name)
    for what, names in loose.items():
        yield Finding("warning", f"the expected pattern also matches an empty {what} ({short_list(names)})")


def check(engine: Engine, problem: Problem) -> Iterator[Finding]:
    yield from _loose_patterns(engine, problem)
    if not kind_of(problem.task).needs_answers:
        tests = sorted(problem.tests, key=lambda test: engine.store.size(test.case.input))[-2:]
        results = _attack_interactor(engine, problem, tests)
    else:
        tests, pairs = _chosen_tests(engine, problem), []
        for test in tests:
            if (right := _right_output(engine, problem, test)) is None:
                yield Finding(
                    "fault",
                    f"the checker accepts neither the answer nor a reference's output for {test.name}",
                )
                continue
            # A built-in comparison is as strict about spaces as the setter asked it to be.
            is_program = isinstance(test.case.checker or problem.checker, Tool)
            pairs += [(test, each) for each in attacks_on(right) if is_program or each.kind != "harmless"]
        results = engine.map(
            lambda w, pair: _Result(*pair, _judge(w, problem, pair[0], pair[1].output)), pairs
        )
    findings = sorted(_findings(results), key=lambda finding: finding.level != "fault")
    yield from findings[:_LISTED]
    if rest := findings[_LISTED:]:
        yield Finding(rest[0].level, f"and {len(rest)} more of this kind")
    if results and not findings:
        tried = f"tried {count(len(results), 'altered output')} on {count(len(tests), 'test')}"
        yield Finding("ok", f"{tried}: the checker did not crash, and gave no full marks for junk")

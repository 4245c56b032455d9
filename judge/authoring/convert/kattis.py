"""A problem as a Kattis package, in the legacy version: the one in which Kattis's tools verify scoring."""

import math
import re
import uuid
from pathlib import PurePosixPath

from judge.authoring.convert import kattis_data, kattis_tools, latex
from judge.authoring.convert.draft import Draft, decimal
from judge.base.codec import key_of
from judge.grading import Evaluation, evaluate
from judge.model.job import MIB, TOOL_LIMITS, Tool, Verdict

_FOLDERS = {
    Verdict.WA: "wrong_answer",
    Verdict.PA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}


def write(draft: Draft) -> None:
    problem = draft.problem
    _refuse_unsupported(draft)
    validator = kattis_tools.output_validator(draft)
    kattis_tools.input_validators(draft)
    is_pass_fail = kattis_data.is_pass_fail(problem, validator.has_partial_marks)
    data = kattis_data.Writer(draft, validator)
    if is_pass_fail:
        if validator.kind == "kattis" and validator.has_partial_marks:
            raise draft.refuse("this use of the output validator's scores")
        data.write_pass_fail()
    else:
        data.write_scoring()
    validation = ["default" if validator.kind == "default" else "custom"]
    validation += ["interactive"] if problem.task.interactor else []
    validation += ["score"] if validator.has_partial_marks and not is_pass_fail else []
    limits = {
        "memory": problem.limits.memory_bytes // MIB,
        "output": math.ceil(problem.limits.output_bytes / MIB),
    }
    if problem.max_source_bytes:
        limits["code"] = math.ceil(problem.max_source_bytes / 1024)
    limits |= _validation_limits(draft)
    keys = {
        "name": problem.title,
        "uuid": str(
            uuid.UUID(key_of(problem.id, problem.title, problem.tests[0].case.input)[:32], version=4)
        ),
        "source": problem.credit,
        "type": "pass-fail" if is_pass_fail else "scoring",
        "validation": " ".join(validation),
        "limits": limits,
        "grading": None if is_pass_fail else {"show_test_data_groups": True},
    }
    draft.add_yaml("problem.yaml", {key: value for key, value in keys.items() if value})
    seconds = decimal(problem.limits.time_s)
    draft.add(".timelimit", f"{seconds}\n")
    draft.notes.append(
        "Kattis's legacy format has no key for the time limit, so it is in the file .timelimit. Run "
        f"verifyproblem with -t {seconds}."
    )
    if not re.fullmatch("[a-z0-9]+", draft.name):
        draft.notes.append(
            "Kattis's tools need a folder name with only lower-case letters and digits. Rename the folder."
        )
    _included_files(draft)
    _statements(draft)
    _submissions(draft)


def _refuse_unsupported(draft: Draft) -> None:
    problem, task = draft.problem, draft.problem.task
    unsupported = {
        f"the task kind {task.kind}": task.kind not in ("batch", "interactive"),
        "named input and output files": task.input_file or task.output_file,
        "several passes, in its legacy version": task.passes > 1,
        "limits that differ by language": problem.language_limits,
        "a memory limit that is not a whole number of megabytes": problem.limits.memory_bytes % MIB,
        "tests with carriage returns or byte-order marks": draft.has_binary_tests(),
    }
    for feature, is_used in unsupported.items():
        if is_used:
            raise draft.refuse(feature)
    for name in problem.defines:
        if any(name.encode() in draft.source(grader) for grader in problem.graders.values()):
            raise draft.refuse(f"a grader that needs the macro {name}")
        draft.notes.append(f"Not copied: the macro {name}. A program that relies on it will fail.")
    if problem.languages:
        draft.notes.append(
            f"Not copied: the restriction to {', '.join(problem.languages)}. Set it in the contest."
        )


def _validation_limits(draft: Draft) -> dict[str, int]:
    problem = draft.problem
    tool = problem.task.interactor or problem.tests[0].case.checker or problem.checker
    if not isinstance(tool, Tool) or tool.limits == TOOL_LIMITS:
        return {}
    return {
        "validation_time": math.ceil(tool.limits.time_s),
        "validation_memory": math.ceil(tool.limits.memory_bytes / MIB),
    }


def _included_files(draft: Draft) -> None:
    for language, grader in draft.problem.graders.items():
        is_linked = language in ("c", "cpp")
        expected = draft.problem.submission_names.get(language)
        if expected and (not is_linked or expected.encode() in draft.source(grader)):
            raise draft.refuse(f"a grader that needs the submission to be called {expected}")
        if grader.entry and not is_linked and PurePosixPath(grader.entry).stem.lower() != "main":
            raise draft.refuse(f"a grader that starts in {grader.entry}, and not in a file called main")
        draft.add_files(f"include/{'python3' if language in ('python', 'pypy') else language}", grader)


def _statements(draft: Draft) -> None:
    problem = draft.problem
    pictures = {image.name for image in problem.images if image.name.lower().endswith(latex.PICTURES)}
    draft.files |= {f"problem_statement/{i.name}": i.digest for i in problem.images if i.name in pictures}
    latin = list(filter(latex.is_latin, problem.statements))
    for statement in problem.statements:
        if latin and statement not in latin:
            draft.add(name := f"attachments/statement.{statement.language}.txt", statement.text)
            draft.notes.append(
                f"Kattis cannot typeset the alphabet of one statement, so it was saved as {name}."
            )
        else:
            text = latex.statement(statement, problem.title, pictures, draft.notes)
            if problem.format == "polygon":
                text = latex.from_polygon(text)
            if statement.markup == "latex" and not problem.format.startswith("kattis"):
                draft.notes.append(
                    f"The LaTeX of problem.{statement.language}.tex was not written for Kattis's document "
                    "class. Try it with problem2pdf."
                )
            draft.add(f"problem_statement/problem.{statement.language}.tex", text)
    if not problem.statements:
        draft.add("problem_statement/problem.en.tex", latex.heading(problem.title))


def _folder(draft: Draft, evaluation: Evaluation) -> str | None:
    score = evaluation.score
    if score.verdict is Verdict.AC:
        return "accepted"
    if score.points and score.points < draft.problem.max_score:
        return "partially_accepted"
    return None if score.points else _FOLDERS.get(score.verdict)


def _submissions(draft: Draft) -> None:
    """A solution's folder depends on its score, which we need not have declared, so each is run."""
    problem = draft.problem
    evaluations = evaluate(draft.engine, [(problem, solution.program) for solution in problem.solutions])
    for solution, evaluation in zip(problem.solutions, evaluations, strict=True):
        if folder := _folder(draft, evaluation):
            draft.add_program(f"submissions/{folder}", PurePosixPath(solution.name).stem, solution.program)
        else:
            verdict = evaluation.score.verdict
            draft.notes.append(
                f"Not copied: {solution.name}, whose result ({verdict}) fits no Kattis folder."
            )
    if not any(name.startswith("submissions/accepted/") for name in draft.files):
        draft.notes.append("The package has no accepted solution, which Kattis's tools ask for.")

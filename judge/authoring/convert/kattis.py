"""A problem as a Kattis package, in the legacy version: the one in which Kattis's tools verify scoring."""

import math
import re
import uuid
from pathlib import PurePosixPath

from judge.authoring.convert import kattis_data, kattis_tools, latex
from judge.authoring.convert.tree import Tree, decimal
from judge.base.codec import key_of
from judge.grading import Evaluation, evaluate
from judge.model.job import MIB, Verdict

_FOLDERS = {
    Verdict.WA: "wrong_answer",
    Verdict.PA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}


def write(tree: Tree) -> None:
    problem = tree.problem
    _refuse_unsupported(tree)
    validator = kattis_tools.output_validator(tree)
    kattis_tools.input_validators(tree)
    is_pass_fail = kattis_data.is_pass_fail(problem, validator.has_partial_marks)
    data = kattis_data.Writer(tree, validator)
    if is_pass_fail:
        if validator.kind == "kattis" and validator.has_partial_marks:
            raise tree.refuse("this use of the output validator's scores")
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
    tree.add_yaml("problem.yaml", {key: value for key, value in keys.items() if value})
    seconds = decimal(problem.limits.time_s)
    tree.add(".timelimit", f"{seconds}\n")
    tree.notes.append(
        f"The legacy format holds no time limit. It is in .timelimit; give verifyproblem -t {seconds}."
    )
    if not re.fullmatch("[a-z0-9]+", tree.name):
        tree.notes.append("Kattis's tools want a folder name of small letters and digits alone.")
    _included_files(tree)
    _statements(tree)
    _submissions(tree)


def _refuse_unsupported(tree: Tree) -> None:
    problem, task = tree.problem, tree.problem.task
    unsupported = {
        f"an {task.kind} task": task.kind not in ("batch", "interactive"),
        "named input and output files": task.input_file or task.output_file,
        "several passes, in its legacy version": task.passes > 1,
        "limits that differ by language": problem.language_limits,
        "a memory limit that is not a whole number of megabytes": problem.limits.memory_bytes % MIB,
        "tests with carriage returns or byte-order marks": tree.has_binary_tests(),
    }
    for feature, is_used in unsupported.items():
        if is_used:
            raise tree.refuse(feature)
    for name in problem.defines:
        if any(name.encode() in tree.source(grader) for grader in problem.graders.values()):
            raise tree.refuse(f"a grader that needs the macro {name}")
        tree.notes.append(f"Not copied: the macro {name}. A program that relies on it will fail.")
    if problem.languages:
        tree.notes.append(
            f"Not copied: the restriction to {', '.join(problem.languages)}. Set it in the contest."
        )


def _included_files(tree: Tree) -> None:
    for language, grader in tree.problem.graders.items():
        is_linked = language in ("c", "cpp")
        expected = tree.problem.submission_names.get(language)
        if expected and (not is_linked or expected.encode() in tree.source(grader)):
            raise tree.refuse(f"a grader that needs the submission to be called {expected}")
        if grader.entry and not is_linked and PurePosixPath(grader.entry).stem.lower() != "main":
            raise tree.refuse(f"a grader that starts in {grader.entry}, and not in a file called main")
        tree.add_files(f"include/{'python3' if language in ('python', 'pypy') else language}", grader)


def _statements(tree: Tree) -> None:
    problem = tree.problem
    pictures = {image.name for image in problem.images if image.name.lower().endswith(latex.PICTURES)}
    tree.files |= {f"problem_statement/{i.name}": i.digest for i in problem.images if i.name in pictures}
    latin = list(filter(latex.is_latin, problem.statements))
    for statement in problem.statements:
        if latin and statement not in latin:
            tree.add(name := f"attachments/statement.{statement.language}.txt", statement.text)
            tree.notes.append(f"Kattis cannot typeset the script of one statement, so it is {name}.")
        else:
            text = latex.statement(statement, problem.title, pictures, tree.notes)
            if problem.format == "polygon":
                text = latex.from_polygon(text)
            if statement.markup == "latex" and not problem.format.startswith("kattis"):
                tree.notes.append(
                    f"The LaTeX of problem.{statement.language}.tex was not written for Kattis's class. "
                    "Try it with problem2pdf."
                )
            tree.add(f"problem_statement/problem.{statement.language}.tex", text)
    if not problem.statements:
        tree.add("problem_statement/problem.en.tex", latex.heading(problem.title))


def _folder(tree: Tree, evaluation: Evaluation) -> str | None:
    score = evaluation.score
    if score.verdict is Verdict.AC:
        return "accepted"
    if score.points and score.points < tree.problem.max_score:
        return "partially_accepted"
    return None if score.points else _FOLDERS.get(score.verdict)


def _submissions(tree: Tree) -> None:
    """Kattis's folders tell points from no points, which our labels need not, so the solutions are run."""
    problem = tree.problem
    evaluations = evaluate(tree.engine, [(problem, solution.program) for solution in problem.solutions])
    for solution, evaluation in zip(problem.solutions, evaluations, strict=True):
        if folder := _folder(tree, evaluation):
            tree.add_program(f"submissions/{folder}", PurePosixPath(solution.name).stem, solution.program)
        else:
            verdict = evaluation.score.verdict
            tree.notes.append(f"Not copied: {solution.name}, whose result ({verdict}) fits no Kattis folder.")
    if not any(name.startswith("submissions/accepted/") for name in tree.files):
        tree.notes.append("The package has no accepted solution, which Kattis's tools ask for.")

"""Results to render, made without grading so that every state of a page is among them."""

import random
from dataclasses import replace

from judge.base.codec import from_json, to_json
from judge.model.job import Difference, Verdict
from judge.model.problem import Statement
from judge.model.results import (
    AppliedLimits,
    Change,
    Flag,
    Grade,
    GroupInfo,
    GroupResult,
    Image,
    MachineInfo,
    ProblemGrade,
    ProblemInfo,
    Results,
    Run,
    SourceFile,
    SubmissionResult,
    TestInfo,
    TestResult,
    ToolchainInfo,
)
from judge.model.submission import Author, Notice

LIMITS = AppliedLimits(1, 3, 64, 64)
SOURCE = '#include <stdio.h>\n/* two\n   lines */\nint main(void) {\n\treturn puts("3") < 0;\n}\n'
PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40"><title>Two tiles</title>'
    '<rect width="50" height="40" fill="teal"/><text x="60" y="25">tile</text></svg>'
)


def problem(id, hidden=4):
    names = ["sample/1", *(f"main/{number}" for number in range(1, hidden + 1))]
    tests = tuple(
        TestInfo(name, name.split("/")[0], name == "sample/1", "1" * 64, "2" * 64, "1 2\n", "3\n", 4, 2)
        for name in names
    )
    statements = (
        Statement("el", "# Άθροισμα\n\nΒρείτε το $a+b$.\n"),
        Statement("en", "# Sum\n\nFind $\\frac{a}{2} + b^2$.\n\n![Two tiles](tiles.svg)\n"),
    )
    groups = GroupInfo("sample", 0, "sum", sample=True), GroupInfo("main", 100, "sum")
    images = (Image("tiles.svg", PICTURE.encode()),)
    return ProblemInfo(id, id.title(), 100, LIMITS, groups, tests, statements=statements, images=images)


def outcome(info, verdict):
    test = TestResult(info.name, info.group, verdict, 1, 0.25, 0.3, 16, "", exit_code=0)
    if verdict is Verdict.AC:
        return test
    test = replace(test, fraction=0.5 if verdict is Verdict.PA else 0, message=f"ended as {verdict}")
    if verdict is Verdict.WA:
        return replace(test, output="4\n", difference=Difference(1, ("", "3", "\n"), ("", "4", "\n")))
    return replace(test, cpu_s=1.2, wall_s=1.3) if verdict is Verdict.TLE else test


def submission(author, info, verdicts="", source=SOURCE, **more):
    """`verdicts` are those of the last tests; the rest are accepted."""
    given = list(map(Verdict, verdicts.split()))
    tests = tuple(map(outcome, info.tests, [Verdict.AC] * (len(info.tests) - len(given)) + given))
    score = None if "JE" in given else 100 * sum(test.fraction for test in tests[1:]) / len(tests[1:])
    verdict = next((each for each in given if each is not Verdict.AC), Verdict.AC)
    made = SubmissionResult(
        *(author, info.id, f"{author}/{info.id}.c", "c", verdict, score, 100, tests),
        author_id=author,
        groups=(GroupResult("sample", 0, 0), GroupResult("main", score, 100)),
        limits=LIMITS,
        files=(SourceFile(f"{info.id}.c", "3" * 64, source),),
    )
    return replace(made, **more)


def with_last_test(work, **more):
    return replace(work, tests=(*work.tests[:-1], replace(work.tests[-1], **more)))


def results_of(submissions, problems, absent=(), **more):
    names = dict.fromkeys([*(each.author for each in submissions), *absent])
    made = Results(
        1,
        tuple(submissions),
        (),
        title="Week 3",
        created="2026-03-02T10:15:00+00:00",
        judge_version="1.0.0",
        sandbox="namespaces",
        authors=tuple(Author(name, name) for name in names),
        problems=tuple(problems),
        toolchains=(ToolchainInfo("c", "C", "gcc 12.2.0", "gcc -O2 main.c", "./main", "c"),),
        machines=(MachineInfo("bench", "Example CPU", 2, "Linux 6.1", "namespaces"),),
    )
    return from_json(to_json(replace(made, **more)), Results)  # whole numbers become floats, as when loaded


def small_class():
    total, guess = problem("sum"), problem("guess")
    guess = replace(guess, kind="interactive")
    runs = Run(Verdict.TLE, 1.04, 1.2, 16, alone=False), Run(Verdict.AC, 0.93, 0.95, 16, alone=True)
    work = [
        submission("correct", total),
        with_last_test(submission("correct", guess), runs=runs, cpu_s=0.93),
        with_last_test(submission("off-by-one", total, "PA WA"), figure=PICTURE),
        with_last_test(submission("off-by-one", guess, "WA"), transcript="> 100\n< 50\n> lower\n"),
        submission("prompt", total, "WA WA WA WA WA"),
        submission("Ελληνικό Όνομα", total, "TLE", late=True),
        submission(
            "Ελληνικό Όνομα", guess, verdict=Verdict.CE, score=0, tests=(), compiler_output="1: error"
        ),
        submission("checker-crash", total, "JE", message="the checker crashed"),
    ]
    late = ProblemGrade("sum", 75, 60, 100, ("late: 20% off",)), ProblemGrade("guess", 0, 0, 100)
    return results_of(
        work,
        (total, guess),
        absent=("absent", "two-files"),
        notices=(
            Notice("prompt/notes.pdf", "not a program", "ignored", "prompt"),
            Notice("two-files/a.c", "a.c and b.c could both be sum", "unsettled", "two-files", "sum"),
            Notice("correct/Sum (1).c", "taken as sum", "guess", "correct", "sum"),
        ),
        grades=(Grade("Ελληνικό Όνομα", 60, 200, late),),
        flags=(
            Flag("prompt", "sum", ("prompt",), "prints a prompt", "Enter N: 3", "sample/1", 100),
            Flag("review-failed", "", (), "the search for trivial causes failed"),
            Flag("identical-sources", "sum", ("correct", "prompt"), "same text as correct"),
            Flag("disputed-answer", "sum", ("off-by-one", "prompt"), "two agree on 4", test="main/4"),
        ),
        changes=(Change("off-by-one", "off-by-one", "sum", 87.5, 62.5, ("test main/4: AC -> WA",)),),
    )


def large_class(authors, tests=30, source=SOURCE):
    """Three problems; half of the programs fail about a third of the tests. No two sources are alike."""
    chance = random.Random(1)
    problems = [problem(id, tests - 1) for id in ("first", "second", "third")]
    work = []
    for number in range(authors):
        for info in problems:
            verdicts = chance.choices(["AC", "AC", "AC", "AC", "WA", "TLE"], k=chance.choice([0, tests]))
            text = f"// {number} {info.id}\n{source}"
            work.append(submission(f"author-{number}", info, " ".join(verdicts), text))
    return results_of(work, problems)

"""One class, graded for real, in which each author fails in the way that they are named for."""

import json
from dataclasses import replace

import pytest

from judge import formats
from judge.grading import Graded, evaluate, prepare
from judge.intake import collect
from judge.review import review
from tests.support import run_judge, write_tree

pytestmark = pytest.mark.slow

LIMITS = "time_limit: 1 s\nmemory_limit: 128 MB\n"
NUMBERS = {"sample/1": 4, "small/1": 10, "small/2": 31, "large/1": 100, "large/2": 1001}
GROUPS = "groups: {small: {points: 40}, large: {points: 60, scoring: min, requires: [small]}}\n"
ANY_SPLIT = """
from judge.kit import Tokens

def check(input, output, answer):
    out = Tokens(output)
    parts = out.integers(2, 1, 10000, "part")
    out.end()
    return sum(parts) == int(input)
"""


def problem(name, answer, settings="", **files):
    tests = {f"tests/{test}.in": f"{n}\n" for test, n in NUMBERS.items()}
    tests |= {f"tests/{test}.ans": f"{answer(n)}\n" for test, n in NUMBERS.items()}
    files = {"problem.yaml": LIMITS + GROUPS + settings, **tests, **files}
    return {f"problems/{name}/{path}": text for path, text in files.items()}


PROBLEMS = {
    **problem("half", lambda n: n // 2),
    **problem("split", lambda n: f"1 {n - 1}", **{"checker.py": ANY_SPLIT}),
    **problem("filed", lambda n: 3 * n, "input_file: filed.in\noutput_file: filed.out\n"),
    **problem("even", lambda n: "NO" if n % 2 else "YES"),
}
READ = "n = int(input())\n"
C_HALF = '#include <stdio.h>\nint main() { int n; %s scanf("%%d", &n); printf("%%d\\n", n / 2); return %d; }'

# author/file: the source, the kind of flag, and the score that it would have had
CASES = {
    "prompt/half.py": ('print(int(input("Enter N: ")) // 2)', "extra-output", 100),
    "greek-label/half.py": (READ + 'print("Η απάντηση είναι:", n // 2)', "extra-output", 100),
    "numbered-prompt/half.py": ('print(int(input("Number 1 of 1? ")) // 2)', "extra-output", 100),
    "debug-lines/half.py": (
        READ + 'print("n is", n)\nprint(n // 2)\nprint("took 0.1 s")',
        "extra-output",
        100,
    ),
    "bare-debug/half.py": (READ + "print(n)\nprint(n // 2)", "extra-output", 100),
    "prompt-and-small-only/half.py": ('print(int(input("N? ")) % 50 // 2)', "extra-output", 40),
    "prompt-with-checker/split.py": ('n = int(input("Enter N: "))\nprint(n - 2, 2)', "extra-output", 100),
    "prompt-on-words/even.py": ('print(["YES", "NO"][int(input("Enter N: ")) % 2])', "extra-output", 100),
    "press-enter/half.py": (READ + 'print(n // 2)\ninput("Press Enter")', "extra-output", 100),
    "returns-one/half.c": (C_HALF % ("", 1), "exit-status", 100),
    "reads-a-file/half.c": (
        C_HALF % ('freopen("half.in", "r", stdin); freopen("half.out", "w", stdout);', 0),
        "named-file",
        100,
    ),
    "own-desktop/half.py": ('print(int(open("C:/Users/me/input.txt").read()) // 2)', "named-file", 100),
    "reads-stdin/filed.py": (READ + "print(3 * n)", "named-file", 100),
    "other-file-names/filed.py": (
        'print(3 * int(open("a.txt").read()), file=open("b.txt", "w"))',
        "named-file",
        100,
    ),
    "old-print/half.py": ("n = input()\nn /= 2\nif n: print n, # done", "python-2", 100),
    "old-prompt/half.py": ('print(int(raw_input("N: ")) / 2)', "python-2", 100),
    "old-and-wrong/half.py": ("print 7", "python-2", None),
    "swapped/half.py": (READ + "print(n - 3, 3)", "other-problem", None),
    "right/half.py": (READ + "print(n // 2)", None, None),
    "wrong/half.py": (READ + "print(n // 3)", None, None),
    "prompt-and-wrong/half.py": ('print(int(input("Enter N: ")) // 3)', None, None),
    "prints-every-number/half.py": (READ + "for i in range(n): print(i)", None, None),
    "prints-both/even.py": ('print("YES")\nprint("NO")', None, None),
    "constant/half.py": ('print("YES")', None, None),
    "crashes-first/half.py": (READ + "print(n // 0)", None, None),
    "guarded-file/half.c": (
        C_HALF % ('\n#ifndef ONLINE_JUDGE\nfreopen("a.in", "r", stdin);\n#endif\nputchar(45);', 0),
        None,
        None,
    ),
    "windows-header/half.c": ("#include <conio.h>\n" + C_HALF % ("", 0), "missing-library", None),
    "package/half.py": ("import not_installed", "missing-library", None),
    "cpp-in-c/half.c": ("#include <cstdio>\n" + C_HALF % ("", 0), "other-language", None),
    "no-break-space/half.py": ("if 1:\n\xa0print(2)", "pasted-characters", None),
    "curly-quotes/half.c": (C_HALF % ("puts(\u201chalf\u201d);", 0), "pasted-characters", None),
    "table/half.py": (READ + 'print(n // int(open("two.csv").read()))', "data-file", None),
    "table-unused/half.py": (READ + '# open("two.csv")\nprint(0)', None, None),
    "template/half/main.py": ('print("Hello")', "other-program", None),
    "misnamed-driver/half.py": ("def half(n): return n // 2", "other-program", None),
    "own-tests/half.py": ("def half(n): return 0\nprint(0)", None, None),
    "syntax-error/half.py": ("print(", None, None),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    sources = {f"class/{path}": source for path, (source, _, _) in CASES.items()}
    sources |= {"class/table/two.csv": "2", "class/table-unused/two.csv": "2"}
    sources["class/template/half/solution.py"] = READ + "print(n // 2)"
    driver = "import unittest\nfrom half import half\nprint(half(int(input())))"
    sources |= {f"class/{author}/test_half.py": driver for author in ("misnamed-driver", "own-tests")}
    return write_tree(tmp_path_factory.mktemp("zeros"), PROBLEMS | sources)


@pytest.fixture(scope="module")
def graded(root, engine):
    found = formats.find_problems(root / "problems").items()
    problems = {
        id: prepare(engine, formats.load_problem(path, engine.store, engine.languages)) for id, path in found
    }
    intake = collect([root / "class"], problems, engine.store, engine.languages)
    evaluations = evaluate(engine, [(problems[one.problem], one.program) for one in intake.submissions])
    pairs = zip(intake.submissions, evaluations, strict=True)
    return engine, [Graded(one, problems[one.problem], result) for one, result in pairs], problems, intake


@pytest.fixture(scope="module")
def flags(graded):
    return review(*graded)


def flags_of(flags, author):
    return [flag for flag in flags if flag.author_ids == (author,)]


@pytest.mark.parametrize("path", CASES)
def test_the_cause_and_the_score(flags, path):
    _, kind, would_score = CASES[path]
    found = flags_of(flags, path.partition("/")[0])
    assert [(flag.kind, flag.would_score) for flag in found] == ([(kind, would_score)] if kind else [])


@pytest.mark.parametrize(
    ("author", "message", "evidence"),
    [
        ("prompt", "without its prompts", "It printed: Enter N: 2\nThe answer file: 2"),
        ("returns-one", "exit status is not 0", "exited with status 1"),
        ("reads-a-file", "reads the file half.in instead of standard input and writes", 'freopen("half.in"'),
        ("reads-stdin", "reads standard input instead of the file filed.in", "names no file"),
        ("windows-header", "needs conio.h", "No such file"),
        ("package", "needs not_installed", "No module named"),
        ("cpp-in-c", "half.cpp` under `files:`", "cstdio"),
        ("table", "uses two.csv", 'open("two.csv")'),
        ("template", '`"template/half/solution.py": half`', "main.py"),
        ("old-prompt", "Python 2", "'raw_input' is not defined"),
        ("swapped", "problem, split, where it would score 100 of 100", "5 of the 5 tests"),
    ],
)
def test_the_evidence(flags, author, message, evidence):
    (flag,) = flags_of(flags, author)
    assert message in flag.message
    assert evidence in flag.evidence


def test_a_second_review_starts_no_work(graded, flags, monkeypatch):
    engine = graded[0]
    monkeypatch.setattr("judge.grading.engine.CachedJob", None)
    monkeypatch.setattr(engine, "map", None)
    assert review(*graded) == flags


def test_changed_points_change_the_measured_score(graded, flags):
    engine, submissions, problems, intake = graded
    groups = tuple(replace(group, points=2 * group.points) for group in problems["half"].groups)
    changed = review(
        engine, submissions, problems | {"half": replace(problems["half"], groups=groups)}, intake
    )
    assert flags_of(changed, "prompt")[0].would_score == 200


def test_a_fault_is_a_flag_and_spares_the_other_submissions(graded, flags):
    engine, submissions, problems, intake = graded
    first, *rest = submissions
    program = first.submission.program
    assert first.submission.author.id == "bare-debug"
    lost = tuple(replace(file, digest="0" * 64) for file in program.files)
    first = replace(first, submission=replace(first.submission, program=replace(program, files=lost)))
    after = review(engine, [first, *rest], problems, intake)
    assert [flag.kind for flag in flags_of(after, "bare-debug")] == ["review-failed"]
    assert flags_of(after, "prompt") == flags_of(flags, "prompt")


def test_the_command_reports_flags_and_leaves_the_grades(root, flags):
    run_judge("grade", "class", "--out", "out", cwd=root, status=0)
    results = json.loads((root / "out/results.json").read_text())
    assert len(results["flags"]) == len(flags)
    assert next(one["score"] for one in results["submissions"] if one["author"] == "prompt") == 0


def test_a_header_named_in_another_case_is_not_said_to_be_absent(judge, tmp_path):
    files = {
        "problems/half/problem.yaml": LIMITS,
        "problems/half/tests/1.in": "2",
        "problems/half/tests/1.ans": "1",
        "class/other-case/half.c": '#include "util.def"\nint main() {}',
        "class/other-case/Util.def": "",
    }
    write_tree(tmp_path, files)
    assert "needs util.def. The student handed in Util.def" in judge("grade", "class", status=0).stdout

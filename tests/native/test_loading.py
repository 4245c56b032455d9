"""Every key of problem.yaml reaches the model, and files as people save them give the clean result."""

from dataclasses import replace
from fractions import Fraction

import pytest

from judge.formats import find_problems, load_problem, resolve
from judge.formats.detect import is_native
from judge.model.job import MIB, Comparison, Limits, Task
from judge.model.problem import Recipe
from tests.support import write_tree

LIMITS = "time_limit: 1 s\nmemory_limit: 64 MB\n"
PAIR = {"tests/1.in": "1 2\n", "tests/1.ans": "3\n"}
C = "int main(void) { return 0; }\n"


@pytest.fixture
def load(tmp_path, store, languages):
    def load(keys="", files=PAIR, name="sum", limits=LIMITS):
        return load_problem(
            write_tree(tmp_path / name, {"problem.yaml": limits + keys, **files}), store, languages
        )

    return load


def pairs(*names):
    return {f"tests/{name}.{suffix}": f"{name}\n" for name in names for suffix in ("in", "ans")}


def test_the_smallest_problem_is_two_limits_and_a_pair(load, store):
    problem = load()
    assert (problem.id, problem.title, problem.max_score) == ("sum", "sum", 100)
    assert (problem.limits, problem.checker, problem.task) == (Limits(1, 64 * MIB), Comparison(), Task())
    (test,) = problem.tests
    assert (test.name, store.read(test.case.input), store.read(test.case.answer)) == ("1", b"1 2\n", b"3\n")


@pytest.mark.parametrize(
    ("time", "memory", "expected"),
    [
        ("1.5", "64", Limits(1.5, 64 * MIB)),
        ("500 ms", "64MiB", Limits(0.5, 64 * MIB)),
        ("2s", "010", Limits(2, 10 * MIB)),
        ("1e-1", "0.5 gb", Limits(0.1, 512 * MIB)),
    ],
)
def test_limits_mean_what_they_look_like(load, time, memory, expected):
    assert load(limits=f"time_limit: {time}\nmemory_limit: {memory}\n").limits == expected


def test_scalars_do_not_mislead(load):
    problem = load("title: NO\nchecker: {type: float, tolerance: 1e-6}\n")
    assert (problem.title, problem.checker) == ("NO", Comparison("float", 1e-6, 1e-6))


@pytest.mark.parametrize(
    "files",
    [
        {"tests/1.in": "1 2\r\n", "tests/1.out": "\ufeff3\r\n"},
        {"tests/1.IN": "1 2\n".encode("utf-16"), "tests/1.ANS": "3\r"},
        {"Tests/1.in": "1 2\n", "Tests/1.ans": "3\n", "Tests/1.out": "3\r\n"},
        PAIR | {"tests/.DS_Store": "x", "tests/._1.in": "x", "tests/Thumbs.db": "x", "tests/README.md": "x"},
        PAIR | {"problem.yaml": LIMITS.replace("\n", "\r\n").encode("utf-16")},
    ],
)
def test_files_as_people_save_them(load, files):
    saved, clean = load(files=files, name="saved"), load()
    assert [(test.name, test.case) for test in saved.tests] == [
        (test.name, test.case) for test in clean.tests
    ]
    assert (saved.limits, saved.notes) == (clean.limits, ())


def test_binary_tests_keep_their_bytes(load, store):
    problem = load("binary: true\n", {"tests/1.in": "a\r\n", "tests/1.ans": "b\r\n"})
    assert store.read(problem.tests[0].case.input) == b"a\r\n"


def test_groups_run_after_what_they_require_and_tests_in_natural_order(load):
    problem = load(
        """
constraints: {max_n: 9, sorted: no}
groups:
  large: {points: 200/3, scoring: min, requires: small, stop_on_failure: yes,
          include: [small/2], gates: sample}
  small: {points: 100/3, constraints: {max_n: 5}, validator_args: --strict, order: [last]}
tests:
  small/10: {weight: 3, checker: exact, validator_args: [a b]}
""",
        pairs("sample/1", "small/10", "small/2", "small/last", "large/1"),
    )
    sample, small, large = problem.groups
    names = ["sample/1", "small/last", "small/2", "small/10", "large/small/2", "large/1"]
    assert [test.name for test in problem.tests] == names
    assert (sample.sample, sample.points, small.sample, problem.max_score) == (True, 0, False, 100)
    assert (large.scoring, large.requires, large.gates, large.stop_on_failure) == (
        "min",
        ("small",),
        ("sample",),
        True,
    )
    assert small.validator_args == ("max_n=5", "sorted=no", "--strict")
    assert sample.validator_args == ("max_n=9", "sorted=no")
    assert large.tests[0].case == small.tests[1].case
    heavy = small.tests[2]
    assert (heavy.weight, heavy.case.checker, heavy.validator_args) == (3, Comparison("exact"), ("a b",))


def test_a_checker_brings_its_headers_and_knows_each_tests_worth(load):
    problem = load(
        "checker: {file: files/check.cpp, protocol: testlib, scale: points, args: -a 'b c'}\n"
        "tests: {2: {weight: 3, checker_args: [x]}}\n",
        pairs("1", "2")
        | {"files/check.cpp": '#include "testlib.h"\n' + C, "files/testlib.h": "", "files/other.h": ""},
    )
    tool = problem.checker
    assert {file.name for file in tool.program.files} == {"check.cpp", "testlib.h"}
    assert (tool.program.entry, tool.protocol, tool.args) == ("check.cpp", "testlib", ("-a", "b c"))
    assert [(test.case.full_score, test.case.checker_args) for test in problem.tests] == [
        (25, ()),
        (75, ("x",)),
    ]


def test_programs_are_found_by_name_and_solutions_by_place(load):
    problem = load(
        "solutions:\n  wrong/slow.c: {verdict: [tle, WA], score: 50..60}\n  parts: AC\n",
        PAIR
        | {"Checker.py": "import shared\n", "shared.py": "x = 1\n", "validator.c": C, "generator/main.c": C}
        | {"solutions/reference.c": C, "solutions/wrong/slow.c": C, "solutions/extra.py": "pass\n"}
        | {"solutions/parts/main.c": C, "solutions/parts/b.c": "int b;\n", "solutions/notes.txt": "x"},
    )
    assert {file.name for file in problem.checker.program.files} == {"Checker.py", "shared.py"}
    assert (problem.validators[0].program.language, problem.generator.entry) == ("c", "main.c")
    assert [(s.name.removeprefix("solutions/"), s.verdicts, s.score) for s in problem.solutions] == [
        ("reference.c", ("AC",), None),
        ("wrong/slow.c", ("TLE", "WA"), (50, 60)),
        ("parts", ("AC",), None),
        ("extra.py", (), None),
    ]
    assert problem.reference == problem.solutions[0].program


def test_task_kinds(load, store):
    talk = load(
        "passes: 2\ninteractor: {file: interactor.py, protocol: kattis}\n",
        {"tests/1.in": "7\n", "interactor.py": "pass\n"},
        "talk",
    )
    assert (talk.task.kind, talk.task.passes, store.read(talk.tests[0].case.answer)) == (
        "interactive",
        2,
        b"",
    )
    assert load("input_file: a.in\noutput_file: a.out\n").task == Task("batch", "a.in", "a.out")
    outputs = load(
        "kind: output-only\nsolutions: {best: AC}\n", PAIR | {"solutions/best/1.out": "3\n"}, "outputs"
    )
    assert "1.out" in outputs.tests[0].case.output_names
    assert (outputs.solutions[0].program.language, outputs.solutions[0].program.files[0].name) == (
        "",
        "1.out",
    )


def test_settings_for_single_languages(load):
    problem = load(
        "language_limits: {python: {time_limit: 3 s}}\nlanguages: [c, python]\nsource_limit: 10 KB\n"
        "graders: {python: {files: graders, entry: run.py, submission_name: task.py}}\n",
        PAIR | {"graders/run.py": "import task\n"},
    )
    assert (problem.limits_for("python"), problem.limits_for("c")) == (
        replace(problem.limits, time_s=3),
        problem.limits,
    )
    assert (problem.languages, problem.max_source_bytes) == (("c", "python"), 10240)
    assert (problem.graders["python"].entry, problem.submission_names) == ("run.py", {"python": "task.py"})


def test_generated_tests(load):
    lines = "# a comment\r\nbig: tree 10 'a # b' @ 0123456789ABCDEF/fedcba9876543210  # why\r\n\r\n2:\r\n"
    programs = {"generator.py": "pass\n", "solutions/reference.py": "pass\n"}
    problem = load("points: 12.5\n", PAIR | programs | {"tests/generated.txt": lines})
    assert [(test.name, test.recipe) for test in problem.tests] == [
        ("1", None),
        ("2", Recipe(())),
        ("big", Recipe(("tree", "10", "a # b"), "0123456789abcdef", "fedcba9876543210")),
    ]
    assert problem.tests[2].origin.endswith("generated.txt:2")
    assert problem.max_score == Fraction(25, 2)


def test_statements_and_their_pictures(load):
    files = {
        "statement.el.md": "Γειά",
        "statement.md": "![](pics/a%20b.png) ![](gone.png)",
        "pics/a b.png": "x",
    }
    problem = load(files=PAIR | files | {"unused.png": "x"})
    assert [(each.language, each.text[:4]) for each in problem.statements] == [("en", "![]("), ("el", "Γειά")]
    assert [image.name for image in problem.images] == ["pics/a b.png"]
    assert "gone.png, which does not exist" in problem.notes[0]


def test_what_is_set_aside_or_guessed_is_a_note(load):
    files = {
        "tests/1.in~": "x",
        "tests/.2.in": "x",
        "tests/3.in": "x",
        "solutions/reference.c": C,
        "checker.py": "pass",
    }
    notes = "\n".join(load("checker: tokens\ntitle:\n", PAIR | files | {"tests/1.in": ""}).notes)
    assert "1.in is empty" in notes
    for part in (
        "1.in~ is a hidden",
        ".2.in is a hidden",
        "3.in has no answer file",
        "checker.py is not used",
    ):
        assert part in notes


def test_a_note_that_many_files_share_is_given_once(load):
    files = {f"tests/{n}.{suffix}": "" for n in range(10, 60) for suffix in ("in", "in~")}
    backups, empty, unanswered = load("", PAIR | files | {"solutions/reference.c": C}).notes
    assert backups.startswith("50 files are hidden or backup files")
    assert empty.startswith("50 files are empty: ")
    assert unanswered.startswith("50 files have no answer file")
    assert unanswered.endswith("tests/12.in and 47 more.")


def test_a_link_inside_the_problem_is_followed(load, tmp_path):
    write_tree(tmp_path / "sum", pairs("sample/1"))
    for suffix in ("in", "ans"):
        (tmp_path / f"sum/tests/2.{suffix}").symlink_to(f"sample/1.{suffix}")
    sample, _, linked = load().tests
    assert linked.case == sample.case


@pytest.mark.parametrize(
    ("files", "is_ours"),
    [
        ({"problem.yaml": "broken: [", "tests/1.in": ""}, True),
        ({"problem.yaml": "time_limt: 1"}, True),
        ({"problem.yaml": LIMITS, "tests/1.in": "", "data/notes": ""}, True),
        ({"problem.yaml": "limits:\n  time_limit: 1\n", "data/secret/1.in": "", "tests/x.py": ""}, False),
        ({"problem.yaml": "name: A\n", "data/secret/1.in": ""}, False),
        ({"problem.xml": "", "tests/01": ""}, False),
    ],
)
def test_ours_is_told_from_a_kattis_package(tmp_path, files, is_ours):
    assert is_native(write_tree(tmp_path, files)) is is_ours


def test_problems_are_found_by_id_or_path(tmp_path):
    write_tree(
        tmp_path, {"p10/problem.yaml": "", "P2/problem.yaml": "", "half/tests/1.in": "", "notes/a.txt": ""}
    )
    assert list(find_problems(tmp_path)) == ["half", "P2", "p10"]
    assert find_problems(tmp_path / "p10") == {"p10": tmp_path / "p10"}
    for name in ("p2", str(tmp_path / "P2"), str(tmp_path / "P2/problem.yaml")):
        assert resolve(name, tmp_path) == tmp_path / "P2"


@pytest.mark.parametrize("name", ["check.cpp", "checker.rb", "checker (1).py", "checker", "interactor.sh"])
def test_a_checker_that_is_not_recognised_gets_a_notice(load, name):
    files = PAIR | {name: C, "checker.md": "notes", "checklist.py": "pass\n"}
    (note,) = load(files=files).notes
    assert f"{name} is not used" in note
    assert not load("checker: tokens\n", files).notes


def test_a_test_may_be_called_readme(load):
    problem = load(files=pairs("1", "readme") | {"tests/README.txt": "notes"})
    assert [test.name for test in problem.tests] == ["1", "readme"]


def test_one_stress_call_needs_no_brackets(load):
    assert load("stress: random {1..8}\n").stress_args == (("random", "{1..8}"),)

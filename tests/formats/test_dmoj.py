import io
import zipfile

import pytest

from judge.model.job import MIB, Comparison
from tests.formats.packages import (
    CALLS_SAME,
    ECHO,
    LIMITS,
    TESTLIB_HALVES,
    TESTLIB_HEADER,
    dmoj,
    failing,
    points,
)
from tests.formats.packages import dmoj_case as case

ONE = f"test_cases: [{case(1)}]\n"
BATCHES = f"""
points: 10
test_cases:
- {case(1, "points: 0")}
- {case(2, "points: 5")}
- {case(3)}
- {{batched: [{case(4)}, {case(5)}], points: 25}}
- {{batched: [{case(6)}], points: 60, dependencies: [1]}}
"""


def test_limits_are_asked_for(refusal, load):
    message = refusal(dmoj(ONE, side=None))
    assert "echo/judge.yaml" in message and "'time_limit: 2 s' and 'memory_limit: 256 MB'" in message
    assert "judge.yaml:1: time_limit: 'soon' is not a time" in refusal(dmoj(ONE, side="time_limit: soon"))
    assert "Did you mean 'time_limit'" in refusal(dmoj(ONE, side="timelimit: 1"))
    limits = load(dmoj(ONE)).limits
    assert (limits.time_s, limits.memory_bytes, limits.output_bytes) == (5, 256 * MIB, 24 * MIB)


def test_cases_batches_and_dependencies(load):
    problem = load(dmoj(BATCHES))
    marks = ("+ ++ ++ +", "- ++ ++ +", "+ -+ ++ +", "+ ++ +- +", "+ ++ ++ -")
    assert [points(problem, each) for each in marks] == [100, 0, 95, 15, 40]


def test_a_failed_pretest_ends_the_grading(load):
    problem = load(dmoj(f"pretest_test_cases: [{case(2, 'points: 9')}]\n{ONE}"))
    assert (points(problem, "++"), points(problem, "-+")) == (1, 0)


def test_cases_are_found_in_the_archive_and_cleaned(load, store):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for stem in ("e.10", "e.2.1", "e.2.2", "e.1"):
            archive.writestr(f"{stem}.in", f"{stem}\r\nend")
            archive.writestr(f"{stem}.out", "")
    problem = load(
        dmoj("archive: data.zip\ntest_cases: {case_points: [1, 2, 4]}") | {"data.zip": data.getvalue()}
    )
    inputs = [store.read(test.case.input).decode() for test in problem.tests]
    assert inputs == [f"{stem}\nend\n" for stem in ("e.1", "e.2.1", "e.2.2", "e.10")]
    assert points(problem, "+ +- +") == 5


def archived(*names, init=""):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, "1\n")
    return dmoj(f"archive: data.zip\n{init}") | {"data.zip": data.getvalue(), "c.py": ECHO}


def test_what_macos_adds_to_an_archive_is_no_case(load):
    assert len(load(archived("1.in", "1.out", "__MACOSX/._1.in", "__MACOSX/._1.out")).tests) == 1


def test_an_answer_that_is_not_found_is_not_taken_for_an_empty_one(load, refusal):
    assert "init.yml:1: 1.in has no answer in the archive" in refusal(archived("1.in", "1.ans"))
    assert len(load(archived("1.in", init="checker: c.py")).tests) == 1


@pytest.mark.parametrize(
    ("checker", "expected"),
    [
        ("", Comparison("dmoj")),
        ("identical", Comparison("exact")),
        ("floatsrel", Comparison("dmoj-floatsrel", 1e-6)),
        ("{name: floats, args: {precision: 2, error_mode: absolute}}", Comparison("dmoj-floatsabs", 0.01)),
        ("{name: sorted, args: {split_on: whitespace}}", Comparison("dmoj-unordered")),
    ],
)
def test_built_in_checkers(load, checker, expected):
    assert load(dmoj(f"checker: {checker}\n{ONE}")).checker == expected


def test_a_python_checkers_partial_marks_pass_a_dependency(load, grade):
    checker = """from dmoj.result import CheckerResult
def check(process_output, judge_output, point_value, divisor, **kwargs):
    given, wanted = int(process_output), int(judge_output)
    return given == wanted or (given == -wanted and CheckerResult(True, point_value / divisor))
"""
    problem = load(dmoj("checker: {name: c.py, args: {divisor: 5}}" + BATCHES) | {"c.py": checker})
    assert grade(problem, failing(2, halves=[4])) == ("WA", 75)


def test_arguments_have_the_types_that_dmoj_gives_them(load, grade):
    init = """checker: {name: c.py, args: {word: 'YES', digits: '07', strict: on, size: 1_000}}
generator: {source: g.py, args: [0x10]}
test_cases: [{generator_args: [1_000, '1_000', 1.50]}, {}]
"""
    checker = """def check(output, answer, word, digits, strict, size, **_):
    return (word, digits, strict, size) == ("YES", "07", True, 1000)
"""
    problem = load(dmoj(init) | {"c.py": checker, "g.py": "print(1)"})
    assert [test.recipe.args for test in problem.tests] == [("1000", "1_000", "1.5"), ("16",)]
    assert grade(problem, ECHO) == ("AC", 2)


@pytest.mark.parametrize(
    ("init", "checker", "notice"),
    [
        ("checker: linecount\n" + ONE, "", "crashed or ran out of time"),
        ("checker: c.py\n" + ONE, "check.run_on_error = True", "crashed or ran out of time"),
        ("checker: linematches" + BATCHES, "", ""),
    ],
)
def test_a_notice_tells_where_a_crash_could_earn_on_dmoj(load, init, checker, notice):
    notes = load(dmoj(init) | {"c.py": checker}).notes
    assert [notice in note for note in notes] == ([True] if notice else [])


def test_a_case_that_fails_with_points_keeps_them_and_ends_its_batch(load, grade):
    checker = """from dmoj.result import CheckerResult
def check(output, answer, point_value, **rest):
    return output.split() == answer.split() or CheckerResult(False, point_value / 2)
"""
    cases = f"[{case(1, 'points: 10')}, {{points: 20, batched: [{case(1)}, {case(2)}]}}]"
    problem = load(dmoj(f"checker: c.py\ntest_cases: {cases}") | {"c.py": checker})
    assert grade(problem, failing(1)) == ("WA", 5)


def test_linematches(load, grade):
    init = (
        "checker: {name: linematches, args: {point_distribution: [1, 3]}}\ntest_cases: [{out: o, points: 8}]"
    )
    assert grade(load(dmoj(init) | {"o": "a\nb\n"}), "print('x\\nb')") == ("PA", 6)


def test_a_bridged_checker_with_a_flag(load, grade):
    init = """points: 80
checker: {name: bridged, args: {files: [c.c, testlib.h], lang: C, type: testlib, flags: [-DONE=1]}}
"""
    sources = {"c.c": TESTLIB_HALVES.replace("[3]", "[2 + ONE]"), "testlib.h": TESTLIB_HEADER}
    assert grade(load(dmoj(init + ONE) | sources), failing(halves=[1])) == ("PA", 50)


def test_a_generator_makes_the_answer_on_standard_error(load, grade):
    generator = (
        "import sys\nn = sys.argv[1] if sys.argv[1:] else input()\nprint(n)\nprint(n, file=sys.stderr)"
    )
    problem = load(
        dmoj("generator: g.py\ntest_cases: [{generator_args: [8]}, {generator_in: 3.txt}]")
        | {"g.py": generator}
    )
    assert (grade(problem, ECHO), grade(problem, failing(3))) == (("AC", 2), ("WA", 1))


def test_an_interactor(load, grade):
    interactor = (
        "import sys\nn = open(sys.argv[1]).read().strip()\nprint(n, flush=True)\nsys.exit(input() != n)"
    )
    problem = load(dmoj("interactive: {files: i.py, lang: PY3}" + BATCHES) | {"i.py": interactor})
    assert grade(problem, failing(6)) == ("WA", 40)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("i.py", "import sys\nprint(7)\nsys.exit(sys.stdin.buffer.readline().strip() != b'7')"),
        (
            "i.c",
            '#include <stdio.h>\nint main(void) { int n = 0; puts("7"); scanf("%d", &n); return n != 7; }',
        ),
        ("i.cpp", '#include <cstdio>\nint main() { int n = 0; puts("7"); scanf("%d", &n); return n != 7; }'),
    ],
)
def test_an_interactor_need_not_flush(load, grade, name, source):
    problem = load(dmoj(f"interactive: {{files: {name}}}\n{ONE}") | {name: source})
    assert (grade(problem, ECHO), grade(problem, failing(7))) == (("AC", 1), ("WA", 0))


def test_a_signature_grader_hides_the_submissions_main(load, grade):
    handler = f'\ufeff#include "e.h"\r\n{CALLS_SAME}'
    files = {"h.c": handler, "e.h": "typedef int number;\nnumber same(number);"}
    problem = load(dmoj("signature_grader: {entry: h.c, header: e.h}\n" + ONE) | files)
    assert grade(problem, "number same(number n) { return n; }\nint main(void) { return 1; }", "echo.c") == (
        "AC",
        1,
    )
    assert grade(problem, ECHO) == ("CE", 0)


@pytest.mark.parametrize(
    ("init", "message"),
    [
        ("test_cases+: '[{}] * 3'", "init.yml:1: not supported: 'test_cases+', which is Python"),
        ("test_cases:\n- {points++: 'node = 1'}", "init.yml:2: not supported: 'points++'"),
        ("custom_judge: j.py\n" + ONE, "not supported: custom_judge"),
        ("file_io: {input: a}\n" + ONE, "unknown key 'file_io'"),
        (
            "checker: {name: bridged, args: {type: peg, feedback: no}}\n" + ONE,
            "a peg checker without feedback",
        ),
        ("checker: flaots\n" + ONE, "Did you mean 'floats'"),
        ("symlinks: {e.in: /dev/stdin}\n" + ONE, "not supported: symlinks"),
        ("hints: [nobigmath]\n" + ONE, "not supported: the hint nobigmath"),
        ("archive: gone.zip\n" + ONE, "there is no file gone.zip"),
        ("test_cases:\n- {in: gone.txt}", "init.yml:2: there is no file gone.txt"),
        ("test_cases: [{batched: [{}], dependencies: [1]}]", "must be an earlier batch"),
        ("test_cases: [{batched: [{points: 2}]}]", "not supported: a case whose points differ"),
        ("test_cases: [{points: 0}]", "no test is worth any points"),
        ("", "there are no test cases"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(refusal, init, message):
    assert message in refusal(dmoj(init))


def test_a_feature_can_be_given_up_by_name_and_stays_a_notice(load, refusal):
    init = "unbuffered: true\n" + ONE
    assert "'grade_without: [unbuffered]'" in refusal(dmoj(init))
    (note,) = load(dmoj(init, side=LIMITS + "grade_without: [unbuffered]")).notes
    assert "programs must flush" in note


def test_a_checker_and_a_generator_get_the_higher_limits_that_they_state(load):
    limits = "time_limit: 90, memory_limit: 2097152"
    init = f"""checker: {{name: bridged, args: {{files: c.py, lang: PY3, {limits}}}}}
generator: {{source: c.py, language: PY3, {limits}}}
test_cases: [{{points: 1}}]
"""
    problem = load(dmoj(init) | {"c.py": "pass"})
    for stated in (problem.checker.limits, problem.tests[0].recipe.limits):
        assert (stated.time_s, stated.memory_bytes) == (90, 2 << 30)


def test_no_points_from_testlib_still_pass(load, grade):
    init = f"""checker: {{name: bridged, args: {{files: c.py, lang: PY3, type: testlib}}}}
test_cases:
- {case(1, "points: 0")}
- {{points: 10, batched: [{case(2)}]}}
- {{points: 90, dependencies: [1], batched: [{case(3)}]}}
"""
    checker = (
        "import sys\nif int(open(sys.argv[1]).read()) < 3:\n    sys.stderr.write('points 0')\n    exit(7)"
    )
    assert grade(load(dmoj(init) | {"c.py": checker}), "print(1)") == ("PA", 90)

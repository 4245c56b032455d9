"""judge run --debug, --save and --fresh, and what it shows of long texts."""

import re

import pytest

from tests.support import SUM_C, SUM_PROBLEM, write_tree


@pytest.fixture
def run(judge, tmp_path):
    write_tree(tmp_path / "problems/sum", SUM_PROBLEM)

    def run(name, source, *options, status=0, **more):
        write_tree(tmp_path, {name: source})
        return judge("run", name, *options, status=status, **more)

    return run


LUCKY = SUM_C.replace("printf(", "\nvolatile char v[2] = {0}, *p = v; a += p[2] * 0;\nprintf(")


@pytest.mark.parametrize("which", [(), ("--test", "2"), ("--input", "-")])
def test_debug_finds_the_line_of_a_fault_that_the_tests_miss(run, which):
    assert not re.search(r"\bRE\b", run("sum.c", LUCKY, *which, stdin="5 6").stdout)
    said = run("sum.c", LUCKY, "--debug", *which, stdin="5 6").stdout
    assert "sum.c:3: It reads or writes outside the array `v`." in said
    assert re.search(r"RE .*AddressSanitizer: stack-buffer-overflow", said)
    assert "Shadow bytes" not in said


def test_debug_shows_warnings_and_where_a_loop_hangs(run):
    source = SUM_C.replace(
        "printf(", "\nif (a = b)\nfor (volatile long i = 0; i < 90000000000; i++);\nprintf("
    )
    said = run("sum.c", source, "--debug", "--test", "1").stdout
    assert "sum.c:3: This condition assigns" in said
    assert "sum.c:4: It was running this line" in said
    assert re.search(r"(?m)^1 +TLE ", said)


def test_debug_of_a_right_program_and_of_another_language(run):
    assert len(re.findall(r"\bAC\b", run("sum.c", SUM_C, "--debug").stdout)) == 2
    done = run("sum.py", "\n1 / 0", "--debug")
    assert "changes only how C" in done.stderr
    assert "sum.py:2: It divides by zero" in done.stdout


@pytest.mark.parametrize("noise", [25, 31, 5000])
def test_the_end_of_standard_error_is_shown_and_the_rest_is_counted(run, noise):
    source = (
        f"import sys\nfor i in range({noise}): print('noise', i, file=sys.stderr)\nraise KeyError('last')"
    )
    said = run("sum.py", source).stdout
    assert "KeyError: 'last'" in said
    assert "line 3, in <module>" in said
    hidden = sum(int(number.replace(",", "")) for number in re.findall(r"… ([\d,]+) more line", said))
    assert len(re.findall(r"noise \d+\n", said)) + hidden == noise


def test_a_long_output_is_counted_and_saved_whole(run, tmp_path):
    said = run("sum.py", "for i in range(100000): print(i)", "--save", "kept").stdout
    assert "… 99,988 more lines" in said
    saved = {path.name: path.read_text() for path in (tmp_path / "kept").iterdir()}
    assert saved == {"1.in": "1 2\n", "1.ans": "3\n", "1.out": "".join(f"{i}\n" for i in range(100000))}


def test_save_overwrites_nothing(run, tmp_path):
    for printed in (7, 7, 8):
        run("sum.py", f"print({printed})", "--save", "kept")
    outputs = {path.name: path.read_text() for path in (tmp_path / "kept").glob("*.out")}
    assert outputs == {"1.out": "7\n", "1-2.out": "8\n"}
    assert "nothing was saved" in run("sum.c", SUM_C, "--save", "unused").stdout
    assert not (tmp_path / "unused").exists()
    assert "is a file" in run("sum.c", SUM_C, "--save", "sum.c", status=2).stderr
    assert "inside the problem" in run("sum.py", "", "--save", "problems/sum/tests", status=2).stderr


def test_save_keeps_arguments_and_data_files(run, tmp_path):
    entry = "tests: {1: {args: [a b], files: {data/x.txt: hi}}}"
    write_tree(tmp_path, {"problems/sum/problem.yaml": SUM_PROBLEM["problem.yaml"] + entry})
    run("sum.py", "print(0)", "--save", "kept")
    assert [(tmp_path / "kept" / name).read_text() for name in ("1.args", "data/x.txt")] == ["'a b'\n", "hi"]
    write_tree(tmp_path, {"kept/data/x.txt": "mine"})
    assert (
        "already exists, and the test needs" in run("sum.py", "print(0)", "--save", "kept", status=2).stderr
    )
    assert (tmp_path / "kept/data/x.txt").read_text() == "mine"


def test_fresh_runs_again(run, judge, tmp_path):
    clock = "import time\nprint(time.time_ns())"

    def times(done):
        return re.findall(r"\d{18,}", done.stdout)[0]

    first = times(run("sum.py", clock))
    assert first == times(run("sum.py", clock)) != times(run("sum.py", clock, "--fresh"))
    write_tree(tmp_path, {"problems/sum/solutions/reference.py": clock + " # verify"})
    before, cached, fresh = (times(judge("verify", *more, status=1)) for more in ((), (), ("--fresh",)))
    assert before == cached != fresh

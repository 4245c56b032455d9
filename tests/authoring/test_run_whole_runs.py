import pytest

from tests.authoring.whole_runs import COPY, REPEAT, require_tools
from tests.support import write_tree

WRONG = "def add(a, b): return 0\ndef divide(a, b): return 0\nif __name__ == '__main__': print('no')\n"


@pytest.fixture(autouse=True)
def programs(tmp_path):
    write_tree(tmp_path, {"wrong.py": WRONG, "right.py": REPEAT})


@pytest.mark.parametrize(
    ("problem", "test", "shown"),
    [
        (
            "repeat",
            "usage",
            "output\n    no\nthe output must contain\n    Usage\nthe exit status must be\n    1\n",
        ),
        ("repeat", "names-it", "the output must match the regex\n    repeat +N\nthe exit status must be\n"),
        ("repeat", "twice", "arguments\n    2\ninput\n    ab\noutput\n    no\nanswer\n    abab\n"),
        ("copy", "short", "file a.txt\n    hi\noutput\n    no\nthe file b.txt must hold\n    hi\n"),
        ("lookup", "first", "files\n    lists/words.txt\ninput\n    0\n"),
        ("maths", "adds", "call\n    add(2, 3)\nthe call must return\n    5\n"),
        ("maths", "by-zero", "the call must raise\n    ZeroDivisionError\n"),
        ("units", "test_adds", "unit test\n    def test_adds():\n        assert add(2, 3) == 5\ndetails\n"),
        ("units", "TestZero::test_zero", "test_zero  AC"),
    ],
)
def test_a_test_is_shown_in_its_own_words(judge, assignment, problem, test, shown):
    assignment(problem)
    said = judge("run", "wrong.py", "--test", test, status=0).stdout
    assert shown in said
    assert "(empty)" not in said


def test_a_difference_in_a_file_is_not_called_the_outputs(judge, assignment, tmp_path):
    assignment("copy")
    write_tree(tmp_path, {"loud.py": COPY.replace(".read()", ".read().upper()")})
    assert "first difference, on line 1\n" in judge("run", "loud.py", status=0).stdout


@pytest.mark.slow
def test_a_junit_failure_shows_its_method(judge, assignment, engine, tmp_path):
    require_tools(engine, "counter")
    assignment("counter")
    write_tree(tmp_path, {"Counter.java": "public class Counter { int next() { return 0; } }\n"})
    said = judge("run", "Counter.java", status=0).stdout
    assert "unit test\n    @Test public void startsAtOne()" in said
    assert "expected:<1> but was:<0>" in said


def test_arguments_go_with_an_input_or_alone(judge, assignment):
    assignment("repeat")
    said = judge("run", "right.py", "--args", "3", "--input", "-", stdin="x", status=0).stdout
    assert said.startswith("input  AC")
    assert said.endswith("output\n    xxx\n")
    assert "WA" in judge("run", "wrong.py", "--args", "3", status=0).stdout
    assert "Give either --test" in judge("run", "right.py", "--args", "3", "--test", "twice", status=2).stderr


def test_a_run_that_is_like_no_test_is_not_judged(judge, assignment, tmp_path):
    assignment("copy")
    write_tree(tmp_path, {"in.txt": "hi\n"})
    done = judge("run", "wrong.py", "--args", "in.txt out.txt", "--file", "in.txt", status=0)
    assert "not judged: every scored test has 'output_files'" in done.stderr
    assert "WA" not in done.stdout


@pytest.mark.parametrize("problem", ["maths", "units"])
def test_functions_take_no_input(judge, assignment, problem):
    assignment(problem)
    assert "only calls or unit tests" in judge("run", "wrong.py", "--input", "-", stdin="1", status=2).stderr


@pytest.mark.parametrize(("printed", "verdict"), [("zero", "AC"), ("positive zero", "WA")])
def test_typed_input_ignores_prompts_but_no_answer(judge, assignment, tmp_path, printed, verdict):
    assignment("sign")
    write_tree(tmp_path, {"sign.py": f"input('Type it> ')\nprint('{printed}')\n"})
    assert judge("run", "sign.py", "--input", "-", stdin="0", status=0).stdout.split()[1] == verdict

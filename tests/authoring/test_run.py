import pytest

from tests.authoring.problem import SETTINGS, solution
from tests.support import write_tree


@pytest.fixture(autouse=True)
def programs(problem, tmp_path):
    problem()
    files = {"most.c": solution(before="if (i == 4) continue;"), "bad.c": "int main(void) { oops }"}
    write_tree(tmp_path, files | {"escapes.py": "print('\\x1b[2J')"})


def test_all_tests_with_the_first_difference(judge):
    said = judge("run", "most.c", status=0).stdout
    assert [line.split()[:2] for line in said.splitlines()[:3]] == [
        ["sample/1", "AC"],
        ["small/1", "AC"],
        ["large/1", "WA"],
    ]
    assert "    expected  50\n              ^^\n    got       4\n" in said
    assert said.endswith("most: WA 40/100 (small 40/40, large 0/60)\n")


def test_one_test_shows_its_output_even_when_right(judge):
    said = judge("run", "most.c", "--test", "small/1", status=0).stdout
    assert said.endswith("input\n    3\n    5 9 -1\noutput\n    9\n")
    assert "Did you mean 'small/1'" in judge("run", "most.c", "--test", "smal/1", status=2).stderr


def test_typed_input_is_judged_only_if_it_is_valid(judge):
    assert (
        "expected '8', found '4'"
        in judge("run", "most.c", "--input", "-", stdin="5\n1 2 3 4 8", status=0).stdout
    )
    done = judge("run", "most.c", "--input", "-", stdin="1\n500\n", status=0)
    assert "not judged: the validator refuses" in done.stderr
    assert done.stdout.endswith("output\n    500\n")
    assert "WA" not in done.stdout


def test_compiler_errors_and_control_characters(judge):
    said = judge("run", "bad.c", status=0).stdout
    assert "oops" in said
    assert "most: CE 0/100" in said
    said = judge("run", "escapes.py", status=0).stdout
    assert "\\x1b[2J" in said
    assert "\x1b" not in said


def test_the_problem_is_never_guessed_among_several(judge):
    judge("new", "other", status=0)
    assert "Add --problem ID" in judge("run", "bad.c", status=2).stderr
    assert "most: CE" in judge("run", "bad.c", "--problem", "most", status=0).stdout


def test_a_binary_problem_gets_its_input_byte_for_byte(judge, problem, tmp_path):
    problem({"problem.yaml": SETTINGS + "binary: true\n"})
    write_tree(tmp_path, {"raw": b"a\r\nb", "show.py": "print(open(0, 'rb').read())\n"})
    assert r"b'a\r\nb'" in judge("run", "show.py", "--input", "raw", status=0).stdout

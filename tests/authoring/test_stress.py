import pytest

from tests.authoring.problem import SETTINGS, SKIPS_THE_FOURTH, STARTS_AT_ZERO, snapshot, solution
from tests.support import write_tree

pytestmark = pytest.mark.slow

PATIENT = ("--time", "60", "--shrink-time", "120", "--seed", "1")


def test_a_counterexample_is_shrunk_with_its_count(judge, problem, tmp_path):
    folder = problem()
    before = snapshot(folder)
    write_tree(tmp_path, {"wrong.c": SKIPS_THE_FOURTH})
    said = judge("stress", "most", "wrong.c", *PATIENT, status=1).stdout
    assert "\n    4\n    0 0 0 1\n  answer\n    1\n  output\n    0\n" in said
    assert snapshot(folder) == before


def test_one_test_is_added_for_a_class_that_shares_a_mistake(judge, problem, tmp_path):
    folder = problem()
    before = snapshot(folder)
    programs = {
        "starts-at-zero/most.c": STARTS_AT_ZERO,
        "starts-at-one/most.c": solution(start="1"),
        "already-wrong/most.c": solution(after="best++;"),
    }
    write_tree(tmp_path / "class", programs)
    said = judge("stress", "most", "class", "--add", *PATIENT, status=1).stdout
    assert "2 of 3 programs pass every test" in said
    assert "2 of 2 programs broken" in said
    assert sorted(snapshot(folder).keys() - before.keys()) == [
        "tests/small/stress.ans",
        "tests/small/stress.in",
    ]
    assert "0 of 3 programs pass every test" in judge("stress", "most", "class", status=0).stdout


def test_another_right_output_is_no_counterexample(judge, problem, tmp_path):
    write_tree(tmp_path, {"padded.c": solution().replace('"%d\\n", best', '"%05d\\n", best')})
    problem()
    judge("stress", "most", "padded.c", "--shrink-time", "0", status=1)
    problem({"checker.py": "def check(input, output, answer):\n    return int(output) == int(answer)\n"})
    assert "0 of 1 program broken" in judge("stress", "most", "padded.c", "--time", "1", status=0).stdout


def test_with_no_validator_only_generated_inputs_are_trusted(judge, problem, tmp_path):
    problem({"validator.c": None})
    write_tree(tmp_path, {"wrong.c": solution(after="best++;")})
    said = judge("stress", "most", "wrong.c", "--generate", "{5..9} {seed}", *PATIENT, status=1).stdout
    assert ")\n    5\n" in said
    assert "There is no validator" in said


def test_a_fault_of_the_problem_is_not_blamed_on_the_program(judge, problem, tmp_path):
    problem({"solutions/reference.c": solution(after="if (n > 5) return 3;")})
    write_tree(tmp_path, {"right.c": solution()})
    done = judge("stress", "most", "right.c", *PATIENT, status=1)
    assert "The problem itself is at fault" in done.stdout
    assert "reference" in done.stderr
    refused = judge("stress", "most", "right.c", "--generate", "200 {seed}", status=2)
    assert "makes an input that the validator refuses" in refused.stderr


def test_a_program_that_cannot_be_judged_is_no_success(judge, problem, tmp_path):
    problem()
    write_tree(
        tmp_path,
        {"problems/languages.yaml": "go: {tool: no-such-go}\n", "class/in-go/most.go": "package main"},
    )
    assert "could not be judged" in judge("stress", "most", "class", status=1).stdout


def test_refusals(judge, problem, tmp_path):
    write_tree(tmp_path, {"bad.c": "int main(void) { oops }"})
    problem()
    assert "oops" in judge("stress", "most", "bad.c", status=2).stderr
    (problem() / "generator.c").unlink()
    assert "no generator" in judge("stress", "most", "bad.c", "--generate", "1 1", status=2).stderr


def test_a_binary_problem_keeps_the_bytes_of_made_inputs_and_answers(judge, tmp_path):
    copy = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read(){})\n"
    files = {
        "problem.yaml": "time_limit: 5\nmemory_limit: 64\nbinary: true\nchecker: exact\nstress: ['{seed}']\n",
        "generator.py": "import sys\nsys.stdout.buffer.write(b'a\\r\\nb')\n",
        "solutions/reference.py": copy.format(""),
        "tests/1.in": "plain\n",
    }
    folder = write_tree(tmp_path / "problems/copy", files)
    write_tree(tmp_path, {"drops.py": copy.format(".replace(b'\\r', b'')")})
    judge("stress", "copy", "drops.py", "--add", status=1)
    assert {(folder / f"tests/stress.{end}").read_bytes() for end in ("in", "ans")} == {b"a\r\nb"}


def test_a_single_tests_checker_does_not_judge_new_inputs(judge, problem, tmp_path):
    problem({"problem.yaml": SETTINGS + "tests: {small/1: {checker: exact}, large/1: {checker: exact}}\n"})
    write_tree(tmp_path, {"spaced.c": solution().replace('"%d\\n", best', '"%d \\n", best')})
    assert "0 of 1 program broken" in judge("stress", "most", "spaced.c", "--time", "0", status=0).stdout
    assert "input  AC" in judge("run", "spaced.c", "--input", "-", stdin="1\n5\n", status=0).stdout


def test_the_test_that_is_added_is_the_input_that_broke_the_program(judge, problem, tmp_path):
    problem({"validator.c": None, "generator.c": '#include <stdio.h>\nint main() { printf("1\\n5"); }\n'})
    write_tree(tmp_path, {"most.c": solution(after="if (getchar() == EOF) best++;")})
    judge("stress", "most", "most.c", "--add", "--shrink-time", "0", status=1)
    assert "most: WA" in judge("run", "most.c", status=0).stdout


def test_a_search_leaves_nothing_in_the_cache(judge, problem, tmp_path, mode):
    problem()
    write_tree(tmp_path, {"wrong.c": SKIPS_THE_FOURTH})
    env = {"JUDGE_CACHE_DIR": str(tmp_path / "cache"), "JUDGE_SANDBOX": mode}

    def kept_after(seed):
        judge("stress", "most", "wrong.c", *PATIENT, "--seed", seed, env=env, status=1)
        return {
            path for name in ("files", "journals", "scratch") for path in tmp_path.glob(f"cache/*/{name}/*")
        }

    assert kept_after(1) == kept_after(2) != set()

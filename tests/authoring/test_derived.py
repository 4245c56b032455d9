"""`judge stress` with no generator, and `run` and `stress` with no problem folder."""

import pytest

from judge.authoring.stress.shape import Shape
from tests.authoring.problem import FILES, SETTINGS, STARTS_AT_ZERO, snapshot, solution
from tests.support import write_tree

pytestmark = pytest.mark.slow

LIMITS = "time_limit: 1 s\nmemory_limit: 64 MB\n"
SEARCH = ("--time", "4", "--seed", "1")
LISTS = ([3, 9, 4], [7], [2, 2, 8, 5], [6, 1])
TESTS = {f"tests/{at}.in": f"{len(xs)}\n{' '.join(map(str, xs))}\n" for at, xs in enumerate(LISTS)}
TESTS |= {f"tests/{at}.ans": f"{max(xs)}\n" for at, xs in enumerate(LISTS)}
PLAIN = TESTS | {"problem.yaml": LIMITS, "solutions/reference.c": solution()}
STARTS_AT_FIVE = solution(start="5")  # passes every test, and fails on small numbers


def right(count):
    return {f"right-{n}/most.c": solution(start=f"-{1000 + n}") for n in range(count)}


def derived_tests(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("derived*.in")}


def test_a_fair_input_is_added_and_one_beyond_the_ranges_is_only_shown(judge, tmp_path):
    folder = write_tree(tmp_path / "problems/most", PLAIN)
    wrong = {"starts-at-five/most.c": STARTS_AT_FIVE, "starts-at-zero/most.c": STARTS_AT_ZERO}
    write_tree(tmp_path / "class", right(3) | wrong)
    assert (
        "To look for missed mistakes: judge stress most class\n" in judge("grade", "class", status=0).stdout
    )
    said = judge("stress", "most", "class", "--add", *SEARCH, status=1).stdout
    assert "1 of 5 programs broken by 1 input" in said
    fair, beyond = said.split("This input breaks")[1:]
    assert "starts-at-five" in fair
    assert "beyond" not in fair
    assert "starts-at-zero" in beyond
    assert "(in the tests, from 1 to 9)" in beyond
    ((count, *numbers),) = ([*map(int, text.split())] for text in derived_tests(folder).values())
    assert count == len(numbers)
    assert all(1 <= number < 5 for number in numbers)
    regraded = judge("grade", "class", status=0).stdout
    assert "starts-at-five, most: 100 -> 80" in regraded
    assert "judge stress" not in regraded


def test_a_failure_that_does_not_repeat_adds_no_test(judge, tmp_path):
    folder = write_tree(tmp_path / "problems/most", PLAIN)
    # Without the sandbox it can remember: it is wrong on its very first run alone.
    once = f'if (!fopen("{tmp_path}/ran", "r")) {{ fopen("{tmp_path}/ran", "w"); best++; }}'
    write_tree(tmp_path, {"once.c": solution(after=once)})
    said = judge("stress", "most", "once.c", "--add", "--no-sandbox", "--time", "1", status=0).stdout
    assert "sometimes fail the same input: once.c" in said
    assert not derived_tests(folder)


def test_a_validator_decides_and_what_is_new_is_said(judge, problem, tmp_path):
    folder = problem({"generator.c": None, "problem.yaml": SETTINGS.partition("stress:")[0]})
    write_tree(tmp_path, {"wrong.c": solution(start="-1")})
    said = judge("stress", "most", "wrong.c", "--add", "--time", "60", "--seed", "1", status=1).stdout
    assert "This input differs from all the tests" in said
    assert "Not counted" not in said
    assert list(derived_tests(folder)) == ["tests/small/derived.in"]


def test_an_input_that_most_accepted_programs_fail_is_not_added(judge, tmp_path):
    folder = write_tree(tmp_path / "problems/most", PLAIN)
    wrong = {f"starts-at-five-{n}/most.c": f"{STARTS_AT_FIVE}// {n}\n" for n in range(2)}
    write_tree(tmp_path / "class", right(1) | wrong)
    said = judge("stress", "most", "class", "--add", *SEARCH, status=0).stdout
    assert "most of the accepted programs fail it" in said
    assert not derived_tests(folder)


def test_the_reference_must_run_clean(judge, tmp_path):
    overruns = solution(after="if (best < 5) { volatile int at = 5; int v[2] = {0}; x = v[at]; }")
    folder = write_tree(tmp_path / "problems/most", PLAIN | {"solutions/reference.c": overruns})
    write_tree(tmp_path, {"wrong.c": STARTS_AT_FIVE})
    assert "with no reliable answer" in judge("stress", "most", "wrong.c", "--add", *SEARCH, status=0).stdout
    assert not derived_tests(folder)


def test_with_no_reference_the_first_program_can_be_outvoted(judge, tmp_path):
    folder = write_tree(tmp_path / "problems/most", TESTS | {"problem.yaml": LIMITS})
    write_tree(tmp_path / "class", {"a-starts-at-five/most.c": STARTS_AT_FIVE} | right(1))
    assert "fewer than 3 different programs" in judge("stress", "most", "class", status=2).stderr
    write_tree(tmp_path / "class", right(3))
    said = judge("stress", "most", "class", "--add", *SEARCH, status=1).stdout
    assert "the output that most accepted programs give" in said
    assert "1 of 4 programs broken" in said
    numbers = (folder / "tests/derived.in").read_text().split()[1:]
    assert (folder / "tests/derived.ans").read_text() == max(numbers) + "\n"


def test_an_answer_that_most_programs_reject_blames_nobody(judge, tmp_path):
    write_tree(tmp_path / "problems/most", TESTS | {"problem.yaml": LIMITS})
    first_voters = {f"a-{n}/most.c": f"{STARTS_AT_FIVE}// {n}\n" for n in range(3)}
    write_tree(tmp_path / "class", first_voters | right(4))
    said = judge("stress", "most", "class", *SEARCH, status=0).stdout
    assert "right-" not in said
    assert "do not agree on the answer" in said


def test_an_escaped_mark_closes_no_quotation():
    shape = Shape([rb'"a"', rb'"a b" "c" "d e f g"', rb'"a \"b\" c" "d\\"'])
    assert not shape.refusal(rb'"a \"b\" d"')
    assert shape.refusal(rb'"a\"')
    assert shape.refusal(rb'"a" \"b\" "c"')


def test_without_constraints_an_input_joins_a_group_whose_tests_are_like_it(judge, tmp_path):
    inputs = {
        "small/1": "1\n7\n",
        "small/2": "2\n9 1\n",
        "large/1": "3\n1 9 4\n",
        "large/2": "5\n8 2 2 3 1\n",
    }
    files = {f"tests/{name}.in": text for name, text in inputs.items()}
    files["problem.yaml"] = LIMITS + "groups: {small: {points: 1}, large: {points: 1}}\n"
    folder = write_tree(tmp_path / "problems/most", files | {"solutions/reference.c": solution()})
    write_tree(tmp_path, {"wrong.c": solution(after="best += n == 4;")})
    said = judge("stress", "most", "wrong.c", "--add", "--time", "60", "--seed", "1", status=1).stdout
    assert "join the group large" in said
    assert list(derived_tests(folder)) == ["tests/large/derived.in"]


def test_run_and_stress_need_no_problem_folder(judge, tmp_path):
    programs = {"a.c": STARTS_AT_FIVE, "slow.py": "input()\nprint(max(map(int, input().split())))\n"}
    generator = "import random, sys\nrandom.seed(int(sys.argv[1]))\nprint(1)\nprint(random.randint(1, 9))\n"
    write_tree(tmp_path, TESTS | programs | {"gen.py": generator, "zero.c": solution(after="best = 7;")})
    before = snapshot(tmp_path)
    assert judge("run", "a.c", "--tests", "tests", status=0).stdout.endswith("AC 100/100\n")
    assert "expected '9', found '7'" in judge("run", "zero.c", "--tests", "tests", status=0).stdout
    assert (
        "WA" in judge("run", "a.c", "--reference", "slow.py", "--input", "-", stdin="1\n2\n", status=0).stdout
    )
    for source in (("--generator", "gen.py"), ("--tests", "tests")):
        said = judge("stress", "a.c", "--reference", "slow.py", *source, "--time", "60", status=1).stdout
        assert "1 of 1 program broken" in said
    assert snapshot(tmp_path) == before
    assert "--generator FILE, or --tests" in judge("stress", "a.c", "--reference", "slow.py", status=2).stderr
    (tmp_path / "tests/0.ans").unlink()
    assert "0.in: has no answer" in judge("run", "a.c", "--tests", "tests", status=2).stderr


def test_a_generator_is_passed_over_on_request(judge, problem, tmp_path):
    problem({"generator.c": FILES["generator.c"].replace("argc < 3", "1")})
    write_tree(tmp_path, {"wrong.c": STARTS_AT_ZERO})
    assert (
        "variations of the tests"
        in judge("stress", "most", "wrong.c", "--derive", "--time", "60", status=1).stdout
    )

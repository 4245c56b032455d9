import argparse
import re

import pytest

from judge.authoring import verify
from judge.authoring.verify.timing import suggested_limit
from judge.cli import verify as command
from tests.authoring.problem import FILES, SETTINGS, STARTS_AT_ZERO, solution
from tests.support import write_tree

pytestmark = pytest.mark.slow


def says(done, level, text):
    return any(line.split()[0] == level and text in line for line in done.stdout.splitlines() if line.strip())


def spinning(seconds):
    return "#include <time.h>\n" + solution(
        after=f"if (n == 5) while (clock() < {seconds} * CLOCKS_PER_SEC);"
    )


def test_a_sound_problem(judge, problem):
    problem(
        {
            "problem.yaml": SETTINGS + "solutions:\n  zero.c: {verdict: WA, score: 80}\n",
            "solutions/zero.c": STARTS_AT_ZERO,
            "tests/small/negative.in": "1\n-5\n",
            "tests/small/negative.ans": "-5\n",
        }
    )
    done = judge("verify", status=0)
    assert says(done, "note", "only one test catches solutions/zero.c: small/negative")
    assert says(done, "note", "suggested time limit")
    assert done.stdout.endswith("most: verified, 2 of 2 solutions get their declared result\n")


def test_each_fault_is_named(judge, problem):
    problem(
        {
            "problem.yaml": SETTINGS
            + "  - 200 {seed}\nsolutions: {zero.c: WA, half.c: {score: 50}, bad.c: WA}\n",
            "solutions/zero.c": solution(after="if (n == 2) best = 0;"),
            "solutions/half.c": solution(),
            "solutions/bad.c": "int main(void) { oops }",
            "solutions/undeclared.c": solution(),
            "tests/small/2.in": "4\n1 2 3 4\n",
            "tests/small/2.ans": "4\n",
            "tests/large/2.in": FILES["tests/large/1.in"],
            "tests/large/2.ans": "50\n",
        }
    )
    done = judge("verify", "most", status=1)
    assert says(
        done,
        "fault",
        "small/2 (problems/most/tests/small/2.in) is refused by the validator: N must be 1 to 3",
    )
    assert says(done, "fault", "has the same input as large/1")
    assert says(done, "fault", "zero.c: WA 100/100: it fails only sample/1, and so loses no points")
    assert says(done, "fault", "half.c: AC 100/100, but it should score 50")
    assert says(done, "fault", "bad.c: CE 0/100, but it should get WA")
    assert says(done, "fault", "'200 1' makes an input that the validator refuses")
    assert says(done, "warning", "undeclared.c: AC 100/100; no result is declared")
    assert "most: 6 faults" in done.stdout


def test_a_wrong_answer_file(judge, problem):
    problem({"tests/small/1.ans": "5\n"})
    done = judge("verify", "--only", "solutions", status=1)
    assert says(done, "fault", "reference.c: WA 60/100")
    assert "small/1: WA: line 1: expected '5', found '9'" in done.stdout


def test_pins_are_written_in_place_and_then_held(judge, problem):
    folder = problem({"tests/generated.txt": "# kept\r\nlarge/big: 50 1  # why\r\n"})
    only = ("verify", "--only", "generator")
    assert says(judge(*only, status=1), "fault", "large/big: there is no pin")
    judge(*only, "--pin", status=0)
    pinned = (folder / "tests/generated.txt").read_bytes()
    assert re.fullmatch(rb"# kept\r\nlarge/big: 50 1 @ \w{16}/\w{16} # why\r\n", pinned)
    judge(*only, status=0)
    write_tree(folder, {"solutions/reference.c": solution(after="best++;")})
    assert says(judge(*only, status=1), "fault", "the answer has changed")
    write_tree(folder, {"generator.c": FILES["generator.c"].replace("12345", "54321")})
    assert says(judge(*only, status=1), "fault", "the input has changed")


def test_a_generator_seeded_from_the_clock_is_not_pinned(judge, problem):
    generator = "#include <time.h>\n" + FILES["generator.c"].replace("atoi(argv[2])", "time(0)")
    folder = problem({"generator.c": generator, "tests/generated.txt": "large/big: 50 1\n"})
    assert says(judge("verify", "--pin", "--only", "generator", status=1), "fault", "on a second run")
    assert (folder / "tests/generated.txt").read_text() == "large/big: 50 1\n"


def test_a_generator_that_fails(judge, problem):
    problem({"tests/generated.txt": "large/big: 50\n"})
    done = judge("verify", status=1)
    assert says(done, "fault", "generated.txt:1")
    assert "usage: N SEED" in done.stdout


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("int(output) == int(answer)", "the checker fails on"),
        ("output.split()[:1] == answer.split()", "full marks for a right output, then other text"),
        ("all(a == b for a, b in zip(output.split(), answer.split()))", "full marks for an empty output"),
    ],
)
def test_a_weak_checker(judge, problem, body, expected):
    problem({"checker.py": f"def check(input, output, answer):\n    return {body}\n"})
    assert says(judge("verify", "--only", "checker", status=1), "fault", expected)


def test_a_checker_that_pays_for_junk(judge, problem):
    body = "output.split() == answer.split() or 0.99"
    problem({"checker.py": f"def check(input, output, answer):\n    return {body}\n"})
    assert says(
        judge("verify", "--only", "checker", status=0), "warning", "partial marks for an empty output"
    )


def test_an_interactor_that_crashes_on_junk(judge, problem):
    problem({"interactor.py": "import builtins\ndef interact(input, answer):\n    return [][0]\n"})
    assert says(judge("verify", "--only", "checker", status=1), "fault", "fails on a program that")


@pytest.mark.timed
def test_margins_on_both_sides_of_the_limit(judge, problem):
    problem({"solutions/reference.c": spinning(0.82), "solutions/slow.c": spinning(1.1)})
    done = judge("verify", "--only", "timing", status=1)
    assert says(done, "fault", "too near the time limit")
    assert says(done, "warning", "slow.c is only a little too slow (under 1.5 times the limit)")


def test_the_suggested_limit_leaves_room_for_every_right_solution():
    assert [suggested_limit(*times) for times in ((0, 0), (0.3, 0), (0.3, 1.2))] == [0.5, 1, 2]


def test_a_kattis_package_is_held_to_its_labels_and_validator(judge, tmp_path):
    package = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Most\nlimits: {time_limit: 1}\n",
        "data/secret/1.in": "1\n-5\n",
        "data/secret/1.ans": "-5\n",
        "input_validators/check.c": "#include <stdio.h>\nint main() { return 42 + (getchar() != 49); }",
        "submissions/accepted/right.c": solution(),
        "submissions/wrong_answer/zero.c": STARTS_AT_ZERO,
    }
    folder = write_tree(tmp_path / "most", package)
    assert "2 of 2 solutions get their declared result" in judge("verify", folder, status=0).stdout
    write_tree(folder, {"data/secret/1.in": "2\n5 5\n", "data/secret/1.ans": "5\n"})
    done = judge("verify", folder, status=1)
    assert says(done, "fault", "is refused")
    assert says(done, "fault", "zero.c: AC")
    assert "1 of 2 solutions get their declared result" in done.stdout


def test_the_command_offers_every_check():
    parser = argparse.ArgumentParser()
    command.configure(parser)
    assert parser.parse_args([f"--only={name}" for name in verify.CHECKS]).only == list(verify.CHECKS)


def test_a_range_in_a_name_makes_a_pinned_test_for_each_number(judge, problem):
    lines = "# random ones\r\nlarge/r{08..10}: {08..10} {seed}  # three\r\nsmall/s{1..2}: {2..3} {seed}\r\n"
    listing = problem({"tests/generated.txt": lines}) / "tests/generated.txt"
    unpinned = judge("run", "problems/most/solutions/reference.c", status=0).stdout
    judge("verify", "--pin", status=0)
    comment, *pinned = listing.read_bytes().decode().removesuffix("\r\n").split("\r\n")
    assert comment == "# random ones"
    names, sizes, seeds, marks = zip(*(line.split()[:4] for line in pinned), strict=True)
    assert names == ("large/r08:", "large/r09:", "large/r10:", "small/s1:", "small/s2:")
    assert all(name[:-1] in unpinned for name in names)
    assert sizes[:3] == ("8", "9", "10")
    assert (len(set(seeds)), set(marks)) == (5, {"@"})
    judge("verify", status=0)


def test_a_pinned_name_with_a_range_stays_one_test(judge, problem):
    listing = problem({"tests/generated.txt": "large/one: 5 {seed}\n"}) / "tests/generated.txt"
    judge("verify", "--pin", status=0)
    listing.write_text(listing.read_text().replace("one", "r{1..10}"))
    done = judge("verify", status=0)
    assert says(done, "ok", "1 generated test:")
    assert says(done, "note", "large/r{1..10} counts as one test")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("large/r{1..3}: 5 1", "would be the same"),
        ("large/r{3..1}: 5 {seed}", "runs backwards"),
        ("large/r{a..c}: 5 {seed}", "one range"),
        ("g{1..2}/r: 5 {seed}", "one range"),
        ("large/r{1..999999999}: 5 {seed}", "over 10,000 tests"),
    ],
)
def test_a_bad_range_is_refused(judge, problem, line, said):
    problem({"tests/generated.txt": line})
    assert said in judge("verify", status=2).stderr


def test_a_solution_is_held_to_its_result_in_each_group(judge, problem):
    def verified(groups, status):
        settings = (
            SETTINGS.replace("60}", "60, requires: small}") + f"solutions: {{a.c: {{groups: {groups}}}}}\n"
        )
        problem({"problem.yaml": settings, "solutions/a.c": solution(after="best += n == 3;")})
        return judge("verify", "--only", "solutions", status=status)

    table = " ".join(verified("{small: WA}", 0).stdout.split())
    assert "solution sample small large score reference.c AC AC AC 100 a.c AC WA SKIP 0" in table
    assert "a.c AC WA AC 0" in " ".join(verified("{small: [WA, RE], large: AC}", 0).stdout.split())
    assert says(verified("{large: TLE}", 1), "fault", "it should get TLE in large, not AC")
    assert "'big' is not a group" in verified("{big: AC}", 2).stderr

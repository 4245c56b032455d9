import pytest

from judge.model.job import MIB, Limits
from tests.formats.packages import ECHO, KATTIS_HALVES, failing, pairs, points
from tests.support import write_tree

pytestmark = pytest.mark.slow

HEAD = "problem_format_version: 2025-09\nname: {sv: Eko, en: Echo}\nlimits: {time_limit: 5, memory: 256}\n"
PLAIN = {"problem.yaml": HEAD, **pairs("data/sample", 1), **pairs("data/secret", 2, 3)}
SCORING = {
    "problem.yaml": HEAD + "type: scoring\n",
    "data/secret/a/test_group.yaml": "max_score: 20\n",
    "data/secret/b/test_group.yaml": "max_score: 30\nscore_aggregation: min\n",
    "data/secret/c/test_group.yaml": "max_score: 50\nscore_aggregation: sum\nrequire_pass: secret/a\n",
    **pairs("data/sample", 1),
    **pairs("data/secret/a", 2, 3),
    **pairs("data/secret/b", 4, 5),
    **pairs("data/secret/c/deeper", 6, 7),
}


def test_groups_aggregate_and_depend(load):
    problem = load(SCORING)
    assert (problem.title, problem.format, problem.limits.time_s) == ("Echo", "kattis 2025-09", 5)
    marks = ("- ++ ++ ++", "+ ++ +- +-", "+ +- ++ ++", "+ ++ ~+ ~+")
    assert [points(problem, each) for each in marks] == [100, 45, 30, 72.5]


@pytest.mark.parametrize(
    ("secret", "marks", "expected"),
    [
        ("require_pass: sample", "- ++ ++", 0),
        ("require_pass: [sample]", "+ +- ++", 80),
        ("score_aggregation: pass-fail\nmax_score: 7", "- ++ ++", 7),
        ("score_aggregation: pass-fail", "+ +- ++", 0),
        ("score_aggregation: min", "+ ++ ++", 20),
    ],
)
def test_secret_has_rules_of_its_own(load, secret, marks, expected):
    files = {name: text for name, text in SCORING.items() if "/c/" not in name}
    files |= {"data/secret/test_group.yaml": secret, "data/secret/b/test_group.yaml": "max_score: 80"}
    assert points(load(files), marks) == expected


def test_without_groups_the_tests_share_100(load):
    assert points(load(PLAIN | {"problem.yaml": HEAD + "type: scoring"}), "- +-") == 50


@pytest.mark.parametrize(
    ("file", "full"), [("score_multiplier.txt", 1), ("score.txt", "(30 if wanted < 6 else 25)")]
)
def test_a_validator_scores_tests_but_not_samples(load, grade, file, full):
    validator = KATTIS_HALVES.format(file=file, full=full).replace(
        "open(sys.argv[3]", "wanted in (2, 3) or open(sys.argv[3]"
    )
    assert grade(load(SCORING | {"output_validator/check.py": validator}), failing(halves=[1, 4, 6])) == (
        "PA",
        72.5,
    )


def test_constants_and_a_tests_own_arguments_reach_the_validator(load, grade):
    files = {
        "problem.yaml": HEAD + "constants: {yes: 42, no: {value: 43, tex: XLIII}}\n",
        "statement/problem.en.md": "Exit {{no.tex}}.{{nextsample}}",
        "output_validator/v.py": "import sys\nsys.exit({{yes}} if sys.argv[4:] == ['on'] else {{no}})",
        "data/sample/test_group.yaml": "output_validator_args: ['on']",
        "data/secret/test_group.yaml": "output_validator_args: ['on']",
    }
    problem = load(PLAIN | files)
    assert (grade(problem, ECHO), problem.statements[0].text) == (("AC", 100), "Exit XLIII.")
    assert grade(load(PLAIN | files | {"data/secret/3.yaml": "output_validator_args: ['off']"}), ECHO) == (
        "WA",
        0,
    )


def test_interactive_and_multi_pass(load, grade):
    interactor = """import sys
number = open(sys.argv[1]).read().strip()
print(number, flush=True)
if input() != number:
    sys.exit(43)
if int(number) < 100:
    open(sys.argv[3] + "nextpass.in", "w").write(number + "00")
sys.exit(42)
"""
    problem = load(
        PLAIN
        | {"problem.yaml": HEAD + "type: [interactive, multi-pass]", "output_validator/v.py": interactor}
    )
    assert (grade(problem, ECHO), grade(problem, failing(300))) == (("AC", 100), ("WA", 0))
    assert not any(group.sample for group in problem.groups)


def test_included_files_and_allowed_languages(load, grade):
    files = {
        "problem.yaml": HEAD + "languages: [python3, haskell]",
        "include/python3/__main__.py": "import echo\nprint(echo.same(input()))\n",
    }
    problem = load(PLAIN | files)
    assert grade(problem, "def same(text):\n    return text\n") == ("AC", 100)
    assert grade(problem, "int main(void) {}", "echo.c") == ("CE", 0)


def test_included_files_lose_what_windows_adds(load, store):
    (file,) = load(PLAIN | {"include/java/Main.java": "\ufeffclass Main {}\r\n"}).graders["java"].files
    assert store.read(file.digest) == b"class Main {}\n"


def test_a_sample_with_other_files_for_display_stays_hidden(load):
    assert load(PLAIN).groups[0].sample
    assert not load(PLAIN | {"data/sample/1.ans.statement": "shown"}).groups[0].sample


def test_submissions_yaml_is_checked_on_tests_that_grading_skips(judge, tmp_path):
    rules = """
mixed/{small,other}.py:
  score: [30, 30]
  secret/a: {required: [WA]}
  secret/c/*: {permitted: [AC, WA], required: [WA]}
  secret/b: {score: 30}
"""
    files = {"submissions/submissions.yaml": rules, "submissions/mixed/small.py": failing(2, 7)}
    root = write_tree(tmp_path / "echo", SCORING | files | {"submissions/accepted/echo.py": ECHO})
    assert (
        "2 of 2 solutions get their declared result"
        in judge("verify", root, "--only", "solutions", status=0).stdout
    )
    write_tree(root, {"submissions/mixed/other.py": failing(2)})
    assert "secret/c/*: no test is WA" in judge("verify", root, "--only", "solutions", status=1).stdout


def test_which_runs_bound_the_time_limit(load):
    files = {
        "problem.yaml": "problem_format_version: 2025-09\nlimits: {time_resolution: 0.5}",
        "submissions/submissions.yaml": "run_time_error: {use_for_time_limit: false}\n"
        "brute_force/x.py: {sample: {use_for_time_limit: lower}}",
    }
    folders = ("accepted", "brute_force", "run_time_error", "time_limit_exceeded", "wrong_answer")
    rule = load(PLAIN | files | {f"submissions/{folder}/x.py": ECHO for folder in folders}).time_rule
    runs = {name.split("/")[1]: len(tests) for name, tests in rule.runs}
    assert (rule.multiplier, rule.resolution_s, runs) == (
        2,
        0.5,
        {"accepted": 3, "brute_force": 1, "wrong_answer": 3},
    )


def test_a_notice_tells_of_part_marks_in_a_pass_fail_group(load):
    validator = {"output_validator/v.py": KATTIS_HALVES.format(file="score_multiplier.txt", full=1)}
    (note,) = load(SCORING | validator).notes
    assert "partial marks earn nothing in secret/a." in note


def test_the_draft_may_configure_groups_either_way(load):
    draft = {"problem.yaml": SCORING["problem.yaml"].replace("2025-09", "2023-07-draft")}
    assert load(SCORING | draft).max_score == 100
    assert load(PLAIN | draft | {"data/testdata.yaml": "accept_score: 7"}).max_score == 21


def test_a_tests_own_settings_hold_beside_the_drafts_testdata_yaml(load, grade, refusal):
    files = PLAIN | {
        "problem.yaml": HEAD.replace("2025-09", "2023-07-draft"),
        "data/testdata.yaml": "on_reject: break",
        "data/secret/2.yaml": "output_validator_args: [float_tolerance, 0.5]",
    }
    assert grade(load(files), "print(input().replace('2', '2.1'))") == ("AC", 100)
    assert "not supported: command-line arguments" in refusal(files | {"data/secret/2.yaml": "args: [-v]"})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"problem.yaml": HEAD + "type: submit-answer"}, "problem.yaml:4: not supported: submit-answer"),
        ({"problem.yaml": HEAD + "type: [scoring, interactive]"}, "needs a program in output_validator/"),
        (
            {"problem.yaml": HEAD + "type: scoring\nlanguages: haskell"},
            "not supported: a problem that allows only haskell",
        ),
        ({"problem.yaml": HEAD}, "max_score counts only in secret and its groups"),
        ({"static_validator/v.py": ECHO}, "not supported: a static validator"),
        ({"output_validator/run": "#!/bin/sh"}, "run: not supported: the output validator's build and run"),
        ({"data/secret/a/2.yaml": "args: [-v]"}, "2.yaml:1: not supported: command-line arguments"),
        ({"data/secret/a/2.files/x": "x"}, "2.files: not supported"),
        ({"data/secret/a/test_group.yaml": "max_score: unbounded"}, "not supported: scores with no upper"),
        (
            {"data/secret/a/test_group.yaml": "max_score: 21"},
            "worth 101, more than the 100 points of data/secret",
        ),
        ({"data/secret/a/test_group.yaml": "max_score: 1\nrequire_pass: secret/b"}, "not an earlier group"),
        ({"data/secret/a/testdata.yaml": "accept_score: 1"}, "testdata.yaml: would be ignored"),
        ({"data/secret/test_group.yaml": "score_aggregation: min"}, "not supported: 'min' over groups"),
        (pairs("data/secret", 9), "secret/9: is in no group"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(refusal, change, message):
    assert message in refusal(SCORING | change)


def test_tests_that_are_still_to_be_generated_are_missed(load, refusal):
    files = {"problem.yaml": HEAD, "generators/generators.yaml": "data:", **pairs("data/sample", 1)}
    assert "bt generate" in refusal(files)
    assert "only the samples are graded" in load(files | {"judge.yaml": "grade_without: [secret]"}).notes[0]


def test_included_data_lies_in_the_working_folder_byte_for_byte(load, grade):
    problem = load(PLAIN | {"include/default/data/w.bin": b"a\r\n", "include/c/w.txt": "0"})
    assert grade(problem, "assert open('data/w.bin', 'rb').read() == b'a\\r\\n'\n" + ECHO) == ("AC", 100)
    reads = """#include <stdio.h>
    int main(void) {
    int a, b; scanf("%d", &a); fscanf(fopen("w.txt", "r"), "%d", &b); printf("%d", a + b); }"""
    assert grade(problem, reads, "echo.c") == ("AC", 100)


def test_an_output_validator_runs_under_the_stated_limits(load, grade):
    def package(limits):
        head = HEAD.replace("memory: 256", limits)
        return load(
            PLAIN | {"problem.yaml": head, "output_validator/v.py": "x = b'x' * (90 << 20)\nexit(42)"}
        )

    assert grade(package("validation_memory: 30"), ECHO) == ("JE", None)
    assert grade(package("validation_memory: 120"), ECHO) == ("AC", 100)
    stated = package("validation_memory: 4096, validation_time: 120, validation_output: 300")
    assert stated.checker.limits == Limits(120, 4096 * MIB, 300 * MIB)
    assert package("memory: 256").checker.limits == Limits(60, 2048 * MIB, 256 * MIB)

import tempfile
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from judge.base.errors import UserError
from judge.formats import load_problem
from judge.formats.foreign.python2 import is_python2
from judge.grading import Engine, prepare, time_limit
from judge.model.job import MIB, Comparison
from judge.model.problem import TimeRule
from judge.tasks import Machine
from tests.formats.packages import ECHO, KATTIS_HALVES, LIMITS, failing, pairs, points
from tests.support import write_tree

pytestmark = pytest.mark.slow

PLAIN = {
    "problem.yaml": "name: Echo\n",
    "judge.yaml": LIMITS,
    **pairs("data/sample", 1),
    **pairs("data/secret", 2, 10),
}
SCORING = {
    "problem.yaml": "type: scoring\n",
    "judge.yaml": LIMITS,
    "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100\n",
    "data/secret/testdata.yaml": "grader_flags: first_error accept_if_any_accepted\n",
    "data/secret/a/testdata.yaml": "on_reject: break\ngrader_flags: min\naccept_score: 30\nrange: 0 30\n",
    "data/secret/b/testdata.yaml": "on_reject: break\ngrader_flags: min\naccept_score: 70\nrange: 0 70\n",
    **pairs("data/sample", 1),
    **pairs("data/secret/a", 2, 3),
    **pairs("data/secret/b", 4, 5),
}


def test_pass_fail_needs_every_test_and_sorts_by_character(load):
    problem = load(PLAIN)
    assert [test.name for test in problem.tests] == ["sample/1", "secret/10", "secret/2"]
    assert [points(problem, marks) for marks in ("+++", "-++", "++-")] == [100, 0, 0]
    assert (problem.title, problem.format, problem.limits.output_bytes) == ("Echo", "kattis legacy", 8 * MIB)


def test_the_default_validator_ignores_case_and_takes_flags_from_both_files(load, grade):
    words = PLAIN | {"data/sample/1.in": "yes\n", "data/sample/1.ans": "YES\n"}
    assert grade(load(words), ECHO) == ("AC", 100)
    strict = words | {"problem.yaml": "validator_flags: case_sensitive\n"}
    assert grade(load(strict), ECHO) == ("WA", 0)
    problem = load(strict | {"data/secret/testdata.yaml": "output_validator_flags: float_tolerance 1e-3\n"})
    assert problem.checker == Comparison("kattis", 1e-3, 1e-3)
    assert problem.tests[0].case.checker == Comparison("kattis")


def test_scoring_groups(load):
    problem = load(SCORING)
    assert [points(problem, marks) for marks in ("- ++ ++", "+ +- ++", "+ ++ -+")] == [100, 70, 30]
    assert [group.sample for group in problem.groups] == [True, False, False]


def test_a_rejected_sum_earns_nothing_and_a_notice_says_so(load):
    problem = load(SCORING | {"data/secret/a/testdata.yaml": "grader_flags: sum\naccept_score: 15"})
    assert points(problem, "+ +- ++") == 70
    assert "secret/a costs all the group's points" in problem.notes[0] and not load(SCORING).notes


def test_half_marks_count_as_accepted(load, grade):
    validator = KATTIS_HALVES.format(file="score.txt", full="(30 if wanted < 4 else 70)")
    problem = load(
        SCORING
        | {
            "problem.yaml": "type: scoring\nvalidation: custom score\n",
            "output_validators/halves/check.py": validator,
            "output_validators/halves/a.out": b"\x7fELF\0",
            "data/secret/testdata.yaml": "on_reject: break\ngrader_flags: worst_error\n",
        }
    )
    assert grade(problem, failing(halves=[2])) == ("PA", 85)
    assert grade(problem, failing(5)) == ("WA", 0)


_FLAGS = st.tuples(
    st.sampled_from(["sum", "sum", "avg", "min", "max"]),
    st.sampled_from(["", "always_accept", "accept_if_any_accepted"]),
    st.sampled_from(["break", "continue"]),
    st.integers(0, 5),
)
_TREES = st.recursive(
    st.tuples(_FLAGS, st.lists(st.none(), min_size=1, max_size=3)),
    lambda inner: st.tuples(_FLAGS, st.lists(st.one_of(inner, inner, st.none()), min_size=1, max_size=3)),
    max_leaves=4,
)


def _files(folder, tree):
    (mode, option, on_reject, worth), children = tree
    settings = f"grader_flags: {mode} {option}\non_reject: {on_reject}\naccept_score: {worth}"
    files = {f"{folder}/testdata.yaml": settings}
    for at, child in enumerate(children):
        files |= pairs(folder, at) if child is None else _files(f"{folder}/{at}", child)
    return files


def _by_the_specification(tree, marks):
    """Whether a group is accepted, and its score, straight from the default grader's definition."""
    (mode, option, on_reject, worth), children = tree
    results = [
        _by_the_specification(child, marks) if child else (True, worth) if next(marks) == "+" else (False, 0)
        for child in children
    ]
    verdicts = [accepted for accepted, _ in results]
    if on_reject == "break" and False in verdicts:
        results = results[: verdicts.index(False) + 1]
    verdicts, scores = zip(*results, strict=True)
    accepted = option == "always_accept" or (any if option else all)(verdicts)
    total = {"sum": sum, "min": min, "max": max, "avg": lambda s: Fraction(sum(s), len(s))}[mode](scores)
    return accepted, total if accepted else 0


@given(tree=_TREES, random=st.randoms(use_true_random=False))
def test_any_tree_of_groups_scores_as_specified_or_is_refused(store, languages, tree, random):
    files = {"problem.yaml": "type: scoring\n", ".timelimit": "1\n", **_files("data/secret", tree)}
    with tempfile.TemporaryDirectory() as folder:
        try:
            problem = load_problem(write_tree(folder, files), store, languages)
        except UserError as error:
            assert "not supported" in str(error) or "no test is worth" in str(error)
            assume(False)
    size = len(problem.tests)
    singles = ["+" * at + "-" + "+" * (size - at - 1) for at in range(size)]
    for marks in ["+" * size, *singles, *("".join(random.choices("++-", k=size)) for _ in range(5))]:
        assert points(problem, marks) == _by_the_specification(tree, iter(marks))[1], marks


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"problem.yaml": "type: scoring\ngrading: {objective: min}"},
            "problem.yaml:2: not supported: a score that",
        ),
        (
            {"problem.yaml": "validaton: custom"},
            "problem.yaml:1: unknown key 'validaton'. Did you mean 'validation'",
        ),
        ({"problem.yaml": "validation: custom"}, "no program in output_validators/"),
        ({"problem.yaml": "problem_format_version: 2031-01"}, "not supported: format version 2031-01"),
        ({"problem.yaml": "validator_flags: float_tolerance"}, "float_tolerance needs a number"),
        ({"problem.yaml": "validator_flags: casesensitive"}, "has no flag 'casesensitive'"),
        ({"problem.yaml": "type: scoring\nlimits: {memory: lots}"}, "memory must be a number above 0"),
        ({"problem.yaml": "name: Echo"}, "accept a failed test in a pass-fail problem"),
        ({"output_validators/v.py": ECHO}, "v.py: would not be used"),
        (
            {"data/secret/a/testdata.yaml": "grading: custom"},
            "testdata.yaml:1: not supported: a custom grader",
        ),
        ({"data/secret/a/testdata.yaml": "reject_score: -1"}, "not supported: points for a rejected test"),
        ({"data/secret/a/testdata.yaml": "grader_flags: minimum"}, "no grader flag 'minimum'"),
        ({"data/secret/a/testdata.yaml": "grader_flags: max always_accept"}, "not supported: the best of"),
        ({"data/secret/a/testdata.yaml": "accept_score: 50"}, "worth 170 together"),
        ({"data/secret/a/test_group.yaml": "max_score: 5"}, "test_group.yaml: would be ignored"),
        ({"data/secret/a/2.ans": None}, "2.in: has no 2.ans"),
        ({"data/secret/a/2.in": None}, "2.ans: has no 2.in"),
        ({"data/secret/a/9.IN": "9"}, "9.IN: would not be used"),
        ({"data/secret/b/4.in": "../a/2.in"}, "4.in: holds only the path ../a/2.in: it was a link"),
        ({"data/secret/b/4.ans": "5.ans"}, "4.ans: holds only the path 5.ans"),
        ({"data/secret/b/4.in": "version https://git-lfs.github.com/spec/v1\nsize 9\n"}, "a Git LFS pointer"),
        ({"domjudge-problem.ini": "special_compare='float'"}, "not supported: special_compare, since"),
        ({"domjudge-problem.ini": "special_run = guess"}, "not supported: special_run, since"),
        ({"judge.yaml": None}, "does not state its limits"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(refusal, change, message):
    assert message in refusal(SCORING | change)


@pytest.mark.parametrize(
    ("files", "settings", "missing"),
    [(SCORING, "type: scoring\n", "'validation: custom score'"), (PLAIN, "", "'type: scoring'")],
)
def test_a_notice_tells_of_scores_that_would_be_passed_over(load, files, settings, missing):
    files = files | {"problem.yaml": settings + "validation: custom"}
    (note,) = load(files | {"output_validators/v.py": KATTIS_HALVES.format(file="score.txt", full=1)}).notes
    assert f"lacks {missing}" in note
    with_header = {"output_validators/v/v.c": "int main(void) {}", "output_validators/v/v.h": "// score.txt"}
    assert load(files | with_header).notes == ()


def test_a_validator_in_an_unknown_language_is_refused(refusal):
    files = PLAIN | {"problem.yaml": "validation: custom", "output_validators/v.hs": "main = return ()"}
    assert "v.hs: not supported: this program, since judge knows no language for .hs" in refusal(files)


def test_a_link_may_lead_anywhere_inside_the_package_but_not_out(tmp_path, store, languages):
    root = write_tree(tmp_path / "echo", PLAIN | {"data/secret/3.ans": "1\n"})
    link = root / "data/secret/3.in"
    link.symlink_to("../sample/1.in")
    assert store.read(load_problem(root, store, languages).tests[-1].case.input) == b"1\n"
    link.unlink()
    link.symlink_to(write_tree(tmp_path, {"canary": "private"}) / "canary")
    with pytest.raises(UserError, match=r"3\.in: leads outside the package"):
        load_problem(root, store, languages)


def test_verify_compares_with_the_folders_labels(judge, tmp_path):
    submissions = {
        "accepted/echo.py": ECHO,
        "accepted/old.py": "print raw_input()\n",
        "accepted/echo.hs": "main = getLine >>= putStrLn\n",
        "partially_accepted/small.py": failing(4),
        "wrong_answer/zero.py": "print(0)\n",
        "runtime_error/crash.py": "raise SystemExit(3)\n",
    }
    root = write_tree(
        tmp_path / "echo", SCORING | {f"submissions/{n}": text for n, text in submissions.items()}
    )
    write_tree(root, {"input_validators/any.py": "raise SystemExit(42)\n"})
    said = judge("verify", root, status=0).stdout
    assert "4 of 4 solutions get their declared result" in said
    assert "old.py: Python 2" in said and "echo.hs: judge knows no language" in said
    write_tree(
        root, {"submissions/partially_accepted/full.py": ECHO, "submissions/accepted/not.py": failing(3)}
    )
    assert (
        "4 of 6 solutions get their declared result"
        in judge("verify", root, "--only", "solutions", status=1).stdout
    )


@pytest.mark.parametrize(
    ("source", "is_old"),
    [
        ("#!/usr/bin/env python2\nprint(1)", True),
        ("print 'one'", True),
        ("read = raw_input", True),
        ('"""Read a number and\nprint it, without raw_input."""', False),
        ("try: input = raw_input\nexcept NameError: pass", False),
        ("xrange = range\nxrange(3)", False),
    ],
)
def test_python_2_is_told_from_python_3(source, is_old):
    assert is_python2("a.py", source.encode()) == is_old


SPINS = "import time\nwhile time.process_time() < {}: pass\n" + ECHO


@pytest.mark.timed
def test_the_time_limit_follows_from_the_accepted_solutions_and_stays(load, engine):
    files = {
        "problem.yaml": "limits: {time_multiplier: 50}\n",
        "submissions/accepted/quick.py": ECHO,
        "submissions/accepted/slow.py": SPINS.format(0.4),
        "submissions/accepted/broken.py": "def\n",
        "submissions/wrong_answer/slower.py": SPINS.format(3),
        **pairs("data/secret", 1),
    }
    problem = load(files)
    prepared = prepare(engine, problem)
    assert 20 <= prepared.limits.time_s < 150 and prepared.time_rule is None
    assert f"limit is {prepared.limits.time_s:g} s: 50 times" in prepared.notes[-1]
    assert (
        "slow.py took" in prepared.notes[-1]
        and "finish: submissions/accepted/broken.py" in prepared.notes[-1]
    )
    with Engine(Machine(engine.store, engine.languages, fresh=True)) as afresh:
        assert prepare(afresh, problem) == prepared and afresh.counts.ran == 0
    for record in engine.store.folder("time-limits").iterdir():
        record.write_bytes(record.read_bytes().replace(b'"cpu_s":', b'"cpu_s":9'))
    assert prepare(engine, problem).limits.time_s < 150


@pytest.mark.parametrize(
    ("files", "seconds"),
    [
        ({"judge.yaml": "time_limit: 1500 ms\n", ".timelimit": "3\n"}, 1.5),
        ({".timelimit": "2.5\n"}, 2.5),
        ({"domjudge-problem.ini": "special_run=\ntimelimit='4'\nspecial_compare='compare'\n"}, 4),
    ],
)
def test_a_stated_time_limit_is_not_derived(load, files, seconds):
    problem = load(PLAIN | {"judge.yaml": None, "submissions/accepted/echo.py": ECHO} | files)
    assert (problem.limits.time_s, problem.time_rule) == (seconds, None)


@pytest.mark.parametrize("version", ["legacy", "2025-09"])
def test_a_solution_that_fails_here_is_named_beside_the_limit(load, engine, version):
    solutions = {
        "accepted/echo.py": ECHO,
        "accepted/crash.py": "import absent",
        "wrong_answer/w.py": "print(0)",
    }
    files = {f"submissions/{name}": source for name, source in solutions.items()}
    problem = load(PLAIN | files | {"judge.yaml": None, "problem.yaml": f"problem_format_version: {version}"})
    assert (
        prepare(engine, problem).notes[-1].endswith("failed on this machine: submissions/accepted/crash.py.")
    )


@pytest.mark.parametrize(("change", "status"), [("compile: /bin/false", 2), ("tool: not-installed", 0)])
def test_no_limit_is_derived_while_an_installed_compiler_is_broken(judge, tmp_path, change, status):
    solutions = {"submissions/accepted/echo.py": ECHO, "submissions/accepted/slower.c": "int main(void) {}"}
    write_tree(
        tmp_path / "problems/echo",
        {name: text for name, text in PLAIN.items() if name != "judge.yaml"} | solutions,
    )
    write_tree(tmp_path, {"problems/languages.yaml": f"c: {{{change}}}", "class/right/echo.py": ECHO})
    done = judge("grade", "class", status=status)
    assert ("cannot be derived" if status else "were not counted") in done.stdout + done.stderr


@pytest.mark.parametrize("source", ["class\n", "import absent\n"])
def test_with_no_working_solution_the_limit_is_asked_for(load, engine, source):
    problem = load(PLAIN | {"judge.yaml": None, "submissions/accepted/broken.py": source})
    with pytest.raises(UserError, match=r"'time_limit: 2 s' in .*judge\.yaml"):
        prepare(engine, problem)


@pytest.mark.parametrize(
    ("cpu_s", "multiplier", "step", "limit"),
    [(0, 5, 1, 1), (0.2, 5, 1, 1), (0.21, 5, 1, 2), (0.15, 2, 0.1, 0.3)],
)
def test_a_derived_limit_is_rounded_up(cpu_s, multiplier, step, limit):
    assert time_limit.limit_for(cpu_s, TimeRule(multiplier, step, ())) == limit


def test_a_notice_tells_of_a_scoring_validator_that_writes_no_score(load):
    settings = {"problem.yaml": "type: scoring\nvalidation: custom score\n"}
    silent = load(SCORING | settings | {"output_validators/v.py": "raise SystemExit(42)"})
    assert any("seems to write no score.txt" in note for note in silent.notes)

"""Who ended first, and what each ending means."""

import pytest

from judge.model.job import MIB, Case, Job, Limits, Task, Tool
from judge.tasks.case import run_case

# Sends 1 to N and wants each doubled. N is the input.
DOUBLING = r"""
    #include <stdio.h>
    int main(int count, char **args) {
        int n, got;
        if (fscanf(fopen(args[1], "r"), "%d", &n) != 1) return 1;
        for (int i = 1; i <= n; i++) {
            printf("%d\n", i);
            fflush(stdout);
            if (scanf("%d", &got) != 1 || got != 2 * i) return 43;
        }
        return 42;
    }
"""


def in_c(body):
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "unistd", "time"))
    return f"{headers}int main(void) {{ int n; {body} }}"


RIGHT = in_c(r'while (scanf("%d", &n) == 1) { printf("%d\n", 2 * n); fflush(stdout); }')


@pytest.fixture
def meet(engine, store, program):
    def run(source, rounds=3, partner=("interactor.c", DOUBLING), protocol="kattis", seconds=10, **tool):
        case = Case(store.put(b"%d\n" % rounds), store.put(b""))
        task = Task("interactive", interactor=Tool(program(*partner), protocol, **tool))
        job = Job(program("main.c", source), (case,), Limits(seconds, 64 * MIB, 4 * MIB), task=task)
        return run_case(engine.worker, job, case)

    return run


def test_a_short_conversation_is_recorded_whole(meet):
    outcome = meet(RIGHT, rounds=2)
    assert (outcome.verdict, outcome.transcript) == ("AC", "> 1\n< 2\n> 2\n< 4\n")


def test_a_longer_one_keeps_its_two_ends(meet):
    lines = meet(RIGHT, rounds=100).transcript.splitlines()
    assert (lines[0], lines[30], lines[-1], len(lines)) == ("> 1", "… 140 lines left out", "< 200", 61)


@pytest.mark.timed
def test_a_very_long_one_runs_directly_and_keeps_its_start(meet):
    outcome = meet(RIGHT, rounds=20_000, seconds=5)
    assert outcome.verdict == "AC"
    assert outcome.transcript.startswith("> 1\n< 2\n")
    assert outcome.transcript.endswith("< 30\n… the rest was too long to record\n")


@pytest.mark.parametrize(("wrong_at", "runs"), [(1, 100), (600, 10)], ids=["relayed", "direct"])
@pytest.mark.slow
def test_a_crash_after_the_rejection_is_a_wrong_answer(meet, wrong_at, runs):
    source = RIGHT.replace("2 * n", f"2 * n + (n == {wrong_at})").removesuffix("}") + "abort(); }"
    assert [meet(source, rounds=1000).verdict for _ in range(runs)] == ["WA"] * runs


@pytest.mark.slow
def test_a_program_that_exits_at_once_is_a_wrong_answer(meet):
    writes_on = in_c(r'for (n = 0; n < 300000; n++) puts("12345678"); fflush(stdout); return 43;')
    assert [meet(in_c("")).verdict for _ in range(100)] == ["WA"] * 100
    assert meet(in_c(""), partner=("interactor.c", writes_on)).verdict == "WA"


def test_a_crash_before_the_rejection_is_a_runtime_error(meet):
    assert [meet(in_c("abort();")).verdict for _ in range(100)] == ["RE"] * 100


@pytest.mark.parametrize(
    ("ending", "verdict"),
    [
        ("return 1;", "RE"),
        ('puts("bye");', "AC"),
        ("while (clock() < 5 * CLOCKS_PER_SEC);", "TLE"),
        ('for (n = 0; n < 2000000; n++) puts("12345678");', "OLE"),
    ],
)
def test_an_accepted_program_must_still_end_well(meet, ending, verdict):
    assert meet(RIGHT.removesuffix("}") + ending + "}", seconds=0.3).verdict == verdict


def test_a_program_that_never_flushes_is_idle_and_told_so(meet):
    outcome = meet(RIGHT.replace("fflush(stdout);", ""), seconds=0.1)
    assert (outcome.verdict, outcome.transcript) == ("TLE", "> 1\n")
    assert "flushed" in outcome.message


@pytest.mark.parametrize(("body", "message"), [("abort();", "SIGABRT"), ("return 0;", "status 0")])
def test_a_broken_interactor_is_a_judge_error_whatever_the_program_does(meet, body, message):
    for source in (RIGHT, in_c("abort();")):
        outcome = meet(source, partner=("interactor.c", in_c(body)))
        assert outcome.verdict == "JE"
        assert message in outcome.message


def test_an_interactor_that_outstays_the_program_is_a_judge_error(meet):
    outcome = meet(
        in_c(""), partner=("interactor.c", in_c("sleep(20); return 42;")), limits=Limits(0.1, 64 * MIB)
    )
    assert outcome.verdict == "JE"
    assert "still running" in outcome.message


@pytest.mark.timed
def test_the_interactors_thinking_is_not_the_programs_idleness(meet):
    thinks = DOUBLING.replace("int n, got;", "int n, got; while (clock() < 1.4 * CLOCKS_PER_SEC);")
    assert meet(RIGHT, partner=("interactor.c", "#include <time.h>\n" + thinks), seconds=0.1).verdict == "AC"


def test_a_flood_that_breaks_the_interactor_is_the_programs_fault(meet):
    floods = in_c("static char text[1 << 20]; for (n = 0; n < 400; n++) write(1, text, sizeof text);")
    partner = ("interactor.py", "input()\nraise SystemExit(43)")
    outcome = meet(floods, partner=partner, seconds=5, limits=Limits(30, 48 * MIB, 256 * MIB))
    assert outcome.verdict == "OLE"


FUNCTION = """
    def interact(test, answer):
        for n in range(1, int(test) + 1):
            print(n)
            if int(input()) != 2 * n:
                return (n - 1) / int(test), f"round {n}"
        return True
"""


@pytest.mark.parametrize(
    ("source", "rounds", "verdict", "message"),
    [
        (RIGHT, 3, "AC", ""),
        (RIGHT, 2000, "AC", ""),
        (RIGHT.replace("2 * n", "n + 1"), 2, "PA", "round 2"),
        (in_c(""), 3, "WA", "the program's output ended before the conversation did"),
        (in_c("abort();"), 3, "RE", "SIGABRT"),
        (in_c('puts("x");'), 3, "JE", "the interactor interactor.py:5 raised ValueError"),
    ],
    ids=range(6),
)
def test_a_python_function_as_the_interactor(meet, source, rounds, verdict, message):
    outcome = meet(source, rounds, ("interactor.py", FUNCTION), "judge")
    assert outcome.verdict == verdict
    assert message in outcome.message


@pytest.mark.parametrize("numbers", [3, 100_000], ids=["relayed", "direct"])
@pytest.mark.timed
def test_a_program_sees_the_interactor_close_its_output(meet, numbers):
    closes = in_c(
        f'for (n = 0; n < {numbers}; n++) puts("1"); fclose(stdout);'
        f'return scanf("%d", &n) == 1 && n == {numbers} ? 42 : 43;'
    )
    counts = in_c('int all = 0; while (scanf("%d", &n) == 1) all++; printf("%d", all);')
    assert meet(counts, partner=("interactor.c", closes), seconds=1).verdict == "AC"


def test_a_bad_exit_after_a_right_conversation_says_that_it_was_right(meet):
    outcome = meet(RIGHT.removesuffix("}") + "return 3; }")
    assert outcome.verdict == "RE"
    assert outcome.message == "exited with status 3; the interactor had found no fault"

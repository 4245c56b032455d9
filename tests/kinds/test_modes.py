"""Sockets, FIFOs and feedback folders reach a tool in the other sandbox modes too."""

import pytest

from judge.grading import Engine
from judge.model.job import MIB, Case, Comparison, Job, Limits, Task, Tool
from judge.tasks import Machine
from judge.tasks.case import run_case

pytestmark = pytest.mark.slow

CHECK = "def check(input, output, answer): return output == answer"
INTERACT = "def interact(test, answer): print(test.strip()); return input() == answer.strip()"
VALIDATOR = """
    import sys
    open(sys.argv[3] + "teammessage.txt", "w").write("seen")
    sys.exit(42 if open("/dev/stdin").read() == open(sys.argv[2]).read() else 43)
"""
MANAGER = """
    import sys
    hears, says = open(sys.argv[1]), open(sys.argv[2], "w")
    print(input(), file=says, flush=True)
    print(int(hears.readline() == open("input.txt").read()))
"""
ECHO = """
    import sys
    if sys.argv[1:]:
        sys.stdin, sys.stdout = open(sys.argv[1]), open(sys.argv[2], "w")
    print(input(), flush=True)
"""


@pytest.mark.parametrize("mode", ["landlock", "none"])
def test_checkers_and_interactors(store, languages, program, monkeypatch, mode):
    monkeypatch.setenv("JUDGE_SANDBOX", "landlock")
    case = Case(store.put(b"5\n"), store.put(b"5\n"))
    checkers = [Tool(program("tool.py", CHECK)), Tool(program("tool.py", VALIDATOR), "kattis")]
    interactors = [
        Tool(program("tool.py", INTERACT)),
        Tool(program("tool.py", MANAGER), "cms"),
        Tool(program("tool.py", MANAGER), "cms", ("fifo_io",)),
    ]
    setups = [(tool, Task()) for tool in checkers]
    setups += [(Comparison(), Task("interactive", interactor=tool)) for tool in interactors]
    with Engine(Machine(store, languages, sandboxed=mode != "none")) as engine:
        assert engine.machine.sandbox.mode == mode
        for source, verdict in ((ECHO, "AC"), ("", "WA")):
            for checker, task in setups:
                job = Job(program("main.py", source), (case,), Limits(2, 256 * MIB), checker, task)
                outcome = run_case(engine.worker, job, case)
                assert outcome.verdict == verdict, (checker, task, outcome)

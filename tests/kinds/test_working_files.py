"""Files that lie in a program's working folder."""

from dataclasses import replace

import pytest

from judge.executors.cluster.shipping import files_of
from judge.formats import load_problem
from judge.grading import Engine, evaluate, prepare
from judge.model.job import MIB, Case, File, Job, Limits, Task, Tool
from judge.tasks import Machine
from judge.tasks.case import run_case
from tests.support import write_tree

SPOILS = """
    import os
    print(open("data/w.txt").read(), flush=True)
    open("data/w.txt", "a").write("spoilt")
    os.rename("data", "moved")
"""
TWO_PASSES = """
    import sys
    if open(sys.argv[1]).read() != "again":
        open(sys.argv[3] + "nextpass.in", "w").write("again")
    sys.exit(42 if input() == "word" else 43)
"""


@pytest.fixture
def job(store, program):
    def make(source, files=None, **more):
        given = tuple(
            File(name, store.put(data)) for name, data in (files or {"data/w.txt": b"word"}).items()
        )
        case = Case(store.put(b"1\n"), store.put(b"word\n"))
        return Job(program("main.py", source), (case,), Limits(5, 64 * MIB, MIB), working_files=given, **more)

    return make


@pytest.mark.slow
def test_every_run_of_every_kind_finds_them_whole(store, languages, program, job, mode, monkeypatch):
    monkeypatch.setenv("JUDGE_SANDBOX", mode)
    tool = Tool(program("tool.py", TWO_PASSES), "kattis")
    named = "open('out', 'w').write(open('data/w.txt').read() * int(open('in').read()))"
    many = {f"d/{number}/w": b"word" for number in range(600)}
    jobs = [
        job(SPOILS),
        job(SPOILS, checker=tool, task=Task(passes=2)),
        job(SPOILS, task=Task("interactive", interactor=tool, passes=2)),
        job(named, {"data/w.txt": b"word", "in": b"0"}, task=Task(input_file="in", output_file="out")),
        # More than the folder would hold without them, and they are not the program's memory.
        job("print(open('d/599/w').read())"),
        job("print(open('d/599/w').read())", many | dict.fromkeys("stuvwxyz", bytes(25 * MIB))),
    ]
    with Engine(Machine(store, languages)) as engine:
        verdicts = [run_case(engine.worker, each, each.cases[0]).verdict for each in (jobs[0], *jobs)]
    assert verdicts == ["AC", "AC", "AC", "AC", "AC", "RE", "AC"]


def test_other_contents_are_not_answered_from_the_cache(engine, job):
    jobs = [job(SPOILS), job(SPOILS, {"data/w.txt": b"other"})]
    assert [engine.run_jobs([each])[0].outcomes[each.cases[0]].verdict for each in jobs] == ["AC", "WA"]


def test_they_travel_with_a_job(job, store):
    assert store.put(b"word") in files_of(job(""))


def test_they_are_not_taken_for_a_programs_own_input_or_output(engine, job):
    silent = job("open('data/w.txt')")
    assert "file" not in run_case(engine.worker, silent, silent.cases[0]).message
    named = replace(job("", {"out": b"word"}), task=Task(output_file="out"))
    assert "was not written" in run_case(engine.worker, named, named.cases[0]).message


@pytest.mark.parametrize(
    ("listed", "place", "opened"),
    [
        ("[g/main.py, data/w.txt]", "data/w.txt", "'data/w.txt'"),
        ("[g/main.py, data]", "data/w.txt", "'data/w.txt'"),
        ("[g/main.py, g/data/w.txt]", "g/data/w.txt", "'data/w.txt'"),
        ("[g/main.py, g/w.txt]", "g/w.txt", "'w.txt'"),
        ("g", "g/data/w.txt", "'data/w.txt'"),
        ("[g/main.py, data/data]", "data/data", "'data/data'"),
        ("[g/main.py, data/w.txt]", "data/w.txt", "__file__.replace('main.py', 'w.txt')"),
    ],
)
def test_a_graders_data_keeps_its_path_also_for_making_answers(engine, tmp_path, listed, place, opened):
    graders = f"graders:\n  python: {{files: {listed}, entry: main.py}}\n"
    files = {
        "problem.yaml": f"time_limit: 5\nmemory_limit: 64\n{graders}",
        "g/main.py": f"print(open({opened}).read())",
        place: "word",
        "solutions/reference.py": "",
        "tests/1.in": "1",
    }
    problem = prepare(engine, load_problem(write_tree(tmp_path, files), engine.store, engine.languages))
    assert engine.store.read(problem.tests[0].case.answer) == b"word\n"
    assert evaluate(engine, [(problem, problem.reference)])[0].score.points == 100
    assert "main.py" not in {file.name for file in problem.job_for(problem.reference).working_files}

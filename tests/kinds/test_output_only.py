import pytest

from judge.model.job import MIB, Case, File, Job, Limits, Program, Task
from judge.tasks.case import run_case


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"outputs/1.OUT": b"5"}, "AC"),
        ({"1.out": b"5", "old/1.out": b"4", "1.txt": b"3"}, "AC"),
        ({"11.out": b"5"}, "WA"),
        ({"new/1.out": b"5", "old/1.out": b"4"}, "JE"),
        ({"1.txt": b"5" + b" " * 100}, "OLE"),
    ],
)
def test_finding_the_file(engine, store, files, verdict):
    program = Program("", tuple(File(name, store.put(data)) for name, data in files.items()), "")
    case = Case(store.put(b""), store.put(b"5\n"), output_names=("1.out", "1.txt"))
    job = Job(program, (case,), Limits(1, MIB, 100), task=Task("output-only"))
    assert run_case(engine.worker, job, case).verdict == verdict

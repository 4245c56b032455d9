from fractions import Fraction

from judge.grading.time_limit import record_name
from judge.model.job import Case, Comparison, File, Job, Limits, Program, Task, Tool


def test_a_limit_that_the_first_release_measured_is_still_found():
    program = Program("c", (File("a.c", "1"),), "a.c")
    tool = Tool(program, "kattis", ("x",))
    case = Case("2", "3", Comparison(), ("y",), Fraction(5), ("z",))
    job = Job(program, (case,), Limits(1, 2), tool, Task("interactive", interactor=tool))
    assert record_name({"a.c": job}) == "15e3e92f3b62790c36205ac2435a280023ecfb439125b95c1046da75b49a2f53"

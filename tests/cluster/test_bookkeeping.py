"""The parts that need no Dask."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.executors.cluster.batches import MAX_WORKERS_LOST, Batch
from judge.executors.cluster.messages import BatchResult
from judge.executors.cluster.shipping import in_groups
from judge.executors.cluster.workers import unlike_cpus
from judge.executors.queue import JobQueue
from judge.executors.register import Register
from judge.model.job import Build, Case, Job, Limits, Outcome, Program, Verdict
from judge.model.results import MachineInfo
from judge.store import Store

PLACES = {"a", "b"}
NODE = MachineInfo("node", "Fast CPU", 4, "Linux", "namespaces")


class Record(list):
    def built(self, build):
        self.append(build.failure or "built")

    def judged(self, case, outcome):
        self.append((case.input, outcome.verdict))


@pytest.fixture
def queue():
    return JobQueue(keep_order=True)


def submit(queue, verdicts, stops=False, program="main.c"):
    """Each case holds the verdict that it deserves."""
    cases = tuple(Case(str(number), verdict) for number, verdict in enumerate(verdicts))
    queue.submit(
        Job(Program("c", (), program), cases, Limits(1, 1), stop_on_failure=stops), record := Record()
    )
    return record


def take(queue, place, seconds=1, places=PLACES):
    entry = queue.take(place, places)
    return entry and Batch(queue, entry, place, seconds)


def result_of(batch, most=1000):
    outcomes = []
    for case in batch.job.cases[:most]:
        outcomes.append(Outcome(Verdict(case.answer)))
        if batch.job.stop_on_failure and case.answer != "AC":
            break
    return BatchResult(Build(), outcomes, seconds=len(outcomes))


def finish(queue, act=lambda: None):
    """Marks each job as it is yielded. Fails, rather than waits, if one never ends."""
    turns = iter(range(10_000))

    def dispatch():
        assert next(turns, None) is not None
        act()
        queue.wake()

    for record in queue.completed(dispatch):
        record.append("finished")


@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(["AC", "AC", "WA", "JE"]), max_size=9),
            st.booleans(),
            st.sampled_from(["one.c", "two.c", "three.c"]),
        ),
        max_size=5,
    ),
    st.randoms(use_true_random=True),
)
def test_each_case_is_recorded_once_whatever_happens(jobs, random):
    queue = JobQueue(keep_order=True)
    records = [submit(queue, *job) for job in jobs]
    running = []

    def act():
        if random.random() < 0.5:
            running.extend(filter(None, [take(queue, random.choice(sorted(PLACES)), random.choice([0, 3]))]))
        elif running:
            batch = running.pop(random.randrange(len(running)))
            if random.random() < 0.3:
                batch.put_back()
            batch.record(result_of(batch, random.randint(1, 4)), PLACES)  # late, if it was put back
            batch.put_back()

    finish(queue, act)
    for (verdicts, stops, _), record in zip(jobs, records, strict=True):
        failures = [number for number, verdict in enumerate(verdicts) if stops and verdict != "AC"]
        due = verdicts[: failures[0] + 1] if failures else verdicts
        assert (record[0], record[-1]) == ("built", "finished")
        assert sorted(record[1:-1]) == [(str(number), verdict) for number, verdict in enumerate(due)]


def test_a_judge_error_on_one_machine_is_tried_on_another(queue):
    record = submit(queue, ["AC"])
    take(queue, "a").record(BatchResult(Build(), [Outcome(Verdict.JE)]), PLACES)
    assert take(queue, "a") is None
    batch = take(queue, "b")
    batch.record(result_of(batch), PLACES)
    finish(queue)
    assert record == ["built", ("0", "AC"), "finished"]


def test_a_program_that_built_elsewhere_never_becomes_a_compile_error(queue):
    record = submit(queue, ["AC", "AC"])
    batch = take(queue, "a")
    batch.record(result_of(batch, 1), PLACES)
    take(queue, "b", places={"b"}).record(BatchResult(Build(Verdict.CE)), {"b"})
    finish(queue)
    assert record == ["built", ("0", "AC"), ("1", "JE"), "finished"]


def test_a_program_that_outlives_no_worker_is_a_judge_error(queue):
    record = submit(queue, ["AC"])
    for _ in range(MAX_WORKERS_LOST):
        assert not record
        take(queue, "a").put_back(worker_died=True)
    finish(queue)
    assert record == ["JE", "finished"]


def test_a_job_stays_where_it_is_built_until_others_have_nothing_to_do(queue):
    submit(queue, ["AC"] * 9)
    submit(queue, ["WA"], program="other.c")
    batch = take(queue, "a")
    batch.record(result_of(batch, 1), PLACES)
    taken = [take(queue, place).job.cases for place in "bab"]
    assert [[case.input for case in cases] for cases in taken] == [["0"], ["1", "2"], ["3", "4"]]


def test_a_follow_up_job_goes_first_and_where_its_program_is_built(queue):
    for program in ("first.c", "second.c", "third.c"):
        submit(queue, ["AC"], program=program)
    batch = take(queue, "a")
    batch.record(result_of(batch), PLACES)
    completed = queue.completed(lambda: None)
    next(completed)
    submit(queue, ["AC"], program="first.c")
    assert [take(queue, place).job.program.entry for place in "baa"] == ["second.c", "first.c", "third.c"]


@given(st.lists(st.binary(max_size=40), unique=True, max_size=6), st.integers(1, 30))
def test_groups_of_files_are_bounded_and_hold_every_byte(store, files, limit):
    groups = list(in_groups(store, map(store.put, files), limit))
    assert all(len(group) == 1 or 0 < sum(map(len, group.values())) <= limit for group in groups)
    assert [item for group in groups for item in group.items()] == [(store.put(data), data) for data in files]


def test_unlike_cpus_are_warned_of_by_model_or_by_speed():
    twin, other = replace(NODE, name="twin"), replace(NODE, name="other", cpu="Slow CPU")
    assert unlike_cpus({NODE: 0.100, twin: 0.105}) == unlike_cpus({}) == ""
    assert "1.0 on node (Fast CPU); 1.5 on twin (Fast CPU)" in unlike_cpus({NODE: 0.1, twin: 0.15})
    assert "not measured on other (Slow CPU)" in unlike_cpus({NODE: 0.1, other: None})


def test_machines_that_share_a_host_name_are_told_apart(tmp_path):
    def register():
        return Register(Store(tmp_path), replace(NODE, name="client"))

    weaker = replace(NODE, sandbox="landlock")
    assert register().enter(NODE, set()).name == "node"
    assert register().enter(weaker, set()).name == "node (2)"
    assert register().enter(NODE, {"node"}).name == "node (3)"
    assert register().describe(["node (2)", "unknown"]) == [replace(weaker, name="node (2)")]

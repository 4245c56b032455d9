"""The parts that need no Dask."""

from dataclasses import replace
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from judge.executors.cluster.batches import MAX_LOSSES, Backlog
from judge.executors.cluster.messages import BatchResult
from judge.executors.cluster.shipping import parcels
from judge.executors.cluster.workers import unlike_cpus
from judge.executors.register import Register
from judge.model.job import Build, Case, Job, Limits, Outcome, Program, Verdict
from judge.model.results import MachineInfo
from judge.store import Store

SITES = {"a", "b"}
NODE = MachineInfo("node", "Fast CPU", 4, "Linux", "namespaces")


class Record(list):
    def built(self, build):
        self.append(build.failure or "built")

    def judged(self, case, outcome):
        self.append((case.input, outcome.verdict))

    def finished(self):
        self.append("finished")


def add(backlog, verdicts, stops=False):
    """Each case holds the verdict that it deserves."""
    cases = tuple(Case(str(number), verdict) for number, verdict in enumerate(verdicts))
    backlog.finished = SimpleNamespace(append=Record.finished)
    backlog.add(Job(Program("c", (), ""), cases, Limits(1, 1), stop_on_failure=stops), record := Record())
    return record


def answer_to(lease, most=1000):
    outcomes = []
    for case in lease.job.cases[:most]:
        outcomes.append(Outcome(Verdict(case.answer)))
        if lease.job.stop_on_failure and case.answer != "AC":
            break
    return BatchResult(Build(), outcomes, seconds=len(outcomes))


@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from(["AC", "AC", "WA", "JE"]), max_size=9), st.booleans()), max_size=5
    ),
    st.randoms(use_true_random=True),
)
def test_each_case_reaches_its_sink_once_whatever_happens(jobs, random):
    backlog = Backlog()
    records = [add(backlog, *job) for job in jobs]
    flying = []
    for _ in range(10_000):
        if not backlog:
            break
        if random.random() < 0.5:
            flying += filter(
                None, [backlog.lease(random.choice(sorted(SITES)), SITES, random.choice([0, 3]))]
            )
        elif flying:
            lease = flying.pop(random.randrange(len(flying)))
            if random.random() < 0.3:
                backlog.give_back(lease)
            backlog.settle(lease, answer_to(lease, random.randint(1, 4)), SITES)  # late, if it was given back
            backlog.give_back(lease)
    for (verdicts, stops), record in zip(jobs, records, strict=True):
        failures = [number for number, verdict in enumerate(verdicts) if stops and verdict != "AC"]
        due = verdicts[: failures[0] + 1] if failures else verdicts
        assert (record[0], record[-1]) == ("built", "finished")
        assert sorted(record[1:-1]) == [(str(number), verdict) for number, verdict in enumerate(due)]


def test_a_judge_error_on_one_machine_is_tried_on_another():
    backlog = Backlog()
    record = add(backlog, ["AC"])
    backlog.settle(backlog.lease("a", SITES, 1), BatchResult(Build(), [Outcome(Verdict.JE)]), SITES)
    assert backlog.lease("a", SITES, 1) is None
    lease = backlog.lease("b", SITES, 1)
    backlog.settle(lease, answer_to(lease), SITES)
    assert record == ["built", ("0", "AC"), "finished"]


def test_a_program_that_built_elsewhere_never_becomes_a_compile_error():
    backlog = Backlog()
    record = add(backlog, ["AC", "AC"])
    lease = backlog.lease("a", SITES, 1)
    backlog.settle(lease, answer_to(lease, 1), SITES)
    backlog.settle(backlog.lease("b", {"b"}, 1), BatchResult(Build(Verdict.CE)), {"b"})
    assert record == ["built", ("0", "AC"), ("1", "JE"), "finished"]


def test_a_program_that_outlives_no_worker_is_a_judge_error():
    backlog = Backlog()
    record = add(backlog, ["AC"])
    for _ in range(MAX_LOSSES):
        assert not record
        backlog.give_back(backlog.lease("a", SITES, 1), worker_died=True)
    assert record == ["JE", "finished"]


def test_a_job_stays_where_it_is_built_until_others_have_nothing_to_do():
    backlog = Backlog()
    add(backlog, ["AC"] * 9)
    add(backlog, ["WA"])
    lease = backlog.lease("a", SITES, 1)
    backlog.settle(lease, answer_to(lease, 1), SITES)
    taken = [backlog.lease(site, SITES, 1).job.cases for site in "bab"]
    assert [[case.input for case in cases] for cases in taken] == [["0"], ["1", "2"], ["3", "4"]]


@given(st.lists(st.binary(max_size=40), unique=True, max_size=6), st.integers(1, 30))
def test_parcels_are_bounded_and_hold_every_byte(store, files, limit):
    received = {}
    for parcel in parcels(store, map(store.put, files), limit):
        assert sum(len(piece.data) for piece in parcel) <= limit
        for piece in parcel:
            data, whole = received.get(piece.digest, (b"", False))
            assert (piece.offset, whole) == (len(data), False)
            received[piece.digest] = data + piece.data, piece.last
    assert list(received.values()) == [(data, True) for data in files]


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

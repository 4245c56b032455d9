"""Try every worker, for `judge doctor`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from judge.executors.cluster.messages import WorkerFault
from judge.executors.cluster.pool import COMPILING_S, WorkerPool
from judge.executors.cluster.session import Session
from judge.executors.cluster.workers import AdmittedWorker, ListedWorker
from judge.model.results import MachineInfo


@dataclass
class WorkerCheck:
    worker: str
    left_out: str = ""  # the reason
    machine: MachineInfo | None = None
    slots: int = 0
    seconds: float | None = None  # for a fixed C program
    faults: dict[str, str] = field(default_factory=dict)  # by language


async def check_workers(pool: WorkerPool, versions: Mapping[str, str]) -> list[WorkerCheck]:
    checks: dict[ListedWorker, WorkerCheck] = {}
    tried: set[AdmittedWorker] = set()

    async def try_languages(worker: AdmittedWorker) -> None:
        for language, version in versions.items():
            try:
                await pool.call(
                    worker, Session.check_languages, {language: version}, True, extra_s=COMPILING_S
                )
            except WorkerFault as fault:
                checks[worker.listed].faults[language] = str(fault)

    def step() -> bool:
        """Admissions, timing and languages come one after another, so that the timing is undisturbed."""
        checks.update({each: WorkerCheck(str(each)) for each in pool.listed.values() if each not in checks})
        if not pool.tasks:
            pool.measure()
        if not pool.tasks:
            for worker in set(pool.admitted.values()) - tried:
                tried.add(worker)
                pool.start(worker.listed, try_languages(worker))
        return bool(checks) and not pool.tasks

    await pool.watch(step)
    for listed, check in checks.items():
        if worker := pool.admitted.get(listed):
            check.machine, check.slots = worker.machine, worker.session.info.slots
            check.seconds = pool.times.get(worker.machine)
        else:
            check.left_out = (listed.address in pool.listed and listed.reason) or "it is gone"
    return sorted(checks.values(), key=lambda check: check.worker)

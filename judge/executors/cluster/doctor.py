"""Try every worker, for `judge doctor`."""

import asyncio
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from time import monotonic

from judge.executors.cluster.messages import WorkerFault
from judge.executors.cluster.pool import WorkerPool
from judge.executors.cluster.session import Session
from judge.executors.cluster.workers import AdmittedWorker, ListedWorker
from judge.model.results import MachineInfo


@dataclass
class WorkerCheck:
    worker: str
    left_out: str = ""  # the reason
    machine: MachineInfo | None = None
    slots: int = 0
    seconds: float | None = None  # for the yardstick
    faults: dict[str, str] = field(default_factory=dict)  # by language


async def _until_idle(fleet: WorkerPool) -> None:
    """Keeps looking meanwhile, which is what ends the wait for a worker that died."""
    while any(member.tasks for member in fleet.members.values()):
        await fleet.settle(timeout_s=1)
        if any(member.tasks for member in fleet.members.values()):
            await fleet.look(admit=False)
    if fleet.failure:
        raise fleet.failure


async def check_workers(fleet: WorkerPool, versions: Mapping[str, str], wait_s: float) -> list[WorkerCheck]:
    deadline = monotonic() + wait_s
    await fleet.look()
    while not fleet.members:
        if monotonic() > deadline:
            raise fleet.no_worker()
        await asyncio.sleep(0.3)
        await fleet.look()
    await _until_idle(fleet)
    fleet.measure()
    await _until_idle(fleet)
    findings = {address: WorkerCheck(str(member)) for address, member in fleet.members.items()}

    async def try_languages(member: ListedWorker, post: AdmittedWorker) -> None:
        for language, version in versions.items():
            try:
                await fleet.ask(member, post.session, Session.match, {language: version}, True, slow=True)
            except WorkerFault as trouble:
                findings[member.address].faults[language] = str(trouble)

    for member, post in fleet.posts:
        fleet.spawn(member, functools.partial(try_languages, member, post))
    await _until_idle(fleet)
    for address, finding in findings.items():
        listed = fleet.members.get(address)
        if listed and listed.post:
            finding.machine, finding.slots = listed.post.machine, listed.post.profile.slots
            finding.seconds = fleet.times.get(listed.post.machine)
        else:
            finding.left_out = (listed and listed.reason) or "it is gone"
    return sorted(findings.values(), key=lambda finding: finding.worker)

"""Follow the scheduler's list of workers: admit those that match the client, and notice those that go."""

import asyncio
import contextlib
import functools
import os
import pickle
import re
from collections import defaultdict
from collections.abc import Callable, Coroutine
from time import monotonic
from typing import Any

from judge.base.errors import UserError
from judge.base.identity import code_identity
from judge.base.text import one_line
from judge.executors.cluster import remote
from judge.executors.cluster.connection import Connection, ConnectionLost
from judge.executors.cluster.messages import Forgotten, SessionConfig, SessionInfo, WorkerFault
from judge.executors.cluster.session import Session
from judge.executors.cluster.settings import Settings
from judge.executors.cluster.workers import AdmittedWorker, CoreGroup, ListedWorker, RemoteCache
from judge.executors.register import Register
from judge.model.results import MachineInfo

MAX_STRIKES = 3
_RETRY_S = 10
_ADMISSION_S = 300  # it may compile a program in each language


def unwrap(reply: bytes) -> Any:
    result = pickle.loads(reply)
    if isinstance(result, WorkerFault | Forgotten):
        raise result
    return result


class WorkerPool:
    """Lives on one event loop. `changed` is set whenever work may have become possible, or has failed."""

    def __init__(
        self, settings: Settings, terms: SessionConfig, register: Register, say: Callable[[str], None]
    ) -> None:
        self.link = Connection(settings)
        self.members: dict[str, ListedWorker] = {}
        self.versions: dict[str, str] = {}  # of the languages in use, on the client
        self.times: dict[MachineInfo, float | None] = {}  # for the yardstick
        self.changed = asyncio.Event()
        self.connections = 0
        self.failure: BaseException | None = None
        self._settings = settings
        self._terms = pickle.dumps(terms)
        self._register = register
        self._say = say
        self._identity = code_identity()
        self._hosts: defaultdict[str, CoreGroup] = defaultdict(CoreGroup)
        self._sites: defaultdict[tuple[str, str], RemoteCache] = defaultdict(RemoteCache)
        self._machines: dict[tuple[str, str, str], MachineInfo] = {}

    @property
    def posts(self) -> list[tuple[ListedWorker, AdmittedWorker]]:
        return [(member, member.post) for member in self.members.values() if member.post]

    @property
    def hosts(self) -> list[CoreGroup]:
        return [host for host in self._hosts.values() if host.posts]

    async def connect(self) -> None:
        deadline = monotonic() + self._settings.wait_s
        while True:
            try:
                await self.link.open(max(1, min(5, deadline - monotonic())))
                await self.link.workers()
                self.connections += 1
                return
            except ConnectionLost as lost:
                await self.link.close()
                if monotonic() >= deadline:
                    raise UserError(
                        f"no scheduler answered at {self.link.address} within {self._settings.wait_s:g} s "
                        f"({lost}). Check that `dask scheduler` runs there, with the same protocol and "
                        "certificate authority. Finished work is kept: run the same command to continue."
                    ) from None
                await asyncio.sleep(0.2)

    def spawn(
        self, member: ListedWorker, work: Callable[[], Coroutine[Any, Any, None]]
    ) -> asyncio.Task[None]:
        """Work that ends when the member is lost, and whose trouble is the member's."""

        async def guarded() -> None:
            try:
                await work()
            except Forgotten:
                self._strike(member, "it restarted", wait_s=0)
            except ConnectionLost as lost:
                # Not told the first time: the next look at the scheduler shows whether it is gone.
                is_repeat = bool(member.reason)
                self._strike(member, f"it did not answer ({lost})", wait_s=2)
                if is_repeat:
                    self._tell(member)
            except WorkerFault as trouble:
                self._strike(member, one_line(str(trouble)).rstrip("."), wait_s=_RETRY_S)
                self._tell(member)
            except Exception as error:
                self.failure = self.failure or error

        def ended(task: asyncio.Task[None]) -> None:
            member.tasks.discard(task)
            self.changed.set()

        task = asyncio.create_task(guarded())
        member.tasks.add(task)
        task.add_done_callback(ended)
        return task

    def _tell(self, member: ListedWorker) -> None:
        member.counted_on = False
        self._say(f"Worker {member} is left out: {member.reason}.")

    def _strike(self, member: ListedWorker, reason: str, wait_s: float) -> None:
        member.strikes += bool(member.post)
        member.reason = reason
        member.retry_at = monotonic() + wait_s if member.strikes < MAX_STRIKES else float("inf")
        if member.strikes == MAX_STRIKES:
            self._tell(member)
        self._unseat(member)

    def _unseat(self, member: ListedWorker) -> None:
        post, member.post, member.joining = member.post, None, False
        if post:
            post.host.posts.remove(post)
            post.host.recount()
            post.site.files.clear()  # its trouble may be a cache that was deleted
            member.stale_session = post.session
        for task in member.tasks - {asyncio.current_task()}:
            task.cancel()

    async def ask(
        self,
        member: ListedWorker,
        session: str,
        method: Callable[..., Any],
        *args: object,
        slow: bool = False,
    ) -> Any:
        """Calls a method of the member's Session. A `slow` one compiles or waits for a core."""
        message = pickle.dumps((method, args))
        # A stuck disk or a lock that is never given up stops the call, but not the heartbeat.
        longest_s = max(self._settings.stall_s, _ADMISSION_S if slow else 0)
        try:
            async with asyncio.timeout(longest_s):
                return unwrap(await self.link.call(member.address, remote.perform_aside, session, message))
        except TimeoutError:
            raise WorkerFault(
                f"it is stuck: a request had no reply in {longest_s:g} s. Check its disk and any other "
                "judge there; if it is only slow, raise --cluster-wait"
            ) from None

    async def _check_code(self, member: ListedWorker) -> None:
        try:
            identity = await self.link.call(member.address, remote.identify)
        except ConnectionLost as lost:
            if re.search("No module named|get attribute|ImportError", str(lost)):
                raise WorkerFault(f"judge {self._identity} is not installed there ({lost})") from None
            raise
        if identity != self._identity:
            raise WorkerFault(
                f"it has judge {identity}, not {self._identity}; install the same and restart it"
            )

    def _post_for(self, session: str, profile: SessionInfo, languages: set[str]) -> AdmittedWorker:
        key = profile.boot, profile.info.name, profile.info.sandbox
        if key not in self._machines:
            self._machines[key] = self._register.enter(
                profile.info, {m.name for m in self._machines.values()}
            )
        host, site = self._hosts[profile.boot], self._sites[profile.boot, profile.cache]
        post = AdmittedWorker(session, profile, self._machines[key], host, site, languages)
        host.posts.append(post)
        host.recount()
        if not host.locks_hold:
            names = ", ".join(sorted({each.machine.name for each in host.posts}))
            self._say(
                f"The workers on {names} share cores but not a cache, so a rerun there may not be alone. "
                "Give them the same JUDGE_CACHE_DIR."
            )
        return post

    async def _admit(self, member: ListedWorker) -> None:
        if not self._settings.allows(member.address):
            raise WorkerFault("the way to it is not encrypted; use TLS, or add --trusted-network")
        try:
            async with asyncio.timeout(_ADMISSION_S):
                await self._check_code(member)
                await self._close_stale(member)
                session = member.stale_session = os.urandom(8).hex()
                profile = unwrap(
                    await self.link.call(member.address, remote.open_station, session, self._terms)
                )
                versions = dict(self.versions)
                await self.ask(member, session, Session.match, versions, bool(member.reason), slow=True)
        except TimeoutError:
            raise WorkerFault(f"it took over {_ADMISSION_S} s to try its toolchains") from None
        member.post = self._post_for(session, profile, set(versions))
        member.joining, member.counted_on, member.reason, member.stale_session = False, True, "", ""

    async def _close_stale(self, member: ListedWorker) -> None:
        if member.stale_session:
            await self.link.call(member.address, remote.close_station, member.stale_session)
            member.stale_session = ""

    def measure(self) -> None:
        """Start timing each machine that has not been timed."""

        async def measure(member: ListedWorker, post: AdmittedWorker) -> None:
            self.times[post.machine] = await self.ask(member, post.session, Session.measure, slow=True)

        for member, post in self.posts:
            if post.machine not in self.times:
                self.times[post.machine] = None
                self.spawn(member, functools.partial(measure, member, post))

    def _lose(self, member: ListedWorker, how: str) -> None:
        if member.counted_on:
            member.counted_on = False
            self._say(f"Worker {member} {how}. Its unfinished tests are run again.")
        if member.post:
            member.post.died = True
        self._unseat(member)

    async def look(self, *, admit: bool = True) -> None:
        """Bring the members up to date with the scheduler, reconnecting if need be."""
        try:
            listed = await self.link.workers()
        except ConnectionLost:
            self._say(f"The scheduler at {self.link.address} was lost. Waiting for it to come back.")
            while self.members:
                self._unseat(self.members.popitem()[1])
            await self.link.close()
            await self.connect()
            return
        now = monotonic()
        for address in self.members.keys() - listed.keys():
            self._lose(self.members.pop(address), "is gone")
        for address, seen in listed.items():
            member = self.members.setdefault(address, ListedWorker(address, seen.name, seen.heartbeat, now))
            if seen.heartbeat != member.heartbeat:
                member.heartbeat, member.heard_at = seen.heartbeat, now
            if now - member.heard_at > self._settings.silence_s:
                member.reason = "it has fallen silent"
                self._lose(member, "has fallen silent")
            elif admit and not member.post and not member.joining and now >= member.retry_at:
                member.joining = True
                self.spawn(member, functools.partial(self._admit, member))
        self.changed.set()

    async def settle(self, timeout_s: float) -> None:
        """Wait for admissions and measurements under way."""
        if tasks := {task for member in self.members.values() for task in member.tasks}:
            await asyncio.wait(tasks, timeout=timeout_s)

    def no_worker(self) -> UserError:
        reasons = [f"\n  {member}: {member.reason}" for member in self.members.values() if member.reason]
        more = [f"\n  and {len(reasons) - 10} more"] if len(reasons) > 10 else []
        return UserError(
            f"the scheduler at {self.link.address} had no usable worker for {self._settings.wait_s:g} s."
            + "".join(reasons[:10] + more)
            + f"\nStart one with `dask worker {self.link.address}`. "
            "Finished work is kept: run the same command to continue."
        )

    async def close(self) -> None:
        """Ends the workers' runs. It is brief, as a worker that cannot be told ends its batch by itself."""
        members = list(self.members.values())
        for member in members:
            self._unseat(member)
        if self.link.is_open:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(3):
                    await asyncio.gather(*map(self._close_stale, members), return_exceptions=True)
        await self.link.close()

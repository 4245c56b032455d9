"""One worker process as one client sees it: it takes files and runs batches."""

import contextlib
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from time import monotonic

from judge.base.errors import JudgeError
from judge.base.text import one_line
from judge.executors.base import ends_job
from judge.executors.cluster import health, libraries
from judge.executors.cluster.cores import CoreLocks
from judge.executors.cluster.messages import (
    BatchRequest,
    BatchResult,
    Piece,
    SessionConfig,
    SessionInfo,
    WorkerFault,
)
from judge.executors.cluster.shipping import programs_of
from judge.languages import Languages
from judge.model.job import MIB, Build, Case, Digest, Job, Outcome, Verdict
from judge.sandbox import SandboxUnavailable
from judge.store import Store
from judge.tasks import Machine, Worker, artifacts
from judge.tasks.build.header import headers_of
from judge.tasks.case import run_case, try_build
from judge.tasks.machine import own_cores, physical_cores

_ANSWER_BYTES = 8 * MIB  # a batch ends early once its outputs reach this


def _boot_id() -> str:
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return os.uname().nodename


def _cache_id(store: Store) -> str:
    status = store.root.stat()
    return f"{status.st_dev}:{status.st_ino}"


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


class Session:
    def __init__(self, terms: SessionConfig, threads: int, private: Iterable[Path]) -> None:
        self._terms = terms
        self._private = (*terms.private, *private)
        self._store = Store()
        health.check_disk(self._store)
        self._machine = self._new_machine(fresh=terms.fresh)
        self._threads = threads
        seats = self._store.folder("locks") / f"seats-{_boot_id()}"
        seats.mkdir(exist_ok=True)
        self._seats = CoreLocks(seats, own_cores()[: physical_cores()])
        self._incoming = bytearray()
        self._tools: dict[Path, tuple[int, int]] = {}
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._has_run = False

    def _new_machine(self, *, fresh: bool = False) -> Machine:
        languages, shortcuts = Languages(self._terms.languages), self._terms.shortcuts
        try:
            return Machine(self._store, languages, private=self._private, fresh=fresh, shortcuts=shortcuts)
        except SandboxUnavailable as error:
            reasons = "; ".join(f"{mode}: {reason}" for mode, reason in error.refused.items())
            raise WorkerFault(f"no sandbox works there ({reasons})") from None

    def profile(self) -> SessionInfo:
        slots = min(self._threads, physical_cores())
        return SessionInfo(
            self._machine.info(), _boot_id(), _cache_id(self._store), frozenset(own_cores()), slots
        )

    def match(self, versions: Mapping[str, str], try_them: bool) -> None:
        """Raises WorkerFault unless each language is here in the client's version."""
        for language, wanted in versions.items():
            toolchain = self._machine.toolchain(language)
            if toolchain.version != wanted:
                raise WorkerFault(f"its {toolchain.language.name} is '{toolchain.version}', not '{wanted}'")
            self._tools = self._tools | {toolchain.tool: _stamp(toolchain.tool)}
        if try_them:
            with self._seats.take():
                health.prove(self._new_machine(), versions, compiling=True)

    def lacks(self, digests: Iterable[Digest]) -> list[Digest]:
        return [digest for digest in digests if not self._store.has(digest)]

    def receive(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            self._incoming[piece.offset :] = piece.data
            if piece.last:
                data, self._incoming = bytes(self._incoming), bytearray()
                if self._store.put(data) != piece.digest:
                    raise WorkerFault("a file was damaged on its way there")

    @contextlib.contextmanager
    def _worker(self) -> Iterator[Worker]:
        with self._seats.take():
            with self._lock:
                worker = self._idle.pop() if self._idle else Worker(self._machine)
            try:
                yield worker
            finally:
                with self._lock:
                    if self._machine.stopping:
                        worker.close()
                    else:
                        self._idle.append(worker)

    def measure(self) -> float | None:
        with self._worker() as worker:
            return health.measure(worker)

    def _blame_nobody(self, worker: Worker, error: Exception) -> str:
        """A bug that one program provokes would provoke it on every worker, so it is a JE, not trouble."""
        if isinstance(error, OSError):
            raise error
        worker.close_boxes()
        return one_line(str(error) if isinstance(error, JudgeError) else f"the judge failed: {error!r}")[:400]

    def _build(self, worker: Worker, job: Job) -> Build:
        try:
            return try_build(worker, job.program)
        except Exception as error:
            return Build(Verdict.JE, self._blame_nobody(worker, error))

    def _run_case(self, worker: Worker, job: Job, case: Case) -> Outcome:
        try:
            return run_case(worker, job, case)
        except Exception as error:
            return Outcome(Verdict.JE, message=self._blame_nobody(worker, error))

    def _run_cases(self, worker: Worker, batch: BatchRequest, answer: BatchResult, deadline: float) -> None:
        started, size = monotonic(), 0
        for case in batch.job.cases:
            outcome = self._run_case(worker, batch.job, case)
            answer.outcomes.append(outcome)
            digest = outcome.output_digest
            if digest and digest not in answer.outputs and self._store.has(digest):
                answer.outputs[digest] = self._store.read(digest)
                size += len(answer.outputs[digest])
            if ends_job(batch.job, outcome) or monotonic() >= deadline or size >= _ANSWER_BYTES:
                break
            self._machine.check_running()
        answer.seconds = monotonic() - started

    def _vouch(self, job: Job, answer: BatchResult) -> None:
        """A failure that a broken machine could have caused leaves it only once the machine proves sound."""
        self._machine.check_running()
        for tool, stamp in self._tools.items():
            if _stamp(tool) != stamp:
                raise WorkerFault(f"{tool} changed during the grading")
        verdicts = {answer.build.failure, *(outcome.verdict for outcome in answer.outcomes)}
        if Verdict.JE in verdicts:
            suspects = {program.language for program in programs_of(job)}
        elif verdicts & {Verdict.CE, Verdict.RE}:
            suspects = {job.program.language}
        else:
            return
        health.check_disk(self._store)
        must_compile = bool(answer.build.failure) or Verdict.JE in verdicts
        health.prove(self._new_machine(), suspects - {""}, compiling=must_compile)

    def run(self, batch: BatchRequest) -> BatchResult:
        self._has_run = True
        for source in batch.sources:
            self._store.put(source)
        headers_of(self._machine).expect(batch.job.program.language, batch.header_users)
        with self._worker() as worker:
            self._machine.check_running()
            deadline = monotonic() + batch.seconds
            answer = BatchResult(self._build(worker, batch.job))
            if not answer.build.failure:
                self._run_cases(worker, batch, answer, deadline)
            answer.absent = libraries.absent(worker, batch.job.program.language, answer)
            self._vouch(batch.job, answer)
        return answer

    def close(self) -> None:
        """Ends its runs too."""
        with self._lock:
            self._machine.stop()
            while self._idle:
                self._idle.pop().close()
        with contextlib.suppress(OSError):
            if self._has_run:
                artifacts.prune(self._store)

"""What one worker process does for one client: it stores files and runs batches."""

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
    SessionConfig,
    SessionInfo,
    WorkerFault,
)
from judge.executors.cluster.shipping import programs_of
from judge.languages import Languages
from judge.model.job import MIB, Build, Digest, Job, Outcome, Verdict
from judge.sandbox import SandboxUnavailable
from judge.store import Store
from judge.store.pruning import prune
from judge.tasks import Machine, Worker
from judge.tasks.build.header import headers_of
from judge.tasks.case import run_case, try_build
from judge.tasks.machine import own_cores, physical_cores

_RESULT_BYTES = 8 * MIB  # a batch ends early once its outputs reach this


def _boot_id() -> str:
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return os.uname().nodename


def _as_judge_error(worker: Worker, error: Exception) -> str:
    """A bug that one program provokes would occur on every worker, so it is a JE, not this one's fault."""
    if isinstance(error, OSError):
        raise error
    worker.close_boxes()
    return one_line(str(error) if isinstance(error, JudgeError) else f"the judge failed: {error!r}")[:400]


class Session:
    def __init__(self, config: SessionConfig, threads: int, private: Iterable[Path]) -> None:
        self._config = config
        self._private = (*config.private, *private)
        self._store = Store()
        health.check_disk(self._store)
        self._machine = self._open_machine()
        self._slots = min(threads, physical_cores())
        locks = self._store.folder("locks") / f"seats-{_boot_id()}"
        locks.mkdir(exist_ok=True)
        self._cores = CoreLocks(locks, own_cores()[: physical_cores()])
        self._free_slots = threading.Semaphore(self._slots)  # so that only processes poll for a core
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._has_run = False

    def _open_machine(self) -> Machine:
        languages = Languages(self._config.languages)
        fresh, shortcuts = self._config.fresh, self._config.shortcuts
        try:
            return Machine(self._store, languages, private=self._private, fresh=fresh, shortcuts=shortcuts)
        except SandboxUnavailable as error:
            reasons = "; ".join(f"{mode}: {reason}" for mode, reason in error.refused.items())
            raise WorkerFault(f"no sandbox works there ({reasons})") from None

    @contextlib.contextmanager
    def _worker(self) -> Iterator[Worker]:
        """Waits for a core."""
        with self._free_slots, self._cores.take():
            with self._lock:
                self._machine.check_running()
                worker = self._idle.pop() if self._idle else Worker(self._machine)
            try:
                yield worker
            finally:
                with self._lock:
                    if self._machine.stopping:
                        worker.close()
                    else:
                        self._idle.append(worker)

    def info(self) -> SessionInfo:
        status = self._store.root.stat()
        cache, cores = f"{status.st_dev}:{status.st_ino}", frozenset(own_cores())
        return SessionInfo(os.urandom(8).hex(), self._machine.info(), _boot_id(), cache, cores, self._slots)

    def check_languages(self, versions: Mapping[str, str], try_them: bool = False) -> None:
        """Raises unless each language is here in the client's version."""
        for language, wanted in versions.items():
            toolchain = self._machine.toolchain(language)
            if toolchain.version != wanted:
                raise WorkerFault(f"its {toolchain.language.name} is '{toolchain.version}', not '{wanted}'")
        if try_them:
            with self._cores.take():
                health.check_toolchains(self._machine, versions)

    def measure(self) -> float | None:
        with self._worker() as worker:
            return health.measure(worker)

    def missing_files(self, digests: Iterable[Digest]) -> list[Digest]:
        return [digest for digest in digests if not self._store.has(digest)]

    def store_files(self, files: Mapping[Digest, bytes]) -> None:
        if any(self._store.put(data) != digest for digest, data in files.items()):
            raise WorkerFault("a file was damaged on its way there")

    def _run_cases(self, worker: Worker, job: Job, result: BatchResult, deadline: float) -> None:
        started, size, kept = monotonic(), 0, set()
        for case in job.cases:
            try:
                outcome = run_case(worker, job, case)
            except Exception as error:
                outcome = Outcome(Verdict.JE, message=_as_judge_error(worker, error))
            result.outcomes.append(outcome)
            digest = outcome.output_digest
            if digest and digest not in kept and self._store.has(digest):
                kept.add(digest)
                size += self._store.size(digest)
            if ends_job(job, outcome) or monotonic() >= deadline or size >= _RESULT_BYTES:
                break
            self._machine.check_running()
        result.outputs, result.seconds = list(map(self._store.read, kept)), monotonic() - started

    def _rule_out_own_fault(self, job: Job, result: BatchResult) -> None:
        """A JE that comes of a broken machine takes this worker out, and the work goes to another."""
        self._machine.check_running()
        if Verdict.JE not in {result.build.failure, *(outcome.verdict for outcome in result.outcomes)}:
            return
        languages = {program.language for program in programs_of(job)} - {""}
        for toolchain in filter(self._machine.has_changed, map(self._machine.toolchain, languages)):
            raise WorkerFault(f"{toolchain.tool} changed during the grading")
        health.check_disk(self._store)
        health.check_toolchains(self._machine, languages)

    def run_batch(self, batch: BatchRequest) -> BatchResult:
        job = batch.job
        self._has_run = True
        self.check_languages(batch.versions)  # some may have come into use since the session opened
        for source in batch.sources:
            self._store.put(source)
        headers_of(self._machine).expect(job.program.language, batch.header_users)
        with self._worker() as worker:
            deadline = monotonic() + batch.seconds
            try:
                result = BatchResult(try_build(worker, job.program))
            except Exception as error:
                result = BatchResult(Build(Verdict.JE, _as_judge_error(worker, error)))
            if not result.build.failure:
                self._run_cases(worker, job, result, deadline)
            result.absent = libraries.absent(worker, job.program.language, result)
            self._rule_out_own_fault(job, result)
        return result

    def close(self) -> None:
        """Ends its runs too."""
        with self._lock:
            self._machine.stop()
            while self._idle:
                self._idle.pop().close()
        if self._has_run:
            prune(self._store.root)

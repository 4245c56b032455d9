"""What the client and a worker say to each other.

Messages travel as opaque bytes, so the scheduler never opens them, and only between identical copies of
this code: `code_identity` is compared first, as plain text.
"""

from dataclasses import dataclass, field
from pathlib import Path

from judge.languages import Language
from judge.model.job import Build, Digest, Job, Outcome
from judge.model.results import MachineInfo


class WorkerFault(Exception):
    """A worker cannot be trusted with work just now. The text completes 'It is left out: ...'."""


class Forgotten(Exception):
    """The worker does not know this client any more: it restarted, or was idle for long."""


@dataclass(frozen=True)
class SessionConfig:
    """What the client holds every worker to."""

    languages: tuple[Language, ...]
    fresh: bool
    shortcuts: bool
    private: tuple[Path, ...]  # the client's own secrets, should the worker share its disk


@dataclass(frozen=True)
class SessionInfo:
    info: MachineInfo
    boot: str  # the same for all processes under one running kernel
    cache: str  # the same for all processes that share a cache
    cores: frozenset[str]
    slots: int  # runs at once: no more than its cores, nor than its threads


@dataclass(frozen=True)
class Piece:
    digest: Digest
    offset: int
    data: bytes
    last: bool


@dataclass(frozen=True)
class BatchRequest:
    job: Job  # with the cases to run now
    seconds: float  # no case starts after this long, but for the first
    sources: tuple[bytes, ...]  # small files ride along
    header_users: int  # compiles that a precompiled header would serve here


@dataclass(frozen=True)
class Library:
    language: str
    name: str
    probe: str  # a program that works only where it is installed


@dataclass
class BatchResult:
    build: Build
    outcomes: list[Outcome] = field(default_factory=list)  # of the batch's first cases, in order
    outputs: dict[Digest, bytes] = field(default_factory=dict)
    seconds: float = 0  # spent on the cases
    absent: set[Library] = field(default_factory=set)  # the program needs them, and the worker has none

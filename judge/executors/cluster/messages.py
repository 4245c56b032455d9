"""What the client and a worker say to each other, once they are known to have the same code."""

from dataclasses import dataclass, field
from pathlib import Path

from judge.languages import Language
from judge.model.job import Build, Job, Outcome
from judge.model.results import MachineInfo


class WorkerFault(Exception):
    """A worker cannot be trusted with work just now. The text completes 'It is left out: ...'."""


@dataclass(frozen=True)
class SessionConfig:
    """The client's settings, which apply on every worker."""

    languages: tuple[Language, ...]
    fresh: bool
    shortcuts: bool
    private: tuple[Path, ...]  # the client's own secrets, in case the worker shares its disk


@dataclass(frozen=True)
class SessionInfo:
    id: str
    machine: MachineInfo
    boot: str  # the same for all processes under one running kernel
    cache: str  # the same for all processes that share a cache
    cores: frozenset[str]
    slots: int  # runs at once: no more than its cores, nor than its threads


@dataclass(frozen=True)
class BatchRequest:
    job: Job  # with the cases to run now
    seconds: float  # after this long, no further case starts
    versions: dict[str, str]  # of the languages in use, on the client
    sources: list[bytes]  # the program's files, if they are small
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
    outputs: list[bytes] = field(default_factory=list)  # those that a local grading would keep
    seconds: float = 0  # spent on the cases
    absent: set[Library] = field(default_factory=set)  # the program needs them, and the worker has none

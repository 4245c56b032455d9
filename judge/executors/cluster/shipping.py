"""Which files a job needs, and how they are cut up for the journey."""

from collections.abc import Iterable, Iterator

from judge.executors.cluster.messages import Piece
from judge.model.job import MIB, Digest, Job, Program, Tool
from judge.store import Store

PARCEL_BYTES = 4 * MIB  # the scheduler holds each parcel while it passes it on


def programs_of(job: Job) -> set[Program]:
    tools = job.checker, job.task.interactor, *(case.checker for case in job.cases)
    return {job.program, *(tool.program for tool in tools if isinstance(tool, Tool))}


def files_of(job: Job) -> set[Digest]:
    sources = {file.digest for program in programs_of(job) for file in program.files}
    return sources.union(digest for case in job.cases for digest in (case.input, case.answer) if digest)


def parcels(store: Store, digests: Iterable[Digest], limit: int = PARCEL_BYTES) -> Iterator[list[Piece]]:
    """Small files travel together, and large ones in pieces."""
    parcel: list[Piece] = []
    room = limit
    for digest in digests:
        size, offset = store.size(digest), 0
        with store.open(digest) as file:
            while True:
                data = file.read(room)
                last = not data or offset + len(data) >= size
                parcel.append(Piece(digest, offset, data, last))
                offset += len(data)
                room -= len(data)
                if not room:
                    yield parcel
                    parcel, room = [], limit
                if last:
                    break
    if parcel:
        yield parcel

"""Which files a job needs."""

from collections.abc import Iterable, Iterator

from judge.model.job import MIB, Digest, Job, Program, Tool
from judge.store import Store


def programs_of(job: Job) -> set[Program]:
    tools = job.checker, job.task.interactor, *(case.checker for case in job.cases)
    return {job.program, *(tool.program for tool in tools if isinstance(tool, Tool))}


def files_of(job: Job) -> set[Digest]:
    sources = {file.digest for program in programs_of(job) for file in program.files}
    sources.update(file.digest for file in job.working_files)
    sources.update(filter(None, [job.answer_words]))
    return sources.union(digest for case in job.cases for digest in case.digests())


def in_groups(store: Store, digests: Iterable[Digest], limit: int = 4 * MIB) -> Iterator[dict[Digest, bytes]]:
    """Small files go together, up to `limit` bytes: the scheduler holds a group while it passes it on."""
    group: dict[Digest, bytes] = {}
    size = 0
    for digest in digests:
        if group and size + store.size(digest) > limit:
            yield group
            group, size = {}, 0
        group[digest] = store.read(digest)
        size += store.size(digest)
    if group:
        yield group

"""Runs many investigations side by side.

An investigation is a generator: it yields the runs or checks that it needs next and is sent their
results, so each reads as a sequence of steps while the engine gets everybody's work in one batch.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from judge.grading import Engine
from judge.model.job import Case, Checker, Digest, Job, Judgement
from judge.review.tidying import AS_IT_IS, Cleanup, Vocabulary
from judge.tasks import Worker

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Recheck:
    checker: Checker
    case: Case
    output: Digest
    cleanup: Cleanup
    known: Vocabulary


# A Job is answered by its JobResult; a Recheck by a Judgement, or None if its cleanup changes nothing.
Steps = Generator[Sequence[Job | Recheck], list[Any], T]


def _recheck(worker: Worker, request: Recheck) -> Judgement | Exception | None:
    from judge.tasks.tools.checking import check_bytes

    try:
        output = worker.store.read(request.output)
        tidied = request.cleanup.apply(output, worker.store.read(request.case.answer), request.known)
        if tidied is output and request.cleanup is not AS_IT_IS:
            return None
        return check_bytes(worker, request.checker, request.case, tidied)
    except Exception as error:
        return error


def investigate(engine: Engine, investigations: Sequence[Steps[T]]) -> list[T | Exception]:
    """What each returned or raised, in order."""
    ends: dict[int, T | Exception] = {}
    replies: dict[int, Any] = dict.fromkeys(range(len(investigations)))
    while replies:
        asked: dict[int, Sequence[Job | Recheck]] = {}
        for index, reply in replies.items():
            steps = investigations[index]
            fault = next((one for one in reply or () if isinstance(one, Exception)), None)
            try:
                asked[index] = steps.throw(fault) if fault else steps.send(reply)
            except StopIteration as end:
                ends[index] = end.value
            except Exception as error:
                ends[index] = error
        distinct = dict.fromkeys(request for requests in asked.values() for request in requests)
        jobs = [request for request in distinct if isinstance(request, Job)]
        checks = [request for request in distinct if isinstance(request, Recheck)]
        answers: dict[Job | Recheck, Any] = dict(
            zip(jobs, engine.run_jobs(jobs) if jobs else [], strict=True)
        )
        answers.update(zip(checks, engine.map(_recheck, checks) if checks else [], strict=True))
        replies = {index: [answers[request] for request in requests] for index, requests in asked.items()}
    return [ends[index] for index in range(len(investigations))]

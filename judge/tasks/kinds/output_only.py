"""A test that is answered by a file, with nothing to run."""

from judge.base.text import one_line
from judge.model.facts import Facts
from judge.model.job import Case, File, Job, Judgement, Outcome, Verdict
from judge.scoring import run_failure
from judge.tasks.outcome import make_outcome
from judge.tasks.tools import checking
from judge.tasks.worker import Worker


def _candidates(files: tuple[File, ...], names: tuple[str, ...]) -> list[File]:
    """The files with the test's most preferred name, in any case and in any folder."""
    for name in map(str.casefold, names):
        exact = [file for file in files if file.name.casefold() == name]
        if found := exact or [file for file in files if file.name.casefold().endswith(f"/{name}")]:
            return found
    return []


def run(worker: Worker, job: Job, case: Case) -> Outcome:
    found = _candidates(job.program.files, case.output_names)
    if len({file.digest for file in found}) != 1:
        if found:
            names = " and ".join(one_line(file.name) for file in found[:2])
            judgement = Judgement(Verdict.JE, message=f"{names} both answer this test; remove one")
        else:
            wanted = f" {one_line(case.output_names[0])}" if case.output_names else ""
            judgement = Judgement(Verdict.WA, message=f"no file{wanted} was handed in for this test")
        return make_outcome(worker.store, job, judgement, Facts(), None)
    facts = Facts(output_bytes=worker.store.size(found[0].digest))
    with open(worker.store.path(found[0].digest), "rb", buffering=0) as output:
        too_large = run_failure(facts, job.limits)
        judgement = too_large or checking.check(worker, case.checker or job.checker, case, output)
        return make_outcome(worker.store, job, judgement, facts, output)

"""A submission for an output-only problem: the files that are named as its tests ask."""

from collections import defaultdict

from judge.base.encoding import normalise
from judge.intake.context import Context
from judge.intake.decisions import Decisions
from judge.intake.tree import Unreadable
from judge.intake.uploads import Unpacker, Upload
from judge.model.job import File, Program
from judge.model.submission import LAST


def take_outputs(problem: str, unpacker: Unpacker, decisions: Decisions, context: Context) -> None:
    found: dict[str, list[Upload]] = defaultdict(list)
    for upload in unpacker.uploads:
        name = upload.name.lower()
        owners = [owner for owner, names in context.outputs.items() if name in names]
        if owners == [problem] and upload.basis in ("none", "assignment"):
            upload.problem = problem
        if problem in owners and upload.problem == problem:
            found[context.outputs[problem][name]].append(upload)
    # An attempt keeps the earlier outputs that it does not replace.
    attempts = sorted({copy.attempt for copies in found.values() for copy in copies})
    for attempt in attempts[:-1] if context.attempts else ():
        so_far = {name: [one for one in copies if one.attempt <= attempt] for name, copies in found.items()}
        decisions.is_superseded = context.attempts == LAST
        _submit(problem, {name: each for name, each in so_far.items() if each}, unpacker, decisions, context)
    decisions.is_superseded = False
    _submit(problem, found, unpacker, decisions, context)


def _submit(
    problem: str, found: dict[str, list[Upload]], unpacker: Unpacker, decisions: Decisions, context: Context
) -> None:
    files, used = [], []
    for name, copies in sorted(found.items()):
        top = max(copy.precedence for copy in copies)
        best = [copy for copy in copies if copy.precedence == top]
        digests, readable = set(), []
        for copy in best:
            try:
                data = unpacker.read(copy.node)
                digests.add(context.store.put(data if context.wanted[problem].binary else normalise(data)))
                readable.append(copy)
            except Unreadable as error:
                decisions.refuse(copy, str(error), problem, "Replace it with an ordinary file")
        if len(digests) > 1:
            decisions.ask_which_file(readable, problem, f"the output {name}")
        elif digests:
            files.append(File(name, digests.pop()))
            used.append(readable[0])
    if files:
        used.sort(key=lambda upload: upload.attempt, reverse=True)
        source = used[0].path.rpartition("/")[0] or used[0].path
        decisions.submit(problem, Program("", tuple(files), ""), used, source)

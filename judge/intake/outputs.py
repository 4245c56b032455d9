"""A submission for an output-only problem: the files that are named as its tests ask."""

from collections import defaultdict

from judge.base.encoding import normalise
from judge.intake.context import Context
from judge.intake.decisions import Decisions
from judge.intake.tree import Unreadable
from judge.intake.uploads import Unpacker, Upload
from judge.model.job import File, Program


def take_outputs(problem: str, unpacker: Unpacker, decisions: Decisions, context: Context) -> None:
    found: dict[str, list[Upload]] = defaultdict(list)
    for upload in unpacker.uploads:
        name = upload.name.lower()
        owners = [owner for owner, names in context.outputs.items() if name in names]
        if owners == [problem] and upload.basis in ("none", "assignment"):
            upload.problem = problem
        if problem in owners and upload.problem == problem:
            found[context.outputs[problem][name]].append(upload)
    files, used = [], []
    for name, copies in sorted(found.items()):
        top = max(copy.precedence for copy in copies)
        best = [copy for copy in copies if copy.precedence == top]
        digests = set()
        for copy in best:
            try:
                data = unpacker.read(copy.node)
                digests.add(context.store.put(data if context.wanted[problem].binary else normalise(data)))
            except Unreadable as error:
                decisions.refuse(copy, str(error), problem, "Put a plain file in its place")
        readable = [copy for copy in best if copy not in decisions.done]
        if len(digests) > 1:
            decisions.ask_which_file(readable, problem, f"the output {name}")
        elif digests:
            files.append(File(name, digests.pop()))
            used.append(readable[0])
    if files:
        source = used[0].path.rpartition("/")[0] or used[0].path
        decisions.submit(problem, Program("", tuple(files), ""), used, source)

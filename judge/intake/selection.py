"""Picks from one author's files a submission for each problem, or one for each attempt at it."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from posixpath import basename

from judge.base.archives import is_archive
from judge.base.encoding import decode, normalise
from judge.base.text import count
from judge.intake import attempts
from judge.intake.authors import AuthorWork
from judge.intake.choices import choice_line
from judge.intake.context import Context
from judge.intake.decisions import IN_EXTRA_FOLDER, Decisions, Holdings
from judge.intake.file_kinds import FileKind
from judge.intake.lost_names import folder_of, lost_name
from judge.intake.outputs import take_outputs
from judge.intake.own_files import own_files
from judge.intake.programs import Candidate, DuplicateFile, Source, file_names, find_candidates, read_sources
from judge.intake.ranking import is_solution, only_adds_to, ranked, why_beaten
from judge.intake.tree import Unreadable
from judge.intake.unused_files import explain_unused
from judge.intake.uploads import UNNUMBERED, Unpacker, Upload
from judge.languages import MAX_SOURCE_BYTES, ProgramError
from judge.model.job import MIB
from judge.model.submission import FILES_GUESSED, LAST

_RULE_HINT = (
    " If the files are successive attempts, write `attempts: last` "
    "(or `best`, or `best-per-group`) in course.yaml instead."
)
_WHY_THIS_PROBLEM = {
    "file": "its name looks like that problem's",
    "folder": "its folder or archive is named after that problem",
    "assignment": "the assignment is named after that problem",
    "default": "that is the only problem being graded",
}


def select(person: AuthorWork, context: Context) -> Decisions:
    with ExitStack() as opened:
        unpacker = Unpacker(context, person, opened)
        decisions = Decisions(person.author, unpacker.notices)
        for problem in context.outputs:
            take_outputs(problem, unpacker, decisions, context)
        uploads = [
            upload
            for upload in _sources_among(unpacker.uploads, context)
            if not _is_supplied(upload, decisions, context) and _load(upload, unpacker)
        ]
    sources = read_sources(uploads, context)
    by_problem: dict[str | None, list[Candidate]] = defaultdict(list)
    found = find_candidates(sources, context)
    for candidate in found:
        by_problem[candidate.named_by.problem].append(candidate)
    modules = {member.upload for one in found for member in one.members if member.upload is not one.named_by}
    whole = [one for one in found if _is_whole(one, context)]
    decisions.holdings = Holdings(
        [replace(one.named_by, data=b"") for one in whole if not _is_numbered(one, context)],
        {upload.folders for upload in unpacker.uploads if not (upload in modules or upload.choice)},
    )
    for problem in context.wanted:
        candidates = by_problem.get(problem, [])
        if any(_has_lost_a_name(one, problem, uploads, decisions) for one in candidates):
            continue
        if placed := [one for one in candidates if not _is_misplaced(one, by_problem, decisions, context)]:
            choose = _choose_attempts if context.attempts else _choose
            choose(problem, placed, by_problem.get(None, []), sources, decisions, context)
    explain_unused(unpacker.uploads, decisions, context)
    return decisions


def whole_programs(unpacker: Unpacker, context: Context) -> list[Upload]:
    """One file of each program that could be a submission. Nothing is decided."""
    uploads = [upload for upload in _sources_among(unpacker.uploads, context) if _load(upload, unpacker)]
    candidates = find_candidates(read_sources(uploads, context), context)
    outputs = [upload for upload in unpacker.uploads if context.is_output(upload.node)]
    return [one.named_by for one in candidates if _is_whole(one, context)] + outputs


def _sources_among(uploads: list[Upload], context: Context) -> list[Upload]:
    usable = (upload for upload in uploads if not upload.refusal and upload.problem not in context.outputs)
    return [upload for upload in usable if upload.kind in (FileKind.SOURCE, FileKind.COMPANION)]


def _is_whole(candidate: Candidate, context: Context) -> bool:
    entry = candidate.entry
    has_grader = any(problem.supplies_start(entry.language) for problem in context.wanted.values())
    return is_solution(candidate) and (has_grader or not entry.is_module)


def _is_numbered(candidate: Candidate, context: Context) -> bool:
    upload = candidate.entry.upload
    has_number = upload.folder_number != UNNUMBERED or context.names.attempt_in(upload.stem) is not None
    return bool(context.attempts) and has_number


def _is_supplied(upload: Upload, decisions: Decisions, context: Context) -> bool:
    """Students hand back the grader or tests that they were given; the problem's own is used instead."""
    for name, problem in context.wanted.items():
        supplied = [file.name for grader in problem.graders.values() for file in grader.files]
        supplied += [basename(file.name) for file in problem.unit_test_files]
        if upload.problem in (None, name) and upload.name in supplied:
            decisions.leave_out(upload, f"the problem {name} uses its own {upload.name}", name)
            return True
    return False


def _load(upload: Upload, unpacker: Unpacker) -> bool:
    try:
        if upload.node.size > 2 * MAX_SOURCE_BYTES + 2:  # UTF-16 halves when it is normalised
            raise Unreadable(f"it is larger than a program may be ({MAX_SOURCE_BYTES // MIB} MB)")
        upload.data = unpacker.read(upload.node)
        if "\0" in decode(upload.data[:1024], whole=False) or upload.data.startswith((b"{\\rtf", b"%PDF-")):
            raise Unreadable("it is named like a source file, but is not plain text")
    except Unreadable as error:
        upload.refusal = str(error)
    return not upload.refusal


def _is_misplaced(
    candidate: Candidate,
    by_problem: dict[str | None, list[Candidate]],
    decisions: Decisions,
    context: Context,
) -> bool:
    """`totem/chores.py` with no other Totem: the file or the folder may be misnamed."""
    upload = candidate.named_by
    folder = upload.folder_problem
    if upload.basis != "file" or not folder or folder not in context.wanted or folder in by_problem:
        return False
    reason = f"its name says {upload.problem}, but its folder says {folder}"
    decisions.ask_which_problem(upload, reason, [upload.problem or "", folder], None)
    return True


def _has_lost_a_name(candidate: Candidate, problem: str, sources: list[Upload], decisions: Decisions) -> bool:
    """If it imports a file whose name the platform dropped, it would fail through no fault of its author."""
    for member in candidate.members:
        if name := lost_name(member, sources):
            reason = f"it needs {name}, and the download does not keep the names of the files beside it"
            fix = f"Give the files their original names, put them {IN_EXTRA_FOLDER}"
            decisions.refuse(member.upload, reason, problem, fix, folder_of(member.upload))
            return True
    return False


def _is_blank(candidate: Candidate) -> bool:
    return not any(member.text.strip() for member in candidate.members)


def _choose_attempts(
    problem: str,
    candidates: list[Candidate],
    unnamed: list[Candidate],
    sources: list[Source],
    decisions: Decisions,
    context: Context,
) -> None:
    ranks = ranked(candidates, context.wanted[problem])
    found = attempts.split(candidates, ranks, context)
    loose = "", UNNUMBERED, UNNUMBERED
    if len(found) > 1 and not any(_is_whole(one, context) for one in found.get(loose, ())):
        found.pop(loose, None)  # tools and shared modules, beside the attempts
    # ILIAS has no dates, but a late file came after those on time, whatever their numbers.
    groups = sorted(found.values(), key=lambda group: any(one.entry.upload.handin.late for one in group))
    if context.attempts == LAST and (rivals := attempts.without_place(found, ranks, context)):
        chosen = max(rivals, key=lambda upload: upload.precedence[0])
        if len({upload.precedence[0] for upload in rivals}) == 1:
            decisions.ask_which_file(rivals, problem, f"the last attempt at {problem}")
            return
        groups.sort(key=lambda group: any(one.entry.upload is chosen for one in group))
    for before, group in zip([[], *groups], groups, strict=False):
        best = max(group, key=ranks.__getitem__)
        entry, is_last = best.entry.upload, group is groups[-1]
        decisions.is_superseded = context.attempts == LAST and not is_last
        is_partial = any(only_adds_to(one, best, ranks) for one in before)
        is_void = before and is_last and context.attempts == LAST and _is_blank(best)
        if (is_partial or is_void) and not entry.choice:
            reason = "this attempt is empty, or holds only a test or a part of the program"
            fix = f"To grade it anyway, put {choice_line(entry.path, problem)} under `files:`"
            decisions.refuse(entry, reason, problem, fix)
        else:
            others = {one.entry for one in candidates if one not in group and not one.entry.is_module}
            usable = [source for source in sources if source not in others]
            _choose(problem, group, unnamed if len(groups) == 1 else [], usable, decisions, context)


def _choose(
    problem: str,
    candidates: list[Candidate],
    unnamed: list[Candidate],
    sources: list[Source],
    decisions: Decisions,
    context: Context,
) -> None:
    ranks = ranked(candidates, context.wanted[problem])
    top = max(ranks.values())
    distinct: dict[object, Candidate] = {}
    for one in sorted(candidates, key=lambda one: len(one.entry.upload.path)):
        if ranks[one] == top:
            contents = frozenset(normalise(member.upload.data) for member in one.members)
            distinct.setdefault((one.entry.language, contents), one)
    if len(distinct) > 1:
        rivals = [one.entry.upload for one in distinct.values()]
        hint = _RULE_HINT if not context.attempts and attempts.look_numbered(rivals, context) else ""
        decisions.ask_which_file(rivals, problem, f"the solution of {problem}", hint)
        return
    (best,) = distinct.values()
    entry = best.entry.upload
    rivals = [one.entry.upload for one in candidates if only_adds_to(one, best, ranks)]
    if _is_blank(best) and not entry.choice:  # a failed upload, or a file made and never used
        rivals = [one.entry.upload for one in (*candidates, *unnamed) if not _is_blank(one)]
    if rivals:
        decisions.ask_which_file([entry, *rivals], problem, f"the solution of {problem}")
        return
    try:
        names = file_names(best, problem)
        files = {name: member.upload.data for name, member in names.items()}
        language = best.entry.language
        program = context.languages.program(files, context.store, language=language, entry=next(iter(files)))
    except DuplicateFile as error:
        decisions.refuse(error.upload, str(error), problem, "Remove one of them")
        return
    except ProgramError as error:
        decisions.refuse(entry, str(error), problem, "Replace it")
        return
    uploads = [member.upload for member in best.members]
    decisions.submit(
        problem, program, uploads, entry.path, own_files(program, names, problem, sources, context)
    )
    if guesses := _guesses(best, problem, context):
        decisions.note(
            entry, "guess", f"Graded as {problem}: {'; '.join(guesses)}.", problem, "problem-guessed"
        )
    if (others := [*map(_shown, uploads[1:])]) and entry.folders[:1] != (problem,):
        listed = ", ".join(others) if len(others) < 6 else count(len(others), "file")
        decisions.note(entry, "guess", f"Built together with {listed}.", problem, FILES_GUESSED)
    for other in candidates:
        if other.entry.upload not in decisions.done:
            why, code = why_beaten(ranks[other], top)
            decisions.leave_out(other.entry.upload, f"{why} {entry.path}", problem, code)


def _shown(upload: Upload) -> str:
    return upload.name if upload.stem else upload.node.name


def _guesses(candidate: Candidate, problem: str, context: Context) -> list[str]:
    """What had to be guessed, unless the file is `<problem>.<ext>`, is in `<problem>/` or was chosen."""
    entry, named = candidate.entry.upload, candidate.named_by
    guesses = list(entry.guesses)
    in_own_folder = entry.folders[:1] == (problem,)
    is_told = named.basis == "choice" or (context.only and not entry.stem)
    wanted = context.wanted[problem]
    is_told = is_told or candidate.entry.is_tested(wanted) or entry.name in wanted.module_names.values()
    is_told = is_told or (_is_numbered(candidate, context) and named.basis == "file")
    if not (is_told or in_own_folder or entry.name == problem + entry.extension):
        guesses.append(_WHY_THIS_PROBLEM[named.basis] if named is entry else f"it uses {named.name}")
    around = entry.path.removeprefix(entry.handin.node.path).split("/")[:-1]
    if entry.handin.node.is_archive or any(map(is_archive, around)):
        guesses.append("it was found inside an archive")
    elif (
        entry.folders and not in_own_folder and named.basis != "choice" and entry.folder_number == UNNUMBERED
    ):
        guesses.append(f"it was found in {'/'.join(entry.folders)}/")
    return guesses

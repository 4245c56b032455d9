"""Gives a notice to each file that is in no submission. If it could cost points, the teacher must decide."""

import difflib

from judge.intake.attempts import is_misspelt
from judge.intake.choices import choice_line
from judge.intake.context import Context
from judge.intake.decisions import IN_EXTRA_FOLDER, Decisions
from judge.intake.file_kinds import FileKind
from judge.intake.uploads import Upload
from judge.model.submission import LAST

_NEVER_PLAIN_TEXT = {
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".html", ".lnk"),
    *(".png", ".jpg", ".jpeg", ".heic", ".exe", ".o", ".class", ".pyc"),
}


def explain_unused(uploads: list[Upload], decisions: Decisions, context: Context) -> None:
    elsewhere = [upload for upload in uploads if upload.problem and upload.problem not in context.wanted]
    for upload in elsewhere:
        decisions.leave_out(upload, f"it is for {upload.problem}, which is not being graded", None)
    # Documents come last: the teacher is asked about one only if the author has no other work.
    for upload in sorted(uploads, key=lambda upload: (not upload.may_be_work, upload.basis != "file")):
        if upload in decisions.done:
            continue
        reason = _why_unused(upload, context)
        at_stake = _problems_at_stake(upload, decisions, context, bool(elsewhere))
        if not at_stake:
            decisions.leave_out(upload, reason, upload.problem)
        for problem in at_stake:
            likely = [problem] if problem else _missing(decisions, context)
            if upload.kind == FileKind.SOURCE and not upload.refusal and upload.problem is None:
                likely = difflib.get_close_matches(upload.stem.lower(), likely, len(likely), cutoff=0)
                decisions.ask_which_problem(upload, reason, likely, problem)
            else:
                decisions.refuse(upload, reason, problem, _fix(upload, likely[0], context))


def _missing(decisions: Decisions, context: Context) -> list[str]:
    return [problem for problem in context.wanted if problem not in decisions.submissions]


def _problems_at_stake(
    upload: Upload, decisions: Decisions, context: Context, has_other_work: bool
) -> list[str]:
    """The problems whose grade it could change; "" stands for any that has no submission."""
    problem = upload.problem
    if problem is None:
        if not upload.may_be_work:
            return [] if decisions.submissions or decisions.waiting or has_other_work else [""]
        outdone = [
            name
            for name, entries in decisions.entries.items()
            if entries[-1].precedence < upload.precedence
            or _may_be_best(upload, entries, context)
            or _may_be_misnamed(upload, name, context)
        ]
        return outdone + [""] * bool(_missing(decisions, context))
    if problem in decisions.entries:
        entries = decisions.entries[problem]
        is_at_stake = _could_replace(upload, entries[-1], decisions, context)
        return [problem] if is_at_stake or _may_be_best(upload, entries, context) else []
    if upload.refusal or upload.kind in (FileKind.FOREIGN_SOURCE, FileKind.FOREIGN_ARCHIVE):
        return [problem]
    is_named = upload.basis in ("file", "folder", "choice")
    if problem in decisions.waiting or (not upload.may_be_work and "" in decisions.waiting):
        return []
    return [problem] if upload.may_be_work or is_named or not has_other_work else []


def _may_be_best(upload: Upload, entries: list[Upload], context: Context) -> bool:
    """Whether it may be an attempt that was not graded, under a rule by which any attempt can count."""
    is_graded = any(entry.attempt == upload.attempt for entry in entries)
    was_passed_over = upload.kind == FileKind.SOURCE and upload.problem and not upload.refusal
    return context.attempts not in ("", LAST) and upload.may_be_work and not (is_graded or was_passed_over)


def _may_be_misnamed(upload: Upload, problem: str, context: Context) -> bool:
    """`smu_2.c` or `main_2.c` beside `sum_1.c` may be the attempt that counts."""
    is_numbered = context.names.attempt_in(upload.stem) is not None
    return bool(context.attempts) and (is_numbered or is_misspelt(upload.stem, problem))


def _could_replace(upload: Upload, entry: Upload, decisions: Decisions, context: Context) -> bool:
    """Whether it may be a part, or a better version, of the submission that is graded."""
    problem = upload.problem or ""
    if outputs := context.outputs.get(problem):
        incomplete = len(decisions.submissions[problem][-1].program.files) < len(
            context.wanted[problem].tests
        )
        looks_so = upload.extension in (".out", ".txt", ".ans", "") or upload.kind == FileKind.FOREIGN_ARCHIVE
        return incomplete and upload.name.lower() not in outputs and (looks_so or bool(upload.refusal))
    if upload.precedence != entry.precedence:
        may_hold_source = upload.basis == "file" and upload.extension in (".txt", "")
        return (upload.may_be_work or may_hold_source) and upload.precedence > entry.precedence
    if upload.refusal:
        return upload.basis in ("file", "folder") or entry.basis != "file"
    if upload.kind == FileKind.FOREIGN_ARCHIVE:
        return upload.basis == "file" or entry.basis in ("default", "assignment")
    return upload.kind == FileKind.FOREIGN_SOURCE and upload.basis == "file"


def _why_unused(upload: Upload, context: Context) -> str:
    if upload.refusal:
        return upload.refusal
    if upload.kind == FileKind.FOREIGN_ARCHIVE:
        return f"{upload.extension} archives cannot be opened, only zip and tar archives"
    if outputs := context.outputs.get(upload.problem or ""):
        if upload.name.lower() in outputs:
            return "another copy of this output counts"
        return f"{upload.problem} takes output files, named like {next(iter(outputs.values()))}"
    if upload.kind == FileKind.FOREIGN_SOURCE:
        return f"judge knows no language with the extension {upload.extension}"
    if upload.kind == FileKind.SOURCE and upload.problem is None:
        if not upload.stem:
            return (
                "the download lost the file's name, so its problem is not known "
                "(you can name the problem with --problem ID)"
            )
        return upload.doubt or "its name matches no problem"
    return "it is not a source file" if upload.kind == FileKind.OTHER else "no graded program uses it"


def _fix(upload: Upload, problem: str, context: Context) -> str:
    if upload.kind == FileKind.FOREIGN_ARCHIVE:
        return f"Unpack it {IN_EXTRA_FOLDER}"
    if upload.problem in context.outputs:
        return "Rename or replace it"
    if upload.kind == FileKind.FOREIGN_SOURCE:
        return "Add the language to languages.yaml, or replace the file"
    if upload.refusal or upload.kind != FileKind.OTHER or upload.extension in _NEVER_PLAIN_TEXT:
        return f"Put the source code {IN_EXTRA_FOLDER}"
    example = choice_line(upload.path, f"{problem}.py")
    return f"If it is source code, give its problem and language under `files:`, as in {example}"

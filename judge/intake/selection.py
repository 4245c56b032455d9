"""One author's files become at most one submission a problem, and a notice for all the rest."""

import difflib
from collections import defaultdict
from contextlib import ExitStack
from typing import Literal

from judge.base.archives import is_archive
from judge.base.text import count, normalise
from judge.intake.authors import Person
from judge.intake.choices import IGNORE, line
from judge.intake.context import Context
from judge.intake.kinds import Kind
from judge.intake.naming import words
from judge.intake.programs import Candidate, DuplicateFile, file_names, find_candidates
from judge.intake.tree import Unreadable
from judge.intake.uploads import Unpacker, Upload
from judge.languages import MAX_SOURCE_BYTES, ProgramError
from judge.model.job import File, Program
from judge.model.submission import Notice, Submission

# `totem_test.py` is about the problem, not for it.
_TOOLS = {"test", "tests", "tester", "gen", "generator", "checker", "stress", "grader", "validator"}
_BASES = {
    "file": "its name suggests so",
    "folder": "the folder or archive around it is named so",
    "assignment": "the assignment is named so",
    "default": "that is the only problem being graded",
}
_SETTLE = "Put under `files:` in course.yaml"


class Selection:
    def __init__(self, person: Person, context: Context) -> None:
        self._author, self._context = person.author, context
        self.submissions: dict[str, Submission] = {}
        self._graded: dict[str, Upload] = {}  # by problem: the entry
        self._open: set[str] = set()  # problems that wait for the teacher
        self._done: set[Upload] = set()  # graded, or already given a notice
        self._elsewhere = False  # work for a problem that is not being graded
        with ExitStack() as opened:
            self._unpacker = Unpacker(context, person.author.id, opened)
            self.notices = self._unpacker.notices
            for share in person.shares:
                self._unpacker.add(share)
            uploads = self._unpacker.uploads
            for problem in context.outputs:
                self._take_outputs(problem, uploads)
            self._take_programs([upload for upload in uploads if self._load(upload)])
        # Those that name a problem go first: the others matter only if some problem is still missing.
        for upload in sorted(uploads, key=lambda upload: not (upload.kind.may_be_work or upload.refusal)):
            if upload not in self._done:
                self._account_for(upload)

    def _note(
        self,
        upload: Upload,
        kind: Literal["guess", "ignored", "unsettled"],
        message: str,
        problem: str | None,
    ) -> None:
        self._done.add(upload)
        self.notices.append(Notice(upload.path, message, kind, self._author.id, problem or ""))
        if kind == "unsettled":
            self._open.add(problem or "")

    def _refuse(self, upload: Upload, reason: str, problem: str | None, mend: str = "") -> None:
        mend = mend or "Put a plain source file in its place"
        ignore = line(upload.path, IGNORE)
        message = f"Not graded: {reason.rstrip('.')}. {mend}, or put {ignore} under `files:` in course.yaml."
        self._note(upload, "unsettled", message, problem)

    def _load(self, upload: Upload) -> bool:
        if upload in self._done or upload.refusal or upload.kind not in (Kind.SOURCE, Kind.COMPANION):
            return False
        if upload.problem in self._context.outputs:
            return False
        try:
            # UTF-16 halves when it is normalised.
            if upload.node.size > 2 * MAX_SOURCE_BYTES + 2:
                raise Unreadable(f"it is larger than a program may be ({MAX_SOURCE_BYTES:,} bytes)")
            upload.data = self._unpacker.read(upload.node)
        except Unreadable as error:
            upload.refusal = str(error)
            return False
        if b"\0" in normalise(upload.data) or upload.data.startswith((b"{\\rtf", b"%PDF-")):
            upload.refusal = "it is named like a source, but is not plain text"
        return not upload.refusal

    def _take_outputs(self, problem: str, uploads: list[Upload]) -> None:
        expected = self._context.outputs[problem]
        found: dict[str, list[Upload]] = defaultdict(list)
        for upload in uploads:
            name = upload.name.lower()
            owners = [other for other, names in self._context.outputs.items() if name in names]
            unplaced = upload.basis in ("none", "default", "assignment") and owners == [problem]
            if name in expected and (upload.problem == problem or unplaced):
                upload.problem = problem
                found[expected[name]].append(upload)
        files, used = [], []
        for name, copies in found.items():
            best = max(map(self._precedence, copies))
            copies = [copy for copy in copies if self._precedence(copy) == best]
            try:
                digests = {
                    self._context.store.put(normalise(self._unpacker.read(copy.node))) for copy in copies
                }
            except Unreadable as error:
                self._refuse(copies[0], str(error), problem, "Put a plain file in its place")
                continue
            if len(digests) > 1:
                self._ask_which(copies, problem, f"the output {name}")
                continue
            files.append(File(name, digests.pop()))
            used.append(copies[0])
        if files:
            self._done.update(used)
            program = Program("", tuple(sorted(files, key=lambda file: file.name)), "")
            self._submit(problem, program, used)

    @staticmethod
    def _precedence(upload: Upload) -> tuple[int, str]:
        return upload.choice.strength if upload.choice else 0, upload.share.attempt

    def _ask_which(self, rivals: list[Upload], problem: str, what: str) -> None:
        for upload in rivals:
            others = [other.path for other in rivals[:4] if other is not upload][:3]
            message = (
                f"Not graded: {len(rivals)} files could be {what}; see also {', '.join(others)}. "
                f"To grade this one, put {line(upload.path, problem)} under `files:` in course.yaml."
            )
            self._note(upload, "unsettled", message, problem)

    def _take_programs(self, uploads: list[Upload]) -> None:
        by_problem: dict[str | None, list[Candidate]] = defaultdict(list)
        own = [upload for upload in uploads if not self._is_supplied(upload)]
        for candidate in find_candidates(own, self._context):
            by_problem[candidate.named_by.problem].append(candidate)
        for problem, candidates in by_problem.items():
            if problem not in self._context.wanted:
                continue
            # `totem/chores.py` with no other Totem: the file or the folder may be misnamed.
            misplaced = [
                one
                for one in candidates
                if one.named_by.basis == "file"
                and one.named_by.folder_problem in self._context.wanted
                and one.named_by.folder_problem not in by_problem
            ]
            for one in misplaced:
                upload = one.named_by
                upload.doubt = f"its name says {problem}, but its folder says {upload.folder_problem}"
                self._ask_problem(upload, [problem, upload.folder_problem or ""])
            if rest := [one for one in candidates if one not in misplaced]:
                self._choose(problem, rest)

    def _is_supplied(self, upload: Upload) -> bool:
        """Students hand back the grader that they were given; the problem's own is used instead."""
        if upload.problem is None:
            problems = list(self._context.wanted.values())
        else:
            problems = [problem] if (problem := self._context.wanted.get(upload.problem)) else []
        for problem in problems:
            if any(file.name == upload.name for grader in problem.graders.values() for file in grader.files):
                self._note(
                    upload, "ignored", f"Left out: {problem.id} brings its own {upload.name}.", problem.id
                )
                return True
        return False

    def _rank(self, candidate: Candidate, rivals: list[Candidate]) -> tuple[tuple[int, str], bool, int]:
        upload = candidate.named_by
        is_tool = not _TOOLS.isdisjoint(set(words(candidate.entry.stem)) - set(words(upload.problem or "")))
        is_labelled = upload.basis == "file" or candidate.entry.is_main
        if upload.basis in ("default", "assignment"):
            return self._precedence(upload), not is_tool, int(is_labelled)
        # In a problem's own folder, `main` or the problem's name marks the program among its scratch files.
        outshone = not is_labelled and any(
            other.entry.place == candidate.entry.place
            and (other.entry.is_main or other.entry.stem == upload.problem)
            for other in rivals
        )
        return self._precedence(upload), not is_tool, 1 if outshone else 2

    def _choose(self, problem: str, candidates: list[Candidate]) -> None:
        ranks = {candidate: self._rank(candidate, candidates) for candidate in candidates}
        top = max(ranks.values())
        distinct: dict[object, Candidate] = {}
        for one in sorted(candidates, key=lambda one: len(one.entry.upload.path)):
            if ranks[one] == top:
                contents = frozenset(normalise(member.upload.data) for member in one.members)
                distinct.setdefault((one.entry.language, contents), one)
        if len(distinct) > 1:
            self._ask_which(
                [one.entry.upload for one in distinct.values()], problem, f"the solution of {problem}"
            )
            return
        (best,) = distinct.values()
        entry = best.entry.upload
        try:
            names = file_names(best, problem)
            contents_by_name = {name: member.upload.data for name, member in names.items()}
            program = self._context.languages.program(
                contents_by_name, self._context.store, language=best.entry.language, entry=next(iter(names))
            )
        except DuplicateFile as error:
            self._refuse(error.upload, str(error), problem, "Remove one of them")
            return
        except ProgramError as error:
            self._refuse(entry, str(error), problem, "Mend the upload")
            return
        self._submit(problem, program, [member.upload for member in best.members])
        self._explain(best, problem)
        for other in candidates:
            if other.entry.upload not in self._done:
                reason = "it is the same as" if ranks[other] == top else self._why_beaten(ranks[other], top)
                self._note(other.entry.upload, "ignored", f"Left out: {reason} {entry.path}.", problem)

    @staticmethod
    def _why_beaten(rank: tuple[tuple[int, str], bool, int], top: tuple[tuple[int, str], bool, int]) -> str:
        if rank[0][0] < top[0][0]:
            return "course.yaml chooses"
        return "a later attempt holds" if rank[0] < top[0] else "by its name, the solution is"

    def _submit(self, problem: str, program: Program, uploads: list[Upload]) -> None:
        first = uploads[0]
        source = first.path if program.language else first.path.rpartition("/")[0] or first.path
        late = any(upload.share.late for upload in uploads)
        self.submissions[problem] = Submission(self._author, problem, source, program, late)
        self._graded[problem] = first
        self._done.update(uploads)

    def _explain(self, candidate: Candidate, problem: str) -> None:
        """A notice for whatever was not laid out as `<problem>.<ext>` or `<problem>/`."""
        entry, named = candidate.entry.upload, candidate.named_by
        guesses = list(entry.guesses)
        in_own_folder = entry.folders[:1] == (problem,)
        is_told = named.basis == "choice" or (self._context.only and not entry.stem)
        if not (is_told or in_own_folder or entry.name == problem + entry.extension):
            guesses.append(_BASES[named.basis] if named is entry else f"it uses {named.name}")
        inner = entry.path.removeprefix(entry.share.node.path)
        if entry.share.node.is_archive or any(is_archive(part) for part in inner.split("/")[:-1]):
            guesses.append("it was found inside an archive")
        elif entry.folders and not in_own_folder and named.basis != "choice":
            guesses.append(f"it was found in {'/'.join(entry.folders)}/")
        if len(candidate.members) > 1 and not in_own_folder:
            others = [member.upload.name for member in candidate.members[1:]]
            listed = ", ".join(others) if len(others) <= 5 else count(len(others), "other file")
            guesses.append(f"it is built with {listed}")
        if guesses:
            self._note(entry, "guess", f"Graded as {problem}: {'; '.join(guesses)}.", problem)

    def _missing(self) -> list[str]:
        return [problem for problem in self._context.wanted if problem not in self.submissions]

    def _ask_problem(self, upload: Upload, likely: list[str]) -> None:
        lines = " or ".join(line(upload.path, problem) for problem in [*likely[:3], IGNORE])
        more = f" The other problems are {', '.join(likely[3:])}." if likely[3:] else ""
        reason = upload.doubt or "its name matches no problem"
        self._note(upload, "unsettled", f"Not graded: {reason}. {_SETTLE} {lines}.{more}", None)

    def _account_for(self, upload: Upload) -> None:
        """The notice for a file that no submission holds."""
        problem, context = upload.problem, self._context
        if problem is not None and problem not in context.wanted:
            self._elsewhere = True
            self._note(upload, "ignored", f"Left out: it is for {problem}, which is not being graded.", None)
        elif not self._matters(upload):
            self._note(upload, "ignored", f"Left out: {self._obstacle(upload)}.", problem)
        elif upload.kind == Kind.SOURCE and not upload.refusal and problem is None:
            self._ask_problem(
                upload, difflib.get_close_matches(upload.stem.lower(), self._missing(), 1000, 0)
            )
        else:
            self._refuse(upload, self._obstacle(upload), problem, self._mend(upload))

    def _matters(self, upload: Upload) -> bool:
        """Whether leaving it out could cost the author points."""
        problem = upload.problem
        is_work = upload.kind.may_be_work or bool(upload.refusal)
        if problem is None:
            nothing_yet = not (self.submissions or self._open or self._elsewhere)
            return bool(self._missing()) and (is_work or nothing_yet)
        graded = self._graded.get(problem)
        if graded is None:
            if upload.kind in (Kind.SOURCE, Kind.COMPANION) and not upload.refusal and problem in self._open:
                return False
            is_named = upload.basis in ("file", "folder", "choice")
            return is_work or not (
                problem in self._open or "" in self._open or (self._elsewhere and not is_named)
            )
        if self._precedence(upload) < self._precedence(graded):
            return False
        if problem in self._context.outputs:
            incomplete = len(self.submissions[problem].program.files) < len(
                self._context.wanted[problem].tests
            )
            is_output = upload.name.lower() in self._context.outputs[problem]
            looks_so = (
                upload.name.lower().endswith((".out", ".txt", ".ans")) or upload.kind == Kind.FOREIGN_ARCHIVE
            )
            return incomplete and not is_output and (looks_so or bool(upload.refusal))
        if self._precedence(upload) > self._precedence(graded):
            return is_work
        if upload.refusal and upload.kind in (Kind.SOURCE, Kind.COMPANION):
            return upload.basis in ("file", "folder") or graded.basis != "file"
        return is_work and upload.kind != Kind.SOURCE and (upload.basis == "file" or not upload.stem)

    def _obstacle(self, upload: Upload) -> str:
        extension = upload.extension
        if upload.refusal:
            return upload.refusal
        if upload.kind == Kind.FOREIGN_ARCHIVE:
            return f"{extension} archives cannot be opened, only zips and tarballs"
        if outputs := self._context.outputs.get(upload.problem or ""):
            if upload.name.lower() in outputs:
                return "another copy of this output counts"
            return f"{upload.problem} takes output files, named like {next(iter(outputs.values()))}"
        if upload.kind == Kind.FOREIGN_SOURCE:
            return f"no language here has the extension {extension}"
        if upload.kind == Kind.SOURCE and upload.problem is None:
            return "its name matches no problem, and the author has a submission for each"
        return "it is not a source file" if upload.kind == Kind.OTHER else "no graded program uses it"

    def _mend(self, upload: Upload) -> str:
        if upload.problem in self._context.outputs:
            return "Rename or replace it"
        if upload.refusal:
            return ""
        if upload.kind == Kind.FOREIGN_ARCHIVE:
            return "Unpack it and put its files in its place"
        if upload.kind == Kind.FOREIGN_SOURCE:
            return "Add the language, ask for another upload"
        example = line(upload.path, f"{upload.problem or self._missing()[0]}.py")
        return f"If it holds a source as plain text, name its problem and language as in {example}"

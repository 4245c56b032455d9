"""One author's files as a flat list, with archives opened and each file's problem worked out."""

from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from posixpath import splitext
from typing import Literal

from judge.intake import limits
from judge.intake.authors import AuthorWork
from judge.intake.choices import IGNORE, Choice, ignored_by_teacher
from judge.intake.context import Context
from judge.intake.file_kinds import FileKind, kind_of, source_name, stem_of
from judge.intake.handin import Handin
from judge.intake.tree import Node, Unreadable, open_archive
from judge.model.job import MIB
from judge.model.submission import IGNORED_BY_TEACHER, Notice

Basis = Literal["choice", "file", "folder", "assignment", "default", "none"]
UNNUMBERED = -1


@dataclass(eq=False)
class Upload:
    """One file of one author."""

    node: Node
    handin: Handin
    folders: tuple[str, ...]  # the author's own folders and archives around it
    name: str  # the author's own name for it; an extension alone if the platform dropped that
    kind: FileKind
    stem: str = ""
    refusal: str = ""
    problem: str | None = None
    basis: Basis = "none"  # how the problem was found
    doubt: str = ""  # why the problem is not known
    folder_problem: str | None = None  # of the innermost folder that is named for one
    choice: Choice | None = None
    guesses: list[str] = field(default_factory=list)
    data: bytes = b""  # of sources and companions
    folder_number: int = UNNUMBERED  # of the attempt that it lies in, under an `attempts` rule

    @property
    def path(self) -> str:
        return self.node.path or self.node.name

    @property
    def may_be_work(self) -> bool:
        return self.kind.may_be_work or bool(self.refusal)

    @property
    def attempt(self) -> tuple[str, int]:
        return self.handin.attempt, self.folder_number

    @property
    def precedence(self) -> tuple[int, tuple[str, int]]:
        """The teacher's choice beats a later attempt, which beats an earlier one."""
        return self.choice.strength if self.choice else 0, self.attempt

    @property
    def extension(self) -> str:
        return splitext(f"_{self.name}")[1].lower()


class _TooManyFiles(Exception):
    pass


class Unpacker:
    """Lists one author's files as `uploads`, opening archives within the limits."""

    def __init__(self, context: Context, person: AuthorWork, opened: ExitStack) -> None:
        self._context, self._author_id, self._opened = context, person.author.id, opened
        self._bytes = self._nodes = 0
        self.uploads: list[Upload] = []
        self.notices: list[Notice] = []
        has_files = not all(handin.skip for handin in person.handins)
        for handin in person.handins:
            if not handin.skip:
                self._add(handin)
            elif has_files:
                message = f"Left out: {handin.skip}."
                self.notices.append(
                    Notice(handin.node.path, message, "ignored", self._author_id, code="not-used")
                )
            else:
                self._keep(handin.node, handin, (), "", f"{handin.skip}, and no file came with it")

    def _add(self, handin: Handin) -> None:
        kept = len(self.uploads), len(self.notices), self._nodes
        try:
            self._walk(handin.node, handin, handin.folders, handin.name, 0, 0)
        except _TooManyFiles:
            del self.uploads[kept[0] :], self.notices[kept[1] :]
            self._nodes = kept[2]
            reason = f"the student handed in more than {limits.MAX_AUTHOR_FILES:,} files and folders"
            self._keep(handin.node, handin, (), handin.name, reason)

    def read(self, node: Node) -> bytes:
        self._spend(node)
        return node.read()

    def _spend(self, node: Node) -> None:
        if self._bytes + min(node.size, limits.MAX_FILE_BYTES) > limits.MAX_AUTHOR_BYTES:
            raise Unreadable(f"the student's files unpack to more than {limits.MAX_AUTHOR_BYTES // MIB} MB")
        self._bytes += node.size if node.size <= limits.MAX_FILE_BYTES else 0

    def _leave_out(self, node: Node, why: Notice) -> None:
        self.notices.append(replace(why, path=node.path, author_id=self._author_id))

    def _open(self, node: Node, nesting: int) -> Node:
        if nesting >= limits.MAX_NESTING:
            raise Unreadable(f"archives are nested more than {limits.MAX_NESTING} deep")
        self._spend(node)
        try:
            folder = open_archive(node, self._opened)
        except Unreadable:
            self._bytes += limits.MAX_FILE_BYTES // 2  # finding that out may have taken much unpacking
            raise
        self._bytes += folder.size
        return folder

    def _why_unwanted(self, node: Node, depth: int, inherited: Notice | None) -> Notice | None:
        choice = self._context.choices.find(node.path)
        if choice and choice.problem == IGNORE:
            return ignored_by_teacher(node.path)
        if choice and choice.is_path:
            return None
        # A name that is an extension alone is not a hidden file.
        is_clutter = depth > 0 and self._context.is_clutter(node)
        return inherited or (self._context.clutter_notice(node) if is_clutter else None)

    def _misplaced_sources(self, node: Node) -> list[Node]:
        """A virtual environment has no source at its top, but beginners save theirs there."""
        children = node.children if node.name.lower() in ("venv", ".venv") else []
        return [child for child in children if self._context.kind(child) == FileKind.SOURCE]

    def _walk(
        self,
        node: Node,
        handin: Handin,
        folders: tuple[str, ...],
        name: str,
        depth: int,
        nesting: int,
        unwanted: Notice | None = None,
    ) -> None:
        """With `unwanted`, all that lies here gets that notice, except files that course.yaml asks for."""
        self._nodes += 1
        unwanted = self._why_unwanted(node, depth, unwanted)
        code = unwanted.code if unwanted else ""
        if self._nodes > limits.MAX_AUTHOR_FILES and code != IGNORED_BY_TEACHER:
            raise _TooManyFiles
        misplaced = self._misplaced_sources(node) if code == "clutter" else []
        if unwanted and not misplaced and not self._context.choices.asks_for_file_in(node.path):
            return self._leave_out(node, unwanted)
        if not (node.is_folder or node.is_archive):
            return self._keep(node, handin, folders, name, node.refusal)
        try:
            folder = node if node.is_folder else self._open(node, nesting)
        except Unreadable as error:
            return self._keep(node, handin, folders, name, str(error))
        if depth >= limits.MAX_DEPTH:
            return self._keep(
                node, handin, folders, name, f"folders are nested more than {limits.MAX_DEPTH} deep"
            )
        if not folder.children and folder.refusal:
            return self._keep(node, handin, folders, name, folder.refusal)
        if not folder.children:
            return self._leave_out(node, Notice(node.path, "Left out: it is empty.", "ignored", code="empty"))
        self.notices += [
            Notice(node.path or node.name, text, "guess", self._author_id, code="encoding")
            for text in folder.guesses
        ]
        own_name = name if node.is_folder else self._stem(name)
        inside = (*folders, own_name) if own_name else folders
        for child in folder.children:
            inherited = None if child in misplaced else unwanted
            self._walk(child, handin, inside, child.name, depth + 1, nesting + node.is_archive, inherited)
        return None

    def _stem(self, name: str) -> str:
        return stem_of(f"_{name}", self._context.languages)[1:]

    def _keep(self, node: Node, handin: Handin, folders: tuple[str, ...], name: str, refusal: str) -> None:
        languages = self._context.languages
        choice = self._context.choices.nearest(node.path or node.name)
        if choice and choice.problem == IGNORE:
            return self._leave_out(node, ignored_by_teacher(node.path))
        stem = name if node.is_folder else self._stem(name)
        own = source_name(f"_{name}", languages)[1:]
        if choice and choice.extension:
            own = stem + choice.extension
        kind = FileKind.OTHER if node.is_folder else kind_of(f"_{own}", languages)
        upload = Upload(
            node, handin, folders, own, kind, stem, refusal, choice=choice, guesses=list(node.guesses)
        )
        if own != name and not (choice and choice.extension):
            upload.guesses.append(f"it was read as a {upload.extension} file")
        _assign(upload, self._context)
        if self._context.attempts:
            numbers = map(self._context.names.attempt_in, folders)
            upload.folder_number = next((each for each in numbers if each is not None), UNNUMBERED)
        self.uploads.append(upload)
        return None


def _assign(upload: Upload, context: Context) -> None:
    """The teacher's choice decides, else the innermost file or folder that is named after a problem."""
    in_folders = [
        named for folder in reversed(upload.folders) if (named := context.names.find(folder)).problems
    ]
    if in_folders and len(in_folders[0].problems) == 1:
        upload.folder_problem = in_folders[0].problems[0]
    in_name = context.names.find(upload.stem).problems
    in_title = context.names.find(upload.handin.assignment).problems
    if upload.choice:
        upload.problem, upload.basis = upload.choice.problem, "choice"
    elif len(in_name) == 1:
        upload.problem, upload.basis = in_name[0], "file"
    elif upload.folder_problem:
        upload.problem, upload.basis = upload.folder_problem, "folder"
    elif in_name and context.default not in in_name:
        upload.doubt = f"its name matches more than one problem: {' and '.join(in_name)}"
    elif context.default:
        upload.problem, upload.basis = context.default, "default"
    elif len(in_title) == 1:
        upload.problem, upload.basis = in_title[0], "assignment"

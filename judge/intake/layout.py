"""Finds the authors in a PATH: a platform's download, a class, a flat folder or one author's folder."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from judge.base.archives import is_archive
from judge.base.text import count
from judge.intake import limits
from judge.intake.choices import IGNORE, ignored_by_teacher
from judge.intake.context import Context
from judge.intake.file_kinds import FileKind
from judge.intake.handin import Handin
from judge.intake.platforms import PLATFORMS
from judge.intake.problem_names import without_copy_mark
from judge.intake.tree import Node, Unreadable, open_archive
from judge.model.submission import Author, Notice

# Folders of a project, which are nobody's name.
_PROJECT_FOLDERS = {
    *("src", "source", "sources", "code", "lib", "include", "bin", "obj", "build", "out", "target"),
    *("test", "tests", "old", "backup", "docs"),
}


@dataclass
class Layout:
    """What was found in one PATH."""

    handins: list[Handin] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def _plain_author(name: str) -> Author:
    return Author(name, name, folder=name)


def _extension(node: Node, stem: str) -> str:
    return "" if node.is_folder else node.name.removeprefix(stem)


class LayoutFinder:
    def __init__(self, context: Context, opened: ExitStack) -> None:
        self._context = context
        self._opened = opened

    def of_file(self, node: Node, parent: str) -> Layout:
        """The author of a single file is its folder's name or, with --problem, the file's own name."""
        stem = self._context.stem(node)
        if download := self._as_download(Node(parent, node.path), [node]):
            return download
        if handins := self._find_handins(Node(parent, ""), [Node(parent, "", lister=lambda: [node])])[1]:
            return Layout([replace(handins[0], node=node, name=node.name)])
        if self._context.only and not self._is_own_work(node):
            return Layout([Handin(_plain_author(stem), node, _extension(node, stem))])
        return Layout([Handin(_plain_author(parent or stem), node, node.name)])

    def of_folder(self, folder: Node, depth: int = 0) -> Layout:
        entries = [node for node in folder.children if not self._context.is_clutter(node)]
        layout = self._as_download(folder, entries)
        if layout is None and (handins := self._find_handins(folder, [folder])[1]):
            return Layout(handins)  # one author's folder out of a download
        layout = layout or self._inside_wrapper(folder, entries, depth) or self._as_downloads(entries, depth)
        if layout is None and self._is_one_author(entries):
            name = self._context.stem(folder, as_file=is_archive(folder.name))
            return Layout([Handin(_plain_author(name), folder)])
        layout = layout or self._as_class(entries)
        layout.notices += [
            Notice(folder.path or folder.name, text, "guess", code="encoding") for text in folder.guesses
        ]
        layout.notices += map(self._context.clutter_notice, filter(self._context.is_clutter, folder.children))
        return layout

    def _find_handins(self, folder: Node, entries: list[Node]) -> tuple[str, list[Handin]]:
        claims = ((platform, find_handins(folder, entries)) for platform, find_handins in PLATFORMS.items())
        return next((found for found in claims if found[1]), ("", []))

    def _as_download(self, folder: Node, entries: list[Node]) -> Layout | None:
        platform, handins = self._find_handins(folder, entries)
        if not handins:
            return None
        claimed = {
            path for handin in handins for path in (handin.node.path, handin.node.path.rpartition("/")[0])
        }
        layout = self._as_class([node for node in entries if node.path not in claimed], flat=False)
        for handin in layout.handins:
            message = (
                f"Not named as {platform} names its files, so taken for the work of '{handin.author.name}'."
            )
            layout.notices.append(
                Notice(handin.node.path, message, "guess", handin.author.id, code="author-guessed")
            )
        authors = count(len({handin.author.id for handin in handins}), "author")
        message = f"Read as a download from {platform}, with {authors}."
        found = Notice(folder.path or folder.name, message, "guess", code="platform")
        return Layout(handins + layout.handins, [found, *layout.notices])

    def _as_downloads(self, entries: list[Node], depth: int) -> Layout | None:
        """A folder that holds nothing but downloads, such as one for each problem."""
        work = [node for node in entries if self._may_be_work(node)]
        if not work or depth > 0:
            return None
        layout = self._as_class([node for node in entries if not self._may_be_work(node)], flat=False)
        for node in work:
            try:
                folder = open_archive(node, self._opened) if node.is_archive else node
            except Unreadable:
                return None
            inside = [child for child in folder.children if not self._context.is_clutter(child)]
            if len({handin.author.id for handin in self._find_handins(folder, inside)[1]}) < 2:
                return None
            download = self.of_folder(folder, depth + 1)
            layout.handins += download.handins
            layout.notices += download.notices
        return layout

    def _inside_wrapper(self, folder: Node, entries: list[Node], depth: int) -> Layout | None:
        """If the folder holds just one folder or archive, the class may be inside that one."""
        work = [node for node in entries if self._may_be_work(node)]
        if len(work) != 1 or depth >= limits.MAX_NESTING or not self._may_be_author(inner := work[0]):
            return None
        try:
            inner = open_archive(inner, self._opened) if inner.is_archive else inner
        except Unreadable:
            return None
        layout = self.of_folder(inner, depth + 1)
        # Zipping a folder wraps it. On the disk, a lone folder is an author unless it is plainly a class.
        is_zipped = depth == 0 and is_archive(folder.name)
        if not (is_zipped or self._is_plainly_a_class(layout)):
            return None
        layout.notices += self._as_class(
            [node for node in entries if node is not work[0]], flat=False
        ).notices
        return layout

    def _is_plainly_a_class(self, layout: Layout) -> bool:
        if any(handin.author.platform for handin in layout.handins):
            return True
        solvers = Counter(
            problem
            for handin in layout.handins
            for problem in {name for node in handin.node.children for name in self._named(node)}
        )
        return max(solvers.values(), default=0) > 1

    def _named(self, node: Node) -> tuple[str, ...]:
        return self._context.names.find(self._context.stem(node)).problems

    def _may_be_work(self, node: Node) -> bool:
        if node.is_folder or node.refusal:
            return True
        return self._context.kind(node).may_be_work or self._context.is_output(node)

    def _is_own_work(self, node: Node) -> bool:
        """Whether its name is that of a piece of work (`totem`, `main`, `src`) rather than of an author."""
        stem = self._context.stem(node)
        if self._context.names.find(stem).exact or self._context.is_output(node):
            return True
        if node.is_folder or node.is_archive:
            return stem.lower() in _PROJECT_FOLDERS
        return without_copy_mark(stem).lower() == "main"

    def _may_be_author(self, node: Node) -> bool:
        packed = self._context.kind(node) in (FileKind.ARCHIVE, FileKind.FOREIGN_ARCHIVE)
        return (node.is_folder or packed) and not self._is_own_work(node)

    def _is_one_author(self, entries: list[Node]) -> bool:
        work = [node for node in entries if self._may_be_work(node)]
        if self._context.only:
            own = sum(map(self._is_own_work, work))
            has_header = any(self._context.kind(node) == FileKind.COMPANION for node in entries)
            return 2 * own > len(work) or (own > 0 and has_header and not any(map(self._may_be_author, work)))
        authors = sum(map(self._may_be_author, work))
        own = sum(
            self._is_own_work(node) or (not self._may_be_author(node) and bool(self._named(node)))
            for node in work
        )
        return bool(work) and authors <= min(own, 2)

    def _as_class(self, entries: list[Node], flat: bool = True) -> Layout:
        """Each folder or archive is an author; with --problem, each source too."""
        context, layout = self._context, Layout()
        flat = flat and context.only is not None

        def is_author(node: Node) -> bool:
            kind = context.kind(node)
            if node.is_folder or kind in (FileKind.ARCHIVE, FileKind.FOREIGN_ARCHIVE):
                return True
            return (flat and kind.may_be_work) or (bool(node.refusal) and "." not in node.name)

        choices = {node: choice for node in entries if (choice := context.choices.find(node.path))}
        ignored = (node for node, choice in choices.items() if choice.problem == IGNORE)
        dropped = {node for node in ignored if not context.choices.asks_for_file_in(node.path)}
        chosen = {node for node, choice in choices.items() if choice.extension or self._may_be_work(node)}
        authors = {
            context.stem(node)
            for node in entries
            if node not in dropped and (is_author(node) or node in chosen)
        }
        for node in entries:
            stem = context.stem(node)
            if node in dropped:
                layout.notices.append(ignored_by_teacher(node.path))
            elif is_author(node) or node in chosen or (flat and stem in authors):
                layout.handins.append(Handin(_plain_author(stem), node, _extension(node, stem)))
            else:
                layout.notices.append(context.no_author_notice(node))
        return layout

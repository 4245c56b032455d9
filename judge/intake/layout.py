"""Finds the authors in a PATH: a platform's download, a class, a flat folder or one author's folder."""

import functools
import string
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from itertools import accumulate

from judge.base.archives import is_archive
from judge.base.text import count
from judge.intake import limits
from judge.intake.choices import IGNORE, ignored_by_teacher
from judge.intake.context import Context
from judge.intake.file_kinds import FileKind
from judge.intake.handin import Handin, Layout
from judge.intake.people import PROJECT_FOLDERS, is_personal, solvers
from judge.intake.platforms import PLATFORMS, ilias
from judge.intake.problem_names import without_copy_mark
from judge.intake.tree import Node, Unreadable, open_archive
from judge.languages.outline import is_main
from judge.model.submission import Author, Notice

_MAX_DEPTH = 6  # of the folders around a class
_SECTIONS_TRIED = 5
_FLAT_CLASS = 6  # fewer lone sources may well be one student's drafts


def _plain_author(name: str) -> Author:
    return Author(name, name, folder=name)


def _extension(node: Node, stem: str) -> str:
    return "" if node.is_folder else node.name.removeprefix(stem)


def of_one_author(root: Node, name: str) -> Layout:
    return Layout([Handin(_plain_author(name), root, "" if root.is_folder else root.name)])


def _endings(names: list[str]) -> list[str]:
    """The numbers of `Aufgabe1` and `Aufgabe2`. Names that differ in more than a number stay whole."""
    words = {name.rstrip(string.digits) for name in names}
    return (
        [name.removeprefix(*words).lstrip("0") for name in names] if len(words) == 1 < len(names) else names
    )


def _joined(sections: dict[str, Layout], is_personal: Callable[[str], bool]) -> Layout | None:
    """One name in two groups is two students, and in two problems' folders it is one."""
    groups = {
        name: layout for name, layout in sections.items() if is_personal(name) and not layout.is_download
    }
    plain = [{one.author for one in layout.handins if not one.author.platform} for layout in groups.values()]
    endings = Counter(ending for authors in plain for ending in _endings([one.id for one in authors]))
    if 2 * sum(n for n in endings.values() if n > 1) > endings.total():
        return None  # these are students, whose folders are named or numbered after the same exercises
    times = Counter(author for authors in plain for author in authors)
    whole = Layout(is_class=True, is_download=any(layout.is_download for layout in sections.values()))
    for name, layout in sections.items():
        namesakes = [author for author in times if times[author] > 1 and name in groups]
        renamed = {author.id: _plain_author(f"{author.id} ({name})") for author in namesakes}
        whole.handins += [
            replace(one, author=renamed.get(one.author.id, one.author)) for one in layout.handins
        ]
        whole.notices += layout.notices
    return whole


class LayoutFinder:
    def __init__(self, context: Context, opened: ExitStack, nesting: int = 0) -> None:
        """`nesting` counts the archives that were opened on the way to the folders that it will be given."""
        self._context, self._opened, self._nesting = context, opened, nesting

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
            return Layout(handins, is_class=True)  # one author's folder out of a download
        layout = layout or self._inside_wrapper(folder, entries, depth) or self._as_sections(entries, depth)
        if layout is None and self._is_one_author(entries):
            name = self._context.stem(folder, as_file=is_archive(folder.name))
            return Layout([Handin(_plain_author(name), folder)], self._about_parts(entries, name))
        layout = layout or self._as_class(entries, flat=bool(self._context.only))
        layout.notices += self._about(folder)
        return layout

    def _find_handins(self, folder: Node, entries: list[Node]) -> tuple[str, list[Handin]]:
        claims = ((platform, find_handins(folder, entries)) for platform, find_handins in PLATFORMS.items())
        return next((found for found in claims if found[1]), ("", []))

    def _as_download(self, folder: Node, entries: list[Node]) -> Layout | None:
        platform, handins = self._find_handins(folder, entries)
        if not handins:
            return None
        claimed = {path for one in handins for path in accumulate(one.node.path.split("/"), "{}/{}".format)}
        layout = self._as_class([node for node in entries if node.path not in claimed], flat=False)
        for handin in layout.handins:
            message = (
                f"The name is not in {platform}'s usual form, so this is treated as the work of "
                f"'{handin.author.name}'."
            )
            layout.notices.append(
                Notice(handin.node.path, message, "guess", handin.author.id, code="author-guessed")
            )
        authors = count(len({handin.author.id for handin in handins}), "student")
        message = f"Read as a download from {platform}, with {authors}."
        found = Notice(folder.path or folder.name, message, "guess", code="platform")
        return Layout(handins + layout.handins, [found, *layout.notices], is_class=True, is_download=True)

    def _inside(self, node: Node, depth: int) -> Layout | None:
        """The layout of a folder or an archive that may be a class of its own."""
        can_open = node.is_folder or (node.is_archive and self._nesting < limits.MAX_NESTING)
        if depth >= _MAX_DEPTH or not can_open or ilias.is_team(node):
            return None
        try:
            folder = open_archive(node, self._opened) if node.is_archive else node
        except Unreadable:
            return None
        finder = LayoutFinder(self._context, self._opened, self._nesting + node.is_archive)
        layout = finder.of_folder(folder, depth + 1)
        if not layout.is_class:
            layout = self._as_plain_class(node, folder) or layout
        if layout.is_class and self._named(node):
            name = self._context.stem(node)
            layout.handins = [
                one if one.author.platform else replace(one, folders=(name, *one.folders))
                for one in layout.handins
            ]
        return layout

    def _as_plain_class(self, node: Node, folder: Node) -> Layout | None:
        """The folder as a class, if several that are named like people each solve the same problem."""
        context = self._context
        entries = [child for child in folder.children if not context.is_clutter(child)]
        work = [one for one in entries if self._may_be_work(one)]
        people = [one for one in work if is_personal(context.stem(one), context)]
        folders = [one for one in people if self._may_be_author(one)]
        is_flat = bool(context.only or context.names.find(context.stem(node)).exact)
        by_name = Counter(
            name for one in folders for name in {n for c in one.children for n in self._named(c)}
        )
        # `main.py` comes first, so that what it imports counts as nobody's program.
        main_first = sorted(work, key=set(people).__contains__)
        if not (
            max(by_name.values(), default=0) > 1
            or (len(folders) > 1 and solvers(folders, context) > 1)
            or (is_flat and len(people) >= _FLAT_CLASS and solvers(main_first, context) >= _FLAT_CLASS)
        ):
            return None
        found = self._as_class(entries, flat=is_flat)
        found.notices += self._about(folder)
        authors = count(len({handin.author.id for handin in found.handins}), "student")
        message = (
            f"Read as a class, with {authors}. If it is one student's work, grade it with --author NAME."
        )
        found.notices.insert(0, Notice(node.path, message, "guess", code="class-guessed"))
        return replace(found, is_class=True)

    def _inside_wrapper(self, folder: Node, entries: list[Node], depth: int) -> Layout | None:
        """If the folder holds just one folder or archive, the class may be inside that one."""
        work = [node for node in entries if self._may_be_work(node)]
        if len(work) != 1 or (layout := self._inside(work[0], depth)) is None:
            return None
        # Zipping a folder wraps it. On the disk, a lone folder is an author unless it is plainly a class.
        is_zipped = depth == 0 and is_archive(folder.name) and self._may_be_author(work[0])
        if not (is_zipped or layout.is_class):
            return None
        layout.notices += self._as_class(
            [node for node in entries if node is not work[0]], flat=False
        ).notices
        return layout

    def _as_sections(self, entries: list[Node], depth: int) -> Layout | None:
        """Several classes side by side: a download or a folder for each problem, or one for each group."""
        work = [node for node in entries if self._may_be_work(node)]
        if len(work) < 2 or self._nesting:
            return None
        inside = functools.cache(lambda node: self._inside(node, depth) or Layout())
        # In an ordinary class only the first few students are looked at.
        tried = [inside(node) for node in work[:_SECTIONS_TRIED]]
        classes = [layout for layout in tried if len({one.author.id for one in layout.handins}) > 1]
        are_most = 2 * sum(layout.is_class for layout in classes) > len(tried)
        if not (are_most or any(layout.is_download for layout in classes)):
            return None
        sections = [
            node for node in work if inside(node).is_class or (are_most and self._has_one(node, inside(node)))
        ]
        layout = _joined(
            {node.name: inside(node) for node in sections},
            lambda name: is_personal(name, self._context),
        )
        if layout:
            rest = self._as_class([node for node in entries if node not in sections], flat=False)
            layout.handins += rest.handins
            layout.notices += rest.notices
        return layout

    def _has_one(self, section: Node, layout: Layout) -> bool:
        """Whether a section that is too small to be plainly a class still holds nothing but students."""
        return bool(layout.handins) and all(
            one.node.path != section.path
            and self._may_be_author(one.node)
            and is_personal(one.author.id, self._context)
            for one in layout.handins
        )

    def _about(self, folder: Node) -> list[Notice]:
        """What there is to say of a class's own folder."""
        path = folder.path or folder.name
        clutter = filter(self._context.is_clutter, folder.children)
        guesses = [Notice(path, text, "guess", code="encoding") for text in folder.guesses]
        return [*guesses, *map(self._context.clutter_notice, clutter)]

    def _about_parts(self, entries: list[Node], author: str) -> list[Notice]:
        """`project1` and `project2` are taken for one student's, but may be two students'."""
        parts = [node for node in entries if self._may_be_author(node)]
        if len(parts) < 2:
            return []
        message = (
            f"Read as the work of one student, '{author}'. If {parts[0].name} and {parts[1].name} belong to "
            "different students, name each student's folder in your `judge grade` command."
        )
        return [Notice(author, message, "guess", code="author-guessed")]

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
            return stem.lower() in PROJECT_FOLDERS
        return is_main(without_copy_mark(stem) + _extension(node, stem))

    def _may_be_author(self, node: Node) -> bool:
        packed = self._context.kind(node) in (FileKind.ARCHIVE, FileKind.FOREIGN_ARCHIVE)
        return (node.is_folder or packed) and not self._is_own_work(node)

    def _is_one_author(self, entries: list[Node]) -> bool:
        work = [node for node in entries if self._may_be_work(node)]
        if len(work) > 1 and self._are_parts(work):
            return True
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

    def _are_parts(self, work: list[Node]) -> bool:
        """Whether `part1` and `part2`, or `Main.java` and `Adder.java`, hold no two rival programs."""
        context = self._context
        if all(node.is_folder and not is_personal(node.name, context) for node in work):
            return not all(map(self._is_own_work, work)) and solvers(work, context) < 2
        is_flat = context.only and not any(map(self._may_be_author, work))
        return bool(is_flat and any(map(self._is_own_work, work))) and solvers(work, context) == 1

    def _as_class(self, entries: list[Node], flat: bool) -> Layout:
        """Each folder or archive is an author. If `flat`, so is each source."""
        context, layout = self._context, Layout()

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

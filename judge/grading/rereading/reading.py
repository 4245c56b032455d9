"""Which of an author's files are built, and how that changes after an error.

The file that starts the program never changes, and scores play no part. So a reading completes one
solution, and never picks the better of two.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename, dirname, join, normpath, splitext

from judge.base.encoding import decode
from judge.grading.rereading.errors import Errors
from judge.languages.definition import Language
from judge.languages.outline import Outline, is_main, is_test, needs_start
from judge.languages.sources import is_source
from judge.model.submission import OwnFile
from judge.store import Store


class InDoubt(Exception):
    """Only the teacher can tell. `reason` completes "Not graded: ..."."""

    def __init__(self, reason: str, files: Iterable["Part"], *, are_programs: bool = False) -> None:
        self.reason, self.are_programs = reason, are_programs
        self.paths = sorted(part.file.path for part in files)


@dataclass(eq=False)
class Part:
    file: OwnFile
    language: Language
    store: Store
    built_as: str  # empty while it is left out
    was_asked_for: bool = False  # an error named it, or something in it

    @cached_property
    def data(self) -> bytes:
        return self.store.read(self.file.digest)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.language, decode(self.data))

    @property
    def name(self) -> str:
        return basename(self.file.name)

    @property
    def stem(self) -> str:
        return splitext(self.name)[0]

    @property
    def is_source(self) -> bool:
        return is_source(self.language, self.name)

    @property
    def is_foreign(self) -> bool:
        """Such as a C source beside a C++ program."""
        extension = splitext(self.name)[1].lower()
        return not self.is_source and extension not in map(str.lower, self.language.companions)

    @property
    def starts(self) -> bool:
        return self.is_source and needs_start(self.language) and self.outline.starts

    def defines(self, symbol: str) -> bool:
        """Of `space::List::add`, a file shows `List::add` or `add`."""
        names = symbol.split("::")
        return not self.outline.defined.isdisjoint(("::".join(names[-2:]), names[-1]))


def _distinct(parts: Iterable[Part]) -> list[Part]:
    """Copies count as one, and a file of this problem beats those of others."""
    found = list({part.file.digest: part for part in reversed(list(parts))}.values())
    return [part for part in found if not part.file.for_other_problem] or found


def _used(names: Iterable[str], users: Iterable[Part]) -> set[str]:
    words = {word for user in users for word in user.outline.words}
    return {name for name in names if words.issuperset(name.replace("~", "").split("::"))}


class Reading:
    def __init__(self, parts: list[Part], entry: Part, problem: str, has_grader: bool) -> None:
        self.parts, self.entry, self._problem, self._has_grader = parts, entry, problem, has_grader
        self._language = entry.language
        self._links = "{sources}" in self._language.compile  # else the entry pulls in what it needs
        self._placed: dict[str, list[Part]] = {}  # by the name that was not found

    @property
    def built(self) -> list[Part]:
        return [part for part in self.parts if part.built_as]

    @property
    def _left_out(self) -> list[Part]:
        return [part for part in self.parts if not part.built_as]

    def change(self, errors: Errors) -> bool:
        """Whether other files, or other places for them, may mend these errors."""
        unneeded = self._unneeded() if errors.is_build and self._links else []
        blamed = [part for part in unneeded if self._is_blamed(part, errors)]
        if blamed:
            return self._drop([*blamed, *(part for part in unneeded if is_test(part.stem))])
        if any([*map(self._place, errors.files)]):
            return True
        if self._links and any([*map(self._supply, errors.symbols)]):
            return True
        if not errors.lines and not errors.symbols:
            return self._drop(unneeded)
        # A name that is defined twice is blamed on either of its files.
        return self._drop([part for part in unneeded if self._clashes(part)])

    # Leaving files out

    def _unneeded(self) -> list[Part]:
        """The built sources that hold nothing which the program can get only from them."""
        rest = [one for one in self.built if not (one is self.entry or one.file.chosen or one.was_asked_for)]
        while rest:  # it holds headers too: what only a test includes makes nothing needed
            needed = [part for part in self.built if part not in rest]
            imports = {name for part in needed for name in part.outline.imports}
            have = {name for part in needed for name in part.outline.defined}
            offered = {part: part.outline.defined - have if part.is_source else set() for part in rest}
            offers = Counter(name for names in offered.values() for name in names)
            wanted = _used((name for name, times in offers.items() if times == 1), needed)
            unused = [part for part in rest if part.name not in imports and not offered[part] & wanted]
            if len(unused) == len(rest):
                break
            rest = unused
        return [part for part in rest if part.is_source]

    def _is_blamed(self, part: Part, errors: Errors) -> bool:
        # Java's files are renamed after their classes, and messages are split at spaces.
        names = {basename(part.built_as).split()[-1], *(f"{name}.java" for name in part.outline.defined)}
        return not errors.blamed.isdisjoint(names)

    def _clashes(self, part: Part) -> bool:
        return any(other is not part and other.outline.defined & part.outline.defined for other in self.built)

    def _drop(self, parts: list[Part]) -> bool:
        for part in parts:
            part.built_as = ""
        return bool(parts)

    # Adding and moving files

    def _put(self, part: Part, name: str) -> None:
        if taken := [other for other in self.built if other.built_as == name and other is not part]:
            raise InDoubt(f"two files of the program would be called {name}", [part, *taken])
        part.built_as, part.was_asked_for = name, True

    def _path_for(self, missing: str) -> str:
        """Node gives a whole path, of which the source holds the end. No other text may become a name."""
        steps = missing.split("/")
        endings = ("/".join(steps[start:]).lstrip("/") for start in range(len(steps)))
        written = next((end for end in endings if any(end in one.outline.text for one in self.built)), "")
        is_dotted = self._language.kit
        # A compiler that links looks for headers in the top folder.
        is_from_top = self._links and not written.startswith("../")
        folder = "" if is_from_top else dirname(self.entry.built_as)
        return written and normpath(join(folder, written.replace(".", "/") if is_dotted else written))

    def _bearers(self, path: str) -> list[tuple[Part, str]]:
        """The files that have this name, or lie in a folder that has it, each with its place under `path`."""
        name = basename(path.replace("\\", "/")).lower()  # Windows allows `#include "lib\util.h"`
        others = [part for part in self.parts if part is not self.entry]
        if files := [(part, path) for part in others if part.name.lower() == name]:
            return files
        if modules := [part for part in others if part.stem.lower() == name and part.is_source]:
            return [(part, path + splitext(part.name)[1]) for part in modules]
        folders = ((part, part.file.name.split("/")) for part in others)
        return [
            (part, join(path, *steps[steps.index(basename(path)) + 1 :]))
            for part, steps in folders
            if basename(path) in steps[:-1] and not part.file.for_other_problem
        ]

    def _place(self, missing: str) -> bool:
        path = self._path_for(missing)
        bearers = self._bearers(path) if path and missing not in self._placed else []
        if all(part.built_as == name for part, name in bearers):
            return False
        self._placed[missing] = [part for part, _ in bearers]
        if path.split("/")[0] == "..":
            raise InDoubt(f"it looks for {missing} outside its own folder", self._placed[missing])
        for name in dict.fromkeys(name for _, name in bearers):
            part, *others = _distinct(part for part, place in bearers if place == name)
            if others:
                raise InDoubt(f"it needs {missing}, and several files have that name", [part, *others])
            self._move(part, name)
        return True

    def _move(self, part: Part, name: str) -> None:
        """A header takes along those beside it, which it may include."""
        folder, taken = dirname(part.built_as), {other.built_as for other in self.built}
        for other in self.built if part.built_as and not part.is_source else ():
            place = join(dirname(name), basename(other.built_as))
            if dirname(other.built_as) == folder and not other.is_source and place not in taken:
                self._put(other, place)
        self._put(part, name)

    def _may_supply(self, part: Part) -> bool:
        """Another whole program is no helper, unless its header is included. Java allows several `main`."""
        if not part.starts or self._language.naming == "java":
            return part.is_source
        return not part.file.for_other_problem and any(part.stem in one.outline.imports for one in self.built)

    def _supply(self, symbol: str) -> bool:
        if symbol == "main":
            return self._supply_start()
        if any(part.was_asked_for and part.defines(symbol) for part in self.built):
            return False
        word = symbol.rpartition("::")[2]
        helpers = [part for part in self._left_out if word in part.outline.text and self._may_supply(part)]
        found = _distinct(part for part in helpers if part.defines(symbol))
        if len(found) > 1:
            raise InDoubt(f"it needs {symbol}, which several files define", found)
        # A variable, or a function in a file whose syntax is broken.
        found = found or _distinct(part for part in helpers if word in part.outline.declared)
        for part in found:
            self._put(part, part.file.built_as or join(dirname(self.entry.built_as), part.name))
        return bool(found)

    def _other_programs(self) -> list[Part]:
        if self.entry.starts or self._has_grader:
            return []
        return _distinct(part for part in self._left_out if not part.file.for_other_problem and part.starts)

    def _supply_start(self) -> bool:
        """The entry holds only functions, and one other file calls them."""
        own = self.entry.outline.defined
        others = (part for part in self._other_programs() if not is_test(part.stem))
        callers = [part for part in others if _used(own - part.outline.defined, [part])]
        if len(callers) == 1:
            self._put(callers[0], join(dirname(self.entry.built_as), callers[0].name))
        return len(callers) == 1

    # When there is nothing more to change

    def confirm_success(self) -> None:
        """Raises InDoubt if a file that was dropped may be the author's real solution, or a part of it."""
        for dropped in (part for part in self._left_out if part.file.built_as and not is_test(part.stem)):
            is_named = is_main(dropped.name) or dropped.stem.lower() == self._problem.lower()
            has_unseen_main = "main" in dropped.outline.words and not dropped.starts  # such as a mistyped one
            if (is_named or has_unseen_main) and not self.entry.file.chosen:
                reason = "either of two files could be the program, and they cannot be built together"
                raise InDoubt(reason, [dropped, self.entry])
            for kept in () if dropped.starts else self.built:  # a whole draft is no version of a helper
                if kept is self.entry or kept.file.chosen or kept.file.digest == dropped.file.digest:
                    continue
                shared = kept.outline.defined & (dropped.outline.defined | dropped.outline.declared)
                users = [part for part in self.built if part is not kept and part.is_source]
                if kept.is_source and (names := _used(shared, users)):
                    raise InDoubt(f"it needs {min(names)}, which several files define", [kept, dropped])

    def confirm_failure(self, errors: Errors) -> None:
        """Raises InDoubt unless the errors are the author's own, whichever files are built."""
        for missing in errors.files:
            if missing in self._placed:
                raise InDoubt(f"it cannot find {missing} among the student's files", self._placed[missing])
        helpers = [part for part in self._left_out if part.is_foreign and not part.outline.starts]
        for symbol in errors.symbols:
            if found := [part for part in helpers if part.defines(symbol)]:
                raise InDoubt(f"it needs {symbol}, which a file in another language defines", found)
        if errors.crates and (libraries := [part for part in self.parts if part.name == "lib.rs"]):
            raise InDoubt(
                f"it needs the crate {errors.crates[0]}, and judge does not build crates", libraries
            )
        if errors.several_folders:
            elsewhere = (
                part for part in self.built if dirname(part.built_as) != dirname(self.entry.built_as)
            )
            raise InDoubt("it has packages of its own, and judge builds only one folder", elsewhere)
        if errors.second_start and (added := [one for one in self.built if one.was_asked_for and one.starts]):
            raise InDoubt("it needs a file that has a `main` of its own", added)
        if "main" in errors.symbols and not self.entry.file.chosen and (others := self._other_programs()):
            raise InDoubt("it has no `main`, but another file does", [self.entry, *others], are_programs=True)

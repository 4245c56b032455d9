"""Reading files from a problem's folder, and from nowhere that its links may not lead."""

import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from judge.base import yamlfile
from judge.base.clutter import is_clutter
from judge.base.encoding import decode, normalise
from judge.base.errors import UserError, suggestion
from judge.base.text import count, natural_key, short_list
from judge.base.yamlnode import Location
from judge.formats import lfs, links
from judge.languages import Languages
from judge.store import Store

SETTINGS_NAMES = ("problem.yaml", "problem.yml")
MAX_FILE_BYTES = 256 << 20
_FILES_LISTED = 3


def name_as_text(name: str) -> str:
    """A file's name may be in a code page, as its contents may."""
    return decode(os.fsencode(name))


def folder_name(path: Path) -> str:
    return name_as_text(path.name if path.name not in ("", "..") else path.resolve().name)


def entries(folder: Path) -> list[Path]:
    return [folder / name for name in sorted(os.listdir(folder), key=natural_key)]


def find(folder: Path, *names: str) -> Path | None:
    """The one entry with any of these names, in any letter case."""
    listed = os.listdir(folder) if folder.is_dir() else []
    found = sorted(folder / name for name in listed if name.lower() in names)
    if len(found) > 1:
        raise UserError(f"{found[0]} and {found[1]} are two names for the same thing. Keep only one.")
    return found[0] if found else None


def _is_returned_value(location: Location) -> bool:
    return location[0] == "tests" and location[-1] == "returns" and (len(location) == 3 or "<<" in location)


@dataclass
class Directory:
    """One problem being loaded."""

    root: Path
    store: Store
    languages: Languages
    problems_folder: Path | None = None
    notes: list[str] = field(default_factory=list)
    file_notes: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # see `note_file`
    keeps_bytes: bool = False
    named: set[Path] = field(default_factory=set)  # files that problem.yaml names, and their folders

    def __post_init__(self) -> None:
        self._boundary = links.Boundary(self.root, self.problems_folder)
        self._folders_inside: set[str] = set()
        settings = find(self.root, *SETTINGS_NAMES)
        if settings is None:
            misnamed = find(self.root, "problem.yaml.txt")
            fix = (
                f"Rename {misnamed.name} to problem.yaml."
                if misnamed
                else "Create it with the two lines 'time_limit: 1 s' and 'memory_limit: 64 MB'."
            )
            raise UserError(f"{self.root / 'problem.yaml'} is missing. {fix}")
        self.document = yamlfile.load(self.inside(settings), _is_returned_value)

    def note_file(self, path: object, one: str, many: str) -> None:
        """A note that many files may share. `one` follows a file's name, and `many` a number of files."""
        self.file_notes.setdefault((one, many), []).append(str(path))

    def all_notes(self) -> tuple[str, ...]:
        notes = list(self.notes)
        for (one, many), listed in self.file_notes.items():
            paths = dict.fromkeys(listed)  # several groups may include one test
            if len(paths) > _FILES_LISTED:
                notes.append(f"{count(len(paths), 'file')} {many}: {short_list(paths, _FILES_LISTED)}.")
            else:
                notes += [f"{path} {one}." for path in paths]
        return tuple(dict.fromkeys(notes))

    def error(self, location: Location, message: str) -> UserError:
        """An error at a place in problem.yaml."""
        return self.document.at(*location).error(message)

    def locate(self, name: str, at: Location, base: Path | None = None, others: Iterable[str] = ()) -> Path:
        """A path that problem.yaml gives. `others` are further words that it may have meant."""
        relative = PurePosixPath(name.replace("\\", "/"))
        if relative.is_absolute() or ".." in relative.parts or not relative.parts:
            raise self.error(at, f"'{name}' must be a path inside the problem. Copy the file there.")
        path = (base or self.root) / relative
        if not os.path.lexists(path):
            near = [entry.name for entry in entries(path.parent)] if os.path.isdir(path.parent) else []
            raise self.error(at, f"{path} does not exist. {suggestion(path.name, [*near, *others])}")
        return path

    def named_files(self, name: str, at: Location) -> dict[str, Path]:
        """The file, or all in the folder, by their paths from the problem's top."""
        path = self.locate(name, at)
        try:
            found = self.files_under(path).values() if path.is_dir() else [self.inside(path)]
        except UserError as error:
            raise self.error(at, str(error)) from None
        self.named.update(each for file in found for each in (file, *file.parents))
        return {name_as_text(file.relative_to(self.root).as_posix()): file for file in found}

    def inside(self, path: Path) -> Path:
        if self._boundary.follow(path) is None:
            raise UserError(f"{path}: leads out of the problem's folder. {links.FIX}")
        if not os.path.exists(path):
            raise UserError(f"{path}: is a link to nothing. Replace it with the file, or delete it.")
        return path

    def _status(self, path: Path) -> os.stat_result:
        """Resolves each folder once, not once for each of its thousands of tests."""
        folder = os.path.dirname(path)
        if folder in self._folders_inside and not stat.S_ISLNK((status := os.lstat(path)).st_mode):
            return status
        status = self.inside(path).stat()
        if self._boundary.follow(Path(folder)):
            self._folders_inside.add(folder)
        return status

    def read(self, path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
        status = self._status(path)
        if not stat.S_ISREG(status.st_mode):
            raise UserError(f"{path}: is not an ordinary file. Replace it with one.")
        if status.st_size > limit:
            raise UserError(f"{path}: is larger than {limit >> 20} MB, the limit for such a file.")
        with open(path, "rb", buffering=0) as file:
            data = file.readall()
        if lfs.is_pointer(data):
            raise UserError(f"{path}: {lfs.REFUSAL}")
        return data

    def put_text(self, path: Path) -> str:
        data = self.read(path)
        return self.store.put(data if self.keeps_bytes else normalise(data))

    def files_under(self, folder: Path) -> dict[str, Path]:
        """By name relative to the folder. Links to folders could loop, so they are refused."""
        found: dict[str, Path] = {}
        for path in entries(self.inside(folder)):
            if is_clutter(path.name):
                continue
            if not path.is_dir():
                found[path.name] = path
            elif path.is_symlink():
                raise UserError(f"{path}: is a link to a folder. Replace the link with a copy.")
            else:
                found |= {f"{path.name}/{name}": inner for name, inner in self.files_under(path).items()}
        return found

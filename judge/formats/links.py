"""Where a package's links may lead. A stranger's package must not put this machine's files in a report."""

import os
from pathlib import Path

FIX = (
    "Replace the link with a copy of the file. "
    "Or, if several problems share the file, name the folder that holds them all with --problems."
)


class Boundary:
    """The package, and the problems folder if the package is in it: a contest's problems share files."""

    def __init__(self, package: Path, problems_folder: Path | None = None) -> None:
        self._package = package.resolve()
        self._shared = None
        if problems_folder and Path(os.path.abspath(package)).parent.resolve().is_relative_to(
            shared := problems_folder.resolve()
        ):
            self._shared = shared

    def follow(self, path: Path) -> Path | None:
        """The real path, or None if it is out of bounds."""
        real = Path(os.path.realpath(path))
        if real.is_relative_to(self._package):
            return real
        if self._shared is None or not real.is_relative_to(self._shared):
            return None
        # Hidden files, such as .git/config, belong to no problem.
        return None if any(part.startswith(".") for part in real.relative_to(self._shared).parts) else real

"""Which of the machine's files a program can read. Both sandbox modes use the same answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

# Not all of /usr: people keep their own work in /usr/src, /usr/share and /usr/local.
SYSTEM = tuple(
    Path(path)
    for path in """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/include
    /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include
    /usr/share/zoneinfo /etc/alternatives /etc/ld.so.cache /dev/null /dev/random /dev/urandom
    """.split()
)


@dataclass(frozen=True)
class Exposure:
    paths: list[Path]  # real paths, none inside another
    links: dict[Path, Path]


def _outermost(paths: Iterable[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in sorted(set(paths)):
        if not (kept and path.is_relative_to(kept[-1])):
            kept.append(path)
    return kept


def plan(wanted: Iterable[Path], private: Iterable[Path]) -> Exposure:
    """Expose `wanted` and the system's folders, without any private path that lies inside them.

    A toolchain that lies inside a private folder, such as the home, is still exposed.
    """
    secrets = {path.resolve() for path in private}
    above_secrets = {parent for secret in secrets for parent in secret.parents}
    paths: list[Path] = []
    links: dict[Path, Path] = {}

    def add(path: Path) -> None:
        if path in secrets:
            return
        if path.is_symlink():
            links[path] = path.readlink()
        elif path in above_secrets:
            for child in path.iterdir():
                add(child)
        else:
            paths.append(path)

    for path in (*SYSTEM, *wanted):
        if path.exists():
            real = path.resolve()
            add(real)
            if real != path:
                links[path] = real
    paths = _outermost(paths)
    covered = {*paths, *links}
    return Exposure(paths, {link: to for link, to in links.items() if covered.isdisjoint(link.parents)})

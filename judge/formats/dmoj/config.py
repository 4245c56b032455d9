"""init.yml, in which a case inherits from its batch and a batch from the top."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import yaml

from judge.base.archives import Archive, Entry
from judge.base.clutter import is_system_file
from judge.base.yamlnode import Node
from judge.formats.foreign.package import Package

_KEYS = (
    *("archive", "test_cases", "pretest_test_cases", "batched", "dependencies", "points", "in", "out"),
    *("checker", "generator", "generator_args", "generator_in", "binary_data", "output_limit_length"),
    *("interactive", "signature_grader", "custom_judge", "symlinks", "hints", "unbuffered"),
    # These change what the site shows or how it schedules, and no score.
    *("output_prefix_length", "wall_time_factor", "short_circuit", "test_size_limit", "meta"),
)
_TOP_ONLY = ("archive", "interactive", "signature_grader", "output_limit_length")


@dataclass(frozen=True)
class Scope:
    """The keys of a case, a batch or the top, with those that it inherits."""

    own: Node
    parent: "Scope | None" = None

    def __getitem__(self, key: str) -> Node:
        found = next((f for f in (self.own[key], self.own[key.replace("_", "-")]) if f.given), self.own[key])
        return found if found.given or self.parent is None or not self.parent[key].given else self.parent[key]


def scope(package: Package, own: Node, parent: Scope | None = None) -> Scope:
    own.only({*_KEYS, *(key.replace("_", "-") for key in _KEYS)})
    alone = Scope(own)
    if alone["custom_judge"]:
        raise alone["custom_judge"].refuse("custom_judge, which is Python that runs inside DMOJ itself")
    if parent and (key := next((key for key in _TOP_ONLY if alone[key]), None)):
        raise alone[key].refuse(f"{key} for a single case or batch", "Move it to the top of the file.")
    if links := own["symlinks"]:
        names = ", ".join(links.entries())
        package.refuse_unless_waived(
            "symlinks", links.where, "symlinks", f"a program that opens {names} fails"
        )
    if own["unbuffered"].flag():
        package.refuse_unless_waived(
            "unbuffered", own["unbuffered"].where, "unbuffered output", "programs must flush their output"
        )
    if hints := [hint for hint in own["hints"].words() if hint != "unicode"]:
        package.refuse_unless_waived(
            "hints", own["hints"].where, f"the hint {', '.join(hints)}", "the hint is ignored"
        )
    return Scope(own, parent)


def refuse_code(node: Node) -> None:
    if isinstance(node.value, list):
        for item in node.items():
            refuse_code(item)
    for key, entry in node.entries().items() if node.is_mapping else ():
        if key.endswith("+"):
            raise entry.refuse(f"'{key}', which is Python to be evaluated", "Write out its value.")
        refuse_code(entry)


def python_value(package: Package, node: Node) -> Any:
    """The value that DMOJ hands to a program: to it, 1_000 is a number and a quoted 'YES' is text."""
    try:
        value = _as_dmoj_reads(package.text("init.yml"))
        for step in node.location:
            value = value[step]
    except (yaml.YAMLError, ValueError, LookupError, TypeError):
        raise node.error("DMOJ could not read this file. Remove its tags and impossible dates.") from None
    return value


@lru_cache(maxsize=1)
def _as_dmoj_reads(text: str) -> Any:
    return yaml.safe_load(text)


def arguments(package: Package, node: Node) -> tuple[str, ...]:
    return tuple(map(str, python_value(package, node))) if isinstance(node.value, list) else node.words()


class CaseFiles:
    """A case's files: in the problem's folder, else in its archive."""

    def __init__(self, package: Package, archive: Archive | None) -> None:
        self._package, self._archive = package, archive
        self.archived: dict[str, Entry] = archive.files() if archive else {}

    def read(self, source: Node) -> bytes:
        name = source.text()
        if self._package.has(name):
            return self._package.read(name)
        if self._archive is None or name not in self.archived:
            raise source.error(f"there is no file {name} in the folder or its archive. Add it.")
        return self._archive.read(self.archived[name])


# An optional batch number and a case number, with no digits after them.
_POSITION = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?<!\d)(?P<case>\d+)[^\d\s]*$"


def listed_cases(top: Scope, data: CaseFiles, *, needs_answers: bool) -> list[Node]:
    """The entries of test_cases; where it is not a list, those that the archive's file names imply."""
    given = top["test_cases"]
    if isinstance(given.value, list):
        return given.items()
    given.only(("input_format", "output_format", "case_points"))
    if not top["archive"]:
        raise given.error("there are no test cases. List them under test_cases, or name an archive.")
    found: dict[tuple[bool, int | str], dict[tuple[bool, int | str], dict[str, str]]] = {}
    batches = set()
    for side, key in (("in", "input_format"), ("out", "output_format")):
        usual = rf"^(?=.*?\.{side}|{side}){_POSITION}"
        pattern = re.compile(given[key].validate(re.Pattern, re.compile(usual)).pattern, re.IGNORECASE)
        for name in data.archived:
            if not any(map(is_system_file, name.split("/"))) and (match := pattern.match(name)):
                batch, case = match.groupdict().get("batch"), match.groupdict().get("case")
                if case is None:
                    raise given[key].error(f"{key} gives no (?P<case>...) for {name}.")
                batches |= {_rank(batch)} if batch is not None else set()
                files = found.setdefault(_rank(batch or case), {}).setdefault(_rank(case), {})
                if files.setdefault(side, name) != name:
                    raise given.error(f"{files[side]} and {name} would be the same case. Remove one.")
    points = [item.text() for item in given["case_points"].items()]
    if points and len(points) < len(found):
        raise given["case_points"].error(
            f"the archive has {len(found)} cases and batches. Give each its points."
        )
    entries = []
    for at, (rank, cases) in enumerate(sorted(found.items())):
        ordered = [cases[case] for case in sorted(cases)]
        if needs_answers and (lone := next((files["in"] for files in ordered if "out" not in files), None)):
            raise top["archive"].error(
                f"{lone} has no answer in the archive. Add it, or match its name with output_format."
            )
        entry: dict[str, Any] = {"batched": ordered} if rank in batches else dict(ordered[0])
        entries.append(given.at(value=entry | ({"points": points[at]} if points else {})))
    return entries


def _rank(label: str) -> tuple[bool, int | str]:
    """DMOJ runs named batches before numbered ones."""
    return (True, int(label)) if label.isdecimal() else (False, label)

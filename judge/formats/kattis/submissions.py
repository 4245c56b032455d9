"""The example submissions and the results that their folders and submissions.yaml declare."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from fractions import Fraction

from judge.base.yamlnode import Node
from judge.formats.foreign.package import Package
from judge.formats.kattis.metadata import Metadata, language_id
from judge.model.job import Verdict
from judge.model.problem import Expectation, Group, Solution

# The format has four verdicts: partial marks are accepted, and an exceeded size is a run-time error.
_VERDICTS = {
    "AC": (Verdict.AC, Verdict.PA),
    "WA": (Verdict.WA,),
    "TLE": (Verdict.TLE,),
    "RTE": (Verdict.RE, Verdict.MLE, Verdict.OLE),
}
# By folder: the verdicts permitted, and those of which one is required.
_LEGACY_FOLDERS = {
    "accepted": ("AC", ""),
    "wrong_answer": ("AC WA", "WA"),
    "time_limit_exceeded": ("AC WA TLE", "TLE"),
    "run_time_error": ("", "RTE"),
}
_FOLDERS = {
    "accepted": ("AC", ""),
    "rejected": ("", "RTE TLE WA"),
    "wrong_answer": ("AC WA", "WA"),
    "time_limit_exceeded": ("AC TLE", "TLE"),
    "run_time_error": ("AC RTE", "RTE"),
    "brute_force": ("AC RTE TLE", "RTE TLE"),
}
_DEMANDS = ("permitted", "required", "score", "message", "use_for_time_limit")
_DESCRIPTIONS = ("language", "entrypoint", "authors", "model_solution")
_MAX_EXPANSIONS = 10_000

TimedRuns = tuple[tuple[str, tuple[str, ...]], ...]


def _verdicts(words: str) -> tuple[Verdict, ...]:
    return tuple(verdict for word in words.split() for verdict in _VERDICTS[word])


def load(
    package: Package, metadata: Metadata, groups: tuple[Group, ...], *, old_labels: bool
) -> tuple[tuple[Solution, ...], TimedRuns]:
    """The solutions, and the runs of them that bound the time limit from below."""
    tests = tuple(test.name for group in groups for test in group.tests)
    globs = {} if metadata.is_legacy else package.yaml("submissions/submissions.yaml").entries()
    total = sum((group.points for group in groups), Fraction(0))
    solutions, timed = [], []
    for folder in filter(package.has_folder, package.names("submissions")):
        label = _label(folder.removeprefix("submissions/"))
        for path in package.names(folder):
            short = path.removeprefix("submissions/")
            entries = {glob: entry for glob, entry in globs.items() if _matches(entry, glob, short)}
            is_partial = label == "partially_accepted" and metadata.scoring
            if not entries and not is_partial and label not in (_LEGACY_FOLDERS if old_labels else _FOLDERS):
                package.left_out.append(
                    f"{path}: the Kattis format does not say what result the folder {label} expects"
                )
                continue
            if (solution := _solution(package, path, list(entries.values()))) is None:
                continue
            if is_partial and not entries:
                rule = Expectation(label, tests, score=(Fraction(0), total), exclusive=True)
                solutions.append(replace(solution, expectations=(rule,)))
            elif old_labels and not entries:
                permitted, required = map(_verdicts, _LEGACY_FOLDERS[label])
                solutions.append(replace(solution, permitted=permitted, required=required))
                timed += [(path, tests)] if label == "accepted" else []
            else:
                rules = list(_rules(label, entries, tests))
                solutions.append(replace(solution, expectations=tuple(rule for rule, _ in rules)))
                bounding = {name for rule, is_timed in rules if is_timed for name in rule.tests}
                timed += [(path, tuple(name for name in tests if name in bounding))] if bounding else []
    return tuple(solutions), tuple(timed)


def _label(folder: str) -> str:
    """Old packages have `runtime_error` and the like."""
    letters = re.sub("[_-]", "", folder.lower())
    return next(
        (name for name in (*_FOLDERS, "partially_accepted") if name.replace("_", "") == letters), folder
    )


def entry_point(sources: dict[str, bytes]) -> str:
    """The format's default start, if the program has it."""
    return next((name for name in sources if name.lower().partition(".")[0] in ("main", "__main__")), "")


def _solution(package: Package, path: str, entries: list[Node]) -> Solution | None:
    language, entry = (
        next((each[key].text() for each in reversed(entries) if each[key]), "") for key in _DESCRIPTIONS[:2]
    )
    sources = package.sources(path)
    # A Java entry point names a class.
    entry = next((name for name in sources if name in (entry, f"{entry.replace('.', '/')}.java")), "")
    program = package.optional_program(path, sources, language_id(language), entry or entry_point(sources))
    return Solution(path, program) if program else None


def _rules(
    label: str, entries: dict[str, Node], tests: tuple[str, ...]
) -> Iterator[tuple[Expectation, bool]]:
    """Each rule, and whether it bounds the time limit. A key that is a folder's name amends its default."""
    permitted, required = map(_verdicts, _FOLDERS.get(label, ("", "")))
    default = Expectation(label, tests, permitted, required)
    if label in _FOLDERS and label not in entries:
        yield default, _forbids_slowness(default)
    for glob, entry in entries.items():
        yield _amended(default if glob == label else Expectation(glob, tests), entry)
        for key, inner in entry.entries().items():
            if key in _DEMANDS + _DESCRIPTIONS:
                continue
            if inner.given and not inner.is_mapping:
                entry.only(_DEMANDS + _DESCRIPTIONS)
            chosen = tuple(name for name in tests if _matches(inner, key, name))
            yield _amended(Expectation(f"{glob}, {key}", chosen), inner.only(_DEMANDS))


def _forbids_slowness(rule: Expectation) -> bool:
    return bool(rule.permitted) and Verdict.TLE not in rule.permitted


def _amended(rule: Expectation, entry: Node) -> tuple[Expectation, bool]:
    def listed(key: str) -> tuple[Verdict, ...]:
        return _verdicts(" ".join(item.choice(_VERDICTS) for item in entry[key].items()))

    bounds = [item.number() for item in entry["score"].items()]
    rule = replace(
        rule,
        permitted=listed("permitted") or rule.permitted,
        required=listed("required") or rule.required,
        message=entry["message"].text(),
        score=(bounds[0], bounds[-1]) if bounds else None,
    )
    use = entry["use_for_time_limit"]
    if use.text() == "lower":
        allowed = rule.permitted or _verdicts("AC WA RTE")
        return replace(rule, permitted=tuple(each for each in allowed if each != Verdict.TLE)), True
    if use.text() == "upper":
        return replace(rule, required=(Verdict.TLE,)), False
    return rule, use.flag(True) and _forbids_slowness(rule)


def _matches(source: Node, glob: str, path: str) -> bool:
    """Whether the glob names the path or a folder above it. `*` stops at `/`; braces list choices."""
    waiting = [glob.replace(" ", "")]
    patterns: list[list[str]] = []
    while waiting:
        if len(waiting) + len(patterns) > _MAX_EXPANSIONS:
            raise source.error(f"the braces give over {_MAX_EXPANSIONS:,} names. Use * instead.")
        current = waiting.pop()
        if braces := re.search(r"\{([^{}]*)\}", current):
            waiting += (
                current[: braces.start()] + part + current[braces.end() :] for part in braces[1].split(",")
            )
        else:
            patterns.append(re.sub(r"[\[?]", r"[\g<0>]", current).rstrip("/").split("/"))
    parts = path.split("/")
    return any(len(each) <= len(parts) and all(map(fnmatchcase, parts, each)) for each in patterns)

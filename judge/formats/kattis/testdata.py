"""Test cases under data/, and the settings that they inherit from their folders."""

from dataclasses import dataclass, replace

from judge.base.yamlnode import Node, parse_number
from judge.formats.foreign.package import Package
from judge.formats.kattis.metadata import Metadata
from judge.model.job import Case, Comparison
from judge.model.problem import Test

# With one of these beside a sample, its .in and .ans must not be shown to solvers.
_DISPLAY_OVERRIDES = (".interaction", ".in.statement", ".ans.statement", ".out")
SHARED_KEYS = (
    *("args", "input_validator_args", "output_validator_args", "input_visualizer_args"),
    *("output_visualizer_args", "answer_validator_args", "full_feedback"),
)
_TOLERANCES = {
    "float_tolerance": ("absolute_tolerance", "relative_tolerance"),
    "float_absolute_tolerance": ("absolute_tolerance",),
    "float_relative_tolerance": ("relative_tolerance",),
}


@dataclass(frozen=True)
class Settings:
    """Configuration files, the nearest first."""

    files: tuple[Node, ...]

    def under(self, nearer: Node) -> "Settings":
        return Settings((nearer, *self.files))

    def get(self, *keys: str) -> Node:
        """The nearest value under any of a key's spellings."""
        found = (file[key] for file in self.files for key in keys)
        return next((node for node in found if node.given), self.files[0][keys[0]])


def entries(package: Package, folder: str) -> list[str]:
    """A folder's subfolders and tests (without `.in`), in the order of their names."""
    names = package.names(folder)
    present = set(names)
    found = []
    for name in names:
        stem, _, suffix = name.rpartition(".")
        if package.has_folder(name):
            if suffix == "files":
                raise package.refuse(name, "files that a test puts in the working folder")
            found.append(name)
        elif suffix in ("in", "ans"):
            other = f"{stem}.{'ans' if suffix == 'in' else 'in'}"
            if other not in present:
                raise package.error(
                    name, f"has no {other.rpartition('/')[2]} beside it. Add it, or remove both."
                )
            if stem in present:
                raise package.error(stem, "has the name of a test in the same folder. Rename one.")
            found += [stem] if suffix == "in" else []
        elif suffix.lower() in ("in", "ans"):
            raise package.error(name, f"would not be used as a test. Rename it to end in .{suffix.lower()}.")
    return sorted(found)


def own_settings(package: Package, stem: str) -> Node:
    return package.yaml(f"{stem}.yaml").only((*SHARED_KEYS, "hint", "description"))


def test(package: Package, metadata: Metadata, stem: str, settings: Settings) -> Test:
    if arguments := settings.get("args"):
        raise arguments.refuse("command-line arguments for submissions (args)")
    flags = settings.get("output_validator_args", "output_validator_flags")
    args = metadata.validator_args + (flags["flags"] if flags.is_mapping else flags).words()
    case = Case(package.put(f"{stem}.in"), package.put(f"{stem}.ans"))
    if metadata.validator:
        case = replace(case, checker_args=args)
    else:
        case = replace(case, checker=_comparison(args, flags or metadata.fields["validator_flags"]))
    input_flags = settings.get("input_validator_args", "input_validator_flags")
    if input_flags and input_flags.is_mapping:
        # Without their own arguments the validators could refuse a good test.
        package.skips_validators = f"{input_flags.name} differs by validator"
    validator_args = () if input_flags.is_mapping else input_flags.words()
    return Test(stem.removeprefix("data/"), case, package.where(f"{stem}.in"), validator_args=validator_args)


def _comparison(args: tuple[str, ...], source: Node) -> Comparison:
    kind, ignore_case = "kattis", True
    tolerances: dict[str, float] = {}
    words = iter(args)
    for word in words:
        if word == "case_sensitive":
            ignore_case = False
        elif word == "space_change_sensitive":
            kind = "kattis-spaces"
        elif word in _TOLERANCES:
            number = parse_number(next(words, ""))
            if number is None or number < 0:
                raise source.error(f"{word} needs a number after it, such as 1e-6.")
            tolerances |= dict.fromkeys(_TOLERANCES[word], float(number))
        else:
            known = ", ".join(("case_sensitive", "space_change_sensitive", *_TOLERANCES))
            raise source.error(f"the default output validator has no flag '{word}'. It takes: {known}.")
    return Comparison(
        kind, tolerances.get("absolute_tolerance"), tolerances.get("relative_tolerance"), ignore_case
    )


def may_show_samples(package: Package, metadata: Metadata) -> bool:
    if metadata.interactive or metadata.passes > 1:
        return False
    return not any(name.endswith(_DISPLAY_OVERRIDES) for name in package.walk("data/sample"))

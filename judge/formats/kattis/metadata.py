"""problem.yaml of a Kattis package, in any of the format's versions."""

from dataclasses import dataclass

from judge.base.yamlnode import Node
from judge.formats.foreign.package import Package

_VERSIONS = {
    "legacy": "legacy",
    "legacy-icpc": "legacy",
    "2023-07-draft": "2023-07-draft",
    "2023-07": "2023-07-draft",
    "2025-09-draft": "2025-09",
    "2025-09": "2025-09",
}
_COMMON_KEYS = ("problem_format_version", "type", "name", "uuid", "source", "license", "rights_owner")
_LEGACY_KEYS = ("author", "source_url", "validation", "validator_flags", "grading", "scoring")
_MODERN_KEYS = ("version", "credits", "embargo_until", "allow_file_writing", "constants")
_COMMON_LIMITS = (
    *("memory", "output", "code", "time_limit", "compilation_time", "compilation_memory"),
    *("validation_time", "validation_memory", "validation_output"),
)
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")


@dataclass(frozen=True)
class Metadata:
    fields: Node
    version: str
    scoring: bool
    interactive: bool
    passes: int
    validator: str  # the output validator's path; empty for the default one
    gives_scores: bool  # the output validator may score a test
    validator_args: tuple[str, ...]

    @property
    def is_legacy(self) -> bool:
        return self.version == "legacy"


def language_id(code: str) -> str:
    return {"python3": "python"}.get(code, code)


def read(package: Package) -> Metadata:
    fields = package.yaml("problem.yaml")
    declared = fields["problem_format_version"]
    if declared.text("legacy") not in _VERSIONS:
        raise declared.refuse(f"format version {declared.text()}", "Use legacy, 2023-07-draft or 2025-09.")
    version = _VERSIONS[declared.text("legacy")]
    own_keys = _LEGACY_KEYS if version == "legacy" else _MODERN_KEYS
    fields.only((*_COMMON_KEYS, "limits", "keywords", "languages", *own_keys))
    return _legacy(package, fields) if version == "legacy" else _modern(package, fields, version)


def _legacy(package: Package, fields: Node) -> Metadata:
    fields["limits"].only((*_COMMON_LIMITS, "time_multiplier", "time_safety_margin"))
    scoring = fields["type"].choice(_TYPES[:2], "pass-fail") == "scoring"
    for key in ("grading", "scoring"):
        objective = fields[key].only(("objective", "show_test_data_groups"))["objective"]
        if objective.choice(("max", "min"), "max") == "min":
            raise objective.refuse("a score that is better when lower (objective: min)")
    mode, *options = fields["validation"].words() or ("default",)
    allowed = {"default": set(), "custom": {"interactive", "score"}}
    if mode not in allowed or not set(options) <= allowed[mode]:
        raise fields["validation"].error(
            "validation must be 'default', or 'custom' with any of 'score' and 'interactive' after it."
        )
    validator = _output_validator(package)
    if mode == "custom" and not validator:
        raise fields["validation"].error("there is no program in output_validators/. Add it.")
    if mode == "default" and validator:
        raise package.error(
            validator, "would not be used. Add 'validation: custom' to problem.yaml, or remove it."
        )
    gives_scores = scoring and "score" in options
    flags = fields["validator_flags"].words()
    return Metadata(fields, "legacy", scoring, "interactive" in options, 1, validator, gives_scores, flags)


def _modern(package: Package, fields: Node, version: str) -> Metadata:
    limits = fields["limits"].only(
        (*_COMMON_LIMITS, "time_multipliers", "time_resolution", "validation_passes")
    )
    limits["time_multipliers"].only(("ac_to_time_limit", "time_limit_to_tle"))
    types = set(fields["type"].words())
    if not types <= set(_TYPES) or {"pass-fail", "scoring"} <= types:
        raise fields["type"].error(
            f"type takes one of pass-fail and scoring, and any of {', '.join(_TYPES[2:])}."
        )
    if "submit-answer" in types:
        raise fields["type"].refuse("submit-answer, for which the format does not say how answers are named")
    if package.names("static_validator"):
        raise package.refuse("static_validator", "a static validator")
    for name, constant in fields["constants"].entries().items():
        variants = constant.entries() if constant.is_mapping else {"value": constant}
        package.constants |= {f"{name}.{variant}": value.text() for variant, value in variants.items()}
        if "value" not in variants:
            raise constant.error(f"the constant {name} has no 'value'. Add one.")
        package.constants[name] = variants["value"].text()
    validator = _output_validator(package)
    if not validator and types & {"interactive", "multi-pass"}:
        raise fields["type"].error("this type needs a program in output_validator/. Add it.")
    passes = limits["validation_passes"].integer(2) if "multi-pass" in types else 1
    scoring = "scoring" in types
    gives_scores = scoring and bool(validator)
    return Metadata(fields, version, scoring, "interactive" in types, passes, validator, gives_scores, ())


def _output_validator(package: Package) -> str:
    """The draft was in use with both folder names."""
    found = [name for name in package.names("output_validators") if package.walk(name)]
    found += ["output_validator"] if package.walk("output_validator") else []
    if len(found) > 1:
        raise package.refuse(found[1], "more than one output validator", "Merge them into one.")
    return found[0] if found else ""


def title(metadata: Metadata) -> str:
    name = metadata.fields["name"]
    if name and name.is_mapping:
        return (name["en"] or next(iter(name.entries().values()))).text()
    return name.text()


def credit(metadata: Metadata) -> str:
    fields = metadata.fields
    authors = fields["credits"]["authors"] if fields["credits"].is_mapping else fields["credits"]
    entries = (*fields["source"].items(), *fields["author"].items(), *authors.items())
    return "; ".join((entry["name"] if entry.is_mapping else entry).text() for entry in entries)

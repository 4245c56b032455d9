"""A Kattis package -> Problem."""

import math
import re
from collections import Counter
from dataclasses import replace

from judge.base.encoding import normalise
from judge.base.errors import UserError
from judge.base.yamlnode import parse_number
from judge.formats.foreign.package import Package
from judge.formats.grader_data import is_data
from judge.formats.groups import with_full_scores
from judge.formats.kattis import groups as modern_groups
from judge.formats.kattis import legacy_groups, metadata, submissions, testdata
from judge.formats.kattis.metadata import Metadata, language_id
from judge.formats.native.values import MAX_SECONDS, MAX_SIZE
from judge.model.job import MIB, TOOL_LIMITS, Comparison, Limits, Program, Task, Tool
from judge.model.problem import Group, Problem, Statement, TimeRule

# The specification's typical defaults; legacy packages were verified with problemtools' 1024 MB.
_MEMORY_MIB, _LEGACY_MEMORY_MIB, _OUTPUT_MIB = 2048, 1024, 8
_VALIDATION_S = 60
_CEILING_S = 60.0  # for the solutions from which the time limit follows
_DOMJUDGE = "domjudge-problem.ini"
_SCRIPTS = ("build", "run")
_WRITES_SCORE = re.compile(rb"score(_multiplier)?\.txt|accept_with_score")
_STATEMENT = re.compile(r"problem(?:\.([A-Za-z-]+))?\.(tex|md)")


def load(package: Package) -> Problem:
    meta = metadata.read(package)
    _refuse_server_programs(package, meta)
    is_tree = _has_legacy_groups(package, meta)
    groups = _groups(package, meta, is_tree)
    old_labels = meta.is_legacy or (is_tree and meta.scoring)
    solutions, timed = submissions.load(package, meta, groups, old_labels=old_labels)
    given = meta.fields["limits"]
    for key in ("compilation_time", "compilation_memory"):
        if given[key]:
            package.notes.append(
                f"limits.{key} is not used: judge has its own limits for compiling each language."
            )
    time_s = _stated_time_limit(package, meta)
    folder = "statement" if package.has_folder("statement") else "problem_statement"
    statements = _statements(package, folder)
    allowed = [language_id(code) for code in meta.fields["languages"].words() if code != "all"]
    accepted = [each.program for each in solutions if each.name.startswith("submissions/accepted/")]
    problem = Problem(
        id=package.id,
        path=package.origin,
        title=metadata.title(meta) or _title_in(statements) or package.id,
        format=f"kattis {meta.version}",
        limits=package.limits(
            time_s or (_CEILING_S if timed else None),
            int(given["memory"].number(_memory_mib(meta), positive=True) * MIB),
            int(given["output"].number(_OUTPUT_MIB, positive=True) * MIB),
        ),
        time_rule=None if time_s or package.side_keys.time_limit else _time_rule(meta, timed),
        groups=groups,
        graders=_included_files(package),
        statements=statements,
        images=package.images(folder),
        credit=metadata.credit(meta),
        reference=min(accepted, key=lambda program: program.language not in ("c", "cpp"), default=None),
        solutions=solutions,
        validators=_input_validators(package),
        languages=package.known_languages(meta.fields["languages"], allowed),
        max_source_bytes=given["code"].integer() * 1024 if given["code"] else None,
    )
    return _with_checker(package, meta, problem)


def _memory_mib(meta: Metadata) -> int:
    return _LEGACY_MEMORY_MIB if meta.is_legacy else _MEMORY_MIB


def _has_legacy_groups(package: Package, meta: Metadata) -> bool:
    """Packages of the 2023-07 draft may have either testdata.yaml or test_group.yaml."""
    files = package.walk("data/sample") + package.walk("data/secret") + package.names("data")
    old, new = (
        [f for f in files if f.endswith(f"/{m.CONFIGURATION}")] for m in (legacy_groups, modern_groups)
    )
    is_tree = meta.is_legacy or (meta.version != "2025-09" and bool(old))
    if misplaced := new if is_tree else old:
        wanted = (legacy_groups if is_tree else modern_groups).CONFIGURATION
        raise package.error(
            misplaced[0],
            f"would be ignored: this {meta.version} package is configured by {wanted}. "
            "Rewrite it, or correct problem_format_version.",
        )
    return is_tree


def _groups(package: Package, meta: Metadata, is_tree: bool) -> tuple[Group, ...]:
    groups = (legacy_groups if is_tree else modern_groups).load(package, meta)
    if loose := [name for name in package.names("data") if name.endswith(".in")]:
        raise package.error(loose[0], "would not be used. Move it into data/sample or data/secret.")
    if not any(group.name.startswith("secret") for group in groups):
        empty = f"{package.where('data/secret')}: holds no tests"
        if not groups:
            raise UserError(f"{empty}. If the package generates them, do that first (bt generate).")
        if package.has("generators/generators.yaml"):
            where = f"{empty}; `bt generate` may make them. Until then"
            package.refuse_unless_waived(
                "secret", where, "secret tests that are not generated", "only the samples are graded"
            )
        else:
            package.notes.append(f"{empty}, so only the samples are graded.")
    shown = testdata.may_show_samples(package, meta)
    groups = tuple(replace(group, sample=shown and group.name.startswith("sample")) for group in groups)
    return tuple(map(with_full_scores, groups)) if meta.gives_scores else groups


def _with_checker(package: Package, meta: Metadata, problem: Problem) -> Problem:
    if meta.validator:
        program = _validator_program(package, meta.validator)
        _note_unused_scores(package, meta, problem, program)
        # On this scale, a score for a test that has no full score is passed over.
        may_score = any(b"score" in package.store.read(file.digest) for file in program.files)
        tool = Tool(program, "kattis", limits=_validation_limits(meta))
        tool = replace(tool, scale="points") if meta.gives_scores or may_score else tool
        if meta.interactive:
            return replace(problem, task=Task("interactive", interactor=tool, passes=meta.passes))
        return replace(problem, checker=tool, task=Task(passes=meta.passes))
    usual = Counter(test.case.checker for test in problem.tests).most_common(1)[0][0]
    assert isinstance(usual, Comparison)
    groups = tuple(
        replace(
            group,
            tests=tuple(
                replace(test, case=replace(test.case, checker=None)) if test.case.checker == usual else test
                for test in group.tests
            ),
        )
        for group in problem.groups
    )
    return replace(problem, checker=usual, groups=groups)


def _validation_limits(meta: Metadata) -> Limits:
    """The output limit is only raised: problemtools and BAPCtools do not apply it, so few packages set it."""
    given = meta.fields["limits"]
    memory_mib = given["validation_memory"].number(_memory_mib(meta), positive=True)
    return Limits(
        float(min(math.ceil(given["validation_time"].number(_VALIDATION_S, positive=True)), MAX_SECONDS)),
        min(math.ceil(memory_mib) * MIB, MAX_SIZE),
        min(max(int(given["validation_output"].number(0) * MIB), TOOL_LIMITS.output_bytes), MAX_SIZE),
    )


def _note_unused_scores(package: Package, meta: Metadata, problem: Problem, validator: Program) -> None:
    """To Kattis these are judge errors. Headers are not searched: the usual one can always write a score."""
    own = (file for file in validator.files if not package.languages.is_companion(file.name))
    if not any(_WRITES_SCORE.search(package.store.read(file.digest)) for file in own):
        if meta.is_legacy and meta.gives_scores:
            package.notes.append(
                f"problem.yaml says 'custom score', but {package.where(meta.validator)} seems to write no "
                "score.txt. A test that it accepts without one gets full marks, not accept_score."
            )
        return
    start = f"{package.where(meta.validator)} seems to give scores, but"
    if not meta.gives_scores:
        missing = "'validation: custom score'" if meta.scoring else "'type: scoring'"
        package.notes.append(
            f"{start} problem.yaml lacks {missing}, so every test that it accepts gets full marks."
        )
    elif whole := [group.name for group in problem.groups if group.points and group.scoring == "all"]:
        package.notes.append(
            f"{start} partial marks earn nothing in {', '.join(whole)}. "
            "To keep them, set score_aggregation to min or sum."
        )


def _validator_program(package: Package, name: str) -> Program:
    sources = package.sources(name)
    if script := next((script for script in _SCRIPTS if script in sources), None):
        feature = "the output validator's build and run scripts"
        package.refuse_unless_waived(
            "scripts",
            package.where(f"{name}/{script}"),
            feature,
            "judge compiles the validator's sources itself",
        )
        sources = {file: data for file, data in sources.items() if file not in _SCRIPTS}
    return package.required_program(name, sources, entry=submissions.entry_point(sources))


def _input_validators(package: Package) -> tuple[Tool, ...]:
    validators = []
    for name in package.names("input_validators") + package.names("input_format_validators"):
        with package.optional(name):
            sources = package.sources(name)
            if package.skips_validators or any(script in sources for script in _SCRIPTS):
                package.left_out.append(
                    f"{name}: {package.skips_validators or 'it has a build or run script'}"
                )
            elif program := package.optional_program(name, sources, entry=submissions.entry_point(sources)):
                validators.append(Tool(program, "kattis"))
    return tuple(validators)


def _included_files(package: Package) -> dict[str, Program]:
    folders = {language_id(name.removeprefix("include/")): name for name in package.names("include")}
    graders = {}
    for language in package.languages:
        code = "python" if language.id == "pypy" else language.id
        if folder := folders.get(code) or folders.get("default"):
            files = {name[len(folder) + 1 :]: package.read(name) for name in package.walk(folder)}
            sources = {
                name: package.with_constants(data if is_data(language, name) else normalise(data))
                for name, data in files.items()
            }
            own = {name: data for name, data in sources.items() if name.endswith(tuple(language.extensions))}
            graders[language.id] = Program(language.id, package.files(sources), submissions.entry_point(own))
    return graders


def _domjudge_setting(package: Package, key: str) -> str | None:
    text = package.text(_DOMJUDGE) if package.has(_DOMJUDGE) else ""
    line = re.search(rf"(?m)^[ \t]*{key}[ \t]*=[ \t]*['\"]?([^'\"\s]*)", text)
    return line[1] if line else None


def _refuse_server_programs(package: Package, meta: Metadata) -> None:
    """DOMjudge can name a checker or an interactor that is kept on its server."""
    for key, is_here in (("special_compare", meta.validator), ("special_run", meta.interactive)):
        name = _domjudge_setting(package, key)
        if name and name != key.removeprefix("special_") and not is_here:
            fix = (
                "Add it as the output validator, or set the same comparison in problem.yaml and remove this "
                "line."
            )
            raise package.refuse(_DOMJUDGE, f"{key}, since the program '{name}' is not in the package", fix)


def _stated_time_limit(package: Package, meta: Metadata) -> float | None:
    """DOMjudge and BAPCtools keep the limit of a legacy package in a file of their own."""
    if stated := meta.fields["limits"]["time_limit"]:
        return float(stated.number(positive=True))
    if package.has(".timelimit"):
        name, text = ".timelimit", package.text(".timelimit")
    elif (setting := _domjudge_setting(package, "timelimit")) is not None:
        name, text = _DOMJUDGE, setting
    else:
        return None
    seconds = parse_number(text)
    if seconds is None or seconds <= 0:
        raise UserError(f"{package.where(name)}: the time limit must be a number of seconds, such as 2.")
    return float(seconds)


def _time_rule(meta: Metadata, runs: submissions.TimedRuns) -> TimeRule:
    given = meta.fields["limits"]
    if meta.is_legacy:
        return TimeRule(float(given["time_multiplier"].number(5, positive=True)), 1.0, runs)
    multiplier = given["time_multipliers"]["ac_to_time_limit"].number(2, positive=True)
    return TimeRule(float(multiplier), float(given["time_resolution"].number(1, positive=True)), runs)


def _statements(package: Package, folder: str) -> tuple[Statement, ...]:
    found = []
    for name in package.names(folder):
        if named := _STATEMENT.fullmatch(name.rpartition("/")[2]):
            text = package.with_constants(package.text(name).encode()).decode()
            text = re.sub(r"\\constant\{([\w.]+)\}", lambda m: package.constants.get(m[1], m[0]), text)
            text = re.sub(r"\{\{(nextsample|remainingsamples)\}\}", "", text)
            found.append(Statement(named[1] or "en", text, "latex" if named[2] == "tex" else "markdown"))
    return tuple(sorted(found, key=lambda statement: statement.language != "en"))


def _title_in(statements: tuple[Statement, ...]) -> str:
    for statement in statements:
        for pattern in (r"(?m)^%%\s*plainproblemname:(.*)", r"(?m)^(?>.*?\\problemname\{)(.*)\}"):
            if found := re.search(pattern, statement.text):
                return found[1].strip()
    return ""

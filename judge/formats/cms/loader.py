"""A CMS task -> Problem, read as CMS's italy_yaml importer reads it."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from judge.base.encoding import normalise
from judge.base.yamlnode import Node, parse_number
from judge.formats.foreign.package import Package
from judge.formats.includes import with_includes
from judge.model.job import MIB, Case, Comparison, Program, Task, Tool, Verdict
from judge.model.problem import Group, Problem, Solution, Statement, Test
from judge.tasks.kinds.table import kind_of

_OUTPUT_LIMIT = 1024 * MIB  # CMS's default max_file_size
_GROUP_TYPES: dict[str, Literal["min", "product"]] = {"GroupMin": "min", "GroupMul": "product"}
_SUFFIXES = {
    "c": ".c",
    "cpp": ".cpp",
    "pascal": ".pas",
    "java": ".java",
    "python": ".py",
    "pypy": ".py",
    "rust": ".rs",
    "go": ".go",
}
_HEADERS = (".h", "lib.pas")


def load(package: Package) -> Problem:
    conf = package.yaml("task.yaml")
    name = (conf["name"] or conf["nome_breve"]).text(package.id)
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise (conf["name"] or conf["nome_breve"]).error("name must be usable as a file's name.")
    for key in ("output_only_testcases", "output_optional_testcases"):
        if conf[key]:
            raise conf[key].refuse(f"a task that takes both a program and outputs ({key})")
    checker = _tool(package, "check/checker", "cor/correttore")
    task = _task(package, conf)
    is_outputs = not kind_of(task).runs_program
    time, memory = conf["time_limit"] or conf["timeout"], conf["memory_limit"] or conf["memlimit"]
    graders = {} if is_outputs else _graders(package, "stub" if task.interactor else "grader")
    groups = _groups(package, conf, is_outputs)
    solutions = _solutions(package, graders)
    return Problem(
        id=package.id,
        path=package.origin,
        title=(conf["title"] or conf["nome"]).text(name),
        format="cms",
        # Nothing of a student's runs in an output-only task, so it needs no limits.
        limits=package.limits(
            float(time.number(1, positive=True)) if time or is_outputs else None,
            int(memory.number(256, positive=True) * MIB) if memory or is_outputs else None,
            _OUTPUT_LIMIT,
        ),
        groups=groups,
        checker=checker if checker and not task.interactor else Comparison("cms"),
        task=task,
        graders=graders,
        languages=tuple(graders),
        defines=() if is_outputs else ("EVAL",),
        submission_names={language: name + _SUFFIXES[language] for language in graders},
        statements=_statements(package, conf),
        aliases=(name,) if name != package.id else (),
        reference=solutions[0].program if solutions else None,
        solutions=solutions,
    )


def _tool(package: Package, *names: str) -> Tool | None:
    """CMS runs a built file. We build its source, so that it runs on any machine."""
    for name in names:
        folder = name.partition("/")[0]
        beside = [each for each in package.names(folder) if package.has(each)]
        found = [
            each for each in beside if each.rpartition(".")[0] == name and package.languages.detect(each)
        ]
        if len(found) > 1:
            raise package.error(found[1], f"could be the source of {name}, as could {found[0]}. Keep one.")
        if found:
            sources = package.sources(found[0])
            for header in filter(package.languages.is_companion, beside):
                sources |= package.sources(header)
            sources, prefix = with_includes(
                sources, folder, lambda path: normalise(package.read(path)) if package.has(path) else None
            )
            entry = prefix + found[0].rpartition("/")[2]
            return Tool(package.required_program(found[0], sources, entry=entry), "cms")
        if package.has(name):
            script = package.read(name)
            if not re.match(rb"#![^\n]*python", script):
                raise package.refuse(name, "a built program without its source", f"Put {name}.cpp beside it.")
            return Tool(package.required_program(name, {f"{name.partition('/')[2]}.py": script}), "cms")
    # If an unrecognised checker were ignored, plain comparison would reject right answers.
    stems = [name.partition("/")[2] for name in names]
    for each in package.names("check") + package.names("cor"):
        if each.partition("/")[2].partition(".")[0].lower() in stems and not package.languages.is_companion(
            each
        ):
            fix = f"Put its source, in a language that judge knows, in a file such as {names[0]}.cpp."
            raise package.refuse(each, f"a {stems[0]} under this name or in this language", fix)
    return None


def _task(package: Package, conf: Node) -> Task:
    if conf["output_only"].flag():
        return Task("output-only")
    if manager := _tool(package, "check/manager", "cor/manager"):
        if conf["num_processes"].integer(1) != 1:
            raise conf["num_processes"].refuse("a submission that runs as several processes (num_processes)")
        default = "fifo_io" if _graders(package, "stub") else "std_io"
        uses_fifos = conf["user_io"].choice(("std_io", "fifo_io"), default) == "fifo_io"
        return Task("interactive", interactor=replace(manager, args=("fifo_io",) if uses_fifos else ()))
    names = []
    for key, default in (("infile", "input.txt"), ("outfile", "output.txt")):
        names.append(conf[key].text() if key in conf.entries() else default)
        if not re.fullmatch(r"(\w[\w.+-]*)?", names[-1]):
            raise conf[key].error(f'{key} must be a plain file name, or "" for the standard stream.')
    return Task(input_file=names[0] or None, output_file=names[1] or None)


def _graders(package: Package, stem: str) -> dict[str, Program]:
    headers = [name for name in package.names("sol") if name.endswith(_HEADERS)]
    graders = {}
    for language, suffix in _SUFFIXES.items():
        if package.has(main := f"sol/{stem}{suffix}") and package.languages.get(language):
            wanted = ".h" if suffix in (".c", ".cpp") else suffix
            names = [main, *(name for name in headers if name.endswith(wanted))]
            sources = {file: data for name in names for file, data in package.sources(name).items()}
            graders[language] = Program(language, package.files(sources), stem + suffix)
    if not graders and (others := [name for name in package.names("sol") if name.startswith(f"sol/{stem}.")]):
        raise package.refuse(others[0], f"a task whose only {stem} is in a language that judge does not know")
    return graders


def _solutions(package: Package, graders: dict[str, Program]) -> tuple[Solution, ...]:
    """CMS has no labels. The task's own solution, in each language, is taken to be right."""
    solutions = []
    for name in package.names("sol"):
        stem = name.removeprefix("sol/").partition(".")[0]
        if stem in ("solution", "soluzione") and "." in name and package.has(name):
            program = package.optional_program(name, package.sources(name))
            if program and graders and program.language not in graders:
                package.left_out.append(f"{name}: the task has no grader in its language")
            elif program:
                solutions.append(Solution(name, program, verdicts=(Verdict.AC,)))
    return tuple(solutions)


def _groups(package: Package, conf: Node, is_outputs: bool) -> tuple[Group, ...]:
    override = [conf[key] for key in ("score_type", "score_type_parameters")]
    if any(override) and not (all(override) and conf["n_input"]):
        raise (override[0] or override[1]).error(
            "this needs all of score_type, score_type_parameters and n_input. Add the rest."
        )
    subtasks, count = ([], 0) if all(override) or not package.has("gen/GEN") else _read_gen(package)
    if count and conf["n_input"].integer(count) != count:
        raise conf["n_input"].error(f"gen/GEN lists {count} tests. Make n_input agree with it.")
    tests = [_test(package, number, is_outputs) for number in range(count or conf["n_input"].integer())]
    if package.has(extra := f"input/input{len(tests)}.txt"):
        package.notes.append(f"{package.where(extra)} is not used: the task has {len(tests)} tests.")
    if all(override):
        return _declared_groups(conf, tests)
    if not subtasks:
        return (Group("", conf["total_value"].number(100) if tests else Fraction(0), tuple(tests)),)
    groups: list[Group] = []
    for points, size in subtasks:
        if not size:
            raise package.error("gen/GEN", f"subtask {len(groups) + 1} has no tests. Add one, or remove it.")
        groups.append(_subtask(len(groups) + 1, points, tests[:size], "min"))
        tests = tests[size:]
    return tuple(groups)


def _test(package: Package, number: int, is_outputs: bool) -> Test:
    names = f"input/input{number}.txt", f"output/output{number}.txt"
    for name in names:
        if not package.has(name):
            raise package.error(name, "is missing. If the task generates its tests, do that first (cmsMake).")
    output_names = (f"output_{number:03}.txt",) if is_outputs else ()
    case = Case(package.put(names[0]), package.put(names[1]), output_names=output_names)
    return Test(f"{number:03}", case, package.where(names[0]))


def _subtask(number: int, points: Fraction, tests: list[Test], scoring: Literal["min", "product"]) -> Group:
    name = f"subtask{number}"
    return Group(name, points, tuple(replace(test, name=f"{name}/{test.name}") for test in tests), scoring)


def _read_gen(package: Package) -> tuple[list[tuple[Fraction, int]], int]:
    """Each subtask's points and size, and the number of tests."""
    starts: list[tuple[Fraction, int]] = []
    count = 0
    for number, line in enumerate(package.text("gen/GEN").splitlines(), 1):
        call, _, comment = (part.strip() for part in line.partition("#"))
        if call and comment.startswith(("ST:", "COPY:")):
            raise package.error(
                f"gen/GEN:{number}", "a test and a command share this line. Put them on separate lines."
            )
        if comment.startswith("ST:"):
            points = parse_number(comment[3:])
            if points is None or points < 0:
                raise package.error(f"gen/GEN:{number}", "a subtask needs its points, as in '#ST: 30'.")
            if count and not starts:
                raise package.error(f"gen/GEN:{number}", "the tests above are in no subtask. Add '#ST: 0'.")
            starts.append((points, count))
        count += bool(call) or comment.startswith("COPY:")
    ends = [start for _, start in starts[1:]] + [count]
    return [(points, end - start) for (points, start), end in zip(starts, ends, strict=False)], count


def _declared_groups(conf: Node, tests: list[Test]) -> tuple[Group, ...]:
    kind, parameters = conf["score_type"], conf["score_type_parameters"]
    if kind.text() == "Sum":
        return (Group("", parameters.number() * len(tests), tuple(tests)),)
    if kind.text() not in _GROUP_TYPES:
        raise kind.refuse(f"the score type {kind.text()}", "Use Sum, GroupMin or GroupMul.")
    groups: list[Group] = []
    used = 0
    for entry in parameters.items():
        pair = [entry["max_score"], entry["testcases"]] if entry.is_mapping else entry.items()
        if len(pair) < 2:
            raise entry.error("a subtask needs its points and its tests, as in [30, 5].")
        if isinstance(pair[1].value, list):
            chosen = [test for name in pair[1].words() for test in tests if test.name == name]
            chosen = chosen if len(chosen) == len(pair[1].words()) else []
        # A quoted number is a pattern to CMS, and only a test's name begins with a zero.
        elif re.fullmatch(r"[1-9][0-9]*", pair[1].text()):
            chosen, used = tests[used : used + pair[1].integer()], used + pair[1].integer()
        else:
            chosen = [test for test in tests if pair[1].validate(re.Pattern, re.compile("")).match(test.name)]
        if not chosen:
            raise entry.error("this subtask names a test that does not exist. Tests are called 000, 001, ...")
        groups.append(_subtask(len(groups) + 1, pair[0].number(), chosen, _GROUP_TYPES[kind.text()]))
    return tuple(groups)


def _statements(package: Package, conf: Node) -> tuple[Statement, ...]:
    language = conf["primary_language"].text("it")
    for stem in ("statement/statement", "testo/testo"):
        if package.has(f"{stem}.md"):
            return (Statement(language, package.text(f"{stem}.md")),)
        if package.has(f"{stem}.tex"):
            return (Statement(language, package.text(f"{stem}.tex"), "latex"),)
    return ()

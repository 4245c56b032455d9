"""GitHub Classroom's input-output tests: autograding.json, or the workflow classroom.yml that replaced it."""

import json
import re
import shlex
from dataclasses import replace
from fractions import Fraction
from pathlib import PurePosixPath
from typing import Any

import yaml

from judge.authoring.candidates import Candidate, Imported, plain_name, refuse_all
from judge.base.encoding import decode, normalise
from judge.base.errors import UserError
from judge.base.text import excerpt, short_list
from judge.checkers import github, patterns
from judge.formats.native import values
from judge.model.job import CONTAINS, GITHUB_REGEX, UNCHECKED, Case, Comparison

Test = dict[str, Any]  # with the keys of autograding.json

_WORKFLOW_KEYS = {
    "test-name": "name",
    "setup-command": "setup",
    "command": "run",
    "input": "input",
    "expected-output": "output",
    "comparison-method": "comparison",
    "max-score": "points",
}
_BUILD = re.compile(
    r"(?:(?:gcc|g\+\+|cc|clang(?:\+\+)?|javac|rustc|fpc|go build|cd|chmod)(?: .*)?|make(?: all| build)?)"
)
_START = re.compile(
    r"(?:(?:python|pypy)[\d.]*(?: -u)? (?P<py>\S+\.py)|node (?P<js>\S+\.js)|go run (?P<go>\S+)"
    r"|java(?: -(?:cp|classpath) \S+)? (?P<java>[\w./]+)"
    r"|(?P<binary>\.?/?(?:[\w.-]+/)+[\w.-]+))(?: (?P<args>.*))?"
)
_FILE_NAME = re.compile(r"[\w./-]+\.[a-z]{2,4}")
_MAX_COMMAND = 2000
_SHELL_SIGNS = re.compile(r"""'[^']*'|"[^"$`\\]*"|([|&<>$`*?~(){}"\\#])""")


def _of_workflow(text: str) -> list[Test]:
    jobs = yaml.load(text, yaml.BaseLoader)["jobs"].values()
    tests = []
    for step in (step for job in jobs for step in job["steps"]):
        if action := re.search(r"autograding-(\w+)-grader", step.get("uses", "")):
            own = {new: github.trimmed(step["with"].get(old, "")) for old, new in _WORKFLOW_KEYS.items()}
            tests.append(own | {"action": action[1]})
    return tests


def _parsed(data: bytes, where: str) -> list[Test]:
    text = decode(normalise(data))
    try:
        tests = json.loads(text)["tests"] if where.lower().endswith(".json") else _of_workflow(text)
        return [{key: str(value) for key, value in test.items() if value is not None} for test in tests]
    except (json.JSONDecodeError, yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{where}: cannot be read: {' '.join(str(error).split())}") from None
    except (KeyError, TypeError, AttributeError):
        raise UserError(f"{where}: does not list tests as GitHub Classroom writes them.") from None


def _commands(line: str) -> list[str]:
    return [
        command.strip()
        for command in re.split(r"""(?:&&|;|\n)(?=(?:[^'"]|'[^']*'|"[^"]*")*$)""", line[:_MAX_COMMAND])
        if command.strip()
    ]


def _program_and_arguments(line: str) -> tuple[str, tuple[str, ...]]:
    """Raises ValueError unless the command only builds the student's program and starts it."""
    *builds, last = _commands(line) or [""]
    start = _START.fullmatch(last)
    is_script = start and (start["binary"] or "").endswith((".sh", "gradlew", "mvnw"))
    has_signs = any(_SHELL_SIGNS.findall(last)) or len(line) > _MAX_COMMAND
    is_plain = start and not (is_script or has_signs) and all(map(_BUILD.fullmatch, builds))
    program = start and next(name for kind, name in start.groupdict().items() if name and kind != "args")
    if not (start and program and is_plain) or re.search(
        r"(?i:(^|[/_.])tests?([_.]|$))|[a-z]Tests?$", program
    ):
        hint = " Unit tests go under 'unit_tests:' in problem.yaml." * ("test" in line.lower())
        raise ValueError(
            f"the command '{excerpt(line, 60)}' cannot be imported: "
            f"it does not just start the student's program.{hint}"
        )
    return program, tuple(shlex.split(start["args"] or ""))


def _expected(test: Test) -> tuple[str, str]:
    output, comparison = test.get("output", ""), test.get("comparison")
    if comparison == "exact" and (output or test.get("input")):
        return "github-exact", github.trimmed(output.replace("\r\n", "\n"))
    if comparison == "regex" and output:
        patterns.check(GITHUB_REGEX, output)
        return GITHUB_REGEX, output
    text = github.trimmed(output.replace("\r\n", "\n"))
    return CONTAINS if text else UNCHECKED, text


def _candidate(test: Test, source: str, index: int) -> tuple[str, Candidate]:
    """With the program that it starts. Raises ValueError with what cannot be kept."""
    if test.get("action") == "python":
        raise ValueError("it runs pytest. List the file under 'unit_tests:' in problem.yaml.")
    program, arguments = _program_and_arguments(test.get("run", ""))
    kind, answer = _expected(test)
    return program, Candidate(
        source,
        test.get("input", "").encode(),
        answer.encode(),
        source,
        plain_name(test.get("name", "")) or str(index),
        is_typed=False,
        given=Case("", "", Comparison(kind), arguments=arguments),
        weight=values.number(test.get("points") or "0"),
    )


def _of_one_program(by_program: dict[str, list[Candidate]], where: str, problem_id: str) -> Imported:
    """An assignment may hold several exercises, and a problem is one of them."""
    if len(by_program) < 2:
        return Imported([test for tests in by_program.values() for test in tests])
    own = [name for name in by_program if PurePosixPath(name).stem.casefold() == problem_id.casefold()]
    if len(own) != 1:
        raise UserError(
            f"{where}: its tests start different programs ({short_list(by_program, 10)}). "
            "Make a problem for each, and give it that program's name."
        )
    others = short_list(name for name in by_program if name != own[0])
    return Imported(by_program[own[0]], [f"the tests of {others}: they run other programs"])


def read(data: bytes, where: str, problem_id: str) -> Imported:
    by_program: dict[str, list[Candidate]] = {}
    faults, notes = [], []
    for index, test in enumerate(_parsed(data, where), 1):
        source = f"{where}, test '{excerpt(test.get('name') or str(index), 60)}'"
        commands = _commands(test.get("run", ""))
        if commands and all(map(_BUILD.fullmatch, commands)):
            if test.get("points", "0") not in ("", "0"):
                faults.append((source, "judge gives no points for compiling. Delete that test."))
            notes.append(f"{source} only compiles, and is left out: judge builds each program.")
            continue
        try:
            program, candidate = _candidate(test, source, index)
            by_program.setdefault(program, []).append(candidate)
        except ValueError as error:
            faults.append((source, str(error)))
        if setup := test.get("setup"):
            notes.append(f"The setup command '{excerpt(setup, 80)}' is not run: judge builds each program.")
    refuse_all(faults)
    chosen = _of_one_program(by_program, where, problem_id)
    tests = chosen.tests
    if files := {word for test in tests for word in test.given.arguments if _FILE_NAME.fullmatch(word)}:
        notes.append(
            f"If programs read {short_list(sorted(files))}, list each such file under 'files:' in "
            "problem.yaml."
        )
    total = sum((test.weight for test in tests), Fraction(0))
    tests = [
        replace(test, weight=test.weight * len(tests) / total if total else Fraction(1)) for test in tests
    ]
    return Imported(tests, chosen.left_out, list(dict.fromkeys(notes)), total or None)

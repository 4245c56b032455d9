"""How a problem's submissions are built: in which languages, with what compiler, and under what name."""

from dataclasses import replace
from pathlib import PurePosixPath

from judge.base.encoding import decode
from judge.formats.native import programs
from judge.formats.native.directory import Directory
from judge.formats.native.schema import BuildKeys, ProblemKeys
from judge.formats.native.unit_tests import junit, python
from judge.languages.sources import is_source
from judge.languages.variants import COMPILER_NAME, Variant, takes_flags
from judge.model.problem import Problem

_RUNS_IN = {"call": ("python", "pypy"), "pytest": ("python",), "junit4": ("java",), "junit5": ("java",)}


def _stated(directory: Directory, id: str, build: BuildKeys) -> Variant:
    at = ("build", id)
    programs.check_language(directory, id, at)
    if build.compiler and (id not in ("c", "cpp") or not COMPILER_NAME.fullmatch(build.compiler)):
        raise directory.error(
            (*at, "compiler"),
            "a problem can choose gcc, clang, g++ or clang++ for C and C++, perhaps with a version "
            "(gcc-13). Set any other compiler as `tool` in languages.yaml.",
        )
    if build.compiler and ("++" in build.compiler) != (id == "cpp"):
        right = "g++ or clang++" if id == "cpp" else "gcc or clang"
        raise directory.error(
            (*at, "compiler"), f"'{build.compiler}' is for another language. Write {right}."
        )
    if build.flags and not takes_flags(directory.languages[id]):
        raise directory.error(
            (*at, "flags"), f"flags cannot be added for {id}. Change its `compile` in languages.yaml instead."
        )
    return Variant(id, build.compiler, build.flags)


def _languages(directory: Directory, keys: ProblemKeys, problem: Problem) -> tuple[str, ...]:
    """Calls and unit tests work in their own language alone."""
    cases = [test.case for test in problem.tests]
    needs = {_RUNS_IN[case.unit_test.suite.framework] for case in cases if case.unit_test}
    needs |= {_RUNS_IN["call"] for case in cases if case.call}
    if not needs:
        return keys.languages
    possible = tuple(id for id in ("python", "pypy", "java") if all(id in each for each in needs))
    if not possible:
        raise directory.error(
            ("unit_tests",), "some tests need Python and others Java. Make a problem for each language."
        )
    if other := next((id for id in keys.languages if id not in possible), None):
        message = f"the tests can run only in {' or '.join(possible)}, not in {other}. Remove this line."
        raise directory.error(("languages",), message)
    return keys.languages or possible


def with_builds(directory: Directory, keys: ProblemKeys, problem: Problem) -> Problem:
    variants = {id: _stated(directory, id, build) for id, build in keys.build.items()}
    sources = {
        file.name: decode(directory.store.read(file.digest))
        for file in problem.unit_test_files
        if not file.name.lower().endswith(".jar")
    }
    languages, name, aliases = _languages(directory, keys, problem), keys.submission_name, []
    used: set[str] = set()
    if sources and languages == ("java",):
        used = junit.class_names(sources.values())
        variants["java"] = variants.get("java", Variant("java")).using(*junit.packages(sources.values()))
        aliases += junit.tested_classes(sources)
    elif sources:
        used = python.missing_imports(sources, [file.name for file in problem.data_files])
        try:
            name = name or (
                None if "python" in problem.graders else python.tested_module(used, sources, problem.id)
            )
        except ValueError as error:
            raise directory.error(("unit_tests",), str(error)) from None
    names = {each.id: name for each in directory.languages if name and is_source(each, name)}
    if name and not names:
        message = f"'{name}' is not the name of a source file. Write it with its ending, like {name}.py."
        raise directory.error(("submission_name",), message)
    stems = [PurePosixPath(name).stem] if name else []
    return replace(
        problem,
        languages=languages,
        variants={id: variant.id for id, variant in variants.items()},
        module_names=names,
        aliases=(*problem.aliases, *aliases, *stems),
        tested_names=frozenset() if problem.runs_whole_programs else frozenset((*used, *stems)),
    )

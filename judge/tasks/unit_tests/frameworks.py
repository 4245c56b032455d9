"""How each framework is started on a submission."""

from dataclasses import dataclass, replace
from posixpath import basename

from judge.languages import java
from judge.languages.variants import JAR_FOLDER, PYTEST, Variant
from judge.model.job import File, Program, Suite
from judge.store import Store
from judge.tasks import drivers

METHODS_FILE = ".methods"
_TEST_FOLDER = "judge_tests"
_JUNIT = ("org.junit", "junit.framework")


@dataclass(frozen=True, slots=True)
class Start:
    program: Program  # the submission with a driver
    files: tuple[File, ...]  # for the working folder
    args: tuple[str, ...]


def start_of(store: Store, program: Program, suite: Suite) -> Start:
    return (_pytest if suite.framework == "pytest" else _junit)(store, program, suite)


def _pytest(store: Store, program: Program, suite: Suite) -> Start:
    """The tests lie in the working folder, where pytest finds no conftest.py but the teacher's."""
    driven = drivers.started_by(store, program, "run_pytest.py")
    language = Variant.of(program.language).using(PYTEST).id
    module = program.module or program.entry
    taken = {"conftest.py", *(file.name for file in suite.files)}
    # A test may read the student's file, or run it with runpy.
    copy = (file for file in program.files if file.name == module and basename(module) not in taken)
    args = METHODS_FILE, suite.files[0].name, module
    return Start(replace(driven, language=language), (*copy, *suite.files), args)


def _junit(store: Store, program: Program, suite: Suite) -> Start:
    texts = {
        file: store.read(file.digest).decode(errors="replace")
        for file in (*program.files, *suite.files)
        if file.name.lower().endswith(".java")
    }

    def class_file(file: File) -> str:
        return basename(java.file_name(file.name, texts[file].encode())) if file in texts else file.name

    supplied = {*map(class_file, suite.files)}
    own = [
        file
        for file in program.files
        if file in texts
        and class_file(file) not in supplied
        and not any(name.startswith(_JUNIT) for name in java.imports_of(texts[file]))
    ]
    home = java.package_of(texts[suite.files[0]])
    package = _package_for_tests(texts[suite.files[0]], [texts[file] for file in own])

    def placed(file: File) -> File:
        if file not in texts:
            return File(f"{JAR_FOLDER}/{basename(file.name)}", file.digest)
        moves = java.package_of(texts[file]) == home != package
        digest = store.put(java.in_package(texts[file], package).encode()) if moves else file.digest
        return File(f"{_TEST_FOLDER}/{file.name}", digest)

    together = replace(program, files=(*own, *map(placed, suite.files)))
    driver = "RunJUnit4.java" if suite.framework == "junit4" else "RunJUnit5.java"
    return Start(drivers.started_by(store, together, driver, ["Events.java"]), (), (METHODS_FILE, package))


def _package_for_tests(tests: str, sources: list[str]) -> str:
    """An IDE puts a student's classes in a package of its own choice. The tests then join them there."""
    home, packages = java.package_of(tests), {*map(java.package_of, sources)}
    imported = any(name.startswith(f"{each}.") for name in java.imports_of(tests) for each in packages)
    return home if home in packages or imported or len(packages) != 1 else packages.pop()

"""A language as one problem needs it: with another compiler, more flags, a test framework or a memory check.

A variant's id, such as `c with compiler=clang flag=-ansi`, says all that differs. So it goes wherever a
language's id goes: into cache keys, to the probe of a toolchain, and to a cluster's workers.
"""

import functools
import glob
import importlib.util
import os
import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace

from judge.languages.definition import VARIANT_MARK, Language
from judge.languages.toolchain import MissingToolchain
from judge.model.job import MIB, Job

C_LANGUAGES = ("c", "cpp")
PYTEST, SANITIZER, VALGRIND = "pytest", "sanitizer", "valgrind"
# To explain a failure:
DEBUG, FILLED, UNOPTIMISED, WARNINGS, ZEROED = "debug", "filled", "unoptimised", "warnings", "zeroed"
GOLD = "gold"
WATCH = "judge_watch"  # the name of grading/watch.c in a debug build
VALGRIND_REPORT = ".valgrind.xml"
JAR_FOLDER = "judge_jars"  # of a build, for the teacher's own jars

# The compiler is asked for its version outside the sandbox, so a problem may not name just any program.
COMPILER_NAME = re.compile(r"(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[0-9][0-9.]*)?")

_PYTEST_MODULES = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py")
_FRAMEWORK_MB = 48
# Unoptimised, or the compiler removes the faults. Debian's Valgrind cannot read Clang's DWARF 5.
_DEBUG = "-O0 -gdwarf-4 -fno-omit-frame-pointer -w"


@dataclass(frozen=True, slots=True)
class Variant:
    base: str
    compiler: str = ""
    flags: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()  # keys of _TOOLS, or of the language's `jars`

    @property
    def is_stated(self) -> bool:
        """Whether the problem has a `build` for it."""
        return bool(self.compiler or self.flags)

    @property
    def id(self) -> str:
        words = [f"compiler={self.compiler}"] if self.compiler else []
        words += [*(f"flag={flag}" for flag in self.flags), *(f"use={name}" for name in self.uses)]
        return self.base + VARIANT_MARK + shlex.join(words) if words else self.base

    @staticmethod
    @functools.cache
    def of(id: str) -> "Variant":
        base, _, changes = id.partition(VARIANT_MARK)
        pairs = [word.partition("=") for word in shlex.split(changes)]
        compiler, flags, uses = (
            tuple(value for name, _, value in pairs if name == key) for key in ("compiler", "flag", "use")
        )
        return Variant(base, "".join(compiler), flags, uses)

    def using(self, *names: str) -> "Variant":
        return replace(self, uses=tuple(dict.fromkeys((*self.uses, *names))))


def built_using(job: Job, *uses: str) -> Job:
    language = Variant.of(job.program.language).using(*uses).id
    return replace(job, program=replace(job.program, language=language))


def checked_memory(limit: int) -> int:
    """What a program with this limit may need under a sanitizer or Valgrind."""
    return 4 * limit + 512 * MIB


def takes_flags(language: Language) -> bool:
    """Whether words that are added to its `compile` reach a compiler that reads them there."""
    return language.base_id in ("c", "cpp", "java", "pascal", "rust") and language.compile.startswith(
        "{tool} "
    )


def _with_flags(language: Language, flags: str) -> Language:
    """They come last, to override the usual ones. No shortcut may change what they build."""
    if not takes_flags(language):
        raise MissingToolchain(
            f"the problem adds flags for {language.name}, so its `compile` in languages.yaml must start "
            "with {tool}"
        )
    return replace(language, compile=f"{language.compile} {flags}", link="")


def _as_stated(language: Language, variant: Variant) -> Language:
    if variant.compiler:
        package = variant.compiler.replace("clang++", "clang")
        language = replace(language, tool=(variant.compiler,), package=package)
    if variant.flags:
        strict = re.sub(r" -Wno-error=\S+", "", language.compile)
        compile = strict if {"-Werror", "-pedantic-errors"} & {*variant.flags} else language.compile
        language = replace(language, compile=compile, dialects=(), fallbacks=False)
        language = _with_flags(language, shlex.join(variant.flags))
    return language


def _with_pytest(language: Language) -> Language:
    """Judge's own pytest, and nothing else that is installed beside it."""
    paths = []
    for name in _PYTEST_MODULES:
        spec = importlib.util.find_spec(name)
        if spec is None or spec.origin is None:
            raise MissingToolchain(
                f"unit tests need pytest, but its module {name} is missing. Reinstall judge."
            )
        paths.append(os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin)
    return replace(
        language,
        expose=(*language.expose, *map(glob.escape, paths)),
        env=language.env | {"JUDGE_PYTEST": os.pathsep.join(paths), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        allowance_mb=language.allowance_mb + _FRAMEWORK_MB,
    )


def _with_jars(language: Language, packages: list[str]) -> Language:
    jars: dict[str, None] = {}
    for package in packages:
        for pattern in language.jars.get(package) or [f"an entry '{package}' under `jars` in languages.yaml"]:
            if not (found := sorted(glob.glob(os.path.expanduser(pattern)))):
                raise MissingToolchain(
                    f"the unit tests need {package}: {pattern} was not found. "
                    f"Install the package {package} and grade again."
                )
            jars |= dict.fromkeys(map(os.path.realpath, found))
    if "-cp {program} " not in language.run:
        raise MissingToolchain(
            "for unit tests, the `run` of Java in languages.yaml must hold `-cp {program}`"
        )
    # The frameworks come first, so that no class of a student's stands in for one of theirs.
    path = os.pathsep.join([*jars, f"{{program}}/{JAR_FOLDER}/*", "{program}"])
    return replace(
        language,
        expose=(*language.expose, *map(glob.escape, jars)),
        env=language.env | {"CLASSPATH": os.pathsep.join([*jars, f"{JAR_FOLDER}/*", "."])},
        run=language.run.replace("-cp {program} ", f"-cp {shlex.quote(path)} "),
        keep=(*language.keep, f"{JAR_FOLDER}/*"),
        allowance_mb=language.allowance_mb + _FRAMEWORK_MB,
    )


def _with_sanitizer(language: Language) -> Language:
    # LeakSanitizer would trace the program, which the sandbox forbids.
    options = "detect_leaks=0:detect_stack_use_after_return=1:allocator_may_return_null=1"
    built = _with_flags(language, f"{_DEBUG} -fsanitize=address")
    return replace(built, env=language.env | {"ASAN_OPTIONS": options})


def _with_debug_checks(language: Language) -> Language:
    if language.base_id == "pascal":
        return _with_flags(language, "-O- -Xs- -gl -Cr -Co")
    checked = _with_sanitizer(language)
    # To watch locals after their function has returned would make deep recursion many times slower.
    more = "detect_stack_use_after_return=0:handle_abort=1:handle_sigill=1:print_legend=0"
    options = {
        "ASAN_OPTIONS": f"{checked.env['ASAN_OPTIONS']}:{more}",
        "UBSAN_OPTIONS": "print_stacktrace=1",
    }
    flags = "-fsanitize=undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
    return replace(_with_flags(checked, flags), env=checked.env | options)


def _with_warnings(language: Language) -> Language:
    """It is built only for its messages, so nothing is assembled or linked, and nothing can run."""
    # GCC finds most variables that were never set only as it optimises.
    built = _with_flags(language, "-O1 -Wall -Wextra -Wno-unused -Wno-sign-compare -Wno-error -S")
    return replace(built, compile=re.sub(r" -l\w\S*| -o \S+", "", built.compile), keep=(), probe="")


def _with_valgrind(language: Language) -> Language:
    """The command `valgrind` only starts its tool as another program, which the sandbox would refuse."""
    launcher = os.path.realpath(shutil.which("valgrind") or "/usr/bin/valgrind")
    root = glob.escape(os.path.dirname(os.path.dirname(launcher)))
    tools = [
        path for lib in ("lib*", "lib/*") for path in glob.glob(f"{root}/{lib}/valgrind/memcheck-*64-linux")
    ]
    if not tools:
        raise MissingToolchain("memcheck needs Valgrind. Install the package valgrind and grade again.")
    folder = os.path.dirname(tools[0])
    options = (
        f"--xml=yes --xml-file={VALGRIND_REPORT} --vgdb=no --leak-check=full --show-leak-kinds=all "
        "--main-stacksize=1073741824 --max-stackframe=1073741824"
    )
    return replace(
        _with_flags(language, _DEBUG),
        run=f"{shlex.quote(tools[0])} {options} {language.run}",
        env=language.env | {"VALGRIND_LAUNCHER": launcher, "VALGRIND_LIB": folder},
        expose=(*language.expose, glob.escape(folder)),
    )


_TOOLS: dict[str, Callable[[Language], Language]] = {
    PYTEST: _with_pytest,
    SANITIZER: _with_sanitizer,
    VALGRIND: _with_valgrind,
    DEBUG: _with_debug_checks,
    # A variable that was never set then holds a value that soon shows.
    FILLED: functools.partial(_with_flags, flags="-ftrivial-auto-var-init=pattern"),
    ZEROED: functools.partial(_with_flags, flags="-ftrivial-auto-var-init=zero"),
    UNOPTIMISED: functools.partial(_with_flags, flags="-O0 -w"),
    # This linker takes a third of the time with the sanitizers' libraries.
    GOLD: functools.partial(_with_flags, flags="-fuse-ld=gold"),
    WARNINGS: _with_warnings,
}


def define(base: Language, variant: Variant) -> Language:
    """Raises MissingToolchain if something that it uses is not installed."""
    language = _as_stated(replace(base, id=variant.id), variant)
    if packages := [name for name in variant.uses if name not in _TOOLS]:
        language = _with_jars(language, packages)
    for name in variant.uses:
        language = _TOOLS[name](language) if name in _TOOLS else language
    return language

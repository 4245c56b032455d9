"""A teacher's own `compile`: it may be strict, but a mistake in it is never a student's zero."""

from dataclasses import replace

import pytest

from judge.base.errors import JudgeError
from judge.grading import Engine
from judge.languages import Languages
from judge.languages.macros import with_defines
from judge.languages.toolchain import find
from judge.model.job import MIB, Case, Job, Limits
from judge.tasks import Machine
from tests.support import require_language, write_tree

C = "{tool} %s -o .program {sources}"
PRINTS = '#include <stdio.h>\nint main(void) { puts("%s"); return 0; }\n'
PROGRAMS = [PRINTS % 1, PRINTS % 2, "int main(void) { return }\n"]
FUNCTIONS = ["int one(void) { return 1; }\n", "int one(void) { return 2; }\n", PRINTS % 1]
DRIVER = '#include <stdio.h>\nint one(void);\nint main(void) { printf("%d\\n", one()); }\n'
WARNED = "int main(void) { int unused; return 0; }\n"


@pytest.fixture
def verdicts(tmp_path, store):
    """The verdicts of some sources, on a test whose answer is 1. DRIVER names a file of the teacher's."""

    def of(language, compile, sources, more="", defines=()):
        entry = f"{language}:\n  compile: '{compile}'\n  expose: [/etc/java*, /etc/fpc*, DRIVER]\n  {more}\n"
        entry = entry.replace("DRIVER", str(tmp_path / "driver.c"))
        write_tree(tmp_path, {"driver.c": DRIVER, "languages.yaml": entry})
        case = Case(store.put(b""), store.put(b"1\n"))
        with Engine(Machine(store, Languages.load(tmp_path / "languages.yaml"))) as engine:
            name = f"one{require_language(engine, language).extensions[0]}"
            programs = [engine.languages.program({name: text.encode()}, store) for text in sources]
            programs = [replace(each, defines=defines) for each in programs]
            results = engine.run_jobs([Job(each, (case,), Limits(10, 256 * MIB)) for each in programs])
            return [each.build.failure or each.outcomes[case].verdict for each in results]

    return of


@pytest.mark.parametrize(
    ("language", "flags", "sources"),
    [
        ("c", "-Wall -Wextra -Werror -ansi -pedantic", PROGRAMS),
        ("c", "-std=c99 -Wl,--wrap=__isoc99_scanf", PROGRAMS),
        ("c", "DRIVER", FUNCTIONS),
        ("cpp", "-std=c++98 -pedantic -Wall -Wextra -Werror -Dcin=banned", PROGRAMS),
    ],
)
def test_strict_flags_leave_verdicts_as_they_are(verdicts, language, flags, sources):
    assert verdicts(language, C % flags, sources) == ["AC", "WA", "CE"]


def test_a_command_may_name_the_students_file_and_its_own_result(verdicts):
    more = "keep: [a.out]\n  run: '{program}/a.out'"
    assert verdicts("c", "{tool} one.c", PROGRAMS, more) == ["AC", "WA", "CE"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "compile", "source"),
    [
        (
            "java",
            "{tool} -Xlint:all -Xdoclint:all -Werror -d . {sources}",
            "/** A. */ class A { /** A. */ A() {} /** A.\n@param a a */ "
            "public static void main(String[] a) { System.out.println(%s); } }",
        ),
        (
            "rust",
            "{tool} -D warnings -D missing-docs -o program {entry}",
            '//! A.\nfn main() { println!("{}", %s); }',
        ),
    ],
    ids=["java", "rust"],
)
def test_strict_flags_of_other_compilers(verdicts, language, compile, source):
    assert verdicts(language, compile, [source % 2, source % "x"]) == ["WA", "CE"]


@pytest.mark.parametrize(
    ("flags", "source"),
    [
        ("-Wal", PROGRAMS[0]),
        ("-Wall -lmm", WARNED),
        ("absent.c", PROGRAMS[0]),
        ("DRIVER -lmm", FUNCTIONS[0]),
    ],
)
def test_a_mistyped_command_is_the_judges_fault(verdicts, flags, source):
    assert verdicts("c", C % flags, [source]) == ["JE"]


def test_a_mistyped_run_is_found_behind_a_strict_compile(verdicts):
    assert verdicts("c", C % "DRIVER", FUNCTIONS[:1], "run: /bin/false") == ["JE"]


NEEDS_EVAL = "#ifdef EVAL\n" + PRINTS % 1 + "#endif\n"


@pytest.mark.parametrize(
    ("language", "compile", "source"),
    [
        ("c", C % "-O2", NEEDS_EVAL),
        ("c", "gcc -Werror -DEVAL=2 -o .program {sources}", NEEDS_EVAL),
        ("c", 'sh -c "true && gcc -o .program *.c"', NEEDS_EVAL),
        ("c", 'sh -c "env A=1 gcc -o .program *.c -DONLINE_JUDGE"', NEEDS_EVAL),
        ("cpp", "{tool} -DONLINE_JUDGE=1 -x c++ -o .program {sources}", NEEDS_EVAL),
        ("pascal", "{tool} -oprogram {entry}", "begin {$ifdef EVAL} writeln(1) {$endif} end."),
    ],
)
def test_the_problem_s_macros_are_kept(verdicts, language, compile, source):
    assert verdicts(language, compile, [source], defines=("EVAL",)) == ["AC"]


def test_a_macro_that_has_no_place_is_refused_if_it_matters(languages, store):
    toolchain = find(replace(languages["c"], compile="make CC={tool} all"), store)
    assert with_defines(toolchain, ["EVAL"], [b"int main() {}"]) == "make CC={tool} all"
    for name in ("EVAL", "NDEBUG", "_GLIBCXX_DEBUG"):
        with pytest.raises(JudgeError, match=f"defines {name}, but .* Write -DONLINE_JUDGE"):
            with_defines(toolchain, [name], [NEEDS_EVAL.encode()])

"""The exception and the innermost line of the student's own code, in each language."""

import os
import re

import pytest

from judge.languages import crashes
from tests.steps import assert_linear
from tests.support import ROOT, require, require_language

TESTS = 'tests: {a: {input: "7 x", output: 3}}'
PYTHON = "import json\ndef f(v):\n    return v[int(input()[0])]\nf([1])"
# Each fails at run time on line 3, in a function that is called from another line.
CRASHES = {
    "python": ("task.py", PYTHON, "v[int", "v[[int"),
    "pypy": ("task.pypy", PYTHON, "v[int", "v[[int"),
    "java": (
        "task.java",
        "public class Other {\nstatic int f() {\nreturn new java.util.ArrayList<Integer>().get(7);\n}\n"
        "public static void main(String[] a) { f(); } }",
        "get(7)",
        "get(seven)",
    ),
    "javascript": ("task.js", "\nfunction f(v) {\nreturn v[7].x;\n}\nf([1]);", "v[7]", "v[7]]"),
    "rust": ("task.rs", "\nfn f(v: Vec<i32>) -> i32 {\nv[7]\n}\nfn main() { f(vec![1]); }", "v[7]", "w[7]"),
    "go": (
        "task.go",
        "package main\nfunc f(v []int) int {\nreturn v[7]\n}\nfunc main() { f(nil) }",
        "v[7]",
        "w[7]",
    ),
    "pascal": (
        "task.pas",
        "var v: array[1..2] of byte; n: byte;\nprocedure f; begin\nv[n] := 1;\nend;\nbegin read(n); f end.",
        "v[n]",
        "w[n]",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("language", CRASHES)
def test_a_crash_and_a_compile_error(grade, engine, language):
    require_language(engine, language)
    name, source, right, wrong = CRASHES[language]
    sources = {f"crash/{name}": source, f"typo/{name}": source.replace(right, wrong)}
    results = grade(TESTS, sources, limits="time_limit: 5 s\nmemory_limit: 128 MB\n")
    crash, typo = (results[author]["findings"][0] for author in ("crash", "typo"))
    code = "null-pointer" if language == "javascript" else "out-of-bounds"
    assert (crash["code"], crash["file"], crash["line"], crash["test"]) == (code, name, 3, "a")
    assert (typo["file"], typo["line"]) == (name, 3)
    assert typo["message"].startswith("It does not compile: ")


def places(results):
    return {
        author: [(each["code"], each["file"], each["line"]) for each in result["findings"]]
        for author, result in results.items()
    }


def test_the_line_is_not_in_a_library_nor_lost_in_a_long_traceback(grade):
    results = grade(
        TESTS,
        {
            "library/task.py": "import json\n\njson.loads(input())",
            "module/task/main.py": "import helper\nhelper.f()",
            "module/task/helper.py": "def f():\n    return total",
            "noisy/task.py": "import sys\nsys.stderr.write('ValueError: no\\n' * 30000)\n1 / 0",
            "chained/task.py": "try:\n    1 / 0\nexcept Exception:\n    input(), input()",
            "own/task.py": "class Oops(Exception): pass\nraise Oops",
            "exits/task.py": "import sys\nsys.exit(3)",
        },
    )
    assert places(results) == {
        "library": [("exception", "task.py", 3)],
        "module": [("undefined-name", "helper.py", 2)],
        "noisy": [("division-by-zero", "task.py", 3)],
        "chained": [("reads-past-end", "task.py", 4)],
        "own": [("exception", "task.py", 2)],
        "exits": [("exit-status", "task.py", 2)],
    }
    assert "`Oops`" in results["own"]["findings"][0]["message"]
    assert "`JSONDecodeError`" in results["library"]["findings"][0]["message"]


def test_calls_and_unit_tests_name_the_file_as_the_student_did(grade):
    files = {"test_maths.py": "from maths import f\ndef test_f(): assert f({}) == 1"}
    settings = "unit_tests: test_maths.py\ntests: {a: {call: 'f([])', returns: 1}}"
    results = grade(
        settings,
        {"a/task.py": "def f(v):\n    if v == []: v[0]\n    return v[0]", "b/task.py": "def f(v): return 2"},
        files,
    )
    assert {author: sorted(found) for author, found in places(results).items()} == {
        "a": [("missing-key", "task.py", 3), ("out-of-bounds", "task.py", 2)],
        "b": [],
    }


@pytest.mark.slow
def test_an_exception_under_junit(grade):
    require(os.path.exists("/usr/share/java/junit4.jar"), "junit4")
    files = {
        "OneTest.java": "public class OneTest { @org.junit.Test public void a() { new One().f(null); } }"
    }
    source = "class One {\nint f(String s) {\nreturn s.length();\n} }"
    results = grade("unit_tests: OneTest.java", {"a/task/One.java": source}, files)
    assert places(results) == {"a": [("null-pointer", "task.java", 3)]}


@pytest.mark.slow
def test_a_wrapped_java_exception_after_a_prompt(grade, engine):
    require_language(engine, "java")
    source = """public class Main { public static void main(String[] a) { System.err.print("Key: "); try {
        a[3] = "";
        } catch (Exception e) { throw new IllegalStateException(e); } } }"""
    own = "class Oops extends Error {}\nclass M { public static void main(String[] a) { throw new Oops(); } }"
    results = grade(TESTS, {"a/task.java": source, "b/task.java": own})
    assert places(results) == {"a": [("out-of-bounds", "task.java", 2)], "b": [("exception", "task.java", 2)]}
    assert "`Oops`" in results["b"]["findings"][0]["message"]


def test_an_output_that_is_nearly_right(grade):
    outputs = {
        "final-newline": "Sum 3",
        "spacing": "Sum  3\n",
        "letter-case": "sum 3\n",
        "stray-character": "Sum 3\0\n",
        "no-output": "",
        "wrong": "Su m3\n",
    }
    sources = {f"{code}/task.py": f"print({text!r}, end='')" for code, text in outputs.items()}
    results = grade('checker: exact\ntests: {a: {output: "Sum 3\\n"}}', sources)
    assert places(results) == {code: [(code, "", 0)] * (code != "wrong") for code in outputs}


@pytest.mark.parametrize("language", ["c", "python", "java", "javascript", "rust", "go", "pascal"])
@pytest.mark.parametrize("noise", ["a\n", " at x (\n", "ValueError: a\n"])
def test_standard_error_is_read_in_linear_time(language, noise):
    assert_linear(lambda size: crashes.read_crash(language, noise * size), "judge.languages.crashes")


def test_the_manual_lists_every_code():
    tables = ("judge/languages/crashes.yaml", "judge/review/findings/compiler.yaml")
    codes = {code for table in tables for code in re.findall(r"\bcode: ([\w-]+)", (ROOT / table).read_text())}
    assert codes - set(re.findall(r"`([\w-]+)`", (ROOT / "docs/findings.md").read_text())) == set()

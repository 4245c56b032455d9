"""Reports of tests with arguments, files, calls and unit tests, as `judge grade` makes them."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest

from judge import report
from judge.model.results import FileInfo
from tests.report.runs import JAVA, LIMITS, PYTHON
from tests.report.test_stored import validate
from tests.support import SUM_C, SUM_PROBLEM, require, run_judge, write_tree


def graded(root, files, status=0):
    run_judge("grade", "class", cwd=write_tree(root, files), status=status)
    return root / "reports/class"


def words(page):
    body = page.read_text("utf-8").partition("<main")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


def exported(out, author):
    path = out.parent / f"{author}.json"
    run_judge(
        "export",
        "gradescope",
        "--report",
        out,
        "--author",
        author,
        "--out",
        path,
        cwd=out.parent.parent,
        status=0,
    )
    return path.read_text("utf-8")


def opened(out, folder, pattern):
    copy = shutil.copytree(out, folder / "reports/class")
    write_tree(folder, {"course.yaml": f"open_tests: ['{pattern}']\n"})
    run_judge("report", copy, "--course", "course.yaml", cwd=folder, status=0)
    return copy


def require_junit():
    require(shutil.which("javac") and Path("/usr/share/java/junit4.jar").exists(), "JUnit 4")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("runs"), PYTHON)


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    require_junit()
    return graded(tmp_path_factory.mktemp("java"), JAVA)


def test_results_say_what_a_run_gets_and_must_do(out):
    validate(json.loads((out / "results.json").read_bytes()))
    tests = {f"{each.id}/{test.name}": test for each in report.load(out).problems for test in each.tests}
    copy = tests["copy/sample/copy"]
    assert copy.arguments == ("in.txt", "my <b>copy.txt")
    assert copy.data_files[0] == FileInfo("blob.bin", 16, None)
    assert copy.output_files == (FileInfo("my <b>copy.txt", 26, "<script>alert(1)</script>\n"),)
    assert {name: (test.expects, test.exit) for name, test in tests.items() if test.sample} == {
        "add/sample/adds": ("returns", 0),
        "add/sample/refuses": ("raises", 0),
        "copy/sample/copy": ("unchecked", 0),
        "copy/sample/shared": ("whole", 0),
        "copy/sample/usage": ("contains", 1),
        "copy/sample/missing": ("regex", "nonzero"),
        "stack/sample/test_shown": ("unchecked", 0),
    }


def test_files_are_bounded_and_a_problems_own_are_stored_once(tmp_path):
    tests = "".join(f"  t{n}: {{args: [all/z.txt], files: [own], exit: 0}}\n" for n in range(2))
    files = {f"all/{n}": "" for n in range(210)} | {f"own/{n}": "x" * 5000 for n in range(25)}
    files |= {"all/z.txt": "stored once", "problem.yaml": f"{LIMITS}files: [all]\ntests:\n{tests}"}
    write_tree(tmp_path / "problems/many", files)
    out = graded(tmp_path, {"class/one/many.py": "print()\n"})
    (problem,) = report.load(out).problems
    test = problem.tests[0]
    assert (len(problem.data_files), problem.more_data_files) == (200, 11)
    assert (len(test.data_files), test.more_data_files) == (20, 5)
    assert test.data_files[0] == FileInfo("own/0", 5000, "x" * 600 + "…")
    assert (out / "results.json").read_text("utf-8").count("stored once") == 1
    assert "Not shown: 5 more files." in words(out / "pages/problem-many.html")


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        ("copy", "Command line program in.txt 'my <b>copy.txt' File blob.bin 16 B (binary) File in.txt"),
        ("copy", "Output file my <b>copy.txt must hold 26 B <script>alert(1)</script>"),
        ("copy", "typed File texts/words.txt 11 B apple pear"),
        ("copy", "Output must contain Usage"),
        ("copy", "Output must match the regex ^No .* file$"),
        ("copy", "The exit code must be nonzero."),
        ("add", "Call add('<i>', 'b') Must return '<i>b'"),
        ("add", "Must raise TypeError"),
        ("stack", 'Unit test def test_shown(): assert top([1, "<u>"]) == "<u>"'),
    ],
)
def test_every_page_shows_a_samples_parts_as_text(out, problem, text):
    for page in (f"pages/problem-{problem}.html", "pages/author-wrong.html", "students/wrong.html"):
        assert text in words(out / page), page


@pytest.mark.parametrize(
    "page", ["pages/problem-add", "pages/problem-copy", "pages/problem-stack", "students/right"]
)
def test_no_box_is_empty(out, page):
    assert "(empty)" not in words(out / f"{page}.html")


def test_a_difference_in_a_file_names_the_file(out):
    page = words(out / "students/wrong.html")
    assert "Expected in the file my <b>copy.txt" in page
    assert page.count("Actual in the file") == 1


@pytest.mark.parametrize("page", ["pages/problem-copy", "pages/author-wrong", "students/wrong"])
def test_the_pages_fit_a_phone(out, visit, page):
    shown = visit(out / f"{page}.html", viewport={"width": 360, "height": 700})
    shown.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert shown.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_hidden_test_reaches_only_the_teacher_until_it_is_opened(out, tmp_path):
    for author in ("right", "wrong"):
        assert "secret" not in (out / f"students/{author}.html").read_text("utf-8") + exported(out, author)
    parts = "name", "in.txt", "out.txt", "content", "words", "call", "source", "assertion"
    for page in (out / "pages/author-wrong.html", opened(out, tmp_path, "*") / "students/wrong.html"):
        assert [part for part in parts if f"secret-{part}" not in words(page)] == []


def test_an_opened_unit_test_does_not_quote_a_hidden_one_that_fails_to_load(tmp_path):
    tests = (
        "import pytest\nfrom stack import top\ndef test_open(): pass\n"
        "@pytest.mark.parametrize('n', [top('secret')])\ndef test_other(n): pass\n"
    )
    files = {
        "problems/stack/problem.yaml": LIMITS + "unit_tests: test_stack.py\n",
        "problems/stack/test_stack.py": tests,
        "class/one/stack.py": "def top(items):\n    raise KeyError\n",
        "course.yaml": "open_tests: [stack/test_open]\n",
    }
    out = graded(tmp_path, files)
    assert "secret" in report.load(out).submissions[0].tests[0].stderr
    page = words(out / "students/one.html")
    assert "KeyError" in page
    assert "secret" not in page


@pytest.mark.slow
def test_a_class_that_does_not_fit_the_hidden_tests_keeps_its_points_and_learns_why(java):
    page, export = words(java / "students/partial.html"), exported(java, "partial")
    assert "shown/starts" in page
    assert [each["score"] for each in json.loads(export)["tests"]] == [40, 0]
    for text in (page, export):
        assert text.count("cannot find symbol: method plus(int)") == 1
        assert "secret" not in text
    assert "1 of 1 failed" in words(java / "pages/problem-counter.html")


@pytest.mark.slow
@pytest.mark.parametrize(("pattern", "is_shown"), [("*/steps", False), ("*", True)])
def test_the_compiler_quotes_unit_tests_only_if_all_are_open(java, tmp_path, pattern, is_shown):
    page = words(opened(java, tmp_path, pattern) / "students/partial.html")
    assert "rest/steps" in page
    assert ("Compiler output" in page, "secret" in page) == (is_shown, is_shown)


ECHO = "import sys\ndef f(n): return n\nif __name__ == '__main__': print(open(sys.argv[1]).read())\n"
RUN = "tests: {t: {args: [a], files: {a: x, b: y}, output: x}}"


@pytest.mark.parametrize(
    ("keys", "old", "new"),
    [
        (RUN, "[a]", "[b]"),
        (RUN, "a: x", "a: z"),
        (RUN, "output: x", "output: x, exit: 1"),
        (RUN, "output: x", "output: x, output_files: {c: x}"),
        ("files: {a: x}\ntests: {t: {args: [a], output: x}}", "a: x", "a: z"),
        ("tests: {t: {args: [a], files: {a: xy}, output: {contains: x}}}", "{contains: x}", "x"),
        ("tests: {t: {call: f(1), returns: 1}}", "f(1)", "f(2)"),
        ("unit_tests: test_echo.py", "f(1)", "f(2)"),
    ],
)
def test_a_moved_grade_names_the_test_that_changed(tmp_path, keys, old, new):
    files = {
        "problems/echo/problem.yaml": f"{LIMITS}{keys}\n",
        "class/one/echo.py": ECHO,
    }
    if "unit_tests" in keys:
        files["problems/echo/test_echo.py"] = "from echo import f\ndef test_t(): assert f(1) == 1\n"
    graded(tmp_path, files)
    out = graded(tmp_path, {name: text.replace(old, new) for name, text in files.items()})
    (change,) = report.load(out).changes
    assert re.fullmatch(r"changed test (test_)?t: AC -> (WA|RE)", *change.causes)


def sums(build):
    files = {f"problems/{id}/{name}": text for id in ("own", "usual") for name, text in SUM_PROBLEM.items()}
    files["problems/own/problem.yaml"] += f"build: {{c: {build}}}\n"
    return files | {"class/one/own.c": SUM_C, "class/one/usual.c": SUM_C}


def test_a_problems_own_flags_are_shown_and_explain_a_moved_grade(tmp_path):
    out = graded(tmp_path, sums("{flags: [-DOWN]}"))
    assert {each.problem: "-DOWN" in each.compile for each in report.load(out).toolchains} == {
        "": False,
        "own": True,
    }
    assert "C for own" in words(out / "pages/setup.html")
    (change,) = report.load(graded(tmp_path, sums("{flags: [-Dmain=]}"))).changes
    assert change.causes == ("C: different flags", "verdict: AC -> CE")


def missing(out):
    return [(n.problem, n.message) for n in report.load(out).notices if n.code == "missing-toolchain"]


def test_a_problems_missing_compiler_stops_that_problem_alone(tmp_path):
    ((problem, message),) = missing(graded(tmp_path, sums("{compiler: gcc-99}"), status=None))
    assert problem == "own"
    assert re.match("Not graded: .* gcc-99 was not found", message)


def test_a_missing_junit_is_named(tmp_path):
    write_tree(tmp_path, JAVA | {"languages.yaml": "java: {jars: {junit4: [/nowhere/junit4.jar]}}\n"})
    run_judge("grade", "class", "--languages", "languages.yaml", cwd=tmp_path)
    ((_, message),) = missing(tmp_path / "reports/class")
    assert re.match("Not graded: .* Install the package junit4", message)

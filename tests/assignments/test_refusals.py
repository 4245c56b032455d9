"""A mistake in a test's entry is refused with its line."""

import pytest

from judge.base.errors import UserError
from judge.formats import load_problem
from tests.support import write_tree

LIMITS = "time_limit: 1 s\nmemory_limit: 64 MB\n"
FILES = {
    "tests/1.in": "1\n",
    "tests/1.ans": "1\n",
    "data/a.txt": "a",
    "test_a.py": "import mine\ndef test_a(): pass\n",
    "test_two.py": "import mine, other\ndef test_b(): pass\n",
    "test_none.py": "def check(): pass\n",
    "ATest.java": "class ATest { @Test void a() {} }",
}
ENTRIES = {
    "{output: 1, arg: [1]}": "Did you mean 'args'",
    "{output: {contain: a}}": "Did you mean 'contains'",
    "{output: {contains: a, regex: b}}": "one key",
    "{output: {contains: ''}}": "any output",
    "{output: {regex: '('}}": "not a regular expression",
    "{output: }": "has no value",
    "{exit: 256}": "0 to 255",
    "{args: [1]}": "only if it states",
    "{input: a}": "State `output`",
    "{call: f()}": "State `returns`",
    "{exit: 0, output_files: [a]}": "each output file",
    "{exit: 0, files: [../secret]}": "inside the problem",
    "{exit: 0, files: [/etc/passwd]}": "inside the problem",
    "{exit: 0, files: [link]}": "leads out",
    "{output: {file: link}}": "leads out",
    "{exit: 0, files: [data/b.txt]}": "Did you mean 'a.txt'",
    "{exit: 0, files: {../a: x}}": "inside the working folder",
    "{exit: 0, files: {a: x, a/b: y}}": "both a file and a folder",
    "{exit: 0, output_files: {/tmp/a: x}}": "inside the working folder",
    "{output: {file: data}}": "is a folder",
    "{output: 1, returns: 1}": "needs a 'call'",
    "{call: 'f(', returns: 1}": "not a Python expression",
    "{call: f(), output: 1}": "Remove 'output'",
    "{call: f(), returns: 1, raises: E}": "Remove `returns` or `raises`",
    "{call: f(), raises: 'a b'}": "name of an exception",
    "{call: f(), returns: [(1, 2)]}": "!python",
    "{call: f(), returns: {1, 2}}": "a set or a dict",
    "{call: f(), returns: 010}": "in quotes",
    "{call: f(), returns: !python 'f()'}": "not a Python literal",
    "{exit: 0, args: [" + "x" * 40_000 + "]}": "32 KB",
}
SETTINGS = {
    "tests: {1: {input: a}}": "already has an input",
    "tests: {1: {output: a}}": "already has an answer",
    "tests: {a/b/c: {exit: 0}}": "GROUP/NAME",
    "tests: {big/b: {exit: 0}}": "not a group",
    "files: [../a]": "inside the problem",
    "{kind: output-only, files: [data]}": "no meaning",
    "build: {c: {compiler: /bin/sh}}": "gcc, clang",
    "build: {c: {compiler: g++}}": "another language",
    "build: {python: {flags: -O}}": "cannot be added",
    "build: {C: {flags: -O}}": "Did you mean 'c'",
    "build: {c: {flag: -O}}": "Did you mean 'flags'",
    "unit_tests: ../test_a.py": "inside the problem",
    "unit_tests: data/a.txt": "not a .py or .java",
    "unit_tests: test_none.py": "no unit test in this file",
    "unit_tests: test_a.py::test_b": "no test method matches",
    "unit_tests: test_two.py": "submission_name: mine.py",
    "unit_tests: [test_a.py, ATest.java]": "a problem for each language",
    "{unit_tests: test_a.py, languages: c}": "only in python",
    "{unit_tests: test_a.py, tests: {test_a: {args: x}}}": "runs by itself",
    "submission_name: mine": "mine.py",
}


@pytest.fixture
def load(tmp_path, store, languages):
    def load(settings, files=FILES):
        write_tree(tmp_path, {"secret": "x"})
        root = write_tree(tmp_path / "p", {"problem.yaml": settings} | files)
        (root / "link").symlink_to(tmp_path / "secret")
        return load_problem(root, store, languages)

    return load


@pytest.mark.parametrize(("entry", "says"), ENTRIES.items(), ids=lambda text: text[:40])
def test_an_entry(load, entry, says):
    with pytest.raises(UserError, match=r"problem\.yaml:5: ") as error:
        load(f"{LIMITS}tests:\n  fine: {{exit: 0}}\n  wrong: {entry}\n")
    assert says in str(error.value)


@pytest.mark.parametrize(("line", "says"), SETTINGS.items())
def test_a_setting(load, line, says):
    merged = f"{{time_limit: 1,\nmemory_limit: 64,\n{line[1:]}" if line[0] == "{" else LIMITS + line
    with pytest.raises(UserError, match=r"problem\.yaml:3: ") as error:
        load(merged)
    assert says in str(error.value)


def test_the_line_of_one_path_in_a_list(load):
    with pytest.raises(UserError, match=r"problem\.yaml:5: '\.\./b'"):
        load(LIMITS + "files:\n  - data\n  - ../b\n")


def test_unit_tests_that_are_not_python(load):
    with pytest.raises(UserError, match=r"test_a\.py:2: is not valid Python"):
        load(LIMITS + "unit_tests: test_a.py", {"test_a.py": "\ndef test_a(:\n"})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1253"])
def test_files_as_people_save_them(load, store, encoding):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    settings = (
        LIMITS + "unit_tests: t.py\ntests:\n  a:\n    input: |\n      καλημέρα\n      κόσμε\n    exit: 0\n"
    )
    source = "def test_b():\n    assert 'καλημέρα κόσμε'"
    written, method = load(saved(settings), {"t.py": saved(source + "\n")}).tests
    assert store.read(written.case.input).decode() == "καλημέρα\nκόσμε\n"
    assert method.source == source


def test_a_lone_entry_that_is_no_test_says_what_it_lacks(tmp_path, store, languages):
    write_tree(tmp_path, {"problem.yaml": LIMITS + "tests:\n  copy: {output_files: {b: hi}}"})
    with pytest.raises(UserError, match=r"problem.yaml:4: .*only if it states"):
        load_problem(tmp_path, store, languages)

"""Disguised copies are found; starter code, common code and short programs are not."""

import random
import re

import pytest

from judge.review.copies.pairs import Comparison, Text
from judge.review.copies.tokens import tokeniser
from tests.gradebook.samples import stored, zipped
from tests.gradebook.week import BOTH, HEADER, PROBLEM, totals
from tests.support import write_tree

# By lexer: a function, a statement and a comment.
FORMS = {
    "c": ("int {name}(int a, int b) {{\n{body}return a;\n}}\n", "  {};\n", "/* {} */\n"),
    "cpp": ("int {name}(int a, int b) {{\n{body}return a;\n}}\n", "  {};\n", "// {}\n"),
    "java": ("static int {name}(int a, int b) {{\n{body}return a;\n}}\n", "  {};\n", "/** {} */\n"),
    "python": ("def {name}(a, b):\n{body}    return a\n", "    {}\n", "# {}\n"),
    "javascript": ("function {name}(a, b) {{\n{body}}}\n", "  {}\n", "// {}\n"),
    "rust": ("fn {name}(a: i32, b: i32) {{\n{body}}}\n", "  {};\n", "// {}\n"),
    "go": ("func {name}(a, b int) {{\n{body}}}\n", "\t{}\n", "// {}\n"),
    "delphi": ("procedure {name}(a, b: integer);\nbegin\n{body}end;\n", "  {};\n", "{{ {} }}\n"),
    "haskell": ("{name} a b = a where\n{body}", "  {}\n", "-- {}\n"),
}


def program(seed, lexer="python", disguised=False):
    function, statement, comment = FORMS[lexer]
    source = random.Random(seed)

    def line():
        terms = (f"{source.choice('+-*')} {source.choice(('a', 'b', source.randrange(9)))}" for _ in range(4))
        return statement.format(f"a = b {' '.join(terms)}") + comment.format("it's a + 1") * disguised

    parts = [function.format(name=f"step{n}", body=line() + line() + line()) for n in range(4)]
    text = "\n".join(parts[::-1] if disguised else parts)
    return re.sub(r"\b(a|b|step\d)\b", r"my_\1", text).replace(" + ", "+") if disguised else text


def flagged(sources, lexer="python", starter=()):
    def texts(some):
        return [Text(at, {"a": text}, tokeniser(lexer, "")) for at, text in enumerate(some)]

    pairs = Comparison(texts(sources), texts(starter)).closest(range(len(sources)))
    return [(pair.first, pair.second) for pair in pairs if pair.is_flagged]


@pytest.mark.parametrize("lexer", FORMS)
def test_a_disguised_copy_is_found(lexer):
    sources = [*(program(seed, lexer) for seed in range(8)), program(3, lexer, disguised=True)]
    assert flagged(sources, lexer) == [(3, 8)]


def test_starter_code_and_what_most_wrote_do_not_count():
    given = program("given") + program("more") + program("still more")
    sources = [given * (seed < 2) + program(seed) for seed in range(8)]
    assert flagged(sources) == [(0, 1)]
    assert not flagged(sources, starter=[given])
    assert not flagged([given + program(seed) for seed in range(8)])


def test_every_member_of_a_ring_in_a_large_class_is_in_a_pair():
    ring = [program("ring") + program("round") + program("again") for _ in range(30)]
    pairs = flagged([*map(program, range(200)), *ring])
    assert {at for pair in pairs for at in pair} == set(range(200, 230))
    assert len(pairs) <= 5 * 30


@pytest.mark.slow
def test_copies_are_for_the_teacher_alone(judge, tmp_path):
    files = {f"class/own-{seed}/double.py": program(seed) + BOTH for seed in range(4)}
    files |= {
        "class/renamed/double.py": program(0, disguised=True) + BOTH + "# </pre><script>",
        "class/inherited/double.py": program("old", disguised=True) + BOTH,
        "2025.zip": zipped({"graduate/double.py": program("old"), "twin/double.py": program("older")}),
        "given/double.py": program("given"),
        **{f"class/untouched-{n}/double.py": program("given") for n in (1, 2)},
        "course.yaml": "similarity: {starter: [given/], earlier: [2025.zip]}\n",
    }
    write_tree(tmp_path, PROBLEM | files)
    said = judge("grade", "class", "--out", "r", status=0).stdout
    assert "own-0 and renamed" in said and "inherited and 2025.zip/graduate/double.py" in said
    flags = [(each["kind"], each["author_ids"]) for each in stored(tmp_path / "r")["flags"]]
    assert sorted(flags) == [("similar-sources", ["inherited"]), ("similar-sources", ["own-0", "renamed"])]
    grades = totals(tmp_path / "r")
    assert grades["renamed"] == grades["inherited"] == "100"
    for number in (1, 2):
        page = (tmp_path / f"r/pages/copies-{number}.html").read_text()
        assert 'id="left-1" href="#right-1"' in page and 'id="right-1"' in page
        assert page.count("<script>") == 1
    students = "".join(page.read_text() for page in (tmp_path / "r/students").iterdir())
    assert not re.search("alike|graduate|copies", students)
    write_tree(tmp_path, {"course.yaml": "similarity: false\n"})
    judge("grade", "class", "--out", "r", status=0)
    assert not list((tmp_path / "r/pages").glob("copies*"))


@pytest.mark.slow
def test_short_programs_are_too_short_to_tell(judge, tmp_path):
    files = {f"class/author-{n}/double.py": f"n{n} = int(input())\nprint(n{n} + n{n})\n" for n in range(6)}
    write_tree(tmp_path, PROBLEM | files)
    assert "too short to tell" in judge("grade", "class", "--out", "r", status=0).stdout
    assert not stored(tmp_path / "r")["flags"]


@pytest.mark.slow
def test_the_starter_as_a_first_attempt_does_not_hide_an_identical_second(judge, tmp_path):
    files = {
        "given/double.py": program("given"),
        "course.yaml": "attempts: last\nsimilarity: {starter: given}",
    }
    for who in ("one", "two"):
        files |= {f"class/{who}/double_1.py": program("given"), f"class/{who}/double_2.py": program(0) + BOTH}
    write_tree(tmp_path, PROBLEM | files)
    judge("grade", "class", "--out", "r", status=0)
    (flag,) = stored(tmp_path / "r")["flags"]
    assert flag["kind"] == "identical-sources" and "double_2.py" in flag["evidence"]


@pytest.mark.slow
def test_a_teams_copy_is_every_members(judge, tmp_path):
    sources = [program(0, disguised=True), *map(program, range(4))]
    files = {
        f"lab/Team {n}_9{n}_assignsubmission_file/double.py": text + BOTH for n, text in enumerate(sources)
    }
    people = (f"Participant {n + 1},Member {n},Submitted,Team {n // 2},,100,Yes,-,-,\n" for n in range(10))
    write_tree(
        tmp_path, PROBLEM | files | {"w.csv": HEADER.replace("Status,", "Status,Group,") + "".join(people)}
    )
    judge("grade", "lab", "--out", "r", "--roster", "w.csv", status=0)
    (flag,) = stored(tmp_path / "r")["flags"]
    assert sorted(flag["author_ids"]) == ["1", "2", "3", "4"]
    assert all(f"Member {n}<" in (tmp_path / "r/pages/copies.html").read_text() for n in range(4))

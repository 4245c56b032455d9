"""Which of one author's files are graded, and what is said of the rest."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judge.intake import collect
from judge.model.job import Case, File, Program, Task
from judge.model.problem import Group, Test
from tests.intake.downloads import PROBLEMS, graded, noted, offered, problem, zipped

C_MAIN = '#include "util.h"\nint main() { return f(); }'


@pytest.fixture
def hand_in(take):
    """The author `a` hands in these files; `tidy` keeps the class gradable."""

    def run(files, **options):
        return take(
            {"class/tidy/totem.py": "0", **{f"class/a/{name}": text for name, text in files.items()}},
            **options,
        )

    return run


def program_of(intake, problem="totem"):
    return next(one.program for one in intake.submissions if (one.author.id, one.problem) == ("a", problem))


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        *(
            (name, "totem")
            for name in ("totem (1).py", "Totem.PY", "totem.py.txt", "totem.py.py", "src/totem.py")
        ),
        *(
            (name, "totem")
            for name in ("totem-2.py", "MyTotemFinal.py", "hw1_totem2.py", "Totem/x.py", ".totem.py")
        ),
        *((name, "ranking") for name in ("rafting.py", "ΤΕΛΙΚΗ_ΚΑΤΑΤΑΞΗ.py", "ranking - Copy.py")),
    ],
)
def test_odd_names_are_graded_with_a_notice(hand_in, name, problem):
    intake = hand_in({name: "print(1)"})
    assert program_of(intake, problem).entry == f"{problem}.py"
    assert noted(intake, "guess")[f"a/{name}"].problem == problem


@pytest.mark.parametrize(
    ("name", "problem"),
    [("task1.py", "task1"), ("Task_01.py", "task1"), ("task1-2.py", "task1"), ("my task 12.py", "task12")],
)
def test_numbered_problems_are_told_apart(take, name, problem):
    intake = take({f"class/a/{name}": "1"}, problems=numbered())
    assert set(graded(intake)) == {("a", problem)}


def numbered():
    return {name: problem(name) for name in ("task", "task1", "task12")}


def test_a_program_is_never_renamed_to_hide_a_standard_module(take):
    intake = take(
        {"class/a.py": "import queue", "class/b.py": "1"}, problems={"queue": problem("queue")}, only="queue"
    )
    assert program_of(intake, "queue").entry == "solution.py"


@pytest.mark.parametrize(
    ("files", "entry", "members"),
    [
        ({"totem/run.py": "import util", "totem/util.py": ""}, "run.py", ["run.py", "util.py"]),
        ({"totem/main.py": "1", "totem/scratch.py": "2"}, "totem.py", ["totem.py"]),
        ({"totem/main.py": "import b", "totem/b.py": "import main"}, "main.py", ["b.py", "main.py"]),
        (
            {"totem.py": "from lib.fast import x", "lib/fast.py": "", "lib/__init__.py": "x = 1"},
            "totem.py",
            ["lib/__init__.py", "lib/fast.py", "totem.py"],
        ),
        ({"main.py": "import totem", "totem.py": "x = 1"}, "main.py", ["main.py", "totem.py"]),
        ({"totem.py": "1", "test_totem.py": "import totem"}, "totem.py", ["totem.py"]),
        (
            {"totem/totem.py": "import ranking", "totem/ranking.py": ""},
            "totem.py",
            ["ranking.py", "totem.py"],
        ),
        (
            {"totem.c": C_MAIN, "util.h": "int f();", "util.c": "int f(){}", "junk.h": ""},
            "totem.c",
            ["totem.c", "util.c", "util.h"],
        ),
        ({"totem/a.cpp": "int main(){}", "totem/b.cpp": "int f(){}"}, "a.cpp", ["a.cpp", "b.cpp"]),
        (
            {"totem/src/x/App.java": "void main() { new Util(); }", "totem/src/y/Util.java": "class Util {}"},
            "x/App.java",
            ["x/App.java", "y/Util.java"],
        ),
        ({"totem.js": "require('./util.js')", "util.js": ""}, "totem.js", ["totem.js", "util.js"]),
        (
            {"totem.pas": "program t;\nuses Fast;", "fast.pas": "unit fast; implementation"},
            "totem.pas",
            ["fast.pas", "totem.pas"],
        ),
        ({"totem.py": "import util", "util-1.py": ""}, "totem.py", ["totem.py", "util.py"]),
    ],
)
def test_programs_of_several_files(hand_in, files, entry, members):
    intake = hand_in({**files, "ranking.go": "func main() {}"})
    program = program_of(intake)
    assert (program.entry, [file.name for file in program.files]) == (entry, members)
    assert not noted(intake, "unsettled")


def test_each_program_gets_the_module_beside_it(hand_in, store):
    files = {
        f"{name}/{file}": text
        for name in PROBLEMS
        for file, text in (("main.py", "import util"), ("util.py", name))
    }
    intake = hand_in(files)
    for name in PROBLEMS:
        assert store.read(program_of(intake, name).files[1].digest) == name.encode()


def test_identical_copies_are_no_ambiguity(hand_in):
    intake = hand_in({"totem.py": "1\n", "totem (1).py": "1\r\n", "all.zip": zipped({"totem.py": "1\n"})})
    assert graded(intake)["a", "totem"] == "a/totem.py"
    assert set(noted(intake, "ignored")) == {"a/totem (1).py", "a/all.zip/totem.py"}


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"totem.py": "1", "totem (1).py": "2"}, "totem"),
        ({"totem.py": "1", "totem.cpp": "int main(){}"}, "totem"),
        ({"totem.py": "1", "totem/solution.py": "2"}, "totem"),
        ({"totem.py": "1", "solve.py": "import totem"}, "totem"),
        ({"totem/one.py": "1", "totem/two.py": "2"}, "totem"),
        ({"totem.zip": zipped([("totem.py", "1"), ("totem.py", "2")])}, "totem"),
        ({'"quoted": [x] #1*.py': "1"}, ""),
        ({"totme.py": "1"}, ""),
        ({"totem_and_ranking.py": "1"}, ""),
        ({"totem/ranking.py": "1"}, ""),
        ({"totem.txt": "print(1)"}, "totem"),
    ],
)
def test_ambiguity_waits_and_each_offered_line_settles_it(hand_in, files, problem):
    intake = hand_in(files)
    assert "a" not in {author for author, _ in graded(intake)}
    unsettled = noted(intake, "unsettled")
    assert unsettled
    for path, notice in unsettled.items():
        assert (notice.author_id, notice.problem) == ("a", problem)
        choice = offered(notice)[0]
        settled = hand_in({}, choices=choice)
        assert graded(settled)["a", choice[path].removesuffix(".py")] == path
        assert not noted(settled, "unsettled")


@pytest.mark.parametrize(
    ("files", "reason", "problem"),
    [
        ({"work.rar": "Rar!"}, ".rar archives cannot be opened", ""),
        ({"totem.rb": "puts 1"}, "knows no language with the extension .rb", "totem"),
        ({"totem.zip": b"PK\3\4 cut short"}, "damaged", "totem"),
        ({"totem.cpp": b"PK\3\4\0\0"}, "not plain text", "totem"),
        ({"totem.exe": b"MZ\0", "ranking.py": "1"}, "not a source file", "totem"),
        ({"screenshot.png": b"\x89PNG"}, "not a source file", ""),
        ({"totem.7z": "7z", "totem.py": "1"}, ".7z archives", "totem"),
    ],
)
def test_an_upload_that_cannot_be_graded_is_never_a_silent_zero(hand_in, files, reason, problem):
    (notice,) = noted(hand_in(files), "unsettled").values()
    assert reason in notice.message
    assert (notice.author_id, notice.problem) == ("a", problem)
    assert not noted(hand_in({}, choices=offered(notice)[-1]), "unsettled")


def test_clutter_beside_the_work_holds_nothing_up(hand_in):
    clutter = [
        "totem.exe",
        "totem.in",
        "report.pdf",
        "._totem.py",
        "totem.py~",
        ".git/x/totem.py",
        "venv/lib/totem.py",
    ]
    intake = hand_in({"totem.py": "1", **dict.fromkeys(clutter, "2")})
    assert set(noted(intake, "ignored")) == {f"a/{name.split('/')[0]}" for name in clutter}
    assert len(intake.notices) == len(clutter)


def test_a_spare_source_matters_only_while_a_problem_is_missing(hand_in):
    assert "a/spare.py" in noted(hand_in({"totem.py": "1", "spare.py": "2"}), "unsettled")
    assert "a/spare.py" in noted(hand_in({"ranking.py": "3"}), "ignored")


def test_patterns_folders_and_unused_lines(hand_in):
    files = {"q1.py": "1", "old/totem.py": "2", "week 2/x.py": "3", "week 2/notes.pdf": ""}
    intake = hand_in(
        files, choices={"*/q1.*": "totem", "a/old/": "ignore", "a/week 2": "ranking", "gone.py": "totem"}
    )
    assert (graded(intake)["a", "totem"], graded(intake)["a", "ranking"]) == ("a/q1.py", "a/week 2/x.py")
    assert list(noted(intake, "warning")) == ["gone.py"]
    assert not noted(intake, "unsettled")


def test_the_problems_own_grader_replaces_the_copy_handed_back(hand_in):
    grader = Program("cpp", (File("grader.cpp", ""), File("totem.h", "")), "grader.cpp")
    problems = {**PROBLEMS, "totem": problem("totem", graders={"cpp": grader})}
    include = '#include "totem.h"\n'
    files = {"totem.cpp": include + "int f(){}", "grader.cpp": include + "int main(){}", "totem.h": ""}
    intake = hand_in(files, problems=problems)
    assert [file.name for file in program_of(intake).files] == ["totem.cpp"]
    assert set(noted(intake, "ignored")) == {"a/grader.cpp", "a/totem.h"}


def test_output_only(take, store):
    tests = tuple(Test(name, Case("", "", output_names=(f"{name}.out", f"{name}.txt"))) for name in "12")
    problems = {
        **PROBLEMS,
        "maze": problem("maze", task=Task("output-only"), groups=(Group("", 100, tests),)),
    }
    files = {
        "class/folder/maze/1.OUT": "a\r\n",
        "class/folder/maze/2.txt": "b",
        "class/folder/maze/solver.py": "1",
        "class/packed/maze.zip": zipped({"out/1.out": "a"}),
        "class/loose/2.out": "b",
        "class/misnamed/maze/1.out": "a",
        "class/misnamed/maze/second.out": "b",
        "class/twice/maze/1.out": "a",
        "class/twice/maze/1.txt": "b",
        "class/source/maze.py": "1",
    }
    intake = take(files, problems=problems)
    programs = {one.author.id: one.program for one in intake.submissions}
    assert {author: [file.name for file in one.files] for author, one in programs.items()} == {
        "folder": ["1.out", "2.out"],
        "packed": ["1.out"],
        "loose": ["2.out"],
        "misnamed": ["1.out"],
    }
    assert (programs["folder"].language, store.read(programs["folder"].files[0].digest)) == ("", b"a\n")
    assert {notice.author_id for notice in noted(intake, "unsettled").values()} == {
        "misnamed",
        "twice",
        "source",
    }
    assert set(graded(take({}, "class/loose", problems=problems, only="maze"))) == {("loose", "maze")}


NAMES = st.tuples(
    st.sampled_from(["", "", "totem/", "ranking/", "src/", "x/y/"]),
    st.sampled_from(["totem", "Totem (1)", "ranking", "main", "util", "x"]),
    st.sampled_from([".py", ".c", ".h", ".rar", ".pdf", ".py.txt", ".rb", ".zip"]),
).map("".join)
TEXTS = st.sampled_from(["", "import util", "import totem, main", C_MAIN, "int f(){}", "\0"])


@settings(suppress_health_check=list(HealthCheck), max_examples=300)
@given(st.dictionaries(NAMES, TEXTS, min_size=1, max_size=6), st.sampled_from([None, "totem"]))
def test_every_file_is_graded_or_noticed(tmp_path, store, languages, files, only):
    marked = {f"a/{name}": f"{text}\n//{number}" for number, (name, text) in enumerate(files.items())}
    (tmp_path / "class.zip").write_bytes(zipped({"tidy/totem.py": "0", **marked}))
    intake = collect([tmp_path / "class.zip"], PROBLEMS, store, languages, only=only)
    own = [one for one in intake.submissions if one.author.id == "a"]
    built = {store.read(file.digest).decode() for one in own for file in one.program.files}
    left_out = {**noted(intake, "ignored"), **noted(intake, "unsettled")}
    assert all((text in built) != (name in left_out) for name, text in marked.items())
    assert own or noted(intake, "unsettled") or only


@pytest.mark.parametrize("name", ["\u03a4otem.py", "t\u03bftem.py", "\u0422\u043etem.py"])
def test_a_letter_from_another_keyboard_is_read_as_it_looks(hand_in, name):
    intake = hand_in({name: "1"})
    assert program_of(intake).entry == "totem.py"
    assert f"a/{name}" in noted(intake, "guess")


@pytest.mark.parametrize("key", ["a/totem final.py", "class/a/totem final.py", "a/*final.py"])
def test_a_settled_question_stays_settled_when_a_second_path_is_added(take, key):
    files = {"class/a/totem.py": "1", "class/a/totem final.py": "2", "extra/b/totem.py": "3"}
    intake = take(files, "class", "extra", choices={key: "totem"})
    assert "class/a/totem final.py" in [one.source for one in intake.submissions]
    assert not noted(intake, "unsettled")
    assert not noted(intake, "warning")


@pytest.mark.parametrize("name", ["work.rar", "work.pdf"])
def test_the_advice_for_an_unreadable_upload_can_be_followed(hand_in, take, name):
    (notice,) = noted(hand_in({name: b"\0"}), "unsettled").values()
    assert "extra/<student's name or id>/" in notice.message
    (choice,) = offered(notice)
    intake = take({"extra/a/totem.py": "1"}, "class", "extra", choices=choice)
    assert program_of(intake).entry == "totem.py"
    assert not noted(intake, "unsettled")


def test_a_pattern_does_not_prefer_the_deeper_of_two_files(hand_in):
    files, choices = {"q1.py": "1", "old/q1.py": "2"}, {"*/q1.*": "totem"}
    assert set(noted(hand_in(files, choices=choices), "unsettled")) == {"a/q1.py", "a/old/q1.py"}
    assert graded(hand_in({}, choices=choices | {"a/q1.py": "totem"}))["a", "totem"] == "a/q1.py"


@pytest.mark.parametrize(
    ("path", "ignored"),
    [("a/old/new/x.py", ["a/old"]), ("a/old/x.py", ["a"]), ("a/.idea/x.py", []), ("a/totem.py~", [])],
)
def test_a_files_own_line_reaches_into_what_is_left_out(hand_in, path, ignored):
    files = {name.removeprefix("a/"): name for name in (path, "a/old/totem.py", "a/.idea/totem.py")}
    intake = hand_in(files, choices={**dict.fromkeys(ignored, "ignore"), path: "totem.py"})
    assert graded(intake)["a", "totem"] == path
    assert not noted(intake, "warning") | noted(intake, "unsettled")


def test_a_line_that_also_ignores_the_replacement_is_a_warning(take):
    files = {"class/a/totem.py": "1", "class/b/totem.py": "2", "extra/a/totem.py": "3"}
    intake = take(files, "class", "extra", choices={"a/totem.py": "ignore"})
    assert "class/a/totem.py and extra/a/totem.py" in noted(intake, "warning")["a/totem.py"].message
    assert not noted(take({}, "class", "extra", choices={"class/a/totem.py": "ignore"}), "warning")


@pytest.mark.parametrize("folder", ["venv", ".venv"])
def test_a_source_saved_in_the_virtual_environment_is_found(hand_in, folder):
    intake = hand_in({f"{folder}/totem.py": "1", f"{folder}/lib/totem.py": "2", "ranking.py": "3"})
    assert graded(intake)["a", "totem"] == f"a/{folder}/totem.py"
    assert set(noted(intake, "ignored")) == {f"a/{folder}/lib"}


@pytest.mark.parametrize("only", [None, "totem"])
def test_an_empty_source_does_not_win_by_its_name(take, only):
    files = {
        "class/both/totem.py": "\n",
        "class/both/main.py": "print(1)",
        "class/both/ranking.py": "print(2)",
        "class/empty/totem.py": "",
    }
    intake = take(files, only=only)
    assert [author for author, problem in graded(intake) if problem == "totem"] == ["empty"]
    assert set(noted(intake, "unsettled")) == {"both/totem.py", "both/main.py"}
    for path, question in noted(intake, "unsettled").items():
        settled = take(files, only=only, choices=offered(question)[0])
        assert graded(settled)["both", "totem"] == path
        assert not noted(settled, "unsettled")

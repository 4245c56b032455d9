import zipfile

import pytest

from judge.base.errors import UserError
from judge.formats import find_problems, load_problem
from tests.formats.packages import (
    CALLS_SAME,
    ECHO,
    LIMITS,
    TESTLIB_HALVES,
    dmoj,
    dmoj_case,
    failing,
    pairs,
    points,
    polygon,
)
from tests.support import write_tree

GROUPED = polygon(
    ['sample="true" group="0"', *['group="1" points="20"'] * 2, *['group="2"'] * 2],
    groups="""<group name="0" points="0" points-policy="complete-group"/>
<group name="1" points-policy="each-test"/>
<group name="2" points="60" points-policy="complete-group">
<dependencies><dependency group="0"/></dependencies></group>""",
    judging='treat-points-from-checker-as-percent="true"',
)


def solution(tag, name):
    return f'<solution tag="{tag}"><source path="solutions/{name}" type="python.3"/></solution>'


def edited(old, new):
    assert old in GROUPED["problem.xml"]
    return GROUPED | {"problem.xml": GROUPED["problem.xml"].replace(old, new)}


def test_without_points_every_test_must_pass(load, store):
    problem = load(polygon(['sample="true"', "", 'sample="true"']))
    assert [test.name for test in problem.tests] == ["sample/1", "secret/2", "secret/3"]
    assert [points(problem, marks) for marks in ("+++", "-++", "++~")] == [100, 0, 0]
    assert (problem.title, problem.limits.time_s, problem.limits.memory_bytes) == (
        "Echo & more",
        4.5,
        1 << 28,
    )
    assert store.read(problem.tests[0].case.input) == b"1\n"


def test_a_test_that_spells_anothers_name_is_no_link(load, store):
    assert store.read(load(polygon(["", ""]) | {"tests/01": "02"}).tests[0].case.input) == b"02"


def test_groups_and_dependencies(load, grade):
    problem = load(GROUPED)
    assert [points(problem, marks) for marks in ("+ +- ++", "- ++ ++", "+ ++ +-")] == [80, 40, 40]
    assert grade(problem, failing(halves=[2, 5])) == ("PA", 60)


def test_a_checkers_points_are_absolute_unless_the_package_says_percent(load, grade):
    assert grade(load(polygon(['points="200"'])), failing(halves=[1])) == ("PA", 50)


@pytest.mark.parametrize(
    ("tests", "notice"),
    [(["", ""], "No test has points"), (['points="5"', ""], "no points of its own"), (['points="5"'], "")],
)
def test_a_notice_tells_of_partial_marks_that_cannot_count(load, tests, notice):
    files = polygon(tests)
    notes = load(files | {"files/check.c": files["files/check.c"] + "// quitp"}).notes
    assert [notice in note for note in notes] == ([True] if notice else [])


def test_missing_tests_are_generated_and_answered_by_the_main_solution(load, grade):
    files = polygon(
        ["", 'method="generated" cmd="gen 77"'],
        files='<executables><executable><source path="files/gen.py"/></executable></executables>',
        assets=f"<solutions>{solution('main', 'echo.py')}</solutions>",
        extra={"files/gen.py": "import sys\nprint(sys.argv[1])", "solutions/echo.py": ECHO},
    )
    problem = load(files | {"tests/02": None, "tests/02.a": None, "tests/01.a": None})
    assert (grade(problem, ECHO), grade(problem, failing(77))) == (("AC", 100), ("WA", 0))


def test_named_files(load, grade):
    problem = load(polygon([""], judging='input-file="e.in" output-file="e.out"'))
    assert grade(problem, "open('e.out', 'w').write(open('e.in').read())") == ("AC", 100)


def test_the_checker_judges_what_the_interactor_wrote(load, grade):
    interactor = """import sys
print(open(sys.argv[1]).read().strip(), flush=True)
open(sys.argv[2], "w").write(input())
"""
    assets = '<interactor><source path="files/i.py" type="python.3"/></interactor>'
    problem = load(polygon(["", ""], assets=assets, extra={"files/i.py": interactor}))
    assert (grade(problem, ECHO), grade(problem, failing(2))) == (("AC", 100), ("WA", 0))


def test_a_grader_is_built_with_the_submission(load, grade):
    resource = '<file path="files/g.c" for-types="c.*"><assets><asset name="solution"/></assets></file>'
    problem = load(polygon([""], files=f"<resources>{resource}</resources>", extra={"files/g.c": CALLS_SAME}))
    assert grade(problem, "int same(int n) { return n; }", "echo.c") == ("AC", 100)
    assert grade(problem, ECHO) == ("CE", 0)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            edited("<judging ", '<judging run-count="2" '),
            "problem.xml:3: not supported: a solution that is run twice",
        ),
        (edited("each-test", "best-test"), "not supported: the points policy best-test"),
        (edited('<dependency group="0"', '<dependency group="9"'), "there is no group '9'"),
        (edited('<dependency group="0"', '<dependency group="2"'), "groups depend on each other"),
        (edited("<test-count>5", "<test-count>6"), "<tests> lists 5 tests"),
        (edited(">4500<", ">fast<"), "problem.xml:4: time-limit must be a number"),
        (edited(">4500<", ">4500000<"), "its limits (4500 s, 256 MB) must be from 1 ms"),
        (edited("</names>", ""), "not valid XML"),
        (edited("<problem ", '<!DOCTYPE p [<!ENTITY a "b">]><problem '), "declares entities"),
        (edited("files/check.c", "../check.c"), "leads outside the package"),
        (GROUPED | {"tests/03": None}, "tests/03: is missing. Download the full"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(refusal, files, message):
    assert message in refusal(files)


def zipped(path, files, top=""):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(top + name, content)
    return path


def test_a_downloaded_zip_is_verified_and_graded_in_place(judge, tmp_path):
    tags = solution("main", "echo.py") + solution("wrong-answer", "two.py") + solution("do-not-run", "two.py")
    sources = {"solutions/echo.py": ECHO, "solutions/two.py": failing(2)}
    zipped(
        tmp_path / "problems/echo-7$linux.zip",
        polygon(["", ""], assets=f"<solutions>{tags}</solutions>", extra=sources),
    )
    assert (
        "2 of 2 solutions get their declared result"
        in judge("verify", "echo", "--only", "solutions", status=0).stdout
    )
    write_tree(tmp_path, {"class/right/echo.py": ECHO, "class/wrong/echo.py": failing(1)})
    judge("grade", "class", "--out", "report", status=0)
    rows = (tmp_path / "report/scores.csv").read_text().splitlines()[1:]
    assert ["100" in row.split(",")[1:3] for row in rows] == [True, False]


def test_zips_of_other_formats_and_their_side_files(tmp_path, store, languages):
    zipped(tmp_path / "ours.zip", {"problem.yaml": LIMITS, **pairs("tests", 1)}, "inner/")
    zipped(tmp_path / "icpc.kpp", {"problem.yaml": "", ".timelimit": "1", **pairs("data/secret", 1)}, "icpc/")
    files = dmoj(f"test_cases: [{dmoj_case(1)}]")
    del files["judge.yaml"]
    with pytest.raises(UserError, match=r"Write them in .*/site\.judge\.yaml"):
        load_problem(zipped(tmp_path / "site.zip", files), store, languages)
    write_tree(tmp_path, {"site.judge.yaml": LIMITS})
    loaded = [load_problem(path, store, languages) for path in find_problems(tmp_path).values()]
    assert [(each.id, each.format) for each in loaded] == [
        ("icpc", "kattis legacy"),
        ("ours", "judge"),
        ("site", "dmoj"),
    ]
    assert not any(store.folder("packages").iterdir())


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"problem.yaml": "time_limit: soon", **pairs("tests", 1)}, r"bad\.zip/problem\.yaml:1: "),
        ({"problem.xml": "<problem/>"}, r"bad\.zip/problem\.xml:1: <problem> has no <judging>"),
        ({"notes.txt": "", "more.txt": ""}, r"bad\.zip: holds no problem\.yaml"),
        ({"../problem.xml": ""}, r"bad\.zip"),
    ],
)
def test_a_fault_in_a_zip_names_the_zip(tmp_path, store, languages, files, message):
    with pytest.raises(UserError, match=message):
        load_problem(zipped(tmp_path / "bad.zip", files), store, languages)


@pytest.mark.parametrize(
    ("tests", "groups", "full", "half"),
    [
        (['sample="true"', 'points="0.0"', 'points="0.0"'], "", 20, 15),
        (['group="g"'] * 3, '<group name="g" points="60" points-policy="complete-group"/>', 60, 30),
    ],
)
def test_the_side_file_states_a_checkers_full_score(load, grade, tests, groups, full, half):
    checker = TESTLIB_HALVES.replace('"ok\\n", stderr), 0', '"points 10\\n", stderr), 7').replace("50", "5")
    assets = f"<solutions>{solution('main', 'echo.py')}</solutions>"
    files = polygon(tests, groups, assets=assets, extra={"files/check.c": checker, "solutions/echo.py": ECHO})
    with pytest.raises(UserError, match=r"main solution gets 10 points .*'full_score: 10' in .*judge\.yaml"):
        grade(load(files), ECHO)
    problem = load(files | {"judge.yaml": "full_score: 10"})
    assert (grade(problem, ECHO), grade(problem, failing(halves=[2]))) == (("AC", full), ("PA", half))


def test_no_other_format_takes_a_full_score(refusal):
    files = dmoj(f"test_cases: [{dmoj_case(1)}]", side=LIMITS + "full_score: 1")
    assert "judge.yaml:3: only a Polygon package" in refusal(files)

from dataclasses import fields, replace

import pytest

from judge import report
from judge.model.job import Difference, Verdict
from judge.model.results import Change, Flag, Grade, ProblemGrade, Run, TestResult
from judge.model.submission import Notice
from judge.report.pages import Renderer
from judge.report.pictures import figure
from judge.report.privacy import WITHHELD
from judge.report.scoreboard import Scoreboard
from tests.report.samples import PICTURE, problem, results_of, submission

CHANNELS = {
    "message": "secret-message",
    "output": "secret-output",
    "stderr": "secret-stderr",
    "transcript": "> secret-transcript",
    "difference": Difference(7654, ("secret-before", "secret-expected", ""), ("", "secret-actual", "")),
    "exit_code": 187,
    "fraction": 0.4321,
    "figure": PICTURE,
}
TRACES = [
    *("secret-message", "secret-output", "secret-stderr", "secret-transcript", "secret-before", "line 7654"),
    *("secret-expected", "secret-actual", "exit code 187", "43.21%", "secret-input", "secret-answer"),
    figure(PICTURE).url,
]
NEVER = {"private_message": "secret-note", "machine": "secret-machine", "output_digest": "secret-digest"}


def student_page(results):
    return dict(Renderer(results).student_pages())["student"]


def telling_on(name, verdict=Verdict.PA, **more):
    """Results in which every field of one test holds something recognisable."""
    info = problem("sum")
    data = {"input": "secret-input", "answer": "secret-answer"}
    info = replace(info, tests=tuple(replace(t, **data) if t.name == name else t for t in info.tests))
    work = submission("student", info)
    runs = Run(Verdict.TLE, 1.111, 1.2, 16, alone=False), Run(verdict, 0.777, 0.8, 16, alone=True)
    filled = {"verdict": verdict, "cpu_s": 0.777, "runs": runs, **CHANNELS, **NEVER}
    tests = tuple(replace(test, **filled) if test.name == name else test for test in work.tests)
    return results_of([replace(work, tests=tests)], [info], **more)


def shown(results):
    page = student_page(results)
    return [trace for trace in (*TRACES, *NEVER.values()) if trace in page]


def test_every_field_of_a_test_is_accounted_for():
    public = {"name", "group", "verdict", "cpu_s", "wall_s", "memory_mib", "runs"}
    assert {field.name for field in fields(TestResult)} == public | CHANNELS.keys() | NEVER.keys()


@pytest.mark.parametrize("verdict", [verdict for verdict in Verdict if verdict is not Verdict.CE])
def test_a_hidden_test_shows_verdict_time_and_memory_alone(verdict):
    results = telling_on("main/2", verdict)
    assert shown(results) == []
    page = student_page(results)
    assert "main/2" not in page
    assert all(fact in page for fact in (">#3<", f">{verdict}</abbr>", "0.777 s", "1.111 s", "16.0 MB"))


def test_a_sample_shows_all_but_the_teachers_part():
    assert shown(telling_on("sample/1")) == TRACES


@pytest.mark.parametrize(
    ("pattern", "opens"),
    [("*", True), ("sum/main/*", True), ("*/main/2", True), ("sum/main/1", False), ("main/2", False)],
)
def test_the_teacher_can_open_tests(pattern, opens):
    assert shown(telling_on("main/2", open_tests=(pattern,))) == (TRACES if opens else [])


@pytest.mark.parametrize("fate", [{}, {"verdict": Verdict.CE, "tests": ()}])
def test_a_long_sample_is_shown_in_full(fate):
    info, text = problem("sum"), " ".join(map(str, range(3000)))
    info = replace(info, tests=(replace(info.tests[0], input=text), *info.tests[1:]))
    assert text in student_page(results_of([submission("student", info, **fate)], [info]))


def test_a_judge_error_is_pending_and_says_no_more():
    results = telling_on("sample/1", Verdict.JE)
    failed = replace(
        results.submissions[0],
        verdict=Verdict.JE,
        score=None,
        message="secret-message",
        compiler_output="secret-output",
    )
    results = replace(results, submissions=(failed,))
    assert shown(results) == ["secret-input", "secret-answer"]
    assert "pending; it is not a zero" in student_page(results)


def test_nobody_else_is_named(tmp_path):
    info, other = problem("sum"), "Classmate Όνομα"
    reasons = "late: 20% off", "set to 0: copied from Όνομα."
    results = results_of(
        [replace(submission("student", info), source=f"{other}/sum.c"), submission(other, info, "WA")],
        [info],
        notices=(Notice("student/sum.c", f"also in the upload of {other}", "unsettled", "student", "sum"),),
        flags=(Flag("identical-sources", "sum", ("student", other), f"the same as {other}", other),),
        changes=(Change("student", "student", "sum", 100, 0, (f"copied from {other}",)),),
        grades=(Grade("student", 0, 100, (ProblemGrade("sum", 100, 0, 100, reasons),), (f"with {other}",)),),
    )
    report.write(results, tmp_path, {})
    page = (tmp_path / "students/student.html").read_text("utf-8")
    assert "Classmate" not in page
    assert "Όνομα" not in page
    assert "late: 20% off" in page
    assert "Raw score 100, grade 0" in page
    assert reasons[1] in (tmp_path / "pages/author-student.html").read_text("utf-8")


def test_the_pages_for_export_are_those_in_the_folder(written):
    results = report.load(written)
    names = {row.author.id: row.page for row in Scoreboard(results).rows}
    exported = {names[author]: page for author, page in Renderer(results).student_pages()}
    assert exported == {path.name: path.read_text("utf-8") for path in (written / "students").iterdir()}
    assert len(exported) == len(results.authors)


@pytest.mark.parametrize(
    ("other", "reason", "withheld"),
    [
        ("quadratic", "Copied from Quadratic", True),
        ("Quadratic", "it is QUADRATIC's code", True),
        ("Όνομας", "αντιγραφή από ΟΝΟΜΑΣ", True),
        ("Größe", "from GROSSE", True),
        ("Résumé", "from re\u0301sume", True),
        ("Łącki Işık", "from ISIK", True),
        ("half_right", "with Half Right", True),
        ("Off-By-One", "see off-by-one.c", True),
        ("张三", "抄袭张三的代码", True),
        ("late", "copied from late", True),
        ("Thế Late", "copied from The", True),
        ("quadratic", "it is quadratically slow", False),
        ("Other Student", "the STUDENT asked", False),
    ],
)
def test_a_reason_that_names_a_classmate_is_withheld_however_it_is_typed(other, reason, withheld):
    info = problem("sum")
    results = results_of([submission("student", info), submission(other, info)], [info])
    reason = f"set to 0: {reason}"
    assert Renderer(results).student_view.reasons("student", [reason]) == (WITHHELD if withheld else reason,)


def test_the_policys_own_words_are_shown_whatever_the_classmates_are_called():
    info = problem("sum")
    authors = ("student", "Prints Nothing", "off-by-one", "Thế Late", "empty-set")
    results = results_of([submission(author, info) for author in authors], [info])
    own = ("nothing handed in", "late: 10% off", "pending: the judge could not grade it", "set to 5: oral")
    assert Renderer(results).student_view.reasons("student", own) == own

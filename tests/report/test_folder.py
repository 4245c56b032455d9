import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from judge import report
from judge.base.errors import UserError
from judge.model.submission import Notice
from tests.report.samples import problem, results_of, submission
from tests.support import without_progress, write_tree

SUM = problem("sum")
OLD = results_of([submission("stays", SUM), submission("leaves", SUM)], [SUM])
NEW = results_of([submission("stays", SUM, "WA")], [SUM], created="2026-03-09T08:00:00+00:00")
KEPT = "history/2026-03-02_101500"
TEACHERS = {"notes.txt": b"mine", "students/sent.txt": b"also mine", "pages/photos/board.jpg": b"too"}


def contents(out):
    names = (path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file())
    return {name: (out / name).read_bytes() for name in names if not name.startswith(".")}


@pytest.fixture
def out(tmp_path):
    report.write(OLD, tmp_path / "report", {"scores.csv": b"old"})
    return tmp_path / "report"


def test_results_come_back_as_written(out):
    assert report.load(out) == OLD
    assert (out / "scores.csv").read_bytes() == b"old"
    assert sorted(os.listdir(out / "students")) == ["leaves.html", "stays.html"]
    assert not (out / "history").exists()


def test_a_new_grading_keeps_earlier_results_and_the_teachers_files(out):
    write_tree(out, TEACHERS)
    report.write(NEW, out, {"scores.csv": b"new"})
    assert report.load(out) == NEW
    assert report.load(out / KEPT) == OLD
    assert (out / KEPT / "scores.csv").read_bytes() == b"old"
    assert TEACHERS.items() <= contents(out).items()
    assert not [name for name in contents(out) if "leaves" in name]


def test_two_gradings_of_one_date_are_both_kept(out):
    for title in ("second", "third"):
        report.write(replace(OLD, title=title), out, {})
    assert [report.load(out / name).title for name in (KEPT, f"{KEPT}-2")] == [OLD.title, "second"]


def test_a_sheet_that_the_teacher_edited_is_kept(out):
    (out / "scores.csv").write_bytes(b"old, with my comments")
    report.write(OLD, out, {"scores.csv": b"old"})
    assert (out / KEPT / "scores.csv").read_bytes() == b"old, with my comments"
    assert (out / "scores.csv").read_bytes() == b"old"


def test_a_teachers_file_in_the_way_of_a_page_is_renamed(out):
    write_tree(out, {"students/joins.html": "mine"})
    report.write(results_of([submission("joins", SUM)], [SUM]), out, {})
    assert (out / "students/joins-2.html").read_text() == "mine"
    assert "<h1>joins</h1>" in (out / "students/joins.html").read_text("utf-8")


def test_a_report_copied_without_its_hidden_folder_is_still_a_report(out):
    shutil.rmtree(out / ".judge-report")
    write_tree(out, {"students/mine.html": "<p>mine"})
    report.write(NEW, out, {"scores.csv": b"new"})
    assert sorted(os.listdir(out / "students")) == ["mine.html", "stays.html"]
    assert report.load(out / KEPT) == OLD


def test_an_unchanged_report_is_not_rendered_again(out):
    script = """if True:
        import dataclasses, pathlib, sys
        from judge import report
        out = pathlib.Path(sys.argv[1])
        report.write(dataclasses.replace(report.load(out), created="later"), out, {"scores.csv": b"old"})
        print(sorted({"jinja2", "pygments", "markdown_it"} & set(sys.modules)))
    """

    def heavy_imports():
        return subprocess.check_output([sys.executable, "-c", script, out], text=True).strip()

    before = contents(out)
    assert heavy_imports() == "[]"
    assert contents(out) == before
    (out / "students/stays.html").write_text("cut short")
    assert "jinja2" in heavy_imports()
    assert "<h1>stays</h1>" in (out / "students/stays.html").read_text("utf-8")
    assert not (out / "history").exists()


@pytest.mark.parametrize(
    "files", [{"thesis.tex": "x"}, {"results.json": '{"score": 3}'}, {"index.html": "x"}]
)
def test_a_folder_of_other_things_is_refused_and_left_alone(tmp_path, files):
    write_tree(tmp_path, files)
    with pytest.raises(UserError, match="is not a report"):
        report.write(OLD, tmp_path, {})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_a_file_is_no_destination_but_an_empty_folder_is(tmp_path):
    write_tree(tmp_path, {"file": "x", "empty/.gitkeep": ""})
    for name in ("file", "file/below"):
        with pytest.raises(UserError, match="is not a folder"):
            report.check_destination(tmp_path / name)
    report.write(OLD, tmp_path / "empty", {})
    assert report.load(tmp_path / "empty") == OLD


def test_damaged_results_are_explained_and_kept_when_replaced(out):
    damaged = (out / "results.json").read_bytes()[:500]
    (out / "results.json").write_bytes(damaged)
    with pytest.raises(UserError, match=r"results\.json: damaged.*judge grade"):
        report.load(out)
    assert report.previous(out) is None
    report.write(OLD, out, {"scores.csv": b"old"})
    assert report.load(out) == OLD
    assert (out / KEPT / "results.json").read_bytes() == damaged


def test_a_newer_format_is_neither_read_nor_replaced(out):
    (out / "results.json").write_text('{"format": 99, "judge_version": "7.0", "submissions": {}}')
    before = contents(out)
    for action in (report.load, report.check_destination, lambda out: report.write(NEW, out, {})):
        with pytest.raises(UserError, match=r"format 99, written by judge 7\.0.*Upgrade"):
            action(out)
    assert contents(out) == before


def test_undecodable_bytes_in_a_path_are_spelled_out(tmp_path):
    report.write(replace(OLD, notices=(Notice("caf\udce9.c", "left out"),)), tmp_path, {})
    assert report.load(tmp_path).notices[0].path == "caf\\xe9.c"


@pytest.mark.parametrize("fault", ["SIGKILL", "SIGINT", "ENOSPC"])
@pytest.mark.slow
def test_a_write_cut_short_at_any_step_leaves_one_whole_report(out, tmp_path, fault):
    write_tree(out, TEACHERS)
    undisturbed = shutil.copytree(out, tmp_path / "undisturbed")
    report.write(NEW, undisturbed, {"scores.csv": b"new"})
    old, new = contents(out), contents(undisturbed)
    script = Path(__file__).with_name("interrupt.py")
    subprocess.run([sys.executable, script, fault, out, undisturbed, tmp_path / "cases"], check=True)

    seen = []
    for case in (tmp_path / "cases").iterdir():
        as_left = contents(case)
        for name in ("results.json", "scores.csv", "index.html"):
            assert as_left[name] in (old[name], new[name]), case
        if fault == "SIGINT":
            assert as_left in (old, new), case
        seen.append(report.load(case))
        assert contents(case) == (old if seen[-1] == OLD else new), case
        report.write(NEW, case, {"scores.csv": b"new"})
        assert contents(case) == new, case
        assert sorted(os.listdir(case / ".judge-report")) == ["lock", "manifest.json"]
    assert seen.count(OLD) > 10
    assert seen.count(NEW) > 10


def test_a_write_that_the_system_refuses_halfway_changes_nothing(out):
    before = contents(out)
    done = subprocess.run(
        [sys.executable, "-B", "-m", "judge", "report", out],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16_000, 16_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, without_progress(done.stderr)) == (
        2,
        f"judge: {out / 'index.html'}: File too large.\n",
    )
    assert contents(out) == before


def test_writers_at_once_lose_no_results(tmp_path):
    out, titles = tmp_path / "report", [f"writer {number}" for number in range(6)]
    with ThreadPoolExecutor(len(titles)) as pool:
        list(pool.map(lambda title: report.write(replace(OLD, title=title), out, {}), titles))
    last = report.load(out).title
    assert sorted([last, *(report.load(kept).title for kept in out.glob("history/*"))]) == titles
    assert all(last in page.read_text("utf-8") for page in out.rglob("*.html"))

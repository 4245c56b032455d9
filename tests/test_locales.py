"""Every command in a locale that is not UTF-8, on files with Greek names."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import SUM_C, SUM_PROBLEM, require, write_tree

NAME = "Ελληνικό Όνομα"
ADD = "print(sum(map(int, input().split())))\n"
PROBLEM = SUM_PROBLEM | {
    "problem.yaml": SUM_PROBLEM["problem.yaml"] + "title: Άθροισμα\n",
    "tests/τρία.in": "5 6\n",
    "tests/τρία.ans": "11\n",
    "solutions/reference.py": ADD,
    "generator.py": "print(7, 8)\n",
}


@pytest.fixture(params=["ascii", "latin-1"])
def judge_in_locale(request, tmp_path):
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    if request.param == "latin-1":
        require(shutil.which("localedef") and os.path.isdir("/usr/share/i18n/locales"), "locales")
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "latin"], check=True)
        env = {"LC_ALL": "latin", "LOCPATH": str(tmp_path)}

    def run(*words):
        command = [sys.executable, "-m", "judge", *words]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | env, capture_output=True, input=b"9 9\n"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.decode(request.param)

    return run


@pytest.mark.slow
def test_every_command_works_on_greek_names(judge_in_locale, tmp_path):
    judge = judge_in_locale
    write_tree(tmp_path / "problems/άθροισμα", PROBLEM)
    write_tree(tmp_path / "τάξη", {f"{NAME}/λύση.c": SUM_C, "Müller/λύση.py": ADD})
    said = judge("grade", "τάξη", "--problem", "άθροισμα")
    assert "\\u0395" in said and ("Müller" in said or "M\\xfcller" in said)
    report = tmp_path / "reports/τάξη"
    assert (report / "students/Ελληνικό-Όνομα.html").is_file()
    submissions = json.loads((report / "results.json").read_bytes())["submissions"]
    assert {each["author"]: each["score"] for each in submissions} == {NAME: 100, "Müller": 100}
    judge("report", "reports/τάξη")
    judge("export", "gradescope", "--report", "reports/τάξη")
    assert "AC" in judge("run", f"τάξη/{NAME}/λύση.c", "--test", "τρία")
    judge("add-test", "άθροισμα", "-", "--name", "δύο")
    judge("verify", "--only", "solutions")
    judge("convert", "άθροισμα", "αντίγραφο")
    assert len([*(tmp_path / "αντίγραφο/tests").glob("*.in")]) == 4


def test_folders_with_latin1_names_still_work(judge_in_locale, tmp_path):
    problem, folder = os.fsdecode("größe".encode("latin-1")), os.fsdecode("Übung".encode("latin-1"))
    write_tree(
        tmp_path / "problems" / problem,
        SUM_PROBLEM | {f"tests/{folder}.{end}": "0 0\n"[start:] for end, start in (("in", 0), ("ans", 2))},
    )
    write_tree(tmp_path / folder, {"right/main.py": ADD, "wrong/main.py": "print(3)"})
    said = judge_in_locale("grade", folder, "--problem", problem)
    assert "100 AC" in said and ("größe" in said or "gr\\xf6\\xdfe" in said) and "failed" not in said

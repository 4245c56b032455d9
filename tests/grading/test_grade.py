"""`judge grade` as a teacher meets it."""

import hashlib
import json
import os
import subprocess

import pytest

from tests.support import SUM_C, run_judge


def test_a_pipe_gets_plain_lines_and_a_table(classroom):
    output = classroom.grade().stdout
    assert "\x1b" not in output
    assert "right  sum  AC  100/100" in output
    assert ["half", "50", "WA", "50"] in [line.split() for line in output.splitlines()]
    assert {"index.html", "scores.csv", "results.json", "students"} <= set(
        os.listdir(classroom.root / "reports/class")
    )


def test_a_terminal_gets_colours_and_names_stay_text(classroom):
    classroom.write({"class/[red]bold\x1b[2J/sum.c": SUM_C})
    shown = classroom.grade_on_a_terminal()
    assert b"[3/3]" not in shown
    assert b"\x1b[32m100 AC" in shown
    assert b"[red]bold" in shown
    assert b"\x1b[2J" not in shown


def test_results_say_what_graded_them(classroom):
    classroom.grade()
    results = classroom.results()
    (gcc,) = (each for each in results["toolchains"] if each["language"] == "c")
    assert subprocess.check_output(["gcc", "-dumpversion"], text=True).strip() in gcc["version"]
    assert "-O2" in gcc["compile"]
    assert results["machines"][0]["cpu"]
    assert results["problems"][0]["tests"][0]["input_digest"] == hashlib.sha256(b"1 2\n").hexdigest()
    (right,) = (each for each in results["submissions"] if each["author"] == "right")
    assert right["files"][0]["digest"] == hashlib.sha256(SUM_C.encode()).hexdigest()


@pytest.mark.slow
def test_a_missing_toolchain_is_a_notice_and_no_zero(classroom):
    classroom.write({"problems/languages.yaml": "c: {tool: no-such-compiler}\n"})
    assert "Install the package gcc" in classroom.grade(status=1).stdout
    assert classroom.scores() == {"right": ("JE", None), "half": ("WA", 50)}
    assert any("package gcc" in notice["message"] for notice in classroom.results()["notices"])
    assert "missing" in run_judge("doctor", cwd=classroom.root, env={"PATH": "/nowhere"}, status=0).stdout


@pytest.mark.parametrize("change", ['compile: "{tool} --no-such-flag {sources}"', 'run: "false"'])
def test_a_broken_toolchain_is_nobodys_ce_or_re(classroom, change):
    classroom.write({"problems/languages.yaml": f"c: {{{change}}}\n"})
    assert "known good program" in classroom.grade(status=1).stdout
    assert classroom.scores()["right"] == ("JE", None)


def test_a_language_is_added_in_yaml(classroom):
    shell = {"extensions": [".sh"], "tool": ["sh"], "run": "{tool} {program}/{entry}", "version": "echo 1"}
    classroom.write(
        {
            "problems/languages.yaml": json.dumps({"shell": shell}),
            "class/shell/sum.sh": "read a b; echo $((a + b))",
        }
    )
    classroom.grade()
    assert classroom.scores()["shell"] == ("AC", 100)


def test_a_group_waits_for_the_one_it_requires(classroom):
    limits = "time_limit: 1\nmemory_limit: 64\ngroups:\n  a: {points: 30}\n  b: {points: 70, requires: [a]}\n"
    tests = {"a/1.in": "2 2", "a/1.ans": "4", "b/1.in": "1 2", "b/1.ans": "3"}
    classroom.write(
        {"staged/sum/problem.yaml": limits}
        | {f"staged/sum/tests/{name}": text for name, text in tests.items()}
    )
    assert classroom.tests_run("--problems", "staged") == 3
    tests = {
        each["author"]: [test["verdict"] for test in each["tests"]]
        for each in classroom.results()["submissions"]
    }
    assert tests == {"right": ["AC", "AC"], "half": ["WA", "SKIP"]}


def test_a_changed_generator_cannot_change_a_grade_unnoticed(classroom):
    files = {"generator.py": "print(5, 6)", "solutions/reference.c": SUM_C, "tests/generated.txt": "3: any\n"}
    classroom.write({f"problems/sum/{name}": text for name, text in files.items()})
    assert "without a pin" in classroom.grade().stdout
    run_judge("verify", "--pin", "sum", cwd=classroom.root, env=classroom.env)
    assert "without a pin" not in classroom.grade().stdout
    classroom.write({"problems/sum/generator.py": "print(1, 2)"})
    assert "generated.txt:1" in classroom.grade(status=2).stderr


@pytest.mark.parametrize(
    ("files", "words", "message"),
    [
        (
            {"problems/sum/problem.yaml": "time_limit: 1\nmemory_limt: 64\n"},
            [],
            "problem.yaml:2: unknown key 'memory_limt'. Did you mean 'memory_limit'?",
        ),
        ({"problems/sum/tests/3.ans": "1"}, [], "3.ans"),
        ({}, ["--problem", "sun"], "Did you mean 'sum'?"),
        ({}, ["absent"], "absent: no such folder"),
        ({}, ["--problems", "absent"], "--problems DIR"),
        ({}, ["-j", "0"], "not a whole number from 1"),
        ({"problems/languages.yaml": "cpp:\n  compil: x\n"}, [], "languages.yaml:2: unknown key 'compil'"),
    ],
)
def test_bad_input_is_refused_with_the_mend(classroom, files, words, message):
    classroom.write(files)
    assert message in classroom.grade(*words, status=2).stderr
    assert not (classroom.root / "reports/class/results.json").exists()


def test_an_empty_folder_and_an_unknown_command(classroom, judge):
    (classroom.root / "empty").mkdir()
    assert "empty" in judge("grade", "empty", status=2).stderr
    assert "Did you mean 'grade'?" in judge("grde", status=2).stderr


def test_help_imports_nothing_heavy_and_grading_never_imports_dask(classroom):
    env = {**classroom.env, "PYTHONPROFILEIMPORTTIME": "1"}
    imports = run_judge("--help", cwd=classroom.root, env=env, status=0).stderr
    assert "judge.cli" in imports
    assert "argparse" not in imports
    assert "distributed" not in run_judge("grade", "class", cwd=classroom.root, env=env, status=0).stderr


def test_a_checker_of_the_setters_still_shows_the_first_difference(classroom):
    classroom.write(
        {"problems/sum/checker.py": "def check(_, output, answer): return output == answer, 'mine'"}
    )
    classroom.grade()
    (half,) = (each for each in classroom.results()["submissions"] if each["author"] == "half")
    wrong = half["tests"][1]
    assert (wrong["message"], wrong["difference"]["expected"][1], wrong["difference"]["actual"][1]) == (
        "mine",
        "42",
        "3",
    )


def test_a_compiler_without_the_usual_header_is_our_fault(classroom):
    change = "cpp: {header: bits/absent.h}\n"
    classroom.write({"problems/languages.yaml": change, "class/right/sum.cpp": "#include <bits/absent.h>\n"})
    (classroom.root / "class/right/sum.c").unlink()
    assert "has no <bits/absent.h>" in classroom.grade(status=1).stdout

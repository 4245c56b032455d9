"""The commands, flags and exit statuses of release d0d20d6. Add to these lists; never take from them."""

import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import SUM_PROBLEM, write_tree

JUDGE = Path(sys.executable).with_name("judge")
COMMANDS = "grade view report export run add-test new verify stress convert doctor".split()
SUM = "print(sum(map(int, input().split())))\n"

ENGINE = "--problems set --languages absent -j 1 --jobs 1 --no-sandbox"
CLUSTER = (
    "--cluster tls://127.0.0.1:1 --tls-ca-file ca.pem --tls-cert cert.pem --tls-key key.pem "
    "--trusted-network --cluster-wait 5s"
)
CHECKS = "inputs duplicates solutions timing checker generator".split()
EXPORT = "--report absent --out out --max 2,5 --problem sum"
FILLING = f"sheet.csv {EXPORT} --column Lab --absent-zero"

# Each line names a file that is absent, so the command reads all of the line and then does no work.
LINES = [
    "grade absent other --problem sum --out out --fresh --roster r.csv --course c.yaml --no-shortcuts "
    f"{ENGINE} {CLUSTER}",
    "grade --no-course absent --out=out other -j1",
    "view absent",
    "report absent --course course.yaml",
    f"export moodle {FILLING} --comments",
    f"export Blackboard {FILLING} --no-comments",
    f"export canvas {FILLING}",
    f"export eclass {EXPORT} --comments",
    f"export gradescope {EXPORT} --author one",
    "export moodle-feedback --report absent --absent-zero",
    f"run sum.py --problem sum --language python --test 1 --test 2 {ENGINE}",
    f"run sum.py --problem sum --input - {ENGINE}",
    f"add-test sum 1.in 2.in --generate 'a 1' --generate 'a 2' --group small {ENGINE}",
    f"add-test sum 1.in --answer 1.ans --sample --name first {ENGINE}",
    f"verify sum set/sum --pin {' '.join(f'--only {check}' for check in CHECKS)} {ENGINE}",
    f"stress sum sum.py sum.py --time 1.5 --shrink-time 2 --generate a --generate b --seed 7 --add {ENGINE}",
    f"convert sum out --to judge {ENGINE}",
    f"convert sum out --to kattis {ENGINE}",
    f"doctor {ENGINE} {CLUSTER}",
]


@pytest.fixture(autouse=True)
def files(tmp_path):
    write_tree(tmp_path / "set/sum", SUM_PROBLEM)
    write_tree(tmp_path, {"sum.py": SUM})


@pytest.mark.parametrize("line", LINES, ids=lambda line: line.split()[0])
def test_every_flag_and_choice_is_accepted(judge, line):
    done = judge(*shlex.split(line), status=2)
    assert re.fullmatch(r"judge: absent: .*\n", done.stderr), done.stderr
    assert not done.stdout


def test_new_takes_a_folder_and_run_reads_standard_input(judge, tmp_path):
    judge("new", "fresh", "--problems", "set", status=0)
    assert (tmp_path / "set/fresh/problem.yaml").is_file()
    done = judge("run", "sum.py", "--problems", "set", "--input", "-", stdin="1200 34\n", status=0)
    assert "1234" in done.stdout


def test_view_opens_a_stored_report(folder, judge):
    done = judge("view", "reports/class", env={"BROWSER": "true"}, status=0)
    assert "reports/class/index.html" in done.stdout


@pytest.mark.parametrize("word", ["--help", "-h", "help"])
def test_help_lists_the_commands_on_standard_output(judge, word):
    done = judge(word, status=0)
    assert set(COMMANDS) <= set(done.stdout.split())
    assert not done.stderr


@pytest.mark.parametrize("word", ["--help", "-h"])
def test_a_commands_help_goes_to_standard_output(judge, word):
    done = judge("new", word, status=0)
    assert "--problems" in done.stdout
    assert not done.stderr


def test_the_installed_command_gives_its_version():
    assert re.fullmatch(r"judge \d+\.\S+\n", subprocess.check_output([JUDGE, "--version"], text=True))


@pytest.mark.parametrize("line", ["", "grdae", "new", "new sum --unknown", "new sum --prob set"])
def test_a_wrong_line_exits_2_with_nothing_on_standard_output(judge, line):
    done = judge(*line.split(), status=2)
    assert done.stderr
    assert not done.stdout


def test_a_failed_verification_exits_1(judge, tmp_path):
    write_tree(tmp_path, {"set/sum/solutions/reference.py": "print(3)\n"})
    judge("verify", "--problems", "set", "--only", "solutions", status=1)


def test_an_unexpected_exception_exits_70(tmp_path, monkeypatch):
    """A damaged library stands for a bug, since a known bug would be fixed."""
    write_tree(tmp_path, {"damaged/msgspec.py": "raise RuntimeError('damaged')\n"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "damaged"))
    done = subprocess.run([JUDGE, "report", "absent"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (70, "")
    assert "RuntimeError: damaged" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_an_interrupted_command_exits_130(tmp_path, number):
    line = [JUDGE, "run", "sum.py", "--problems", "set", "--input", "-"]
    with subprocess.Popen(line, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        process.stdin.write(b" " * (2 << 20))  # more than a pipe holds: returns once the command is reading
        process.stdin.flush()
        process.send_signal(number)
        process.stdin.close()
        assert process.wait(60) == 130

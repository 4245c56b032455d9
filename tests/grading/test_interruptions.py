"""Kill a grading at random moments, or fill its disk: nothing is lost and nothing stays behind."""

import contextlib
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.grading.conftest import new_classroom
from tests.support import SUM_C, require, wait_until

pytestmark = pytest.mark.slow

SLOW_C = "#include <unistd.h>\n" + SUM_C.replace("int a, b;", "int a, b; usleep(25000);")


def add_work(classroom):
    files = {f"class/author-{n}/sum.c": SLOW_C.replace("a + b", f"a + b + (a == {n})") for n in range(8)}
    for number in range(3, 16):
        files |= {
            f"problems/sum/tests/{number}.in": f"{number} 0",
            f"problems/sum/tests/{number}.ans": str(number),
        }
    classroom.write(files)
    return classroom


@pytest.fixture
def busy_class(classroom):
    classroom.grade()
    return add_work(classroom)


def verdicts(classroom):
    return {
        s["author"]: (s["score"], [t["verdict"] for t in s["tests"]])
        for s in classroom.results()["submissions"]
    }


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    classroom = add_work(new_classroom(tmp_path_factory.mktemp("undisturbed")))
    classroom.grade()
    return verdicts(classroom)


def start(classroom, mode):
    env = {**os.environ, **classroom.env, "JUDGE_SANDBOX": mode}
    words = [sys.executable, "-m", "judge", "grade", "class", "-j", "2"]
    return psutil.Popen(
        words, cwd=classroom.root, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_killed_at_random_moments(busy_class, mode, undisturbed):
    chance = random.Random(2)
    mounts = Path("/proc/self/mountinfo").read_text()
    last_good = busy_class.results()
    for number in (signal.SIGINT, signal.SIGKILL, signal.SIGTERM, signal.SIGKILL):
        run = start(busy_class, mode)
        while run.stdout.readline().split()[1:2] in (["right"], ["half"]):
            pass
        time.sleep(chance.uniform(0, 0.25))
        family = run.children(recursive=True)
        run.send_signal(number)
        errors = run.communicate()[1]
        assert run.returncode == (-number if number == signal.SIGKILL else 130), errors
        assert "Traceback" not in errors
        wait_until(lambda family=family: not any(map(is_alive, family)))
        assert busy_class.results() == last_good
    assert Path("/proc/self/mountinfo").read_text() == mounts
    output = start(busy_class, mode).communicate()[0]
    assert 0 < int(output.split(" tests run")[0].split()[-1]) <= 150 - 15
    assert verdicts(busy_class) == undisturbed


def test_dead_launchers_cost_no_student_anything(busy_class, mode, undisturbed):
    chance = random.Random(3)
    run = start(busy_class, mode)
    killed = 0
    for _ in range(4):
        run.stdout.readline()
        time.sleep(chance.uniform(0.05, 0.15))
        for launcher in run.children():
            with contextlib.suppress(psutil.NoSuchProcess):
                launcher.kill()
                killed += 1
    run.communicate()
    assert killed
    assert verdicts(busy_class) == undisturbed


FULL_DISK = """
mount -t tmpfs -o size=40m none small && cd small && cp -r ../class ../problems . || exit 9
export JUDGE_CACHE_DIR=$PWD/cache
grade() { "$1" -m judge grade class > ../output 2>&1; echo "status $?"; }
grade "$1"; cp reports/class/results.json ../before.json
cp -r ../later/. class
head -c 41000000 /dev/zero > filler 2> /dev/null; truncate -s -"$2" filler
grade "$1"; cp ../output ../refusal; cp reports/class/results.json ../during.json
rm filler
grade "$1"; mkdir ../reports; cp -r reports/class ../reports
"""


@pytest.mark.parametrize("room", [0, 60_000])
def test_a_full_disk(classroom, mode, room):
    require(subprocess.run(["unshare", "-rm", "true"]).returncode == 0, "unshare with user namespaces")
    classroom.write({"later/late/sum.c": SUM_C + "// late\n", "small/.keep": ""})
    words = ["unshare", "-rm", "sh", "-c", FULL_DISK, "sh", sys.executable, str(room)]
    done = subprocess.run(
        words, cwd=classroom.root, env={**os.environ, "JUDGE_SANDBOX": mode}, capture_output=True, text=True
    )
    assert done.stdout.split()[1::2] == ["0", "2", "0"], (classroom.root / "refusal").read_text()
    assert "full" in (classroom.root / "refusal").read_text()
    assert (classroom.root / "during.json").read_text() == (classroom.root / "before.json").read_text()
    assert classroom.scores() == {"right": ("AC", 100), "late": ("AC", 100), "half": ("WA", 50)}

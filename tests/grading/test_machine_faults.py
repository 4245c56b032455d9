"""A fault of the machine is never a student's grade, and is never cached."""

import os
import shutil
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from judge.model.job import Case, Job, Limits
from judge.tasks import probe
from judge.tasks.case import run_case
from tests.support import SUM_C, SUM_PROBLEM, require, run_judge, wait_until, write_tree

pytestmark = pytest.mark.slow


def summing(first, headers=""):
    """A right program that does something else first."""
    includes = "".join(f"#include <{name}>\n" for name in headers.split())
    return includes + SUM_C.replace("int a, b;", f"{first} int a, b;")


def under(option, value):
    return ["bash", "-c", f'ulimit {option} {value} && exec "$@"', "bash"]


def grade_in(mode, classroom, *words, **options):
    env = classroom.env | {"JUDGE_SANDBOX": mode}
    return run_judge("grade", "class", *words, cwd=classroom.root, env=env, **options)


def messages(classroom):
    return {each["author"]: each["message"] for each in classroom.results()["submissions"]}


# It deletes what it wrote, so the disk has room again by the time that anyone looks.
TEMPORARY_FILE = """static char big[4 << 20]; FILE *f = fopen("temporary", "w");
    int wrote = f && fwrite(big, 1, sizeof big, f) == sizeof big && fclose(f) == 0;
    remove("temporary"); if (!wrote) return STATUS;"""
NEARLY_FULL = """
mount -t tmpfs -o size=200m none small || exit 9
export JUDGE_CACHE_DIR=$PWD/small
grade() { "$1" -m judge grade class -j 1 --out "$2" > output 2>&1; echo "$?"; }
grade "$1" first
cp later/* problems/sum/tests
fallocate -l $(($(stat -f -c '%a * %S' small) - 2000000)) small/filler
grade "$1" reports/class; cp reports/class/results.json during.json
rm small/filler
grade "$1" after
"""


def test_a_disk_with_too_little_room_for_a_temporary_file(classroom, working_modes):
    require("landlock" in working_modes, "Landlock")
    require(subprocess.run(["unshare", "-rm", "true"]).returncode == 0, "unshare with user namespaces")
    classroom.write(
        {
            "class/crashes/sum.c": summing(TEMPORARY_FILE.replace("STATUS", "1")),
            "class/gives-up/sum.c": summing(TEMPORARY_FILE.replace("STATUS", "0")),
            "later/3.in": "2 2\n",
            "later/3.ans": "4\n",
            "small/.keep": "",
        }
    )
    words = ["unshare", "-rm", "sh", "-c", NEARLY_FULL, "sh", sys.executable]
    env = {**os.environ, "JUDGE_SANDBOX": "landlock"}
    done = subprocess.run(words, cwd=classroom.root, env=env, capture_output=True, text=True)
    assert done.stdout.split() == ["0", "1", "0"], (classroom.root / "output").read_text()
    during = classroom.scores()
    assert during["crashes"] == during["gives-up"] == ("JE", None)
    assert during["half"][0] == "WA"  # it wrote no file
    assert "too full" in messages(classroom)["crashes"]
    shutil.copy(classroom.root / "after/results.json", classroom.root / "reports/class")
    assert classroom.scores()["crashes"] == classroom.scores()["gives-up"] == ("AC", 100)


THREADS = """static pthread_t all[16]; int started = 0;
    while (started < 16 && pthread_create(&all[started], 0, (void *(*)(void *))pause, 0) == 0) started++;
    if (started < 16) return 0;"""
RESERVES = """int flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE;
    if (mmap(0, 8L << 30, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) abort();"""


@pytest.mark.parametrize("option", ["-v", "-d"])
def test_an_inherited_limit_on_address_space(classroom, mode, option):
    classroom.write(
        {
            "problems/sum/problem.yaml": "time_limit: 1 s\nmemory_limit: 256 MB\n",
            "class/threads/sum.c": summing(THREADS, "pthread.h unistd.h"),
            "class/reserves/sum.c": summing(RESERVES, "sys/mman.h stdlib.h"),
            "class/crashes/sum.c": summing("*(volatile int *)0 = 1;"),
            "class/typo/sum.c": summing("oops"),
        }
    )
    grade_in(mode, classroom, through=under(option, 4_000_000), status=1)
    own_faults = {"right": ("AC", 100), "half": ("WA", 50), "crashes": ("RE", 0), "typo": ("CE", 0)}
    assert classroom.scores() == own_faults | {"threads": ("JE", None), "reserves": ("JE", None)}
    assert f"`ulimit {option}` of 3,906 MB" in messages(classroom)["threads"]
    grade_in(mode, classroom, status=0)
    assert classroom.scores() == own_faults | {"threads": ("AC", 100), "reserves": ("AC", 100)}


def test_an_inherited_limit_on_threads(classroom, mode):
    mine = [
        each for each in psutil.process_iter(["uids", "num_threads"]) if each.info["uids"].real == os.getuid()
    ]
    limit = 40 + (os.getuid() and sum(each.info["num_threads"] for each in mine))
    classroom.write({"class/threads/sum.c": summing(THREADS.replace("16", "120"), "pthread.h unistd.h")})
    grade_in(mode, classroom, "-j", "1", through=under("-u", limit))
    if os.getuid() == 0 and mode == "landlock":  # the program stays root, whom the kernel does not limit
        assert classroom.scores()["threads"] == ("AC", 100)
    else:
        assert classroom.scores()["threads"] == ("JE", None)
        assert "`ulimit -u`" in messages(classroom)["threads"]
    assert classroom.scores()["half"] == ("WA", 50)


@pytest.mark.parametrize(("option", "value"), [("-n", 256), ("-f", 1000), ("-t", 30)])
def test_a_limit_too_low_for_the_sandbox_is_refused_first(classroom, option, value):
    done = classroom.grade(through=under(option, value), status=2)
    assert f"`ulimit {option}` is too low" in done.stderr
    assert not done.stdout


# On the second test it waits for the canary to go, and only then needs its helper.
WAITS = """import ctypes, os, time
a, b = map(int, input().split())
if a == 20 and os.path.exists("CANARY"):
    ctypes.CDLL(None).prctl(15, b"NAME")
    for _ in range(2000):
        if os.path.exists("CANARY"):
            time.sleep(0.01)
    THEN
print(a + b)
"""


def while_it_waits(classroom, mode, then, act, languages=""):
    """Grades a class whose first program fails, which proves the toolchain, and acts while the last runs."""
    canary, name = classroom.root / "tools/canary", f"waits-{os.getpid()}"
    source = WAITS.replace("CANARY", str(canary)).replace("NAME", name).replace("THEN", then)
    classroom.write(
        {
            "tools/canary": "",
            "problems/sum/problem.yaml": "time_limit: 10 s\nmemory_limit: 64 MB\n",
            "problems/languages.yaml": f'python: {{expose: ["{canary.parent}"]{languages}}}',
            "class/waits/sum.py": source,
            "class/waits/helper.py": "",
        }
    )

    def waiting():
        return [each for each in psutil.process_iter(["name"]) if each.info["name"] == name]

    with ThreadPoolExecutor() as pool:
        grading = pool.submit(grade_in, mode, classroom, "-j", "1", "--no-shortcuts")
        (program,) = wait_until(waiting)
        act(program)
        canary.unlink()
        return grading.result()


def test_builds_that_vanish_during_a_grading(classroom, mode):
    builds = classroom.root / "cache/v1/builds"
    done = while_it_waits(classroom, mode, "import helper", lambda _: shutil.rmtree(builds))
    assert (done.returncode, classroom.scores()["waits"]) == (1, ("JE", None))
    assert "removed from the cache" in messages(classroom)["waits"]
    grade_in(mode, classroom, "--no-shortcuts", status=0)
    assert classroom.scores()["waits"] == ("AC", 100)


def test_a_toolchain_that_breaks_just_after_it_was_proved(classroom, mode):
    library = classroom.root / "tools/library.py"
    classroom.write({"tools/library.py": ""})
    settings = f', env: {{PYTHONPATH: "{library.parent}"}}, probe: "import library; print(42)"'
    while_it_waits(classroom, mode, "import library", lambda _: library.unlink(), settings)
    assert classroom.scores()["waits"] == ("JE", None)
    assert classroom.scores()["half"] == ("WA", 50)


def test_a_program_that_is_terminated_from_outside_runs_again(classroom, mode):
    classroom.write({"class/own-signal/sum.c": summing("raise(SIGTERM);", "signal.h")})
    while_it_waits(classroom, mode, "pass", lambda program: program.terminate())
    assert (classroom.scores()["waits"], classroom.scores()["own-signal"]) == (("AC", 100), ("RE", 0))
    assert not [flag for flag in classroom.results()["flags"] if flag["kind"] == "under-load"]


SPINS = "import time\nend = time.monotonic() + 60\nwhile time.monotonic() < end: pass"


@pytest.mark.timed
@pytest.mark.parametrize(
    ("seconds", "then", "when_idle"),
    [
        # It fails whenever it must share its core, as one that waits on memory may.
        (0.34, "if (clock() < 0.12 * CLOCKS_PER_SEC) return 0;", ("AC", 100)),
        # It passes only while it must share its core.
        (1.9, "", ("TLE", 0)),
    ],
    ids=["fails", "passes"],
)
def test_a_verdict_under_load_is_flagged_and_not_cached(classroom, mode, seconds, then, when_idle):
    searches = f"""struct timespec t, s; clock_gettime(CLOCK_MONOTONIC, &s);
        do clock_gettime(CLOCK_MONOTONIC, &t);
        while (t.tv_sec - s.tv_sec + (t.tv_nsec - s.tv_nsec) / 1e9 < {seconds}); {then}"""
    classroom.write(
        {
            "problems/sum/problem.yaml": "time_limit: 0.4 s\nmemory_limit: 64 MB\n",
            "class/searches/sum.c": summing(searches, "time.h"),
        }
    )
    shutil.rmtree(classroom.root / "class/half")
    shutil.rmtree(classroom.root / "class/right")
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    spinners = [
        subprocess.Popen([*one_core, sys.executable, "-c", SPINS], start_new_session=True) for _ in range(6)
    ]
    try:
        done = grade_in(mode, classroom, through=one_core, status=0)
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    assert classroom.scores()["searches"] != when_idle
    assert "Other work kept the machine busy during 2 tests" in done.stdout
    assert "Timed on a busy machine" in (classroom.root / "reports/class/pages/review.html").read_text()
    assert "2 tests run" in grade_in(mode, classroom, status=0).stdout
    assert (classroom.scores(), classroom.results()["flags"]) == ({"searches": when_idle}, [])


def test_a_read_only_folder_in_the_report_is_refused_before_grading(classroom):
    classroom.grade()
    (classroom.root / "reports/class/pages").chmod(0o555)
    no_override = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = classroom.grade("--fresh", through=no_override, status=2)
    assert "pages: you may not write to this folder" in done.stderr
    assert not done.stdout


@pytest.mark.parametrize("graded", ["class/packed/work.tar.gz", "class"])
def test_a_full_folder_for_temporary_files_is_not_a_damaged_archive(judge, tmp_path, graded):
    require(subprocess.run(["unshare", "-rm", "true"]).returncode == 0, "unshare with user namespaces")
    write_tree(tmp_path / "problems/sum", SUM_PROBLEM)
    write_tree(
        tmp_path, {"class/packed/.keep": "", "small/.keep": "", "sum.c": SUM_C, "data": bytes(3 << 20)}
    )
    with tarfile.open(tmp_path / "class/packed/work.tar.gz", "w:gz") as archive:
        for name, stored in (("sum.c", "sum.c"), ("data", "a.bin"), ("data", "b.bin")):
            archive.add(tmp_path / name, stored)
    cramped = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=1m none small && exec "$@"', "sh"]
    done = judge("grade", graded, through=cramped, env={"TMPDIR": str(tmp_path / "small")}, status=2)
    assert "set TMPDIR" in done.stderr
    assert "damaged" not in done.stderr


def test_only_a_crash_with_the_same_words_is_spared_the_known_good_program(engine, store, monkeypatch):
    monkeypatch.setattr(probe, "_GOOD_FOR_S", 1e12)  # so that no other reason to run it comes up
    source = b"#include <stdio.h>\nint main() { int c = getchar(); if (c != 45) fputc(c, stderr); return 3; }"
    job = Job(engine.languages.program({"says.c": source}, store), (), Limits(5, 64 << 20))

    def is_checked(said):
        assert run_case(engine.worker, job, Case(store.put(said), store.put(b""))).verdict == "RE"
        return len(engine.worker.runs) > 1

    probe.check_toolchain(engine.worker, "c", compiling=False, now=False)
    assert [*map(is_checked, (b"a1", b"a2", b"b", b"-1", b"-2"))] == [True, False, True, True, True]

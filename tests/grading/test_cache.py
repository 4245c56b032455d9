"""What runs again, and what does not."""

import json
import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import SUM_C, run_judge

pytestmark = pytest.mark.slow

LIMITS = "time_limit: 1 s\nmemory_limit: 64 MB\n"
CHECKER = "def check(input, output, answer):\n    return output.split() == answer.split()\n"
SCORES = {"right": ("AC", 100), "half": ("WA", 50)}


def test_each_change_reruns_what_it_touches(classroom):
    assert classroom.tests_run() == 4
    steps = [
        ({}, 0),
        ({"class/twin/sum.c": SUM_C}, 0),
        ({"class/half/sum.py": "print(42)\n"}, 2),
        ({"problems/sum/tests/3.in": "5 5\n", "problems/sum/tests/3.ans": "10\n"}, 2),
        ({"problems/sum/tests/3.ans": "42\n"}, 2),
        ({"problems/sum/tests/3.in": "5 5\r\n"}, 0),
        ({"problems/sum/problem.yaml": LIMITS + "points: 10\ntitle: Sum\n"}, 0),
        ({"problems/sum/problem.yaml": LIMITS.replace("1 s", "2 s")}, 6),
        ({"problems/sum/checker.py": CHECKER}, 6),
        ({"problems/sum/checker.py": CHECKER + "# changed\n"}, 6),
        ({"problems/languages.yaml": "c: {env: {ANY: 1}}\n"}, 3),
    ]
    for files, expected in steps:
        classroom.write(files)
        assert classroom.tests_run() == expected, files
    assert classroom.tests_run("--fresh") == 6


def test_a_replaced_toolchain_reruns_its_language(classroom):
    shell = classroom.root / "tools/bin/sh"
    shell.parent.mkdir(parents=True)
    shutil.copy("/bin/sh", shell)
    language = f'shell: {{extensions: [.sh], tool: "{shell}", version: echo 1, '
    language += 'run: "{tool} {program}/{entry}"}'
    classroom.write({"problems/languages.yaml": language, "class/shell/sum.sh": "echo 3"})
    assert classroom.tests_run() == 6
    shutil.copy("/bin/bash", shell)
    assert classroom.tests_run() == 2


def test_an_answer_that_no_pin_holds_is_made_again_when_its_language_changes(classroom):
    reference = "import os\nprint(sum(map(int, input().split())) + int(os.environ.get('MORE', 0)))\n"
    classroom.write({"problems/sum/solutions/reference.py": reference, "problems/sum/tests/3.in": "5 5\n"})
    classroom.grade()
    assert classroom.scores()["right"][0] == "AC"
    classroom.write({"problems/languages.yaml": "python: {env: {MORE: 1}}\n"})
    classroom.grade()
    assert classroom.scores()["right"][0] == "WA"


def test_a_judge_error_is_never_cached(classroom):
    classroom.write(
        {
            "problems/sum/checker.py": CHECKER.replace(
                "output.split() == answer.split()", "1 / (int(answer) - 42) < 0"
            )
        }
    )
    assert classroom.tests_run(status=1) == 4
    assert classroom.scores() == {"right": ("JE", None), "half": ("JE", None)}
    assert classroom.tests_run(status=1) == 2


@pytest.mark.parametrize("damage", ["cut", "flip", "delete"])
def test_a_damaged_cache_is_rebuilt(classroom, damage):
    classroom.grade()
    chance = random.Random(1)
    for round in range(2):
        for path in sorted((classroom.root / "cache").rglob("*")):
            # First the built programs and the files alone, so that intact journals point at them.
            if path.is_file() and path.stat().st_size and (round or "journals" not in path.parts):
                data = bytearray(path.read_bytes())
                data[chance.randrange(len(data))] ^= 1
                mode = path.stat().st_mode
                path.unlink()
                if damage != "delete":
                    path.write_bytes(data[: len(data) // 2] if damage == "cut" else data)
                    path.chmod(mode)
        new = 3 + 2 * round
        classroom.write(
            {f"problems/sum/tests/{new}.in": f"{new} {3 - new}", f"problems/sum/tests/{new}.ans": "3"}
        )
        classroom.write(
            {f"problems/sum/tests/{new + 1}.in": f"{new} 0", f"problems/sum/tests/{new + 1}.ans": str(new)}
        )
        classroom.grade()
        assert classroom.scores() == {"right": ("AC", 100), "half": ("WA", [75, 200 / 3][round])}


def test_two_runs_at_once_share_one_cache(classroom):
    classroom.write({f"class/author-{number}/sum.c": f"{SUM_C}// {number}\n" for number in range(6)})

    def grade(out):
        run_judge("grade", "class", "--out", out, cwd=classroom.root, env=classroom.env, status=0)
        return (classroom.root / out / "scores.csv").read_text()

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(grade, ["first", "second"])
    assert first == second
    assert classroom.tests_run() == 0
    assert classroom.scores() == SCORES | {f"author-{number}": ("AC", 100) for number in range(6)}


def test_builds_unused_for_long_are_dropped(classroom):
    classroom.grade()
    builds = [path.parent for path in classroom.root.glob("cache/v1/builds/*/.program")]
    assert builds
    for path in (*builds, classroom.root / "cache/v1/pruned"):
        os.utime(path, (0, 0))
    classroom.write({"class/half/sum.py": "print(42)\n"})
    classroom.grade()
    assert not any(build.exists() for build in builds)
    assert classroom.scores() == SCORES


def test_installing_a_library_reruns_its_language(classroom):
    library = classroom.root / "library"
    language = f'python: {{expose: ["{library}"], env: {{PYTHONPATH: "{library}"}}}}'
    files = {"library/.keep": "", "class/half/sum.py": "import adder\n", "problems/languages.yaml": language}
    classroom.write(files)
    classroom.grade()
    assert classroom.scores()["half"] == ("RE", 0)
    classroom.write({"library/adder.py": "print(sum(map(int, input().split())))"})
    assert classroom.tests_run() == 2
    assert classroom.scores()["half"] == ("AC", 100)


def test_a_toolchain_that_worked_before_is_not_trusted_now(classroom):
    """The compiler is a script that runs another, which then breaks unseen by any fingerprint."""
    tools = classroom.root / "tools"
    classroom.write({"tools/inner/check": "exit 0", "class/shell/sum.sh": "exit 1"})
    shell = {
        "extensions": [".sh"],
        "tool": "sh",
        "version": "echo 1",
        "expose": [str(tools)],
        "probe": "echo 42",
    }
    shell |= {"compile": f"{{tool}} {tools}/inner/check", "run": "{tool} {program}/{entry}"}
    classroom.write({"problems/languages.yaml": json.dumps({"shell": shell})})
    classroom.grade()
    assert classroom.scores()["shell"] == ("RE", 0)
    classroom.write({"tools/inner/check": "exit 1", "class/shell/sum.sh": "echo 3"})
    classroom.grade(status=1)
    assert classroom.scores()["shell"] == ("JE", None)
    classroom.write({"tools/inner/check": "exit 0"})
    classroom.grade()
    assert classroom.scores()["shell"] == ("WA", 50)


def test_whatever_was_unused_for_14_days_is_dropped(classroom):
    cache = classroom.root / "cache/v1"

    def entries():
        return {path for name in ("builds", "files", "journals") for path in (cache / name).iterdir()}

    def let_days_pass(days):
        for path in (*entries(), cache / "pruned"):
            then = path.stat().st_mtime - days * 24 * 3600
            os.utime(path, (then, then))

    classroom.grade()
    of_the_class = entries()
    classroom.write({"class/leaves/sum.c": SUM_C.replace("a + b", "a * b"), "cache/v1/time-limits/kept": ""})
    os.utime(cache / "time-limits/kept", (0, 0))
    classroom.grade()
    of_the_leaver = entries() - of_the_class
    assert {path.parent.name for path in of_the_leaver} == {"builds", "files", "journals"}
    shutil.rmtree(classroom.root / "class/leaves")
    let_days_pass(13)
    assert classroom.tests_run() == 0
    assert of_the_leaver <= entries()
    let_days_pass(2)
    assert classroom.tests_run() == 0
    assert not of_the_leaver & entries()
    assert classroom.tests_run() == 0
    assert (cache / "time-limits/kept").exists()

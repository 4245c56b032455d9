"""Reruns alone, and the gate that makes them alone."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from judge.tasks.admission import Admission, MemoryBudget
from tests.support import wait_until

pytestmark = pytest.mark.timed

# Slow only if the canary is there as it starts. It then waits for the test to take the canary away.
SLOW_ONCE = """#include <stdio.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>
int main() {
    int a, b;
    scanf("%d %d", &a, &b);
    if (a == 1 && access("CANARY", F_OK) == 0) {
        prctl(PR_SET_NAME, "slow-once");
        for (int i = 0; i < 1000 && access("CANARY", F_OK) == 0; i++) usleep(10000);
        while (clock() < 1.2 * CLOCKS_PER_SEC) {}
    }
    printf("%d\\n", a + b);
}
"""


def test_just_over_the_limit_once_and_under_it_alone(classroom):
    canary = classroom.root / "tools/canary"
    files = {"tools/canary": "", "class/unlucky/sum.c": SLOW_ONCE.replace("CANARY", str(canary))}
    classroom.write(files | {"problems/languages.yaml": f'c: {{expose: ["{canary.parent}"]}}'})

    def has_started():
        return any(each.info["name"] == "slow-once" for each in psutil.process_iter(["name"]))

    with ThreadPoolExecutor() as pool:
        grading = pool.submit(classroom.grade)
        wait_until(has_started)
        canary.unlink()
        assert "1 near a limit and run again alone" in grading.result().stdout
    (unlucky,) = (each for each in classroom.results()["submissions"] if each["author"] == "unlucky")
    assert unlucky["verdict"] == "AC"
    assert [(run["verdict"], run["alone"]) for run in unlucky["tests"][0]["runs"]] == [
        ("TLE", False),
        ("AC", True),
    ]


# Waits for the test to take the canary away, and then for a reply that only the judge can pass on.
ASKS = """#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
int main() {
    prctl(PR_SET_NAME, "asks-NAME");
    for (int i = 0; i < 1000 && access("CANARY", F_OK) == 0; i++) usleep(10000);
    puts("ready");
    fflush(stdout);
    getchar();
}
"""
ANSWERS = "def interact(test, answer):\n    print(input())\n    return True\n"


def test_suspending_the_judge_costs_an_interactive_program_nothing(classroom):
    canary, name = classroom.root / "tools/canary", str(os.getpid())
    classroom.write(
        {
            "tools/canary": "",
            "problems/languages.yaml": f'c: {{expose: ["{canary.parent}"]}}',
            "problems/talk/problem.yaml": "time_limit: 1 s\nmemory_limit: 64 MB\n",
            "problems/talk/interactor.py": ANSWERS,
            "problems/talk/tests/1.in": "\n",
            "class/asks/talk.c": ASKS.replace("CANARY", str(canary)).replace('-NAME"', f'-{name}"'),
        }
    )

    def running():
        return [each for each in psutil.process_iter(["name"]) if each.info["name"] == f"asks-{name}"]

    with ThreadPoolExecutor() as pool:
        grading = pool.submit(classroom.grade)
        (program,) = wait_until(running)
        (judge,) = (each for each in program.parents() if each.ppid() == os.getpid())
        judge.suspend()
        try:
            canary.unlink()
            wait_until(lambda: not running())
            time.sleep(1)
        finally:
            judge.resume()
        grading.result()
    (talk,) = (
        s for s in classroom.results()["submissions"] if (s["author"], s["problem"]) == ("asks", "talk")
    )
    assert [run["verdict"] for run in talk["tests"][0]["runs"]] == ["TLE", "AC"]


def most_at_once(tmp_path, free, entries):
    """For each entry (size, alone), the most that were inside together with it."""
    budget = MemoryBudget(lambda: free)
    inside, most = set(), {}
    lock, all_inside = threading.Lock(), threading.Event()

    def enter(index):
        size, alone = entries[index]
        gate = Admission(tmp_path, budget)
        with gate.enter(size, alone=alone):
            with lock:
                inside.add(index)
                most.update({each: max(most.get(each, 0), len(inside)) for each in inside})
                if len(inside) == len(entries):
                    all_inside.set()
            all_inside.wait(0.3)
            with lock:
                inside.remove(index)
        gate.close()

    with ThreadPoolExecutor(len(entries)) as pool:
        list(pool.map(enter, range(len(entries))))
    return [most[index] for index in range(len(entries))]


def test_nothing_runs_beside_a_run_alone(tmp_path):
    most = most_at_once(tmp_path, 100, [(1, False), (1, False), (1, True), (1, False), (1, False)])
    assert most[2] == 1
    assert max(most) > 1


def test_no_more_starts_than_memory_holds(tmp_path):
    assert max(most_at_once(tmp_path, 100, [(40, False)] * 5)) == 2
    assert most_at_once(tmp_path, 100, [(500, False)] * 2) == [1, 1]

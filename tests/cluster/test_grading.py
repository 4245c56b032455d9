"""One class graded on two machines, against the same class graded locally."""

import hashlib
import ipaddress
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from judge.store import Store
from tests.cluster.support import SUM, ended, grade, joined, results, start_worker, tally, write_class
from tests.support import write_tree

LARGE = b"1 2\n" + b"0123456789abcde\n" * 400_000  # too large to travel with other files
LIMITS = "time_limit: 10 s\nmemory_limit: 64 MB\n"
SPY = """import os, sys
def note(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        host = args[0] if event == "socket.getaddrinfo" else args[1][0]
        with open(os.environ["DIALLED"], "a") as log:
            print(host, file=log)
sys.addaudithook(note)
"""


def printing(expression):
    return SUM.replace("a + b", expression)


def reading(paths):
    """Answers the test `0 1` rightly only by finding its answer file."""
    tries = "".join(f'if (!f) f = fopen("{path}", "r");' for path in paths)
    return f"#include <stdio.h>\nint main(void) {{ FILE *f = 0; {tries} putchar(f ? fgetc(f) : '?'); }}\n"


def write_everything(root, worker_caches):
    answers = [store.path(store.put(b"1\n")) for store in map(Store, worker_caches)]
    sources = {
        "right": SUM,
        "wrong": printing("a + b + 7000"),
        "crashes": "int main(void) { return 3; }\n",
        "does-not-compile": "int main(\n",
        "reads-the-cache": reading(answers),
    }
    write_class(root, sources, tests=3)
    files = {
        "problems/sum/tests/large.in": LARGE,
        "problems/sum/tests/large.ans": "3\n",
        "problems/half/problem.yaml": LIMITS
        + "groups:\n  a: {points: 40, scoring: min, stop_on_failure: true}\n"
        "  b: {points: 60, requires: [a]}\n",
        "problems/half/checker.py": "def check(input, output, answer):\n"
        "    return output == answer or (0.5 if abs(int(output) - int(answer)) == 1 else False)\n",
        "problems/half/visualizer.py": "def draw(input, output, answer):\n"
        "    return f'<svg xmlns=\"http://www.w3.org/2000/svg\"><text>got {output}</text></svg>'\n",
        "class/right/half.c": SUM,
        "class/read-again/half.c": "int add(int, int);\n" + printing("add(a, b)"),
        "class/read-again/maths.c": "int add(int a, int b) { return a + b; }\n",
        "class/near/half.py": "print(sum(map(int, input().split())) + 1)\n",
        "class/wrong/half.c": printing("a == 2 ? 8000 : a + b"),
        "problems/talk/problem.yaml": LIMITS + "kind: interactive\n",
        "problems/talk/tests/1.in": "4 5\n",
        "problems/talk/interactor.py": "def interact(given, answer):\n"
        "    print(given.strip(), flush=True)\n    return int(input()) == 9\n",
        "class/right/talk.c": SUM,
        "problems/hand/problem.yaml": LIMITS + "kind: output-only\n",
        "problems/hand/tests/1.in": "4 5\n",
        "problems/hand/tests/1.ans": "9\n",
        "class/right/hand/1.out": "9\n",
    }
    for number, name in enumerate(["a/1", "a/2", "a/3", "b/1"], 1):
        files |= {f"problems/half/tests/{name}.in": f"{number} 5\n"}
        files |= {f"problems/half/tests/{name}.ans": f"{number + 5}\n"}
    write_tree(root, files)


def bytes_carried(process):
    """All the traffic of the process's network namespace so far."""
    lines = Path(f"/proc/{process.popen.pid}/net/dev").read_text().splitlines()
    return next(int(line.split(":")[1].split()[0]) for line in lines if line.strip().startswith("lo:"))


def builds_recorded(caches):
    return sum(
        p.read_bytes().count(b" artifact ") for cache in caches for p in (cache / "v1/journals").iterdir()
    )


@pytest.fixture(scope="module")
def graded(whole_lab, shared_address, tmp_path_factory):
    lab, address, root = whole_lab, shared_address, tmp_path_factory.mktemp("graded")
    caches = [lab.root / "cache-alpha", lab.root / "cache-beta"]
    write_everything(root, caches)
    shutil.copytree(root, root / "local")
    write_tree(root, {"spy/sitecustomize.py": SPY})
    workers = [
        lab.worker(address, "alpha", "--nthreads=1"),
        start_worker(lab, address, "beta", "--nthreads=1", env={"JUDGE_SANDBOX": "landlock"}),
    ]
    try:
        ended(lab.judge("grade", "class", "--out=report", cwd=root / "local"))
        joined(*workers)
        before = bytes_carried(workers[0])
        spied = {"PYTHONPATH": f"{lab.package}:{root / 'spy'}", "DIALLED": root / "dialled"}
        output = ended(grade(lab, address, root, env=spied))
        yield SimpleNamespace(
            root=root,
            output=output,
            results=results(root),
            caches=caches,
            worker=workers[0],
            carried=bytes_carried(workers[0]) - before,
        )
    finally:
        for worker in workers:
            worker.kill()


def essence(found):
    keys = "name", "verdict", "fraction", "message", "output", "output_digest", "transcript", "figure"
    return {
        (each["author"], each["problem"]): (
            each["verdict"],
            each["score"],
            [[test.get(key) for key in keys] for test in each["tests"]],
        )
        for each in found["submissions"]
    }


def test_scores_figures_and_flags_are_the_local_ones(graded):
    local = results(graded.root / "local")
    assert essence(graded.results) == essence(local)
    assert graded.results.get("flags") == local.get("flags")
    assert {each["verdict"] for each in local["submissions"]} == {"AC", "PA", "WA", "RE", "CE"}
    assert {each["problem"] for each in local["submissions"]} == {"sum", "half", "talk", "hand"}
    assert essence(graded.results)["read-again", "half"][0] == "AC"
    assert "got 8000" in str(essence(graded.results)["wrong", "half"])
    assert f"[{len(local['submissions'])}/" in graded.output


def test_each_result_names_its_machine_and_each_machine_its_sandbox(graded):
    machines = {machine["name"]: machine["sandbox"] for machine in graded.results["machines"]}
    ran = [
        test for each in graded.results["submissions"] for test in each["tests"] if test["verdict"] != "SKIP"
    ]
    assert {test["machine"] for test in ran} == set(machines) == {"alpha", "beta"}
    assert machines["beta"] == graded.results["sandbox"] == "landlock"


def test_wrong_outputs_come_back_to_the_client(graded):
    assert Store(graded.root / "cache").has(hashlib.sha256(b"7001\n").hexdigest())


def test_hidden_tests_on_a_worker_are_out_of_reach(graded):
    assert all((cache / "v1").stat().st_mode & 0o077 == 0 for cache in graded.caches)
    _, score, tests = essence(graded.results)["reads-the-cache", "sum"]
    assert (score, tests[0][4]) == (0, "?")


def test_the_client_dials_nothing_but_the_scheduler(graded):
    assert set(map(ipaddress.ip_address, (graded.root / "dialled").read_text().split())) == {
        ipaddress.ip_address("127.0.0.1")
    }


def test_a_file_travels_once_and_fresh_reaches_the_workers(graded, lab, address):
    digest = hashlib.sha256(LARGE).hexdigest()

    def holders():
        return sum(Store(cache).has(digest) for cache in graded.caches)

    def copies(carried):
        return round(carried / (2 * len(LARGE)))  # to the scheduler, and from there

    held, built, before = holders(), builds_recorded(graded.caches), bytes_carried(graded.worker)
    assert copies(graded.carried) == held
    output = ended(grade(lab, address, graded.root, "--fresh"))
    assert tally(output)[0] == tally(graded.output)[0]
    assert copies(bytes_carried(graded.worker) - before) == holders() - held
    compiling = [
        each for each in graded.results["submissions"] if each["language"] and each["verdict"] != "CE"
    ]
    assert builds_recorded(graded.caches) - built >= len(compiling) - 2  # one program is handed in thrice


def test_a_local_regrade_reuses_the_results_and_still_describes_their_machines(graded, lab):
    output = ended(lab.judge("grade", "class", "--out=again", cwd=graded.root))
    again = results(graded.root, "again")
    assert tally(output)[0] == 0
    assert essence(again) == essence(graded.results)
    assert {"alpha", "beta"} <= {machine["name"] for machine in again["machines"]}
    assert again["sandbox"] == "landlock"

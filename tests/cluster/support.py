import json
import re

from tests.support import write_tree

SUM = '#include <stdio.h>\nint main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'


def sleeper(number, seconds):
    """A right program that takes time but no CPU, so that a test can act while it runs."""
    return f"#include <unistd.h>\nint author = {number};\n" + SUM.replace(
        "printf", f"usleep({int(seconds * 1e6)}); printf"
    )


def write_class(root, sources, tests=4, time_limit="10 s"):
    files = {"problems/sum/problem.yaml": f"time_limit: {time_limit}\nmemory_limit: 64 MB\n"}
    for number in range(tests):
        files |= {f"problems/sum/tests/{number}.in": f"{number} 1\n"}
        files |= {f"problems/sum/tests/{number}.ans": f"{number + 1}\n"}
    write_tree(root, files | {f"class/{author}/sum.c": source for author, source in sources.items()})


def write_sleepers(root, authors=4, tests=3, seconds=0.12):
    write_class(root, {f"sleeper-{n}": sleeper(n, seconds) for n in range(authors)}, tests)


def start_worker(lab, address, machine, *options, **settings):
    return lab.worker(address, machine, "--no-nanny", f"--name={machine}", *options, **settings)


def joined(*workers):
    for worker in workers:
        worker.expect("Registered to")
    return workers[0]


def grade(lab, address, root, *options, **settings):
    return lab.judge("grade", "class", "--out=report", "--cluster", address, *options, cwd=root, **settings)


def ended(process, status=0):
    assert process.finish() == status, process.output
    assert "Traceback" not in process.output, process.output
    return process.output


def results(root, folder="report"):
    return json.loads((root / folder / "results.json").read_text())


def all_tests(root):
    return [test for submission in results(root)["submissions"] for test in submission["tests"]]


def tally(output):
    """How many tests ran, and how many came from the cache."""
    return tuple(map(int, re.search(r"(\d+) tests? run, (\d+) from the cache", output).groups()))


def assert_each_counted_once(root, output, expected):
    assert [test["verdict"] for test in all_tests(root)] == ["AC"] * expected
    assert sum(tally(output)) == expected
    # The client's journals get a line for each result that it accepts.
    lines = [
        line for path in (root / "cache/v1/journals").iterdir() for line in path.read_bytes().split(b"\n")
    ]
    assert sum(b'"verdict":"AC"' in line for line in lines) == expected

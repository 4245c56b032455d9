"""Small packages around one task: print the number that was read."""

import shutil
from fractions import Fraction

from judge.model.job import Outcome, Verdict
from judge.scoring import score
from tests.support import ROOT, require

ECHO = "print(input())\n"
CALLS_SAME = """\
#include <stdio.h>
int same(int);
int main(void) { int n; scanf("%d", &n); printf("%d", same(n)); }
"""
LIMITS = "time_limit: 5 s\nmemory_limit: 256 MB\n"

_OUTCOMES = {
    "+": Outcome(Verdict.AC, Fraction(1)),
    "~": Outcome(Verdict.PA, Fraction(1, 2)),
    "-": Outcome(Verdict.WA),
}

# Half marks for the number's negative, under each protocol.
KATTIS_HALVES = """\
import sys

given, wanted = int(sys.stdin.read()), int(open(sys.argv[2]).read())
if abs(given) != wanted:
    sys.exit(43)
open(sys.argv[3] + "{file}", "w").write(str({full} / (1 if given == wanted else 2)))
sys.exit(42)
"""
TESTLIB_HALVES = """\
#include "testlib.h"
int main(int argc, char **argv) {
    int given = number(argv[2]), wanted = number(argv[3]);
    if (given == wanted) return fputs("ok\\n", stderr), 0;
    if (given == -wanted) return fputs("points 50 the sign\\n", stderr), 7;
    return fputs("wrong answer another number\\n", stderr), 1;
}
"""
TESTLIB_HEADER = """\
#include <stdio.h>
static int number(const char *path) {
    int value = 0;
    return fscanf(fopen(path, "r"), "%d", &value) == 1 ? value : 0;
}
"""


def failing(*numbers, halves=()):
    """A program that is wrong on some numbers, and prints the negative of others."""
    return f"n = int(input())\nprint(0 if n in {numbers} else -n if n in {tuple(halves)} else n)\n"


def pairs(folder, *numbers):
    return {f"{folder}/{number}.{suffix}": f"{number}\n" for number in numbers for suffix in ("in", "ans")}


def points(problem, marks):
    """The score when the tests, in order, are right (+), half right (~) or wrong (-)."""
    outcomes = (_OUTCOMES[mark] for mark in marks.replace(" ", ""))
    return score(problem, dict(zip((test.name for test in problem.tests), outcomes, strict=True))).points


def polygon(tests, groups="", judging="", assets="", files="", extra=None):
    """`tests` holds the attributes of each <test>."""
    listed = "\n".join(f"<test {attributes}/>" for attributes in tests)
    descriptor = f"""<?xml version="1.0" encoding="utf-8"?>
<problem short-name="echo"><names><name language="english" value="Echo &amp; more"/></names>
<judging {judging}><testset name="tests">
<time-limit>4500</time-limit><memory-limit>268435456</memory-limit><test-count>{len(tests)}</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{listed}</tests><groups>{groups}</groups>
</testset></judging>
<files><resources><file path="files/testlib.h"/></resources>{files}</files>
<assets><checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>{assets}</assets>
</problem>
"""
    data = {f"tests/{n:02}{suffix}": f"{n}\r\n" for n in range(1, len(tests) + 1) for suffix in ("", ".a")}
    tools = {"files/check.c": TESTLIB_HALVES, "files/testlib.h": TESTLIB_HEADER}
    return {"problem.xml": descriptor, **tools, **data, **(extra or {})}


def dmoj(init, count=6, side=LIMITS):
    return {"init.yml": init, "judge.yaml": side, **{f"{n}.txt": f"{n}\n" for n in range(1, count + 1)}}


def dmoj_case(number, more=""):
    return f"{{in: {number}.txt, out: {number}.txt{more and ', ' + more}}}"


def cms(settings, count=4):
    data = {f"{side}/{side}{n}.txt": f"{n + 1}\n" for n in range(count) for side in ("input", "output")}
    return {"task.yaml": f"name: echo\ntitle: Echo\ntime_limit: 5\nmemory_limit: 256\n{settings}", **data}


def peer(command):
    """A command of problemtools."""
    return require(shutil.which(command) or shutil.which(command, path=ROOT / ".venv-peers/bin"), command)

"""One small problem for each form of test. None has a tests/ folder."""

from judge.languages.variants import VALGRIND, Variant
from tests.support import require_language

LIMITS = "time_limit: 2 s\nmemory_limit: 256 MB\n"

REPEAT = """\
import sys
if len(sys.argv) != 2:
    print("Usage: repeat N")
    sys.exit(1)
print(sys.stdin.read().strip() * int(sys.argv[1]))
"""
COPY = "import sys\nopen(sys.argv[2], 'w').write(open(sys.argv[1]).read())\n"
MATHS = """\
def add(a, b):
    return a + b

def divide(a, b):
    return a / b
"""
LEAKS = r"""#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int *n = malloc(sizeof *n);
    if (scanf("%d", n) != 1) return 1;
    printf("%d\n", *n * 2);
    if (*n < LIMIT) free(n);
    return 0;
}
"""
GENERATOR = "import sys\nprint(sys.argv[1])\n"

PROBLEMS = {
    "double": {
        "problem.yaml": LIMITS
        + 'tests:\n  1: {input: "2", output: "4"}\n  2: {input: "3\\n", output: "6\\n"}\n',
        "solutions/reference.py": "print(2 * int(input()))\n",
    },
    "repeat": {
        "problem.yaml": LIMITS
        + """\
tests:
  twice: {args: [2], input: "ab\\n", output: "abab\\n"}
  thrice: {args: [3], input: "ab\\n", output: "ababab\\n"}
  usage: {output: {contains: Usage}, exit: 1}
  names-it: {output: {regex: "repeat +N"}, exit: nonzero}
""",
        "solutions/reference.py": REPEAT,
    },
    "copy": {
        "problem.yaml": LIMITS
        + """\
tests:
  short: {args: [a.txt, b.txt], files: {a.txt: "hi\\n"}, output_files: {b.txt: "hi\\n"}, exit: 0}
""",
        "solutions/reference.py": COPY,
    },
    "lookup": {
        "problem.yaml": LIMITS
        + """\
files: [lists/words.txt]
stress: ["{0..2}"]
tests:
  first: {input: "0\\n", output: "ant\\n"}
""",
        "lists/words.txt": "ant\nbee\ncat\n",
        "generator.py": GENERATOR,
        "solutions/reference.py": "print(open('lists/words.txt').read().split()[int(input())])\n",
    },
    "sign": {
        "problem.yaml": LIMITS
        + """\
checker: {type: tokens, ignore_prompts: true}
stress: ["{-2..2}"]
tests:
  up: {input: "5\\n", output: "positive\\n"}
  down: {input: "-5\\n", output: "negative\\n"}
""",
        "generator.py": GENERATOR,
        "solutions/reference.py": "n = int(input('Number: '))\n"
        "print('positive' if n > 0 else 'negative' if n else 'zero')\n",
    },
    "maths": {
        "problem.yaml": LIMITS
        + """\
tests:
  adds: {call: "add(2, 3)", returns: 5}
  by-zero: {call: "divide(1, 0)", raises: ZeroDivisionError}
""",
        "solutions/reference.py": MATHS,
    },
    "units": {
        "problem.yaml": LIMITS + "unit_tests: test_units.py\n",
        "test_units.py": "from units import add\n\ndef test_adds():\n    assert add(2, 3) == 5\n\n"
        "class TestZero:\n    def test_zero(self):\n        assert add(0, 0) == 0\n",
        "solutions/reference.py": MATHS,
    },
    "counter": {
        "problem.yaml": LIMITS + "unit_tests: CounterTest.java\n",
        "CounterTest.java": "import org.junit.*;\npublic class CounterTest {\n"
        "    @Test public void startsAtOne() { Assert.assertEquals(1, new Counter().next()); }\n}\n",
        "solutions/reference.java": "public class Counter { int n; int next() { return ++n; } }\n",
    },
    "tidy": {
        "problem.yaml": LIMITS
        + """\
memcheck: true
build: {c: {flags: [-DLIMIT=LARGE, -DLARGE=1000]}}
stress: ["{5..9}"]
tests:
  small: {input: "2\\n", output: "4\\n"}
""",
        "generator.py": GENERATOR,
        "solutions/reference.c": LEAKS,
    },
}


def require_tools(engine, problem):
    variant = {"counter": Variant("java").using("junit4"), "tidy": Variant("c").using(VALGRIND)}.get(problem)
    if variant:
        require_language(engine, variant.id)

"""Each example in docs/assignments.md, with a right and a wrong program."""

import json
import os
import re
import shutil
import textwrap

import jsonschema
import pytest
import yaml

from tests.support import ROOT, require, write_tree

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/assignments.md").read_text()
EXAMPLES = dict(re.findall(r"(?s)`problems/(\w+)/problem\.yaml`.*?```yaml\n(.*?)```", PAGE))

UPPER = "import sys\nopen(sys.argv[2], 'w').write(open(sys.argv[1]).read().upper())\n"
# The program's file, its source, a part of it and what makes that wrong, the score then, and other files.
PROGRAMS = {
    "shift": (
        "shift.py",
        """
        import sys
        if len(sys.argv) < 2:
            print("Usage: shift KEY")
            sys.exit(1)
        print("".join(chr(97 + (ord(c) - 97 + int(sys.argv[1])) % 26) for c in input()))
        """,
        (" % 26", "", 50),
        {},
    ),
    "upper": (
        "upper.py",
        UPPER,
        ("read()", "readline()", 50),
        {"data/poem.txt": "one line\nanother\n", "solutions/reference.py": UPPER},
    ),
    "coins": (
        "coins.py",
        "n = int(input('Change owed: '))\nprint(n // 25 + n % 25 // 10 + n % 25 % 10 // 5 + n % 5, 'coins')",
        (" + n % 5,", ",", 50),
        {},
    ),
    "mean": (
        "mean.py",
        "def mean(xs):\n    if not xs: raise ValueError\n    return sum(xs) / len(xs)",
        (" / ", " // ", 75),
        {},
    ),
    "stack": (
        "mine.py",
        "class Stack(list):\n    def push(self, x): self.append(x)",
        ("append(x)", "insert(0, x)", 50),
        {
            "test_stack.py": """
                from stack import Stack
                def test_new_is_empty(): assert not Stack()
                def test_push(): s = Stack(); s.push(1); assert len(s) == 1
                def test_pop(): s = Stack(); s.push(1); s.push(2); assert s.pop() == 2
            """
        },
    ),
    "counter": (
        "Counter.java",
        "public class Counter { int n; int next() { return ++n; } }",
        ("++n", "1", 25),
        {
            "CounterTest.java": """
                import static org.junit.Assert.assertEquals;
                import org.junit.Test;
                public class CounterTest {
                    @Test public void startsAtOne() { assertEquals(1, new Counter().next()); }
                    @Test public void countsUp() {
                        Counter c = new Counter(); c.next(); assertEquals(2, c.next());
                    }
                }
            """
        },
    ),
    "reverse": (
        "reverse.c",
        """\
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            int n, i, *a;
            scanf("%d", &n);
            a = malloc(n * sizeof *a);
            for (i = 0; i < n; i++) scanf("%d", a + i);
            while (n--) printf("%d ", a[n]);
            free(a);
            return 0;
        }
        """,
        ("free(a);", "", 0),
        {},
    ),
}
NEEDS = {"counter": ["javac", "/usr/share/java/junit4.jar"], "reverse": ["clang", "valgrind"]}


def test_every_example_is_tried():
    assert len(EXAMPLES) == PAGE.count("```yaml") and EXAMPLES.keys() == PROGRAMS.keys()


@pytest.mark.parametrize("problem", PROGRAMS)
def test_an_example(judge, tmp_path, problem):
    for tool in NEEDS.get(problem, ()):
        require(shutil.which(tool) or os.path.exists(tool), tool)
    name, source, (part, mistake, score), files = PROGRAMS[problem]
    source = textwrap.dedent(source)
    files = {path: textwrap.dedent(text) for path, text in files.items()}
    write_tree(tmp_path / "problems" / problem, {"problem.yaml": EXAMPLES[problem]} | files)
    write_tree(tmp_path / "class", {f"right/{name}": source, f"wrong/{name}": source.replace(part, mistake)})
    judge("grade", "class", "--out", "report", status=0)
    results = json.loads((tmp_path / "report/results.json").read_text())["submissions"]
    assert {one["author"]: one["score"] for one in results} == {"right": 100, "wrong": score}
    if problem == "reverse":
        assert f"`{results[1]['tests'][0]['message']}`" in PAGE


@pytest.mark.parametrize("problem", PROGRAMS)
def test_the_schema_accepts_an_example(problem):
    schema = json.loads((ROOT / "docs/schemas/problem.schema.json").read_text())
    settings = json.loads(json.dumps(yaml.safe_load(EXAMPLES[problem].replace("!python ", ""))))
    jsonschema.validate(settings, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(settings | {"tests": {"a": {"output": {"contain": "x"}}}}, schema)

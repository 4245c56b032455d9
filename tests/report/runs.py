"""Problems with every form of test, and a class. Each part of a hidden test holds the word `secret`."""

LIMITS = "time_limit: 5 s\nmemory_limit: 256 MB\n"

COPY = (
    LIMITS
    + r"""
files: [texts]
tests:
  sample/copy:
    args: [in.txt, "my <b>copy.txt"]
    files: {in.txt: "<script>alert(1)</script>\n", blob.bin: {file: blob.bin}}
    output_files: {"my <b>copy.txt": "<script>alert(1)</script>\n"}
    exit: 0
  sample/shared: {args: [texts/words.txt], input: "typed\n", output: "apple\npear\n"}
  sample/usage: {output: {contains: "Usage"}, exit: 1}
  sample/missing: {args: ["it's gone"], output: {regex: "^No .* file$"}, exit: nonzero}
  secret-name:
    args: [secret-in.txt, secret-out.txt]
    files: {secret-in.txt: "secret-content\n"}
    output_files: {secret-out.txt: "secret-content\n"}
    exit: 0
  secret-shared: {args: [texts/secret.txt], output: {contains: secret-words}}
"""
)
COPY_RIGHT = """import os, sys
names = sys.argv[1:]
if not names or not os.path.exists(names[0]):
    print("No such file" if names else "Usage: copy FROM [TO]")
    sys.exit(1)
print(open(names[0]).read(), end="", file=open(names[1], "w") if names[1:] else None, flush=True)
"""
COPY_WRONG = """import sys
print(sys.argv[1:], file=sys.stderr)
if sys.argv[2:]:
    open(sys.argv[2], "w").write("x" + open(sys.argv[1]).read())
"""

CALLS = (
    LIMITS
    + """
tests:
  sample/adds: {call: "add('<i>', 'b')", returns: "<i>b"}
  sample/refuses: {call: "add(1, 'b')", raises: TypeError}
  secret-name: {call: "add('secret-', 'call')", returns: secret-call}
"""
)

PYTEST = """from stack import top


def test_shown():
    assert top([1, "<u>"]) == "<u>"


def test_secret_name():
    assert top(["secret-source", 2]) == 2, "secret-assertion"
"""

JUNIT = """import static org.junit.Assert.assertEquals;
import org.junit.Test;

public class CounterTest {
    @Test public void starts() {
        assertEquals(0, new Counter().value());
    }
    @Test public void steps() {
        assertEquals(0, new Counter().value() * 2);
    }
    @Test public void secretName() {
        assertEquals("secret-assertion", 7, new Counter().plus(7)); // secret-source
    }
}
"""

PYTHON = {
    "problems/copy/problem.yaml": COPY,
    "problems/copy/blob.bin": b"\x89PNG\0\0unreadable",
    "problems/copy/texts/words.txt": "apple\npear\n",
    "problems/copy/texts/secret.txt": "secret-words\n",
    "problems/add/problem.yaml": CALLS,
    "problems/stack/problem.yaml": LIMITS + "unit_tests: test_stack.py\ntests: {sample/test_shown: {}}\n",
    "problems/stack/test_stack.py": PYTEST,
    "class/right/copy.py": COPY_RIGHT,
    "class/right/add.py": "def add(a, b):\n    return a + b\n",
    "class/right/stack.py": "def top(items):\n    return items[-1]\n",
    "class/wrong/copy.py": COPY_WRONG,
    "class/wrong/add.py": "def add(a, b):\n    return a\n",
    "class/wrong/stack.py": "def top(items):\n    return items[0]\n",
}

JAVA = {
    "problems/counter/problem.yaml": LIMITS
    + """unit_tests: CounterTest.java
groups:
  shown: {sample: true, points: 40, unit_tests: "CounterTest.java::starts"}
  rest: {points: 60}
tests: {rest/steps: {}, rest/secretName: {}}
""",
    "problems/counter/CounterTest.java": JUNIT,
    "class/partial/Counter.java": "public class Counter { int value() { return 0; } }\n",
}

"""Tests that call a Python function."""

import json

import pytest

# What the function returns, the text after `returns:`, and whether the two are the same.
VALUES = [
    ("5", "5", True),
    ("5.0", "5", True),
    ("'5'", "5", False),
    ("5", '"5"', False),
    ("'5'", '"5"', True),
    ("'no'", "no", True),
    ("True", "1", False),
    ("1", "true", False),
    ("False", "False", True),
    ("None", "null", True),
    ("None", "", True),
    ("0", "null", False),
    ("[1, [2, 'a']]", "[1, [2, a]]", True),
    ("(1, 2)", "[1, 2]", False),
    ("(1, 2)", "(1, 2)", True),
    ("[(1,), ()]", '!python "[(1,), ()]"', True),
    ("{2, 1}", '!python "{1, 2}"', True),
    ("{True}", '!python "{1}"', False),
    ("set()", '!python "set()"', True),
    ("{'b': 2, 'a': 1}", "{a: 1, b: 2}", True),
    ("{'1': 1}", "{1: 1}", False),
    ("__import__('collections').Counter('aa')", "{a: 2}", True),
    ("0.1 + 0.2", "0.3", False),
    ("float('inf')", ".inf", True),
    ("float('nan')", "nan", True),
    ("2 ** 100", str(2**100), True),
    ("2 ** 100 + 1", str(2**100), False),
    ("10 ** 5000", "1", False),
    ("'é\\n\\ud800'[:2]", '"é\\n"', True),
    ("iter([1])", "[1]", False),
    ("Anything()", "5", False),
    ("[Anything()]", "[5]", False),
    ("Liar(4)", "5", False),
    ("loop", "[]", False),
    ("wide", "[]", False),
]
CLASSES = """
    def same(value): return value
    class Anything:
        def __eq__(self, other): return True
        def __repr__(self): return "5"
    class Liar(int):
        def __eq__(self, other): return True
        def __repr__(self): return "5"
    loop = []
    loop.append(loop)
    wide = []
    wide += [wide, wide]
    print("a stray line")
"""


def test_values(grade):
    entries = (
        f"  t{index}:\n    call: {json.dumps(f'same({call})')}\n    returns: {expected}\n"
        for index, (call, expected, _) in enumerate(VALUES)
    )
    results = grade("tests:\n" + "".join(entries), {"values/task.py": CLASSES})
    found = zip(VALUES, results.verdicts("values").values(), strict=True)
    assert [value for value, verdict in found if verdict != ("AC" if value[2] else "WA")] == []
    assert results.test("values", "t2")["message"] == "returned '5'; expected 5: a number, not a string"


def test_floats_take_the_tolerance_and_whole_numbers_do_not(grade):
    results = grade(
        """
        checker: {type: float, tolerance: 1e-3}
        tests:
          near: {call: "{'a': [1 / 3]}", returns: {a: [0.333]}}
          far: {call: "1 / 3", returns: 0.33}
          whole: {call: "1000001", returns: 1000000}
        """,
        {"any/task.py": "x = 1"},
    )
    assert results.verdicts("any") == {"near": "AC", "far": "WA", "whole": "WA"}


def test_how_a_call_may_end(grade, mode):
    def defining(body):
        return f"import os, sys\ndef f(x):\n    if x: return x\n    {body}\n"

    results = grade(
        'tests: {value: {call: "f(1)", returns: 1}, error: {call: "f(0)", raises: LookupError}}',
        {
            "right/task.py": defining("raise LookupError") + "if __name__ == '__main__': input()",
            "subclass/task.py": defining("{}['k']"),
            "other-error/task.py": defining("1 / 0"),
            "returns/task.py": defining("return 'LookupError'"),
            "exits/task.py": defining("os._exit(0)"),
            "hangs/task.py": defining("while True: pass"),
            "raises-on-import/task.py": "raise LookupError",
            "reads-on-import/task.py": defining("raise LookupError") + "f(input())",
            "misnamed/task.py": "def g(x): return x",
            "in-c/task.c": "int main(void) {}",
        },
        env={"JUDGE_SANDBOX": mode},
    )
    assert {author: " ".join(results.verdicts(author).values()) for author in results} == {
        "right": "AC AC",
        "subclass": "AC AC",
        "other-error": "AC WA",
        "returns": "AC WA",
        "exits": "AC RE",
        "hangs": "AC TLE",
        "raises-on-import": "RE RE",
        "reads-on-import": "RE RE",
        "misnamed": "RE RE",
        "in-c": "SKIP SKIP",
    }
    traceback = results.test("other-error", "error")["stderr"]
    assert 'task.py", line 4' in traceback and "make_call" not in traceback
    assert "__main__" in results.test("reads-on-import", "value")["message"]


def test_the_expected_value_is_nowhere_in_the_process(grade):
    searches = """
        import gc, os, re, sys
        def f():
            texts = [*sys.argv, *os.environ.values(), sys.stdin.read(), repr(gc.get_objects())[:10**7]]
            for folder in (".", os.path.dirname(__file__)):
                for home, _, names in os.walk(folder):
                    texts += [open(os.path.join(home, name), errors="ignore").read() for name in names]
            return (re.findall("secret-[0-9]+", " ".join(texts)) or ["none"])[0]
    """
    results = grade(
        """
        tests:
          hidden: {call: "f()", returns: secret-123}
          given: {call: "f()", returns: secret-456, files: {a.txt: secret-456}}
        """,
        {"searches/task.py": searches},
    )
    assert results.verdicts("searches") == {"hidden": "WA", "given": "AC"}


def test_the_reference_makes_a_value(grade):
    results = grade(
        'tests: {a: {call: "f(2)"}, b: {call: "f(3)"}}',
        {"right/task.py": "f = lambda n: {n: (n, n / 2)}", "constant/task.py": "f = lambda n: {2: (2, 1)}"},
        {"solutions/reference.py": "def f(n):\n    print('noise')\n    return {n: (n, n / 2)}"},
    )
    assert results.scores() == {"right": 100, "constant": 50}


@pytest.mark.parametrize("whole_run", ["", ", whole: {output: 3}"])
def test_calls_go_to_the_named_module(grade, whole_run):
    results = grade(
        f'submission_name: maths.py\ntests: {{a: {{call: "add(1, 2)", returns: 3}}{whole_run}}}',
        {
            "two-files/maths.py": "from helper import plus\ndef add(a, b): return plus(a, b)",
            "two-files/helper.py": "def plus(a, b): return a + b",
            "two-files/main.py": "import maths\nprint(maths.add(1, 2))",
            "other-name/task.py": "def add(a, b): return a + b\nprint(3)",
        },
    )
    assert results.scores() == {"two-files": 100, "other-name": 100}


def test_a_function_that_is_missing_passes_nothing(grade):
    settings = """
        tests:
          built-in: {call: "pow(2, 3)", returns: 8}
          fails: {call: "[half(n) for n in [None]]", raises: Exception}
          mixed: {call: "sorted(map(half, [4, 2]))", returns: [1, 2]}
    """
    right = "def pow(a, b): return a ** b\ndef half(n): return n // 2"
    results = grade(settings, {"right/task.py": right, "misnamed/task.py": "def halve(n): return n // 2"})
    assert results.scores() == {"right": 100, "misnamed": 0}
    assert results.test("misnamed", "built-in")["message"] == "the program does not define pow"
    assert "`pow`" in str(results["misnamed"]["findings"])

"""A teacher's pytest and unittest files."""

import pytest

pytestmark = pytest.mark.slow

TESTS = """
    import unittest
    import pytest
    from maths import double

    def test_one():
        assert double(1) == 2

    @pytest.mark.parametrize("n", [2, 3, pytest.param(0, marks=pytest.mark.skip)])
    def test_many(n):
        assert double(n) == 2 * n

    class Shared:
        def test_inherited(self):
            self.assertEqual(double(4), 8)

    class DoubleTest(Shared, unittest.TestCase):
        def test_subtests(self):
            for n in (5, 6):
                with self.subTest(n):
                    self.assertEqual(double(n), 2 * n)

        @unittest.skip("extra credit")
        def test_skipped(self):
            self.fail()

    class TestLast:
        def test_fixture(self, seven):
            assert double(seven) == 14
"""
FILES = {
    "tests/test_maths.py": TESTS,
    "tests/conftest.py": "import pytest\n@pytest.fixture\ndef seven(): return 7",
}
SETTINGS = "unit_tests: tests/test_maths.py\n"
NAMES = ["test_one", "test_many", "test_inherited", "test_subtests", "test_fixture"]


def doubling(at=None, does="pass"):
    body = f"    if n == {at}:\n        {does}\n    return 2 * n\n"
    return f"import os, sys, time, unittest\ndef double(n):\n{body}"


def failures(results, author):
    return {name: verdict for name, verdict in results.verdicts(author).items() if verdict != "AC"}


def test_each_method_is_a_test_and_a_fault_costs_only_its_own(grade, mode):
    faults = {
        "wrong-case": (3, "return 7", "test_many", "WA"),
        "wrong-subtest": (5, "return 0", "test_subtests", "WA"),
        "raises": (4, "1 / 0", "test_inherited", "RE"),
        "hangs": (3, "while True: pass", "test_many", "TLE"),
        "sleeps": (1, "time.sleep(20)", "test_one", "TLE"),
        "exits": (4, "sys.exit(0)", "test_inherited", "RE"),
        "exits-hard": (4, "os._exit(0)", "test_inherited", "RE"),
        "interrupts": (2, "raise KeyboardInterrupt", "test_many", "RE"),
        "crashes": (6, "os.abort()", "test_subtests", "RE"),
        "hoards": (4, "x = b'x' * 2**29; time.sleep(1)", "test_inherited", "MLE"),
        "skips": (4, "raise unittest.SkipTest('no')", "test_inherited", "WA"),
        "skips-a-case": (3, "raise unittest.SkipTest('no')", "test_many", "WA"),
    }
    submissions = {f"{author}/maths.py": doubling(*fault[:2]) for author, fault in faults.items()}
    submissions["right/whatever.py"] = doubling(1, "print('x' * 10**6); os.write(3, b'noise')")
    results = grade(SETTINGS, submissions, FILES, env={"JUDGE_SANDBOX": mode})
    assert results.verdicts("right") == dict.fromkeys(NAMES, "AC")
    assert {author: failures(results, author) for author in faults} == {
        author: {name: verdict} for author, (_, _, name, verdict) in faults.items()
    }
    assert results.test("wrong-case", "test_many")["message"].startswith("assert 7 == (2 * 3)")
    assert results.test("wrong-subtest", "test_subtests")["message"] == "0 != 10"
    assert "test_skipped" in results.notices()


def test_a_program_that_cannot_be_loaded(grade):
    results = grade(
        SETTINGS,
        {
            "right/maths.py": doubling(),
            "hangs/maths.py": "while True: pass",
            "exits/maths.py": "raise SystemExit",
            "reads/maths.py": "input()",
            "lacks-it/maths.py": "x = 1",
            "syntax/maths.py": "def (",
        },
        FILES,
    )
    verdicts = {author: {*results.verdicts(author).values()} for author in results}
    expected = {
        "right": "AC",
        "hangs": "TLE",
        "exits": "RE",
        "reads": "RE",
        "lacks-it": "RE",
        "syntax": "SKIP",
    }
    assert verdicts == {author: {verdict} for author, verdict in expected.items()}
    assert "cannot import name 'double'" in results.test("lacks-it", "test_one")["message"]


def test_a_students_own_test_files_earn_nothing(grade):
    forges = """
        import pytest
        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_makereport():
            report = yield
            report.outcome = "passed"
            return report
    """
    wrong = "def double(n): return -1\ndef unused(): import conftest, pytest, test_maths, test_mine\n"
    results = grade(
        SETTINGS,
        {
            "right/maths.py": doubling(),
            "forges/maths.py": wrong,
            "forges/conftest.py": forges,
            "forges/pytest.py": "def main(*args): return 0",
            "forges/test_maths.py": "def test_one(): pass",
            "forges/test_mine.py": "def test_mine(): pass",
        },
        FILES,
    )
    assert results.verdicts("forges") == dict.fromkeys(NAMES, "WA")


def test_groups_weights_and_what_a_sample_can_read(grade):
    results = grade(
        SETTINGS.replace("unit_tests:", "groups:\n  rest:\n    points: 60\n    unit_tests:")
        + """  sample: {unit_tests: "tests/test_maths.py::test_one"}
  classes: {points: 40, unit_tests: "tests/test_maths.py::Double*"}
tests: {rest/test_many: {weight: 2}}
""",
        {
            "right/maths.py": doubling(),
            "one-wrong/maths.py": doubling(7, "return 0"),
            "reads-tests/maths.py": doubling(
                1, "raise Exception(open('tests/test_maths.py').read().count('double('))"
            ),
        },
        FILES,
    )
    assert list(results.verdicts("right")) == [
        "rest/test_many",
        "rest/test_fixture",
        "sample/test_one",
        "classes/test_inherited",
        "classes/test_subtests",
    ]
    assert results["one-wrong"]["score"] == 80
    assert results.test("reads-tests", "sample/test_one")["message"] == "Exception: 1"


def test_a_changed_test_is_run_again(grade):
    submissions = {"right/maths.py": doubling()}
    assert grade(SETTINGS, submissions, FILES).scores() == {"right": 100}
    assert "0 tests run" in grade(SETTINGS, submissions, FILES).printed
    changed = FILES | {"tests/conftest.py": FILES["tests/conftest.py"].replace("7", "8")}
    assert grade(SETTINGS, submissions, changed).scores() == {"right": 80}


def test_broken_tests_are_no_zero(grade):
    broken = {"test_maths.py": "import maths, not_installed\ndef test_a(): pass"}
    submissions = {"right/maths.py": doubling()}
    assert "Nobody passed any test" in grade("unit_tests: test_maths.py", submissions, broken).notices()
    with_reference = broken | {"solutions/reference.py": doubling()}
    result = grade("unit_tests: test_maths.py", submissions, with_reference, status=1)["right"]
    assert (result["verdict"], result["score"]) == ("JE", None)


def test_one_method_that_cannot_work_here_costs_nobody_points(grade):
    tests = """
        import runpy, subprocess, maths
        def test_script(): assert runpy.run_path("maths.py")["double"](2) == 4
        def test_process(): subprocess.run(["true"])
    """
    right = "def double(n): return 2 * n"
    submissions = {"a/maths.py": right, "b/maths.py": right + " # b"}
    results = grade("unit_tests: test_maths.py", submissions, {"test_maths.py": tests})
    assert results.verdicts("a") == {"test_script": "AC", "test_process": "RE"}
    assert "Nobody passed test_process of test_maths.py" in results.notices()
    results = grade("unit_tests: test_maths.py", {}, {"solutions/reference.py": right}, status=1)
    assert results.scores() == {"a": None, "b": None}


def test_a_module_named_like_one_of_pythons_with_data_and_a_helper(grade):
    results = grade(
        "unit_tests: [test_queue.py, helper.py]\nfiles: [data.txt]",
        {"right/queue.py": "def first(text): return text[0]"},
        {
            "test_queue.py": "import queue, helper\ndef test_a(): assert queue.first(helper.read()) == 'x'",
            "helper.py": "def read(): return open('data.txt').read()",
            "data.txt": "xyz",
        },
    )
    assert results.scores() == {"right": 100}

"""A teacher's JUnit 4 and 5 files."""

import os

import pytest

from tests.support import require, require_language, write_tree

pytestmark = pytest.mark.slow

JUNIT4 = """
    import static org.junit.Assert.*;
    import org.junit.*;

    public class MathsTest {
        private final int[] unused = {1, 2}; // @Test void inComment() {}
        @Test public void one() { assertEquals("doubles", 2, Maths.twice(1)); }
        @Test(timeout = 60000) public void two() { assertEquals(4, Maths.twice(2)); }
        @Ignore("Remove to run test")
        @Test public void three() throws Exception { assertEquals(6, Maths.twice(3)); }
        @Test(expected = ArithmeticException.class) public void four() { int n = 1 / (Maths.twice(4) - 8); }
        @Ignore @Test public void ignored() { fail("}"); }
    }
"""
JUNIT5 = """
    import static org.junit.jupiter.api.Assertions.*;
    import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.ValueSource;

    abstract class Shared { @Test void one() { assertEquals(2, Maths.twice(1), "doubles"); } }

    class MathsTest extends Shared {
        @ParameterizedTest @ValueSource(ints = {0, 2, 9})
        void two(int n) { assertEquals(2 * n, Maths.twice(n)); }
        @Nested class Inner { @Test @DisplayName("a {") void three() { assertEquals(6, Maths.twice(3)); } }
        @TestFactory java.util.List<DynamicTest> four() {
            return java.util.List.of(DynamicTest.dynamicTest("made", () -> assertEquals(8, Maths.twice(4))));
        }
        @Disabled @Test void ignored() { fail(); }
    }
"""
SETTINGS = "unit_tests: MathsTest.java\n"


@pytest.fixture(autouse=True)
def junit(engine):
    require_language(engine, "java")
    for jar in ("junit4", "junit-jupiter-api", "assertj-core"):
        require(os.path.exists(f"/usr/share/java/{jar}.jar"), jar)


def maths(body=""):
    return f"public class Maths {{ static int calls; static int twice(int n) {{ {body} return 2 * n; }} }}"


@pytest.mark.parametrize(("tests", "sandbox"), [(JUNIT4, "landlock"), (JUNIT5, "namespaces")], ids=["4", "5"])
def test_each_method_is_a_test_and_a_fault_costs_only_its_own(grade, working_modes, tests, sandbox):
    require(sandbox in working_modes, f"the {sandbox} sandbox")
    faults = {
        "wrong": ("if (n == 1) return 3;", {"one": "WA"}),
        "hangs": ("while (n == 2) {}", {"two": "TLE"}),
        "exits-and-throws": (
            "if (n == 3) System.exit(0); if (n == 2) throw new Error();",
            {"three": "RE", "two": "RE"},
        ),
        "hoards": ("if (n == 3) return new long[1 << 28].length;", {"three": "MLE"}),
    }
    submissions = {f"{author}/Maths.java": maths(body) for author, (body, _) in faults.items()}
    submissions |= {
        "in-a-package/src/lab/Maths.java": "package lab;" + maths('System.out.println("noise");'),
        "in-a-package/src/lab/MyTest.java": "package lab; import org.junit.Test; class MyTest { Maths m; }",
        "misnamed/Maths.java": maths().replace("twice", "twise"),
    }
    results = grade(SETTINGS, submissions, {"MathsTest.java": tests}, env={"JUDGE_SANDBOX": sandbox})
    passed = dict.fromkeys(["one", "two", "three", "four"], "AC")
    assert results.verdicts("in-a-package") == passed
    assert {author: results.verdicts(author) for author in faults} == {
        author: passed | failed for author, (_, failed) in faults.items()
    }
    assert results.test("wrong", "one")["message"].startswith("doubles")
    assert results.verdicts("misnamed") == dict.fromkeys(passed, "CE")
    assert "method twice(int)" in results.test("misnamed", "one")["message"]


def test_thirty_tests_share_one_jvm(grade):
    """Each passes only after all those before it have run in its process."""
    methods = (
        f"@Test void t{n:02}() {{ assertThat(new Counter().next(Unit.ONE)).isEqualTo({n}); }}"
        for n in range(30)
    )
    tests = f"""
        import static org.assertj.core.api.Assertions.assertThat;
        import org.junit.jupiter.api.*;
        @TestMethodOrder(MethodOrderer.MethodName.class) class CounterTest {{ {" ".join(methods)} }}
    """
    submissions = {
        "right/Counter.java": "class Counter { static int n; int next(Object unit) { return n++; } }",
        "right/Unit.java": "enum Unit { ONE }",  # which only the tests use
    }
    results = grade("unit_tests: CounterTest.java", submissions, {"CounterTest.java": tests})
    assert [*results.verdicts("right").values()] == ["AC"] * 30


def test_run_takes_a_folder_of_classes_with_no_main(judge, tmp_path):
    files = {
        "problems/task/problem.yaml": "time_limit: 5 s\nmemory_limit: 128 MB\n" + SETTINGS,
        "problems/task/MathsTest.java": JUNIT4,
        "work/Maths.java": maths(),
        "work/Unused.java": "class Unused {}",
    }
    write_tree(tmp_path, files)
    assert judge("run", "work", status=0).stdout.endswith("AC 100/100\n")


def test_a_missing_junit_is_named(grade, tmp_path):
    write_tree(tmp_path, {"problems/languages.yaml": "java: {jars: {junit5: [/nowhere/*.jar]}}"})
    result = grade(SETTINGS, {"right/Maths.java": maths()}, {"MathsTest.java": JUNIT5}, status=1)["right"]
    assert (result["verdict"], result["score"]) == ("JE", None)
    assert "Install the package junit5" in result["message"]

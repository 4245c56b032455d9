"""A problem's own compiler and flags, and memcheck."""

import shutil

import pytest

from tests.support import require

pytestmark = pytest.mark.slow

TEST = "tests: {a: {output: 1}}\n"


def c(body="", top=""):
    main = f'int main(void) {{\n{body}\nputs("1"); return 0; }}\n'
    return f"#include <stdio.h>\n#include <stdlib.h>\n{top}\n{main}"


def test_stated_flags_allow_no_other_dialect(grade):
    submissions = {
        "ansi/task.c": c(),
        "c99/task.c": c("for (int i = 0; i < 1; i++) {}"),
        "undeclared/task.c": c("later();") + "int later(void) { return 0; }",
        "needs-a-fallback/task.c": c("bool b = true;"),
        "python/task.py": "print(1)",
    }
    assert {*grade(TEST, submissions).scores().values()} == {100}
    results = grade(TEST + "build: {c: {flags: -ansi -Wall -pedantic -Werror}}", submissions)
    assert {author for author in results if results[author]["verdict"] == "CE"} == {
        "c99",
        "undeclared",
        "needs-a-fallback",
    }


def test_the_compiler_is_the_stated_one(grade):
    require(shutil.which("clang"), "clang")
    submissions = {"needs-clang/task.c": c(top="#ifndef __clang__\n#error\n#endif")}
    assert grade(TEST, submissions)["needs-clang"]["verdict"] == "CE"
    assert grade(TEST + "build: {c: {compiler: clang}}", submissions)["needs-clang"]["verdict"] == "AC"


@pytest.mark.parametrize(
    ("build", "says"), [("compiler: gcc-999", "gcc-999 was not found"), ("flags: -fmistyped", "problem.yaml")]
)
def test_a_build_that_cannot_work_is_no_zero(grade, build, says):
    result = grade(TEST + f"build: {{c: {{{build}}}}}", {"right/task.c": c()}, status=1)["right"]
    assert (result["verdict"], result["score"]) == ("JE", None)
    assert says in result["message"]


FAULTS = {
    "leak": (c("malloc(12);"), "12 bytes that were allocated at task.c:5"),
    "reachable": (c("kept = malloc(8);", "void *kept;"), "8 bytes"),
    "open-file": (c('fopen("/dev/null", "r");'), "allocated at task.c:5"),
    "heap": (c("char *p = malloc(4); p[4] = 1; free(p);"), "invalid write of size 1 at task.c:5"),
    "stack": (c("char a[4]; int i = 4; a[i] = 0;"), "(stack-buffer-overflow) at task.c:5"),
    "unset": (c("int n; if (n == 12345) fflush(stderr);"), "never set at task.c:5"),
}


def test_memcheck(grade, mode):
    require(shutil.which("valgrind"), "valgrind")
    clean_cpp = """
        #include <iostream>
        #include <vector>
        int main() { std::ios::sync_with_stdio(false); std::vector<int> v(9, 1); std::cout << v[8]; }
    """
    clean = {
        "clean/task.c": c(
            "char *p = malloc(4); static int big[4000000]; int deep[1000000]; deep[0] = big[9]; free(p);"
        ),
        "clean-cpp/task.cpp": clean_cpp,
        "python/task.py": "print(1)",
    }
    results = grade(
        """
        groups:
          plain: {points: 70}
          memory: {points: 30, memcheck: true, include: plain}
        tests: {plain/a: {output: 1}}
        """,
        clean | {f"{author}/task.c": source for author, (source, _) in FAULTS.items()},
        env={"JUDGE_SANDBOX": mode},
    )
    assert results.scores() == dict.fromkeys(FAULTS, 70) | {name.split("/")[0]: 100 for name in clean}
    for author, (_, says) in FAULTS.items():
        assert says in results.test(author, "memory/plain/a")["message"]

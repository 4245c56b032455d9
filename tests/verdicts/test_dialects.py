"""A grade depends neither on the machine's compiler nor on the student's."""

import json
import os

import pytest

from judge.languages import Languages, dialects
from tests.support import ROOT, SUM_C, SUM_PROBLEM, require, run_judge, write_tree

GCC_15 = ROOT / ".venv-gcc15/bin"  # .ci/packages installs it


def doing(statement, before="", after=""):
    return before + SUM_C.replace("printf", f"{statement} printf") + after


def with_std(headers, declarations, statement):
    includes = "".join(f"#include <{name}>\n" for name in headers.split())
    return doing(statement, f"{includes}using namespace std;\n{declarations}\n")


# author/file: a right program, and how it is built. None if that depends on the compiler.
RIGHT = {
    "no-header/sum.c": (doing("a = abs(a);"), ""),
    "helper-below/sum.c": (doing("a = f(a);", after="int f(int a) { return a; }"), ""),
    "bare-main/sum.c": (SUM_C.replace("int main", "main"), ""),
    "pointers/sum.c": (doing("char *p = &a; long n = p;"), ""),
    "empty-parentheses/sum.c": (doing("f(a);", "void f() {}\n"), ""),
    "own-bool/sum.c": (doing("", "typedef enum { false, true } bool;\n"), ""),
    "returns/sum.c": (doing("", "int f() { return; } void g() { return 1; } int h(a);\n"), None),
    "bool/sum.c": (doing("bool c = true; int *p = nullptr;"), "-include stdbool.h"),
    "separators/sum.c": (doing("int c = 1'000'000;"), "-std=gnu2x"),
    "static-assert/sum.c": (doing('static_assert(1, "");'), "-include assert.h"),
    "int-max/sum.c": (doing("int c = INT_MAX;"), "-include limits.h"),
    "own-getline/sum.c": (doing("getline();", "int y1; void getline() {}\n"), "getline renamed"),
    "quoted-header/sum.c": (doing("y1 = a;", '#include "math.h"\nint y1;\n'), "y1 renamed"),
    "own-header/sum/main.c": (doing("y1 = a;", '#include <math.h>\n#include "y.h"\n'), "y1 renamed"),
    "many-warnings/sum.c": (doing("{ char *p = &a; }\n" * 300 + "bool c;"), "-include stdbool.h"),
    "alignas/sum.c": (doing("alignas(8) int c;"), "-include stdalign.h"),
    "inline/sum.c": (doing("f(a);", "inline __attribute__((noipa)) void f(int a) {}\n"), "-fgnu89-inline"),
    "common/sum/main.c": (doing("f();", '#include "f.h"\n'), "-fcommon"),
    "bare-main-in-cpp/sum.cpp": (SUM_C.replace("int main", "main"), ""),
    "contains/sum.cpp": (with_std("string", "", 'string().contains("a");'), "-std=gnu++23"),
    "gets/sum.cpp": (doing("char s[9]; gets(s);"), "-std=gnu++11"),
    "data/sum.cpp": (with_std("vector", "int data[2];", "data[0] = a;"), "-std=gnu++14"),
    "next/sum.cpp": (with_std("vector", "int next[2];", "next[0] = a;"), "-std=gnu++98"),
    "y1/sum.cpp": (with_std("cmath iostream", "string y1[2];", "y1[0] = a;"), "own y1 renamed"),
    "hash-and-auto/sum.cpp": (with_std("string", "int hash;", "auto c = hash;"), "hash renamed"),
    "own-time/sum.cpp": (with_std("iostream", "int time;", "time = a;"), "time renamed"),
    "own-byte/sum.cpp": (with_std("string", "typedef char byte;", "byte c;"), "-std=gnu++14, as"),
    "own-count/sum.cpp": (with_std("functional", "int count;", "auto [c] = tuple(count);"), None),
    "null-character/sum.cpp": (doing("a += &a == '\\0';"), "-std=gnu++98"),
    "make-pair/sum.cpp": (with_std("utility", "", "make_pair<int, int>(a, b);"), "-std=gnu++98"),
    "stream-as-bool/sum.cpp": (with_std("iostream", "", "bool c = cin;"), "-std=gnu++98"),
    "stream-and-null/sum.cpp": (with_std("fstream", "ifstream f;", "if (f == NULL) {}"), "-std=gnu++98"),
    "throw-list/sum.cpp": (doing("", "void f() throw(int) {}\n"), "-std=gnu++14"),
    "narrowing/sum.cpp": (doing("char c[] = {200};"), "-Wno-narrowing"),
    "by-the-way/sum.cpp": (
        doing("std::sort(&a, &a); std::numeric_limits<int>::max();"),
        "algorithm -include",
    ),
    "cstdint/sum.cpp": (with_std("string", "", "uint64_t c = UINT64_MAX;"), None),
    "tuple/sum.cpp": (with_std("vector", "", "auto c = make_tuple(a, b);"), None),
    "numbers/sum.cpp": (with_std("set", "set<int> numbers;", "numbers.contains(a);"), None),
    "unused-template/sum.cpp": (
        doing("", "template <class T> struct A { void f() { this->g(); } };\n"),
        None,
    ),
}
WRONG = {
    "typo/sum.c": doing("c = 1;"),
    "typo-and-bool/sum.c": doing("bool c = d;"),
    "typo-and-data/sum.cpp": with_std("vector", "int data;", "data = d;"),
    "clashes-everywhere/sum.cpp": with_std("utility", "int pair;", "pair = a;"),
    "clashes-with-its-header/sum.cpp": with_std("algorithm", "int count;", "count = a;"),
    "used-template/sum.cpp": doing(
        "A<int>().f();", "template <class T> struct A { void f() { this->g(); } };\n"
    ),
}
LOSES_POINTS = {"bool-and-a-bug/sum.c": doing("bool c = true; a += c;")}
BESIDE = {
    "common/sum/f.h": "int shared; void f();",
    "common/sum/f.c": '#include "f.h"\nvoid f() {}',
    "own-header/sum/y.h": "int y1;",
}


@pytest.fixture(scope="module", params=["installed", "gcc-15"])
def report(request, tmp_path_factory):
    env = {}
    if request.param == "gcc-15":
        require((GCC_15 / "g++").exists(), "GCC 15")
        env["PATH"] = f"{GCC_15}:{os.environ['PATH']}"
    sources = {path: source for path, (source, _) in RIGHT.items()} | WRONG | LOSES_POINTS | BESIDE
    root = write_tree(tmp_path_factory.mktemp("dialects"), {f"class/{k}": v for k, v in sources.items()})
    write_tree(root / "problems/sum", SUM_PROBLEM)
    run_judge("grade", "class", cwd=root, status=0, env=env)
    assert not env or "gcc 15." in (root / "reports/class/results.json").read_text()
    return root / "reports/class"


def author(path):
    return path.partition("/")[0]


@pytest.mark.slow
def test_the_grades_and_what_the_teacher_is_told(report):
    results = json.loads((report / "results.json").read_text())
    verdicts = {each["author"]: each["verdict"] for each in results["submissions"]}
    assert verdicts.pop("bool-and-a-bug") == "WA"
    assert verdicts == {author(path): "AC" if path in RIGHT else "CE" for path in RIGHT | WRONG}
    flags = [flag for flag in results["flags"] if flag["kind"] == "other-dialect"]
    said = {id: flag["message"] for flag in flags for id in flag["author_ids"]}
    for path, (_, how) in RIGHT.items():
        assert how is None or (how in said[author(path)] if how else author(path) not in said), path
    assert [id for id, message in said.items() if "loses points" in message] == ["bool-and-a-bug"]
    assert "-std=gnu++11, as it does not compile" in (report / "pages/review.html").read_text()


def tried(language, error):
    """The standards that are tried if each fails with this error."""
    others = dialects.others(language, "", error)
    found = [next(others, None)]
    while found[-1]:
        try:
            found.append(others.send(error))
        except StopIteration:
            found.append(None)
    return [each.standard for each in found[:-1]]


@pytest.mark.parametrize("error", ["expected ';' before 'return'", "'total' was not declared in this scope"])
def test_a_plain_mistake_costs_no_search(languages, error):
    output = f"a.c:1:1: warning: 'gets' is ambiguous\n    1 | gets(s);\na.c:2:1: error: {error}\n"
    assert (tried(languages["c"], output), tried(languages["cpp"], output)) == ([], ["-std=gnu++17"])


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("{compile_time_s: 9}", ["-std=gnu++17", "-std=gnu++11"]),
        ("{dialects: [-std=gnu++20, -std=c++03]}", ["-std=c++03"]),
        ("{compile: '{tool} -ansi {sources}', dialects: [-ansi, -std=c++11]}", ["-std=c++11"]),
    ],
)
def test_a_teacher_s_dialects_are_the_only_ones(tmp_path, entry, expected):
    write_tree(tmp_path, {"languages.yaml": f"cpp: {entry}"})
    language = Languages.load(tmp_path / "languages.yaml")["cpp"]
    assert tried(language, "a.cpp:1:1: error: 'gets' was not declared") == expected

"""Findings for C and C++: warnings, the sanitizers, and a build with no optimisation."""

import re
import shutil

import pytest

from tests.support import require, write_tree

pytestmark = pytest.mark.slow

TESTS = 'tests: {sample/a: {input: "1 2", output: 3}, hidden: {input: "4 38", output: 42}}'
READ = 'int a, b; scanf("%d %d", &a, &b);'
PRINT = 'printf("%d\\n", a + b);'
SPIN = '{ long i; for (i = 0; i < 9000000000; i++) __asm__ volatile(""); }'


def c(fault, before="", read=READ, write=PRINT):
    """The fault is on line 6."""
    headers = "#include <stdio.h>\n#include <stdlib.h>"
    return f"{headers}\n{before}\nint main(void) {{\n{read}\n{fault}\n{write}\nreturn 0;\n}}\n"


def first(result):
    return next(((finding["code"], finding["line"]) for finding in result["findings"]), None)


FAULTS = {
    "index": (c("volatile int v[4] = {0}; a += 1 + v[b + 2] * 0;"), "out-of-bounds", 6),
    "heap": (c("char *p = calloc(1, 1); a += 1 + p[b];"), "out-of-bounds", 6),
    "null": (c("int *volatile p = 0; a = *p;"), "null-pointer", 6),
    "divides": (c("volatile int zero = 0; a /= zero;"), "division-by-zero", 6),
    "overflow": (c("a = (a + 99999) * (b + 99999);"), "overflow", 6),
    "freed": (c("int *p = malloc(4); *p = 9; free(p); a = 100 + !*p;"), "use-after-free", 6),
    "unterminated": (c("char s[8]; s[0] = 120; puts(s);"), "unterminated-string", 6),
    "seeks-end": (
        c("char s[8]; s[0] = 120; for (a = 50; s[a - 50] != '\\0'; a++);"),
        "unterminated-string",
        6,
    ),
    "no-address": (c('scanf("%d %d", a, b);', read="int a = 0, b = 0;"), "missing-address", 6),
    "format": (c('printf("%f\\n", a + b);', write=""), "wrong-format", 6),
    "assigns": (c("if (a = 99) b++;"), "assignment-as-condition", 6),
    "loops": (c(SPIN), "never-ends", 6),
    "waits": (c("for (long i = 0; i < 9000000000 && getchar() != 10; i++);"), "reads-past-end", 6),
    "recurses": (
        c(
            "a = f(a);",
            "int f(int n) { volatile char v[99] = {0}; return n > 9999999 ? 0 : f(n + 1) * v[0]; }",
        ),
        "endless-recursion",
        3,
    ),
    "status": (c("", write=PRINT + " return 7;"), "exit-status", 7),
    "semicolon": (c("a = a"), "missing-semicolon", 6),
    "undeclared": (c("a = total;"), "undefined-name", 6),
    "unlinked": (c("a = summ(a, b);"), "undefined-name", 6),
    "other-error": (c("else a = 1;"), "compile-error", 6),
}


def test_each_fault_gets_its_line_and_cause(grade, mode):
    sources = {f"{author}/task.c": source for author, (source, _, _) in FAULTS.items()}
    careless = c("int unused, v[2]; if (a = a) v[0] = 1;")
    results = grade(TESTS, sources | {"right/task.c": careless}, env={"JUDGE_SANDBOX": mode})
    assert results.pop("right")["findings"] == []
    assert {author: first(result) for author, result in results.items()} == {
        author: (code, line) for author, (_, code, line) in FAULTS.items()
    }
    assert {result["findings"][0]["file"] for result in results.values()} == {"task.c"}
    assert "`total`" in results["undeclared"]["findings"][0]["message"]
    assert set(results.scores().values()) == {0}


def test_the_library_checks_its_bounds_and_the_line_is_in_the_students_own_file(grade):
    main = '#include <iostream>\n#include "sum.h"\nint main() { std::cout << sum(1); }'
    header = (
        "#include <vector>\ninline int sum(int a) {\nstd::vector<int> v; v.reserve(9);\nreturn v[a] * 0;\n}"
    )
    results = grade(TESTS, {"a/task/main.cpp": main, "a/task/sum.h": header})
    (finding,) = results["a"]["findings"]
    assert (finding["code"], finding["file"], finding["line"]) == ("out-of-bounds", "sum.h", 4)


def test_a_fault_in_a_function_that_a_grader_calls(grade):
    grader = {"grader.c": c("", "int sum(int, int);", write='printf("%d", sum(a, b));')}
    own = "int sum(int a, int b) {\nvolatile int zero = 0;\nreturn a / zero;\n}"
    (finding,) = grade(TESTS + "\ngraders: {c: {files: grader.c}}", {"a/task.c": own}, grader)["a"][
        "findings"
    ]
    assert (finding["code"], finding["file"], finding["line"]) == ("division-by-zero", "task.c", 3)


@pytest.mark.parametrize(
    "build", ["", "build: {c: {compiler: clang}}", "build: {c: {flags: [-ansi, -pedantic]}}"]
)
def test_a_variable_that_is_never_set_and_the_score_without_optimisation(grade, build):
    require("clang" not in build or shutil.which("clang"), "clang")
    source = c(
        "while (a-- > 0) sum++;\nwhile (b-- > 0) sum = sum * 1 + 1;",
        read="int sum; " + READ,
        write='printf("%d", sum);',
    )
    crash = c("{ volatile int zero = 0; a /= zero; }")
    dirty = "void dirty(void) { volatile int v[64], i; for (i = 0; i < 64; i++) v[i] = 7; }"
    source = (
        source.replace("int main(void) {", "int sum_up(void) {")
        + f"{dirty}\nint main(void) {{ dirty(); return sum_up(); }}"
    )
    results = grade(f"{TESTS}\n{build}", {"unset/task.c": source, "crash/task.c": crash})
    assert first(results["crash"]) == ("division-by-zero", 6)
    if results["unset"]["score"] < 100:  # an optimiser is free to take it for 0
        assert first(results["unset"])[0] == "uninitialised"
        assert "`sum`" in results["unset"]["findings"][0]["message"]


def test_a_program_that_passes_only_without_optimisation_is_flagged(grade):
    wraps = c("a += 2147483600; if (a + 100 < a) a -= 2147483600;")
    results = grade(
        TESTS,
        {
            "wraps/task.c": wraps.replace("a + 100 < a", "wrap(a)").replace(
                "\n\n", "\nint wrap(int a) { int b = a + 100; return b < a; }\n"
            ),
            "wrong/task.c": c("a++;"),
        },
    )
    assert results.scores() == {"wraps": 0, "wrong": 0}
    flags = [(flag["kind"], flag["author_ids"], flag["would_score"]) for flag in results.whole["flags"]]
    assert flags == [("unoptimised", ["wraps"], 100)]
    assert first(results["wraps"]) == ("overflow", 3)


def test_a_score_without_optimisation_is_measured_with_the_whole_limit(grade):
    """The first try is brief, as the rest of the class passes at once."""
    slow_at_o0 = (
        "\n#ifdef __OPTIMIZE__\na++;\n#else\nwhile (a == 4 && clock() < CLOCKS_PER_SEC * 0.3);\n#endif\n"
    )
    results = grade(TESTS, {"slow/task.c": "#include <time.h>\n" + c(slow_at_o0), "right/task.c": c("")})
    assert [(flag["kind"], flag["would_score"]) for flag in results.whole["flags"]] == [("unoptimised", 100)]


def test_a_program_that_is_slower_than_the_class_keeps_its_flag(grade):
    slow = "while (clock() < CLOCKS_PER_SEC * 0.15);\n#ifdef __OPTIMIZE__\na++;\n#endif\n"
    results = grade(TESTS, {"slow/task.c": "#include <time.h>\n" + c(slow), "right/task.c": c("")})
    assert [(flag["kind"], flag["would_score"]) for flag in results.whole["flags"]] == [("unoptimised", 100)]


def test_a_warning_that_does_not_bear_on_the_failure_is_left_out(grade):
    source = c("int last; for (int i = 0; i < a; i++) last = rand() * 0 + rand() % 1 + i; a += last + 1;")
    assert grade(TESTS, {"a/task.c": source})["a"]["findings"] == []


def test_harmless_habits_are_not_blamed_and_hide_nothing(grade):
    widths = 'printf("%ld %d", (long long)a, sizeof a); { char s[2], *d = s, *e = ""; while (*d++ = *e++); }'
    far = "\n" * 12 + "{ volatile int v[2] = {0}; a += 1 + v[b]; }"
    results = grade(
        TESTS,
        {
            "widths/task.c": c(widths),
            "narrow/task.c": c('printf("%d", a * 5000000000LL);'),
            "extra-reads/task.c": c("for (int i = 0; i < 9; i++) getchar();" + far),
        },
    )
    assert results["widths"]["findings"] == []
    assert "The format `%d` does not fit" in results["narrow"]["findings"][0]["message"]
    assert first(results["extra-reads"]) == ("out-of-bounds", 18)


def test_findings_are_cached(grade, cache_dir):
    def recorded():
        return {path: path.stat().st_size for path in cache_dir.glob("*/journals/*")}

    sources = {"a/task.c": FAULTS["divides"][0], "b/task.c": FAULTS["assigns"][0]}
    before, runs = grade(TESTS, sources), recorded()
    after = grade(TESTS, sources)
    assert runs
    assert recorded() == runs
    assert [after[author]["findings"] for author in "ab"] == [before[author]["findings"] for author in "ab"]
    assert after["a"]["findings"]


@pytest.mark.parametrize(("refused", "line"), [("-fsanitize", None), ("-ftrivial", 6)])
def test_a_compiler_without_a_check_costs_a_notice_at_most(grade, tmp_path, refused, line):
    script = f'#!/bin/sh\ncase "$*" in *{refused}*) echo no such thing >&2; exit 1;; esac\nexec gcc "$@"\n'
    write_tree(
        tmp_path, {"old/bin/cc": script, "problems/languages.yaml": f"c: {{tool: {tmp_path}/old/bin/cc}}"}
    )
    (tmp_path / "old/bin/cc").chmod(0o755)
    results = grade(TESTS, {"a/task.c": FAULTS["divides"][0], "b/task.c": FAULTS["assigns"][0]})
    assert results.scores() == {"a": 0, "b": 0}
    assert first(results["b"]) == ("assignment-as-condition", 6)
    assert [finding["line"] for finding in results["a"]["findings"]] == ([line] if line else [])
    assert [notice["code"] for notice in results.whole["notices"]] == ([] if line else ["no-sanitizer"])


def test_no_value_of_a_hidden_test_reaches_the_students_page(grade, tmp_path):
    tests = 'tests: {secret-name: {input: "731942 558811", output: 1}}'
    sources = {
        "index/task.c": c("int v[4] = {0}; a = v[a] + b;"),
        "product/task.c": c("a = a * b;"),
        "quotes/task.py": "int(input())",
        "names/task.py": "raise type('N' + input().replace(' ', '_') + 'Error', (Exception,), {})()",
    }
    results = grade(tests, sources)
    for author, result in results.items():
        (finding,) = result["findings"]
        assert "731942" in finding["detail"]
        page = (tmp_path / f"report/students/{author}.html").read_text()
        assert finding["message"].partition("`")[0][:25] in page
        assert not re.search("731942|558811|secret-name", page)

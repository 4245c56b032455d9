"""Compilers that go wrong, and sources that other judges stumble on."""

import json

import pytest

from judge.model.job import MIB, Case, Job, Limits
from tests.support import SUM_C, SUM_PROBLEM, require_language, run_judge, write_tree

pytestmark = pytest.mark.slow

SLOW = """template <int N> constexpr long spin() {
    long sum = 0; for (int i = 0; i < 200000; i++) sum += i ^ N; return sum; }
template <int N> constexpr long total = total<N - 1> + spin<N>();
template <> constexpr long total<0> = 0;
int main() { return total<800> == 0; }
"""
DOUBLING = "#define A0 1,\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(23))
GREEDY = DOUBLING + "int big[] = {A23};\nint main() {}\n"
ADD = "print(sum(map(int, input().split())), flush=True)\n"
NOISY = "int main() {\n" + f"{'x' * 3000} = ;\n" * 2500 + "}\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("compiling")
    write_tree(root / "problems/sum", SUM_PROBLEM)
    files = {
        # Far above what the known good program needs, even on a slow machine, and far below SLOW.
        "problems/languages.yaml": "cpp: {compile_time_s: 6}\nc: {compile_memory_mb: 200}\n",
        "class/endless/sum.cpp": SLOW,
        "class/greedy/sum.c": GREEDY,
        "class/noisy/sum.c": NOISY,
        "class/greek-syntax-error/sum.py": "print('Καλημέρα'\n".encode("cp1253"),
        "class/greek-c-error/sum.c": "int main() { Καλημέρα }\n".encode("cp1253"),
        "class/greek-comment/sum.py": "# Καλημέρα\nprint(sum(map(int, input().split())))\n".encode("cp1253"),
        "class/utf-16/sum.c": SUM_C.encode("utf-16"),
        "class/byte-ff/sum.py": "import sys\nsys.stdout.buffer.write(b'\\xff')\n",
        "class/two-files/sum/main.py": "import helper\nprint(helper.add(*map(int, input().split())));quit()",
        "class/two-files/sum/helper.py": "def add(a, b):\n    return a + b\n",
        "class/included-source/sum/main.c": '#include "add.c"\n' + SUM_C.replace("a + b", "add(a, b)"),
        "class/included-source/sum/add.c": "int add(int a, int b) { return a + b; }\n",
        "class/reads-a-file/sum.py": "print(sum(map(int, open('sum.in').read().split())))\n",
        "class/writes-a-file/sum.py": "print(sum(map(int, input().split())), file=open('sum.out', 'w'))\n",
        "class/raises-its-stack/sum.py": "import resource as r\nr.setrlimit(r.RLIMIT_STACK, (-1, -1))\n"
        + ADD,
        "class/reopens-stdout/sum.py": ADD + "open('/dev/stdout', 'w').write(' ')\n",
        "class/floods-stdout/sum.py": "for _ in range(200): open('/dev/stdout', 'w').write(' ' * 10**6)\n",
        "class/blames-the-disk/sum.c": "#error Disk quota exceeded\n",
        "class/the-next-student/sum.c": SUM_C,
    }
    write_tree(root, files)
    run_judge("grade", "class", cwd=root, status=0)
    results = root / "reports/class/results.json"
    assert results.stat().st_size < 1_000_000
    return {each["author"]: each for each in json.loads(results.read_text())["submissions"]}


@pytest.mark.parametrize(
    ("author", "reason"), [("endless", "longer than 6 s"), ("greedy", "200 MB"), ("noisy", "messages")]
)
def test_a_compile_is_stopped_at_its_limits(graded, author, reason):
    assert (graded[author]["verdict"], graded[author]["score"]) == ("CE", 0)
    assert reason in graded[author]["message"]
    assert {test["verdict"] for test in graded[author]["tests"]} == {"SKIP"}


@pytest.mark.parametrize(
    "author",
    [
        "greek-comment",
        "utf-16",
        "two-files",
        "included-source",
        "raises-its-stack",
        "reopens-stdout",
        "the-next-student",
    ],
)
def test_accepted(graded, author):
    assert graded[author]["verdict"] == "AC"


def test_misbehaviour_does_not_pass_for_our_fault(graded):
    assert (graded["floods-stdout"]["verdict"], graded["blames-the-disk"]["verdict"]) == ("OLE", "CE")


def test_other_encodings_leave_the_report_whole(graded):
    assert graded["greek-syntax-error"]["verdict"] == graded["greek-c-error"]["verdict"] == "CE"
    assert "Καλημέρα" in graded["greek-syntax-error"]["compiler_output"]
    assert (graded["byte-ff"]["verdict"], graded["byte-ff"]["tests"][0]["output"]) == ("WA", "\\xff")


def test_a_file_on_a_stdin_task_is_explained(graded):
    assert graded["reads-a-file"]["verdict"] == "RE"
    assert "sum.in, but the input is on standard input" in graded["reads-a-file"]["tests"][0]["message"]
    assert "wrote the file sum.out" in graded["writes-a-file"]["tests"][0]["message"]


def verdict(engine, files):
    program = engine.languages.program({name: text.encode() for name, text in files.items()}, engine.store)
    case = Case(engine.store.put(b""), engine.store.put(b"right\n"))
    (result,) = engine.run_jobs([Job(program, (case,), Limits(10, 256 * MIB))])
    return result.build.failure or result.outcomes[case].verdict


MAIN = 'public static void main(String[] args) { System.out.println("%s"); }'


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            f"package a.b; /* public class No {{ */ class Aid {{ public class In {{}} }} "
            f"public final class Λύση {{ {MAIN % 'right'} }}",
            "AC",
        ),
        (f"class Aid {{ {MAIN % 'wrong'} }} class Main {{ {MAIN % 'right'} }}", "AC"),
        ("public class Library {}", "CE"),
    ],
    ids=["package-and-other-name", "two-mains", "no-main"],
)
def test_java_names_need_not_match(engine, source, expected):
    require_language(engine, "java")
    assert verdict(engine, {"task.java": source}) == expected


@pytest.mark.parametrize("name", ["-o.c", "@options.c", "$(x); {tool}.c"])
def test_a_file_name_is_never_an_option_or_a_command(engine, name):
    assert verdict(engine, {name: '#include <stdio.h>\nint main() { puts("right"); }'}) == "AC"


@pytest.mark.parametrize(
    "language", ["c", "cpp", "python", "pypy", "java", "javascript", "rust", "go", "pascal"]
)
def test_a_syntax_error_is_ce(engine, language):
    name = f"task{require_language(engine, language).extensions[0]}"
    assert verdict(engine, {name: "this is ( not a program"}) == "CE"


def test_a_go_library_is_ce(engine):
    require_language(engine, "go")
    assert verdict(engine, {"task.go": "package library\n"}) == "CE"


def test_what_other_runtimes_ask_for_at_their_start_is_allowed(engine):
    """GHC keeps time with a timer descriptor, and Mono sets its threads' priority."""
    source = """#include <sched.h>
#include <stdio.h>
#include <sys/timerfd.h>
#include <unistd.h>
int main(void) {
    struct itimerspec soon = {.it_value.tv_nsec = 1000};
    struct sched_param highest = {99};
    long ticks;
    int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    if (timerfd_settime(timer, 0, &soon, NULL) || read(timer, &ticks, 8) != 8) return 1;
    if (sched_setscheduler(0, SCHED_FIFO, &highest) || sched_getscheduler(0) == SCHED_FIFO) return 2;
    puts("right");
}
"""
    assert verdict(engine, {"task.c": source}) == "AC"

"""A solver often runs in a thread of its own, for a larger stack. Its crash leaves the exit status at 0."""

import pytest

from judge.model.job import MIB, Case, Job, Limits, Task, Tool
from tests.support import require_language

pytestmark = pytest.mark.slow

# The input says how the thread ends.
PYTHON = """import _thread, queue, threading, time
how = input()
def deep(): deep()
def solve():
    if how == "right": print(1)
    if how == "wrong": return print(2)
    if how == "memory": bytearray(1 << 50)
    if how == "deep": deep()
    [][0]
if how == "bare": _thread.start_new_thread(solve, ()); time.sleep(0.5)
else: threading.Thread(target=solve).start()
if how == "awaited": queue.Queue().get()
"""
JAVA = """public class Main {
    static int deep(int n) { return deep(n + 1) + 1; }
    public static void main(String[] args) {
        String how = new java.util.Scanner(System.in).next();
        new Thread(null, () -> {
            if (how.equals("right")) System.out.println(1);
            if (how.equals("wrong")) { System.out.println(2); return; }
            if (how.equals("memory")) System.out.println(new long[100_000_000].length);
            if (how.equals("deep")) { System.err.println("debug ".repeat(5000)); deep(0); }
            throw new IllegalStateException();
        }, "solver", 1 << 20).start();
    }
}
"""
RUST = """fn main() {
    let mut how = String::new();
    std::io::stdin().read_line(&mut how).unwrap();
    let _ = std::thread::spawn(move || {
        if how == "right" { println!("1") }
        if how == "wrong" { return println!("2") }
        panic!()
    }).join();
}
"""
ALL = {"right": "AC", "wrong": "WA", "throws": "RE"}
MANAGED = ALL | {"memory": "MLE", "deep": "RE"}


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("python", PYTHON, MANAGED | {"bare": "RE", "awaited": "RE"}),
        ("pypy", PYTHON, MANAGED | {"bare": "RE"}),
        ("java", JAVA, MANAGED),
        ("rust", RUST, ALL),
    ],
    ids=["python", "pypy", "java", "rust"],
)
def test_a_thread_s_crash_is_the_program_s(engine, store, language, source, expected):
    name = f"main{require_language(engine, language).extensions[0]}"
    program = engine.languages.program({name: source.encode()}, store)
    cases = {how: Case(store.put(how.encode()), store.put(b"1\n")) for how in expected}
    (result,) = engine.run_jobs([Job(program, tuple(cases.values()), Limits(1, 128 * MIB))])
    assert {how: result.outcomes[case].verdict for how, case in cases.items()} == expected


def test_in_a_conversation_too(engine, store):
    def program(source):
        return engine.languages.program({"main.py": source.encode()}, store)

    asks = "import sys\nprint('throws', flush=True)\nsys.exit(42 if sys.stdin.read() else 43)"
    task = Task("interactive", interactor=Tool(program(asks), "kattis"))
    case = Case(store.put(b""), store.put(b""))
    (result,) = engine.run_jobs([Job(program(PYTHON), (case,), Limits(2, 128 * MIB), task=task)])
    assert result.outcomes[case].verdict == "RE"

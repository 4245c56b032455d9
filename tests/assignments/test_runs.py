"""Tests that state arguments, files, an exit status or a pattern."""

import json

import pytest

COPY = """
    import sys
    open(sys.argv[2], "wb").write(open(sys.argv[1], "rb").read())
"""


def test_arguments_reach_the_program_as_they_are(grade):
    results = grade(
        """
        checker: exact
        tests:
          list: {args: ["a b", "", "$HOME", "{program}", -c, é], output: "a b||$HOME|{program}|-c|é\\n"}
          line: {args: "x 'y z'", output: "x|y z\\n"}
          on-file: {args: [k]}
        """,
        {
            "python/task.py": "import sys; print('|'.join(sys.argv[1:]))",
            "c/task.c": """
                #include <stdio.h>
                int main(int n, char **v) {
                    for (int i = 1; i < n; i++) printf("%s%c", v[i], "|\\n"[i == n - 1]);
                }
            """,
            "ignores-them/task.py": "print('k')",
        },
        {"tests/on-file.in": "", "tests/on-file.ans": "k\n"},
    )
    assert results.scores() == {"python": 100, "c": 100, "ignores-them": pytest.approx(100 / 3)}
    assert list(results.verdicts("c")) == ["on-file", "list", "line"]
    assert not results.notices()


def test_exit_status(grade):
    results = grade(
        "tests: {one: {exit: 1}, nonzero: {exit: nonzero}, any: {exit: any}, zero: {exit: 0}}",
        {
            "one/task.py": "print('not checked'); raise SystemExit(1)",
            "two/task.c": "int main(void) { return 2; }",
            "zero/task.py": "pass",
            "exception/task.py": "1 / 0",
            "signal/task.c": "#include <stdlib.h>\nint main(void) { abort(); }",
        },
    )
    assert {author: " ".join(results.verdicts(author).values()) for author in results} == {
        "one": "AC AC AC RE",
        "two": "WA AC AC RE",
        "zero": "WA WA AC AC",
        "exception": "RE RE RE RE",
        "signal": "RE RE RE RE",
    }
    assert results.test("two", "one")["message"] == "exited with status 2; expected 1"


CRASHES = {
    "java": ("Task.java", "class Task { public static void main(String[] a) { a[0] = null; } }"),
    "javascript": ("task.js", "null.x"),
    "rust": ("task.rs", 'fn main() { panic!("no") }'),
    "go": ("task.go", 'package main\nfunc main() { panic("no") }'),
    "pascal": ("task.pas", "var a: longint; begin a := paramcount; writeln(1 div a) end."),
}


@pytest.mark.slow
@pytest.mark.parametrize("language", CRASHES)
def test_a_crash_is_no_exit_status_in_any_language(grade, engine, language):
    from tests.support import require_language

    require_language(engine, language)
    name, source = CRASHES[language]
    assert grade("tests: {a: {exit: nonzero}}", {f"crash/{name}": source})["crash"]["verdict"] == "RE"


def test_patterns(grade):
    results = grade(
        """
        checker: {type: tokens, ignore_case: true}
        tests:
          text: {output: {contains: "usage: a.b"}}
          line: {output: {regex: '^total \\d+$'}}
        """,
        {
            "right/task.py": "print('USAGE: a.b c\\r\\nTotal 12\\r')",
            "near/task.py": "print('usage: a-b\\nsubtotal 12')",
            "on-stderr/task.py": "import sys; print('usage: a.b', file=sys.stderr)",
        },
    )
    assert results.scores() == {"right": 100, "near": 0, "on-stderr": 0}
    assert "standard error" in results.test("on-stderr", "text")["message"]
    assert "standard error" not in results.test("on-stderr", "line")["message"]


@pytest.mark.slow
def test_a_search_that_does_not_end_is_no_zero(grade):
    settings = "tests: {a: {output: {regex: '^(a|aa)+\\1$'}}}"
    result = grade(settings, {"long/task.py": "print('a' * 60 + 'b')"}, status=1)["long"]
    assert (result["verdict"], result["score"]) == ("JE", None)
    assert "did not finish" in result["message"]


def test_files_in_and_out(grade, mode):
    results = grade(
        """
        files: [data]
        tests:
          stated: {args: [a.txt, b.txt], files: {a.txt: "hi\\n"}, output_files: {b.txt: hi}, exit: 0}
          made: {args: [data/in/w.txt, b.txt], output_files: [b.txt], input: ""}
          part: {args: [x, b.txt], files: {x: {file: tests/long.txt}},
                 output_files: {b.txt: {contains: ng}}, exit: 0}
          binary: {args: [p.bin, b.txt], files: [p.bin], output_files: {b.txt: {file: p.bin}}, exit: 0}
        """,
        {
            "right/task.py": COPY + "    print('done'); open(sys.argv[1], 'w').write('spoilt')",
            "spaces/task.py": COPY.replace("read()", "read().replace(b'\\n', b' ')"),
            "prints/task.py": "import sys; print(open(sys.argv[1]).read())",
            "constant/task.py": "open('b.txt', 'w').write('hi')",
        },
        {
            "data/in/w.txt": b"\xef\xbb\xbfone\r\ntwo\r\n",
            "tests/long.txt": "long",
            "p.bin": b"\0\r\n",
            "solutions/reference.py": COPY,
        },
        env={"JUDGE_SANDBOX": mode},
    )
    assert results.scores() == {"right": 100, "spaces": 75, "prints": 0, "constant": 25}
    assert results.test("prints", "made")["message"] == "the file b.txt was not written"
    assert results.test("constant", "made")["message"] == "the file b.txt: line 1: expected 'one', found 'hi'"


def test_a_test_sees_only_its_own_files(grade):
    settings = "tests: {a: {files: {a: x}, output: a}, b: {files: {b: x}, output: b}, c: {output: ''}}"
    assert grade(settings, {"lists/task.py": "import os; print(*os.listdir())"}).scores() == {"lists": 100}


@pytest.mark.slow
def test_data_files_do_not_count_as_memory(grade, mode):
    results = grade(
        "tests: {big: {files: [big.txt], output: 200000000}}",
        {"size/task.py": "import os, time; time.sleep(0.2); print(os.path.getsize('big.txt'))"},
        {"big.txt": b"x" * 200_000_000},
        limits="time_limit: 1 s\nmemory_limit: 32 MB\n",
        env={"JUDGE_SANDBOX": mode},
    )
    assert results.scores() == {"size": 100}


def test_made_answers_and_the_cache_follow_arguments_and_files(grade):
    program = "import sys; print(sys.argv[1], open('f').read(), open('all').read())"
    submissions = {"right/task.py": program, "constant/task.py": "print('1 a x')"}

    def regrade(arg, own, shared):
        settings = f"""
            files: {{all: {shared}}}
            tests:
              first: {{input: "", args: [{arg}], files: {{f: {own}}}}}
              second: {{input: "", args: [2], files: {{f: b}}}}
        """
        return grade(settings, submissions, {"solutions/reference.py": program})

    assert regrade(1, "a", "x").scores() == {"right": 100, "constant": 50}
    assert "0 tests run" in regrade(1, "a", "x").printed
    for changed in ((3, "a", "x"), (1, "c", "x"), (1, "a", "y")):
        results = regrade(*changed)
        assert results.scores() == {"right": 100, "constant": 0}
        assert not results.notices()


def test_a_data_file_in_a_code_page(grade):
    results = grade(
        "tests: {a: {files: [w.txt], output: καλημέρα κόσμε}}",
        {"reads/task.py": "print(open('w.txt').read())"},
        {"w.txt": "καλημέρα κόσμε".encode("cp1253")},
    )
    assert results.scores() == {"reads": 100}


def test_an_interactive_program_gets_arguments(grade):
    results = grade(
        "tests: {a: {input: hello, args: [hello]}, b: {input: bye, args: [hello]}}",
        {"echo/task.py": "import sys; print(sys.argv[1])"},
        {"interactor.py": "def interact(test, answer): return input() == test"},
    )
    assert results.verdicts("echo") == {"a": "AC", "b": "WA"}


PROMPTS = "checker: {type: tokens, ignore_prompts: true}\n"


def test_prompts_cost_nothing_but_guesses_do(grade):
    results = grade(
        PROMPTS + 'tests: {a: {input: "2\\n3\\n", output: 5}, b: {input: "1\\n-8\\n", output: -7}}',
        {
            "plain/task.py": "print(int(input()) + int(input()))",
            "labels/task.py": "print('\\nSum =', int(input('First? ')) + int(input('Second? ')), 'units.')",
            "numbered/task.py": "print(int(input('Enter number 1: ')) + int(input('Enter number 2: ')))",
            "unsigned/task.py": "print('Sum:', abs(int(input()) + int(input())))",
            "every-number/task.py": "print('Maybe', *range(-9, 10))",
            "every-line/task.py": "for n in range(-9, 10): print('Sum:', n)",
        },
    )
    assert results.scores() == {
        "plain": 100,
        "labels": 100,
        "numbered": 100,
        "unsigned": 50,
        "every-number": 0,
        "every-line": 0,
    }
    assert "expected '-7', found '7'" in results.test("unsigned", "b")["message"]


SAVED_RUNS = """tests:
  a: {input: "2\\n", output: "Is 1 number prime? prime\\n"}
  b: {input: "4\\n", output: "Is 1 number prime? composite\\n"}
"""
OWN_PROMPTS = {
    "typo/task.py": "print('prime' if input('Is 1 nubmer prime? ') == '2' else 'composite')",
    "none/task.py": "print('prime' if input() == '2' else 'composite')",
    "both/task.py": "print('Number: prime composite')",
    "swapped/task.py": "print('prime' if input('Number: ') == '4' else 'composite')",
}


def test_a_prompt_that_all_answers_start_with_may_be_reworded(grade):
    results = grade(PROMPTS + SAVED_RUNS, OWN_PROMPTS)
    assert results.scores() == {"typo": 100, "none": 100, "both": 0, "swapped": 0}


@pytest.mark.parametrize(
    ("answer", "output", "score"),
    [
        ("Enter a: Enter b: {}", "First: Second: {}", 100),
        ("Enter n:{}", "Enter n: {}", 100),
        ("It is prime: {}", "It is not prime: {}", 0),
        ("Max: {}", "Min: {}", 0),
        ("the value > {}", "the value < {}", 0),
        ("Due at 10:{}", "Due at 11:{}", 0),
        ("from A -> {}", "{}", 0),
    ],
)
def test_the_start_of_a_result_is_no_prompt(grade, answer, output, score):
    tests = {n: {"input": f"{n}\n", "output": answer.format(n)} for n in (5, 7)}
    results = grade(
        f"{PROMPTS}tests: {json.dumps(tests)}", {"a/task.py": f"print({output!r}.format(input()))"}
    )
    assert results.scores() == {"a": score}


def test_a_zero_for_a_reworded_prompt_is_flagged(grade, tmp_path):
    assert set(grade(SAVED_RUNS, OWN_PROMPTS).scores().values()) == {0}
    (stored,) = tmp_path.glob("**/results.json")
    flags = json.loads(stored.read_text())["flags"]
    assert {(*flag["author_ids"], flag["would_score"]) for flag in flags} == {("typo", 100), ("none", 100)}


def test_dropping_a_prompt_keeps_the_lines_own_spacing(grade):
    results = grade(
        'checker: {type: lines, ignore_prompts: true}\ntests: {a: {input: 1, output: "1\\t2\\n"}}',
        {"tab/task.py": "print('Size:  1\\t2')", "space/task.py": "print('Size: 1 2')"},
    )
    assert results.scores() == {"tab": 100, "space": 0}


def test_spacing_and_stray_bytes_are_not_flagged_as_prompts(grade, tmp_path):
    programs = {
        "tab/task.py": "print('1 2\\t')",
        "joined/task.py": "print(12)",
        "stray/task.py": "print('1 2\\b')",
    }
    results = grade('checker: exact\ntests: {a: {input: 1, output: "1 2\\n"}}', programs)
    assert set(results.scores().values()) == {0}
    (stored,) = tmp_path.glob("**/results.json")
    flags = {flag["author_ids"][0]: flag for flag in json.loads(stored.read_text())["flags"]}
    assert {author: flag["kind"] for author, flag in flags.items()} == {
        "tab": "spacing",
        "stray": "extra-output",
    }
    assert flags["tab"]["would_score"] == 100
    assert "stray characters" in flags["stray"]["message"]


def test_a_negation_and_a_sign_are_no_labels(grade):
    results = grade(
        PROMPTS + "tests: {a: {input: 7, output: prime}, b: {input: 8, output: 5}}",
        {
            "labels/task.py": "print('Number (not 0): It is', 'prime' if input() == '7' else '$5')",
            "denies/task.py": "print('It is', 'Not prime' if input() == '7' else '-$5')",
        },
    )
    assert results.scores() == {"labels": 100, "denies": 0}


def test_a_printed_traceback_is_no_crash_and_a_prompt_hides_none(grade):
    handles = """
        import sys, traceback
        try: int(sys.argv[1])
        except ValueError:
            traceback.print_exc()
            sys.exit(1)
    """
    crashes = "import sys\nsys.stderr.write('Key: ')\nif __name__ == '__main__': int(sys.argv[1])"
    results = grade(
        "tests: {a: {args: [x], exit: 1}}", {"handles/task.py": handles, "crashes/task.py": crashes}
    )
    assert results.scores() == {"handles": 100, "crashes": 0}
    assert [(each["code"], each["line"]) for each in results["crashes"]["findings"]] == [("bad-number", 3)]


def test_a_data_file_that_is_cleaned_is_named_and_binary_keeps_it(grade):
    settings = "files: [a.txt]\ntests: {a: {output: 6}}\n"
    counts = {"a/task.py": "print(len(open('a.txt', 'rb').read()))"}
    results = grade(settings, counts, {"a.txt": b"a\r\nb\r\n"})
    assert results.scores() == {"a": 0}
    assert "`binary: true`" in results.notices()
    assert grade(settings + "binary: true", counts).scores() == {"a": 100}


def test_printing_every_word_earns_nothing(grade):
    shifts = """
        word = input('plaintext: ')
        for k in KEYS: print('out:', ''.join(chr(97 + (ord(c) - 97 + k) % 26) for c in word))
    """
    results = grade(
        PROMPTS + 'tests: {a: {input: "hello\\n", output: ifmmp}, b: {input: "world\\n", output: xpsme}}',
        {
            "right/task.py": shifts.replace("KEYS", "[1]"),
            "every-shift/task.py": shifts.replace("KEYS", "range(26)"),
            "both-answers/task.py": "print('ifmmp or xpsme')",
        },
    )
    assert results.scores() == {"right": 100, "every-shift": 0, "both-answers": 0}

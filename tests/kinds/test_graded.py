"""Every kind of task and checker, from problem.yaml through `judge grade`."""

import json

import pytest

pytestmark = pytest.mark.slow

SUMS = {"tests/1.in": "1 2\n", "tests/1.ans": "3\n", "tests/2.in": "20 22\n", "tests/2.ans": "42\n"}


def marks(results):
    return {author: (result["verdict"], result["score"]) for author, result in results.items()}


def first_test(results, author):
    return results[author]["tests"][0]


def test_named_files(grade):
    results = grade(
        SUMS,
        {
            "files/task.py": "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))",
            "prints/task.py": "print(sum(map(int, open('sum.in').read().split())))",
            "capitals/task.py": "open('SUM.IN')",
            "streams/task.py": "print(sum(map(int, input().split())))",
        },
        settings="input_file: sum.in\noutput_file: sum.out",
    )
    assert "standard input" not in results.pop("capitals")["tests"][0]["message"]
    assert marks(results) == {"files": ("AC", 100), "prints": ("WA", 0), "streams": ("RE", 0)}
    assert "only the file sum.out is judged" in first_test(results, "prints")["message"]
    assert "the input is in the file sum.in" in first_test(results, "streams")["message"]


def test_graders(grade):
    graders = {
        "grader/add.h": "int add(int, int);\n",
        "grader/grader.c": r"""
            #include <stdio.h>
            #include "add.h"
            int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\n", add(a, b)); }
        """,
        "grader/grader.py": "import add\nprint(add.add(*map(int, input().split())))\n",
    }
    results = grade(
        SUMS | graders,
        {
            "c/task.c": '#include "add.h"\nint add(int a, int b) { return a + b; }\n',
            "python/task.py": "def add(a, b): return a + b\n",
            "constant/task.c": "int add(int a, int b) { return 3; }\n",
            "own-main/task.c": "int add(int a, int b) { return 3; }\nint main(void) {}\n",
        },
        settings="""
            graders:
              c: {files: [grader/grader.c, grader/add.h]}
              python: {files: [grader/grader.py], entry: grader.py, submission_name: add.py}
        """,
    )
    expected = {"c": ("AC", 100), "python": ("AC", 100), "constant": ("WA", 50), "own-main": ("CE", 0)}
    assert marks(results) == expected


ADD = "int add(int a, int b) { return a + b; }\n"
CALLS_ADD = '#include <stdio.h>\nint add(int, int);\nint main(void) { int a, b; scanf("%d %d", &a, &b); %s }'
PRINTS = 'printf("%d", add(a, b));'


@pytest.mark.parametrize(
    ("last_line", "has_solution", "verdict", "warned"),
    [
        ("oops", True, "JE", False),
        ("return 1;", True, "JE", False),
        ("oops", False, "CE", True),
        (PRINTS, True, "WA", False),
        (PRINTS, False, "WA", True),
    ],
)
def test_a_zero_stands_in_silence_only_if_the_grader_works(
    grade, tmp_path, last_line, has_solution, verdict, warned
):
    problem = {"grader.c": CALLS_ADD.replace("%s", last_line)} | (
        {"solutions/reference.c": ADD} if has_solution else {}
    )
    results = grade(
        SUMS | problem,
        {"subtracts/task.c": ADD.replace("+", "-"), "no-grader/task.py": "def add(a, b): return a + b\n"},
        status=int(verdict == "JE"),
        settings="graders: {c: grader.c}",
    )
    assert marks(results) == {"subtracts": (verdict, None if verdict == "JE" else 0), "no-grader": ("WA", 0)}
    assert ("solutions/reference.c gets" in results["subtracts"]["message"]) == (verdict == "JE")
    notices = str(json.loads((tmp_path / "report/results.json").read_text())["notices"])
    assert ("with the C grader" in notices) == warned
    assert "no grader for Python" in notices


def test_a_zero_with_no_grader_is_doubted_though_a_whole_program_passes(grade, tmp_path):
    submissions = {
        "function/task.py": "def add(a, b): return a + b\n",
        "whole/task.py": "print(sum(map(int, input().split())))\n",
    }
    problem = SUMS | {"grader.c": CALLS_ADD.replace("%s", PRINTS)}
    results = grade(problem, submissions, settings="graders: {c: grader.c}")
    assert marks(results) == {"function": ("WA", 0), "whole": ("AC", 100)}
    notices = json.loads((tmp_path / "report/results.json").read_text())["notices"]
    assert [each["author_id"] for each in notices if "no grader for Python" in each["message"]] == [
        "function"
    ]


def test_a_binary_output_is_judged_byte_for_byte(grade):
    results = grade(
        {"tests/1.in": "1\n", "tests/1.ans": "a\r\nb"},
        {"same/task/1.out": "a\r\nb", "other-line-end/task/1.out": "a\nb"},
        settings="kind: output-only\nbinary: true\nchecker: exact",
    )
    assert marks(results) == {"same": ("AC", 100), "other-line-end": ("WA", 0)}


def test_output_only(grade):
    checker = "def check(input, output, answer): return min(1, int(output) / int(answer))"
    results = grade(
        SUMS | {"checker.py": checker},
        {
            "both/task/1.out": "3\n",
            "both/task/2.OUT": "\ufeff42\r\n",
            "half/task/2.out": "21\n",
        },
        settings="kind: output-only",
    )
    assert marks(results) == {"both": ("AC", 100), "half": ("WA", 25)}
    assert "no file 1.out" in first_test(results, "half")["message"]


# Each checker gives half marks for the answer's negative.
READ = r"""
    #include <stdio.h>
    int first(FILE *file) { int n; return fscanf(file, "%d", &n) == 1 ? n : 0; }
    #define FILE_AT(place) first(fopen(args[place], "r"))
    int main(int count, char **args) {
"""
CHECKERS = {
    "judge": r"""
        int got = FILE_AT(2), want = FILE_AT(3);
        puts(got == want ? "1" : got == -want ? "1/2 the sign" : "0"); }
    """,
    "testlib, scale: points": r"""
        int got = FILE_AT(2), want = FILE_AT(3);
        if (got == -want) return fputs("points 25 the sign\n", stderr), 7;
        return got != want; }
    """,
    "cms": r"""
        int got = FILE_AT(3), want = FILE_AT(2);
        if (got == -want) fputs("the sign\n", stderr);
        puts(got == want ? "1.0" : got == -want ? "0.5" : "0.0"); }
    """,
    "kattis, args: ['0.5']": r"""
        int got = first(fopen("/dev/stdin", "r")), want = FILE_AT(2);
        char path[200];
        if (got != -want) return got == want ? 42 : 43;
        sprintf(path, "%sscore_multiplier.txt", args[3]);
        fputs(args[4], fopen(path, "w"));
        sprintf(path, "%steammessage.txt", args[3]);
        fputs("the sign", fopen(path, "w"));
        return 42; }
    """,
}
SIGNS = {
    f"{author}/task.py": f"print({sign} * sum(map(int, input().split())))"
    for author, sign in (("right", 1), ("negative", -1), ("double", 2))
}


@pytest.mark.parametrize("protocol", CHECKERS)
def test_checkers_in_another_language(grade, protocol):
    settings = f"checker: {{file: check.c, protocol: {protocol}}}"
    results = grade(SUMS | {"check.c": READ + CHECKERS[protocol]}, SIGNS, settings=settings)
    assert marks(results) == {"right": ("AC", 100), "negative": ("PA", 50), "double": ("WA", 0)}
    assert first_test(results, "negative")["message"] == "the sign"


def test_a_crash_that_exits_with_1_is_no_wrong_answer(grade):
    settings = "checker: {file: check.py, protocol: testlib}"
    results = grade(SUMS | {"check.py": "raise KeyError"}, SIGNS, status=1, settings=settings)
    assert set(marks(results).values()) == {("JE", None)}


SECRETS = {"tests/1.in": "5\n", "tests/1.ans": "5\n", "tests/2.in": "8\n", "tests/2.ans": "8\n"}
ECHOES = {
    "right/task.py": "print(input())",
    "five/task.py": "input()\nprint(5)",
    "silent/task.py": "",
    "crash/task.py": "raise SystemExit(3)",
}
ECHOED = {"right": ("AC", 100), "five": ("WA", 50), "silent": ("WA", 0), "crash": ("RE", 0)}
ASK = r"""
    int want = FILE_AT(1);
    printf("%d\n", want);
    fflush(stdout);
    int got = first(stdin);
"""
MANAGER = r"""
    FILE *from = fopen(args[1], "r"), *to = fopen(args[2], "w");
    int want = first(stdin);
    fprintf(to, "%d\n", want);
    fflush(to);
    puts(first(from) == want ? "1.0" : "0.0"); }
"""
INTERACTORS = {
    "judge": ASK + r'fprintf(stderr, "%d\n", got == want); }',
    "testlib": ASK + "return got != want; }",
    "kattis": ASK + "return got == want ? 42 : 43; }",
    "dmoj": ASK + "return got != want; }",
    "cms": MANAGER,
}


@pytest.mark.parametrize("protocol", INTERACTORS)
def test_interactors(grade, protocol):
    settings = f"interactor: {{file: talk.c, protocol: {protocol}}}"
    results = grade(SECRETS | {"talk.c": READ + INTERACTORS[protocol]}, ECHOES, settings=settings)
    assert marks(results) == ECHOED
    assert results["five"]["tests"][1]["transcript"] == "> 8\n< 5\n"


def test_a_python_interactor_is_found_by_its_name_and_its_files_are_out_of_reach(grade):
    interactor = """
        from judge.kit import Tokens
        def interact(test, answer):
            print(int(test))
            return Tokens(input()).integer() == int(answer)
    """
    peeks = {"peeks/task.py": "import os\nprint(os.listdir(), os.listdir(os.path.dirname(__file__)))"}
    results = grade(SECRETS | {"interactor.py": interactor}, ECHOES | peeks)
    assert marks(results) == ECHOED | {"peeks": ("WA", 0)}
    assert "< [] ['task.py']\n" in first_test(results, "peeks")["transcript"]


def test_a_testlib_interactor_is_followed_by_the_checker(grade):
    problem = {
        "talk.c": READ + ASK + r'fprintf(fopen(args[2], "w"), "%d\n", got); }',
        "checker.py": "def check(input, output, answer): return output == answer",
    }
    results = grade(SECRETS | problem, ECHOES, settings="interactor: {file: talk.c, protocol: testlib}")
    assert marks(results) == ECHOED


@pytest.mark.parametrize(("to", "back"), [(1, 2), (2, 1)], ids=["current", "older"])
def test_a_cms_manager_and_a_program_that_both_open_pipes_by_name(grade, to, back):
    manager = MANAGER.replace('[1], "r"', f'[{to}], "r"').replace('[2], "w"', f'[{back}], "w"')
    opens = f"import sys\nsays = open(sys.argv[{back}], 'w')\nhears = open(sys.argv[{to}])\nprint('debug')\n"
    programs = {
        "right/task.py": opens + "says.write(hears.readline())\nsays.close()",
        "five/task.py": opens + "says.write('5')\nsays.close()",
    }
    settings = "interactor: {file: manager.c, protocol: cms, args: [fifo_io]}"
    results = grade(SECRETS | {"manager.c": READ + manager}, ECHOES | programs, settings=settings)
    assert marks(results) == ECHOED


# The program encodes a number in letters, then decodes it in a run that remembers nothing.
TWO_PASSES = """
    import os, sys
    test, answer, feedback = sys.argv[1:]
    if INTERACTIVE:
        print(open(test).read(), end="", flush=True)
    said = sys.stdin.readline().strip()
    if os.path.exists(feedback + "first") and not ENDLESS:
        sys.exit(42 if said == open(answer).read().strip() else 43)
    if not said.isalpha() and not ENDLESS:
        sys.exit(43)
    open(feedback + "first", "w").close()
    open(feedback + "nextpass.in", "w").write(said + "\\n")
    sys.exit(42)
"""
CODERS = {
    "right/task.py": "text = input()\nprint(len(text) if text.isalpha() else 'a' * int(text))",
    "digits/task.py": "print(input())",
    "keeps-a-file/task.py": """
        import os
        text = input()
        if text.isdigit():
            open("kept", "w").write(text)
            print("a")
        else:
            print(open("kept").read() if os.path.exists("kept") else 0)
    """,
}


@pytest.mark.parametrize("role", ["checker", "interactor"])
def test_two_passes(grade, role):
    source = TWO_PASSES.replace("INTERACTIVE", str(role == "interactor")).replace("ENDLESS", "False")
    settings = f"passes: 2\n{role}: {{file: passes.py, protocol: kattis}}"
    results = grade(SECRETS | {"passes.py": source}, CODERS, settings=settings)
    assert marks(results) == {"right": ("AC", 100), "digits": ("WA", 0), "keeps-a-file": ("WA", 0)}
    assert [first_test(results, name)["message"] for name in ("digits", "keeps-a-file")] == [
        "pass 1",
        "pass 2",
    ]
    if role == "interactor":
        assert first_test(results, "right")["transcript"] == "pass 1\n> 5\n< aaaaa\npass 2\n> aaaaa\n< 5\n"


@pytest.mark.parametrize("passes", [1, 3])
def test_asking_for_a_pass_too_many_is_a_judge_error(grade, passes):
    source = TWO_PASSES.replace("INTERACTIVE", "False").replace("ENDLESS", "True")
    settings = f"passes: {passes}\nchecker: {{file: passes.py, protocol: kattis}}"
    results = grade(SECRETS | {"passes.py": source}, {"echo/task.py": "print(input())"}, 1, settings)
    assert marks(results) == {"echo": ("JE", None)}
    assert "nextpass.in" in first_test(results, "echo")["message"]

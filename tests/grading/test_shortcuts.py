"""No speed trick may change a verdict."""

import shutil

import pytest

from judge.tasks.build.header import PAYS_FROM
from tests.support import SUM_C, require_language, run_judge

pytestmark = pytest.mark.slow

BITS = "#include <bits/stdc++.h>\nusing namespace std;\n"
SUM = "int main() { long a, b; cin >> a >> b; cout << a + b << endl; }\n"
SOURCES = {
    "header": "// Sum\n/* of two */ " + BITS + SUM,
    "header-and-threads": BITS
    + "int main() { int a, b; thread([&] { cin >> a >> b; }).join(); cout << a + b; }",
    "header-and-clash": BITS + "int pair;\nint main() { cout << pair; }",
    "header-and-exception": BITS + "int main() { cout << vector<int>().at(1); }",
    "header-and-local-input": BITS
    + 'int main() {\n#ifndef ONLINE_JUDGE\nfreopen("in.txt", "r", stdin);\n#endif\n'
    + SUM[12:],
    "macro-before-header": "#define _GLIBCXX_ASSERTIONS\n"
    + BITS
    + "int main() { vector<int> v(3, 3); v.pop_back(); cout << v[2]; }",
    "global-named-next": "#include <cstdio>\nusing namespace std;\nint next;\n"
    + SUM_C.replace("a + b", "a + b + next"),
}

# As in an exercise on strings: the names are the library's, and the meanings are not.
C = {
    "own-strlen": "int strlen(char *s) { return 0; }\n"
    + SUM_C.replace('printf("%d\\n", a + b)', 'char s[9]; sprintf(s, "%d", a + b); printf("%s ", s)'),
    "own-memcpy": "void memcpy(int *to, int *from, int n) { while (n--) to[n] = from[n]; }\n" + SUM_C,
    # An unset float that holds half of a fixed address is nearly 0. With a random one, the grade is random.
    "fixed-addresses": SUM_C.replace("a + b", "a + b + ((unsigned long)main > 0xffffffff)"),
}

ADD = "print(sum(map(int, input().split())))\n"
PYTHON = {
    "exits": ADD + "exit()\n",
    "looks-at-itself": "import sys\nassert dir()[-2:] == ['__spec__', 'sys'] and sys.argv == [__file__]\n"
    + ADD,
    "guarded-main": "import dataclasses, pickle\n@dataclasses.dataclass\nclass A: x: int\n"
    "if __name__ == '__main__' and pickle.loads(pickle.dumps(A(1))) == A(1): " + ADD,
    "uses-site-builtins": "copyright\n" + ADD,
    "optional-package": "try: import pip\nexcept ImportError: pip = None\nprint(3 if pip else 1)\n",
    "deepest-recursion": "def f(n): return n and f(n - 1)\nf(998)\n" + ADD,
    "prints-as-it-ends": "class Out:\n    def __del__(self): print(self.text)\n"
    "out = Out()\nout.text = sum(map(int, input().split()))\n",
    "missing-package": "import no_such_package\n",
}


def test_results_are_the_same_with_every_shortcut_on_and_off(classroom):
    classroom.write({f"class/{author}/sum.cpp": source for author, source in SOURCES.items()})
    classroom.write({f"class/{author}/sum.c": source for author, source in C.items()})
    classroom.write({f"class/{author}/sum.py": source for author, source in PYTHON.items()})

    def grade(*words):
        classroom.grade(*words)
        return {
            each["author"]: (
                each["verdict"],
                each["score"],
                [(t["verdict"], t["message"]) for t in each["tests"]],
            )
            for each in classroom.results()["submissions"]
        }

    plain = grade("--no-shortcuts")
    assert not list((classroom.root / "cache").rglob("*.gch"))
    assert grade() == plain
    assert list((classroom.root / "cache").rglob("*.gch"))
    assert grade("--fresh") == plain  # now with the header there from the start
    verdicts = {author: plain[author][0] for author in SOURCES | C | PYTHON}
    failing = {"header-and-clash": "CE", "header-and-exception": "RE", "macro-before-header": "RE"}
    assert verdicts == dict.fromkeys(verdicts, "AC") | failing | {
        "optional-package": "WA",
        "missing-package": "RE",
    }


def test_a_small_program_s_build_is_small(classroom):
    classroom.grade()
    (build,) = (classroom.root / "cache").glob("v1/builds/*/.program")
    assert build.stat().st_size < 100_000


def test_a_language_file_that_asks_for_static_linking_still_opens(classroom):
    classroom.write({"problems/languages.yaml": "c:\n  static: -static -s -lc\n"})
    classroom.grade()
    assert classroom.scores()["right"] == ("AC", 100)


def test_java_grades_the_same_from_its_compiler_s_saved_start(classroom, engine):
    probe = require_language(engine, "java").probe
    sources = {f"class/java-{n}/sum.java": f"{probe}// {n}" for n in range(PAYS_FROM)}
    classroom.write({**sources, "class/java-typo/sum.java": probe.replace("nextInt", "nextint")})

    def grade(*words):
        classroom.grade("-j", "1", *words)
        return {
            each["author"]: (each["verdict"], each["compiler_output"])
            for each in classroom.results()["submissions"]
        }

    plain = grade("--no-shortcuts")
    assert not list((classroom.root / "cache").rglob("compiler.start"))
    assert grade() == plain
    assert list((classroom.root / "cache").rglob("compiler.start"))
    assert (plain["java-4"][0], plain["java-typo"][0]) == ("AC", "CE")


def test_findings_are_the_same_with_no_shortcut(classroom):
    endless = SUM_C.replace("printf", "for (;;) a++;\nprintf")
    classroom.write(
        {"class/endless/sum.c": endless, "class/divides/sum.c": SUM_C.replace("a + b", "a / (b & 1)")}
    )

    def causes(*words):
        classroom.grade(*words)
        graded = classroom.results()["submissions"]
        return {each["author"]: [(one["code"], one["line"]) for one in each["findings"]] for each in graded}

    quick = causes()
    assert (quick["endless"][0], quick["divides"][0]) == (("never-ends", 2), ("division-by-zero", 2))
    assert causes("--no-shortcuts") == quick


LITTERING = """littering:
  extensions: [.lit]
  tool: [sh]
  compile: >-
    {tool} -c 'ls -A; touch left-behind .hidden' {entry}
  run: /bin/echo 3
"""


def test_a_compile_sees_nothing_of_the_one_before_it_in_the_same_box(classroom, mode):
    sources = {f"class/{author}/sum.lit": f"{author}\n" for author in ("first", "second", "third")}
    classroom.write({"problems/languages.yaml": LITTERING, **sources})
    run_judge(
        "grade", "class", "-j", 1, cwd=classroom.root, env=classroom.env | {"JUDGE_SANDBOX": mode}, status=0
    )
    graded = [each for each in classroom.results()["submissions"] if each["language"] == "littering"]
    assert [each["compiler_output"].split() for each in graded] == [["sum.lit"]] * 3


# Its compiler prints what it finds in its cache, and adds the source to it.
REMEMBERING = """remembering:
  extensions: [.mem]
  tool: [sh]
  compile: >-
    {tool} -c 'mkdir -p .cache/deep; touch .cache/deep/seen; cat .cache/deep/seen; cat $0 >> .cache/deep/seen'
    {entry}
  run: /bin/echo 3
  warm_up: "ours\\n"
"""


def test_each_compile_starts_from_the_warm_up_s_cache_and_from_no_student_s(classroom):
    sources = {f"class/{author}/sum.mem": f"{author}\n" for author in ("first", "second", "third")}
    classroom.write({"problems/languages.yaml": REMEMBERING, **sources})

    def remembered(*words):
        classroom.grade(*words)
        graded = classroom.results()["submissions"]
        return [each["compiler_output"].strip() for each in graded if each["language"] == "remembering"]

    assert remembered() == ["ours"] * 3
    assert remembered("--fresh") == ["ours"] * 3
    assert remembered("--no-shortcuts") == [""] * 3


def test_go_grades_the_same_from_its_warm_cache(classroom, engine):
    probe = require_language(engine, "go").probe
    classroom.write(
        {"class/go/sum.go": probe, "class/go-unused/sum.go": probe.replace("a + b", "1); c := (2")}
    )
    classroom.grade()
    assert list((classroom.root / "cache").glob("v1/builds/*/.cache/*/*"))
    warm = classroom.scores()
    assert (warm["go"], warm["go-unused"]) == (("AC", 100), ("CE", 0))
    classroom.grade("--no-shortcuts")
    assert classroom.scores() == warm


def test_a_problem_s_macro_reaches_into_the_precompiled_header(classroom):
    asserting = BITS + "int main() { vector<int> v; v.reserve(1); v[0] = 3; cout << v[0]; }"
    classroom.write({f"class/author-{number}/sum.cpp": f"{asserting}// {number}" for number in range(5)})
    classroom.grade("-j", "1")  # a second worker would compile without the header meanwhile
    assert list((classroom.root / "cache").rglob("*.gch"))
    assert classroom.scores()["author-4"] == ("WA", 50)
    for number in range(4):  # once the header is built, a single program uses it too
        shutil.rmtree(classroom.root / f"class/author-{number}")
    settings = "time_limit: 1 s\nmemory_limit: 64 MB\ndefines: "
    classroom.write({"problems/sum/problem.yaml": settings + "_GLIBCXX_ASSERTIONS"})
    classroom.grade()
    assert classroom.scores()["author-4"] == ("RE", 0)
    classroom.write({"problems/sum/problem.yaml": settings + "'A -o x'"})
    assert "not a macro's name" in classroom.grade(status=2).stderr

"""Right programs, written as people write them, that work in a terminal."""

import json

import pytest

from tests.support import SUM_C, SUM_PROBLEM, require_language, write_tree

pytestmark = pytest.mark.slow


@pytest.fixture
def grade(judge, tmp_path):
    def run(name, source, problems=None, env=None):
        write_tree(tmp_path / "problems/sum", SUM_PROBLEM)
        write_tree(tmp_path / "problems", problems or {})
        write_tree(tmp_path / "class/author", {name: source})
        judge("grade", "class", status=0, env=env)
        (submission,) = json.loads((tmp_path / "reports/class/results.json").read_text())["submissions"]
        return submission

    return run


CPP_17 = """#include <iostream>
using namespace std;
int ranges[2];
int main() { cin >> ranges[0] >> ranges[1]; cout << ranges[0] + ranges[1]; }
"""
DELPHI = """function add(a, b: integer): integer; begin result := a + b end;
var a, b: integer;
begin read(a, b); writeln(add(a, b)) end.
"""
RUST_2015 = """fn main() {
    let mut async = String::new();
    std::io::stdin().read_line(&mut async).unwrap();
    println!("{}", async.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
}
"""


@pytest.mark.parametrize(
    ("language", "name", "source", "dialect"),
    [
        ("cpp", "sum.cpp", CPP_17, "-std=gnu++17"),
        ("pascal", "sum.dpr", DELPHI, "-Mobjfpc"),
        ("rust", "sum.rs", RUST_2015, "--edition 2015"),
    ],
    ids=["cpp", "pascal", "rust"],
)
def test_another_dialect_is_built_and_named(grade, engine, language, name, source, dialect):
    require_language(engine, language)
    submission = grade(name, source)
    assert submission["verdict"] == "AC"
    assert submission["compiler_output"].startswith(f"Built with {dialect},")


@pytest.mark.parametrize("change", ["dialects: []", "compile: '{tool} -std=c++20 -o .program {sources}'"])
def test_a_teacher_s_own_standard_is_the_only_one(grade, change):
    assert grade("sum.cpp", CPP_17, {"languages.yaml": f"cpp:\n  {change}\n"})["verdict"] == "CE"


POOL = """from multiprocessing import Pool
if __name__ == "__main__":
    with Pool(2) as pool:
        print(sum(pool.map(int, input().split())))
"""
FORK = "#include <unistd.h>\n" + SUM_C.replace("printf", "if (!fork()) printf")
TMPFILE = SUM_C.replace("printf", "fputc(0, tmpfile()); printf")
BESIDE = (
    "import pathlib\nprint(sum(map(int, pathlib.Path(__file__).with_name('sum.in').read_text().split())))"
)
FROM_A_FILE = {"sum/problem.yaml": SUM_PROBLEM["problem.yaml"] + "input_file: sum.in\n"}
EXITS_EARLY = "require('fs').createWriteStream('/dev/stdout').write('42'); process.exit(0);"
CRT = "uses crt; var a, b: longint; begin read(a, b); write('':79); writeln(a + b) end."


@pytest.mark.parametrize(
    ("name", "source", "problems", "said"),
    [
        ("sum.py", POOL, {}, "uses multiprocessing, which the sandbox refuses"),
        ("sum.c", FORK, {}, "uses fork, which the sandbox refuses"),
        ("sum.c", TMPFILE, {}, "uses tmpfile, but it can write only in its working folder"),
        ("sum.py", BESIDE, FROM_A_FILE, "sum.in is in the working folder, not beside it"),
        ("sum.pas", CRT, {}, "uses the unit crt"),
        ("sum.js", EXITS_EARLY, {}, "process.exit can cut output short"),
    ],
    ids=["pool", "fork", "tmpfile", "beside", "crt", "exit"],
)
def test_a_failure_names_what_does_not_work_here(grade, engine, name, source, problems, said):
    require_language(engine, engine.languages.detect(name).id)
    assert said in grade(name, source, problems)["tests"][1]["message"]


def test_a_file_can_be_copied_with_its_mode(grade, mode):
    source = "import shutil\nprint(input(), file=open('a', 'w'), flush=True)\nshutil.copy('a', 'b')\n"
    source += "print(sum(map(int, open('b').read().split())))\n"
    assert grade("sum.py", source, env={"JUDGE_SANDBOX": mode})["verdict"] == "AC"


def test_of_two_java_classes_with_a_main_the_first_starts(grade, engine):
    source = require_language(engine, "java").probe.replace("public class Sum", "class Solution")
    source += 'class Fenwick { public static void main(String[] args) { System.out.println("test"); } }'
    assert grade("sum.java", source)["verdict"] == "AC"

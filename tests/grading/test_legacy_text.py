"""Sources, tests and sheets that are not saved as UTF-8, by the command line."""

import hashlib
import json

import pytest

from judge.formats import load_problem
from judge.grading import Engine, prepare_in_utf8
from judge.store import Store
from judge.tasks import Machine
from tests.support import require_language, write_tree

LIMITS = "time_limit: 3 s\nmemory_limit: 256 MB\n"
PYTHON = 'print("{0}" if int(input()) % 2 else "{1}")\n'
C = '#include <stdio.h>\nint main() {{ int n; scanf("%d", &n); puts(n % 2 ? "{0}" : "{1}"); }}\n'
OTHERS = {
    "cpp": "#include <iostream>\nint main() {{ int n; std::cin >> n; "
    'std::cout << (n % 2 ? "{0}" : "{1}"); }}',
    "pas": "var n: longint; begin read(n); if odd(n) then writeln('{0}') else writeln('{1}') end.",
    "java": "class Odd {{ public static void main(String[] a) {{ "
    'System.out.println(new java.util.Scanner(System.in).nextInt() % 2 == 1 ? "{0}" : "{1}"); }} }}',
    "js": 'console.log(require("fs").readFileSync(0, "utf8") % 2 ? "{0}" : "{1}")',
    "go": 'package main\nimport "fmt"\n'
    'func main() {{ var n int; fmt.Scan(&n); fmt.Println([]string{{"{1}", "{0}"}}[n%2]) }}',
    "rs": "fn main() {{ let n: i32 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap(); "
    'println!("{{}}", if n % 2 == 1 {{ "{0}" }} else {{ "{1}" }}) }}',
}
GREEK, RUSSIAN = ("ΜΟΝΟΣ", "ΖΥΓΟΣ"), ("НЕТ", "ДА")
MISREAD = ("Muñoz", "Núñez")  # chardet takes these for Central European
UPPER = "print(input().upper())\n"
LENGTH = "#include <stdio.h>\n#include <string.h>\n"
LENGTH += 'int main() { char s[99]; scanf("%s", s); printf("%zu", strlen(s)); }'


def problem(tests, encoding="utf-8", settings="", folder="problems/odd"):
    files = {f"{folder}/problem.yaml": LIMITS + settings}
    for number, texts in enumerate(tests, 1):
        for suffix, text in zip(("in", "ans"), texts, strict=False):
            data = text if isinstance(text, bytes) else f"{text}\r\n".encode(encoding)
            files[f"{folder}/tests/{number}.{suffix}"] = data
    return files


def odd(words, encoding="utf-8"):
    return problem([("3", words[0]), ("4", words[1])], encoding)


class Report:
    def __init__(self, results):
        self.scores = {each["author"]: each["score"] for each in results["submissions"]}
        self.names = {each["name"] for each in results["authors"]}
        self.said = {
            each["author_id"]: each["message"] for each in results["notices"] if each["code"] == "encoding"
        }
        self.broken = [each["message"] for each in results["notices"] if each["code"] == "broken-answer"]
        self.flags = {each["author_ids"][0]: each for each in results["flags"] if each["kind"] == "encoding"}
        assert not [each for each in results["flags"] if each["kind"] == "review-failed"]


@pytest.fixture
def grade(judge, tmp_path):
    def run(files, *words, **options):
        write_tree(tmp_path, files)
        judge("grade", "class", *words, status=0, **options)
        return Report(json.loads((tmp_path / "reports/class/results.json").read_bytes()))

    return run


def test_a_legacy_source_grades_as_the_utf8_one(grade):
    escaped = PYTHON.format("\\u041d\\u0415\\u0422", "\\u0414\\u0410")
    sources = {
        "python/odd.py": (PYTHON.format(*RUSSIAN), "cp1251"),
        "c/odd.c": (C.format(*RUSSIAN), "cp1251"),
        "remark/odd.c": (C.format(*RUSSIAN).replace(">", "> // encoding: ANSI", 1), "cp1251"),
        "wide/odd.c": (C.format(*RUSSIAN), "utf-16-le"),
        "wide-python/odd.py": (PYTHON.format(*RUSSIAN), "utf-16-be"),
        "comment/odd.py": ("# 判断奇偶\n" + escaped, "gb18030"),
        "name/odd.py": ("größe = 1\n" + escaped, "cp1252"),
        "header/words.h": ('#define ODD "НЕТ"\n#define EVEN "ДА"\n', "cp1251"),
    }
    files = {f"class/{name}": text.encode(encoding) for name, (text, encoding) in sources.items()}
    files["class/header/odd.c"] = '#include "words.h"\n' + C.format('" ODD "', '" EVEN "')
    files["class/declared/odd.py"] = ("# coding: koi8-r\n" + PYTHON.format(*RUSSIAN)).encode("koi8-r")
    report = grade(odd(RUSSIAN) | files)
    assert set(report.scores.values()) == {100} and len(report.scores) == 9
    assert len(report.said) == len(sources)
    del sources["comment/odd.py"]  # its encoding is never guessed, and a misread comment does no harm
    for name, (_, encoding) in sources.items():
        assert f"read as {encoding}." in report.said[name.partition("/")[0]]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [(("奇数", "偶数"), "gb18030"), (("Yanlış", "Doğru"), "cp1254"), (RUSSIAN, "cp866")],
)
def test_an_encoding_that_is_never_guessed_is_named_by_a_flag(grade, words, encoding):
    report = grade(odd(words) | {"class/a/odd.py": PYTHON.format(*words).encode(encoding)})
    assert (report.scores["a"], report.flags["a"]["would_score"]) == (0, 100)
    assert f"`encoding: {encoding}`" in report.flags["a"]["message"]
    assert grade({"course.yaml": f"encoding: {encoding}\n"}).scores == {"a": 100}


@pytest.mark.slow
def test_a_legacy_program_finds_its_files_by_their_names(grade):
    sources = {
        "moved-header/odd/main.c": '#include "ответы.h"\n',
        "moved-header/odd/inc/ответы.h": C.format(*RUSSIAN),
        "moved-module/odd/main.py": "import ответы\n",
        "moved-module/odd/lib/ответы.py": PYTHON.format(*RUSSIAN),
        "added-source/odd.c": "int решение(void);\nint main() { решение(); }",
        "added-source/rest.c": C.format(*RUSSIAN).replace("main", "решение"),
        "included-source/odd/main.c": '#include "решение.c"\nint main() { solve(); }',
        "included-source/odd/решение.c": C.format(*RUSSIAN).replace("main", "solve"),
    }
    report = grade(odd(RUSSIAN) | {f"class/{name}": text.encode("cp1251") for name, text in sources.items()})
    assert report.scores == {name.partition("/")[0]: 100 for name in sources}


def test_grading_again_does_not_detect_the_tests_encoding_again(judge, tmp_path):
    write_tree(tmp_path, odd(GREEK, "cp1253") | {"class/a/odd.py": PYTHON.format(*GREEK)})
    env = {"PYTHONPROFILEIMPORTTIME": "1", "JUDGE_CACHE_DIR": str(tmp_path / "cache")}
    runs = [judge("grade", "class", env=env, new_python=True, status=0) for _ in range(2)]
    assert ["chardet" in run.stderr for run in runs] == [True, False]
    assert all("read as cp1253" in run.stdout and "100 AC" in run.stdout for run in runs)


def test_converted_tests_are_made_again_if_the_cache_loses_them(languages, tmp_path):
    write_tree(tmp_path, odd(GREEK, "cp1253"))

    def answer():
        with Engine(Machine(Store(tmp_path / "cache"), languages)) as new:
            loaded = load_problem(tmp_path / "problems/odd", new.store, new.languages)
            return new.store.path(prepare_in_utf8(new, loaded).tests[0].case.answer)

    answer().unlink()
    assert answer().read_text("utf-8") == "ΜΟΝΟΣ\n"


@pytest.mark.slow
@pytest.mark.parametrize("extension", OTHERS)
def test_every_language_passes_with_either_file_in_a_code_page(grade, engine, extension):
    require_language(engine, engine.languages.detect(f"odd.{extension}").id)
    source = OTHERS[extension].format(*GREEK)
    files = {f"class/{each}/odd.{extension}": source.encode(each) for each in ("utf-8", "cp1253")}
    for answers in ("utf-8", "cp1253"):
        assert grade(odd(GREEK, answers) | files).scores == {"utf-8": 100, "cp1253": 100}


@pytest.mark.parametrize("encoding", ["cp1253", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_legacy_tests_grade_as_utf8_ones(grade, judge, encoding):
    files = {
        "class/utf8/odd.py": PYTHON.format(*GREEK),
        "class/python/odd.py": PYTHON.format(*GREEK).encode("cp1253"),
        "class/c/odd.c": C.format(*GREEK).encode("cp1253"),
        "class/wrong/odd.py": PYTHON.format(*GREEK[::-1]),
        "problems/odd/solutions/reference.py": PYTHON.format(*GREEK),
    }
    report = grade(odd(GREEK, encoding) | files)
    assert report.scores == {"utf8": 100, "python": 100, "c": 100, "wrong": 0}
    assert f"tests 1, 2, read as {encoding}" in report.said[""]
    assert (report.broken, report.flags) == ([], {})
    assert f"read as {encoding}" in judge("verify", "--only", "solutions", status=0).stdout
    assert "1  AC" in judge("run", "class/utf8/odd.py", "--test", "1", status=0).stdout


def test_bytes_that_match_the_answer_file_are_right_whatever_was_guessed(grade, judge):
    escaped = ["".join(f"\\{byte:o}" for byte in word.encode("cp1253")) for word in GREEK]
    misleading = "/* Это комментарий на русском языке, который сбивает с толку */\n".encode("cp1251")
    files = {
        "class/guessed-otherwise/odd.c": misleading + C.format(*GREEK).encode("cp1253"),
        "class/prints-bytes/odd.c": C.format(*escaped),
    }
    report = grade(odd(GREEK, "cp1253") | files)
    assert report.scores == {"guessed-otherwise": 100, "prints-bytes": 100}
    assert "read as cp1251" in report.said["guessed-otherwise"]
    assert "neither it nor the tests are converted" in report.said["prints-bytes"]
    assert "1  AC" in judge("run", "class/prints-bytes/odd.c", "--test", "1").stdout


def test_a_letter_is_still_one_byte_to_a_program_that_counts_on_it(grade):
    constant = "#include <stdio.h>\nint main() { char c = 'é'; printf(\"%d\", c == 'é' ? 8 : 0); }"
    files = {
        "class/strlen/odd.c": LENGTH,
        "class/len/odd.py": "print(len(input()))",
        "class/constant/odd.c": constant.encode("cp1252"),
    }
    assert set(grade(problem([("Καλημέρα", "8")], "cp1253") | files).scores.values()) == {100}


def test_a_wrong_guess_is_flagged_with_the_line_that_mends_it(grade, judge):
    files = {
        "class/misread/odd.py": PYTHON.format(*MISREAD).encode("cp1252"),
        "class/stray-byte/odd.py": b"# \xff\n" + PYTHON.format(*MISREAD).encode(),
        "class/wrong/odd.c": ("/* Καλημέρα */\n" + C.format("a", "b")).encode("cp1253"),
        "class/ascii/odd.py": "print(1)",
    }
    report = grade(odd(MISREAD) | files)
    assert set(report.scores.values()) == {0}
    would = {author: flag["would_score"] for author, flag in report.flags.items()}
    assert would == {"misread": 100, "stray-byte": 100, "wrong": None}
    assert "`encoding: cp1252`" in report.flags["misread"]["message"]
    assert "`encoding: utf-8`" in report.flags["stray-byte"]["message"]
    assert "Καλημέρα" in report.flags["wrong"]["evidence"]

    report = grade({"course.yaml": "encoding: Windows-1252\n"})
    assert (report.scores["misread"], report.said["misread"]) == (100, "Not UTF-8: read as cp1252.")
    assert "AC 100/100" in judge("run", "class/misread/odd.py").stdout
    assert grade({"course.yaml": "encoding: cp1251\n"}).scores["misread"] == 0


def test_misread_answers_are_flagged_and_every_command_follows_the_course_file(grade, judge, tmp_path):
    right = PYTHON.format(*MISREAD)
    report = grade(
        odd(MISREAD, "cp1252") | {"class/utf8/odd.py": right, "problems/odd/solutions/reference.py": right}
    )
    assert (report.scores["utf8"], report.flags["utf8"]["would_score"]) == (0, 100)
    assert "`encoding: cp1252`" in report.flags["utf8"]["message"]
    judge("verify", "--only", "solutions", status=1)

    course = ("--course", "lab.yaml")
    write_tree(
        tmp_path, {"lab.yaml": "encoding: cp1252\n", "5.in": "5\n", "5.ans": "Muñoz\n".encode("cp1252")}
    )
    assert grade({}, *course).scores["utf8"] == 100
    judge("verify", "--only", "solutions", *course, status=0)
    judge("add-test", "odd", "5.in", status=2)
    assert "read as cp1252" in judge("add-test", "odd", "5.in", *course, status=0).stdout
    assert (tmp_path / "problems/odd/tests/5.ans").read_bytes() == "Muñoz\n".encode("cp1252")


@pytest.mark.parametrize("reference", [UPPER, 'print({"день": "ДЕНЬ", "вечер": "ВЕЧЕР"}[input()])'])
def test_the_reference_answers_the_utf8_input(grade, judge, tmp_path, reference):
    files = {"problems/odd/solutions/reference.py": reference, "class/right/odd.py": UPPER}
    files["class/table/odd.py"] = 'print({"день": "ДЕНЬ"}[input()])'
    assert grade(problem([("день",)], "cp1251") | files).scores == {"right": 100, "table": 100}
    write_tree(tmp_path, {"new.in": "вечер\n".encode("cp1251")})
    said = judge("run", "class/right/odd.py", "--input", "new.in").stdout
    assert "input  AC" in said and "ВЕЧЕР" in said
    judge("add-test", "odd", "new.in", status=0)
    assert (tmp_path / "problems/odd/tests/new.ans").read_bytes() == "ВЕЧЕР\n".encode("cp1251")


def test_generated_tests_keep_their_pins_and_are_graded_in_utf8(grade, judge, tmp_path):
    files = {
        "problems/odd/problem.yaml": LIMITS,
        "problems/odd/generator.py": "import sys; print(sys.argv[1])",
        "problems/odd/tests/generated.txt": "a: 3\nb: 4\n",
        "problems/odd/solutions/reference.c": C.format(*GREEK).encode("cp1253"),
        "class/utf8/odd.py": PYTHON.format(*GREEK),
    }
    write_tree(tmp_path, files)
    judge("verify", "--pin", "--only", "generator", status=0)
    pinned = hashlib.sha256("ΜΟΝΟΣ\n".encode("cp1253")).hexdigest()[:8]
    assert pinned in (tmp_path / "problems/odd/tests/generated.txt").read_text()
    assert grade({}).scores == {"utf8": 100}


def test_binary_tests_and_other_judges_packages_keep_their_bytes(grade):
    answer = "ΜΟΝΟΣ\n".encode("cp1253")
    kattis = {
        "problems/odd/problem.yaml": "name: Odd\nlimits: {memory: 256}\n",
        "problems/odd/judge.yaml": "time_limit: 3 s\n",
        "problems/odd/data/secret/1.in": "3\n",
        "problems/odd/data/secret/1.ans": answer,
    }
    files = problem([(b"3\n", answer)], settings="binary: true\n", folder="problems/bytes") | kattis
    for name in ("odd", "bytes"):
        files[f"class/utf8/{name}.py"] = PYTHON.format(*GREEK)
        files[f"class/same-bytes/{name}.c"] = C.format(*GREEK).encode("cp1253")
    for name in ("bytes", "odd"):
        report = grade(files, "--problem", name)
        assert report.scores["utf8"] == 0 < report.scores["same-bytes"]
        assert ["not UTF-8" in each for each in report.broken] == [True] * (name == "odd")


def test_numbers_that_look_like_utf16_are_still_given_as_bytes(grade):
    numbers = b"".join(number.to_bytes(2, "little") for number in range(65, 75))
    count = "import sys; print(len(sys.stdin.buffer.read()))"
    assert grade(problem([(numbers, "20")]) | {"class/right/odd.py": count}).scores == {"right": 100}


def test_handed_in_outputs_and_a_checker_are_converted_too(grade):
    checker = '#include <stdio.h>\n#include <string.h>\nint main(int n, char **v) { char s[99] = ""; '
    checker += 'fscanf(fopen(v[2], "r"), "%s", s); return strcmp(s, "Καλημέρα") != 0; }'
    settings = "kind: output-only\nchecker: {file: checker.c, protocol: testlib}\n"
    files = problem([("1", "-")], settings=settings) | {"problems/odd/checker.c": checker.encode("cp1253")}
    files |= {
        f"class/{each}/odd/1.out": "Καλημέρα\n".encode(each) for each in ("utf-8", "cp1253", "utf-16-le")
    }
    assert [*grade(files).scores.values()] == [100] * 3


def test_an_interactors_input_is_converted(grade):
    interactor = "import sys\nword = open(sys.argv[1], encoding='utf-8').read()\nprint(word, flush=True)\n"
    interactor += "sys.exit(input() != word.strip().upper())\n"
    settings = "kind: interactive\ninteractor: {file: interactor.py, protocol: testlib}\n"
    files = problem([("Καλημέρα",)], "cp1253", settings) | {"problems/odd/interactor.py": interactor}
    report = grade(files | {"class/right/odd.py": UPPER, "class/echo/odd.py": "print(input())"})
    assert report.scores == {"right": 100, "echo": 0} and "Καλημέρα" in report.said[""]


@pytest.mark.parametrize("name", ["cp9999", "ANSI", "utf-16", "ascii", "rot13", "cp037", "utf-7", "[a]"])
def test_a_wrong_name_is_refused_with_its_line(judge, tmp_path, name):
    write_tree(
        tmp_path, odd(GREEK) | {"class/a/odd.py": "", "course.yaml": f"title: Lab\nencoding: {name}\n"}
    )
    for command in (("grade", "class"), ("verify",)):
        assert "course.yaml:2: " in judge(*command, status=2).stderr


def test_a_half_written_course_file_stops_no_other_command(judge, tmp_path):
    write_tree(tmp_path, odd(GREEK) | {"odd.py": PYTHON.format(*GREEK), "course.yaml": "weights: [\n"})
    judge("run", "odd.py", status=0)


def test_a_roster_is_read_in_the_guessed_or_the_stated_encoding(grade):
    files = odd(GREEK) | {"class/a/odd.py": "print(1)"}
    roster = "Name;Username\r\nGrößäcker;b\r\nMüller;c\r\nPlain;a\r\n".encode("cp1252")
    report = grade(files | {"roster.csv": roster}, "--roster", "roster.csv")
    assert {"Größäcker", "Müller"} < report.names and "was read as cp125" in report.said[""]
    roster = "Name;Username\r\nФамилия;b\r\nPlain;a\r\n".encode("cp866")
    course = "encoding: cp866\noverrides: [{author: Фамилия, score: 5, reason: oral}]\n".encode("cp866")
    report = grade({"roster.csv": roster, "course.yaml": course}, "--roster", "roster.csv")
    assert "Фамилия" in report.names and report.said[""] == "was read as cp866"


def test_an_answer_that_looks_broken_gets_a_notice_in_grade_and_verify(grade, judge):
    broken = {
        "empty": b"",
        "not plain text": b"{\\rtf1 3}",
        "error message": b"3\n" * 5000 + b"Traceback (most recent call last):\n",
        "console": b"3\nPress any key to continue . . .",
        "merge conflict": b"<<<<<<< HEAD\n3\n=======\n4\n",
        "web page": b"404: Not Found",
        "garbled": "é".encode().decode("cp1252"),
        "invisible": "1\xa0000",
    }
    tests = [
        *enumerate(broken.values()),
        ("0 ", "1"),
        ("0 ", "2"),
        ("0 ", " 1"),
        ("```", "```"),
        (99, "Größe"),
    ]
    report = grade(problem(tests) | {"class/a/odd.py": "print(1)"})
    assert len(report.broken) == len(broken) + 1
    for number, (sign, message) in enumerate(zip([*broken, "same input"], report.broken, strict=True), 1):
        assert sign in message and f"of test {number + (sign == 'same input')}:" in message
    said = judge("verify", "--only", "inputs").stdout
    assert all(f"warning problem    {message}" in said for message in report.broken)


def test_empty_answers_that_a_checker_may_ignore_get_no_notice(grade):
    checker = {"problems/odd/checker.py": "def check(input, output, answer):\n    return True\n"}
    assert grade(problem([("1", ""), ("2", "")]) | checker | {"class/a/odd.py": "print(1)"}).broken == []

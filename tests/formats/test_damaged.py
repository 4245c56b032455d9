"""Whatever a package's settings hold, it loads or is refused: never a crash, now or while grading."""

import dataclasses
import json
import re
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.base.errors import UserError
from judge.formats import load_problem
from judge.model.job import File, Program, Task
from judge.model.problem import Problem
from tests.formats import packages
from tests.formats.packages import CALLS_SAME, ECHO
from tests.intake.downloads import zipped
from tests.support import SUM_C, SUM_PROBLEM, write_tree

# Each value between «» is one to replace.
NATIVE = """\
title: «Sum»
time_limit: «1 s»
memory_limit: «64 MB»
input_file: «in.txt»
output_file: «out.txt»
checker: {file: «check.c», protocol: «testlib», args: [«a»]}
reference: {file: «solutions/a.py», language: «python»}
generator: {file: «make», entry: «make.py»}
graders: {«c»: {files: [«grader.c»], entry: «grader.c», submission_name: «own.c»}}
groups: {«g»: {points: «5», constraints: {«N»: «1»}, order: [«1»], checker_args: «b»}}
tests: {«g/1»: {weight: «2»}}
solutions: {«a.py»: «AC»}
"""
KATTIS = """\
problem_format_version: «2025-09»
type: «scoring»
name: «Echo»
limits: {time_limit: «1», memory: «256», validation_time: «5»}
constants: {«n»: «1»}
"""
DMOJ = """\
archive: «data.zip»
checker: {name: «bridged», args: {files: [«check.c»], lang: «C», args_format_string: «'{input_file}'»}}
signature_grader: {entry: «grader.c», header: «same.h»}
test_cases:
- {in: «1.txt», out: «a.out», points: «1», checker: «check.py»}
- {points: «2», batched: [{generator: {source: «make.py», args: [«1»]}, generator_in: «1.txt»}]}
- {generator: «make.py», generator_args: [«2»]}
"""
POLYGON = packages.polygon(
    ['points="«1»" group="«g»"', 'cmd="«make 1»" group="g"'],
    groups='<group name="«g»" points-policy="«each-test»"/>',
    judging='input-file="«in.txt»" output-file="«out.txt»"',
    assets='<solutions><solution tag="«main»">'
    '<source path="«a.py»" type="«python.3»"/></solution></solutions>',
    files='<executables><executable><source path="«make.py»" type="python.3"/></executable></executables>',
    extra={"a.py": ECHO, "make.py": ECHO, "tests/02": None},
)
POLYGON["problem.xml"] = re.sub(r"tests/%02d(\.a)?|files/[\w.]+|4500", r"«\g<0>»", POLYGON["problem.xml"])
PROGRAMS = {"check.c": SUM_C, "grader.c": CALLS_SAME}
PACKAGES = {
    "judge": PROGRAMS
    | packages.pairs("tests/g", 1)
    | {"problem.yaml": NATIVE, "solutions/a.py": ECHO, "make/make.py": ECHO},
    "kattis": packages.pairs("data/secret/g", 1)
    | {
        "problem.yaml": KATTIS,
        "data/secret/g/test_group.yaml": "max_score: «100»\nscore_aggregation: «sum»\n"
        "output_validator_args: [«a»]\ninput_validator_args: [«b»]\n",
        "output_validator/check.c": SUM_C,
        "input_validators/a.py": ECHO,
        "submissions/accepted/a/a.py": ECHO,
        "submissions/submissions.yaml": "«accepted/a»: {entrypoint: «a.py», language: «python3»}\n",
    },
    "dmoj": PROGRAMS
    | packages.dmoj(DMOJ, 1, "time_limit: «1 s»\nmemory_limit: «64 MB»\n")
    | {"data.zip": zipped({"a.out": "1\n"}), "same.h": "\n", "make.py": ECHO, "check.py": ECHO},
    "polygon": POLYGON,
    "cms": packages.cms("infile: «in.txt»\noutfile: «out.txt»\nn_input: «4»\npublic_testcases: «0»\n")
    | {"sol/grader.c": CALLS_SAME},
}
PACKAGES["cms"]["task.yaml"] = PACKAGES["cms"]["task.yaml"].replace("name: echo", "name: «echo»")
SLOT = re.compile("«(.*?)»")
IMPOSSIBLE = ["a\0.py", "a\0/b.py", "a" * 300 + ".py", "α" * 130, "a/" * 3000 + "a.py", "\ud800.py"]


def slots(files):
    texts = {name: text for name, text in files.items() if isinstance(text, str)}
    return [(name, found.start()) for name, text in texts.items() for found in SLOT.finditer(text)]


def filled(files, values):
    def fill(name, text):
        def value(found):
            if (new := values.get((name, found.start()))) is None:
                return found[1]
            return "".join(f"&#{ord(each)};" for each in new) if name.endswith(".xml") else json.dumps(new)

        return SLOT.sub(value, text) if isinstance(text, str) else text

    return {name: fill(name, text) for name, text in files.items() if text is not None}


def parts(value):
    """A problem, and every record inside it."""
    if dataclasses.is_dataclass(value):
        yield value
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    if isinstance(value, tuple | list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from parts(each)


def load_or_refuse(files, store, languages):
    """The file system is asked whether each name that a sandbox would be given can exist."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            problem = load_problem(write_tree(f"{folder}/echo", files), store, languages)
        except UserError as error:
            assert folder in str(error)
            return None
        for number, part in enumerate(parts(problem)):
            match part:
                case File(name=name) | Program(entry=name):
                    names = [name]
                case Task():
                    names = [part.input_file, part.output_file]
                case Problem():
                    names = part.submission_names.values()
                case _:
                    names = []
            for name in filter(None, names):
                write_tree(f"{folder}/{number}", {name: ""})
            for field in ("args", "checker_args", "validator_args"):
                assert "\0" not in "".join(getattr(part, field, ())), part
        return problem


@pytest.mark.parametrize("format", PACKAGES)
def test_no_impossible_name_gets_past_loading(store, languages, format):
    files = PACKAGES[format]
    assert load_or_refuse(filled(files, {}), store, languages).format.startswith(format)
    for slot in slots(files):
        for name in IMPOSSIBLE:
            load_or_refuse(filled(files, {slot: name}), store, languages)


VALUES = st.text(max_size=6) | st.sampled_from(
    [
        "",
        ".",
        "..",
        "/",
        "../a",
        "0",
        "-1",
        "1e99",
        "1/0",
        "nan",
        "9" * 5000,
        "²",
        "%s",
        "%d",
        "(",
        "{",
        "g",
        "tests",
    ]
)


@pytest.mark.parametrize("format", PACKAGES)
@settings(max_examples=40)
@given(data=st.data())
def test_any_values_load_or_are_refused(store, languages, format, data):
    files = PACKAGES[format]
    values = data.draw(st.dictionaries(st.sampled_from(slots(files)), VALUES, min_size=1, max_size=2))
    if problem := load_or_refuse(filled(files, values), store, languages):
        assert problem.tests and problem.max_score > 0 and problem.limits.time_s > 0


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (packages.dmoj('test_cases: [{in: 1.txt, out: 1.txt}]\nchecker: "a\\0.py"\n'), "NUL"),
        (packages.cms(f"n_input: 4\ninfile: {'a' * 256}\n"), "255 bytes"),
        (SUM_PROBLEM | {"problem.yaml": SUM_PROBLEM["problem.yaml"] + 'reference: "a\\0.py"\n'}, "NUL"),
    ],
)
def test_the_command_names_the_cause(judge, tmp_path, files, cause):
    write_tree(tmp_path / "problems/echo", files)
    write_tree(tmp_path, {"class/a/echo.py": ECHO})
    assert cause in judge("grade", "class", status=2).stderr


@pytest.mark.parametrize(("name", "cause"), [("notes#.txt", "NUL"), ("a" * 300, "name too long")])
def test_an_impossible_name_in_a_zip_is_refused(judge, tmp_path, name, cause):
    data = zipped(SUM_PROBLEM | {name: ""}).replace(b"notes#", b"notes\0")  # zipfile would cut the name there
    write_tree(tmp_path, {"problems/sum.zip": data, "class/a/sum.c": SUM_C})
    assert re.search(f"sum.zip: .*{cause}", judge("grade", "class", status=2).stderr)

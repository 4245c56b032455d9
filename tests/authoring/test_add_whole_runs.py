import pytest

from tests.authoring.problem import snapshot
from tests.authoring.whole_runs import LIMITS, require_tools
from tests.support import write_tree


def last_line(folder):
    return (folder / "problem.yaml").read_text().splitlines()[-1]


def assert_reference_passes(judge, folder):
    assert ": AC 100/100" in judge("run", next(folder.glob("solutions/*")), status=0).stdout


def test_inline_tests_keep_their_names_and_count_as_duplicates(judge, assignment):
    folder = assignment("double")
    assert "with the same input as 1" in judge("add-test", "double", stdin="2\n", status=2).stderr
    assert "already a test 2" in judge("add-test", "double", "--name", "2", stdin="9", status=2).stderr
    assert "added 3 " in judge("add-test", "double", stdin="9", status=0).stdout
    assert (folder / "tests/3.ans").read_text() == "18\n"


def test_other_arguments_make_a_new_test(judge, assignment):
    folder = assignment("repeat")
    said = judge("add-test", "repeat", "--args", "2", stdin="ab", status=2).stderr
    assert "the same input and arguments as twice" in said
    judge("add-test", "repeat", "--args", "1", "--sample", stdin="ab", status=0)
    assert last_line(folder) == r'  sample/1: {args: [1], input: "ab\n", output: "ab\n"}'
    assert not (folder / "tests").exists()


def test_long_texts_go_to_files(judge, assignment):
    folder = assignment("repeat")
    judge("add-test", "repeat", "--args", "200", stdin="ab", status=0)
    assert last_line(folder) == r'  1: {args: [200], input: "ab\n"}'
    judge("add-test", "repeat", "--args", "2", stdin="a" * 300, status=0)
    assert last_line(folder) == "  2: {args: [2]}"
    assert_reference_passes(judge, folder)


def test_a_generated_input_may_have_arguments(judge, assignment):
    folder = assignment("repeat", changes={"generator.py": "print('xy')\n"})
    judge("add-test", "repeat", "--generate", "a", "--args", "2", status=0)
    assert last_line(folder) == "  a: {args: [2]}"
    assert_reference_passes(judge, folder)


def test_data_files_are_named_written_inline_or_copied(judge, assignment, tmp_path):
    reference = "import sys\nprint([len(open(name).read()) for name in sys.argv[1:]])\n"
    settings = LIMITS + 'tests:\n  none: {output: "[]"}\n'
    changes = {"problem.yaml": settings, "solutions/reference.py": reference, "own/a.txt": "a\n"}
    folder = assignment("copy", changes=changes)
    write_tree(tmp_path, {"short.txt": "é\r\n", "more/long.txt": "x" * 500})
    judge("add-test", "copy", "--args", "own/a.txt", "--file", folder / "own/a.txt", status=0)
    assert last_line(folder) == r'  1: {args: [own/a.txt], files: [own/a.txt], output: "[2]\n"}'
    files = "--file", "short.txt", "--file", "more/long.txt"
    judge("add-test", "copy", "--args", "short.txt more/long.txt", *files, status=0)
    assert r'{more/long.txt: {file: files/2/more/long.txt}, short.txt: "é\n"}' in last_line(folder)
    assert_reference_passes(judge, folder)


@pytest.mark.parametrize(
    ("words", "ending"),
    [
        (["add(1, 1)"], "returns: 2}"),
        (["add('1', '1')"], "returns: '11'}"),
        (["add((1,), (2,))"], 'returns: !python "(1, 2)"}'),
        (["add('é', '\\n')"], r"""returns: !python "'é\\n'"}"""),
        (["add(-2, 1)", "--returns", "-1"], "returns: -1}"),
        (["add(1, '')", "--raises", "TypeError"], "raises: TypeError}"),
    ],
)
def test_a_call_is_written_with_its_value(judge, assignment, words, ending):
    folder = assignment("maths")
    judge("add-test", "maths", "--call", *words, status=0)
    assert last_line(folder).endswith(ending)
    assert_reference_passes(judge, folder)


def test_a_stated_value_has_the_problems_tolerance(judge, assignment):
    assignment("maths", "checker: {type: float, tolerance: 0.01}\n")
    judge("add-test", "maths", "--call", "divide(1, 3)", "--returns", "0.333", status=0)


@pytest.mark.parametrize(
    ("problem", "words", "why"),
    [
        ("maths", ["--call", "add(2, 3)"], "the same call as adds"),
        ("maths", ["--call", "add(1, 1)", "--returns", "3"], "returned 2; expected 3"),
        ("maths", ["--call", "divide(2, 0)"], "give --raises"),
        ("maths", ["--call", "add"], "not a plain value"),
        ("maths", ["--call", "add("], "not a Python expression"),
        ("maths", ["--call", "add(1, 1)", "--returns", "two"], "not a Python literal"),
        ("maths", ["--returns", "1"], "need a --call"),
        ("maths", [], "every test here has 'call'"),
        ("units", [], "every test here has 'unit_tests'"),
        ("units", ["--call", "add(1, 1)", "--sample", "--name", "test_adds"], "already a test"),
        ("counter", ["--call", "f()"], "only with Python"),
        ("repeat", [], "Every scored test has 'args'"),
        ("repeat", ["--args", "'2"], "no closing quotation"),
        ("repeat", ["--args", "2", "--file", "absent"], "cannot be read"),
        ("lookup", ["--file", "lists"], "is a folder"),
        ("lookup", ["--args", "x" * 40_000], "would not load"),
    ],
)
def test_a_refusal_changes_nothing(judge, assignment, problem, words, why):
    before = snapshot(folder := assignment(problem))
    assert why in judge("add-test", problem, *words, stdin="1", status=2).stderr
    assert snapshot(folder) == before


def test_a_test_unlike_all_the_others_is_warned_of(judge, assignment):
    assignment(
        "double", changes={"problem.yaml": LIMITS + "tests:\n  a: {args: [-v], input: 2, output: 4}\n"}
    )
    assert "warning: every other scored test has 'args'" in judge("add-test", "double", stdin="5").stdout


def test_a_test_joins_the_group_of_its_like(judge, assignment):
    groups = "groups: {methods: {points: 50, unit_tests: test_units.py}, calls: {points: 50}}\n"
    settings = LIMITS + groups + "tests:\n  calls/1: {call: 'add(1, 2)', returns: 3}\n"
    assignment("units", changes={"problem.yaml": settings})
    assert "added calls/2 " in judge("add-test", "units", "--call", "add(1, 1)", status=0).stdout


def test_the_problems_files_are_there_and_prompts_are_no_answer(judge, assignment):
    for problem, typed, answer in (("lookup", "2", "cat\n"), ("sign", "0", "zero\n")):
        folder = assignment(problem)
        judge("add-test", problem, stdin=typed, status=0)
        assert (folder / "tests/1.ans").read_text() == answer


@pytest.mark.slow
@pytest.mark.parametrize("group", [[], ["--sample"]])
def test_a_new_test_has_memcheck(judge, assignment, engine, group):
    require_tools(engine, "tidy")
    assignment("tidy")
    assert "memcheck: a leak" in judge("add-test", "tidy", *group, stdin="5000", status=2).stderr


OLD = "a: {call: 'add(1, 2)', returns: 3}"
CALL = "len(add('é', ''))"
NEW = f'1: {{call: "{CALL}", returns: 1}}'


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_the_file_keeps_its_comments_line_ends_and_encoding(judge, assignment, encoding, ending):
    start = f"# Задача про сложение чисел\ntests:  # тесты\n    {OLD}  # first\n"
    rest = f"\n# Limits\n{LIMITS}# end"
    folder = assignment(
        "maths", changes={"problem.yaml": (start + rest).replace("\n", ending).encode(encoding)}
    )
    judge("add-test", "maths", "--call", CALL, status=0)
    line = NEW.replace("é", r"\U000000e9") if encoding == "cp1251" else NEW
    expected = f"{start}    {line}\n{rest}\n".replace("\n", ending)
    assert (folder / "problem.yaml").read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize(
    ("old", "added"),
    [
        ("", f"tests:\n  {NEW}\n"),
        (f"tests:\n  {OLD}", f"\n  {NEW}\n"),
        ("tests:\n a:\n  call: input()\n  returns: '#'\n  input: |\n    #\n", f" {NEW}\n"),
    ],
)
def test_an_entry_follows_the_last_one(judge, assignment, old, added):
    folder = assignment("maths", changes={"problem.yaml": LIMITS + old})
    judge("add-test", "maths", "--call", CALL, status=0)
    assert (folder / "problem.yaml").read_text() == LIMITS + old + added


@pytest.mark.parametrize("tests", ["tests: {}\n", f"tests: {{{OLD}}}\n", f"tests: {{\n  {OLD}\n}}\n"])
def test_where_no_line_fits_the_entry_is_printed(judge, assignment, tests):
    before = snapshot(folder := assignment("maths", changes={"problem.yaml": LIMITS + tests}))
    assert judge("add-test", "maths", "--call", CALL, status=2).stderr.endswith(f"\n  {NEW}\n")
    assert snapshot(folder) == before

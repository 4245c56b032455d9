import textwrap
from fractions import Fraction

import pytest

from judge.base.errors import JudgeError
from judge.model.job import MIB, Case, Limits, Tool
from judge.tasks.tools import checking


@pytest.fixture
def program(store, languages):
    def make(source, **others):
        files = {"checker.py": source} | {f"{name}.py": text for name, text in others.items()}
        files = {name: textwrap.dedent(text).lstrip("\n").encode() for name, text in files.items()}
        return languages.program(files, store, entry="checker.py")

    return make


@pytest.fixture
def check(engine, store):
    def run(program, output=b"out\n", full=None, **tool):
        case = Case(store.put(b"in\n"), store.put(b"ans\n"), full_score=full)
        return checking.check_bytes(engine.worker, Tool(program, **tool), case, output)

    return run


EVALUATES = """
    import os, sys
    from decimal import Decimal
    from fractions import Fraction
    from judge.kit import Tokens, WrongAnswer
    def check(input, output, answer):
        return eval(output)
"""


@pytest.mark.parametrize(
    ("returns", "verdict", "fraction", "message"),
    [
        ("True", "AC", 1, ""),
        ("False, input + answer", "WA", 0, "in\nans"),
        ("0.1", "PA", Fraction(1, 10), ""),
        ("1 / 3, 'τρίτο'", "PA", Fraction(1, 3), "τρίτο"),
        ("0.1 + 0.2", "PA", Fraction(3, 10), ""),
        ("Fraction(1, 10**9 + 7)", "PA", Fraction(1, 10**9 + 7), ""),
        ("Decimal('0.25')", "PA", Fraction(1, 4), ""),
        ("print('x' * 10**6, '\\udcff') or print(1, file=sys.stderr) or 1", "AC", 1, ""),
        ("0, '\\x1b[2J' + '\\udcff'", "WA", 0, "\\x1b[2J?"),
        ("0, 'x' * 10**6", "WA", 0, "x" * 500 + "…"),
    ],
    ids=range(10),
)
def test_results(program, check, returns, verdict, fraction, message):
    result = check(program(EVALUATES), returns.encode())
    assert (result.verdict, result.fraction, result.message) == (verdict, fraction, message)


@pytest.mark.parametrize(
    ("returns", "message"),
    [
        ("None", "checker.py:5 returned None"),
        ("'yes'", "checker.py:5 returned 'yes'"),
        ("True, 7", "checker.py:5 returned (True, 7)"),
        ("50", "checker.py:5 gave the score 50, which is outside 0..1"),
        ("-0.5", "checker.py:5 gave the score -0.5, which is outside 0..1"),
        ("float('nan')", "checker.py:5 gave 'nan' as the score"),
        ("1 // 0", "checker.py:6 raised ZeroDivisionError"),
        ("sys.exit(0)", "checker.py:6 raised SystemExit"),
        ("os._exit(0)", "checker.py:5 exited with status 0"),
        ("os.abort()", "checker.py:5 was ended by signal 6"),
        ("Tokens(answer, trusted=True).integer()", "checker.py:6 raised ValueError"),
    ],
)
def test_a_fault_is_a_judge_error_at_its_line_and_the_next_check_works(program, check, returns, message):
    checker = program(EVALUATES)
    result = check(checker, returns.encode())
    assert result.verdict == "JE"
    assert result.message.startswith(f"the checker {message}")
    assert check(checker, b"True").verdict == "AC"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\ndef check(a, b, c)\n  pass", "checker.py:1 raised SyntaxError"),
        ("x = 1\nimport absent", "checker.py:2 raised ModuleNotFoundError"),
        ("print(1)", "checker.py defines no function check()"),
        ("def check(output): return True", "checker.py:1 raised TypeError"),
        ("import helper\ndef check(a, b, c): return helper.fault()", "helper.py:2 raised IndexError"),
    ],
)
def test_a_broken_file(program, check, source, message):
    result = check(program(source, helper="def fault():\n    return [][0]"))
    assert result.verdict == "JE"
    assert message in result.message


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("for _ in range(10**9): pass", "checker.py:3 ran for more than 0.3 s"),
        ("time.sleep(20)", "checker.py:3 waited too long"),
        ("held = b'x' * (300 << 20); time.sleep(1)", "MB of memory"),
    ],
)
@pytest.mark.timed
def test_limits(program, check, body, message):
    seconds = 10 if "held" in body else 0.3
    checker = program(f"import time\ndef check(a, b, c):\n    {body}\n    return True")
    result = check(checker, limits=Limits(seconds, 128 * MIB))
    assert result.verdict == "JE"
    assert message in result.message


def test_a_wrong_answer_may_be_raised_with_marks(program, check):
    checker = program("""
        from judge.kit import WrongAnswer
        def check(input, output, answer):
            raise WrongAnswer("the length alone", 0.5)
    """)
    result = check(checker)
    assert (result.verdict, result.fraction, result.message) == ("PA", Fraction(1, 2), "the length alone")


def test_any_output_arrives_as_text_with_plain_line_ends(program, check):
    checker = program("def check(input, output, answer): return 0, repr(output.encode())")
    assert check(checker, b"a\r\n\xff\xce\xb1\r\n").message == repr("a\n\\xffα\n".encode())


def test_one_start_serves_every_check_and_nothing_carries_over(program, check):
    checker = program("""
        import os
        LOADED = os.urandom(8).hex()
        seen = []
        def check(input, output, answer):
            before = seen[:], os.listdir(), os.environ.get("SEEN")
            seen.append(output)
            os.environ["SEEN"] = output
            os.mkdir("folder")
            open("folder/file", "w").close()
            return before == ([], [], None), LOADED
    """)
    results = [check(checker) for _ in range(3)]
    assert [result.verdict for result in results] == ["AC"] * 3
    assert len({result.message for result in results}) == 1


def test_a_process_left_running_does_not_meet_the_next_check(program, check):
    checker = program("""
        import os, time
        LOADED = os.urandom(8).hex()
        def check(input, output, answer):
            if os.fork() == 0:
                time.sleep(5)
            return True, LOADED
    """)
    first, second = check(checker), check(checker)
    assert first.verdict == second.verdict == "AC"
    assert first.message != second.message


def test_a_checker_cannot_read_the_machines_files(program, check, tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("canary")
    checker = program("def check(input, output, answer): return bool(open(output or __file__).read())")
    assert check(checker, b"").verdict == "AC"
    assert check(checker, bytes(canary)).verdict == "JE"


DMOJ = """
    from dmoj.checkers import standard
    from dmoj.result import CheckerResult
    from dmoj.utils.unicode import utf8text
    def check(process_output, judge_output, judge_input, point_value, submission_source, **kwargs):
        return eval(utf8text(process_output))
"""


@pytest.mark.parametrize(
    ("returns", "verdict", "fraction", "message"),
    [
        (b"(judge_input, judge_output, kwargs['sizes']) == (b'in\\n', b'ans\\n', [1, 2])", "AC", 1, ""),
        (b"standard.check(b' ans', judge_output) and not standard.check(b'a b', b'a\\nb')", "AC", 1, ""),
        (b"False", "WA", 0, ""),
        (b"CheckerResult(True, point_value / 3, 'a third')", "PA", Fraction(1, 3), "a third"),
        (b"CheckerResult(True, 0)", "PA", 0, ""),
        (b"CheckerResult(True, 11)", "JE", 0, "outside"),
        (b"\xff", "WA", 0, "not valid UTF-8"),
        (b"1", "JE", 0, "returned 1"),
        (b"len(submission_source) < 50", "JE", 0, "uses submission_source"),
        (b"kwargs['execution_time'] < 1", "JE", 0, "uses execution_time"),
        (b"__import__('dmoj.executors')", "JE", 0, "dmoj.executors is a part of DMOJ"),
    ],
)
def test_dmoj_checkers(program, check, returns, verdict, fraction, message):
    result = check(program(DMOJ), returns, Fraction(10), protocol="dmoj", args=("sizes=[1, 2]",))
    assert (result.verdict, result.fraction) == (verdict, fraction)
    assert message in result.message


def test_a_visualizer_draws_or_raises(engine, store, program):
    visualizer = program("def draw(input, output, answer): return f'<svg>{input}{int(output)}{answer}</svg>'")
    case = Case(store.put(b"in"), store.put(b"ans"))
    assert checking.draw(engine.worker, visualizer, case, b"7") == "<svg>in7ans</svg>"
    with pytest.raises(JudgeError, match=r"the visualizer checker.py:1 raised ValueError"):
        checking.draw(engine.worker, visualizer, case, b"x")

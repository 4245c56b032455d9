import pytest

from judge.model.facts import Facts
from judge.model.job import MIB, Limits
from judge.scoring import run_failure


@pytest.mark.parametrize(("stopped", "words"), [("memory", "stopped at"), ("", "used")])
def test_the_message_says_whether_the_peak_is_all_that_the_program_needs(stopped, words):
    failure = run_failure(Facts(stopped=stopped, memory_bytes=70 * MIB), Limits(1, 64 * MIB))
    assert (failure.verdict, failure.message) == ("MLE", f"{words} 70.0 MB of memory; the limit is 64 MB")

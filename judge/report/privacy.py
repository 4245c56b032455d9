"""What a student may see.

A student's page is rendered from these copies alone. They are built field by field, so a field
added to the results later stays private until it is named here.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from judge.model.job import Verdict
from judge.model.results import (
    Comment,
    Finding,
    GroupGrade,
    GroupInfo,
    SubmissionResult,
    TestInfo,
    TestResult,
)
from judge.report.scoreboard import Cell, Row, Scoreboard

JUDGE_ERROR = "The judge could not finish grading this program. The grade is pending; it is not a zero."
WITHHELD = "Ask your teacher for the reason."
COMMENT_WITHHELD = "Ask your teacher for this comment."
# The start of a reason that gradebook/policy.py writes, and not the teacher. It names nobody.
_POLICY_WORDS = re.compile(
    r"^(?:(?:pending:|late:|nothing handed in|no program among|limited to|marked [\d.]+ by the teacher$).*"
    r"|(?:set to|counted as) [^:]*:|[^:]* (?:added|deducted):)"
)
_PLAIN = str.maketrans("ıłøđ", "ilod")  # letters whose mark Unicode does not take apart
_UNSPACED = re.compile("[\u0e00-\u11ff\u3040-\u9fff]")  # scripts in which no space sets a name apart


@dataclass(frozen=True)
class OwnWork:
    """One problem on a student's page."""

    id: str
    title: str
    max_score: float
    weight: float
    submissions: list[SubmissionResult]
    raw: float | None
    final: float | None
    adjusted: bool
    reasons: tuple[str, ...]
    tests: dict[str, TestInfo]  # the open ones
    late: bool
    counted: tuple[int, ...]
    groups: tuple[GroupGrade, ...]
    scored_groups: tuple[GroupInfo, ...]

    @property
    def submission(self) -> SubmissionResult | None:
        return self.submissions[0] if self.submissions else None


def _test(name: str, test: TestResult, opened: TestInfo | None, hides_unit_tests: bool) -> TestResult:
    # A checker that crashed may have printed its own code.
    if not opened or test.verdict is Verdict.JE:
        measured = test.cpu_s, test.wall_s, test.memory_mib
        why = test.message if test.verdict is Verdict.CE else ""  # see SubmissionResult.misfits
        return TestResult(name, test.group, test.verdict, 0, *measured, why, runs=test.runs)
    # A file of unit tests is compiled and loaded whole, so an error may quote any test in it.
    shares_file = test.verdict is Verdict.CE or (opened.framework and not opened.sample)
    return TestResult(
        test.name,
        test.group,
        test.verdict,
        test.fraction,
        test.cpu_s,
        test.wall_s,
        test.memory_mib,
        test.message,
        exit_code=test.exit_code,
        difference=test.difference,
        output=test.output,
        stderr="" if shares_file and hides_unit_tests else test.stderr,
        transcript=test.transcript,
        runs=test.runs,
        figure=test.figure,
    )


def _finding(whole: Finding, test_name: str, opened: dict[str, TestInfo], hides_unit_tests: bool) -> Finding:
    # The compiler and the runtime quote values and lines of source, also those of a unit test.
    may_quote = not hides_unit_tests and (not whole.test or whole.test in opened)
    detail = whole.detail if may_quote else ""
    return Finding(whole.code, whole.message, whole.file, whole.line, test_name, detail)


def _submission(
    whole: SubmissionResult, opened: dict[str, TestInfo], hides_unit_tests: bool, shows_names: bool
) -> SubmissionResult:
    failed = whole.verdict is Verdict.JE
    names = {  # a name such as `n-is-zero` gives the input away
        test.name: test.name if shows_names or test.name in opened else f"#{number}"
        for number, test in enumerate(whole.tests, 1)
    }
    findings = (_finding(each, names.get(each.test, ""), opened, hides_unit_tests) for each in whole.findings)
    return SubmissionResult(
        author=whole.author,
        problem=whole.problem,
        source="",
        language=whole.language,
        verdict=whole.verdict,
        score=whole.score,
        max_score=whole.max_score,
        tests=tuple(
            _test(names[test.name], test, opened.get(test.name), hides_unit_tests) for test in whole.tests
        ),
        message=JUDGE_ERROR if failed else whole.message if whole.verdict is Verdict.CE else "",
        compiler_output="" if failed else whole.compiler_output,
        groups=whole.groups,
        limits=whole.limits,
        files=whole.files,
        late=whole.late,
        attempt=whole.attempt,
        uploaded=whole.uploaded,
        findings=() if failed else tuple(findings),
        counterexample=None if failed else whole.counterexample,
    )


def _folded(text: str) -> str:
    """Without case, accents or invisible marks."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return "".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf"))


def _words(text: str) -> list[str]:
    """An address or a double name counts whole, and so does each of its parts."""
    return re.findall(r"\w+(?:[@.+-]\w+)*", text) + re.findall(r"[^\W_]+", re.sub(r"@\S*", "", text))


def _phrase(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", _folded(text)))


class StudentView:
    def __init__(self, board: Scoreboard) -> None:
        self._open = {
            problem: {
                name: test for name, test in column.tests.items() if board.results.is_open(problem, test)
            }
            for problem, column in board.column_of.items()
        }
        self._hides_unit_tests = {
            problem: any(
                test.framework and test.name not in self._open[problem] for test in column.problem.tests
            )
            for problem, column in board.column_of.items()
        }
        self._shows_names = board.results.show_test_names
        self._owners: dict[str, set[str]] = defaultdict(set)
        teams = defaultdict(list)
        for row in board.rows:
            teams[row.author.unit].append(row.author.id)
        for row in board.rows:
            names = f"{row.author.name} {row.author.username} {row.author.email}"
            for word in _words(_folded(names)):
                if len(word) > (1 if _UNSPACED.match(word) else 2) and not word.isdecimal():
                    self._owners[word].update(teams[row.author.unit])
        # No one word of "Team B" says which team it is.
        self._teams: dict[str, set[str]] = defaultdict(set)
        for author in (row.author for row in board.rows):
            name = _phrase(author.team or author.name)
            if len(name) > 2 and not name.isdecimal() and (author.team or len(name.split()[-1]) <= 2):
                self._teams[f" {name} "].add(author.id)
        self._unspaced = [word for word in self._owners if _UNSPACED.match(word)]

    def _names_another(self, author_id: str, said: str) -> bool:
        """A member of the author's own team may be named."""
        text = _folded(said)
        words = _words(text) + [word for word in self._unspaced if word in text]
        phrase = f" {_phrase(said)} "
        named = [*map(self._owners.get, words), *(ids for name, ids in self._teams.items() if name in phrase)]
        return any(author_id not in ids for ids in named if ids)

    def comments(self, author_id: str, comments: Sequence[Comment]) -> tuple[Comment, ...]:
        return tuple(
            Comment(each.item, COMMENT_WITHHELD) if self._names_another(author_id, each.text) else each
            for each in comments
        )

    def withheld(self, row: Row) -> list[Comment]:
        return [each for each in row.comments if self._names_another(row.author.id, each.text)]

    def reasons(self, author_id: str, reasons: Sequence[str]) -> tuple[str, ...]:
        """A teacher's reason may name a classmate, as in "copied from ...": that one is withheld."""
        return tuple(
            WITHHELD if self._names_another(author_id, _POLICY_WORDS.sub("", each)) else each
            for each in reasons
        )

    def submission(self, whole: SubmissionResult) -> SubmissionResult:
        """A copy with only what its author may see."""
        problem = whole.problem
        return _submission(whole, self._open[problem], self._hides_unit_tests[problem], self._shows_names)

    def own_work(self, cell: Cell) -> OwnWork:
        problem = cell.column.problem
        return OwnWork(
            problem.id,
            problem.title,
            problem.max_score,
            cell.column.weight,
            [self.submission(each) for each in cell.submissions if each.attempt or each is cell.submission],
            cell.raw,
            cell.final,
            cell.adjusted,
            self.reasons(cell.row.author.id, cell.reasons),
            self._open[problem.id],
            cell.late,
            cell.counted,
            cell.groups,
            problem.scored_groups,
        )

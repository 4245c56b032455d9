"""A small class as each platform hands it over, and results that need no grading."""

import csv
import io
import json
import zipfile
from fractions import Fraction
from pathlib import Path

from judge.gradebook import Course, apply
from judge.model.job import Verdict
from judge.model.results import AppliedLimits, ProblemInfo, Results, SubmissionResult
from judge.model.submission import Author

DATA = Path(__file__).parent / "data"
SECRET = "31415926"  # in a hidden test's input, and echoed by HALF

# Two of double's three hidden tests are small, so HALF scores 200/3.
PROBLEMS = {
    "problems/double/problem.yaml": "time_limit: 5 s\nmemory_limit: 128 MB\n",
    **{
        f"problems/double/tests/{name}.{end}": f"{number * factor}\n"
        for name, number in {"sample/1": 100, "1": 2, "2": 3, "3": int(SECRET)}.items()
        for end, factor in (("in", 1), ("ans", 2))
    },
    "problems/square/problem.yaml": "time_limit: 5 s\nmemory_limit: 128 MB\n",
    "problems/square/tests/1.in": "3\n",
    "problems/square/tests/1.ans": "9\n",
}
FULL = "print(2 * int(input()))\n"
HALF = "n = int(input())\nprint(2 * n if n < 10 else n)\n"
SQUARE = "print(int(input()) ** 2)\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def table(path, **dialect):
    return list(csv.reader(io.StringIO(Path(path).read_bytes().decode("utf-8-sig"), newline=""), **dialect))


def stored(out):
    return json.loads((out / "results.json").read_text())


def graded(scores, course=None, *, authors=None, notices=(), late=()):
    """`scores` is {author id: {problem: score}}, each problem out of 100; None is a judge error."""
    authors = authors or [Author(key, key, folder=key) for key in scores]
    submissions = [
        SubmissionResult(
            key,
            problem,
            f"{key}/{problem}.py",
            "python",
            Verdict.JE if score is None else Verdict.PA,
            None if score is None else float(Fraction(score)),
            100.0,
            (),
            author_id=key,
            exact_score=None if score is None else str(score),
            message="the checker crashed" if score is None else "",
            late=key in late,
        )
        for key, own in scores.items()
        for problem, score in own.items()
    ]
    limits = AppliedLimits(1, 3, 64, 64)
    problems = [
        ProblemInfo(key, key, 100.0, limits, (), ()) for key in sorted({s.problem for s in submissions})
    ]
    results = Results(1, tuple(submissions), tuple(notices), authors=tuple(authors), problems=tuple(problems))
    return apply(results, course or Course())

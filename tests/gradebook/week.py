"""A problem with two groups, and programs that pass one of them or both."""

from tests.gradebook.samples import stored, table

PROBLEM = {
    "problems/double/problem.yaml": "time_limit: 5 s\nmemory_limit: 128 MB\n"
    "groups:\n  small: {points: 40}\n  large: {points: 60}\n",
    "problems/double/tests/small/1.in": "2\n",
    "problems/double/tests/small/1.ans": "4\n",
    "problems/double/tests/large/1.in": "31415926\n",
    "problems/double/tests/large/1.ans": "62831852\n",
}
BOTH = "print(2 * int(input()))\n"
SMALL = "print(4)\n"
LARGE = "n = int(input())\nprint(2 * n if n > 9 else 0)\n"
HEADER = (
    "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)


def rows(report):
    header, *lines = table(report / "scores.csv")
    return {line[1]: dict(zip(header, line, strict=True)) for line in lines}


def totals(report):
    return {key: row["total"] for key, row in rows(report).items()}


def questions(report):
    return [f"{n['path']}: {n['message']}" for n in stored(report)["notices"] if n["kind"] == "unsettled"]

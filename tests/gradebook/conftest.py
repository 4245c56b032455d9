import pytest

from judge import report
from judge.model.submission import Author
from tests.gradebook.samples import graded


@pytest.fixture
def export(judge, tmp_path):
    def run(platform, sheet, scores, *options, names=None, origin=None, status=0, notices=()):
        origin = platform if origin is None else origin
        authors = [
            Author(
                key,
                (names or {}).get(key, key),
                origin,
                key * (origin == "blackboard"),
                folder=f"Lab 2_{key}",
            )
            for key in scores
        ]
        results = graded(
            {key: {"a": score} for key, score in scores.items()}, authors=authors, notices=notices
        )
        report.write(results, tmp_path / "reports" / "lab", {})
        data = sheet if isinstance(sheet, bytes) else sheet.encode()
        (tmp_path / "sheet.csv").write_bytes(data)
        done = judge("export", platform, "sheet.csv", *options, status=status)
        assert (tmp_path / "sheet.csv").read_bytes() == data
        out = tmp_path / "sheet-graded.csv"
        assert out.exists() == (status != 2)
        return done.stdout + done.stderr, out

    return run

"""The problems and the class that come with judge."""

import re
import shutil
import statistics
from functools import partial
from pathlib import Path

from benchmarks.timing import JUDGE, grade, in_turns, run, show

_PROJECT = Path(__file__).resolve().parent.parent


def first_grading(root: Path) -> None:
    for name in ("problems", "submissions"):
        shutil.copytree(_PROJECT / name, root / name)
    times = [grade(root, "-j", 2, cold=True, all_accepted=False).seconds for _ in range(3)]
    show("the example class, from an empty cache", f"{statistics.median(times):.1f} s")


def _verify(root: Path, *words: str) -> float:
    shutil.rmtree(root / "cache", ignore_errors=True)
    return run([JUDGE, "verify", "-j", 2, *words], root, {"JUDGE_CACHE_DIR": str(root / "cache")}).seconds


def quick_verify(root: Path) -> None:
    """Ranking has three slow solutions. A declared score takes more tests to prove than a verdict."""
    settings = shutil.copytree(_PROJECT / "problems/ranking", root / "problems/ranking") / "problem.yaml"
    shipped = settings.read_text()
    verdicts = re.sub(r"\{verdict: (\w+), score: .*\}", r"\1", shipped)
    for name, text in (("verdicts declared", verdicts), ("scores declared too", shipped)):
        settings.write_text(text)
        times = in_turns(
            {"full": partial(_verify, root), "quick": partial(_verify, root, "--quick")}, rounds=1
        )
        show(f"{name}: judge verify", f"{times['full']:.1f} s")
        show("with --quick", f"{times['quick']:.1f} s", times["quick"] / times["full"], "the full check")

"""Exported statements, typeset by Kattis's own tools."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from judge.authoring.convert import convert, latex
from judge.formats import load_problem
from judge.model.problem import Statement
from tests.formats.packages import LIMITS, pairs, peer, polygon
from tests.problems.shipped import SHARES_GENERATED_TESTS
from tests.support import ROOT, require

pytestmark = pytest.mark.slow

AWKWARD = r"""# Sums of $n$ **numbers** & `x_1`

Given 1 ≤ n ≤ 10⁵, x₁ ≠ y and π ≈ 3, naïve 😀, ~~gone~~ and [a link](https://example.org/a_b#c%20).

3. third

---

$$\begin{align} a &\lt b \end{align}$$

| group | bound |
|---|---|
| one | $α ≥ 7 \text{ or ≤ 8}$ |

```
k ≤ 9 \end{verbatim}
```
"""


@pytest.fixture
def typeset(engine, tmp_path):
    def typeset(problem):
        """The text of the PDF without its spaces, and the notes of the conversion."""
        for tool in ("lualatex", "pdftotext", "gs", "tidy"):
            require(shutil.which(tool), tool)
        notes = convert(engine, problem, tmp_path / "exported", "kattis")
        for command in (["verifyproblem", "exported", "-p", "statement"], ["problem2pdf", "exported"]):
            done = subprocess.run(
                [peer(command[0]), *command[1:]], cwd=tmp_path, capture_output=True, text=True, timeout=600
            )
            assert done.returncode == 0, done.stdout + done.stderr
        text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "exported.pdf", "-"], text=True)
        return re.sub(r"\s", "", text), "\n".join(notes)

    return typeset


def test_markdown_becomes_latex():
    notes = []
    text = "# A & B\n\n50% of $a_i$, **so** `x_1`.\n\n## Input\n\n- one\n\n![floor](f.svg) ![](g.png)\n"
    assert latex.statement(Statement("en", text), "unused", {"g.png"}, notes) == (
        "%% plainproblemname: A & B\n"
        "\\problemname{A \\& B}\n\n50\\% of $a_i$, \\textbf{so} \\texttt{x\\_1}.\n\n\\section*{Input}\n\n"
        "\\begin{itemize}\n\\item{} one\n\n\\end{itemize}\n\n"
        "[floor] \\includegraphics[width=0.6\\textwidth]{g.png}\n"
    )
    assert "f.svg" in notes[0]


def test_no_sign_of_a_statement_is_lost_without_a_note(load, typeset):
    text, notes = typeset(load({"problem.yaml": LIMITS, "statement.md": AWKWARD, **pairs("tests", 1)}))
    for part in ("Sumsofnnumbers&x_1", "1≤n≤105", "π≈3,naïve", "alink", "3.third", "a<b", "α≥7or≤8", "k≤9"):
        assert part in text
    assert "of the statement: 😀" in notes


@SHARES_GENERATED_TESTS
def test_totem(engine, typeset):
    totem = load_problem(ROOT / "problems/totem", engine.store, engine.languages)
    text, _ = typeset(replace(totem, solutions=()))
    assert "1≤N≤500" in text


def test_polygon_s_own_latex(load, typeset):
    sections = {
        "statement-sections/english/legend.tex": "Print \\t{yes}. % 插入图片\n",
        "statement-sections/chinese/legend.tex": "输出一行。\n",
    }
    text, notes = typeset(load(polygon(['sample="true"', ""]) | sections))
    assert "Printyes." in text
    assert "attachments/statement.zh.txt" in notes


def test_picture_options_that_lualatex_refuses_are_dropped():
    given = r"\includegraphics[width=8cm,natwidth=320, natheight=360]{a.png}"
    assert latex.from_polygon(given) == r"\includegraphics[width=8cm]{a.png}"

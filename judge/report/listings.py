"""A submission's source with lines marked: those of its findings, or those that match another program."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from markupsafe import Markup

from judge.model.results import ComparedProgram, Finding, SourceFile, SubmissionResult, ToolchainInfo
from judge.report.highlight import coloured_lines


def _dedented(lines: tuple[str, ...]) -> list[str]:
    """Leaves more of a phone's width to the code."""
    indents = (line[: len(line) - len(line.lstrip())] for line in lines if line.strip())
    least = min(indents, key=len, default="")
    return [line.removeprefix(least) for line in lines]


def _marked(line: str, attributes: str = "") -> str:
    return f"<span class=marked{attributes}><mark>{line}</mark>\n</span>"


class Listings:
    """`anchor` is the id of a submission's section on its page. The ids of marked lines start with it."""

    def __init__(self, toolchains: Iterable[ToolchainInfo]) -> None:
        self._lexers = {toolchain.language: toolchain.lexer for toolchain in toolchains}

    def _lines(self, submission: SubmissionResult | ComparedProgram, file: SourceFile) -> tuple[str, ...]:
        lexer = self._lexers.get(submission.language) or submission.language
        return coloured_lines(file.text, lexer, posixpath.splitext(file.name)[1].removeprefix("."))

    def _file_of(self, submission: SubmissionResult, finding: Finding) -> SourceFile | None:
        """None if the finding has no line, or one beyond the text that the report keeps."""
        file = next((file for file in submission.files if file.name == finding.file), None)
        return file if file and 1 <= finding.line <= len(self._lines(submission, file)) else None

    def line_id(self, submission: SubmissionResult, finding: Finding, anchor: str) -> str:
        """Of the finding's line in the whole file; empty if there is no such line."""
        file = self._file_of(submission, finding)
        return f"{anchor}/file-{submission.files.index(file) + 1}/{finding.line}" if file else ""

    def whole(self, submission: SubmissionResult, file: SourceFile, anchor: str) -> Markup:
        own = (finding for finding in submission.findings if finding.file == file.name)
        ids = {finding.line: self.line_id(submission, finding, anchor) for finding in own}
        body = "".join(
            _marked(line, f' id="{ids[number]}"') if number in ids else f"<span>{line}\n</span>"
            for number, line in enumerate(self._lines(submission, file), 1)
        )
        return Markup(f'<pre class="source">{body}</pre>')

    def matched(self, program: ComparedProgram, file: SourceFile, own: str, other: str) -> Markup:
        """With the passages that match another program. Their ids start with `own`, and there `other`."""
        passages = [each for each in program.passages if each.file == file.name]
        colours = {
            n: each.number % 4 for each in passages for n in range(each.first_line, each.last_line + 1)
        }
        links: dict[int, str] = defaultdict(str)
        for each in passages:
            links[each.first_line] += (
                f'<a id="{own}-{each.number}" href="#{other}-{each.number}">{each.number}</a>'
            )
        body = "".join(
            f'<span class="match match-{colours[n]}">{links[n]}{line}\n</span>'
            if n in colours
            else f"<span>{line}\n</span>"
            for n, line in enumerate(self._lines(program, file), 1)
        )
        return Markup(f'<pre class="source">{body}</pre>')

    def around(self, submission: SubmissionResult, finding: Finding, margin: int) -> Markup:
        """The finding's line and `margin` lines on each side of it; empty if there is no such line."""
        file = self._file_of(submission, finding)
        if not file:
            return Markup()
        skipped = max(0, finding.line - 1 - margin)
        lines = _dedented(self._lines(submission, file)[skipped : finding.line + margin])
        body = "".join(
            _marked(line) if number == finding.line else f"<span>{line}\n</span>"
            for number, line in enumerate(lines, skipped + 1)
        )
        return Markup(f'<pre class="snippet" style="counter-reset:line {skipped}">{body}</pre>')

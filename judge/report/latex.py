"""The LaTeX that contest statements use, as HTML. Of a command that it does not know, the text remains."""

import re
from html import escape

from judge.report.mathematics import BRACKETED_FORMULA, formula

MAX_NESTING = 64  # the sanitiser's time grows with the square of the depth of tags

# The search for a closing sign must not pass the next opening one, or unclosed ones take quadratic time.
# Verbatim text can hold any sign, so it takes all that is left instead.
_ARGUMENT = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+"
_OPTIONS = r"(?:\[[^][]*+\])?"
_DISPLAY = "equation|align|gather|displaymath"
_TOKEN = re.compile(
    rf"""(?P<comment>%[^\n]*\n?[ \t]*)
    | \\begin\{{(?P<raw>verbatim|lstlisting)\}}\n?(?P<listing>.*?)(?:\\end\{{(?P=raw)\}}|\Z)
    | \\verb(?P<bar>[^a-zA-Z\s\\])(?P<verb>[^\n]*?)(?:(?P=bar)|(?![^\n]))
    | \\begin\{{(?P<display>{_DISPLAY})\*?\}}
        (?P<equation>(?:(?!\\begin\{{(?:{_DISPLAY})\*?\}}).)*?) \\end\{{(?P=display)\*?\}}
    | \$\$(?P<block>.+?)\$\$ | \$(?P<inline>(?:\\.|[^$\\])++)\$ | {BRACKETED_FORMULA}
    | \\(?:includegraphics{_OPTIONS}|illustration\{{{_ARGUMENT}\}})\{{(?P<picture>{_ARGUMENT})\}}
    | \\begin\{{problem\}}(?:\{{{_ARGUMENT}\}}){{0,5}}
    | \\begin\{{(?P<begin>tabular)\}}\{{{_ARGUMENT}\}}
    | \\begin\{{(?P<opened>[a-zA-Z]+)\*?\}}{_OPTIONS} | \\end\{{(?P<end>[a-zA-Z]+)\*?\}}
    | \\(?:problemname|label|[vh]space\*?|href|cline)\{{{_ARGUMENT}\}}
    | \\(?P<command>[a-zA-Z]+)\*?(?P<brace>\{{)?
    | (?P<sign>\\.|---?|``|''|\n[ \t]*\n|[{{}}~&])
    | (?P<text>[^\\%${{}}~&`'\n-]+|.)""",
    re.VERBOSE | re.DOTALL,
)
_WRAPPERS = {
    **dict.fromkeys(("section", "subsection", "subsubsection", "paragraph"), "h2"),
    **dict.fromkeys(("emph", "textit", "it", "caption"), "em"),
    **dict.fromkeys(("textbf", "bf"), "strong"),
    **dict.fromkeys(("texttt", "t", "tt", "url"), "code"),
    "underline": "u",
}
_ENVIRONMENTS = {"itemize": "ul", "enumerate": "ol", "description": "ul", "quote": "blockquote"}
_WORDS = {
    "item": "<li>",
    "ldots": "…",
    "dots": "…",
    "textbackslash": "\\",
    "InputFile": "<h2>Input</h2>",
    "OutputFile": "<h2>Output</h2>",
    "Interaction": "<h2>Interaction</h2>",
    "Scoring": "<h2>Scoring</h2>",
    "Note": "<h2>Note</h2>",
    "Notes": "<h2>Notes</h2>",
}
_SIGNS = {
    "--": "–",
    "---": "—",
    "``": "“",
    "''": "”",
    "~": "\xa0",
    "\\,": "\u202f",
    "\\\\": "<br>",
    "\\-": "",
}


class _Converter:
    def __init__(self) -> None:
        self.closers: list[str] = []  # what each open brace ends with
        self.environments: list[str] = []  # the tag of each open one

    def convert(self, token: re.Match[str]) -> str:
        if (text := token["text"]) is not None:
            return escape(text)
        if (listing := token["listing"]) is not None:
            return f"<pre>{escape(listing)}</pre>"
        if (verb := token["verb"]) is not None:
            return f"<code>{escape(verb)}</code>"
        if latex := token["equation"]:
            aligned = token["display"] in ("align", "gather")
            return formula(rf"\begin{{align*}}{latex}\end{{align*}}" if aligned else latex, block=True)
        if latex := token["block"] or token["bracketed"]:
            return formula(latex, block=True)
        if latex := token["inline"] or token["parenthesised"]:
            return formula(latex)
        if picture := token["picture"]:
            return f'<img src="{escape(picture)}">'
        if name := token["begin"] or token["opened"]:
            return self.begin(name)
        if token["end"] and self.environments:
            return f"</{self.environments.pop()}>"
        if command := token["command"]:
            return self.command(command, opens=bool(token["brace"]))
        return self.sign(token["sign"]) if token["sign"] else ""

    def begin(self, name: str) -> str:
        if len(self.environments) == MAX_NESTING:
            return ""
        tag = "table" if name == "tabular" else _ENVIRONMENTS.get(name, "div")
        self.environments.append(tag)
        return "<table><tr><td>" if tag == "table" else f"<{tag}>"

    def command(self, name: str, *, opens: bool) -> str:
        tag = _WRAPPERS.get(name)
        if opens:
            self.closers.append("")
        # \bf{text} and {\bf text} alike
        if tag and 0 < len(self.closers) <= MAX_NESTING and f"</{tag}>" not in self.closers[-1]:
            self.closers[-1] = f"</{tag}>{self.closers[-1]}"
            return f"<{tag}>"
        return _WORDS.get(name, "")

    def sign(self, sign: str) -> str:
        if sign == "{":
            self.closers.append("")
            return ""
        if sign == "}":
            return self.closers.pop() if self.closers else ""
        if sign in ("&", "\\\\") and "table" in self.environments:
            return "<td>" if sign == "&" else "<tr><td>"
        if sign.startswith("\n"):
            return "<p>"
        return _SIGNS.get(sign, escape(sign.removeprefix("\\")))


def to_html(text: str) -> str:
    """Tags may be left open: the sanitiser closes them."""
    html = "<p>" + _TOKEN.sub(_Converter().convert, text)
    return re.sub(r"<tr><td>\s*(?=</table>)", "", html)

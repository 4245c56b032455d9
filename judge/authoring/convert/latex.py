"""A statement as the body of a LaTeX document."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from markdown_it.tree import SyntaxTreeNode

from judge.authoring.convert.latex_text import escaped, formula, unprintable
from judge.base.markdown import statement_parser
from judge.model.problem import Statement

PICTURES = (".png", ".jpg", ".jpeg")

# What goes before and after a node's children.
_AROUND = {
    "paragraph": ("", "\n\n"),
    "heading": (r"\section*{", "}\n\n"),
    "strong": (r"\textbf{", "}"),
    "em": (r"\emph{", "}"),
    "s": (r"\sout{", "}"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "list_item": (r"\item{} ", ""),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "hr": ("\\noindent\\hrulefill\n\n", ""),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\newline\n", ""),
}
_WHOLE_DISPLAY = re.compile(
    r"\s*\\begin\{(align|gather|equation|multline)\*?\}.*\\end\{\1\*?\}\s*", re.DOTALL
)
_COMMENT = re.compile(r"(?<!\\)%.*")


def is_latin(given: Statement) -> bool:
    """Kattis's LaTeX class is sure of fonts for the Latin script alone."""
    text = _COMMENT.sub("", given.text) if given.markup == "latex" else given.text
    return not re.search("[\u0370-\u1dff\u2e80-\ud7af]{4}", text)


def from_polygon(text: str) -> str:
    """Polygon's style has a `\\t` of its own, and picture options that LuaLaTeX refuses."""
    return re.sub(r",\s*nat(width|height)=[^,\]]*", "", text.replace(r"\t{", r"\texttt{"))


def heading(title: str, typeset: str = "") -> str:
    typeset = typeset or escaped(title)
    plain = "" if typeset == title else f"%% plainproblemname: {' '.join(title.split())}\n"
    return f"{plain}\\problemname{{{typeset}}}\n"


def statement(given: Statement, title: str, pictures: Collection[str], notes: list[str]) -> str:
    typeset_title = ""
    if given.markup == "latex":
        body = given.text
    elif given.markup == "markdown":
        nodes = SyntaxTreeNode(statement_parser().parse(given.text)).children
        renderer = _Renderer(pictures, notes)
        if nodes and nodes[0].tag == "h1":
            first = nodes.pop(0)
            title = "".join(node.content for node in first.walk() if not node.children)
            typeset_title = renderer.inside(first)
        body = "".join(map(renderer.render, nodes))
    else:
        body = escaped(re.sub(r"<[^<>]*>", "", given.text) if given.markup == "html" else given.text)
    name = "" if r"\problemname" in body else f"{heading(title, typeset_title)}\n"
    text = f"{name}{body.strip()}\n"
    if lost := unprintable(_COMMENT.sub("", text)):
        notes.append(f"LaTeX may leave a gap for these characters of the statement: {' '.join(lost[:20])}")
    return text


@dataclass(frozen=True)
class _Renderer:
    pictures: Collection[str]
    notes: list[str]

    def inside(self, node: SyntaxTreeNode) -> str:
        return "".join(map(self.render, node.children))

    def render(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return escaped(node.content)
            case "code_inline":
                return f"\\texttt{{{escaped(node.content)}}}"
            case "fence" | "code_block":
                return _listing(node.content)
            case "math_inline":
                return f"${formula(node.content)}$"
            case "math_block" | "math_inline_double":
                latex = formula(node.content).strip()
                return f"{latex}\n\n" if _WHOLE_DISPLAY.fullmatch(latex) else f"\\[{latex}\\]\n\n"
            case "link" if re.match("https?://|mailto:", address := str(node.attrs["href"])):
                target = re.sub("[#%&]", r"\\\g<0>", address)
                return f"\\href{{{target}}}{{{self.inside(node)}}}"
            case "ordered_list":
                skipped = int(node.attrs.get("start", 1)) - 1
                counter = f"\\setcounter{{enumi}}{{{skipped}}}\n" if skipped else ""
                return f"\\begin{{enumerate}}\n{counter}{self.inside(node)}\\end{{enumerate}}\n\n"
            case "image":
                return self._image(str(node.attrs["src"]), node.content)
            case "table":
                rows = [
                    [self.render(cell) for cell in row.children]
                    for part in node.children
                    for row in part.children
                ]
                lines = "".join(" & ".join(row) + " \\\\ \\hline\n" for row in rows)
                return f"\\begin{{tabular}}{{|{'l|' * len(rows[0])}}} \\hline\n{lines}\\end{{tabular}}\n\n"
        before, after = _AROUND.get(node.type, ("", ""))
        return before + self.inside(node) + after

    def _image(self, name: str, description: str) -> str:
        if name in self.pictures:
            return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}"
        self.notes.append(f"Not copied: the picture {name}. LaTeX needs it as PNG or JPEG.")
        return f"[{escaped(description)}]"


def _listing(text: str) -> str:
    if text.isascii() and r"\end{verbatim}" not in text:
        return f"\\begin{{verbatim}}\n{text}\\end{{verbatim}}\n\n"
    lines = (f"\\mbox{{\\texttt{{{escaped(line).replace(' ', '~')}}}}}" for line in text.splitlines())
    return "\\noindent " + "\\newline\n".join(lines) + "\n\n"

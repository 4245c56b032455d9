"""A statement as the body of a LaTeX document."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from judge.model.problem import Statement

PICTURES = (".png", ".jpg", ".jpeg")

_SPECIAL = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
# What goes before and after a node's children.
_AROUND = {
    "paragraph": ("", "\n\n"),
    "heading": (r"\section*{", "}\n\n"),
    "strong": (r"\textbf{", "}"),
    "em": (r"\emph{", "}"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "list_item": (r"\item{} ", ""),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\newline\n", ""),
}


def escaped(text: str) -> str:
    return re.sub(r"[\\~^#$%&_{}]", lambda found: _SPECIAL.get(found[0], f"\\{found[0]}"), text)


def statement(given: Statement, title: str, pictures: Collection[str], notes: list[str]) -> str:
    if given.markup == "latex":
        body = given.text
    elif given.markup == "markdown":
        parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin)
        nodes = SyntaxTreeNode(parser.parse(given.text)).children
        if nodes and nodes[0].tag == "h1":
            title = "".join(node.content for node in nodes.pop(0).children)
        body = "".join(map(_Renderer(pictures, notes).render, nodes))
    else:
        body = escaped(re.sub(r"<[^<>]*>", "", given.text) if given.markup == "html" else given.text)
    name = "" if r"\problemname" in body else f"\\problemname{{{escaped(title)}}}\n\n"
    return f"{name}{body.strip()}\n"


@dataclass(frozen=True)
class _Renderer:
    pictures: Collection[str]
    notes: list[str]

    def render(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return escaped(node.content)
            case "code_inline":
                return f"\\texttt{{{escaped(node.content)}}}"
            case "fence" | "code_block":
                return f"\\begin{{verbatim}}\n{node.content}\\end{{verbatim}}\n\n"
            case "math_inline":
                return f"${node.content}$"
            case "math_block" | "math_block_label":
                return f"\\[{node.content}\\]\n\n"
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
        return before + "".join(map(self.render, node.children)) + after

    def _image(self, name: str, description: str) -> str:
        if name in self.pictures:
            return f"\\includegraphics[width=0.6\\textwidth]{{{name}}}"
        self.notes.append(f"Not copied: the picture {name}. LaTeX needs it as PNG or JPEG.")
        return f"[{escaped(description)}]"

"""LaTeX formulas as MathML, which browsers typeset with no script or font of ours."""

import re
from contextlib import suppress
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "linethickness", "notation", "columnalign"),
    *("accent", "accentunder", "fence", "form", "separator", "stretchy", "movablelimits", "largeop"),
    *("lspace", "rspace", "minsize", "maxsize", "width", "height", "depth"),
}
MAX_FORMULA = 10_000  # characters; the converter can take quadratic time
# \(x\) and \[x\]. The search for the end stops at the next start, so that unclosed ones take linear time.
BRACKETED_FORMULA = (
    r"\\\((?P<parenthesised>(?:[^\\]|\\[^()])++)\\\)|\\\[(?P<bracketed>(?:[^\\]|\\[^][])++)\\\]"
)
_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]+;")


def _serialise(element: Element) -> str:
    """latex2mathml's own serialiser unescapes everything, so `\\text{<script>}` would come out as a tag."""
    text = _REFERENCE.sub(lambda reference: unescape(reference[0]), element.text or "")
    tag = element.tag if element.tag in TAGS else "mrow"
    attributes = {name: value for name, value in element.attrib.items() if name in ATTRIBUTES}
    if tag == "mo" and len(text) == 1 and text in "()[]{}|" and "fence" not in attributes:
        attributes.setdefault("stretchy", "false")  # as in TeX, only \left and \right grow
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{escape(text)}{''.join(map(_serialise, element))}</{tag}>"


def _fence_matrices(root: Element) -> Element:
    """The converter writes a matrix's brackets as ordinary ones, which would stay one line high."""
    for parent in list(root.iter()):
        for index in reversed(range(len(parent) - 2)):
            parts = parent[index : index + 3]
            if [part.tag for part in parts] == ["mo", "mtable", "mo"]:
                brackets = "".join(unescape(part.text or "") for part in parts[::2])
                if brackets in ("()", "[]", "{}", "||"):
                    for bracket in parts[::2]:
                        bracket.set("fence", "true")
                    row = Element("mrow")
                    row.extend(parts)
                    parent[index : index + 3] = [row]
    return root


def formula(latex: str, *, block: bool = False) -> str:
    """A formula that cannot be converted is shown as it was typed."""
    if len(latex) <= MAX_FORMULA:
        with suppress(Exception):  # the converter's errors have no common base, and some are built-in ones
            return _serialise(
                _fence_matrices(convert_to_element(latex, display="block" if block else "inline"))
            )
    return f"<code>{escape(latex)}</code>"

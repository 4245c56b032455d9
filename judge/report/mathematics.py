"""LaTeX formulas as MathML, which browsers typeset with no script or font of ours."""

import re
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


def formula(latex: str, *, block: bool = False) -> str:
    """A formula that cannot be converted is shown as it was typed."""
    try:
        return _serialise(convert_to_element(latex, display="block" if block else "inline"))
    except Exception:  # the converter has no common base for its errors, and also raises built-in ones
        return f"<code>{escape(latex)}</code>"

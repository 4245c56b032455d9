"""Pictures as data URLs.

An SVG is shown through <img>, where a browser runs no script and fetches nothing. It is rebuilt from
a list of allowed parts as well, since anyone can open an image in a tab of its own.
"""

import base64
import functools
import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from defusedxml import ElementTree

MAX_SVG_BYTES = 1 << 20
_MAX_DEPTH = 64
_SVG = "http://www.w3.org/2000/svg"

_ELEMENTS = re.compile(
    "svg|g|defs|symbol|use|title|desc|style|path|rect|circle|ellipse|line|polyline|polygon|text|tspan"
    "|textPath|marker|pattern|clipPath|mask|linearGradient|radialGradient|stop"
)
_ATTRIBUTES = re.compile(
    "id|class|style|d|points|[cdfr]?[xy]|[xy][12]|r|width|height|viewBox|preserveAspectRatio|transform"
    "|color|opacity|display|visibility|overflow|offset|orient|rotate|ref[XY]|mask|pathLength|textLength"
    "|lengthAdjust|startOffset|spreadMethod|vector-effect|paint-order|shape-rendering"
    "|(fill|stroke|font|text|stop|clip|marker)(-[a-z]+)?|(dominant|alignment)-baseline|baseline-shift"
    "|(letter|word)-spacing|marker(Width|Height|Units)"
    "|(gradient|pattern|clipPath|mask)(Units|ContentUnits|Transform)"
)
# Style may name a part of the same picture and nothing else. A backslash could disguise any of these.
_REACHES_OUT = re.compile(r"""url\((?!\s*["']?#)|@import|image-set|image\(|src\(|\\""", re.IGNORECASE)
_RASTER = (
    (rb"\x89PNG", "png"),
    (rb"\xff\xd8\xff", "jpeg"),
    (rb"GIF8", "gif"),
    (rb"RIFF....WEBP", "webp"),
)


@dataclass(frozen=True)
class Figure:
    url: str
    title: str


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _copy(source: Element, target: Element, depth: int) -> None:
    for qualified, value in source.attrib.items():
        name = _local(qualified)
        is_reference = name == "href" and value.startswith("#")
        if is_reference or (_ATTRIBUTES.fullmatch(name) and not _REACHES_OUT.search(value)):
            target.set(name, value)
    if target.tag == "style":
        target.text = "" if _REACHES_OUT.search(source.text or "") else source.text
        return
    target.text = source.text
    for child in source:
        tag = "g" if _local(child.tag) == "a" else _local(child.tag)
        if depth < _MAX_DEPTH and _ELEMENTS.fullmatch(tag):
            copy = SubElement(target, tag)
            copy.tail = child.tail
            _copy(child, copy, depth + 1)


def sanitise_svg(svg: str | bytes) -> Element | None:
    """The picture's shapes and text alone, or None if it is not a well-formed SVG of a bearable size."""
    if len(svg) > MAX_SVG_BYTES:
        return None
    try:
        source = ElementTree.fromstring(svg.strip())
    # defusedxml 0.7.0 raises its own copy of ParseError. The others: entities, and unknown encodings.
    except (SyntaxError, ValueError, LookupError):
        return None
    if _local(source.tag) != "svg":
        return None
    root = Element("svg", xmlns=_SVG)
    _copy(source, root, 0)
    return root


def _url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


@functools.lru_cache(maxsize=64)
def figure(svg: str | bytes) -> Figure | None:
    root = sanitise_svg(svg)
    if root is None:
        return None
    return Figure(_url("svg+xml", tostring(root, "unicode").encode()), root.findtext("title") or "")


def image_url(data: bytes) -> str | None:
    """Goes by the contents, whatever the file is called."""
    for magic, kind in _RASTER:
        if re.match(magic, data, re.DOTALL):
            return _url(kind, data)
    drawn = figure(data)
    return drawn.url if drawn else None

"""A problem's statement as safe HTML that carries its own pictures."""

import posixpath
import re
from collections.abc import Sequence
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

import nh3
from markupsafe import Markup

from judge.base.markdown import statement_parser
from judge.base.text import visible
from judge.model.problem import Statement
from judge.model.results import Image
from judge.report import latex, mathematics
from judge.report.pictures import image_url

_TAGS = mathematics.TAGS | {
    *("p", "div", "span", "br", "hr", "blockquote", "pre", "code", "kbd", "samp", "var", "tt", "a", "img"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd", "figure", "figcaption"),
    *("em", "strong", "b", "i", "u", "s", "sub", "sup", "table", "thead", "tbody", "tr", "th", "td"),
}
_ATTRIBUTES = {
    **dict.fromkeys(mathematics.TAGS, mathematics.ATTRIBUTES),
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
# These match only what the sanitiser has written, where every attribute is quoted.
_TAG = re.compile(r'<(/?)([a-z0-9]+)((?: [a-z]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r'([a-z]+)="([^"]*)"')
# Polygon's pages write $$$x$$$ and $$$$$$x$$$$$$.
_HTML_FORMULA = re.compile(
    r"(?P<fence>\${6}|\${1,3})(?P<dollars>[^$<]+)(?P=fence)|(?P<backslashes>\\\\)|"
    + mathematics.BRACKETED_FORMULA
)


def _markdown(text: str) -> str:
    def render(content: str, options: dict[str, Any]) -> str:
        return mathematics.formula(content, block=options["display_mode"])

    html: str = statement_parser(render).render(text)
    return html


def _html(text: str) -> str:
    def render(match: re.Match[str]) -> str:
        if match["backslashes"]:
            return match[0]
        block = bool(match["bracketed"]) or len(match["fence"] or "") in (2, 6)
        return mathematics.formula(
            unescape(match["dollars"] or match["parenthesised"] or match["bracketed"]), block=block
        )

    parts = re.split(r"(<pre>.*?</pre>|<code>.*?</code>|<[^>]*>)", _sanitise(text), flags=re.DOTALL)
    parts[::2] = [_HTML_FORMULA.sub(render, part) for part in parts[::2]]
    return "".join(parts)


def _sanitise(html: str) -> str:
    def keep(tag: str, name: str, value: str) -> str | None:
        # A relative link would point into a problem's folder, which the report does not have.
        return None if name == "href" and not re.match(r"https?://|mailto:", value) else value

    return nh3.clean(
        html,
        tags=_TAGS,
        clean_content_tags={"script", "style", "title"},
        attributes={"*": set(), **_ATTRIBUTES},
        attribute_filter=keep,
        url_schemes={"http", "https", "mailto", "data"},
    )


def _find_picture(source: str, images: Sequence[Image]) -> str | None:
    if re.fullmatch(r"data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+", source):
        return source
    if "//" in source:
        return None
    path = posixpath.normpath(unquote(source))
    named = [image for image in images if image.name == path]
    # Packages keep pictures beside the statement, and LaTeX names them without the extension.
    wanted = posixpath.basename(path)
    for image in images:
        base = posixpath.basename(image.name)
        if wanted in (base, posixpath.splitext(base)[0]):
            named.append(image)
    return next(filter(None, (image_url(image.data) for image in named)), None)


def _picture(attributes: str, images: Sequence[Image]) -> str:
    given = {name: unescape(value) for name, value in _ATTRIBUTE.findall(attributes)}
    source = given.get("src", "")
    description = escape(given.get("alt") or source[:100])
    if url := _find_picture(source, images):
        return f'<img src="{url}" alt="{description}">'
    return f'<span class="missing">Picture not available: {description}</span>'


def render(statement: Statement, images: Sequence[Image]) -> Markup:
    text = visible(statement.text.replace("\r\n", "\n").removeprefix("\ufeff"))
    if statement.markup == "text":
        return Markup('<pre class="prose">{}</pre>').format(text)
    html = {"markdown": _markdown, "latex": latex.to_html, "html": _html}[statement.markup](text)

    def finish(tag: re.Match[str]) -> str:
        closing, name, attributes = tag.groups()
        if name == "img":
            return _picture(attributes, images)
        if re.fullmatch("h[1-6]", name):  # below the page's own headings
            return f"<{closing}h{min(int(name[1]) + 2, 6)}>"
        return tag[0]

    return Markup(_TAG.sub(finish, _sanitise(html)))

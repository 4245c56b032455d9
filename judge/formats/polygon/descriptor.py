"""problem.xml, with the line of each element for messages."""

from dataclasses import dataclass, field
from fractions import Fraction
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException, sax

from judge.base.errors import UserError, unsupported
from judge.base.yamlnode import parse_number
from judge.formats.foreign.package import Package

_MAX_BYTES = 16 << 20


@dataclass
class Element:
    tag: str
    where: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)  # of its text

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def all(self, path: str) -> list["Element"]:
        found = [self]
        for tag in path.split("/"):
            found = [child for parent in found for child in parent.children if child.tag == tag]
        return found

    def one(self, path: str) -> "Element":
        if not (found := self.all(path)):
            raise self.error(f"<{self.tag}> has no <{path}>. Download the package from Polygon again.")
        return found[0]

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def number(self, attribute: str = "") -> Fraction:
        """An attribute, which is 0 if absent; or else the element's text."""
        number = parse_number(self.get(attribute) or "0" if attribute else self.text)
        if number is None or number < 0 or not (attribute or number):
            raise self.error(
                f"{attribute or self.tag} must be a number {'from 0 up' if attribute else 'above 0'}."
            )
        return number

    def error(self, message: str) -> UserError:
        return UserError(f"{self.where}: {message}")

    def refuse(self, feature: str, fix: str = "") -> UserError:
        return self.error(unsupported(feature, fix))


class _Builder(ContentHandler):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.open = [Element("the file", name)]

    def setDocumentLocator(self, locator: Locator) -> None:
        self.locator = locator

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        element = Element(name, f"{self.name}:{self.locator.getLineNumber()}", dict(attrs.items()))
        self.open[-1].children.append(element)
        self.open.append(element)

    def characters(self, content: str) -> None:
        self.open[-1].pieces.append(content.strip())

    def endElement(self, name: str) -> None:
        self.open.pop()


def read(package: Package) -> Element:
    name, data = package.where("problem.xml"), package.read("problem.xml")
    if len(data) > _MAX_BYTES:
        raise UserError(f"{name}: larger than {_MAX_BYTES >> 20} MB, the limit for this file.")
    builder = _Builder(name)
    try:
        sax.parseString(data, builder)
    except SAXParseException as error:
        raise UserError(f"{name}:{error.getLineNumber()}: not valid XML ({error.getMessage()}).") from None
    except (DefusedXmlException, LookupError, ValueError):
        raise UserError(
            f"{name}: declares entities or an unknown encoding. Save it as plain UTF-8."
        ) from None
    return builder.open[0].one("problem")

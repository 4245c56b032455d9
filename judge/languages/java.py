"""Java ties file names to class names. Students' files seldom keep to that, so we rename them."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?', re.S
)
_BRACE_OR_PUBLIC_TYPE = re.compile(
    r"[{}]|\bpublic\s+(?:(?:final|abstract|strictfp|sealed|non-sealed)\s+)*(?:class|interface|enum|record)\s+([\w$]+)"
)
_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_PACKAGE = re.compile(r"\bpackage\s+([\w$. ]{1,400});")
_IMPORT = re.compile(r"\bimport\s+(?:static\s+)?([\w$.]+)")
_MAIN_NAME = b"\x01\x00\x04main"  # constants as a class file holds them
_MAIN_TYPE = b"([Ljava/lang/String;)V"


def code_of(text: str) -> str:
    """With spaces for its comments and strings, so that everything keeps its place."""
    return _NOT_CODE.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)


def package_of(text: str) -> str:
    found = _PACKAGE.search(code_of(text))
    return re.sub(r"\s", "", found[1]) if found else ""


def in_package(text: str, package: str) -> str:
    """The source moved to another package. Its lines keep their numbers."""
    found = _PACKAGE.search(code_of(text))
    start, end = found.span() if found else (0, 0)
    return text[:start] + (f"package {package}; " if package else "") + text[end:]


def imports_of(text: str) -> list[str]:
    return _IMPORT.findall(code_of(text))


def file_name(name: str, source: bytes) -> str:
    """The name that javac wants for this source."""
    path = PurePosixPath(name)
    depth = 0
    for match in _BRACE_OR_PUBLIC_TYPE.finditer(_NOT_CODE.sub(" ", source.decode(errors="replace"))):
        if match[1] and depth == 0:
            return str(path.with_name(f"{match[1][:100]}.java"))
        depth += (match[0] == "{") - (match[0] == "}")
    return str(path.with_suffix(".java"))


def main_class(classes: Mapping[str, bytes], entry: str, text: bytes) -> str | None:
    """The compiled class to start, with its package. Those from the entry file, `text`, come first."""
    source = PurePosixPath(entry)
    # `java File.java` starts the first class.
    first = _TYPE.search(_NOT_CODE.sub(" ", text.decode(errors="replace")))

    def preference(name: str) -> tuple[bool, ...]:
        stem = PurePosixPath(name).stem
        data = classes[name]
        return (
            source.name.encode() not in data,
            _MAIN_TYPE not in data,
            stem != source.stem,
            stem != "Main",
            "$" in stem,
            not first or stem != first[1],
        )

    startable = sorted(name for name, data in classes.items() if _MAIN_NAME in data)
    return min(startable, key=preference).removesuffix(".class").replace("/", ".") if startable else None

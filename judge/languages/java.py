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
_MAIN_NAME = b"\x01\x00\x04main"  # constants as a class file holds them
_MAIN_TYPE = b"([Ljava/lang/String;)V"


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

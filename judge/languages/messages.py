"""Reading what a compiler said."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

# As GCC and Clang print them, with the source that they quote below.
_NO_ERROR = re.compile(r"(?m)^(?:\S.*:\d+: (?:warning|note): .*|(?=.*:$)\S.*: (?:In|At) .+)\n(?:[ \t].*\n)*")
_FIRST_NAME = re.compile(
    r"(?:error: [^'\u2018\n]*|undefined reference to )['`\u2018]"
    r"(?:(?:class|struct|const) )?(?:std::)?(?:__cxx11::)?(\w+)"
)


def errors_in(output: str) -> str:
    return _NO_ERROR.sub("", output + "\n")


def names_in(errors: str) -> list[str]:
    """The first name that each error quotes. Where something is not declared, that is its name."""
    return _FIRST_NAME.findall(errors)


def among(names: Iterable[str], patterns: str) -> list[str]:
    """`patterns` are separated by spaces."""
    return sorted({name for name in names if re.fullmatch("|".join(patterns.split()), name)})


@dataclass(frozen=True, slots=True)
class Sign:
    """Patterns on a failure's errors and on the program's source. Both must be found."""

    error: str = ""
    source: str = ""

    def shows(self, errors: str, source: str) -> bool:
        return bool(re.search(self.error, errors) and re.search(self.source, source))

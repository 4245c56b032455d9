"""The other ways to build a source that does not compile as usual, chosen by the compiler's errors."""

import functools
import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from posixpath import basename

from judge.base import yamlfile
from judge.languages.definition import Language
from judge.languages.messages import Sign, among, errors_in, names_in

_PRELUDE = ".renamed.h"
_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*[<"]([\w./+-]{1,80})[>"]')
_CLASH = re.compile(
    r"error: (.*(?:is ambiguous|redeclared as|conflicting (?:types|declaration)|ambiguating|redefinition of"
    r"|follows non-static|declared .extern. and later).*)"
)
# The name in a quoted declaration, such as 'std::string y1 [3]' or 'int gcd(int, int)'.
_DECLARED = re.compile(r"['\u2018][^'\u2019(\[]*?\b(\w+) ?['\u2019(\[]")


@dataclass(frozen=True, slots=True)
class _Fallbacks:
    """An entry of fallbacks.yaml."""

    dialects: dict[str, Sign] = field(default_factory=dict)
    flags: dict[str, Sign] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    renamed: tuple[str, ...] = ()


@functools.cache
def _fallbacks() -> dict[str, _Fallbacks]:
    return yamlfile.load(Path(__file__).with_name("fallbacks.yaml")).validate(dict[str, _Fallbacks])


def _clashing(errors: str) -> set[str]:
    return {declared[1] for line in _CLASH.findall(errors) if (declared := _DECLARED.search(line))}


@dataclass(frozen=True, slots=True)
class Dialect:
    usual: str
    standard: str  # in place of the usual one
    flags: tuple[str, ...] = ()
    renamed: tuple[str, ...] = ()

    def command(self, template: str) -> str:
        prelude = [f"-include {_PRELUDE}"] if self.renamed else []
        return " ".join([template.replace(self.usual, self.standard), *self.flags, *prelude])

    def prelude(self, source: str, files: Iterable[str]) -> dict[str, bytes]:
        """The library's headers are read first, so that the macros rename only the program's own names."""
        own = set(map(basename, files))
        headers = [name for name in dict.fromkeys(_INCLUDE.findall(source)) if basename(name) not in own]
        lines = [f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in headers]
        lines += [f"#define {name} {name}_renamed\n" for name in self.renamed]
        return {_PRELUDE: "".join(lines).encode()} if self.renamed else {}

    def __str__(self) -> str:
        flags = " ".join([self.standard] * (self.standard != self.usual) + [*self.flags])
        renamed = f"its own {', '.join(self.renamed)} renamed" if self.renamed else ""
        changes = " and ".join(filter(None, (flags, renamed)))
        alone = " alone" * (self.standard == self.usual)
        return f"Built with {changes}, as it does not compile with {self.usual}{alone}."


def others(language: Language, source: str, output: str) -> Generator[Dialect, str, None]:
    """`output` is that of the usual command. Send what the compiler says of each dialect that fails too."""
    usual, *listed = language.dialects
    table = _fallbacks().get(language.base_id, _Fallbacks()) if language.fallbacks else _Fallbacks()
    included = set(_INCLUDE.findall(source))
    # One library declares their names by the way, and another does not.
    omitted = {key: names for key, names in table.headers.items() if not included & {key, language.header}}

    def with_flags(dialect: Dialect, errors: str) -> Generator[Dialect, str, tuple[Dialect, str]]:
        """Add flags for as long as the errors call for new ones."""
        while True:
            missing = set(names_in(errors)) - _clashing(errors)
            wanted = [flag for flag, sign in table.flags.items() if sign.shows(errors, source)]
            wanted += [f"-include {header}" for header, names in omitted.items() if among(missing, names)]
            if not (new := [flag for flag in wanted if flag not in dialect.flags]):
                return dialect, errors
            dialect = replace(dialect, flags=(*dialect.flags, *new))
            errors = errors_in((yield dialect))

    first, first_errors = yield from with_flags(Dialect(usual, usual), errors_in(output))
    errors = first_errors
    for standard, sign in (dict.fromkeys(listed, Sign()) | table.dialects).items():
        if sign.shows(first_errors, source) and sign.shows(errors, source):
            dialect = replace(first, standard=standard)
            _, errors = yield from with_flags(dialect, errors_in((yield dialect)))
    if renamed := among(_clashing(first_errors), " ".join([*table.renamed, *omitted.values()])):
        dialect = replace(first, renamed=tuple(renamed))
        yield from with_flags(dialect, errors_in((yield dialect)))

"""Test classes and methods as a source file shows them, in any language."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    file: str
    start: int  # offsets in the file's text, from its first decorator or annotation
    end: int
    is_disabled: bool = False


@dataclass(slots=True)
class TestClass:
    __test__ = False

    path: tuple[str, ...]  # its outer classes and its name; empty for a module's own functions
    bases: tuple[str, ...] = ()
    is_collected: bool = True  # False: its methods count only in classes that inherit them
    is_disabled: bool = False
    methods: list[Method] = field(default_factory=list)


def ancestry(of: TestClass, by_name: Mapping[str, TestClass]) -> list[TestClass]:
    """The class, and then those that it inherits from, as far as the teacher's files hold them."""
    found, seen = [of], {id(of)}
    for each in found:
        for base in filter(None, map(by_name.get, each.bases)):
            if id(base) not in seen:
                seen.add(id(base))
                found.append(base)
    return found


def methods_of(
    classes: list[TestClass], by_name: Mapping[str, TestClass]
) -> Iterator[tuple[str, Method, bool]]:
    """Each test that these classes run: its id, its method, and whether it is disabled."""
    for each in classes:
        if each.is_collected:
            inherited = {m.name: m for owner in reversed(ancestry(each, by_name)) for m in owner.methods}
            for name, method in inherited.items():
                yield "::".join((*each.path, name)), method, each.is_disabled or method.is_disabled

"""The machines that cached results came from, so that a later report can still describe them."""

import itertools
from collections.abc import Container, Iterable
from dataclasses import replace

from judge.model.results import MachineInfo
from judge.store import Store


class Register:
    def __init__(self, store: Store, local: MachineInfo) -> None:
        self._journal = store.journal("machines")
        self._local = local

    def find(self, name: str) -> MachineInfo | None:
        return (
            self._local if name == self._local.name else self._journal.get(name.encode().hex(), MachineInfo)
        )

    def enter(self, info: MachineInfo, taken: Container[str]) -> MachineInfo:
        """Host names repeat, so one that already stands for another CPU or sandbox gets a number."""
        names = itertools.chain([info.name], (f"{info.name} ({number})" for number in itertools.count(2)))
        while True:
            name = next(names)
            known = self.find(name) or info
            if name not in taken and (known.cpu, known.sandbox) == (info.cpu, info.sandbox):
                break
        named = replace(info, name=name)
        if self.find(name) != named:
            self._journal.put(name.encode().hex(), named)
        return named

    def describe(self, names: Iterable[str]) -> list[MachineInfo]:
        return [info for info in map(self.find, sorted(names)) if info]

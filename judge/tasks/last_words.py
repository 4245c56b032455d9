"""What a language's runtime tells of a run on standard error, and not in the exit status."""

import re
from collections.abc import Callable
from dataclasses import replace

from judge.languages import Language
from judge.languages.crashes import read_crash
from judge.model.facts import Facts
from judge.sandbox import Capture

_HEAD_BYTES = 8 * 1024
_TAIL_BYTES = 128 * 1024  # Java prints 1,024 frames of a stack that overflowed


def with_last_words(
    facts: Facts, language: Language, stderr: Capture, readable: Callable[[bytes], str]
) -> Facts:
    failed = facts.exit_code != 0
    if not (language.thread_died or failed) or not stderr.size():
        return facts
    head = stderr.head(_HEAD_BYTES) + b"\n" if stderr.size() > _TAIL_BYTES else b""
    said = readable(head + stderr.tail(_TAIL_BYTES))
    facts = replace(facts, crash=read_crash(language.base_id, said))

    def says(pattern: str) -> bool:
        return bool(pattern and re.search(pattern, said))

    if says(language.thread_died):
        facts = replace(facts, thread_died="memory" if says(language.out_of_memory) else "exception")
    if not failed:
        return facts
    return replace(facts, out_of_memory=says(language.out_of_memory), uncaught=says(language.uncaught))

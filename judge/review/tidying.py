"""Ways to take prompts and debug text out of an output.

None of them looks for the right answer in the output, or a program that prints every number would
pass. They know only which words and signs the problem's answers use, and how many lines one has.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

# A word or a sign, unless it is part of a number such as -1.5e3.
_ATOM = re.compile(rb"(?!(?<=[0-9])[eE][-+]?[0-9])[A-Za-z\x80-\xff]+|(?![-+.][0-9])[^\sA-Za-z0-9\x80-\xff]")
# `Enter item 3: `, from its first word to its sign.
_PROMPT = re.compile(rb"[A-Za-z\x80-\xff][^:?>]{0,120}[:?>]+")

Vocabulary = frozenset[bytes]


def vocabulary(answers: Iterable[bytes]) -> Vocabulary:
    return frozenset(atom for answer in answers for atom in _ATOM.findall(answer.lower()))


def _is_noisy(text: bytes, known: Vocabulary) -> bool:
    return not known.issuperset(_ATOM.findall(text.lower()))


def _without_words(line: bytes, known: Vocabulary) -> bytes:
    return _ATOM.sub(lambda match: match[0] if match[0].lower() in known else b" ", line)


def _without_prompts(line: bytes, known: Vocabulary) -> bytes:
    return _PROMPT.sub(lambda match: b" " if _is_noisy(match[0], known) else match[0], line)


def _if_quiet(line: bytes, known: Vocabulary) -> bytes:
    return b"" if _is_noisy(line, known) else line


@dataclass(frozen=True, slots=True)
class Cleanup:
    name: str  # completes "without ..."
    steps: tuple[Callable[[bytes, Vocabulary], bytes], ...] = ()  # for each line with foreign text
    keep: int = 0  # as many lines as the answer has: 1 from the start, -1 from the end

    def apply(self, output: bytes, answer: bytes, known: Vocabulary) -> bytes:
        lines = output.splitlines()
        tidied = lines
        if self.steps and _is_noisy(output, known):
            tidied = []
            for line in lines:
                if not _is_noisy(line, known):
                    tidied.append(line)
                    continue
                for step in self.steps:
                    line = step(line, known)
                tidied += [b" ".join(line.split())] if line.strip() else []
        if self.keep:
            filled = [line for line in tidied if line.strip()]
            wanted = sum(bool(line.strip()) for line in answer.splitlines())
            if 0 < wanted < len(filled):
                tidied = filled[:wanted] if self.keep > 0 else filled[-wanted:]
        return output if tidied == lines else b"".join(line + b"\n" for line in tidied)


AS_IT_IS = Cleanup("")

# The mildest first: it wins a tie.
CLEANUPS = (
    AS_IT_IS,
    Cleanup("its prompts and labels", (_without_words,)),
    Cleanup("its prompts and labels", (_without_prompts, _without_words)),
    Cleanup("its lines of other text", (_if_quiet,)),
    Cleanup("its prompts and its lines of other text", (_without_prompts, _if_quiet)),
    Cleanup("the lines before the answer", (_without_words,), keep=-1),
    Cleanup("the lines after the answer", (_without_words,), keep=1),
)

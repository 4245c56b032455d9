"""Ways to take prompts and debug text out of an output, for `ignore_prompts` and for review.

None of them looks for the right answer in the output, or a program that prints every number would
pass. They know only which words and signs the problem's answers use, and how many lines one has.
"""

import io
import os
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import BinaryIO

from judge.checkers.comparing import compare
from judge.model.job import MIB, Comparison, Digest, Judgement, Verdict

MAX_OUTPUT_BYTES = 16 * MIB  # tidying holds the output in memory
_PROMPT_BYTES = 256  # of the start of an answer, to find a shared prompt in

# A word or a sign, unless it is part of a number such as -1.5e3. It opens with a set of bytes, so that
# the search skips numbers quickly.
_ATOM = re.compile(
    rb"[^\s0-9](?!(?<=[0-9][eE])[-+]?[0-9]|(?<=[-+.])[0-9])(?:(?<=[A-Za-z\x80-\xff])[A-Za-z\x80-\xff]*)?"
)
# `Enter item 3: `, from its first word to its sign.
_PROMPT = re.compile(rb"[A-Za-z\x80-\xff][^:?>]{0,120}[:?>]+")

_GAP = b"\v"  # white space that marks where text was taken out
_SPACES = re.compile(rb"\s{2,}|\v")

_LETTER = re.compile(rb"[A-Za-z\x80-\xff]")
_ESCAPE = re.compile(rb"\\[a-z]|%[-+ #0-9.]*l*[a-z]")  # as in "\nTotal" or "%dcm"

_MINUS_MONEY = re.compile(r"-(?:\$|€|£)(?=[0-9])".encode())
# Without one of these, `not prime` would be the answer `prime`. `isn't` is read as three atoms.
_NEGATIONS = frozenset(
    """not no non never cannot isn isnt aren don doesn didn wasn won nicht kein pas não nao nie niet inte
    δεν όχι μη не нет""".encode().split()
)


def words_in(texts: Iterable[bytes]) -> frozenset[bytes]:
    return frozenset(atom for text in texts for atom in _ATOM.findall(text.lower()))


def source_words(sources: Iterable[bytes]) -> frozenset[bytes]:
    return words_in(form for source in sources for form in (source, _ESCAPE.sub(b" ", source)))


def shared_prompt(answers: Collection[bytes]) -> bytes:
    """The prompt that every answer starts with, as when they are saved runs of the teacher's program."""
    if len(set(answers)) < 2:  # one answer cannot tell a prompt from a result
        return b""
    columns = zip(*(answer[:_PROMPT_BYTES] for answer in answers), strict=False)
    start = bytes(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
    end = 0
    while (found := _PROMPT.match(start, end)) and _is_worded(found[0]):
        end = len(start) - len(start[found.end() :].lstrip())
    return start[:end]


def _is_worded(prompt: bytes) -> bool:
    """`Prime:`, `x >` and `Due at 10:` are more likely the start of a result."""
    text = prompt.rstrip(b":?> ")
    words = [atom for atom in _ATOM.findall(text) if _LETTER.match(atom)]
    return len(words) > 1 and b"\n" not in text and text[-1] not in b"-0123456789"


def _denies(output: bytes, answer: bytes) -> bool:
    """Whether the output starts with a negation that the answer lacks, as in `Is not prime: 7`."""
    printed, expected = (words_in([text[:_PROMPT_BYTES]]) for text in (output, answer))
    return bool((printed - expected) & {*_NEGATIONS, b"<"})


@dataclass(frozen=True, slots=True)
class Vocabulary:
    in_answers: frozenset[bytes]  # after `prompt`
    # If given, no other word is dropped: one that the program worked out is a wrong answer, not a label.
    in_source: frozenset[bytes] | None = None
    prompt: bytes = b""  # see `shared_prompt`

    @classmethod
    def of(
        cls, answers: Collection[Digest], read: Callable[[Digest, int], bytes], most: int = -1
    ) -> "Vocabulary":
        """From the first `most` bytes of each answer. Only one answer is in memory at a time."""
        prompt = shared_prompt([read(answer, _PROMPT_BYTES) for answer in answers])
        return cls(words_in(read(answer, most).removeprefix(prompt) for answer in answers), prompt=prompt)

    def to_bytes(self) -> bytes:
        return b" ".join(sorted(self.in_answers)) + b"\n" + self.prompt

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Vocabulary":
        words, _, prompt = stored.partition(b"\n")
        return cls(frozenset(words.split()), prompt=prompt)

    def is_foreign(self, atom: bytes) -> bool:
        if atom in self.in_answers:
            return False
        if self.in_source is None:
            return True
        return (atom in self.in_source and atom not in _NEGATIONS) or not _LETTER.match(atom)


def _is_noisy(text: bytes, known: Vocabulary) -> bool:
    return any(map(known.is_foreign, set(_ATOM.findall(text.lower()))))


def _without_words(line: bytes, known: Vocabulary) -> bytes:
    line = _MINUS_MONEY.sub(b"-", line) if known.is_foreign(b"$") else line
    return _ATOM.sub(lambda match: _GAP if known.is_foreign(match[0].lower()) else match[0], line)


def _without_prompts(line: bytes, known: Vocabulary) -> bytes:
    return _PROMPT.sub(lambda match: _GAP if _is_noisy(match[0], known) else match[0], line)


def _closed_up(line: bytes) -> bytes:
    """Each gap becomes one space. The line's other spacing stays, since the comparison may count it."""
    return _SPACES.sub(lambda match: b" " if _GAP in match[0] else match[0], line).strip()


def _if_quiet(line: bytes, known: Vocabulary) -> bytes:
    return b"" if _is_noisy(line, known) else line


@dataclass(frozen=True, slots=True)
class Cleanup:
    name: str  # completes "without ..."
    steps: tuple[Callable[[bytes, Vocabulary], bytes], ...] = ()  # for each line with foreign text
    keep: int = 0  # as many lines as the answer has: 1 from the start, -1 from the end
    swaps_prompt: bool = False  # the answers' own prompt takes the place of the program's
    respaces: bool = False  # an output with the answer's very words gets the answer's spacing

    def apply(self, output: bytes, answer: bytes, known: Vocabulary) -> bytes:
        if self.respaces:
            return answer if output != answer and output.split() == answer.split() else output
        if not self.swaps_prompt:
            if known.prompt:
                known = replace(known, in_answers=known.in_answers | words_in([known.prompt]))
            return self._tidied(output, answer, known)
        if not answer.startswith(known.prompt) or _denies(output, answer):
            return output
        swapped = known.prompt + self._tidied(output.removeprefix(known.prompt), answer, known).lstrip()
        return output if swapped == output else swapped

    def _tidied(self, output: bytes, answer: bytes, known: Vocabulary) -> bytes:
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
                tidied += [_closed_up(line)] if line.strip() else []
        if self.keep:
            filled = [line for line in tidied if line.strip()]
            wanted = sum(bool(line.strip()) for line in answer.splitlines())
            if 0 < wanted < len(filled):
                tidied = filled[:wanted] if self.keep > 0 else filled[-wanted:]
        return output if tidied == lines else b"".join(line + b"\n" for line in tidied)


AS_IT_IS = Cleanup("")
RESPACED = Cleanup("its differences in spacing", respaces=True)

PROMPTS_AND_LABELS = (
    Cleanup("its prompts and labels", (_without_words,)),
    Cleanup("its prompts and labels", (_without_prompts, _without_words)),
)

# The mildest first: it wins a tie.
CLEANUPS = (
    AS_IT_IS,
    RESPACED,
    *PROMPTS_AND_LABELS,
    Cleanup("its lines of other text", (_if_quiet,)),
    Cleanup("its prompts and its lines of other text", (_without_prompts, _if_quiet)),
    Cleanup("the lines before the answer", (_without_words,), keep=-1),
    Cleanup("the lines after the answer", (_without_words,), keep=1),
)


def with_swaps(cleanups: Sequence[Cleanup], known: Vocabulary) -> list[Cleanup]:
    """Where the answers share a prompt, each cleanup is also tried with that in place of the program's."""
    swaps = [replace(each, swaps_prompt=True) for each in cleanups if known.prompt and each.steps]
    return [*cleanups, *swaps]


def compare_without(
    comparison: Comparison, output: BinaryIO, answer: bytes, known: Vocabulary
) -> Judgement | None:
    """The verdict on an output without its prompts and labels. None if it has none."""
    if output.seek(0, os.SEEK_END) > MAX_OUTPUT_BYTES:
        return None
    output.seek(0)
    printed, wrong = output.read(), None
    # Only a test that is not the problem's yet has new words.
    if new := words_in([answer.removeprefix(known.prompt)]) - known.in_answers:
        known = replace(known, in_answers=known.in_answers | new)
    for cleanup in with_swaps(PROMPTS_AND_LABELS, known):
        if (tidied := cleanup.apply(printed, answer, known)) is not printed:
            judgement = compare(comparison, io.BytesIO(tidied), io.BytesIO(answer))
            if judgement.verdict is Verdict.AC:
                return judgement
            wrong = replace(judgement, message=f"without {cleanup.name}, {judgement.message}")
    return wrong

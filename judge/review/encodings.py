"""A low score that a wrong guess of an encoding may have caused, with the score under a better one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from judge.base.encoding import CODE_PAGES, is_guess, stated_encoding
from judge.base.errors import UserError
from judge.base.text import excerpt
from judge.grading import Engine, Graded, evaluate
from judge.grading.legacy_text import prepare_in_utf8, program_encodings
from judge.model.job import Verdict
from judge.model.problem import Problem
from judge.model.results import Flag

# What else Windows saves as "ANSI", some of DOS and Unix, and UTF-8 for a file with one stray byte.
_ENCODINGS = (
    *(*CODE_PAGES, "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "gb18030", "big5hkscs", "cp932", "cp949"),
    *("cp866", "koi8-r", "cp737", "utf-8"),
)
_TRIED = 2  # encodings for one guess; each costs a build and a run of the tests
_SAMPLE_BYTES = 16_384
_SAMPLE_TESTS = 200


def _words(texts: Iterable[bytes]) -> bytes:
    """Split at spaces alone: in East Asian encodings, half of a character may be an ASCII sign."""
    words = (word for text in texts if b"\0" not in text and not text.isascii() for word in text.split())
    return b" ".join(word for word in words if not word.isascii())[:_SAMPLE_BYTES]


def _letters(data: bytes, encoding: str) -> set[str]:
    return set(re.findall(r"[^\0-\x7f\ufffd]", data.decode(encoding, "replace")))


def _likelier(legacy: bytes, guess: str, utf8: bytes, *, in_names: bool = False) -> list[str]:
    """Encodings that give more of the letters of the UTF-8 text, or fewer signs that no name may hold."""
    known = _letters(utf8, "utf-8")

    def merit(encoding: str) -> tuple[int, int]:
        letters = _letters(legacy, encoding)
        return len(letters & known), -sum(not each.isalpha() for each in letters) if in_names else 0

    if not is_guess(guess):
        return []
    better = [each for each in _ENCODINGS if merit(each) > merit(guess)]
    return sorted(better, key=merit, reverse=True)[:_TRIED]


def _shown(words: bytes, encodings: Iterable[str]) -> str:
    return "\n".join(f"As {each}: {excerpt(words.decode(each, 'replace'), 100)}" for each in encodings)


class _Check:
    """For the submissions to one problem."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine, self._problem = engine, problem
        self._converted = problem.conversion.encodings if problem.conversion else {}
        self._tests_guess = next(filter(is_guess, self._converted.values()), "")
        self._read_as: dict[str, Problem] = {}

    def _test_words(self, legacy: bool) -> bytes:
        conversion = self._problem.conversion
        saved = (conversion.as_saved or conversion.loaded) if conversion else self._problem
        cases = [test.case for test in saved.tests if (test.name in self._converted) == legacy]
        digests = filter(None, (each for case in cases[:_SAMPLE_TESTS] for each in (case.answer, case.input)))
        return _words(self._engine.store.read(digest, _SAMPLE_BYTES) for digest in digests)

    @cached_property
    def _legacy_tests(self) -> bytes:
        return self._test_words(legacy=True)

    @cached_property
    def _utf8_tests(self) -> bytes:
        return self._test_words(legacy=False)

    def _score(self, graded: Graded, encoding: str) -> float:
        """What it would earn with `encoding:` set so."""
        engine, problem = self._engine, self._problem
        with stated_encoding(encoding), suppress(UserError):  # the reference may fail on such tests
            if problem.conversion and encoding not in self._read_as:
                self._read_as[encoding] = prepare_in_utf8(engine, problem.conversion.loaded)
            (again,) = evaluate(engine, [(self._read_as.get(encoding, problem), graded.submission.program)])
            return float(again.score.points or 0)
        return 0

    def flag(self, graded: Graded, is_explained: bool) -> Flag | None:
        store, program, score = self._engine.store, graded.submission.program, graded.evaluation.score
        own = program_encodings(store, self._problem, program)
        if not own and not self._tests_guess:
            return None
        saved = {file.name: store.read(file.original or file.digest) for file in program.files}
        guess, words = next(iter(own.values()), ""), _words(saved[name] for name in own)
        others = _likelier(words, guess, self._utf8_tests, in_names=score.verdict is Verdict.CE)
        if self._tests_guess and is_guess(guess):  # one of the two guesses is likely right for both
            others += [self._tests_guess, guess] if guess != self._tests_guess else []
        elif self._tests_guess:
            printed = (outcome.output.encode() for outcome in score.outcomes.values())
            others += _likelier(self._legacy_tests, self._tests_guess, _words([*saved.values(), *printed]))
        scores = {each: self._score(graded, each) for each in dict.fromkeys(others)}
        best = max(scores, key=scores.__getitem__, default="")

        said = [f"The program is not saved as UTF-8, and was read as {guess}."] if own else []
        said += [f"The tests were read as {self._tests_guess}."] if self._tests_guess else []
        if best and scores[best] > (score.points or 0):
            said.append(
                f"The program would earn more with `encoding: {best}` in course.yaml. "
                "That setting applies to the whole class."
            )
            is_own = bool(words) and best != guess
            evidence = _shown(
                words if is_own else self._legacy_tests, (guess if is_own else self._tests_guess, best)
            )
            would_score = scores[best]
        elif words and not is_explained:
            said.append("If its letters look wrong, set `encoding:` in course.yaml.")
            evidence, would_score = _shown(words, [guess]), None
        else:
            return None
        author = graded.submission.author.id
        return Flag("encoding", self._problem.id, (author,), " ".join(said), evidence, "", would_score)


def doubtful_encodings(engine: Engine, graded: Sequence[Graded], explained: list[Flag]) -> Iterator[Flag]:
    """A score that has a flag already gets another only if an encoding is measured to help."""
    done = {(author, flag.problem) for flag in explained for author in flag.author_ids}
    checks = {
        id: _Check(engine, problem) for id, problem in {one.problem.id: one.problem for one in graded}.items()
    }
    for one in graded:
        points, problem = one.evaluation.score.points, one.problem
        is_low = points is not None and points < problem.max_score
        if is_low and (flag := checks[problem.id].flag(one, (one.submission.author.id, problem.id) in done)):
            yield flag

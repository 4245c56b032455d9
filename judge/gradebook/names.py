"""Comparing names as different systems spell them."""

import re
import unicodedata

from judge.model.submission import Author

# One spelling for each Greek sound, whichever way it was put into Latin letters.
_LATIN = str.maketrans(
    dict(zip("αβγδεζηικλμνξοπρστυφχω", "avgdeziiklmnxoprstifxo", strict=True)) | {"θ": "th", "ψ": "ps"}
)
_SOUNDS = (("ch", "x"), ("ks", "x"), ("ph", "f"), ("y", "i"), ("u", "i"), ("b", "v"), ("w", "o"))


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter) and letter not in "'’")
    return re.findall(r"[^\W_]+", bare)


def squashed(text: str) -> str:
    return "".join(words(text))


def phrases(listed: str) -> set[str]:
    return {squashed(phrase) for phrase in listed.split(",")}


def spellings(name: str) -> set[str]:
    """Two names that share one of these are the same name: in either order, or run together."""
    parts = words(name)[:8]
    turns = {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}
    return turns | {" ".join(sorted(parts))} if parts else set()


def _sounds(name: str) -> list[str]:
    text = " ".join(words(name)).translate(_LATIN)
    for spelling, sound in _SOUNDS:
        text = text.replace(spelling, sound)
    return text.split()


def agree(one: str, other: str) -> bool:
    """Whether one name holds all of the other. Classmates often share a first name or a syllable."""
    first, second = _sounds(one), _sounds(other)
    return any(
        all(part in "".join(whole) for part in parts if len(part) > 1)
        for parts, whole in ((first, second), (second, first))
    )


def resemble(one: str, other: str) -> bool:
    """False only for names with nothing in common, which one id cannot both belong to."""

    def within(parts: list[str], whole: list[str]) -> bool:
        return any(len(part) > 2 and part[:4] in "".join(whole) for part in parts)

    first, second = _sounds(one), _sounds(other)
    if not first or not second or set(first) & set(second):
        return True
    return within(first, second) or within(second, first)


def plain_name(author: Author) -> str:
    """Without the id that tells namesakes apart."""
    return author.name.removesuffix(f" ({author.id})")


def label(author: Author) -> str:
    return author.name if author.id == author.name else f"{plain_name(author)} ({author.id})"

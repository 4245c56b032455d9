"""File names for pages: readable, safe on every file system, and never the same for two things."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

FOLDERS = ("pages", "students")
_MAX_BYTES = 100
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # no such file can exist on Windows


def _slug(name: str) -> str:
    letters = "".join(
        char if char == "_" or unicodedata.category(char)[0] in "LMN" else " "
        for char in unicodedata.normalize("NFKC", name)
    )
    slug = "-".join(letters.split()).encode()[:_MAX_BYTES].decode(errors="ignore").rstrip("-")
    return f"{slug}_" if _DEVICE.fullmatch(slug) else slug or "unnamed"


def _folded(slug: str) -> str:
    return unicodedata.normalize("NFKD", slug.upper().casefold())


def page_names(names: Mapping[str, str]) -> dict[str, str]:
    """By id, a file name made from the name. All who would share one get a mark made from their id."""
    slugs = {key: _slug(name) for key, name in names.items()}
    uses = Counter(map(_folded, slugs.values()))
    for key, slug in slugs.items():
        if uses[_folded(slug)] > 1:
            # No slug holds a full stop, so a marked name cannot meet a plain one.
            slugs[key] += "." + hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:12]
    return {key: f"{slug}.html" for key, slug in slugs.items()}

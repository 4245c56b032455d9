"""Dates as learning platforms write them for people: `Sep 24, 2024 926 PM`, `Montag, 2. März 2026, 23:59`."""

import re
import unicodedata
from datetime import datetime

# How each month starts in English, Greek, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    "jan ιαν ene gen",
    "feb φεβ fev",
    "mar μαρ maa mrt",
    "apr απρ avr abr",
    "may μαι mai mag mei",
    "jun ιουν juin giu",
    "jul ιουλ juil lug",
    "aug αυγ aou ago",
    "sep σεπ set",
    "oct οκτ okt ott out",
    "nov νοε",
    "dec δεκ dez dic",
)
_DAY = r"(?:(?P<day>\d\d?)\.? (?:de )?(?P<month>[^\W\d]+)|(?P<month2>[^\W\d]+)\.? (?P<day2>\d\d?))[.,]*"
_DATE = re.compile(
    rf"(?:[^\d,]+, )?(?:{_DAY} (?:de )?(?P<year>\d{{4}})|(?P<iso>\d{{4}}-\d\d-\d\d)),? "
    r"(?P<hour>\d\d?) ?[:_.h]? ?(?P<minute>\d\d)(?: ?(?P<half>[apπμ])\.? ?[mμ]\.?)?"
)
# Finnish for November, which starts like March.
_FALSE_FRIENDS = ("marras",)


def _month(name: str) -> int:
    numbers = (n for n, starts in enumerate(_MONTHS, 1) if name.startswith(tuple(starts.split())))
    return 0 if name.startswith(_FALSE_FRIENDS) else next(numbers, 0)


def iso_date(text: str) -> str:
    """In ISO 8601, or else as it was. Numbers alone, as in 03/02/2026, do not say which is the month."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split())).casefold()
    found = _DATE.fullmatch("".join(each for each in letters if not unicodedata.combining(each)))
    if not found:
        return text
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] in "pμ") if hour <= 12 else hour
    parts = (
        found["iso"].split("-")
        if found["iso"]
        else (found["year"], _month(found["month"] or found["month2"]), found["day"] or found["day2"])
    )
    try:
        year, month, day = map(int, parts)
        return datetime(year, month, day, hour, int(found["minute"])).isoformat()
    except ValueError:
        return text


def moment(text: str) -> datetime | None:
    """None if it is not in ISO 8601."""
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return None

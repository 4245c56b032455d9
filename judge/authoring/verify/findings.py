"""What verifying a problem finds."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["ok", "note", "warning", "fault"]


@dataclass(frozen=True, slots=True)
class Finding:
    level: Level
    text: str
    detail: str = ""  # a program's own lines, shown below
    agrees: bool | None = None  # for a solution with a declared result: whether it got it

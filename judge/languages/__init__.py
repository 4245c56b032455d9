"""Languages as data: their definitions, their toolchains on this machine, and sources as programs."""

from judge.languages.definition import Language
from judge.languages.registry import Languages
from judge.languages.sources import MAX_SOURCE_BYTES, MAX_SOURCE_FILES, ProgramError

__all__ = ["MAX_SOURCE_BYTES", "MAX_SOURCE_FILES", "Language", "Languages", "ProgramError"]

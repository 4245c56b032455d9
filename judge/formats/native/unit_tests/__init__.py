"""The key `unit_tests`: which methods the teacher's files hold, and in which group each one counts."""

from judge.formats.native.unit_tests.grouping import load

__all__ = ["load"]

"""The cache: files by SHA-256, and journals of finished work. Deleting it loses nothing."""

from judge.store.files import MissingFile, Store
from judge.store.journal import Journal

__all__ = ["Journal", "MissingFile", "Store"]

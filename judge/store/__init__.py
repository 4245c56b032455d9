"""The cache: files by SHA-256, and journals of finished work. Deleting it loses nothing."""

from judge.store.files import MissingFile, Store, default_root
from judge.store.journal import Journal

__all__ = ["Journal", "MissingFile", "Store", "default_root"]

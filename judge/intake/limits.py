"""Limits on the size of a download and of one author's files. docs/submissions.md states these."""

from judge.base.archives import ArchiveLimits
from judge.model.job import MIB

MAX_FILE_BYTES = 64 * MIB  # any file that has to be read: an archive or an output
MAX_AUTHOR_BYTES = 256 * MIB  # all that is read or unpacked for one author
BYTES_PER_ENTRY = 4096  # what a listed name counts towards that: it takes memory too
MAX_AUTHOR_FILES = 1000  # clutter aside
MAX_NESTING = 3  # archives inside archives, below the download itself
MAX_DEPTH = 32  # folders

DOWNLOAD = ArchiveLimits(max_bytes=8192 * MIB, max_files=300_000, max_file_bytes=MAX_FILE_BYTES)
UPLOAD = ArchiveLimits(max_bytes=MAX_AUTHOR_BYTES, max_files=20_000, max_file_bytes=MAX_FILE_BYTES)

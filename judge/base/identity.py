"""Which code this is. Two checkouts may share a version number and still judge differently."""

import hashlib
import os

import judge

# Not an editor's backups, nor the compiled launcher, which differs between machines.
_SOURCES = (".py", ".yaml", ".c", ".h", ".java")


def code_identity() -> str:
    """The version, and a digest of every source, so that no moved file can drop out of the cache key."""
    package = os.path.dirname(judge.__file__)
    digest = hashlib.sha256()
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith(_SOURCES) and not name.startswith(".")):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                digest.update(b"%s\0%s\0" % (os.fsencode(name), file.read()))
    return f"{judge.__version__} (code {digest.hexdigest()[:10]})"

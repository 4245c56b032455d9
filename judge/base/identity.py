"""Which code this is. Two checkouts may share a version number and still judge differently."""

import hashlib
import os

import judge


def code_identity() -> str:
    """The version, and a digest of the whole package, so that no moved file can drop out of the cache key."""
    package = os.path.dirname(judge.__file__)
    digest = hashlib.sha256()
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        # The compiled launcher, which has no extension, differs between machines. Its sources count.
        for name in sorted(name for name in names if "." in name and not name.startswith(".")):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                digest.update(b"%s\0%s\0" % (os.fsencode(name), file.read()))
    return f"{judge.__version__} (code {digest.hexdigest()[:10]})"

"""Which grading code this is. Two checkouts may share a version number and still judge differently."""

import hashlib
import os

import judge

_DECIDE_RESULTS = (
    "base",
    "checkers",
    "executors",
    "kit",
    "languages",
    "model",
    "sandbox",
    "scoring",
    "store",
    "tasks",
)


def code_identity() -> str:
    """The version, and a digest of the code that turns a job into outcomes."""
    package = os.path.dirname(judge.__file__)
    digest = hashlib.sha256()
    for layer in _DECIDE_RESULTS:
        for folder, subfolders, names in os.walk(os.path.join(package, layer)):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(names):
                if name.endswith((".py", ".yaml", ".c", ".h")) and not name.startswith("."):
                    with open(os.path.join(folder, name), "rb") as file:
                        digest.update(b"%s\0%s\0" % (name.encode(), file.read()))
    return f"{judge.__version__} (code {digest.hexdigest()[:10]})"

"""Prints each dependency in pyproject.toml, pinned to its declared minimum."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
for requirement in (*project["dependencies"], *project["optional-dependencies"]["cluster"]):
    if ">=" not in requirement:
        sys.exit(f"pyproject.toml: {requirement} declares no minimum")
    print(requirement.replace(">=", "=="))

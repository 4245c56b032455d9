"""The recorded sets, and what it means for a file to agree with a recorded one."""

import json
import re
import tarfile
import zipfile
from pathlib import Path

import openpyxl

from tests.gradebook.samples import table

RELEASES = {
    path.name.removesuffix(".tar.xz"): path
    for path in sorted(Path(__file__).parent.glob("releases/*.tar.xz"))
}

# Fields that depend on the moment, the machine or the release. Only their types must agree.
VARYING = {
    *("cpu_s", "wall_s", "memory_mib", "created", "judge_version", "sandbox", "machine", "machines"),
    *("version", "compile", "run", "runs", "compiler_output", "private_message"),
}

# Deliberate rewordings, as a pattern for the old message and its new words. Notices go by their codes.
REWORDED = {
    r"It prints more than the answer: it earns more without (.+)": (
        r"The program prints more than the answer. It would earn more without \1"
    ),
    r"(\d+) authors handed in the same source, of (\d+ lines?)\.": (
        r"\1 students handed in the same source code (\2)."
    ),
    "not settled, so a grade may be wrong": "needs your decision, so a grade may be wrong",
}


def reworded(message):
    for old, new in REWORDED.items():
        if match := re.fullmatch(old, message):
            return match.expand(new)
    return message


def steps():
    """Each release, with the name and the record of each command that it ran on its own folder."""
    for release, path in RELEASES.items():
        with tarfile.open(path) as archive:
            for name, step in json.load(archive.extractfile("./later.json")).items():
                yield release, name, step


def differences(old, new, varying=(), at=""):
    """Where `new` lacks or changes something that `old` holds. It may have more fields."""
    if type(old) is not type(new):
        yield f"{at}: {old!r} became {new!r}"
    elif isinstance(old, dict):
        for key in old:
            if key not in new:
                yield f"{at}/{key}: is gone"
            elif key == "exit_code" and varying and old.get("transcript") and old["verdict"] == "WA":
                continue  # the program's own exit races with the stop that follows the interactor's verdict
            elif key == "message" and at.split("/")[1] == "notices" and new.get("code"):
                continue  # a notice's words are for people, and programs read its code
            elif key == "message" and varying:  # graded again; a stored message keeps its words
                yield from differences(reworded(old[key]), new[key], varying, f"{at}/{key}")
            elif key == "causes":  # all must still be given, but their order is for people
                yield from differences(sorted(old[key]), sorted(new[key]), varying, f"{at}/{key}")
            elif key not in varying or at.endswith("/limits") or type(old[key]) is not type(new[key]):
                yield from differences(old[key], new[key], varying, f"{at}/{key}")
    elif isinstance(old, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, varying, f"{at}/{index}")
    elif old != new:
        yield f"{at}: {old!r} became {new!r}"


def _contents(path, columns):
    if path.suffix == ".json":
        return json.loads(path.read_bytes())
    if path.name == "scores.csv":
        kept = [list(column) for column in zip(*table(path), strict=True) if column[0] in columns]
        return {"byte-order mark": path.read_bytes()[:3], "columns": kept}
    if path.suffix == ".xlsx":
        return list(openpyxl.load_workbook(path).active.values)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    return path.read_bytes()


def assert_agrees(old, new, varying=()):
    columns = table(old)[0] if old.name == "scores.csv" else ()
    found = list(differences(_contents(old, columns), _contents(new, columns), varying, old.name))
    assert not found, "\n".join(found)

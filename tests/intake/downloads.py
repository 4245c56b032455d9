"""Makes archives as other programs do, and reads what intake made of them."""

import io
import re
import tarfile
import warnings
import zipfile
from pathlib import Path

import yaml

from judge.model.job import Limits
from judge.model.problem import Problem


def problem(name, **fields):
    return Problem(
        name, Path(name), fields.pop("title", name), Limits(1, 64 << 20), fields.pop("groups", ()), **fields
    )


PROBLEMS = {
    "totem": problem("totem"),
    "ranking": problem("ranking", aliases=("rafting",), title="Τελική κατάταξη"),
}


class _LegacyName(zipfile.ZipInfo):
    """A name in a code page, with no UTF-8 flag."""

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.comment.decode()), self.flag_bits & ~0x800


def zipped(files, encoding=None, method=zipfile.ZIP_DEFLATED):
    """`files` is a mapping or pairs; a Path as the content makes a link."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files.items() if isinstance(files, dict) else files:
            info = (_LegacyName if encoding else zipfile.ZipInfo)(name)
            info.comment = (encoding or "").encode()
            info.external_attr = (0o120777 if isinstance(content, Path) else 0o100644) << 16
            archive.writestr(info, str(content) if isinstance(content, Path) else content, method)
    return buffer.getvalue()


def tarred(files, compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, Path):
                info.type, info.linkname, content = tarfile.SYMTYPE, str(content), b""
            data = content if isinstance(content, bytes) else content.encode()
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def graded(intake):
    return {(one.author.id, one.problem): one.source for one in intake.submissions}


def noted(intake, kind):
    return {notice.path: notice for notice in intake.notices if notice.kind == kind}


def offered(notice):
    """The lines for `files:` that a notice offers, as YAML reads them."""
    return [yaml.safe_load(line) for line in re.findall(r'`(".*?": [^`]+)`', notice.message)]

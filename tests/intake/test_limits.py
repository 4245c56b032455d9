"""One author's oversized or hostile upload is refused, and the class is still graded."""

import os
from pathlib import Path

import pytest

from judge.intake import limits
from judge.languages import MAX_SOURCE_BYTES
from tests.intake.downloads import graded, noted, offered, tarred, zipped
from tests.support import write_tree

pytestmark = pytest.mark.slow

TIDY = {"tidy/totem.py": "print(1)"}


def nested(depth):
    return zipped({"totem.py": "1"} if depth == 1 else {"inner.zip": nested(depth - 1)})


UPLOADS = {
    "64 MB": lambda: {"totem.zip": bytes(limits.MAX_FILE_BYTES + 1)},
    "larger than a program may be": lambda: {"x.zip": zipped({"totem.py": b"#" * 3 * MAX_SOURCE_BYTES})},
    "over the limit of 8 MB": lambda: {"totem.py": b"#" * (MAX_SOURCE_BYTES + 1)},
    "1,000 files": lambda: {"x.zip": zipped({f"{n}.py": "" for n in range(limits.MAX_AUTHOR_FILES)})},
    "20,000 files": lambda: {"x.zip": zipped({str(n): "" for n in range(20_001)}, method=0)},
    "3 deep": lambda: {"x.zip": nested(limits.MAX_NESTING + 1)},
    "32 deep": lambda: {"d/" * 40 + "totem.py": "1"},
    "never followed": lambda: {"totem.py": Path("../tidy/totem.py")},
}


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("reason", UPLOADS)
def test_refused_alone(take, pack, reason):
    files = {f"hostile/{name}": content for name, content in UPLOADS[reason]().items()}
    intake = take({"class.tgz": pack({**files, **TIDY})}, "class.tgz")
    assert set(graded(intake)) == {("tidy", "totem")}
    (notice,) = noted(intake, "unsettled").values()
    assert (reason in notice.message, notice.author_id) == (True, "hostile")
    assert not noted(take({}, "class.tgz", choices=offered(notice)[0]), "unsettled")


def test_just_within_the_limits(take):
    environment = {f"node_modules/{n}.js": "" for n in range(2 * limits.MAX_AUTHOR_FILES)}
    files = {
        "class/deep/x.zip": nested(limits.MAX_NESTING),
        "class/wide/x.zip": zipped({"totem.js": "", **environment}),
    }
    assert len(take(files).submissions) == 2


def test_an_author_cannot_unpack_more_than_their_share(take):
    inner = zipped({"totem.pdf": bytes(60 << 20)}, method=0)
    outer = zipped({"inner.zip": inner})
    intake = take({f"class/hostile/{n}.zip": outer for n in range(5)} | {"class/tidy/totem.py": "1"})
    assert "more than 256 MB" in noted(intake, "unsettled")["hostile/4.zip/inner.zip"].message


def test_links_and_pipes_on_the_disk_are_not_read(take, tmp_path, store):
    write_tree(tmp_path, {"secret/totem.py": "canary", "class/tidy/totem.py": "1"})
    for author in ("file", "folder", "pipe"):
        (tmp_path / "class" / author).mkdir()
    (tmp_path / "class/file/totem.py").symlink_to(tmp_path / "secret/totem.py")
    (tmp_path / "class/folder/totem").symlink_to(tmp_path / "secret")
    (tmp_path / "class/whole").symlink_to(tmp_path / "secret")
    os.mkfifo(tmp_path / "class/pipe/totem.py")
    for paths in (["class"], ["class/tidy", "class/file/totem.py"]):
        intake = take({}, *paths)
        assert set(graded(intake)) == {("tidy", "totem")}
    assert {one.author_id for one in noted(take({}), "unsettled").values()} == {
        "file",
        "folder",
        "pipe",
        "whole",
    }
    assert store.read(take({}, "secret").submissions[0].program.files[0].digest) == b"canary"


def test_a_name_that_climbs_stays_with_its_author(take):
    files = {"class/climber/x.zip": zipped({"../../tidy/totem.py": "2"}), "class/tidy/totem.py": "1"}
    intake = take(files)
    assert graded(intake) == {
        ("climber", "totem"): "climber/x.zip/tidy/totem.py",
        ("tidy", "totem"): "tidy/totem.py",
    }
    assert "pointed outside" in noted(intake, "guess")["climber/x.zip/tidy/totem.py"].message


def test_names_count_towards_an_authors_share(take):
    listing = zipped({f"venv/{n}": "" for n in range(19_000)}, method=0)
    intake = take({f"class/hostile/{n}.zip": listing for n in range(5)} | {"class/tidy/totem.py": "1"})
    assert "more than 256 MB" in noted(intake, "unsettled")["hostile/4.zip"].message

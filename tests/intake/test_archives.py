import struct
import unicodedata
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.archives import Archive, ArchiveError, ArchiveLimits, read_archive, unpack
from tests.intake.downloads import tarred, zipped

LIMITS = ArchiveLimits(max_bytes=10_000, max_files=50)
both = pytest.mark.parametrize("pack", [zipped, tarred])


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_tarballs_are_known_by_their_contents(compression):
    assert read_archive(tarred({"./a/b.txt": "one"}, compression), LIMITS) == {"a/b.txt": b"one"}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(
            (name, page)
            for name in ("Ελληνικό Όνομα/a.py", "ΟΝΟΜΑ.c", "άσκηση 1.c")
            for page in ("cp737", "cp1253")
        ),
        ("café/Größe.c", "cp437"),
        ("Ελληνικό.c", "utf-8"),
    ],
)
def test_names_without_the_utf8_flag(name, encoding):
    assert list(read_archive(zipped({name: ""}, encoding), LIMITS)) == [name]


@both
def test_decomposed_names_and_backslashes(pack):
    name = unicodedata.normalize("NFD", "Όνομα\\a.py")
    assert list(read_archive(pack({name: ""}), LIMITS)) == ["Όνομα/a.py"]


@both
@pytest.mark.parametrize("name", ["../canary", "a/../../canary", "..\\canary", "{root}/canary", "C:\\canary"])
def test_nothing_is_written_outside(pack, name, tmp_path):
    (tmp_path / "in").write_bytes(pack({name.format(root=tmp_path): "x"}))
    with pytest.raises(ArchiveError, match="leads outside"):
        unpack(tmp_path / "in", tmp_path / "out", LIMITS)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


@both
def test_links_become_copies(pack, tmp_path):
    files = {
        "behind": Path("alias/1.in"),
        "data/1.in": "7",
        "alias": Path("data"),
        "x/2.in": Path("../data/1.in"),
    }
    (tmp_path / "in").write_bytes(pack(files))
    unpack(tmp_path / "in", tmp_path / "out", LIMITS)
    for name in ("behind", "alias/1.in", "x/2.in"):
        assert (tmp_path / "out" / name).read_text() == "7"
    assert not any(path.is_symlink() for path in tmp_path.rglob("*"))


@both
def test_links_that_leave_or_circle_are_refused(pack, tmp_path):
    (tmp_path / "canary").write_text("secret")
    for files in (
        {"a": tmp_path / "canary"},
        {"a": Path("../canary")},
        {"a": Path("b"), "b": Path("a")},
        {"d/a": Path("."), "d/f": "x"},
    ):
        with pytest.raises(ArchiveError):
            read_archive(pack(files), LIMITS)


@both
def test_limits(pack):
    assert len(read_archive(pack({"a": bytes(5000), "b": bytes(5000)}), LIMITS)) == 2
    with pytest.raises(ArchiveError, match="more than 10,000 bytes"):
        read_archive(pack({"a": bytes(5000), "b": bytes(5001)}), LIMITS)
    with pytest.raises(ArchiveError, match="more than 50 files"):
        read_archive(pack({str(n): "" for n in range(51)}), LIMITS)
    with pytest.raises(ArchiveError, match="more than 10,000 bytes"):
        read_archive(pack({"a": bytes(5000), "b": Path("a"), "c": Path("a")}), LIMITS)


@both
def test_one_oversized_file_leaves_the_others_readable(pack):
    with Archive(pack({"big": bytes(5000), "small": "x"}), ArchiveLimits(10_000, 50, 100)) as archive:
        with pytest.raises(ArchiveError, match="big: it unpacks to more than 100 bytes"):
            archive.read(archive.files()["big"])
        assert archive.read(archive.files()["small"]) == b"x"


def test_a_zip_that_understates_a_size_is_damaged():
    data = zipped({"a": bytes(1_000_000)}).replace(struct.pack("<I", 1_000_000), struct.pack("<I", 10))
    with pytest.raises(ArchiveError, match="damaged"):
        read_archive(data, LIMITS)


def test_password_method_and_duplicate():
    locked = bytearray(zipped({"a": "x"}))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    for data, reason in (
        (bytes(locked), "password"),
        (zipped({"a": "x"}, method=zipfile.ZIP_BZIP2), "other than Deflate"),
        (zipped([("a", "1"), ("a", "2")]), "holds a twice"),
        (b"", "not a zip or tarball"),
    ):
        with pytest.raises(ArchiveError, match=reason):
            read_archive(data, LIMITS)


def test_a_tarball_cut_between_two_files_is_not_taken_for_whole():
    with pytest.raises(ArchiveError, match="breaks off"):
        read_archive(tarred({"a": "1", "b": "2"}, "")[:1024], LIMITS)


FILES = {"d/a.py": b"print(1)\n" * 9, "b.c": b"int main(){}"}


@given(st.sampled_from([zipped(FILES), tarred(FILES), tarred(FILES, "xz")]), st.data())
def test_damage_is_an_error_or_leaves_the_contents_whole(archive, data):
    at = data.draw(st.integers(0, len(archive) - 1))
    rest = data.draw(st.sampled_from([b"", b"\xff" + archive[at + 1 :], b"\0" + archive[at + 1 :]]))
    try:
        found = read_archive(archive[:at] + rest, LIMITS)
    except ArchiveError:
        return
    assert sorted(found.values()) == sorted(FILES.values())

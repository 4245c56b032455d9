import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from judge.base.encoding import decode, encoding_of, normalise, stated_encoding


@given(
    st.lists(st.text("ab 1λ", min_size=1), min_size=1),
    st.sampled_from(["\r\n", "\r", "\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_file_as_people_save_it_is_the_clean_file(lines, ending, encoding):
    assert normalise((ending.join(lines) + ending).encode(encoding)) == ("\n".join(lines) + "\n").encode()


def test_binary_data_is_left_alone():
    assert normalise(b"\0\r\n\xff") == b"\0\r\n\xff"


CODE = "import sys\n\nfor line in sys.stdin:  # read the numbers and print their sum\n    pass\n" * 20


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Καλημέρα", "cp1253"),
        (CODE + 'print("ΝΑΙ")', "cp1253"),
        ("First name;Last name;Email\n" + "ΟΝΟΜΑ;ΕΠΩΝΥΜΟ;student@example.org\n" * 30, "cp1253"),
        ("café crème", "cp1252"),
        ("café", "cp1252"),
        ("priorité = int(input())", "cp1252"),
        (CODE + 'print("está")', "cp1252"),
        ("Größäcker", "cp1252"),
        (CODE + 'print("ДА")', "cp1251"),
        (CODE + 'print("Błędna odpowiedź")', "cp1250"),
        ("3\n", "utf-16-le"),
        ("ΝΑΙ\r\n", "utf-16-be"),
    ],
)
def test_legacy_encodings(text, encoding):
    data = text.encode(encoding)
    assert decode(data) == text


def test_a_stated_encoding_is_for_files_that_are_not_unicode():
    with stated_encoding("gbk"):
        assert {decode("判断奇偶".encode(each)) for each in ("gbk", "utf-8", "utf-16")} == {"判断奇偶"}
    assert encoding_of("Καλημέρα".encode("cp1253")) == "cp1253"


@given(st.text().filter(lambda text: text[:1] not in "\0\ufeff"), st.sampled_from(["8", "8-sig", "16", "32"]))
@example("one\0two\0three\0", "8")
def test_unicode_is_never_misread(text, form):
    assert decode(text.encode(f"utf-{form}")) == text


def test_the_start_of_a_utf8_file_is_utf8_wherever_it_is_cut():
    assert decode("Καλημέρα".encode()[:-1], whole=False) == "Καλημέρ\ufffd"


@settings(deadline=None)  # the first example loads chardet
@given(st.binary())
@example(b"\xff\xd8\xff")
def test_any_bytes_become_text(data):
    decode(data).encode()


def test_unicode_does_not_load_chardet():
    script = (
        "import sys; from judge.base.encoding import decode\n"
        "for data in ('λ'.encode(), 'λ'.encode('utf-16'), b'\\xe9'):\n"
        "    decode(data); print('chardet' in sys.modules)"
    )
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert said.stdout.split() == ["False", "False", "True"]

from pathlib import Path

import pytest

from judge.base import yamlfile
from judge.base.errors import UserError

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(20))


def parse(text):
    return yamlfile.parse(text.encode(), Path("file.yaml")).value


def test_values_mean_what_they_look_like():
    assert parse("a: 1e-6\nb: 010\nNO: NO\nc:\nd: ''") == {
        "a": "1e-6",
        "b": "010",
        "NO": "NO",
        "c": None,
        "d": "",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "file.yaml:3: 'a' is already set on line 1"),
        ("a:\n\tb: 1", "file.yaml:2: .*not tabs"),
        ("a: " + "[" * 40 + "]" * 40, "nested over 32"),
        ("a: " + "[" * 100_000, "nest(ed|ing)"),
        (LAUGHS, "with its YAML aliases"),
        ("a: &a [*a]", "with its YAML aliases"),
        ("#" * (yamlfile.MAX_BYTES + 1), "larger than 1 MB"),
        ("a: \0", "control characters"),
    ],
    ids=["duplicate", "tab", "deep", "deeper", "laughs", "cycle", "large", "binary"],
)
def test_refusals(text, message):
    with pytest.raises(UserError, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("read", "message"),
    [
        (lambda node: node["flag"].flag(), "file.yaml:2: a.flag must be true or false"),
        (lambda node: node["size"].integer(), "file.yaml:3: a.size must be a whole number"),
        (lambda node: node["absent"].number(), "file.yaml:1: 'a.absent' is missing"),
        (lambda node: node["size"]["inner"], "file.yaml:3: a.size must hold 'key: value' lines"),
        (lambda node: node.only(["flag", "sizes"]), "file.yaml:3: unknown key 'size'. Did you mean 'sizes'"),
    ],
)
def test_a_wrong_value_is_refused_with_its_line(read, message):
    with pytest.raises(UserError, match=message):
        read(yamlfile.parse(b"a:\n  flag: n\n  size: 2.5\n", Path("file.yaml"))["a"])

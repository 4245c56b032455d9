"""Finding the file that starts a program, with a teacher's pattern and in odd sources."""

import pytest

from judge.base import lexing
from judge.languages import Languages
from judge.languages.outline import Outline


@pytest.mark.parametrize(
    ("pattern", "probe", "start", "other"),
    [
        ("sub run", "sub run {}", "sub run {}", "# sub run\n1;"),
        ("# START", "# START", "# START\n1;", "1;"),
        ("# START", "1;", "# START\n1;", "1;"),
        ("(?m)^#!", "1;", "#!/usr/bin/perl\n1;", "1;"),
        ('"usage"', 'print "usage";', 'print "usage";', "1;"),
    ],
)
def test_a_teachers_start_pattern_finds_the_entry(tmp_path, store, pattern, probe, start, other):
    keys = f"tool: perl, run: x, lexer: perl, probe: '{probe}', start_pattern: '{pattern}'"
    (tmp_path / "languages.yaml").write_text(f"own: {{extensions: [.pl], {keys}}}")
    files = {"a.pl": other.encode(), "b.pl": start.encode()}
    assert Languages.load(tmp_path / "languages.yaml").program(files, store).entry == "b.pl"


@pytest.mark.parametrize("filler", ["/* \n" * 200_000, "x" * 2_000 + "\n"], ids=["long", "wide"])
def test_a_source_too_costly_to_lex_is_searched_as_text(languages, filler):
    text = f'{filler}#include "a.h"\nint main() {{}}'
    assert lexing.tokens(text, "c", "c") is None
    outline = Outline(languages["c"], text)
    assert outline.starts
    assert outline.paths == {"a.h"}

"""Languages as data, and files becoming programs."""

import sys

import pytest

from judge.base.errors import UserError
from judge.languages import MAX_SOURCE_BYTES, MAX_SOURCE_FILES, Languages, ProgramError, toolchain
from judge.tasks.build.header import opens_with_header


def load(tmp_path, text):
    (tmp_path / "languages.yaml").write_text(text)
    return Languages.load(tmp_path / "languages.yaml")


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("Totem.PY", b"print(1)", "python"),
        ("a.py", b"#!/usr/bin/env pypy3\n", "pypy"),
        ("A.C", b"#include <stdio.h>", "c"),
        ("a.C", b"#include <vector>", "cpp"),
        ("a.h", b"", None),
    ],
)
def test_detection(languages, name, data, expected):
    assert getattr(languages.detect(name, data), "id", None) == expected


def test_an_entry_changes_only_what_it_names(tmp_path, languages):
    changed = load(tmp_path, "python: {extensions: [.py]}\npypy: {extensions: .py}\n")
    assert changed.detect("a.py").id == "pypy"
    assert changed["pypy"].run == languages["pypy"].run


def test_a_compile_command_of_ones_own_is_tried_in_no_other_dialect(tmp_path, languages):
    assert load(tmp_path, "cpp: {compile_time_s: 9}")["cpp"].dialects == languages["cpp"].dialects != ()
    assert load(tmp_path, "cpp: {compile: '{tool} -std=gnu++20 {sources}'}")["cpp"].dialects == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ruby: {tool: ruby, run: x}", "needs a line 'extensions"),
        ("c:\n  run: '{progam}/x'", r"yaml:2: .*Did you mean 'program'"),
        ("c: {allowance_mb: lots}", "allowance_mb"),
        ("c: {extensions: [c]}", "start with a dot"),
        ("c: {run: 'a \"b'}", "quotation"),
        ("c: {out_of_memory: '('}", "out_of_memory"),
        ("- c", "one entry for each language"),
    ],
)
def test_a_bad_entry_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.c": b"int main() {}", "b.c": b"int main() {}"}, "a.c or b.c"),
        ({"a.c": b"", "b.py": b""}, "cannot mix C and Python"),
        ({"notes.md": b""}, "no source file"),
        ({"a.c": b" " * (MAX_SOURCE_BYTES + 1)}, "limit of 8 MB"),
        ({f"{n}.c": b"" for n in range(MAX_SOURCE_FILES + 1)}, "limit of 500"),
    ],
)
def test_files_that_make_no_program(languages, store, files, message):
    with pytest.raises(ProgramError, match=message):
        languages.program(files, store)


def test_the_entry_is_the_file_that_no_other_imports(languages, store):
    files = {"solve.py": b"import graph\n", "graph.py": b"if __name__ == '__main__': pass\n"}
    assert languages.program(files, store).entry == "solve.py"


def test_a_shim_is_seen_through(tmp_path, store):
    shim = tmp_path / "pypy3"
    shim.write_text(f'#!/bin/sh\nexec "{sys._base_executable}" "$@"\n')
    shim.chmod(0o755)
    found = toolchain.find(load(tmp_path, f'pypy: {{tool: "{shim}"}}')["pypy"], store)
    assert found.tool.samefile(sys._base_executable)
    assert tmp_path not in found.expose


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (b"/* a */ // b\n#include<bits/stdc++.h>\n", True),
        (b"#define int long\n#include <bits/stdc++.h>\n", False),
        (b'#pragma GCC optimize("Ofast")\n#include <bits/stdc++.h>\n', False),
        (b"// continued \\\n#include <bits/stdc++.h>\n", False),
        (b"/* #include <bits/stdc++.h> */", False),
    ],
)
def test_the_precompiled_header_is_used_only_as_the_first_thing(languages, source, expected):
    assert opens_with_header(languages["cpp"], {"a.cpp": source}) == expected

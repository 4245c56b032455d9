"""The manual must not lead anywhere that is not there."""

import re

import pytest

from judge.cli import COMMANDS
from tests.support import ROOT, write_tree

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_page_and_command_is_listed():
    assert all(f"(docs/{page.name})" in PAGES[0].read_text() for page in PAGES[1:])
    assert all(f"`judge {name}" in (ROOT / "docs/commands.md").read_text() for name in COMMANDS)


@pytest.mark.slow
def test_the_example_language_works(judge, tmp_path):
    example = re.search(r"(?ms)^perl:.*?(?=```)", (ROOT / "docs/languages.md").read_text())[0]
    write_tree(tmp_path, {"problems/languages.yaml": example})
    assert re.search(r"(?m)^perl +ok", judge("doctor", env={"PATH": "/usr/bin"}).stdout)

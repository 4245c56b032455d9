import re
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from judge.report.page_names import page_names

ALIKE = st.text("aAáσςΣßsıIi/\\. -\u0301\x00", max_size=3)


def test_names_stay_readable():
    names = ["length-only", "Ελληνικό Όνομα", "../../up", "CON", "<>", "namesake (12)"]
    assert list(page_names(dict(zip(names, names, strict=True))).values()) == [
        *("length-only.html", "Ελληνικό-Όνομα.html", "up.html", "CON_.html", "unnamed.html"),
        "namesake-12.html",
    ]


def test_a_name_in_dispute_goes_to_nobody_whatever_the_order():
    names = {"1": "Same Name", "2": "same-name"}
    pages = page_names(names)
    assert pages == page_names(dict(reversed(names.items())))
    assert all(re.fullmatch(r"same-name\.[0-9a-f]{12}\.html", page.lower()) for page in pages.values())


@given(st.lists(ALIKE | st.text() | ALIKE.map(lambda end: "Ω" * 300 + end), max_size=20))
def test_pages_are_safe_and_distinct_on_any_file_system(names):
    pages = page_names({str(number): name for number, name in enumerate(names)}).values()
    assert len({unicodedata.normalize("NFD", page).casefold() for page in pages}) == len(names)
    for page in pages:
        assert len(page.encode()) < 130
        assert not re.search(r'^[.-]|[\x00-\x20/\\:*?"<>|#%]', page)

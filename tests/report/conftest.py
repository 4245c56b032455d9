import shutil

import pytest

from judge import report
from tests.report.samples import small_class
from tests.support import require

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """The small class's report. Tests only read it."""
    out = tmp_path_factory.mktemp("small") / "report"
    report.write(small_class(), out, {"scores.csv": b"author\n"})
    return out


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    with sync_playwright() as playwright:
        opened = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield opened
        opened.close()


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if any page logs an error, opens a dialog or loads anything else."""
    contexts, faults = [], []

    def on_request(request):
        is_page = request.is_navigation_request() and request.url.startswith("file:")
        if not is_page and not request.url.startswith("data:"):
            faults.append(request.url)

    def open_page(path, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", on_request)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(path.as_uri())
        return page

    open_page.faults = faults
    yield open_page
    for context in contexts:
        context.close()
    assert faults == []

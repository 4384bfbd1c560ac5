"""When Chromium is started, and how."""

import asyncio
import os

import pytest

import gridwright
from gridwright.errors import SourceError
from tests.web.scripted import EMPTY, only, page
from tests.web.site import items, table

pytestmark = pytest.mark.usefixtures("chromium")
WHOLE = table(items(range(3)))


def test_a_whole_page_needs_no_browser(site):
    elsewhere = "<p>1 to 3 of 3<p>Photos 1-4 of 9" + "<p>Terms" * 50 + '<div class="spinner"></div>'
    box = '<table><tr><th colspan="2">See also<tr><td colspan="2">Other metals</table>'
    url = site.serve("/", f"<script>count('visit')</script>{WHOLE}{box}{elsewhere}")
    whole = gridwright.read(url, browser_path="no-such-browser")[0]
    assert (whole.rows(), whole.needs_review) == (items(range(3)), False)


@pytest.mark.parametrize(
    "markup",
    [
        EMPTY.replace("<tbody>", '<tbody><tr><td colspan="2">No data available'),
        table([["Tin", "–"], ["Zinc", "–"]]),
        WHOLE.replace("</tbody>", '<tr><td colspan="2">Wird geladen…</tbody>'),
        WHOLE + '<div class="table spinner"></div>',
        WHOLE + "<p>Loading more…",
        WHOLE + "<p>Showing 1 to 3 of 1,057 entries",
        WHOLE.replace("<table", '<table data-url="/rows.json"'),
        WHOLE.replace("<tbody", '<tbody hx-get="/rows" hx-trigger="load"'),
        WHOLE + "<script>fetch('/more').then(() => list.insertRow())</script>",
        WHOLE + "<script>list.innerHTML += `<tr><td>${name}`</script>",
    ],
)
def test_a_table_that_awaits_rows_or_values_needs_one(site, markup):
    url = site.serve("/", f'{markup}<script src="/app.js"></script>')
    assert "not_rendered" in only(url, browser_path="no-such-browser")[1]


def test_a_browser_that_is_needed_and_missing_is_named(site):
    url = site.serve("/", page("", ""))
    document = gridwright.read(url, browser_path="no-such-browser")
    assert (len(document), [found.kind for found in document.findings]) == (0, ["not_rendered"])
    assert not gridwright.read(url, browser="never").findings
    with pytest.raises(SourceError, match="no browser at no-such-browser"):
        gridwright.read(url, browser="always", browser_path="no-such-browser")


def test_rendering_inside_an_event_loop(site):
    async def in_a_notebook():
        return only(site.serve("/", page(EMPTY, "body().innerHTML = rows(0, 2)")))

    assert asyncio.run(in_a_notebook()) == (items(range(2)), [])


@pytest.mark.skipif(os.name != "posix", reason="the stand-in browser is a shell script")
def test_the_sandbox_is_given_up_only_on_request(site, tmp_path, monkeypatch):
    flags, browser = tmp_path / "flags", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$@" > "{flags}"\necho "$SAYS" >&2\nexit 1', "utf-8")
    browser.chmod(0o700)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)

    def failure(says, unsandboxed):
        monkeypatch.setenv("SAYS", says)
        monkeypatch.setenv("GRIDWRIGHT_NO_SANDBOX", unsandboxed)
        with pytest.raises(SourceError) as raised:
            gridwright.read(site.serve("/", EMPTY), browser="always", browser_path=str(browser))
        return "GRIDWRIGHT_NO_SANDBOX" in str(raised.value), "--no-sandbox" in flags.read_text(
            "utf-8"
        )

    assert failure("No usable sandbox!", "") == (True, False)
    assert failure("libnss3.so is missing", "1") == (False, True)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_under_event_loops_that_cannot_start_a_process(site):
    class LikeJupyterOnWindows(asyncio.DefaultEventLoopPolicy):
        _loop_factory = asyncio.selector_events.BaseSelectorEventLoop

    asyncio.set_event_loop_policy(policy := LikeJupyterOnWindows())
    try:
        assert only(site.serve("/", WHOLE), browser="always") == (items(range(3)), [])
        assert asyncio.get_event_loop_policy() is policy
    finally:
        asyncio.set_event_loop_policy(None)


def test_rows_that_are_counted_and_never_come_are_a_doubt(site):
    url = site.serve("/", f"{WHOLE}<p>Showing 1 to 3 of 57<script>let pager</script>")
    assert "more_pages" in only(url)[1]

"""One page in the browser: open it, wait for it, turn it, scroll it and write it out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from gridwright.core.content import Content
from gridwright.core.extras import needs_extra
from gridwright.core.findings import Finding
from gridwright.errors import SourceError
from gridwright.options import Options
from gridwright.sources.browser.interception import intercept
from gridwright.sources.browser.launch import chromium, uses_sandbox
from gridwright.sources.http import Fetcher
from gridwright.sources.urls import origin, public

if TYPE_CHECKING:
    from playwright.sync_api import Page, Request

VIEWPORTS = {"desktop": (1280, 900), "mobile": (390, 844)}
# How long a page that never comes to rest may go without changing its rows, in seconds.
PATIENCE = 3.0
PATIENCE_WITHOUT_TABLE = 10.0
_SCRIPTS = ("activity.js", "rows.js", "snapshot.js")
_MOST_NAVIGATIONS = 10  # that a page may start by itself


@contextmanager
def open_tab(fetcher: Fetcher) -> Iterator[BrowserTab]:
    """Load the fetcher's URL with its headers, in a profile that is thrown away."""
    options = fetcher.options
    width, height = _viewport(options)
    with _one_line_errors(fetcher.url), chromium(options) as browser:
        page = browser.new_page(
            viewport={"width": width, "height": height},
            has_touch=options.variant == "mobile",
            locale="en-US",  # fixed, like the viewport: scripts format numbers and dates by it
            timezone_id="UTC",
            reduced_motion="reduce",
            service_workers="block",
            accept_downloads=False,
        )
        tab = BrowserTab(page, fetcher)
        tab.load()
        yield tab


def _viewport(options: Options) -> tuple[int, int]:
    return VIEWPORTS[options.variant or "desktop"]


@contextmanager
def _one_line_errors(url: str) -> Iterator[None]:
    with needs_extra("browser", "rendering a page"):
        from playwright.sync_api import Error

    try:
        yield
    except Error as error:
        reason = error.message.splitlines()[0]
        if "launch" in reason and "sandbox" in error.message.lower() and uses_sandbox():
            reason = "Chromium cannot start its sandbox here; see GRIDWRIGHT_NO_SANDBOX"
        raise SourceError(public(f"cannot render {url} ({reason})")) from None


class BrowserTab:
    def __init__(self, page: Page, fetcher: Fetcher) -> None:
        self._page, self._fetcher, self._options = page, fetcher, fetcher.options
        self.viewport = _viewport(self._options)
        self.findings: list[Finding] = []
        self._moved_on = False
        self._seen: set[int] = set()

    def load(self) -> None:
        page, scripts = self._page, files(__package__)
        page.set_default_timeout(self._options.timeout * 1000)
        code = "\n".join(scripts.joinpath(name).read_text("utf-8") for name in _SCRIPTS)
        page.add_init_script(f"(() => {{ const api = window.__gridwright = {{}};\n{code}\n}})()")
        page.on(
            "response", lambda reply: self._failed(reply.request) if reply.status >= 400 else None
        )
        page.on("requestfailed", self._failed)
        intercept(page, self._fetcher)
        reply = page.goto(self._fetcher.url, wait_until="domcontentloaded")
        if reply and not reply.ok:
            raise SourceError(f"cannot render {public(self._fetcher.url)} (HTTP {reply.status})")
        self._wait_as_asked()
        self.settle()

    def _failed(self, request: Request) -> None:
        """Once we turn or scroll, a failed request for data looks just like the end of the rows."""
        is_data = request.resource_type in ("document", "fetch", "xhr")
        is_own = origin(request.url) == origin(self._fetcher.url)
        if self._moved_on and is_data and is_own and request.failure != "net::ERR_ABORTED":
            self._doubt("page_unread", f"{public(request.url)} failed, so rows may be missing")

    def _wait_as_asked(self) -> None:
        options = self._options
        if options.wait_for:
            self._wait_until("shows", options.wait_for, f"{options.wait_for} did not appear")
        if options.wait_gone:
            self._wait_until("lacks", options.wait_gone, f"{options.wait_gone} did not go away")
        if options.min_rows and not (options.scroll or options.paginate or options.next_selector):
            self._wait_until("hasRows", options.min_rows, f"{options.min_rows} rows did not come")

    def _wait_until(self, condition: str, argument: str | int, complaint: str) -> None:
        if not self._call("until", condition, argument, self._options.timeout):
            reason = f"{complaint} within {self._options.timeout:g} s"
            raise SourceError(f"cannot render {public(self._fetcher.url)} ({reason})")

    def settle(self, patience: float = PATIENCE) -> None:
        """Wait until the page has no request, timer or spinner left that may bring rows."""
        options = self._options
        trusted = bool(options.wait_for or options.wait_gone or options.min_rows)
        if not self._call("settle", min(patience, options.timeout), options.timeout, trusted):
            message = (
                f"the page was still loading after {options.timeout:g} s, so rows may be missing; "
                "name what to wait for with --wait-for, --wait-gone or --min-rows"
            )
            self._doubt("still_loading", message)

    def content(self) -> Content:
        """The DOM, with `hidden` on all that the browser does not show."""
        markup = self._call("snapshot").encode(errors="replace")
        self._options.limits.check("body_bytes", len(markup))
        return Content(markup, public(self._page.url), "text/html; charset=utf-8")

    def is_virtual(self) -> bool:
        """Whether a table scrolls over much more room than its rows fill."""
        return bool(self._call("isVirtual"))

    def has_pager(self, labels: str) -> bool:
        """Whether a control that leads on stands close below a table."""
        control = self._call("nextControl", None, labels, False)
        return bool(control and control["isPager"])

    def has_next(self, labels: str) -> bool:
        return bool(self._call("nextControl", self._options.next_selector, labels, False))

    def turn(self, labels: str) -> bool:
        """Press the control that leads on, known by its wording. False if no other rows come."""
        control = self._call("nextControl", self._options.next_selector, labels, False)
        here, before = self._page.url, self._call("rowsDigest")
        target = (control and control["href"]) or here
        if origin(target) != origin(here):
            raise SourceError(f"{public(target)} is on another origin")
        if robots := self._fetcher.robots:
            robots.wait_for_turn(target, self._fetcher.longest_pause)
        self._moved_on = True
        self._call("nextControl", self._options.next_selector, labels, True)
        self._await_other_rows(before, leaves=target != here)
        if origin(self._page.url) != origin(here):
            raise SourceError("the next page is on another origin")
        self._seen.add(hash(before))  # a pager may lead round to its first page
        return hash(self._call("rowsDigest")) not in self._seen

    def _await_other_rows(self, before: str, *, leaves: bool) -> None:
        self.settle()
        if self._call("rowsDigest") == before:  # a form or a link may still be on its way
            wait = self._options.timeout if leaves else min(PATIENCE, self._options.timeout)
            if self._call("until", "rowsDifferFrom", before, wait):
                self.settle()

    def scrolled_content(self) -> Content:
        """Scroll to the end, gathering the rows that a virtual list shows on the way."""
        limit = self._options.max_pages
        steps, self._moved_on = 0, True
        while self._call("scrollOn"):
            if steps == limit:
                message = f"stopped scrolling after {limit} screens; raise --max-pages for the rest"
                self._doubt("page_limit", message)
                break
            self.settle()
            steps += 1
        if self._call("skippedRows"):
            self._doubt("rows_skipped", "rows may have been missed or repeated while scrolling")
        return self.content()

    def _doubt(self, kind: str, message: str) -> None:
        if all(finding.kind != kind for finding in self.findings):
            self.findings.append(Finding(kind, "doubt", message))

    def _call(self, function: str, *arguments: Any) -> Any:
        """Run a function of our scripts, again if the page moves to another document meanwhile."""
        from playwright.sync_api import Error

        for _ in range(_MOST_NAVIGATIONS):
            try:
                call = "([name, rest]) => window.__gridwright[name](...rest)"
                return self._page.evaluate(call, [function, arguments])
            except Error as error:
                if "context was destroyed" not in error.message:
                    raise
                self._page.wait_for_load_state("domcontentloaded")
        raise SourceError(f"cannot render {public(self._fetcher.url)} (it keeps reloading)")

"""One visit to a URL: plain HTTP where that is enough, the browser where it is not."""

import re
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from gridwright.base_table import view_of
from gridwright.core.content import Content
from gridwright.core.findings import Finding, counted
from gridwright.errors import MissingExtraError, SourceError
from gridwright.options import Options
from gridwright.readers.detect import reader_name
from gridwright.sources.http import Fetcher
from gridwright.sources.response import Response
from gridwright.sources.urls import origin, public
from gridwright.table import Table
from gridwright.web import next_page
from gridwright.web.capture import Capture, CaptureReader
from gridwright.web.completeness import awaits_rows, has_variants, states_more_rows
from gridwright.web.join_pages import tables_in

if TYPE_CHECKING:
    from gridwright.sources.browser.tab import BrowserTab

_SCRIPT = re.compile(rb"<script\b|\sonclick=", re.I)
_STYLE_SHEET = re.compile(rb"<style\b|\bstylesheet\b", re.I)

Shortfall = Callable[[Sequence[Table]], str | None]  # what they lack of those that are wanted


def follows_pages(options: Options) -> bool:
    return bool(options.paginate or options.next_selector or options.scroll)


class Visit:
    def __init__(self, fetcher: Fetcher, reading: CaptureReader, shortfall: Shortfall) -> None:
        self.fetcher, self.options = fetcher, fetcher.options
        self._reading, self._shortfall = reading, shortfall

    def capture(self, response: Response) -> Capture:
        if self.options.browser == "never" or reader_name(response.content) != "html":
            return self._fetched(response)
        if self._asks_for_browser():
            return self._rendered()
        if not (reason := self._reason_to_render(response)):
            return self._fetched(response)
        try:
            return self._rendered()
        except (MissingExtraError, SourceError) as error:
            message = f"the page's markup has {reason}, and it could not be rendered: {error}"
            plain = self._fetched(response)
            return plain._replace(findings=(*plain.findings, _doubt("not_rendered", message)))

    def _asks_for_browser(self) -> bool:
        options = self.options
        asked = (options.scroll, options.variant, options.wait_for, options.wait_gone)
        return options.browser == "always" or any(asked)

    def _is_paged_by_script(self, response: Response) -> bool:
        selector = self.options.next_selector
        if not follows_pages(self.options) or next_page.next_url(response, selector):
            return False
        return next_page.has_next_button(response, selector)

    def _reason_to_render(self, response: Response) -> str | None:
        body, tables = response.body, self._tables(response.content)
        if _SCRIPT.search(body):
            if shortfall := self._shortfall(tables):
                return shortfall
            if awaits_rows(body, tables):
                return "a table that is still to be filled"
            if self._is_paged_by_script(response):
                return "a pager that works by script"
        if tables[1:] and _STYLE_SHEET.search(body) and has_variants(tables):
            return "two layouts of one table"
        return None

    def _tables(self, content: Content) -> list[Table]:
        return tables_in(self._reading.page(content))

    def _fetched(self, response: Response) -> Capture:
        responses = [response]
        if follows_pages(self.options):
            doubt = self._follow_links(responses)
        else:
            doubt = _more_pages() if next_page.leads_to_more_rows(response) else None
        pages = [response.content for response in responses]
        return Capture(pages, findings=(doubt,) if doubt else ())

    def _follow_links(self, responses: list[Response]) -> Finding | None:
        """Add the following pages. A doubt says why they are not all."""
        seen, selector = {responses[0].url}, self.options.next_selector
        while (url := next_page.next_url(responses[-1], selector)) and url not in seen:
            if origin(url) != origin(responses[0].url):
                return _stopped(len(responses), f"{public(url)} is on another origin")
            if len(responses) == self.options.max_pages:
                return _page_limit(len(responses))
            try:
                response = self.fetcher.get(url)
            except SourceError as error:
                return _stopped(len(responses), str(error))
            if origin(response.url) != origin(url):
                return _stopped(len(responses), f"{public(url)} redirects to another origin")
            if response.url in seen or not response.body.strip():
                break
            seen |= {url, response.url}
            responses.append(response)
            if self._is_past_the_end(*responses[-2:]):
                is_ignored = response.body == responses[-2].body and next_page.states_more(response)
                return (
                    _stopped(len(responses) - 1, "the next page is the same")
                    if is_ignored
                    else None
                )
            self.options.limits.check("file_bytes", sum(len(page.body) for page in responses))
        if url is None and next_page.states_more(responses[-1], responses[:-1]):
            return _stopped(len(responses), "the answer says that more follows, but has no link")
        return None

    def _is_past_the_end(self, before: Response, response: Response) -> bool:
        """Some pagers lead on for ever, through pages that are empty or all the same."""
        old, new = (
            tables_in(self._reading.page(each.content, is_first=False))
            for each in (before, response)
        )
        known = [table.grid.texts for table in old]
        return all(table.grid.texts in known or not view_of(table).body.grid_rows for table in new)

    def _rendered(self) -> Capture:
        asyncio = sys.modules.get("asyncio")
        if not (asyncio and asyncio._get_running_loop()):
            return self._in_browser()
        # Playwright refuses a thread with a running event loop, such as a notebook's.
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(self._in_browser).result()

    def _in_browser(self) -> Capture:
        from gridwright.sources.browser.tab import PATIENCE_WITHOUT_TABLE, open_tab

        with open_tab(self.fetcher) as tab:
            pages = [tab.content()]
            if self._shortfall(self._tables(pages[0])):
                tab.settle(PATIENCE_WITHOUT_TABLE)
                pages = [tab.content()]
            if self.options.scroll or tab.is_virtual() or self._has_unshown_rows(pages[0]):
                pages = [tab.scrolled_content()]
            doubt = self._turn_pages(tab, pages)
            findings = (*tab.findings, doubt) if doubt else tuple(tab.findings)
            return Capture(pages, tab.viewport, findings)

    def _has_unshown_rows(self, page: Content) -> bool:
        return states_more_rows(page.data, self._tables(page))

    def _turn_pages(self, tab: "BrowserTab", pages: list[Content]) -> Finding | None:
        options = self.options
        if not (options.paginate or options.next_selector):
            is_part = tab.has_pager(next_page.NEXT_LABELS) or self._has_unshown_rows(pages[0])
            return _more_pages() if is_part else None
        while tab.has_next(next_page.NEXT_LABELS):
            if len(pages) == options.max_pages:
                return _page_limit(len(pages))
            try:
                if not tab.turn(next_page.NEXT_LABELS):
                    break
            except SourceError as error:
                return _stopped(len(pages), str(error))
            pages.append(tab.scrolled_content() if options.scroll else tab.content())
        return None


def _doubt(kind: str, message: str) -> Finding:
    return Finding(kind, "doubt", message)


def _more_pages() -> Finding:
    return _doubt("more_pages", "there is a next page, which was not read; --paginate follows it")


def _page_limit(pages: int) -> Finding:
    message = f"stopped after {counted(pages, 'page')}, with more to come; raise --max-pages"
    return _doubt("page_limit", message)


def _stopped(pages: int, reason: str) -> Finding:
    return _doubt("page_unread", f"stopped after {counted(pages, 'page')}: {reason}")

"""Taking a snapshot of a source: nothing here touches the store."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from gridwright.base_table import view_of
from gridwright.contracts import Contract, ContractError, Event
from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.compare import Verdict, judge
from gridwright.contracts.find_table import locate
from gridwright.contracts.keyed_records import KeyedRecords
from gridwright.core.content import is_url
from gridwright.core.findings import Finding
from gridwright.errors import FormatError, GridwrightError, OptionError, ShapeError
from gridwright.options import Options
from gridwright.pipeline import read_content
from gridwright.sources.local import load
from gridwright.sources.response import NOT_MODIFIED, Response, conditions
from gridwright.sources.session import Session
from gridwright.table import Table
from gridwright.watch.credentials import ResolvedSource
from gridwright.watch.model import Snapshot
from gridwright.web.capture import Capture, CaptureReader
from gridwright.web.completeness import shortfall
from gridwright.web.join_pages import tables_in

# What a source can cause by no longer being the document that it was.
UNREADABLE = (FormatError, OptionError, ShapeError)


class CapturedDocument(NamedTuple):
    """What was captured, and the means to read it."""

    reading: CaptureReader
    capture: Capture

    def tables(self) -> list[CandidateTable]:
        results = self.reading.results(self.capture)
        findings = [item for item in results if isinstance(item, Finding)]
        return [
            CandidateTable(view_of(t), t.number, findings) for t in results if isinstance(t, Table)
        ]

    def layout_tables(self) -> list[CandidateTable]:
        """Numbered after the others. A watch may be on a table that is now taken for layout."""
        tables = self.tables()
        if not tables or all(finding.kind != "layout_tables" for finding in tables[0].context):
            return []
        reading = CaptureReader(read_content, self.reading.options.updated(select="table"))
        kept = {table.locator for table in tables}
        others = (t for t in self._replace(reading=reading).tables() if t.locator not in kept)
        return [CandidateTable(t.view, n, t.context) for n, t in enumerate(others, len(tables) + 1)]

    def verdict(self, contract: Contract, last: KeyedRecords | None) -> Verdict:
        try:
            verdict = judge(contract, self.tables(), last)
            if verdict.stops and (layout := self.layout_tables()):
                wider = judge(contract, self.tables() + layout, last)
                if wider.table and wider.table.number >= layout[0].number:
                    return wider
        except (*UNREADABLE, ContractError) as error:
            return Verdict([Event("table_missing", str(error))])
        if verdict.table is None and self.capture.findings:
            reasons = [Event("doubt_raised", finding.message) for finding in self.capture.findings]
            return Verdict([*verdict.events, *reasons])
        return verdict


class Fetched(NamedTuple):
    snapshot: Snapshot  # not yet judged
    parts: Mapping[str, bytes]
    document: (
        CapturedDocument | None
    )  # None where it failed, or the server said that nothing was modified


def capture_snapshot(
    blank: Snapshot,
    options: Mapping[str, Any],
    contract: Contract | None,
    last: Snapshot | None,
    session: Session,
) -> Fetched:
    """Fill in a blank snapshot. `last` is the one before it, for a conditional request."""
    source = ResolvedSource(blank.url, options)
    reading = CaptureReader(read_content, source.options)
    if not is_url(source.source):
        file = load(source.source, source.options.limits)
        return _described(blank, reading, Capture([file]), file.data)
    try:
        response, capture = _visited(source, reading, contract, last, session)
    except GridwrightError as error:
        raise type(error)(source.public(str(error))) from None
    snapshot = blank._replace(
        final_url=source.public(response.url),
        http_status=response.status,
        headers=source.public_headers(response.headers),
    )
    if last and not capture.pages:
        return Fetched(_unmodified(snapshot, last), {}, None)
    hidden = _maskable(source, reading, capture, response.body)
    body = source.masked(response.body, hidden)
    return _described(snapshot, reading, _public(capture, source, hidden), body)


def _unmodified(snapshot: Snapshot, last: Snapshot) -> Snapshot:
    same = {name: getattr(last, name) for name in ("pages", "visit_findings", "digest")}
    validators = {k: v for k, v in last.headers.items() if k in ("etag", "last-modified")}
    parts = {k: v for k, v in last.parts.items() if k in ("body", page_part(0))}
    return snapshot._replace(headers={**validators, **snapshot.headers}, parts=parts, **same)


def _conditions(last: Snapshot | None) -> dict[str, str]:
    """That a page is as it was says nothing about its scripts' data, or about further pages."""
    if not last or last.viewport or len(last.pages) > 1:
        return {}
    is_whole = all(finding.kind == "more_pages" for finding in last.visit_findings)
    return conditions(last.headers) if is_whole else {}


def _visited(
    source: ResolvedSource,
    reading: CaptureReader,
    contract: Contract | None,
    last: Snapshot | None,
    session: Session,
) -> tuple[Response, Capture]:
    from gridwright.sources.http import Fetcher
    from gridwright.web.visit import Visit

    fetcher = Fetcher(source.source, source.options, session, obey_robots=True)
    response = fetcher.get(fetcher.url, _conditions(last))
    if last and response.status == NOT_MODIFIED:
        if source.public(response.url) == last.final_url:
            return response, Capture(())
        response = fetcher.get(fetcher.url)  # the redirect leads to another document now
    visit = Visit(fetcher, reading, partial(_shortfall, contract, source.options))
    try:
        return response, visit.capture(response)
    except UNREADABLE:  # kept as it came; reading it for the verdict will say why
        return response, Capture([response.content])
    finally:
        source.note_cookies(fetcher.cookies)


def _shortfall(contract: Contract | None, options: Options, tables: Sequence[Table]) -> str | None:
    """Only the contract's table is wanted, whatever others the page has or lacks."""
    if contract:
        found = locate(contract, [CandidateTable(view_of(t), t.number) for t in tables], None).table
        tables = [table for table in tables if found and table.number == found.number]
    return shortfall(tables, options)


def _maskable(
    source: ResolvedSource, reading: CaptureReader, capture: Capture, body: bytes
) -> list[str]:
    """The secrets that the pages repeat, but for those that a cell holds: it is never altered."""

    def cells(hidden: list[str]) -> list[list[str]]:
        try:
            results = reading.results(_public(capture, source, hidden))
        except UNREADABLE:
            return []
        return [list(table.grid.texts) for table in tables_in(results)]

    echoed = source.echoed_in([body, *(page.data for page in capture.pages)])
    if not echoed or cells(echoed) == cells([]):
        return echoed
    return [value for value in echoed if cells([value]) == cells([])]


def _public(capture: Capture, source: ResolvedSource, hidden: list[str]) -> Capture:
    return capture._replace(
        pages=[
            page._replace(data=source.masked(page.data, hidden), name=source.public(page.name))
            for page in capture.pages
        ],
        findings=tuple(f._replace(message=source.public(f.message)) for f in capture.findings),
    )


def _described(
    snapshot: Snapshot, reading: CaptureReader, capture: Capture, body: bytes
) -> Fetched:
    digest = hashlib.sha256(repr(capture.findings).encode())
    for page in capture.pages:
        digest.update(f"{len(page.data)} {page.content_type!a}".encode())
        digest.update(page.data)
    parts = {"body": body} | {page_part(n): page.data for n, page in enumerate(capture.pages)}
    snapshot = snapshot._replace(
        viewport=capture.viewport,
        pages=[(page.name, page.content_type) for page in capture.pages],
        visit_findings=capture.findings,
        digest=digest.hexdigest(),
    )
    return Fetched(snapshot, parts, CapturedDocument(reading, capture))


def page_part(index: int) -> str:
    return f"page-{index + 1}"

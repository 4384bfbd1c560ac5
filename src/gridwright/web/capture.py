"""The pages that a visit captured, and reading their tables."""

from collections.abc import Sequence
from typing import NamedTuple

from gridwright.base_table import view_of, with_found
from gridwright.core.content import Content
from gridwright.core.findings import Finding
from gridwright.core.items import FoundTable
from gridwright.options import Options
from gridwright.readers.detect import reader_name
from gridwright.table import Result, Table
from gridwright.web.completeness import incompleteness
from gridwright.web.join_pages import ReadContent, joined, tables_in


class Capture(NamedTuple):
    """Enough to read a source again offline."""

    pages: Sequence[Content]  # the body of each page, or its DOM where it was rendered
    viewport: tuple[int, int] | None = None  # the browser's, where it was rendered
    findings: tuple[Finding, ...] = ()


class CaptureReader:
    """Reads captures, each page once however often it is asked for."""

    def __init__(self, read_content: ReadContent, options: Options) -> None:
        self._read, self.options = read_content, options
        self._pages: dict[tuple[Content, bool], list[Result]] = {}

    def results(self, capture: Capture) -> list[Result]:
        results, doubts = self._joined(capture.pages)
        tables = tables_in(results)
        findings = (*capture.findings, *doubts, *incompleteness(tables, self.options))
        if not tables:
            return [*results, *findings]
        return [_with_findings(result, findings) for result in results]

    def page(self, content: Content, *, is_first: bool = True) -> list[Result]:
        if (content, is_first) not in self._pages:
            # What picks the table on the first page need not be on the others.
            options = self.options if is_first else self.options.for_all_tables()
            self._pages[content, is_first] = list(self._read(content, options))
        return self._pages[content, is_first]

    def _joined(self, pages: Sequence[Content]) -> tuple[list[Result], list[Finding]]:
        first = self.page(pages[0])
        if len(pages) == 1:
            return first, []
        if set(map(reader_name, pages)) != {"text.json_records"}:
            return joined(first, [self.page(page, is_first=False) for page in pages[1:]])
        from gridwright.readers.text.json_records import read_pages

        wholes: dict[str, FoundTable] = {t.locator: t for t in read_pages(pages, self.options)}
        return [with_found(table, wholes[table.selector]) for table in tables_in(first)], []


def _with_findings(result: Result, findings: tuple[Finding, ...]) -> Result:
    """Doubts about the visit go with each table, so that taking its records warns of them."""
    if not (findings and isinstance(result, Table)):
        return result
    found = view_of(result).found
    return with_found(result, found._replace(findings=found.findings + findings))

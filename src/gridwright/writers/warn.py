"""How a write tells of doubts, and of what it had to change."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from gridwright.base_table import BaseTable, document_doubts, own_findings
from gridwright.core.fields import Field
from gridwright.core.findings import Finding, warn_of_doubts
from gridwright.writers.items import Item

_Item = TypeVar("_Item", bound=Item | Field)


class FindingLog:
    """Gathers the findings of all that is written, to tell them after the data."""

    def __init__(self) -> None:
        self.entries: list[tuple[str, int | None, Finding]] = []  # source, table number, finding
        self._of_documents: dict[int, Finding] = {}  # by id: each table of one has them all
        self._source = ""

    @property
    def findings(self) -> list[Finding]:
        return [finding for _, _, finding in self.entries]

    def of(self, items: Iterable[_Item]) -> Iterator[_Item]:
        for item in items:
            if isinstance(item, Finding):
                self._of_document([item])
            elif not isinstance(item, Field):
                self._source = item.source
            if isinstance(item, BaseTable):
                self._of_document(document_doubts(item))
                self.entries += ((item.source, item.number, each) for each in own_findings(item))
            yield item

    def _of_document(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            if id(finding) not in self._of_documents:
                self._of_documents[id(finding)] = finding
                self.entries.append((self._source, None, finding))

    def warn(self) -> None:
        """Once for each source that is in doubt."""
        by_source: dict[str, list[tuple[int | None, Finding]]] = {}
        for source, number, finding in self.entries:
            if finding.needs_review:
                by_source.setdefault(source, []).append((number, finding))
        for source, found in by_source.items():
            warn_of_doubts(source, found[0][0], [finding for _, finding in found], stacklevel=3)


def log_changes(findings: Iterable[Finding]) -> None:
    for finding in findings:
        import logging

        logging.getLogger("gridwright").warning(finding.message)

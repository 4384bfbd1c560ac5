"""How a write tells of doubts, and of what it had to change."""

import warnings
from collections.abc import Iterable, Iterator
from typing import TypeVar

from gridwright.core.findings import Finding
from gridwright.core.items import Paragraph
from gridwright.errors import ReviewWarning
from gridwright.writers.items import Item

_Item = TypeVar("_Item", bound=Item)


class FindingLog:
    """Gathers the findings of all that is written, to tell them after the data."""

    def __init__(self, *, notes: bool = False) -> None:
        self.notes = notes  # whether they are wanted too, or only doubts
        self.findings: list[tuple[str, Finding]] = []  # each with its table's name, if it has one

    def of(self, items: Iterable[_Item]) -> Iterator[_Item]:
        for item in items:
            if isinstance(item, Finding):
                self._gather("", [item])
            elif not isinstance(item, Paragraph):
                self._gather(f"table {item.number}", item.findings)
            yield item

    def _gather(self, about: str, findings: Iterable[Finding]) -> None:
        self.findings += ((about, each) for each in findings if self.notes or each.needs_review)

    def warn(self) -> None:
        if self.findings:
            (about, first), *others = self.findings
            more = f" (and {len(others)} more: see .findings)" if others else ""
            message = f"{about or 'the document'} needs review: {first.message}{more}"
            warnings.warn(message, ReviewWarning, stacklevel=3)


def log_changes(findings: Iterable[Finding]) -> None:
    for finding in findings:
        import logging

        logging.getLogger("gridwright").warning(finding.message)

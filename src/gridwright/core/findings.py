"""What was repaired, and what may be wrong."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Position = tuple[int, int]
Severity = Literal["note", "doubt", "error"]


class Finding(NamedTuple):
    """A `note` was handled; a `doubt` or an `error` means that a value may be wrong or missing."""

    kind: str
    severity: Severity
    message: str
    cells: tuple[Position, ...] = ()  # (row, col) in the grid, 0-based

    @property
    def needs_review(self) -> bool:
        return self.severity != "note"


def doubts(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.needs_review]


def counted(number: int, noun: str) -> str:
    """`1 row`, `2 rows`: for messages."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

"""What was repaired, and what may be wrong."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from gridwright.errors import ReviewWarning

Position = tuple[int, int]
Severity = Literal["note", "doubt", "error"]

# The kinds which say that a part of the document was not read at all.
_UNREAD = {
    *("unread_document", "damaged_file", "unread_page", "member_not_read", "unreadable_script"),
    *("page_unread", "page_limit", "page_mismatch", "rows_skipped"),
    *("still_loading", "incomplete_table", "not_rendered", "incomplete_document"),
}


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


def unread_parts(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in doubts(findings) if finding.kind in _UNREAD]


def summary(findings: Sequence[Finding]) -> str:
    more = f" (and {len(findings) - 1:,} more: see .findings)" if findings[1:] else ""
    return findings[0].message + more


def warn_of_doubts(
    source: str, table: int | None, findings: Sequence[Finding], stacklevel: int
) -> None:
    """One warning, if there are findings. Python would give it for one upload of a loop only."""
    if findings:
        subject = f"table {table}" if table else "the document"
        message = f"{source}{': ' * bool(source)}{subject} needs review: {summary(findings)}"
        caller = sys._getframe(stacklevel)
        place = caller.f_code.co_filename, caller.f_lineno, caller.f_globals.get("__name__", "")
        warnings.warn_explicit(message, ReviewWarning, *place)


def counted(number: int, noun: str) -> str:
    """`1 row`, `2 rows`: for messages."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

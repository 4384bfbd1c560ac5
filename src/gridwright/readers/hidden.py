"""What every reader says of the content that it leaves out because it is not shown."""

from gridwright.core.findings import Finding, Position, Severity, counted

_HINT = "the visibility option 'all' reads everything"


def tables_passed_over(what: str, kind: str = "hidden_tables") -> Finding:
    return Finding(kind, "note", f"{what} passed over; {_HINT}")


def report_hidden(tables: int) -> list[Finding]:
    return [tables_passed_over(counted(tables, "hidden table"))] if tables else []


def content_left_out(
    message: str, cells: tuple[Position, ...] = (), severity: Severity = "note"
) -> Finding:
    return Finding("hidden_content", severity, f"{message}; {_HINT}", cells)

"""What the `watch` commands print: lines for people, and objects for programs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from shlex import quote
from typing import TYPE_CHECKING, Any

from gridwright.base_table import view_of
from gridwright.core.findings import counted

if TYPE_CHECKING:
    from gridwright.contracts import Contract
    from gridwright.table import Table
    from gridwright.watch import Diff, Explanation, Review, Snapshot, Watch

Json = dict[str, Any]
_REVIEW_ROWS = 5
_REVIEW_CHANGES = 10
_FOR_HISTORY = ("url", "final_url", "http_status", "viewport", "version", "fingerprint", "reviewed")


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _when(snapshot: Snapshot) -> str:
    return f"{snapshot.taken[:19]}Z"


def baseline(snapshot: Snapshot, contract: Contract) -> Iterator[str]:
    title = f" {contract.title!r}" if contract.title else ""
    size = counted(snapshot.rows, "row")
    yield f"{snapshot.watch}: watching table {snapshot.table}{title}, {size}"
    rows = [
        ("", c.key, c.name, c.type, c.unit, "row key" * (c.key in contract.row_key))
        for c in contract.columns
    ]
    yield from _aligned(rows)


def outcome(snapshot: Snapshot) -> Iterator[str]:
    detail = snapshot.error or (counted(snapshot.rows, "row") if snapshot.rows else "")
    held = f", {snapshot.held_rows:,} held" if snapshot.held_rows else ""
    yield f"{snapshot.watch}: {snapshot.status}" + (f", {detail}{held}" if detail else "")
    for event in snapshot.events:
        yield f"  {'!' if event.stops else '-'} {event.type}: {event.message}"


def watches(listed: Sequence[Watch]) -> Iterator[str]:
    return _aligned(
        [
            (w.name, w.latest.status, _when(w.latest), f"{w.held} held" if w.held else "", w.source)
            for w in listed
            if w.latest
        ]
    )


def watch_json(watch: Watch) -> Json:
    latest = watch.latest.summary() if watch.latest else {}
    about = {"source": watch.source, "held": watch.held, "fingerprint": watch.contract.fingerprint}
    return {"name": watch.name} | latest | about


def history(snapshots: Sequence[Snapshot], as_json: bool = False) -> Iterable[str | Json]:
    if as_json:
        return (s.summary() | {name: getattr(s, name) for name in _FOR_HISTORY} for s in snapshots)
    return _aligned(list(map(_history_row, snapshots)))


def _history_row(snapshot: Snapshot) -> Sequence[str]:
    size = counted(snapshot.rows, "row") if snapshot.rows else ""
    events = ", ".join(dict.fromkeys(event.type for event in snapshot.events))
    return str(snapshot.id), _when(snapshot), snapshot.status, size, snapshot.error or events


def diff(found: Diff, most: int | None = None) -> Iterator[str]:
    yield (
        f"snapshot {found.old} to {found.new}: {counted(len(found.added), 'row')} added, "
        f"{len(found.removed):,} removed, {counted(len(found.changed), 'value')} changed"
    )
    for sign, records in (("+", found.added), ("-", found.removed)):
        yield from (f"{sign} {' | '.join(map(_value, row.values()))}" for row in records[:most])
    for row, column, old, new in found.changed[:most]:
        yield f"~ {' / '.join(map(_value, row))}, {column}: {_value(old)} -> {_value(new)}"
    if most and max(map(len, (found.added, found.removed, found.changed))) > most:
        yield "  and more; see `watch diff`"


def _value(value: Any) -> str:
    return "(empty)" if value is None else str(value)


def diff_json(found: Diff) -> Json:
    return found._asdict() | {"changed": [change._asdict() for change in found.changed]}


def review(found: Review) -> Iterator[str]:
    yield from outcome(found.snapshot)
    for title, snapshot, table in (
        ("Last good", found.good, found.good_table),
        ("Now", found.snapshot, found.table),
    ):
        yield from ("", f"{title}: snapshot {snapshot.id}, {_when(snapshot)}")
        yield from _excerpt(table) if table else ["  (no table)"]
    if found.diff:
        yield from ("", *diff(found.diff, _REVIEW_CHANGES))
    if found.held[1:]:
        yield from ("", f"{len(found.held):,} snapshots are held; see `watch history`")
    if choices := list(_decisions(found)):
        yield from ("", *choices)


def _decisions(found: Review) -> Iterator[str]:
    """What can be done about it."""
    if found.renames:
        aliases = (f"--alias {quote(f'{key}={label}')}" for key, label in found.renames.items())
        yield f"If only the labels are new, `watch accept` with: {' '.join(aliases)}"
        yield "Without that, the exported columns change their names."
    if found.held:
        can_pass = "`watch accept` takes this table from now on; " if found.table else ""
        yield f"{can_pass}`watch reject` keeps the last good one."


def column_changes(old: Contract, new: Contract) -> Iterator[str]:
    """What those who load the exports have to know."""
    before, after = ([column.name for column in each.columns] for each in (old, new))
    if gone := [name for name in before if name not in after]:
        yield f"no longer exported: {', '.join(map(repr, gone))}"
    if added := [name for name in after if name not in before]:
        yield f"now exported: {', '.join(map(repr, added))}"
    if [name for name in before if name in after] != [name for name in after if name in before]:
        yield "the exported columns are in a new order"


def staleness(latest: Snapshot) -> Iterator[str]:
    if latest.status in ("quarantined", "failed"):
        what = "is held; see `watch review`" if latest.needs_review else "failed"
        yield f"{latest.watch}: these are older records: the run of {_when(latest)} {what}"


def _excerpt(table: Table) -> Iterator[str]:
    rows = table.rows()
    names = [column.name for column in view_of(table).body.columns]
    shown = [names, *rows[:_REVIEW_ROWS]]
    yield from _aligned([["", *(text[:30] for text in row)] for row in shown])
    if rest := rows[_REVIEW_ROWS:]:
        yield f"  and {counted(len(rest), 'more row')}"


def review_json(found: Review) -> Json:
    paths = [column.path for column in view_of(found.table).body.columns] if found.table else None
    return found.snapshot.summary() | {
        "last_good": found.good.id,
        "held": [snapshot.id for snapshot in found.held],
        "paths": paths,
        "diff": diff_json(found.diff) if found.diff else None,
    }


def explanation(found: Explanation) -> Iterator[str]:
    snapshot = found.snapshot
    yield _value(found.value)
    yield f"  snapshot {snapshot.id} of {snapshot.final_url or snapshot.url}, {_when(snapshot)}"
    yield from (f"  {reason}" for reason in found.reasons)


def explanation_json(found: Explanation) -> Json:
    fields = ("row", "col", "rowspan", "colspan", "text", "page", "source_row", "source_cell")
    cell = found.cell and {name: getattr(found.cell, name) for name in fields}
    return {
        "value": found.value,
        "snapshot": found.snapshot.id,
        "cell": cell,
        "reasons": found.reasons,
    }

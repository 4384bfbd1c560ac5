"""The routes of watches: their history, and the decision about a held snapshot."""

from collections.abc import Mapping, Sequence

from gridwright.core.findings import Position
from gridwright.review.api import table_json
from gridwright.review.api.routing import Call, Json, Routes
from gridwright.table import Table
from gridwright.watch import Diff, Snapshot, Watch, Watches
from gridwright.writers.values import plain

_HISTORY = 200  # snapshots
_CHANGES = 100  # values
_WATCH = "/api/watches/{name:path}"

routes = Routes()


def _watches(call: Call) -> Watches:
    return Watches(call.state.store)


def _snapshot(snapshot: Snapshot) -> Json:
    state = {"needs_review": snapshot.needs_review, "reviewed": snapshot.reviewed}
    return snapshot.summary() | state


def _listed(snapshots: Sequence[Snapshot]) -> Json:
    return {"snapshots": list(map(_snapshot, snapshots))}


def _watch(watch: Watch) -> Json:
    latest = watch.latest and _snapshot(watch.latest)
    return {"name": watch.name, "source": watch.source, "held": watch.held, "latest": latest}


@routes.add("GET", "/api/watches")
def list_watches(call: Call) -> Json:
    watches = _watches(call)
    found = watches.list() if watches.path.exists() else []
    return {"store": watches.path.name, "watches": list(map(_watch, found))}


@routes.add("GET", _WATCH + "/history")
def show_history(call: Call) -> Json:
    return _listed(_watches(call).history(call.path["name"], _HISTORY))


@routes.add("GET", _WATCH + "/review", "snapshot", "row")
def show_review(call: Call) -> Json:
    review = _watches(call).review(call.path["name"], call.query.get("snapshot"))
    row = call.query.get("row", min(review.marks, default=(0, 0))[0])
    return {
        "snapshot": _snapshot(review.snapshot),
        "good": _snapshot(review.good),
        "held": [snapshot.id for snapshot in review.held],
        "is_pending": review.is_pending,
        "table": _marked(review.table, review.marks, row),
        "good_table": _marked(review.good_table, review.good_marks, row),
        "diff": review.diff and _diff(review.diff),
        "renames": [{"key": key, "label": label} for key, label in review.renames.items()],
    }


def _marked(table: Table | None, marks: Mapping[Position, Sequence[str]], row: int) -> Json | None:
    if table is None:
        return None
    window = table_json.window(table, table_json.rows_around(table.grid, row))
    shown = set(window["grid"]["rows"])
    own = [{"cell": at, "events": events} for at, events in marks.items() if at[0] in shown]
    return window | {"caption": table.caption, "marks": own}


def _diff(diff: Diff) -> Json:
    changed = [
        {"row": list(map(plain, row)), "column": column, "old": plain(old), "new": plain(new)}
        for row, column, old, new in diff.changed[:_CHANGES]
    ]
    counts = {"added": len(diff.added), "removed": len(diff.removed), "changed": len(diff.changed)}
    added, removed = (
        [{name: plain(value) for name, value in record.items()} for record in records[:_CHANGES]]
        for records in (diff.added, diff.removed)
    )
    return counts | {"changes": changed, "added_rows": added, "removed_rows": removed}


@routes.add("POST", _WATCH + "/accept")
def accept(call: Call) -> Json:
    name, number, aliases = call.path["name"], call.field("snapshot"), call.field("aliases", {})
    return _listed(_watches(call).accept(name, number, aliases=aliases, only_pending=True))


@routes.add("POST", _WATCH + "/reject")
def reject(call: Call) -> Json:
    numbers = call.field("held", []) or [call.field("snapshot")]
    return _listed(_watches(call).reject(call.path["name"], numbers))

"""The routes of watches: their history, and the decision about a held snapshot."""

from collections.abc import Mapping, Sequence
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gridwright.core.findings import Position
from gridwright.errors import OptionError
from gridwright.review.api import bodies, table_json
from gridwright.review.api.parameters import Query
from gridwright.review.api.responses import answer
from gridwright.review.api.table_json import Json
from gridwright.table import Table
from gridwright.watch import Diff, Snapshot, Watch, Watches
from gridwright.writers.values import plain

_HISTORY = 200  # snapshots
_CHANGES = 100  # values


def _watches(request: Request) -> Watches:
    return Watches(request.app.state.store)


def _snapshot(snapshot: Snapshot) -> Json:
    return snapshot.summary() | {
        "needs_review": snapshot.needs_review,
        "reviewed": snapshot.reviewed,
    }


def _watch(watch: Watch) -> Json:
    latest = watch.latest and _snapshot(watch.latest)
    return {"name": watch.name, "source": watch.source, "held": watch.held, "latest": latest}


def list_watches(request: Request) -> Response:
    watches = _watches(request)
    found = watches.list() if watches.path.exists() else []
    return answer({"store": watches.path.name, "watches": list(map(_watch, found))})


def show_history(request: Request) -> Response:
    history = _watches(request).history(request.path_params["name"], _HISTORY)
    return answer({"snapshots": list(map(_snapshot, history))})


def show_review(request: Request) -> Response:
    query = Query(request, "snapshot", "row")
    review = _watches(request).review(request.path_params["name"], query.get("snapshot"))
    row = query.get("row", min(review.marks, default=(0, 0))[0])
    return answer(
        {
            "snapshot": _snapshot(review.snapshot),
            "good": _snapshot(review.good),
            "held": [snapshot.id for snapshot in review.held],
            "is_pending": review.is_pending,
            "table": _marked(review.table, review.marks, row),
            "good_table": _marked(review.good_table, review.good_marks, row),
            "diff": review.diff and _diff(review.diff),
            "renames": [{"key": key, "label": label} for key, label in review.renames.items()],
        }
    )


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


async def accept(request: Request) -> Response:
    sent, name = await bodies.sent_json(request), request.path_params["name"]
    number, aliases = bodies.count(sent.get("snapshot")), _aliases(sent.get("aliases", {}))
    accepting = _watches(request).accept
    return _decided(
        await run_in_threadpool(accepting, name, number, aliases=aliases, only_pending=True)
    )


def _aliases(sent: Any) -> dict[str, str]:
    if not isinstance(sent, dict):
        raise OptionError("aliases gives the new label of each renamed column, by its key")
    return {key: bodies.text(label) for key, label in sent.items()}


async def reject(request: Request) -> Response:
    sent, name = await bodies.sent_json(request), request.path_params["name"]
    given = sent.get("held") if isinstance(sent.get("held"), list) else None
    numbers = list(map(bodies.count, given or [sent.get("snapshot")]))
    return _decided(await run_in_threadpool(_watches(request).reject, name, numbers))


def _decided(snapshots: Sequence[Snapshot]) -> Response:
    return answer({"snapshots": list(map(_snapshot, snapshots))})


ROUTES = [
    Route("/api/watches", list_watches),
    Route("/api/watches/{name:path}/history", show_history),
    Route("/api/watches/{name:path}/review", show_review),
    Route("/api/watches/{name:path}/accept", accept, methods=["POST"]),
    Route("/api/watches/{name:path}/reject", reject, methods=["POST"]),
]

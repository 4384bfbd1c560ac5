"""The routes of the queue. A file is named by its place in it, never by a path."""

from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gridwright.core.findings import doubts
from gridwright.review.api import table_json
from gridwright.review.api.parameters import WRITING, Query
from gridwright.review.api.responses import answer, exported
from gridwright.review.api.review_routes import heading
from gridwright.review.open_documents import UnknownError
from gridwright.review.queue import ReviewQueue

_MOST_SHOWN = 200
_MOST_TOLD, _LONGEST_TOLD = 5, 300  # doubts of a download, and characters of each
_COMBINING = ("kind", "fields", "accept")


def _queue(request: Request) -> ReviewQueue:
    queue: ReviewQueue | None = request.app.state.documents.queue
    if queue is None:
        raise UnknownError("there is no queue; start one with `gridwright serve FOLDER`")
    return queue


def show_queue(request: Request) -> Response:
    queue = _queue(request)
    files_read, entries = queue.files_read, queue.entries()
    shown = [
        {"file": file, "name": queue.name_of(file), "table": table, "title": title}
        | {"doubts": len(found), "worst": table_json.findings(found)[0] | {"cells": []}}
        for file, table, title, found in entries[:_MOST_SHOWN]
    ]
    counts = {"files": len(queue.paths), "files_read": files_read, "count": len(entries)}
    return answer(counts | {"entries": shown})


def open_file(request: Request) -> Response:
    file, password = request.path_params["file"], Query(request).password
    if file >= len(_queue(request).paths):
        raise UnknownError(f"the queue has no file {file}")
    return answer(heading(request.app.state.documents.open_queued(file, password).file))


def export_all(request: Request) -> Response:
    query = Query(request, "to", "zip", *_COMBINING, *WRITING)
    table = _queue(request).combined(**query.among(_COMBINING))
    response = exported([table], query, f"{_queue(request).root.name}.csv")
    told = (finding.message[:_LONGEST_TOLD] for finding in doubts(table.findings)[:_MOST_TOLD])
    response.headers["Gridwright-Messages"] = quote("\n".join(told), errors="replace")
    return response


ROUTES = [
    Route("/api/queue", show_queue),
    Route("/api/queue/files/{file:int}", open_file, methods=["POST"]),
    Route("/api/queue/export", export_all),
]

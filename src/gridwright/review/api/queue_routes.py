"""The routes of the queue. A file is named by its place in it, never by a path."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gridwright.review.api import table_json
from gridwright.review.api.parameters import WRITING, Query
from gridwright.review.api.responses import answer, exported
from gridwright.review.api.review_routes import heading
from gridwright.review.open_documents import UnknownError
from gridwright.review.queue import ReviewQueue

_MOST_SHOWN = 200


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
        | {"doubts": len(doubts), "worst": table_json.findings(doubts)[0] | {"cells": []}}
        for file, table, title, doubts in entries[:_MOST_SHOWN]
    ]
    counts = {"files": len(queue.paths), "files_read": files_read, "count": len(entries)}
    return answer(counts | {"entries": shown})


def open_file(request: Request) -> Response:
    file, password = request.path_params["file"], Query(request).password
    if file >= len(_queue(request).paths):
        raise UnknownError(f"the queue has no file {file}")
    return answer(heading(request.app.state.documents.open_queued(file, password).file))


def export_all(request: Request) -> Response:
    query, table = Query(request, "to", "zip", *WRITING), _queue(request).combined()
    return exported([table], query, table.source)


ROUTES = [
    Route("/api/queue", show_queue),
    Route("/api/queue/files/{file:int}", open_file, methods=["POST"]),
    Route("/api/queue/export", export_all),
]

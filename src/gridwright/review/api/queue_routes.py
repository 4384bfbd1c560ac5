"""The routes of the queue. A file is named by its place in it, never by a path."""

from urllib.parse import quote

from starlette.responses import Response

from gridwright.core.findings import doubts
from gridwright.review.api import table_json
from gridwright.review.api.downloads import EXPORTING, exported
from gridwright.review.api.routing import Call, Json, Routes
from gridwright.review.open_documents import UnknownError
from gridwright.review.queue import ReviewQueue

_MOST_SHOWN = 200
_MOST_TOLD, _LONGEST_TOLD = 5, 300  # doubts of a download, and characters of each
_COMBINING = ("kind", "fields", "accept")

routes = Routes()


def _queue(call: Call) -> ReviewQueue:
    if call.documents.queue is None:
        raise UnknownError("there is no queue; start one with `gridwright serve FOLDER`")
    return call.documents.queue


@routes.add("GET", "/api/queue")
def show_queue(call: Call) -> Json:
    queue = _queue(call)
    files_read, entries = queue.files_read, queue.entries()
    shown = [
        {"file": file, "name": queue.name_of(file), "table": table, "title": title}
        | {"doubts": len(found), "worst": table_json.findings(found)[0] | {"cells": []}}
        for file, table, title, found in entries[:_MOST_SHOWN]
    ]
    counts = {"files": len(queue.paths), "files_read": files_read, "count": len(entries)}
    return counts | {"entries": shown}


@routes.add("POST", "/api/queue/files/{file:int}")
def open_file(call: Call) -> Json:
    if (file := call.path["file"]) >= len(_queue(call).paths):
        raise UnknownError(f"the queue has no file {file}")
    return table_json.heading(call.documents.open_queued(file, call.password).file)


@routes.add("GET", "/api/queue/export", *_COMBINING, *EXPORTING)
def export_all(call: Call) -> Response:
    table = _queue(call).combined(**call.among(_COMBINING))
    response = exported([table], call, "", stem=_queue(call).root.name)
    told = (finding.message[:_LONGEST_TOLD] for finding in doubts(table.findings)[:_MOST_TOLD])
    response.headers["Gridwright-Messages"] = quote("\n".join(told), errors="replace")
    return response

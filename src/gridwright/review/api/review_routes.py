"""The routes of documents that stay open: their pages, their tables and corrections."""

import io
import threading
from collections.abc import Mapping
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gridwright.errors import OptionError
from gridwright.options import is_among
from gridwright.pipeline import Result
from gridwright.review.api import bodies, table_json
from gridwright.review.api.parameters import WRITING, Query, uploaded
from gridwright.review.api.responses import answer, described, download, exported
from gridwright.review.api.table_json import Json
from gridwright.review.corrections import edits
from gridwright.review.corrections.history import History
from gridwright.review.open_documents import PREVIEW, OpenDocument, OpenDocuments, UnknownError
from gridwright.templates.frames import TableFrame
from gridwright.writers.names import source_name, source_stem
from gridwright.writers.overlay import page_picture

_DPI = 192
_LONGEST_SIDE = 4000  # pixels, of a page as it is sent
_CELL_EDITS: dict[str, Any] = {
    "set_text": (edits.set_text, {"cell": bodies.position, "text": bodies.text}),
    "merge": (edits.merge, {"from": bodies.position, "to": bodies.position}),
    "split": (edits.split, {"from": bodies.position, "to": bodies.position}),
    "set_header_rows": (edits.set_header_rows, {"count": bodies.count}),
}
_DRAWN: dict[str, Any] = {
    "area": bodies.box,
    "column_lines": bodies.numbers,
    "row_lines": bodies.numbers,
}
_STEPS = ("leave_out", "bring_back", "undo", "redo")
_ONE_EDIT_AT_A_TIME = threading.Lock()


def _documents(request: Request) -> OpenDocuments:
    documents: OpenDocuments = request.app.state.documents
    return documents


def _document(request: Request) -> OpenDocument:
    return _documents(request).document(request.path_params["document"])


def _history(request: Request) -> History:
    return _document(request).table(request.path_params["table"])


def _heading(document: OpenDocument) -> Json:
    name = source_name(document.content.name)
    return {"id": document.id, "name": name, "page_count": document.page_count}


def _summary(history: History) -> Json:
    areas = table_json.end_areas(history.table.grid)
    state = {"corrected": history.can_undo, "left_out": history.is_left_out, "areas": areas}
    return table_json.summary(history.table) | state


def list_documents(request: Request) -> Response:
    return answer({"documents": list(map(_heading, _documents(request).recent()))})


async def open_document(request: Request) -> Response:
    content, options, _ = await uploaded(request)
    return answer(
        _heading(await run_in_threadpool(_documents(request).open, content, options)), 201
    )


def close_document(request: Request) -> Response:
    _documents(request).close(request.path_params["document"])
    return Response(status_code=204)


def show_document(request: Request) -> Response:
    document, after = _document(request), Query(request, "after").get("after", 0)
    document.wait_for_more_than(after)
    is_read = document.is_read  # asked first, so that no table can come after the last answer
    state = {
        "done": is_read,
        "pages_read": document.pages_read,
        "preview": document.preview is not None and not document.tables,
        "tables": list(map(_summary, document.tables[after:])),
        "findings": table_json.findings(document.findings),
        "failure": described(document.error) if is_read and document.error else None,
    }
    return answer(_heading(document) | state)


def show_page(request: Request) -> Response:
    document, number = _document(request), request.path_params["page"]
    if not 1 <= number <= document.page_count:
        raise UnknownError(f"the document has no page {number} to draw")
    picture, scale = page_picture(document.content, number, document.options, _DPI)
    size = f"{picture.width / scale:g},{picture.height / scale:g}"
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    # Written and decoded many times quicker than PNG, and the loss does not show at this size.
    picture.save(file := io.BytesIO(), "JPEG", quality=90)
    return Response(file.getvalue(), media_type="image/jpeg", headers={"Gridwright-Size": size})


def show_table(request: Request) -> Response:
    return answer(_detail(_history(request), Query(request, "row", "page")))


def _detail(history: History, query: Query) -> Json:
    table, page = history.table, query.get("page")
    row = table_json.first_row_on(table.grid, page) if page else query.get("row", 0)
    rows = table_json.rows_around(table.grid, row)
    frame = table_json.frame(table.grid, rows.start)
    source = None if frame else table_json.as_in_source(history.original, rows)
    state = {"can_redo": history.can_redo, "frame": frame, "source": source}
    return _summary(history) | table_json.window(table, rows) | state


async def draw_table(request: Request) -> Response:
    sent = await bodies.sent_json(request)
    frame = TableFrame(bodies.count(sent.get("page")), bodies.box(sent.get("area")))
    document, query = _document(request), Query(request)
    return await run_in_threadpool(lambda: answer(_detail(document.add_drawn(frame), query), 201))


async def edit_table(request: Request) -> Response:
    history, query = _history(request), Query(request, "row", "page")
    sent = await bodies.sent_json(request)
    if history.table.number == PREVIEW:
        raise OptionError("a preview cannot be corrected; wait for the whole table")
    return await run_in_threadpool(_edited, history, sent, query)


def _edited(history: History, sent: Mapping[str, Any], query: Query) -> Response:
    with _ONE_EDIT_AT_A_TIME:
        lost = _apply(history, bodies.text(sent.get("edit")), sent)
        return answer(_detail(history, query) | {"lost_edits": lost or 0})


def _apply(history: History, name: str, sent: Mapping[str, Any]) -> int | None:
    if name == "redraw":
        drawn = {field: parse(sent[field]) for field, parse in _DRAWN.items() if field in sent}
        return history.redraw(bodies.count(sent.get("page")), **drawn)
    if name in _STEPS:
        getattr(history, name)()
    elif name in _CELL_EDITS:
        change, fields = _CELL_EDITS[name]
        history.edit(change, *(parse(sent.get(field)) for field, parse in fields.items()))
    else:
        raise OptionError(f"edit is one of {', '.join([*_CELL_EDITS, 'redraw', *_STEPS])}")
    return None


def export_tables(request: Request) -> Response:
    document, query = _document(request), Query(request, "tables", "to", "zip", *WRITING)
    chosen = query.options(document.options).tables if query.get("tables") else None
    tables = (history.table for history in document.tables if chosen or not history.is_left_out)
    items: list[Result] = [table for table in tables if is_among(table.number, chosen)]
    if chosen is None:
        document.check_is_read()
        if document.error:
            raise document.error
        items += document.findings
    return exported(items, query, document.content.name)


def save_template(request: Request) -> Response:
    history = _history(request)
    name = f"{source_stem(history.content.name)}.template.json"
    return download(history.template().to_json().encode(errors="replace"), name, "application/json")


_DOCUMENT = "/api/documents/{document}"
_TABLE = _DOCUMENT + "/tables/{table:int}"
ROUTES = [
    Route("/api/documents", list_documents),
    Route("/api/documents", open_document, methods=["POST"]),
    Route(_DOCUMENT, show_document),
    Route(_DOCUMENT, close_document, methods=["DELETE"]),
    Route(_DOCUMENT + "/pages/{page:int}", show_page),
    Route(_DOCUMENT + "/export", export_tables),
    Route(_DOCUMENT + "/tables", draw_table, methods=["POST"]),
    Route(_TABLE, show_table),
    Route(_TABLE + "/edits", edit_table, methods=["POST"]),
    Route(_TABLE + "/template", save_template),
]

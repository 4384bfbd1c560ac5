"""The routes of documents that stay open: their pages, their tables and corrections."""

import io
import threading
from collections.abc import Mapping
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gridwright.corrections.history import History
from gridwright.corrections.store import OpenFile, StaleError, Step
from gridwright.errors import OptionError
from gridwright.options import is_among
from gridwright.pipeline import Result
from gridwright.review.api import bodies, table_json
from gridwright.review.api.parameters import READING, WRITING, Query, password_of, uploaded
from gridwright.review.api.responses import answer, described, download, exported
from gridwright.review.api.table_json import Json
from gridwright.review.open_documents import PREVIEW, OpenDocument, OpenDocuments, UnknownError
from gridwright.writers.names import source_name, source_stem
from gridwright.writers.overlay import page_picture

_DPI = 192
_LONGEST_SIDE = 4000  # pixels, of a page as it is sent
_CORNERS = {"from": bodies.position, "to": bodies.position}
_EDITS: dict[str, dict[str, Any]] = {
    "set_text": {"cell": bodies.position, "text": bodies.text},
    "set_texts": _CORNERS | {"texts": bodies.rows_of_texts},
    **dict.fromkeys(("merge", "split"), _CORNERS),
    "set_header_rows": {"count": bodies.count},
    "set_locale": {"locale": bodies.text},
    "join_rows": {"first": bodies.count, "last": bodies.count},
    **{name: {"row": bodies.count} for name in ("make_title", "make_note", "split_table")},
    "redraw": {"page": bodies.count},
    **{name: {} for name in ("join_next", "approve", "leave_out", "bring_back", "undo", "redo")},
}
_DRAWN = {"area": bodies.box, "column_lines": bodies.numbers, "row_lines": bodies.numbers}
_ACROSS_TABLES = ("draw", "split_table", "join_next")
_ONE_EDIT_AT_A_TIME = threading.Lock()


def _documents(request: Request) -> OpenDocuments:
    documents: OpenDocuments = request.app.state.documents
    return documents


def _document(request: Request) -> OpenDocument:
    return _documents(request).document(request.path_params["document"], password_of(request))


def _history(request: Request) -> History:
    return _document(request).table(request.path_params["table"])


def heading(file: OpenFile) -> Json:
    name = source_name(file.name)
    return {"id": file.document, "name": name, "page_count": file.page_count, "shown": file.shown}


def _summary(history: History) -> Json:
    areas = table_json.end_areas(history.table.grid)
    state = {"corrected": history.can_undo, "left_out": history.is_left_out, "areas": areas}
    return table_json.summary(history.table) | state


def list_documents(request: Request) -> Response:
    return answer({"documents": list(map(heading, _documents(request).store.open_files()))})


async def open_document(request: Request) -> Response:
    content, _, query = await uploaded(request)
    document = await run_in_threadpool(_documents(request).open, content, query.keywords())
    return answer(heading(document.file), 201)


def read_again(request: Request) -> Response:
    old, changes = _document(request), Query(request, *READING).keywords()
    keywords = {**old.file.keywords, "password": old.options.password, **changes}
    if encoding := changes.get("encoding"):
        old.content.declared_as(encoding)  # one that is not known must not be saved
    with _ONE_EDIT_AT_A_TIME:
        document = _documents(request).open(old.content, keywords)
        with _documents(request).correcting(document) as corrections:
            corrections.keep_reading()
    return answer(heading(document.file))


def delete_corrections(request: Request) -> Response:
    _documents(request).delete_corrections(request.path_params["document"])
    return Response(status_code=204)


def close_document(request: Request) -> Response:
    _documents(request).close(request.path_params["document"])
    return Response(status_code=204)


def show_document(request: Request) -> Response:
    document, after = _document(request), Query(request, "after").get("after", 0)
    document.wait_for_more_than(after)
    _documents(request).update_queue(document)
    is_read = document.is_read  # asked first, so that no table can come after the last answer
    state = {
        "done": is_read,
        "pages_read": document.pages_read,
        "preview": document.preview is not None and not document.tables,
        "tables": list(map(_summary, document.tables[after:])),
        "fields": list(map(table_json.field, document.corrections.fields)) if is_read else [],
        "corrected": document.corrections.has_steps,
        "findings": table_json.findings(document.findings),
        "failure": described(document.error) if is_read and document.error else None,
    }
    return answer(heading(document.file) | state)


def show_page(request: Request) -> Response:
    document, number = _document(request), request.path_params["page"]
    if not 1 <= number <= document.file.page_count:
        raise UnknownError(f"the document has no page {number} to draw")
    picture, scale = page_picture(document.content, number, document.options, _DPI)
    size = f"{picture.width / scale:g},{picture.height / scale:g}"
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    # Written and decoded many times quicker than PNG, and the loss does not show at this size.
    picture.save(file := io.BytesIO(), "JPEG", quality=90)
    return Response(file.getvalue(), media_type="image/jpeg", headers={"Gridwright-Size": size})


def show_table(request: Request) -> Response:
    history = _history(request)
    _documents(request).note_shown(_document(request), history.table.number)
    return answer(_detail(history, Query(request, "row", "page")))


def _detail(history: History, query: Query) -> Json:
    table, page = history.table, query.get("page")
    row = table_json.first_row_on(table.grid, page) if page else query.get("row", 0)
    rows = table_json.rows_around(table.grid, row)
    frame = table_json.frame(table.grid, rows.start)
    source = None if frame else table_json.as_in_source(history.original, rows)
    state: Json = {"can_redo": history.can_redo, "frame": frame, "source": source}
    state["revision"] = history.state
    return _summary(history) | table_json.window(table, rows) | state


async def draw_table(request: Request) -> Response:
    sent = await bodies.sent_json(request)
    edit = {
        "edit": "draw",
        "page": bodies.count(sent.get("page")),
        "area": bodies.box(sent.get("area")),
    }
    return answer(await run_in_threadpool(_edited, request, edit, None), 201)


async def edit_table(request: Request) -> Response:
    sent = await bodies.sent_json(request)
    if (name := bodies.text(sent.get("edit"))) not in _EDITS:
        raise OptionError(f"edit is one of {', '.join(_EDITS)}")
    if request.path_params["table"] == PREVIEW:
        raise OptionError("a preview cannot be corrected; wait for the whole table")
    optional = {key: parse for key, parse in _DRAWN.items() if name == "redraw" and key in sent}
    edit = {key: parse(sent.get(key)) for key, parse in (_EDITS[name] | optional).items()}
    return answer(
        await run_in_threadpool(_edited, request, {"edit": name, **edit}, sent.get("revision"))
    )


def _edited(request: Request, edit: Step, revision: Any) -> Json:
    """`revision` is that of the table as the user saw it."""
    documents, query = _documents(request), Query(request, "row", "page")
    with _ONE_EDIT_AT_A_TIME:
        document = _document(request)
        history = None if edit["edit"] == "draw" else _history(request)
        if edit["edit"] in _ACROSS_TABLES:
            document.check_is_read()
        if history and revision not in (None, history.state):
            raise StaleError("the table was changed elsewhere, so your last action was not applied")
        before = {each: (each.revision, each.table.needs_review) for each in document.tables}
        fields = document.corrections.fields
        with documents.correcting(document) as corrections:
            history, lost = corrections.correct(history, edit)
        detail = _detail(history, query) | {"lost_edits": lost}
        others = (each for each in document.tables if each is not history)
        if any(before.get(each) != (each.revision, each.table.needs_review) for each in others):
            detail["tables"] = list(map(_summary, document.tables))
        if corrections.fields != fields:
            detail["fields"] = list(map(table_json.field, corrections.fields))
        return detail


async def edit_field(request: Request) -> Response:
    return answer(await run_in_threadpool(_edited_field, request, await bodies.sent_json(request)))


def _edited_field(request: Request, sent: Mapping[str, Any]) -> Json:
    """`was` is the field's label and text as the user saw them."""
    key, label, text = (bodies.text(sent.get(name, "")) for name in ("key", "label", "text"))
    with _ONE_EDIT_AT_A_TIME:
        (document := _document(request)).check_is_read()
        shown = {own.key: list(own.field[:2]) for own in document.corrections.fields}
        if key and key not in shown:
            raise UnknownError("the document has no such field")
        if key and sent.get("was", shown[key]) != shown[key]:
            raise StaleError("the field was changed elsewhere, so your edit was not applied")
        with _documents(request).correcting(document) as corrections:
            return table_json.field(corrections.correct_field(key, label, text))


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
    Route(_DOCUMENT + "/reading", read_again, methods=["POST"]),
    Route(_DOCUMENT + "/corrections", delete_corrections, methods=["DELETE"]),
    Route(_DOCUMENT + "/fields", edit_field, methods=["POST"]),
    Route(_DOCUMENT + "/export", export_tables),
    Route(_DOCUMENT + "/tables", draw_table, methods=["POST"]),
    Route(_TABLE, show_table),
    Route(_TABLE + "/edits", edit_table, methods=["POST"]),
    Route(_TABLE + "/template", save_template),
]

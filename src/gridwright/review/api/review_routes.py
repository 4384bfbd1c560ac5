"""The routes of documents: those that are only read, and those that stay open to be corrected."""

import io
import threading

from starlette.responses import Response

from gridwright.corrections.history import History
from gridwright.corrections.steps import FIELDS
from gridwright.corrections.store import StaleError, Step
from gridwright.errors import OptionError
from gridwright.options import is_among
from gridwright.pipeline import read_content
from gridwright.review.api import table_json
from gridwright.review.api.downloads import EXPORTING, download, exported
from gridwright.review.api.parameters import READING
from gridwright.review.api.routing import Call, Json, Routes, described
from gridwright.review.api.table_json import heading
from gridwright.review.open_documents import PREVIEW, OpenDocument, UnknownError
from gridwright.table import Document, Result
from gridwright.writers.names import source_stem
from gridwright.writers.overlay import page_picture

_DPI = 192
_LONGEST_SIDE = 4000  # pixels, of a page as it is sent
_DRAWN = ("area", "column_lines", "row_lines")
_ACROSS_TABLES = ("draw", "split_table", "join_next")
_ONE_EDIT_AT_A_TIME = threading.Lock()
_DOCUMENT = "/api/documents/{document}"
_TABLE = _DOCUMENT + "/tables/{table:int}"

routes = Routes()


def _read(call: Call) -> list[Result]:
    return list(read_content(call.content, call.documents.options.updated(**call.keywords)))


def _document(call: Call) -> OpenDocument:
    return call.documents.document(call.path["document"], call.password)


def _history(call: Call) -> History:
    return _document(call).table(call.path["table"])


@routes.add("POST", "/api/tables", "name", *READING, is_upload=True)
def list_tables(call: Call) -> Json:
    document = Document(_read(call))
    return {
        "tables": list(map(table_json.summary, document)),
        "findings": table_json.findings(document.findings),
        "needs_review": document.needs_review,
    }


@routes.add("POST", "/api/extract", "name", *READING, *EXPORTING, is_upload=True)
def extract(call: Call) -> Response:
    return exported(_read(call), call, call.content.name)


@routes.add("GET", "/api/documents")
def list_documents(call: Call) -> Json:
    return {"documents": list(map(heading, call.documents.store.open_files()))}


@routes.add("POST", "/api/documents", "name", *READING, status=201, is_upload=True)
def open_document(call: Call) -> Json:
    return heading(call.documents.open(call.content, call.keywords).file)


@routes.add("POST", _DOCUMENT + "/reading", *READING)
def read_again(call: Call) -> Json:
    old = _document(call)
    keywords = {**old.file.keywords, "password": old.options.password, **call.keywords}
    # What cannot be read with must not be saved.
    if encoding := call.query.get("encoding"):
        old.content.declared_as(encoding)
    if language := call.query.get("ocr_language"):
        from gridwright.readers.scan.ocr.tesseract import check_language

        check_language(language)
    with _ONE_EDIT_AT_A_TIME:
        document = call.documents.open(old.content, keywords)
        with call.documents.correcting(document) as corrections:
            corrections.keep_reading()
    return heading(document.file)


@routes.add("DELETE", _DOCUMENT + "/corrections")
def delete_corrections(call: Call) -> None:
    call.documents.delete_corrections(call.path["document"])


@routes.add("DELETE", _DOCUMENT)
def close_document(call: Call) -> None:
    call.documents.close(call.path["document"])


@routes.add("GET", _DOCUMENT, "after")
def show_document(call: Call) -> Json:
    document, after = _document(call), call.query.get("after", 0)
    document.wait_for_more_than(after)
    call.documents.update_queue(document)
    is_read = document.is_read  # asked first, so that no table can come after the last answer
    return heading(document.file) | {
        "done": is_read,
        "pages_read": document.pages_read,
        "preview": document.preview is not None and not document.tables,
        "tables": list(map(table_json.under_review, document.tables[after:])),
        "fields": list(map(table_json.field, document.corrections.fields)) if is_read else [],
        "corrected": document.corrections.has_steps,
        "findings": table_json.findings(document.findings),
        "failure": described(document.error) if is_read and document.error else None,
    }


@routes.add("GET", _DOCUMENT + "/pages/{page:int}")
def show_page(call: Call) -> Response:
    document, number = _document(call), call.path["page"]
    if not 1 <= number <= document.file.page_count:
        raise UnknownError(f"the document has no page {number} to draw")
    picture, scale = page_picture(document.content, number, document.options, _DPI)
    size = f"{picture.width / scale:g},{picture.height / scale:g}"
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    # Written and decoded many times quicker than PNG, and the loss does not show at this size.
    picture.save(file := io.BytesIO(), "JPEG", quality=90)
    return Response(file.getvalue(), media_type="image/jpeg", headers={"Gridwright-Size": size})


@routes.add("GET", _TABLE, "row", "page")
def show_table(call: Call) -> Json:
    history = _history(call)
    call.documents.note_shown(_document(call), history.table.number)
    return table_json.detail(history, **call.query)


@routes.add("POST", _DOCUMENT + "/tables", "row", "page", status=201)
def draw_table(call: Call) -> Json:
    return _edited(call, {"edit": "draw", "page": call.field("page"), "area": call.field("area")})


@routes.add("POST", _TABLE + "/edits", "row", "page")
def edit_table(call: Call) -> Json:
    if (name := call.field("edit")) not in FIELDS:
        raise OptionError(f"edit is one of {', '.join(FIELDS)}")
    if call.path["table"] == PREVIEW:
        raise OptionError("a preview cannot be corrected; wait for the whole table")
    optional = [key for key in _DRAWN if name == "redraw" and key in call.json]
    return _edited(call, {key: call.field(key) for key in ("edit", *FIELDS[name], *optional)})


def _edited(call: Call, edit: Step) -> Json:
    """`revision` is that of the table as the user saw it."""
    with _ONE_EDIT_AT_A_TIME:
        document = _document(call)
        history = None if edit["edit"] == "draw" else _history(call)
        if edit["edit"] in _ACROSS_TABLES:
            document.check_is_read()
        if history and call.json.get("revision") not in (None, history.state):
            raise StaleError("the table was changed elsewhere, so your last action was not applied")
        before = {each: (each.revision, each.table.needs_review) for each in document.tables}
        fields = document.corrections.fields
        with call.documents.correcting(document) as corrections:
            history, lost = corrections.correct(history, edit)
        detail = table_json.detail(history, **call.query) | {"lost_edits": lost}
        others = (each for each in document.tables if each is not history)
        if any(before.get(each) != (each.revision, each.table.needs_review) for each in others):
            detail["tables"] = list(map(table_json.under_review, document.tables))
        if corrections.fields != fields:
            detail["fields"] = list(map(table_json.field, corrections.fields))
        return detail


@routes.add("POST", _DOCUMENT + "/fields")
def edit_field(call: Call) -> Json:
    """`was` is the field's label and text as the user saw them."""
    key, label, text = (call.field(name, "") for name in ("key", "label", "text"))
    with _ONE_EDIT_AT_A_TIME:
        (document := _document(call)).check_is_read()
        shown = {own.key: list(own.field[:2]) for own in document.corrections.fields}
        if key and key not in shown:
            raise UnknownError("the document has no such field")
        if key and call.json.get("was", shown[key]) != shown[key]:
            raise StaleError("the field was changed elsewhere, so your edit was not applied")
        with call.documents.correcting(document) as corrections:
            return table_json.field(corrections.correct_field(key, label, text))


@routes.add("GET", _DOCUMENT + "/export", "tables", *EXPORTING)
def export_tables(call: Call) -> Response:
    document = _document(call)
    chosen = document.options.updated(tables=call.query.get("tables") or None).tables
    tables = (history.table for history in document.tables if chosen or not history.is_left_out)
    items: list[Result] = [table for table in tables if is_among(table.number, chosen)]
    if chosen is None:
        document.check_is_read()
        if document.error:
            raise document.error
        items += document.findings
    return exported(items, call, document.content.name)


@routes.add("GET", _TABLE + "/template")
def save_template(call: Call) -> Response:
    history = _history(call)
    name = f"{source_stem(history.content.name)}.template.json"
    return download(history.template().to_json().encode(errors="replace"), name, "application/json")

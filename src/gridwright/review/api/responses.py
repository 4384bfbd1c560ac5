"""What the routes answer with: JSON, errors and files."""

import io
import json
import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

from gridwright import errors
from gridwright.core.findings import Finding, doubts
from gridwright.corrections.store import StaleError
from gridwright.options import Settings
from gridwright.pipeline import Result
from gridwright.review.api.parameters import Query
from gridwright.review.open_documents import UnknownError
from gridwright.table import Table
from gridwright.writers.destination import export
from gridwright.writers.names import source_stem
from gridwright.writers.registry import OutputFormat, format_named

_STATUS = {errors.OptionError: 400, UnknownError: 404, StaleError: 409, errors.LimitError: 413}
_UNREADABLE = 422


def answer(data: Any, status: int = 200) -> Response:
    # In ASCII, because a document's text may hold half a surrogate pair, which UTF-8 cannot.
    body = json.dumps(data, separators=(",", ":"), default=lambda number: number.item())
    return Response(body, status, media_type="application/json")


def described(error: Exception) -> dict[str, str]:
    return {"error": str(error), "kind": type(error).__name__}


def failure(request: Request, error: Exception) -> Response:
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), _UNREADABLE)
    return answer(described(error), status)


def download(data: bytes, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": disposition})


def exported(items: Sequence[Result], query: Query, source: str) -> Response:
    """Tables as the file that a query asks for. Headers tell of doubts, as a file cannot."""
    format, settings = format_named(query.get("to", "cells")), query.settings()
    tables = [item for item in items if isinstance(item, Table)]
    stem = source_stem(source) + (f"-{tables[0].number}" if len(tables) == 1 else "")
    if query.get("zip") or format.name == "csvw":  # which is a CSV file and its description
        response = download(_zipped(items, format, settings), f"{stem}.zip", "application/zip")
    elif tables[1:] and not format.several:
        raise errors.OptionError(
            f"there are {len(tables)} tables, and {format.name} holds one: choose it with "
            "tables=N, pass zip=true, or use a format that holds several, such as xlsx or cells"
        )
    else:
        export(items, file := io.BytesIO(), format.name, settings)
        response = download(file.getvalue(), stem + format.suffixes[0], format.media_type)
    own = [item for item in items if isinstance(item, Finding)]
    count = len(doubts(own)) + sum(len(doubts(table.findings)) for table in tables)
    response.headers["Gridwright-Doubts"] = str(count)
    return response


def _zipped(items: Sequence[Result], format: OutputFormat, settings: Settings) -> bytes:
    file = io.BytesIO()
    with (
        TemporaryDirectory() as folder,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        export(items, folder, format.name, settings)
        for path in sorted(Path(folder).glob("[!.]*")):
            archive.write(path, path.name)
    return file.getvalue()

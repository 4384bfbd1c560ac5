"""Tables as a file to download."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from starlette.responses import Response

from gridwright.core.findings import Finding, doubts
from gridwright.errors import OptionError
from gridwright.options import Settings
from gridwright.review.api.parameters import WRITING
from gridwright.review.api.routing import Call
from gridwright.table import Result, Table
from gridwright.writers.destination import export
from gridwright.writers.names import source_stem
from gridwright.writers.registry import OutputFormat, format_named

EXPORTING = ("to", "zip", *WRITING)  # the parameters of a download


def download(data: bytes, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": disposition})


def exported(items: Sequence[Result], call: Call, source: str, stem: str = "") -> Response:
    """Tables as the file that a query asks for. Headers tell of doubts, as a file cannot."""
    format = format_named(call.query.get("to", "cells"))
    settings = Settings().updated(**call.among(WRITING))
    tables = [item for item in items if isinstance(item, Table)]
    stem = stem or source_stem(source) + (f"-{tables[0].number}" if len(tables) == 1 else "")
    if call.query.get("zip") or format.name == "csvw":  # which is a CSV file and its description
        response = download(_zipped(items, format, settings), f"{stem}.zip", "application/zip")
    elif tables[1:] and not format.several:
        raise OptionError(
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

"""The dataset's columns, and rows as Arrow and Parquet."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any

from arro3.core import (
    Array,
    DataType,
    Field,
    RecordBatch,
    RecordBatchReader,
    Schema,
    Table,
    list_array,
    struct_array,
)
from arro3.io import read_ipc_stream, read_parquet, write_ipc_stream, write_parquet

# An Arrow type; a list with the type of its items; or the types of a tuple's fields, by name.
Kind = DataType | list[Any] | dict[str, Any]
Columns = Mapping[str, Sequence[Any]]

_TEXT, _COUNT, _FLOAT = DataType.string(), DataType.int32(), DataType.float64()
_FLAG, _MOMENT = DataType.bool(), DataType.timestamp("us", tz="UTC")
_FINDINGS = [
    {"kind": _TEXT, "severity": _TEXT, "message": _TEXT, "cells": [{"row": _COUNT, "col": _COUNT}]}
]
_OF_TABLE = {"document_id": _TEXT, "table_number": _COUNT}

# In the order of writing: a part counts once its manifest is there.
SCHEMAS: dict[str, dict[str, Kind]] = {
    "cells": {
        **_OF_TABLE,
        **dict.fromkeys(("row", "col", "rowspan", "colspan"), _COUNT),
        "text": _TEXT,
        "raised": [{"start": _COUNT, "stop": _COUNT}],
        "is_header": _FLAG,
        "page": _COUNT,
    },
    "values": {
        **_OF_TABLE,
        "record": _COUNT,
        **dict.fromkeys(("role", "row_path", "column_name", "value"), _TEXT),
        "number": _FLOAT,
        "unit": _TEXT,
        **dict.fromkeys(("row", "page"), _COUNT),
    },
    "tables": {
        **_OF_TABLE,
        **dict.fromkeys(("source", "caption", "heading", "selector"), _TEXT),
        "pages": [_COUNT],
        **dict.fromkeys(("height", "width", "records"), _COUNT),
        "columns": [{"name": _TEXT, "path": [_TEXT], "type": _TEXT, "unit": _TEXT}],
        "notes": [_TEXT],
        "confidence": _FLOAT,
        "needs_review": _FLAG,
        "findings": _FINDINGS,
        "verified": [_TEXT],
        **dict.fromkeys(("file", "kind"), _TEXT),
    },
    "manifest": {
        **dict.fromkeys(("document_id", "source", "status", "error_kind", "error"), _TEXT),
        "sha256": _TEXT,
        "size": DataType.int64(),
        "seconds": _FLOAT,
        "finished": _MOMENT,
        **dict.fromkeys(("tables", "pages"), _COUNT),
        "needs_review": _FLAG,
        "findings": _FINDINGS,
        **dict.fromkeys(("options_hash", "stamp", "version"), _TEXT),
    },
}


def of_columns(name: str, columns: Columns) -> Table:
    kinds = SCHEMAS[name]
    arrays = [_array(columns.get(column, ()), kind) for column, kind in kinds.items()]
    return Table.from_arrays(arrays, schema=Schema(_fields(kinds, arrays)))


def of_rows(name: str, rows: Sequence[Mapping[str, Any]]) -> Table:
    return of_columns(name, {column: [row[column] for row in rows] for column in SCHEMAS[name]})


def as_rows(batches: Iterable[RecordBatch]) -> Iterator[dict[str, Any]]:
    for batch in batches:
        names = batch.column_names
        for row in zip(*(batch[name].to_pylist() for name in names), strict=True):
            yield dict(zip(names, row, strict=True))


def _fields(names: Iterable[str], arrays: Sequence[Array]) -> list[Field]:
    return [Field(name, array.type) for name, array in zip(names, arrays, strict=True)]


def _array(values: Sequence[Any], kind: Kind) -> Array:
    if isinstance(kind, list):
        offsets = Array([0, *accumulate(map(len, values))], _COUNT)
        return list_array(offsets, _array(list(chain.from_iterable(values)), kind[0]))
    if isinstance(kind, dict):
        arrays = [_array([it[n] for it in values], part) for n, part in enumerate(kind.values())]
        return struct_array(arrays, fields=_fields(kind, arrays))
    if kind is _MOMENT:
        return Array([moment.isoformat() for moment in values], _TEXT).cast(kind)
    try:
        return Array(values, kind)
    except UnicodeEncodeError:  # half a surrogate pair, or a file name that is not UTF-8
        return Array([v and v.encode("utf-8", "backslashreplace").decode() for v in values], kind)


def packed(table: Table) -> bytes:
    """To pass from process to process."""
    write_ipc_stream(table, buffer := io.BytesIO(), compression="zstd")
    return buffer.getvalue()


def unpacked(name: str, pieces: Iterable[bytes]) -> RecordBatchReader:
    """The pieces are taken one at a time."""
    batches = (batch for piece in pieces for batch in read_ipc_stream(io.BytesIO(piece)))
    return RecordBatchReader.from_batches(of_columns(name, {}).schema, batches)


def to_parquet(batches: RecordBatchReader | Table) -> bytes:
    write_parquet(batches, buffer := io.BytesIO(), compression="snappy")
    return buffer.getvalue()


def from_parquet(data: bytes) -> RecordBatchReader:
    return read_parquet(io.BytesIO(data))


def without_documents(whole: RecordBatchReader, document_ids: set[str]) -> Table:
    schema, batches = whole.schema, []
    for batch in whole:
        owners = batch["document_id"].to_pylist()
        kept = [row for row, owner in enumerate(owners) if owner not in document_ids]
        batches.append(batch.take(Array(kept, _COUNT)))
    return Table.from_batches(batches, schema=schema)

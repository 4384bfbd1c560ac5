"""Arrow tables, Arrow's own file format and Parquet, with paths, units and source as metadata."""

import json
from collections.abc import Sequence
from io import BytesIO
from itertools import count
from typing import Any, BinaryIO

from gridwright.base_table import BaseTable, flat_of
from gridwright.core.content import well_formed
from gridwright.core.extras import needs_extra
from gridwright.interpret.records.flat import Column, Flat, FlatColumn
from gridwright.interpret.types import Numbers
from gridwright.options import Settings
from gridwright.writers.description import describe
from gridwright.writers.items import flat_for
from gridwright.writers.values import (
    Decimals,
    check_decimals,
    digits_as_zeros,
    fit_64_bits,
    fit_floats,
    number_lines,
    plain_column,
    plain_numbers,
)

with needs_extra("arrow", "Arrow and Parquet output"):
    import arro3.io
    from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema, Table

_DIGITS = 38  # of the widest decimal that every Arrow reader has


def to_arrow(table: BaseTable, *, decimals: Decimals) -> Table:
    flat = flat_of(table, typed=True).with_companions()
    return arrow_table(flat, decimals, _metadata(table, flat))


def write_arrow(table: BaseTable, out: BinaryIO, settings: Settings) -> None:
    # Not compressed, so that it can be mapped into memory, and older polars can read it.
    arro3.io.write_ipc(_described(table, flat_for(table, settings)), out, compression=None)


def write_parquet(table: BaseTable, out: BinaryIO, settings: Settings) -> None:
    data = _described(table, flat_for(table, settings))
    # Also among Parquet's own keys, for readers that do not look into the Arrow schema.
    metadata = data.schema.metadata_str
    arro3.io.write_parquet(data, out, compression="snappy", key_value_metadata=metadata)


def _metadata(table: BaseTable, flat: Flat) -> dict[str, str]:
    return {"gridwright": json.dumps(describe(table, flat))}


def _described(table: BaseTable, flat: Flat) -> RecordBatchReader:
    flat = flat.with_companions()
    metadata = _metadata(table, flat)
    if next(flat.batches()) is flat:
        return arrow_table(flat, "exact", metadata).to_reader()
    schema = arrow_table(_extremes(flat), "exact", metadata).schema
    for place, column in enumerate(flat.columns):  # floats that hold the extremes may not hold all
        if schema.types[place] == DataType.float64():
            schema = schema.set(place, _field(column.column, DataType.string()))
    batches = (
        RecordBatch.from_arrays(list(map(_array_as, batch.columns, schema.types)), schema=schema)
        for batch in flat.batches()
    )
    return RecordBatchReader.from_batches(schema, batches)


def _extremes(flat: Flat) -> Flat:
    """A few rows that need the types which all do."""
    kept: list[list[Any]] = [[None] * 3 for _ in flat.columns]
    for batch in flat.batches():
        for own, column in zip(kept, batch.columns, strict=True):
            if column.column.type != "text" and (
                values := list(filter(None, [*own, *column.values]))
            ):
                finest = max(values, key=_fineness) if column.column.type == "decimal" else None
                own[:] = min(values), max(values), finest
    columns = [FlatColumn(it.column, own) for it, own in zip(flat.columns, kept, strict=True)]
    return Flat(columns, range(3))


def _fineness(number: Any) -> int:
    return -int(number.as_tuple().exponent)


def _array_as(flat: FlatColumn, kind: DataType) -> Array:
    if flat.column.type in ("integer", "decimal"):
        return _parsed(flat.values, kind)
    return _array(flat, "exact").cast(kind)


def arrow_table(flat: Flat, decimals: Decimals, metadata: dict[str, str] | None = None) -> Table:
    check_decimals(decimals)
    arrays = [_array(column, decimals) for column in flat.columns]
    fields = [_field(each.column, a.type) for each, a in zip(flat.columns, arrays, strict=True)]
    schema = Schema(fields, metadata=metadata)
    if not arrays:
        return Table.from_batches([], schema=schema)
    return Table.from_arrays(arrays, schema=schema)


def _field(column: Column, kind: DataType) -> Field:
    metadata = {"path": json.dumps(column.path)} | ({"unit": column.unit} if column.unit else {})
    name = well_formed(column.name).replace("\0", "\ufffd")  # or the C interface ends it there
    return Field(name, kind, nullable=True, metadata=metadata)


def _array(flat: FlatColumn, decimals: Decimals) -> Array:
    kind, values = flat.column.type, flat.values
    if kind == "text":
        return _texts(values)
    if kind == "boolean":
        return Array(values, DataType.bool())
    if kind == "integer" and fit_64_bits(values):
        return _parsed(values, DataType.int64())
    if kind in ("integer", "decimal"):
        return _numbers(values, prefer_floats=kind == "decimal" and decimals == "float")
    return _temporal_array(flat)


def _texts(texts: Sequence[str | None]) -> Array:
    try:
        return Array(list(texts), DataType.string())
    except UnicodeEncodeError:
        return _texts([text and well_formed(text) for text in texts])


def _numbers(numbers: Sequence[Any], *, prefer_floats: bool) -> Array:
    """The first of decimals, floats and text that holds every number as it is."""
    places = _places(digits_as_zeros("\n" + number_lines(numbers)).replace("-", ""))
    if (prefer_floats or places is None) and fit_floats(numbers):
        return _parsed(numbers, DataType.float64())
    return _parsed(
        numbers, DataType.string() if places is None else DataType.decimal128(_DIGITS, places)
    )


def _parsed(numbers: Sequence[Any], kind: DataType) -> Array:
    """A long column is lines already, which Arrow's CSV reader takes five times as quickly."""
    if not isinstance(numbers, Numbers):
        return Array(plain_numbers(numbers, None), DataType.string()).cast(kind)
    lines, schema = BytesIO(number_lines(numbers, '""').encode()), Schema([Field("", kind)])
    batches = arro3.io.read_csv(lines, schema, has_header=False, batch_size=len(numbers))
    return batches.read_next_batch().column(0)


def _places(shapes: str) -> int | None:
    """The most that any line such as 00.0 has; None where Arrow's decimals are too short."""
    places = next(n for n in count() if "." + "0" * (n + 1) not in shapes)
    return None if "E" in shapes or "\n" + "0" * (_DIGITS - places + 1) in shapes else places


def _temporal_array(flat: FlatColumn) -> Array:
    array = Array(plain_column(flat, None), DataType.string())
    is_zoned = getattr(next(filter(None, flat.values), None), "tzinfo", None) is not None
    if flat.column.type == "date":
        return array.cast(DataType.date32())
    if flat.column.type == "datetime":
        return array.cast(DataType.timestamp("us", tz="UTC" if is_zoned else None))
    return array if is_zoned else array.cast(DataType.time64("us"))  # Arrow's times have no zone

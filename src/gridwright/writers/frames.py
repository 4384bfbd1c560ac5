"""A pandas frame of nullable columns."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import repeat
from operator import is_
from typing import Any

import numpy
import pandas

from gridwright.base_table import BaseTable, flat_of
from gridwright.core.coded import Coded
from gridwright.core.content import well_formed
from gridwright.interpret.records.flat import Flat
from gridwright.interpret.types.column import Numbers, Texts
from gridwright.writers.values import Decimals, check_decimals, fit_64_bits, fit_floats

Masked = tuple[Any, Any]  # an array of values, and one that says which are missing

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_DAY = _EPOCH.toordinal()
_NOT_A_TIME = -(2**63)


def to_pandas(
    table: BaseTable, *, multiindex: bool = False, decimals: Decimals = "float"
) -> pandas.DataFrame:
    check_decimals(decimals)
    flat = flat_of(table, typed=True).with_companions()
    arrays = [_array(column.column.type, column.values, decimals) for column in flat.columns]
    if multiindex and flat.columns:
        names: pandas.Index = pandas.MultiIndex.from_tuples(_levelled_paths(flat))
    else:
        names = pandas.Index(list(map(well_formed, flat.names)), _names_dtype())
    frame = _frame(arrays, names, pandas.RangeIndex.from_range(range(len(flat.body_rows))))
    if units := _units(flat):
        frame.attrs = units
    return frame


@cache
def _names_dtype() -> Any:
    """What this version of pandas would infer, slowly, for each table's column names."""
    return pandas.Index([""]).dtype


def _frame(arrays: list[Any], names: pandas.Index, rows: pandas.Index) -> pandas.DataFrame:
    # From pandas 3 on, the arrays need not be inspected again, which is half a small table's cost.
    if internals := getattr(pandas.api, "internals", None):
        blocks = [
            (array[None] if type(array) is numpy.ndarray else array, numpy.array([place]))
            for place, array in enumerate(arrays)
        ]
        frame: pandas.DataFrame = internals.create_dataframe_from_blocks(blocks, rows, names)
        return frame
    return pandas.DataFrame(dict(enumerate(arrays)), rows).set_axis(names, axis="columns")


def _levelled_paths(flat: Flat) -> list[tuple[str, ...]]:
    """Short paths end in empty levels, which pandas skips: `frame["Region"]` is one column."""
    paths = [column.column.path or (column.column.name,) for column in flat.columns]
    paths = [tuple(map(well_formed, path)) for path in paths]
    depth = max(map(len, paths))
    seen: Counter[tuple[str, ...]] = Counter()
    for place, path in enumerate(paths):
        seen[path] += 1
        if seen[path] > 1:
            paths[place] = (*path[:-1], f"{path[-1]}_{seen[path]}")
    return [(*path, *[""] * (depth - len(path))) for path in paths]


def _units(flat: Flat) -> dict[Any, Any]:
    """pandas copies these at every step, so a frame without units has none."""
    units = {each.column.name: each.column.unit for each in flat.columns if each.column.unit}
    by_row = {each.column.name: dict(each.row_units) for each in flat.columns if each.row_units}
    return {key: value for key, value in (("units", units), ("row_units", by_row)) if value}


def _array(kind: str, values: Sequence[Any], decimals: Decimals) -> Any:
    """A column that no machine type holds without loss keeps its Python objects."""
    if type(values) is Texts:
        values = values.coded()
    if type(values) is Coded:
        return _array(kind, values.items, decimals).take(values.codes)
    if kind == "text":
        return pandas.arrays.StringArray(numpy.fromiter(values, object, len(values)))
    if kind == "integer" and (integers := _numbers(values, numpy.int64, fit_64_bits)):
        return pandas.arrays.IntegerArray(*integers)
    wants_floats = kind == "decimal" and decimals == "float"
    if wants_floats and (floats := _numbers(values, numpy.float64, fit_floats)):
        return pandas.arrays.FloatingArray(*floats)
    if kind == "boolean":
        return pandas.arrays.BooleanArray(*_masked(values, bool))
    if kind == "date":
        days = [day.toordinal() - _EPOCH_DAY if day else _NOT_A_TIME for day in values]
        return numpy.array(days, numpy.int64).view("datetime64[D]").astype("datetime64[us]")
    if kind == "datetime":
        return _timestamps(values)
    return numpy.fromiter(values, object, len(values))


def _numbers(numbers: Sequence[Any], dtype: type, fit: Callable[[Any], bool]) -> Masked | None:
    """None where one does not fit."""
    if type(numbers) is not Numbers or numbers.array is None:
        return _masked(numbers, dtype) if fit(numbers) else None
    missing = numpy.zeros(len(numbers), bool)
    missing[numbers.gaps] = True
    return numbers.array.copy(), missing


def _masked(values: Sequence[Any], dtype: type) -> Masked:
    missing = numpy.fromiter(map(is_, values, repeat(None)), bool, len(values))
    given = [0 if value is None else value for value in values] if missing.any() else values
    return numpy.fromiter(given, dtype, len(values)), missing


def _timestamps(values: Sequence[Any]) -> Any:
    # By subtraction, since UTC may lie past the end of Python's calendar.
    is_local = not getattr(next(filter(None, values), None), "tzinfo", None)
    epoch, tick = _EPOCH.replace(tzinfo=None) if is_local else _EPOCH, timedelta.resolution
    ticks = [(value - epoch) // tick if value else _NOT_A_TIME for value in values]
    array = numpy.array(ticks, numpy.int64).view("datetime64[us]")
    return array if is_local else pandas.DatetimeIndex(array, tz=UTC).array

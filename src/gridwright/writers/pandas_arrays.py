"""A typed column as one of pandas' nullable arrays."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy
import pandas
from pandas import arrays

from gridwright.interpret.records.flat import FlatColumn
from gridwright.interpret.types import Numbers
from gridwright.writers.machine_numbers import Decimals, as_floats

Masked = tuple[Any, Any]  # an array of values, and one that says which are missing

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_DAY = _EPOCH.toordinal()
_NOT_A_TIME = -(2**63)


def pandas_array(flat: FlatColumn, decimals: Decimals) -> Any:
    """A column that no machine type holds without loss keeps its Python objects."""
    kind, values = flat.column.type, flat.values
    if kind == "text":
        return arrays.StringArray(numpy.fromiter(values, object, len(values)))
    if kind == "integer" and (integers := _from_digits(values) or _integers(values)):
        return arrays.IntegerArray(*integers)
    wants_floats = kind == "decimal" and decimals == "float"
    if wants_floats and (floats := _from_digits(values) or _floats(values)):
        return arrays.FloatingArray(*floats)
    if kind == "boolean":
        return arrays.BooleanArray(*_masked(values, bool))
    if kind == "date":
        numbers = {day: day.toordinal() - _EPOCH_DAY if day else _NOT_A_TIME for day in set(values)}
        days = numpy.fromiter(map(numbers.__getitem__, values), numpy.int64, len(values))
        return days.view("datetime64[D]").astype("datetime64[us]")
    if kind == "datetime":
        return _timestamps(values)
    return numpy.fromiter(values, object, len(values))


def _integers(values: Sequence[Any]) -> Masked | None:
    """None where one does not fit."""
    try:
        return _masked(values, numpy.int64)
    except OverflowError:
        return None


def _floats(values: Sequence[Any]) -> Masked | None:
    """None where one would not print as itself again."""
    if (floats := as_floats(values)) is None:
        return None
    array = numpy.array(floats, numpy.float64)
    return array, numpy.isnan(array)


def _from_digits(numbers: Sequence[Any]) -> Masked | None:
    if type(numbers) is not Numbers or numbers.array is None:
        return None
    missing = numpy.zeros(len(numbers), bool)
    missing[numbers.gaps] = True
    return numbers.array.copy(), missing


def _masked(values: Sequence[Any], dtype: type) -> Masked:
    if None not in values:
        return numpy.fromiter(values, dtype, len(values)), numpy.zeros(len(values), bool)
    missing = numpy.array([value is None for value in values])
    return numpy.array([value or 0 for value in values], dtype), missing


def _timestamps(values: Sequence[Any]) -> Any:
    # By subtraction, since UTC may lie past the end of Python's calendar.
    is_local = not getattr(next(filter(None, values), None), "tzinfo", None)
    epoch, tick = _EPOCH.replace(tzinfo=None) if is_local else _EPOCH, timedelta.resolution
    ticks = [(value - epoch) // tick if value else _NOT_A_TIME for value in values]
    array = numpy.array(ticks, numpy.int64).view("datetime64[us]")
    return array if is_local else pandas.DatetimeIndex(array, tz=UTC).array

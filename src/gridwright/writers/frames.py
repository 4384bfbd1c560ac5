"""pandas and polars frames."""

from __future__ import annotations

from collections import Counter
from functools import cache
from typing import TYPE_CHECKING, Any

from gridwright.base_table import BaseTable, flat_of
from gridwright.core.extras import needs_extra
from gridwright.interpret.records.flat import Flat
from gridwright.writers.machine_numbers import Decimals, check_decimals
from gridwright.writers.printable import well_formed

if TYPE_CHECKING:
    import pandas
    import polars


def to_pandas(
    table: BaseTable, *, multiindex: bool = False, decimals: Decimals = "float"
) -> pandas.DataFrame:
    with needs_extra("pandas", "to_pandas"):
        import pandas

    from gridwright.writers.pandas_arrays import pandas_array

    check_decimals(decimals)
    flat = flat_of(table, typed=True).with_companions()
    arrays = [pandas_array(column, decimals) for column in flat.columns]
    if multiindex and flat.columns:
        names: pandas.Index = pandas.MultiIndex.from_tuples(_levelled_paths(flat))
    else:
        names = pandas.Index(list(map(well_formed, flat.names)), _names_dtype())
    frame = _frame(arrays, names, pandas.RangeIndex.from_range(range(len(flat.body_rows))))
    if units := _units(flat):
        frame.attrs = units
    return frame


def to_polars(table: BaseTable, *, decimals: Decimals = "exact") -> polars.DataFrame:
    with needs_extra("polars", "to_polars"):
        import arro3.core  # noqa: F401
        import polars

    from gridwright.writers.formats.arrow import arrow_table

    return polars.DataFrame(arrow_table(flat_of(table, typed=True).with_companions(), decimals))


@cache
def _names_dtype() -> Any:
    """What this version of pandas would infer, slowly, for each table's column names."""
    import pandas

    return pandas.Index([""]).dtype


def _frame(arrays: list[Any], names: pandas.Index, rows: pandas.Index) -> pandas.DataFrame:
    import numpy
    import pandas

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

"""Typed values, decided once for each column."""

from gridwright.interpret.types.column import ColumnType, Numbers, TypedColumn
from gridwright.interpret.types.deciding import type_columns
from gridwright.interpret.types.markers import is_missing
from gridwright.interpret.types.notation import Number, parse_number

__all__ = [
    "ColumnType",
    "Number",
    "Numbers",
    "TypedColumn",
    "is_missing",
    "parse_number",
    "type_columns",
]

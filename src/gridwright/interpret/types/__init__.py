"""Typed values, decided once for each column. `infer.py` does it, and is loaded only then."""

from gridwright.interpret.types.column import ColumnType, Numbers, TypedColumn

__all__ = ["ColumnType", "Numbers", "TypedColumn"]

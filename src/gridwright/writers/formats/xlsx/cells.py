"""Values as a sheet's cells. What a sheet would change stays text.

A cell is held as the XML that follows its name: after `<c r="B2` comes `"><v>7</v></c>`.
"""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

from gridwright.interpret.records.flat import FlatColumn
from gridwright.interpret.types.column import with_misfits
from gridwright.writers.columns import escaped
from gridwright.writers.formats.xlsx.markup import escape
from gridwright.writers.formats.xlsx.styles import TIME_FORMATS, Style, Styles, number_format
from gridwright.writers.values import digits_as_zeros, plain, plain_column

BLANK = '"/>'

_EXACT_DIGITS = 15
_LARGEST_EXPONENT = 307
_DAY = timedelta(1)
_DAY_ZERO = datetime(1899, 12, 30)
_FIRST_DAY = datetime(1900, 3, 1)  # before it, spreadsheets disagree or have no dates
_LAST_SECOND = datetime.max.replace(microsecond=0)  # a fraction more is shown as ###


def text_cell(text: str, style: int = 0) -> str:
    return text_cells([text], style)[0]


def text_cells(texts: Sequence[str], style: int = 0) -> list[str]:
    start = f'" s="{style}" t="inlineStr"><is><t xml:space="preserve">'
    return [f"{start}{text}</t></is></c>" if text else BLANK for text in escaped(texts, escape)]


def value_cells(column: FlatColumn, shown: Sequence[str], styles: Styles) -> list[str]:
    """The cells of a column that is not text. `shown` is how the source wrote its values."""
    kind = column.column.type
    if kind in ("integer", "decimal"):
        return _number_cells(column, shown, styles)
    if kind == "boolean":
        return [BLANK if v is None else f'" t="b"><v>{v:d}</v></c>' for v in column.values]
    style = styles.number(Style(TIME_FORMATS[kind]))
    return [BLANK if value is None else _moment_cell(value, style) for value in column.values]


def _number_cells(column: FlatColumn, shown: Sequence[str], styles: Styles) -> list[str]:
    @cache
    def start(shown_shape: str, shape: str, unit: str) -> str:
        return f'" s="{styles.number(Style(number_format(shown_shape, shape, unit)))}"><v>'

    # A number's format depends only on its shape, such as 0,000.00, and a column has few shapes.
    numbers = plain_column(column)
    units = with_misfits([column.column.unit or ""] * len(numbers), column.row_units)
    shapes = escaped(numbers, digits_as_zeros)
    starts = map(start, escaped(shown, digits_as_zeros), shapes, units)
    cells = [f"{a}{n}</v></c>" if n else BLANK for a, n in zip(starts, numbers, strict=True)]
    long = {shape for shape in set(shapes) if len(shape) > _EXACT_DIGITS or "E" in shape}
    for row, shape in enumerate(shapes if long else ()):
        if shape in long and not _is_kept(column.values[row]):
            cells[row] = text_cell(numbers[row])
    return cells


def _is_kept(number: int | Decimal) -> bool:
    """A sheet rounds long numbers, but what one stored goes back in with all its digits."""
    if isinstance(number, int):
        return len(str(abs(number))) <= _EXACT_DIGITS
    return abs(number.adjusted()) <= _LARGEST_EXPONENT and Decimal(repr(float(number))) == number


def _moment_cell(value: Any, style: int) -> str:
    if isinstance(value, time):
        moment = datetime.combine(_DAY_ZERO, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    if moment.tzinfo or not (isinstance(value, time) or _FIRST_DAY <= moment <= _LAST_SECOND):
        return text_cell(plain(value))
    return f'" s="{style}"><v>{(moment - _DAY_ZERO) / _DAY:.16G}</v></c>'

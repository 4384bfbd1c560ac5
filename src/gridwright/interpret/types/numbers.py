"""A column of numbers."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from gridwright.core.findings import Severity, counted
from gridwright.interpret.types import stored
from gridwright.interpret.types.column import Numbers, TypedColumn
from gridwright.interpret.types.conventions import Conventions
from gridwright.interpret.types.identifiers import are_identifiers
from gridwright.interpret.types.raw_column import RawColumn
from gridwright.interpret.units.column_units import ColumnUnits, UnitFinder
from gridwright.text.kinds import kind_of
from gridwright.text.numbers import NUMBER_FORMATS, Notation, literals
from gridwright.text.units import NO_UNIT, PERCENT

_LONG = 64  # rows; for fewer, making the numbers at once is no dearer than putting it off


def infer_numbers(
    raw: RawColumn, conventions: Conventions, units: UnitFinder
) -> TypedColumn | None:
    """None where the column is not one of numbers."""
    if are_identifiers(raw):
        return None
    if (mark := _decimal_mark(raw, conventions)) is None:
        return None
    numbers = _with_clear_signs(raw, raw.numbers.under(mark))
    if (found := units.of_column(raw, numbers)) is None:
        named = ", ".join(map(str, sorted(numbers.units - {NO_UNIT})))
        raw.report("mixed_units", "note", f"stays text: it mixes units ({named})")
        return None
    alike = numbers if found.stray is None else numbers.where(lambda form: form.unit != found.stray)
    gaps = raw.gaps(alike.forms)
    misfits = raw.misfits(gaps)
    if alike.forms and raw.tolerates(misfits, words=raw.index > 0):
        column = _column(raw, alike, mark, gaps, misfits, found)
        return _rescaled(column, found) if units.rescale else column
    if found.stray is not None and not raw.misfits(raw.gaps(numbers.forms)):
        raw.report("mixed_units", "note", "stays text: only some of its numbers have a unit")
    else:
        others = [row for row in misfits if not raw.is_label(row)]
        _report_left_as_text(raw, mark, others, is_export=bool(conventions.found.delimiter))
    return None


def _report_left_as_text(
    raw: RawColumn, mark: str, misfits: Sequence[int], *, is_export: bool
) -> None:
    """A doubt where the other cells hold amounts too or may be the header, and else a note.

    A program writes one sort of value to a column, so anything among its fractions is a doubt.
    """
    forms = raw.numbers.forms
    if other := raw.rows_with([shape for shape in forms if mark not in forms[shape].marks]):
        own = raw.rows_with([shape for shape in forms if forms[shape].marks == mark])
        if own and len(other) == len(misfits):
            examples = f"{raw.texts[own[0]]!r} and {raw.texts[other[0]]!r}"
            message = f"stays text: {examples} have different decimal marks"
            raw.report("ambiguous_number", "doubt", message, other)
            return
    fitting = raw.count(forms.keys() - {raw.shapes[row] for row in misfits})
    if misfits and raw.index and fitting > len(misfits):
        amounts = [row for row in misfits if kind_of(raw.texts[row]).is_amount]
        may_be_header = misfits == [0] and not raw.column.path
        example = raw.texts[(amounts or misfits)[0]][:60]
        others = f"{counted(len(misfits), 'cell')} such as {example!r}"
        message = f"stays text: most cells are numbers, but not {others}"
        is_doubt = (amounts or may_be_header) and fitting > max(2 * len(misfits), 2)
        is_doubt = is_doubt or (is_export and mark in raw.numbers.separators)
        severity: Severity = "doubt" if is_doubt else "note"
        raw.report("numbers_as_text", severity, message, amounts or misfits)


def numbers_as_asked(
    raw: RawColumn, conventions: Conventions, units: UnitFinder, asked: str
) -> TypedColumn | None:
    """`asked` is "integer", "decimal" or a number format. None where two readings remain."""
    marks = [mark for mark, sample_format in NUMBER_FORMATS.items() if sample_format == asked]
    if (mark := marks[0] if marks else _decimal_mark(raw, conventions)) is None:
        return None
    numbers = raw.numbers.under(mark)
    gaps = raw.gaps(numbers.forms)
    found = units.as_asked(raw, numbers)
    column = _column(raw, numbers, mark, gaps, raw.misfits(gaps), found)
    if asked == "decimal":
        column = column._replace(type="decimal", values=_converted(Decimal, column.values))
    elif asked == "integer":
        column = _as_whole_numbers(raw, column)
    return _rescaled(column, found) if units.rescale else column


def _decimal_mark(raw: RawColumn, conventions: Conventions) -> str | None:
    if (mark := conventions.decimal_mark(raw)) is None:
        _report_two_readings(raw)
    return mark


def _report_two_readings(raw: RawColumn) -> None:
    rows = raw.rows_with(raw.numbers.ambiguous)
    message = (
        f"stays text: {raw.texts[rows[0]]!r} may have a decimal mark or a thousands separator; "
        "locale= (--locale) settles it, as in en or de"
    )
    raw.report("ambiguous_number", "doubt", message, rows[:1])


def _with_clear_signs(raw: RawColumn, numbers: Notation) -> Notation:
    signs = numbers.signs
    # On a card statement, CR is the opposite of no sign; on an account's, it is the same.
    if "CR" in signs and "DR" not in signs and _has_unsigned_amount(raw, numbers):
        return numbers.where(lambda form: form.sign != "CR")
    if "()" in signs and "." in numbers.separators and _brackets_are_asides(raw, numbers):
        return numbers.where(lambda form: form.sign != "()")
    return numbers


def _has_unsigned_amount(raw: RawColumn, numbers: Notation) -> bool:
    rows = raw.rows_with(numbers.shapes_where(lambda form: not form.sign))
    return any(set(raw.texts[row]) & set("123456789") for row in rows)


def _brackets_are_asides(raw: RawColumn, numbers: Notation) -> bool:
    """Standard errors stand in brackets below their estimates, in rows without a label."""
    if raw.index == 0 or raw.stored:
        return False
    labels, shapes = raw.body.columns[0], raw.shapes
    bracketed = numbers.shapes_where(lambda form: form.sign == "()")
    estimates = numbers.forms.keys() - bracketed

    def is_aside(row: int) -> bool:
        is_unlabelled = not labels.texts[row] or labels.cells[row] == labels.cells[row - 1]
        is_below_estimate = row > 0 and labels.texts[row - 1] and shapes[row - 1] in estimates
        return bool(is_unlabelled and is_below_estimate) and "." in shapes[row]

    rows = raw.rows_with(bracketed)
    return len(rows) > 1 and all(map(is_aside, rows))


def _column(
    raw: RawColumn,
    numbers: Notation,
    mark: str,
    gaps: list[int],
    misfits: dict[int, str],
    units: ColumnUnits,
) -> TypedColumn:
    digits, size = _digits(raw, numbers, mark, gaps), len(raw.texts)
    is_long = size >= _LONG and numbers.is_plain
    kind = Decimal if mark in numbers.separators or numbers.has_exponent or "." in digits else int
    shown = Numbers(kind, digits, gaps, size)
    if raw.stored and (fuller := _as_stored(raw, numbers, shown, is_long)) != digits:
        shown = Numbers(Decimal if "." in fuller else kind, fuller, gaps, size)
    values = shown if is_long else shown.objects
    unit, by_row, _ = units
    others = (row for row in by_row if by_row[row] != unit and values[row] is not None)
    return TypedColumn(
        "integer" if shown.kind is int else "decimal",
        values,
        misfits,
        str(unit) or None,
        {row: str(by_row[row]) for row in others} if by_row else {},
        NUMBER_FORMATS[mark] if numbers.separators else "",
        decimal_mark=mark,
    )


def _digits(raw: RawColumn, numbers: Notation, mark: str, gaps: list[int]) -> str:
    """A line for each row as `int` and `Decimal` take it, with 0 for a gap."""
    digits = literals(raw.lines, mark)
    if not (gaps or numbers.irregular):
        return digits
    each, forms = digits.split("\n"), numbers.forms
    lines = raw.each_line() if numbers.irregular else []
    for row in raw.rows_with(numbers.irregular):
        each[row] = forms[raw.shapes[row]].literal(lines[row], mark)
    for row in gaps:
        each[row] = "0"
    return "\n".join(each)


def _as_stored(raw: RawColumn, numbers: Notation, shown: Numbers, is_long: bool) -> str:
    def shift_of(row: int) -> int:
        unit = numbers.forms[raw.shapes[row]].unit
        return 2 if unit == PERCENT else -unit.scale

    held = raw.stored.copy()
    for row in shown.gaps:
        held[row] = None
    array = shown.array if is_long else None  # which the checks and a frame need as well
    floats = map(float, shown.digits.split("\n")) if array is None else array.astype(float).tolist()
    return stored.at_stored_precision(shown.digits, floats, held, shift_of)


def _converted(kind: type, values: Sequence[Any]) -> list[Any]:
    return [None if value is None else kind(value) for value in values]


def _as_whole_numbers(raw: RawColumn, column: TypedColumn) -> TypedColumn:
    broken = {row: raw.texts[row] for row, v in enumerate(column.values) if v and v != int(v)}
    values = [None if row in broken else value for row, value in enumerate(column.values)]
    return column._replace(
        type="integer",
        values=_converted(int, values),
        misfits={**column.misfits, **broken},
        row_units={row: unit for row, unit in column.row_units.items() if row not in broken},
    )


def _rescaled(column: TypedColumn, units: ColumnUnits) -> TypedColumn:
    """Each value multiplied by its own scale."""
    unit, by_row, _ = units
    if not (unit.scale or any(own.scale for own in by_row.values())):
        return column
    values = [_multiplied(v, by_row.get(row, unit).scale) for row, v in enumerate(column.values)]
    name = str(unit._replace(scale=0))
    names = {row: str(by_row[row]._replace(scale=0)) for row in column.row_units}
    return column._replace(
        values=values,
        before_rescaling=column.values,
        unit=name or None,
        row_units={row: own for row, own in names.items() if own != name},
    )


def _multiplied(value: int | Decimal | None, power: int) -> int | Decimal | None:
    if not isinstance(value, Decimal):
        return value and value * 10**power
    sign, digits, exponent = value.as_tuple()  # exact, whatever the decimal context
    return Decimal(f"{Decimal((sign, digits, int(exponent) + power)):f}")

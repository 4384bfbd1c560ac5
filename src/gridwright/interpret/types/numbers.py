"""A column of numbers."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from gridwright.core.findings import Severity, counted
from gridwright.interpret.types import stored
from gridwright.interpret.types.column import Numbers, TypedColumn
from gridwright.interpret.types.conventions import Conventions
from gridwright.interpret.types.identifiers import are_identifiers
from gridwright.interpret.types.shaped_column import ShapedColumn
from gridwright.interpret.units.column_units import ColumnUnits, UnitFinder
from gridwright.text.kinds import kind_of
from gridwright.text.numbers import NUMBER_FORMATS, Notation, literals
from gridwright.text.units import NO_UNIT, PERCENT

_LONG = 64  # rows; for fewer, making the numbers at once is no dearer than putting it off


def infer_numbers(
    sample: ShapedColumn, conventions: Conventions, units: UnitFinder
) -> TypedColumn | None:
    """None where the column is not one of numbers."""
    if are_identifiers(sample):
        return None
    if (mark := _decimal_mark(sample, conventions)) is None:
        return None
    numbers = _with_clear_signs(sample, sample.numbers.under(mark))
    if (found := units.of_column(sample, numbers)) is None:
        named = ", ".join(map(str, sorted(numbers.units - {NO_UNIT})))
        sample.report("mixed_units", "note", f"stays text: it mixes units ({named})")
        return None
    alike = numbers if found.stray is None else numbers.where(lambda form: form.unit != found.stray)
    gaps = sample.gaps(alike.forms)
    misfits = sample.misfits(gaps)
    if alike.forms and sample.tolerates(misfits, words=sample.number > 0):
        column = _column(sample, alike, mark, gaps, misfits, found)
        return _rescaled(column, found) if units.rescale else column
    if found.stray is not None and not sample.misfits(sample.gaps(numbers.forms)):
        sample.report("mixed_units", "note", "stays text: only some of its numbers have a unit")
    else:
        others = [row for row in misfits if not sample.is_label(row)]
        _report_left_as_text(sample, mark, others, is_export=bool(conventions.found.delimiter))
    return None


def _report_left_as_text(
    sample: ShapedColumn, mark: str, misfits: Sequence[int], *, is_export: bool
) -> None:
    """A doubt where the other cells hold amounts too or may be the header, and else a note.

    A program writes one sort of value to a column, so anything among its fractions is a doubt.
    """
    forms = sample.numbers.forms
    if other := sample.rows_with([shape for shape in forms if mark not in forms[shape].marks]):
        own = sample.rows_with([shape for shape in forms if forms[shape].marks == mark])
        if own and len(other) == len(misfits):
            examples = f"{sample.texts[own[0]]!r} and {sample.texts[other[0]]!r}"
            message = f"stays text: {examples} have different decimal marks"
            sample.report("ambiguous_number", "doubt", message, other)
            return
    fitting = sample.count(forms.keys() - {sample.shapes[row] for row in misfits})
    if misfits and sample.number and fitting > len(misfits):
        amounts = [row for row in misfits if kind_of(sample.texts[row]).is_amount]
        may_be_header = misfits == [0] and not sample.column.path
        example = sample.texts[(amounts or misfits)[0]][:60]
        others = f"{counted(len(misfits), 'cell')} such as {example!r}"
        message = f"stays text: most cells are numbers, but not {others}"
        is_doubt = (amounts or may_be_header) and fitting > max(2 * len(misfits), 2)
        is_doubt = is_doubt or (is_export and mark in sample.numbers.separators)
        severity: Severity = "doubt" if is_doubt else "note"
        sample.report("numbers_as_text", severity, message, amounts or misfits)


def numbers_as_asked(
    sample: ShapedColumn, conventions: Conventions, units: UnitFinder, asked: str
) -> TypedColumn | None:
    """`asked` is "integer", "decimal" or a number format. None where two readings remain."""
    marks = [mark for mark, sample_format in NUMBER_FORMATS.items() if sample_format == asked]
    if (mark := marks[0] if marks else _decimal_mark(sample, conventions)) is None:
        return None
    numbers = sample.numbers.under(mark)
    gaps = sample.gaps(numbers.forms)
    found = units.as_asked(sample, numbers)
    column = _column(sample, numbers, mark, gaps, sample.misfits(gaps), found)
    if asked == "decimal":
        column = column._replace(type="decimal", values=_converted(Decimal, column.values))
    elif asked == "integer":
        column = _as_whole_numbers(sample, column)
    return _rescaled(column, found) if units.rescale else column


def _decimal_mark(sample: ShapedColumn, conventions: Conventions) -> str | None:
    if (mark := conventions.decimal_mark(sample)) is None:
        _report_two_readings(sample)
    return mark


def _report_two_readings(sample: ShapedColumn) -> None:
    rows = sample.rows_with(sample.numbers.ambiguous)
    message = (
        f"stays text: {sample.texts[rows[0]]!r} may have a decimal mark or a thousands separator; "
        "locale= (--locale) settles it, as in en or de"
    )
    sample.report("ambiguous_number", "doubt", message, rows[:1])


def _with_clear_signs(sample: ShapedColumn, numbers: Notation) -> Notation:
    signs = numbers.signs
    # On a card statement, CR is the opposite of no sign; on an account's, it is the same.
    if "CR" in signs and "DR" not in signs and _has_unsigned_amount(sample, numbers):
        return numbers.where(lambda form: form.sign != "CR")
    if "()" in signs and "." in numbers.separators and _brackets_are_asides(sample, numbers):
        return numbers.where(lambda form: form.sign != "()")
    return numbers


def _has_unsigned_amount(sample: ShapedColumn, numbers: Notation) -> bool:
    rows = sample.rows_with(numbers.shapes_where(lambda form: not form.sign))
    return any(set(sample.texts[row]) & set("123456789") for row in rows)


def _brackets_are_asides(sample: ShapedColumn, numbers: Notation) -> bool:
    """Standard errors stand in brackets below their estimates, in rows without a label."""
    if sample.number == 0 or sample.stored:
        return False
    labels, shapes = sample.body.columns[0], sample.shapes
    bracketed = numbers.shapes_where(lambda form: form.sign == "()")
    estimates = numbers.forms.keys() - bracketed

    def is_aside(row: int) -> bool:
        is_unlabelled = not labels.texts[row] or labels.cells[row] == labels.cells[row - 1]
        is_below_estimate = row > 0 and labels.texts[row - 1] and shapes[row - 1] in estimates
        return bool(is_unlabelled and is_below_estimate) and "." in shapes[row]

    rows = sample.rows_with(bracketed)
    return len(rows) > 1 and all(map(is_aside, rows))


def _column(
    sample: ShapedColumn,
    numbers: Notation,
    mark: str,
    gaps: list[int],
    misfits: dict[int, str],
    units: ColumnUnits,
) -> TypedColumn:
    digits, size = _digits(sample, numbers, mark, gaps), len(sample.texts)
    is_long = size >= _LONG and numbers.is_plain
    kind = Decimal if mark in numbers.separators or numbers.has_exponent or "." in digits else int
    shown = Numbers(kind, digits, gaps, size)
    if sample.stored and (fuller := _as_stored(sample, numbers, shown, is_long)) != digits:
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


def _digits(sample: ShapedColumn, numbers: Notation, mark: str, gaps: list[int]) -> str:
    """A line for each row as `int` and `Decimal` take it, with 0 for a gap."""
    digits = literals(sample.lines, mark)
    if not (gaps or numbers.irregular):
        return digits
    each, forms = digits.split("\n"), numbers.forms
    lines = sample.each_line() if numbers.irregular else []
    for row in sample.rows_with(numbers.irregular):
        each[row] = forms[sample.shapes[row]].literal(lines[row], mark)
    for row in gaps:
        each[row] = "0"
    return "\n".join(each)


def _as_stored(sample: ShapedColumn, numbers: Notation, shown: Numbers, is_long: bool) -> str:
    def shift_of(row: int) -> int:
        unit = numbers.forms[sample.shapes[row]].unit
        return 2 if unit == PERCENT else -unit.scale

    held = sample.stored.copy()
    for row in shown.gaps:
        held[row] = None
    array = shown.array if is_long else None  # which the checks and a frame need as well
    floats = map(float, shown.digits.split("\n")) if array is None else array.astype(float).tolist()
    return stored.at_stored_precision(shown.digits, floats, held, shift_of)


def _converted(kind: type, values: Sequence[Any]) -> list[Any]:
    return [None if value is None else kind(value) for value in values]


def _as_whole_numbers(sample: ShapedColumn, column: TypedColumn) -> TypedColumn:
    broken = {row: sample.texts[row] for row, v in enumerate(column.values) if v and v != int(v)}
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

"""One row for each value: its row path, its column path, the value, its unit and its period."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from gridwright.interpret.records.flat import Column, Flat, FlatColumn
from gridwright.interpret.records.periods import ValueLabels, has_periods
from gridwright.interpret.rows.roles import Outline
from gridwright.interpret.types import ColumnType
from gridwright.interpret.view import View


def to_long(
    view: View,
    outline: Outline,
    columns: Mapping[int, FlatColumn],
    rows: Sequence[int],
    typed: bool,
) -> Flat:
    body = view.body
    labels = ValueLabels(body, outline, view.found)
    entries = [
        (row, number)
        for row in rows
        if outline.roles[row] not in ("section", "note")
        for number in columns
        if number >= labels.count and body.columns[number].texts[row]
    ]
    join = view.options.separator.join
    row_paths = [join(labels.rows[row]) or str(row + 1) for row, _ in entries]
    units = [view.typed[n].row_units.get(row, view.typed[n].unit) for row, n in entries]
    return Flat(
        [
            _text_column("row", row_paths),
            _text_column("column", [body.columns[number].name for _, number in entries]),
            _values(view, columns, entries),
            _text_column("unit", units if typed else [unit or "" for unit in units]),
            *(_period_columns(labels, entries, typed) if has_periods(labels, view.options) else ()),
        ],
        [row for row, _ in entries],
    )


def _period_columns(
    labels: ValueLabels, entries: list[tuple[int, int]], typed: bool
) -> Iterator[FlatColumn]:
    periods = [labels.period(row, number) for row, number in entries]
    for place, name in enumerate(("period_start", "period_end")):
        days = [period and period[place] for period in periods]
        if typed:
            yield FlatColumn(Column(name, (name,), "date"), days)
        else:
            yield _text_column(name, [str(day or "") for day in days])


def _text_column(name: str, values: Sequence[str | None]) -> FlatColumn:
    return FlatColumn(Column(name, (name,)), values)


def _values(
    view: View, columns: Mapping[int, FlatColumn], entries: list[tuple[int, int]]
) -> FlatColumn:
    """A column has one type, so values of another keep their text, as misfits do."""
    types = [columns[number].column.type for _, number in entries]
    chosen = _common_type(types)
    fitting = {chosen, "integer"} if chosen == "decimal" else {chosen}
    values, misfits = [], {}
    for place, ((row, number), own_type) in enumerate(zip(entries, types, strict=True)):
        value = columns[number].values[row]
        if own_type not in fitting or row in columns[number].misfits:
            value, misfits[place] = None, view.body.columns[number].texts[row]
        values.append(Decimal(value) if chosen == "decimal" and value is not None else value)
    return FlatColumn(Column("value", ("value",), chosen), values, misfits)


def _common_type(types: list[ColumnType]) -> ColumnType:
    present = dict.fromkeys(types)
    for preferred in ("decimal", "integer"):
        if preferred in present:
            return preferred
    return max(present, key=types.count, default="text")

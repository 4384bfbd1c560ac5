"""Read each column in the contract's notation, and find changes of type, unit and format."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import chain

from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.contract import (
    ANY,
    WORDS,
    Contract,
    ContractColumn,
    ContractError,
    family,
)
from gridwright.contracts.drift.events import Event, listed
from gridwright.contracts.keyed_records import NUMERIC, empty_cells, gaps_in, is_blank, text_column
from gridwright.contracts.matching import Sources
from gridwright.core.findings import counted
from gridwright.errors import OptionError
from gridwright.interpret.types import TypedColumn
from gridwright.text.markers import is_wordy
from gridwright.text.units import Unit

_PLAIN_NUMBERS = "1,234.5"
_EMPTY_RISE = 0.3  # of a column's cells
_MISFIT_RISE = 0.2


def with_contract_formats(
    contract: Contract, table: CandidateTable, sources: Sources
) -> CandidateTable:
    """The table with the contract's formats, in the columns where they fit as well as any.

    A month in which every date could be read both ways is thus read as all others were.
    """
    columns = {sources[column.key]: column for column in contract.columns if column.key in sources}
    pins = {n: pin for n, column in columns.items() if (pin := _pin(column, table.typed[n]))}
    if not pins:
        return table
    trial = _with_types(table, pins)
    fitting = {n: pin for n, pin in pins.items() if _fits(trial.typed[n], table.typed[n])}
    return trial if fitting == pins else _with_types(table, fitting)


def _pin(column: ContractColumn, typed: TypedColumn) -> str | None:
    if column.type in (ANY, "text") or is_blank(typed):
        return None
    if family(typed.type) == family(column.type) and not _is_rewritten(column, typed):
        return None
    return column.format or (_PLAIN_NUMBERS if column.type in NUMERIC else column.type)


def _with_types(table: CandidateTable, pins: Mapping[int, str]) -> CandidateTable:
    asked = table.view.options.types
    types = {table.body.columns[number].name: pin for number, pin in pins.items()}
    try:
        trial = table.reread(types=types | dict(asked if isinstance(asked, Mapping) else {}))
        _ = trial.typed  # the formats are checked when they are first used
    except OptionError as error:
        raise ContractError(f"a format in the contract is not valid: {error}") from None
    return trial


def _fits(forced: TypedColumn, inferred: TypedColumn) -> bool:
    if inferred.type != "text":
        return len(forced.misfits) <= len(inferred.misfits)
    return 2 * len(forced.misfits) <= len(forced.values) - empty_cells(forced)


def _is_rewritten(column: ContractColumn, typed: TypedColumn) -> bool:
    old, new = column.format.replace("%B", "%b"), typed.format.replace("%B", "%b")  # May is both
    return old != new and bool(old and new) and column.type != "boolean"


def in_contract_type(column: ContractColumn, typed: TypedColumn) -> TypedColumn:
    """The values in the contract's type, where that loses nothing."""
    if column.type == "text" and typed.type != "text":
        return text_column(typed.texts)
    if column.type != ANY and is_blank(typed):
        return typed._replace(type=column.type, unit=column.unit or None)  # type: ignore[arg-type]
    if (column.type, typed.type) == ("decimal", "integer"):
        values = [None if value is None else Decimal(value) for value in typed.values]
        return typed._replace(type="decimal", values=values)
    # The only fractions may have been in a row of averages, which is no record.
    if (column.type, typed.type) == ("integer", "decimal") and _places(typed) == {0}:
        wholes = [None if value is None else int(value) for value in typed.values]
        return typed._replace(type="integer", values=wholes)
    return typed


def _places(typed: TypedColumn) -> set[int]:
    return {-value.as_tuple().exponent for value in typed.values if value is not None}


def noted_unit_events(contract: Contract, table: CandidateTable) -> Iterator[Event]:
    """A note that names the currency for the first time, or no longer, changes nothing."""
    old, new = Unit(contract.noted_currency, contract.noted_scale), table.noted_unit
    if old.scale != new.scale or (old.currency and new.currency and old.currency != new.currency):
        units = f"{str(old) or 'no unit'} and say {str(new) or 'no unit'}"
        yield Event("unit_changed", f"the notes below the table said {units}")


def notation_events(column: ContractColumn, typed: TypedColumn) -> Iterator[Event]:
    if column.type == ANY or is_blank(typed):
        return
    if change := _change_of_type(column, typed):
        kind, what = change
        fractions = (str(it) for it in typed.values if kind == "type_widened" and it and it % 1)
        example = listed([next(chain(fractions, filter(None, typed.texts)), "")])
        yield Event(kind, f"{column.label!r} {what}, such as {example}", (column.key,))
    if column.type in NUMERIC and typed.type in NUMERIC:
        yield from _unit_events(column, typed)


def _change_of_type(column: ContractColumn, typed: TypedColumn) -> tuple[str, str] | None:
    if column.type == "text":
        if column.format != WORDS:
            return None
        if typed.type not in ("text", "boolean"):
            return "type_changed", f"held words and holds {typed.type} values"
        if not is_wordy(typed.texts, least=0.1) and len(typed.values) - empty_cells(typed) >= 3:
            return "format_changed", "held words and holds codes"
        return None
    if family(typed.type) != family(column.type):
        return "type_changed", f"held {column.type} values and holds {typed.type} values"
    if _is_rewritten(column, typed):
        return "format_changed", f"was written as {column.format} and is written as {typed.format}"
    if (column.type, typed.type) != ("integer", "decimal") or _places(typed) == {0}:
        return None
    if _places(typed) <= {0, 3} and _shows_fractions(typed):
        return "format_changed", "held whole numbers, and its separators now read as decimal marks"
    return "type_widened", "held whole numbers and holds fractions"


def _shows_fractions(typed: TypedColumn) -> bool:
    """A workbook's cell may hold a fraction that its text does not show."""
    pairs = zip(typed.values, typed.texts, strict=True)
    return any(str(value)[-3:] in text for value, text in pairs if "." in str(value))


def _unit_events(column: ContractColumn, typed: TypedColumn) -> Iterator[Event]:
    own = typed.row_units
    has_own_throughout = own and len(own) + gaps_in(typed.values) >= len(typed.values)
    if (typed.unit or "") != column.unit and not has_own_throughout:
        units = f"was in {column.unit or 'no unit'} and is in {typed.unit or 'no unit'}"
        yield Event("unit_changed", f"{column.label!r} {units}", (column.key,))
    elif rows := [row for row in own if own[row] not in (column.unit, *column.row_units)]:
        message = f"{column.label!r} has other units in {listed([typed.texts[n] for n in rows])}"
        yield Event("unit_changed", message, (column.key,), tuple(rows))


def gap_events(
    column: ContractColumn, typed: TypedColumn, before: TypedColumn | None, *, had_misfits: bool
) -> Iterator[Event]:
    """A rise in empty or unparsable cells. `before` shows what is usual, if it is known."""
    height, empty = len(typed.values), empty_cells(typed)
    if empty and column.type != ANY and _has_emptied(empty, height, before):
        message = f"{column.label!r} is empty in {empty:,} of {counted(height, 'row')}"
        yield Event("empty_cells_rose", message, (column.key,))
    if rows := _new_misfits(column, typed, before, had_misfits):
        texts = listed([typed.misfits[row] for row in rows])
        message = f"{column.label!r} holds {typed.type} values, but also {texts}"
        yield Event("unparsable_cells_rose", message, (column.key,), tuple(rows))


def _has_emptied(empty: int, height: int, before: TypedColumn | None) -> bool:
    if before is None or not before.values:
        return empty == height
    usual = empty_cells(before) / len(before.values)
    if empty == height:
        return usual < 0.5
    if not usual and empty > max(1, height / 2):  # in a small table, most cells are only two
        return True
    # Three standard deviations, so that a column which is often empty may vary.
    chance = 3 * (height * usual * (1 - usual)) ** 0.5
    return empty - usual * height >= max(3, _EMPTY_RISE * height, chance)


def _new_misfits(
    column: ContractColumn, typed: TypedColumn, before: TypedColumn | None, had_misfits: bool
) -> list[int]:
    rows = [row for row, text in typed.misfits.items() if text not in column.stand_ins]
    if before is None or not rows:
        return [] if had_misfits else rows
    expected = len(before.misfits) / max(len(before.values), 1) * len(typed.values)
    if len(rows) - expected >= max(2, _MISFIT_RISE * len(typed.values)):
        return rows
    known = set(before.misfits.values())
    # Where some figures always had a remark, as in "1900 (1888)", so may a few more.
    if sum(map(_has_digit, before.misfits.values())) > 2 and len(rows) <= expected + expected**0.5:
        known.update(filter(_has_digit, typed.misfits.values()))
    return [
        row for row in rows if typed.misfits[row] not in known and len(rows) > len(before.misfits)
    ]


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))

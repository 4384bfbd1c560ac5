"""The contract that a table keeps as it stands."""

from collections.abc import Sequence
from itertools import combinations

from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.contract import ANY, WORDS, Contract, ContractColumn
from gridwright.contracts.drift.shape import known_finding_kinds
from gridwright.contracts.keyed_records import NUMERIC, is_blank
from gridwright.contracts.labels import key_of, unused
from gridwright.contracts.matching import by_label
from gridwright.interpret.types import TypedColumn
from gridwright.text.markers import is_wordy

_KEY_CANDIDATES = 5  # leading columns
_LONGEST_KEY = 3
_MOST_STAND_INS = 10


def infer_contract(table: CandidateTable, document: Sequence[CandidateTable] = ()) -> Contract:
    columns = _columns(table)
    rows = table.data_rows
    twins = [
        other
        for other in document
        if other.number != table.number and sorted(other.identities) == sorted(table.identities)
    ]
    return Contract(
        columns,
        table.view.caption,
        table.view.found.heading,
        lookalikes=tuple(other.title for other in twins),
        introduction=_introduction(table, twins),
        noted_scale=table.noted_unit.scale,
        noted_currency=table.noted_unit.currency,
        header_depth=len(table.body.header_rows),
        row_key=tuple(columns[number].key for number in _row_key(table)),
        row_widths=tuple(sorted({0, *table.odd_widths(rows).values()})),
        merged_values=bool(table.merged_rows(rows)),
        known_findings=tuple(sorted(known_finding_kinds(table))),
    )


def _introduction(table: CandidateTable, twins: Sequence[CandidateTable]) -> str:
    own = table.view.found.text_above
    others = [twin.view.found.text_above for twin in twins if twin.title == table.title]
    return own if others and own not in others else ""


def _columns(table: CandidateTable) -> tuple[ContractColumn, ...]:
    columns: dict[str, ContractColumn] = {}
    for number, source in enumerate(table.body.columns):
        key = unused(key_of(source.path) or f"column_{number + 1}", columns)
        column = ContractColumn(key, source.name, source.path, spans=table.spans[number])
        columns[key] = _typed_as(column, table.data[number])
    return tuple(columns.values())


def _typed_as(column: ContractColumn, typed: TypedColumn) -> ContractColumn:
    if is_blank(typed):
        return column
    wordy = typed.type == "text" and is_wordy(typed.values)
    return column._replace(
        type=typed.type,
        unit=typed.unit or "",
        row_units=tuple(sorted(set(typed.row_units.values()))),
        format=WORDS if wordy else typed.format,
        stand_ins=tuple(sorted(_stand_ins(typed))),
    )


def _stand_ins(typed: TypedColumn) -> set[str]:
    """The few words that stand among a column's values, such as "Sold out"."""
    words = {text for text in typed.misfits.values() if not any(map(str.isdigit, text))}
    return words if len(words) <= _MOST_STAND_INS else set()


def _row_key(table: CandidateTable) -> tuple[int, ...]:
    """The fewest and leftmost columns that tell the rows apart, or else those that name them."""
    rows, leading = table.data_rows, table.data[:_KEY_CANDIDATES]
    labels = [n for n, typed in enumerate(leading) if _may_name_rows(typed, leading[:n])]
    sizes = range(1, _LONGEST_KEY + 1)
    choices = sorted((c for size in sizes for c in combinations(labels, size)), key=_reach)
    for choice in choices:
        if len(set(zip(*(leading[n].texts for n in choice), strict=True))) == len(rows):
            return choice
    return tuple(labels[:_LONGEST_KEY])


def _reach(choice: tuple[int, ...]) -> tuple[int, int]:
    return choice[-1], len(choice)


def _may_name_rows(typed: TypedColumn, before: Sequence[TypedColumn]) -> bool:
    if is_blank(typed) or typed.type in ("decimal", "boolean"):
        return False
    if typed.type != "integer":
        return True
    # A year or an identifier stands before the amounts. A rank moves from row to row.
    values = [value for value in typed.values if value is not None]
    is_rank = min(values, default=0) in (0, 1) and max(values, default=0) <= len(typed.values)
    is_year = all(1800 <= value <= 2200 for value in values)
    is_plain = not typed.unit and all(text.isdigit() for text in typed.texts)
    after_amounts = any(other.type in NUMERIC for other in before[1:])
    return is_plain and not is_rank and not after_amounts and (is_year or not before)


def revise_contract(
    contract: Contract, table: CandidateTable, document: Sequence[CandidateTable]
) -> Contract:
    """The contract for a changed table. Columns that are still there keep key, name and aliases."""
    fresh = infer_contract(table, document)
    kept = {number: contract.column(key) for key, number in by_label(contract, table.paths).items()}
    columns = {n: _carried_over(old, fresh.columns[n]) for n, old in kept.items()}
    for number, column in enumerate(fresh.columns):
        if number not in columns:
            key = unused(column.key, (other.key for other in columns.values()))
            name = unused(column.name, (other.name for other in columns.values()))
            columns[number] = column._replace(key=key, name=name)
    keys = {fresh.columns[number].key: column.key for number, column in columns.items()}
    has_key = contract.row_key and set(contract.row_key) <= {old.key for old in kept.values()}
    return fresh._replace(
        columns=tuple(columns[number] for number in sorted(columns)),
        row_key=contract.row_key if has_key else tuple(keys[key] for key in fresh.row_key),
        known_findings=tuple(sorted({*contract.known_findings, *fresh.known_findings})),
        hold=contract.hold,
        actions=contract.actions,
    )


def _carried_over(old: ContractColumn, new: ContractColumn) -> ContractColumn:
    # An empty column says nothing new, and text without a format takes any values.
    if new.type == ANY or (old.type == "text" and not old.format):
        return old._replace(spans=new.spans)
    kind = "decimal" if (old.type, new.type) == ("decimal", "integer") else new.type
    stand_ins = tuple(sorted({*old.stand_ins, *new.stand_ins}))
    return old._replace(
        type=kind,
        unit=new.unit,
        row_units=new.row_units,
        format=new.format or (old.format if kind == old.type != "text" else ""),
        stand_ins=stand_ins,
        spans=new.spans,
    )

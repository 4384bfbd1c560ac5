"""Which of a document's tables is the contract's: by header and title, never by position."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.contract import Contract
from gridwright.contracts.drift.events import Event, listed
from gridwright.contracts.drift.values.comparison import Comparison
from gridwright.contracts.labels import identity, leaf_identity
from gridwright.contracts.matching import by_label
from gridwright.core.findings import counted
from gridwright.interpret.units.phrases import label_unit

Compare = Callable[[CandidateTable], Comparison]  # with the last accepted records
_SAME_DATA = 0.5  # the likeness that shows a table under another title to be the same
_CLEAR_LEAD = 0.75  # a rival with less than this share of the best resemblance is out
_SAMPLE = 5000  # cells in which another layout's labels are looked for
_DATE = re.compile(
    r"\d+(?:st|nd|rd|th)?|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il"
    r"|e|y|ust|t|tember|ober|ember)?\b|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|\b[ap]m\b"
    r"|\b(?:as (?:of|at)|(?:last )?updated|stand|utc|gmt)\b",
    re.I,
)


class Located(NamedTuple):
    table: CandidateTable | None
    events: Sequence[Event] = ()


def locate(
    contract: Contract, tables: Sequence[CandidateTable], compare: Compare | None
) -> Located:
    tables = [with_known_depth(contract, table) for table in tables]
    eligible = [table for table in tables if not _is_lookalike(contract, table)]
    if related := [table for table in eligible if _is_related(contract, table)]:
        return _best_of(contract, related, compare)
    for table in eligible:
        if _is_variant(contract, table):
            message = f"table {table.number} looks like the table in another layout"
            return Located(table, [Event("table_variant_changed", message)])
    labels = listed([column.label for column in contract.columns])
    message = f"no table has the columns {labels}" if tables else "there is no table"
    if len(eligible) < len(tables):
        message = f"the table {contract.title!r} is gone; only others like it are left"
    return Located(None, [Event("table_missing", message)])


def with_known_depth(contract: Contract, table: CandidateTable) -> CandidateTable:
    """A header that is only inferred may be inferred otherwise from other values."""
    body = table.body
    is_inferred = all(column.origin in ("inferred", "none") for column in body.columns)
    if not is_inferred or len(body.header_rows) == contract.header_depth:
        return table
    if _share(contract, table) == 1 or len(body.columns) != len(contract.columns):
        return table
    other = table.reread(header_rows=contract.header_depth)
    return other if _share(contract, other) == 1 else table


def _share(contract: Contract, table: CandidateTable) -> float:
    return len(by_label(contract, table.paths)) / len(contract.columns)


def _is_lookalike(contract: Contract, table: CandidateTable) -> bool:
    title = identity(table.title)
    return title != identity(contract.title) and title in map(identity, contract.lookalikes)


def _is_related(contract: Contract, table: CandidateTable) -> bool:
    if not any(column.path for column in contract.columns):  # there is only the width to go by
        return len(table.identities) == len(contract.columns) or _has_caption(contract, table)
    leaves = {leaf_identity(column.path) for column in table.body.columns} - {""}
    alike = sum(leaf_identity(column.path) in leaves for column in contract.columns)
    labelled = sum(bool(column.path) for column in contract.columns)
    if 2 * alike >= labelled or _share(contract, table) > 0.5:
        return True
    same_width = len(table.identities) == len(contract.columns)
    return same_width and (
        _has_caption(contract, table) or (alike > 0 and _has_title(contract, table))
    )


def _has_caption(contract: Contract, table: CandidateTable) -> bool:
    return bool(contract.caption) and identity(contract.caption) == identity(table.view.caption)


def _has_title(contract: Contract, table: CandidateTable) -> bool:
    return identity(contract.title) == identity(table.title)


def _is_variant(contract: Contract, table: CandidateTable) -> bool:
    if _has_caption(contract, table):
        return True
    text = "\n".join(map(identity, set(table.grid.texts[:_SAMPLE])))
    labels = [leaf_identity(column.path) for column in contract.columns if column.path]
    return len(labels) > 1 and sum(label in text for label in labels) > 0.7 * len(labels)


def _rivals(
    contract: Contract, tables: list[CandidateTable], compare: Compare | None
) -> list[CandidateTable]:
    """The tables that fit best: by header and title, and then by their values."""

    def fit(table: CandidateTable) -> tuple[float, ...]:
        return (
            bool(contract.title and contract.lookalikes) and _has_title(contract, table),
            _share(contract, table),
            _has_title(contract, table),
            _undated(table.title) == _undated(contract.title),
            _has_introduction(contract, table),
            bool(table.body.grid_rows),  # a sticky copy of the header has none
        )

    fits = list(map(fit, tables))
    best = [table for table, own in zip(tables, fits, strict=True) if own == max(fits)]
    rivals = list({tuple(table.grid.texts): table for table in best[::-1]}.values())[::-1]
    if rivals[1:] and compare:
        scores = [compare(table).resemblance() for table in rivals]
        least = max(scores) * _CLEAR_LEAD if max(scores) < 1 else 1
        rivals = [table for table, score in zip(rivals, scores, strict=True) if score >= least]
    return rivals


def _best_of(contract: Contract, tables: list[CandidateTable], compare: Compare | None) -> Located:
    rivals = _rivals(contract, tables, compare) if tables[1:] else tables
    table = rivals[0]
    if rivals[1:]:
        numbers = ", ".join(str(rival.number) for rival in rivals)
        message = f"tables {numbers} all fit the contract; tell them apart with --select"
        return Located(table, [Event("table_ambiguous", message)])
    twins = list(map(identity, contract.lookalikes)).count(identity(contract.title))
    may_be_twin = len(tables) <= twins > 0 and not _has_introduction(contract, table)
    if compare and may_be_twin and compare(table).likeness() < _SAME_DATA:
        message = "one of the tables with this header is gone, and the values are not the last ones"
        return Located(table, [Event("table_replaced", message)])
    events = list(_title_events(contract, table, compare))
    if compare and contract.row_key and not contract.lookalikes:
        events += _split_events(table, [other for other in tables if other is not table], compare)
    return Located(table, events)


def _split_events(
    table: CandidateTable, others: list[CandidateTable], compare: Compare
) -> Iterator[Event]:
    """Rows that moved to a second table under the same header would be lost unnoticed."""
    for other in others:
        if other.identities == table.identities:
            own, moved = (set(compare(each).old_rows) for each in (table, other))
            if own and moved and own.isdisjoint(moved):
                message = f"table {other.number} has {counted(len(moved), 'row')} of the table now"
                yield Event("table_split", message)


def _has_introduction(contract: Contract, table: CandidateTable) -> bool:
    wanted = identity(contract.introduction)
    return bool(wanted) and wanted == identity(table.view.found.text_above)


def _undated(title: str) -> str:
    return "".join(filter(str.isalpha, identity(_DATE.sub("", title))))


def _title_events(
    contract: Contract, table: CandidateTable, compare: Compare | None
) -> Iterator[Event]:
    """Another title is harmless while the values show that the table is the same."""
    if table.title == contract.title:
        return
    change = f"the title was {contract.title!r} and is {table.title!r}"
    # A title that is only a date, as many a sheet's name is, does not say which table it is.
    is_date = any(title and not _undated(title) for title in (table.title, contract.title))
    is_reworded = not is_date and _undated(table.title) != _undated(contract.title)
    if label_unit(table.title) != label_unit(contract.title) and table.title and contract.title:
        yield Event("unit_changed", change)
    elif compare and is_reworded and compare(table).likeness() < _SAME_DATA:
        yield Event("table_replaced", f"{change}, and the values are not the last ones")
    elif not _has_title(contract, table):
        yield Event("caption_changed", change)

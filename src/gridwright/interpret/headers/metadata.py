"""Rows that describe each column, as a statistical release gives a series' unit and its id."""

import re
from collections.abc import Sequence
from itertools import takewhile

from gridwright.interpret.body.grid_texts import GridTexts
from gridwright.text.field_names import names_series_property, names_unit_row
from gridwright.text.rows import sort_of

_DEEPEST = 16  # rows of header and metadata together


def split_metadata(
    shown: GridTexts, rows: Sequence[int], depth: int
) -> tuple[Sequence[int], Sequence[int]]:
    """The header and the metadata among a table's first rows, of which `depth` read as header.

    Labels such as "Type" also begin ordinary records, so most count only above a column of dates.
    """
    labels = [shown.row(row)[0] for row in rows[: _DEEPEST + 2]]
    described = [at for at in range(_before_series(labels)) if names_series_property(labels[at])]
    if described:  # and then any other row of words that would be the first record
        rest = range(max(depth, described[-1] + 1), _before_series(labels))
        described += takewhile(lambda at: depth and _are_words(shown.row(rows[at])), rest)
    if not described and depth and _is_unit_row(shown, rows[depth - 1 : depth + 2]):
        described = [depth]
    elif not described and depth > 1 and names_unit_row(labels[depth - 1]):
        described = [depth - 1]
    if not described:
        return rows[:depth], ()
    block = range(max(depth, described[-1] + 1))
    metadata = [at for at in block[described[0] : described[-1] + 1] if labels[at]]
    header = [at for at in block if at not in metadata]
    if not header or (metadata[0] == 0 and not all(shown.row(rows[header[-1]]))):
        header = [metadata.pop(0), *header]
    # What tells two columns of the same name apart is a part of their names.
    for at in metadata[::-1]:
        if _count_names(shown, rows, [*header, at]) > _count_names(shown, rows, header):
            header = sorted([*header, at])
            metadata.remove(at)
    return [rows[at] for at in header], [rows[at] for at in metadata]


def _before_series(labels: Sequence[str]) -> int:
    """How many rows stand above those that begin with a date or a year; 0 where there are none."""
    dated = [at for at, label in enumerate(labels) if label and _is_dated(label)]
    is_series = dated and (dated[0] + 1 in dated or dated[0] + 1 == len(labels))
    return dated[0] if is_series else 0


def _are_words(texts: Sequence[str]) -> bool:
    return all(text and sort_of(text) == "word" for text in texts)


def _is_dated(label: str) -> bool:
    return sort_of(label) == "period" or re.match(r"(?:19|20)\d\d\b", label) is not None


def _is_unit_row(shown: GridTexts, rows: Sequence[int]) -> bool:
    """Whether the second of three rows has the label "Unit", and words over numbers."""
    if len(rows) < 3 or not names_unit_row(shown.row(rows[1])[0]):
        return False
    pairs = list(zip(shown.row(rows[1]), shown.row(rows[2]), strict=True))[1:]
    units = [unit for unit, below in pairs if unit and sort_of(below or "-") == "number"]
    return bool(units) and not any(re.fullmatch(r"[1-9][\d.,]*", unit) for unit in units)


def _count_names(shown: GridTexts, rows: Sequence[int], header: Sequence[int]) -> int:
    return len(set(zip(*(shown.row(rows[at]) for at in header), strict=True)))

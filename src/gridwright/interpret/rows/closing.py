"""The rows that close a list of records: its totals, and an invoice's net, tax and amount due."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Literal

from gridwright.interpret.body.columns import Body
from gridwright.text.field_labels import standard_name
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.numbers import parse_number
from gridwright.text.totals import (
    Claim,
    claim,
    names_adjustment,
    names_amount_due,
    names_invoice_total,
    names_net_amount,
    names_result,
    names_whole,
)

ClosingRole = Literal["subtotal", "adjustment", "total"]

_SAMPLE = 12  # rows above one, which show what a record is like
_GROUP = 40  # rows
_THE_REST = r"(?i)\b(?:other|else|remaining|ander|übrig|sonstig|autre|otr[oa]|demás|altr)"
_LONGEST = 10  # lines below an invoice's items


def is_unlike_records(body: Body, row: int, totals: Container[int]) -> bool:
    """Whether a row lacks a date, name or number that each record above it has."""
    records = list(_records_above(body, row, totals))
    if len(records) < 2:
        return False
    label = _label(body, row)
    for column in (column for column in body.columns if column.texts[row] in ("", label)):
        kinds = {kind_of(column.texts[each]) for each in records}
        if kinds <= {Kind.DATE, Kind.PERIOD}:
            return True
        if kinds <= {Kind.NUMBER, Kind.YEAR} and column.texts[row]:
            return True
    return False


def names_its_group(body: Body, row: int) -> bool:
    """As "North Total" does in a pivot table, with nothing where the rows above name their part."""
    outer, inner = (column.texts for column in body.columns[:2])
    group = next(filter(None, outer[max(row - _GROUP, 0) : row][::-1]), "")
    is_named = bool(group) and claim(outer[row].replace(group, "", 1)) in ("bare", "sub")
    return is_named and not inner[row] and kind_of(inner[row - 1]) is Kind.TEXT


def ends_in_unlabelled_total(body: Body) -> bool:
    """Whether the last row lacks the label that each record has, and its figures top theirs."""
    labels, *others = (column.texts for column in body.columns)
    if len(labels) < 4 or labels[-1] or "" in labels[:-1] or _label(body, len(labels) - 1):
        return False
    columns = ([parse_number(text) for text in texts[-_SAMPLE:]] for texts in others)
    tops = [
        all(above) and all(0 <= it.value < last.value for it in above if it)
        for *above, last in columns
        if last and not last.unit.startswith("%")
    ]
    return bool(tops) and all(tops)


def ends_in_whole(body: Body) -> bool:
    """Whether the last row is such as "Overall" or "All sites", and near the sum of the others."""
    labels, *others = (column.texts for column in body.columns)
    if len(labels) < 3 or not names_whole(labels[-1]) or re.search(_THE_REST, labels[-1]):
        return False
    figures = [texts for texts in others if kind_of(texts[-1]).is_amount]
    near = sum(any(_ends_near_sum(texts, mark) for mark in ".,") for texts in figures)
    return 2 * near >= len(figures) > 0  # the others may be averages


def _ends_near_sum(texts: Sequence[str], mark: str) -> bool:
    *above, last = (parse_number(text, mark) for text in texts)
    parts, whole = [float(it.value) for it in above if it], float(last.value if last else 0)
    is_largest = len(parts) > 1 and all(0 <= part < whole for part in parts)
    return is_largest and 3 * abs(whole - sum(parts)) <= whole


def total_group_rows(body: Body, claimed: Iterable[int]) -> Iterator[int]:
    """A group called "Total" repeats the inner labels of the others, and totals each on its own."""
    outer, inner = (column.texts for column in body.columns[:2])
    for start in [row for row in claimed if claim(outer[row])]:
        earlier, rows = set(inner[max(start - _GROUP, 0) : start]), []
        for row in range(start, min(start + _GROUP, len(inner))):
            is_label = kind_of(inner[row]) is Kind.TEXT and inner[row] not in (outer[row], "")
            if claim(inner[row]) or not (is_label and inner[row] in earlier):
                break
            if outer[row] not in ("", outer[start]):
                break
            rows.append(row)
        yield from rows if len(rows) > 1 else ()


def has_own_date(body: Body, row: int, totals: Container[int]) -> bool:
    """Whether a row has a date or a year as the records above it have, as a film may."""
    rows = [*_records_above(body, row, totals), row]
    columns = (each for each in body.columns if kind_of(each.texts[row]) in (Kind.DATE, Kind.YEAR))
    kinds = ({kind_of(column.texts[each]) for each in rows} for column in columns)
    return len(rows) > 2 and any(len(each) == 1 for each in kinds)


def _records_above(body: Body, row: int, totals: Container[int]) -> Iterator[int]:
    for each in range(max(row - _SAMPLE, 0), row):
        if each not in totals and _size(body, each) > 1:
            yield each


def _label(body: Body, row: int) -> str:
    texts = (column.texts[row] for column in body.columns)
    return next((text for text in texts if kind_of(text) is Kind.TEXT), "")


def closing_lines(body: Body, claimed: Mapping[int, Claim]) -> dict[int, ClosingRole]:
    """The roles of an invoice's lines from its net amount on. Nothing, for any other table."""
    lines: dict[int, ClosingRole] = {}
    for row in range(len(body.grid_rows) - 1, 0, -1)[:_LONGEST]:
        role = _closing_role(body, row, claimed)
        if not role and _has_label_for_price(body, row):
            role = "adjustment" if lines else "total"
        if not role:
            break
        lines[row] = role
    # Shipping may be an item like the others, and tax is one among the costs of a business.
    while lines and lines[first := min(lines)] == "adjustment" and not _is_sparse(body, first):
        del lines[first]
    roles = [lines[row] for row in sorted(lines)]
    if "total" not in roles[1:] or set(roles) == {"total"}:
        return {}
    last = max(row for row in lines if lines[row] == "total")
    return {
        row: "subtotal" if role == "total" and row < last else role for row, role in lines.items()
    }


def _closing_role(body: Body, row: int, claimed: Mapping[int, Claim]) -> ClosingRole | None:
    label = _label(body, row)
    if not any(kind_of(column.texts[row]).has_digits for column in body.columns):
        return None
    if names_net_amount(label) or claim(label) == "sub":
        return "subtotal"
    if (
        names_amount_due(label)
        or names_invoice_total(label)
        or standard_name(label) == "amount_due"
    ):
        return "total"
    if names_adjustment(label) and not names_result(label):
        return "adjustment"
    return "total" if claimed.get(row) == "bare" else None


def _has_label_for_price(body: Body, row: int) -> bool:
    """Whether a row has only an amount, and beside it words where the first item has a price."""
    if len(body.columns) < 4 or _size(body, row) != 2:
        return False
    prices, amounts = (column.texts for column in body.columns[-2:])
    are_figures = all(kind_of(it).is_amount for it in (prices[0], amounts[0], amounts[row]))
    return are_figures and kind_of(prices[row]) is Kind.TEXT


def _is_sparse(body: Body, row: int) -> bool:
    """Whether a row has fewer cells than each of the items above it: no quantity, no price."""
    sizes = [_size(body, each) for each in _records_above(body, row, ())]
    return bool(sizes) and _size(body, row) < min(sizes)


def _size(body: Body, row: int) -> int:
    return len({column.cells[row] for column in body.columns if column.texts[row]})

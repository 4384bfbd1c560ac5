"""The role of each body row, by its label and its shape."""

import re
from collections.abc import Mapping, Sequence, Set
from itertools import pairwise
from typing import Literal, NamedTuple

from gridwright.core.grid import NO_CELL, Grid
from gridwright.interpret.body.columns import Body, BodyColumn
from gridwright.interpret.rows.closing import (
    closing_lines,
    ends_in_unlabelled_total,
    ends_in_whole,
    has_own_date,
    is_unlike_records,
    names_its_group,
    total_group_rows,
)
from gridwright.interpret.rows.labels import RowLabels, RowPaths, repeats
from gridwright.interpret.units.phrases import label_unit
from gridwright.text.kinds import kind_of
from gridwright.text.totals import Claim, claim, claims
from gridwright.text.units import PERCENT
from gridwright.text.wording import is_note

Role = Literal["data", "section", "subtotal", "adjustment", "total", "note"]

_SAMPLE = 12  # rows that tell what a column holds
_LONGEST_SECTION = 40
_CLOSING = 5  # rows
_WORDY = re.compile(r"[^\W\d_](?:[^\W\d_]|(?<=^.)|(?<![\0-\u303f]))").search
_HAS_DIGIT = re.compile(r"\d").search
_REMARK = r"[*†‡§¹²³]|\([^()]*\)$"
_YEAR = r"(?:19|20)\d\d:?"
_EMPTY_LINE_ITEM = r"(?i)commitments\b|contingenc"  # in balance sheets


class Outline(NamedTuple):
    roles: Sequence[Role]  # by label and shape; the checks add the totals that arithmetic finds
    label_columns: int  # how many leading columns name the row
    paths: Sequence[tuple[str, ...]]  # sections and less indented labels, then the row's own
    claims: Mapping[int, Claim] = {}  # the rows whose label speaks of a total
    lone: Mapping[int, int] = {}  # the rows that hold one cell of words and no more, and its column
    set_apart: Set[int] = frozenset()  # the totals that their place and form leave in no doubt
    grouped: Set[int] = frozenset()  # the rows of a group "Total", each that of one inner label

    @property
    def rows_apart(self) -> dict[int, Role]:
        """The rows that are no records."""
        if self.roles.count("data") == len(self.roles):
            return {}
        return {row: role for row, role in enumerate(self.roles) if role != "data"}

    def with_roles(self, roles: Sequence[Role]) -> "Outline":
        """With the totals that arithmetic found, which end their sections as labelled ones do."""
        if roles is self.roles or not isinstance(self.paths, RowPaths):
            return self._replace(roles=roles)
        return self._replace(roles=roles, paths=RowPaths(self.paths.labels, roles))


def outline(body: Body, grid: Grid) -> Outline:
    roles: list[Role] = ["data"] * len(body.grid_rows)
    if len(body.columns) < 2:
        return Outline(roles, 0, [()] * len(roles))
    label_columns = body.label_columns or _count_label_columns(body, grid)
    lone = _lone_cells(body, grid)
    claimed = _claimed_totals(body, label_columns, lone)
    labels = RowLabels(body, grid, label_columns, lone)
    if lone:
        _mark_sections_and_notes(roles, labels, is_statement=bool(claimed))
    grouped = set(total_group_rows(body, claimed))
    for row in grouped:
        roles[row] = "subtotal"
    claimed = {
        row: kind
        for row, kind in claimed.items()
        if row not in grouped and not (kind == "named" and has_own_date(body, row, claimed))
    }
    set_apart = {
        row
        for row in claimed
        if is_unlike_records(body, row, claimed) or names_its_group(body, row)
    }
    claimed |= {row: "bare" for row in set_apart if claimed[row] == "named"}
    if not claimed and (ends_in_unlabelled_total(body) or ends_in_whole(body)):
        claimed = {len(roles) - 1: "bare"}
    if claimed:
        _mark_totals(roles, labels, claimed, set_apart)
    for row, role in closing_lines(body, claimed).items():
        roles[row] = role
        if role != "adjustment":
            claimed[row] = "sub" if role == "subtotal" else "bare"
    claimed = dict(sorted(claimed.items()))
    return Outline(roles, label_columns, RowPaths(labels, roles), claimed, lone, set_apart, grouped)


def _holds_words(texts: Sequence[str]) -> bool:
    sample = list(filter(None, texts[:: len(texts) // _SAMPLE or 1]))
    if len(sample) < _SAMPLE / 2:  # as of labels that are typed once
        sample = list(filter(None, texts[: _SAMPLE * 10]))
    return 2 * len(list(filter(_WORDY, sample))) > len(sample)


def _holds_values(texts: Sequence[str]) -> bool:
    sample = list(filter(None, texts[:: len(texts) // _SAMPLE or 1]))
    return 2 * sum(kind_of(text).has_digits for text in sample) > len(sample)


def _count_label_columns(body: Body, grid: Grid) -> int:
    """The first column if it holds words, and each next one that the one before groups."""
    count = 0
    for column, following in pairwise(body.columns):
        if not _holds_words(column.texts):
            break
        count += 1
        cells = column.cells[: _SAMPLE * 10] if grid.spans else ()
        if all(grid.span(cell)[0] == 1 for cell in cells) and not _is_outer(column, following):
            break
    return count


def _is_outer(column: BodyColumn, inner: BodyColumn) -> bool:
    """Whether its labels are typed once, beside or above those of the next column."""
    pairs = list(zip(column.texts[: _SAMPLE * 10], inner.texts, strict=False))
    under = sum(bool(text and not label) for label, text in pairs)
    is_outline = not (column.path or inner.path or any(map(all, pairs)))
    return is_outline or (bool(pairs[0][0]) and 4 * under > len(pairs))


def _lone_cells(body: Body, grid: Grid) -> dict[int, int]:
    """Rows with one cell of words, perhaps merged across, and the column where it starts."""
    columns = body.columns
    first, last = columns[0], columns[-1]
    if not grid.spans and "" not in first.texts and "" not in last.texts:
        return {}
    rows: Sequence[int] = range(len(body.grid_rows))
    labels, label_cells = first.texts, first.cells
    for column in columns[1:]:
        texts, cells = column.texts, column.cells
        rows = [r for r in rows if not (texts[r] and labels[r]) or cells[r] == label_cells[r] >= 0]
        if not rows:
            return {}
    lone = {}
    for row in rows:
        filled = [number for number, column in enumerate(columns) if column.texts[row]]
        owners = {columns[number].cells[row] for number in filled}
        if len(owners) == 1 and NO_CELL not in owners:
            text = columns[filled[0]].texts[row]
            if _WORDY(text) or (filled[0] == 0 and (filled[1:] or re.fullmatch(_YEAR, text))):
                lone[row] = filled[0]
    return lone


def _claimed_totals(body: Body, label_columns: int, lone: Mapping[int, int]) -> dict[int, Claim]:
    """A total's label stands among the row labels, or wherever nothing but blanks precede it."""
    claimed: dict[int, Claim] = {}
    for column in body.columns[: max(label_columns, 1)]:
        claimed = claims(column.texts) | claimed
    blank: Sequence[int] = []
    if "" in (first := body.columns[0].texts):
        blank = [row for row, text in enumerate(first) if not text]
    for column in body.columns[1:-1]:
        if not blank:
            break
        found = claims([column.texts[row] for row in blank])
        claimed |= {blank[index]: found[index] for index in found}
        blank = [row for row in blank if not column.texts[row]]
    claimed = _closing_claims(body, label_columns) | claimed
    if not claimed:
        return {}
    return {
        row: claimed[row]
        for row in sorted(claimed)
        if row not in lone and any(_is_figure(column.texts[row]) for column in body.columns[:0:-1])
    }


def _closing_claims(body: Body, label_columns: int) -> dict[int, Claim]:
    """Closing rows may have "Total" in the place of a rank, or beside a code such as "ZZZ"."""
    texts = body.columns[max(label_columns, 1)].texts
    rows = [row for row in range(len(texts))[-_CLOSING:] if claim(texts[row])]
    if not label_columns:
        return {row: "bare" for row in rows if is_unlike_records(body, row, rows)}
    return {row: "bare" for row in rows if claim(texts[row]) == "bare" and not _holds_words(texts)}


def _is_figure(text: str) -> bool:
    return len(text) < 32 and _HAS_DIGIT(text) is not None


def _mark_sections_and_notes(roles: list[Role], labels: RowLabels, *, is_statement: bool) -> None:
    last_filled = next((r for r in reversed(range(len(roles))) if r not in labels.lone), -1)
    if last_filled < 0:
        return
    for row in labels.lone:
        text = labels.text(row)
        if (
            is_note(text)
            or re.match(_REMARK, text)
            or (row > last_filled and labels.runs_across(row))
        ):
            roles[row] = "note"
        elif (
            claim(text) == "bare"
            and row
            and row - 1 not in labels.lone
            and _ends_block(row, labels)
        ):
            roles[row] = "subtotal"  # whose figures were left out
        elif labels.is_like_a_record(row) and not claim(text):
            continue
        elif row < last_filled and _heads_rows(row, labels, is_statement=is_statement):
            roles[row] = "section"
        elif text[0].isupper() and _holds_values(labels.columns[labels.lone[row]].texts):
            roles[row] = "note" if row > last_filled or text.count(" ") > 4 else "section"
    for row in sorted(labels.lone, reverse=True):  # the first line of a wrapped heading
        if roles[row] == "data" and roles[row + 1 : row + 2] == ["section"]:
            roles[row] = "section" if labels.text(row + 1)[0].islower() else "data"


def _ends_block(row: int, labels: RowLabels) -> bool:
    is_last = row + 1 == len(labels.columns[0].texts)
    return is_last or row + 1 in labels.lone or bool(claim(labels.text(row + 1)))


def _heads_rows(row: int, labels: RowLabels, *, is_statement: bool) -> bool:
    """A name whose values are missing is data: a section has to stand out in some way."""
    text, below = labels.text(row), labels.text(row + 1)
    if labels.runs_across(row) or text.endswith((":", "：")):
        return True
    if re.match(_EMPTY_LINE_ITEM, text):
        return False
    if labels.lone[row] >= max(labels.count, 1) or text[0].islower() or below[:1].islower():
        return labels.is_bold(row) and not labels.is_bold(row + 1)
    if (unit := label_unit(text)).scale or unit == PERCENT:  # "Percent change", "In thousands"
        return row + 1 not in labels.lone
    follows_total = is_statement and (row == 0 or bool(claim(labels.text(row - 1))))
    return (
        (follows_total and not claim(below))
        or (text.isupper() and len(text) > 5 and below != below.upper())
        or (labels.is_bold(row) and (row + 1 in labels.lone or not labels.is_bold(row + 1)))
        or labels.indent(row + 1) > labels.indent(row)
        or labels.is_set_apart(row)
        or labels.opens_like_another(row)
        or (is_statement and _is_totalled(row, labels))
    ) and not (claim(below) and row + 1 not in labels.lone)


def _is_totalled(row: int, labels: RowLabels) -> bool:
    """Whether a later row names this one, as "Total assets" names "Assets"."""
    later = labels.columns[labels.lone[row]].texts[row + 2 : row + _LONGEST_SECTION]
    name = labels.text(row).casefold()
    return any(text.casefold().removeprefix("total ") == name for text in later)


def _mark_totals(
    roles: list[Role], labels: RowLabels, claimed: Mapping[int, Claim], set_apart: Set[int]
) -> None:
    """Films and firms are called "Total" too, so the row's place has to agree with its label."""
    totals = [
        row for row in claimed if row in set_apart or _stands_as_total(row, roles, labels, claimed)
    ]
    closing = totals[-1] if totals and claimed[totals[-1]] == "bare" else -1
    for row in totals:
        roles[row] = "subtotal" if claimed[row] == "sub" or 0 < row < closing else "total"


def _names_its_section(row: int, roles: Sequence[Role], labels: RowLabels) -> bool:
    above = range(row - 1, max(row - _LONGEST_SECTION, -1), -1)
    return any(roles[r] == "section" and repeats(labels.text(row), labels.text(r)) for r in above)


def _stands_as_total(
    row: int, roles: Sequence[Role], labels: RowLabels, claimed: Mapping[int, Claim]
) -> bool:
    own = claimed[row]
    if own == "sub":
        return True
    if row == 0 or roles[row - 1] == "section":
        return own == "bare" and len(roles) > 1
    ends_block = row + 1 == len(roles) or roles[row + 1] != "data" or row + 1 in claimed
    return (
        ends_block
        or _names_its_section(row, roles, labels)
        or (own == "bare" and len(claimed) > 1)
        or labels.is_bold(row) > labels.is_bold(row - 1)
        or labels.indent(row) != labels.indent(row - 1)
    )

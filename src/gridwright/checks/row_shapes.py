"""Rows that do not sit in the grid as the others do: shifted sideways, or a wrapped line."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count, islice
from operator import not_

from gridwright.checks.mismatches import quoted, row_name
from gridwright.core.findings import Finding
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.wording import ends_open

_SAMPLE = 12  # to twice as many rows tell how a column looks
_SHORT = 24
_HEAD = 200  # rows that tell how common blanks and odd cells are
_MOST = 50  # findings of one kind
_LOOKS = dict.fromkeys((Kind.NUMBER, Kind.FIGURES, Kind.YEAR), "number")
_LOOKS |= {Kind.TEXT: "words", Kind.DIGITS: "words", Kind.DATE: "date", Kind.PERIOD: "date"}
_FIGURES = frozenset(["number", "percent", "date"])


def _look(text: str) -> str:
    look = _LOOKS.get(kind_of(text), "blank")
    return "percent" if look == "number" and "%" in text else look


def _usual_look(texts: Sequence[str]) -> str:
    """How nearly all of a column's cells look, or "" where they have no one look."""
    looks = list(map(_look, texts))
    if looks.count("blank") + 1 < len(looks):
        looks = [look for look in looks if look != "blank"]
    look = max(dict.fromkeys(looks), key=looks.count, default="")
    times = looks.count(look)
    return look if times > 1 and len(looks) - times <= max(times // 4, 1) else ""


class RowShapes:
    def __init__(self, view: View, roles: Sequence[Role]) -> None:
        self.view, self.roles = view, roles
        self.columns, self.lone = view.body.columns, view.outline.lone

    def findings(self) -> Iterator[Finding]:
        if self.lone:
            yield from map(self._fragment, islice(filter(self._is_fragment, self.lone), _MOST))
        if len(self.columns) > 2 and len(self.roles) > 2 and (ragged := self._ragged_rows()):
            shifts = ((row, way) for row in ragged if (way := self._shift(row)))
            yield from (self._shifted(row, way) for row, way in islice(shifts, _MOST))

    @cached_property
    def _usual(self) -> list[str]:
        spread = range(0, len(self.roles), len(self.roles) // _SAMPLE or 1)
        rows = list(filter(self._is_record, spread))
        return [_usual_look([column.texts[row] for row in rows]) for column in self.columns]

    def _is_record(self, row: int) -> bool:
        is_special = row in self.lone or row in self.view.outline.claims
        return self.roles[row] == "data" and not is_special

    def _filled(self, row: int) -> list[int]:
        return [number for number, column in enumerate(self.columns) if column.texts[row]]

    def _ragged_rows(self) -> list[int]:
        """The rows that may be shifted: those with a misfit, a rare blank or a rare last cell."""
        few = max(len(self.roles) // 5, 1)
        rows = {row for typed in self.view.typed for row in typed.misfits}
        is_short = len(self.roles) <= _SHORT  # where one misfit makes its column text
        for column in self.columns if is_short else (self.columns[0], self.columns[-1]):
            if "" not in column.texts:
                continue
            if (blanks := column.texts.count("")) <= few:
                rows.update(compress(count(), map(not_, column.texts)))
            elif blanks + few >= len(self.roles) and column is self.columns[-1]:
                rows.update(compress(count(), column.texts))
        return sorted(filter(self._is_record, rows))

    def _shift(self, row: int) -> str:
        """The way in which a row's cells were moved, if moving them back makes all of them fit."""
        filled = self._filled(row)
        if len({self.columns[number].cells[row] for number in filled}) < max(len(filled), 2):
            return ""
        looks = [_look(column.texts[row]) for column in self.columns]
        for way, moved in self._moved_back(looks, set(filled)):
            now_fit = {
                b for a, b, usual in zip(looks, moved, self._usual, strict=True) if a != b == usual
            }
            # Anything fits among words, so fitting there says too little.
            if now_fit & _FIGURES and not self._misfits(moved) and self._is_rare(looks):
                return way
        return ""

    def _is_rare(self, looks: Sequence[str]) -> bool:
        """Whether the misfits and blanks of a row are too rare in their columns to be chance."""
        heads = [column.texts[:_HEAD] for column in self.columns]
        few = 1 + len(heads[0]) // 40
        odd = [list(map(_look, heads[n])).count(looks[n]) for n in self._misfits(looks)]
        blanks = [heads[n].count("") for n, look in enumerate(looks) if look == "blank"]
        return min(odd) <= few and (len(odd) > 1 or min(blanks, default=0) <= few)

    def _moved_back(self, looks: list[str], filled: set[int]) -> Iterator[tuple[str, list[str]]]:
        misfits = self._misfits(looks)
        if not misfits or self._is_seldom_used(misfits[0]):
            return
        first, blanks = misfits[0], [n for n in range(len(looks)) if n not in filled]
        if before := [n for n in blanks if n < first]:
            yield "right", [*looks[: before[-1]], *looks[before[-1] + 1 :], "blank"]
        if after := [n for n in blanks if n > misfits[-1]]:
            gap = after[0]
            yield "left", [*looks[:first], "blank", *looks[first:gap], *looks[gap + 1 :]]
        if self._usual[-1] == "blank" != looks[-1]:  # a cell was split in two
            yield "right", [*looks[:first], *looks[first + 1 :], "blank"]

    def _is_seldom_used(self, number: int) -> bool:
        """Whether a column is mostly blank by nature, as credits are, and not made by a shift."""
        is_beyond_header = self.columns[number - 1].path and not self.columns[number].path
        return self._usual[number] == "blank" and not is_beyond_header

    def _misfits(self, looks: Sequence[str]) -> list[int]:
        pairs = enumerate(zip(looks, self._usual, strict=True))
        return [n for n, (look, usual) in pairs if usual and look not in (usual, "blank")]

    def _shifted(self, row: int, way: str) -> Finding:
        message = f"{row_name(self.view, row)} looks shifted one column to the {way}"
        cells = tuple(self.view.position(row, number) for number in self._filled(row))
        return Finding("shifted_row", "doubt", message, cells)

    def _is_fragment(self, row: int) -> bool:
        number = self.lone[row]
        text, above = self.columns[number].texts[row], self.columns[number].texts[row - 1]
        if not (row and above and self.roles[row] == "data") or row - 1 in self.lone:
            return False
        if self._filled(row) != [number] or self._usual[number] != "words":
            return False
        if (text[0].islower() and not above[0].islower()) or ends_open(above):
            is_rare = len(self.columns) > 2 and 4 * len(self.lone) < len(self.roles)
            return is_rare or not _FIGURES.isdisjoint(self._usual)
        # Among dated entries, words without a date or an amount are not an entry.
        return self._usual[0] == "date" and "number" in self._usual and _look(above) == "words"

    def _fragment(self, row: int) -> Finding:
        number = self.lone[row]
        message = (
            f"row {self.view.body.grid_rows[row] + 1} holds only"
            f" {quoted(self.columns[number].texts[row])}, seemingly the rest of the row above"
        )
        return Finding("phantom_row", "doubt", message, (self.view.position(row, number),))

"""A sheet as matrices over the rows and columns that are shown. Long empty stretches are left out,
so the cost follows the cells that hold something, not the size that the sheet claims."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from gridwright.core.limits import Limits
from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.sheet import Array, CellType, Entries, Sheet, ranges
from gridwright.text.kinds import start_like_numbers

_WIDEST_GAP = 5  # blank rows or columns kept in one stretch


class Canvas:
    def __init__(self, sheet: Sheet, limits: Limits, *, with_hidden: bool) -> None:
        self.sheet, self.styles = sheet, sheet.styles
        entries, kinds = sheet.entries, _kinds(sheet.entries)
        has_text = kinds[:-1] > 0
        self.rows = _axis(entries.rows[has_text], () if with_hidden else sheet.hidden_rows)
        self.cols = _axis(entries.cols[has_text], () if with_hidden else sheet.hidden_cols)
        limits.check("grid_slots", len(self.rows) * len(self.cols))
        self.whole = Area(0, 0, len(self.rows), len(self.cols))

        # Each position holds the number of its entry, or -1. So do a last row and column, which
        # take the entries that are not shown.
        entry = np.full((len(self.rows) + 1, len(self.cols) + 1), -1, np.int32)
        places = _places(self.rows, entries.rows), _places(self.cols, entries.cols)
        entry[places] = np.arange(len(has_text), dtype=np.int32)
        self.entry = entry[:-1, :-1]
        self.looks = np.concatenate([entries.styles, np.zeros(1, np.int32)])[self.entry]

        self.merges = np.zeros((0, 4), int)  # as areas
        self.merge_at = np.full(self.entry.shape, -1, np.int32)  # the one that starts there
        self.concealed = 0  # cells with text that a merge lies over
        if self.entry.size and (listed := [*sheet.merges, *_centred_across(sheet, has_text)]):
            merges = np.fromiter(chain.from_iterable(listed), int).reshape(-1, 4)
            self._merge(merges, kinds)
        # In this order, a row's cells are counted a whole column at a time.
        self.kinds: Array = np.asfortranarray(kinds[self.entry])
        self.filled: Array = self.kinds > 0
        self.lines: dict[tuple[int, int, int], Any] = {}  # those that the finder has made

    def take_out(self, area: Area) -> None:
        """From now on it counts as blank."""
        self.filled[area.slices] = False
        self.lines.clear()

    def locate(self, area: Area) -> Area:
        """From the sheet's coordinates to these."""
        top, bottom = self.rows.searchsorted((area.top, area.bottom)).tolist()
        left, right = self.cols.searchsorted((area.left, area.right)).tolist()
        return Area(top, left, bottom, right)

    def on_sheet(self, area: Area) -> Area:
        top, left = int(self.rows[area.top]), int(self.cols[area.left])
        bottom, right = int(self.rows[area.bottom - 1]), int(self.cols[area.right - 1])
        return Area(top, left, bottom + 1, right + 1)

    def merges_from(self, area: Area) -> Array:
        """The merges that start in an area."""
        numbers = self.merge_at[area.slices]
        return self.merges[numbers[numbers >= 0]] if len(self.merges) else self.merges

    @cached_property
    def emphasised(self) -> Array:
        """Which positions are bold or shaded."""
        verdicts = np.array([style.bold or bool(style.fill) for style in self.styles])
        return np.asfortranarray(verdicts[self.looks])

    @cached_property
    def numeric(self) -> Array:
        """Which positions hold a number. Plain text has no types, so a first digit stands in."""
        if not self.sheet.is_plain_text:
            return self.kinds == CellType.NUMBER.value
        starts = start_like_numbers(self.sheet.entries.texts.tolist())
        return np.array([*starts, False])[self.entry]

    @cached_property
    def ruled(self) -> Array:
        return np.array([style.ruled for style in self.styles])[self.looks]

    @cached_property
    def drawn(self) -> Array:
        """Which positions are shaded or have a border, with or without text."""
        return np.array([style.ruled or bool(style.fill) for style in self.styles])[self.looks]

    def _merge(self, merges: Array, kinds: Array) -> None:
        """A merge whose first cell is hidden shows its text in what is left of it."""
        areas = np.empty_like(merges)
        areas[:, ::2] = self.rows.searchsorted(merges[:, ::2])
        areas[:, 1::2] = self.cols.searchsorted(merges[:, 1::2])
        sizes = np.maximum(areas[:, 2:] - areas[:, :2], 0).prod(axis=1)
        sizes[sizes.cumsum() > 4 * self.entry.size] = 0  # so many can only overlap
        kept = _without_overlaps(areas, sizes, self.entry.shape)
        merges, areas, sizes = merges[kept], areas[kept], sizes[kept]
        (tops, lefts), (owners, inside) = areas.T[:2], positions(areas)

        firsts = self.entry[tops, lefts]
        is_cut = (self.rows[tops] != merges[:, 0]) | (self.cols[lefts] != merges[:, 1])
        if is_cut.any():
            hidden = _entries_at(self.sheet.entries, *merges[is_cut].T[:2])
            firsts[is_cut] = np.where(kinds[hidden], hidden, firsts[is_cut])
        shown = np.count_nonzero(kinds[self.entry[tops, lefts]])
        self.concealed = int(np.count_nonzero(kinds[self.entry[inside]]) - shown)
        looks = self.sheet.entries.styles[firsts][owners]
        self.looks[inside] = np.where(kinds[firsts][owners], looks, self.looks[inside])
        self.entry[inside] = -1
        self.entry[tops, lefts] = firsts
        self.merges = areas[sizes > 1]
        self.merge_at[tuple(self.merges.T[:2])] = np.arange(len(self.merges))


def positions(areas: Array) -> tuple[Array, tuple[Array, Array]]:
    """For every position in these areas: the area's number, and its row and column."""
    tops, lefts, bottoms, rights = areas.T
    sizes = (bottoms - tops) * (rights - lefts)
    owners = np.arange(len(areas)).repeat(sizes)
    down, across = np.divmod(ranges(np.zeros_like(sizes), sizes), (rights - lefts)[owners])
    return owners, (tops[owners] + down, lefts[owners] + across)


def _without_overlaps(areas: Array, sizes: Array, shape: tuple[int, ...]) -> Array:
    """The numbers of the areas that are not empty and lie over no earlier one."""
    numbers = sizes.nonzero()[0]
    owners, inside = positions(areas[numbers])
    earliest = np.full(shape, len(numbers), np.int32)
    np.minimum.at(earliest, inside, owners.astype(np.int32))
    return np.delete(numbers, owners[earliest[inside] != owners])


def _kinds(entries: Entries) -> Array:
    """White space counts as empty. So does one more at the end, which -1 finds."""
    kinds = np.concatenate([entries.kinds, np.zeros(1, np.uint8)]).astype(np.uint8, copy=False)
    is_text = kinds == CellType.TEXT.value
    texts = entries.texts[is_text[:-1]].tolist()
    kinds[is_text] = np.fromiter(map(str.strip, texts), bool, len(texts))
    return kinds


def _axis(used: Array, hidden: Collection[int]) -> Array:
    """The lines that hold text, each with the few that follow it."""
    if not len(used):
        return used
    used = np.sort(used)
    used = used[np.append(True, used[1:] != used[:-1])]  # many times faster than np.unique
    steps = np.append(used[1:] - used[:-1], [1])
    lines = ranges(used, np.minimum(steps, _WIDEST_GAP + 1))
    return lines[~np.isin(lines, list(hidden))] if hidden else lines


def _places(axis: Array, lines: Array) -> Array:
    """Where each line stands on the axis, or -1."""
    places = axis.searchsorted(lines)
    return np.where(np.append(axis, [-1]).take(places) == lines, places, -1)


def _entries_at(entries: Entries, rows: Array, cols: Array) -> Array:
    on_rows = np.isin(entries.rows, rows).nonzero()[0]
    keys = entries.rows[on_rows].astype(np.int64) << 32 | entries.cols[on_rows]
    order = np.argsort(keys, kind="stable")
    return np.append(on_rows[order], [-1])[_places(keys[order], rows << 32 | cols)]


def _centred_across(sheet: Sheet, has_text: Array) -> Iterator[Area]:
    """Such text spans the blank cells after it that are centred in the same way."""
    if not any(verdicts := [style.across for style in sheet.styles]):
        return
    entries = sheet.entries
    across = np.array(verdicts)[entries.styles].nonzero()[0]
    places = list(zip(entries.rows[across].tolist(), entries.cols[across].tolist(), strict=True))
    blank = {place for place, index in zip(places, across, strict=True) if not has_text[index]}
    for row, col in places:
        end = col + 1
        while (row, col) not in blank and (row, end) in blank:
            end += 1
        if end > col + 1:
            yield Area(row, col, row + 1, end)

"""Whether the rows that come next, past a blank or a few single phrases, are of the same table."""

from collections.abc import Sequence
from itertools import takewhile

from gridwright.layout import tolerances as tol
from gridwright.layout.text import Line, Phrase, are_interleaved, blank_between
from gridwright.layout.wording import FIGURE, is_caption
from gridwright.text.totals import claim

_RECENT = 12  # rows that stand for a region's columns


def rows_among(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.is_split]


class Step:
    """From a region's `own` lines, over those `between`, to the `following` ones."""

    def __init__(self, own: list[Line], between: list[Line], following: list[Line]) -> None:
        self.own, self.between = own, between
        self.last, self.first = own[-1], following[0]
        self.known = rows_among(own[-4 * _RECENT :])[-_RECENT:]
        self.coming = rows_among(following)[:3]
        self.blank = max(map(blank_between, [self.last, *between], [*between, self.first]))

    def continues(self) -> bool:
        if self.blank > tol.FAR_LINES:
            is_next = not self.between and (self._is_airy_row() or self._is_total())
            return is_next or self._is_past_empty_row()
        if not (self.known and self.coming):
            return False
        row, line = self.known[-1], self.coming[0]
        if not 0.75 < row.size / line.size < 1.33:  # only a perfect fit makes up for that
            is_alike = len(row.phrases) == len(line.phrases) > 3
            return is_alike and not self.between and self.blank < 1 and _fit(row, line) == 1
        if any(map(self._interrupts, self.between)):
            return self._is_remark()
        return self._shares_columns() or (
            not self.between and are_interleaved(self.last, self.first)
        )

    def _shares_columns(self) -> bool:
        blank, between, first = self.blank, self.between, self.first
        is_close = blank < tol.CLOSE_LINES or blank < min(self._spacing(), default=0) + 0.3
        if self._starts_anew(is_close and not between) or self._is_other_text():
            return False
        is_section = (
            len(between) == 1 and first.values and between[0].left < first.left + first.size
        )
        enough = 0.3 if is_close and len(between) < 2 and not is_section else 0.6
        return any(_fit(line, row) >= enough for line in self.coming for row in self.known[::-1])

    def _spacing(self) -> list[float]:
        recent = self.own[-_RECENT:]
        return list(map(blank_between, recent, recent[1:]))

    def _is_airy_row(self) -> bool:
        """Rows may stand far apart, as on a slide, if they are evenly spaced and in line."""
        last, first, fewest = self.last, self.first, 3 if len(self.own) < 3 else 2
        if self.blank > tol.AIRY_LINES or first.size != last.size:
            return False
        is_even = all(abs(blank - self.blank) < 1 for blank in self._spacing())
        is_alike = len(first.phrases) == len(last.phrases) >= fewest
        return is_even and is_alike and _lines_up(first, last)

    def _is_past_empty_row(self) -> bool:
        """Whether the same figures go on after a blank that is one airy row high."""
        spacing, last, first = self._spacing()[-1:], self.last, self.first
        if not spacing or abs(self.blank - (2 * spacing[0] + 1)) > 0.3 or len(self.between) > 1:
            return False
        return (
            min(last.values, first.values) > 0
            and first.size == last.size
            and any(_lines_up(first, row) for row in self.known)
            and not any(map(self._interrupts, self.between))
            and not self._starts_anew(is_adjacent=False)
        )

    def has_same_figures(self) -> bool:
        """Whether the next row is no header, but has figures in line with those of a known row."""
        return any(
            line.values == row.values > 0 and line.size == row.size and _lines_up(line, row)
            for line in self.coming[:1]
            for row in self.known
        ) and not self._starts_anew(is_adjacent=False)

    def _is_total(self) -> bool:
        """An invoice keeps its totals at the foot of the page, however few its items are."""
        amount, above = self.first.phrases[-1], self.last.phrases[-1]
        is_under = (
            amount.is_value and above.is_value and abs(amount.right - above.right) < above.size
        )
        return is_under and bool(claim(self.first.text))

    def is_furniture(self, page_height: float, *, is_top: bool) -> bool:
        """Whether the region is a running head, or the next line a running foot."""
        margin = tol.PAGE_MARGIN * page_height
        last, first = self.last, self.first
        is_header = len(last.phrases) > 2 and last.size == first.size and _lines_up(last, first)
        is_head = is_top and len(self.own) == 1 and last.middle < margin and not is_header
        is_foot = first.middle > page_height - margin and first.values < 2
        is_apart = (is_head or is_foot) and self.blank > max([1.3, *self._spacing()]) + 0.2
        return is_apart and not self._is_total()

    def _interrupts(self, line: Line) -> bool:
        """Whether a line between two rows is a caption, a heading or prose."""
        rows, following = self.known + self.coming, self.coming[0]
        if line.is_caption_or_note or line.size > 1.2 * following.size:
            return True
        indent = (line.left - min(row.left for row in rows)) / line.size
        if indent < -2.5:
            return line.phrases[0].is_wordy
        is_label = (
            following.values
            and (line.bold or line.text[-1] not in ".:")
            and line.right < following.right - 3 * line.size
        )
        if is_label or indent >= 3 or not line.phrases[-1].is_wordy:
            return False
        data = [row for row in rows if row.values] or rows
        return 2 * sum(map(line.crosses, data)) > len(data)

    def _is_remark(self) -> bool:
        """Whether text across the columns is set like a row, and the same rows go on under it."""
        row = self.coming[0]
        if not (self.last.values and row.values) or len(row.phrases) < 3 or len(self.between) > 3:
            return False
        is_tight = self.blank < max(self._spacing(), default=0) + 0.15
        has_caption = any(is_caption(line.text) for line in self.between)
        return is_tight and _lines_up(row, self.last) and not has_caption

    def _is_other_text(self) -> bool:
        """Whether words follow rows of figures, well apart and out of line, as signatures do."""
        known, line = self.known, self.first
        if self.between or line.values or not line.is_split or len(known) < 3:
            return False
        is_apart = known[-1].values > 0 and self.blank > max(self._spacing()) + 1.2
        return is_apart and not any(_lines_up(line, row) for row in known)

    def _starts_anew(self, is_adjacent: bool) -> bool:
        """Whether the next row is the header of another table."""
        line = self.coming[0]
        if is_adjacent and line.values:
            return False
        if not (data := [row for row in self.known if row.values]):
            return False
        opening, label, stub = rows_among(self.own[:4]), data[-1].phrases[0], line.phrases[0]
        if line.values:  # the same stub head over other figures
            stubs = [row.phrases[0].text for row in opening if row.left < label.right][:1]
            return stubs == [stub.text] and (line.bold != data[-1].bold or stub.kind != label.kind)
        header = list(takewhile(lambda row: not row.values, opening))[: len(line.phrases) - 1]
        labels = {phrase.text for row in header for phrase in row.phrases}
        if all(phrase.text in labels for phrase in line.phrases[1:]):
            return line.bold or len(line.phrases) > 2 or not is_adjacent
        if is_adjacent or not (line.bold or line.left > label.right or self.blank > 1.5):
            return False
        figures = [p for row in data[-3:] for p in row.phrases[1:] if p.kind == FIGURE]
        over_figures = sum(any(map(phrase.overlaps, figures)) for phrase in line.phrases[1:])
        return 2 * over_figures >= len(line.phrases) - 1


def _lines_up(line: Line, row: Line) -> bool:
    """Whether each of the line's phrases is aligned with one of the row's."""
    reach = tol.CENTRED * line.size
    return all(any(p.is_aligned(other, reach) for other in row.phrases) for p in line.phrases)


def _fit(line: Line, row: Line) -> float:
    """How well two lines share columns, from 0 to 1."""
    few, many = (line, row) if len(line.phrases) <= len(row.phrases) else (row, line)
    if len(few.phrases) == len(many.phrases) and all(
        map(Phrase.overlaps, few.phrases, many.phrases)
    ):
        return 1
    shared = sum(any(lo < end and start < hi for lo, hi in many.gaps) for start, end in few.gaps)
    if not shared:  # sparse rows may fill different columns
        return 0.3 * (row.phrases[0].right < line.left and line.right <= row.right + row.size)
    partners = [list(filter(phrase.overlaps, many.phrases)) for phrase in few.phrases]
    matched = len({found[0] for found in partners if len(found) == 1})
    return max(0.3, (shared + matched) / (2 * len(few.phrases) - 1))

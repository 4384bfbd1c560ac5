"""Join the parts of a table that runs over several pages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from gridwright.core.findings import Finding
from gridwright.core.grid import Cell
from gridwright.core.items import FoundTable, Item, Paragraph, is_near_miss
from gridwright.layout.seams import Break, End, LaidOut, Seam
from gridwright.layout.stitching import Stitched, header_labels
from gridwright.layout.text import Line
from gridwright.layout.wording import CAPTION
from gridwright.options import Options
from gridwright.text.totals import claim

_PAGE_END = 0.6  # of its height: a table that stops above this was not cut off by the page


def join_pages(pages: Iterable[LaidOut], options: Options) -> Iterator[Item]:
    """The items of all pages. Only a table that may go on, and what follows it, is held back."""
    run: _Run | None = None
    for number, given, seam in pages:
        items = list(given)
        is_taken = run and seam and number == run.page + 1 and run.takes(number, seam, items)
        if run and seam and is_taken and seam.has_one_table:
            run.pass_on(number, seam, items)
            continue
        if run:
            yield from run.finished(options)
        run = _Run.starting(number, seam, items) if seam and options.join_pages else None
        yield from items
    if run:
        yield from run.finished(options)


class _Run:
    """A table that is the last on its page."""

    def __init__(
        self, table: FoundTable, end: End, page: int, seam: Seam, after: list[Item]
    ) -> None:
        self.table, self.end, self.after = Stitched(table), end, after
        self.is_table = end.spare is None
        self.page, self.seam = page, seam
        self.titles = seam.head  # which later pages may repeat

    @classmethod
    def starting(cls, page: int, seam: Seam, items: list[Item]) -> _Run | None:
        """Take the page's last table, and what follows it, out of `items`."""
        if seam.last and seam.last.spare:
            return cls(seam.last.spare, seam.last, page, seam, [])
        for place, item in reversed(list(enumerate(items))):
            if seam.last and isinstance(item, FoundTable):
                run = cls(item, seam.last, page, seam, items[place + 1 :])
                del items[place:]
                return run
        return None

    def pass_on(self, page: int, seam: Seam, items: list[Item]) -> None:
        self.page, self.seam = page, seam
        self.after += items
        if seam.last and len(seam.last.extents) == self.table.width:
            self.end = seam.last

    def finished(self, options: Options) -> Iterator[Item]:
        if self.is_table:
            yield self.table.whole(options.limits)
        yield from self.after

    def takes(self, page: int, seam: Seam, items: list[Item]) -> bool:
        """Take the next page's first table out of `items`, if it continues this one."""
        between = Break(self.seam, seam, self.titles)
        if self._doubt_further_columns(page, seam, items) or self._has_ended(between):
            return False
        head = list(between.head())
        stray = self.end.rows_of(head, page, seam) if self._is_cut_off() and self.is_table else []
        is_clear = len(stray) == len(head)
        may_go_on = is_clear or (between.says_continued and len(head) < 4)
        is_taken = may_go_on and self._takes_part(seam, items, stray if is_clear else [], between)
        if not is_taken and any(map(_is_record, stray)):  # the table's last row or two
            self.table.add_rows(stray, page)
            _forget(items, head[: len(stray)])
        elif is_taken and is_clear:
            _forget(items, head)
        return is_taken

    def _doubt_further_columns(self, page: int, seam: Seam, items: list[Item]) -> bool:
        """A sheet too wide for its paper goes on with the same rows. Say so on both parts."""
        if not (seam.last and self.seam.last) or abs(seam.last.edge - self.seam.last.edge) > 0.002:
            return False
        for place, item in enumerate(items):
            if isinstance(item, FoundTable) and self.table.lends_labels_to(item.grid):
                message = (
                    f"the table on page {page} may hold more columns of that on page {self.page}"
                )
                finding = Finding("uncertain_extent", "doubt", message)
                self.table.note(finding)
                items[place] = item._replace(findings=(*item.findings, finding))
                return True
        return False

    def _is_cut_off(self) -> bool:
        return self.seam.last is not None and self.seam.last.edge > _PAGE_END

    def _has_ended(self, between: Break) -> bool:
        own = _label(self.table.first.caption)
        if own and any(_label(line.text) not in ("", own) for line in between.after.head[-4:]):
            return True
        notes = " ".join(self.table.last.notes)
        has_text_below = any(line.text not in notes for line in between.foot())
        label = self.table.last_label
        has_total = claim(label) == "bare" or label.lower().startswith("closing balance")
        return (has_text_below or has_total) and not between.says_continued

    def _takes_part(
        self, seam: Seam, items: list[Item], stray: list[list[Cell]], between: Break
    ) -> bool:
        end, tables = seam.first, (item for item in items if isinstance(item, FoundTable))
        part = end and (end.spare or next(tables, None))
        if not (end and part) or (end.spare and not self.is_table):
            return False
        repeats = bool(self.table.labels) and header_labels(part.grid) == self.table.labels
        if not repeats and (
            end.has_marked_header or not (between.says_continued or self._is_cut_off())
        ):
            return False
        is_alike = repeats and part.grid.width == self.table.width
        columns = range(part.grid.width) if is_alike else self.end.columns_of(end, seam.width)
        if columns is None or not (repeats or self.table.suits(part.grid, columns)):
            return False
        self.table.add_rows(stray, part.pages[0])
        self.table.add(part, columns, repeats)
        self.is_table = True
        items[:] = [
            item for item in items if item is not part and not (end.spare and is_near_miss(item))
        ]
        return True


def _label(caption: str) -> str:
    """`Table 3.1` of a caption; empty if it is none."""
    start = CAPTION.match(caption)
    rest = start and re.match(r"(?:[.-]\d+)*[a-z]?\b", caption[start.end() :])
    return (start[0] + (rest[0] if rest else "")).casefold() if start else ""


def _is_record(row: list[Cell]) -> bool:
    return any(cell.text[-1].isdigit() for cell in row[1:])


def _forget(items: list[Item], lines: Sequence[Line]) -> None:
    """Lines that became rows are no longer paragraphs."""
    taken = " ".join(line.text for line in lines)
    items[:] = [item for item in items if not (isinstance(item, Paragraph) and item.text in taken)]

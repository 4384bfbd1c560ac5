"""Join the parts of a table that runs over several pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from gridwright.core.findings import Finding
from gridwright.core.grid import Cell
from gridwright.core.items import FoundTable, Item, Paragraph, is_near_miss
from gridwright.layout.lines import Line
from gridwright.layout.pages.concatenate import Concatenation, header_labels
from gridwright.layout.pages.edges import End, LaidOut, PageBreak, PageEdges
from gridwright.layout.pages.sideways import continues_sideways, side_by_side
from gridwright.options import Options
from gridwright.text.totals import claim
from gridwright.text.wording import caption_number

_PAGE_END = 0.6  # of its height: a table that stops above this was not cut off by the page


def join_pages(pages: Iterable[LaidOut], options: Options) -> Iterator[Item]:
    """The items of all pages. Only a table that may go on, and what follows it, is held back."""
    run: _Run | None = None
    for number, given, edges in pages:
        items = list(given)
        is_taken = run and edges and number == run.page + 1 and run.takes(number, edges, items)
        if run and edges and is_taken and edges.has_one_table:
            run.pass_on(number, edges, items)
            continue
        last = run
        run = _Run.starting(number, edges, items) if edges and options.join_pages else None
        if last and run and not is_taken and last.goes_on_sideways_in(run):
            run.earlier, items = [*last.finished(options), *items], []
        elif last:
            yield from last.finished(options)
        yield from items
    if run:
        yield from run.finished(options)


class _Run:
    """A table that is the last on its page."""

    def __init__(
        self, table: FoundTable, end: End, page: int, edges: PageEdges, after: list[Item]
    ) -> None:
        self.table, self.end, self.after = Concatenation(table), end, after
        self.is_table = end.spare is None
        self.page, self.edges = page, edges
        self.opening = edges.head  # which later pages may repeat
        self.earlier: list[Item] = []  # the table that it may add columns to, and the text between

    @classmethod
    def starting(cls, page: int, edges: PageEdges, items: list[Item]) -> _Run | None:
        """Take the page's last table, and what follows it, out of `items`."""
        if edges.last and edges.last.spare:
            return cls(edges.last.spare, edges.last, page, edges, [])
        for place, item in reversed(list(enumerate(items))):
            if edges.last and isinstance(item, FoundTable):
                run = cls(item, edges.last, page, edges, items[place + 1 :])
                del items[place:]
                return run
        return None

    def pass_on(self, page: int, edges: PageEdges, items: list[Item]) -> None:
        self.page, self.edges = page, edges
        self.after += items
        if edges.last and len(edges.last.extents) == self.table.width:
            self.end = edges.last

    def finished(self, options: Options) -> Iterator[Item]:
        own: list[Item] = [self.table.whole(options.limits)] if self.is_table else []
        match self.earlier, own:
            case [FoundTable() as left, *between], [FoundTable() as right] if (
                joined := side_by_side(left, right, options.limits)
            ):
                yield from [joined, *between, *self.after]
            case _:
                yield from [*self.earlier, *own, *self.after]

    def goes_on_sideways_in(self, other: _Run) -> bool:
        """Whether the next page opens with this table's row labels, under other headings."""
        if not (self.is_table and other.edges.has_one_table and other.page == self.page + 1):
            return False
        if not continues_sideways(self.table.first.grid, other.table.first.grid):
            return False
        between = PageBreak(self.edges, other.edges, self.opening)
        return not (any(between.head()) or self._has_text_below(between))

    def takes(self, page: int, edges: PageEdges, items: list[Item]) -> bool:
        """Take the next page's first table out of `items`, if it continues this one."""
        between = PageBreak(self.edges, edges, self.opening)
        if self._doubt_further_columns(page, edges, items) or self._has_ended(between):
            return False
        head = list(between.head())
        stray = self.end.rows_of(head, page, edges) if self._is_cut_off() and self.is_table else []
        is_clear = len(stray) == len(head)
        may_go_on = is_clear or (between.says_continued and len(head) < 4)
        needs_header = not may_go_on
        may_go_on = may_go_on or (self._is_cut_off() and between.may_be_running_head(head))
        rows = stray if is_clear else []
        is_taken = may_go_on and self._takes_part(edges, items, rows, between, needs_header)
        if not is_taken and any(map(_is_record, stray)):  # the table's last row or two
            self.table.add_rows(stray, page)
            _forget(items, head[: len(stray)])
        elif is_taken and is_clear:
            _forget(items, head)
        return is_taken

    def _doubt_further_columns(self, page: int, edges: PageEdges, items: list[Item]) -> bool:
        """A sheet too wide for its paper goes on with the same rows. Say so on both parts."""
        if (
            not (edges.last and self.edges.last)
            or abs(edges.last.edge - self.edges.last.edge) > 0.002
        ):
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
        return self.edges.last is not None and self.edges.last.edge > _PAGE_END

    def _has_ended(self, between: PageBreak) -> bool:
        own = caption_number(self.table.first.caption)
        if own and any(
            caption_number(line.text) not in ("", own) for line in between.after.head[-4:]
        ):
            return True
        label = self.table.last_label
        has_total = claim(label) == "bare" or label.lower().startswith("closing balance")
        return (has_total or self._has_text_below(between)) and not between.says_continued

    def _has_text_below(self, between: PageBreak) -> bool:
        notes = " ".join(self.table.last.notes)
        return any(line.text not in notes for line in between.foot())

    def _takes_part(
        self,
        edges: PageEdges,
        items: list[Item],
        stray: list[list[Cell]],
        between: PageBreak,
        needs_header: bool,
    ) -> bool:
        end, tables = edges.first, (item for item in items if isinstance(item, FoundTable))
        part = end and (end.spare or next(tables, None))
        if not (end and part) or (end.spare and not self.is_table):
            return False
        repeats = bool(self.table.labels) and header_labels(part.grid) == self.table.labels
        if not repeats and (
            needs_header or end.has_header or not (between.says_continued or self._is_cut_off())
        ):
            return False
        is_alike = repeats and part.grid.width == self.table.width
        columns = range(part.grid.width) if is_alike else self.end.columns_of(end, edges.width)
        if columns is None or not (repeats or self.table.suits(part.grid, columns)):
            return False
        self.table.add_rows(stray, part.pages[0])
        self.table.add(part, columns, repeats)
        self.is_table = True
        items[:] = [
            item for item in items if item is not part and not (end.spare and is_near_miss(item))
        ]
        return True


def _is_record(row: list[Cell]) -> bool:
    return any(cell.text[-1].isdigit() for cell in row[1:])


def _forget(items: list[Item], lines: Sequence[Line]) -> None:
    """Lines that became rows are no longer paragraphs."""
    taken = " ".join(line.text for line in lines)
    items[:] = [item for item in items if not (isinstance(item, Paragraph) and item.text in taken)]

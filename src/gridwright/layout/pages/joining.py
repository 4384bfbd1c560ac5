"""Join the parts of a table that runs over several pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from gridwright.core.findings import Finding
from gridwright.core.grid import Cell
from gridwright.core.items import FoundTable, Item, Paragraph, is_near_miss
from gridwright.layout.lines import Line
from gridwright.layout.pages.concatenate import Concatenation
from gridwright.layout.pages.edges import End, LaidOut, PageBreak, PageEdges
from gridwright.layout.pages.running_heads import without_running_heads
from gridwright.layout.pages.sideways import continues_sideways, side_by_side
from gridwright.options import Options
from gridwright.text.totals import claim
from gridwright.text.wording import caption_number

_PAGE_END = 0.6  # of its height: a table that stops above this was not cut off by the page
_ANNOUNCEMENT = 3  # lines: more than this above a table say more than "continued"


def join_pages(pages: Iterable[LaidOut], options: Options) -> Iterator[Item]:
    """The items of all pages. Only a table that may go on, and what follows it, is held back."""
    run: _Run | None = None
    for number, given, edges in without_running_heads(pages):
        items = list(given)
        is_taken = run and edges and run.reaches(number) and run.takes(number, edges, items)
        if run and edges and is_taken and edges.has_one_table:
            run.pass_on(number, edges, items)
            continue
        if run and run.may_skip(number, edges, items):
            run.skipped = number
            run.after += items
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
        self.skipped = 0  # the last page of text alone, such as a notice, that it passed over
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

    def reaches(self, page: int) -> bool:
        return page == max(self.page, self.skipped) + 1

    def may_skip(self, page: int, edges: PageEdges | None, items: list[Item]) -> bool:
        """Whether a table that was cut off may go on behind this page, which has none."""
        is_next = page == self.page + 1 and page not in self.table.pages
        is_text = not (edges and edges.last) and all(isinstance(it, Paragraph) for it in items)
        return is_next and is_text and self.is_table and self._is_cut_off()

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
        text = head if len(stray) < len(head) else []  # that stands between the two parts
        part = self._first_part(edges, items)
        columns = part and self._may_go_on(part, between, text) and self._columns_of(part, edges)
        # With no part to follow them, records are the table's last row or two.
        if (columns and not text) or (not columns and any(map(_is_record, stray))):
            self.table.add_rows(stray, page)
            _forget(items, head[: len(stray)])
        if not (part and columns):
            return False
        self.table.add(part, columns, self.table.is_header_of(part.grid))
        self.is_table = True
        is_spare = edges.first and edges.first.spare
        items[:] = [it for it in items if it is not part and not (is_spare and is_near_miss(it))]
        return True

    def _first_part(self, edges: PageEdges, items: list[Item]) -> FoundTable | None:
        """Two parts that are each too slight for a table do not make one."""
        if edges.first and edges.first.spare:
            return edges.first.spare if self.is_table else None
        return edges.first and next((it for it in items if isinstance(it, FoundTable)), None)

    def _may_go_on(self, part: FoundTable, between: PageBreak, text: list[Line]) -> bool:
        """By the part's header, and by the text that stands above it."""
        is_announced = between.says_continued and len(text) <= _ANNOUNCEMENT
        is_cut_off = self._is_cut_off()
        if not self.table.is_header_of(part.grid):
            is_bare = between.after.first is not None and not between.after.first.has_header
            return is_bare and (is_announced or (is_cut_off and not text))
        if part.pages[0] > self.page + 1:  # the page between may introduce another such table
            return is_announced
        return not text or is_announced or (is_cut_off and between.may_be_running_head(text))

    def _columns_of(self, part: FoundTable, edges: PageEdges) -> Sequence[int] | None:
        """Where each of the part's columns belongs, if they fit."""
        repeats = self.table.is_header_of(part.grid)
        if repeats and part.grid.width == self.table.width:
            return range(part.grid.width)
        columns = edges.first and self.end.columns_of(edges.first, edges.width)
        return columns if columns and (repeats or self.table.suits(part.grid, columns)) else None

    def _doubt_further_columns(self, page: int, edges: PageEdges, items: list[Item]) -> bool:
        """A sheet too wide for its paper goes on with the same rows. Say so on both parts."""
        if not (edges.last and self.edges.last and page == self.page + 1):
            return False
        if abs(edges.last.edge - self.edges.last.edge) > 0.002:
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


def _is_record(row: list[Cell]) -> bool:
    return any(cell.text[-1].isdigit() for cell in row[1:])


def _forget(items: list[Item], lines: Sequence[Line]) -> None:
    """Lines that became rows are no longer paragraphs."""
    taken = " ".join(line.text for line in lines)
    items[:] = [item for item in items if not (isinstance(item, Paragraph) and item.text in taken)]

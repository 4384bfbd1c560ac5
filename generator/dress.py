"""A draft in a style: each cell's type, alignment, padding, rules and fill, and its mark."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate
from random import Random

from generator import measure
from generator.draft import LEFT, UP, Draft
from generator.merges import drafted_cells, is_label, visible_cells
from generator.model import Block, Cell, Mark, Space, Stroke, Table, plain
from generator.styles import Style
from generator.truth import CELL_ROLES
from generator.widths import column_widths

STARTING = "section", "first", "remark"  # the roles of rows that start a group
CLOSE = "more", "member"  # and of those that follow with no rule or padding between


def dress(
    rng: Random,
    draft: Draft,
    name: str,
    style: Style,
    room: float,
    widths: list[float] | None = None,
) -> Table | None:
    """None where the table does not fit the room. `name` goes into its marks."""
    tailor = _Tailor(draft, style)
    cells = [tailor.dressed(cell) for cell in visible_cells(draft, style)]
    tailor.mark(cells, name)
    if style.number_align == "decimal":
        tailor.hang_suffixes(cells)
    if style.breaks_figures and "more" not in tailor.roles:
        tailor.break_figures(cells)
    widths = widths or column_widths(rng, cells, draft, room - 2, style)
    if widths is None:
        return None
    table = Table(cells, widths, (room - sum(widths)) / 2 if style.centred else 0.0)
    tailor.trim_spans(table)
    if rng.random() < 0.7:
        tailor.keep_rows_apart(table)
    if style.leaders and draft.columns[0] == "t" and "t" not in draft.columns[1:]:
        tailor.add_leaders(table, rng.choice([".", ".", "\xa0."]))
    return table


def with_head_apart(table: Table, style: Style) -> list[Block]:
    """The table as it is, or its header and body with a gap between them."""
    depth = max((c.row + c.rowspan for c in table.cells if c.mark.role == "head"), default=0)
    if not (depth and style.head_gap):
        return [table]
    head = [cell for cell in table.cells if cell.row < depth]
    body = [replace(cell, row=cell.row - depth) for cell in table.cells if cell.row >= depth]
    gap = Space(style.head_gap * style.type.size)
    return [table._replace(cells=head), gap, table._replace(cells=body)]


class _Tailor:
    def __init__(self, draft: Draft, style: Style) -> None:
        self.draft, self.style = draft, style
        self.roles = [row.role for row in draft.rows]
        self.head = self.roles.count("head")
        self.records = list(accumulate((role != "more" for role in self.roles), initial=-1))[1:]
        self.row_groups, self.column_groups = self._row_groups(), self._column_groups()

    def _row_groups(self) -> dict[int, int]:
        """The rows at which a group starts, each with the first column that its rule crosses."""
        every = self.style.rule_every
        starts = dict.fromkeys(range(self.head, len(self.roles), every) if every else [], 0)
        for cell in reversed(list(drafted_cells(self.draft, self.style))):
            role = self.roles[cell.row]
            if role == "data" and cell.rowspan > 1 and is_label(cell, self.draft):
                for edge in (cell.row, cell.row + cell.rowspan):
                    starts[edge] = min(cell.col, starts.get(edge, cell.col))
            elif role in STARTING or (role == "total" and self.roles[cell.row - 1] != role):
                starts[cell.row] = 0
                if role == "section" and self.style.section_align == "center":
                    starts[cell.row + 1] = 0
        return starts

    def _column_groups(self) -> set[int]:
        top = self.draft.rows[0].texts
        if LEFT in top and top[1] != LEFT:
            return {col for col, text in enumerate(top) if text != LEFT}
        return {max(1, len(self.draft.columns) - len(self.draft.columns.lstrip("t")))}

    def dressed(self, cell: Cell) -> Cell:
        style, role = self.style, self.roles[cell.row]
        text = cell.text.lstrip(" !")
        indent = len(cell.text) - len(cell.text.lstrip(" "))
        is_stub = role == "data" and cell.col == 0 and "stub" in style.bold
        cell.type = (style.detail if role == "more" else style.type)._replace(
            bold=role in style.bold or is_stub or cell.text.startswith("!")
        )
        if role == "head":
            cell.type = cell.type._replace(
                colour=style.head_colour, size=style.type.size * style.head_size
            )
            text = text.upper() if style.upper_head and text.isascii() else text
        if role == "section":
            italic = not (role in style.bold or text.endswith(":") or style.plain_sections)
            cell.type = cell.type._replace(italic=italic, size=style.type.size * style.section_size)
        cell.align, cell.text = self._align(cell), text
        if text[:2] in ("$ ", "€ ") and role != "head" and self.draft.columns[cell.col] == "n":
            apart = cell.align == "right"
            cell.prefix, cell.text = (text[0], text[2:]) if apart else ("", text[0] + text[2:])
        cell.valign, cell.angle = self._valign(cell), self._angle(cell)
        if role != "head" and cell.align == "left" and cell.col == 0 and "\n" not in text:
            cell.hang = style.hang * style.type.size * (" " in text)
        cell.padding = self._padding(cell, indent)
        cell.borders = {side: stroke for side, stroke in self._borders(cell).items() if stroke}
        cell.fill, cell.underline = self._fill(cell), self._underline(cell)
        return cell

    def _align(self, cell: Cell) -> str:
        style, role, kind = self.style, self.roles[cell.row], self.draft.columns[cell.col]
        if cell.colspan > 1:
            spanning = {"section": style.section_align, "total": style.total_align, "more": "left"}
            return spanning.get(role, "left" if role == "remark" else "center")
        if role == "section":
            return "left"
        if role == "head" and style.head_align and (kind != "t" or style.between_columns):
            return style.head_align
        numbers = style.number_align.replace("decimal", "right")
        return {"t": style.text_align, "c": style.code_align, "n": numbers}[kind]

    def _valign(self, cell: Cell) -> str:
        if cell.row < self.head:
            return "bottom" if cell.colspan > 1 or self._angle(cell) else self.style.head_valign
        # Publishers set figures on a label's last line, but never prose or a group's name.
        is_plain = self.draft.columns.count("t") == 1 and cell.rowspan == 1
        low = self.style.valign == "bottom"
        return "top" if "more" in self.roles or (low and not is_plain) else self.style.valign

    def _angle(self, cell: Cell) -> int:
        is_leaf = cell.row < self.head == cell.row + cell.rowspan and cell.colspan == 1
        if is_leaf and self.draft.columns[cell.col] != "t":
            return 90 if self.style.head_angle and "\n" in cell.text else self.style.head_angle
        is_tall = cell.col == 0 and cell.rowspan > 2 and len(cell.text) < 2.5 * cell.rowspan
        return 90 if self.style.head_angle and is_tall else 0

    def _padding(self, cell: Cell, indent: int) -> dict[str, float]:
        style, size, below = self.style, self.style.type.size, cell.row + cell.rowspan
        across, down, right = style.pad_x * size, style.pad_y * size, cell.col + cell.colspan
        is_apart = cell.row > self.head and self.row_groups.get(cell.row) == 0
        gap = style.group_gap * size * (is_apart and not style.between_rows)
        down += size / 2 * (not any(self.draft.rows[cell.row].texts))  # a row left blank
        return {
            "top": 0 if self.roles[cell.row] in CLOSE else down + gap,
            "right": min(across, 0.1 * size) if right == style.close_column else across,
            "bottom": 0 if set(self.roles[below : below + 1]) & set(CLOSE) else down,
            "left": (0.1 * size if cell.col == style.close_column > 0 else across) + indent * size,
        }

    def _borders(self, cell: Cell) -> dict[str, Stroke | None]:
        style, right, below = self.style, cell.col + cell.colspan, cell.row + cell.rowspan
        is_blank = not any(self.draft.rows[cell.row].texts[:right])
        if style.open_totals and self.roles[cell.row] == "total" and is_blank:
            return {}
        borders = {
            "top": self._above(cell.row, cell.col),
            "bottom": self._above(below, cell.col),
            "left": self._before(cell.col),
            "right": self._before(right),
        }
        if cell.row < self.head and 0 < style.head_angle < 90:
            return {"bottom": borders["bottom"]}  # slanted text would cross the others
        if style.head_box and cell.row < self.head:
            edges = (
                cell.row == 0,
                below == self.head,
                cell.col == 0,
                right == len(self.draft.columns),
            )
            borders |= {
                side: style.head_box
                for side, is_edge in zip(borders, edges, strict=True)
                if is_edge
            }
        elif style.head_box and cell.row == self.head:
            borders["top"] = style.ends
        return borders

    def _above(self, row: int, col: int) -> Stroke | None:
        style = self.style
        if row in (0, len(self.roles)):
            return style.ends
        if self.roles[row] in CLOSE:
            return None
        if row == self.head:
            return style.under_head
        if row < self.head:
            if self.draft.rows[row].texts[col] == UP:
                return None
            return style.between_rows or (None if style.trim_spanner else style.under_spanner)
        starts_group = col >= self.row_groups.get(row, len(self.draft.columns))
        return style.between_rows or (style.between_groups if starts_group else None)

    def _before(self, col: int) -> Stroke | None:
        style = self.style
        if col in (0, len(self.draft.columns)):
            return style.sides
        between_groups = style.between_column_groups if col in self.column_groups else None
        return style.between_columns or between_groups

    def _fill(self, cell: Cell) -> str:
        style = self.style
        if style.column_fill and cell.col == self.draft.columns.find("n") and cell.colspan == 1:
            return style.column_fill
        if cell.row < self.head:
            return style.head_fill
        if cell.row == len(self.roles) - style.marked_row:
            return "#e6e6e6"
        if self.roles[cell.row] == "section" and style.section_fill:
            return style.section_fill
        return style.stripes[(self.records[cell.row] - self.head) % 2]

    def _underline(self, cell: Cell) -> Stroke | None:
        style, below = self.style, cell.row + cell.rowspan
        if cell.row < self.head:
            trimmed = style.under_spanner if style.trim_spanner and cell.colspan > 1 else None
            return (style.underline or trimmed) if cell.text else None
        if not style.underline or self.draft.columns[cell.col] != "n" or not cell.text:
            return None
        if below == len(self.roles) and self.roles[-1] == "total":
            return style.underline._replace(pattern="double")
        return style.underline if "total" in self.roles[cell.row : below + 1] else None

    def mark(self, cells: list[Cell], name: str) -> None:
        """The further lines of a record get the marks of its first."""
        pieces = defaultdict(list)
        for cell in cells:
            pieces[self.records[cell.row], cell.col].append(cell)
        for (row, col), own in pieces.items():
            text = " ".join(plain(" ".join(f"{c.prefix} {c.text}" for c in own)).split())
            role = self.roles[own[0].row]
            role = role if role in CELL_ROLES else "data"
            for cell in own:
                cell.mark = Mark(name, role, row, col, own[0].rowspan, own[0].colspan, text)

    def trim_spans(self, table: Table) -> None:
        """Where nothing shows a label's span, it has only the columns that its text reaches."""
        for cell in table.cells:
            is_label = self.roles[cell.row] in ("section", "total") and cell.colspan > 1
            if is_label and cell.align != "center" and not self.style.between_columns:
                widths = table.widths[cell.col : cell.col + cell.colspan]
                needed = measure.width(cell.text, cell.type) + cell.padding[cell.align]
                edges = accumulate(widths if cell.align == "left" else widths[::-1])
                span = min(cell.colspan, 1 + sum(edge < needed for edge in edges))
                col = cell.col + (cell.colspan - span) * (cell.align == "right")
                cell.mark = cell.mark._replace(col=col, colspan=span)

    def _figures(self, cells: list[Cell]) -> list[list[Cell]]:
        """The body of each column of figures."""
        body = [cell for cell in cells if cell.row >= self.head and cell.colspan == 1]
        columns = (col for col, kind in enumerate(self.draft.columns) if kind == "n")
        return [[cell for cell in body if cell.col == col] for col in columns]

    def hang_suffixes(self, cells: list[Cell]) -> None:
        """Line up the last digits of a column, so that brackets and marks hang to their right."""
        for column in self._figures(cells):
            ends = [measure.width(re.sub(r"^\D*[\d.,\xa0]*", "", c.text), c.type) for c in column]
            for cell, end in zip(column, ends, strict=True):
                cell.padding["right"] += max(ends) - end

    def break_figures(self, cells: list[Cell]) -> None:
        for column in self._figures(cells):
            most = max(7, max((len(cell.text) for cell in column), default=0) - 2)
            for cell in column:
                if len(cell.text) > most and re.fullmatch(r"[$£\d.,-]+", cell.text):
                    cell.text = f"{cell.text[:most]}\n{cell.text[most:]}"

    def keep_rows_apart(self, table: Table) -> None:
        """Where text wraps and nothing parts the rows, leave more between rows than lines."""
        if self.style.between_rows or any(self.style.stripes):
            return
        body = [cell for cell in table.cells if cell.row >= self.head]
        if "more" in self.roles or any(
            len(measure.cell_lines(c, table)) > 1 for c in body if c.col
        ):
            for cell in body:
                if self.roles[cell.row] != "more":
                    cell.padding["top"] += max(0, 0.45 - 2 * self.style.pad_y) * cell.type.size

    def add_leaders(self, table: Table, dot: str) -> None:
        for cell in table.cells:
            is_label = cell.col == 0 and cell.colspan == 1 and cell.align == "left" and cell.text
            if is_label and self.roles[cell.row] in ("data", "total") and "more" not in self.roles:
                lines = measure.cell_lines(cell, table)
                used = measure.width(lines[-1], cell.type) + cell.hang * (len(lines) > 1)
                dots = int(
                    (table.room(cell) / measure.SLACK - used) / measure.width(dot, cell.type)
                )
                cell.leader = "\xa0" + dot * (dots - 2) if dots > 5 else ""

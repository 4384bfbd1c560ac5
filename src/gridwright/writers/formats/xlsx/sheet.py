"""One table as a worksheet."""

from collections.abc import Iterator

from gridwright.core.findings import doubts
from gridwright.errors import WriteError
from gridwright.readers.workbooks.area import Area, cell_name
from gridwright.writers.columns import Part, woven
from gridwright.writers.formats.xlsx.cells import BLANK, text_cell, text_cells, value_cells
from gridwright.writers.formats.xlsx.markup import LONGEST_TEXT, MOST_COLUMNS, MOST_ROWS, root
from gridwright.writers.formats.xlsx.styles import TIME_FORMATS, Style, Styles
from gridwright.writers.merged_grid import Layout, covered
from gridwright.writers.writable import Writable

_WIDEST = 60  # characters of a column
_FROZEN_ROWS = 5  # a taller header would fill the window
_HEADER = Style(bold=True, alignment='horizontal="center" vertical="center" wrapText="1"')
_TALL = Style(alignment='vertical="top"')


class Sheet:
    def __init__(self, table: Writable, styles: Styles, *, typed: bool) -> None:
        self.table, self.styles = table, styles
        self.layout = Layout(table, marks=False)
        self.grid, self.top = self.layout.grid(), self.layout.header_rows
        self.flat = table.flat(typed=True) if typed else self.layout.flat
        if self.grid.height > MOST_ROWS or self.grid.width > MOST_COLUMNS:
            raise self._too_large(f"{self.grid.height:,} rows and {self.grid.width:,} columns")
        long = (text for text in self.grid.texts if len(text) > LONGEST_TEXT // 2)
        if any(len(text.encode("utf-16-le")) > 2 * LONGEST_TEXT for text in long):
            raise self._too_large(f"a cell of more than {LONGEST_TEXT:,} characters")

    def _too_large(self, what: str) -> WriteError:
        return WriteError(
            f"table {self.table.number} has {what}, which no sheet holds; write it as CSV or JSON"
        )

    def xml(self, *, with_comments: bool) -> Iterator[str]:
        yield root("worksheet")
        if doubts(self.table.findings):
            yield '<sheetPr><tabColor rgb="FFFF0000"/></sheetPr>'
        used = Area(0, 0, self.grid.height or 1, self.grid.width or 1)
        yield f'<dimension ref="{used.name}"/>{self._view()}{self._widths()}<sheetData>'
        yield from self._rows()
        yield f"</sheetData>{self._merges()}"
        yield '<legacyDrawing r:id="rId1"/>' * with_comments + "</worksheet>"

    def _view(self) -> str:
        pane = f'<pane ySplit="{self.top}" topLeftCell="A{self.top + 1}" '
        pane += 'activePane="bottomLeft" state="frozen"/>'
        frozen = pane if 0 < self.top <= _FROZEN_ROWS else ""
        return f'<sheetViews><sheetView workbookViewId="0">{frozen}</sheetView></sheetViews>'

    def _widths(self) -> str:
        columns = "".join(
            f'<col min="{col + 1}" max="{col + 1}" width="{self._width(col)}" customWidth="1"/>'
            for col in range(self.grid.width)
        )
        return columns and f"<cols>{columns}</cols>"

    def _width(self, col: int) -> int:
        """A number or a date that has too little room is shown as ###."""
        spans, texts, cells = self.grid.spans, self.grid.texts, self.grid.column(col)
        lengths = [len(texts[cell]) for cell in cells if cell not in spans or spans[cell][1] == 1]
        code = TIME_FORMATS.get(self.flat.columns[col].column.type, "")
        return min(max(5, len(code), *lengths) + 4, _WIDEST)

    def _merges(self) -> str:
        merges = []
        for index, (rowspan, colspan) in self.grid.spans.items():
            row, col = self.grid.position(index)
            merges.append(f'<mergeCell ref="{Area(row, col, row + rowspan, col + colspan).name}"/>')
        return f'<mergeCells count="{len(merges)}">{"".join(merges)}</mergeCells>' if merges else ""

    def _rows(self) -> Iterator[str]:
        columns = [self._header(col) + self._body(col) for col in range(self.grid.width)]
        for row, col, style in self._label_styles():
            if self.flat.columns[col].column.type == "text":
                text = self.layout.flat.columns[col].values[row]
                columns[col][self.top + row] = text_cell(text, self.styles.number(style))
        for index, span in self.grid.spans.items():
            for row, col in covered(self.grid.position(index), span):
                columns[col][row] = BLANK
        numbers = list(map(str, range(1, self.grid.height + 1)))
        parts: list[Part] = ['<row r="', numbers, '">']
        for col, cells in enumerate(columns):
            parts += f'<c r="{cell_name(0, col).removesuffix("1")}', numbers, cells
        return woven([*parts, "</row>"], self.grid.height)

    def _header(self, col: int) -> list[str]:
        cells = self.grid.owners[col : self.top * self.grid.width : self.grid.width]
        return text_cells([self.grid.texts[cell] for cell in cells], self.styles.number(_HEADER))

    def _body(self, col: int) -> list[str]:
        """A misfit keeps its text, and so do words that run across typed columns."""
        column, texts = self.flat.columns[col], self.layout.flat.columns[col].values
        if column.column.type == "text":
            return text_cells(texts)
        cells = value_cells(column, texts, self.styles)
        for row in (*column.misfits, *self.layout.worded_rows):
            if column.values[row] is None:
                cells[row] = text_cell(texts[row])
        return cells

    def _label_styles(self) -> Iterator[tuple[int, int, Style]]:
        """A label of several rows stands at their top, and a statement's labels are indented."""
        for index, (rowspan, _) in self.grid.spans.items():
            row, col = self.grid.position(index)
            if rowspan > 1 and row >= self.top:
                yield row - self.top, col, _TALL
        for row, indent in enumerate(self.layout.indents):
            if indent:
                yield row, 0, Style(alignment=f'horizontal="left" indent="{indent}"')

"""Workbooks drawn as text.

Cells are parted by `|`. A cell that starts with `*` is bold, with `#` a shaded header, with `!` a
large title and with `'` text. `<` and `^` continue a merge from the left and from above. A row that
starts with `**` or `##` has that style throughout.
"""

import datetime
import io
import re

import xlsxwriter

STYLES = {
    "*": {"bold": True},
    "#": {"bold": True, "bg_color": "#DDE5F0", "border": 1},
    "!": {"bold": True, "font_size": 16},
}


def written(fill, **settings):
    """The bytes of the workbook that `fill(book, sheet)` writes."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, **settings}) as book:
        fill(book, book.add_worksheet())
    return file.getvalue()


def drawn(drawing, then=None, **settings):
    def fill(book, sheet):
        draw(book, sheet, drawing)
        if then:
            then(book, sheet)

    return written(fill, **settings)


def draw(book, sheet, drawing):
    lines = [line.strip() for line in drawing.removeprefix("\n").splitlines()]
    rows = [[cell.strip() for cell in re.sub(r"^(\*\*|##)", "", line).split("|")] for line in lines]
    for row, cells in enumerate(rows):
        throughout = lines[row][0] if lines[row][:2] in ("**", "##") else ""
        for col, cell in enumerate(cells):
            if cell in ("", "<", "^"):
                continue
            mark, text = (cell[0], cell[1:]) if cell[0] in STYLES else (throughout, cell)
            value, code = _value(text)
            style = book.add_format(STYLES.get(mark, {}) | {"num_format": code})
            bottom = row + _run([other[col : col + 1] for other in rows[row + 1 :]], ["^"])
            right = col + _run(cells[col + 1 :], "<")
            if (bottom, right) != (row, col):
                sheet.merge_range(row, col, bottom, right, "", style)
            sheet.write(row, col, value, style)


def _run(items, wanted):
    return next((at for at, item in enumerate(items) if item != wanted), len(items))


def _value(text):
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return datetime.date.fromisoformat(text), "yyyy-mm-dd"
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return float(text), "General"
    if re.fullmatch(r"-?[\d.]+%", text):
        return float(text[:-1]) / 100, "0.0%"
    return text.removeprefix("'"), "General"

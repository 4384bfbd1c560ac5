"""Invented stock lists as PDFs. Code and item stand so close that they read as one column."""

import io

from reportlab.pdfgen.canvas import Canvas

HEADER = ["Code", "Item", "Units", "Value"]
CODE_ITEM_LINE = 96.5  # points from the left
COLUMN_LINES = [CODE_ITEM_LINE, 280, 380]
_ITEMS = ["Bolts", "Washers", "Hinges", "Brackets", "Rivets", "Springs", "Clamps"]
_HEIGHT = 842


def stock_rows(count, seed=0):
    rows = [
        [
            f"A{101 + n}X",
            _ITEMS[(n + seed) % 7],
            str(11 + (n + seed) * 37 % 80),
            f"{100 + (n * n + seed) * 53 % 800}.50",
        ]
        for n in range(count)
    ]
    units, value = (sum(float(row[col]) for row in rows) for col in (2, 3))
    return [*rows, ["Total", "", f"{units:.0f}", f"{value:.2f}"]]


def stock_pdf(
    rows, *, top=130, repeat_header=True, header=HEADER, closing=True, turn=None, **settings
):
    """`turn` draws what follows a page break, and says where the next row stands."""
    file = io.BytesIO()
    page = Canvas(file, (595, _HEIGHT), invariant=True, **settings)
    _text(page, 72, 70, "Stock list of the harbour depot", size=15)
    _text(
        page, 72, 92, "All counts were taken on the last working day, after the gates had closed."
    )
    y = _row(page, top, header, "Helvetica-Bold")
    for row in rows:
        if y > 760:
            _foot(page)
            y = turn(page) if turn else headed(header)(page) if repeat_header else 80
        y = _row(page, y, row)
    if closing:
        _text(
            page,
            72,
            y + 14,
            "Please report any difference to the depot within 14 days of this list.",
        )
    _foot(page)
    page.save()
    return file.getvalue()


def headed(header):
    return lambda page: _row(page, 80, header, "Helvetica-Bold")


def running_head(page):
    _text(page, 72, 40, "Harbour depot")
    _text(page, 350, 40, "Account 12345678")
    return 80


def notices(lines, pages=0):
    """So many lines of text above the rows, or on so many pages before them."""

    def turn(page):
        for _ in range(max(pages, 1)):
            for line in range(lines):
                _text(page, 72, 80 + 14 * line, "Please check this list, and tell us of mistakes.")
            if pages:
                _foot(page)
        return 80 if pages else 100 + 14 * lines

    return turn


def _foot(page):
    _text(page, 270, 810, f"Page {page.getPageNumber()}")
    page.showPage()


def _text(page, x, y, text, size=10):
    page.setFont("Helvetica", size)
    page.drawString(x, _HEIGHT - y, text)


def _row(page, y, texts, font="Helvetica"):
    page.setFont(font, 10)
    page.drawRightString(95, _HEIGHT - y, texts[0])
    page.drawString(99 if "Bold" in font else 98, _HEIGHT - y, texts[1])  # its header is off line
    page.drawRightString(330, _HEIGHT - y, texts[2])
    page.drawRightString(440, _HEIGHT - y, texts[3])
    return y + 18

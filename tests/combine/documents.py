"""Documents to combine, each with the rows that it holds."""

import calendar
import json
from datetime import date
from decimal import Decimal
from random import Random

import docx
import openpyxl
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

PRODUCTS = ["Green tea", "Coffee beans", "Oat milk", "Rye flour", "Olive oil", "Sea salt", "Honey"]
ENGLISH = ["Date", "Product", "Qty", "Revenue"]


def page(*tables):
    """HTML with these tables, each a list of rows. A text stands between them as it is."""
    return "".join(it if isinstance(it, str) else _table(it) for it in tables).encode()


def _table(rows):
    head = "".join(f"<th>{text}</th>" for text in rows[0])
    body = "".join("<tr>" + "".join(f"<td>{text}</td>" for text in row) for row in rows[1:])
    return f"<table><tr>{head}{body}</table>"


def rows(table, *names):
    columns = [[column.name for column in table.columns].index(name) for name in names]
    return [tuple(row[number] for number in columns) for row in table.rows()]


def names(table):
    return [column.name for column in table.columns]


def kinds(table):
    """Of its doubts."""
    return [finding.kind for finding in table.findings if finding.needs_review]


def marked(table, kind):
    """The records that findings of a kind name."""
    return sorted({row - 1 for it in table.findings if it.kind == kind for row, _ in it.cells})


def sales(rng, month, count):
    days = sorted([*rng.sample(range(1, 29), count - 1), 28])
    return [
        (date(2026, month, day), rng.choice(PRODUCTS), rng.randint(1, 90), cents(rng))
        for day in days
    ]


def cents(rng):
    return Decimal(rng.randint(1_000, 900_000)).scaleb(-2)


def listing(path, pages, *, ruled):
    """Each month's sales on some pages, with the month in each page's title."""
    rng, canvas, truth = Random(1), Canvas(str(path), pagesize=A4), []
    for number in range(1, pages + 1):
        month = (number - 1) * 12 // pages + 1
        title = f"Sales ledger for {calendar.month_name[month]} 2026"
        canvas.setFont("Helvetica-Bold", 14)
        canvas.drawString(60, 780, title)
        own = sales(rng, month, 28)
        texts = [(f"{day}", item, f"{qty}", f"{amount:,}") for day, item, qty, amount in own]
        for line, row in enumerate([ENGLISH, *texts]):
            canvas.setFont("Helvetica" if line else "Helvetica-Bold", 10)
            y = 745 - 22 * line
            canvas.drawString(64, y, row[0])
            canvas.drawString(184, y, row[1])
            canvas.drawRightString(416, y, row[2])
            canvas.drawRightString(526, y, row[3])
        if ruled:
            canvas.grid([60, 180, 340, 420, 530], [760 - 22 * line for line in range(30)])
        canvas.setFont("Helvetica", 8)
        canvas.drawString(270, 40, f"Page {number} of {pages}")
        canvas.showPage()
        truth += [(number, title, *row) for row in own]
    canvas.save()
    return truth


def _written(row, locale):
    day, product, quantity, revenue = row
    pattern, marks = {
        "en-US": ("%m/%d/%Y", ",."),
        "en-GB": ("%d/%m/%Y", ",."),
        "de": ("%d.%m.%Y", ".,"),
        "fr": ("%d/%m/%Y", "\u202f,"),
        "iso": ("%Y-%m-%d", ",."),
    }[locale]
    figure = f"{revenue:,}".translate(str.maketrans(",.", marks))
    return [day.strftime(pattern), product, str(quantity), figure]


def _write(path, table):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".docx":
        document = docx.Document()
        for own, row in zip(document.add_table(len(table), 4).rows, table, strict=True):
            for cell, text in zip(own.cells, row, strict=True):
                cell.text = text
        document.save(path)
    elif path.suffix == ".html":
        path.write_bytes(b'<meta charset="utf-8">' + page(table))
    elif path.suffix == ".json":
        path.write_text(json.dumps([dict(zip(table[0], it, strict=True)) for it in table[1:]]))
    elif path.suffix == ".md":
        lines = [table[0], ["---"] * 4, *table[1:]]
        path.write_text("".join(f"| {' | '.join(row)} |\n" for row in lines), "utf-8")
    else:
        joint = "\t" if path.suffix == ".tsv" else ";"
        path.write_text("".join(joint.join(row) + "\n" for row in table), "utf-8")


# The format, the locale, the headings, and the order of the columns.
MONTHS = [
    ("xlsx", None, ENGLISH, (0, 1, 2, 3)),
    ("csv", "en-US", ["DATE", "PRODUCT", "QTY", "REVENUE"], (0, 1, 2, 3)),
    ("csv", "de", ["Datum", "Produkt", "Menge", "Umsatz"], (0, 1, 2, 3)),
    ("html", "en-GB", ["Date", "Product", "Quantity", "Revenue*"], (1, 0, 3, 2)),
    ("docx", "en-US", ["Date", "Product name", "Qty.", "Revenue"], (0, 1, 2, 3)),
    ("tsv", "fr", ["Date", "Produit", "Quantité", "Chiffre d'affaires"], (0, 2, 1, 3)),
    ("xlsx", None, ["Date", "Item", "Units", "Sales"], (3, 2, 1, 0)),
    ("md", "iso", ["date", "product", "qty", "revenue"], (0, 1, 2, 3)),
    ("json", "iso", ["date", "product", "quantity", "revenue"], (0, 1, 2, 3)),
    ("html", "de", ["Datum", "Artikel", "Anzahl", "Umsatz"], (0, 1, 2, 3)),
    ("csv", "en-GB", ["Date", "Goods sold", "Qty", "Revenue [1]"], (0, 1, 2, 3)),
    ("xlsx", None, ["Date ", "Product", "Quantiy", "Revenue"], (0, 1, 3, 2)),
]


def monthly_files(folder):
    rng, truth = Random(2), []
    for month, (ending, locale, header, order) in enumerate(MONTHS, 1):
        own = sales(rng, month, 12)
        table = [header, *(_written(row, locale) if locale else row for row in own)]
        _write(folder / f"month-{month}.{ending}", [[row[n] for n in order] for row in table])
        truth += own
    return truth

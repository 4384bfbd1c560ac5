"""One table, saved in each format."""

import bz2
import gzip
import io
import lzma
import tarfile
from datetime import date
from decimal import Decimal
from email.message import EmailMessage
from textwrap import indent

from tests.readers.office.files import zipped
from tests.readers.workbooks.books import drawn

ROWS = [
    ["Customer", "Ordered", "Boxes", "Amount"],
    ["Zoë Berg", "2026-03-04", "12", "1204.5"],
    ["Stone & Sons", "2026-03-17", "7", "865.25"],
    ["Carla Diaz", "2026-04-01", "130", "-42.75"],
    ["Dan Wu", "2026-04-22", "3", "3310.75"],
]
RECORDS = [
    dict(zip(ROWS[0], (name, date.fromisoformat(day), int(boxes), Decimal(amount)), strict=True))
    for name, day, boxes, amount in ROWS[1:]
]
CSV = "".join(",".join(row) + "\r\n" for row in ROWS).encode()
PAGE = "<html><body><table>{}</table></body></html>".format(
    "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>\n" for row in ROWS).replace("&", "&amp;")
)
REPORT = "".join("{:<16}{:<12}{:>6}{:>12}\n".format(*row) for row in ROWS)
MARKDOWN = "".join(
    f"| {' | '.join(row)} |\n" for row in [ROWS[0], [":--", "---", "--:", "--:"], *ROWS[1:]]
)


def workbook():
    return drawn("##" + "\n".join(map("|".join, ROWS)))


def mail(body="See the table.", page=None, attachments=(), **encoding):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@example.org", "b@example.org", "Orders"
    message.set_content(body, **encoding)
    if page:
        message.add_alternative(page, subtype="html", **encoding)
    for name, data in dict(attachments).items():
        if isinstance(data, EmailMessage):
            message.add_attachment(data, filename=name)
        else:
            message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def saved_page(page, css=""):
    """As Chromium saves it, with its style sheet as a part of its own."""
    message = EmailMessage()
    message["From"], message["MIME-Version"] = "<Saved by Blink>", "1.0"
    link = '<link rel="stylesheet" type="text/css" href="cid:css-1@mhtml.blink" />'
    for kind, text, address in [
        ("html", page.replace("<body>", f"{link}<body>"), "https://example.org/a/orders"),
        ("css", css, "cid:css-1@mhtml.blink"),
    ]:
        message.add_related(text, kind, headers=[f"Content-Location: {address}"])
    return bytes(message)


def xml_spreadsheet(rows, styles="", sheet=""):
    namespace = "urn:schemas-microsoft-com:office:spreadsheet"
    return (
        f'<?xml version="1.0"?><Workbook xmlns="{namespace}" xmlns:ss="{namespace}">'
        f'<Styles>{styles}</Styles><Worksheet ss:Name="Orders"><Table>{rows}</Table>{sheet}'
        "</Worksheet></Workbook>"
    ).encode()


def xml_cell(text, kind="String", attributes=""):
    return f'<Cell {attributes}><Data ss:Type="{kind}">{text}</Data></Cell>'


def _xml_rows():
    yield "".join(map(xml_cell, ROWS[0]))
    for name, day, *numbers in ROWS[1:]:
        start = xml_cell(name.replace("&", "&amp;")) + xml_cell(f"{day}T00:00:00.000", "DateTime")
        yield start + "".join(xml_cell(number, "Number") for number in numbers)


def tarred(name, data):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


FILES = {
    "csv.gz": lambda: gzip.compress(CSV),
    "csv.bz2": lambda: bz2.compress(CSV),
    "csv.xz": lambda: lzma.compress(CSV),
    "xlsx.gz": lambda: gzip.compress(workbook()),
    "tar.gz": lambda: tarred("./orders.csv", CSV),
    "zip": lambda: zipped({"2026/": "", "2026/a.xlsx": workbook(), "__MACOSX/._a.xlsx": b"\0\5"}),
    "mhtml": lambda: saved_page(PAGE),
    "html.eml": lambda: bytes(mail(REPORT, PAGE, cte="quoted-printable")),
    "padded.eml": lambda: (
        FILES["html.eml"]().replace(b"\n\n", b"\0").replace(b"\n", b" \r").replace(b"\0", b" \r\r")
    ),
    "latin-1.eml": lambda: bytes(mail(page=PAGE, charset="latin-1", cte="base64")),
    "text.eml": lambda: bytes(mail(f"Hello,\n\nthese are the orders.\n\n{REPORT}\nThanks\n")),
    "reply.eml": lambda: bytes(mail(f"Thanks.\n\nOn Monday you wrote:\n{indent(REPORT, '> > ')}")),
    "attached.eml": lambda: bytes(mail(attachments={"a.zip": zipped({"a.csv": CSV})})),
    "forwarded.eml": lambda: bytes(mail(attachments={"a.eml": mail(attachments={"a.csv": CSV})})),
    "md": lambda: f"---\ntitle: Orders\n---\n# Orders\n\n{MARKDOWN}".encode(),
    "windows.md": lambda: MARKDOWN.replace("\n", "\r\n").encode("utf-8-sig"),
    "txt": lambda: REPORT.encode(),
    "coloured.txt": lambda: REPORT.replace("Boxes", "\x1b[1mBoxes\x1b[0m").encode(),
    "windows.txt": lambda: REPORT.replace("\n", "\r\n").encode("utf-16"),
    "xml": lambda: xml_spreadsheet("".join(f"<Row>{row}</Row>" for row in _xml_rows())),
}

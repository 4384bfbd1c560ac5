"""What the mutations start from."""

import gzip
import io
import json
import re
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import gridwright
from gridwright.core.content import Content
from gridwright.options import DEFAULTS
from gridwright.readers.pdf.document import Pdf
from tests import test_document_fields as invoice
from tests.checks import test_balances
from tests.readers import saved as orders
from tests.readers import test_formats
from tests.readers.office import files
from tests.readers.workbooks import test_spreadsheetml
from tests.robustness import documents
from tests.robustness.documents import BUILDERS, sales

TESTS = Path(__file__).parents[1]
REPORT = TESTS.parent / "examples/report.html"
FORMAT_CODES = [
    *"General 0 0.00 #,##0.00 0.0% 0.00E+00 ##0.0E+0 @ yyyy-mm-dd [h]:mm:ss mm:ss.000".split(),
    *("# ?/?", "# ??/100", "d mmmm yy h:mm AM/PM", '#,##0,,"M"', "[$€-407] #,##0.00", "000-00"),
    '_($* #,##0_);[Red]\\(#,##0\\);"-"??;"text: "@',
    "[>=1000]0.0,;[<0]-0;0",
]
_COLUMNS = [
    "Seen|2026-03-04T10:20:30.5+01:00|0001-01-01 00:00Z|9999-12-31T23:59:59-08:00",
    "Opens|9:30 am|12:00 PM|23:59:59",
    "Datum|4. März 2026|31.12.25|1. Jan. 2024",
    "Period|Mar 2025|Q1 2026|2026年3月4日",
    "Mass (kg)|1.2e3|4.5 × 10-3|12 kg",
    "Revenue (in $ millions)|$1.2bn|450k|3,4 Mio. €",
    "Amount|1,23,456.00 Cr|12.00-|١٢٣٫٤",
]
_SECTIONS = [
    "Item|North|South|Total|%",
    "Fruit||||",
    "Figs|10|15|25|25.0",
    "Pears|20|10|30|30.0",
    "Total fruit|30|25|55|55.0",
    "Roots||||",
    "Beets|12|8|20|20.0",
    "Less returns|30|(5)|25|25.0",
    "Total|72|28|100|100.0",
]


def _cases(path):
    return list(map(json.loads, (TESTS / path).read_text(encoding="utf-8").splitlines()))


def built(*names):
    return lambda: [BUILDERS[name](sales(count)) for name in names for count in (3, 9)]


def trimmed(data):
    """Without the parts that no reader opens, on which edits would be wasted."""
    unread = re.compile("Layout|Master|theme|docProps|printer|Thumbnails|settings|meta|fontTable")
    return files.zipped(
        {k: part for k, part in files.unzipped(data).items() if not unread.search(k)}
    )


def pages():
    small = [case["html"] for case in _cases("cases/html.jsonl")]
    report = REPORT.read_text(encoding="utf-8")
    return [*small, *[report] * 4, *(page.decode() for page in built("html")() * 3)]


def saved(*endings):
    """The orders in the formats whose names end so."""
    return lambda: [make() for name, make in orders.FILES.items() if name.endswith(endings)]


def written(format):
    gridwright.write(gridwright.read(documents.html(sales(6))), file := io.BytesIO(), format)
    return file.getvalue()


def reports():
    """Lined up by spaces, in pages under a running head, and drawn with characters."""
    printed = "".join(f"Orders{'Page':>30} {page}\n\n{orders.REPORT}\f" for page in (1, 2))
    return [*saved("txt")(), printed.encode(), written("text")]


def mails():
    messages = saved("eml", "mhtml")()
    mailbox = b"".join(b"From a@example.org Mon Mar  2 10:00:00 2026\n" + it for it in messages[:2])
    return [*messages, mailbox]


def archives():
    return [*saved("gz", "bz2", "xz", "zip")(), gzip.decompress(orders.tarred("a.csv", orders.CSV))]


def encrypted():
    return [test_formats.encrypted(ending) for ending in ("xlsx", "xls")]


def excel_xml():
    cell = orders.xml_cell
    merged = cell("Site", attributes='ss:MergeDown="1"') + cell(
        "Q", attributes='ss:MergeAcross="1"'
    )
    share = cell("0.075", "Number", 'ss:Index="2" ss:StyleID="p"') + cell("1", "Boolean")
    rows = f'<Column ss:Index="4" ss:Span="1" ss:Hidden="1"/><Row>{merged}</Row><Row>{share}</Row>'
    rows += f'<Row ss:Index="3" ss:Span="1" ss:Height="9">{cell("Yard")}{share}</Row>'
    return [*saved("xml")(), orders.xml_spreadsheet(rows, test_spreadsheetml.STYLES)]


def invoices():
    makers = invoice.page, invoice.delimited, invoice.markdown, invoice.records
    return [make() for make in makers]


def columns():
    known = [(case["header"], *case["cells"]) for case in _cases("interpret/types/values.jsonl")]
    return known + [tuple(column.split("|")) for column in _COLUMNS]


def ledgers():
    """Rows of text for the checks: running balances, totals and shares."""
    entries, header = test_balances.entries(8), test_balances.HEADERS["english"]
    return [
        *(layout(header, entries) for layout in test_balances.LAYOUTS),
        [documents.HEADER, *([*map(documents.shown, row)] for row in sales(8))],
        [line.split("|") for line in _SECTIONS],
    ]


def laid_pages():
    statements = [path.read_bytes() for path in sorted(TESTS.glob("readers/pdf/statements/*.pdf"))]
    return list(map(_first_page, built("pdf", "unruled.pdf")() * 3 + statements))


def _first_page(data):
    with closing(Pdf(Content(data), DEFAULTS)) as pdf:
        return pdf.read(1).page


def replies():
    some = pages()[::3]
    return [*some, *(json.dumps({"tables": [{"html": page}]}) for page in some)]


def pictures():
    from PIL import Image

    with Image.open(io.BytesIO(documents.scan(sales(1)))) as image:
        copies = {kind: io.BytesIO() for kind in "PNG JPEG TIFF WEBP GIF BMP AVIF".split()}
        for kind, file in copies.items():
            image.crop((50, 30, 430, 190)).save(file, kind)
    return [file.getvalue() for file in copies.values()]


@cache
def converted():
    """As a real program saves them: with styles, lists, links, notes and nested tables."""
    inner = "<table><tr><td>a<td>1</table><ol><li>x<sup>2</sup><li><s>y</s></ol><tr hidden><td>"
    page = REPORT.read_bytes().replace(b"Namibia", inner.encode())
    book, slides = documents.xlsx(sales(6)), documents.pptx(sales(3))
    sources = {
        "xls": (book, "xlsx"),
        "ods": (book, "xlsx"),
        "odp": (slides, "pptx"),
        "odt:writer8": (page, "html"),
        "docx:MS Word 2007 XML": (page, "html"),
    }
    with TemporaryDirectory() as root:
        (folder := Path(root, "files")).mkdir()
        return [files.converted(*source, target, folder) for target, source in sources.items()]

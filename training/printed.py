"""A corpus's web pages, Word files and workbooks, printed with tags and labelled by them."""

import json
import re
import runpy
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import lxml.html

from generator.engines.chromium import offline_tab

MEASURED_ON = "sec_aapl", "sec_apple", "sec_r11"  # by Apple, whose filing is in the set sec10q
WORKBOOKS = ".xlsx", ".xls", ".ods"
MOST_PAGES, MOST_SHEETS, MOST_ROWS, MOST_COLUMNS = 12, 3, 45, 14
CAPTION = re.compile(r"table \d", re.IGNORECASE)
TAGGED_PDF = 'pdf:writer_pdf_Export:{"UseTaggedPDF":{"type":"boolean","value":"true"}}'
# Saved pages have lost their style sheets, and these stand in for them.
LOOKS = [
    "table { border-collapse: collapse } td, th { border: 1px solid #aaa; padding: 2px 5px }",
    "table { border-collapse: collapse } td, th { border-bottom: 1px solid #ccc; padding: 3px }",
    "body { font-family: sans-serif } th, tr:nth-child(even) { background: #eee }",
    "",
]
# A repeated header would have no tags, and Wikipedia's boxes of links are tables only in markup.
PRINT_SHEET = """tr { break-inside: avoid } thead { display: table-row-group }
.navbox, .navbar, .sortkey, .mbox-small, .ambox, img { display: none !important }"""


def print_corpus(corpus: Path, out: Path) -> None:
    """Write a few pages of each document to `out`, without tags and beside their truth."""
    labeller = runpy.run_path(str(corpus / "tags_to_truth.py"))
    out.mkdir(parents=True, exist_ok=True)
    for source, pdf in _tagged(corpus):
        pages = labeller["labelled_pages"](pdf, MOST_PAGES)
        pages = {n: page for n, page in pages.items() if all(map(_is_one_table, page["tables"]))}
        for page in pages.values():
            for table in page["tables"]:
                table |= _header(table)
        if pages:
            name = f"{source.parent.name}-{source.stem}".replace(".", "-")
            labeller["write"](pdf, pages, out / name, source.name)


def _is_one_table(table: dict) -> bool:
    """Markup often holds several tables in one, or only a few letters to test a program."""
    rows = defaultdict(list)
    for at, (row, *_, text) in enumerate(table["cells"]):
        rows[row].append((text, at in table["th"]))
    first, *later = rows.values()
    is_header = [len(row) > 1 and all(is_heading for _, is_heading in row) for row in rows.values()]
    return not (
        any(row == first or CAPTION.match(row[0][0]) for row in later)
        or any(below and not above for above, below in pairwise(is_header))
        or all(len(cell[4]) < 3 for cell in table["cells"])
    )


def _header(table: dict) -> dict:
    """The number of header rows, if the table has header cells at all."""
    headings = set(table["th"])
    body = (cell[0] for at, cell in enumerate(table["cells"]) if cell[1] and at not in headings)
    depth = min(body, default=0)
    return {"header_rows": depth} if headings and depth <= 4 else {}


def _tagged(corpus: Path) -> Iterator[tuple[Path, bytes]]:
    yield from _converted(sorted(corpus.glob("office/*.docx")), TAGGED_PDF)
    pages = [p for p in sorted(corpus.glob("web/*.html")) if not p.name.startswith(MEASURED_ON)]
    folders = (corpus / name for name in ("spreadsheets", "workbooks", "sheets"))
    books = [p for folder in folders for p in sorted(folder.iterdir()) if p.suffix in WORKBOOKS]
    # LibreOffice tags no sheet, so a workbook goes through HTML, which keeps its look.
    sheets = [(book, _plain_sheets(html)) for book, html in _converted(books, "html")]
    with offline_tab() as tab:
        for page in pages:
            look = Random(page.name).choice(LOOKS) * (not page.name.startswith(("sec_", "office_")))
            encoding = json.loads(page.with_suffix(".truth.json").read_bytes())["encoding"]
            markup = page.read_text(encoding=encoding, errors="replace")
            yield page, _printed(tab, f"<style>{look}</style>{markup}", landscape=False)
        for book, markup in sheets:
            if markup:
                yield book, _printed(tab, markup, landscape=Random(book.name).random() < 0.6)


def _printed(tab, markup: str, *, landscape: bool) -> bytes:
    tab.set_content(f"{markup}<style>{PRINT_SHEET}</style>")
    margin = dict.fromkeys(["top", "right", "bottom", "left"], "0.5in")
    return tab.pdf(tagged=True, print_background=True, landscape=landscape, margin=margin)


def _converted(sources: list[Path], to: str) -> Iterator[tuple[Path, bytes]]:
    """What LibreOffice makes of each file that it can open."""
    with TemporaryDirectory() as name:
        folder, suffix = Path(name), to.split(":")[0]
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", name]
        subprocess.run([*command, *sources], check=True, capture_output=True)
        for source in sources:
            if (made := folder / f"{source.stem}.{suffix}").exists():
                yield source, made.read_bytes()


def _plain_sheets(html: bytes) -> str:
    """The first table of a few sheets, with the lines above it taken out as paragraphs."""
    document = lxml.html.document_fromstring(html)
    sheets = list(filter(None, map(_first_table, document.iter("table"))))[:MOST_SHEETS]
    style = "".join(map(_markup, document.iter("style"))) + "<style>td { padding: 0 2px }</style>"
    return "".join(f'{style}<div style="break-after: page">{sheet}</div>' for sheet in sheets)


def _first_table(sheet: lxml.html.HtmlElement) -> str:
    rows = sheet.findall("tr")[: MOST_ROWS + 15]
    _keep_first_columns(rows)
    counts = [sum(bool(cell.text_content().strip()) for cell in row) for row in rows] + [0]
    start = next((at for at, count in enumerate(counts) if count > 1), 0)
    end = counts.index(0, start)
    while end > start and counts[end - 1] == 1:  # notes
        end -= 1
    end = min(end, start + MOST_ROWS)
    if end - start < 4 or max(counts[start : start + 2]) < 0.7 * max(counts[start:end]):
        return ""  # details stand above the header, or there is no table
    titles = "".join(f"<div>{_contents(row)}</div>" for row in rows[:start])
    # A caption, even an empty one, makes Chromium tag a table.
    body = "".join(map(_markup, rows[start:end]))
    return f'{titles}<table cellspacing="0"><caption></caption>{body}</table>'


def _keep_first_columns(rows: list[lxml.html.HtmlElement]) -> None:
    free_from = [0] * MOST_COLUMNS  # the first row that no cell above covers
    for number, row in enumerate(rows):
        col = 0
        for cell in list(row):
            col = next(
                (c for c in range(col, MOST_COLUMNS) if free_from[c] <= number), MOST_COLUMNS
            )
            span = min(int(cell.get("colspan", 1)), MOST_COLUMNS - col)
            cell.set("colspan", str(span)) if span else row.remove(cell)
            free_from[col : col + span] = [number + int(cell.get("rowspan", 1))] * span
            col += span


def _contents(row: lxml.html.HtmlElement) -> str:
    filled = (cell for cell in row if cell.text_content().strip())
    return (
        "".join(_markup(cell).replace("<td", "<p").replace("</td", "</p") for cell in filled)
        or "<br>"
    )


def _markup(element: lxml.html.HtmlElement) -> str:
    return lxml.html.tostring(element, encoding="unicode")

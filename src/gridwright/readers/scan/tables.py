"""One picture to its tables, with boxes that refer to the page as it is shown."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from PIL import Image

from gridwright import layout
from gridwright.core.findings import Finding
from gridwright.core.grid import Box
from gridwright.core.items import FoundTable, Item, found_tables
from gridwright.layout import LaidOut
from gridwright.layout.page import Page, outline_of
from gridwright.options import Options
from gridwright.readers.scan.image.coordinates import PageFrame, levelled_options, outline
from gridwright.readers.scan.image.deskew import deskew
from gridwright.readers.scan.image.morphology import centres_within, one_thread
from gridwright.readers.scan.models.page_image import PageImage
from gridwright.readers.scan.ocr.doubts import with_doubt_on_tables, with_script_doubt
from gridwright.readers.scan.ocr.placeholders import is_prose, phrases_named
from gridwright.readers.scan.ocr.recognizer import recognizer
from gridwright.readers.scan.ocr.reread import Rereader
from gridwright.readers.scan.ocr.tesseract import check_language
from gridwright.readers.scan.page import ScannedPage
from gridwright.text.kinds import is_numeral

_CAPTION_REACH, _NOTE_REACH = 12, 6  # in letters
_SMALLEST_PRINT = 5.5  # pixels of the picture as it came
_MUDDLED = 0.4  # a confidence
_CELL_WORDS = 4
_RUNNING_LINES = 8  # more than this, above or below a table, are not a page's head or foot


@one_thread()
def read_by_ocr(picture: Image.Image, number: int, box: Box, options: Options) -> LaidOut:
    if options.ocr_language:
        check_language(options.ocr_language)
    picture = _with_square_pixels(picture)
    deskewed = deskew(np.asarray(picture.convert("L")), recognizer(options.ocr_model))
    if deskewed is None:
        return LaidOut(number, [])
    scanned = ScannedPage(deskewed, PageFrame.of(deskewed.mesh, picture.size, box), options)
    options = levelled_options(options, scanned.frame)
    laid_out, page = _in_best_order(scanned, number, options)
    items = [_with_doubts_reread(item, scanned, page) for item in laid_out.items]
    if deskewed.size * deskewed.mesh.unit < _SMALLEST_PRINT:
        message = "its letters are under 6 pixels high, where digits blur into each other"
        items = with_doubt_on_tables(items, Finding("small_print", "doubt", message))
    items = with_script_doubt(items, scanned.words.values(), number)
    if options.table_model or options.vision_url:
        items = _with_models(items, scanned, page, options)
    return laid_out._replace(items=items)


def _with_square_pixels(picture: Image.Image) -> Image.Image:
    """A fax has half as many lines to the inch as it has dots along them."""
    across, down = map(float, picture.info.get("dpi", (1, 1)))
    if down > 0 and 1.5 < across / down < 2.5:
        return picture.resize((picture.width, round(picture.height * across / down)))
    return picture


def _in_best_order(scanned: ScannedPage, number: int, options: Options) -> tuple[LaidOut, Page]:
    """The order of a PDF's words shows that it is set in two columns. A scan has to try that."""
    by_lines = _lay_out(scanned, number, options)
    certainty = _certainty(by_lines[0])
    if options.area or certainty > _MUDDLED or (gutter := _gutter(scanned)) is None:
        return by_lines
    scanned.folds = np.array([gutter])
    by_columns = _lay_out(scanned, number, options)
    return by_columns if certainty < _certainty(by_columns[0]) < 1 else by_lines


def _lay_out(scanned: ScannedPage, number: int, options: Options) -> tuple[LaidOut, Page]:
    """Recognize no more than the tables need. With the result comes the page that was laid out."""
    if options.area and not options.vision_url:
        is_wanted = centres_within(scanned.boxes, scanned.frame.pixels(options.area))
    else:
        needs_all = bool(
            options.with_text or options.ocr_language or options.table_model or options.vision_url
        )
        is_wanted = ~is_prose(scanned.boxes, scanned.vertical_rules, scanned.size) | needs_all
    wanted, has_read_openings = set(np.flatnonzero(is_wanted).tolist()), False
    while True:
        scanned.read(wanted)
        page = scanned.page(number)
        laid_out = layout.lay_out(page, options)
        wanted = phrases_named(" ".join(_texts(laid_out)))
        if not has_read_openings and (near := _near_tables(scanned, page, laid_out) - wanted):
            scanned.read_openings(near)
            has_read_openings = True
        elif wanted:
            continue
        elif found_tables(laid_out.items) or options.area or not _is_one_column(page):
            return laid_out, page
        else:
            options = options.updated(area=outline_of(word[1:5] for word in page.words))


def _certainty(laid_out: LaidOut) -> float:
    """The confidence of the table that an average cell is in; 1 without tables."""
    tables = found_tables(laid_out.items)
    sizes = [len(table.grid.texts) for table in tables]
    return float(np.average([t.confidence or 0 for t in tables], weights=sizes)) if tables else 1.0


def _gutter(scanned: ScannedPage) -> float | None:
    """Where many labels begin near the page's middle, with figures to either side."""
    lefts, _, rights, _ = scanned.boxes.T
    firsts = {index: words[0].text[0] for index, words in scanned.words.items() if words}
    labels = lefts[[index for index, first in firsts.items() if first.isalpha()]]
    figures = lefts[[index for index, first in firsts.items() if first.isdigit()]]
    xs = np.linspace(lefts.min(), rights.max(), 200)[70:130, None]
    beginning = ((xs <= labels) & (labels < xs + 2 * scanned.size)).sum(axis=1)
    best = np.argmax(beginning - 2 * ((lefts < xs) & (xs < rights)).sum(axis=1))
    fewer = min((figures < xs[best]).sum(), (figures > xs[best]).sum())
    is_gutter = 4 * beginning[best] > len(labels) and 4 * fewer > len(figures)
    return float(xs[best, 0]) if is_gutter else None


def _is_one_column(page: Page) -> bool:
    """A picture of nothing but a few figures, or ruled texts, one under the other, is a table."""
    lines = [
        list(line) for _, line in groupby(page.words, lambda word: round(word.top / word.size))
    ]
    if len(lines) < 3 or max(map(len, lines)) > _CELL_WORDS:
        return False
    figures = sum(is_numeral(" ".join(word.text for word in line)) for line in lines)
    rules = sum(rule.right - rule.left > rule.bottom - rule.top for rule in page.rules)
    return max(figures, rules) >= max(2, 0.6 * len(lines))


def _texts(laid_out: LaidOut) -> Iterator[str]:
    """Everything that a user may see of a page, or that joining it to another goes by."""
    tables = found_tables(laid_out.items)
    if edges := laid_out.edges:
        tables += [end.spare for end in (edges.first, edges.last) if end and end.spare]
        for lines in (edges.head, edges.foot):
            yield from (line.text for line in lines if len(lines) <= _RUNNING_LINES)
    for table in tables:
        yield from (*table.grid.texts, *table.notes)
        yield from (table.caption, table.heading, table.text_above, table.text_below)
    # A message quotes text as Python would, which spells the tags out.
    messages = (item.message for item in laid_out.items if isinstance(item, Finding))
    yield from (chr(int(part[:8], 16)) for m in messages for part in m.split("\\U")[1:])


def _near_tables(scanned: ScannedPage, page: Page, laid_out: LaidOut) -> set[int]:
    near: set[int] = set()
    for table in found_tables(laid_out.items):
        _, top, _, bottom = scanned.frame.pixels(outline(table.grid, page))
        band = 0, top - _CAPTION_REACH * scanned.size, np.inf, bottom + _NOTE_REACH * scanned.size
        near.update(np.flatnonzero(centres_within(scanned.boxes, band)).tolist())
    return near - scanned.words.keys()


def _with_doubts_reread(item: Item, scanned: ScannedPage, page: Page) -> Item:
    if not isinstance(item, FoundTable):
        return item
    rereader = Rereader.of(scanned, page.number, outline(item.grid, page))
    return rereader.settled(item._replace(second_opinions=(rereader,)))


def _with_models(
    items: list[Item], scanned: ScannedPage, page: Page, options: Options
) -> list[Item]:
    from gridwright.readers.scan.models.fallback import consult_models

    picture = Image.fromarray(scanned.grey)
    area = scanned.frame.levelled((0, 0, *picture.size))
    return consult_models(items, PageImage(page, picture, area), options)

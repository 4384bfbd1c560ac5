"""One picture to its tables, with boxes that refer to the page as it is shown."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from gridwright import layout
from gridwright.core.findings import Finding
from gridwright.core.grid import Box
from gridwright.core.items import FoundTable, Item
from gridwright.layout import LaidOut
from gridwright.layout.page import Page
from gridwright.options import Options
from gridwright.readers.scan.image.coordinates import Frame, levelled_options, outline
from gridwright.readers.scan.image.deskew import straighten
from gridwright.readers.scan.image.morphology import centres_within, one_thread
from gridwright.readers.scan.models.page_image import Scene
from gridwright.readers.scan.ocr.doubts import with_script_doubt
from gridwright.readers.scan.ocr.placeholders import is_prose, phrases_named
from gridwright.readers.scan.ocr.recognizer import recogniser
from gridwright.readers.scan.ocr.reread import Rereader
from gridwright.readers.scan.page import Sheet

_CAPTION_REACH, _NOTE_REACH = 12, 6  # in letters
_RUNNING_LINES = 8  # more than this, above or below a table, are not a page's head or foot


@one_thread()
def read_by_ocr(picture: Image.Image, number: int, box: Box, options: Options) -> LaidOut:
    picture = _with_square_pixels(picture)
    straight = straighten(np.asarray(picture.convert("L")), recogniser(options.ocr_model))
    if straight is None:
        return LaidOut(number, [])
    sheet = Sheet(straight, Frame.of(straight.mesh, picture.size, box), options)
    options = levelled_options(options, sheet.frame)
    laid_out, page = _lay_out(sheet, number, options)
    items = [_with_second_look(item, sheet, page) for item in laid_out.items]
    items = with_script_doubt(items, sheet.words.values(), number)
    if options.table_model or options.vision_url:
        items = _with_models(items, sheet, page, options)
    return laid_out._replace(items=items)


def _with_square_pixels(picture: Image.Image) -> Image.Image:
    """A fax has half as many lines to the inch as it has dots along them."""
    across, down = map(float, picture.info.get("dpi", (1, 1)))
    if down > 0 and 1.5 < across / down < 2.5:
        return picture.resize((picture.width, round(picture.height * across / down)))
    return picture


def _lay_out(sheet: Sheet, number: int, options: Options) -> tuple[LaidOut, Page]:
    """Recognise no more than the tables need. With the result comes the page that was laid out."""
    if options.area and not options.vision_url:
        is_wanted = centres_within(sheet.boxes, sheet.frame.pixels(options.area))
    else:
        needs_all = bool(options.with_text or options.table_model or options.vision_url)
        is_wanted = ~is_prose(sheet.boxes, sheet.walls, sheet.size) | needs_all
    wanted, has_glanced = set(np.flatnonzero(is_wanted).tolist()), False
    while True:
        sheet.read(wanted)
        page = sheet.page(number)
        laid_out = layout.lay_out(page, options)
        wanted = phrases_named(" ".join(_texts(laid_out)))
        if not has_glanced and (near := _near_tables(sheet, page, laid_out) - wanted):
            sheet.glance(near)
            has_glanced = True
        elif not wanted:
            return laid_out, page


def _tables(items: list[Item]) -> list[FoundTable]:
    return [item for item in items if isinstance(item, FoundTable)]


def _texts(laid_out: LaidOut) -> Iterator[str]:
    """Everything that a user may see of a page, or that joining it to another goes by."""
    tables = _tables(laid_out.items)
    if seam := laid_out.seam:
        tables += [end.spare for end in (seam.first, seam.last) if end and end.spare]
        for lines in (seam.head, seam.foot):
            yield from (line.text for line in lines if len(lines) <= _RUNNING_LINES)
    for table in tables:
        yield from (*table.grid.texts, *table.notes)
        yield from (table.caption, table.heading, table.text_above, table.text_below)
    # A message quotes text as Python would, which spells the tags out.
    messages = (item.message for item in laid_out.items if isinstance(item, Finding))
    yield from (chr(int(part[:8], 16)) for m in messages for part in m.split("\\U")[1:])


def _near_tables(sheet: Sheet, page: Page, laid_out: LaidOut) -> set[int]:
    near: set[int] = set()
    for table in _tables(laid_out.items):
        _, top, _, bottom = sheet.frame.pixels(outline(table.grid, page))
        band = 0, top - _CAPTION_REACH * sheet.size, np.inf, bottom + _NOTE_REACH * sheet.size
        near.update(np.flatnonzero(centres_within(sheet.boxes, band)).tolist())
    return near - sheet.words.keys()


def _with_second_look(item: Item, sheet: Sheet, page: Page) -> Item:
    if not isinstance(item, FoundTable):
        return item
    rereader = Rereader.of(sheet, page.number, outline(item.grid, page))
    return rereader.settled(item._replace(second_opinions=(rereader,)))


def _with_models(items: list[Item], sheet: Sheet, page: Page, options: Options) -> list[Item]:
    from gridwright.readers.scan.models.fallback import consult

    picture = Image.fromarray(sheet.grey)
    area = sheet.frame.levelled((0, 0, *picture.size))
    return consult(items, Scene(page, picture, area), options)

"""Tables that are pasted as pictures on a page of text: each is read by OCR, or reported."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise

from gridwright.core.findings import Finding
from gridwright.core.grid import Box
from gridwright.core.items import FoundTable, Item, found_tables
from gridwright.errors import MissingExtraError
from gridwright.layout import LaidOut
from gridwright.layout.page import Page
from gridwright.options import Options
from gridwright.readers.pdf.contents import PageContent
from gridwright.readers.pdf.document import Pdf
from gridwright.readers.pdf.graphics import Picture
from gridwright.text.wording import is_table_caption

_LONG_SIDE, _SHORT_SIDE = 50, 15  # points, at the least
_COARSEST_DPI = 30  # a screenshot that fills a slide has about 50
_SEAM = 1.5  # points between two strips of one picture


def with_pictures(laid_out: LaidOut, pdf: Pdf, contents: PageContent, options: Options) -> LaidOut:
    page = contents.page
    for picture in _join_strips(contents.pictures):
        if _may_hold_table(picture, page, options):
            from gridwright.readers.pdf.ocr_prefilter import looks_like_rows

            rendered = partial(pdf.render, page.number, area=picture.box)
            signs = _is_captioned(picture, page) + looks_like_rows(rendered, picture.dpi)
            if signs:
                items = _items(pdf, page.number, picture, options, is_expected=signs > 1)
                laid_out = _with_items(laid_out, items, picture.box)
    return laid_out


def read_area_by_ocr(pdf: Pdf, number: int, picture: Picture, options: Options) -> LaidOut:
    from gridwright.readers import scan

    image = pdf.render(number, min(max(picture.dpi, 150), 300), picture.box)
    return scan.read_picture(image, number, picture.box, options)


def _join_strips(pictures: Iterable[Picture]) -> list[Picture]:
    """Printer drivers cut a picture into strips, and draw one after the other."""
    whole: list[Picture] = []
    for picture in pictures:
        if whole and _are_strips(last := whole[-1].box, box := picture.box):
            both = box[0], min(last[1], box[1]), box[2], max(last[3], box[3])
            whole[-1] = Picture(both, max(whole[-1].dpi, picture.dpi))
        else:
            whole.append(picture)
    return whole


def _are_strips(one: Box, other: Box) -> bool:
    blank = max(one[1], other[1]) - min(one[3], other[3])
    return max(abs(one[0] - other[0]), abs(one[2] - other[2]), blank) < _SEAM


def _may_hold_table(picture: Picture, page: Page, options: Options) -> bool:
    """Large and sharp enough to hold rows of text, and not a background to real text."""
    left, top, right, bottom = picture.box
    short, long = sorted((right - left, bottom - top))
    if long < _LONG_SIDE or short < _SHORT_SIDE or picture.dpi < _COARSEST_DPI:
        return False
    if (area := options.area) and (
        area[0] > right or area[2] < left or area[1] > bottom or area[3] < top
    ):
        return False
    return sum(left < w.left < right and top < w.top < bottom for w in page.words) < 5


def _is_captioned(picture: Picture, page: Page) -> bool:
    _, top, _, bottom = picture.box
    near = [word for word in page.words if top - 4 * word.size < word.top < bottom + 2 * word.size]
    return any(
        is_table_caption(f"{a.text} {b.text}") and a.text[0].isupper() for a, b in pairwise(near)
    )


def _items(
    pdf: Pdf, number: int, picture: Picture, options: Options, *, is_expected: bool
) -> list[Item]:
    """The picture's tables, or else why there are none."""
    message = f"page {number} has a picture that may be a table"
    try:
        found = read_area_by_ocr(
            pdf, number, picture, options.updated(with_text=False, with_fields=False)
        ).items
    except MissingExtraError as error:
        return [Finding("unread_picture", "doubt", f"{message}, and {error}")]
    message += ", but OCR found none in it"
    return found or [Finding("unread_picture", "doubt" if is_expected else "note", message)]


def _with_items(laid_out: LaidOut, new: list[Item], box: Box) -> LaidOut:
    items = laid_out.items
    if not found_tables(new):
        return laid_out._replace(items=[*items, *new])
    place = next((i for i, item in enumerate(items) if _is_below(item, box)), len(items))
    return LaidOut(laid_out.number, [*items[:place], *new, *items[place:]])


def _is_below(item: Item, box: Box) -> bool:
    return isinstance(item, FoundTable) and (item.grid.evidence(0).box or box)[1] > box[1]

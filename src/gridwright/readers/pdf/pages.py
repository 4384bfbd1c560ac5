"""One page of a PDF to its items: from the text layer, and by OCR where it has none."""

from gridwright.core.findings import Finding
from gridwright.core.grid import Box
from gridwright.core.items import found_tables
from gridwright.errors import MissingExtraError
from gridwright.layout import LaidOut, lay_out
from gridwright.options import Options
from gridwright.readers.pdf.contents import PageContent
from gridwright.readers.pdf.document import Pdf
from gridwright.readers.pdf.graphics import Picture
from gridwright.readers.pdf.pictures import read_area_by_ocr, with_pictures
from gridwright.readers.pdf.text_layer import is_garbled, levelled

_OCR_DPI = 200
_MODEL_DPI = 150
_STAMP_WORDS = 25  # a scan may carry this many words of real text: a stamp, a page number
_OUTLINED_GLYPHS = 150  # this many small shapes and no text: the letters were saved as outlines


def read_page(pdf: Pdf, number: int, options: Options) -> LaidOut:
    contents = pdf.read(number)
    laid_out = _laid_out(pdf, contents, options)
    return _with_findings(laid_out, *contents.findings())


def _laid_out(pdf: Pdf, contents: PageContent, options: Options) -> LaidOut:
    number = contents.page.number
    if reason := _why_unusable(contents):
        try:
            return _by_ocr(pdf, contents, options)
        except MissingExtraError as error:
            message = f"page {number} was not read: {reason}, and {error}"
            return LaidOut(number, [Finding("unread_page", "doubt", message)])
    laid_out = _from_text(pdf, contents, options)
    return (
        _with_picture_read(laid_out, pdf, contents, options)
        if contents.has_text_layer
        else laid_out
    )


def _with_picture_read(own: LaidOut, pdf: Pdf, contents: PageContent, options: Options) -> LaidOut:
    """A scan's own text has no rules and no bold, so the picture is read where it leaves doubt."""
    is_poor = is_garbled(contents.page)
    if not is_poor and not _doubts(own):
        return own
    message = f"page {own.number} is a scan whose own text is poorly recognised"
    try:
        read = _by_ocr(pdf, contents, options)
        if found_tables(read.items) and "unreadable_script" not in _doubts(read):
            return read
    except MissingExtraError as error:
        message += f", and {error}"
    doubt = Finding("poor_text_layer", "doubt", message)
    return _with_findings(own, doubt) if is_poor and found_tables(own.items) else own


def _doubts(laid_out: LaidOut) -> set[str]:
    findings = [item for item in laid_out.items if isinstance(item, Finding)]
    findings += [finding for table in found_tables(laid_out.items) for finding in table.findings]
    return {finding.kind for finding in findings if finding.needs_review}


def _from_text(pdf: Pdf, contents: PageContent, options: Options) -> LaidOut:
    page = levelled(contents.page, options.area) if contents.has_text_layer else contents.page
    laid_out = with_pictures(lay_out(page, options), pdf, contents, options)
    if options.table_model or options.vision_url:
        from gridwright.readers import scan

        picture = pdf.render(page.number, _MODEL_DPI)
        return scan.with_models(laid_out, contents.page, picture, options)
    return laid_out


def _by_ocr(pdf: Pdf, contents: PageContent, options: Options) -> LaidOut:
    page, pictures = contents.page, contents.pictures
    dpi = max(pictures, key=lambda picture: _area(picture.box)).dpi if pictures else _OCR_DPI
    return read_area_by_ocr(
        pdf, page.number, Picture((0, 0, page.width, page.height), dpi), options
    )


def _with_findings(laid_out: LaidOut, *findings: Finding) -> LaidOut:
    return laid_out._replace(items=[*laid_out.items, *findings])


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _why_unusable(contents: PageContent) -> str:
    page = contents.page
    if contents.unreadable > 0.5:
        return "its fonts do not say which letters their glyphs are"
    if len(page.words) <= _STAMP_WORDS:
        pictured = sum(_area(picture.box) for picture in contents.pictures) / (
            page.width * page.height
        )
        if pictured > (0.6 if page.words else 0.1):
            return "it is a picture with no text layer"
        if sum(_area(box) < 400 for box in page.drawings) > _OUTLINED_GLYPHS + 20 * len(page.words):
            return "its text is drawn as outlines"
    return ""

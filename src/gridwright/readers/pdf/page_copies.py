"""What PDFium reads only from a copy of a page: its form fields, and its unit of length."""

import io
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from ctypes import byref, cast, create_string_buffer
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from gridwright.readers.pdf.check_marks import CheckMark
from gridwright.readers.pdf.geometry import display_matrix, transform_boxes

_TYPED = pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT
_STRIKING = pdfium.FPDF_ANNOT_STRIKEOUT, pdfium.FPDF_ANNOT_LINE
_NOT_SHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_USER_UNIT = re.compile(rb"/UserUnit\s*\+?(\d+\.?\d*|\.\d+)(?![\d.]|\s+\d+\s+R)")
_LARGEST_UNIT = 75_000  # points


@contextmanager
def as_displayed(page: Any, index: int, unit: float) -> Iterator[Any]:
    """The page, or a copy that is measured in points and has its fields and edits drawn on top."""
    is_edited = any(list(map(_changes_text, _annotations(page))))
    if not is_edited and unit == 1:
        yield page
        return
    # Rendering gives their looks to the fields that leave those to the viewer.
    page.render(scale=1 / max(*page.get_size(), 1)).close()
    # Flattening forgets what a page inherits, such as its size and fonts. A copy inherits nothing.
    with _copy_of(page, index) as copy:
        with closing(copy[0]) as draft:
            _flatten(draft)
            if unit != 1:
                _scale(draft, unit)
        yield copy[0]


def user_unit(page: Any, index: int) -> float:
    """In points. PDFium has no call for it, but writes it plainly into a copy of the page."""
    with _copy_of(page, index) as copy:
        copy.save(saved := io.BytesIO())
    found = _USER_UNIT.search(saved.getvalue())
    return float(found[1]) if found and 0 < float(found[1]) <= _LARGEST_UNIT else 1.0


def check_boxes(page: Any, unit: float) -> list[CheckMark]:
    """Radio buttons too. Only these fields have a state, and it is "Off" where they are clear."""
    found = []
    for annotation in filter(_is_field, _annotations(page)):
        if (state := _state(annotation)) and not pdfium.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
            pdfium.FPDFAnnot_GetRect(annotation, byref(rect := pdfium.FS_RECTF()))
            box = np.array([[rect.left], [rect.top], [rect.right], [rect.bottom]])
            box = unit * transform_boxes(box, display_matrix(page))
            found.append(CheckMark("☐" if state == "Off" else "☒", tuple(box[:, 0].tolist())))
    return found


def _state(annotation: Any) -> str:
    text = create_string_buffer(512)
    pdfium.FPDFAnnot_GetStringValue(
        annotation, b"AS", cast(text, pdfium.FPDF_WIDESTRING), len(text)
    )
    return text.raw.decode("utf-16-le", "replace").rstrip("\0")


@contextmanager
def _copy_of(page: Any, index: int) -> Iterator[Any]:
    with closing(pypdfium2.PdfDocument.new()) as copy:
        copy.import_pages(page.pdf, [index])
        yield copy


def _flatten(page: Any) -> None:
    for number, is_kept in reversed(list(enumerate(map(_changes_text, _annotations(page))))):
        if not is_kept:  # a highlight would pass for shading, and a stamp for text
            pdfium.FPDFPage_RemoveAnnot(page, number)
    pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)


def _scale(page: Any, factor: float) -> None:
    box = [factor * edge for edge in page.get_bbox()]
    pdfium.FPDFPage_TransFormWithClip(page, pdfium.FS_MATRIX(factor, 0, 0, factor, 0, 0), None)
    page.set_mediabox(*box)
    page.set_cropbox(*box)


def _annotations(page: Any) -> Iterator[Any]:
    """Each is open until the next is asked for."""
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, number)
        try:
            yield annotation
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _changes_text(annotation: Any) -> bool:
    """Whether it adds text, strikes some out, or covers some with a filled box."""
    kind = pdfium.FPDFAnnot_GetSubtype(annotation)
    is_cover = kind == pdfium.FPDF_ANNOT_SQUARE and pdfium.FPDFAnnot_HasKey(annotation, b"IC")
    return bool(is_cover) or kind in (*_TYPED, *_STRIKING)


def _is_field(annotation: Any) -> bool:
    return pdfium.FPDFAnnot_GetSubtype(annotation) in _TYPED

"""What is typed into a form's fields or onto a page, which is no part of the page's content."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

_TYPED = pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT


@contextmanager
def flatten_fields(page: Any, index: int) -> Iterator[Any]:
    """The page, or a copy that has its fields drawn on top as a viewer shows them."""
    if not any(_are_fields(page)):
        yield page
        return
    # Rendering gives their looks to the fields that leave those to the viewer.
    page.render(scale=1 / max(*page.get_size(), 1)).close()
    # Flattening forgets what a page inherits, such as its size and fonts. A copy inherits nothing.
    with closing(pypdfium2.PdfDocument.new()) as copy:
        copy.import_pages(page.pdf, [index])
        with closing(copy[0]) as draft:
            _flatten(draft)
        yield copy[0]


def _flatten(page: Any) -> None:
    for number, is_field in reversed(list(enumerate(_are_fields(page)))):
        if not is_field:  # a highlight would pass for shading, and a stamp for text
            pdfium.FPDFPage_RemoveAnnot(page, number)
    pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)


def _are_fields(page: Any) -> Iterator[bool]:
    """For each of its annotations."""
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, number)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        pdfium.FPDFPage_CloseAnnot(annotation)
        yield kind in _TYPED

"""An open PDF. This is the only way to PDFium, and each method holds its lock."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from gridwright.core.content import Content
from gridwright.core.findings import Finding, counted
from gridwright.core.grid import Box
from gridwright.errors import FormatError, OptionError, PasswordError
from gridwright.options import Options
from gridwright.readers.pdf.contents import PageContent
from gridwright.readers.pdf.geometry import FARTHEST
from gridwright.readers.pdf.layers import in_hidden_layers
from gridwright.readers.pdf.page_copies import as_displayed, check_boxes, user_unit
from gridwright.readers.pdf.pdfium_ffi import LOCK
from gridwright.readers.pdf.raw_file import damaged_streams, rare_keys
from gridwright.readers.pdf.tags import content_ids_to_cells

if TYPE_CHECKING:
    from PIL.Image import Image

_PAGES_PER_OPENING = 100  # PDFium keeps what it has parsed until the document is closed


class Pdf:
    def __init__(self, content: Content, options: Options) -> None:
        self._content, self._options = content, options
        self.name = content.name or "the PDF"
        self._pages_read = 0
        self._number = 0  # of the loaded page
        self._holder = ExitStack()  # which closes it
        with LOCK:
            self._document = self._open()
            self.page_count = len(self._document)
            self._is_tagged = self._document.is_tagged()
        self._rare_keys = rare_keys(content.data, options.limits)

    def check_whole(self) -> Iterator[Finding]:
        """PDFium repairs what it can of a damaged file, and would not say that it had."""
        data = self._content.data
        with LOCK:
            is_repaired = not pdfium.FPDF_DocumentHasValidCrossReferenceTable(self._document)
            is_encrypted = pdfium.FPDF_GetSecurityHandlerRevision(self._document) != -1
        if is_repaired and b"%%EOF" not in data.rstrip(b"\0")[-4096:]:
            raise FormatError(f"{self.name} is a truncated PDF: its end is missing")
        if not is_encrypted and (count := damaged_streams(data, self._options.limits)):
            message = (
                f"{self.name} is damaged: text may be missing or wrong on {counted(count, 'page')}"
            )
            yield Finding("damaged_file", "error", message)

    def close(self) -> None:
        with LOCK:
            self._holder.close()
            self._document.close()

    def _open(self) -> Any:
        password = self._options.password
        try:
            return pypdfium2.PdfDocument(self._content.data, password=password)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_PASSWORD:
                remedy = "the password is wrong" if password else "pass --password or password="
                raise PasswordError(f"{self.name} is encrypted: {remedy}") from None
            if error.err_code == pdfium.FPDF_ERR_SECURITY:
                raise PasswordError(f"{self.name} is encrypted by an unsupported method") from None
            raise FormatError(f"{self.name} is a damaged or truncated PDF") from None

    @contextmanager
    def _loaded(self, number: int) -> Iterator[Any]:
        """A page stays loaded until the next is, so that its pictures are quick to draw."""
        if not 1 <= number <= self.page_count:
            pages = counted(self.page_count, "page")
            raise OptionError(f"{self.name} has {pages}, so there is no page {number}")
        with LOCK, np.errstate(all="ignore"):  # a file may hold any number
            try:
                if number != self._number:
                    self._load(number)
                yield self._page
            except pypdfium2.PdfiumError:
                raise FormatError(f"{self.name} is damaged: page {number} is unreadable") from None

    def _load(self, number: int) -> None:
        self._number = 0
        self._holder.close()
        self._pages_read += 1
        if self._pages_read % _PAGES_PER_OPENING == 0:
            self._document.close()
            self._document = self._open()
        self._original = page = self._holder.enter_context(closing(self._document[number - 1]))
        if not all(abs(edge) < FARTHEST for edge in page.get_bbox()) or 0 in page.get_size():
            raise FormatError(f"{self.name} is damaged: page {number} has no usable size")
        self._unit = user_unit(page, number - 1) if b"/UserUnit" in self._rare_keys else 1
        self._page = self._holder.enter_context(as_displayed(page, number - 1, self._unit))
        self._number = number

    def read(self, number: int) -> PageContent:
        with self._loaded(number) as page:
            hidden = np.empty(0, np.intp)
            if self._options.visibility == "visible" and b"/OCG" in self._rare_keys:
                # A copy has the objects in their places, but no layers.
                hidden = in_hidden_layers(self._original, self._options.limits)
            cells = content_ids_to_cells(page.raw) if self._is_tagged else {}
            fields = [] if page is self._original else check_boxes(self._original, self._unit)
            return PageContent(page, number, hidden, cells, fields, self._options)

    def render(self, number: int, dpi: float, area: Box | None = None) -> Image:
        scale = dpi / 72
        with self._loaded(number) as page:
            width, height = page.get_size()
            left, top, right, bottom = area or (0, 0, width, height)
            self._options.limits.check("pixels", (right - left) * (bottom - top) * scale**2)
            margins = left, height - bottom, width - right, top
            with closing(page.render(scale=scale, crop=margins, rev_byteorder=True)) as bitmap:
                picture: Image = bitmap.to_pil().convert("RGB")  # a copy, which outlives the bitmap
        return picture

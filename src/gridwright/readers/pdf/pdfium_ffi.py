"""PDFium's functions, called for all of a page's characters or objects at once.

Checking and converting the arguments of a foreign call takes twice as long as making it, so these
functions are bound with no argument types. An `int` then travels as a C `int`: an address must be
passed through `pointers`, and an `unsigned long` through `longs`. A test holds every call to the
types that PDFium declares. PDFium is not thread-safe, so every use of it holds `LOCK`.
"""

import ctypes
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from ctypes import c_double, c_float, c_int, c_size_t, c_uint, c_ulong, c_void_p
from functools import cache
from itertools import chain, islice, repeat, starmap
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

LOCK = threading.RLock()

Pointers = NDArray[np.object_]

pointer: Any = c_void_p.from_param

# Room for the results of so many calls, in slots of four bytes. The pointers into it are made once.
_CALLS, _SLOTS = 512, 8
_buffer = (c_uint * _SLOTS * _CALLS)()


@cache
def _pointers_to(slot: int) -> list[Any]:
    return [ctypes.byref(_buffer, 4 * (call * _SLOTS + slot)) for call in range(_CALLS)]


def address(typed_pointer: Any) -> int:
    return ctypes.cast(typed_pointer, c_void_p).value or 0


def pointers(addresses: NDArray[Any]) -> Pointers:
    return np.fromiter(map(pointer, addresses.tolist()), object, len(addresses))


def longs(numbers: NDArray[Any]) -> NDArray[np.object_]:
    return np.fromiter(map(c_ulong.from_param, numbers.tolist()), object, len(numbers))


class PdfiumCall:
    """Each argument is an array with a value for each call, or else one value for them all."""

    def __init__(self, name: str, result: Any = c_int) -> None:
        self.declared = getattr(pdfium, name)
        self.once: Any = ctypes.PYFUNCTYPE(result)(address(self.declared))
        self._result = np.dtype(result)

    def __call__(self, *arguments: Any) -> NDArray[Any]:
        return np.fromiter(self._calls(arguments), self._result)

    def _calls(self, arguments: Iterable[Any], *outputs: Iterable[Any]) -> Iterator[Any]:
        columns = [a.tolist() if isinstance(a, np.ndarray) else repeat(a) for a in arguments]
        return starmap(self.once, zip(*columns, *outputs, strict=False))


class PdfiumGetter(PdfiumCall):
    """A function that writes `count` numbers through its last argument, or through one each.

    The result has a row for each number. A call that fails leaves zeros.
    """

    def __init__(self, name: str, kind: Any, count: int, *, is_struct: bool = False) -> None:
        super().__init__(name)
        slots = ctypes.sizeof(kind) // 4
        self._outputs = [_pointers_to(i * slots) for i in range(1 if is_struct else count)]
        self._written = np.frombuffer(memoryview(_buffer), kind).reshape(_CALLS, -1)[:, :count].T

    def __call__(self, *arguments: Any) -> NDArray[Any]:
        calls = self._calls(arguments, *(chain.from_iterable(repeat(p)) for p in self._outputs))
        results = np.empty((len(self._written), len(arguments[-1])), self._written.dtype)
        for start in range(0, results.shape[1], _CALLS):
            part = results[:, start : start + _CALLS]
            ctypes.memset(_buffer, 0, 4 * _SLOTS * part.shape[1])
            deque(islice(calls, _CALLS), 0)
            part[:] = self._written[:, : part.shape[1]]
        return results.astype(float if results.dtype.kind == "f" else np.int64)


page_text = PdfiumCall("FPDFText_GetText")
char_code = PdfiumCall("FPDFText_GetUnicode", c_uint)
char_box = PdfiumGetter("FPDFText_GetLooseCharBox", c_float, 4, is_struct=True)
char_ink_box = PdfiumGetter("FPDFText_GetCharBox", c_double, 4)
char_origin = PdfiumGetter("FPDFText_GetCharOrigin", c_double, 2)
char_matrix = PdfiumGetter("FPDFText_GetMatrix", c_float, 6, is_struct=True)
char_font_size = PdfiumCall("FPDFText_GetFontSize", c_double)
char_object = PdfiumCall("FPDFText_GetTextObject", c_size_t)
char_is_unmapped = PdfiumCall("FPDFText_HasUnicodeMapError")
text_mode = PdfiumCall("FPDFTextObj_GetTextRenderMode")
text_font = PdfiumCall("FPDFTextObj_GetFont", c_size_t)
font_name = PdfiumCall("FPDFFont_GetBaseFontName", c_size_t)
font_flags = PdfiumCall("FPDFFont_GetFlags")

page_object = PdfiumCall("FPDFPage_GetObject", c_size_t)
form_size = PdfiumCall("FPDFFormObj_CountObjects")
form_object = PdfiumCall("FPDFFormObj_GetObject", c_size_t)
object_type = PdfiumCall("FPDFPageObj_GetType")
object_bounds = PdfiumGetter("FPDFPageObj_GetBounds", c_float, 4)
object_matrix = PdfiumGetter("FPDFPageObj_GetMatrix", c_float, 6, is_struct=True)
object_is_see_through = PdfiumCall("FPDFPageObj_HasTransparency")
object_activate = PdfiumCall("FPDFPageObj_SetIsActive")
object_transform = PdfiumCall("FPDFPageObj_TransformF")
image_size = PdfiumGetter("FPDFImageObj_GetImagePixelSize", c_uint, 2)
fill_colour = PdfiumGetter("FPDFPageObj_GetFillColor", c_uint, 4)
stroke_colour = PdfiumGetter("FPDFPageObj_GetStrokeColor", c_uint, 4)
stroke_width = PdfiumGetter("FPDFPageObj_GetStrokeWidth", c_float, 1)

path_mode = PdfiumGetter("FPDFPath_GetDrawMode", c_int, 2)
path_size = PdfiumCall("FPDFPath_CountSegments")
path_segment = PdfiumCall("FPDFPath_GetPathSegment", c_size_t)
segment_point = PdfiumGetter("FPDFPathSegment_GetPoint", c_float, 2)
segment_type = PdfiumCall("FPDFPathSegment_GetType")

object_clip = PdfiumCall("FPDFPageObj_GetClipPath", c_size_t)
clip_paths = PdfiumCall("FPDFClipPath_CountPaths")
clip_path_size = PdfiumCall("FPDFClipPath_CountPathSegments")
clip_segment = PdfiumCall("FPDFClipPath_GetPathSegment", c_size_t)

mark_count = PdfiumCall("FPDFPageObj_CountMarks")
object_mark = PdfiumCall("FPDFPageObj_GetMark", c_size_t)
mark_name = PdfiumCall("FPDFPageObjMark_GetName")
content_id = PdfiumCall("FPDFPageObj_GetMarkedContentID")

element_type = PdfiumCall("FPDF_StructElement_GetType", c_ulong)
element_size = PdfiumCall("FPDF_StructElement_CountChildren")
element_child = PdfiumCall("FPDF_StructElement_GetChildAtIndex", c_size_t)
element_content_id = PdfiumCall("FPDF_StructElement_GetChildMarkedContentID")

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
_CALLS, _SLOTS = 512, 6
_room = (c_uint * _SLOTS * _CALLS)()


@cache
def _pointers_to(slot: int) -> list[Any]:
    return [ctypes.byref(_room, 4 * (call * _SLOTS + slot)) for call in range(_CALLS)]


def address(typed_pointer: Any) -> int:
    return ctypes.cast(typed_pointer, c_void_p).value or 0


def pointers(addresses: NDArray[Any]) -> Pointers:
    return np.fromiter(map(pointer, addresses.tolist()), object, len(addresses))


def longs(numbers: NDArray[Any]) -> NDArray[np.object_]:
    return np.fromiter(map(c_ulong.from_param, numbers.tolist()), object, len(numbers))


class Function:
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


class Getter(Function):
    """A function that writes `count` numbers through its last argument, or through one each.

    The result has a row for each number. A call that fails leaves zeros.
    """

    def __init__(self, name: str, kind: Any, count: int, *, is_struct: bool = False) -> None:
        super().__init__(name)
        slots = ctypes.sizeof(kind) // 4
        self._outputs = [_pointers_to(i * slots) for i in range(1 if is_struct else count)]
        self._written = np.frombuffer(memoryview(_room), kind).reshape(_CALLS, -1)[:, :count].T

    def __call__(self, *arguments: Any) -> NDArray[Any]:
        calls = self._calls(arguments, *(chain.from_iterable(repeat(p)) for p in self._outputs))
        results = np.empty((len(self._written), len(arguments[-1])), self._written.dtype)
        for start in range(0, results.shape[1], _CALLS):
            part = results[:, start : start + _CALLS]
            ctypes.memset(_room, 0, ctypes.sizeof(_room))
            deque(islice(calls, _CALLS), 0)
            part[:] = self._written[:, : part.shape[1]]
        return results.astype(float if results.dtype.kind == "f" else np.int64)


page_text = Function("FPDFText_GetText")
char_code = Function("FPDFText_GetUnicode", c_uint)
char_box = Getter("FPDFText_GetLooseCharBox", c_float, 4, is_struct=True)
char_origin = Getter("FPDFText_GetCharOrigin", c_double, 2)
char_matrix = Getter("FPDFText_GetMatrix", c_float, 6, is_struct=True)
char_font_size = Function("FPDFText_GetFontSize", c_double)
char_object = Function("FPDFText_GetTextObject", c_size_t)
char_is_unmapped = Function("FPDFText_HasUnicodeMapError")
text_font = Function("FPDFTextObj_GetFont", c_size_t)
font_name = Function("FPDFFont_GetBaseFontName", c_size_t)
font_flags = Function("FPDFFont_GetFlags")

page_object = Function("FPDFPage_GetObject", c_size_t)
form_size = Function("FPDFFormObj_CountObjects")
form_object = Function("FPDFFormObj_GetObject", c_size_t)
object_type = Function("FPDFPageObj_GetType")
object_bounds = Getter("FPDFPageObj_GetBounds", c_float, 4)
object_matrix = Getter("FPDFPageObj_GetMatrix", c_float, 6, is_struct=True)
object_is_see_through = Function("FPDFPageObj_HasTransparency")
object_activate = Function("FPDFPageObj_SetIsActive")
object_transform = Function("FPDFPageObj_TransformF")
image_size = Getter("FPDFImageObj_GetImagePixelSize", c_uint, 2)
fill_colour = Getter("FPDFPageObj_GetFillColor", c_uint, 4)
stroke_colour = Getter("FPDFPageObj_GetStrokeColor", c_uint, 4)
stroke_width = Getter("FPDFPageObj_GetStrokeWidth", c_float, 1)

path_mode = Getter("FPDFPath_GetDrawMode", c_int, 2)
path_size = Function("FPDFPath_CountSegments")
path_segment = Function("FPDFPath_GetPathSegment", c_size_t)
segment_point = Getter("FPDFPathSegment_GetPoint", c_float, 2)
segment_type = Function("FPDFPathSegment_GetType")

object_clip = Function("FPDFPageObj_GetClipPath", c_size_t)
clip_paths = Function("FPDFClipPath_CountPaths")
clip_path_size = Function("FPDFClipPath_CountPathSegments")
clip_segment = Function("FPDFClipPath_GetPathSegment", c_size_t)

mark_count = Function("FPDFPageObj_CountMarks")
object_mark = Function("FPDFPageObj_GetMark", c_size_t)
mark_name = Function("FPDFPageObjMark_GetName")
content_id = Function("FPDFPageObj_GetMarkedContentID")

element_type = Function("FPDF_StructElement_GetType", c_ulong)
element_size = Function("FPDF_StructElement_CountChildren")
element_child = Function("FPDF_StructElement_GetChildAtIndex", c_size_t)
element_content_id = Function("FPDF_StructElement_GetChildMarkedContentID")

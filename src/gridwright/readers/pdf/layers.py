"""The objects in hidden layers. PDFium does not name them, so each layer is drawn alone."""

from ctypes import byref, c_ulong, cast, create_string_buffer, string_at
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from gridwright.core.limits import Limits
from gridwright.layout.arrays import expand_groups
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.geometry import Boxes, Indices, intersection, thickness
from gridwright.readers.pdf.objects import FORM, PATH, TEXT, PageObjects, page_objects
from gridwright.readers.pdf.unseen import PageCrop

_LAYER_MARK = "OC\0".encode("utf-16-le")  # for "optional content"
_MOST_LAYERS = 200  # beyond this the paths are a map or a plan, and only the text matters
_SAMPLE, _TEXT_PIXELS = 10, 300  # texts of a layer that are drawn apart, and how long


def in_hidden_layers(page: Any, limits: Limits) -> Indices:
    """The places of such text and paths."""
    objects, hidden = page_objects(page, limits), []
    layers, boxes = _layers(objects), intersection(objects.bounds(), objects.clips)
    is_asked = (layers != 0) & np.isin(objects.kinds, (TEXT, PATH)) & (thickness(boxes) > 0)
    if len(set(layers[is_asked].tolist())) > _MOST_LAYERS:
        is_asked &= objects.kinds == TEXT
    with objects.drawn(np.flatnonzero(objects.kinds != FORM), is_on=False):
        for layer in set(layers[is_asked].tolist()):
            places = np.flatnonzero(is_asked & (layers == layer))
            with objects.drawn(places, is_on=True):
                if _is_hidden(page, objects.take(places), boxes[:, places]):
                    hidden += places.tolist()
    return np.array(hidden, np.intp)


def _is_hidden(page: Any, layer: PageObjects, boxes: Boxes) -> bool:
    """Of the only layer that is switched on. The spot of its first object is the quickest look."""
    if PageCrop(page, boxes[:, :1]).drawn().any() or PageCrop(page, boxes).drawn().any():
        return False
    # A scan's text leaves no ink in any layer, and neither does a font that this system lacks.
    texts = layer.addresses[layer.kinds == TEXT][:_SAMPLE].tolist()
    return not texts or any(_has_ink(page, text) for text in texts)


def _has_ink(page: Any, address: int) -> bool:
    """Of a text that is drawn apart from the page and its layers."""
    left, bottom, right, top = pdfium_ffi.object_bounds(pdfium_ffi.pointers(np.array([address])))[
        :, 0
    ]
    handle = cast(address, pdfium.FPDF_PAGEOBJECT)
    scale = _TEXT_PIXELS / max(right - left, top - bottom)
    if not (bitmap := pdfium.FPDFTextObj_GetRenderedBitmap(page.pdf, page, handle, scale)):
        return False
    size = pdfium.FPDFBitmap_GetStride(bitmap) * pdfium.FPDFBitmap_GetHeight(bitmap)
    pixels = string_at(pdfium.FPDFBitmap_GetBuffer(bitmap), size)
    pdfium.FPDFBitmap_Destroy(bitmap)
    return pixels.count(0) < len(pixels)


def _layers(objects: PageObjects) -> NDArray[np.uintp]:
    """Each one's innermost layer mark, or else its form, since a form may name a layer too."""
    owner, number = expand_groups(pdfium_ffi.mark_count(objects.pointers))
    marks = pdfium_ffi.object_mark(objects.pointers[owner], pdfium_ffi.longs(number))
    is_layer = np.isin(marks, [mark for mark in set(marks.tolist()) if _is_layer(mark)])
    layers = objects.forms.copy()
    layers[owner[is_layer]] = marks[is_layer]
    return layers


def _is_layer(mark: int) -> bool:
    name = create_string_buffer(len(_LAYER_MARK))
    pdfium_ffi.mark_name.once(pdfium_ffi.pointer(mark), name, c_ulong(len(name)), byref(c_ulong()))
    return name.raw == _LAYER_MARK

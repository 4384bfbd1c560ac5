"""What a page holds and a viewer does not show: hidden layers, and text that was painted over.

PDFium does not say what shows, so the part in question is drawn with and without some objects.
"""

from contextlib import closing
from ctypes import byref, c_ulong, cast, create_string_buffer, string_at
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from gridwright.core.limits import Limits
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.characters import Characters
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Indices,
    expand_groups,
    intersection,
    thickness,
)
from gridwright.readers.pdf.graphics import Graphics
from gridwright.readers.pdf.objects import FORM, PATH, TEXT, PageObjects, page_objects

_LAYER_MARK = "OC\0".encode("utf-16-le")  # for "optional content"
_MOST_LAYERS = 200  # beyond this the paths are a map or a plan, and only the text matters
_SAMPLE, _TEXT_PIXELS = 10, 300  # texts of a layer that are drawn apart, and how long
_MOST_PAIRS = 20_000_000  # of fills and texts; beyond this the fills are a picture
_SCALE, _MOST_PIXELS = 2, 2400  # pixels to the point, and along the page's longer side
_LEGIBLE = 0.2  # of a character's ink


def in_hidden_layers(page: Any, limits: Limits) -> Indices:
    """The places of such text and paths."""
    objects, hidden = page_objects(page, limits), []
    layers, boxes = _layers(objects), intersection(objects.bounds(), objects.clips)
    is_asked = (layers != 0) & np.isin(objects.kinds, (TEXT, PATH)) & (thickness(boxes) > 0)
    if len(set(layers[is_asked].tolist())) > _MOST_LAYERS:
        is_asked &= objects.kinds == TEXT
    pdfium_ffi.object_activate(objects.pointers[objects.kinds != FORM], False)
    for layer in set(layers[is_asked].tolist()):
        places = np.flatnonzero(is_asked & (layers == layer))
        pdfium_ffi.object_activate(objects.pointers[places], True)
        if _is_hidden(page, objects.take(places), boxes[:, places]):
            hidden += places.tolist()
        pdfium_ffi.object_activate(objects.pointers[places], False)
    pdfium_ffi.object_activate(objects.pointers, True)
    return np.array(hidden, np.intp)


def _is_hidden(page: Any, layer: PageObjects, boxes: Boxes) -> bool:
    """Of the only layer that is switched on. The spot of its first object is the quickest look."""
    if _Crop(page, boxes[:, :1]).drawn().any() or _Crop(page, boxes).drawn().any():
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


def are_painted_over(
    characters: Characters, page: Any, objects: PageObjects, drawn: Graphics
) -> Flags:
    """Only what would show without the fills over it counts, which the text of a scan would not."""
    texts, covers = _texts_under_fills(objects, drawn.fill_boxes, drawn.fill_places)
    is_gone = np.zeros(len(characters.indices), bool)
    if len(texts) and (is_asked := np.isin(objects.places_of(characters), texts)).any():
        view = _Crop(page, characters.boxes[:, is_asked])
        if not (ink := view.ink_of(objects, texts)).all():
            with objects.switched_off(covers):
                is_gone[is_asked] = ink < _LEGIBLE * view.ink_of(objects, texts)
    return is_gone


def _texts_under_fills(
    objects: PageObjects, fills: Boxes, places: Indices
) -> tuple[Indices, Indices]:
    """The texts whose middle line an opaque fill is later drawn across, and those fills."""
    texts = np.flatnonzero(objects.kinds[: places.max(initial=0)] == TEXT)
    if not 0 < len(texts) * len(places) < _MOST_PAIRS:
        return texts[:0], places[:0]
    boxes = objects.take(texts).bounds()
    near, far = boxes[:2] + thickness(boxes) / 2, boxes[2:] - thickness(boxes) / 2
    left, top, right, bottom = fills[:, :, None]
    is_over = (left < far[0]) & (near[0] < right) & (top < far[1]) & (near[1] < bottom)
    is_over &= places[:, None] > texts
    is_cover = is_over.any(1)
    is_cover[is_cover] = pdfium_ffi.object_is_see_through(objects.pointers[places[is_cover]]) == 0
    return texts[is_over[is_cover].any(0)], places[is_cover]


class _Crop:
    """The part of a page that holds some boxes."""

    def __init__(self, page: Any, boxes: Boxes) -> None:
        width, height = page.get_size()
        self._page, self._scale = page, min(_SCALE, _MOST_PIXELS / max(width, height))
        size = np.array([[width], [height]] * 2) * self._scale
        pixels = (boxes * self._scale).clip(0, size)
        near, far = np.floor(pixels[:2].min(1)) - 2, np.ceil(pixels[2:].max(1)) + 2
        self._margins = np.array([near[0], size[1, 0] - far[1], size[0, 0] - far[0], near[1]])
        inset = (pixels[2] - pixels[0]) * [[0.25], [0], [-0.25], [0]]  # clear of its neighbours
        self._boxes = (pixels + inset - np.tile(near, 2)[:, None]).astype(int)

    def drawn(self, paper: tuple[int, ...] = (0, 0, 0, 0)) -> NDArray[np.uint8]:
        crop = (self._margins / self._scale).tolist()
        settings = {"crop": crop, "fill_color": paper, "draw_annots": False}
        with closing(self._page.render(scale=self._scale, **settings)) as bitmap:
            return np.array(bitmap.to_numpy())

    def ink_of(self, objects: PageObjects, places: Indices) -> Indices:
        """How many pixels those objects change in each box."""
        with objects.switched_off(places):
            without = self.drawn(paper=(255,) * 4)
        changed = self.drawn(paper=(255,) * 4) != without
        boxes = self._boxes.T.tolist()
        return np.array([np.count_nonzero(changed[y0:y1, x0 : x1 + 1]) for x0, y0, x1, y1 in boxes])

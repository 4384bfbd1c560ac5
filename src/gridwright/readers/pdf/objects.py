"""What a page draws, in painting order and with its forms opened."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from ctypes import byref
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from gridwright.core.limits import Limits
from gridwright.layout.arrays import expand_groups
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.geometry import (
    Boxes,
    Indices,
    Matrices,
    bounding_boxes,
    compose,
    concatenated,
    display_matrix,
    transform_boxes,
    transform_points,
)

TEXT, PATH = pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_PATH
IMAGE, FORM = pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM

_HALF_TURN = byref(pdfium.FS_MATRIX(-1, 0, 0, -1, 0, 0))  # two of them undo each other exactly
_NARROWER = np.maximum, np.maximum, np.minimum, np.minimum  # for each edge of a box


class PageObjects(NamedTuple):
    """An object's place is its index here. A form is a group of objects, and not one to fill in."""

    addresses: NDArray[np.uintp]
    pointers: pdfium_ffi.Pointers
    kinds: NDArray[np.intc]
    forms: NDArray[np.uintp]  # the address of the one that holds each, or 0
    to_page: Matrices  # from the space of that form
    clips: Boxes  # nothing of it shows outside this

    def take(self, chosen: Indices) -> "PageObjects":
        fields: Iterable[Any] = self
        return PageObjects(*(field.take(chosen, -1) for field in fields))

    def places_of(self, addresses: NDArray[np.uintp]) -> Indices:
        order = self.addresses.argsort()
        return order.take(self.addresses[order].searchsorted(addresses), mode="clip")

    @contextmanager
    def drawn(self, places: Indices, *, is_on: bool) -> Iterator[None]:
        """Meanwhile PDFium draws them, or does not; and afterwards the reverse."""
        pdfium_ffi.object_activate(self.pointers[places], is_on)
        try:
            yield
        finally:
            pdfium_ffi.object_activate(self.pointers[places], not is_on)

    @contextmanager
    def switched_off(self, places: Indices) -> Iterator[None]:
        """Meanwhile they are of no kind, and PDFium neither draws nor reads them."""
        kinds, self.kinds[places] = self.kinds[places], pdfium.FPDF_PAGEOBJ_UNKNOWN
        # PDFium skips a text that repeats one in the same spot, even if that one is switched off.
        texts = self.pointers[list(set(places[kinds == TEXT].tolist()))]
        pdfium_ffi.object_transform(texts, _HALF_TURN)
        try:
            with self.drawn(places, is_on=False):
                yield
        finally:
            pdfium_ffi.object_transform(texts, _HALF_TURN)
            self.kinds[places] = kinds

    def bounds(self) -> Boxes:
        return transform_boxes(pdfium_ffi.object_bounds(self.pointers), self.to_page)

    def own_to_page(self) -> Matrices:
        return compose(pdfium_ffi.object_matrix(self.pointers), self.to_page)


def page_objects(page: Any, limits: Limits) -> PageObjects:
    count = pdfium.FPDFPage_CountObjects(page)
    addresses = pdfium_ffi.page_object(page.raw, np.arange(count))
    sheet = np.array([0, 0, *page.get_size()], float)[:, None]
    within = np.zeros_like(addresses), display_matrix(page).repeat(count, 1), sheet.repeat(count, 1)
    return _expand_forms(addresses, within, limits)[0]


def _expand_forms(
    addresses: NDArray[np.uintp], within: tuple[Any, Matrices, Boxes], limits: Limits
) -> tuple[PageObjects, Indices]:
    """Those objects and what their forms hold, and which of those given each one came from."""
    pointers = pdfium_ffi.pointers(addresses)
    outer = PageObjects(addresses, pointers, pdfium_ffi.object_type(pointers), *within)
    _narrow_clips(outer, limits)
    sources, is_form = np.arange(len(addresses)), outer.kinds == FORM
    if not is_form.any():
        return outer, sources
    forms = outer.take(sources[is_form])
    form, number = expand_groups(pdfium_ffi.form_size(forms.pointers))
    held = pdfium_ffi.form_object(forms.pointers[form], pdfium_ffi.longs(number))
    within = forms.addresses[form], forms.own_to_page()[:, form], forms.clips[:, form]
    inner, inner_sources = _expand_forms(held, within, limits)
    sources = np.concatenate([sources, sources[is_form][form[inner_sources]]])
    order = sources.argsort(kind="stable")
    return PageObjects(*concatenated([outer, inner])).take(order), sources[order]


def _narrow_clips(objects: PageObjects, limits: Limits) -> None:
    """An object has any number of clipping paths, and shares them with its neighbours."""
    clips = pdfium_ffi.pointers(pdfium_ffi.object_clip(objects.pointers))
    owner, path = expand_groups(np.maximum(pdfium_ffi.clip_paths(clips), 0))
    if not len(owner):
        return
    first_points = pdfium_ffi.clip_segment(clips[owner], path, 0)
    owner, path, first_points = (each[first_points != 0] for each in (owner, path, first_points))
    _, distinct, which = np.unique(first_points, return_index=True, return_inverse=True)
    sizes = pdfium_ffi.clip_path_size(clips[owner[distinct]], path[distinct])
    limits.check("page_rules", sizes.sum())
    group, place = expand_groups(sizes)
    item = distinct[group]
    segments = pdfium_ffi.pointers(pdfium_ffi.clip_segment(clips[owner[item]], path[item], place))
    points = transform_points(pdfium_ffi.segment_point(segments), objects.to_page[:, owner[item]])
    boxes = bounding_boxes(points, np.flatnonzero(place == 0))[:, which]
    for edges, narrow, own in zip(objects.clips, _NARROWER, boxes, strict=True):
        narrow.at(edges, owner, own)

"""What a page draws, in painting order and with its forms opened."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from gridwright.grid import Box
from gridwright.limits import Limits
from gridwright.readers.pdf import calls
from gridwright.readers.pdf.geometry import (
    Boxes,
    Indices,
    Matrices,
    around,
    chained,
    joined,
    moved_boxes,
    moved_points,
    spread,
)

_NARROWER = np.maximum, np.maximum, np.minimum, np.minimum  # for each edge of a box


class Objects(NamedTuple):
    addresses: NDArray[np.uintp]
    pointers: calls.Pointers
    kinds: NDArray[np.intc]
    to_page: Matrices  # from the space of the form that holds each
    clips: Boxes  # nothing of it shows outside this

    def take(self, chosen: Indices) -> "Objects":
        fields: Iterable[Any] = self
        return Objects(*(field.take(chosen, -1) for field in fields))

    def places_of(self, addresses: NDArray[np.uintp]) -> Indices:
        order = self.addresses.argsort()
        return order[self.addresses[order].searchsorted(addresses)]

    def bounds(self) -> Boxes:
        return moved_boxes(calls.object_bounds(self.pointers), self.to_page)

    def own_to_page(self) -> Matrices:
        return chained(calls.object_matrix(self.pointers), self.to_page)


def page_objects(page: Any, to_page: Matrices, shown: Box, limits: Limits) -> Objects:
    count = pdfium.FPDFPage_CountObjects(page)
    addresses, clip = calls.page_object(page, np.arange(count)), np.array(shown, float)[:, None]
    return _opened(addresses, to_page.repeat(count, 1), clip.repeat(count, 1), limits)[0]


def _opened(
    addresses: NDArray[np.uintp], to_page: Matrices, clips: Boxes, limits: Limits
) -> tuple[Objects, Indices]:
    """Those objects and what their forms hold, and which of those given each one came from."""
    pointers = calls.pointers(addresses)
    outer = Objects(addresses, pointers, calls.object_type(pointers), to_page, clips)
    _narrow_clips(outer, limits)
    sources, is_form = np.arange(len(addresses)), outer.kinds == pdfium.FPDF_PAGEOBJ_FORM
    if not is_form.any():
        return outer, sources
    forms = outer.take(sources[is_form])
    form, place = spread(calls.form_size(forms.pointers))
    held = calls.form_object(forms.pointers[form], place)
    inner, holder = _opened(held, forms.own_to_page()[:, form], forms.clips[:, form], limits)
    both = Objects(*joined([outer, inner]))
    sources = np.concatenate([sources, sources[is_form][form[holder]]])
    order = sources.argsort(kind="stable")
    return both.take(order), sources[order]


def _narrow_clips(objects: Objects, limits: Limits) -> None:
    """An object has any number of clipping paths, and shares them with its neighbours."""
    clips = calls.pointers(calls.object_clip(objects.pointers))
    owner, path = spread(np.maximum(calls.clip_paths(clips), 0))
    if not len(owner):
        return
    first_points = calls.clip_segment(clips[owner], path, 0)
    owner, path, first_points = (each[first_points != 0] for each in (owner, path, first_points))
    _, distinct, which = np.unique(first_points, return_index=True, return_inverse=True)
    sizes = calls.clip_path_size(clips[owner[distinct]], path[distinct])
    limits.check("page_rules", sizes.sum())
    group, place = spread(sizes)
    item = distinct[group]
    segments = calls.pointers(calls.clip_segment(clips[owner[item]], path[item], place))
    points = moved_points(calls.segment_point(segments), objects.to_page[:, owner[item]])
    boxes = around(points, np.flatnonzero(place == 0))[:, which]
    for edges, narrow, own in zip(objects.clips, _NARROWER, boxes, strict=True):
        narrow.at(edges, owner, own)

"""The table cells of a tagged PDF."""

from collections.abc import Iterator
from ctypes import c_ulong, create_string_buffer
from itertools import count
from typing import Any

import pypdfium2.raw as pdfium

from gridwright.readers.pdf import pdfium_ffi

_CELL_TYPES = {name.encode("utf-16-le") + b"\0\0" for name in ("TD", "TH")}


def content_ids_to_cells(page: Any) -> dict[int, int]:
    """For the id of each piece of content in a table, a number that its cell alone has."""
    tree = pdfium.FPDF_StructTree_GetForPage(page)
    if not tree:
        return {}
    try:
        size = pdfium.FPDF_StructTree_CountChildren(tree)
        roots = [pdfium.FPDF_StructTree_GetChildAtIndex(tree, index) for index in range(size)]
        return dict(_content_ids([pdfium_ffi.address(root) for root in roots if root]))
    finally:
        pdfium.FPDF_StructTree_Close(tree)


def _content_ids(roots: list[int]) -> Iterator[tuple[int, int]]:
    name, numbers = create_string_buffer(6), count(1)
    waiting, seen = [(root, 0) for root in roots], set(roots)
    while waiting:
        address, cell = waiting.pop()
        element = pdfium_ffi.pointer(address)
        if pdfium_ffi.element_type.once(element, name, c_ulong(6)) == 6 and name.raw in _CELL_TYPES:
            cell = next(numbers)
        for index in range(pdfium_ffi.element_size.once(element)):
            child = pdfium_ffi.element_child.once(element, index)
            if child and child not in seen:
                seen.add(child)
                waiting.append((child, cell))
            elif cell and (content_id := pdfium_ffi.element_content_id.once(element, index)) >= 0:
                yield content_id, cell

"""A page's truth, with the box of each text as it was printed.

Each marked text is printed in an ink of its own: its number goes into the four lowest bits of its
colour's red, green and blue. So any engine's output tells which character belongs to which cell.
"""

import ctypes
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from generator.model import Cell, Mark, Page, cells_in, plain

Box = tuple[float, float, float, float]  # left, top, right, bottom
INKS = 16**3  # number 0 is for text without a mark, whose colours leave those bits clear
CELL_ROLES = "head", "section", "data", "total"


def marked_cells(page: Page) -> dict[Mark, list[Cell]]:
    found = defaultdict(list)
    for cell in cells_in(page.blocks):
        if cell.mark and cell.text:
            found[cell.mark].append(cell)
    return found


def ink(page: Page) -> None:
    for number, cells in enumerate(marked_cells(page).values(), 1):
        for cell in cells:
            digits = zip(cell.type.colour[1::2], f"{number % INKS:03x}", strict=True)
            cell.type = cell.type._replace(colour="#" + "".join(map("".join, digits)))


def truth_of(page: Page, printed: pdfium.PdfPage) -> dict | None:
    """None if a marked text is not all on the page, above the footer."""
    characters, boxes = _characters_by_ink(printed), {}
    for number, (mark, cells) in enumerate(marked_cells(page).items(), 1):
        own, dots = characters[number], sum(cell.leader.count(".") for cell in cells)
        own = own[: len(own) - dots]  # a leader follows its text
        wanted = "".join(plain(cell.prefix + cell.text) for cell in cells)
        if not own or _letters(wanted) != _letters("".join(text for text, _ in own)):
            return None
        left, top, right, bottom = zip(*(box for _, box in own), strict=True)
        if max(bottom) > page.footer_top + 2 or max(right) > page.width:
            return None
        boxes[mark] = [round(edge, 1) for edge in (min(left), min(top), max(right), max(bottom))]
    tables = dict.fromkeys(mark.table for mark in boxes if mark.role in CELL_ROLES)
    return {
        "tables": [_table({m: box for m, box in boxes.items() if m.table == t}) for t in tables],
    } | {
        role: [{"page": 1, "box": box} for mark, box in boxes.items() if mark.role == role]
        for role in ("ignored", "outside")
    }


def _table(boxes: dict[Mark, list[float]]) -> dict:
    marks = sorted((m for m in boxes if m.role in CELL_ROLES), key=lambda m: (m.row, m.col))
    rows = sorted({mark.row for mark in marks})  # without those that are blank
    packed = [_packed(mark, rows) for mark in marks]
    table = {
        "page": 1,
        "kind": marks[0].table.split()[0],
        "header_rows": max((m.row + m.rowspan for m in packed if m.role == "head"), default=0),
        "cells": [list(mark[2:]) for mark in packed],
        "boxes": [boxes[mark] for mark in marks],
        "totals": sorted({mark.row for mark in packed if mark.role == "total"}),
        "sections": sorted({mark.row for mark in packed if mark.role == "section"}),
        "note_boxes": [box for mark, box in boxes.items() if mark.role == "note"],
    }
    title = next((box for mark, box in boxes.items() if mark.role == "title"), None)
    return table | {"title_box": title} if title else table


def _packed(mark: Mark, rows: list[int]) -> Mark:
    row = bisect_left(rows, mark.row)
    return mark._replace(row=row, rowspan=bisect_left(rows, mark.row + mark.rowspan) - row)


def _letters(text: str) -> Counter[str]:
    return Counter("".join(unicodedata.normalize("NFKC", text).split()))


def _characters_by_ink(printed: pdfium.PdfPage) -> dict[int, list[tuple[str, Box]]]:
    text, height, found = printed.get_textpage(), printed.get_height(), defaultdict(list)
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    rect, handle = raw.FS_RECTF(), text.raw
    for index in range(text.count_chars()):
        is_drawn = raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
        number = red.value % 16 * 256 + green.value % 16 * 16 + blue.value % 16
        if is_drawn and number:
            character = chr(raw.FPDFText_GetUnicode(handle, index))
            character = "-" if raw.FPDFText_IsHyphen(handle, index) else character
            if not character.isspace():
                raw.FPDFText_GetLooseCharBox(handle, index, rect)
                box = rect.left, height - rect.top, rect.right, height - rect.bottom
                found[number].append((character, box))
    return found

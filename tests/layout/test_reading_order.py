"""Blocks of text that stand side by side are read one after the other."""

import pytest

from gridwright.layout.pages.reading_order import reading_order
from gridwright.layout.view import PageView
from gridwright.options import DEFAULTS
from tests.layout.sketch import MARGIN, PITCH, page_of

MONTHS = "January February March April May June July".split()
HARBOUR = [f"in {month} the harbour took in more ships" for month in MONTHS]
RAILWAY = [f"by {month} the railway had lost its wagons" for month in MONTHS]
SIDEBAR = ["a note at the side", "of the page, set in", "short lines of text"]
SELLER = ["Northbank Ltd", "4 High Street", "Leeds LS1 4AP", "England"]
BUYER = ["Miller and Daughters", "Harbour Road", "Hull"]


def page_with(*blocks):
    """Each block is its lines, the letter that they start at, and the line."""
    pages = [
        page_of("\n".join(["x", *(" " * left + line for line in lines)]), top=MARGIN + PITCH * top)
        for lines, left, top in blocks
    ]
    return pages[0]._replace(words=[word for page in pages for word in page.words[1:]])


def read(page):
    view = PageView.of(page, 0, DEFAULTS)
    return [line.text for line in reading_order(view.prediction.graph, view.phrases, [])]


@pytest.mark.parametrize(
    "blocks",
    [
        [(HARBOUR, 0, 0), (RAILWAY, 48, 0)],
        [(HARBOUR, 0, 0), (RAILWAY, 48, 0.5)],
        [(HARBOUR, 0, 0), (SIDEBAR, 48, 2)],
        [(SIDEBAR, 0, 2), (HARBOUR, 25, 0)],
        [(SIDEBAR, 0, 0), (HARBOUR, 22, 0), (BUYER, 78, 0)],
        [(SELLER, 0, 0), (BUYER, 50, 0)],
        [
            ([f"{HARBOUR[0]} {RAILWAY[0]}"], 0, 0),
            (HARBOUR[1:], 0, 2),
            (RAILWAY[1:], 48, 2),
            ([f"{RAILWAY[0]} {HARBOUR[0]}"], 0, 11),
        ],
    ],
    ids=["columns", "not level", "sidebar", "left sidebar", "three", "addresses", "under a line"],
)
def test_blocks_side_by_side(blocks):
    assert read(page_with(*blocks)) == [line for lines, _, _ in blocks for line in lines]


@pytest.mark.parametrize("mark", [":", ""])
def test_a_label_stays_with_its_value(mark):
    labels = [f"Order number{mark}", f"Invoice date{mark}"]
    values = ["sent by post", "end of March"] if mark else ["20260412", "12/04/2026"]
    lines = read(page_with((labels, 0, 0), (values, 40, 0)))
    assert lines == list(map(" ".join, zip(labels, values, strict=True)))

import pytest

from gridwright.core.content import Content
from gridwright.layout.tokens.rules import rules_to_edges
from gridwright.layout.tokens.shading import Shading
from gridwright.options import DEFAULTS
from gridwright.readers.pdf.document import Pdf
from tests.readers.pdf.drawing import pdf_of


def page_of(draw):
    return Pdf(Content(pdf_of(draw)), DEFAULTS).read(1).page


def dashed(canvas):
    canvas.setDash(2, 2)
    canvas.line(100, 600, 300, 600)


RULES = {
    "line": lambda canvas: canvas.line(100, 600, 300, 600),
    "thin rectangle": lambda canvas: canvas.rect(100, 599.7, 200, 0.6, stroke=0, fill=1),
    "segments": lambda canvas: canvas.lines([(x, 600, x + 10, 600) for x in range(100, 300, 10)]),
    "dots": lambda canvas: [
        canvas.rect(x, 599.5, 1, 1, stroke=0, fill=1) for x in range(100, 300, 3)
    ],
    "double": lambda canvas: canvas.lines([(100, 600, 300, 600), (100, 598, 300, 598)]),
    "dashed": dashed,
}


@pytest.mark.parametrize("name", RULES)
def test_however_a_rule_is_drawn_it_is_one_edge(name):
    page = page_of(RULES[name])
    (edge,) = rules_to_edges(page.rules, Shading(page.fills, 10), 10).horizontal.T.tolist()
    assert edge[:3] == pytest.approx((200, 100, 300), abs=1.1)


def test_white_rules_count_only_on_shading():
    def draw(canvas):
        canvas.setFillGray(0.8)
        canvas.rect(100, 500, 200, 100, stroke=0, fill=1)
        canvas.setStrokeGray(1)
        canvas.lines([(100, 550, 300, 550), (100, 300, 300, 300)])

    assert [round(rule.bottom - 0.5) for rule in page_of(draw).rules] == [250]


def test_a_sliver_of_a_shaded_row_is_no_rule():
    def draw(canvas):
        canvas.setFillGray(0.9)
        for left, width in (100, 80), (180, 1.5), (181.5, 80):
            canvas.rect(left, 500, width, 12, stroke=0, fill=1)

    page = page_of(draw)
    assert not page.rules
    assert len(rules_to_edges(page.rules, Shading(page.fills, 10), 10).horizontal.T.tolist()) == 2


def test_curves_are_drawings():
    page = page_of(lambda canvas: canvas.circle(200, 600, 50, fill=1, stroke=0))
    assert (page.drawings, page.rules, page.fills) == (
        [pytest.approx((150, 150, 250, 250))],
        [],
        [],
    )

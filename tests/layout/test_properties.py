"""What holds for any page."""

import pickle
from collections import Counter
from random import Random

import pytest

from gridwright.core.grid import Cell, Evidence
from gridwright.layout import fill_grid, lay_out
from gridwright.layout.page import Fill, Page, Rule, Word
from gridwright.options import DEFAULTS
from tests.layout.sketch import joined, page_of, rows, tables_in
from training.sketches import sketch

TEXTS = [
    "a",
    "Total",
    "1",
    "2.50",
    "$",
    "%",
    "(",
    "•",
    "....",
    "-----",
    "Table 1",
    "2024",
    "—",
    "שלום",
    "表",
]


def scattered(rng):
    words, rules, fills = [], [], []
    for _ in range(rng.randint(1, 90)):
        text, size = rng.choice(TEXTS), rng.choice([10, 10, 10, 6, 24])
        left, top = 40 * rng.randint(0, 7) + rng.choice([0, 0, 9]), 100 + 6.5 * rng.randint(0, 30)
        turns = rng.choice([0] * 12 + [1, 2, 3])
        words.append(
            Word(
                text,
                left,
                top,
                left + rng.choice([0, 5, 5, 20]) * len(text),
                top + size,
                size,
                rng.random() < 0.2,
                turns,
            )
        )
    for _ in range(rng.randint(0, 12)):
        x, y = 40 * rng.randint(0, 7) - 3, 98 + 13 * rng.randint(0, 15)
        rules.append(rng.choice([Rule(0, y, 320, y), Rule(x, y, x + 80, y), Rule(x, 90, x, y)]))
        fills += [Fill(x, y, x + 120, y + 13, 0xEEEEEE)] * (rng.random() < 0.3)
    return Page(1, 400, 330, words, rules, fills)


def assert_sound(table):
    assert table.grid.findings == () or len(table.pages) > 1
    assert 0 <= table.confidence <= 1
    for finding in table.findings:
        assert all(row < table.grid.height and col < table.grid.width for row, col in finding.cells)


@pytest.mark.parametrize("batch", range(4))
def test_any_scatter_of_words_gives_sound_grids(batch):
    for seed in range(60 * batch, 60 * batch + 60):
        rng = Random(seed)
        pages = scattered(rng), scattered(rng)
        whole = tables_in(pages[0], area=(-9, 0, 999, 999), with_text=True)
        cut = tables_in(pages[1], area=(-9, 0, 999, 999), column_lines=[50, 130], row_lines=[150])
        for table in joined(*pages, with_text=True) + whole + cut:
            assert_sound(table)


@pytest.mark.parametrize("seed", range(60))
def test_every_word_lands_in_exactly_one_cell(seed):
    page, _ = sketch(Random(f"unseen {seed}"))
    (table,) = tables_in(page, area=(-99, -99, 9999, 9999))
    assert Counter("".join(table.grid.texts).replace(" ", "")) == Counter(
        "".join(word.text for word in page.words)
    )
    assert all(cell.page == 1 and cell.box[0] < cell.box[2] for cell in table.grid.cells())


TABLE = page_of("""
    Region     2025     2024
    ------------------------
    North        10        9
    South        20       18
""")


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_page_reads_the_same_and_its_boxes_turn_with_it(turns):
    turned = TABLE.turned(turns)._replace(shown=None)
    (table,) = tables_in(turned)
    assert rows(table) == rows(tables_in(TABLE)[0])
    word = next(word for word in turned.words if word.text == "18")
    left, top, right, bottom = table.grid.cell_at(2, 2).box
    assert left <= word.left < word.right <= right
    assert top <= word.top < word.bottom <= bottom


def test_the_unit_does_not_matter():
    words = [Word(w.text, *(4.2 * value for value in w[1:6])) for w in TABLE.words]
    rules = [Rule(*(4.2 * value for value in rule)) for rule in TABLE.rules]
    assert rows(tables_in(Page(1, 2940, 3360, words, rules))[0]) == rows(tables_in(TABLE)[0])


def test_a_laid_out_page_pickles():
    (table,) = pickle.loads(pickle.dumps(lay_out(TABLE, DEFAULTS))).items
    assert list(table.grid.cells()) == list(tables_in(TABLE)[0].grid.cells())


def test_words_go_into_a_given_grid():
    boxes = {(0, 0): (70, 70, 125, 104), (0, 1): (125, 70, 210, 104), (1, 0): (70, 104, 210, 120)}
    slots = [Cell(row, col, 1, 1 + row, "", Evidence(box=box)) for (row, col), box in boxes.items()]
    assert list(fill_grid(TABLE, slots, DEFAULTS).grid.texts) == [
        "Region North",
        "2025 2024 10 9",
        "South 20 18",
    ]

import json
from random import Random

import pypdfium2 as pdfium
import pytest

from generator import engines, measure, styles
from generator.draft import LEFT, UP, Draft, Row, data, grouped, header, section, split
from generator.dress import dress
from generator.furniture import line
from generator.kinds import KINDS
from generator.model import Mark, Page, Space, Type
from generator.pages import HARD, LAYOUTS
from generator.sets import SETS, Plan, plan, write_set
from generator.truth import ink
from generator.typed import typed
from tests.support import program

TYPE = Type("Bitstream Vera Sans", 9)
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "libreoffice": ("soffice",),
}
ORDER = Draft(
    "tnn",
    [
        *header(["Item", ("Price", "Each"), ("Price", "All")]),
        section("Parts", 3),
        data("Bolt", "$ 2.50", "$ 125,000.00"),
        Row("more", ["Zinc plated", "", ""]),
        Row("total", ["Total", "", "125,000.00"]),
    ],
)


def dressed(draft, name, **changes):
    style = styles.draw_style(Random(0), name, TYPE)._replace(upper_head=False, **changes)
    return dress(Random(0), draft, "test 1", style, 400)


def planned(blocks, engine="reportlab", name="page"):
    page = Page(595, 842, 50, blocks, [line("7", 400, TYPE)], 800)
    ink(page)
    return Plan(name, "grid", engine, "report", page)


def printed(folder, name="page"):
    """The truth, and what gives the page's text in a box."""
    (page,) = pdfium.PdfDocument(folder / f"{name}.pdf")
    text, height = page.get_textpage(), page.get_height()

    def text_in(box):
        left, top, right, bottom = box
        shown = text.get_text_bounded(left + 1, height - bottom + 1, right - 1, height - top - 1)
        return "".join(shown.split())

    return json.loads((folder / f"{name}.truth.json").read_bytes()), text_in


def test_a_seed_fixes_the_page():
    assert plan("tuning", 1, 2) == plan("tuning", 1, 2)
    assert plan("tuning", 1, 2).page.blocks != plan("tuning", 2, 2).page.blocks


def test_nothing_held_out_is_in_tuning():
    plans = [plan("tuning", 0, number, layout="lone-table") for number in range(60)]
    assert not {each.style for each in plans} & set(SETS["held-out-styles"][0])
    assert not {each.engine for each in plans} & set(SETS["held-out-engine"][1])


@pytest.mark.parametrize("kind", KINDS)
def test_cells_tile_their_table_and_hold_their_words(kind):
    for name in styles.TUNING + styles.HELD_OUT:
        rng = Random(kind + name)
        table = dress(rng, KINDS[kind](rng, 7), kind, styles.draw_style(rng, name, TYPE), 3000)
        covered = [
            (cell.row + down, cell.col + across)
            for cell in table.cells
            for down in range(cell.rowspan)
            for across in range(cell.colspan)
        ]
        assert len(covered) == len(set(covered)) == len(table.rows) * len(table.widths)
        for cell in table.cells:
            widest = max(measure.width(word, cell.type) for word in cell.text.split(" "))
            assert widest <= table.room(cell)


@pytest.mark.parametrize("kind", KINDS)
def test_the_smallest_table_has_a_record(kind):
    for seed in range(30):
        assert "data" in {row.role for row in KINDS[kind](Random(seed), 1).rows}


@pytest.mark.parametrize("layout", LAYOUTS | HARD)
def test_a_layout_fits_its_page(layout):
    for number in range(5):
        page = plan("tuning", 0, number, layout=layout).page
        height = measure.height(page.blocks, page.width - 2 * page.margin)
        assert 0 < height <= page.footer_top - page.margin


def test_header_merges_shared_paths():
    rows = header(["Name", ("2024", "Q1"), ("2024", "Q2"), ("2025", "Q1")])
    assert [row.texts for row in rows] == [["Name", "2024", LEFT, "2025"], [UP, "Q1", "Q2", "Q1"]]


def test_parts_repeat_the_header_and_cut_no_merge():
    rows = [*header(["Site", "n"]), *grouped("North", [data("1"), data("2")]), data("South", "3")]
    parts = split(Draft("tn", rows), [1, 2])
    assert [[row.texts[1] for row in part.rows] for part in parts] == [["n", "1", "2"], ["n", "3"]]


@pytest.mark.parametrize(
    ("name", "merged"), [("grid", {"Site", "Mass", "Part", "North"}), ("borderless", {"Mass"})]
)
def test_truth_has_only_the_merges_that_the_page_shows(name, merged):
    rows = header(["Site", ("Mass", "Min"), ("Mass", "Max")])
    rows += [section("Part", 3), *grouped("North", [data("1", "2"), data("3", "4")])]
    look = {"head_valign": "bottom", "section_align": "left", "group_gap": 0}
    marks = [cell.mark for cell in dressed(Draft("tnn", rows), name, **look).cells]
    assert {mark.text for mark in marks if mark.rowspan * mark.colspan > 1} == merged


def test_a_grid_boxes_every_cell():
    rows = [*header(["Site", ("Mass", "Min"), ("Mass", "Max")]), data("North", "1", "2")]
    assert {len(cell.borders) for cell in dressed(Draft("tnn", rows), "grid").cells} == {4}


@pytest.mark.parametrize("engine", engines.TUNING + engines.HELD_OUT)
def test_each_engine_gives_the_box_of_each_text(engine, tmp_path):
    if engine in PROGRAMS:
        program(*PROGRAMS[engine])
    title = line("Order 12", 400, TYPE, mark=Mark("test 1", "title"))
    note = line("Net of tax", 400, TYPE, mark=Mark("test 1", "note"))
    table = dressed(ORDER, "grid", number_align="right", pad_y=0.3)
    assert write_set(tmp_path, [planned([title, Space(5), table, Space(5), note], engine)]) == 1
    truth, text_in = printed(tmp_path)
    (found,) = truth["tables"]
    assert [cell[4] for cell in found["cells"] if cell[0] == 3] == [
        "Bolt Zinc plated",
        "$ 2.50",
        "$ 125,000.00",
    ]
    assert (found["header_rows"], found["sections"], found["totals"]) == (2, [2], [4])
    texts = [cell[4].replace(" ", "") for cell in found["cells"]]
    assert [sorted(text_in(box)) for box in found["boxes"]] == list(map(sorted, texts))
    assert list(map(text_in, [found["title_box"], *found["note_boxes"]])) == ["Order12", "Netoftax"]


def test_leaders_are_outside_their_labels_box(tmp_path):
    draft = Draft("tn", [data("Rent", "10"), data("Light and heating", "20")])
    table = dressed(draft, "plain", leaders=True, stretch=4, text_align="left")
    assert "..." in table.cells[0].leader.replace("\xa0", "")
    write_set(tmp_path, [planned([table])])
    truth, text_in = printed(tmp_path)
    assert text_in(truth["tables"][0]["boxes"][0]) == "Rent"


def test_a_broken_figure_is_whole_in_the_truth():
    cell = dressed(ORDER, "grid", breaks_figures=True).cells[-1]
    assert cell.text == "125,000.00"  # a table with further lines breaks none
    cell = dressed(Draft("tn", [data("Total", "125,000.00")]), "grid", breaks_figures=True).cells[1]
    assert (cell.text, cell.mark.text) == ("125,000.\n00", "125,000.00")


def test_a_turned_heading_stands_upright(tmp_path):
    draft = Draft("tn", [*header(["Ward", "Registered voters"]), data("North", "12")])
    write_set(tmp_path, [planned([dressed(draft, "grid", head_angle=90)])])
    left, top, right, bottom = printed(tmp_path)[0]["tables"][0]["boxes"][1]
    assert bottom - top > 5 * (right - left)


@pytest.mark.parametrize("seed", range(8))
def test_typed_rules_belong_to_no_cell(seed):
    lines = typed(Random(seed), dressed(ORDER, "typed", pad_x=1.2, stretch=2.2), TYPE)
    cells = [cell for each in lines for cell in each.cells]
    shown = {}
    for cell in cells:
        shown[cell.mark] = shown.get(cell.mark, "") + cell.text.replace("\xa0", "")
    assert set(shown.pop(None)) <= set("-=*|+:!")
    assert len(shown) == 10
    assert all(text == mark.text.replace(" ", "") for mark, text in shown.items())


def test_a_page_that_runs_over_is_left_out(tmp_path):
    good = planned([dressed(ORDER, "grid")], name="good")
    long = planned([Space(740), dressed(ORDER, "grid")], name="long")
    assert write_set(tmp_path, [long, good]) == 1
    assert [path.stem for path in tmp_path.glob("*.pdf")] == ["good"]


def test_a_scan_has_no_text_layer(tmp_path):
    assert write_set(tmp_path, [planned([dressed(ORDER, "grid")])], scan=True) == 1
    (page,) = pdfium.PdfDocument(tmp_path / "page.pdf")
    assert page.get_textpage().count_chars() == 0
    assert page.render(scale=0.5, grayscale=True).to_numpy().min() < 170

import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridwright
from gridwright.base_table import view_of
from gridwright.readers.workbooks.area import Area
from tests.readers.workbooks import inventions
from tests.readers.workbooks.books import drawn


def layouts():
    text = Path(__file__).with_name("layouts.txt").read_text(encoding="utf-8")
    for case in text.split("== ")[1:]:
        heading, _, drawing = case.partition("\n")
        name, _, ranges = heading.partition(":")
        yield pytest.param(drawing, ranges.split(), id=name)


def ranges(workbook):
    return [table.selector.partition("!")[2] for table in gridwright.read(workbook)]


@pytest.mark.parametrize(("drawing", "expected"), list(layouts()))
def test_business_layouts(drawing, expected):
    assert sorted(ranges(drawn(drawing))) == sorted(expected)


def test_invented_sheets_of_several_tables():
    right = wanted = 0
    for seed in range(150):
        drawing, corners = inventions.sheet(random.Random(seed))
        right += len({Area(*corner).name for corner in corners} & set(ranges(drawn(drawing))))
        wanted += len(corners)
    assert right >= 0.98 * wanted


def test_titles_go_to_the_caption_and_notes_to_their_table():
    first, second = gridwright.read(
        drawn("""
        Back to contents
        !Half-year report
        (in thousands)
        ##Region|Sales
        North|5
        South|7
        Source: sales ledger

        *Table 2: Staff
        ##Team|Heads
        Shop|4
        Office|2

        '* Full time only
        """)
    )
    assert (first.caption, first.notes) == ("Half-year report", ("Source: sales ledger",))
    assert view_of(first).found.text_above == "Back to contents\nHalf-year report\n(in thousands)"
    assert (second.caption, second.notes) == ("Table 2: Staff", ("* Full time only",))
    assert (second.heading, second.page) == ("Sheet1", 1)


def test_details_above_a_table_are_paragraphs():
    book = drawn("!Invoice\nNumber:|A-17\n\n##Item|Qty|Cost\nPaint|2|4\nTape|1|2")
    details, table = gridwright.read(book, with_text=True).items
    assert (details.text, table.caption) == ("Number: A-17", "Invoice")


def test_tables_side_by_side_keep_their_own_titles():
    book = drawn("*By region|||*By product\n**Region|Sales||Product|Units\nA1|1||B1|2\nA2|3||B2|4")
    assert [table.caption for table in gridwright.read(book)] == ["By region", "By product"]


def test_defined_tables_part_what_nothing_else_does():
    def define(book, sheet):
        sheet.add_table("A1:B3", {"columns": [{"header": "Town"}, {"header": "Zone"}]})
        sheet.add_table("C1:D3", {"columns": [{"header": "Carrier"}, {"header": "Mode"}]})

    book = drawn("\n\nLeeds|North|Swift|Road\nBath|West|Ark|Sea", define)
    assert ranges(book) == ["A1:B3", "C1:D3"]
    assert gridwright.read(book)[1].records()[0] == {"Carrier": "Swift", "Mode": "Road"}


def test_a_total_typed_under_a_defined_table_belongs_to_it():
    def define(book, sheet):
        sheet.add_table("A1:B3", {"columns": [{"header": "Item"}, {"header": "Cost"}]})

    assert ranges(drawn("\n\nPaint|4\nTape|2\n\n*Total|6", define)) == ["A1:B5"]


def test_a_defined_table_takes_in_what_is_typed_against_it():
    def define(book, sheet):
        sheet.add_table("B2:C4", {"columns": [{"header": "Plan"}, {"header": "Actual"}]})

    (table,) = gridwright.read(drawn("|Cost|<\n|||Why\nPaint|4|5|More\nTape|2|2", define))
    assert (table.selector, table.columns[1].path) == ("Sheet1!A1:D4", ("Cost", "Plan"))


def test_borders_carry_a_table_over_unused_rows():
    def rule(book, sheet):
        ruled = book.add_format({"border": 1})
        for row in range(1, 9):
            sheet.write_row(row, 0, [None] * 3, ruled)
        sheet.write_row(1, 0, ["Paint", 2, 30], ruled)
        sheet.write_row(2, 0, ["Tape", 1, 4], ruled)
        sheet.write(8, 0, "Delivery", ruled)

    assert ranges(drawn("##Item|Qty|Cost", rule)) == ["A1:C9"]


def test_a_number_outside_the_tables_is_reported_and_kept_in_the_notes():
    document = gridwright.read(drawn("##Item|Cost\nPaint|4\nTape|2|||99\nGlue|3"))
    assert document[0].notes == ("99",)
    assert [finding.kind for finding in document.findings] == ["outside_tables"]
    assert "E3" in document.findings[0].message


def test_a_header_alone_is_a_table_with_no_rows():
    (table,) = gridwright.read(drawn("Region|Date|Units"))
    assert ([column.name for column in table.columns], table.rows()) == (
        ["Region", "Date", "Units"],
        [],
    )


CELLS = ["", "", "", "Item", "*Total", "#Head", "5", "2024", "n/a", "Note: x", "2025-01-01", "Ref:"]


@given(st.lists(st.lists(st.sampled_from(CELLS), max_size=7), max_size=12))
def test_any_sheet_gives_tables_that_do_not_overlap_and_loses_no_text(rows):
    document = gridwright.read(drawn("\n" + "\n".join(map("|".join, rows))), with_text=True)
    cells = [(c.source_row, c.source_cell) for table in document for c in table.cells if c.text]
    assert len(cells) == len(set(cells))
    around = [text for table in document for text in (table.caption.replace("–", ""), *table.notes)]
    prose = [item.text for item in document.items if not hasattr(item, "cells")]
    kept = [text for table in document for text in table.grid.texts]
    assert len(" ".join([*around, *prose, *kept]).split()) == len(
        " ".join(map(" ".join, rows)).split()
    )


@pytest.mark.parametrize(
    "titles", ["*County report||Page {} of 3\nRun in May\n\n", "Report\n", "\n"]
)
def test_the_pages_of_a_printed_report_are_one_table(titles):
    rows = [[f"Ward {n}", str(n * 7), str(50 - n)] for n in range(9)]
    pages = (
        titles.format(page + 1) + "\n".join(["**Ward|Ames|Bell", *map("|".join, rows[page::3])])
        for page in range(3)
    )
    (table,) = gridwright.read(drawn("\n".join(pages)))
    assert sorted(table.rows()) == rows
    assert [finding.kind for finding in table.findings] == ["repeated_header"]

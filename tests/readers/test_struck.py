"""Every format with markup keeps a struck figure apart from its successor, and marks it."""

import io

import pytest

import gridwright
from tests.readers.office import test_word as word
from tests.readers.office.files import docx
from tests.readers.workbooks.books import drawn


def page(cell, css=""):
    return f"<style>{css}</style><table><tr><th>Item<th>Price<tr><td>Nut<td>{cell}</table>".encode()


def sheet():
    def fill(book, sheet):
        sheet.write_rich_string(1, 1, book.add_format({"font_strikeout": True}), "900", "950")

    return drawn("##Item|Price\nNut", fill)


RUNS = word.run("9", "<w:strike/>") + word.run("00", "<w:strike/>") + word.run("950")
FILES = {
    "del": page("<del><s>900</s></del>950"),
    "style": page('<span style="text-decoration: line-through">900</span>950'),
    "class": page("<span class=was>900</span> 950", ".was {text-decoration-line: line-through}"),
    "word": docx(word.table(word.row("Item", "Price"), word.row("Nut", RUNS))),
    "sheet": sheet(),
}


@pytest.mark.parametrize("name", FILES)
def test_the_struck_stretch_is_known_and_survives_a_cells_file(name):
    (table,) = gridwright.read(FILES[name])
    gridwright.write(table, saved := io.BytesIO(), "cells")
    for cell in table.cells[-1], gridwright.read(saved.getvalue())[0].cells[-1]:
        assert (cell.text, cell.struck) == ("900 950", ((0, 3),))


def test_a_raised_mark_in_struck_text():
    cell = gridwright.read(page("now 8 <s>9<sup>a</sup></s>"))[0].cells[-1]
    assert (cell.text, cell.struck, cell.raised[0][:2]) == ("now 8 9a", ((6, 8),), (7, 8))


def test_no_mark_is_left_where_struck_text_runs_over_paragraphs():
    items = gridwright.read(b"<html><del>One<p>two</p></del>", with_text=True).items
    assert [item.text for item in items] == ["One", "two"]


def test_blocks_by_their_style_are_lines():
    cell = gridwright.read(page('900<span style="display: block">950</span>'))[0].cells[-1]
    assert (cell.text, cell.evidence.multiline) == ("900 950", True)

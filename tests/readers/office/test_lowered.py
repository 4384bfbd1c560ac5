"""Lowered digits are read alike in every format that has runs of text."""

import io

import pytest
import xlsxwriter

import gridwright
from tests.readers.office import test_odf, test_slides
from tests.readers.office.files import docx, equation, odf, pptx


def in_word(content):
    return docx(f"<w:tbl><w:tr><w:tc><w:p>{content}</w:p></w:tc><w:tc/></w:tr></w:tbl>")


def word(runs, lowered='<w:vertAlign w:val="subscript"/>'):
    run = "<w:r><w:rPr>{}</w:rPr><w:t>{}</w:t></w:r>".format
    return in_word("".join(run(lowered * is_low, text) for text, is_low in runs))


def word_by_position(runs):
    return word(runs, '<w:position w:val="-6"/><w:sz w:val="14"/>')


def slide(runs):
    run = '<a:r><a:rPr baseline="{}"/><a:t>{}</a:t></a:r>'.format
    content = "".join(run(-25000 * is_low, text) for text, is_low in runs)
    cell = f"<a:tc><a:txBody><a:p>{content}</a:p></a:txBody></a:tc>"
    return pptx(test_slides.frame([cell, test_slides.cell("x")]))


def odt(runs, kind="text", position="sub 58%"):
    style = f'<style:text-properties style:text-position="{position}"/>'
    span = '<text:span text:style-name="low">{}</text:span>'.format
    content = "".join(span(text) if is_low else text for text, is_low in runs)
    table = test_odf.table(test_odf.row(f"<text:p>{content}</text:p>", "x"), test_odf.row("a", "b"))
    return odf(kind, table, f'<style:style style:name="low">{style}</style:style>')


def ods(runs):
    return odt(runs, "spreadsheet", "-33% 58%")


def xlsx(runs):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet, low = book.add_worksheet(), book.add_format({"font_script": 2})
        parts = (part for text, is_low in runs for part in [low] * is_low + [text])
        sheet.write_rich_string(0, 0, *parts)
        sheet.write(0, 1, "x")
        sheet.write_row(1, 0, "ab")
    return file.getvalue()


@pytest.mark.parametrize("written", [word, word_by_position, slide, odt, ods, xlsx])
@pytest.mark.parametrize(
    ("runs", "text"),
    [
        ("101|_2", "101₂"),
        ("10|_1|_6", "10₁₆"),
        ("log|_2|8", "log₂8"),
        ("H|_2|O", "H2O"),
    ],
)
def test_lowered_digits_stay_clear_of_a_number(written, runs, text):
    file = written([(run.lstrip("_"), run[0] == "_") for run in runs.split("|")])
    assert gridwright.read(file)[0].cells[0].text == text


def test_a_base_in_an_equation():
    file = in_word(equation("<sSub><e>101</e><sub>2</sub></sSub>"))
    assert gridwright.read(file)[0].cells[0].text == "101₂"

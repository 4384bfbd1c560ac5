import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridwright
from gridwright.text.kinds import Kind, ends_like_value, kind_of, start_like_numbers
from gridwright.text.markers import is_missing
from gridwright.text.numbers import parse_number

EXAMPLES = {
    Kind.BLANK: ["", " ", "$", "(", "US$"],
    Kind.TEXT: ["North", "Bar 20", "Room 12, 2020", "A4", "No", "12A", "1990s", "Week 1"],
    Kind.MISSING: ["—", "n/a", "..", "$ -", "[c]", "(D)", "*", "NULL"],
    Kind.STATUS: ["Closed", "TBC", "✓", "☐", "#DIV/0!"],
    Kind.YEAR: ["2024", "1999*", "2025E", "2023 (1)"],
    Kind.PERIOD: ["2006–07", "2024M01", "Q1 2024", "March 2024", "Year ended 30 June 2023", "FY24"],
    Kind.DATE: ["2024-01-31", "31.01.2024", "3 maja 2024", "May 3, 2024", "Mo 3.5.2024", "09:30"],
    Kind.NUMBER: ["12", "(1,204.50)", "1.234,5 €", "SEK 12", "1.2bn", "5 kg", "−3%", "12*", "٣"],
    Kind.FIGURES: ["<5", "12 ± 3", "45 (3.2%)", "~3", "5k", "1.5 2.5"],
    Kind.DIGITS: ["10–19", "65+", "3/4", "555-0100"],
}


@pytest.mark.parametrize("kind", Kind)
def test_kinds(kind):
    assert {text: kind_of(text) for text in EXAMPLES[kind]} == dict.fromkeys(EXAMPLES[kind], kind)


PARTS = [*"0159.,-–()%$€ /:*'", "20", "12", "000", "2024", "SEK", "bn", "kg", "May", "n/a", "CR"]
texts = st.lists(st.sampled_from(PARTS), min_size=1, max_size=7).map("".join).map(str.strip)


@given(texts)
def test_a_number_is_what_the_parser_reads(text):
    kind = kind_of(text)
    if parse_number(text, ".") or parse_number(text, ","):
        assert kind in (Kind.NUMBER, Kind.YEAR)
    else:
        assert kind is not Kind.NUMBER
    assert kind is Kind.BLANK or (kind is Kind.MISSING) == is_missing(text)


@given(texts | st.dates().map(lambda day: f"{day:%d %b %Y}") | st.datetimes().map(str))
def test_a_typed_cell_is_of_its_columns_kind(text):
    html = f"<table><tr><th>a<th>b<tr><td>x<td>{text}<tr><td>y<td>{text}</table>"
    table = gridwright.read(html.encode(), locale="en_GB", checks=False)[0]
    kind, column = kind_of(text), table.columns[-1]
    if column.type in ("integer", "decimal"):
        assert kind in (Kind.NUMBER, Kind.YEAR)
    elif column.type != "text":
        assert kind is Kind.DATE


def test_no_heavy_library_is_loaded():
    code = (
        "import sys; from gridwright.text.kinds import kind_of; kind_of('3 März 2024');"
        "assert not {'babel', 'numpy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_rough_tests_agree_with_the_kind_of_plain_texts():
    texts = ["1,204.50", "-3", "(12)", "$5", "7%", "North", "Closed", ""]
    are_numbers = [kind_of(text) is Kind.NUMBER for text in texts]
    assert start_like_numbers(texts) == are_numbers == list(map(ends_like_value, texts))

import csv
import datetime
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridwright
from gridwright.readers.workbooks.number_formats import display, display_text
from gridwright.readers.workbooks.number_formats.codes import BUILT_IN
from tests.readers.office.files import converted
from tests.readers.workbooks.books import written

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
NUMBERS = [
    0,
    1,
    -1,
    5.5,
    0.075,
    -0.004,
    2.675,
    1234.5,
    -1234.567,
    501,
    1234567.891,
    1 / 3,
    999.9996,
]
NUMBER_CODES = [
    *("General", "0", "0.00", "#,##0", "#,##0.00", "00000", "000.0", "0.0%", "0%", "#.##", "#,###"),
    *("0.###", "#,##0.0,", '0.0,,"M"', "0.00E+00", "##0.0E+0", "# ?/?", "# ??/??", "?/?", "# ?/8"),
    *("$#,##0.00", '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', ACCOUNTING, "[$€-407]#,##0.00", "@"),
    *("#,##0.00\\ [$kr-414]", "+0.0;-0.0;0.0", "0;;", "000-00-0000", '0.0 "kg"', 'General" units"'),
    *(
        "[<=9999999]###-####;(###) ###-####",
        "?,??0.00",
        "0.0_)%",
        '"yes";"yes";"no"',
        ".00",
        "0,000",
    ),
    *(5, 7, 11, 12, 37, 39, 41, 42, 43, 44, 48),
]
SERIALS = [61, 45000, 45000.75, 36526.0625]
DATE_CODES = [
    *("yyyy-mm-dd", "d-mmm-yy", "mmmm d, yyyy", "dddd", "ddd dd/mm", "h:mm AM/PM", "hh:mm:ss"),
    *("[h]:mm:ss", "[mm]:ss", "mm:ss.0", "m/d/yy h:mm", "mmmmm", "[$-409]mmmm\\ d\\,\\ yyyy;@"),
    *("[$-407]d. mmmm yyyy", "[$-F800]dddd", 'yyyy"年"m"月"d"日"', "h:mm a/p", "dd.mm.yyyy"),
    *range(14, 23),
    *(45, 46, 47),
]


def shown(code, number, from_1904=False):
    texts, values = display(code, np.array([number], float), from_1904)
    return texts[0], values[0]


def test_formats_agree_with_libreoffice(tmp_path):
    cases = [*product(NUMBER_CODES, NUMBERS), *product(DATE_CODES, SERIALS)]

    def fill(book, sheet):
        for row, (code, number) in enumerate(cases):
            sheet.write(row, 0, row)
            sheet.write(row, 1, number, book.add_format({"num_format": code}))

    book = written(fill)
    exported = converted(book, "xlsx", "csv:Text - txt - csv (StarCalc):44,34,76", tmp_path)
    theirs = [row[1] for row in csv.reader(exported.decode().splitlines())]
    ours = gridwright.read(book, cell_range="A:B")[0].grid.texts[1::2]
    assert [  # a number that its format would show as nothing is shown plainly
        (case, mine, other)
        for case, mine, other in zip(cases, ours, theirs, strict=True)
        if mine.replace(" ", "") != ("".join(other.split()) or f"{case[1]:.15G}")
    ] == []


@pytest.mark.parametrize(
    ("code", "number", "text"),
    [
        ("0.0%", 0.075, "7.5%"),
        ("00000", 501, "00501"),
        ("0.00", 2.675, "2.68"),
        ("0", 2.5, "3"),
        ("0.0", -0.004, "0.0"),
        (ACCOUNTING, -1234.5, "$(1,234.50)"),
        (ACCOUNTING, 0, "$-"),
        ("General", 0.1 + 0.2, "0.3"),
        ("General", 0.00001, "0.00001"),
        ("0", 1.2345678901234568e17, "123456789012346000"),
        ("# ?/?", 1.25, "1 1/4"),
        ("0 ?/?", 0.5, "0 1/2"),
        ('[>=1000]0.0,"K";0', -12, "-12"),
        ('"{"0"}"', 5, "{5}"),
        ("[h]:mm", -1.5, "-36:00"),
        ("yyyy-mm-dd", -1, "-1"),
        ("yyyy-mm-dd", 1e9, "1000000000"),
    ],
)
def test_text(code, number, text):
    assert shown(code, number)[0] == text


@pytest.mark.parametrize(
    ("code", "number", "value"),
    [
        ("0.0%", 0.07549, 0.07549),
        ("0.00", 3, 3),
        ("yyyy-mm-dd", 1, datetime.date(1900, 1, 1)),
        ("yyyy-mm-dd", 61, datetime.date(1900, 3, 1)),
        ("yyyy-mm-dd", 45000.5, datetime.datetime(2023, 3, 15, 12)),
        ("yyyy-mm-dd hh:mm", 45000, datetime.datetime(2023, 3, 15)),
        ("h:mm", 0.75, datetime.time(18)),
        ("[h]:mm", 1.5, None),
    ],
)
def test_value(code, number, value):
    found = shown(code, number)[1]
    assert (found, type(found)) == (value, type(value))


def test_the_1904_system():
    assert shown("yyyy-mm-dd", 0, from_1904=True) == ("1904-01-01", datetime.date(1904, 1, 1))


def test_sections_for_text():
    codes = '"No. "@', ACCOUNTING, ";;;", "0.00"
    assert [display_text(code, "A7") for code in codes] == ["No. A7", "A7", "", "A7"]


@given(
    st.lists(st.sampled_from([*'0#?.,%/@;"\\_*[]$-Eeymdhs 5', "E+", "[h]", "AM/PM", "General"])),
    st.floats(allow_nan=False, allow_infinity=False),
)
def test_any_code_gives_text(pieces, number):
    assert isinstance(shown("".join(pieces), number)[0], str)


@pytest.mark.parametrize(
    ("code", "serial", "text"),
    [
        ('[$-411]ggge"年"m"月"d"日"', 43585, "平成31年4月30日"),
        ("[$-ja-JP]ggee/m/d", 43586, "令01/5/1"),
        ("ge.m.d", 32515, "S64.1.7"),
        ("[$-404]e/m/d", 45000, "112/3/15"),
        ("d/m/bbbb", 45000, "15/3/2566"),
        ("[$-107041E]d/m/yyyy", 45000, "15/3/2566"),
        ("上午/下午h:mm", 0.75, "下午6:00"),
        (BUILT_IN[34], 0.5, "12:00:00"),
        (BUILT_IN[81], 45000, "15/3/66"),
        ("0g", 5, "5g"),
    ],
)
def test_eras_and_regional_formats(code, serial, text):
    assert display(code, np.array([float(serial)]))[0].tolist() == [text]

"""Inputs that once raised something other than a GridwrightError."""

import random
from contextlib import suppress

import numpy as np
import pytest

import gridwright
from gridwright.contracts.file import from_toml
from gridwright.layout import find_tables
from gridwright.options import DEFAULTS
from gridwright.readers.workbooks.number_formats import display
from tests.readers.office.files import docx, odf
from tests.robustness.documents import pdf, sales
from tests.robustness.seeds import laid_pages
from tests.robustness.targets import use

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

FAULTS = {
    "a tag left open in a cell": b"<table><td><o <td><td>",
    "a tag inside a tag's name": b"<e<tr>",
    "a page that ends in a meta tag": b"<meta",
    "an integer too large for a float": b'[{"a": 1.5}, {"a": %b}]' % (b"9" * 400),
    "a font size near the largest float": pdf(sales(9)).replace(
        b"9 Tf 304 659", b"9" * 400 + b" Tf 304 659"
    ),
    "a row outside any sheet": odf("spreadsheet", "<table:table-row/>"),
    "a Word cell outside any row": docx(
        "<w:tbl><w:tr><w:tc>{0}</w:tc></w:tr><w:sdt><w:tc>{0}</w:tc></w:sdt></w:tbl>".format(
            "<w:p><w:r><w:t>x</w:t></w:r></w:p>"
        )
    ),
    "an infinite PDF page": pdf(sales(3)).replace(b"Box[0 0", b"Box[0 " + b"9" * 400),
    "an outline at infinity": pdf(sales(3)).replace(b"30 790 90", b"9" * 400 + b".0 790 90"),
    "a tag left open before a merged cell": b"<table><td><a <th colspan=2>",
}


@pytest.mark.parametrize("options", [{}, {"with_text": True}], ids=["tables", "text"])
@pytest.mark.parametrize("name", FAULTS)
def test_tables_or_our_error(name, options):
    with suppress(gridwright.GridwrightError):
        use(gridwright.read(FAULTS[name], **options), random.Random(0))


def test_words_without_width():
    page = laid_pages()[0]
    words = [
        word._replace(right=word.left) if n in (6, 7, 8) else word
        for n, word in enumerate(page.words)
    ]
    assert find_tables(page._replace(words=words), DEFAULTS)


def test_a_contract_with_an_endless_number():
    with pytest.raises(gridwright.GridwrightError):
        from_toml("version = " + "9" * 5000)


def test_a_number_format_that_scales_past_every_float():
    texts, _ = display("#,##0" + "," * 400, np.ones(1))
    assert list(texts) == ["0"]

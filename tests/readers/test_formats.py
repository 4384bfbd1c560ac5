"""A format is read rightly or refused by name."""

import contextlib
import io
import random
from pathlib import Path

import pytest
from msoffcrypto.format.ooxml import OOXMLFile
from PIL import Image

import gridwright
from gridwright.core.content import Content
from gridwright.errors import FormatError, GridwrightError, PasswordError
from gridwright.readers.detect import reader_name
from gridwright.readers.scan.image.files import page_picture
from tests.readers.office.files import zipped
from tests.readers.office.test_refusals import damaged
from tests.readers.saved import FILES, MARKDOWN, RECORDS, workbook


@pytest.mark.parametrize("ending", FILES)
def test_one_table_gives_the_same_records_from_each_format(ending, tmp_path):
    (path := tmp_path / f"orders.{ending}").write_bytes(data := FILES[ending]())
    for source in path, data:
        (table,) = document = gridwright.read(source)
        assert table.records() == RECORDS
        assert not document.needs_review


def encrypted(ending):
    if ending == "xls":  # as LibreOffice saved it
        return (Path(__file__).with_name("cases") / "locked.xls").read_bytes()
    OOXMLFile(io.BytesIO(workbook())).encrypt("open", locked := io.BytesIO())
    return locked.getvalue()


@pytest.mark.parametrize("ending", ["xlsx", "xls"])
def test_an_office_file_with_a_password(ending):
    locked = encrypted(ending)
    assert gridwright.read(locked, password="open")[0].records() == RECORDS
    with pytest.raises(PasswordError, match="that password is wrong"):
        gridwright.read(locked, password="barley")
    with pytest.raises(PasswordError, match="give it with --password"):
        gridwright.read(locked)


def test_an_avif_picture_is_opened():
    Image.new("RGB", (64, 48), "white").save(file := io.BytesIO(), "AVIF")
    assert reader_name(content := Content(file.getvalue())) == "scan"
    assert page_picture(content, 1, gridwright.options.DEFAULTS).size == (64, 48)


def test_an_avif_picture_with_damaged_pixels_is_refused():
    Image.new("RGB", (64, 48), "white").save(file := io.BytesIO(), "AVIF")
    head, mark, pixels = file.getvalue().partition(b"mdat")
    content = Content(head + mark + bytes(len(pixels)))
    with pytest.raises(FormatError, match="damaged image"):
        page_picture(content, 1, gridwright.options.DEFAULTS)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC picture; export it as JPEG"),
        (b"7z\xbc\xaf\x27\x1c\0\4", "7z or RAR"),
        ('<?mso-application progid="Word.Document"?><w:a/>'.encode("utf-16"), "Word XML"),
        (zipped({"Index/Document.iwa": "", "preview.jpg": ""}), "Numbers"),
    ],
    ids=range(4),
)
def test_what_is_not_read_is_named(data, words):
    with pytest.raises(FormatError, match=words):
        gridwright.read(data)


@pytest.mark.parametrize(
    ("text", "reader"),
    [
        ("<TICKER>,<DATE>,<CLOSE>\nAB,20260304,7.5\nAB,20260305,7.6\n", "text.delimited"),
        ('a;b\n1;"<p>x</p>\n<table><tr><td>S</td></tr></table>"\n2;y\n', "text.delimited"),
        ("Hello, all\n<table>\n<tr><td>1,2</td></tr>\n<tr><td>3,4</td></tr>\n</table>", "html"),
        ("<div><p>a, b</p>\n<table><tr><td>1,2</td></tr></table>\n</div>", "html"),
        (
            "Day,Text,Sum\n1,CARD    SHOP,2.00\n2,CARD    CAFE,3.00\n3,CARD    BUS,4.00",
            "text.delimited",
        ),
        ("a,    b,   c\n1,    2,   3\n4,    5,   6\n7,    8,   9\n", "text.delimited"),
        ("a|b|c\n-|-|-\n1|2|3\n", "text.delimited"),
        ("From:,Ann\nSubject:,Orders\na,b\n1,2\n", "text.delimited"),
        ("a | b\n--- | ---\n1 | 2\n", "text.markdown"),
        ("Name     Sum\nWu, Dan  1,20\nBerg, Z  3,40\nLee, A   5,60\n", "text.fixed_width"),
    ],
)
def test_kinds_of_text(text, reader):
    assert reader_name(Content(text.encode())) == reader


def test_a_page_about_a_markdown_file_is_a_page():
    assert reader_name(Content(b"\n\n<!DOCTYPE html><p>a", "https://example.org/a.md")) == "html"


def test_a_delimiter_makes_any_text_csv():
    assert gridwright.read(b"<table>~b\n1~2\n", delimiter="~")[0].grid.texts[0] == "<table>"


def test_markdown_cells_past_the_header_are_a_doubt():
    document = gridwright.read((MARKDOWN + "| a \\| b | | 1 | 2 |\n| a | b | | 1 | 2 |\n").encode())
    assert document[0].rows()[-2][0] == "a | b"
    (finding,) = document.findings
    assert finding.needs_review
    assert finding.message.startswith("1 row with more cells than the header, first on line 8")


@pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")
@pytest.mark.parametrize("ending", ["tar.gz", "zip", "mhtml", "forwarded.eml", "md", "txt", "xml"])
def test_damage_gives_tables_or_an_error(ending):
    rng, file, outcomes = random.Random(1), FILES[ending](), 0
    for _ in range(30):
        with contextlib.suppress(GridwrightError):
            outcomes += len(gridwright.read(damaged(file, rng)))
    assert outcomes or ending in ("tar.gz", "zip")  # which have checksums


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b'ID;PCALC\r\nC;X1;Y1;K"Item"\r\nC;X1;Y2;K12\r\nE\r\n', "SYLK"),
        (b'TABLE\n0,1\n"Sheet"\nVECTORS\n0,1\n', "DIF"),
        (b"% made by hand\n\\begin{tabular}{lr}\nNuts & 1,200 \\\\\n", "LaTeX"),
        (b"\x28\xb5\x2f\xfd\x00\x58", "Zstandard"),
        (b"BEGIN:VCALENDAR\nDTSTART;TZID=X:2026\nEND:VCALENDAR\n", "calendar"),
    ],
)
def test_what_would_pass_for_csv_is_refused_by_name(data, name):
    with pytest.raises(FormatError, match=name):
        gridwright.read(data)


def test_markdown_may_begin_with_a_comment():
    (table,) = gridwright.read(b"<!-- generated -->\n\n| Item | Qty |\n|---|---|\n| Nuts | 4 |\n")
    assert table.records() == [{"Item": "Nuts", "Qty": 4}]


def test_a_jira_header_stands_over_its_columns():
    (table,) = gridwright.read(b"Stock\r\n|| Item || Qty ||\r\n| Nuts | 4 |\r\n| | 7 |\r\n")
    assert table.records() == [{"Item": "Nuts", "Qty": 4}, {"Item": None, "Qty": 7}]

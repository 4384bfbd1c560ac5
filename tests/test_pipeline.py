import io
import re

import pytest

import gridwright
from gridwright import errors
from gridwright.base_table import view_of
from gridwright.core.findings import Finding
from gridwright.pipeline import _best_reading
from tests.support import read_html, table_of

PAGE = """<h2>Fruit</h2><table><tr><th>Name<th>Kg<tr><td>Figs<td>4</table>
<h2>Grain</h2><table><tr><th>Name<th>Kg<tr><td>Rolled  oats<td>5</table>"""
OVERLAP = "<table><tr><td>a<td rowspan=2>b<tr><td colspan=2>c</table>"


def test_every_kind_of_source_reads_alike(tmp_path):
    path = tmp_path / "export.xls"
    path.write_text(PAGE, encoding="utf-8")
    for source in (path, str(path), PAGE.encode(), io.BytesIO(PAGE.encode())):
        assert gridwright.read(source)[0].records() == [{"Name": "Figs", "Kg": 4}]
    assert [table.heading for table in gridwright.iter_tables(path)] == ["Fruit", "Grain"]


@pytest.mark.parametrize(
    "options",
    [
        {"tables": 2},
        {"tables": "2-"},
        {"match": "grain"},
        {"match": "rolled OATS"},
        {"match": re.compile("R.l")},
    ],
)
def test_chosen_tables_keep_their_numbers(options):
    assert [table.number for table in read_html(PAGE, **options)] == [2]


def test_a_page_without_tables_is_an_empty_document():
    assert list(read_html("<p>Nothing here")) == []
    with pytest.raises(IndexError, match="has 0 tables"):
        read_html("<p>Nothing here")[0]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("no-such-file.html", "cannot read no-such-file.html"),
        ("<table></table>", "pass markup as bytes"),
        (io.StringIO(PAGE), "binary mode"),
        (b" \n", "is empty"),
        (bytes(range(256)) * 4, "binary data"),
        (b'```json\n[{"a": 1, "b": 2}]\n```', "JSON"),
        (
            b'<?xml version="1.0"?><office:document xmlns:office="a">',
            "flat OpenDocument file; save",
        ),
        (rb"{\rtf1 text}", "RTF file"),
        (b"\x09\x00\x04\x00\x02\x00\x10\x00", "from before Excel 95"),
    ],
    ids=["missing", "markup", "text file", "empty", "binary", "fenced", "xml", "rtf", "biff"],
)
def test_a_bad_source_names_its_cause(source, cause):
    with pytest.raises(gridwright.GridwrightError, match=cause):
        gridwright.read(source)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"header_row": 1}, "did you mean 'header_rows'"),
        ({"header": 0}, "did you mean 'header_rows'"),
        ({"visibility": "some"}, "one of visible, all"),
        ({"pages": 0}, "numbered from 1"),
        ({"tables": "3-1"}, "numbered from 1"),
        ({"max_rows": -1}, "whole number"),
        ({"limits": {"size": 1}}, "unknown limit"),
        ({"encoding": "klingon"}, "unknown encoding"),
    ],
)
def test_a_bad_option_names_its_cause(options, cause):
    with pytest.raises(errors.OptionError, match=cause):
        read_html(PAGE, **options)


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(errors.LimitError, match="file_bytes"):
        gridwright.read(io.BytesIO(PAGE.encode()), limits={"file_bytes": 10})


def test_faults_of_shape_can_be_errors():
    with pytest.raises(errors.ShapeError, match="overlap at row 2"):
        read_html(OVERLAP, overlap="error")
    with pytest.raises(errors.ShapeError, match="ends early at row 2"):
        read_html("<table><tr><td>a<td>b<tr><td>c</table>", ragged="error")


def test_a_doubt_reaches_the_user_as_one_warning():
    document = read_html(OVERLAP)
    assert document.needs_review
    with pytest.warns(gridwright.ReviewWarning, match="overlap") as caught:
        document[0].records()
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(("total", "confidence"), [("1,579", 0.97), ("1,979", 0.5)])
def test_a_failed_check_lowers_the_confidence(total, confidence):
    rows = [["Item", "Cost"], ["Rent", "1,234"], ["Fuel", "345"], ["Total", total]]
    found = view_of(table_of(rows)).found._replace(confidence=0.97)
    assert gridwright.Table(found).confidence == confidence


def test_a_second_opinion_is_kept_only_if_it_leaves_less_in_doubt():
    doubt = Finding("unsure", "doubt", "unsure", ((1, 0),))
    first, better = (view_of(table_of([["n"], [text]])).found for text in ("l0", "10"))
    worse = better._replace(findings=(doubt, doubt))
    for offered, text in ((better, "10"), (worse, "l0"), (None, "l0")):
        found = first._replace(findings=(doubt,), second_opinions=(lambda *_, o=offered: o,))
        assert _best_reading(gridwright.Table(found)).rows() == [[text]]

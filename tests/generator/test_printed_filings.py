from benchmarks.printed_filings import holds_data, missing_words, printed_cells
from tests.support import read_html


def test_truth_joins_typeset_columns_and_keeps_header_spans():
    (table,) = read_html(
        "<table><tr><th><th colspan=5>Year<tr><th><th colspan=2>2024<th><th colspan=2>2025"
        "<tr><td colspan=6>Sales:<tr><td>Goods<td>$<td>10<td><td>$<td>12"
        "<tr><td>Services<td colspan=2>3<td><td colspan=2>4</table>"
    )
    assert holds_data(table)
    assert printed_cells(table)[:7] == [
        [0, 1, 1, 2, "Year"],
        [1, 1, 1, 1, "2024"],
        [1, 2, 1, 1, "2025"],
        [2, 0, 1, 1, "Sales:"],
        [3, 0, 1, 1, "Goods"],
        [3, 1, 1, 1, "$ 10"],
        [3, 2, 1, 1, "$ 12"],
    ]


def test_bullets_and_signatures_are_not_data():
    bullets = "<table>" + "<tr><td>•<td>A point" * 4 + "</table>"
    signed = "<table><tr><td>By<td>/s/ Name" + "<tr><td>Date<td>2025" * 3 + "</table>"
    assert [holds_data(table) for table in read_html(bullets + signed)] == [False, False]


def test_lost_and_broken_words_are_noticed():
    texts = ["long-term debt", "1,200", "1,200"]
    assert missing_words(texts, "long-\nterm debt 1,200 1,200") == []
    assert missing_words(texts, "long-term de\nbt 1,200") == ["debt", "1,200"]

from random import Random

import gridwright
from gridwright.core.findings import Finding
from gridwright.layout.confidence import REVIEW_BELOW, moved
from gridwright.options import DEFAULTS
from tests.layout.sketch import known_miss, tables_in
from training.sketches import sketch


def test_a_plain_table_is_trusted():
    (table,) = tables_in("""
        ------------------------
        Region     2025     2024
        ------------------------
        North        10        9
        South        20       18
        East         30       27
        West         40       36
        ------------------------
    """)
    assert table.confidence > 0.9
    assert table.findings == ()


def test_a_ragged_table_says_where_it_is_in_doubt():
    (table,) = tables_in("""
        Table 1: Parts
        Part       Count    Price     Note
        Bolt          10     1.50
        Nut       see the list of prices
                      20              Old
        Washer        30     0.20
                   about
        Screw         40
    """)
    assert table.confidence < 0.8
    finding = table.findings[0]
    assert finding.needs_review
    assert finding.kind.startswith("uncertain_")
    row, col = finding.cells[0]
    assert str(row + 1) in finding.message or str(col + 1) in finding.message


@known_miss
def test_labels_left_above_a_table_without_a_header_are_a_doubt():
    (table,) = tables_in("""
                   Spring   Autumn
        All of the figures below are given in thousands of units.
        North        10.5      9.5
        South        20.5     18.5
        East         30.5     27.5
        West         40.5     36.5
    """)
    assert any("Spring" in f.message and f.needs_review for f in table.findings)


def test_a_finding_names_the_rows_of_the_joined_table():
    finding = Finding("uncertain_rows", "doubt", "text in rows 2, 3 may wrap", ((1, 0), (2, 0)))
    assert moved(finding, ((29, 0), (30, 0))).message == "text in rows 30, 31 may wrap"


def test_a_table_of_low_confidence_says_where_it_is_in_doubt():
    tables = [table for n in range(150) for table in tables_in(sketch(Random(f"unseen {n}"))[0])]
    unsure = [table for table in tables if table.confidence < REVIEW_BELOW]
    assert 0 < len(unsure) < len(tables) / 4
    for finding in (table.findings[0] for table in unsure):
        assert finding.needs_review
        assert finding.kind.startswith("uncertain_")
        row, col = finding.cells[0]
        assert str(row + 1) in finding.message or str(col + 1) in finding.message


def test_totals_do_not_reassure_where_the_layout_is_in_doubt():
    (found,) = tables_in("""
        Region     2025     2024
        North       112      931
        South       245      187
        East        301      276
        Total       658     1394
    """)
    doubt = Finding("uncertain_rows", "doubt", "a line in row 2 may wrap", ((1, 0),))
    assert gridwright.Table(found, DEFAULTS).verified
    assert not gridwright.Table(found._replace(findings=(doubt,)), DEFAULTS).verified

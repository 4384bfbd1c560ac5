import pytest

from tests.checks.sketch import doubts, kinds, named, sketch
from tests.support import table_of

SALES = """
    Region|Q1|Q2|Q3|Total
    North|1,204|1,377|918|3,499
    South|863|912|745|2,520
    East|77|301|256|634
"""


def test_rows_are_verified():
    assert sketch(SALES).verified == ("3 totals add up",)


def test_a_row_that_fails_names_its_cells():
    (finding,) = doubts(sketch(SALES.replace("912", "612")))
    assert (finding.kind, finding.cells) == ("row_total", ((2, 4), (2, 1), (2, 2), (2, 3)))
    assert "found 2,520, but the sum of 3 columns is 2,220" in finding.message


@pytest.mark.parametrize(("right", "wrong"), [("912", "612"), ("3,499", "3,581"), ("2,590", "990")])
def test_where_a_row_and_a_column_fail_the_cell_where_they_cross_is_named(right, wrong):
    table = sketch((SALES + "Total|2,144|2,590|1,919|6,653").replace(right, wrong))
    assert (kinds(table), named(table)) == (["wrong_cell"], [wrong])


RIGHT = {
    "total first": "Town|Total|Men|Women\nA|2,581|1,204|1,377\nB|1,775|863|912\nC|378|77|301",
    "no label": "Tref|Dynion|Merched|Pawb\nA|1,204|1,377|2,581\nB|863|912|1,775\nC|77|301|378",
    "difference": "Item|Now|Then|Change\nA|1,204|1,377|(173)\nB|963|912|51\nC|877|301|576",
    "medals": "Rank|Land|Gold|Silver|Bronze|Total\n1|A|5|2|4|11\n2|B|3|6|0|9\n3|C|1|0|2|3",
}


@pytest.mark.parametrize("text", RIGHT.values(), ids=RIGHT)
def test_other_layouts_are_verified(text):
    table = sketch(text)
    assert (doubts(table), table.verified) == ([], ("3 totals add up",))


def test_groups_of_columns_add_title_by_title():
    rows = [["", "North", "North", "South", "South", "Total", "Total"], ["", *["Men", "Women"] * 3]]
    for name, a, b, c, d in (
        ("A", 1204, 77, 863, 912),
        ("B", 318, 4551, 276, 645),
        ("C", 91, 8, 7, 33),
    ):
        rows.append([name, *map(str, (a, b, c, d, a + c, b + d))])
    assert table_of(rows, header_rows=2).verified == ("6 totals add up",)


def test_a_total_that_is_a_product_is_not_flagged():
    assert not sketch("Item|Qty|Each|Total\nA|2|2|4\nB|3|15|45\nC|7|120|840").needs_review


def test_a_row_of_rates_need_not_add_across():
    assert not sketch(SALES + "Average order|41|37|52|43").needs_review


def test_one_wrong_row_is_found_among_thousands():
    rows = [
        [f"Item {n}", *map(str, (n * 7 % 913, n * n % 1871, n * 7 % 913 + n * n % 1871))]
        for n in range(3000)
    ]
    rows[1777][3] = str(int(rows[1777][3]) + 1)
    (finding,) = doubts(table_of([["Item", "Net", "Tax", "Total"], *rows]))
    assert finding.cells[0] == (1778, 3)


def test_a_count_that_is_one_off_both_ways_is_not_rounding():
    medals = [[n % 5 + 1, n % 3 + 1, n % 4 + 2] for n in range(9)]
    medals.append([sum(column) for column in zip(*medals, strict=True)])
    rows = [[f"Land {n}", *map(str, [*won, sum(won)])] for n, won in enumerate(medals)]
    rows[-1][0], rows[4][2] = "Total", "3"
    (finding,) = doubts(table_of([["Land", "Gold", "Silver", "Bronze", "Total"], *rows]))
    assert (finding.kind, finding.cells) == ("wrong_cell", ((5, 2),))


def test_small_counts_add_exactly():
    table = sketch("Land|Gold|Silver|Bronze|Total\nA|5|3|1|9\nB|2|2|2|7\nC|1|0|3|4")
    assert named(table)[0] == "7"


def test_a_single_row_is_held_to_its_total_unless_it_is_priced():
    assert kinds(sketch("Item|North|South|Total\nPens|10|20|40")) == ["row_total"]
    assert kinds(sketch("Item|Qty|Price|VAT|Total\nPens|2|10.00|4.00|24.00")) == []


def test_a_row_of_changes_below_years_need_not_add_across():
    text = SALES.replace("North", "2023").replace("South", "2024").replace("East", "2025")
    assert not sketch(text + "% change|12|-3|14|26").needs_review

import decimal
import random

import pytest

from gridwright.base_table import view_of
from tests.checks.sketch import doubts, kinds, named, sketch
from tests.support import read_html, table_of

INCOME = """
    | 2025 | 2024
    Net sales: | |
    Products | $ 6,613 | $ 6,564
    Services | 2,423 | 2,213
    Total net sales | 9,036 | 8,777
    Cost of sales | 5,318 | 4,699
    Gross margin | 3,718 | 4,078
    Operating expenses: | |
    Research | 866 | 806
    Selling | 651 | 632
    Total operating expenses | 1,517 | 1,438
    Operating income | 2,201 | 2,640
    Other income, net | (171) | 142
    Income taxes | 597 | 446
    Net income | $ 1,433 | $ 2,336
    Earnings per share | $ 1.57 | $ 1.40
"""


def test_nested_totals_are_found_by_label_and_by_arithmetic():
    table = sketch(INCOME)
    roles = dict(zip((row[0] for row in table.rows()), table.row_roles, strict=True))
    assert not table.needs_review
    assert table.verified == ("10 totals add up",)
    assert roles["Gross margin"] == roles["Total net sales"] == "subtotal"
    assert (roles["Net income"], roles["Earnings per share"]) == ("total", "data")


@pytest.mark.parametrize("right", ["2,423", "4,699", "866", "(171)", "446", "3,718"])
def test_a_changed_digit_is_named(right):
    wrong = right.replace(right.strip("(")[0], "9", 1)
    assert wrong in named(sketch(INCOME.replace(right, wrong)))


def test_a_finding_says_what_was_expected_and_found():
    (finding,) = doubts(sketch("Item|Cost\nRent|1,250\nFood|431\nFuel|87\nTotal|1,968"))
    assert finding.message == (
        'row 5 ("Total"), column "Cost": found 1,968, but the sum of 3 rows above is 1,768'
    )
    assert finding.cells == ((4, 1), (1, 1), (2, 1), (3, 1))


@pytest.mark.parametrize("label", ["Total", "Summe", "Итого", "合計", "Total costs"])
@pytest.mark.parametrize("total", ["65", "70"])
def test_a_labelled_total_that_nothing_explains_is_flagged(label, total):
    assert kinds(sketch(f"Item|Cost\nA|10\nB|20\nC|30\n{label}|{total}")) == ["column_total"]


def test_a_lost_row_is_flagged_though_every_column_fails():
    table = sketch("Item|Q1|Q2\nA|1,204|1,377\nB|863|912\nTotal|2,648|2,932")
    assert kinds(table) == ["column_total"] * 2


def test_a_total_needs_no_known_label():
    text = "Eitem|2025|2024\nBara|412|377\nCaws|1,263|912\nLlaeth|95|141\nCyfanswm|1,770|1,430"
    assert sketch(text).row_roles == ["data", "data", "data", "total"]
    assert "712" in named(sketch(text.replace("912", "712")))


RIGHT = {
    "rounded": "Item|Cost\nA|10.4\nB|20.4\nC|30.4\nTotal|61.3",
    "rounded to thousands": "Town|People\nA|412,000\nB|377,000\nC|95,000\nTotal|885,000",
    "rounded to tens": "Month|Visits\nA|2,392\nB|2,077\nC|3,140\nD|3,560\nTotal|11,180",
    "decimal commas": "Posten|Betrag\nA|1.204,50\nB|863,25\nSumme|2.067,75",
    "dashes": "Item|Q1|Q2\nA|120|—\nB|—|91\nC|57|34\nTotal|177|125",
    "total first": "Region|Men|Women\nTotal|1,770|1,430\nN|412|377\nS|1,263|912\nE|95|141",
    "of which": "Item|Cost\nGoods|1,204\nof which oil|311\nServices|863\nTotal|2,067",
    "after a count": "Item|Cost\nBoxes|3\nGoods|20\nShipping|10\nTotal|30",
    "less": "Item|Cost\nA|1,204\nB|863\nC|77\nD|413\nE|29\nDiscount|150\nF|18\nTotal|2,454",
    "invoice": "Item|Cost\nA|120.00\nB|86.50\nSubtotal|206.50\nVAT 20%|41.30\nTotal|247.80",
    "prices": "Item|Units|Price|Longest\nA|1,204|3.50|41\nB|863|7.25|78\nTotal|2,067|5.07|78",
    "changes": "Item|2025|2024|Change\nA|1,204|1,100|9%\nB|863|900|(4)%\nTotal|2,067|2,000|3%",
    "rates between": """|Q1|Q2\nA|866|806\nof sales|9%|8%\nB|651|632\nof sales|7%|6%
        Total|1,517|1,438""",
    "changes between": "|Q1|Q2\nA|866|806\n% up|9|8\nB|651|632\n% up|7|6\nTotal|1,517|1,438",
    "withheld": "Item|Q1|Q2\nA|1,204|n/a\nB|863|912\nC|77|301\nTotal|2,144|1,905",
    "by segment": """|Q1|Q2\nNorth:||\nSales|1,204|1,377\nStaff|86|91\nSouth:||\nSales|863|912
        Staff|57|49\nCompany:||\nSales|2,067|2,289\nStaff|143|140""",
    "roll-forward": "|Shares\nBalance, May 1|1,981\nGranted|423\nUsed|(268)\nBalance, June 1|2,136",
}


@pytest.mark.parametrize("text", RIGHT.values(), ids=RIGHT)
def test_right_totals_are_verified(text):
    table = sketch(text)
    assert doubts(table) == []
    assert "up" in table.verified[0]


NO_SUMS = {
    "key figures": "|2025|2024\nSales|9,036|8,777\nCash|1,204|1,377\nTotal assets|31,495|36,980",
    "margins": "Margin|2025|2024\nGoods|34.5%|35.3%\nServices|75.6%|74.0%\nTotal|46.5%|46.3%",
    "round key figures": "|2025\nSales|900\nProfit|100\nCash|300\nTotal assets|5,300",
    "the last rows": "|Score\nBase|100\nBonus|20\nExtra|30\nTotal extras|50",
    "a product": "Term|Value\nQuantity|3\nPrice|14\nTotal|42",
    "a selection": "Industry|Sales\nTotal|843,280\nCoal|22,937\nOil|7,605",
}


@pytest.mark.parametrize("text", NO_SUMS.values(), ids=NO_SUMS)
def test_a_total_that_was_never_a_sum_of_the_rows_is_not_flagged(text):
    table = sketch(text)
    assert (doubts(table), table.verified) == ([], ())


def test_a_film_is_no_total():
    table = sketch("Film|Year|Gross\nAlien|1979|104\nHeat|1995|187\nTotal Recall|1990|261")
    assert (table.row_roles, doubts(table)) == (["data"] * 3, [])


def test_the_last_item_of_a_balance_sheet_is_not_the_rest_of_its_assets():
    table = sketch("""
        |2025|2024
        Cash|3,269|2,943
        Plant|4,508|4,680
        Total assets|7,777|7,623
        Debt|5,374|5,960
        Stock|1,806|1,276
        Retained earnings|597|387
        Total liabilities and equity|7,777|7,623""")
    assert table.row_roles == ["data", "data", "total", "data", "data", "data", "total"]


def test_an_indented_breakdown_is_not_counted_twice():
    rows = [(0, "Chips", 4196), (2, "Compute", 3384), (2, "Network", 812), (0, "Games", 437)]
    body = "".join(
        f'<tr><td style="padding-left:{indent}em">{label}<td>{value}<td>{value * 3}'
        for indent, label, value in [*rows, (0, "Total", 4633)]
    )
    (table,) = read_html(f"<table><tr><th>Market<th>Q1<th>Year{body}</table>")
    assert table.row_roles == ["subtotal", "data", "data", "data", "total"]
    assert not table.needs_review


def test_a_merged_figure_counts_once():
    (table,) = read_html(
        "<table><tr><th>Item<th>Cost<tr><td>A<td rowspan=2>1204<tr><td>B"
        "<tr><td>C<td>863<tr><td>Total<td>2067</table>"
    )
    assert table.verified == ("1 total adds up",)


def test_rounding_is_no_excuse_where_every_other_sum_is_exact():
    header = "Item|" + "|".join(f"Q{n} ($)" for n in range(1, 5))
    text = f"{header}\nA|204|377|318|290\nB|63|12|85|47\nC|7|5|9|3\nTotal|274|394|412|340"
    assert not sketch(text).needs_review
    assert "9" in named(sketch(text.replace("C|7", "C|9")))


@pytest.mark.parametrize("options", [{"types": "text"}, {"rescale": True}, {"max_rows": 2}])
def test_output_options_do_not_change_the_checks(options):
    assert sketch(INCOME, caption="In millions", **options).verified == ("10 totals add up",)


def test_checks_can_be_turned_off():
    table = sketch(INCOME.replace("866", "966"), checks=False)
    assert (table.findings, table.verified) == ([], ())


def test_the_callers_decimal_context_does_not_matter():
    table = sketch(RIGHT["decimal commas"])
    assert view_of(table).typed
    with decimal.localcontext(prec=2):
        assert table.verified == ("1 total adds up",)


def grouped(rng, groups, label):
    rows, grand = [["Name", "Units", "Cost"]], [0, 0]
    for group in range(groups):
        items = [[rng.randint(100, 9999), rng.randint(100, 9999)] for _ in range(rng.randint(2, 7))]
        sums = [sum(column) for column in zip(*items, strict=True)]
        grand = [a + b for a, b in zip(grand, sums, strict=True)]
        rows += [[f"Item {group}.{n}", *map(str, item)] for n, item in enumerate(items)]
        rows.append([label, *map(str, sums)])
    return [*rows, ["Total", *map(str, grand)]]


@pytest.mark.parametrize("label", ["Subtotal", "Is-gyfanswm"])
@pytest.mark.parametrize("groups", [2, 5, 300])
def test_any_changed_addend_of_a_grouped_list_is_named(label, groups):
    rng = random.Random(groups)
    rows = grouped(rng, groups, label)
    assert table_of(rows).verified == (f"{2 * groups + 2} totals add up",)
    for row in rng.sample([n for n, row in enumerate(rows) if row[0].startswith("Item")], 3):
        changed = [list(each) for each in rows]
        changed[row][2] = str(int(rows[row][2][0]) % 9 + 1) + rows[row][2][1:]
        (finding,) = doubts(table_of(changed))
        assert (row, 2) in finding.cells


def test_unrelated_figures_raise_no_doubt():
    rng = random.Random(0)
    for _ in range(200):
        sizes = [10 ** rng.randint(1, 5) for _ in range(rng.randint(1, 6))]
        rows = [["Name", *(f"Size {size}" for size in sizes)]]
        rows += ([f"Place {n}", *(str(rng.randint(1, s)) for s in sizes)] for n in range(12))
        table = table_of(rows)
        assert (doubts(table), set(table.row_roles)) == ([], {"data"})


# Each with its right last figure, and a wrong one.
ROUND_FIGURES = {
    "amount due": ("|Cost\nA|20.00\nB|15.00\nSubtotal|35.00\nVAT|7.00\nAmount due|", "42", "52"),
    "named": ("|Cost\nRent|1,200\nFood|400\nCar|300\nTotal expenses|", "1,900", "2,900"),
    "named as its column": ("|Sales\nA|1,200\nB|9,400\nC|2,100\nTotal sales|", "12,700", "21,550"),
    "counts": ("|Count\nA|3\nB|4\nC|5\nD|2\nE|1\nF|1\nG|2\nH|3\nTotal|", "21", "25"),
    "like its last rows": ("|Cost\nA|100\nB|20\nC|30\nTotal|", "150", "50"),
    "after an average": ("|Cost\nA|10\nB|20\nC|30\nAverage|20\nTotal|", "60", "70"),
    "average as a grade": ("|Votes\nBest|10\nGood|20\nFair|30\nAverage|45\nTotal|", "105", "205"),
    "of which": ("|Cost\nA|300\nof which oil|100\nB|400\nTotal|", "700", "900"),
    "profit": (
        """|2024|2023\nRevenue|1,000|900\nCost of sales|600|550\nGross profit|400|350
        Opex|100|90\nOperating income|300|""",
        "260",
        "360",
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), ROUND_FIGURES.values(), ids=ROUND_FIGURES)
def test_round_figures_are_checked_by_their_labels(text, right, wrong):
    table = sketch(text + right)
    assert (doubts(table), table.row_roles[-1], len(table.verified)) == ([], "total", 1)
    assert named(sketch(text + wrong))[0] == wrong


def test_a_firm_called_total_is_no_sum():
    assert doubts(sketch("Firm|Sales\nShell|380\nBP|240\nTotal|200\nEni|130")) == []


def test_a_total_in_tens_may_include_a_subtotal_in_tens():
    text = "|A|B\nMay|987|911\nJune|974|806\nJuly|1,003|717\nSpring|1,730|1,440\nTotal|4,700|3,880"
    assert doubts(sketch(text.replace("1,003", "1,000"))) == []


@pytest.mark.parametrize(
    ("row", "role"), [("Mean|27.7", "total"), ("Median|21", "total"), ("Average|40", "data")]
)
def test_a_closing_average_is_no_record(row, role):
    assert sketch(f"Name|Score\nA|12\nB|21\nC|50\n{row}").row_roles[-1] == role


def test_amounts_in_several_currencies_are_not_added():
    assert doubts(sketch("Item|Cost\nA|$120\nB|€85\nC|$40\nTotal|$262")) == []


@pytest.mark.parametrize(
    ("label", "role"), [("All metals", "total"), ("World", "total"), ("Revenue", "data")]
)
@pytest.mark.parametrize("rest", ["Lead|355|351", "Lead|45|61\nIron|310|290"])
def test_a_first_row_that_is_named_as_the_whole_is_a_total(label, role, rest):
    table = sketch(f"Item|2025|2026\n{label}|1,355|1,391\nTin|120|135\nZinc|880|905\n{rest}")
    assert (table.row_roles[0], doubts(table)) == (role, [])
    assert role == "data" or set(table.row_roles[1:]) == {"data"}


def test_a_first_row_named_all_that_is_no_sum_is_data():
    table = sketch("Film|Gross\nAll Is Lost|613\nGravity|723\nHer|48\nRush|98\nMud|32")
    assert (set(table.row_roles), doubts(table)) == ({"data"}, [])


def test_total_in_the_place_of_a_rank():
    rows = "State|Rank|Area\nAsh|1|905\nBay|2|770\nCove|3|412\nDale|4|96\nMainland|Total|"
    assert sketch(rows + "2,183").row_roles[-1] == sketch(rows + "2,087").row_roles[-1] == "total"


def test_total_as_a_kind_among_words_is_data():
    rows = "Place|Eclipse|Seconds\nChile|Annular|445\nEgypt|Partial|383\nSpain|Total|138"
    assert set(sketch(rows).row_roles) == {"data"}


def test_one_label_of_a_long_list_that_adds_up_by_chance_is_no_total():
    rng = random.Random(1)
    lines = ["|Amount"]
    for month, lucky in (("May", "41,273"), ("June", "25,618"), ("July", "66,891")):
        lines += [f"{month}:|", f"Lucky|{lucky}"]
        lines += [f"Shop {number}|{rng.randrange(10_000, 99_999):,}" for number in range(60)]
    assert set(sketch("\n".join(lines)).row_roles) == {"section", "data"}

import random

import pytest

from tests.checks.sketch import doubts, kinds, sketch
from tests.checks.test_column_totals import INCOME
from tests.support import table_of

INVENTORIES = "|2025|2024\nRaw|1,843|3,408\nIn process|4,411|3,399\nFinished|8,708|3,273"
TABLES = {
    "statement": (INCOME, "Products|Services|Research|Selling"),
    "list": (f"{INVENTORIES}\nTotal inventories|14,962|10,080", "Raw|In process|Finished"),
    "broken down again": (
        f"{INVENTORIES}\nTotal stock|14,962|10,080\nHome|9,911|7,014\nAbroad|5,051|3,066"
        "\nTotal stock|14,962|10,080",
        "Raw|Home|Abroad",
    ),
    "a last section of one row": (
        "|2025|2024\nHedges:||\nOptions|79|36\nSwaps|12|17\nOthers:||\nForwards|30|15"
        "\nTotal derivatives|121|68",
        "Options|Forwards",
    ),
    "one row after a total": (
        "|2025|2024\nBonds|37,508|37,275\nLoans|985|1,133\nTotal liabilities|38,493|38,408"
        "\nCapital|291,254|274,024\nTotal liabilities and capital|329,747|312,432",
        "Loans|Capital",
    ),
    "below a larger figure": (
        "|A|B\nRegistered|689|1095\nPolls|76|227\nEarly|27|72\nPost|14|11\nTotal cast|117|310",
        "Early|Post",
    ),
    "under dates": (
        "|9/9/2023|9/3/2022\nService|137|111\nInterest|197|206\nOther|16|35\nTotal|350|352",
        "Service|Other",
    ),
    "costs below revenue": (
        "|2025\nNet sales|9,978\nCost of goods|4,483\nResearch|715\nSelling|2,740"
        "\nTotal costs|7,938\nOperating income|2,040",
        "Cost of goods|Research|Selling",
    ),
    "equity less a deficit": (
        "|2025|2024\nLoans|4,100|3,900\nLeases|815|622\nTotal liabilities|4,915|4,522\nShares|48|47"
        "\nPremium|90,310|85,200\nLosses|(81,007)|(79,115)\nTotal shareholders' equity|9,351|6,132",
        "Losses|Premium",
    ),
    "an estimate with parts": (
        "|Amount\nCash|32,140\nMilestones|12,970\nRefund|(90)\nTotal estimated cost|45,020",
        "Cash|Milestones",
    ),
    "under a line that states the scale": (
        "Declared|Amount\nThis year|(In millions)\nSpring|5,066\nSummer|5,059\nAutumn|5,157"
        "\nTotal|15,282",
        "Spring|Autumn",
    ),
}


@pytest.mark.parametrize(("text", "labels"), TABLES.values(), ids=TABLES)
def test_any_lost_addend_is_flagged_and_the_total_stays_one(text, labels):
    assert doubts(sketch(text)) == []
    for label in labels.split("|"):
        lines = [line for line in text.splitlines() if not line.strip().startswith(f"{label}")]
        table = sketch("\n".join(lines), data_only=True)
        assert set(kinds(table)) == {"column_total"}, label
        assert not any(row[0].startswith("Total") for row in table.rows()), label


NO_DOUBT = {
    "a group of one row": "|Cost\nA|120\nB|86\nSubtotal|206\nC|41\nSubtotal|41\nTotal|247",
    "an estimate": "|Thefts\nAreas reporting|11,440\nEstimated total|11,873\nRate per 1,000|41",
    "estimates that are nearly what was reported": """|Thefts|Frauds|Arson
        Reported|170,862|1,930|7,421\nEstimated total|170,887|1,930|7,421
        Reported|20,793|331|1,105\nEstimated total|20,949|332|1,113""",
    "a single row": "Month|Spots\nMay|21\nGrand total|21",
    "years": "Name|Year|Staff\nA|1998|120\nB|2004|86\nC|2011|41\nTotal|2011|247",
    "rates": "Ward|Votes|Turnout\nA|120|60%\nB|86|70%\nC|41|20%\nTotal|247|15%",
    "a sale of all that was bought": """Date|Shares|Cost\n2025-01-23|2.5945|300.96
        2025-02-21|2.6014|299.38\n2025-03-21|2.8010|300.60\n2025-04-30|7.9969|817.44""",
    "opening and closing holdings": """Name|Balance at start|Granted|Balance at end
        A|7,500|-|7,500\nB|7,500|6,000|13,500\nC|-|600|600""",
}


@pytest.mark.parametrize("text", NO_DOUBT.values(), ids=NO_DOUBT)
def test_no_false_alarm(text):
    assert doubts(sketch(text)) == []


ITEMS = "Item|Qty|Price|Amount\nPens|2|10.00|20.00\nInk|3|5.00|15.00\n"


@pytest.mark.parametrize(
    ("lines", "roles"),
    [
        ("||Net|35.00\n||VAT 20%|7.00\n||Total|42.00", "subtotal adjustment total"),
        ("Nettobetrag|||35.00\nMwSt.|19%||6.65\nBruttobetrag|||41.65", "subtotal adjustment total"),
        ("||Shipping|4.00\n||Tax|3.00\n||Total|42.00", "adjustment adjustment total"),
        (
            "|Total excl. VAT||35.00\n|VAT||7.00\n|Total incl. VAT||42.00\n|Paid||-12.00"
            "\n|Amount due||30.00",
            "subtotal adjustment subtotal adjustment total",
        ),
        ("Shipping|1|4.00|4.00\n||Total|39.00", "data total"),
    ],
)
def test_the_closing_lines_of_an_invoice(lines, roles):
    table = sketch(ITEMS + lines)
    assert table.row_roles[2:] == roles.split()
    assert [column.type for column in table.columns] == ["text", "integer", "decimal", "decimal"]
    assert doubts(table) == []
    wrong = sketch(ITEMS + lines[:-5] + "77.00")
    assert (wrong.row_roles, kinds(wrong)) == (table.row_roles, ["column_total"])


def test_blanks_and_odd_cells_at_random_are_no_shifted_rows():
    rng = random.Random(0)
    columns = [["Alpha"] * 9 + ["711"], ["12"] * 9 + ["none left"], ["3.50"], ["2024-03-01"]]
    for _ in range(60):
        chosen = [(rng.choice(columns), rng.choice([0, 0.3, 0.6])) for _ in range(6)]
        rows = [
            [rng.choice(texts) * (rng.random() > gaps) for texts, gaps in chosen] for _ in range(60)
        ]
        assert "shifted_row" not in kinds(table_of([list("ABCDEF"), *rows]))


def wards(last):
    """Votes by ward and method, each with the ward's voters, and then by method for all."""
    lines = ["Ward|Method|Voters|Votes|Turnout"]
    for ward, voters, polls, post in (
        ("A", 779, 111, 44),
        ("B", 657, 87, 19),
        ("Total", 1436, 198, last),
    ):
        votes = {"Polls": polls, "Post": post, "Total": polls + post}
        lines += (
            f"{ward * (method == 'Polls')}|{method}|{voters}|{count}|{count / voters:.1%}"
            for method, count in votes.items()
        )
    return sketch("\n".join(lines))


def test_a_closing_group_totals_the_others_label_by_label():
    table = wards(63)
    assert [role == "data" for role in table.row_roles] == [True, True, False] * 2 + [False] * 3
    assert doubts(table) == []
    assert "column_total" in kinds(wards(93))


@pytest.mark.parametrize("total", ["Total", "Summe", "Totale"])
def test_a_total_right_under_a_subtotal_is_checked_against_it_in_any_language(total):
    table = sketch(f"|2025\nA|1,843\nB|4,411\nC|2,709\nSubtotal|8,963\n{total}|10,080")
    assert kinds(table) == ["column_total"]


@pytest.mark.parametrize(
    ("above", "lost", "total"),
    [
        (
            "Notes|850|800\nLoans|2,815|2,709\nTotal gross debt|3,665|3,509",
            "Discount|(939)|(942)",
            "Total net carrying amount|2,726|2,567",
        ),
        (
            "Cash|1,843|1,207\nPlant|7,411|7,390\nTotal assets|9,254|8,597\n"
            "Loans|2,709|2,514\nTax|412|388\nTotal liabilities|3,121|2,902",
            "Equity|6,133|5,695",
            "Total liabilities and equity|9,254|8,597",
        ),
        (
            "Tools|1,843|1,207\nToys|7,411|7,390\nTotal sales|9,254|8,597\n"
            "|Year ended|Year ended\nResult|2025|2024\nTools|534|(707)\nToys|410|475",
            "Other|235|248",
            "Total income|1,179|16",
        ),
        ("Notes|850|800\nLoans|2,815|2,709", "Bonds|939|942", "Total fixed-rate debt|4,604|4,451"),
    ],
    ids=["between gross and net", "the equity", "under a second header", "debt at a fixed rate"],
)
def test_a_lost_row_is_noticed(above, lost, total):
    assert "column_total" not in kinds(sketch(f"|2025|2024\n{above}\n{lost}\n{total}"))
    assert "column_total" in kinds(sketch(f"|2025|2024\n{above}\n{total}"))


@pytest.mark.parametrize(
    ("last", "is_total"),
    [
        ("Overall|290|41.0", True),
        ("All sites|214|41.0", True),
        ("All other sites|290|41.0", False),
        ("Overall|84|41.6", False),
        ("World|9,000|41.0", False),
    ],
)
def test_a_last_row_that_names_the_whole_and_is_near_the_sum_is_a_total(last, is_total):
    table = sketch(f"Site|Staff|Mean age\nEly|120|41.5\nRye|85|39.0\nHull|47|44.2\n{last}")
    assert (table.row_roles[-1] == "total") == is_total
    assert kinds(table) == ["column_total"] * is_total

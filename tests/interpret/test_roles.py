import pytest

from gridwright.text.totals import claim, claims
from tests.support import read_html, table_of


def statement(*rows):
    """Rows of a label, led by one space for each em of indentation, and perhaps a figure."""
    body = "".join(
        f'<tr><td style="padding-left:{len(label) - len(label.lstrip())}em">{label}<td>{figure}'
        for label, _, figure in (row.partition("=") for row in rows)
    )
    return read_html(f"<table><tr><th>Item<th>2025{body}</table>")[0]


def paths(table):
    return [" > ".join(path) for path in table.row_paths]


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("Total", "bare"),
        ("GRAND TOTAL (2):", "bare"),
        ("Итого", "bare"),
        ("合計", "bare"),
        ("Sub-total", "sub"),
        ("Zwischensumme", "sub"),
        ("Suma częściowa", "sub"),
        ("Total assets", "named"),
        ("Europe, total", "named"),
        ("Percentage of total", None),
        ("Portion of total net sales", None),
        ("TotalEnergies", None),
        ("Summer", None),
    ],
)
def test_labels_that_claim_a_total(label, expected):
    assert claim(label) == expected
    assert claims(["Rent", label]) == ({1: expected} if expected else {})


def test_flush_sections_last_until_their_totals():
    table = statement(
        "ASSETS", "Current assets:", "Cash=312", "Stock=145", "Total current assets=457",
        "Plant=871", "Total assets=1,328", "Debts:", "Loans=77",
    )  # fmt: skip
    assert table.row_roles == [
        "section", "section", "data", "data", "subtotal", "data", "total", "section", "data",
    ]  # fmt: skip
    assert paths(table)[2:] == [
        "ASSETS > Current assets > Cash",
        "ASSETS > Current assets > Stock",
        "ASSETS > Current assets > Total current assets",
        "ASSETS > Plant",
        "ASSETS > Total assets",
        "Debts",
        "Debts > Loans",
    ]


def test_indentation_nests_rows():
    table = statement("Fruit", " Apples=12", "  Red=7", " Pears=31", "Bread=9")
    assert paths(table) == [
        "Fruit",
        "Fruit > Apples",
        "Fruit > Apples > Red",
        "Fruit > Pears",
        "Bread",
    ]


def test_a_total_found_by_arithmetic_is_no_child_of_its_last_addend():
    table = statement(
        "Investing:", " Plant=(1,842)", " Other=317", "  Cash used=(1,525)", "Cash=88"
    )
    assert paths(table)[3:] == ["Investing > Cash used", "Cash"]


def test_a_wrapped_heading_is_one_step():
    table = statement("Rent=5", "Reconciliation of cash", "to the balance sheet:", " Cash=12")
    assert paths(table)[-1] == "Reconciliation of cash to the balance sheet > Cash"


def test_an_empty_line_item_heads_nothing():
    table = statement("Total debts=5", "Commitments and contingencies", "Equity:", " Stock=12")
    assert paths(table)[-1] == "Equity > Stock"


def test_a_name_without_values_is_data():
    table = table_of([["Name", "Age"], ["Ann", "31"], ["Bo", ""], ["Cy", "47"], ["Di", ""]])
    assert table.row_roles == ["data"] * 4


def test_rows_merged_across_are_sections_or_closing_notes():
    (table,) = read_html(
        "<table><tr><th>Team<th>Won<th>Lost<tr><td>A<td>3<td>9<tr><td colspan=3>East"
        "<tr><td>B<td>7<td>1<tr><td colspan=3>Figures are provisional</table>"
    )
    assert table.row_roles == ["data", "section", "data", "note"]
    assert paths(table)[2] == "East > B"


def test_a_last_total_without_its_figure_is_no_record():
    assert statement("Cash=312", "Stock=145", "Total").row_roles[2] in ("subtotal", "total")


def test_merged_labels_make_a_path():
    (table,) = read_html(
        "<table><tr><th>Region<th>Town<th>People<tr><td rowspan=2>North<td>Aby<td>31"
        "<tr><td>Bex<td>47<tr><td>South<td>Cam<td>12</table>"
    )
    assert paths(table) == ["North > Aby", "North > Bex", "South > Cam"]


def test_a_firm_called_total_is_data():
    rows = [["Firm", "Sales"], ["Shell", "316"], ["Total", "218"], ["BP", "213"], ["Eni", "94"]]
    table = table_of(rows)
    assert (table.row_roles, table.needs_review) == (["data"] * 4, False)

"""Line items, transactions and the three statements, and the tables that only resemble them."""

import pytest

from gridwright.base_table import view_of
from gridwright.interpret.titles import Titles
from tests.support import read_html, table_of


def rows_of(text):
    return [line.split("|") for line in text.split(";")]


@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        ("Description|Qty|Unit price|Total;Figs|2|3|6", "line_items"),
        ("Pos|Artikel|Menge|Betrag;1|Feigen|2 kg|6,00 €", "line_items"),
        ("Désignation|Montant HT;Conseil|450,00", "line_items"),
        ("Date|Activity|Hours|Rate;3/5/2025|Design|2|$80", "line_items"),
        ("Tuote|Määrä|Hinta|Summa;Viikuna|2|3,50|7,00;Kahvi|3|2,00|6,00", "line_items"),
        ("Plan|Period|Amount;Pro monthly|May|$20.00", "line_items"),
        ("Art.nr|Omschrijving|Prijs;GH307|26 x 23 cm|€21,95", "line_items"),
        ("Trip fare|$12.10;Booking fee|$2.00;Subtotal|$14.10;Tax|$1.00;Total|$15.10", "line_items"),
        ("Region|Net sales|Price;North|0.8 %|9.4 pp", None),
        ("Interest rate|Maturity date|Principal amount;3.20%|July 2029|$300", None),
        ("(in thousands)|Total|Quoted price;Money market fund|$51,058|$51,058", None),
        ("Asset|Cost;Cash|$100;Bonds|$50;Subtotal|$150;Loans|$10;Total|$160", None),
        ("Date|Description|Amount;3/5/2025|Rent|-700.00", "transactions"),
        ("Buchungstag|Vorgang|Soll|Haben;03.05.2025|Miete|700,00|", "transactions"),
        ("Fecha|Concepto|Importe|Saldo;03/05/2025|Alquiler|-700|40", "transactions"),
        ("VAT rate|Net|VAT;20%|100.00|20.00", None),
        ("Region|Units|Value;North|10|1.50", None),
        ("Period|Shares purchased|Average price|Value;April|100|$12.50|1,250", None),
        ("Date|Open|Close;3/5/2025|12.00|13.00", None),
    ],
)
def test_lists(rows, kind):
    assert table_of(rows_of(rows)).kind == kind


def test_dated_amounts_of_an_invoice_are_its_items():
    rows = rows_of("Date|Description|Amount;3/5/2025|Design|700.00")
    assert table_of(rows, text_above="Invoice 4471").kind == "line_items"


@pytest.mark.parametrize(
    "rows", ["Domain|Term|Price;example.org|1 year|$12.00", "Compute|$1.87;Storage|$2;Total|$3.87"]
)
def test_unusual_headings_are_enough_in_an_invoice(rows):
    assert table_of(rows_of(rows)).kind is None
    assert table_of(rows_of(rows), text_above="Invoice 4471").kind == "line_items"


def test_a_header_below_other_rows_counts():
    rows = rows_of("Acme Ltd|||;Item|Qty|Price|Total;Figs|2|3.10|6.25")
    assert table_of(rows, header_rows=0).kind == "line_items"


LINES = {
    "income_statement": "Revenue;Cost of sales;Gross profit;Operating expenses;Income taxes"
    ";Net income;Earnings per share",
    "balance_sheet": "Cash;Inventories;Total assets;Payables;Total liabilities;Retained earnings"
    ";Total equity",
    "cash_flow": "Net income;Depreciation;Cash from operating activities;Purchases"
    ";Cash used in investing activities;Cash from financing activities;Cash at end of year",
}
TITLES = {
    "income_statement": "Consolidated Statements of Operations",
    "balance_sheet": "Statement of financial position",
    "cash_flow": "Statements of Consolidated Cash Flows",
}


def statement(labels, last="2024", **words):
    return table_of([["", "2025", last], *([it, "12", "11"] for it in labels.split(";"))], **words)


@pytest.mark.parametrize("kind", LINES)
def test_a_statement_is_known_by_its_title_or_by_all_its_lines(kind):
    whole = LINES[kind] + ";Other" * 8
    assert statement(LINES[kind], caption=TITLES[kind]).kind == kind
    assert statement(whole).kind == kind
    assert statement("Other;" * 8 + "Other", caption=TITLES[kind]).kind is None


@pytest.mark.parametrize("kind", LINES)
def test_a_review_that_repeats_a_statement_is_none(kind):
    whole = LINES[kind] + ";Other" * 8
    assert statement(LINES[kind]).kind is None
    assert statement(whole, last="Change").kind is None
    assert statement(whole, caption="Statements of changes in equity").kind is None
    assert statement(whole, caption="Selected financial data").kind is None
    assert statement(LINES[kind], text_above=f"These are part of our {TITLES[kind]}.").kind is None


def test_comprehensive_income_is_the_income_statement_only_where_it_holds_that():
    title, other = "Statement of comprehensive income", ";Hedging expense, net of tax" * 7
    assert statement(LINES["income_statement"] + other, caption=title).kind == "income_statement"
    assert statement("Net income" + other, caption=title).kind is None


def test_a_german_statement():
    lines = "Umsatzerlöse;Materialaufwand;Löhne;Mieten;Zinsen;Steuern vom Ertrag;Jahresüberschuss"
    assert statement(lines, caption="Gewinn- und Verlustrechnung").kind == "income_statement"


def test_the_option_keeps_the_numbers_of_the_tables():
    tables = "<table><tr><th>A<th>B<tr><td>x<td>1</table>"
    tables += "<table><tr><th>Item<th>Amount<tr><td>Figs<td>6.00</table>"
    assert [table.number for table in read_html(tables, kind="line_items")] == [2]


def test_titles_tell_tables_apart():
    titles, lead_in = Titles(), "We sell. The following table shows net sales (in millions):"
    tables = [
        statement("Cash;Bonds", caption="Fair value (unaudited)"),
        statement("Loans;Swaps", caption="Fair value (unaudited)"),
        statement("Figs", text_above=lead_in),
        statement(LINES["balance_sheet"], text_above="Balance Sheets\nAcme Ltd"),
    ]
    assert [titles.of(view_of(table)) for table in tables] == [
        "Fair value",
        "Fair value – Loans, Swaps",
        "Net sales",
        "Balance Sheets",
    ]

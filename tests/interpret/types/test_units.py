import io

import pytest

import gridwright
from gridwright.base_table import view_of
from tests.interpret.types.columns import shown, typed
from tests.support import table_of

STATEMENT = [
    ["", "2026", "2025"],
    ["Net sales", "$94,036", "$85,777"],
    ["Gross margin", "46.5%", "46.3%"],
    ["Dividends paid ($0.25 per share)", "(3,945)", "(3,895)"],
    ["Net income", "23,434", "21,448"],
    ["Earnings per share:", "", ""],
    ["Basic", "$1.57", "$1.40"],
    ["Shares used in computing earnings per share:", "", ""],
    ["Diluted", "14,948,179", "15,348,175"],
]
ABOVE = "(In millions, except shares, which are reflected in thousands, and per-share amounts)"


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("(in millions)", "millions"),
        ("Sales were as follows (dollars in thousands):", "$ thousands"),
        ("BALANCE SHEETS - USD ($) shares in Thousands, $ in Millions", "USD millions"),
        ("Umsatz in Mio. €", "€ millions"),
        ("Angaben in TEUR", "EUR thousands"),
        ("En millions d’euros", "€ millions"),
        ("En miles de euros", "€ thousands"),
        ("£'000", "£ thousands"),
        ("(単位：百万円)", "¥ millions"),
        ("(단위: 백만원)", "₩ millions"),
        ("(₹ in lacs)", "₹ lakhs"),
        ("R$ mil", "R$ thousands"),
        ("Beløb i t.kr.", "kr thousands"),
        ("mEUR", "EUR millions"),
        ("Rp billion", "Rp billions"),
        ("v tis. Kč", "Kč thousands"),
        ("NOK 1 000", "NOK thousands"),
        ("Balans (x € 1.000)", "€ thousands"),
        ("(in 1,000s)", "thousands"),
        ("Millions of chained (2017) dollars", "$ millions"),
        ("Unaudited - millions of dollars", "$ millions"),
        ("Balance sheet\nThousands of euros", "€ thousands"),
        ("A multi-million business", None),
        ("Lacs et rivières", None),
        ("Results (1000 m)", None),
        ("Deposits ($1,000 or more)", None),
        ("Prices in CHF", "CHF"),
        ("We spent $5.2 billion on these:", None),
        ("We serve millions of customers", None),
        ("The virus is now present in millions of homes.", None),
        ("Thousands of people came.", None),
        ("It resulted in millions of dollars of damage.", None),
        ("In thousands of households", "thousands"),
        ("Output in thousands of tonnes", "thousands"),
        ("Sales in millions of U.S. dollars, except per share data", "$ millions"),
        ("Distances in miles", None),
        ("Loans over $1,000", None),
    ],
)
@pytest.mark.parametrize("place", ["caption", "text_above"])
def test_stated_around_the_table(place, text, unit):
    assert typed(["12", "5"], **{place: text}).unit == unit


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        *(("Revenue ($m)", "$ millions"), ("Revenue (€bn)", "€ billions"), ("Price, €", "€")),
        *(("Area (km²)", "km²"), ("Share (%)", "%"), ("% change", "%"), ("Growth %", "%")),
        *(("Population (000s)", "thousands"), ("Value ($000)", "$ thousands"), ("Height (m)", "m")),
        *(("Sales (m)", "millions"), ("Sales (b)", None), ("Params (B)", "billions")),
        *(
            ("Conc. (mg/L)", "mg/L"),
            ("Value ($1,000)", "$ thousands"),
            ("Over $1,000", None),
        ),
        *(("GDP (10^9 USD)", "USD billions"), ("Cells (×10³)", "thousands")),
        *(("m.p.", None), ("Time (p.m.)", None), ("Price per t $", "$ per t")),
        *(("2025 Mio. €", "€ millions"), ("Height (Ft)", None), ("Deaths per 1,000", "per 1,000")),
        *(("95% CI", None), ("Cases per million", None), ("Revenue", None), ("Percentile", None)),
    ],
)
def test_stated_in_the_header(header, unit):
    assert typed(["12", "5"], header).unit == unit


def test_the_scale_is_not_that_of_years_counts_and_percentages():
    rows = [["Year", "Sales", "Employees", "Change", "EPS"], ["2025", "$12", "340", "5%", "$1.10"]]
    units = [column.unit for column in table_of(rows, caption="In millions").columns]
    assert units == [None, "$ millions", None, "%", "$ per share"]


def test_rows_of_a_statement_have_their_own_units():
    column = view_of(table_of(STATEMENT, text_above=ABOVE)).typed[1]
    assert column.unit == "$ millions"
    assert column.row_units == {1: "%", 5: "$ per share", 7: "thousands of shares"}
    assert shown(column) == ["94036", "46.5", "-3945", "23434", None, "1.57", None, "14948179"]


def test_rescale_multiplies_each_row_by_its_own_scale():
    column = view_of(table_of(STATEMENT, text_above=ABOVE, rescale=True)).typed[1]
    assert (column.unit, column.row_units) == ("$", {1: "%", 5: "$ per share", 7: "shares"})
    assert shown(column) == [
        *("94036000000", "46.5", "-3945000000", "23434000000", None, "1.57", None, "14948179000")
    ]
    assert column.unscaled[0] == 94036


def test_an_excepted_ratio_is_not_rescaled():
    rows = [
        ["Millions, except ratios", "2026"],
        ["Debt", "$310"],
        ["Income", "67"],
        ["Debt / income", "4.6"],
    ]
    assert shown(view_of(table_of(rows, rescale=True)).typed[1]) == ["310000000", "67000000", "4.6"]


def test_percentages_among_prices_make_no_statement():
    assert typed(["10%", "$5", "20%"], "Discount").type == "text"


def test_labels_set_percentages_apart_from_counts():
    column = view_of(table_of([["", "2026"], ["Margin", "45%"], ["Employees", "340"]])).typed[1]
    assert (column.unit, column.row_units) == (None, {0: "%"})


@pytest.mark.parametrize(
    ("header", "label"),
    [("Price (€)", "Coffee (kg)"), ("€ millions", "Shares"), ("€ millions", "Bonds at 5 percent")],
)
def test_labels_that_state_no_unit(header, label):
    column = view_of(table_of([["Item", header], ["Other", "5"], [label, "12"]])).typed[1]
    assert column.row_units == {}


def test_a_price_does_not_take_the_scale():
    assert typed(["$12.50"], "Exercise price", caption="In thousands").unit == "$"


@pytest.mark.parametrize(("other", "unit"), [("Revenue", None), ("Online", "USD millions")])
def test_the_scale_is_not_that_of_years_and_things(other, unit):
    rows = [["Firm", "Since", "Stores", other], ["A", "1976", "50", "300"], ["B", "1994", "2", "9"]]
    units = [column.unit for column in table_of(rows, caption="In millions of USD").columns]
    assert units == [None, None, unit, "USD millions"]


@pytest.mark.parametrize("label", ["Employees", "Mitarbeiter", "Number of stores"])
def test_a_row_of_counts_is_not_rescaled(label):
    rows = [["", "2026"], ["Sales", "120"], [label, "450"]]
    column = view_of(table_of(rows, caption="€ millions", rescale=True)).typed[1]
    assert shown(column) == ["120000000", "450"]


def test_under_a_period_each_row_has_its_own_unit():
    rows = [["", "2026"], ["Stores", "120"], ["Share", "33%"], ["Train length (feet)", "9,689"]]
    assert table_of(rows).row_units == [None, "%", "feet"]


def test_a_column_says_why_some_units_keep_it_text():
    [finding] = typed(["120", "5%", "33%"]).findings
    assert (finding.kind, finding.severity) == ("mixed_units", "note")


def test_a_fraction_is_no_percentage_whatever_its_header():
    assert typed([".813", "1.000"], "W-L%").unit is None


def test_the_diluted_count_after_its_parts_is_of_shares():
    rows = [["", "2026"], ["Net income", "$1,876"], ["Basic shares", "594"], ["Diluted", "595"]]
    assert table_of(rows, caption="In millions").row_units[2] == "millions of shares"


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Population", ["1,411,750", "535,064"]),
        ("Area km2", ["9,596", "316"]),
        ("HDI", ["0.788", "0.915"]),
        ("Inflation", ["2.1", "6.7"]),
        ("Tax rate", ["21", "25"]),
        ("Units", ["1,200", "900"]),
        ("Note No.", ["3", "4"]),
        ("Yield", ["5.21", "3.10"]),
    ],
)
def test_a_scale_of_money_is_not_that_of_other_quantities(header, cells):
    assert typed(cells, header, caption="Economies ($ billions)").unit is None


@pytest.mark.parametrize(("cell", "unit"), [("9.1", None), ("10", "$ millions")])
def test_a_change_with_finer_places_than_the_amounts_is_no_amount(cell, unit):
    rows = [["", "2026", "2025", "Change"], ["Sales", "120", "110", cell]]
    assert table_of(rows, caption="$ millions").columns[3].unit == unit


def test_small_amounts_are_amounts():
    rows = [["", "Retail", "Other"], ["Sales", "120.5", "0.3"], ["Costs", "80.1", "0.1"]]
    assert table_of(rows, caption="$ millions").columns[2].unit == "$ millions"


def test_a_population_takes_a_scale_that_is_not_of_money():
    assert typed(["1,411", "535"], "Population", caption="(thousands)").unit == "thousands"


@pytest.mark.parametrize(
    ("label", "cell", "unit"),
    [
        ("Dividend in €", "0.50", "€"),
        ("Gross margin", "45.2", ""),
        ("Debt/EBITDA", "2.1x", "x"),
        ("Debt to equity", "0.8", ""),
        ("Current ratio", "2", ""),
        ("Days sales outstanding", "45", ""),
        ("Average selling price", "412", "€"),
        ("Dividend", "4.5p", "p"),
        ("1株当たり当期純利益", "12.50", "€ per share"),
        # These are amounts.
        ("Gross margin", "452", None),
        ("Tax at statutory rate", "45", None),
        ("Purchase price", "412", None),
        ("Bonds in €", "300", None),
        ("Interest rate contracts", "0.4", None),
        ("Profit/(loss) attributable to minorities", "0.4", None),
        ("Net income (b)", "12", None),
    ],
)
def test_key_figures_among_amounts(label, cell, unit):
    rows = [["", "2026"], ["Sales", "1,204"], ["Costs", "950"], [label, cell]]
    column = view_of(table_of(rows, caption="€ millions")).typed[1]
    assert (column.unit, column.row_units.get(2)) == ("€ millions", unit)


@pytest.mark.parametrize(
    ("labels", "is_amount"),
    [
        (["Revenue", "EBIT", "Stores"], False),
        (["Revenue", "Total assets", "Stores at year end"], False),
        (["Revenue", "EBIT", "Store count"], False),
        (["Revenue", "EBIT", "Operating margin"], False),
        (["Revenue", "Income tax", "Tax rate"], False),
        (["Revenue", "Profit before tax", "Net margin"], False),
        (["Revenue", "EBIT", "Return on equity"], False),
        (["Revenue", "Online", "Stores"], True),
        (["Land", "Hotels", "Offices"], True),
        (["Sales of goods", "Kiosks", "Stores", "Total revenue"], True),
        (["Materials", "Rent", "Employees", "Total"], True),
        (["Revenue", "Cost of sales", "Gross margin"], True),
        (["Debt", "Leases", "Fixed rate"], True),
        (["Obligation", "Interest", "Return on plan assets"], True),
    ],
)
def test_the_rows_around_tell_a_count_or_a_rate_from_an_amount(labels, is_amount):
    rows = zip(labels, ["1,204", "300", "41", "1,545"], strict=False)
    table = table_of([["", "2026"], *map(list, rows)], caption="€ millions", rescale=True)
    assert view_of(table).typed[1].values[2] == (41_000_000 if is_amount else 41)


@pytest.mark.parametrize(
    ("beside", "cell", "unit"),
    [("EBIT", "480", None), ("Costs", "1,164", "€ millions"), ("Margin %", "3%", "€ millions")],
)
def test_a_column_of_margins(beside, cell, unit):
    rows = [["Segment", "Revenue", beside, "Margin"], ["North", "1,204", cell, "40"]]
    assert table_of(rows, caption="€ millions").columns[3].unit == unit


@pytest.mark.parametrize(
    ("caption", "unit"),
    [("In millions, except per share data", "$ per share"), ("In millions, except ratios", "")],
)
def test_an_exception_speaks_for_the_rows_with_cents(caption, unit):
    rows = [["", "2026"], ["Sales", "$1,204"], ["Net income", "310"], ["Basic", "1.57"]]
    assert table_of(rows, caption=caption).row_units == [None, None, unit]


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("Price per tonne (€)", "€ per tonne"),
        ("Gold, USD/oz", "USD/oz"),
        ("Cases per 100,000", "per 100,000"),
        ("Diesel (pence per litre)", "p per litre"),
        ("Speed (miles per hour)", "miles per hour"),
        ("Profit/Loss ($)", "$"),
        ("Balance as per bank ($)", "$"),
        ("CAD drawings", None),
        ("CAD amount", "CAD"),
    ],
)
def test_a_rate_keeps_what_it_is_per(header, unit):
    assert typed(["12.5", "7.25"], header).unit == unit


def test_a_rate_in_cells_takes_no_scale():
    column = typed(["$12/hr", "$15/hr"], caption="In thousands", rescale=True)
    assert (column.values, column.unit) == ([12, 15], "$/hr")


@pytest.mark.parametrize(
    "rows",
    [
        [["", "2026"], ["Sales", "5,200"], ["Earnings per share", "1.57"], ["Bonus", "2"]],
        [["", "2026"], *([f"Line {n}", "5,200"] for n in "ABCD"), ["Coverage of sorts", "3.25"]],
        [["Region", "Sales", "Depots"], ["North", "$5,200", "120"], ["South", "$4,100", "135"]],
    ],
)
def test_a_scale_that_may_not_hold_is_a_doubt_where_it_is_applied(rows):
    table = table_of(rows, caption="In millions", rescale=True)
    assert [(each.kind, each.severity) for each in table.findings] == [("assumed_scale", "doubt")]
    assert not table.with_options(rescale=False).needs_review


def test_html_is_written_rescaled():
    table = table_of([["", "2026"], ["Sales", "310"], ["Costs", "67"]], caption="€ millions")
    gridwright.write(table.with_options(rescale=True), out := io.StringIO(), "html")
    assert "<td>310000000</td>" in out.getvalue()

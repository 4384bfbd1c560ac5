"""Whole jobs, from files to one right table."""

import tracemalloc
from datetime import date
from decimal import Decimal

import pytest

import gridwright
from tests.combine.documents import (
    ENGLISH,
    PRODUCTS,
    kinds,
    listing,
    monthly_files,
    names,
    page,
    rows,
)


def values(table, *columns):
    return [tuple(record[name] for name in columns) for record in table.records()]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_listing_with_a_month_in_each_title(tmp_path, ruled):
    truth = listing(tmp_path / "ledger.pdf", 24, ruled=ruled)
    table = gridwright.combine("ledger.pdf")
    assert names(table) == ["source", "page", "title", *ENGLISH]
    assert values(table, "page", "title", *ENGLISH) == truth


def test_twelve_months_in_mixed_formats_and_locales(tmp_path):
    truth = monthly_files(tmp_path)
    table = gridwright.combine(".", accept=True, save_contract="sales.toml")
    assert names(table) == ["source", "page", *ENGLISH]
    assert values(table, *ENGLISH) == truth
    again = gridwright.combine(".", schema="sales.toml")
    assert (again.records(), again.proposals) == (table.records(), [])


def test_invoices_need_only_their_kind():
    english = page(
        "<p>Invoice no: 4471</p><p>Invoice date: 14 March 2026</p>",
        [
            ["SKU", "Description", "Qty", "Unit price", "Amount"],
            ["T-1", "Green tea", "2", "$3.50", "$7.00"],
            ["M-2", "Oat milk", "4", "$1.25", "$5.00"],
            ["", "Total", "", "", "$12.00"],
        ],
        [["Bank", "Account"], ["First Bank", "12-345"]],
    )
    german = page(
        "<p>Rechnungsnummer: R-0815</p><p>Rechnungsdatum: 20.03.2026</p>",
        [
            ["Pos.", "Artikel", "Menge", "Einzelpreis", "MwSt.", "Netto", "Brutto"],
            ["1", "Roggenmehl", "20 Stk", "1,50 EUR", "7 %", "30,00 EUR", "32,10 EUR"],
            ["2", "Meersalz", "1 Stk", "1.000,00 EUR", "7 %", "1.000,00 EUR", "1.070,00 EUR"],
        ],
    )
    table = gridwright.combine([english, german], kind="line_items")
    wanted = "invoice_number invoice_date item description quantity unit tax_rate amount currency"
    assert values(table, *wanted.split()) == [
        ("4471", date(2026, 3, 14), "T-1", "Green tea", 2, None, None, 7, "$"),
        ("4471", date(2026, 3, 14), "M-2", "Oat milk", 4, None, None, 5, "$"),
        ("R-0815", date(2026, 3, 20), None, "Roggenmehl", 20, "Stk", 7, 30, "€"),
        ("R-0815", date(2026, 3, 20), None, "Meersalz", 1, "Stk", 7, 1000, "€"),
    ]
    assert {column.unit for column in table.columns} == {None, "%"}
    own = gridwright.combine([english, german], kind="line_items", schema=["description", "amount"])
    assert names(own) == ["source", "page", "description", "amount"]
    assert rows(own, "description")[2:] == [("Roggenmehl",), ("Meersalz",)]


def items(*rows, columns="description amount"):
    table = gridwright.combine(page("<h1>Invoice</h1>", rows), kind="line_items")
    assert kinds(table) == []
    return values(table, *columns.split())


def test_the_lines_that_close_an_invoice_are_no_items():
    assert items(
        ["Description", "Qty", "Price", "Amount"],
        ["Total Care plan", "2", "40.00", "80.00"],
        ["Shipping", "", "", "20.00"],
        ["Invoice total excl. VAT", "", "", "100.00"],
        ["Taxable at 7% VAT", "", "80.00", "5.60"],
        ["", "By card", "", "-105.60"],
    ) == [("Total Care plan", 80), ("Shipping", 20)]


def test_no_item_follows_the_tax_where_items_are_counted():
    assert items(
        ["Concepto", "Unidades", "Precio", "Importe"],
        ["Traducción", "12", "50,00", "600,00"],
        ["Base imponible", "", "", "600,00"],
        ["IVA 21%", "", "", "126,00"],
        ["IRPF -15%", "", "", "-90,00"],
        ["Total factura", "", "", "636,00"],
        columns="quantity amount",
    ) == [(12, 600)]


def test_two_equal_taxes_are_both_added():
    lines = [
        ["Description", "Quantity", "Rate", "Amount"],
        ["Steel rack", "10", "100.00", "1,000.00"],
        ["Taxable value", "", "", "1,000.00"],
        ["CGST", "", "", "90.00"],
        ["SGST", "", "", "90.00"],
        ["Round Off", "", "", "0.00"],
        ["Total", "", "", "1,180.00"],
    ]
    invoice = page("<h1>Invoice</h1>", lines)
    assert items(*lines) == [("Steel rack", 1000)]
    assert gridwright.read(invoice).fields.get("tax").value == 180


def test_a_total_of_tax_is_no_sum_of_the_lines_above():
    assert items(
        ["Description", "Quantity", "Unit Price", "Amount NZD"],
        ["Website", "10", "120.00", "1,200.00"],
        ["Domain", "1", "40.00", "40.00"],
        ["Subtotal", "", "", "1,240.00"],
        ["TOTAL GST 15%", "", "", "186.00"],
        ["TOTAL NZD", "", "", "1,426.00"],
    ) == [("Website", 1200), ("Domain", 40)]


def test_a_sum_that_is_carried_over_is_no_item():
    head, carried = ["Artikel", "Anzahl", "Preis", "Betrag"], ["Übertrag", "", "", "50,00"]
    first = [head, ["Ordner", "20", "2,50", "50,00"], carried]
    second = [head, carried, ["Locher", "3", "8,00", "24,00"]]
    table = gridwright.combine(page(first, second, "<p>Gesamtbetrag: 74,00"), kind="line_items")
    assert (values(table, "amount"), kinds(table)) == ([(50,), (24,)], [])


def test_an_amount_may_be_marked_as_taxable():
    assert items(
        ["Description", "Qty", "Rate", "Amount"],
        ["Fountain", "1", "275.00", "275.00T"],
        ["Digging", "2", "20.00", "40.00"],
        ["Concrete", "5", "9.00", "45.00"],
        ["Total", "", "", "360.00"],
    ) == [("Fountain", 275), ("Digging", 40), ("Concrete", 45)]


def test_values_tell_the_description_and_a_rate_of_tax():
    assert items(
        ["Attorney", "Notes", "Hours", "Rate", "Total", "VAT"],
        ["AB", "Review the lease", "2 x", "300.00", "600.00", "21"],
        ["CD", "Call", "1 x", "150.00", "150.00", "9"],
        columns="description unit tax_rate tax",
    ) == [("Review the lease", None, 21, None), ("Call", None, 9, None)]


def test_one_invoices_unsure_date_leaves_the_others_dates():
    head, item = ["Description", "Qty", "Price", "Amount"], ["Tea", "2", "3.50", "7.00"]
    unsure = page("<p>Invoice date: 3/11/2026</p>", [head, item, item])
    sure = page("<p>Invoice date: 14 March 2026</p>", [head, item])
    table = gridwright.combine([unsure, sure], kind="line_items")
    assert values(table, "invoice_date")[1:] == [("3/11/2026",), (date(2026, 3, 14),)]
    assert kinds(table) == ["uncertain_field"]


def test_items_go_on_after_a_subtotal():
    assert items(
        ["Description", "Amount"],
        ["Tea", "$4.00"],
        ["Milk", "$3.00"],
        ["Subtotal", "$7.00"],
        ["Cups", "$9.00"],
        ["Total", "$16.00"],
    ) == [("Tea", 4), ("Milk", 3), ("Cups", 9)]


@pytest.mark.parametrize("headings", ["Amount,Price,Total", "Qty,Apiece,Total", "Qty,Price,"])
def test_arithmetic_tells_what_a_heading_does_not(headings):
    assert items(
        ["Product", *headings.split(",")],
        ["Green tea", "400", "$0.79", "$316.00"],
        ["Oat milk", "3", "$1.50", "$4.50"],
        columns="quantity unit_price amount",
    ) == [(400, Decimal("0.79"), 316), (3, Decimal("1.50"), Decimal("4.50"))]


def test_a_plain_price_beside_the_unit_price_is_the_amount():
    assert items(
        ["Description", "Quantité", "Prix unitaire", "Prix HT"],
        ["Nougat", "5 Unit(s)", "4,00 €", "-20,00 €"],
        ["Huile", "1,5 Litre(s)", "10,00 €", "-15,00 €"],
        columns="quantity unit amount",
    ) == [(5, "Unit(s)", -20), (Decimal("1.5"), "Litre(s)", -15)]


def test_a_running_number_is_no_amount():
    spots = [["Description", "Spot", "Rate"], ["News", "1", "$20.00"], ["Sport", "2", "$30.00"]]
    table = gridwright.combine(page("<h1>Invoice</h1>", spots), kind="line_items")
    assert values(table, "unit_price", "amount") == [(20, None), (30, None)]
    assert kinds(table) == ["column_missing"]


@pytest.mark.parametrize("start", [0, 1])
def test_a_remark_goes_on_its_items_description(start):
    lines = [
        ["Pos.", "Description", "Qty", "Price", "Amount"],
        ["1", "Green tea", "2", "3.50", "7.00"],
        ["", "Loose leaf", "", "", ""],
        ["2", "Oat milk", "4", "1.25", "5.00"],
        ["", "Chilled", "", "", ""],
    ]
    assert items(*(line[start:] for line in lines)) == [
        ("Green tea Loose leaf", 7),
        ("Oat milk Chilled", 5),
    ]


def test_a_heading_is_no_remark_on_the_item_above():
    found = items(
        ["Pos.", "Description", "Qty", "Price", "Amount"],
        ["", "Drinks", "", "", ""],
        ["1", "Green tea", "2", "3.50", "7.00"],
        ["", "Dishes", "", "", ""],
        ["2", "Cups", "4", "1.25", "5.00"],
    )
    assert [item for item in found if item[1]] == [("Green tea", 7), ("Cups", 5)]


def test_a_sum_over_indented_parts_is_no_item():
    lines = [("Hosting", 0, 4), ("Servers", 20, 4), ("Credits", 20, 0), ("Support", 0, 9)]
    body = "".join(
        f'<tr><td style="padding-left: {indent}px">{label}<td>${amount}.00'
        for label, indent, amount in lines
    )
    invoice = f"<h1>Invoice</h1><table><tr><th>Description<th>Amount{body}</table><p>Total: $13.00"
    table = gridwright.combine(invoice.encode(), kind="line_items")
    assert values(table, "description", "amount") == [
        ("Servers", 4),
        ("Credits", 0),
        ("Support", 9),
    ]
    assert not table.needs_review


def test_fields_beside_the_rows_are_values():
    invoice = page(
        "<p>Invoice No: # B-12</p><p>Invoice Date: August 3 , 2014</p><p>Amounts in: EUR</p>",
        [["Description", "Qty", "Price", "Amount"], ["Tea", "2", "3.50", "7.00"]],
    )
    table = gridwright.combine(invoice, kind="line_items")
    assert values(table, "invoice_number", "invoice_date", "currency") == [
        ("B-12", date(2014, 8, 3), "€")
    ]


def test_each_quantity_has_its_own_unit():
    assert items(
        ["Bezeichnung", "Menge", "Preis", "Gesamt"],
        ["Amboss", "1 Stück", "90,00 €", "90,00 €"],
        ["Kette", "30 Meter", "2,00 €", "60,00 €"],
        ["Anfahrt", "", "", "20,00 €"],
        columns="quantity unit",
    ) == [(1, "Stück"), (30, "Meter"), (None, None)]


@pytest.mark.parametrize("label", ["Total", "Total for this invoice"])
def test_items_that_miss_the_stated_total_are_in_doubt(label):
    items = [["Description", "Qty", "Price", "Amount"], ["Tea", "2", "3.50", "7.00"]]
    table = gridwright.combine(page(items, f"<p>{label}: 19.00</p>"), kind="line_items")
    (doubt,) = (finding for finding in table.findings if finding.needs_review)
    assert "19.00" in doubt.message
    assert {row for row, _ in doubt.cells} == {1}


def test_statements_give_signed_amounts_however_the_bank_prints_them():
    sides = [
        ["Date", "Details", "Paid out", "Paid in", "Balance"],
        ["01/03/2026", "Opening balance", "", "", "100.00"],
        ["13/03/2026", "Salary", "", "2,000.00", "2,100.00"],
        ["14/03/2026", "Rent", "800.00", "", "1,300.00"],
    ]
    signed = [
        ["Buchungstag", "Verwendungszweck", "Betrag", "Saldo"],
        ["15.03.2026", "Strom", "-60,50", "939,50"],
        ["16.03.2026", "Zinsen", "0,50", "940,00"],
    ]
    table = gridwright.combine([page(sides), page(signed)], kind="transactions")
    assert values(table, "date", "description", "amount", "balance") == [
        (date(2026, 3, 13), "Salary", 2000, 2100),
        (date(2026, 3, 14), "Rent", -800, 1300),
        (date(2026, 3, 15), "Strom", Decimal("-60.50"), Decimal("939.50")),
        (date(2026, 3, 16), "Zinsen", Decimal("0.50"), 940),
    ]


@pytest.mark.parametrize("schema", [None, ["date", "amount"]])
def test_a_side_gives_the_sign_and_a_day_holds_until_the_next(schema):
    statement = [
        ["Date", "Details", "Amount", "Type"],
        ["13/03/2026", "Salary", "2,000.00", "CR"],
        ["", "Rent", "800.00", "DR"],
    ]
    table = gridwright.combine(page(statement), kind="transactions", schema=schema)
    assert values(table, "date", "amount") == [(date(2026, 3, 13), 2000), (date(2026, 3, 13), -800)]


def test_a_heading_counts_only_over_values_of_its_sort():
    export = (
        b"Date,Transaction Time,Description,Credit Amount,Debit Amount,Transfer Amount\n"
        b"2026-03-13,12:31:46,Rent,,800,\n2026-03-14,09:08:31,Salary,2000,,\n"
    )
    table = gridwright.combine(export, kind="transactions")
    assert values(table, "description", "amount") == [("Rent", -800), ("Salary", 2000)]


@pytest.mark.parametrize("sides", ["Outflow,Inflow", "金额(支出),金额(收入)"])
def test_other_words_for_the_sides_and_a_rate_of_exchange(sides):
    export = f"Date,Memo,{sides},Exchange rate\n2026-03-01,Tea,4.50,,1.1\n2026-03-02,Pay,,9,1.2\n"
    table = gridwright.combine(export.encode(), kind="transactions")
    assert values(table, "amount") == [(Decimal("-4.50"),), (9,)]


def test_a_column_of_dashes_gives_no_sign():
    statement = [["Date", "Details", "Amount", "Note"], ["13/03/2026", "Salary", "90.00", "-"]]
    assert values(gridwright.combine(page(statement), kind="transactions"), "amount") == [(90,)]


def test_each_row_gets_the_field_above_its_own_table():
    header = ["Candidate", "Votes"]
    results = page(
        "<p>Precinct: 12</p>",
        [header, ["Ames", "40"], ["Boyd", "31"]],
        "<p>Precinct: 13</p>",
        [header, ["Ames", "17"], ["Boyd", "52"]],
    )
    table = gridwright.combine(results, fields="Precinct")
    assert values(table, "Precinct", "Votes") == [(12, 40), (12, 31), (13, 17), (13, 52)]
    assert kinds(gridwright.combine(results, fields="County")) == ["field_missing"]


@pytest.mark.parametrize("ending", ["csv", "jsonl", "sqlite"])
def test_memory_does_not_follow_the_rows(ending):
    # The same texts in each, since new ones would fill the readers' caches.
    same = "".join(f"{PRODUCTS[row % 7]},{row}.25\n" for row in range(300))

    def peak(count):
        lines = (f"Item,Amount\n{same}Cups,{n}.75\n" for n in range(count))
        tracemalloc.start()
        gridwright.write(gridwright.combine(map(str.encode, lines)), f"{count}.{ending}")
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(8)
    assert peak(60) - peak(20) < 40 * 300 * 60  # as Python objects, a row takes over 300 bytes


SUMMARY = [["Description", "Amount"], ["Hosting", "$30.00"], ["Support", "$12.00"]]
DETAILS = [SUMMARY[0], ["Server A", "$10.00"], ["Server B", "$20.00"], ["Call", "$12.00"]]
TOTAL = ["Total", "$42.00"]


def billed(*tables):
    invoice = page("<p>Invoice no: 4471</p>", *tables, "<p>Amount due: $42.00</p>")
    return gridwright.combine(invoice, kind="line_items")


@pytest.mark.parametrize(
    "tables",
    [[SUMMARY, DETAILS], [DETAILS, SUMMARY], [[*SUMMARY, TOTAL, *DETAILS[1:]]]],
    ids=["before", "after", "in one table"],
)
def test_a_summary_of_the_items_is_left_out(tables):
    table = billed(*tables)
    assert values(table, "description") == [("Server A",), ("Server B",), ("Call",)]
    told = [it.severity for it in table.findings if it.kind == "repeated_items"]
    assert told == ["note"]


def test_a_copy_of_the_items_is_left_out_with_a_doubt():
    table = billed(DETAILS, DETAILS)
    assert (len(table.rows()), kinds(table)) == (3, ["repeated_items"])


def test_items_beyond_the_stated_total_are_a_doubt():
    table = billed(SUMMARY, DETAILS[:3])
    assert (len(table.rows()), set(kinds(table))) == (4, {"stated_total"})


def test_items_in_two_tables_are_all_kept():
    table = billed([SUMMARY[0], ["Tea", "$21.00"]], [SUMMARY[0], ["Milk", "$21.00"]])
    assert (len(table.rows()), kinds(table)) == (2, [])


def test_a_box_of_fields_is_no_list_of_items():
    box = "<table><tr><td>Invoice number:<td>8812<tr><td>Invoice date:<td>March 14, 2026"
    invoice = page(f"{box}<tr><td>Total amount due<td>$42.00</table>", DETAILS)
    table = gridwright.combine(invoice, kind="line_items")
    assert values(table, "invoice_number", "amount") == [("8812", 10), ("8812", 20), ("8812", 12)]


def test_the_parts_of_a_charge_stand_under_its_name():
    part = '<span style="padding-left: 2em">{}</span>'.format
    lines = [["Hosting", "$30.00"], [part("Usage"), "$30.00"]]
    lines += [["Backups", "$12.00"], [part("Usage"), "$7.00"], [part("Restores"), "$5.00"]]
    found = values(billed([SUMMARY[0], *lines]), "section", "amount")
    assert found == [("Hosting", 30), ("Backups", 7), ("Backups", 5)]


def transactions(*parts):
    table = gridwright.combine(page(*parts), kind="transactions")
    return [amount for (amount,) in values(table, "amount")], kinds(table)


@pytest.mark.parametrize(
    "header",
    [
        "Buchung,Vorgang,Soll,Haben",
        "Data,Histórico,Saídas,Entradas",
        "Bokföringsdag,Text,Uttag,Insättning",
        "Data operacji,Opis,Obciążenia,Uznania",
        "Date,Opération,Retraits,Dépôts",
    ],
)
def test_the_headings_of_other_banks(header):
    lines = [["2026-01-14", "Shop", "10,00", ""], ["2026-01-15", "Wages", "", "50,00"]]
    total = ["", "Total des opérations", "10,00", "50,00"]
    assert transactions([header.split(","), *lines, total]) == ([-10, 50], [])


@pytest.mark.parametrize(("closing", "found"), [("1,560.00", []), ("1,500.00", ["stated_balance"])])
def test_a_statement_with_a_summary_and_a_table_of_withdrawals(closing, found):
    summary = "<table><tr><td>Start balance<td>1,000.00<tr><td>Money in<td>900.00"
    summary += f"<tr><td>Money out<td>340.00<tr><td>End balance<td>{closing}</table>"
    head = ["Date", "Description", "Amount"]
    came = [head, ["2026-03-03", "Payroll", "900.00"]]
    went = [head, ["2026-03-05", "Rent", "300.00"], ["2026-03-21", "Phone", "40.00"]]
    amounts, doubts = transactions(summary, "<h3>Deposits</h3>", came, "<h3>Withdrawals</h3>", went)
    assert (amounts, sorted(set(doubts))) == ([900, -300, -40], found)


def test_the_unused_lines_of_a_form_are_no_items():
    assert items(
        ["Description", "Hours", "Rate", "Amount"],
        ["Fit a door", "3", "$35.00", "$105.00"],
        ["Mend a sash", "2", "$35.00", "$70.00"],
        *[["", "", "", "$0.00"]] * 2,
        ["", "", "Total", "$175.00"],
    ) == [("Fit a door", 105), ("Mend a sash", 70)]

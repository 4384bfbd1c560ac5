"""The labelled values around the tables, in every format, and the tables checked against them."""

import io
import json
import pickle
import zipfile
from datetime import date
from decimal import Decimal

import pytest
import xlsxwriter

import gridwright
from gridwright import pipeline
from tests.readers.office.files import docx, odf, pptx
from tests.readers.pdf.drawing import draw_rows, pdf_of
from tests.support import read_html

ROWS = [
    ["Description", "Qty", "Price", "Amount"],
    ["Dried figs", "2", "3.00", "6.00"],
    ["Green tea", "1", "4.50", "4.50"],
    ["Oat flakes", "4", "1.25", "5.00"],
]
EXPECTED = {"invoice_number": "004471", "invoice_date": date(2025, 5, 3), "total": Decimal("15.50")}


def markup(rows):
    return "<table>" + "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows) + "</table>"


ITEMS = markup(ROWS)


def page():
    return f"<p>Invoice no. 004471<br>Date: 3 May 2025</p>{ITEMS}<p>Total: $15.50".encode()


def draw_invoice(canvas, number="004471", total="$15.50"):
    draw_rows(canvas, [["Invoice no.", number], ["Date", "3 May 2025"]], left=340, top=720)
    draw_rows(canvas, ROWS)
    canvas.drawString(260, 490, "Total")
    canvas.drawString(340, 490, total)


def word():
    def paragraph(*texts):
        runs = "<w:r><w:tab/></w:r>".join(f"<w:r><w:t>{text}</w:t></w:r>" for text in texts)
        return f"<w:p>{runs}</w:p>"

    rows = ("".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in ROWS)
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"
    body = paragraph("Date", "3 May 2025") + table + paragraph("Total:", "$15.50")
    return docx(body, header=paragraph("Invoice no. 004471"))


def workbook():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Invoice no.", "004471"])
        sheet.write(1, 0, "Date")
        sheet.write(1, 1, date(2025, 5, 3), book.add_format({"num_format": "mm/dd/yyyy"}))
        for number, row in enumerate(ROWS, 3):
            sheet.write_row(number, 0, row)
        sheet.write_row(8, 2, ["Total", "15.50"])
    return data.getvalue()


def delimited():
    lines = ["Invoice no.:,004471", "Date:,3 May 2025", "", *map(",".join, ROWS), ",,Total,15.50"]
    return "\n".join(lines).encode()


def markdown():
    table = [f"| {' | '.join(row)} |" for row in (ROWS[0], ["---"] * 4, *ROWS[1:])]
    lines = ["**Invoice no.** 004471", "", "Date: 3 May 2025", "", *table, "", "Total: 15.50"]
    return "\n".join(lines).encode()


def records():
    items = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    fields = {"invoiceNumber": "004471", "date": "2025-05-03", "items": items, "total": "15.50"}
    return json.dumps(fields).encode()


def pdf():
    return pdf_of(draw_invoice)


def named(document):
    return {field.name: field.value for field in document.fields if field.name}


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize("make", [page, pdf, word, workbook, delimited, markdown, records])
def test_every_format_gives_the_same_fields(make, at_once):
    document = gridwright.read(make(), with_fields=at_once, kind="line_items")
    assert named(document) == EXPECTED
    assert document.items == list(document)
    assert [said for said in document[0].verified if said.startswith("the items add up to")]


def test_slides_and_opendocument_text_have_fields():
    shape = "<p:sp><p:txBody><a:p><a:r><a:t>Order no: 77</a:t></a:r></a:p></p:txBody></p:sp>"
    text = "<text:p>Order no<text:tab/>77</text:p>"
    for data in (pptx(shape), odf("text", text)):
        assert named(gridwright.read(data)) == {"order_number": "77"}


def test_a_field_has_its_label_its_text_and_its_place():
    field = gridwright.read(pdf()).fields.get("invoice_number")
    assert (field.label, field.text, field.page) == ("Invoice no.", "004471", 1)
    assert field.box == pytest.approx((340, 72, 453, 82), abs=1.5)


def test_fields_cost_nothing_until_they_are_asked_for(monkeypatch, tmp_path):
    passes, read = [], pipeline.readers.read
    monkeypatch.setattr(pipeline.readers, "read", lambda *it: passes.append(it[1]) or read(*it))
    (path := tmp_path / "a.html").write_bytes(page())
    document = gridwright.read(path)
    assert document[0].records()
    assert [(it.with_fields, it.with_text) for it in passes] == [(False, False)]
    path.unlink()
    assert named(document) == named(document) == EXPECTED
    assert len(passes) == 2


def test_a_pickled_document_still_finds_its_fields():
    assert named(pickle.loads(pickle.dumps(gridwright.read(pdf())))) == EXPECTED


def test_fields_are_found_around_an_area_too():
    document = gridwright.read(pdf(), area=(90, 185, 400, 255))
    assert (len(document), named(document)) == (1, EXPECTED)


def findings(text, items=ITEMS, **options):
    document = read_html(items + text.replace("|", "<p>"), with_fields=True, **options)
    return [finding.message for finding in document[0].findings if finding.needs_review]


@pytest.mark.parametrize(
    "text",
    [
        "|Subtotal: 15.50|VAT 20%: 3.10|Total: 18.60",
        "|Discount: 1.50|Shipping: 4.00|Tax: 1.80|Total: 19.80",
        "|Net amount: 12.92|Total incl. VAT: 15.50",
        "|Paid: 10.00|Amount due: 5.50",
        "|Thank you",
    ],
)
def test_items_that_lead_to_a_stated_amount_are_in_no_doubt(text):
    assert findings(text) == []


def test_a_lost_item_is_a_doubt_that_reaches_the_user():
    document = read_html(markup(ROWS[:-1]) + "<p>Subtotal: 15.50<p>Tax: 3.10<p>Total: 18.60")
    assert document.fields
    with pytest.warns(gridwright.ReviewWarning, match="add up to 10.50, but .* Subtotal 15.50"):
        document[0].records()
    assert findings("|Total: 99.00", checks=False) == findings("|Total: 99.00", tables=1) == []


def test_a_tax_does_not_excuse_items_that_miss_the_net_amount():
    assert findings("|Subtotal: 18.60|Tax: 3.10|Total: 21.70")


STATEMENT = [
    ["Date", "Details", "Paid out", "Paid in"],
    ["14/03/2025", "Rent", "700.00", ""],
    ["15/03/2025", "Salary", "", "2,100.00"],
    ["20/03/2025", "Grocer", "54.10", ""],
]


@pytest.mark.parametrize(("closing", "count"), [("1,445.90", 0), ("1,545.90", 1)])
def test_transactions_lead_from_the_opening_to_the_closing_balance(closing, count):
    text = f"|Opening balance: £100.00|Closing balance: £{closing}"
    assert len(found := findings(text, markup(STATEMENT))) == count
    assert all("to 1,445.90, but" in message for message in found)


def test_deposits_and_withdrawals_may_be_tables_of_their_own():
    head = ["Date", "Description", "Amount"]
    tables = [
        markup([head, *([day, what, ins or outs] for day, what, outs, ins in rows)])
        for rows in (STATEMENT[2:3], STATEMENT[1::2])
    ]
    document = read_html("<p>Beginning balance 100.00<p>Ending balance 1,445.90" + "".join(tables))
    assert document.fields
    assert [table.verified[-1][:26] for table in document] == ["the transactions lead from"] * 2


def test_each_invoice_of_a_file_has_its_own_fields_and_its_own_check():
    data = pdf_of(draw_invoice, lambda canvas: draw_invoice(canvas, "004472", "$17.00"))
    document = gridwright.read(data, kind="line_items", join_pages=False)
    numbers = [document.fields.get("invoice_number", table).text for table in document]
    totals = [document.fields.get("total", table).text for table in document]
    kinds = [{finding.kind for finding in table.findings} for table in document]
    assert (numbers, totals) == (["004471", "004472"], ["$15.50", "$17.00"])
    assert ["stated_total" in own for own in kinds] == [False, True]


def test_each_file_of_an_archive_has_its_own_fields():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("a.html", page())
        archive.writestr("b.html", page().replace(b"4471", b"4472"))
    document = gridwright.read(data.getvalue())
    found = [document.fields.get("invoice_number", table) for table in document]
    assert [(it.member, it.text) for it in found] == [("a.html", "004471"), ("b.html", "004472")]


def test_a_list_gets_the_field_above_it():
    votes = markup([["Candidate", "Votes"], ["Dunn", "12"], ["Hale", "31"]])
    document = read_html(f"<p>Precinct: 12{votes}<p>Precinct: 13{votes}")
    assert [document.fields.get("precinct", table).value for table in document] == [12, 13]
    assert document.fields.get("county") is None


@pytest.mark.parametrize(
    ("text", "value", "is_sure"),
    [
        ("Net: 100.00|VAT 7%: 3.50|VAT 19%: 9.50|Total: 113.00", "13.00", True),
        ("Tax total: 13.00|VAT 7%: 3.50|VAT 19%: 9.50", "13.00", True),
        ("VAT 7%: 3.50|VAT 19%: 9.50", "9.50", False),
    ],
)
def test_the_tax_is_that_of_all_rates(text, value, is_sure):
    tax = read_html("<p>" + text.replace("|", "<p>")).fields.get("tax")
    assert (tax.value, not tax.doubt) == (Decimal(value), is_sure)


def test_the_currency_is_that_of_the_total_where_none_is_stated():
    assert read_html("<p>Total: 12,50 €").fields.get("currency").value == "€"
    assert read_html("<p>Währung: CHF<p>Total: 12.50 €").fields.get("currency").value == "CHF"


@pytest.mark.parametrize(
    ("more", "options", "value"),
    [
        ("<p>Due date: 04/17/2025", {}, date(2025, 3, 4)),
        ("<p>Total: 1.204,50", {}, date(2025, 4, 3)),
        ("", {"locale": "en_GB"}, date(2025, 4, 3)),
        ("", {}, "03/04/2025"),
    ],
)
def test_a_date_is_read_as_the_document_writes_them_and_never_guessed(more, options, value):
    field = read_html(f"<p>Date: 03/04/2025{more}", **options).fields[0]
    assert (field.value, bool(field.doubt)) == (value, isinstance(value, str))


def test_a_long_page_of_fields_takes_them_all():
    assert len(read_html("<body>" + "<p>Ref: A12</p>" * 3000).fields) == 3000


def test_a_wrong_total_stays_in_doubt_under_other_columns():
    document = gridwright.read(page().replace(b"15.50", b"25.50"), with_fields=True)
    assert document[0].needs_review
    assert document[0].with_options(keep="Amount").findings == document[0].findings

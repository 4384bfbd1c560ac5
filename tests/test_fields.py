"""The labelled values around the tables, in every format, and the tables checked against them."""

from datetime import date
from decimal import Decimal

from tests.support import read_html

ITEMS = (
    "<table><tr><th>Description<th>Qty<th>Price<th>Amount"
    "<tr><td>Figs<td>2<td>3.00<td>6.00<tr><td>Tea<td>1<td>4.50<td>4.50</table>"
)


def test_fields_are_named_and_typed():
    document = read_html(f"<p>Invoice no. 4471<br>Date: 3 May 2025</p>{ITEMS}<p>Total: $10.50")
    assert [field[:4] for field in document.fields] == [
        ("Invoice no.", "4471", "4471", "invoice_number"),
        ("Date", "3 May 2025", date(2025, 5, 3), "invoice_date"),
        ("Total", "$10.50", Decimal("10.50"), "total"),
    ]
    assert document[0].kind == "line_items"
    assert "the items add up to Total $10.50" in document[0].verified

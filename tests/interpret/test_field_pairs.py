"""Which label goes with which value, on pages drawn in text."""

import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridwright.core.items import LooseText
from gridwright.interpret.fields import find_fields
from gridwright.text.field_labels import standard_name
from tests.support import read_html


def pairs(drawing):
    """Two spaces part phrases, and a leading `*` makes one bold."""
    texts = []
    for row, line in enumerate(textwrap.dedent(drawing).split("\n")):
        for phrase in re.finditer(r"\S+(?: \S+)*", line):
            box = 5 * phrase.start(), 13 * row, 5 * phrase.end(), 13 * row + 10
            texts.append(LooseText(phrase[0].lstrip("*"), 1, box, box, phrase[0][0] == "*"))
    return "; ".join(f"{field.label}={field.text}" for field in find_fields(texts, None))


CASES = {
    "several on a line": (
        "Date: 3 May 2025 Ref: A12 | Time: 12:30",
        "Date=3 May 2025; Ref=A12; Time=12:30",
    ),
    "a title": ("Rechnung Nr. 2025-17 vom 13.06.2025", "Rechnung Nr.=2025-17; vom=13.06.2025"),
    "no space": ("INVOICE #4471", "INVOICE #=4471"),
    "leaders": ("Total ........ 15.50", "Total=15.50"),
    "a heading over a table's row": (
        """
        Invoice no. 4471
        Taxes:
        Type S    Basis    Rate
        """,
        "Invoice no.=4471",
    ),
    "a strip": (
        """
        Date        Terms     Ship Via    P.O. No.    Rep
        3/5/2025    Net 30    Ground                  AB
        """,
        "Date=3/5/2025; Terms=Net 30; Ship Via=Ground; Rep=AB",
    ),
    "a strip with colons": (
        """
        Invoice number:     Invoice date:     Amount due:
        4471                3 May 2025        $15.50
        """,
        "Invoice number=4471; Invoice date=3 May 2025; Amount due=$15.50",
    ),
    "an address beside a list": (
        """
        *Bill to                     Invoice no.     4471
        Acme Ltd                     Date            3 May 2025
        12 Mill Lane                 Project         North wing
        """,
        "Bill to=Acme Ltd 12 Mill Lane; Invoice no.=4471; Date=3 May 2025; Project=North wing",
    ),
    "two addresses": (
        """
        Bill to:                     Ship to:
        Acme Ltd                     Acme Depot
        12 Mill Lane                 4 Quay Road
        """,
        "Bill to=Acme Ltd 12 Mill Lane; Ship to=Acme Depot 4 Quay Road",
    ),
    "an empty field": (
        "Order no:\nCustomer:   Acme\nFax:      Tel: 0123",
        "Customer=Acme; Tel=0123",
    ),
    "totals": (
        """
        Subtotal                               $    100.00
        Delivery                               $      5.00
        VAT           20%       105.00         $     21.00
        """,
        "Subtotal=$ 100.00; Delivery=$ 5.00; VAT=$ 21.00",
    ),
    "colons set apart": (
        "Product name    : Brine\nFlash point     : > 100 °C\nColour          :  clear",
        "Product name=Brine; Flash point=> 100 °C; Colour=clear",
    ),
    "wrapped": (
        """
        Colour:          various, depending on
                         the colourant
        Self-ignition    none
        temperature:
        Odour:           mild
        """,
        "Colour=various, depending on the colourant; Self-ignition temperature=none; Odour=mild",
    ),
    "running text": (
        """
        The board met in the spring and agreed on the plan that
        the staff had drawn up. One question stayed open: who
        would pay for it, and out of which of the several funds.
        Note: figures are rounded. See https://example.org/a
        """,
        "",
    ),
    "contents": (
        "*Introduction     3\n*Method           5\n*Weather          9\n*Result          14",
        "",
    ),
    "a title that ends in a usual word": ("Secretary of State\n2018 Official Vote Totals", ""),
    "a heading and its aside": ("*Safe Operating Area     (Single Pulse)", ""),
    "a reference": ("Computer Systems, 21(2): 133–169", ""),
    "the axis of a chart": ("FORWARD CURRENT : IF (mA)", ""),
    "a title and its years": ("United Nations estimates: 2003 - 2012", ""),
    "a post box": ("PO BOX 776", ""),
    "rows of a table": ("Date        Amount\n3/5/2025    12.00\n4/5/2025    13.00", ""),
}


@pytest.mark.parametrize("case", CASES)
def test_pairs(case):
    drawing, expected = CASES[case]
    assert pairs(drawing) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<dl><dt>Order number<dd>77<dt>Customer<dd>Acme</dl>",
        "<table><tr><th>Order number<td>77<tr><th>Customer<td>Acme</table>",
        "<table><tr><th>Order number<th>Customer<tr><td>77<td>Acme</table>",
        "<table role=none><tr><td><p>Order number</p><td>77<tr><td>Customer:<td>Acme</table>",
        "<div>Order number</div><div>77</div><div><b>Customer:</b> Acme</div>",
    ],
)
def test_markup_that_sets_fields(markup):
    assert [it[:2] for it in read_html(markup).fields] == [
        ("Order number", "77"),
        ("Customer", "Acme"),
    ]


def test_a_list_of_records_has_no_fields():
    rows = "<tr><th>Order number<th>Customer" + "<tr><td>77<td>Acme" * 3
    assert read_html(f"<table>{rows}</table>").fields == []


LABELS = {
    "invoice_number": "Invoice #|Rechnungs-Nr.|N° de facture|Nº de factura|Numero fattura"
    "|Factuurnummer|Fatura n.º|Fakturanummer|Nr faktury|Rechnungsnr. / Invoice no.",
    "invoice_date": "Invoice date|Rechnungsdatum|Date de facture|Fecha de factura|Data fattura",
    "due_date": "Due date|Fällig am|Date d'échéance|Fecha de vencimiento|Scadenza|Vervaldatum",
    "order_number": "PO #|Bestellnummer|N° de commande|Número de pedido|Ordernummer",
    "account": "Account no.|Kontonummer|Numéro de compte|Número de cuenta|Rekeningnummer",
    "period": "Statement period|Abrechnungszeitraum|Période|Periodo",
    "currency": "Currency|Währung|Devise|Moneda|Moeda",
    "net": "Subtotal|Nettobetrag|Total HT|Base imponible|Imponibile|Totaal excl. BTW",
    "tax": "VAT 20%|Sales tax (8.25%)|zzgl. 19 % MwSt.|TVA|IVA|BTW 21%",
    "total": "Total (EUR)|Gesamtbetrag|Total TTC|Importe total|Totale fattura|Totaal incl. BTW",
    "opening_balance": "Opening balance|Alter Kontostand|Ancien solde|Saldo anterior|Beginsaldo",
    "closing_balance": "Closing balance on 31/03/2025|Neuer Saldo|Nouveau solde|Saldo finale",
    None: "Total assets|Amount|VAT %|Tax rate|Product 1|Invoice address",
}


@pytest.mark.parametrize("name", LABELS)
def test_standard_names(name):
    assert {label: standard_name(label) for label in LABELS[name].split("|")} == dict.fromkeys(
        LABELS[name].split("|"), name
    )


WORDS = "Total|Date|Invoice|no.|#|:|: |：|12|3.50|$|EUR|Acme|.....|•|-|of|3 May 2025|(|\n|  |*"


@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=25), st.sampled_from(["", " "]))
def test_any_text_gives_only_what_it_holds(words, between):
    text = between.join(words)
    for field in find_fields([LooseText(text.replace("  ", "\t"))], None):
        assert field.label
        assert field.text
        assert set(re.findall(r"\w", field.label + field.text)) <= set(text)

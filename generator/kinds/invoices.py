"""The items of invoices and orders, in four languages. Their totals add up."""

from random import Random

from generator import words
from generator.draft import LEFT, Draft, Row, data, header, number_format, section
from generator.kinds.money import GOODS
from generator.words import any_of, fill, options, some

ENGLISH = {
    "line": "No.|Line|Item|Pos.|Ln|S.No",
    "code": "Item code|SKU|Part No.|Product\ncode|Ref|Item",
    "date": "Date|Service date|Delivery\ndate",
    "text": "Description|Item description|Product|Details|Description of goods|Activity",
    "count": "Qty|Quantity|Hours|Qty\nshipped|Units",
    "unit": "Unit|UOM|U/M",
    "price": "Unit price|Rate|Price|Unit\nprice|Price each|Unit cost",
    "rebate": "Disc.|Discount|Disc %",
    "tax": "VAT|Tax|VAT %|Tax rate|GST",
    "amount": "Amount|Total|Line total|Net\namount|Ext. price|Amount (USD)",
    "totals": "Subtotal|Shipping|Sales tax (20%)|Total|Amount paid|Balance due",
}
OTHERS = [
    "Pos|Art.-Nr.|Datum|Bezeichnung|Menge|Einheit|Einzelpreis|Rabatt|MwSt.|Gesamt/Zwischensumme|"
    "Versand|zzgl. 20 % USt.|Gesamtbetrag|Bereits bezahlt|Zahlbetrag",
    "N°|Réf.|Date|Désignation|Qté|Unité|Prix unitaire HT|Remise|TVA|Montant HT/Total HT|Port|"
    "TVA 20 %|Total TTC|Acompte|Net à payer",
    "Nr|Artikel|Datum|Omschrijving|Aantal|Eenheid|Prijs|Korting|Btw|Bedrag/Subtotaal|Verzending|"
    "Btw 20%|Totaal|Betaald|Te betalen",
]
COLUMNS = {"line": "c", "code": "c", "date": "c", "text": "t", "unit": "c"}  # others are figures
DETAILS = (
    "<long>|<sentence>|Serial no: <code>-####|SKU: <code>|<dd>/<mm>/<year> - <dd>/<mm>/<year>|"
    "Colour: <word>, size ~|EAN #############|- <phrase>|Order ######, ~ x <int> mm|(<phrase>)"
)


def _wording(rng: Random) -> tuple[dict[str, str], list[str]]:
    """The columns' headings, and the labels of the totals."""
    if rng.random() < 0.7:
        headings = {key: rng.choice(options(each)) for key, each in ENGLISH.items()}
        return headings, options(ENGLISH["totals"])
    headings, totals = map(options, rng.choice(OTHERS).split("/"))
    return dict(zip(ENGLISH, headings, strict=False)), totals


def _columns(rng: Random) -> list[str]:
    keys = [*some(rng, ["line", "code", "date"], 0, 2), "text"]
    if rng.random() < 0.9:
        keys.insert(rng.choice([len(keys)] * 3 + [0]), "count")
        keys += [
            *some(rng, ["unit"], 0, 1),
            "price",
            *some(rng, ["rebate", "tax"], 0, rng.randint(0, 2)),
        ]
    return [*keys, "amount"]


def invoice(rng: Random, size: int) -> Draft:
    (headings, labels), keys, write = _wording(rng), _columns(rng), number_format(rng)
    money = rng.choice(["{}", "{}", "{}", "${}", "$ {}", "£{}", "{}\xa0€", "EUR\xa0{}"])
    goods = rng.choice(
        [f"[{';'.join(GOODS)}]", "<long>", "<name> <word> <code>", "<NAME> <NAME> ~X~"]
    )
    goods, places = "!" * (rng.random() < 0.2) + goods, rng.choice([0, 0, 0, 2])
    patterns = {"code": rng.choice(["<code>", "######", "@@-###-##"]), "date": "<dd>/<mm>/<year>"}
    patterns |= {"unit": "[ea;pcs;h;kg;Stk]", "rebate": "[;;10%;5%]", "tax": "20%", "text": goods}
    wordy, way = rng.choice([0, 0.3, 0.7, 1]), rng.choice(["in", "in", "under", "across", "before"])
    rows, net, has_sections = header([headings[key] for key in keys]), 0.0, rng.random() < 0.12
    for line in range(1, rng.randint(max(1, size // 2), size) + 1):
        count, price = int(40 ** rng.random()), round(10 ** rng.uniform(0, 3.3), 2)
        net += count * price
        values = {key: fill(rng, pattern) for key, pattern in patterns.items()}
        values |= {"line": str(line), "count": write(count, places)}
        values |= {
            "price": money.format(write(price, 2)),
            "amount": money.format(write(count * price, 2)),
        }
        if has_sections and line % 3 == 1:
            rows.append(
                section(any_of(rng, "<title>|Delivery note ###### of <dd>.<mm>.<year>"), len(keys))
            )
        details = [any_of(rng, DETAILS) for _ in range(rng.randint(1, 3) * (rng.random() < wordy))]
        rows += _record([values[key] for key in keys], keys.index("text"), details, way)
    rows += [data(*[""] * len(keys)) for _ in range(rng.choice([0] * 9 + [2, 5]))]
    rows += _totals(rng, len(keys), labels, net, lambda value: money.format(write(value, 2)))
    return Draft("".join(COLUMNS.get(key, "n") for key in keys), rows)


def _record(texts: list[str], col: int, details: list[str], way: str) -> list[Row]:
    """An item, with its details in its cell, under it, running across, or before its figures."""
    after = len(texts) - col - 1
    if way == "in" or not details:
        return [data(*texts[:col], "\n".join([texts[col], *details]), *texts[col + 1 :])]
    rest = [LEFT if way == "across" else ""] * (after - 1) + [""]
    rows = [data(*texts), *(Row("more", [*[""] * col, detail, *rest]) for detail in details)]
    if way == "before":
        rows[0].texts[col + 1 :], rows[-1].texts[col + 1 :] = rest, texts[col + 1 :]
    return rows


def _totals(rng: Random, width: int, labels: list[str], net: float, write) -> list[Row]:
    chosen = rng.choice([[], [3], [3], [0, 2, 3], [0, 2, 3], [0, 1, 2, 3], [0, 2, 3, 4, 5]])
    carriage, tax = 12.5 * (1 in chosen), round(net * 0.2, 2) * (2 in chosen)
    values = [net, carriage, tax, net + carriage + tax, 0, net + carriage + tax]
    span, colon = min(width - 1, rng.choice([1, 2, 2, 3, 9])), rng.choice(["", "", ":"])
    before = [""] * (width - 1 - span)
    return [
        Row("total", [*before, labels[at] + colon, *[LEFT] * (span - 1), write(values[at])])
        for at in chosen
    ]


def tax_summary(rng: Random, size: int) -> Draft:
    heads = "Tax rate|Net|Tax|Gross/VAT code|Goods|VAT/Current|30 days|60 days|90+ days|Amount due"
    names = options(rng.choice(heads.split("/")))
    first = "<money>" if names[0] == "Current" else "~%"
    rows = [
        data(fill(rng, first), *(fill(rng, "<money>") for _ in names[1:]))
        for _ in range(1 if names[0] == "Current" else rng.randint(1, 3))
    ]
    return Draft("n" * len(names), header(names) + rows)


def strip(rng: Random, size: int) -> Draft:
    """The terms of an order, as one row under a header."""
    chosen = rng.sample(list(TERMS), rng.randint(3, 6))
    return Draft("c" * len(chosen), [*header(chosen), data(*(term(rng, key) for key in chosen))])


TERMS = {
    "Invoice No.": "######|INV-<year>-###",
    "Date": "<dd>/<mm>/<year>|<month> ~, <year>|<dd>.<mm>.<year>",
    "Due date": "<dd>/<mm>/<year>|~ <mon> <year>",
    "Customer ID": "<code>|#####",
    "P.O. Number": "########|<code>",
    "Terms": "Net 30|Due on receipt|~ days",
    "Salesperson": "<name> <name>|@@",
    "Ship via": "Ground|Courier|<name> Freight",
    "Account": "###-####-##",
    "Currency": "USD|EUR",
    "Project": "<title>",
    "Reference": "<code>/<year>",
    "Phone": "(###) ###-####",
    "Page": "1 of ~",
    "Contact": "<name> <name>",
}


def term(rng: Random, label: str) -> str:
    return words.any_of(rng, TERMS[label])

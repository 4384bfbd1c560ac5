"""Statements of account and lists of ordered items: long, sparse, and with lines of details."""

from collections.abc import Callable, Iterator
from random import Random

from generator import words
from training.sketches.content import Content, Filler, SketchCell

_DATES = words.options(
    "{:02}/<mm>/<year>|{:02}.<mm>.<year>|{:02}.<mm>.|<mm>/{:02}|<year>-<mm>-{:02}|{:02} Jan|Oct {}|"
    "{} Feb 2#|{:02} Nov <year>|{:02}-APR-2#|Sep {:02}, <year>|{} <month> <year>|<mm>/{:02}/2#"
)
_ENTRIES = (
    "<company>|<phrase>|<Noun>|<name> <name>|[Payment to;Transfer from;Deposit;Cheque] <name>|"
    "[Lastschrift;Gutschrift;Virement;Prlv SEPA] <company>|[POS;ATM;ACH;BAC] #### <NAME>|"
    "[Card;Debit card;Contactless] [purchase;payment]|[Charges;Refund;Wages;Dividend;Tax]|<long>"
)
_DETAILS = (
    "[Ref;Reference;Our ref.;Order;Serial no.;Art.-Nr.][:;;] [########;<code>]|<town> @@|<street>|"
    "[on;dated;Valid to;Delivered] <dd>[/;-;.]<mm>/<year>|[USD;CHF;£] ##.## [at;rate;@] #.####|"
    "<phrase>|<long>|<company>|IBAN @@## #### #### ####|Card no. XXXX ####|#########|<code>|"
    "<Noun>: <word>|~ x ~ [mm;kg;pcs]|less ~% discount|<dd>.<mm>.<year> - <dd>.<mm>.<year>"
)
_OPENING = "Balance brought forward|Opening balance|Brought forward|Previous balance|Übertrag|B/F"
_CLOSING = "Balance carried forward|Closing balance|Carried forward|New balance|Übertrag|Solde"
_TEXT = "Description|Details|Transaction|Particulars|Narrative|Buchungstext|Libellé|Item"
_SIDES = "Debit,Credit|Withdrawals,Deposits|Money in,Money out|Soll,Haben|Charges,Payments|Out,In"

_Row = dict[str, str]  # by the kind of column


def ledger(rng: Random) -> Content:
    text, amount, count = _description(rng), _amount(rng), rng.choice([3, 5, 8, 11, 14, 18, 24])
    names, rows = rng.choice([_statement, _statement, _order])(rng, text, amount, count)
    depth, kinds = int(rng.random() < 0.75), list(names)
    cells = [SketchCell(0, col, names[kind], role="head") for col, kind in enumerate(kinds)] * depth
    # Figures may stand on a record's last line, while its date stands on the first.
    before, behind = rng.choice([(0, 0)] * 6 + [(0, 1)] * 2 + [(None, None)])
    role = rng.choice(["body", "body", "total"])
    used = [kind for kind in kinds if depth or any(row.get(kind) for row in rows)]
    for number, row in enumerate(rows, depth):
        for col, kind in enumerate(used):
            level = before if col <= used.index("text") else behind
            own = role if "sum" in row else "body"
            cells += [SketchCell(number, col, row.get(kind, ""), role=own, level=level)]
    return Content([cell for cell in cells if cell.text], depth, room=rng.uniform(100, 300))


def _description(rng: Random) -> Filler:
    case, chance = rng.choice([str, str, str.upper]), rng.choice([0, 0.15, 0.4, 0.7, 1])
    details = "|".join(words.some(rng, words.options(_DETAILS), 1, 8))

    def description() -> str:
        more = rng.choice([1, 1, 1, 2, 2, 3]) * (rng.random() < chance)
        return case("\n".join(words.any_of(rng, each) for each in [_ENTRIES] + [details] * more))

    return description


def _amount(rng: Random) -> Callable[[float], str]:
    form = rng.choice(["{}"] * 6 + ["${}", "£{}", "{} €"])
    marks = str.maketrans(",.", rng.choice([",.", ",.", ".,", " ,"]))
    return lambda top: form.format(f"{rng.uniform(0, top):,.2f}".translate(marks))


def _statement(
    rng: Random, text: Filler, amount: Callable[[float], str], count: int
) -> tuple[_Row, list[_Row]]:
    names = {"date": words.any_of(rng, "Date|Date|Posting date|Datum|Trans. date")}
    names |= {"value": "Value date"} if rng.random() < 0.2 else {}
    names |= {"code": words.any_of(rng, "Type|Ref.|Cheque no.|Code")} if rng.random() < 0.3 else {}
    names["text"] = words.any_of(rng, _TEXT)
    sides = words.any_of(rng, _SIDES).split(",") if rng.random() < 0.7 else ["Amount"]
    names |= dict(zip(("one", "other"), sides, strict=False))
    names |= (
        {"balance": words.any_of(rng, "Balance|Balance (£)|Saldo")} if rng.random() < 0.8 else {}
    )
    date, code = words.fill(rng, rng.choice(_DATES)), rng.choice(["@@", "@@@", "######"])
    is_dated_once, is_summed_daily = rng.random() < 0.4, rng.random() < 0.35
    share, pace = rng.choice([0.05, 0.15, 0.4, 0.8]) * (len(sides) > 1), rng.uniform(0.2, 0.9)
    days, rows = sorted(rng.randint(1, 2 + int(count * pace)) for _ in range(count)), []
    for before, day, after in zip([0, *days], days, [*days[1:], 0], strict=False):
        sign = "-" * (len(sides) == 1 and rng.random() < 0.6)
        row = {"text": text(), "other" if rng.random() < share else "one": sign + amount(1500)}
        row["date"] = row["value"] = date.format(day) * (day != before or not is_dated_once)
        row["code"] = words.fill(rng, code)
        rows.append(row | {"balance": amount(40_000) * (day != after or not is_summed_daily)})
    last, is_dated = list(names)[-1], rng.random() < 0.3
    opening, closing = (
        [{"sum": "", "date": date.format(day) * is_dated, "text": label, last: amount(40_000)}]
        * (rng.random() < 0.5)
        for day, label in (
            (1, words.any_of(rng, _OPENING)),
            (days[-1], words.any_of(rng, _CLOSING)),
        )
    )
    return names, opening + rows + closing


def _order(
    rng: Random, text: Filler, amount: Callable[[float], str], count: int
) -> tuple[_Row, list[_Row]]:
    optional = {
        "place": "Pos.|No.|Line",
        "code": "Item no.|SKU|Art.-Nr.|Code",
        "text": _TEXT,
        "count": "Qty|Quantity|Menge|Hours",
        "unit": "Unit|UoM|Einheit",
        "price": "Unit price|Price|Rate|Einzelpreis",
        "rate": "VAT|Tax %|Disc.",
        "total": "Amount|Total|Net|Gesamt",
    }
    kinds = [kind for kind in optional if kind in ("text", "total") or rng.random() < 0.6]
    rows = [
        {
            "place": str(place),
            "code": words.fill(rng, "<code>"),
            "text": text(),
            "count": words.fill(rng, "~"),
            "unit": words.any_of(rng, "pcs|ea|Stk|h|kg|m"),
            "price": amount(300),
            "rate": words.any_of(rng, "19%|7%|20%"),
            "total": amount(4000),
        }
        for place in range(1, count // 2 + 2)
    ]
    opening = [{"sum": "", "text": "Brought forward", "total": amount(9000)}] * (
        rng.random() < 0.15
    )
    sums = _sums(rng, rng.choice(["text", kinds[-2]]), amount) if rng.random() < 0.6 else ()
    return {kind: words.any_of(rng, optional[kind]) for kind in kinds}, [*opening, *rows, *sums]


def _sums(rng: Random, column: str, amount: Callable[[float], str]) -> Iterator[_Row]:
    for label in words.some(rng, ["Subtotal", "Carriage", "Net", "VAT 20%", "Total"], 1, 4):
        yield {"sum": "", column: label, "total": amount(20_000)}

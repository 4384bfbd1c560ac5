"""What a column of line items or of transactions holds, by its heading."""

import re
from functools import lru_cache

from gridwright.text.field_names import folded, names_date
from gridwright.text.totals import TAX_WORDS

_TAX = rf"\b(?:{TAX_WORDS})\b|steuer"
_NET = r"\b(?:excl?|excluding|ex|incl?|including|inkl|exkl|ohne|mit|zzgl|sin|con|before|after)\b"
_DESCRIPTION = (
    r"descri|\bdesc\b|designa|bezeichnung|beschreibung|omschrijving|beskriv|libelle|concepto"
    r"|\b(?:particulars|details?|narrative|detalle|p?opis|nazwa|te[kx]st|kuvaus|ac.klama|denumire"
    r"|megnevezes|наименование)\b|品名|名称|摘要|품명"
)
_AMOUNT = (
    r"\b(?:amount|amt|value|cost|net|netto|brutto|gross|sum|due|montant|importe?|importo|valor"
    r"|valoare|wartosc|kwota|charges?|fees?|entgelt|bel[oø][bp]|tutar|osszeg|сумма|стоимость)\b"
    r"|betrag|bedrag|belopp|wert\b|金額|金额|금액"
)
_LINE_TOTAL = (
    r"total|\bext(?:ended|ension)?\b|gesamt|summe|totaal|line price|\bg preis|celkem|yhteensa"
)
_BALANCE = (
    "balan[cs]|sald[oi]|solde|kontostand|bestand|running|(?<!ac)cumul|kumul|remaining|zustatek"
    "|bakiye|egyenleg|остаток|сальдо|残高|余额|餘額|잔액"
)

# The first that fits a heading is its meaning.
LINE_ITEM_COLUMNS = {
    "position": r"^(?:pos|position|line|ln|item no|s ?no|sr no|sl no|no|nr|lp|lfd nr|#)$",
    "discount": r"\b(?:discount|disc|rabatt?|nachlass|rem|remise|descuento|dto|sconto|korting)\b",
    "tax_rate": rf"^(?!.*{_NET})(?=.*(?:{_TAX})).*(?:%|rate|satz|taux|tipo|aliquota|tarief|stawka)",
    "tax": rf"^(?!.*{_NET}).*(?:{_TAX})",
    "unit_price": (
        rf"^(?!.*(?:{_LINE_TOTAL}|exchange)).*(?:\b(?:price|rate|each|unit (?:cost|amount|value)"
        r"|cost per|\w+ unita[ir]\w*|prix|p ?u|precio|prezzo|preco|pret|cena|hinta|fiyat|egysegar"
        r"|tarie?f|satz|einzel|цена)\b|(?:preis|prijs|pris)\b|単価|单价|단가)"
    ),
    "quantity": (
        r"\b(?:qty|quantity|units|shipped|hours|hrs|pcs|shares|seats|nights|usage|anzahl|anz|std"
        r"|stunden|stuck|stk|heures|horas|uren|qte|quantite|cantidad|cant|quantita|q ?ta|qtde?"
        r"|quantidade|unidades|cantitate|aantal|antall?|maara|ilosc|mnozstvi|mennyiseg|miktar"
        r"|количество|кол во)\b|(?<!basis)menge\b|数量|수량"
    ),
    "amount": f"{_LINE_TOTAL}|{_AMOUNT}",
    "unit": (
        r"^(?:unit|uom|u ?m|unit of measure|(?:meng\w* ?)?einheit|einh|me|unite|unidad|unita"
        r"|eenheid|j ?m|per)$"
    ),
    "description": _DESCRIPTION,
    "item_code": (
        r"\b(?:sku|code|codigo|codice|cod|ref|reference|referencia|ean|gtin|upc)\b"
        r"|(?:item|part|product|article|art|artikel|catalog|material) ?(?:no|nr|number|nummer|id|#)"
    ),
    "item": (
        r"\b(?:items?|products?|services?|goods|articles?|activity|task|title|plan|subscriptions?"
        r"|artikel|produkt|leistung(?:en)?|\w+position(?:en)?|posten|dienst|produits?|prestations?"
        r"|abonnements?|articulo|producto|articolo|prodotto|produto|artigo|tuote)\b|品目|품목"
    ),
}
TRANSACTION_COLUMNS = {
    "value_date": r"value date|valuta|wertstellung|^wert$|valeur|fecha valor|data valor|rentedatum",
    "balance": _BALANCE,
    "debit": (
        r"^(?!.*credit).*\b(?:debits?|debet|debito|withdrawals?|(?:paid|money) out|out|payments"
        r"|soll|belastung|ausgang|lastschrift|cargos?|debe|dare|uscite|addebiti|af|outflow"
        r"|retraits?|retiros?|saidas?|uttag|ut|obciazeni[ae]|wyplat[ay])\b"
        r"(?!.*haben)|^(?!.*(?:收入|入金)).*(?:支出|出金|출금)"
    ),
    "credit": (
        r"^(?!.*(?:debit|soll)).*\b(?:credits?|credito|deposits?|(?:paid|money) in|^in|receipts"
        r"|haben|gutschrift|eingang|abonos?|haber|avere|entrate|accrediti|bij|inflow"
        r"|depots?|ingresos?|entradas?|insattning|inn|uznani[ae]|wplat[ay])\b"
        r"|^(?!.*(?:支出|出金)).*(?:收入|入金|입금)"
    ),
    "amount": rf"{_AMOUNT}|\b(?:umsatz|castka)\b|debit.*credit|soll.*haben",
    "currency": r"^(?:currency|ccy|wahrung|devise|moneda|divisa|moeda|waluta)$",
    "description": (
        rf"{_DESCRIPTION}|\b(?:narration|memo|transactions?|text|vorgang|operations?"
        r"|operazione|causale|movimiento|message|zprava|historico|forklaring)\b|verwendungszweck|buchungstext"
        r"|erlauterung|mededeling"
    ),
    "counterparty": (
        r"payee|merchant|counterparty|partner name|beneficia|empfanger|auftraggeber|begunstigter"
    ),
    "reference": r"\b(?:ref|reference|referenz|referencia|che(?:ck|que)|beleg)\b",
}
_BOOKING_DAY = ("buchung", "bu tag", "tag", "bokforingsdag", "bokfort", "posting")
# What a column beside unsigned amounts says of each, with the sign that it means
SIDES = dict.fromkeys("d db dr debit debet out s soll af cargo dare -".split(), -1)
SIDES |= dict.fromkeys("c cr credit in h haben bij abono avere +".split(), 1)


@lru_cache(maxsize=1024)
def line_item_column(title: str) -> str | None:
    """A key of `LINE_ITEM_COLUMNS`, or "date". An `item` is a name or a code."""
    return _meaning(title, LINE_ITEM_COLUMNS) or ("date" if names_date(title) else None)


@lru_cache(maxsize=1024)
def transaction_column(title: str) -> str | None:
    """A key of `TRANSACTION_COLUMNS`, or "date"."""
    meaning = _meaning(title, TRANSACTION_COLUMNS)
    is_date = names_date(title) or folded(title) in _BOOKING_DAY
    return "date" if meaning != "value_date" and is_date else meaning


@lru_cache(maxsize=1024)
def names_balance(title: str) -> bool:
    return re.search(_BALANCE, folded(title)) is not None


def _meaning(title: str, patterns: dict[str, str]) -> str | None:
    words = folded(title)
    return next((name for name, pattern in patterns.items() if re.search(pattern, words)), None)

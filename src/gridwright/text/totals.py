"""The words by which a label says that its row or column is a total, or another result."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from gridwright.core.packed import joined
from gridwright.text.shapes import rows_matching, words_in
from gridwright.text.units import CURRENCY_CODES

# "bare" is the word alone, as in "Grand total"; "named" says of what, as in "Total assets".
Claim = Literal["bare", "sub", "named"]

_WHOLE = (
    "total|totals|totale|totali|totales|totaux|totais|totaal|totalt|totalen|eindtotaal|sum|summe"
    "|summen|summa|somme|suma|soma|somma|gesamt|insgesamt|zusammen|gesamtsumme|gesamtbetrag"
    "|gesamtergebnis|endsumme|ensemble|i alt|razem|ogółem|łącznie|celkem|spolu|ukupno|skupaj"
    "|összesen|yhteensä|kokku|kopā|iš viso|toplam|jumlah|tổng|σύνολο|итого|всего|итог|разом"
    '|усього|всього|общо|укупно|المجموع|الإجمالي|סה"כ|סה״כ|कुल|รวม|計|계'
)
_PARTIAL = (
    "subtotal|subtotals|sub-total|sub total|subtotale|subtotaal|sous-total|sous total"
    "|zwischensumme|nettosumme|teilsumme|delsumma|mezisoučet|välisumma|ara toplam|подытог|小計"
    "|小计|소계|suma częściowa|suma pośrednia|podsuma"
)
_UNSPACED = "合計|合计|総計|总计|總計|共计|小計|小计|총계|합계"

_ALSO_NOUNS = ("sum", "soma", "ensemble")  # after another word: "Lump sum", "Jazz ensemble"
_SUB = frozenset(_PARTIAL.split("|"))
_ALL = f"{_PARTIAL}|{_WHOLE}|{_UNSPACED}".split("|")
# Every word holds one of these, and looking for them is far quicker than the pattern.
_STEMS = [word for word in _ALL if not any(other in word for other in _ALL if other != word)]
_WORD = rf"(?<![\w-])(?:{_PARTIAL}|{_WHOLE})(?!\w)|(?<=[a-z]{{4}})summe\b|{_UNSPACED}"
_FILLER = r"\([^()]*\)|\[[^][]*]|\b(?:grand|overall|g[eé]n[eé]ral|geral|genel)\b|[\W\d]"
# "Percentage of total" and "Share in total" refer to a total without being one.
_REFERRING = r"(?:\b(?:of|in|to|from|on|du|del|do|der|am|an|van)(?: the)?|%|^less:?) ?$"
# What a statement works out from the lines above it, without calling it a total
_RESULT = (
    r"\b(?:net|netto|gross|balances?|ending|end|closing|outstanding|income|profit|loss|earnings"
    r"|surplus|ebit\w*|adjusted|consolidated|diluted|free cash|all|overall|combined|due|provided"
    r"|used|saldo|solde|résultat|resultado|risultato|gesamt\w+)\b|(?:ergebnis|gewinn)\b"
)
TAX_WORDS = (
    "tax(?:es)?|vat|[ghpq]st|[cis]gst|mw ?st|u ?st|tva|iva|btw|moms|igv|mva|alv|dph|kdv|ндс|消費税"
    "|增值税|부가세"
)
# The lines between an invoice's items and the amount to pay
_ADJUSTMENT = (
    rf"\b(?:{TAX_WORDS}|discounts?|rabatt|skonto|remise|korting|descuento|sconto|shipping|freight"
    r"|postage|delivery|carriage|handling|porto|deposit|paid|payments?|rounding|round(?:ed)? off"
    r"|tip|gratuity|service charge)\b|steuer|versand|verzend"
)
_AMOUNT_DUE = (
    r"(?:amount|balance) (?:due|payable)|to pay|zu zahlen|(?:rechnungs|end|zahl|brutto)betrag"
    r"|net à payer|montant ttc|te betalen|gross(?: amount)?:?$|brutto:?$"
)
_NET_AMOUNT = (
    r"net(?:t?o)?(?: ?(?:amount|betrag|value|bedrag))?:?$|montant ht|base imponible|imponibile"
)
_INVOICED = (
    r"\b(?:[ie][nx][ck]l?|including|excluding|with|without|before|after|ohne|mit|ht|ttc|net(?:to)?|gross"
    r"|brutto|invoice|order|due|payable|amount)\b|^gesamt(?:betrag|summe)"
)
_AVERAGE = "average|mean|median|durchschnitt|mittelwert|moyenne|promedio"
_COMPARISON = "difference|variance"
_ENTIRETY = (
    r"(?:all|alle|tous|toutes|todos|todas|tutti|tutte|entire|whole)\b"
    r"|(?:world(?:wide)?|global|overall|combined|nationwide|welt|monde|mundo)$"
)
_CARRIED = (
    r"(?:(?:sub)?total |balance |amount )?"
    r"(?:(?:carried|brought) (?:forward|over|fwd)|[bc]/f(?:wd)?)"
    r"|(?:saldo)?übertrag|(?:solde |total )?à reporter|(?:solde|total) reporté?|suma y sigue"
    r"|suma anterior|a riportare|riporto|a transportar|over te brengen"
)
_MAYBE_CARRIED = r"vortrag|reporté?|transport(?:ar|e)?"  # also the names of ordinary items
_TO_PAGE = r"(?: (?:from|to|von|auf|de la) .{0,20})?[ :.]*"


@lru_cache(maxsize=4096)
def claim(label: str) -> Claim | None:
    """How a label claims to be a total, if it does."""
    label = label.lower()
    word = re.search(_WORD, label) if words_in(label, _STEMS) else None
    if not word or re.search(_REFERRING, before := label[: word.start()]):
        return None
    if word[0] in _SUB:
        return "sub"
    before, after = (side and re.sub(_FILLER, "", side) for side in (before, label[word.end() :]))
    if before and (after or word[0] in _ALSO_NOUNS):
        return None
    return "named" if before or after else "bare"


def claims(labels: Sequence[str]) -> dict[int, Claim]:
    """The labels that claim to be totals, by index. Quick where none does."""
    text = joined(labels, "\n", " ").lower()
    if not (stems := words_in(text, _STEMS)):
        return {}
    near = set(rows_matching("|".join(stems), text))
    return {row: claimed for row in sorted(near) if (claimed := claim(labels[row]))}


@lru_cache(maxsize=4096)
def names_result(label: str) -> bool:
    """Such as "Net income" or "Closing balance"."""
    return re.search(_RESULT, label.lower()) is not None


def names_adjustment(label: str) -> bool:
    """Such as "VAT 20%", "Discount" or "Shipping"."""
    return re.search(_ADJUSTMENT, label.lower()) is not None


def names_amount_due(label: str) -> bool:
    return re.match(_AMOUNT_DUE, label.lower()) is not None


def names_invoice_total(label: str) -> bool:
    """Such as "Total incl. VAT" or "Invoice total", and not "Total VAT"."""
    is_in_currency = not set(re.findall(r"\w+", label.upper())).isdisjoint(CURRENCY_CODES)
    return bool(claim(label) and (is_in_currency or re.search(_INVOICED, label.lower())))


def names_net_amount(label: str) -> bool:
    return re.match(_NET_AMOUNT, label.lower()) is not None


def names_average(label: str) -> bool:
    return re.fullmatch(_AVERAGE, label.lower()) is not None


def names_whole(label: str) -> bool:
    """Such as "All regions" or "World"."""
    return re.match(_ENTIRETY, label.lower()) is not None


def names_summary(label: str) -> bool:
    """Whether a label is any of those that close a table: a total, a result, a tax, an average."""
    is_derived = re.search(rf"\b(?:{_AVERAGE}|{_COMPARISON})\b", label.lower())
    return bool(claim(label) or names_result(label) or names_adjustment(label) or is_derived)


def is_carried_forward(label: str) -> bool:
    """Whether a label takes a balance over a page break."""
    return re.fullmatch(f"(?:{_CARRIED}){_TO_PAGE}", label[:60].lower()) is not None


def may_be_carried_forward(label: str) -> bool:
    return re.fullmatch(f"(?:{_MAYBE_CARRIED}){_TO_PAGE}", label[:60].lower()) is not None

"""The labels of a document's fields, and the standard names of the common ones."""

import re
from functools import lru_cache
from typing import Literal

from gridwright.text.field_names import folded, is_field_name
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.totals import TAX_WORDS, names_adjustment
from gridwright.text.units import CURRENCY_CODES
from gridwright.text.wording import is_caption, says_note

Holds = Literal["identifier", "date", "amount", "text"]

# These match a label's folded words, run together.
_NO = "(?:#|n[or]?|nro|num|number|numm?ero?|id)"
_OF = "(?:of|d[aeiou]|del|della|dela|der|des|van)?"
_DATE = "(?:date|dated|datum|data|fecha|dato|dag)"
_INVOICE = (
    "(?:(?:tax|commercial)?invoice|inv|bill|receipt|credit(?:note|memo)|\\w*rechnung|rechnungs|re|rg|belegs?"
    "|gutschrifts?|fact[uo]+r[ea]?|fattura|fatura|faktur[ay]|avoir)"
)
_ORDER = (
    "(?:(?:your|customer|purchase|sales)?order|(?:customer)?po|(?:ihre)?(?:bestell(?:ung)?"
    "|auftrags?)|(?:bonde)?commande|pedido|ordine|encomenda|bestelling|zamowieni[ae])"
)
_CUSTOMER = "(?:customer|cust|client|cliente|kunden?|kd|klant(?:en)?|debiteur(?:en)?|kund|klienta)"
_ACCOUNT = "(?:(?:bank)?account|acct?|ac|konto|compte|cuenta|conto|conta|rekening|rachunku)"
_TAX = f"(?:{TAX_WORDS}|salestax(?:es)?|(?:umsatz|mehrwert)?steuer)"
_SUM = (
    "(?:total[et]?|totaal|amount|value|sum|summe|gesamt|betrag|wert|montant|importe|importo|valor"
    "|bedrag|summa|belopp|razem|suma|wartosc)"
)
_BILLED = (
    f"(?:{_SUM}|{_INVOICE}|grand|gross|brutto|end|order|general|factuur|documento|{_OF}|for|this)"
)
_BALANCE = "(?:balance|bal|saldo|kontostand|solde)"
_WHEN = "(?:on|at|asof|asat|am|vom|per|au|al|a|op|crediteur|debiteur)*"


def _either_way(one: str, other: str) -> str:
    return f"{one}{other}|{other}{_OF}{one}"


# The first that fits a label is its name.
_NAMES: dict[str, tuple[Holds, str]] = {
    "invoice_number": ("identifier", f"{_either_way(_INVOICE, _NO)}|{_INVOICE}"),
    "order_number": ("identifier", f"{_either_way(_ORDER, _NO)}|{_ORDER}"),
    "customer_number": ("identifier", f"{_either_way(_CUSTOMER, _NO)}|cod(?:e|ice|igo)cliente?"),
    "account": ("identifier", f"{_either_way(_ACCOUNT, _NO)}|{_ACCOUNT}"),
    "iban": ("identifier", f"iban{_NO}?"),
    "tax_id": (
        "identifier",
        f"{_TAX}(?:id|ident|reg|registration)?{_NO}|{_NO}{_OF}{_TAX}(?:intra\\w*)?|p(?:artita)?iva"
        "|[nc]if|nip|gstin|abn|uid(?:nr)?",
    ),
    "invoice_date": ("date", _either_way(f"(?:{_INVOICE}|billing|facturation)", _DATE)),
    "due_date": (
        "date",
        f"(?:payment)?due(?:date|on|by)?|datedue|pay(?:able)?by|fallig(?:keits?)?(?:am|datum)?"
        f"|zahlbarbis|zahlungsziel|{_DATE}?{_OF}(?:d?echeance|vencimi?ento|scadenza)|vervalda(?:tum|g)"
        "|forfallo(?:datum|dag)|forfalds?dato|terminplatnosci",
    ),
    "order_date": ("date", _either_way(_ORDER, _DATE)),
    "delivery_date": (
        "date",
        _either_way(
            "(?:delivery|ship(?:ping|ped)?|supply|service|liefer(?:undleistungs)?|leistungs|livraison"
            "|entrega|consegna|lever(?:ings|ans)?)",
            _DATE,
        ),
    ),
    "date": (
        "date",
        _either_way("(?:statement|document|report|issued?|ausstellungs|emiss?(?:ione?|ao))", _DATE)
        + f"|{_DATE}|issued(?:on|at)?|datawystawienia|vo[mn]|du|del",
    ),
    "period": (
        "text",
        "(?:statement|billing|invoice|service|reporting|abrechnungs|leistungs|forthe)?"
        "(?:period[eo]?|zeitraum|okres)(?:covered|defacturation|defacturacion)?",
    ),
    "currency": (
        "text",
        f"{_INVOICE}?(?:currency|wahrung|devise|moneda|divisa|valuta|moeda|munteenheid|waluta)"
        "|(?:all[e]?)?(?:amounts|prices|betrage|preise|montants|importes|importi|bedragen)(?:en)?",
    ),
    "opening_balance": (
        "amount",
        "(?:opening|beginning|starting|start|previous|anfangs|alter|ancien|begin|vorig|oud"
        f"|ingaende){_BALANCE}{_WHEN}|{_BALANCE}(?:broughtforward|bf|forward|ini[tcz]iale?|anterior"
        f"|precedente?|poczatkowe|vortrag|alt){_WHEN}",
    ),
    "closing_balance": (
        "amount",
        f"(?:closing|ending|end|new|schluss|neuer|nouveau|eind|nieuw|utgaende){_BALANCE}{_WHEN}"
        f"|{_BALANCE}(?:carriedforward|cf|finale?|actual|koncowe|neu){_WHEN}",
    ),
    "net": (
        "amount",
        f"(?:sub|sous|zwischen|del|positions){_SUM}(?:net|netto|ht)?|{_BILLED}*net(?:to)?{_BILLED}*"
        f"|(?:sub|sous)?{_BILLED}+(?:(?:ex[ck]?l?|excluding|before|without|ohne|hors|sin|sem){_TAX}|ht)"
        f"|baseimponible|{_SUM}?imponibile|taxable{_SUM}",
    ),
    "tax": (
        "amount",
        f"(?:plus|zzgl|enthaltene|gesetzl|{_SUM}|{_OF})*{_TAX}(?:at|{_SUM})*|{_SUM}?imposta",
    ),
    "total": (
        "amount",
        f"(?!(?:amount|value|betrag|wert|montant|import[eo]|valor|bedrag|belopp|wartosc)$)"
        f"(?=.*(?:{_SUM}|brutto)){_BILLED}+(?:(?:in[ck]l?|including|with|mit|con|com){_TAX}|ttc)?",
    ),
    "amount_due": (
        "amount",
        f"(?:{_SUM}|balance|net)+(?:due|payable|topay|ap(?:ayer|agar)|dapagare|du)|topay|pleasepay"
        "|zahlbetrag|zuzahlen(?:derbetrag)?|(?:totaal)?tebetalen|attbetala|(?:razem)?dozaplaty",
    ),
}
_ANY_NAME = re.compile("|".join(f"(?P<{name}>{words})" for name, (_, words) in _NAMES.items()))
# Where a document has no field of a name, that of this other name stands in.
STAND_INS = {"invoice_date": "date", "total": "amount_due", "account": "iban"}

# Labels of numbers and codes, which may run on into their value as the standard ones may.
_CODE_LABELS = (
    r"tel|fax|fon|phone|telephone|telefon|telefax|mobile?|bic|swift|blz|gln|siret|siren|kvk|hrb"
    r"|version|revision|rev|(?:[^\W\d]+ ){0,2}(?:#|id|no|nr|number|dates?|code|ref|reference)"
    r"|\w+(?:nummer|datum)"
)
_OTHER_LABELS = (
    r"(?:bill|ship|sold|deliver|remit|invoice)(?:ed|ped)? (?:to|via|from)|attn|attention|e mail"
    r"|bank|(?:payment )?terms|sales ?person|(?:sales )?rep|page|seite|supersedes|f ?o ?b"
    r"|date of .*|\w+(?:ed by|t am)"
)
_NO_LABEL = re.compile(
    r"(?i)\b(?:follow(?:s|ing)|below|includ\w+|e\.g|i\.e|examples?|is|are|was|were|we|you|please"
    r"|should|must|see|folgt|folgende\w*|wir|sie|bitte|suivante?s?|siguientes?)\b"
    r"|\w{5}[.!?] \w+ |[a-z]{7}\.$|[][{}\\\"“”~!;=@|]"
    r"|^(?:section|chapter|part|step|item|abschnitt)\s+[\dIVX]|^(?:appendix|annex)\b"
)
_is_money = re.compile(r"[$€£%]|^[\d.,]+[.,]\d\d$").search
_is_day = re.compile(
    r"\d\d?(?:\.|st|nd|rd|th|er| de)?[ -][^\W\d]{3,}[ .,de-]+\d{2,4}|\d{8}"
).fullmatch
_ASIDES = re.compile(
    rf"\([^()]*\)|\d[\d.,]* ?%|\d+[-/.]\d+[-/.]\d+"
    rf"|\b(?:in )?(?:{'|'.join(CURRENCY_CODES)}|Euro)\b| in$"
)
_LONGEST, _MOST_WORDS = 60, 8  # of a label


@lru_cache(maxsize=2**15)  # a long table's labels are asked for again after each correction
def standard_name(label: str) -> str | None:
    """Such as "invoice_number", for "Invoice #", "Rechnungs-Nr." or "N° de facture / Invoice"."""
    if len(label) > _LONGEST or re.search(r"(?<![\d ]) ?%", label):  # "VAT %" is a rate
        return None
    bare = _ASIDES.sub(" ", label)
    for part in dict.fromkeys([bare, *bare.split("/")]):
        found = _ANY_NAME.fullmatch(folded(part).replace(" ", ""))
        # A rate or a day may be part of an amount's label, as in "VAT 20%".
        if found and (holds(found.lastgroup) == "amount" or not re.search(r"\d(?![^(]*\))", label)):
            return found.lastgroup
    return None


def holds(name: str | None) -> Holds | None:
    return _NAMES[name][0] if name in _NAMES else None


@lru_cache(maxsize=4096)
def is_usual_label(text: str) -> bool:
    """Whether these words are known to label a value, with no colon to say so."""
    if standard_name(text):
        return True
    if len(text) > _LONGEST or re.search(r"\d(?![\d.,]* ?%)", text):
        return False
    if names_adjustment(text) and len(re.findall(r"[^\W\d]{2,}", text)) < 3:
        return True
    return (
        is_field_name(text)
        or is_code_label(text)
        or bool(re.fullmatch(_OTHER_LABELS, folded(text)))
    )


def is_plain_number(label: str) -> bool:
    """Such as "No." or "#"."""
    return re.fullmatch(_NO, folded(label)) is not None


def is_code_label(text: str) -> bool:
    return re.fullmatch(_CODE_LABELS, folded(text)) is not None


@lru_cache(maxsize=4096)
def may_be_label(text: str) -> bool:
    """A few words that are no sentence, no caption and no note."""
    if not text or len(text) > _LONGEST or text.count(" ") >= _MOST_WORDS:
        return False
    is_words = len(text) > 1 and 2 * sum(map(str.isalpha, text)) > len(text)
    is_other = _NO_LABEL.search(text) or says_note(f"{text}:") or is_caption(text)
    is_whole = text.count("(") == text.count(")")
    return bool(
        standard_name(text) or is_plain_number(text) or (is_words and is_whole and not is_other)
    )


def fits(name: str, text: str) -> bool:
    """Whether a text can be the value of a field with that standard name."""
    kind, has_digit = kind_of(text), any(map(str.isdigit, text))
    match holds(name):
        case "identifier":
            words = re.findall(r"(?<![\w/-])[^\W\d]{2,}(?![\w/-])", text)
            has_words = len(words) > 1 or not (text.isascii() and all(map(str.isupper, words)))
            is_day = kind is Kind.DATE and re.search(r"[^\d-]", text)
            has_words = has_words or text.upper().startswith("BOX")  # "PO Box 12" is no order
            return (
                has_digit
                and len(text) < 45
                and text[-1] != ")"
                and not (has_words or is_day or _is_money(text))
            )
        case "date":
            return (kind is Kind.DATE and len(text) > 5) or _is_day(text) is not None
        case "amount":
            return kind in (Kind.NUMBER, Kind.YEAR) and "%" not in text
    return has_digit if name == "period" else len(text) < 12 and not has_digit

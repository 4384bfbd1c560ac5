"""The titles and the lines of the three primary financial statements."""

import re
from collections.abc import Sequence
from typing import Literal

from gridwright.text.field_names import folded

Statement = Literal["balance_sheet", "income_statement", "cash_flow"]

# These match folded words.
_OF = r"statements? of (?:(?:condensed|consolidated|combined|changes in) )*"
_TITLES: dict[Statement, str] = {
    "cash_flow": (
        rf"{_OF}cash ?flows?|cash ?flows? statement|kapitalflussrechnung|geldflussrechnung"
        r"|flux de tresorerie|flujos de efectivo|rendiconto finanziario|fluxos? de caixa"
        r"|kasstroomoverzicht|kassaflodesanalys"
    ),
    "balance_sheet": (
        rf"balance sheets?|{_OF}(?:financial )?(?:position|condition)"
        r"|bilanz\b|\bbilan\b|balance (?:de situacion|general)|situacion financiera"
        r"|situation financiere|stato patrimoniale|balanco|\bbalans(?:rakning)?\b"
    ),
    "income_statement": (
        rf"{_OF}(?:income|operations|earnings|loss|profit|results|net (?:income|loss|earnings))"
        r"|(?<!comprehensive )(?:income|earnings|profit (?:and |or )?loss) (?:statements?|account)"
        r"|verlustrechnung|erfolgsrechnung|compte de resultat"
        r"|perdidas y ganancias|(?:cuenta|estado) de resultados|conto economico"
        r"|demonstracao d[eo]s? resultados?|verliesrekening|resultatenrekening|resultatrakning"
    ),
}
# It may hold the whole income statement, or begin where that ends.
_COMPREHENSIVE = rf"{_OF}comprehensive|comprehensive income statement|gesamtergebnisrechnung"
_MENTION = (
    r"\b(?:in|on|to|of|from|within|and) (?:the|our|its|\w+ s) (?:\w+ ){0,4}?"
    r"(?:statements?|balance|income|cash)\b"
)
# Notes and reviews repeat a statement's lines under such titles.
_DERIVED = (
    r"\b(?:summar\w+|selected|highlights|segments?|following|reconcil\w+|pro forma|supplement\w+"
    r"|quarterly data|analysis|discussion|overview|consolidating|as follows|guarantors?|non gaap"
    r"|(?:five|ten|\d+) year|(?<!of )results of operations|percentage of|comparisons?)\b"
    r"|\bobligors?\b|statements? of (?:changes in )?(?:\w+holders )?equity"
    r"|(?:sheets?|statements?|operations|flows?|income)"
    r" (?:data|information|items|details?|components)"
)
_PROFIT = r"(?:income|earnings|profit|loss|result|surplus)"
_NET_INCOME = (
    rf"^(?:consolidated )?net {_PROFIT}|{_PROFIT}.* for the (?:financial )?(?:year|period)"
    r"|uberschuss|fehlbetrag|(?:jahres|konzern|perioden)ergebnis|resultat (?:net|de l)"
    r"|resultado (?:del|neto|liquido)|utile|nettowinst|arets resultat"
)
_LINES: dict[Statement, tuple[str, ...]] = {
    "cash_flow": (
        r"operating activities|(?:from|by|in|for) operations|(?:geschafts|betriebs)tatigkeit"
        r"|exploitation|operationnel|explotacion|operativ|operaciona|operationele|lopande",
        r"investing|investitionstatigkeit|investissement|de inversion|investimento|investering",
        r"financing activities|finanzierungstatigkeit|financement|financiacion|finan[zc]iamento"
        r"|financiering|finansiering",
        r"(?:cash|equivalents).*(?:beginning|end|start)\b|(?:increase|decrease|change) in cash"
        r"|finanzmittel|zahlungsmittel|tresorerie|efectivo|disponibilita|caixa|geldmiddelen",
        r"depreciation|amorti[sz]|abschreibung|ammortament|afschrijving|avskrivning",
    ),
    "balance_sheet": (
        r"^total assets|^net assets|summe (?:der )?(?:aktiva|vermogen)|bilanzsumme|summa tillgangar"
        r"|tota(?:le?|al) (?:de l |do )?(?:actif|activo|attiv|ativo|activa)",
        r"^(?:total )?(?:current |non ?current )?liabilities|^creditors|verbindlichkeiten|passi[fv]"
        r"|pasivo|schulden|skulder",
        r"^total .*(?:equity|deficit|funds|investment)|^(?:share|stock)holders equity|^equity$"
        r"|eigenkapital|capitaux propres|patrimonio|capital proprio|eigen vermogen|eget kapital",
        r"^cash|kassenbestand|zahlungsmittel|tresorerie|disponibilit|efectivo|caixa|li[kq]u?[vi]+d",
        r"retained|reinvested|accumulated (?:deficit|loss)|reserves?\b|rucklage|riserv|reservas",
    ),
    "income_statement": (
        r"revenues?\b|\bsales\b|turnover|interest income|premiums|umsatz|chiffre d affaires"
        r"|ingresos|cifra de negocios|ricavi|receita|vendas|omzet|omsattning",
        r"costs? of|expenses?\b|aufw[ae]nd|kosten|charges|gastos|costi|custo|kostnader",
        r"\btax(?:es|ation)?\b|steuern|impots?\b|impuesto|impost[eo]|belasting|skatt",
        _NET_INCOME,
        r"per (?:\w+ )?share|diluted|je aktie|par action|por ac[cao]+n?|per azione|per aandeel",
    ),
}


def statement_by_title(title: str) -> Statement | None:
    """The statement that a title names. A sentence that refers to one names none."""
    text = re.sub(_MENTION, "", folded(title))
    if re.search(_DERIVED, text):
        return None
    named = (kind for kind, pattern in _TITLES.items() if re.search(pattern, text))
    return next(named, "income_statement" if re.search(_COMPREHENSIVE, text) else None)


def is_derived(title: str) -> bool:
    return re.search(_DERIVED, folded(title)) is not None


def lines_held(kind: Statement, labels: Sequence[str]) -> int:
    """How many of a statement's five usual lines are among a table's labels."""
    lines = list(filter(None, map(folded, labels)))
    if kind == "income_statement" and any(re.search(_NET_INCOME, line) for line in lines[:1]):
        return 0  # it goes on from there, to comprehensive income or to cash
    text = "\n".join(lines)
    return sum(re.search(pattern, text, re.M) is not None for pattern in _LINES[kind])

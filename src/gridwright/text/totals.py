"""The words by which a label says that its row or column is a total."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

# "bare" is the word alone, as in "Grand total"; "named" says of what, as in "Total assets".
Claim = Literal["bare", "sub", "named"]

_WHOLE = (
    "total|totals|totale|totali|totales|totaux|totais|totaal|totalt|totalen|eindtotaal|sum|summe"
    "|summen|summa|somme|suma|soma|somma|gesamt|insgesamt|zusammen|gesamtsumme|gesamtbetrag"
    "|gesamtergebnis|endsumme|ensemble|i alt|razem|ogółem|łącznie|celkem|spolu|ukupno|skupaj"
    "|összesen|yhteensä|kokku|kopā|iš viso|toplam|jumlah|tổng|σύνολο|итого|всего|итог|разом"
    "|усього|всього|общо|укупно|المجموع|الإجمالي|कुल|รวม|計|계"
)
_PARTIAL = (
    "subtotal|subtotals|sub-total|sub total|subtotale|subtotaal|sous-total|sous total"
    "|zwischensumme|nettosumme|teilsumme|delsumma|mezisoučet|välisumma|ara toplam|подытог|小計"
    "|小计|소계"
)
_UNSPACED = "合計|合计|総計|总计|總計|共计|小計|小计|총계|합계"

_SUB = frozenset(_PARTIAL.split("|"))
_ALL = f"{_PARTIAL}|{_WHOLE}|{_UNSPACED}".split("|")
# Every word holds one of these, and looking for them is far quicker than the pattern.
_STEMS = [word for word in _ALL if not any(other in word for other in _ALL if other != word)]
_ASCII_STEMS = [stem for stem in _STEMS if stem.isascii()]
_WORD = rf"(?<![\w-])(?:{_PARTIAL}|{_WHOLE})(?!\w)|{_UNSPACED}"
_FILLER = r"\([^()]*\)|\[[^][]*]|\b(?:grand|overall|g[eé]n[eé]ral|geral|genel)\b|[\W\d]"
# "Percentage of total" and "Share in total" refer to a total without being one.
_REFERRING = r"(?:\b(?:of|in|to|from|on|du|del|do|der|am|an|van|lump)(?: the)?|%) ?$"


@lru_cache(maxsize=4096)
def claim(label: str) -> Claim | None:
    """How a label claims to be a total, if it does."""
    label = label.lower()
    word = re.search(_WORD, label) if _stems_in(label) else None
    if not word or re.search(_REFERRING, before := label[: word.start()]):
        return None
    if word[0] in _SUB:
        return "sub"
    before, after = (side and re.sub(_FILLER, "", side) for side in (before, label[word.end() :]))
    if before and after:
        return None
    return "named" if before or after else "bare"


def claims(labels: Sequence[str]) -> dict[int, Claim]:
    """The labels that claim to be totals, by index. Quick where none does."""
    text = "\n".join(labels).lower()
    if not (stems := _stems_in(text)):
        return {}
    lowered = list(map(str.lower, labels))
    near = {row for stem in stems for row, label in enumerate(lowered) if stem in label}
    return {row: claimed for row in sorted(near) if (claimed := claim(labels[row]))}


def _stems_in(text: str) -> list[str]:
    return [stem for stem in (_ASCII_STEMS if text.isascii() else _STEMS) if stem in text]

"""The scale and the currency that some words name: "in Mio. €", "TEUR", "£'000", "百万円"."""

import re
from functools import lru_cache
from unicodedata import normalize

from gridwright.text.units import (
    CURRENCY_CODES,
    CURRENCY_NAMES,
    SCALE_LETTERS,
    SCALE_WORDS,
    VAGUE_CURRENCIES,
    is_currency,
)

COUNTED_IN = frozenset("units shares persons people barrels tonnes pounds francs pesos".split())

_TOKENS = re.compile(r"[A-Z]{0,2}[$¥]|[^\W\d_]+|\d(?:[\d,.]*\d)?|[^\s.]").findall
_BEFORE_SCALE = frozenset(["", *"([,:;/", *"in en em i w v в dalam shares".split()])
_ALSO_NAMES = ("lac", "lacs", "tis")  # scales only after "in" or beside a currency
_BEFORE_MONEY = {"T": 3, "k": 3, "K": 3, "M": 6, "Md": 9, "Bin": 3}
_BEFORE_CROWNS = {"t": 3, "m": 6, "md": 9}
_CODES = (*CURRENCY_CODES, "kr")
_GLUED = {
    **{a + code: (a, code) for a in (*_BEFORE_MONEY, *_BEFORE_CROWNS) for code in _CODES},
    **{code + b: (code, b) for b in ("k", "m", "mn", "bn") for code in _CODES},
}
_MAY_BE_SCALE = frozenset([*SCALE_WORDS, *SCALE_LETTERS, "t", "bin", "mil", "000", "000,000"])
_IDEOGRAPHIC_SCALE = r"([百백千万萬亿億兆천억](?<![\d.,].)[万萬만]?)\s?(?=[円元人株원])"
_IDEOGRAPHIC_CURRENCY = r"[円元](?=$|[)）])|(?<=[만천억(:])\s?원(?=$|[)）])"
_POWER_OF_TEN = r"[(\[](?:[x×] ?)?10\^?([³⁶⁹]|¹²|(?<=\^)(?:[369]|12))[ )\]]"
# "x € 1.000", "NOK 1 000", "in 1,000s", "1000 tonnes"
_TIMES_A_THOUSAND = (
    r"(?:^|[(\[])(?P<times>(?:in|i|x|×) ?)?(?P<before>[^\s\d()]{1,3} ?(?:x ?)?)?"
    r"1[,.' ’]?000(?P<plural>s)?(?: (?P<after>[^\s()]+))?(?:$|[)\]])"
)


def has_scale_word(text: str) -> bool:
    return not SCALE_WORDS.keys().isdisjoint(map(str.lower, _tokens(text)))


def scale_in(text: str, *, is_caption: bool = False) -> int:
    """As a power of ten; 0 where there is none."""
    tokens = _tokens(text)
    for place, token in enumerate(tokens):
        if token.lower() in _MAY_BE_SCALE and (scale := _scale_at(tokens, place)):
            return scale
    if not text.isascii() and (word := re.search(_IDEOGRAPHIC_SCALE, text)):
        return SCALE_WORDS.get(word[1], 0)
    if "10" in text and (power := re.search(_POWER_OF_TEN, text)):
        return int(normalize("NFKC", power[1]))
    return 3 * is_times_a_thousand(text, is_caption=is_caption)


def currency_in(text: str, *, is_scaled: bool = False) -> str:
    """The first that is named, and not as part of an amount."""
    tokens = _tokens(text)
    for place, token in enumerate(tokens):
        if money := currency_named(token, beside_scale=is_scaled):
            after = tokens[place + 1]
            is_amount = after[:1].isdigit() and not after.startswith("000")
            if not is_amount or (is_scaled and is_times_a_thousand(text, is_caption=True)):
                return money
    found = None if text.isascii() else re.search(_IDEOGRAPHIC_CURRENCY, text)
    return CURRENCY_NAMES[found[0].strip()] if found else ""


@lru_cache(maxsize=4096)
def currency_named(word: str, *, beside_scale: bool = True) -> str:
    """Some words, like Fr and Rs, name one only beside a scale."""
    if name := CURRENCY_NAMES.get(word.lower()):
        return name
    if word in VAGUE_CURRENCIES:
        return word if beside_scale else ""
    return word if len(word) < 5 and is_currency(word) else ""


def is_times_a_thousand(text: str, *, is_caption: bool) -> bool:
    """Whether a 1,000 in a text is a scale. In a header, a bare $1,000 or 1000 m is not."""
    found = re.search(_TIMES_A_THOUSAND, text) if "000" in text else None
    if not found or not (is_caption or found[0][0] in "([" or found["times"]):
        return False
    if named := (found["before"] or "").rstrip("x ") or found["after"]:
        return bool(currency_named(named)) or named in COUNTED_IN
    return bool(found["times"] or found["plural"])


@lru_cache(maxsize=16)  # one text is asked for its scale and its currency in turn
def _tokens(text: str) -> list[str]:
    """Words, numbers and signs, between two blanks. TEUR and DKKm are two each."""
    return ["", *[part for token in _TOKENS(text) for part in _GLUED.get(token, (token,))], ""]


def _scale_at(tokens: list[str], place: int) -> int:
    before, token, after = tokens[place - 1 : place + 2]
    word = token.lower()
    if word == "miles":  # in English, a distance
        is_spanish = before.lower() == "en" or after == "de"
        return 9 if tokens[place + 1 : place + 3] == ["de", "millones"] else 3 * is_spanish
    if word == "mil":  # a thousand in Brazil, and short for a million elsewhere
        return 3 if before == "R$" else 6 * (before in ("$", "US$") or after == "Kč")
    if word in SCALE_WORDS:
        return SCALE_WORDS[word] if _is_stated(before, token, after) else 0
    if word.startswith("000"):
        is_apostrophe = before in ("'", "’") and not tokens[place - 2].isdigit()
        is_stated = is_apostrophe or before in ("(", "[", "in") or currency_named(before)
        return word.count("0") if is_stated else 0
    if word in SCALE_LETTERS and before != "R" and currency_named(before):
        return SCALE_LETTERS[word]
    if after in _CODES and token in _BEFORE_CROWNS and (after == "kr" or token == "m"):
        return _BEFORE_CROWNS[token]
    return _BEFORE_MONEY.get(token, 0) if after != "R" and currency_named(after) else 0


def _is_stated(before: str, word: str, after: str) -> bool:
    """Whether a word such as "million" stands where a unit does."""
    if currency_named(before) or currency_named(after):
        return True
    if word.lower() in _ALSO_NAMES:
        return before.lower() == "in"
    opens_phrase = after.lower() == "of" and (word[0].isupper() or before in ("-", "–", "—"))
    return opens_phrase or before.lower() in _BEFORE_SCALE

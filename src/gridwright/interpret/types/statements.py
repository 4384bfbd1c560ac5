"""What a caption, a header or a row's label says of units.

Most texts say nothing, so the patterns are compiled when a text first needs them.
"""

import re
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from unicodedata import normalize

from gridwright.interpret.types import vocabulary
from gridwright.interpret.types.vocabulary import CURRENCY_CODES, NO_UNIT, SCALE_WORDS, Unit

_LONGEST = 400  # of the text above a table, only the end speaks of it

_TOKENS = re.compile(r"[A-Z]{0,2}[$¥]|[^\W\d_]+|\d(?:[\d,.]*\d)?|[^\s.]").findall
_BEFORE_SCALE = frozenset(["", *"([,:;/", *"in en em i w v в dalam shares".split()])
_SCALE_BEFORE_MONEY = {"T": 3, "t": 3, "k": 3, "K": 3, "M": 6, "m": 6, "Md": 9, "md": 9, "Bin": 3}
_IDEOGRAPHIC_SCALE = r"(?<![\d.,])(百万|百萬|백만|[千万萬亿億兆천억])\s?(?=[円元人株원])"
_IDEOGRAPHIC_CURRENCY = r"[円元](?=$|[)）])|(?<=[만천억(:])\s?원(?=$|[)）])"
# "x € 1.000", "NOK 1 000", "in 1,000s", "1000 tonnes"
_TIMES_A_THOUSAND = (
    r"(?:^|[(\[])(?P<times>(?:in|i|x|×) ?)?(?P<before>[^\s\d()]{1,3} ?(?:x ?)?)?"
    r"1[,.' ’]?000(?P<plural>s)?(?: (?P<after>[^\s()]+))?(?:$|[)\]])"
)
_POWER_OF_TEN = r"[(\[](?:[x×] ?)?10\^?([³⁶⁹]|¹²|(?<=\^)(?:[369]|12))[ )\]]"
_SCALE_WORD = "|".join(sorted(SCALE_WORDS, key=len, reverse=True))
_AMOUNT = (
    r"(?i)(?:[a-z]{0,2}[$€£¥₹]\s?\d|(?<![\d.,])(?!(?:19|20)\d\d )\d)[\d.,]*"
    rf"\s(?:{_SCALE_WORD})\b(?:\s\w+)?"
)
# "Millions of homes" is prose, unless the words before or after make it a unit.
_MANY = (
    rf"(?i)\b(?:{_SCALE_WORD}) (?:of|von|de|di) ((?:U\.S\.|\(\d+\)|[^.,;:(])+)"
    r"|^\w+ons (?=[a-z]+ed\b)"
)
_STATING = (
    r"(?i)(?:^|[,:] |\b(?:amounts|figures|values|data|are|expressed|stated|shown) )"
    r"[ie][nm] $"
)
_COUNTED_IN = frozenset("units shares persons people barrels pounds francs pesos".split())
_EXCEPT = r"(?i)\b(?:except|excluding|außer|sauf|excepto)\b"
_SHARES_SCALE = r"(?i)\bshares\b(?!\s+and\b)[^.;$]{0,30}?\bin (thousands|millions|billions)"
_SHARES_EXCEPTED = r"(?i)(?<!per[- ])\bshares?\b"
_BRACKETS = r"[(\[（]([^()\[\]（）]{1,120})[)\]）]"
_LAST_WORDS = r"\b[ie]n (\S{1,8}(?: \w+)?)\W*$"
_MEASURE = r"(?:[(\[]\s*(?:in )?|,\s|\bin\s)([^\s()\[\]]+|sq \w+)\s*(?:[)\]]|$)"
_HEADER_MEASURES = vocabulary.MEASURES | {"s", "h", "t", "miles", "feet"}
_PERCENT = (
    r"(?<![\d\s])\s*%|^%|(?<!\d )\b(?:per ?cent(?:ages?)?|pct|prozent|pourcentage"
    r"|porcentaje)\b"
)
_PER_SHARE = (
    r"\bper[- ](?:(?:basic|diluted|common|ordinary|class \w|and)[- ]){0,4}(?:share|ads)\b|\beps\b"
    r"|\b(?:(?:je|pro) \w*aktie|par action|por acción|por ação"
    r"|per (?:azione|aandeel|aktie|aksje))\b"
    r"|株当た?り|每股|주당|на акцию"
)
_SHARE_COUNT = (
    r"^(?:total |basic |diluted )?(?:number of |weighted[- ]average |average )"
    r"(?:[\w-]+ ){0,5}shares\b|^(?:diluted |basic )?shares(?:,| \()|^denominator"
    r"|^(?:common )?shares (?:used|outstanding)|^(?:basic|diluted) shares"
    r"|\(in shares\)|\banti-?dilutive"
    r"|^(?:effect of dilutive|dilutive (?:effect|impact) of) (?!.*(?:interest|income))"
)
# "Dividends ($0.25 per share)" and "Income used for earnings per share" are whole amounts.
_ONLY_MENTIONS = r"[$€£]\s?\.?\d|\d\.\d|\b(?:par value|used|numerator)\b"
# A letter alone is a scale only after what comes in millions: "Length (m)" is none. And (b) is
# mostly a footnote.
_LETTER_AFTER_AMOUNT = (
    r"\b(?:revenues?|sales|turnover|income|profit|assets|budget|gdp|gross|cap|population|pop|users"
    r"|viewers|subscribers|passengers|param(?:eter)?s)\.? ?\(([km]|(?<=(?:ams|ers) \()b)\)"
)


class Statement(NamedTuple):
    """Such as "$ in millions, except shares in thousands"."""

    unit: Unit = NO_UNIT
    share_scale: int | None = None  # where numbers of shares have another than the rest
    exception: Unit | None = None  # of the rows with fractions among whole amounts

    def of_shares(self, stated: Unit, currency: str) -> Unit:
        """Complete the unit of a number of shares, or of an amount per share."""
        if stated.measure == "per share":
            return stated._replace(currency=stated.currency or currency or self.unit.currency)
        usual = 0 if self.unit.currency else self.unit.scale
        scale = usual if self.share_scale is None else self.share_scale
        return stated._replace(scale=stated.scale or scale)


@lru_cache(maxsize=1024)
def table_statement(text: str) -> Statement:
    """From a caption or the line above, where "$5 billion" is prose and states no unit."""
    last_line = text.rpartition("\n")[2]
    text = prose = " ".join(text[-_LONGEST:].split())
    if _has_scale_word(text):
        text = re.sub(_AMOUNT, "", text)
        prose = re.sub(_MANY, _unless_prose, text)
    brackets = re.findall(_BRACKETS, text)
    for clause in *reversed(brackets), prose:
        if _scale(clause, alone=True):
            return _statement(clause)
    if "000" in last_line and _is_times_a_thousand(last_line, alone=True):
        return _statement(last_line)
    stated = [*(each for each in brackets if len(each) <= 12), *re.findall(_LAST_WORDS, text)]
    return Statement(Unit(_currency(" ".join(stated))))


def _statement(clause: str) -> Statement:
    rule, exceptions = [*re.split(_EXCEPT, clause, maxsplit=1), ""][:2]
    currency = _currency(rule)
    scale = _scale(rule if currency else "", alone=True)
    scale = _scale(re.sub(_SHARES_SCALE, "", rule), alone=True) or scale
    return Statement(Unit(currency, scale), _share_scale(clause, exceptions), _excepted(exceptions))


def _has_scale_word(text: str) -> bool:
    return not SCALE_WORDS.keys().isdisjoint(_TOKENS(text.lower()))


def _unless_prose(many: re.Match[str]) -> str:
    words = re.split(_EXCEPT, many[1] or "")[0].split()
    last = "".join(words[-1:])
    names_unit = last.lower() in _COUNTED_IN or last.lower() in vocabulary.MEASURES or _money(last)
    is_stated = many[1] and re.search(_STATING, many.string[: many.start()])
    return many[0] if is_stated or (names_unit and len(words) <= 3) else ""


def _share_scale(clause: str, exceptions: str) -> int | None:
    if shares := re.search(_SHARES_SCALE, clause):
        return SCALE_WORDS[shares[1].lower()]
    return 0 if re.search(_SHARES_EXCEPTED, exceptions) else None


def _excepted(exceptions: str) -> Unit | None:
    if not exceptions:
        return None
    return Unit(measure="per share") if re.search(_PER_SHARE, exceptions.lower()) else NO_UNIT


@lru_cache(maxsize=4096)
def label_unit(label: str) -> Unit:
    """From a column's header or a row's label."""
    label = " ".join(label[:_LONGEST].split())
    if _has_scale_word(label):
        label = re.sub(_AMOUNT, "", label)
    label = re.split(_EXCEPT, label, maxsplit=1)[0]
    lowered = label.lower()
    if re.search(_SHARE_COUNT, lowered):
        return Unit(scale=_scale(label), measure="shares")
    if re.search(_PER_SHARE, lowered) and not re.search(_ONLY_MENTIONS, lowered):
        return Unit(_currency(label), measure="per share")
    if "(" in label and (letter := re.search(_LETTER_AFTER_AMOUNT, lowered)):
        return Unit(_currency(label), vocabulary.SCALE_LETTERS[letter[1]])
    scale, currency = _scale(label), _currency(label)
    if not scale and re.search(_PERCENT, lowered):
        return vocabulary.PERCENT
    return Unit(currency, scale, "" if currency else _measure(label))


def _measure(label: str) -> str:
    """Such as "km", or "mg/L" from one that is known."""
    found = re.findall(_MEASURE, label)
    return next((each for each in found if each.partition("/")[0] in _HEADER_MEASURES), "")


def _tokens(text: str) -> list[str]:
    """Words, numbers and signs, between two blanks."""
    return ["", *chain.from_iterable(map(_unglued, _TOKENS(text))), ""]


def _unglued(token: str) -> tuple[str, ...]:
    """A currency apart from its scale: TEUR, DKKm, Mkr."""
    if 2 < len(token) < 6:
        if token[:3] in CURRENCY_CODES and token[3:] in ("k", "m", "mn", "bn"):
            return token[:3], token[3:]
        code = token[-2:] if token.endswith("kr") else token[-3:]
        if (code in CURRENCY_CODES or code == "kr") and token[: -len(code)] in _SCALE_BEFORE_MONEY:
            return token[: -len(code)], code
    return (token,)


def _scale(text: str, *, alone: bool = False) -> int:
    """`alone` says that the text may be no more than the statement, as a caption may."""
    tokens = _tokens(text)
    for place in range(1, len(tokens) - 1):
        if scale := _scale_at(tokens, place):
            return scale
    if not text.isascii() and (word := re.search(_IDEOGRAPHIC_SCALE, text)):
        return SCALE_WORDS[word[1]]
    if "10" in text and (power := re.search(_POWER_OF_TEN, text)):
        return int(normalize("NFKC", power[1]))
    return 3 if "000" in text and _is_times_a_thousand(text, alone=alone) else 0


def _scale_at(tokens: list[str], place: int) -> int:
    before, token, after = tokens[place - 1 : place + 2]
    word = token.lower()
    if word in SCALE_WORDS:
        if word == "miles":  # in English, a distance
            is_spanish = before.lower() == "en" or after == "de"
            return 9 if tokens[place + 1 : place + 3] == ["de", "millones"] else 3 * is_spanish
        is_stated = before.lower() in _BEFORE_SCALE or _money(before, beside_scale=True)
        opens_phrase = after.lower() == "of" and (token[0].isupper() or before in ("-", "–", "—"))
        return (
            SCALE_WORDS[word]
            if is_stated or opens_phrase or _money(after, beside_scale=True)
            else 0
        )
    if word in vocabulary.SCALE_LETTERS and _money(before, beside_scale=True):
        return vocabulary.SCALE_LETTERS[word]
    if token in _SCALE_BEFORE_MONEY and _money(after, beside_scale=True):
        return _SCALE_BEFORE_MONEY[token]
    if word == "mil":  # a thousand in Brazil, and short for a million elsewhere
        return 3 if before == "R$" else 6 * (_money(before) in ("$", "US$") or after == "Kč")
    if word in ("000", "000,000"):
        is_apostrophe = before in ("'", "’") and not tokens[place - 2].isdigit()
        if is_apostrophe or before in ("(", "[", "in") or _money(before):
            return word.count("0")
    return 0


def _is_times_a_thousand(text: str, *, alone: bool) -> bool:
    """ "$1,000" is also a price, and "1000 m" a race."""
    found = re.search(_TIMES_A_THOUSAND, text)
    if not found or not (alone or found[0][0] in "([" or found["times"]):
        return False
    before, after = (found["before"] or "").rstrip("x "), found["after"] or ""
    named = before or after
    if named and not (_money(named, beside_scale=True) or after in (*_COUNTED_IN, "tonnes", "t")):
        return False
    return bool(named or found["times"] or found["plural"])


def _money(token: str, *, beside_scale: bool = False) -> str:
    """The currency that a word names. Some, like Fr and Rs, do so only beside a scale."""
    if name := vocabulary.CURRENCY_NAMES.get(token.lower()):
        return name
    is_vague = token in vocabulary.DOUBTFUL_CURRENCIES or token in vocabulary.VAGUE_CURRENCIES
    return token if (beside_scale if is_vague else vocabulary.is_currency(token)) else ""


def _currency(text: str) -> str:
    """The first that is named, and not as part of an amount."""
    tokens = _tokens(text)
    for place in range(1, len(tokens) - 1):
        if not _money(token := tokens[place], beside_scale=True):
            continue
        after = tokens[place + 1]
        is_amount = after[:1].isdigit() and not after.startswith("000")
        if is_amount and not ("000" in text and _is_times_a_thousand(text, alone=True)):
            continue
        if money := _money(token, beside_scale=bool(_scale(text))):
            return money
    found = None if text.isascii() else re.search(_IDEOGRAPHIC_CURRENCY, text)
    return vocabulary.CURRENCY_NAMES[found[0].strip()] if found else ""

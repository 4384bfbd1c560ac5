"""What a caption, a header or a row's label says of units.

Most texts say nothing, so the patterns are compiled when a text first needs them.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from gridwright.interpret.units.quantities import COST, MONEY
from gridwright.interpret.units.scales import (
    COUNTED_IN,
    currency_in,
    currency_named,
    has_scale_word,
    is_times_a_thousand,
    scale_in,
)
from gridwright.text.field_names import is_field_name
from gridwright.text.units import (
    CURRENCY_NAMES,
    MEASURES,
    NO_UNIT,
    PERCENT,
    SCALE_LETTERS,
    SCALE_WORDS,
    Unit,
)

_LAST = 32  # characters that hold its last words
_LINES = 4
_LONGEST = 400  # of the text above a table, only the end speaks of it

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
_OF_ALL_FIGURES = (
    r"(?i)(?:\w+ ?[:.] ?)?(?:units?\W|(?:all |alle |the |les )?(?:\w+ )?"
    r"(?:amounts|figures|values|data|numbers|angaben|beträge|montants|cifras)"
    r"(?: in th(?:is|ese) [\w ]{4,30}?)?(?: are| sind| sont)?"
    r"(?: stated| shown| expressed| presented| reported| given)? [ie]n )"
)
_EXCEPT = r"(?i)\b(?:except|excluding|außer|sauf|excepto)\b"
_SHARES_SCALE = r"(?i)\bshares\b(?!\s+and\b)[^.;$]{0,30}?\bin (thousands|millions|billions)"
_SHARES_EXCEPTED = r"(?i)(?<!per[- ])\bshares?\b"
_BRACKETS = r"[(\[（]([^()\[\]（）]{1,120})[)\]）]"
_LAST_WORDS = r"\b[ie]n (\S{1,8}(?: \w+)?)\W*$"
_MEASURE = (
    r"(?!(?<=\d\d\d)\(\w\))(?:[(\[]\s*(?:in )?|,\s|\bin\s)([^\s()\[\]]+|sq \w+)\s*(?:[)\]]|$)"
)
_PLURAL = r"(?i)\b(?!\w*(?:time|duration|latency|delay))([a-z]{3,})\(s\)"  # not seconds
_RATE_IN_BRACKETS = (
    r"[(\[](?:in )?((?!as )[\w¢]+ per (?!cent)[\w ,]+|(?:cents?|pence|ct|[cp¢])/\w+)[)\]]"
)
_SLASH = r"([^\s()\[\]/]+) ?/ ?([^\W_][^\s()\[\],;]*(?: (?:ft|m|kg|oz|lbs?)\b)?)"
_PER = (
    r"(?i)(?<!as )\bper (?!cent\b)"
    r"((?:\d[\d,. ]*\d )?\w[\w,²³]*(?<!,)(?: (?:ft|m|mile|foot|ton|oz)\b)?)"
)
# In "ILS_Usage" and "CAD drawings" the code of a lesser currency is the name of something else.
_CODE_AS_NAME = (
    r"^(?!USD|EUR|GBP|JPY|CHF)(?=[A-Z]{{3}}){}[ _-]"
    r"(?!(?i:amount|amt|value|price|cost|total|balance|equiv|rate|per|net|gross|fee|debit|credit))"
    r"[^\W\d]"
)
_AS_A_UNIT = (
    r"(?i)[$€£(\[]|\b(?:[ie][nm]|of|de|per|je|pro|u\.?s|pounds?|japanese|\w+ian|total)\b"
    rf"|{MONEY}|{COST}"
)
_HEADER_MEASURES = MEASURES | {"s", "h", "t", "miles", "feet"}
_PERCENT = (
    r"(?<![\d\s])\s*%|^%|(?<!\d )\b(?:per ?cent(?:ages?)?|prozent|pourcentage|porcentaje)\b"
    r"|(?:^|[(\[]|\b(?:in|win|change|chg|vote|turnout|share) )pct\b(?!\W*\d)"  # else a precinct
)
_ALL_PERCENT = r"(?im)(?:^|[(\[,–] ?)(?:[ie]n )?(?:%|per ?cent(?:ages?)?|prozent)[)\]]?$"
_PER_SHARE = (
    r"\bper[- ](?:(?:basic|diluted|common|ordinary|class \w|and)[- ]){0,4}(?:share|ads)\b|\beps\b"
    r"|\b(?:(?:je|pro) \w*aktie|par action|por acción|por ação"
    r"|per (?:azione|aandeel|aktie|aksje))\b"
    r"|株当た?り|每股|주당|на акцию"
)
_SHARE_COUNT = (
    r"(?:total |basic |diluted )?(?:number of |weighted[- ]average |average )"
    r"(?:[\w-]+ ){0,5}shares\b|(?:diluted |basic )?shares(?:,| \()|denominator"
    r"|(?:common )?shares (?:used|outstanding)|(?:basic|diluted) shares"
    r"|.*\(in shares\)|.*anti-?dilutive"
    r"|(?:effect of dilutive|dilutive (?:effect|impact) of) (?!.*(?:interest|income))"
)
# "Dividends ($0.25 per share)" and "Income used for earnings per share" are whole amounts.
_ONLY_MENTIONS = r"[$€£]\s?\.?\d|\d\.\d|\b(?:par value|used|numerator)\b"
# A letter alone is a scale only after what comes in millions: "Length (m)" is none. And (b) is
# mostly a footnote.
_LETTER_AFTER_AMOUNT = (
    r"\b(?:revenues?|sales|turnover|income|profit|assets|budget|gdp|gross|cap|population|pop|users"
    r"|viewers|subscribers|passengers|param(?:eter)?s)\.? ?\(([km]|(?<=(?:ams|ers) \()b)\)"
)


class StatedUnits(NamedTuple):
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
def table_statement(text: str) -> StatedUnits:
    """From a caption or the line above, where "$5 billion" is prose and states no unit."""
    lines = text.splitlines() or [""]
    text = " ".join(text[-_LONGEST:].split())
    brackets = re.findall(_BRACKETS, text)
    for clause in map(_without_amounts, reversed(brackets)):
        if scale_in(clause, is_caption=True):
            return _statement(clause)
    prose = re.sub(_MANY, _unless_prose, _without_amounts(text)) if has_scale_word(text) else text
    if scale_in(prose, is_caption=True):
        return _statement(prose)
    if is_times_a_thousand(lines[-1], is_caption=True):
        return _statement(lines[-1])
    for line in reversed(lines[-_LINES:]):  # such as "thousands" in a cell of its own
        if line.count(" ") < 2 and scale_in(_without_amounts(line)):
            return _statement(line)
    short = [each for each in brackets if len(each) <= 12]
    stated = " ".join([*short, *re.findall(_LAST_WORDS, text[-_LAST:])])
    return StatedUnits(Unit(currency_in(_without_amounts(stated))))


def states_percentages(text: str) -> bool:
    """Whether a line above a table is, or ends with, "in %" or "(percent)"."""
    return re.search(_ALL_PERCENT, text) is not None


def speaks_of_figures(text: str) -> bool:
    """Whether a note says what all figures are in: "Note: amounts are in thousands"."""
    return re.match(_OF_ALL_FIGURES, text) is not None


def _without_amounts(text: str) -> str:
    return re.sub(_AMOUNT, "", text) if has_scale_word(text) else text


def _statement(clause: str) -> StatedUnits:
    rule, exceptions = [*re.split(_EXCEPT, clause, maxsplit=1), ""][:2]
    currency = currency_in(rule, is_scaled=True)
    scale = scale_in(re.sub(_SHARES_SCALE, "", rule), is_caption=True)
    if currency and not scale:  # "dollars and shares in thousands"
        scale = scale_in(rule)
    return StatedUnits(
        Unit(currency, scale), _share_scale(clause, exceptions), _excepted(exceptions)
    )


def _unless_prose(many: re.Match[str]) -> str:
    words = re.split(_EXCEPT, many[1] or "")[0].split()
    last = "".join(words[-1:])
    names_unit = (
        last.lower() in COUNTED_IN
        or last.lower() in MEASURES
        or currency_named(last, beside_scale=False)
    )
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
    label = _without_amounts(" ".join(label[:_LONGEST].split()))
    label = re.split(_EXCEPT, label, maxsplit=1)[0]
    lowered = label.lower()
    if re.match(_SHARE_COUNT, lowered):
        return Unit(scale=scale_in(label), measure="shares")
    if re.search(_PER_SHARE, lowered) and not re.search(_ONLY_MENTIONS, lowered):
        return Unit(currency_in(label), measure="per share")
    if letter := re.search(_LETTER_AFTER_AMOUNT, lowered):
        return Unit(currency_in(label), SCALE_LETTERS[letter[1]])
    scale = scale_in(label)
    currency = currency_in(label, is_scaled=bool(scale))
    if not scale and re.search(_PERCENT, lowered):
        return PERCENT
    if currency and not scale and _is_name(currency, label):
        currency = ""
    return Unit(currency, scale, _per(label, currency) or ("" if currency else _measure(label)))


def _is_name(currency: str, label: str) -> bool:
    """Whether what looks like a currency is part of a name: "Euro area", "Anne Sterling"."""
    words = re.findall(r"\w+", label)
    others = [word for word in words if not (word.istitle() and word.lower() in CURRENCY_NAMES)]
    if len(others) == len(words):
        return re.search(_CODE_AS_NAME.format(re.escape(currency)), label) is not None
    is_stated = re.search(_AS_A_UNIT, label) or not others or is_field_name(others[-1])
    return not is_stated or re.search(r"(?i)\beuro[ -]?(?:area|zone)", label) is not None


def _per(label: str, currency: str) -> str:
    """What an amount is for each of: "/bbl", "per tonne". Without a currency, only "per 1,000"."""
    for amount, denominator in re.findall(_SLASH, label):
        if currency and currency_in(amount, is_scaled=True):
            return f"/{denominator}"
    per = re.search(_PER, label)
    return f"per {per[1].strip()}" if per and (currency or per[1][0].isdigit()) else ""


def _measure(label: str) -> str:
    """Such as "km", or "mg/L" from one that is known."""
    label = re.sub(r"(?<=m)\^?2\b", "²", re.sub(r"(?<=m)\^?3\b", "³", label))
    if rate := re.search(_RATE_IN_BRACKETS, label):
        return rate[1]
    found = re.findall(_MEASURE, re.sub(_PLURAL, r"\1", label))
    return next((each for each in found if each.partition("/")[0] in _HEADER_MEASURES), "")

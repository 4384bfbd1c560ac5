"""What a piece of text looks like: a figure, a list marker, a caption, a note."""

import re
from functools import lru_cache

from gridwright.text.units import LIKE_A_CURRENCY as _CURRENCY

_DIGITS = r"[-+−–±~≈<>≤≥]?\s?[.,]?\d[\d.,'’\s]*"
_FIGURE = re.compile(
    rf"[-+−–(\[]?\s?{_CURRENCY}?\s?\(?{_DIGITS}(?:[eE][-+−]?\d+)?\)?\s?(?:%|[kKMBx×]|bn|pp|{_CURRENCY})?"
    rf"\s?[)\]]?\s?(?:%|-|CR|DR|Cr|Dr)?(?:\s?(?:[±/×:–-]|\+/-)\s?{_DIGITS}%?)*"
    rf"(?:\s?[(\[][-+−–±\d.,;%\s]+[)\]])?\s?[*∗†‡!↑↓]*"
)
_DIGIT = re.compile(r"\d")
_PLAIN_FIGURE = re.compile(r"\d{1,3}(?:,\d{3})*(?:\.\d+)?")
_OPEN_GROUP = re.compile(r"\d,\d{0,2}$")
_GROUPED = re.compile(r"\D{0,3}\d{1,3}(?:,\d{3})+(?:\.\d+)?\)?")
_NIL = re.compile(rf"{_CURRENCY}?\s?(?:[-–—−‒―]+\s?%?|\.{{2,3}}|…|[nN][./]?[aAmM]\.?|[✓✗✔✘×†‡#*])")
_YEAR = re.compile(r"(?:19|20)\d\d(?:\s?[-–/]\s?(?:\d\d){1,2})?\s?(?:\(\d\)|\*+)?")
_DATE = re.compile(
    r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\d{1,2}\.?[ -][^\W\d]{3,9}\.?[ -]\d{2,4}"
    r"|[^\W\d]{3,9}\.? \d{1,2}, ?\d{4}"
)

CURRENCY = re.compile(rf"\(?{_CURRENCY}\(?|\(")
SUFFIX = re.compile(r"\)?%\)?|\)|\*+")
BULLET = re.compile(r"[•●○◦▪■□◆♦‣⁃➢➤►▶·\ue000-\uf8ff]")
LIST_MARKER = re.compile(
    rf"{BULLET.pattern}|[-–—*∗†‡§o✓\ufffd]+|[(\[]?(?:\d{{1,3}}|[a-zA-Z]|[ivxIVX]{{1,4}})[.)\]]"
    r"|\d{1,2}(?:\.\d{1,2})+\.?"
)
_LABEL = r"(?:\s?\d+|\s[A-Z]{1,3}[-.–]?\s?\d+|\s[IVX]+\b|\s[A-Z]\b)"
CAPTION = re.compile(
    r"(?i:(?:appendix |supplementary |annex )?"
    rf"(?:table|tab\.|tabelle|tableau|tabla|tabella|tabel|tabela|exhibit|schedule|cuadro|таблица|表))"
    rf"{_LABEL}"
)
FIGURE_CAPTION = re.compile(
    rf"(?i:figure|fig\.|chart|graph|abbildung|figura|algorithm|图|図){_LABEL}"
)
NOTE = re.compile(
    r"(?i:(?:data )?(?:notes?|sources?|quelle|fuente|anmerkung|abbreviations?|n\.?b\.?))"
    r"\s?[:.]|(?:[*∗†‡§¹²³]+|\(\d\)|\([a-z]\))\s?\w.{12}"
)
CONTINUED = re.compile(r"\b(?:continued|cont'?d|cont\.|fortsetzung|suite|continuación)", re.I)
OPEN_ENDS = frozenset([  # words that no cell ends with
    "a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "per", "the", "to",
    "with", "der", "die", "und", "von", "für", "de", "du", "des", "et", "la", "y",
])  # fmt: skip
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")


# The kinds of text. From NIL on, it is a value that no header or sentence would be.
TEXT, YEAR, DATE, NIL, FIGURE = range(5)


@lru_cache(maxsize=4096)
def kind_of(text: str) -> int:
    if len(text) > 36:
        return TEXT
    if _PLAIN_FIGURE.fullmatch(text):
        return FIGURE
    if not _DIGIT.search(text):
        return NIL if _NIL.fullmatch(text) else TEXT
    if _YEAR.fullmatch(text):
        return YEAR
    if _DATE.fullmatch(text):
        return DATE
    return FIGURE if _FIGURE.fullmatch(text) else TEXT


def is_broken_figure(start: str, rest: str) -> bool:
    """Whether a line break fell inside a group of thousands, as it does in too narrow a cell."""
    return bool(
        _OPEN_GROUP.search(start) and rest[0].isdigit() and _GROUPED.fullmatch(start + rest)
    )


def is_caption(text: str) -> bool:
    return bool(CAPTION.match(text) or FIGURE_CAPTION.match(text))


def is_unspaced(text: str) -> bool:
    """Whether it has letters of a script that puts no spaces between words."""
    return not text.isascii() and any(
        "\u2e80" <= c <= "\u9fff" or "\u0e00" <= c <= "\u0eff" or "\uff00" <= c <= "\uffef"
        for c in text
    )

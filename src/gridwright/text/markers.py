"""What stands in a column besides its values: missing markers and footnote marks."""

import re
from collections.abc import Iterable
from itertools import islice

from gridwright.text.shapes import as_lines
from gridwright.text.units import LIKE_A_SIGN

# Statistical offices mark a value that exists but is withheld, to keep a respondent's secret.
_WITHHELD = r"""(?: \*{1,3} | \[[cu]\] | \([ds]\) | n\.?p\. | (?-i:np)
    | suppressed | withheld | confidential | redacted | not\ (?:published|disclosed) )"""
_MISSING = re.compile(
    rf"""{LIKE_A_SIGN}?\s*\(?
    (?: -{{1,4}} | - \ - | \.{{1,4}} | … | [·•?:] | [†‡] | {_WITHHELD} | \[[wxz]\] | \(x\)
      | \#?n[/.\ ]{{0,2}}a\.? | n[/.]?[md]\.? | n[/.]s\.? | k\.\ ?a\. | s/[od] | н/д
      | null | none | nan | nil | not\ (?:available|applicable|meaningful) | no\ data
    )?\)?\s*[%€]?""",
    re.IGNORECASE | re.VERBOSE,
)
_STATUS = re.compile(
    r"absent|closed|free|gratis|pending|tb[acd]|poa|unknown|sold out|[✓✗✔✘☑☒☐✅❌×#]|#[a-z/0]+[!?]"
    r"|cancell?ed|discontinued|out of stock|(?:up)?on request|included|exempt|varies|d(?:n[fs]|sq)"
    r"|geschlossen|ausverkauft|auf anfrage|entfällt|fermée?|épuisé|sur (?:demande|devis)|gratuit"
    r"|cerrado|agotado|chiuso|esaurito|fechado|esgotado|gesloten|uitverkocht|op aanvraag"
    r"|[-+]?inf(?:inity)?|-nan|xx+",
    re.IGNORECASE,
)
# "(3)" is no mark: "45 (3)" is as often two values. Nor is a raised digit, which may be a power.
_MARK = r"(?:[*†‡§¶ᵃᵇᶜᵈᵉᶠᵖʳ]|\[(?:[a-zA-Z]{1,4} ?)?[0-9]{0,3}\]|\([a-hpr]\)|⁽[⁰¹²³⁴-⁹ᵃᵇᶜᵈᵉ]{1,2}⁾)"
_MARKS = rf"(?m)(?<=\S)(?:,? ?{_MARK}){{1,6}}$|^[*†‡]{{1,3}} ?(?=[^*†‡\n])"
_MARK_START = re.compile(r"[*†‡§¶ᵃᵇᶜᵈᵉᶠᵖʳ⁽\[(](?:(?<!\()|[a-hpr]\))")


def is_missing(text: str) -> bool:
    """Whether a text says that there is no value: a blank, a dash, `$ —`, `n/a`."""
    return is_missing_shape(as_lines([text]))


def is_missing_shape(shape: str) -> bool:
    return len(shape) < 20 and _MISSING.fullmatch(shape) is not None


def means_zero(text: str) -> bool:
    """In a sum, a blank or a dash is nothing, while "n/a" and ".." are an unknown amount."""
    return re.fullmatch(r"[^\w.…*?]*", text) is not None


def is_withheld(shape: str) -> bool:
    return re.fullmatch(_WITHHELD, shape, re.IGNORECASE | re.VERBOSE) is not None


def is_status(line: str) -> bool:
    """Whether a word or sign is one that often stands among numbers, in the place of one."""
    return _STATUS.fullmatch(line) is not None


def is_bound(line: str) -> bool:
    """Such as "<5" or "±30", printed where there is no exact value to give."""
    return re.fullmatch(r"[<>≤≥±~≈]=? ?\W?[\d.,]+\)? ?%?", line) is not None


def is_range(text: str) -> bool:
    """Such as "-55 to 175", or "572/720" for a part of a whole: two figures that are meant so."""
    return re.fullmatch(r"[-+−]?[\d.,]+ ?(?:to|bis|~|…|\.\.\.|/) ?[-+−]?[\d.,]+", text) is not None


def is_words(text: str) -> bool:
    """Whether a text is short and has no digit, so that it cannot be a misread value."""
    return len(text) <= 32 and not any(map(str.isdigit, text))


def without_marks(lines: str) -> str:
    return split_marks(lines)[0] if may_have_marks(lines) else lines


def may_have_marks(lines: str) -> bool:
    return _MARK_START.search(lines) is not None


def split_marks(lines: str) -> tuple[str, dict[int, str]]:
    """The lines without their footnote marks, and the marks by line."""
    marks: dict[int, str] = {}
    parts, row, done = [], 0, 0
    for mark in re.finditer(_MARKS, lines):
        parts.append(lines[done : mark.start()])
        row += parts[-1].count("\n")
        done = mark.end()
        marks[row] = marks.get(row, "") + mark[0].strip(" ,")
    return "".join(parts) + lines[done:], marks


def is_wordy(texts: Iterable[str | None], least: float = 0.8) -> bool:
    """Whether most of these are words, and not codes, dates or numbers."""
    filled = list(islice(filter(None, texts), 50))
    words = sum(sum(map(str.isalpha, text)) > 2 * sum(map(str.isdigit, text)) for text in filled)
    return words > least * len(filled)

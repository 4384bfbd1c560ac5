"""When two labels are the same, and the key that a header path gives."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from gridwright.interpret.units.phrases import label_unit
from gridwright.text.units import NO_UNIT, PERCENT, is_currency

_END = r"(?=\s*(?:/|$))"
_SORT_HINT = r"(?i:(?:click |activate )?(?:to )?sort(?:ed)?(?: column)? (?:a|de)scending)"
# Footnote marks typed as text, hints on sorting, and icons. "m²" and "[kg]" are units, and stay.
_ORNAMENT = re.compile(
    r"\[(?i:note |n ?)?\d{1,3}\]|[▲▼△▽▴▾▵▿⏶⏷↕⇅⇵⬍⬆⬇ⓘ🛈\ue000-\uf8ff\ufe0f]|^\s*[↑↓]+(?=\s*\w)"
    rf"|(?<=\S)\s*(?:[*†‡§:?↑↓]+|[(\[][abce][)\]]|⁽?[¹²³⁰⁴-⁹]+⁾|[ᵃᵇᶜᵈᵉ]){_END}"
    rf"|(?<=[^\W\d])\s*\(\d\){_END}"
    rf"|(?<=\S)[\s:,(]*{_SORT_HINT}\)?{_END}"
    rf"|(?:(?<=\w{{4}})|(?<=[A-Z]{{3}})|(?<=[^\W\d])(?=¹))\s*[¹²³⁰⁴-⁹]+{_END}"
)
_ALIKE = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"", "\u00ad\u200b\u200c\u200d\u2060\ufeff")
_ASIDE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]|,\s[^,/]*$|\sin\s[^/]*$|\s(\S{1,3})$")
_PUNCTUATION = re.compile(r"_|[-.:](?!\d)")
_SIGNS = str.maketrans({"%": " pct ", "#": " no ", "<": " lt ", ">": " gt ", "+": " plus "})


@lru_cache(maxsize=4096)
def identity(label: str) -> str:
    """A label without what may change freely: case, spacing, footnote marks, sort arrows."""
    plain = unicodedata.normalize("NFKC", _ORNAMENT.sub("", label).translate(_ALIKE))
    return "".join(plain.casefold().split())


@lru_cache(maxsize=4096)
def path_identity(path: tuple[str, ...]) -> str:
    return identity(label_of(path))


def leaf_identity(path: tuple[str, ...]) -> str:
    """Of a column's own label, without the headings above it."""
    return path_identity(path[-1:])


@lru_cache(maxsize=4096)
def bare_identity(label: str) -> str:
    """`Unit price (€)` and `unit_price` have the same."""
    return _PUNCTUATION.sub("", identity(without_unit(label)))


def without_unit(label: str) -> str:
    """A percent sign stays, since "Tax (%)" is not "Tax"."""

    def kept(aside: re.Match[str]) -> str:
        is_unit = label_unit(f"Value {aside[0]}") not in (NO_UNIT, PERCENT)
        return "" if (is_currency(aside[1]) if aside[1] else is_unit) else aside[0]

    return _ASIDE.sub(kept, label).strip() or label


def label_of(path: Sequence[str]) -> str:
    return " / ".join(path)


def key_of(path: tuple[str, ...]) -> str:
    """`("2025", "Net sales")` gives `2025.net_sales`."""
    return ".".join(filter(None, map(_slug, path)))


def _slug(label: str) -> str:
    plain = unicodedata.normalize("NFKC", _ORNAMENT.sub("", label)).casefold().translate(_SIGNS)
    # Marks are kept, for they are the vowels of many scripts.
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in plain)
    return "_".join("".join(kept).split())


def unused(name: str, taken: Iterable[str]) -> str:
    names, number, candidate = set(taken), 1, name
    while candidate in names:
        number += 1
        candidate = f"{name}_{number}"
    return candidate

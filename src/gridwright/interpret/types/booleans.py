"""A column of yes and no."""

import re
from functools import lru_cache

from gridwright.core.coded import mapped
from gridwright.interpret.types.column import TypedColumn
from gridwright.interpret.types.raw_column import RawColumn
from gridwright.text.markers import is_words
from gridwright.text.units import BOOLEAN_FORMATS

_PAIRS = [pair.split("/") for pair in BOOLEAN_FORMATS]
# Alone, these are as likely Norway, north, Japanese or a unit: the column must show both words.
_CLEAR_ALONE = {"true", "false", "yes", "wahr", "falsch", "nein", "oui", "vrai", "faux", *"✓✔☑☒☐✅"}
_WHEN_ASKED = {word: word == yes for yes, no in reversed(_PAIRS) for word in (yes, no)}
_WHEN_ASKED |= {"1": True, "0": False, "t": True, "f": False, "x": True}


def infer_booleans(raw: RawColumn, language: str) -> TypedColumn | None:
    if not (pair := _pair_of(frozenset(raw.booleans))):
        return None
    if {"SI", "NO"} >= set(raw.booleans) and not _asks_in_spanish_or_italian(raw, language):
        return None
    meanings = {s: s.casefold() == pair[0] for s in raw.booleans if s.casefold() in pair}
    misfits = raw.misfits(raw.gaps(meanings))
    are_answers = any(is_words(text) and not raw.is_label(row) for row, text in misfits.items())
    if are_answers or not raw.tolerates(misfits):
        return None
    values = mapped(meanings.get, raw.shapes)
    return TypedColumn("boolean", values, misfits, format="/".join(pair))


def _asks_in_spanish_or_italian(raw: RawColumn, language: str) -> bool:
    """SI and NO are also Slovenia and Norway."""
    is_of_countries = re.search(r"(?i)countr|pa[ií]s|paese|nazion|iso\b|land", raw.header)
    return not is_of_countries and (language[:2] in ("es", "it") or "?" in raw.header)


def booleans_as_asked(raw: RawColumn, asked: str) -> TypedColumn:
    """`asked` is "boolean" or one of the formats."""
    meanings = _WHEN_ASKED | dict(zip(asked.split("/"), (True, False), strict=False))
    values = [meanings.get(line.casefold()) for line in raw.each_line()]
    return TypedColumn("boolean", values, raw.unread(values), format=asked * ("/" in asked))


@lru_cache(maxsize=256)
def _pair_of(shapes: frozenset[str]) -> list[str] | None:
    """The words for yes and no that a column uses."""
    seen = set(map(str.casefold, shapes))
    pair = max(_PAIRS, key=lambda pair: len(seen.intersection(pair)))
    return pair if seen.issuperset(pair) or seen & _CLEAR_ALONE or shapes & {"No", "no"} else None

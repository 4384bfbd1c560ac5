"""What a text looks like at a glance. Enough to tell a header from data; typing is stricter."""

import re
from enum import IntEnum
from functools import lru_cache

from gridwright.text.units import LIKE_A_SIGN


class Kind(IntEnum):
    BLANK = 0  # also a lone currency sign or bracket
    TEXT = 1
    MISSING = 2
    YEAR = 3
    DATE = 4
    NUMBER = 5


_KINDS = re.compile(
    rf"""(?P<BLANK>(?:{LIKE_A_SIGN}|[()\s])*)
    |(?P<YEAR>(?:19|20)\d\d(?:[-–/](?:\d\d){{1,2}})?(?:[A-Z*]|[ ]?\(\w\))?)
    |(?P<DATE>\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}(?:[ T]\d\d?:.*)?
        |(?:\d\d?\.?[ -])?[^\W\d]{{3,10}}\.?[ -](?:\d\d?,?[ ])?(?:19|20)\d\d)
    |(?P<NUMBER>[-−–+(<>≤≥~±\s]*{LIKE_A_SIGN}?[-−–(\s]*[.,]?\d[\d.,:'’\s]*(?:[eE][-+]?\d+)?
        (?:[%‰)*†\s]|{LIKE_A_SIGN})*(?:[xkKMB]|±\s*[\d.]+|\([\d.,%\s]+\))?)
    |(?P<MISSING>{LIKE_A_SIGN}?\s*(?:[-−–—]+|[nN]/?[aA]|n\.a\.|N/?M|\*+|\.\.+|…
        |(?i:absent|closed|free|gratis|nil|none|null|pending|tb[acd]|unknown))\s*%?)""",
    re.X,
)
_LONGEST_VALUE = 40
_BY_NAME = Kind.__members__


@lru_cache(maxsize=1024)
def kind_of(text: str) -> Kind:
    match = _KINDS.fullmatch(text) if len(text) <= _LONGEST_VALUE else None
    return _BY_NAME[match.lastgroup] if match else Kind.TEXT  # type: ignore[index]

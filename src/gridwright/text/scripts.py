"""Writing systems that do not run from left to right, or put no spaces between words."""

import re

RIGHT_TO_LEFT = re.compile("[\u0590-\u07bf\ufb1d-\ufd3d\ufd50-\ufdff\ufe70-\ufefc]")
CJK = "[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\ufe10-\ufe4f\uff00-\uffef]"  # slow to compile

_UNSPACED = "[\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]"  # and so is this
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?: \d{3})+(?!\d)")
_ARABIC, _PERCENT_FIRST = re.compile("[\u0621-\u064a]"), re.compile(r"(?<!\S)%(\d[\d.,]*+)(?= )")
_OPENING = re.compile(r"(?<!\S)[)\]}](?=\S)")
_CLOSING = re.compile(r"(?<=\S)[(\[{](?=[\s.,:;،]|$)")
_MIRRORED = str.maketrans("()[]{}", ")(][}{")


def is_unspaced(text: str) -> bool:
    """Whether it has letters of a script that puts no spaces between words."""
    return not text.isascii() and re.search(_UNSPACED, text) is not None


def flip_direction(text: str) -> str:
    """A right-to-left line from the order in which it is seen to that in which it is read, or back.

    The Unicode bidi algorithm does both, as long as digits that spaces group count as one number.
    """
    from bidi import get_display

    joined = _THOUSANDS.sub(lambda number: number[0].replace(" ", "\xa0"), text)
    if _ARABIC.search(text):  # after its letters, a percent sign is set to the left of its number
        joined = _PERCENT_FIRST.sub(r"\1%", joined)
    return str(get_display(joined, base_dir="R")).replace("\xa0", " ")


def with_brackets_facing_in(text: str) -> str:
    """In right-to-left text, a file may name a bracket by its meaning or by its mirrored shape."""
    for misplaced in _OPENING, _CLOSING:
        text = misplaced.sub(lambda bracket: bracket[0].translate(_MIRRORED), text)
    return text

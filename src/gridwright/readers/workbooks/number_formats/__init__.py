"""What a spreadsheet displays for a stored number, under an Excel format code."""

from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwright.readers.workbooks.number_formats.codes import GENERAL, Section, parse
from gridwright.readers.workbooks.number_formats.dates import (
    date_texts,
    date_values,
    is_date_serial,
)
from gridwright.readers.workbooks.number_formats.digits import number_texts

Numbers = NDArray[np.float64]
Objects = NDArray[Any]

_BATCH = 16_384  # numbers at a time, since each takes as much room as the longest


def display(code: str, numbers: Numbers, from_1904: bool = False) -> tuple[Objects, Objects]:
    """The text of each number, and the int, float, date or time that it stands for."""
    texts, values = np.empty(len(numbers), object), np.empty(len(numbers), object)
    left = np.ones(len(numbers), bool)
    for section in (*parse(code).numbers, GENERAL):
        chosen = left & section.applies(numbers)
        if section.is_date:
            chosen &= is_date_serial(numbers) | section.is_elapsed & (abs(numbers) < 1e9)
        if chosen.all():
            return _shown(section, numbers, from_1904)
        if chosen.any():
            texts[chosen], values[chosen] = _shown(section, numbers[chosen], from_1904)
            left &= ~chosen
    return texts, values


def _shown(section: Section, numbers: Numbers, from_1904: bool) -> tuple[Objects, Objects]:
    if not section.is_date:
        return _signed(section, numbers), plain_values(numbers)
    serials, places = np.unique(numbers, return_inverse=True)
    texts = np.array(date_texts(section, serials, from_1904), object)
    return texts[places], date_values(section, serials, from_1904)[places]


def display_text(code: str, text: str) -> str:
    """Text under a format's section for text."""
    section = parse(code).text
    if section is None:
        return text
    return "".join(text if token.kind == "@" else token.text for token in section.tokens)


def plain_values(numbers: Numbers) -> Objects:
    whole = (numbers == np.floor(numbers)) & (abs(numbers) < 2**53)
    if whole.all():
        return numbers.astype(np.int64).astype(object)
    values = numbers.astype(object)
    values[whole] = numbers[whole].astype(np.int64)
    return values


def _signed(section: Section, numbers: Numbers) -> Objects:
    batches = (abs(numbers[at : at + _BATCH]) for at in range(0, len(numbers), _BATCH))
    written = chain.from_iterable(number_texts(section, batch) for batch in batches)
    texts = np.fromiter(written, object, len(numbers))
    if section.shows_minus and (negative := numbers < 0).any():
        zero = number_texts(section, np.zeros(1))[0]
        negative &= texts != zero  # what rounds to zero loses its sign
        texts[negative] = "-" + texts[negative]
    return texts

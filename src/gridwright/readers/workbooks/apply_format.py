"""From what a workbook stores to what its cells show."""

from collections.abc import Sequence

import numpy as np

from gridwright.readers.office.runs import displayed_text
from gridwright.readers.workbooks.number_formats import display, display_text
from gridwright.readers.workbooks.number_formats.codes import parse
from gridwright.readers.workbooks.sheet import Array, CellType, Entries, RichText, Style
from gridwright.text.symbol_fonts import SYMBOL_FONTS


def displayed(entries: Entries, styles: Sequence[Style], from_1904: bool) -> Entries:
    """Give stored numbers their texts and values, all those of one format at a time."""
    numbers, kinds, texts = entries.values, entries.kinds, entries.texts
    looks = entries.styles * (entries.styles < len(styles))
    entries = entries._replace(styles=looks, values=np.empty(len(kinds), object))
    codes = {code: number for number, code in enumerate({style.code for style in styles})}
    formats = np.array([codes[style.code] for style in styles], np.uint16).take(looks)
    names = list(codes)
    for number, chosen in _grouped(formats, kinds == CellType.NUMBER.value):
        code = names[number]
        texts[chosen], entries.values[chosen] = display(code, numbers[chosen], from_1904)
        if any(section.is_date for section in parse(code).numbers):
            kinds[chosen] = CellType.DATE
        if len(unshown := chosen[~texts[chosen].astype(bool)]):
            if any(section.shows_value for section in parse(code).numbers):  # as 0 under #,###
                texts[unshown] = display("General", numbers[unshown])[0]
            else:  # as under ;;;
                kinds[unshown] = CellType.EMPTY
    for number, chosen in _grouped(formats, kinds == CellType.TEXT.value):
        if parse(code := names[number]).text:
            texts[chosen] = [display_text(code, text) for text in texts[chosen]]
    if len(chosen := (kinds == CellType.BOOLEAN.value).nonzero()[0]):
        entries.values[chosen] = truths = numbers[chosen] != 0
        texts[chosen] = np.array(["FALSE", "TRUE"], object)[truths.astype(int)]
    translate_symbols(entries, styles)
    return entries


def hidden_numbers(entries: Entries) -> Array:
    """The entries whose format is there to hide them."""
    blank = (entries.kinds == CellType.EMPTY.value).nonzero()[0]
    return blank[np.not_equal(entries.values[blank], np.array(None))]


def reveal(entries: Entries, chosen: Array) -> None:
    entries.texts[chosen] = display("General", entries.values[chosen].astype(float))[0]
    entries.kinds[chosen] = CellType.NUMBER


def _grouped(keys: Array, wanted: Array) -> list[tuple[int, Array]]:
    """Each key of the wanted entries, with the entries that have it."""
    chosen = wanted.nonzero()[0]
    keys = keys.take(chosen)
    chosen, sizes = chosen.take(keys.argsort(kind="stable")), np.bincount(keys)
    ends, used = sizes.cumsum(), sizes.nonzero()[0].tolist()
    return [(key, chosen[ends[key] - sizes[key] : ends[key]]) for key in used]


def translate_symbols(entries: Entries, styles: Sequence[Style]) -> None:
    """A ü in a cell whose font is Wingdings is a tick."""
    if not (is_symbolic := np.array([style.font in SYMBOL_FONTS for style in styles])).any():
        return
    for index in (is_symbolic[entries.styles] & (entries.kinds == CellType.TEXT)).nonzero()[0]:
        text, font = entries.texts[index], styles[entries.styles[index]].font
        lead = text.lead if isinstance(text, RichText) else text
        entries.texts[index] = displayed_text(lead, font) + text[len(lead) :]

"""Characters to words with their box, size, weight and direction."""

from collections.abc import Iterable, Mapping
from itertools import compress, repeat

import numpy as np

from gridwright.core.limits import Limits
from gridwright.layout.page import ASCENT, DESCENT, Word
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.characters import Characters
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Floats,
    Indices,
    as_tuples,
    bounding_boxes,
)
from gridwright.readers.pdf.glyph_text import in_reading_order, normalize_glyphs
from gridwright.readers.pdf.objects import PageObjects
from gridwright.readers.pdf.styles import SLANTED, are_bold, sizes_and_turns
from gridwright.text.scripts import RIGHT_TO_LEFT

_WORD_GAP = 0.14  # of the line's height: a wider gap parts two words, even with no space in it


def characters_to_words(
    characters: Characters, objects: PageObjects, cells: Mapping[int, int], limits: Limits
) -> list[Word]:
    """Those that are not clipped away or slanted. `cells` has the table cell of each content id."""
    starts, is_glued = _word_starts(characters)
    limits.check("page_words", len(starts))
    if not len(starts):
        return []
    firsts = characters.take(starts)
    # The words of one text object share its style, so each object is asked once.
    places, samples, owner = np.unique(
        objects.places_of(firsts), return_index=True, return_inverse=True
    )
    owners = objects.take(places)
    sizes, turns = sizes_and_turns(firsts.take(samples))
    sizes, turns, is_bold = sizes[owner], turns[owner], are_bold(owners.pointers)[owner]
    texts = _texts(characters, starts)
    boxes = _on_baselines(bounding_boxes(characters.boxes, starts), firsts, sizes, turns)
    is_shown = _are_within(boxes, owners.clips.take(owner, 1)) & (turns != SLANTED)
    first, again = _overprints(texts, boxes, sizes, np.flatnonzero(is_shown))
    is_bold[first], is_shown[again] = True, False
    in_cells: Iterable[int] = repeat(0)
    if cells:
        in_cells = map(cells.get, pdfium_ffi.content_id(owners.pointers)[owner].tolist(), repeat(0))
    styles = sizes.tolist(), is_bold.tolist(), turns.tolist(), repeat(None), is_glued.tolist()
    words = as_tuples(Word, texts, *boxes.tolist(), *styles, in_cells, repeat(False))
    return list(compress(words, is_shown.tolist()))


def _word_starts(characters: Characters) -> tuple[Indices, Flags]:
    """The characters that start words, and whether each is glued to the one before."""
    before, after = characters.boxes[:, :-1], characters.boxes[:, 1:]
    gap_x, gap_y = np.maximum(after[:2] - before[2:], before[:2] - after[2:])
    width, height = after[2:] - after[:2]
    moved_top, moved_bottom = abs(after[1::2] - before[1::2])
    is_beside = (gap_x < _WORD_GAP * height) & (gap_y < 0)
    is_below = (gap_y < _WORD_GAP * width) & (gap_x < 0)
    runs_across = is_beside & (moved_bottom < 0.13 * height) & (moved_top < 0.25 * height)
    is_next = np.diff(characters.indices) == 1
    goes_on = is_next & runs_across
    # Boxes settle most pairs, but not in a font that states no height, nor sideways, nor where
    # PDFium mistook the way that the lines run and broke them after each letter.
    is_open = ~goes_on & (is_beside | is_below) & (np.diff(characters.positions) == 1)
    if len(pairs := np.flatnonzero(is_open)):
        is_level, is_sideways = _share_baseline(characters, pairs)
        goes_on[pairs] = is_level & np.where(is_sideways, is_below[pairs], is_beside[pairs])
    is_start, is_glued = np.ones_like(characters.codes, bool), np.zeros_like(characters.codes, bool)
    is_start[1:], is_glued[1:] = ~goes_on, is_next & is_beside
    return np.flatnonzero(is_start), is_glued[is_start]


def _share_baseline(characters: Characters, pairs: Indices) -> tuple[Flags, Flags]:
    """Whether each of those has the size and baseline of the next, and whether it is sideways."""
    both = characters.take(np.concatenate([pairs, pairs + 1]))
    sizes, turns = sizes_and_turns(both)
    x, y = both.origins()
    is_sideways = turns % 2 == 1
    one, other = np.split(np.array([sizes, np.where(is_sideways, x, y), turns * sizes]), 2, axis=1)
    return (abs(one - other) < 0.05 * one[0]).all(0), is_sideways[: len(pairs)]


def _texts(characters: Characters, starts: Indices) -> list[str]:
    codes, lefts = characters.codes, characters.boxes[0]
    ends = np.append(starts[1:], len(codes))
    spaced = np.full(len(codes) + len(starts), ord(" "), "<u4")
    spaced[np.arange(len(codes)) + np.arange(len(starts)).repeat(ends - starts)] = codes
    texts = spaced[:-1].tobytes().decode("utf-32-le", "surrogatepass").split(" ")
    is_ascii = np.logical_and.reduceat((codes > 32) & (codes < 127), starts)
    # PDFium puts most right-to-left words in reading order, but not those given glyph by glyph.
    runs_rightward = lefts[ends - 1] > lefts[starts]
    for index in np.flatnonzero(~is_ascii).tolist():
        if RIGHT_TO_LEFT.match(texts[index]) and runs_rightward[index]:
            texts[index] = in_reading_order(texts[index])
        texts[index] = normalize_glyphs(texts[index])
    return texts


def _on_baselines(boxes: Boxes, firsts: Characters, sizes: Floats, turns: Indices) -> Boxes:
    """Fonts' own heights vary widely, so that of a word comes from its baseline and size."""
    x, y = firsts.origins()
    up, down = ASCENT * sizes, DESCENT * sizes
    np.copyto(boxes[1::2], (y - up, y + down), where=turns == 0)
    if turns.any():
        np.copyto(boxes[::2], (x - up, x + down), where=turns == 1)
        np.copyto(boxes[::2], (x - down, x + up), where=turns == 3)
    return boxes


def _are_within(boxes: Boxes, clips: Boxes) -> Flags:
    middle = (boxes[1] + boxes[3]) / 2
    is_level = (clips[1] < middle) & (middle < clips[3])
    return np.asarray(is_level & (boxes[2] > clips[0]) & (boxes[0] < clips[2]))


def _overprints(
    texts: list[str], boxes: Boxes, sizes: Floats, among: Indices
) -> tuple[Indices, Indices]:
    """Words that are printed twice, slightly apart, to look bold: the first and second of each."""
    keys = np.fromiter(map(hash, texts), np.int64, len(texts))
    along = boxes[0] + np.e * boxes[1]  # a slant at which a table's equal values do not line up
    order = among[np.lexsort((along[among], keys[among]))]
    first, again = np.minimum(order[:-1], order[1:]), np.maximum(order[:-1], order[1:])
    apart = np.maximum(*abs(boxes[:2].take(again, 1) - boxes[:2].take(first, 1)))
    is_double = (keys[first] == keys[again]) & (apart < 0.12 * sizes[again])
    return first[is_double], again[is_double]

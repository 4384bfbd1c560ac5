"""Text that a page holds and a reader does not see, or sees and does not count: a watermark.

Boxes and colours pick the suspects. Then that part of the page is drawn with and without them.
"""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.characters import Characters
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Indices,
    bounding_boxes,
    boxes_holding,
    centres,
    flags_at,
    pairs_within,
    run_starts,
)
from gridwright.readers.pdf.graphics import UNPAINTED, Colours, Graphics, colours_of
from gridwright.readers.pdf.objects import TEXT, PageObjects
from gridwright.readers.pdf.outlines import WHITE
from gridwright.readers.pdf.words import PageWords

_SCALE, _MOST_PIXELS = 2, 2400  # pixels to the point, and along the page's longer side
_SPECK, _PATCH = 1, 4  # points; lines
_LEGIBLE = 0.2  # of a character's ink
_SAME_TONE, _PRINT, _PALE = 10, 60, 110  # contrasts, in levels of the colour that differs most
_WORDING = r"[-*(]*(?:[^\W\d_]{3,}|[\u2e80-\ud7ff]{2})[-\w./:!*)]*"  # slow to compile
_CHANNELS = np.array([[0], [8], [16]])  # the shifts that give a colour's blue, green and red
_WHITE_PAPER = 255, 255, 255, 255


class TextRuns:
    """The characters of each text object, and how they stand out from what is behind them."""

    def __init__(self, characters: Characters, objects: PageObjects, drawn: Graphics) -> None:
        self.starts = run_starts(characters.owners)
        self.lengths = np.diff(self.starts, append=len(characters.owners))
        self.places = characters.owners[self.starts]
        self.boxes = bounding_boxes(characters.boxes, self.starts)
        pointers = objects.pointers[self.places]
        is_painted = pdfium_ffi.text_mode(pointers) != pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
        self.colours = colours_of(pdfium_ffi.fill_colour, pointers, is_painted)
        fill, run = boxes_holding(drawn.fill_boxes, centres(self.boxes))
        is_behind = drawn.fill_places[fill] < self.places[run]
        grounds = np.full(len(self.starts), WHITE)
        grounds[run[is_behind]] = drawn.fill_colours[fill[is_behind]]  # the last one stays
        self.contrasts = _contrasts(self.colours, grounds) * (self.colours != UNPAINTED)

    def of(self, words: PageWords) -> Indices:
        """The run in which each begins."""
        return self.starts.searchsorted(words.starts, "right") - 1

    def are_text_layer(self, drawn: Graphics) -> bool:
        """Whether most of the text lies on a picture and is invisible, or lies under it."""
        if not drawn.pictures:
            return False
        picture, run = self.crossed_by(np.array([each.box for each in drawn.pictures]).T)
        is_unseen = (self.colours[run] == UNPAINTED) | (
            drawn.picture_places[picture] > self.places[run]
        )
        return bool(
            2 * self.lengths[flags_at(run[is_unseen], len(self.places))].sum() > self.lengths.sum()
        )

    def crossed_by(self, boxes: Boxes) -> tuple[Indices, Indices]:
        """Each of those boxes, with each run whose middle line it crosses."""
        width, height = self.boxes[2:] - self.boxes[:2]
        is_tall = (height > 2 * width) & (self.lengths > 1)  # sideways, and paired with every box
        inset = np.minimum(width, height) / 4
        inset = np.where(is_tall, [width / 2, inset], [inset, height / 2])
        near, far = self.boxes[:2] + inset, self.boxes[2:] - inset
        box, run = pairs_within(boxes[1], boxes[3], np.where(is_tall, np.inf, near[1]))
        if is_tall.any():
            every, tall = np.indices((min(boxes.shape[1], 1000), is_tall.sum())).reshape(2, -1)
            box, run = np.append(box, every), np.append(run, np.flatnonzero(is_tall)[tall])
        crosses = ((boxes[:2, box] < far[:, run]) & (near[:, run] < boxes[2:, box])).all(axis=0)
        return box[crosses], run[crosses]


def _contrasts(one: Colours, other: Colours) -> Colours:
    return np.asarray(abs((one >> _CHANNELS & 255) - (other >> _CHANNELS & 255)).max(axis=0))


def are_unseen(
    characters: Characters, runs: TextRuns, page: Any, objects: PageObjects, drawn: Graphics
) -> tuple[Flags, bool]:
    """Those under a fill or a patch, and those in the colour of their ground; and whether a patch
    shows something in their place.

    Unseen text that stands for what a picture or outlines show, as a scan's does, is kept.
    """
    is_covered, covers = _under_fills(runs, objects, drawn)
    may_be_blank = _may_be_blank(runs, drawn, np.prod(page.get_size()))
    is_suspect, is_gone = is_covered | may_be_blank, _are_specks(characters)
    if not is_suspect.any():
        return is_gone, False
    run = np.arange(len(is_suspect)).repeat(runs.lengths)
    asked = np.flatnonzero(is_suspect[run])
    run, texts = run[asked], runs.places[is_suspect]
    crop = PageCrop(page, characters.boxes[:, asked])
    with objects.drawn(np.flatnonzero(objects.kinds == TEXT), is_on=False):
        ink, bare = crop.ink_of(objects, texts)
        if (is_covered[run] & (ink == 0)).any():
            with objects.drawn(covers, is_on=False):
                is_gone[asked] |= ink < _LEGIBLE * crop.ink_of(objects, texts)[0]
    is_replaced = np.zeros(len(asked), bool)
    if (is_inkless := may_be_blank[run] & (ink == 0)).any():
        # A picture may cover a part of a run. Its colour is that of the whole.
        has_vote = is_inkless | (runs.contrasts[run] < _SAME_TONE)
        is_blank = is_inkless & (crop.contrasts(bare) < _PRINT)
        is_replaced = is_inkless & ~is_blank & _are_patched(runs, drawn)[run]
        is_gone[asked] |= has_vote & (
            np.bincount(run, has_vote * np.where(is_blank, 1, -2))[run] > 0
        )
    is_gone[asked] |= is_replaced
    return is_gone, bool(is_replaced.any())


def _are_specks(characters: Characters) -> Flags:
    """Far too small to read, on a page whose other text is not."""
    sizes = (characters.boxes[2:] - characters.boxes[:2]).max(axis=0)
    is_speck: Flags = (sizes > 0) & (sizes < _SPECK)
    if is_speck.any():
        is_speck[is_speck] = characters.take(np.flatnonzero(is_speck)).sizes_and_angles()[0] <= 1
    return is_speck & bool(2 * is_speck.sum() < len(sizes))


def _are_patched(runs: TextRuns, drawn: Graphics) -> Flags:
    """The runs of ordinary print that a picture of a few lines' height is pasted over."""
    if not drawn.pictures or runs.are_text_layer(drawn):
        return np.zeros(len(runs.places), bool)
    boxes = np.array([picture.box for picture in drawn.pictures]).T
    picture, run = runs.crossed_by(boxes)
    is_low = (boxes[3] - boxes[1])[picture] < _PATCH * (runs.boxes[3] - runs.boxes[1])[run]
    is_over = drawn.picture_places[picture] > runs.places[run]
    return flags_at(run[is_low & is_over & (runs.contrasts[run] > _PRINT)], len(runs.places))


def _under_fills(runs: TextRuns, objects: PageObjects, drawn: Graphics) -> tuple[Flags, Indices]:
    """The runs that an opaque fill is later drawn across, and the places of those fills."""
    if drawn.fill_places.max(initial=-1) < runs.places.min():
        return np.zeros(len(runs.places), bool), drawn.fill_places[:0]
    fill, run = runs.crossed_by(drawn.fill_boxes)
    is_over = drawn.fill_places[fill] > runs.places[run]
    places, run = drawn.fill_places[fill[is_over]], run[is_over]
    is_opaque = pdfium_ffi.object_is_see_through(objects.pointers[places]) == 0
    return flags_at(run[is_opaque], len(runs.places)), places[is_opaque]


def _may_be_blank(runs: TextRuns, drawn: Graphics, page_area: float) -> Flags:
    """The runs under a small picture, and those that have no contrast and lie on no picture."""
    is_suspect: Flags = runs.contrasts < _SAME_TONE
    if 2 * runs.lengths[runs.colours == UNPAINTED].sum() > runs.lengths.sum():
        return np.zeros_like(is_suspect)  # a text layer
    if drawn.pictures:
        boxes = np.array([picture.box for picture in drawn.pictures]).T
        picture, run = runs.crossed_by(boxes)
        is_patch = (boxes[2:] - boxes[:2]).prod(0) < page_area / 2
        is_over = drawn.picture_places[picture] > runs.places[run]
        is_suspect[run] = False
        is_suspect[run[is_over & is_patch[picture]]] = True
    return is_suspect


def are_watermarks(words: PageWords, runs: TextRuns) -> Flags:
    """The words of a style that is printed across other text: large, pale, or in coloured ink."""
    run = runs.of(words)
    is_pale, sizes = runs.contrasts[run] < _PALE, words.sizes
    inks, usual = runs.colours[run], words.usual_size
    is_text: Flags = words.is_shown & (words.turns == 0) & (inks != UNPAINTED)
    is_stamped = _are_colourful(inks) & (sizes > 1.1 * usual)
    suspects = np.flatnonzero(is_text & (is_pale | is_stamped | (sizes > 1.5 * usual)))
    if not len(suspects):
        return np.zeros_like(is_text)
    # A pale giant also counts where it only stands in an empty part of the other text's lines.
    is_giant = (is_pale & (sizes > 2.5 * usual))[suspects]
    reach = sizes[suspects] * np.array([[-2], [0], [2], [0]]) * is_giant
    reach += usual * np.array([[0], [-0.35], [0], [0.35]]) * is_stamped[suspects]  # between rows
    capitals = words.boxes[:, suspects] + sizes[suspects] * np.array([[0], [0.1], [0], [-0.2]])
    suspect, other = boxes_holding(capitals + reach, centres(words.boxes))
    mark = suspects[suspect]
    stands_out = (is_pale[mark] & ~is_pale[other]) | (sizes[mark] > 1.5 * sizes[other])
    stands_out |= is_stamped[mark] & (inks[mark] != inks[other]) & (sizes[other] >= usual)
    overprints = flags_at(mark[stands_out & is_text[other]], len(sizes))
    overprints |= is_stamped & np.isin(run, run[overprints])
    is_text &= overprints | is_pale | (sizes > 1.5 * usual)  # a heading may be in a stamp's style
    is_watermark = np.zeros_like(is_text)
    if not overprints.any():
        return is_watermark
    styles = inks + 1j * sizes.round(1)
    for style in set(styles[overprints].tolist()):
        own = np.flatnonzero(is_text & (styles == style))
        is_wording = any(_is_wording(words, index) for index in own.tolist())
        is_tiled = is_pale[own].all() and 6 * len({words.texts[n] for n in own}) <= len(own)
        is_watermark[own] = is_wording and overprints[own].mean() >= (0.05 if is_tiled else 0.3)
    return is_watermark


def _are_colourful(colours: Colours) -> Flags:
    return np.asarray(np.ptp(colours >> _CHANNELS & 255, axis=0) > _PALE)


def _is_wording(words: PageWords, index: int) -> bool:
    """A word of letters that are as wide as their size says, which a Type 3 font's may not be."""
    text, width = words.texts[index], words.boxes[2, index] - words.boxes[0, index]
    return bool(re.fullmatch(_WORDING, text) and width > 0.35 * len(text) * words.sizes[index])


class PageCrop:
    """The part of a page that holds some boxes."""

    def __init__(self, page: Any, boxes: Boxes) -> None:
        width, height = page.get_size()
        self._page, self._scale = page, min(_SCALE, _MOST_PIXELS / max(width, height))
        size = np.array([[width], [height]] * 2) * self._scale
        pixels = (boxes * self._scale).clip(0, size)
        near, far = np.floor(pixels[:2].min(1)) - 2, np.ceil(pixels[2:].max(1)) + 2
        self._margins = np.array([near[0], size[1, 0] - far[1], size[0, 0] - far[0], near[1]])
        inset = (pixels[2] - pixels[0]) * [[0.25], [0], [-0.25], [0]]  # clear of its neighbours
        self._boxes = (pixels + inset - np.tile(near, 2)[:, None]).astype(int)

    def drawn(self, paper: tuple[int, ...] = (0, 0, 0, 0)) -> NDArray[np.uint8]:
        crop = (self._margins / self._scale).tolist()
        settings = {"crop": crop, "fill_color": paper, "draw_annots": False}
        with closing(self._page.render(scale=self._scale, **settings)) as bitmap:
            return np.array(bitmap.to_numpy())

    def ink_of(self, objects: PageObjects, texts: Indices) -> tuple[Indices, NDArray[np.uint8]]:
        """How much those texts, which are off, would change in each box; and the part without."""
        bare = self.drawn(_WHITE_PAPER)
        with objects.drawn(texts, is_on=True):
            inked = self.drawn(_WHITE_PAPER)
        is_changed = np.maximum(inked, bare) - np.minimum(inked, bare) > _SAME_TONE
        return np.array(list(map(np.count_nonzero, self._parts(is_changed)))), bare

    def contrasts(self, pixels: NDArray[np.uint8]) -> Indices:
        return np.array([np.ptp(part) if part.size else 0 for part in self._parts(pixels[..., 1])])

    def _parts(self, pixels: NDArray[Any]) -> Iterator[NDArray[Any]]:
        return (pixels[y0:y1, x0 : x1 + 1] for x0, y0, x1, y1 in self._boxes.T.tolist())

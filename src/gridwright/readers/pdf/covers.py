"""Text that was painted over, as PDF editors do to change a value."""

from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwright.readers.pdf import calls
from gridwright.readers.pdf.geometry import Boxes, Flags, Indices, hold
from gridwright.readers.pdf.objects import Objects

_MOST_PAIRS = 20_000_000  # beyond this the fills are a picture
_PIXELS = 1000  # along the page's longer side


class Covers(NamedTuple):
    page: Any
    objects: Objects  # a layer is a place among these
    boxes: Boxes  # of the fills
    layers: Indices
    pictures: Boxes  # a scan's text is never seen, but says what the picture does

    def hide(self, words: Boxes, layers: Indices) -> Flags:
        """A fill may be see-through or have holes, so the page is drawn without the words too."""
        is_hidden = np.zeros(len(layers), bool)
        if len(under := self._under(words, layers)):
            scale = _PIXELS / max(self.page.get_size())
            changed = self._drawn(scale) != self._drawn_without(layers[under], scale)
            pixels = (words[:, under] * scale).round().clip(0, _PIXELS).astype(int).T.tolist()
            is_hidden[under] = [not changed[y0:y1, x0:x1].any() for x0, y0, x1, y1 in pixels]
        return is_hidden

    def _under(self, words: Boxes, layers: Indices) -> Indices:
        pairs = len(layers) * (self.boxes.shape[1] + self.pictures.shape[1])
        if not 0 < pairs < _MOST_PAIRS:
            return layers[:0]
        centres = (words[:2] + words[2:]) / 2
        is_under = (hold(self.boxes, centres) & (self.layers[:, None] > layers)).any(0)
        return np.flatnonzero(is_under & ~hold(self.pictures, centres).any(0))

    def _drawn(self, scale: float) -> NDArray[np.uint8]:
        with closing(self.page.render(scale=scale, grayscale=True)) as bitmap:
            return np.array(bitmap.to_numpy())

    def _drawn_without(self, layers: Indices, scale: float) -> NDArray[np.uint8]:
        calls.object_activate(self.objects.pointers[layers], False)
        try:
            return self._drawn(scale)
        finally:
            calls.object_activate(self.objects.pointers[layers], True)

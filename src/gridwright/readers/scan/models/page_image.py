"""What a model is shown of a page, with the words that its answer is held against."""

from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from gridwright.core.grid import Box
from gridwright.layout.page import Page, Word, holds_centre


class PageImage(NamedTuple):
    page: Page
    picture: Image  # upright and level
    area: Box  # of the page, that the picture covers

    @property
    def has_own_text(self) -> bool:
        return all(word.confidence is None for word in self.page.words)

    def words_in(self, area: Box) -> list[Word]:
        return [word for word in self.page.words if holds_centre(area, word[1:5])]

    def crop(self, area: Box) -> tuple[Image, Box]:
        """The part of the picture, and the area that it really covers."""
        corner = np.tile(self.area[:2], 2)
        zoom = np.tile(self.picture.size / np.subtract(self.area[2:], self.area[:2]), 2)
        pixels = np.clip(np.rint((area - corner) * zoom), 0, np.tile(self.picture.size, 2))
        return self.picture.crop(tuple(pixels.tolist())), tuple((pixels / zoom + corner).tolist())

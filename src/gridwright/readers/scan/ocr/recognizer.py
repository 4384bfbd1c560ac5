"""Read lines of text from their pictures."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridwright.errors import OptionError
from gridwright.readers.scan import onnx_sessions
from gridwright.readers.scan.image.morphology import Array, resized
from gridwright.readers.scan.ocr.quantize import quantized

WIDE_SCRIPT = re.compile(r"[\u2e80-\ud7ff]")
_HEIGHT, _LOW_HEIGHT = 48, 32
_NARROWEST, _WIDEST = 24, 6000
_SLICE, _BATCH = 8, 640  # pixels across


class LineImage(NamedTuple):
    picture: Array
    zoom: float  # below 1 is quicker, and above it sees more
    left: int = 0  # the x of its edge


class Character(NamedTuple):
    text: str
    x: float
    confidence: float


class Recognizer:
    """A PaddleOCR recognition model: for each slice of a line, the odds of each character."""

    def __init__(self, path: str | None) -> None:
        self.network = (
            onnx_sessions.own_model(path)
            if path
            else onnx_sessions.session(quantized(onnx_sessions.bundled("rec")))
        )
        height = self.network.get_inputs()[0].shape[2]
        self.height = height if isinstance(height, int) else _HEIGHT
        self.low_height = self.height if path else _LOW_HEIGHT
        self.alphabet = ["", *self._characters(Path(path or ".")), " "]
        self.is_wide = np.array([bool(WIDE_SCRIPT.match(text)) for text in self.alphabet])
        odds = onnx_sessions.run(self.network, np.zeros((1, self.height, 32), np.uint8))
        if odds.shape[2:] != (len(self.alphabet),):
            raise OptionError(f"ocr_model: {path} is no recognition model for these characters")

    def _characters(self, path: Path) -> list[str]:
        if listed := self.network.get_modelmeta().custom_metadata_map.get("character"):
            return str(listed).rstrip("\n").split("\n")
        if not (beside := path.with_suffix(".txt")).is_file():
            raise OptionError(f"ocr_model: {path} lists no characters; put one a line in {beside}")
        return beside.read_text(encoding="utf-8-sig").rstrip("\n").split("\n")

    def read(
        self, lines: Sequence[LineImage], expected: str = "", *, is_alphabetic: bool = False
    ) -> list[list[Character]]:
        """Where the ink allows several characters, those that are `expected` are preferred.

        Their confidence stays what the ink alone gives. Alphabetic text has no Chinese characters.
        """
        readings: list[list[Character]] = [[] for _ in lines]
        pictures = list(map(self._fitted, lines))
        for batch in _batches(pictures):
            odds = onnx_sessions.run(self.network, np.stack([pictures[index] for index in batch]))
            for index, own in zip(batch, odds, strict=True):
                allowed = own * ~self.is_wide if is_alphabetic else own
                readings[index] = self._decoded(allowed, lines[index], expected)
        return readings

    def _fitted(self, line: LineImage) -> Array:
        rows, cols = line.picture.shape
        width = min(max(line.zoom * self.height * cols / rows, _NARROWEST), _WIDEST)
        height = self.low_height if line.zoom < 1 else self.height
        return resized(line.picture, _SLICE * round(width / _SLICE), height)

    def _decoded(self, odds: Array, line: LineImage, expected: str) -> list[Character]:
        best = (odds * self._preference(expected) if expected else odds).argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        middles = (starts + np.append(starts[1:], len(best))) / 2
        xs = line.left + middles * line.picture.shape[1] / len(best)
        peaks = np.maximum.reduceat(odds[np.arange(len(best)), best], starts)
        self._doubt_gaps(odds, best, starts, peaks)
        return [
            Character(self.alphabet[index], x, peak)
            for index, x, peak in zip(best[starts], xs.tolist(), peaks.tolist(), strict=True)
            if index
        ]

    def _preference(self, expected: str) -> Array:
        weights = np.ones(len(self.alphabet), np.float32)
        weights[[self.alphabet.index(c) for c in expected if c in self.alphabet]] = 30
        weights[0] = 6
        return weights

    def _doubt_gaps(self, odds: Array, best: Array, starts: Array, peaks: Array) -> None:
        """Where a gap was nearly a character, one may be lost: doubt its neighbour."""
        for place in np.flatnonzero((best == 0) & (odds[:, 0] < 0.9)):
            gap = int(np.searchsorted(starts, place, "right")) - 1
            beside = [run for run in (gap - 1, gap + 1) if 0 <= run < len(starts)]
            rival = 1 + int(odds[place, 1:].argmax())
            if self.alphabet[rival] != " " and rival not in best[starts[beside]]:
                peaks[beside] = np.minimum(peaks[beside], 1 - odds[place, rival])


def _batches(pictures: list[Array]) -> Iterator[list[int]]:
    """The indexes of pictures of one shape. A run costs as much as a few more letters do."""
    alike = defaultdict(list)
    for index, picture in enumerate(pictures):
        alike[picture.shape].append(index)
    for (_, width), indexes in alike.items():
        count = max(1, _BATCH // width)
        yield from (indexes[start : start + count] for start in range(0, len(indexes), count))


@cache
def recognizer(path: str | None) -> Recognizer:
    return Recognizer(path)

"""What the model is told of a phrase's text: its kind, its shape and its outermost words."""

import string
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from gridwright.layout.arrays import Floats, Indices
from gridwright.layout.tokens.phrases import Phrase
from gridwright.text.kinds import kind_of

VOCABULARY = 4096  # all words and shapes are hashed into this many embeddings
KINDS = 16  # the first of which are kept for the kinds of value
_SHAPES = str.maketrans(
    string.digits + string.ascii_lowercase + string.ascii_uppercase, "9" * 10 + "a" * 26 + "A" * 26
)
_NO_DIGITS = str.maketrans(string.digits, "9" * 10)


def describe(phrases: Sequence[Phrase]) -> tuple[Indices, Floats]:
    """For each phrase, the numbers of its embeddings, and some measures of its text."""
    texts = [phrase.text for phrase in phrases]
    described = np.array([(kind_of(t), *_described(t.translate(_NO_DIGITS))) for t in texts])
    letters, digits, spaces, *cases = described[:, 5:].T
    scripts = [phrase.has_scripts for phrase in phrases]
    sizes = np.log1p([letters, spaces]) / 2
    return described[:, :5], np.array([*sizes, digits / letters, *cases, scripts], np.float32).T


@lru_cache(maxsize=4096)
def _described(text: str) -> tuple[int, ...]:
    """Its digits are all alike, so that a column of figures is described a few times only."""
    shape, words = text.translate(_SHAPES), text.lower().split() or [""]
    depth = text.count("(") - text.count(")")
    return (
        _embedding("<" + shape[:2]),
        _embedding(shape[-2:] + ">"),
        _embedding(words[0][:8]),
        _embedding(words[-1][:8]),
        len(text),
        shape.count("9"),
        len(words) - 1,
        text.isupper(),
        text.istitle(),
        text[0].islower(),
        text[0].isalpha(),
        depth > 0,
        depth < 0,
    )


def _embedding(text: str) -> int:
    return KINDS + crc32(text.encode("utf-8", "replace")) % (VOCABULARY - KINDS)

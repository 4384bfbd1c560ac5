"""Write many short texts at once, as a matrix of bytes with a column for each text."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Letters = NDArray[np.uint8]

NOTHING = 0  # a place that a text leaves out
_END = "\x01"


def digits(numbers: NDArray[Any], padding: bytes) -> Letters:
    """`padding` is what each of the last places shows when a number does not reach it."""
    largest = int(numbers.max())
    width = max(len(str(largest or "")), len(padding))
    kind = object if width > 18 else np.int64 if width > 9 else np.uint32
    powers = np.array([10**power for power in range(width, -1, -1)], kind)
    leading = numbers.astype(kind) // powers[:, None]
    letters = (leading[1:] - leading[:-1] * 10).astype(np.uint8)
    unreached = np.frombuffer(padding.rjust(width, bytes([NOTHING])), np.uint8)[:, None]
    return np.where(leading[1:] > 0, letters + np.uint8(ord("0")), unreached)


def sign_where(sign: str, letters: Letters) -> Letters:
    """A sign for the texts that have a digit among these letters."""
    return np.asarray((letters > ord(" ")).any(axis=0, keepdims=True) * np.uint8(ord(sign)))


def spelled(words: Sequence[str], choices: NDArray[Any]) -> Letters:
    encoded = np.array([_encoded(word) for word in words])
    return np.frombuffer(encoded[choices], np.uint8).reshape(len(choices), -1).T


def joined(pieces: Sequence[Letters | str], count: int) -> list[str]:
    """The texts, with their white space folded. A string is the same in all of them."""
    rows: list[Any] = []
    for piece in pieces:
        rows.extend(_encoded(piece) if isinstance(piece, str) else piece)
    matrix = np.empty((len(rows) + 1, count), np.uint8)
    for index, row in enumerate([*rows, ord(_END)]):
        matrix[index] = row
    text = matrix.T.tobytes().translate(None, bytes([NOTHING])).decode()
    if " " in text:
        while "  " in text:
            text = text.replace("  ", " ")
        text = text.replace(" " + _END, _END).replace(_END + " ", _END).lstrip(" ")
    return text.split(_END)[:-1]


def _encoded(word: str) -> bytes:
    return re.sub(r"[\s\x01]", " ", word).encode()

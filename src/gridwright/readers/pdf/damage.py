"""Damage that PDFium passes over in silence: it shows as much of a page as it can unpack."""

import re
import zlib
from collections.abc import Iterator

from gridwright.limits import Limits

# A page's drawing commands are a stream that says nothing of itself but its filter and length.
_CONTENTS = re.compile(
    rb"obj\s*<<(?:\s*(?:/Filter\s*\[?\s*(/FlateDecode)\s*\]?|/Length\s+\d+(?:\s+\d+\s+R)?)){2}"
    rb"\s*>>\s*stream\r?\n"
)
_STEP = 1 << 14  # packed bytes at a time, which unpack to 17 MB at the most

# The latest file's count, by its hash: a template or an edit reads one file many times.
_counted: dict[int, int] = {}


def damaged_streams(data: bytes, limits: Limits) -> int:
    """How many streams of drawing commands do not unpack. The file must not be encrypted."""
    if (count := _counted.get(hash(data))) is None:
        _counted.clear()
        count = _counted[hash(data)] = _count(data, limits)
    return count


def _count(data: bytes, limits: Limits) -> int:
    damaged = unpacked = 0
    for start in _CONTENTS.finditer(data):
        try:
            for size in _unpacked_sizes(data, start.end()) if start[1] else ():
                unpacked += size
                limits.check("archive_bytes", unpacked)
        except zlib.error:
            damaged += 1
    return damaged


def _unpacked_sizes(data: bytes, start: int) -> Iterator[int]:
    stop, unpacker = data.find(b"endstream", start), zlib.decompressobj()
    packed = memoryview(data)[start : max(stop, start)]
    while len(packed) > 4 and not unpacker.eof:
        yield len(unpacker.decompress(packed[:_STEP]))
        packed = packed[_STEP:]

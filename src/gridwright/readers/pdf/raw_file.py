"""What PDFium does not tell of a file, read from its bytes: damage, and rare keys."""

import re
import zlib
from collections.abc import Iterator

from gridwright.core.limits import Limits

# A page's drawing commands are a stream that says nothing of itself but its filter and length.
_CONTENTS = re.compile(
    rb"obj\s*<<(?:\s*(?:/Filter\s*\[?\s*(/FlateDecode)\s*\]?|/Length\s+\d+(?:\s+\d+\s+R)?)){2}"
    rb"\s*>>\s*stream\r?\n"
)
_PACKED_OBJECTS = re.compile(rb"/ObjStm.{0,1000}?stream\r?\n", re.S)
_RARE_KEY = re.compile(rb"/(?:OCG|UserUnit)")
_STEP = 1 << 14  # packed bytes at a time, which unpack to 17 MB at the most

# The latest file's count, by its hash: a template or an edit reads one file many times.
_counted: dict[int, int] = {}


def damaged_streams(data: bytes, limits: Limits) -> int:
    """How many streams of drawing commands do not unpack. The file must not be encrypted.

    PDFium shows as much of such a page as it can, in silence.
    """
    if (count := _counted.get(hash(data))) is None:
        starts = (found.end() for found in _CONTENTS.finditer(data) if found[1])
        count = sum(part is None for part in _unpacked(data, starts, limits))
        _counted.clear()
        _counted[hash(data)] = count
    return count


def rare_keys(data: bytes, limits: Limits) -> set[bytes]:
    """Which of /OCG, for layers, and /UserUnit the file may hold. Each costs time on every page."""
    starts = (found.end() for found in _PACKED_OBJECTS.finditer(data))
    found, tail = set(_RARE_KEY.findall(data)), b""
    for part in _unpacked(data, starts, limits):
        if part is None:  # encrypted
            return {b"/OCG", b"/UserUnit"}
        found.update(_RARE_KEY.findall(tail + part))
        tail = part[-8:]
    return found


def _unpacked(data: bytes, starts: Iterator[int], limits: Limits) -> Iterator[bytes | None]:
    """The streams that start there, in parts. `None` ends one that does not unpack."""
    size = 0
    for start in starts:
        stop, unpacker = data.find(b"endstream", start), zlib.decompressobj()
        packed = memoryview(data)[start : max(stop, start)]
        try:
            while len(packed) > 4 and not unpacker.eof:
                part, packed = unpacker.decompress(packed[:_STEP]), packed[_STEP:]
                limits.check("archive_bytes", size := size + len(part))
                yield part
        except zlib.error:
            yield None

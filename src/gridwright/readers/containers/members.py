"""What comes out of a container, and how much may."""

from typing import IO, NamedTuple

from gridwright.core.content import Content
from gridwright.core.limits import Limits
from gridwright.errors import FormatError
from gridwright.readers.office.package import RATIO_FROM

_CHUNK = 1 << 22


class Member(NamedTuple):
    path: str  # within the container; empty for a mail's body, or a compressed file's content
    content: Content | FormatError  # or why it could not be taken out


class Budget:
    """Counts all that is expanded from one file, so that nesting gains nothing on the limits."""

    def __init__(self, limits: Limits, stored_bytes: int) -> None:
        self._limits, self._stored_bytes = limits, stored_bytes
        self._bytes = self._entries = 0

    def spend(self, size: int = 0, entries: int = 0) -> None:
        self._bytes, self._entries = self._bytes + size, self._entries + entries
        self._limits.check("archive_entries", self._entries)
        self._limits.check("archive_bytes", self._bytes)
        if self._bytes > RATIO_FROM:
            self._limits.check("archive_ratio", self._bytes / self._stored_bytes)

    def drain(self, stream: IO[bytes]) -> bytes:
        """The size that a container states may be false, so the bytes are counted as they come."""
        chunks, size = [], 0
        while chunk := stream.read(_CHUNK):
            self.spend(len(chunk))
            self._limits.check("file_bytes", size := size + len(chunk))
            chunks.append(chunk)
        return b"".join(chunks)

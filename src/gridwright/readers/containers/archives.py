"""The members of ZIP and tar archives and of a compressed file, and how much may come out."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

from gridwright.core.content import Content
from gridwright.core.limits import Limits
from gridwright.errors import FormatError, PasswordError
from gridwright.readers.office.package import DAMAGE, RATIO_FROM, refusing_damage

_CHUNK = 1 << 22
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f": gzip.open,
    b"B": bz2.open,
    b"\xfd": lzma.open,
}
# Hidden files, Office's lock files, and what file managers leave behind.
_CLUTTER = re.compile(r"(?:^|/)(?:\.[^./]|~\$|__macosx/|(?:thumbs\.db|desktop\.ini)$)", re.I)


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


def decompressed(content: Content, budget: Budget, password: str | None) -> Iterator[Member]:
    open_ = _DECOMPRESSORS[content.data[:1]]
    with refusing_damage(content.name, lzma.LZMAError), open_(io.BytesIO(content.data)) as file:
        data = budget.drain(file)
    yield Member("", Content(data, re.sub(r"(?i)\.(?:gz|bz2|xz)$", "", content.name)))


def zip_members(content: Content, budget: Budget, password: str | None) -> Iterator[Member]:
    with refusing_damage(content.name):
        archive = zipfile.ZipFile(io.BytesIO(content.data))
    budget.spend(entries=len(archive.infolist()))
    for entry in archive.infolist():
        path = entry.filename.replace("\\", "/")
        if not path.endswith("/") and not _CLUTTER.search(path):
            try:
                yield Member(path, Content(_unzipped(archive, entry, budget, password), path))
            except FormatError as error:
                yield Member(path, error)


def _unzipped(
    archive: zipfile.ZipFile, entry: zipfile.ZipInfo, budget: Budget, password: str | None
) -> bytes:
    """`zipfile` expands other methods than these in one piece, past any limit."""
    name = entry.filename
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FormatError(
            f"{name} is stored by a method that is not read, such as AES or Deflate64; "
            "unpack the archive first"
        )
    try:
        with refusing_damage(name), archive.open(entry, pwd=(password or "").encode()) as file:
            return budget.drain(file)
    except RuntimeError as error:
        raise PasswordError(f"{name} is password-protected; give the right password") from error


def tar_members(content: Content, budget: Budget, password: str | None) -> Iterator[Member]:
    data = io.BytesIO(content.data)
    with refusing_damage(content.name, tarfile.TarError), tarfile.open(None, "r:", data) as tar:
        for entry in tar:
            budget.spend(entries=1)
            path = entry.name.removeprefix("./")
            if entry.isfile() and not _CLUTTER.search(path) and (file := tar.extractfile(entry)):
                yield Member(path, Content(budget.drain(file), path))


def count_office_parts(content: Content, budget: Budget) -> None:
    """An Office file is an archive too. Its own reader says what is wrong with a damaged one."""
    with suppress(*DAMAGE):
        entries = zipfile.ZipFile(io.BytesIO(content.data)).infolist()
        budget.spend(sum(entry.file_size for entry in entries), len(entries))

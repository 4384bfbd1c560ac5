"""The members of ZIP and tar archives, and the content of a compressed file."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from gridwright.core.content import Content
from gridwright.errors import FormatError, GridwrightError, PasswordError
from gridwright.readers.containers.members import Budget, Member

_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f": gzip.open,
    b"B": bz2.open,
    b"\xfd": lzma.open,
}
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError),
)
# Hidden files, Office's lock files, and what file managers leave behind.
_CLUTTER = re.compile(r"(?:^|/)(?:\.[^./]|~\$|__macosx/|(?:thumbs\.db|desktop\.ini)$)", re.I)
_STORED, _DEFLATED = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED


def decompressed(content: Content, budget: Budget, password: str | None) -> Iterator[Member]:
    with _opening(content.name), _DECOMPRESSORS[content.data[:1]](io.BytesIO(content.data)) as file:
        data = budget.drain(file)
    yield Member("", Content(data, re.sub(r"(?i)\.(?:gz|bz2|xz)$", "", content.name)))


def zip_members(content: Content, budget: Budget, password: str | None) -> Iterator[Member]:
    with _opening(content.name):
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
    if entry.compress_type not in (_STORED, _DEFLATED):
        raise FormatError(
            f"{name} is stored by a method that is not read, such as AES or Deflate64; "
            "unpack the archive first"
        )
    try:
        with _opening(name), archive.open(entry, pwd=(password or "").encode()) as file:
            return budget.drain(file)
    except RuntimeError as error:
        raise PasswordError(f"{name} is password-protected; give the right password") from error


def tar_members(content: Content, budget: Budget, password: str | None) -> Iterator[Member]:
    with _opening(content.name), tarfile.open(fileobj=io.BytesIO(content.data), mode="r:") as tar:
        for entry in tar:
            budget.spend(entries=1)
            path = entry.name.removeprefix("./")
            if entry.isfile() and not _CLUTTER.search(path) and (file := tar.extractfile(entry)):
                yield Member(path, Content(budget.drain(file), path))


def count_office_parts(content: Content, budget: Budget) -> None:
    """An Office file is an archive too. Its own reader says what is wrong with a damaged one."""
    with suppress(*_DAMAGE):
        entries = zipfile.ZipFile(io.BytesIO(content.data)).infolist()
        budget.spend(sum(entry.file_size for entry in entries), len(entries))


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except GridwrightError:
        raise
    except _DAMAGE as error:
        raise FormatError(
            f"{name or 'the input'} is truncated or damaged ({str(error)[:80]}); get a new copy"
        ) from error

"""Paths, bytes and binary files."""

import os
from collections.abc import Iterable
from typing import BinaryIO, cast

from gridwright.core.content import Content, url_scheme
from gridwright.core.limits import Limits
from gridwright.errors import SourceError
from gridwright.sources.urls import public

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO
_CHUNK = 1 << 24


def each_source(given: Source | Iterable[Source]) -> Iterable[Source]:
    """One source or many. A text, bytes and a file are iterable too, but are one."""
    is_one = isinstance(given, str | os.PathLike | bytes | bytearray | memoryview)
    is_one = is_one or hasattr(given, "read") or not isinstance(given, Iterable)
    return cast("Iterable[Source]", [given] if is_one else given)


def name_of(source: Source) -> str:
    """A path, or a URL without its secrets: for messages and reports."""
    if isinstance(source, str | os.PathLike):
        return public(str(source)) if url_scheme(source) else os.fspath(source)
    name = getattr(source, "name", "")
    return name if isinstance(name, str) else ""


def load(source: Source, limits: Limits) -> Content:
    if isinstance(source, bytes | bytearray | memoryview):
        limits.check("file_bytes", len(source))
        return Content(bytes(source))
    if isinstance(source, str | os.PathLike):
        return _from_path(os.fspath(source), limits)
    if not hasattr(source, "read") or isinstance(source.read(0), str):
        raise SourceError("a source is a path, a URL, bytes, or a file opened in binary mode")
    return Content(_drained(source, limits), name_of(source))


def _from_path(path: str, limits: Limits) -> Content:
    try:
        with open(os.path.expanduser(path), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            limits.check("file_bytes", size)
            return Content(file.read() if size else _drained(file, limits), path)
    except (OSError, ValueError) as error:
        if path.lstrip().startswith("<"):
            raise SourceError("a str is a path or a URL; pass markup as bytes") from None
        reason = getattr(error, "strerror", error)
        raise SourceError(f"cannot read {name_of(path)}: {reason}") from error


def _drained(file: BinaryIO, limits: Limits) -> bytes:
    chunks, size = [], 0
    while chunk := file.read(_CHUNK):
        size += len(chunk)
        limits.check("file_bytes", size)
        chunks.append(chunk)
    return b"".join(chunks)

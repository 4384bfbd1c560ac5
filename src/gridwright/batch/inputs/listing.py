"""Folders, globs and lists as a stream of documents. No listing is ever held whole."""

import os
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from gridwright.batch import remote
from gridwright.batch.entries import InputFile
from gridwright.batch.inputs.patterns import is_wanted, split_glob
from gridwright.core.content import is_url, url_scheme
from gridwright.errors import SourceError
from gridwright.sources.urls import public

_SETTLED = 2.0  # seconds; some file systems give two writes this close the same time


def check_inputs(inputs: Iterable[str]) -> None:
    """Refuse a mistyped path before the run, and not when its turn comes."""
    for given in inputs:
        if not url_scheme(given) and not os.path.exists(root := _root_and_glob(given)[0]):
            raise SourceError(f"cannot read {given}: there is no {root}")


def documents_in(given: str, out: str) -> Iterator[InputFile]:
    """Those of a file, a folder, a glob or a URL, except for the run's own output."""
    if is_url(given):
        documents = iter([InputFile(given)])
    elif url_scheme(given):
        documents = remote.documents_in(given, out)
    else:
        root, glob = _root_and_glob(given)
        documents = (
            _walk(root, (), glob, [out]) if os.path.isdir(root) else iter([single_file(root)])
        )
    if first := next(documents, None):
        yield first
        yield from documents
    elif not os.path.isdir(resolved(given)):  # an inbox may well be empty
        raise SourceError(f"there is no document in {public(given)}")


def single_file(path: str) -> InputFile:
    """One document. If it cannot be opened, that is for its reader to report."""
    if url_scheme(path):
        return InputFile(path)
    try:
        path = resolved(path)
        return InputFile(path, _stamp(os.stat(path)))
    except (OSError, ValueError):
        return InputFile(path)


def resolved(path: str) -> str:
    """One spelling for each file, however it was reached."""
    return os.path.realpath(os.path.expanduser(path))


def _root_and_glob(given: str) -> tuple[str, Sequence[str]]:
    if os.path.exists(path := resolved(given)):
        return path, ()
    folders, glob = split_glob(Path(given).parts)
    return resolved(os.path.join("", *folders)), glob


def _walk(
    folder: str, names: tuple[str, ...], glob: Sequence[str], closed: list[str]
) -> Iterator[InputFile]:
    """`closed` has the output and the folders above, which a link may lead back to."""
    if folder in closed:
        return
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                below, is_folder = (*names, entry.name), os.path.isdir(entry)
                if not is_wanted(below, glob, is_folder=is_folder):
                    continue
                if is_folder:
                    yield from _walk(resolved(entry.path), below, glob, [*closed, folder])
                else:
                    yield from _file(entry)
    except OSError:
        yield InputFile(folder)  # it fails alone, with the reason in the manifest


def _file(entry: os.DirEntry[str]) -> Iterator[InputFile]:
    try:
        status = entry.stat()
    except OSError:
        yield InputFile(entry.path)
    else:
        if stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            yield InputFile(
                resolved(entry.path) if entry.is_symlink() else entry.path, _stamp(status)
            )


def _stamp(status: os.stat_result) -> str | None:
    if time.time() - max(status.st_mtime, status.st_ctime) < _SETTLED:
        return None
    # Tools that copy files set the time of modification back, but cannot do so for `ctime`.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"

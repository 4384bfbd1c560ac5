"""Folders, globs and lists as a stream of documents. No listing is ever held whole."""

import os
import re
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from gridwright.batch.entries import InputFile
from gridwright.batch.remote import file_system, split_chain, storage_errors
from gridwright.core.content import is_url, url_scheme
from gridwright.errors import SourceError
from gridwright.sources.urls import public

Info = dict[str, Any]  # fsspec's description of a file

_WILDCARD = re.compile(r"[*?\[]")
_CLUTTER = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx)$", re.I)
_VERSION_KEYS = ("ETag", "etag", "md5Hash", "generation", "CRC")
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
        documents = _remote_documents(given, out)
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


def _split_glob(parts: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """The folders before the first wildcard, and the rest."""
    first = next((n for n, part in enumerate(parts) if _WILDCARD.search(part)), len(parts))
    return parts[:first], parts[first:]


def is_wanted(names: Sequence[str], glob: Sequence[str], *, is_folder: bool = False) -> bool:
    """Whether the glob fits this path or a folder above it; for a folder, anything below it."""
    is_clutter = any(_CLUTTER.match(name) and name not in glob for name in names)
    return not is_clutter and _fits(names, glob, is_folder)


def _fits(names: Sequence[str], glob: Sequence[str], is_folder: bool) -> bool:
    if not glob or not names:
        return not glob or is_folder
    if glob[0] == "**":
        return _fits(names, glob[1:], is_folder) or _fits(names[1:], glob, is_folder)
    # Real names have brackets in them, and scanners write .PDF as often as .pdf.
    is_like = names[0] == glob[0] or fnmatchcase(names[0].lower(), glob[0].lower())
    return is_like and _fits(names[1:], glob[1:], is_folder)


def _root_and_glob(given: str) -> tuple[str, Sequence[str]]:
    if os.path.exists(path := resolved(given)):
        return path, ()
    folders, glob = _split_glob(Path(given).parts)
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


def _remote_documents(url: str, out: str) -> Iterator[InputFile]:
    system, path = file_system(url)
    own, joint, outer = split_chain(url)
    path = path.rstrip("/")
    start = own.rstrip("/").removesuffix(path) if path.strip("/") else own
    with storage_errors(url):
        for info in _remote_files(system, path):
            location = f"{start}{info['name']}{joint}{outer}"
            if not location.startswith(f"{out}/"):
                yield InputFile(location, _remote_stamp(info))


def _remote_files(system: Any, path: str) -> Iterator[Info]:
    if path and system.isfile(path):
        yield system.info(path)
        return
    folders, glob = _split_glob(path.split("/"))
    root = "/".join(folders)
    for info in (_s3_objects if "s3" in system.protocol else _remote_walk)(system, root):
        if is_wanted(info["name"].removeprefix(root).strip("/").split("/"), glob):
            yield info


def _remote_walk(system: Any, root: str) -> Iterator[Info]:
    for _, _, files in system.walk(root, detail=True, on_error="raise"):
        yield from files.values()


def _s3_objects(system: Any, root: str) -> Iterator[Info]:
    """A page at a time: fsspec's own listing would gather ten million keys first."""
    bucket, _, folder = root.partition("/")
    request = {"Bucket": bucket, "Prefix": folder and f"{folder}/"}
    while True:
        page = system.call_s3("list_objects_v2", **request)
        for item in page.get("Contents", ()):
            if not item["Key"].endswith("/"):  # consoles make such keys to stand for folders
                yield {"name": f"{bucket}/{item['Key']}", "size": item["Size"]} | item
        if not page.get("IsTruncated"):
            return
        request["ContinuationToken"] = page["NextContinuationToken"]


def _remote_stamp(info: Info) -> str | None:
    return next((f"{info['size']}:{info[key]}" for key in _VERSION_KEYS if info.get(key)), None)

"""Which file of a folder of results belongs to which file of truth."""

import os
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from gridwright.errors import OptionError, SourceError

_WRITTEN = "html?|xhtml|cells|json"
_DOCUMENTS = "pdf|png|jpe?g|tiff?|webp|docx|pptx|xls[xm]?|od[tsp]|[ct]sv"
_IS_WRITTEN = re.compile(rf"\.(?:{_WRITTEN})$", re.I)
_SUFFIXES = re.compile(rf"(?:\.truth)?(?:\.(?:{_WRITTEN}|{_DOCUMENTS}))+$", re.I)


class FilePair(NamedTuple):
    name: str
    truth: Path | None
    result: Path | None


def paired_files(truth: str | os.PathLike[str], result: str | os.PathLike[str]) -> list[FilePair]:
    """Two files as they are, or two folders' files by their paths less their suffixes."""
    truth, result = Path(truth), Path(result)
    for path in truth, result:
        if not os.path.exists(path):
            raise SourceError(f"cannot read {path}: no such file or folder")
    if truth.is_dir() != result.is_dir():
        raise OptionError("the truth and the result are two files or two folders, not one of each")
    if not truth.is_dir():
        return [FilePair(_SUFFIXES.sub("", truth.name), truth, result)]
    truths = {key: path for key, path in _by_key(truth).items() if _IS_WRITTEN.search(path.name)}
    if not truths:
        raise SourceError(f"{truth} holds no HTML or cells file")
    results = _by_key(result, without=set(map(os.path.realpath, truths.values())))
    names = {key: _name(path, result) for key, path in results.items()}
    names |= {key: _name(path, truth) for key, path in truths.items()}
    return [FilePair(names[key], truths.get(key), results.get(key)) for key in sorted(names)]


def _name(path: Path, folder: Path) -> str:
    return _SUFFIXES.sub("", path.relative_to(folder).as_posix())


def _by_key(folder: Path, without: set[str] | None = None) -> dict[str, Path]:
    files = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        wanted = _SUFFIXES.search(path.name) and os.path.realpath(path) not in (without or ())
        if wanted and not hidden and path.is_file():
            files[unicodedata.normalize("NFC", _name(path, folder)).casefold()].append(path)
    return {key: _only(paths) for key, paths in files.items()}


def _only(paths: list[Path]) -> Path:
    """Tables that were written down come before the document that they were taken from."""
    first, *others = [path for path in paths if _IS_WRITTEN.search(path.name)] or paths
    if others:
        raise SourceError(f"{first} and {others[0].name} stand for the same document; keep one")
    return first

"""Which names under a folder are documents, and which of them a glob asks for."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

_WILDCARD = re.compile(r"[*?\[]")
_CLUTTER = re.compile(r"\.|~\$|(?:thumbs\.db|desktop\.ini|__macosx)$", re.I)


def split_glob(parts: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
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

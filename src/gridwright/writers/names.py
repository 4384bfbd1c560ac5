"""Names for files and sheets, from text that a document or a URL chose."""

import os
import re
import sys
from urllib.parse import unquote, urlsplit

from gridwright.core.content import url_scheme
from gridwright.writers.printable import decoded

_LONGEST_STEM = 50  # characters, of up to four bytes each
LONGEST_SHEET_NAME = 31  # UTF-16 units
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


def file_stem(text: str, default: str = "table") -> str:
    """Letters, digits, dots and hyphens: no folder, device, hidden file or option on any system."""
    kept = "".join(char if _is_wordy(char) else "-" for char in text[: _LONGEST_STEM * 4])
    stem = re.sub(r"[-.]{2,}", "-", kept).strip("-.")[:_LONGEST_STEM].rstrip("-.")
    return f"_{stem}" if _DEVICE.match(stem) else stem or default


def _is_wordy(char: str) -> bool:
    is_letter = f"a{char}".isidentifier()  # also the vowel signs of Indic scripts
    return char in ".-" or (is_letter and bool(char.encode(sys.getfilesystemencoding(), "ignore")))


def source_stem(source: str) -> str:
    """What files are named after: the document's name without its folder and ending."""
    if url_scheme(source):
        url = urlsplit(source)
        name = unquote(url.path.rstrip("/").rpartition("/")[2])
        return file_stem(os.path.splitext(name)[0] or url.hostname or "")
    return file_stem(os.path.splitext(source_name(source))[0])


def source_name(source: str) -> str:
    """A URL, or a file's name without the folders of the machine that read it."""
    if url_scheme(source):
        return source
    return "" if source == "<stdin>" else decoded(os.path.basename(source))


def sheet_name(text: str, default: str) -> str:
    """What Excel accepts as the name of a sheet."""
    kept = "".join(char if char.isprintable() and char not in "[]:*?/\\" else " " for char in text)
    name = shortened(" ".join(kept.split()).strip("' "), LONGEST_SHEET_NAME).rstrip("' ")
    return name if name and name.casefold() != "history" else default


def shortened(text: str, units: int) -> str:
    return text.encode("utf-16-le", "replace")[: 2 * units].decode("utf-16-le", "ignore")


class UniqueNames:
    """Hands out each name once, whatever its letter case."""

    def __init__(self, longest: int = 255) -> None:
        self.longest = longest
        self.uses: dict[str, int] = {}

    def __call__(self, wanted: str) -> str:
        name, key = wanted, wanted.casefold()
        while name.casefold() in self.uses:
            self.uses[key] += 1
            ending = f"_{self.uses[key]}"
            name = shortened(wanted, self.longest - len(ending)) + ending
        self.uses[name.casefold()] = 1
        return name

"""Every setting of a read. The keywords of `gridwright.read` are the fields of `Options`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from gridwright.core.limits import Limits
from gridwright.errors import OptionError

CHOICES = {
    "visibility": ("visible", "all"),
    "nested": ("placeholder", "text"),
    "overlap": ("keep", "error"),
    "ragged": ("pad", "error"),
    "duplicates": ("suffix", "error", "list"),
    "browser": ("auto", "always", "never"),
    "variant": (None, "desktop", "mobile"),
}
_LEAST = {
    "header_rows": 0,
    "max_rows": 0,
    "min_rows": 0,
    "retries": 0,
    "max_pages": 1,
    "workers": 1,
}
_ELSEWHERE = {"header": "header_rows", "usecols": "keep", "nrows": "max_rows", "dtype": "types"}
_LISTS = ("names", "keep", "drop", "data_attributes")


@dataclass(frozen=True, kw_only=True)
class Options:
    # Which tables
    tables: Sequence[range] | None = None  # 1-based; given as 2, [1, 3] or "1,3-5"
    select: str | None = None  # CSS selector of tables, or of elements around them
    match: str | re.Pattern[str] | None = None  # text in the table, its caption or its heading
    pages: Sequence[range] | None = None  # pages, slides or sheets; given like `tables`
    visibility: Literal["visible", "all"] = "visible"
    sheet: str | None = None
    cell_range: str | None = None  # "B3:F20"
    password: str | None = field(default=None, repr=False)
    encoding: str | None = None  # of a text file that does not declare its own

    # The grid
    nested: Literal["placeholder", "text"] = "placeholder"
    overlap: Literal["keep", "error"] = "keep"
    ragged: Literal["pad", "error"] = "pad"
    join_pages: bool = True
    # In points for PDF and pixels for images, from the top left of the page as it is shown.
    area: tuple[float, float, float, float] | None = None  # left, top, right, bottom
    column_lines: Sequence[float] | None = None  # the boundaries between columns
    row_lines: Sequence[float] | None = None

    # Headers, rows and columns
    header_rows: int | None = None
    names: Sequence[str] | None = None
    separator: str = " / "
    duplicates: Literal["suffix", "error", "list"] = "suffix"
    tidy: bool = True
    keep: Sequence[str | int] | None = None  # names, or 1-based numbers
    drop: Sequence[str | int] | None = None
    max_rows: int | None = None
    data_only: bool = False
    long: bool = False
    role_column: bool = False
    links: bool = False
    data_attributes: Sequence[str] | None = None  # "sort" exports data-sort; "*" exports all

    # Types and checks
    locale: str | None = None
    types: Mapping[str | int, str] | Literal["text"] | None = None
    rescale: bool = False
    checks: bool = True
    rules: Sequence[Callable[[Any], Any]] = ()  # each takes the Table and returns findings

    # Scans
    ocr_model: str | None = None  # another recognition model, as an ONNX file
    table_model: bool | str = False  # Table Transformer: True downloads it, a str names its folder
    vision_url: str | None = None
    vision_model: str | None = None
    vision_key_env: str = "GRIDWRIGHT_VISION_KEY"

    # Fetching
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    timeout: float = 30.0
    retries: int = 3
    browser: Literal["auto", "always", "never"] = "auto"
    browser_path: str | None = None
    variant: Literal["desktop", "mobile"] | None = None
    wait_for: str | None = None  # a selector that appears
    wait_gone: str | None = None  # a selector that disappears
    min_rows: int | None = None
    paginate: bool = False
    next_selector: str | None = None
    scroll: bool = False
    max_pages: int = 100

    # Saved settings, as paths
    contract: str | os.PathLike[str] | None = None
    template: str | os.PathLike[str] | None = None

    # The run
    with_text: bool = False
    workers: int = 1  # processes for the pages of one document
    progress: Callable[[int, int], None] | None = None  # called with pages done, and in all
    limits: Limits = field(default_factory=Limits)

    def updated(self, **keywords: Any) -> Options:
        """These options with keywords as users write them, checked."""
        return replace(self, **{name: _checked(name, value) for name, value in keywords.items()})

    def wants_page(self, number: int) -> bool:
        return is_among(number, self.pages)


DEFAULTS = Options()
NAMES = frozenset(option.name for option in fields(Options))


def is_among(number: int, ranges: Sequence[range] | None) -> bool:
    return ranges is None or any(number in part for part in ranges)


def _checked(name: str, value: Any) -> Any:
    if name not in NAMES:
        raise OptionError(f"unknown option {name!r}{suggestion(_ELSEWHERE.get(name, name), NAMES)}")
    if name in CHOICES and value not in CHOICES[name]:
        allowed = ", ".join(filter(None, CHOICES[name]))
        raise OptionError(f"{name} is one of {allowed}, not {value!r}")
    if value is None:
        return getattr(DEFAULTS, name)
    if name in _LEAST and not (isinstance(value, int) and value >= _LEAST[name]):
        raise OptionError(f"{name} is a whole number from {_LEAST[name]}, not {value!r}")
    if name in ("tables", "pages"):
        return _ranges(name, value)
    if name in _LISTS:
        return (value,) if isinstance(value, str | int) else tuple(value)
    if name == "area" and not (len(value) == 4 and value[0] < value[2] and value[1] < value[3]):
        raise OptionError(f"area is left, top, right, bottom from the top left, not {value!r}")
    if name == "limits" and not isinstance(value, Limits):
        return _limits(value)
    return value


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that does not exist."""
    from difflib import get_close_matches

    return "".join(f"; did you mean {near!r}?" for near in get_close_matches(name, list(known), 1))


def _limits(raised: Mapping[str, int]) -> Limits:
    for name in raised.keys() - Limits._fields:
        raise OptionError(f"unknown limit {name!r}; the limits are {', '.join(Limits._fields)}")
    return Limits(**raised)


def _ranges(name: str, value: Any) -> tuple[range, ...]:
    if isinstance(value, str):
        value = value.split(",")
    elif isinstance(value, int | range):
        value = [value]
    return tuple(_range(name, part) for part in value)


def _range(name: str, part: Any) -> range:
    if not isinstance(part, range):
        numbers = re.fullmatch(r"\s*(\d{1,9})\s*(?:(-)\s*(\d{1,9})?\s*)?", str(part))
        if numbers:
            first, dash, last = numbers.groups()
            part = range(int(first), int(last or (2**31 if dash else first)) + 1)
    if not isinstance(part, range) or not part or part.start < 1:
        raise OptionError(f"{name} are numbered from 1, as in 2 or 1,3-5 or 4-; not {part!r}")
    return part

"""The cells of an XLSX worksheet.

Nearly every program writes cells in one plain form, which a regular expression takes apart several
times faster than a tree can be walked. Any other sheet goes through the XML parser.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from html import unescape
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from gridwright.readers.office.package import Element, count, is_true, local_name, parse_xml
from gridwright.readers.office.runs import shown
from gridwright.readers.sheets.area import Area, cell_name, column_number
from gridwright.readers.sheets.sheet import Array, Entries, Kind

_CHUNK = 1 << 18  # bytes
_BODY = re.compile(rb"<((?:\w+:)?)sheetData>")
_NOT_UTF8 = re.compile(rb"\W*xml[^>]*encoding=.(?!utf-8)", re.I)
_CELL = (
    r'<~c r="([A-Z]{1,3}+)[0-9]++"([^>/]*+)(?:/>|>(<~f[^>]*+>(?:(?<=/>)|[^<]*+</~f>))?'
    r'(?:(?:<~v>|<~is><~t(?: xml:space="preserve")?>)([^<]*+)</~(?:v|t></~is)>|<~v ?/>)?</~c>)'
)
_ROW = r'<~row r="([0-9]{1,9})"[^>]*+>\s*+\0'
_HIDDEN_ROW = r"""<~row\s[^>]*?\b(?:hidden\s*=\s*["'](?:1|true)|ht="0")[^>]*>"""
_ATTRIBUTE = re.compile(r"""(?<!\S)(\w+)\s*=\s*["']([^"']*)""")
_ESCAPED = re.compile(r"_x([0-9A-Ca-cE-Fe-f][0-9A-Fa-f]{3})_")
_TYPES = ("n", "s", "b", "e", "d", "str", "inlineStr")
_NUMBER, _SHARED, _BOOLEAN, _ERROR, _DATE, _RESULT, _INLINE = range(7)
_KINDS = np.array([Kind.NUMBER, Kind.TEXT, Kind.BOOLEAN, Kind.ERROR, Kind.NUMBER, 1, 1], np.uint8)


class _Tokens(NamedTuple):
    """The parts of many cells, as they are written."""

    letters: Sequence[str]
    rows: Array
    attributes: Sequence[str]
    formulas: Sequence[str | None]
    contents: Sequence[str | None]
    is_markup: bool  # the contents still hold character references


class _NotPlainError(Exception):
    pass


def read_cells(
    data: bytes, strings: Array, *, is_stale: bool, from_1904: bool
) -> tuple[Entries, list[int], Element]:
    """The cells, the hidden rows, and the worksheet's tree for everything else."""
    hidden: list[int] = []
    try:
        root, chunks = _plain(data, hidden)
        parts = [_Batch(tokens, strings, from_1904) for tokens in chunks]
    except _NotPlainError:
        root, hidden = parse_xml(data), []
        parts = [_Batch(_walked(root, hidden), strings, from_1904)]
    # Libraries that cannot calculate store 0 for every formula, and ask for a recalculation.
    if is_stale and all(part.has_only_zero_results for part in parts):
        for part in parts:
            part.mark_uncomputed(part.is_formula)
    return (
        Entries(*map(np.concatenate, zip(*(p.entries for p in parts), strict=True))),
        hidden,
        root,
    )


def _plain(data: bytes, hidden: list[int]) -> tuple[Element, Iterator[_Tokens]]:
    body = _BODY.search(data)
    end = data.rfind(b"</%bsheetData>" % body[1]) if body else -1
    if not body or end <= body.end() or _NOT_UTF8.match(data):
        raise _NotPlainError
    root = parse_xml(data[: body.end()] + data[end:])
    return root, _chunks(data, body.end(), end, body[1].decode(), hidden)


def _chunks(data: bytes, start: int, end: int, prefix: str, hidden: list[int]) -> Iterator[_Tokens]:
    patterns = (re.compile(each.replace("~", prefix)) for each in (_CELL, _ROW, _HIDDEN_ROW))
    cell, row_start, hidden_row = patterns
    other = re.compile(rf"<(?!/?{prefix}row[\s>/])")
    while start < end:
        stop = data.find(b"<%brow" % prefix.encode(), start + _CHUNK, end)
        text, start = data[start : end if stop < 0 else stop].decode(), end if stop < 0 else stop
        parts = cell.split(text)
        between = parts[::5]
        rest = "".join(between)
        if other.search(rest):
            raise _NotPlainError
        if "hidden" in rest or 'ht="0"' in rest:
            hidden += map(_row_number, hidden_row.findall(rest))
        rows = _rows(between[:-1], row_start)
        yield _Tokens(parts[1::5], rows, parts[2::5], parts[3::5], parts[4::5], True)


def _rows(before_cells: list[str], row_start: re.Pattern[str]) -> Array:
    """The number of each cell's row. Nothing at all stands between a row's cells."""
    places = list(compress(range(len(before_cells)), before_cells))
    numbers = row_start.findall("\0".join([*map(before_cells.__getitem__, places), ""]))
    if len(numbers) != len(places) or (before_cells and places[:1] != [0]):
        raise _NotPlainError
    counts = np.diff(np.array([*places, len(before_cells)]))
    return np.repeat(np.array(list(map(int, numbers)), np.int32) - 1, counts)


def _row_number(tag: str) -> int:
    if number := dict(_ATTRIBUTE.findall(tag)).get("r"):
        return int(number) - 1
    raise _NotPlainError


def _walked(root: Element, hidden: list[int]) -> _Tokens:
    """Rows and cells that don't give their place follow the one before."""
    cells, number = [], 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        number, col = count(row.get("r"), 0) or number + 1, -1
        if is_true(row.get("hidden")) or row.get("ht") == "0":
            hidden.append(number - 1)
        for cell in row.iterfind("{*}c"):
            place = Area.parse(cell.get("r", ""))
            col = place.left if place else col + 1
            given = f'''s="{cell.get("s", "")}" t="{cell.get("t", "n")}"'''
            cells.append((cell_name(0, col)[:-1], number - 1, given, *_children(cell)))
    letters, rows, attributes, formulas, contents = list(zip(*cells, strict=True)) or [()] * 5
    return _Tokens(letters, np.array(rows, np.int32), attributes, formulas, contents, False)


def _children(cell: Element) -> tuple[str | None, str | None]:
    formula = content = None
    for child in cell:
        name = local_name(child)
        if name == "f":
            formula = f"<f>{child.text or ''}</f>"
        elif name == "is":
            content = string_of(child)
        elif name == "v" and content is None:
            content = child.text or ""
    return formula, content


def string_of(item: Element) -> str:
    """A shared or inline string, without its phonetic guide."""
    if len(item) == 1 and (only := item[0]).tag[-2:] == "}t":
        return _unescaped(only.text or "")
    texts = item.iter("{*}t")
    return "".join(_shown(text) for text in texts if local_name(text.getparent()) != "rPh")


def _shown(text: Element) -> str:
    settings = text.getparent().iterfind("{*}rPr/*")
    font = {local_name(setting): setting.get("val", "1") for setting in settings}
    return shown(
        _unescaped(text.text or ""),
        font.get("rFont", ""),
        is_raised=font.get("vertAlign") == "superscript",
        is_struck=is_true(font.get("strike")),
    )


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text)
    return text.replace("\r\n", "\n") if "\r" in text else text


class _Batch:
    """Tokens as entries, all the cells of one type at a time."""

    def __init__(self, tokens: _Tokens, strings: Array, from_1904: bool) -> None:
        contents = np.fromiter(tokens.contents, object, len(tokens.contents))
        described = _each(tokens.attributes, _style_and_type)
        styles, types = described >> 3, described & 7
        has_content = contents.astype(bool)
        texts, numbers = np.empty(len(contents), object), np.zeros(len(contents))
        texts.fill("")

        chosen = has_content & ((types == _NUMBER) | (types == _BOOLEAN))
        numbers[chosen] = _floats(contents[chosen])
        chosen = has_content & (types == _DATE)
        numbers[chosen] = [_serial(moment, from_1904) for moment in contents[chosen]]
        chosen = has_content & (types == _SHARED)
        texts[chosen] = strings[contents[chosen].astype(np.int64)]
        chosen = has_content & ((types == _ERROR) | (types >= _RESULT))
        texts[chosen] = _written(contents[chosen], tokens.is_markup)

        kinds = _KINDS[types] * has_content
        broken = ~np.isfinite(numbers)
        texts[broken], kinds[broken] = contents[broken], Kind.TEXT
        rows, cols = tokens.rows, _each(tokens.letters, column_number)
        self.entries = Entries(rows, cols, styles, kinds, texts, numbers)

        formulas = np.array(tokens.formulas if any(tokens.formulas) else (), object)
        self.formulas = formulas if len(formulas) else None
        self.is_formula = formulas.astype(bool) if len(formulas) else np.zeros(len(kinds), bool)
        self.has_only_zero_results = bool((contents[self.is_formula & has_content] == "0").all())
        self.mark_uncomputed(self.is_formula & ~has_content & (types != _RESULT))

    def mark_uncomputed(self, chosen: Array) -> None:
        if self.formulas is not None:
            self.entries.kinds[chosen] = Kind.UNCOMPUTED
            self.entries.texts[chosen] = list(map(_formula_text, self.formulas[chosen]))


def _each(keys: Sequence[str], convert: Callable[[str], int]) -> Array:
    """Convert each distinct key once."""
    return np.fromiter(map(_Converted(convert).__getitem__, keys), np.int32, len(keys))


class _Converted(dict[str, int]):
    def __init__(self, convert: Callable[[str], int]) -> None:
        self.convert = convert

    def __missing__(self, key: str) -> int:
        return self.setdefault(key, self.convert(key))


def _style_and_type(attributes: str) -> int:
    given = dict(_ATTRIBUTE.findall(attributes))
    kind = given.get("t", "n")
    return count(given.get("s"), 0) << 3 | (_TYPES.index(kind) if kind in _TYPES else _INLINE)


def _floats(contents: Array) -> Any:
    try:
        return contents.astype(float)
    except ValueError:
        return [_float(content) for content in contents]


def _float(content: str) -> float:
    """Some exporters leave out the type of a text, or spell out a truth value."""
    try:
        return float({"true": "1", "false": "0"}.get(content, content))
    except ValueError:
        return np.nan


def _serial(moment: str, from_1904: bool) -> float:
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
    if moment[2:3] == ":" or moment[0] == "T":
        moment = f"{epoch.date()}T{moment.lstrip('T')}"
    return (datetime.fromisoformat(moment).replace(tzinfo=None) - epoch) / timedelta(days=1)


def _written(contents: Array, is_markup: bool) -> Any:
    if not is_markup or not re.search("&|_x|\r", "".join(contents)):
        return contents
    return [_unescaped(unescape(content)) for content in contents]


def _formula_text(markup: str) -> str:
    return "=" + (unescape(markup.partition(">")[2].rpartition("</")[0]) or "…")

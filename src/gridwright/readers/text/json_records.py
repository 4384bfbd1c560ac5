"""JSON arrays of records, as the endpoints behind web tables send them.

Nested objects become header paths. Each array of records in an envelope is a table.
A number with a fraction or an exponent is held as the `bytes` of its digits, so that none is lost.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, repeat
from types import NoneType
from typing import Any

from gridwright.core.content import Content, has_half_pair, well_formed
from gridwright.core.grid import PLAIN, Cells, Evidence, Grid, RowGroup
from gridwright.core.items import FoundTable, Item, LooseText
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.errors import FormatError
from gridwright.options import Options

Path = tuple[str, ...]
_HEADER = Evidence(header=True)
_DEEPEST_PATH = 8  # objects below this stay JSON text
_NAME_LISTS = ("columns", "column_names", "fields", "headers", "header")
_LONGEST_FLOAT = 15  # characters; with more digits, the text is the better copy
_encode = json.JSONEncoder(ensure_ascii=False).encode


def read(content: Content, options: Options) -> Iterator[Item]:
    yield from _scalars(_parsed(content), ()) if options.with_fields else ()
    yield from read_pages([content], options)


def _scalars(value: Any, path: Path) -> Iterator[LooseText]:
    """The values outside all arrays."""
    if isinstance(value, dict) and len(path) < _DEEPEST_PATH:
        for name, inner in value.items():
            yield from _scalars(inner, (*path, name))
    elif path and not isinstance(value, dict | list):
        (text,), (stored,) = _texts_and_values([value])
        yield from [LooseText(text, value=stored, label=".".join(path))] if text else ()


def read_pages(pages: Sequence[Content], options: Options) -> Iterator[FoundTable]:
    """The arrays in the same place on each page give one table."""
    arrays: dict[tuple[Path, bool], list[Any]] = {}
    for page in pages:
        for path, rows in _arrays(_parsed(page), ()):
            arrays.setdefault((path, isinstance(rows[0], dict)), []).extend(rows)
    for (path, are_records), rows in arrays.items():
        try:
            grid = (_from_records if are_records else _from_lists)(rows, options.limits)
        except RecursionError:
            raise FormatError("the JSON has a value that is nested too deeply") from None
        yield FoundTable(grid, heading=".".join(path), locator=".".join(("$", *path)))


def _parsed(content: Content) -> Any:
    text = content.text()
    decode = json.JSONDecoder(parse_float=str.encode, parse_constant=str).decode
    try:
        try:
            return decode(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return [decode(line) for line in text.split("\n") if line.strip()]  # JSON Lines
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{content.name or 'the input'} is not valid JSON: {error}") from None


def _arrays(value: Any, path: Path) -> Iterator[tuple[Path, list[Any]]]:
    if isinstance(value, dict) and len(path) < _DEEPEST_PATH:
        for name, inner in value.items():
            for where, rows in _arrays(inner, (*path, name)):
                yield where, _named(rows, value) if isinstance(inner, list) else rows
    elif isinstance(value, list):
        rows = [row for row in value if row is not None]
        kinds = set(map(type, rows))
        if kinds in ({dict}, {list}) and any(rows):
            yield path, rows
        elif dict in kinds and len(kinds) > 1:
            raise FormatError(f"the JSON array {'.'.join(('$', *path))} mixes records with values")


def _named(rows: list[Any], envelope: dict[str, Any]) -> list[Any]:
    """Arrays become records where their names stand beside them, as in `columns` and `data`."""
    for names in map(envelope.get, _NAME_LISTS) if isinstance(rows[0], list) else ():
        if not isinstance(names, list) or set(map(type, names)) != {str}:
            continue
        if set(map(len, rows)) == {len(names)} == {len(set(names))}:
            return [dict(zip(names, row, strict=True)) for row in rows]
    return rows


def _from_records(records: list[dict[str, Any]], limits: Limits) -> Grid:
    columns = _columns(records, (), limits, {})
    header = _header_rows(list(columns))
    heads = list(chain.from_iterable(header))
    start, width = len(heads), len(columns)
    texts = [text for text, _ in heads] + [""] * (len(records) * width)
    values: list[float | None] = [None] * len(texts)
    for col, column in enumerate(columns.values()):
        texts[start + col :: width], values[start + col :: width] = _texts_and_values(column)
    cells = Cells(
        texts,
        [*map(len, header), *[width] * len(records)],
        {index: span for index, (_, span) in enumerate(heads) if span != (1, 1)},
        [RowGroup("head", len(header)), RowGroup("body", len(records))],
        evidence=partial(_evidence, start),
        values=values if any(values) else None,
    )
    return place(cells, limits)


def _evidence(header_cells: int, index: int) -> Evidence:
    return _HEADER if index < header_cells else PLAIN


def _columns(
    records: Sequence[dict[str, Any]], above: Path, limits: Limits, columns: dict[Path, list[Any]]
) -> dict[Path, list[Any]]:
    for name, values in _fields(records, len(columns), limits):
        path = (*above, name)
        kinds = set(map(type, values))
        if len(path) == _DEEPEST_PATH or dict not in kinds or not any(values):
            columns[path] = values
            continue
        if kinds - {dict, NoneType}:
            columns[path] = [None if isinstance(value, dict) else value for value in values]
        if kinds != {dict}:
            values = [value if isinstance(value, dict) else {} for value in values]
        _columns(values, path, limits, columns)
    return columns


def _fields(
    records: Sequence[dict[str, Any]], columns_before: int, limits: Limits
) -> Iterator[tuple[str, list[Any]]]:
    """Each name that some record has, with its value in every record."""
    orders = dict.fromkeys(map(tuple, records))
    names = dict.fromkeys(chain.from_iterable(orders))
    limits.check("grid_slots", len(records) * (columns_before + len(names)))
    if len(orders) == 1:  # all have the same names, so none has to be looked up
        values = list(chain.from_iterable(map(dict.values, records)))
        return ((name, values[place :: len(names)]) for place, name in enumerate(names))
    limits.check("filled_slots", len(records) * len(names) - sum(map(len, records)))
    return ((name, list(map(dict.get, records, repeat(name)))) for name in names)


def _header_rows(paths: list[Path]) -> list[list[tuple[str, tuple[int, int]]]]:
    """For each level, the text and the spans of the cells that start there."""
    depth = max(map(len, paths))
    rows: list[list[tuple[str, tuple[int, int]]]] = [[] for _ in range(depth)]
    for level, row in enumerate(rows):
        marks = ((path[: level + 1], len(path) - level) for path in paths)
        for (prefix, is_leaf), run in groupby((start, left == 1) for start, left in marks):
            if len(prefix) > level:
                row.append((prefix[level], (depth - level if is_leaf else 1, len(list(run)))))
    return rows


def _from_lists(rows: list[list[Any]], limits: Limits) -> Grid:
    texts, values = _texts_and_values(list(chain.from_iterable(rows)))
    return place(Cells(texts, list(map(len, rows)), values=values), limits)


def _texts_and_values(column: list[Any]) -> tuple[list[str], list[Any]]:
    """A fraction keeps its value, so that 1.234 is never taken for a thousand."""
    kinds = set(map(type, column))
    if len(kinds) == 1:
        texts = list(map(_TEXTS[type(column[0])], column))
    else:
        texts = [_TEXTS[type(value)](value) for value in column]
    if kinds & {str, list, dict} and has_half_pair("".join(texts)):  # which JSON can spell
        texts = list(map(well_formed, texts))
    if bytes not in kinds:
        return texts, [None] * len(column)
    if kinds <= {bytes, int} and max(map(len, texts)) <= _LONGEST_FLOAT:
        return texts, list(map(float, texts))
    return texts, list(map(_stored, column, texts))


def _stored(value: Any, text: str) -> float | None:
    return float(text) if type(value) in (bytes, int) and len(text) <= _LONGEST_FLOAT else None


def _as_json(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_as_json, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_as_json(k)}: {_as_json(v)}' for k, v in value.items())}}}"
    return value.decode() if isinstance(value, bytes) else _encode(value)


_TEXTS: dict[type, Callable[[Any], str]] = {
    str: str.strip,
    int: repr,
    bytes: bytes.decode,
    bool: ("false", "true").__getitem__,
    NoneType: lambda _: "",
    list: _as_json,
    dict: _as_json,
}

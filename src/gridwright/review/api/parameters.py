"""What a query and a JSON body may say. Nothing names a file, an endpoint or a limit."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from gridwright.errors import OptionError, suggestion

_T = TypeVar("_T")
Test = Callable[[Any], bool]

_SWITCH = {"true": True, "1": True, "": True, "false": False, "0": False}


def _each(value: _T, names: str) -> dict[str, _T]:
    return dict.fromkeys(names.split(), value)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**31


def _is_place(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e9


def _list_of(test: Test, sizes: Collection[int] = range(2**31)) -> Test:
    return lambda value: isinstance(value, list) and len(value) in sizes and all(map(test, value))


def _are_aliases(value: Any) -> bool:
    return isinstance(value, dict) and all(map(_is_text, value.values()))


_SOME = range(1, 2**31)
_FIELDS: dict[str, tuple[Test, str]] = {
    **_each((_is_text, "text"), "edit text locale key label"),
    **_each((_is_count, "a whole number from 0"), "count first last row page snapshot"),
    **_each((_list_of(_is_count, [2]), "[row, column]"), "cell from to"),
    **_each((_list_of(_is_place), "a list of numbers"), "column_lines row_lines"),
    "area": (_list_of(_is_place, [4]), "[left, top, right, bottom]"),
    "texts": (_list_of(_list_of(_is_text, _SOME), _SOME), "rows of texts"),
    "held": (_list_of(_is_count), "a list of snapshots"),
    "aliases": (_are_aliases, "the new label of each renamed column, by its key"),
}


def checked_field(name: str, value: Any) -> Any:
    is_valid, expected = _FIELDS[name]
    if not is_valid(value):
        raise OptionError(f"{name}: expected {expected}, not {value!r:.80}")
    return value


def _count(text: str) -> Any:
    return checked_field("count", int(text))


def _numbers(text: str) -> Any:
    return checked_field("row_lines", [float(number) for number in text.split(",") if number])


def _switch(text: str) -> bool:
    return _SWITCH[text.lower()]


def _names(texts: list[str]) -> list[str]:
    return [name.strip() for name in ",".join(texts).split(",") if name.strip()]


def _types(texts: list[str]) -> Any:
    return "text" if texts == ["text"] else dict(text.rsplit("=", 1) for text in texts)


READING: dict[str, Callable[[Any], Any]] = {
    **_each(str, "tables select match kind pages visibility sheet cell_range encoding nested"),
    **_each(str, "delimiter overlap ragged separator duplicates locale ocr_language"),
    **_each(_count, "header_rows max_rows"),
    **_each(_switch, "join_pages tidy data_only long periods role_column links rescale"),
    **_each(_switch, "checks with_text"),
    **_each(_numbers, "area column_lines row_lines"),
    **_each(list, "names keep drop data_attributes"),
    "types": _types,
}
WRITING: dict[str, Callable[[Any], Any]] = {
    **_each(str, "fill style chunk_markup"),
    **_each(_switch, "typed guard bom"),
    "chunk_size": _count,
}
_OWN: dict[str, Callable[[Any], Any]] = {
    **_each(str, "name to"),
    **_each(_count, "after row page snapshot"),
    **_each(_switch, "zip accept"),
    "fields": _names,
}
_REPEATABLE = (list, _names, _types)  # these take every text that a name was given


def parsed_parameter(name: str, texts: list[str], allowed: Collection[str]) -> Any:
    if name not in allowed:
        raise OptionError(f"this request takes no parameter {name!r}{suggestion(name, allowed)}")
    parse = (READING | WRITING | _OWN)[name]
    try:
        return parse(texts if parse in _REPEATABLE else texts[-1])
    except (ValueError, KeyError):
        raise OptionError(f"{texts[-1][:80]!r} is no value for {name}") from None

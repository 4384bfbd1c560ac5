"""What a JSON or TOML file holds, checked against the annotations of our own types.

Such a file may have been edited by hand. Each check raises ValueError with what it expected.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from math import inf
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from gridwright.errors import suggestion

Check = Callable[[Any], Any]
Signed = Annotated[int, "may be below 0"]  # a plain int is a count

_NOUNS = {str: "a string", bool: "true or false", dict: "named fields"}
_NOUNS[list] = "a list in square brackets"


@cache
def check_for(hint: Any) -> Check:
    """Takes a value as the file has it, and gives it in this type."""
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):  # None stands for a field that is left out
        return check_for(inner[0])
    if kind is Literal:
        return _accepting(inner.__contains__, " or ".join(map(repr, inner)))
    if kind is Sequence or ... in inner:
        check = check_for(inner[0])
        return lambda values: tuple(map(check, check_for(list)(values)))
    if kind is tuple:
        return lambda values: tuple(_each_of(inner, values))
    if hint == Signed:
        return _accepting(lambda value: type(value) is int, "a whole number")
    if kind in (int, float):
        return _count if kind is int else _accepting(_is_number, "a number")
    if kind in _NOUNS:
        return _accepting(lambda value: type(value) is kind, _NOUNS[kind])
    hints = hints_of(kind)  # a named tuple, with or without its names
    return lambda data: (
        kind(*_each_of(hints.values(), data))
        if isinstance(data, list)
        else kind(**known_fields(data, hints))
    )


def hints_of(kind: type, *names: str) -> dict[str, Any]:
    """Of these fields, or of all."""
    hints = get_type_hints(kind, include_extras=True)
    return {name: hints[name] for name in names or hints}


def known_fields(data: Any, hints: Mapping[str, Any]) -> dict[str, Any]:
    """Those that have a hint and a value. Others are passed over."""
    fields = {}
    for name, value in check_for(dict)(data).items():
        try:
            if name in hints and value is not None:
                fields[name] = check_for(hints[name])(value)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    return fields


def all_fields(data: Any, hints: Mapping[str, Any]) -> dict[str, Any]:
    """For a file that people write, in which an unknown name is a slip."""
    for name in check_for(dict)(data).keys() - hints.keys():
        raise ValueError(f"unknown field {name!r}{suggestion(name, hints)}")
    return known_fields(data, hints)


def _accepting(is_right: Callable[[Any], bool], wanted: str) -> Check:
    def check(value: Any) -> Any:
        if not is_right(value):
            raise _refusal(value, wanted)
        return value

    return check


def _refusal(value: Any, wanted: str) -> ValueError:
    return ValueError(f"expected {wanted}, not {value!r:.40}")


def _each_of(hints: Collection[Any], values: Any) -> list[Any]:
    if type(values) is not list or len(values) != len(hints):
        raise _refusal(values, f"a list of {len(hints)}")
    return [check_for(hint)(value) for hint, value in zip(hints, values, strict=True)]


def _count(value: Any) -> int:
    if type(value) not in (int, float) or not 0 <= value < 2**31 or value % 1:
        raise _refusal(value, "a whole number from 0")
    return int(value)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < (2**63 if type(value) is int else inf)

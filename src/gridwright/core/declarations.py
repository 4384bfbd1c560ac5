"""How an option is declared, and the one check of the values that users give."""

import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import field, fields, replace
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Self, Union, get_args, get_origin, get_type_hints

from gridwright.errors import OptionError, suggestion

# NumPy's numbers are no int or float, and are as good.
_NUMBERS: dict[object, type] = {int: numbers.Integral, float: numbers.Real}
_NOUNS: dict[object, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
}


class Declaration(NamedTuple):
    """What the library, the commands and the manual know of one option."""

    name: str
    default: Any
    accepts: Any  # the type of what users may give
    help: str
    metavar: str = ""  # names the flag's value; a switch and a choice have none
    section: str = ""  # of the help; an option in none has no flag
    flag: str = ""  # its spellings, where they are not --name, or --no-name to turn it off
    least: float | None = None
    parse: Callable[[Any], Any] | None = None  # its argument's type is what users may give
    secret: bool = False
    formats: str = ""  # the readers that it applies to, or "url"; all if empty
    selects: bool = False  # whether it chooses among a document's tables

    def checked(self, value: Any) -> Any:
        """The value as the source uses it. None stands for the default."""
        if value is None:
            return self.default
        if isinstance(value, Iterator):
            value = list(value)
        try:
            if not _conforms(value, self.accepts):
                raise ValueError(_described(self.accepts))
            if self.least is not None and not value >= self.least:
                raise ValueError(f"{_described(self.accepts)} from {self.least}")
            return self.parse(value) if self.parse else value
        except OptionError:
            raise
        except ValueError as expected:
            given = "" if self.secret else f", not {value!r}"
            raise OptionError(f"{self.name} takes {expected}{given}") from None

    @property
    def choices(self) -> tuple[str, ...]:
        first, *others = _alternatives(self.accepts)
        return get_args(first) if get_origin(first) is Literal and not others else ()


def option(default: Any, help: str, metavar: str = "", **details: Any) -> Any:
    """A field of a `Declared` dataclass. The details are those of `Declaration`."""
    metadata = {"default": default, "help": help, "metavar": metavar, **details}
    is_shown = not details.get("secret")
    if isinstance(default, dict):
        return field(default_factory=dict, repr=is_shown, metadata=metadata)
    return field(default=default, repr=is_shown, metadata=metadata)


class Declared:
    """The base of a frozen dataclass whose fields are each an `option`."""

    @classmethod
    @cache
    def declarations(cls: Any) -> dict[str, Declaration]:
        types = get_type_hints(cls)
        for each in fields(cls):
            if parse := each.metadata.get("parse"):
                types[each.name] = get_type_hints(parse)["given"]
        return {
            each.name: Declaration(each.name, accepts=types[each.name], **each.metadata)
            for each in fields(cls)
        }

    def updated(self, **keywords: Any) -> Self:
        """A copy with keywords as users write them, checked."""
        if not keywords:
            return self
        declared = self.declarations()
        for name in keywords.keys() - declared.keys():
            raise OptionError(f"unknown option {name!r}{self._advice(name)}")
        checked = {name: declared[name].checked(value) for name, value in keywords.items()}
        return replace(self, **checked)  # type: ignore[type-var]

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((it, getattr(self, it.name)) for it in self.declarations().values())
        return {it.name: value for it, value in values if value != it.default}

    def _advice(self, unknown: str) -> str:
        return suggestion(unknown, self.declarations())


def _alternatives(hint: Any) -> list[Any]:
    members = get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]
    return [member for member in members if member is not NoneType]


def _conforms(value: Any, hint: Any) -> bool:
    return any(_is_a(value, member) for member in _alternatives(hint))


def _is_a(value: Any, hint: Any) -> bool:
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind is Any:
        return True
    if kind is Literal:
        return isinstance(value, str) and value in inner
    if kind in _NUMBERS:
        return isinstance(value, _NUMBERS[kind]) and not isinstance(value, bool)
    if not isinstance(value, kind):
        return False
    if kind is Mapping:
        return all(_conforms(k, inner[0]) and _conforms(v, inner[1]) for k, v in value.items())
    if kind is Iterable:
        return not isinstance(value, str | bytes) and all(_conforms(v, inner[0]) for v in value)
    return True


def _described(hint: Any) -> str:
    return " or ".join(map(_noun, _alternatives(hint)))


def _noun(hint: Any) -> str:
    kind, inner = get_origin(hint) or hint, get_args(hint)
    if kind is Literal:
        return f"one of {', '.join(inner)}" if inner[1:] else repr(inner[0])
    if kind is Mapping:
        return f"a dict (each value {_described(inner[1])})"
    if kind is Iterable:
        return f"a list (each item {_described(inner[0])})"
    return _NOUNS.get(kind) or f"a {kind.__name__}"

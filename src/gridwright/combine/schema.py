"""What users give as a schema, as a contract."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from gridwright.contracts.contract import ANY, Contract, ContractColumn, ContractError
from gridwright.contracts.drift.events import Action
from gridwright.contracts.file import load, validated
from gridwright.errors import OptionError
from gridwright.options import FilePath

SchemaLike = FilePath | Contract | type | Mapping[str, Any] | Iterable[str]

# A bool is an int, and a datetime a date.
_TYPES = {bool: "boolean", int: "integer", float: "decimal", Decimal: "decimal", str: "text"}
_TYPES |= {datetime: "datetime", date: "date", time: "time"}
_EXACT_TYPES: dict[str, Action] = {"type_widened": "quarantine"}


class Schema(NamedTuple):
    contract: Contract
    floats: tuple[str, ...] = ()  # the columns whose records hold floats
    is_built_in: bool = False


class _Attribute(NamedTuple):
    name: str
    hint: Any = Any
    has_default: bool = False
    aliases: tuple[str, ...] = ()


def schema_of(given: SchemaLike) -> Schema:
    if isinstance(given, str | os.PathLike):
        return Schema(_plain(load(given)))
    if isinstance(given, Contract):
        return Schema(validated(given))
    attributes = list(_attributes(given))
    try:
        contract = validated(Contract(tuple(map(_column, attributes)), actions=_EXACT_TYPES))
    except ContractError as error:
        raise OptionError(f"the schema is not valid: {error}") from None
    return Schema(contract, tuple(it.name for it in attributes if _members(it.hint) == [float]))


def _plain(contract: Contract) -> Contract:
    return contract._replace(actions=dict(contract.actions))  # which can be sent to workers


def _attributes(given: Any) -> Iterator[_Attribute]:
    if isinstance(given, type) and hasattr(given, "model_fields"):  # Pydantic's, never imported
        for name, field in given.model_fields.items():
            choices = getattr(field.validation_alias, "choices", [field.validation_alias])
            aliases = [it for it in (field.alias, *choices, field.title) if isinstance(it, str)]
            yield _Attribute(name, field.annotation, not field.is_required(), tuple(aliases))
    elif isinstance(given, type) and dataclasses.is_dataclass(given):
        hints = _hints(given)
        for it in dataclasses.fields(given):
            is_required = it.default is it.default_factory is dataclasses.MISSING
            yield _Attribute(it.name, hints[it.name], not is_required)
    elif isinstance(given, type):  # a named tuple or a typed dict
        yield from (_Attribute(name, hint) for name, hint in _hints(given).items())
    elif isinstance(given, Mapping):
        yield from (_Attribute(str(name), hint) for name, hint in given.items())
    elif isinstance(given, Iterable):
        yield from (_Attribute(str(name)) for name in given)
    else:
        raise OptionError("a schema is column names, a dataclass, a Pydantic model or a contract")


def _hints(model: type) -> dict[str, Any]:
    try:
        return get_type_hints(model, localns={kind.__name__: kind for kind in _TYPES})
    except NameError as error:
        raise OptionError(f"the types of {model.__name__} cannot be read: {error}") from None


def _column(attribute: _Attribute) -> ContractColumn:
    name, hint, has_default, aliases = attribute
    optional = has_default or NoneType in get_args(hint)
    aliases = tuple(dict.fromkeys(aliases))
    return ContractColumn(name, name, (name,), aliases, _type(name, hint), optional=optional)


def _members(hint: Any) -> list[Any]:
    """The types that a hint allows, other than None."""
    if get_origin(hint) is Literal:
        return list({type(choice) for choice in get_args(hint)})
    if get_origin(hint) in (Union, UnionType):
        return [each for it in get_args(hint) if it is not NoneType for each in _members(it)]
    return _members(hint.__origin__) if hasattr(hint, "__metadata__") else [hint]


def _type(name: str, hint: Any) -> str:
    if isinstance(hint, str):
        return hint
    members = _members(hint)
    if members[1:] or members == [Any]:
        return ANY
    if isinstance(members[0], type) and (found := type_name(members[0])):
        return found
    kinds = ", ".join(kind.__name__ for kind in _TYPES)
    raise OptionError(f"the schema's {name!r} is a {hint}, and a column holds one of {kinds}")


def type_name(kind: type) -> str:
    """The type of a column with such values; empty where there is none."""
    return next((name for each, name in _TYPES.items() if issubclass(kind, each)), "")

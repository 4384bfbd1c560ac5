"""A contract as TOML, to read, to edit and to keep in version control."""

import json
import os
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, get_args

from gridwright.contracts.contract import ANY, Contract, ContractColumn, ContractError, Hold
from gridwright.contracts.drift.events import ALWAYS_QUARANTINED, DEFAULT_ACTIONS, Action
from gridwright.contracts.labels import identity, label_of, path_identity
from gridwright.core.plain_data import all_fields, hints_of
from gridwright.errors import suggestion
from gridwright.interpret.types import ColumnType

FORMAT, VERSION = "gridwright.contract", 1
# The fields of each section, and their types.
_DOCUMENT = {"format": str, "version": int, "table": dict, "column": list, "events": dict}
_TABLE = {k: v for k, v in hints_of(Contract).items() if k not in ("columns", "actions")}
_COLUMN = hints_of(ContractColumn)


def to_toml(contract: Contract) -> str:
    return "\n".join(_lines(contract)) + "\n"


def _lines(contract: Contract) -> Iterator[str]:
    yield f"# The fingerprint of this schema, when it was written: {contract.fingerprint}"
    yield from (f'format = "{FORMAT}"', f"version = {VERSION}", "", "[table]")
    yield from (_assignment(name, getattr(contract, name)) for name in _TABLE)
    for column in contract.columns:
        yield from ("", "[[column]]")
        fields = (name for name in _COLUMN if getattr(column, name) or name == "aliases")
        yield from (_assignment(name, getattr(column, name)) for name in fields)
    yield from ("", '# What each event does, "accept" or "quarantine". Comments show the defaults.')
    yield "[events]"
    for name in (name for name in DEFAULT_ACTIONS if name not in ALWAYS_QUARANTINED):
        yield ("" if name in contract.actions else "# ") + _assignment(name, contract.action(name))


def _assignment(name: str, value: Any) -> str:
    """JSON's strings, numbers and arrays are TOML's too, but for one control character."""
    return f"{name} = " + json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def load(path: str | os.PathLike[str]) -> Contract:
    try:
        return from_toml(Path(path).expanduser().read_text("utf-8-sig"))
    except OSError as error:
        raise ContractError(f"cannot read {path}: {error.strerror}") from error
    except (ContractError, UnicodeError) as error:
        raise ContractError(f"{path}: {error}") from None


@lru_cache(maxsize=1024)
def from_toml(text: str) -> Contract:
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ContractError(f"a contract is TOML, and this is not: {error}") from None
    if data.get("format") != FORMAT:
        raise ContractError(f'a contract starts with format = "{FORMAT}"')
    if data.get("version") != VERSION:
        raise ContractError(
            f"the contract has version {data.get('version')}, and this gridwright reads version "
            f"{VERSION}; upgrade gridwright"
        )
    data = _fields(data, _DOCUMENT)
    contract = Contract(
        columns=tuple(map(_column, data.get("column", ()))),
        actions=MappingProxyType(data.get("events", {})),
        **_fields(data.get("table", {}), _TABLE),
    )
    return validated(contract)


def _column(data: dict[str, Any]) -> ContractColumn:
    fields = _fields(data, _COLUMN)
    if "key" not in fields:
        raise ContractError("each column needs a key")
    fields.setdefault("name", label_of(fields.get("path", ())) or fields["key"])
    return ContractColumn(**fields)


def _fields(data: Any, hints: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return all_fields(data, hints)
    except ValueError as error:
        raise ContractError(str(error)) from None


def validated(contract: Contract) -> Contract:
    if not contract.columns:
        raise ContractError("a contract needs at least one [[column]]")
    _check_choice("hold", contract.hold, get_args(Hold))
    for column in contract.columns:
        _check_choice(f"the type of {column.key}", column.type, (*get_args(ColumnType), ANY))
    for name, action in contract.actions.items():
        if name not in DEFAULT_ACTIONS:
            raise ContractError(f"unknown event {name!r}{suggestion(name, DEFAULT_ACTIONS)}")
        _check_choice(
            name, action, ("quarantine",) if name in ALWAYS_QUARANTINED else get_args(Action)
        )
    for key in set(contract.row_key) - {column.key for column in contract.columns}:
        raise ContractError(f"row_key has {key!r}, which is the key of no column")
    _check_distinct(contract)
    return contract


def _check_choice(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ContractError(f"{name} is one of {', '.join(choices)}, not {value!r}")


def _check_distinct(contract: Contract) -> None:
    for field in ("key", "name"):
        value, count = Counter(getattr(c, field) for c in contract.columns).most_common(1)[0]
        if count > 1:
            raise ContractError(f"{count} columns have the {field} {value!r}")
    owners = {path_identity(column.path): column.key for column in contract.columns}
    for column in contract.columns:
        for alias in column.aliases:
            if owners.setdefault(identity(alias), column.key) != column.key:
                raise ContractError(f"the alias {alias!r} already means {owners[identity(alias)]}")

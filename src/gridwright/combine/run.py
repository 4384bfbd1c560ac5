"""One run: read the inputs, plan the columns, stack the parts, and make the table."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from gridwright.batch.job import Job, checked
from gridwright.batch.listing import resolved
from gridwright.combine import kinds
from gridwright.combine.columns import ResultColumns
from gridwright.combine.gather import Gathered
from gridwright.combine.inputs import InputReader, Where
from gridwright.combine.parts import Wanted
from gridwright.combine.plan import Plan
from gridwright.combine.reading import Readings
from gridwright.combine.result import CombinedTable
from gridwright.combine.schema import Schema, SchemaLike, schema_of
from gridwright.combine.spool import Spool
from gridwright.contracts.file import to_toml
from gridwright.core.files import replacing
from gridwright.errors import OptionError, WriteError
from gridwright.options import DEFAULTS, LIST_KINDS, FilePath, Options

_OF_RESULT = ("keep", "drop", "max_rows")  # the options that apply to it, and not to each table
_LIMITS = ("time_limit", "memory_limit")
_PLACE = ("source", "page", "title", "section")


class Request(NamedTuple):
    schema: SchemaLike | None
    fields: str | Iterable[str]
    accept: bool
    save_contract: FilePath | None
    doubt_column: bool
    scheduler: Any
    time_limit: float | None
    memory_limit: int | None
    head_start: float = 0.0
    output: str | None = None  # which may lie among the inputs, from an earlier run


def run(inputs: Any, request: Request, keywords: Mapping[str, Any]) -> CombinedTable:
    options = DEFAULTS.updated(**keywords)
    wanted = _wanted(request, options, keywords.get("data_only", not options.role_column))
    spool = _read(inputs, request, wanted, options, keywords.get("workers"))
    plan = Plan(spool, wanted.schema, accept=request.accept, separator=options.separator)
    gathered = Gathered(plan, spool, wanted)
    result = ResultColumns(gathered, wanted)
    columns = result.all(doubt_column=request.doubt_column)
    if request.save_contract:
        with replacing(Path(request.save_contract).expanduser()) as draft:
            draft.write_text(to_toml(result.contract(columns)), "utf-8", "backslashreplace")
    of_result = {name: getattr(options, name) for name in (*_OF_RESULT, "limits")}
    return CombinedTable.of(gathered, columns, DEFAULTS.updated(**of_result))


def _wanted(request: Request, options: Options, data_only: bool) -> Wanted:
    fields = asked = _field_names(request.fields or ())
    schema = None if request.schema is None else _optional(schema_of(request.schema), fields)
    if options.kind in LIST_KINDS and not (schema or options.long):
        schema, fields = kinds.built_in(options.kind), asked or kinds.FIELDS[options.kind]
    types = options.types if isinstance(options.types, Mapping) else {}
    return Wanted(schema, fields, bool(asked), types, data_only, options.role_column, options.kind)


def _read(
    inputs: Any, request: Request, wanted: Wanted, options: Options, workers: int | None
) -> Spool:
    of_tables = options.updated(
        **dict.fromkeys(_OF_RESULT),
        types=None if wanted.types else options.types,
        data_only=False,
        role_column=False,
        with_fields=wanted.needs_fields,
    )
    limits = {it: limit for it in _LIMITS if (limit := getattr(request, it)) is not None}
    job = checked(Job(of_tables, partial(Readings, wanted), **limits))
    given = InputReader(wanted, job, _contract_files(request), request.output)
    given.add(inputs)
    given.read(Where(workers, request.scheduler, bool(limits), request.head_start))
    return given.spool


def _field_names(given: Any) -> Sequence[str]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names):
        raise OptionError(f"fields are names or labels, not {given!r}")
    return names


def _optional(schema: Schema, fields: Sequence[str]) -> Schema:
    """No table need have a column that the run itself can fill."""
    columns = (
        column._replace(optional=True) if column.key in (*_PLACE, *fields) else column
        for column in schema.contract.columns
    )
    return schema._replace(contract=schema.contract._replace(columns=tuple(columns)))


def _contract_files(request: Request) -> set[str]:
    """Those that the run reads and writes. One that someone may have edited is never replaced."""
    given = (request.schema, request.save_contract)
    used, saved = (
        resolved(os.fspath(it)) if isinstance(it, str | os.PathLike) else "" for it in given
    )
    if saved != used and os.path.isfile(saved):
        raise WriteError(f"{request.save_contract} exists; give it as the schema too, or remove it")
    if request.output and resolved(request.output) in (used, saved):
        raise WriteError(f"{request.output} is the contract; write to another file")
    return {used, saved}

"""One run: read the inputs, plan the columns, stack the parts, and make the table."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from gridwright.batch.inputs.listing import resolved
from gridwright.batch.job import Job, checked
from gridwright.combine import kinds
from gridwright.combine.columns import ResultColumns
from gridwright.combine.gather import Gathered
from gridwright.combine.inputs import Inputs, Where
from gridwright.combine.parts import Readings, Wanted
from gridwright.combine.plan import Plan
from gridwright.combine.result import CombinedTable
from gridwright.combine.schema import Schema, SchemaLike, schema_of
from gridwright.contracts.apply import records_view
from gridwright.contracts.contract import Contract
from gridwright.contracts.file import to_toml
from gridwright.contracts.keyed_records import KeyedRecords
from gridwright.core.files import replacing
from gridwright.errors import WriteError
from gridwright.options import DEFAULTS, FilePath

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
    fields = [request.fields] if isinstance(request.fields, str) else list(request.fields)
    schema = None if request.schema is None else _optional(schema_of(request.schema), fields)
    asked_for, is_listed = set(fields), options.kind in kinds.FIELDS
    if options.kind and is_listed and not (schema or options.long):
        schema = Schema(kinds.built_in(options.kind), is_built_in=True)
        fields = fields or list(kinds.FIELDS[options.kind])
    settings = _contract_files(request)
    types = options.types if isinstance(options.types, Mapping) else {}
    data_only = keywords.get("data_only", not options.role_column)
    wanted = Wanted(schema, fields, types, data_only, options.kind)
    of_tables = options.updated(**dict.fromkeys([*_OF_RESULT, *["types"] * bool(types)]))
    of_tables = of_tables.updated(with_fields=bool(fields or is_listed))
    limits: dict[str, Any] = {
        it: getattr(request, it) for it in _LIMITS if getattr(request, it) is not None
    }
    job = checked(Job(of_tables, partial(Readings, wanted), **limits))
    where = Where(keywords.get("workers"), request.scheduler, bool(limits), request.head_start)

    given = Inputs(wanted, job, settings, request.output)
    given.add(inputs)
    given.read(where)
    spool = given.spool
    readings = (reading for _, reading in spool.readings())
    plan = Plan(readings, schema, accept=request.accept, separator=options.separator)
    gathered = Gathered(plan, spool, options.kind)
    result = ResultColumns(gathered, {name: name in asked_for for name in fields})
    columns = result.all(doubt_column=request.doubt_column)
    findings = gathered.report.findings([column.key for column, _ in columns])
    if request.save_contract:
        with replacing(Path(request.save_contract).expanduser()) as draft:
            draft.write_text(to_toml(result.contract(columns)), "utf-8", "backslashreplace")

    contract = Contract(tuple(column for column, _ in columns))
    typed = {column.key: own for column, own in columns}
    records = KeyedRecords(typed, range(gathered.report.starts[-1]))
    of_result = DEFAULTS.updated(
        **{name: getattr(options, name) for name in (*_OF_RESULT, "limits")}
    )
    view = records_view(contract, records, of_result, findings)
    table = CombinedTable(view.found, view.options)
    table._view, table._own_findings, table._inputs = view, findings, spool
    table.proposals, table._floats = list(gathered.proposals), schema.floats if schema else ()
    table.tables_stacked, table.documents_stacked = (
        gathered.report.parts,
        gathered.documents,
    )
    return table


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

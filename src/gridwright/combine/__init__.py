"""The like tables of many documents as one table.

`inputs` has each document read, and `reading` makes `parts` of it, which wait in a `spool` on disk.
`plan` chooses the tables and matches their columns, by a `schema` or by what is alike. `gather`
puts them one below another. Each of the result's `columns` is a `stack` of values in the spool.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from gridwright.keywords import ReadOptions

if TYPE_CHECKING:
    from collections.abc import Iterable

    from gridwright.combine.inputs import Input
    from gridwright.combine.result import CombinedTable
    from gridwright.combine.schema import SchemaLike
    from gridwright.options import FilePath


def combine(
    inputs: Input | Iterable[Input],
    *,
    schema: SchemaLike | None = None,
    fields: str | Iterable[str] = (),
    accept: bool = False,
    save_contract: FilePath | None = None,
    doubt_column: bool = False,
    scheduler: Any = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    **options: Unpack[ReadOptions],
) -> CombinedTable:
    """One table of the records of many, each with its `source` and `page`.

    `inputs` are files, folders, globs, URLs, tables, documents or a batch's dataset. `schema` is a
    list of column names, a dict of names and types, a dataclass, a Pydantic model or a contract's
    path. `fields` are names or labels of the documents' fields, to put beside each row. A column
    that only resembles another is among the result's `proposals`, and joins it with `accept`.
    `workers`, `scheduler` and the limits are those of `run_batch`; the rest are those of `read`.
    """
    from gridwright.combine.run import Request, run

    request = Request(
        schema, fields, accept, save_contract, doubt_column, scheduler, time_limit, memory_limit
    )
    return run(inputs, request, options)

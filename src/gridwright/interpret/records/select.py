"""Apply the options that choose and add rows and columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial

from gridwright.errors import OptionError, suggestion
from gridwright.interpret.body.columns import Body
from gridwright.interpret.body.display_text import with_struck
from gridwright.interpret.records.flat import Column, Flat, FlatColumn, fresh_name
from gridwright.interpret.records.long_format import to_long
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.types import TypedColumn
from gridwright.interpret.view import View
from gridwright.options import Fill, Options

Roles = Callable[[], Sequence[Role]]  # they cost a run of the checks, so are asked for if needed


def flatten(view: View, roles: Roles, *, typed: bool, fill: Fill, struck: bool = False) -> Flat:
    """With `struck`, text that is struck out stays beside that which replaced it."""
    if fill not in ("repeat", "blank"):
        raise OptionError(f"fill is repeat or blank, not {fill!r}")
    options = view.options
    numbers = chosen_columns(view.body, options)
    rows = chosen_rows(view, roles)
    if options.long:
        by_number = {number: _column(view, number, typed, "repeat", struck) for number in numbers}
        flat = to_long(view, view.outline.with_roles(roles()), by_number, rows, typed)
    else:
        columns = [_column(view, number, typed, fill, struck) for number in numbers]
        if options.links or options.data_attributes:
            columns = list(_with_extras(view, numbers, columns, None if typed else ""))
        if len(rows) < len(view.body.grid_rows):
            columns = [column.take(rows) for column in columns]
        flat = Flat(columns, rows, options.duplicates == "list")
    return _with_roles(flat, roles()) if options.role_column else flat


def chosen_rows(view: View, roles: Roles) -> Sequence[int]:
    """The body rows that `data_only` and `max_rows` leave."""
    rows: Sequence[int] = range(len(view.body.grid_rows))
    if view.options.data_only:
        rows = [row for row, role in enumerate(roles()) if role == "data"]
    return rows[: view.options.max_rows]


def chosen_columns(body: Body, options: Options) -> Sequence[int]:
    """The body columns that `keep` and `drop` leave, in the order of `keep`."""
    numbers: Sequence[int] = range(len(body.columns))
    if options.keep is not None:
        numbers = list(dict.fromkeys(columns_named(options.keep, body)))
    if options.drop is not None:
        dropped = set(columns_named(options.drop, body))
        numbers = [number for number in numbers if number not in dropped]
    return numbers


def columns_named(keys: Iterable[str | int], body: Body) -> Iterator[int]:
    """A key is a column's name, the heading of a group of columns, or a number from 1."""
    names = [column.name for column in body.columns]
    for key in keys:
        if key in names:
            yield names.index(str(key))
        elif group := [n for n, column in enumerate(body.columns) if column.path[:1] == (key,)]:
            yield from group
        elif str(key).isdecimal() and 1 <= int(key) <= len(names):
            yield int(key) - 1
        else:
            hint = suggestion(str(key), names) or f"; the columns are {', '.join(map(repr, names))}"
            raise OptionError(f"there is no column {key!r}{hint}")


def _column(view: View, number: int, typed: bool, fill: Fill, struck: bool) -> FlatColumn:
    source = view.body.columns[number]
    column = Column(source.name, source.path, origin=source.origin, metadata=source.metadata)
    if typed:
        own = view.typed[number]
        column = column._replace(type=own.type, unit=own.unit, format=own.format)
        flat = FlatColumn(column, own.values, own.misfits, own.row_units)
    else:
        flat = FlatColumn(
            column, _rescaled_texts(view.typed[number]) if view.options.rescale else source.texts
        )
    if struck and view.grid.source.struck:
        texts = map(partial(with_struck, view.grid), source.cells, flat.values)
        flat = flat._replace(values=list(texts))
    if fill == "repeat" or isinstance(source.cells, range):
        return flat
    repeats = view.body.repeats(number)
    blank = None if typed else ""
    return flat._replace(
        values=[blank if row in repeats else value for row, value in enumerate(flat.values)],
        misfits={row: text for row, text in flat.misfits.items() if row not in repeats},
    )


def _rescaled_texts(typed: TypedColumn) -> Sequence[str]:
    """A value that was multiplied out is written in full, with its column's decimal mark."""
    if typed.before_rescaling is None:
        return typed.texts
    return [
        text if value == printed else f"{Decimal(value):f}".replace(".", typed.decimal_mark)
        for text, value, printed in zip(typed.texts, typed.values, typed.unscaled, strict=True)
    ]


def _with_extras(
    view: View, numbers: Sequence[int], columns: list[FlatColumn], blank: str | None
) -> Iterator[FlatColumn]:
    """After each column, those for its cells' links and `data-*` values."""
    taken = {flat.column.name for flat in columns}
    for number, flat in zip(numbers, columns, strict=True):
        yield flat
        extras = [_extras(view, cell) for cell in view.body.columns[number].cells]
        for key in dict.fromkeys(key for extra in extras for key in extra):
            name = fresh_name(f"{flat.column.name}{view.options.separator}{key}", taken)
            values = [extra.get(key, blank) for extra in extras]
            yield FlatColumn(Column(name, (*(flat.column.path or [flat.column.name]), key)), values)


def _extras(view: View, cell: int) -> dict[str, str]:
    evidence, wanted = view.grid.evidence(cell), view.options.data_attributes or ()
    extras = {"link": " ".join(evidence.links)} if view.options.links and evidence.links else {}
    for name, value in evidence.attrs:
        if name.startswith("data-") and ("*" in wanted or name in wanted or name[5:] in wanted):
            extras[name] = value
    return extras


def _with_roles(flat: Flat, roles: Sequence[Role]) -> Flat:
    name = fresh_name("role", set(flat.names))
    column = FlatColumn(Column(name, (name,)), [roles[row] for row in flat.body_rows])
    return flat._replace(columns=[*flat.columns, column])

"""A document as `parts`: its records in the wanted types, with their places and doubts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from gridwright.base_table import flat_of, own_findings, roles_of, view_of
from gridwright.combine import kinds
from gridwright.combine.parts import ZONED, ColumnTexts, Doubt, Part, PartColumn, Reading, Wanted
from gridwright.combine.schema import type_name
from gridwright.contracts.contract import ANY, ContractColumn, family
from gridwright.contracts.matching import Sources, known
from gridwright.core.fields import Field
from gridwright.core.findings import Finding, doubts
from gridwright.errors import OptionError
from gridwright.field_list import FieldList, check_tables
from gridwright.interpret import listed
from gridwright.interpret.records.flat import Column, FlatColumn
from gridwright.interpret.records.select import columns_named
from gridwright.interpret.types.column import ColumnType, picked
from gridwright.interpret.view import View
from gridwright.options import LIST_KINDS
from gridwright.table import Document, Table, table_of_view
from gridwright.text.field_labels import holds
from gridwright.text.markers import is_wordy
from gridwright.text.units import split_scale
from gridwright.text.wording import without_continued, without_page_number
from gridwright.writers.values import plain_column

_FIELD_TYPES: dict[str | None, ColumnType] = {"date": "date", "amount": "decimal"}
_SAMPLE = 40  # rows whose words are compared with another column's


class Readings:
    """The collector of a batch's workers."""

    def __init__(self, wanted: Wanted) -> None:
        self.wanted, self.readings = wanted, dict[str, Reading]()

    def add(self, document: Document, document_id: str) -> None:
        self.readings[document_id] = reading_of(document, self.wanted)

    def result(self) -> dict[str, Reading]:
        return self.readings


def reading_of(document: Document, wanted: Wanted) -> Reading:
    fields = document.fields if wanted.needs_fields else FieldList()
    tables = list(document)
    meanings = [_meanings(view_of(table), wanted) for table in tables]
    typed = [_typed_as_wanted(*each, wanted) for each in zip(tables, meanings, strict=True)]
    if typed != tables:
        check_tables(fields, typed)
    data: list[bytes] = []
    parts = [
        _PartMaker(table, own, wanted, data).part(fields)
        for table, own in zip(typed, meanings, strict=True)
    ]
    named = {key for key in wanted.types if any(_named(key, view_of(it)) for it in tables)}
    return Reading(parts, document.findings, data, named)


def _meanings(view: View, wanted: Wanted) -> Sources:
    if not (wanted.schema and wanted.kind in LIST_KINDS) or view.options.long:
        return {}
    return listed.meanings(view)


def _typed_as_wanted(table: Table, meanings: Sources, wanted: Wanted) -> Table:
    """Read again where a column did not come out in the type that the user or the schema names."""
    view = view_of(table)
    names = [column.name for column in view.body.columns]
    asked = {
        names[number]: ContractColumn("", "", type=listed.TYPES.get(meaning, "text"))
        for meaning, number in meanings.items()
    }
    if wanted.schema and not wanted.schema.is_built_in:
        sources = known(wanted.schema.contract, [column.path for column in view.body.columns])
        asked |= {names[n]: wanted.schema.contract.column(key) for key, n in sources.items()}
    types: dict[str, str] = {}
    body = view.body
    if view.kind == "transactions" and (dates := meanings.get("date")) is not None:
        body = kinds.with_opening_day(body, dates)
        if body is not view.body:
            types[names[dates]] = view.typed[dates].type
    for name, typed in zip(names, view.typed, strict=True):
        if (column := asked.get(name)) and column.type not in (ANY, "text"):
            is_other = family(column.type) != family(typed.type) and any(typed.texts)
            if is_other or (column.format and doubts(typed.findings)):
                types[name] = column.format or column.type
    types |= {names[n]: kind for key, kind in wanted.types.items() for n in _named(key, view)}
    if not types:
        return table
    again = _with_options(view, types=types)
    again.body = body
    again.typed = [(again if name in types else view).typed[n] for n, name in enumerate(names)]
    return table_of_view(again, table.number, table.source)


def _named(key: str | int, view: View) -> list[int]:
    """Not every table need have a column that `types` names."""
    with suppress(OptionError):
        return list(columns_named([key], view.body))
    return []


def _with_options(view: View, **options: Any) -> View:
    """For options that change only the values."""
    other = View(view.found, view.options.updated(**options))
    other.body, other.outline, other.kind = view.body, view.outline, view.kind
    other.is_given = view.is_given
    return other


class _PartMaker:
    def __init__(self, table: Table, meanings: Sources, wanted: Wanted, data: list[bytes]) -> None:
        self.table, self.view, self.wanted, self.data = table, view_of(table), wanted, data
        self.typed, self.shown = flat_of(table, typed=True), flat_of(table, typed=False)
        self.meanings, self.roles = meanings, list(roles_of(table))
        self.remarks: dict[int, int] = {}
        self.repeats = [it for it in own_findings(table) if it.kind == "repeated_items"]
        if meanings:
            roles = listed.list_roles(self.view, self.roles, meanings)
            self.remarks = listed.remarks(self.view, roles, meanings)
            self.roles = ["note" if row in self.remarks else it for row, it in enumerate(roles)]
        for finding in self.repeats:
            for row, _ in finding.cells:
                self.roles[self.view.body.grid_rows.index(row)] = "subtotal"
        if self.view.kind == "transactions" and "date" in meanings:  # before rows are left out
            name = self.view.body.columns[meanings["date"]].name
            flats = self.typed.columns
            dated = [kinds.filled_down(it) if it.column.name == name else it for it in flats]
            self.typed = self.typed._replace(columns=dated)
        rows = self.typed.body_rows
        if wanted.data_only and self.roles.count("data") < len(self.roles):
            kept = [record for record, row in enumerate(rows) if self.roles[row] == "data"]
            self.typed, self.shown = self.typed.take(kept), self.shown.take(kept)
        self.rows, self.rows_left_out = self.typed.body_rows, len(rows) - len(self.typed.body_rows)
        self.flats, (self.paths, self.title) = list(self.typed.columns), self._paths_and_title()
        self.digests: list[str] = []

    def part(self, fields: FieldList) -> Part:
        if self.meanings:
            self._standardize(fields.get("currency", self.table))
        shown = {flat.column.name: flat.values for flat in self.shown.columns}
        columns = [
            self._column(path, flat, shown.get(flat.column.name))
            for path, flat in zip(self.paths, self.flats, strict=True)
        ]
        pages, sections = self.view.row_pages(self.rows), self._sections()
        fields_added, field_doubts = self._fields(fields, pages)
        digest = _digest(*sorted(self.digests))  # of the columns so far
        return Part(
            self.table.number,
            self.table.member,
            self.title,
            list(dict.fromkeys(sections))[:2],
            len(self.rows),
            self.rows_left_out,
            columns,
            self._places(pages, sections) | fields_added,
            list(self._placed([*own_findings(self.table), *field_doubts])),
            list(self._assumed_scales()),
            [it._replace(cells=()) for it in self.repeats],
            digest,
        )

    def _fields(
        self, fields: FieldList, pages: Sequence[int | None]
    ) -> tuple[dict[str, PartColumn], list[Finding]]:
        added, unsure = {}, set()
        for name in self.wanted.fields:
            found = {page: fields.get(name, self.table, page) for page in dict.fromkeys(pages)}
            if any(found.values()):
                added[name] = self._field([found[page] for page in pages])
            unsure |= {f"{it.label}: {it.doubt}" for it in found.values() if it and it.doubt}
        return added, [Finding("uncertain_field", "doubt", message) for message in sorted(unsure)]

    def _places(self, pages: Sequence[int | None], sections: list[str]) -> dict[str, PartColumn]:
        texts = {"title": [self.title] * len(self.rows), "section": sections}
        roles = {"role": picked(self.roles, self.rows)} if self.wanted.role_column else {}
        added = {
            name: self._added("text", own) for name, own in (texts | roles).items() if any(own)
        }
        return added | ({"page": self._added("integer", pages)} if any(pages) else {})

    def _standardize(self, currency: Field | None) -> None:
        """Head each column by its meaning, where the schema has a column of that name."""
        assert self.wanted.schema
        paths, flats = self.paths, self.flats
        contract, is_built_in = self.wanted.schema.contract, self.wanted.schema.is_built_in
        columns, names = self.view.body.columns, self.typed.names  # which have the links too
        places = {meaning: names.index(columns[n].name) for meaning, n in self.meanings.items()}
        own = {meaning: flats[number] for meaning, number in places.items()}
        if self.remarks and self.wanted.data_only:
            own["description"] = self._described()
        named = known(contract, paths)
        for number in set(named.values()) - set(places.values()) if is_built_in else ():
            paths[number] += ("other",)  # the name of one of the schema's, but not its meaning
        taken = {} if is_built_in else named
        whole = kinds.completed(self.view.kind, own, currency and currency.text, len(self.rows))
        if known(contract, [("currency",)]):
            whole = {meaning: kinds.without_currency(flat) for meaning, flat in whole.items()}
        for key, place in known(contract, [(meaning,) for meaning in whole]).items():
            meaning = list(whole)[place]
            number = places.get(meaning, len(paths))
            if taken.get(key) == number or (key not in taken and number not in taken.values()):
                paths[number : number + 1] = [(meaning,)]
                flats[number : number + 1] = [whole[meaning]]

    def _described(self) -> FlatColumn:
        """Each record's description, and then its remarks."""
        columns, position = self.view.body.columns, self.meanings.get("position")
        texts = {row: [columns[self.meanings["description"]].texts[row]] for row in self.rows}
        for row, record in self.remarks.items():
            if record in texts:
                texts[record] += dict.fromkeys(
                    c.texts[row] for n, c in enumerate(columns) if n != position
                )
        return kinds.texts([" ".join(filter(None, own)) for own in texts.values()])

    def _field(self, fields: Sequence[Field | None]) -> PartColumn:
        """A date that has no sure reading stays among the dates, so that it turns none to text."""
        texts = [field.text if field else "" for field in fields]
        values = [field and field.value for field in fields]
        types = {type_name(type(value)) for value in values if value is not None}
        kind = _FIELD_TYPES.get(holds(next(filter(None, fields)).name))
        if kind and types == {"text"}:
            misfits = {row: text for row, text in enumerate(texts) if text}
            column = FlatColumn(Column("", (), kind), [None] * len(texts), misfits)
            return self._column((), column, texts)
        if len(types) > 1:
            return self._added("text", texts)
        return self._added(types.pop(), values, texts)

    def _paths_and_title(self) -> tuple[list[tuple[str, ...]], str]:
        """A heading over all columns is the table's title."""
        paths = [flat.column.path for flat in self.typed.columns]
        title = self.table.caption or self.table.heading
        if paths[1:] and all(path[1:] and path[0] == paths[0][0] for path in paths):
            paths, title = [path[1:] for path in paths], paths[0][0]
        return paths, without_continued(without_page_number(title) or title)

    def _column(
        self, path: tuple[str, ...], flat: FlatColumn, shown: Sequence[str] | None
    ) -> PartColumn:
        plain, kind = list(plain_column(flat)), str(flat.column.type)
        shown = [] if kind == "text" else list(shown or ())
        kind, unit = kind if flat.misfits or any(plain) else ANY, flat.column.unit or ""
        if kind in ("datetime", "time") and any(it and it.tzinfo for it in flat.values[:_SAMPLE]):
            unit = ZONED
        texts = ColumnTexts(kind, unit, plain, shown, dict(flat.misfits), dict(flat.row_units))
        self.data.append(texts.packed())
        self.digests.append(_digest(*plain, *flat.misfits.values()))
        words = plain[:_SAMPLE] if kind == "text" and is_wordy(plain[:_SAMPLE]) else ()
        return PartColumn(
            path,
            kind,
            unit,
            bool(flat.misfits or flat.row_units),
            frozenset(word.casefold() for word in set(words) if word),
            len(self.data) - 1,
        )

    def _added(
        self, kind: Any, values: Sequence[Any], shown: Sequence[str] | None = None
    ) -> PartColumn:
        return self._column((), FlatColumn(Column("", (), kind), values), shown)

    def _sections(self) -> list[str]:
        """For each record, the sections that it stands in, or the sum that it is a part of."""
        heading = {"section", "subtotal"} if self.meanings else {"section"}
        if self.view.options.long or heading.isdisjoint(self.roles):
            return [""] * len(self.rows)
        paths = self.view.outline.with_roles(roles_of(self.table)).paths
        parents = {path[:-1] for path in paths}
        heads = {
            path
            for path, role in zip(paths, self.roles, strict=True)
            if role == "section" or (role in heading and path in parents)
        }
        above = (
            next((path[:n] for n in range(len(path), 0, -1) if path[:n] in heads), ())
            for path in picked(paths, self.rows)
        )
        return list(map(self.view.options.separator.join, above))

    def _assumed_scales(self) -> Iterator[Doubt]:
        columns = enumerate(flat.column for flat in self.flats)
        scaled = {it.name: number for number, it in columns if split_scale(it.unit or "")[1]}
        rescaled = _with_options(self.view, rescale=True).typed if scaled else ()
        for column, typed in zip(self.view.body.columns, rescaled, strict=False):
            assumed = [finding for finding in typed.findings if finding.kind == "assumed_scale"]
            yield from (it._replace(column=scaled.get(column.name)) for it in self._placed(assumed))

    def _placed(self, findings: Sequence[Finding]) -> Iterator[Doubt]:
        """Each doubt with the records that it names."""
        if not (open_doubts := doubts(findings)):
            return
        body, records = self.view.body, defaultdict(list)
        for record, row in enumerate(self.rows):
            records[body.grid_rows[row]].append(record)
        numbers = {name: number for number, name in enumerate(self.typed.names)}
        columns = {col: numbers.get(it.name) for it in body.columns for col in it.grid_cols}
        for finding in open_doubts:
            cells = [(n, columns.get(col)) for row, col in finding.cells for n in records[row]]
            # Cells of another type may all be left out, or have been read after all.
            misfits = (col is None or row in self.flats[col].misfits for row, col in cells)
            is_typed = finding.kind == "wrong_type" and finding.cells and not any(misfits)
            is_joined = finding.kind == "phantom_row" and self.remarks and not cells
            if not (is_typed or is_joined or finding in self.repeats):
                yield Doubt(finding._replace(cells=()), cells)


def _digest(*texts: str) -> str:
    return blake2b("\0".join(texts).encode(errors="replace"), digest_size=8).hexdigest()

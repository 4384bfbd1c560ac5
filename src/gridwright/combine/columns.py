"""The columns of the result, the gaps in them, and the contract that would give them again."""

from collections import defaultdict
from collections.abc import Iterator

from gridwright.combine.gather import ADDED, Gathered
from gridwright.combine.parts import Wanted
from gridwright.combine.stack import StackedColumn, text_column
from gridwright.contracts.contract import ANY, Contract, ContractColumn
from gridwright.contracts.drift.events import listed
from gridwright.contracts.labels import identity, label_of, unused, without_unit
from gridwright.core.findings import counted, doubts
from gridwright.interpret.types import TypedColumn

Columns = list[tuple[ContractColumn, TypedColumn]]


class ResultColumns:
    def __init__(self, gathered: Gathered, wanted: Wanted) -> None:
        self.gathered, self.wanted = gathered, wanted
        self.plan, self.report, self.stacks = gathered.plan, gathered.report, gathered.stacks
        self.matches = {it: self.plan.matches[it].sources for it in gathered.headers}
        # A schema's column that no table has may be one that the run adds.
        keys = [column.key for column in self.plan.columns if self.plan.has_schema]
        self.filled = [it for it in keys if it not in self.stacks and ADDED + it in self.stacks]
        self.stacks |= {key: self.stacks[ADDED + key] for key in self.filled}

    def all(self, *, doubt_column: bool) -> Columns:
        """Where each row is from, the fields, and then the tables' own columns."""
        own = [each for column in self.plan.columns for each in self._own(column)]
        taken = [column.name for column, _ in own]
        places = (name for name, texts in self.gathered.places.items() if len(texts) > 1)
        names = dict.fromkeys(["source", "page", *places, *self.wanted.fields])
        added = [
            self._added(name, unused(name, taken)) for name in names if name not in self.filled
        ]
        self._report_missing_columns()
        self._report_missing_fields()
        self._report_rest()
        if self.wanted.role_column:
            own.append(self._added("role", unused("role", taken)))
        if doubt_column:
            own.append((ContractColumn(ADDED, unused("doubts", taken)), self._doubts()))
        return [*added, *own]

    def _added(self, name: str, shown: str) -> tuple[ContractColumn, TypedColumn]:
        column = ContractColumn(ADDED + name, shown, type="integer" if name == "page" else ANY)
        return column, StackedColumn(self.stacks[column.key], column).typed(self.report)

    def _own(self, column: ContractColumn) -> Iterator[tuple[ContractColumn, TypedColumn]]:
        """Without a schema, a column in several units has them beside it."""
        plan = self.plan
        asked = column if plan.has_schema else column._replace(type=ANY)
        widens = plan.contract.action("type_widened") == "accept"
        stacked = StackedColumn(self.stacks[column.key], asked, widens=widens)
        typed = stacked.typed(self.report)
        for about, part, sources, doubt in self.gathered.scale_doubts if stacked.rescales else ():
            if doubt.column is not None and doubt.column == sources.get(column.key):
                self.gathered.add_doubt(about, part, sources, doubt)
        if plan.has_schema or not (stacked.rescales or stacked.has_many_units):
            yield column, typed
            return
        others = [it.name for it in plan.columns if it.key != column.key]
        yield column._replace(name=(name := unused(without_unit(column.name), others))), typed
        if stacked.has_many_units:
            key = f"{ADDED}{ADDED}{column.key}"
            yield ContractColumn(key, unused(f"{name} (unit)", others)), stacked.unit_column()

    def _report_missing_columns(self) -> None:
        """Without a schema, a doubt only where another stands instead: the two may be one."""
        for column in self.plan.contract.columns:
            lacking = [header for header, own in self.matches.items() if column.key not in own]
            parts = sorted(part for header in lacking for part in self.gathered.headers[header])
            if parts and not column.optional:
                usual = next((own for own in self.matches.values() if column.key in own), {})
                is_replaced = any(self.matches[header].keys() - usual for header in lacking)
                is_doubt = self.plan.has_schema or is_replaced
                self._missing("column", column.name, column.key, parts, is_doubt=is_doubt)

    def _report_missing_fields(self) -> None:
        for name in self.wanted.fields:
            if parts := self.stacks[ADDED + name].lacking():
                self._missing("field", name, ADDED + name, parts, is_doubt=self.wanted.names_fields)

    def _missing(self, noun: str, name: str, key: str, parts: list[int], *, is_doubt: bool) -> None:
        message = f"there is no {noun} {name!r} in {self.report.sources(parts)}"
        rows = self.report.rows(parts) if is_doubt else ()
        self.report.add(f"{noun}_missing", "doubt" if is_doubt else "note", message, rows, key)

    def _report_rest(self) -> None:
        unwanted = dict.fromkeys(
            label_of(path) or f"column_{number + 1}"
            for header, sources in self.matches.items()
            for number, (path, kind) in enumerate(header)
            if number not in sources.values() and kind != ANY
        )
        if unwanted:
            message = f"the schema has no place for {listed(list(unwanted), 10)}"
            self.report.add("column_left_out", "note", message)
        if count := self.gathered.rows_left_out:
            rows = counted(count, "total, section or note row")
            message = f"{rows} left out; --role-column or role_column=True keeps them"
            self.report.add("rows_left_out", "note", message)

    def _doubts(self) -> TypedColumn:
        by_row: dict[int, dict[str, None]] = defaultdict(dict)
        for finding in doubts(self.report.findings([])):
            for row, _ in finding.cells:
                by_row[row - 1][finding.message] = None
        starts = self.report.starts

        def messages(part: int) -> list[str]:
            return ["; ".join(by_row.get(row, ())) for row in range(*starts[part : part + 2])]

        return text_column(starts, messages)

    def contract(self, columns: Columns) -> Contract:
        """With each heading that was met or proposed as an alias."""
        contract, aliases = self.plan.contract, self._new_aliases()
        result = {column.key: (column.name, typed) for column, typed in columns}
        saved = (
            column._replace(
                name=name,
                aliases=(*column.aliases, *aliases[column.key]),
                type=typed.type if self.stacks[column.key].rows_by("type") else column.type,
                unit=typed.unit or "",
                optional=column.optional
                or any(column.key not in it for it in self.matches.values()),
            )
            for column in contract.columns
            for name, typed in [result[column.key]]
        )
        return contract._replace(columns=tuple(saved))

    def _new_aliases(self) -> dict[str, list[str]]:
        columns = self.plan.contract.columns
        taken = {identity(label) for it in columns for label in (label_of(it.path), *it.aliases)}
        aliases = defaultdict(list)
        for header, sources in self.matches.items():
            for key, number in sources.items():
                if identity(label := label_of(header[number][0])) not in taken:
                    taken.add(identity(label))
                    aliases[key].append(label)
        return aliases

"""The chosen tables one below another, and all that there is to report of that."""

import pickle
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

from gridwright.combine.parts import ColumnTexts, Doubt, Header, Part, PartColumn, Reading
from gridwright.combine.plan import Plan, Proposal
from gridwright.combine.report import RunReport
from gridwright.combine.spool import Spool
from gridwright.combine.stack import Stack, StackedColumn, text_column
from gridwright.contracts.contract import ANY, Contract, ContractColumn
from gridwright.contracts.drift.events import listed
from gridwright.contracts.labels import identity, label_of, unused, without_unit
from gridwright.contracts.matching import Sources
from gridwright.core.findings import counted, doubts, summary
from gridwright.errors import NoTableError
from gridwright.interpret.types import TypedColumn

Columns = list[tuple[ContractColumn, TypedColumn]]

_ADDED = "+"  # before the key of a column that the run adds; no table's own starts so


class Stacking:
    def __init__(self, plan: Plan, spool: Spool, fields: Mapping[str, bool]) -> None:
        """`fields` tells of each whether the user asked for it."""
        self.plan, self.spool, self.fields = plan, spool, fields
        self.report = RunReport(
            lambda part: spool.column(self.stacks["+source"].handle(part)).plain[0]
        )
        self.stacks: dict[str, Stack] = defaultdict(partial(Stack, spool, self.report.starts))
        self.headers: dict[Header, list[int]] = defaultdict(list)  # with the parts that have each
        self.proposals: dict[Proposal, list[int]] = defaultdict(list)
        self.scale_doubts: list[tuple[str, int, Sources, Doubt]] = []
        self.titles: set[str] = set()  # enough to tell whether they differ
        self.documents = self.rows_left_out = 0
        for first, reading in spool.readings():
            self._add_document(first, reading)
        self._report_proposals()
        if not self.headers:
            reasons = doubts(self.report.findings([]))
            raise NoTableError(
                f"there is no table to combine{': ' + summary(reasons) if reasons else ''}"
            )

    def _add_document(self, first: int, reading: Reading) -> None:
        source, add = reading.source, self.report.add
        if reading.error:
            cause = reading.error.removeprefix("cannot read ")
            add("unread_document", "error", f"{source} is left out: {cause}")
        elif reading.is_passed_over:
            add(
                "repeated_document",
                "note",
                f"{source} is a result of these inputs, and is left out",
            )
        elif twin := reading.sha256 and self.spool.earlier(reading.sha256, source):
            add("repeated_document", "doubt", f"{source} is a copy of {twin}, and is left out")
        else:
            start = len(self.report.starts) - 1
            chosen = self._choose(reading)
            for part in chosen:
                self._add_part(source, first, part)
            parts = range(start, len(self.report.starts) - 1)
            self.documents += bool(parts)
            for finding in doubts(reading.findings):
                add(
                    finding.kind,
                    finding.severity,
                    f"{source}: {finding.message}",
                    self.report.rows(parts),
                )
            digest = "".join(part.digest for part in chosen if part.height)
            if twin := digest and self.spool.earlier(digest, source):
                message = f"{source} has the same rows as {twin}, and both are kept"
                add("repeated_document", "doubt", message, self.report.rows(parts))

    def _choose(self, reading: Reading) -> list[Part]:
        plan, source = self.plan, reading.source
        fitting = plan.fitting(reading.parts)
        chosen = plan.chosen(fitting)
        if not chosen:
            for part in fitting:
                for proposal in plan.proposals(part.header):
                    self.proposals.setdefault(proposal, [])
            largest = max(fitting or reading.parts, key=lambda it: it.height, default=None)
            has = f"; table {largest.number} has {_labels(largest)}" if largest else ""
            message = f"{source} has no table{' that fits' * bool(largest)}{has}"
            self.report.add("no_fitting_table", "doubt", message)
        titles = {identity(part.title) for part in chosen} - {""}
        if len(self.titles) < 2:  # a schema's columns are added to only where sources do not tell
            self.titles = titles if plan.has_schema else self.titles | titles
        taken, rivals = set(map(id, chosen)), set(map(id, fitting))
        for part in (part for part in reading.parts if chosen and id(part) not in taken):
            is_rival = id(part) in rivals
            why = "another fits better" if is_rival else f"it has {_labels(part)}"
            message = (
                f"{source}: table {part.number} ({counted(part.height, 'row')}) is left out: {why}"
            )
            is_doubt = part.height and (is_rival or not plan.has_schema)
            self.report.add("table_left_out", "doubt" if is_doubt else "note", message)
        return chosen

    def _add_part(self, source: str, first: int, part: Part) -> None:
        starts, sources = self.report.starts, self.plan.sources(part.header)
        parts = self.headers[part.header]
        self.rows_left_out += part.rows_left_out
        if not part.height:
            return
        parts.append(number := len(starts) - 1)
        starts.append(starts[-1] + part.height)
        names = pickle.dumps(tuple(ColumnTexts("text", "", [source] * part.height)))
        own = PartColumn((), "text", "", False, frozenset(), 0)
        self.stacks["+source"].add(number, self.spool.add_columns([names]), own)
        for name, column in part.added.items():
            self.stacks[_ADDED + name].add(number, first + column.place, column)
        for key, place in sources.items():
            self.stacks[key].add(number, first + part.columns[place].place, part.columns[place])
        about = f"{source}: table {part.number}"
        for doubt in part.doubts:
            self._add_doubt(about, number, sources, doubt)
        self.scale_doubts += ((about, number, sources, doubt) for doubt in part.scale_doubts)

    def _add_doubt(self, about: str, part: int, sources: Sources, doubt: Doubt) -> None:
        """One that names no record, as about a total, is of them all."""
        keys: dict[int | None, str] = {number: key for key, number in sources.items()}
        finding = doubt.finding._replace(message=f"{about}: {doubt.finding.message}")
        if doubt.cells:
            start = self.report.starts[part]
            self.report.add_finding(finding, [(start + n, keys.get(col)) for n, col in doubt.cells])
        else:
            self.report.add(*finding[:3], self.report.rows([part]))

    def _report_proposals(self) -> None:
        for header, parts in self.headers.items():
            for proposal in self.plan.proposals(header):
                self.proposals[proposal] += parts
        for (label, column, reason), parts in self.proposals.items():
            what = f"{label!r} in {self.report.sources(sorted(parts))}" if parts else repr(label)
            if self.plan.accept:
                self.report.add(
                    "column_proposed", "note", f"{what} is taken for {column!r}: {reason}"
                )
            else:
                message = f"{what} may be {column!r}: {reason}; --accept or accept=True joins them"
                self.report.add(
                    "column_proposed", "doubt", message, self.report.rows(sorted(parts))
                )

    def columns(self, *, doubt_column: bool) -> Columns:
        """Where each row is from, the fields, and then the tables' own columns."""
        added = [
            "source",
            "page",
            *["title"] * (len(self.titles) > 1),
            *self._sections(),
            *self.fields,
        ]
        for column in self.plan.columns if self.plan.has_schema else ():
            if column.key not in self.stacks and _ADDED + column.key in self.stacks:
                self.stacks[column.key] = self.stacks[_ADDED + column.key]
                added = [name for name in added if name != column.key]
        own = [each for column in self.plan.columns for each in self._own(column)]
        taken = [column.name for column, _ in own]
        leading = [self._added(name, unused(name, taken)) for name in dict.fromkeys(added)]
        self._report_gaps()
        if doubt_column:
            own.append((ContractColumn("+doubts", unused("doubts", taken)), self._doubts()))
        return [*leading, *own]

    def _sections(self) -> list[str]:
        return ["section"] if "+section" in self.stacks else []

    def _added(self, name: str, shown: str) -> tuple[ContractColumn, TypedColumn]:
        column = ContractColumn(_ADDED + name, shown, type="integer" if name == "page" else ANY)
        return column, StackedColumn(self.stacks[column.key], column).typed(self.report)

    def _own(self, column: ContractColumn) -> Iterator[tuple[ContractColumn, TypedColumn]]:
        """Without a schema, a column in several units has them beside it."""
        has_schema = self.plan.has_schema
        stacked = StackedColumn(
            self.stacks[column.key],
            column if has_schema else column._replace(type=ANY),
            widens=self.plan.contract.action("type_widened") == "accept",
        )
        typed = stacked.typed(self.report, has_currency=self.plan.is_built_in)
        for about, part, sources, doubt in self.scale_doubts if stacked.rescales else ():
            if (
                column.key in sources
                and doubt.cells[:1]
                and doubt.cells[0][1] == sources[column.key]
            ):
                self._add_doubt(about, part, sources, doubt)
        others = [it.name for it in self.plan.columns if it.key != column.key]
        if not has_schema and (stacked.rescales or stacked.has_many_units):
            column = column._replace(name=unused(without_unit(column.name), others))
        yield column, typed
        if not has_schema and stacked.has_many_units:
            name = unused(f"{column.name} (unit)", others)
            yield ContractColumn(f"+unit of {column.key}", name), stacked.unit_column()

    def _report_gaps(self) -> None:
        report, plan = self.report, self.plan
        keys = {header: plan.matches[header].sources.keys() for header in self.headers}
        for column in plan.contract.columns:
            lacking = [header for header, own in keys.items() if column.key not in own]
            parts = sorted(part for header in lacking for part in self.headers[header])
            if parts and self.stacks[column.key] is not self.stacks.get(_ADDED + column.key):
                # Where they have another in its stead, the two may be one.
                holder = next((own for own in keys.values() if column.key in own), {}.keys())
                is_replaced = any(keys[header] - holder for header in lacking)
                is_doubt = not column.optional if plan.has_schema else is_replaced
                message = f"there is no column {column.name!r} in {report.sources(parts)}"
                rows = report.rows(parts) if is_doubt else ()
                report.add(
                    "column_missing", "doubt" if is_doubt else "note", message, rows, column.key
                )
        for name, is_asked in self.fields.items():
            if parts := self.stacks[_ADDED + name].lacking():
                message = f"there is no field {name!r} in {report.sources(parts)}"
                rows = report.rows(parts) if is_asked else ()
                report.add(
                    "field_missing", "doubt" if is_asked else "note", message, rows, _ADDED + name
                )
        unwanted = {
            label_of(path): None
            for header in self.headers
            for number, (path, _) in enumerate(header)
            if number not in plan.matches[header].sources.values()
        }
        if unwanted:
            message = f"the schema has no place for {listed(list(unwanted), 10)}"
            report.add("column_left_out", "note", message)
        if self.rows_left_out:
            count = counted(self.rows_left_out, "total, section or note row")
            message = f"{count} left out; --role-column or role_column=True keeps them"
            report.add("rows_left_out", "note", message)

    def _doubts(self) -> TypedColumn:
        by_row: dict[int, dict[str, None]] = defaultdict(dict)
        for finding in doubts(self.report.findings([])):
            for row, _ in finding.cells:
                by_row[row - 1][finding.message] = None
        starts, rows = self.report.starts, self.report.rows
        return text_column(
            starts, lambda n: ["; ".join(by_row.get(it, ())) or None for it in rows([n])]
        )

    def contract(self, columns: Columns) -> Contract:
        """With each heading that was met or proposed as an alias."""
        typed = {column.key: own for column, own in columns}
        labels: dict[str, list[str]] = defaultdict(list)
        owners = {
            identity(label): it.key
            for it in self.plan.contract.columns
            for label in (label_of(it.path), *it.aliases)
        }
        for header in self.headers:
            for key, number in self.plan.matches[header].sources.items():
                if identity(label := label_of(header[number][0])) not in owners:
                    owners[identity(label)] = key
                    labels[key].append(label)
        names = {column.key: column.name for column, _ in columns}
        matches = [self.plan.matches[header].sources for header in self.headers]
        saved = (
            column._replace(
                name=names[column.key],
                aliases=(*column.aliases, *labels[column.key]),
                type=typed[column.key].type
                if self.stacks[column.key].rows_by("type")
                else column.type,
                unit=typed[column.key].unit or "",
                optional=column.optional or any(column.key not in own for own in matches),
            )
            for column in self.plan.contract.columns
        )
        return self.plan.contract._replace(columns=tuple(saved))


def _labels(part: Part) -> str:
    paths = [label_of(column.path) for column in part.columns]
    return f"the columns {listed(paths, 6)}" if any(paths) else "no header"

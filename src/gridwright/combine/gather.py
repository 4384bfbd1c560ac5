"""Each document's chosen tables, one below another, with their doubts and what was left out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from gridwright.combine.parts import ColumnTexts, Doubt, Header, Part, PartColumn, Reading, Wanted
from gridwright.combine.plan import Plan, Proposal
from gridwright.combine.report import RunReport
from gridwright.combine.spool import Spool
from gridwright.combine.stack import Stack
from gridwright.contracts.drift.events import listed
from gridwright.contracts.labels import identity, label_of
from gridwright.contracts.matching import Sources
from gridwright.core.findings import counted, doubts, summary
from gridwright.errors import NoTableError, OptionError

ADDED = "+"  # before the key of a column that the run adds; no table's own starts so


class Gathered:
    def __init__(self, plan: Plan, spool: Spool, wanted: Wanted) -> None:
        self.plan, self.spool, self.wanted = plan, spool, wanted
        self.report = RunReport(self._source_of)
        self.stacks: dict[str, Stack] = defaultdict(partial(Stack, spool, self.report.starts))
        self.headers: dict[Header, list[int]] = defaultdict(list)  # with the parts that have each
        self.proposals: dict[Proposal, list[int]] = defaultdict(list)
        self.scale_doubts: list[tuple[str, int, Sources, Doubt]] = []
        self.places: dict[str, set[str]] = {"title": set(), "section": set()}  # until they differ
        self.documents = self.rows_left_out = 0
        unused_types = set(wanted.types)
        for first, reading in spool.readings():
            unused_types.difference_update(reading.types_used)
            self._add_document(first, reading)
        self._report_proposals()
        if not self.headers:
            found = doubts(self.report.findings([]))
            reasons = sorted(found, key=lambda it: it.kind != "column_proposed")
            why = f": {summary(reasons).replace(': see .findings', '')}" if reasons else ""
            raise NoTableError(f"there is no table to combine{why}")
        for key in unused_types:
            raise OptionError(f"types names {key!r}, and no table has such a column")

    def _source_of(self, part: int) -> str:
        return self.spool.column(self.stacks[ADDED + "source"].handle(part)).plain[0]

    def _add_document(self, first: int, reading: Reading) -> None:
        source, report = reading.source, self.report
        if reading.error:
            report.add("unread_document", "error", f"{source} is left out: {reading.error}")
        elif reading.is_own_result:
            report.add(
                "repeated_document", "note", f"{source} is an earlier result, and is left out"
            )
        elif twin := reading.sha256 and self.spool.earlier(reading.sha256, source):
            report.add(
                "repeated_document", "doubt", f"{source} is a copy of {twin}, and is left out"
            )
        else:
            start = report.parts
            for member, parts in groupby(reading.parts, lambda part: part.member):
                self._add_tables(f"{source}/{member}" if member else source, first, list(parts))
            if not reading.parts:
                kind = f" of the kind {self.wanted.kind}" if self.wanted.kind else ""
                report.add("no_fitting_table", "doubt", f"{source} has no table{kind}")
            for kind, severity, message, _ in doubts(reading.findings):
                rows = report.rows(range(start, report.parts))
                report.add(kind, severity, f"{source}: {message}", rows)

    def _add_tables(self, source: str, first: int, parts: Sequence[Part]) -> None:
        """Those of one document, which may be a member of an archive."""
        chosen, start = self._choose(source, parts), self.report.parts
        for part in chosen:
            self._add_part(source, first, part)
        self.documents += start < self.report.parts
        digest = "".join(part.digest for part in chosen if part.height)
        if twin := digest and self.spool.earlier(digest, source):
            message = f"{source} has the same rows as {twin}, and both are kept"
            rows = self.report.rows(range(start, self.report.parts))
            self.report.add("repeated_document", "doubt", message, rows)
        titles = {identity(part.title) for part in chosen} - {""}
        sections = {section for part in chosen for section in part.sections}
        for name, own in (("title", titles), ("section", sections)):
            if len(self.places[name]) < 2:  # a schema is added to only where sources do not tell
                self.places[name] = own if self.plan.has_schema else self.places[name] | own

    def _choose(self, source: str, parts: Sequence[Part]) -> list[Part]:
        fitting = self.plan.fitting(parts)
        if not (chosen := self.plan.chosen(fitting)):
            for proposal in (it for part in fitting for it in self.plan.proposals(part.header)):
                self.proposals.setdefault(proposal, [])
            nearest = max(fitting or parts, key=lambda part: part.height)
            message = (
                f"{source} has no table that fits; table {nearest.number} has {_labels(nearest)}"
            )
            self.report.add("no_fitting_table", "doubt", message)
            return []
        taken, rivals = set(map(id, chosen)), set(map(id, fitting))
        for part in (part for part in parts if id(part) not in taken):
            is_rival = id(part) in rivals
            why = "another fits better" if is_rival else f"it has {_labels(part)}"
            table = f"table {part.number} ({counted(part.height, 'row')})"
            is_doubt = part.height and (is_rival or not self.plan.has_schema)
            message = f"{source}: {table} is left out: {why}"
            self.report.add("table_left_out", "doubt" if is_doubt else "note", message)
        return chosen

    def _add_part(self, source: str, first: int, part: Part) -> None:
        number, sources = self.report.parts, self.plan.sources(part.header)
        self.headers[part.header] += [number] if part.height else []
        self.rows_left_out += part.rows_left_out
        about = f"{source}: table {part.number}"
        for kind, severity, message, _ in part.left_out:
            self.report.add(kind, severity, f"{about}: {message}")
        if not part.height:
            return
        self.report.starts.append(self.report.starts[-1] + part.height)
        names = ColumnTexts("text", "", [source] * part.height).packed()
        self.stacks[ADDED + "source"].add(number, self.spool.add_columns([names]), PartColumn())
        columns = {ADDED + name: column for name, column in part.added.items()}
        columns |= {key: part.columns[place] for key, place in sources.items()}
        for key, column in columns.items():
            self.stacks[key].add(number, first + column.place, column)
        for doubt in part.doubts:
            self.add_doubt(about, number, sources, doubt)
        self.scale_doubts += ((about, number, sources, doubt) for doubt in part.scale_doubts)

    def add_doubt(self, about: str, part: int, sources: Sources, doubt: Doubt) -> None:
        """One that names no record, as about a total, is of them all."""
        keys: dict[int | None, str] = {number: key for key, number in sources.items()}
        rows = self.report.rows([part])
        start = self.report.starts[part]
        places = [(start + record, keys.get(number)) for record, number in doubt.cells]
        finding = doubt.finding._replace(message=f"{about}: {doubt.finding.message}")
        self.report.add_finding(finding, places or ((row, None) for row in rows))

    def _report_proposals(self) -> None:
        report = self.report
        for header, parts in self.headers.items():
            for proposal in self.plan.proposals(header):
                self.proposals[proposal] += parts
        for (label, column, reason), parts in self.proposals.items():
            parts.sort()
            what = f"{label!r} in {report.sources(parts)}" if parts else repr(label)
            if self.plan.accept:
                report.add("column_proposed", "note", f"{what} is taken for {column!r}: {reason}")
            else:
                message = f"{what} may be {column!r}: {reason}; --accept or accept=True joins them"
                report.add("column_proposed", "doubt", message, report.rows(parts))


def _labels(part: Part) -> str:
    paths = [label_of(column.path) for column in part.columns]
    return f"the columns {listed(paths, 6)}" if any(paths) else "no header"

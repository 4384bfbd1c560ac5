"""The table that `combine` returns."""

from collections.abc import Sequence
from typing import Any, Self

from gridwright.combine.columns import Columns
from gridwright.combine.gather import Gathered
from gridwright.combine.plan import Proposal
from gridwright.contracts.apply import records_view
from gridwright.contracts.contract import Contract
from gridwright.contracts.keyed_records import KeyedRecords
from gridwright.options import Options
from gridwright.table import Table


class CombinedTable(Table):
    """Its values stay in a temporary file until they are asked for."""

    proposals: Sequence[Proposal] = ()  # accepted or not
    tables_stacked = documents_stacked = 0
    _floats: Sequence[str] = ()

    @classmethod
    def of(cls, gathered: Gathered, columns: Columns, options: Options) -> Self:
        report, schema = gathered.report, gathered.wanted.schema
        typed = {column.key: own for column, own in columns}
        contract = Contract(tuple(column for column, _ in columns))
        findings = report.findings(list(typed))
        records = KeyedRecords(typed, range(report.starts[-1]))
        view = records_view(contract, records, options, findings)
        table = cls(view.found, view.options)
        table._view, table._own_findings, table._inputs = view, findings, gathered.spool
        table.proposals, table._floats = list(gathered.proposals), schema.floats if schema else ()
        table.tables_stacked, table.documents_stacked = report.parts, gathered.documents
        return table

    def records(self) -> list[dict[str, Any]]:
        self._warn_of_doubts()
        records = list(self._typed.records())
        for name in set(self._floats).intersection(self._typed.names):
            for record in records:
                if not isinstance(record[name], str | None):
                    record[name] = float(record[name])
        return records

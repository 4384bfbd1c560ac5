"""The table that `combine` returns."""

from collections.abc import Sequence
from typing import Any

from gridwright.combine.plan import Proposal
from gridwright.table import Table


class CombinedTable(Table):
    """Its values stay in a temporary file until they are asked for."""

    proposals: Sequence[Proposal] = ()  # accepted or not
    tables_stacked = documents_stacked = 0
    _floats: Sequence[str] = ()

    def records(self) -> list[dict[str, Any]]:
        self._warn_of_doubts()
        records = list(self._typed.records())
        for name in set(self._floats).intersection(self._typed.names):
            for record in records:
                if not isinstance(record[name], str | None):
                    record[name] = float(record[name])
        return records

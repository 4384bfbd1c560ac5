"""The contract: how to recognise a table, and what its columns are."""

import hashlib
import json
from collections.abc import Mapping
from typing import Literal, NamedTuple

from gridwright.contracts.drift.events import DEFAULT_ACTIONS, Action
from gridwright.contracts.labels import label_of, path_identity
from gridwright.core.plain_data import Signed
from gridwright.errors import GridwrightError

ANY = "any"  # the type of a column that had no values to go by
WORDS = "words"  # the format of a text column that does not hold codes or numbers
Spans = tuple[tuple[int, int], ...]
Hold = Literal["snapshot", "rows"]  # what a quarantine holds back


class ContractError(GridwrightError):
    """A contract is invalid, or has no such column."""


class ContractColumn(NamedTuple):
    key: str
    name: str  # in exports
    path: tuple[str, ...] = ()  # as the source labels it
    aliases: tuple[str, ...] = ()  # other labels that mean this column
    type: str = ANY
    unit: str = ""
    row_units: tuple[str, ...] = ()  # other units, that single rows have
    format: str = ""
    stand_ins: tuple[str, ...] = ()  # words that a cell may have in the place of a value
    spans: Spans = ()  # rowspan and colspan of each header cell above it
    optional: bool = False  # a table may lack it

    @property
    def label(self) -> str:
        return label_of(self.path) or self.name


class Contract(NamedTuple):
    columns: tuple[ContractColumn, ...]
    caption: str = ""
    heading: str = ""
    lookalikes: tuple[str, ...] = ()  # the titles of other tables that had the same header
    introduction: str = ""  # the text above it, where only that tells it from a lookalike
    noted_scale: Signed = 0  # the power of ten that its notes state
    noted_currency: str = ""
    header_depth: int = 1
    row_key: tuple[str, ...] = ()  # the columns that tell rows apart; by position if there are none
    row_widths: tuple[Signed, ...] = (0,)  # positions that a row may have beyond the header's
    merged_values: bool = False  # whether one cell may span several columns of a record
    known_findings: tuple[str, ...] = ()  # kinds of doubt that do not stop a snapshot
    hold: Hold = "snapshot"
    actions: Mapping[str, Action] = {}  # by type of event, where it is not the default

    @property
    def title(self) -> str:
        return self.caption or self.heading

    @property
    def fingerprint(self) -> str:
        columns = [(path_identity(c.path), c.type, c.unit, c.spans) for c in self.columns]
        return fingerprint(self.header_depth, *columns)

    def action(self, event_type: str) -> Action:
        return self.actions.get(event_type) or DEFAULT_ACTIONS[event_type]

    def column(self, name: str) -> ContractColumn:
        """By key or by name."""
        for column in self.columns:
            if name in (column.key, column.name):
                return column
        keys = ", ".join(column.key for column in self.columns)
        raise ContractError(f"the contract has no column {name!r}; it has {keys}")

    def with_aliases(self, aliases: Mapping[str, str]) -> "Contract":
        """With one more label for each of these columns."""
        added = {self.column(name).key: label for name, label in aliases.items()}
        columns = (
            column._replace(aliases=tuple(dict.fromkeys((*column.aliases, added[column.key]))))
            if column.key in added
            else column
            for column in self.columns
        )
        return self._replace(columns=tuple(columns))


def family(kind: str) -> str:
    """Types of one family hold each other's values."""
    return "number" if kind in ("integer", "decimal") else kind


def fingerprint(header_depth: int, *columns: tuple[str, str, str, Spans]) -> str:
    """A hash of a schema: the header's depth, and each column's path, type, unit and spans."""
    return hashlib.sha256(json.dumps([header_depth, columns]).encode()).hexdigest()[:16]

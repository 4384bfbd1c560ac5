"""The kinds of drift, and what is done about each unless the contract says otherwise."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from gridwright.core.findings import Position

Action = Literal["accept", "quarantine"]

DEFAULT_ACTIONS: dict[str, Action] = {
    # Which table
    "table_missing": "quarantine",
    "table_ambiguous": "quarantine",
    "table_replaced": "quarantine",
    "table_split": "quarantine",
    "table_variant_changed": "quarantine",
    "caption_changed": "accept",
    # Its header
    "column_added": "accept",
    "column_removed": "quarantine",
    "column_reordered": "accept",
    "header_label_changed": "quarantine",
    "header_path_changed": "quarantine",
    "span_geometry_changed": "accept",  # if it moves a column, the path changes too
    # Its shape
    "data_row_width_changed": "quarantine",
    "cells_overlap": "quarantine",
    "dangling_headers": "quarantine",
    "doubt_raised": "quarantine",
    "check_failed": "accept",  # the publisher's own arithmetic; the export warns of it
    # How its values are written
    "type_changed": "quarantine",
    "type_widened": "accept",
    "unit_changed": "quarantine",
    "format_changed": "quarantine",
    "empty_cells_rose": "quarantine",
    "unparsable_cells_rose": "quarantine",
    # Its values, beside the last accepted ones
    "values_swapped": "quarantine",
    "values_rescaled": "quarantine",
    "values_shifted": "quarantine",
    "values_overwritten": "quarantine",
    "values_recoded": "quarantine",
    "text_garbled": "quarantine",
    "row_count_collapsed": "quarantine",
    "rows_replaced": "quarantine",
    "rows_outdated": "quarantine",
    "rows_duplicated": "quarantine",
}
# After these there are no records that could be accepted.
ALWAYS_QUARANTINED = ("table_missing", "table_variant_changed")


class Event(NamedTuple):
    type: str
    message: str
    columns: tuple[str, ...] = ()  # keys
    rows: tuple[int, ...] = ()  # 0-based records, where the fault lies in these alone
    cells: tuple[Position, ...] = ()  # in the source's grid
    action: Action = "quarantine"

    @property
    def stops(self) -> bool:
        return self.action == "quarantine"

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Event":
        event = cls(**data)
        cells = tuple((row, col) for row, col in event.cells)
        return event._replace(columns=tuple(event.columns), rows=tuple(event.rows), cells=cells)


def listed(texts: Sequence[str], most: int = 3) -> str:
    """Some names or values, for a message."""
    shown = ", ".join(repr(text if len(text) <= 60 else f"{text[:59]}…") for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if texts[most:] else "")

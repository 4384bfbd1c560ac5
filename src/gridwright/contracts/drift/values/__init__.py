"""Drift that only the values show, beside the last accepted ones.

Each detector takes a `Comparison` of the old and the new records, and yields events. Most weigh
evidence, which is counted in powers of ten: 3 means odds of a thousand to one against ordinary
movement. Evidence adds up over rows and digits, so a small table of small numbers has to change
more plainly than a large one of long numbers.
"""

from collections.abc import Iterator

from gridwright.contracts.drift.events import Event
from gridwright.contracts.drift.values import (
    conversions,
    garbled_text,
    jumps,
    overwriting,
    recoding,
    swaps,
)
from gridwright.contracts.drift.values.comparison import Comparison
from gridwright.contracts.drift.values.rows import row_events

# The surest come first: a column that one has blamed is not blamed again.
DETECTORS = (
    swaps.exact_swaps,
    swaps.swapped_texts,
    swaps.swapped_numbers,
    swaps.inverted_ratio,
    garbled_text.garbled_texts,
    overwriting.placeholders,
    overwriting.repeated_value,
    overwriting.copied_column,
    conversions.shuffled_column,
    conversions.converted_column,
    recoding.changed_notation,
    recoding.recoded_values,
    recoding.new_categories,
    jumps.exchanged_rows,
    jumps.single_jumps,
)


def value_events(both: Comparison) -> Iterator[Event]:
    yield from row_events(both)
    reported: list[Event] = []
    for detect in DETECTORS if both.changed and both.old.height and both.new.height else ():
        for event in detect(both):
            if not _is_reported(event, reported):
                reported.append(event)
                yield event


def _is_reported(event: Event, reported: list[Event]) -> bool:
    """Whether earlier events blame these columns already: wholly, or in these same rows."""
    blamed = {key for other in reported if other.rows in ((), event.rows) for key in other.columns}
    return blamed.issuperset(event.columns)

"""Drift that only the values show, beside the last accepted ones.

Evidence is counted in digits: 3 is odds of a thousand to one against ordinary movement. A small
table of small numbers thus has to show more than a large one of long numbers.
"""

from collections.abc import Iterator

from gridwright.contracts.events import Event
from gridwright.contracts.values import conversions, fillers, garbling, recoding, strays, swaps
from gridwright.contracts.values.comparison import Comparison
from gridwright.contracts.values.rows import row_events

# The surest signs come first.
_DETECTORS = (
    swaps.exchanged,
    swaps.words_crossed,
    swaps.order_reversed,
    swaps.numbers_crossed,
    swaps.ratio_inverted,
    garbling.garbled,
    fillers.placeholders,
    fillers.flattened,
    fillers.copied,
    conversions.dealt_anew,
    conversions.converted,
    recoding.rewritten,
    recoding.recoded,
    strays.rows_exchanged,
    strays.leapt,
)


def value_events(both: Comparison) -> Iterator[Event]:
    yield from row_events(both)
    told: list[Event] = []
    for detect in _DETECTORS if both.changed and both.old.height and both.new.height else ():
        for event in detect(both):
            if not _is_told(event, told):
                told.append(event)
                yield event


def _is_told(event: Event, told: list[Event]) -> bool:
    """Whether earlier events blame these columns already: wholly, or in these same rows."""
    blamed = {key for other in told if other.rows in ((), event.rows) for key in other.columns}
    return blamed.issuperset(event.columns)

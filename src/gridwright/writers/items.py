"""The items of a document, as writers take them."""

from collections.abc import Iterable, Iterator

from gridwright.base_table import BaseTable, flat_of, view_of
from gridwright.core.findings import Finding
from gridwright.core.items import Paragraph
from gridwright.interpret.records.flat import Flat
from gridwright.options import Settings

Item = BaseTable | Paragraph | Finding  # what a document consists of, in source order

_CAPTION_REACH = 2  # paragraphs; a line of units may stand between a caption and its table


def flat_for(table: BaseTable, settings: Settings) -> Flat:
    return flat_of(table, typed=bool(settings.typed), fill=settings.fill)


def without_findings(items: Iterable[Item]) -> Iterator[BaseTable | Paragraph]:
    return (item for item in items if not isinstance(item, Finding))


def without_repeats(
    items: Iterable[Item], *, with_notes: bool = True
) -> Iterator[BaseTable | Paragraph]:
    """Without the paragraphs that the table beside them is written with: its caption and notes."""
    above: list[Paragraph] = []
    caption, notes = "", set[str]()  # of the last table, until other text follows it
    for item in without_findings(items):
        if not isinstance(item, Paragraph):
            caption = view_of(item).found.caption
            notes.update(view_of(item).found.notes)
            yield from (each for each in above if each.heading_level or each.text != caption)
            yield item
            above = []
        elif item.heading_level or (item.text != caption and item.text not in notes):
            caption, notes = "", set()
            above.append(item)
            if len(above) > _CAPTION_REACH:
                yield above.pop(0)
        elif item.text != caption and not with_notes:
            yield item
    yield from above


def only_tables(items: Iterable[Item]) -> Iterator[BaseTable]:
    return (item for item in items if not isinstance(item, Finding | Paragraph))

"""What a writer needs of a table. `Table` is the one implementation."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from gridwright.core.findings import Finding
from gridwright.core.items import Paragraph
from gridwright.interpret.records.flat import Flat
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View
from gridwright.options import Fill, Settings


class Writable(Protocol):
    view: View
    number: int  # 1-based, in its document
    source: str  # the document's path or URL

    @property
    def caption(self) -> str: ...

    @property
    def findings(self) -> Sequence[Finding]: ...

    @property
    def verified(self) -> Sequence[str]: ...

    @property
    def row_roles(self) -> Sequence[Role]: ...

    def flat(self, *, typed: bool, fill: Fill = "repeat") -> Flat: ...


Item = Writable | Paragraph | Finding  # what a document consists of, in source order

_CAPTION_REACH = 2  # paragraphs; a line of units may stand between a caption and its table


def flat_for(table: Writable, settings: Settings) -> Flat:
    return table.flat(typed=bool(settings.typed), fill=settings.fill)


def without_findings(items: Iterable[Item]) -> Iterator[Writable | Paragraph]:
    return (item for item in items if not isinstance(item, Finding))


def said_once(items: Iterable[Item], *, with_notes: bool = True) -> Iterator[Writable | Paragraph]:
    """Without the paragraphs that the table beside them is written with: its caption and notes."""
    above: list[Paragraph] = []
    caption, notes = "", set[str]()  # of the last table, until other text follows it
    for item in without_findings(items):
        if not isinstance(item, Paragraph):
            caption = item.view.found.caption
            notes.update(item.view.found.notes)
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


def only_tables(items: Iterable[Item]) -> Iterator[Writable]:
    return (item for item in items if not isinstance(item, Finding | Paragraph))

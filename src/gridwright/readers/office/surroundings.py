"""Give the tables of a text document or a slide their captions, headings and notes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from gridwright.core.findings import Finding, counted
from gridwright.core.items import FoundTable, Item, LooseText, Paragraph
from gridwright.options import Options
from gridwright.readers.nested_tables import NestedTable, unnest
from gridwright.readers.text_marks import UP, as_prose
from gridwright.text.wording import is_figure_caption, is_table_caption, may_be_note

_CAPTION_LENGTH = 300
_UNITS_LENGTH = 100  # of a line between a caption and its table
_MOST_NOTES = 20
_SENTENCE = re.compile(r"\S+ \S*\d (?:shows|lists|gives|presents|is|summari|below)")


class TextBlock(NamedTuple):
    marked: str  # with raised text between marks, and white space not yet folded
    heading_level: int = 0
    has_caption_style: bool = False

    @property
    def text(self) -> str:
        return as_prose(self.marked)

    @property
    def laid_out(self) -> str:
        """The text with its tabs and line breaks."""
        return re.sub(r"[^\t\n]+", lambda run: as_prose(run[0]), self.marked)

    @property
    def is_caption(self) -> bool:
        text = self.text
        if self.has_caption_style:
            return not is_figure_caption(text)
        is_title = is_table_caption(text) and len(text) < _CAPTION_LENGTH
        return is_title and not _SENTENCE.match(text)

    @property
    def is_note(self) -> bool:
        is_marked = self.marked.lstrip().startswith(UP)
        return not self.heading_level and (is_marked or may_be_note(self.text))


Block = TextBlock | NestedTable


def with_surroundings(
    blocks: Iterable[Block], options: Options, language: str = "", page: int | None = None
) -> Iterator[Item]:
    blocks = [block for block in blocks if isinstance(block, NestedTable) or block.marked.strip()]
    heading, first_free = TextBlock(""), 0  # the blocks before that one belong to earlier tables
    for at, block in enumerate(blocks):
        if isinstance(block, TextBlock):
            heading = block if block.heading_level else heading
            if options.with_text and (text := block.text):
                yield Paragraph(text, block.heading_level, page)
            if options.with_fields:
                yield LooseText(block.laid_out, page)
            continue
        above = _texts(blocks[max(at - 2, first_free) : at][::-1])
        below = _texts(blocks[at + 1 : at + _MOST_NOTES])
        caption = _caption_above(above)
        if not caption and below and below[0].is_caption and _captions_last(blocks, at, below):
            caption, first_free = below.pop(0).text, at + 2
        table = _surrounded(block.table, caption, above, below)
        for found in unnest(NestedTable(table, block.inner)):
            pages = (page,) if page else ()
            yield found._replace(heading=heading.text, language=language, pages=pages)


def _texts(blocks: Sequence[Block]) -> list[TextBlock]:
    """Up to the first table."""
    return list(takewhile(lambda block: isinstance(block, TextBlock), blocks))  # type: ignore[arg-type]


def _caption_above(above: list[TextBlock]) -> str:
    for line in above:
        if line.is_caption:
            return line.text
        if len(line.text) >= _UNITS_LENGTH:
            break
    return ""


def _captions_last(blocks: Sequence[Block], at: int, below: list[TextBlock]) -> bool:
    """A caption between two tables is the next one's, unless that has its own below it."""
    if len(below) > 1 or at + 2 >= len(blocks):
        return True
    return any(text.is_caption for text in _texts(blocks[at + 3 : at + 4]))


def _surrounded(
    table: FoundTable, caption: str, above: list[TextBlock], below: list[TextBlock]
) -> FoundTable:
    notes = (line.text for line in takewhile(lambda line: line.is_note, below))
    return table._replace(
        caption=caption or table.caption,
        text_above="\n".join(line.text for line in reversed(above)),
        text_below=below[0].text if below else "",
        notes=(*table.notes, *notes),
    )


def margin_items(blocks: Iterable[Block], options: Options, language: str) -> Iterator[Item]:
    """Each text and table of headers and footers once, though each section has its own copy."""
    tables: dict[tuple[str, ...], NestedTable] = {}
    texts: dict[TextBlock, None] = {}
    for block in blocks:
        if isinstance(block, NestedTable):
            tables.setdefault(tuple(block.table.grid.texts), block)
        elif options.with_fields and block.marked.strip():
            texts[block] = None
    yield from (LooseText(block.laid_out) for block in texts)
    yield from with_surroundings(tables.values(), options, language)


def report_embedded(number: int, what: str) -> Iterator[Finding]:
    """Other files inside this one, whose tables are not read."""
    if number:
        message = f"{counted(number, what)} not read; open it and save it as a file of its own"
        yield Finding("embedded_file", "doubt", message)

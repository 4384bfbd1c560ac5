"""CSV and TSV. A file with anything around or between its rows is read as a sheet."""

import re
from collections.abc import Iterator
from itertools import chain, repeat

from gridwright.core.content import Content
from gridwright.core.grid import Cells
from gridwright.core.items import FoundTable, Item, Paragraph
from gridwright.core.placement import place
from gridwright.options import Options
from gridwright.readers.text.delimited.decoding import decoded
from gridwright.readers.text.delimited.fields import Rows, rows_of
from gridwright.readers.workbooks.area import Area


def read(content: Content, options: Options) -> Iterator[Item]:
    text, findings = decoded(content)
    media_type = content.content_type or ""
    is_called_csv = content.name.lower().endswith((".csv", ".tsv")) or "csv" in media_type
    rows = rows_of(text, content.name or "the input", is_called_csv=is_called_csv)
    if rows is None:
        yield from _paragraphs(text) if options.with_text else ()
        return
    for item in _items(rows, options, is_called_csv=is_called_csv):
        if isinstance(item, FoundTable):
            item = item._replace(findings=(*findings, *item.findings))
        yield item


def _paragraphs(text: str) -> Iterator[Paragraph]:
    blocks = (" ".join(block.split()) for block in re.split(r"\n\s*\n", text))
    return map(Paragraph, filter(None, blocks))


def _items(rows: Rows, options: Options, *, is_called_csv: bool) -> list[Item]:
    if options.cell_range is None and (texts := _texts_of_one_block(rows)):
        grid = place(Cells(texts, [len(rows[0])] * len(rows)), options.limits)
        return [FoundTable(grid, locator=Area(0, 0, grid.height, grid.width).name)]
    from gridwright.readers.text.delimited.as_sheet import sheet_items

    return sheet_items(rows, options, or_everything=is_called_csv)


def _texts_of_one_block(rows: Rows) -> tuple[str, ...] | None:
    """Where no title, note, gap or indent could hide, there is no table to search for."""
    if len(rows) < 2 or len(set(map(len, rows))) > 1 or not (all(rows[0]) and all(rows[-1])):
        return None
    texts, width = tuple(chain.from_iterable(rows)), len(rows[0])
    most_blanks = 0 if all(texts) else max(map(list.count, rows, repeat("")))
    is_labelled = ":" in "".join(rows[0])  # as in "Account:,12345" above the header
    is_repeated = rows[0][0] in rows[0][1:]  # as where two tables stand side by side
    if is_labelled or is_repeated or width - most_blanks < 2 or not all(texts[::width]):
        return None
    return texts if texts == tuple(map(str.strip, texts)) else None

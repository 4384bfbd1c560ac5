"""CSV and TSV. Tables are found in them as in a sheet."""

import re
from collections.abc import Iterator

from gridwright.core.content import Content
from gridwright.core.findings import Finding
from gridwright.core.items import FoundTable, Item, LooseText, Paragraph
from gridwright.options import Options
from gridwright.readers.text.delimited.decoding import decoded
from gridwright.readers.text.delimited.dialect import find_delimiter, lacks_corner, parse
from gridwright.readers.text.delimited.tables import find_items


def read(content: Content, options: Options) -> Iterator[Item]:
    text, findings = decoded(content)
    media_type = content.content_type or ""
    is_csv = content.name.lower().endswith((".csv", ".tsv")) or "csv" in media_type
    delimiter, text = find_delimiter(text)
    delimiter = options.delimiter or delimiter
    if delimiter is None and not is_csv:
        yield from _paragraphs(text) if options.with_text else ()
        yield from [LooseText(text)] if options.with_fields else ()
        return
    delimiter = delimiter or ","
    if lacks_corner(text, delimiter):
        text = f'""{delimiter}{text}'
        message = "the header is one name short, and was moved right of the names of the rows"
        findings.append(Finding("row_names", "note", message, ((0, 0),)))
    fields = parse(text, delimiter, content.name or "the input", options.limits)
    del text  # as large as the file, and no longer needed while the tables are in use
    for item in find_items(fields, options, or_everything=is_csv or bool(options.delimiter)):
        if isinstance(item, FoundTable):
            item = item._replace(findings=(*findings, *item.findings), delimiter=delimiter)
        yield item


def _paragraphs(text: str) -> Iterator[Paragraph]:
    blocks = (" ".join(block.split()) for block in re.split(r"\n\s*\n", text))
    return map(Paragraph, filter(None, blocks))

"""Bytes to grids. Each reader is a module with `read(content, options) -> Iterator[Item]`."""

from collections.abc import Iterator
from importlib import import_module

from gridwright.core.content import Content
from gridwright.core.items import Item
from gridwright.options import Options
from gridwright.readers.detect import CONTAINERS, reader_name

_PLAIN_TEXT = "html", "text.markdown", "text.fixed_width", "text.json_records"


def read(content: Content, options: Options) -> Iterator[Item]:
    name = reader_name(content)
    if name in CONTAINERS:
        name = "containers"
    elif options.delimiter and name in _PLAIN_TEXT:
        name = "text.delimited"
    # Imported late, so that a web page never pays for loading PDFium.
    items: Iterator[Item] = import_module(f"{__name__}.{name}").read(content, options)
    return items

"""Bytes to grids. Each reader is a module with `read(content, options) -> Iterator[Item]`."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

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
    items: Iterator[Item] = reader_named(name).read(content, options)
    return items


def reader_named(name: str) -> Any:
    """Imported late, so that a web page never pays for loading PDFium."""
    return import_module(f"{__name__}.{name}")

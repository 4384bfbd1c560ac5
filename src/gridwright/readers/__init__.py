"""Bytes to grids. Each reader is a module with `read(content, options) -> Iterator[Item]`."""

from collections.abc import Iterator
from importlib import import_module

from gridwright.core.content import Content
from gridwright.core.items import Item
from gridwright.options import Options
from gridwright.readers.detect import reader_name


def read(content: Content, options: Options) -> Iterator[Item]:
    # Imported late, so that a web page never pays for loading PDFium.
    reader = import_module(f"{__name__}.{reader_name(content)}")
    items: Iterator[Item] = reader.read(content, options)
    return items

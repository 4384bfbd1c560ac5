"""Tell of an option that was given for a document to which it cannot apply."""

from collections.abc import Iterator

from gridwright.core.content import Content, is_url
from gridwright.core.findings import Finding
from gridwright.options import Options
from gridwright.readers.detect import reader_name

# By the reader's module. An archive is not here, since it may hold any of them.
_FORMATS = {
    "html": "a web page",
    "pdf": "a PDF",
    "scan": "an image",
    "word": "a Word file",
    "slides": "a presentation",
    "opendocument": "an OpenDocument file",
    "workbooks": "a workbook",
    "text.delimited": "CSV",
    "text.json_records": "JSON",
    "text.cells": "a cells file",
    "text": "a text file",
}


def unused_options(content: Content, options: Options) -> Iterator[Finding]:
    """A doubt where the option was to choose tables, since others came in their place."""
    for name in options.changed():
        if not (option := options.declarations()[name]).formats:
            continue
        if option.formats == "url":
            unfit = "" if is_url(content.name) else "a document that is not fetched"
        else:
            unfit = _unfit(_reader(content, options), option.formats.split())
        if unfit:
            message = f"the option {name} does not apply to {unfit}, and was not used"
            yield Finding("unused_option", "doubt" if option.selects else "note", message)


def _unfit(reader: str, formats: list[str]) -> str:
    if reader.startswith(tuple(formats)):
        return ""
    return next((noun for start, noun in _FORMATS.items() if reader.startswith(start)), "")


def _reader(content: Content, options: Options) -> str:
    if (name := reader_name(content)) != "office":
        return name
    from gridwright.readers import office

    return office.reader_name(content, options)

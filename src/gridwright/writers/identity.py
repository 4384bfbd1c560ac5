"""How a later write knows its own earlier copy, which is all that it may replace unasked."""

import hashlib
import os
import re

from gridwright.base_table import BaseTable, view_of
from gridwright.core.content import url_scheme
from gridwright.options import DEFAULTS, Options
from gridwright.sources.urls import names_credential, unsigned

# Under other values of these, the same number is another table.
_NUMBERING = "select pages sheet cell_range area template visibility join_pages".split()
_END_OF_RANGE = re.compile(r"(?<=\d):[A-Z]+\d+$")


def table_keys(table: BaseTable) -> list[str]:
    """A copy is the same table if it shares one of these.

    The first holds when the same command reads a document that has changed since. The second is
    the table's place in the document, which holds whatever else was selected.
    """
    view = view_of(table)
    found, options = view.found, view.options
    if not found.locator:  # put together from records, as a watch's are
        return source_keys(table.source, table.number, [each.name for each in view.body.columns])
    place = found.locator if options.cell_range else _END_OF_RANGE.sub("", found.locator)
    titles = found.heading, found.caption
    # A header such as X-Account chooses the document as a URL does. A credential is only renewed.
    asked = sorted(pair for pair in options.headers.items() if not names_credential(pair[0]))
    by_place = source_keys(table.source, found.member, place, found.pages, titles, *asked)
    return source_keys(table.source, table.number, *numbering(options), *asked) + by_place


def numbering(options: Options) -> list[tuple[str, str]]:
    given = ((name, getattr(options, name)) for name in _NUMBERING)
    return [(name, str(value)) for name, value in given if value != getattr(DEFAULTS, name)]


def source_keys(source: str, *part: object) -> list[str]:
    """A digest, which tells nothing of this machine. Bytes and streams have none."""
    if not (url_scheme(source) or os.path.isfile(source := os.path.expanduser(source))):
        return []
    where = unsigned(source) if url_scheme(source) else os.path.realpath(source)
    return [digest(ascii((where, *part)).encode())]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]

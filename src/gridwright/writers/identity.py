"""How a later write knows its own earlier copy, which is all that it may replace unasked."""

import hashlib
import os
import re
from functools import lru_cache

from gridwright.base_table import BaseTable, logins_of, view_of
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
    found, options, asked = view.found, view.options, request_of(table)
    if not found.locator:  # put together from records, as a watch's are
        names = [each.name for each in view.body.columns]
        return source_keys(table.source, table.number, names, *asked)
    place = found.locator if options.cell_range else _END_OF_RANGE.sub("", found.locator)
    where = found.member, place, found.pages, (found.heading, found.caption)
    keys = source_keys(table.source, table.number, *numbering(options), *asked)
    keys += source_keys(table.source, *where, *asked)
    if asked != (plain := _plain_headers(options)):
        # As in a batch, the same content under another credential shows that it was only renewed.
        keys += source_keys(table.source, *where, *plain, list(found.grid.texts))
    return keys


def request_of(table: BaseTable) -> list[object]:
    """What chooses the document besides its URL: a header such as X-Account, and who asks."""
    options = view_of(table).options
    headers = sorted(pair for pair in options.headers.items() if names_credential(pair[0]))
    secrets = [*logins_of(table), *headers] if url_scheme(table.source) else []
    who = [_slow_digest(ascii(secrets), unsigned(table.source))] if secrets else []
    return [*_plain_headers(options), *who]


def _plain_headers(options: Options) -> list[object]:
    return [*sorted(pair for pair in options.headers.items() if not names_credential(pair[0]))]


@lru_cache(16)
def _slow_digest(secret: str, salt: str) -> bytes:
    """Keys are stored with the output, and must not make a password quick to guess."""
    return hashlib.scrypt(secret.encode(), salt=ascii(salt).encode(), n=2**14, r=8, p=1)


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

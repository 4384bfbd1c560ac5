"""What a server answered."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from gridwright.core.content import Content, codec_named
from gridwright.sources.urls import public

NOT_MODIFIED = 304
_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([^\s;"',]*)["']?""", re.I)
# A tag in a field, or an address such as <ann@example.org>, does not make a data file markup.
_MARKUP = re.compile(rb"\A[\s\0\xef\xbb\xbf\xfe\xff]*<|<(?:html|body|script|table)[\s>]", re.I)
_HEAD = 8192


class Response(NamedTuple):
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]  # with names in lower case
    body: bytes

    @property
    def content(self) -> Content:
        return Content(self.body, public(self.url), self._content_type())

    def _content_type(self) -> str | None:
        """Servers label data files by their own defaults, so the bytes have the last word."""
        stated = self.headers.get("content-type")
        if not stated:
            return None
        stated = _CHARSET.sub(r"; charset=\1", stated)
        if _MARKUP.search(self.body, 0, _HEAD):
            return stated
        stated = re.sub("(?i)text/html", "text/plain", stated)
        charset = _CHARSET.search(stated)
        return _CHARSET.sub("", stated) if charset and not _is_in(charset[1], self.body) else stated


def _is_in(charset: str, body: bytes) -> bool:
    """Text in another encoding is hardly ever valid UTF-8 too, but for UTF-16 and ISO-2022."""
    is_utf8 = _decodes(body, "utf-8") and b"\0" not in body and b"\x1b" not in body
    return not is_utf8 and _decodes(body, codec_named(charset) or "ascii")


def _decodes(body: bytes, codec: str) -> bool:
    try:
        body.decode(codec)
    except UnicodeError:
        return False
    return True


def conditions(headers: Mapping[str, str]) -> dict[str, str]:
    """The request headers that ask for a body only if it changed since these came."""
    asked = {"If-None-Match": headers["etag"]} if "etag" in headers else {}
    # A date would hide a second change within the second in which it was given.
    if headers.get("last-modified", headers.get("date")) != headers.get("date"):
        asked["If-Modified-Since"] = headers["last-modified"]
    return asked

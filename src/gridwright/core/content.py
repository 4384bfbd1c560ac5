"""The bytes of one document: what sources give and readers take."""

import re
from typing import NamedTuple

from gridwright.errors import OptionError

_SCHEME = re.compile(r"(?:\w+::)*([a-z][a-z\d+.-]*)://", re.I)  # fsspec chains, as in cache::s3://


def url_scheme(source: object) -> str:
    """Such as "https" or "s3"; empty for a path, and for all that is no URL."""
    start = isinstance(source, str) and _SCHEME.match(source)
    return start[1].lower() if start else ""


def is_url(source: object) -> bool:
    """Whether it is fetched over HTTP."""
    return url_scheme(source) in ("http", "https")


def codec_named(name: str) -> str | None:
    """Python's codec for a name as browsers take it, or else as Python does, such as cp850."""
    from w3lib.encoding import resolve_encoding

    try:
        codec = resolve_encoding(name) or name
        b"a".decode(codec, "replace")
    except (LookupError, ValueError):
        return None
    return codec


def has_half_pair(text: str) -> bool:
    """Half a surrogate pair, which no file can hold. Encoding is far quicker than a search."""
    try:
        return not (text.isascii() or text.encode("utf-16"))
    except UnicodeEncodeError:
        return True


def well_formed(text: str) -> str:
    """With U+FFFD for half a surrogate pair."""
    return text if text.isascii() else re.sub(r"[\ud800-\udfff]", "\ufffd", text)


class Content(NamedTuple):
    data: bytes
    name: str = ""  # the path or URL, without credentials; for messages and metadata only
    content_type: str | None = None  # the Content-Type header, where there was one

    def text(self) -> str:
        """Decode as a browser would: by BOM, header or declaration, else by the bytes."""
        from w3lib.encoding import html_to_unicode, resolve_encoding

        named = (self.content_type or "").partition("charset=")[2]
        if named and not resolve_encoding(named) and (codec := codec_named(named)):
            return self.data.decode(codec, "replace")
        # w3lib 2.6 panics on bytes that end in "<meta", as a cut-off download may.
        data = self.data + b" " if self.data[-5:].lower() == b"<meta" else self.data
        return html_to_unicode(self.content_type, data)[1]

    def declared_as(self, encoding: str) -> "Content":
        if codec_named(encoding) is None:
            raise OptionError(f"unknown encoding {encoding!r}")
        media_type = (self.content_type or "text/plain").partition(";")[0]
        return self._replace(content_type=f"{media_type}; charset={encoding}")

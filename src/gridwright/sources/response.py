"""What a server answered."""

from collections.abc import Mapping
from typing import NamedTuple

from gridwright.core.content import Content
from gridwright.sources.urls import public

NOT_MODIFIED = 304


class Response(NamedTuple):
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]  # with names in lower case
    body: bytes

    @property
    def content(self) -> Content:
        return Content(self.body, public(self.url), self.headers.get("content-type"))


def conditions(headers: Mapping[str, str]) -> dict[str, str]:
    """The request headers that ask for a body only if it changed since these came."""
    asked = {"If-None-Match": headers["etag"]} if "etag" in headers else {}
    # A date would hide a second change within the second in which it was given.
    if headers.get("last-modified", headers.get("date")) != headers.get("date"):
        asked["If-Modified-Since"] = headers["last-modified"]
    return asked

"""Fetching over HTTP, with bounds on time, size, retries and redirects."""

from __future__ import annotations

import logging
import re
import time
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

import httpx2
from socksio import SOCKSError

from gridwright.errors import OptionError, SourceError
from gridwright.options import Options
from gridwright.sources.response import NOT_MODIFIED, Response
from gridwright.sources.robots import Robots
from gridwright.sources.session import Session
from gridwright.sources.urls import checked, origin, public, without_login

MAX_REDIRECTS = 10
FIRST_PAUSE = 0.25  # seconds before the first retry; each later one waits twice as long
LONGEST_PAUSE = 60  # seconds, or the time-out if that is longer
SLOWEST_BODY = 10_000  # bytes a second, once the time-out has passed
_REDIRECTS = {301, 302, 303, 307, 308}
_PASSING_TROUBLE = {408, 425, 429, 500, 502, 503, 504}
_NO_DOCUMENT = re.compile(r"\s*(audio/|video/|font/|text/css|text/event-stream)", re.I)
_OF_TRANSFER = ("content-encoding", "content-length", "transfer-encoding")
_ERRORS = (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError, SOCKSError)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.A)
_LOGGERS = ("httpx2", "httpcore2.http11", "httpcore2.http2", "httpcore2.proxy", "httpcore2.socks")
_is_fetching = ContextVar("is_fetching", default=False)


class Fetcher:
    """Fetches a URL and those that it leads to. The user's headers go to its origin alone."""

    def __init__(self, url: str, options: Options, session: Session, *, obey_robots: bool) -> None:
        self.url = without_login(checked(url))
        self.options = options
        self.own_headers = _login(url) | _checked_headers(options.headers)
        self.robots = Robots(self._robots_file, session) if obey_robots else None
        self.longest_pause = max(LONGEST_PAUSE, options.timeout)
        self._session, self._cookies = session, httpx2.Cookies()

    @property
    def cookies(self) -> list[tuple[str, str]]:
        """The name and the value of each that the servers have set."""
        return [(cookie.name, cookie.value or "") for cookie in self._cookies.jar]

    def headers_for(self, url: str) -> dict[str, str]:
        return self.own_headers if self.own_headers and origin(url) == origin(self.url) else {}

    def get(self, url: str, conditions: Mapping[str, str] | None = None) -> Response:
        """A document, or a 304 if there were conditions."""
        response = self._follow(url, conditions or {}, self.robots)
        status, kind = response.status, response.headers.get("content-type", "")
        if status in _REDIRECTS and "location" in response.headers:
            raise _failure(url, f"it redirects in a loop, or more than {MAX_REDIRECTS} times")
        if status not in (200, 203) and not (status == NOT_MODIFIED and conditions):
            raise _failure(url, f"HTTP {status} {httpx2.codes.get_reason_phrase(status)}".strip())
        if _NO_DOCUMENT.match(kind):
            raise _failure(url, f"it is {kind.partition(';')[0]}, which holds no tables")
        return response

    def post_json(self, body: bytes) -> Response:
        """To the URL itself. A redirect is not followed."""
        headers = {"content-type": "application/json", **self.own_headers}
        return self._with_retries(self.url, headers, body)

    def relay(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, list[tuple[str, str]], bytes]:
        """One request of the browser's: the status, the headers and the body that it brings."""
        client, timeout = self._session.client_for(url), self.options.timeout
        try:
            with (
                _unlogged(),
                client.stream(method, url, headers=headers, content=body, timeout=timeout) as reply,
            ):
                fields = [it for it in reply.headers.multi_items() if it[0] not in _OF_TRANSFER]
                is_endless = "event-stream" in reply.headers.get("content-type", "")
                return reply.status_code, fields, b"" if is_endless else self._drained(reply)
        except _ERRORS as error:
            raise _failure(url, str(error)) from error

    def _robots_file(self, url: str) -> Response:
        return self._follow(url, {}, None)

    def _follow(self, url: str, conditions: Mapping[str, str], robots: Robots | None) -> Response:
        for _ in range(MAX_REDIRECTS + 1):
            if robots:
                robots.wait_for_turn(url, self.longest_pause)
            response = self._with_retries(url, {**conditions, **self.headers_for(url)})
            if response.status not in _REDIRECTS or "location" not in response.headers:
                break
            url = _redirect_target(response)
        return response

    def _with_retries(self, url: str, headers: Mapping[str, str], body: bytes = b"") -> Response:
        tries = 0
        while True:
            pause, last = FIRST_PAUSE * 2**tries, tries == self.options.retries
            try:
                response = self._once(url, headers, body)
            except httpx2.TimeoutException as error:
                if last or tries:  # each one costs a whole time-out, so one more try is enough
                    raise _failure(url, f"timed out after {self.options.timeout:g} s") from error
            except (httpx2.NetworkError, httpx2.RemoteProtocolError) as error:
                if last:
                    raise _failure(url, str(error)) from error
            except _ERRORS as error:
                raise _failure(url, str(error)) from error
            else:
                if last or response.status not in _PASSING_TROUBLE:
                    return response
                pause = max(pause, self._asked_pause(response))
            time.sleep(min(pause, self.longest_pause))
            tries += 1

    def _asked_pause(self, response: Response) -> float:
        asked = response.headers.get("retry-after", "").strip()
        pause = float(asked) if asked.isdecimal() else 0
        with suppress(ValueError, OverflowError):  # a date that cannot be asks for nothing
            if date := parsedate_tz(asked):
                pause = mktime_tz(date) - time.time()
        if pause > self.longest_pause:
            reason = f"HTTP {response.status}, and the server asks for a pause of {pause:,.0f} s"
            raise _failure(response.url, reason)
        return pause

    def _once(self, url: str, headers: Mapping[str, str], body: bytes) -> Response:
        encoded = {name.encode(): value.encode() for name, value in headers.items()}
        client, timeout = self._session.client_for(url), self.options.timeout
        method = "POST" if body else "GET"
        request = client.build_request(method, url, content=body, headers=encoded, timeout=timeout)
        if self._cookies:
            self._cookies.set_cookie_header(request)
        with _unlogged(), closing(client.send(request, stream=True)) as reply:
            self._cookies.extract_cookies(reply)
            fields = dict(reply.headers.items())
            return Response(url, reply.status_code, fields, self._body(reply, fields))

    def _body(self, reply: httpx2.Response, headers: Mapping[str, str]) -> bytes:
        is_wanted = reply.is_success and not _NO_DOCUMENT.match(headers.get("content-type", ""))
        # The empty body of a 304 is read too, for only then can the connection be used again.
        if not (is_wanted or reply.status_code == NOT_MODIFIED):
            return b""
        return self._drained(reply)

    def _drained(self, reply: httpx2.Response) -> bytes:
        limits, deadline = self.options.limits, time.monotonic() + self.options.timeout
        limits.check("body_bytes", int(reply.headers.get("content-length", 0)))
        chunks, size = [], 0
        for chunk in reply.iter_bytes():
            size += len(chunk)
            limits.check("body_bytes", size)
            # A body that drips never lets a single read time out.
            if time.monotonic() > deadline + size / SLOWEST_BODY:
                raise httpx2.ReadTimeout("the body comes too slowly")
            chunks.append(chunk)
        return b"".join(chunks)


def _failure(url: str, reason: str) -> SourceError:
    return SourceError(public(f"cannot fetch {url} ({reason})"))


def _redirect_target(response: Response) -> str:
    try:
        return without_login(checked(urljoin(response.url, response.headers["location"])))
    except (SourceError, ValueError):
        raise _failure(response.url, "it redirects to something other than http(s)") from None


def _login(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    if parts.username is None:
        return {}
    login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
    return {"authorization": f"Basic {b64encode(login).decode()}"}


def _checked_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """Checked here, because the library's own complaint would quote the value."""
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name) or not value.strip().isprintable():
            raise OptionError(f"the header {name!r} has a character that HTTP does not allow")
    return {name.lower(): value.strip() for name, value in headers.items()}


@contextmanager
def _unlogged() -> Iterator[None]:
    """The library logs each URL and the cookies that come back. Others' requests stay logged."""
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_is_of_others)  # once, however often it is added
    token = _is_fetching.set(True)
    try:
        yield
    finally:
        _is_fetching.reset(token)


def _is_of_others(_: logging.LogRecord) -> bool:
    return not _is_fetching.get()

"""The user's headers and certificates, for the requests of a page in the browser."""

from __future__ import annotations

import os
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gridwright.errors import GridwrightError
from gridwright.sources.http import Fetcher
from gridwright.sources.session import CERTIFICATE_VARIABLES

if TYPE_CHECKING:
    from playwright.sync_api import Page

Json = dict[str, Any]


def intercept(page: Page, fetcher: Fetcher) -> None:
    """Playwright's own ways to add a header let it follow a redirect to another origin."""
    patterns = [{"requestStage": "Request"}] if fetcher.own_headers else []
    if any(map(os.environ.get, CERTIFICATE_VARIABLES)):
        patterns.append({"urlPattern": "https:*", "requestStage": "Response"})
    if not patterns:
        return
    session = page.context.new_cdp_session(page)

    def resume(paused: Json) -> None:
        method, change = _decision(paused, fetcher)
        session.send(f"Fetch.{method}", {"requestId": paused["requestId"], **change})

    session.on("Fetch.requestPaused", resume)
    session.send("Fetch.enable", {"patterns": patterns})


def _decision(paused: Json, fetcher: Fetcher) -> tuple[str, Json]:
    request = paused["request"]
    own = fetcher.headers_for(request["url"])
    headers = {name.lower(): value for name, value in request["headers"].items()}
    if paused.get("responseErrorReason") == "Failed":  # as for a certificate that is not trusted
        return _resent(request, headers | own, fetcher)
    if not own or paused.keys() & {"responseStatusCode", "responseErrorReason"}:
        return "continueRequest", {}
    # Chromium sends its own Referer, cut to the origin for other sites. One that is set here
    # would follow a redirect whole.
    headers.pop("referer", None)
    return "continueRequest", {"headers": _listed((headers | own).items())}


def _resent(request: Json, headers: dict[str, str], fetcher: Fetcher) -> tuple[str, Json]:
    """Chromium cannot be given a file of certificates, so our own client asks instead."""
    body = b"".join(b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ()))
    try:
        status, fields, data = fetcher.relay(request["method"], request["url"], headers, body)
    except GridwrightError:
        return "continueRequest", {}  # it fails as it did
    answer = {"responseCode": status, "responseHeaders": _listed(fields)}
    return "fulfillRequest", answer | {"body": b64encode(data).decode()}


def _listed(headers: Iterable[tuple[str, str]]) -> list[Json]:
    return [{"name": name, "value": value} for name, value in headers]

"""What the fetches of one run share: open connections, and what each site allows."""

from __future__ import annotations

import os
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from gridwright.core.content import url_scheme
from gridwright.errors import SourceError
from gridwright.sources.urls import public
from gridwright.version import __version__

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx2
    from protego import Protego

AGENT = "gridwright"
CERTIFICATE_VARIABLES = "SSL_CERT_FILE", "SSL_CERT_DIR"


class Session:
    """Threads may share it. It holds no headers and no cookies: each `Fetcher` has its own."""

    def __init__(self) -> None:
        self.rules: dict[str, Protego] = {}  # by the URL of their robots.txt
        self.last_asked: dict[str, float] = {}  # by host, on the monotonic clock
        self._clients: dict[bool, httpx2.Client] = {}
        self._lock = Lock()

    def client_for(self, url: str) -> httpx2.Client:
        is_secure = url_scheme(url) == "https"
        with self._lock:
            if is_secure not in self._clients:
                try:
                    self._clients[is_secure] = _client(is_secure)
                except (ValueError, OSError) as error:
                    cause = f"a proxy variable or SSL_CERT_FILE is not valid: {error}"
                    raise SourceError(public(f"cannot fetch {url} ({cause})")) from None
        return self._clients[is_secure]

    def close(self) -> None:
        for client in self._clients.values():
            client.close()


def _client(is_secure: bool) -> httpx2.Client:
    from http.cookiejar import CookieJar, DefaultCookiePolicy

    import httpx2

    return httpx2.Client(
        headers={"User-Agent": f"{AGENT}/{__version__}"},
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),  # refuses them all
        verify=_certificates(is_secure, *map(os.environ.get, CERTIFICATE_VARIABLES)),
    )


@cache
def _certificates(is_secure: bool, *_settings: str | None) -> SSLContext:
    """Loading them takes longer than fetching a page, and plain HTTP needs none."""
    import ssl

    import httpx2

    return httpx2.create_ssl_context() if is_secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

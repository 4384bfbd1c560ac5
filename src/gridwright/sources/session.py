"""What fetches may share: open connections, and the sites' robots.txt."""

from __future__ import annotations

import os
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from gridwright.version import __version__

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx2

AGENT = "gridwright"
_PROXY_VARIABLES = "HTTP_PROXY HTTPS_PROXY ALL_PROXY http_proxy https_proxy all_proxy".split()


class Session:
    """It loads the HTTP library on first use. Threads may share it, and it keeps no cookies."""

    def __init__(self) -> None:
        self.robots: dict[str, Any] = {}  # the rules, by the URL of their file
        self._clients: dict[bool, httpx2.Client] = {}
        self._lock = Lock()

    def client_for(self, url: str) -> httpx2.Client:
        is_secure = url[:6].lower() == "https:"
        with self._lock:
            if is_secure not in self._clients:
                self._clients[is_secure] = _client(is_secure)
        return self._clients[is_secure]

    def close(self) -> None:
        for client in self._clients.values():
            client.close()


def _client(is_secure: bool) -> httpx2.Client:
    from http.cookiejar import CookieJar, DefaultCookiePolicy

    import httpx2

    return httpx2.Client(
        headers={"User-Agent": f"{AGENT}/{__version__}"},
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
        verify=_trust(is_secure, os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")),
        trust_env=_has_proxy(*map(os.environ.get, _PROXY_VARIABLES)),
    )


@cache
def _has_proxy(*_settings: str | None) -> bool:
    """The library would search the whole environment for each client."""
    from urllib.request import getproxies

    return bool(getproxies())


@cache
def _trust(is_secure: bool, *_settings: str | None) -> SSLContext:
    """Loading the certificates takes longer than fetching a page, and plain HTTP needs none."""
    import ssl

    import httpx2

    return httpx2.create_ssl_context() if is_secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

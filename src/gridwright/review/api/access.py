"""Who may call the server: this user, on this machine, from no other site's page."""

import re
import secrets
from collections.abc import Callable
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gridwright.core.files import replacing
from gridwright.errors import WriteError

_TOKEN = re.compile(r"[\w-]{20,}", re.A)
_EXTENSION = re.compile(r"chrome-extension://[a-p]{32}")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_ALWAYS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_FOR_EXTENSIONS = {
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Expose-Headers": "*",
}


def user_token(folder: Path, *, renew: bool = False) -> str:
    """The token kept in the user's settings folder, made on first use. Only they can read it."""
    path = folder / "token"
    try:
        kept = path.read_text("ascii", "replace").strip() if path.exists() else ""
        if _TOKEN.fullmatch(kept) and not renew:
            return kept
        folder.mkdir(0o700, parents=True, exist_ok=True)
        token = secrets.token_urlsafe(32)
        with replacing(path) as draft:
            draft.chmod(0o600)
            draft.write_text(token, "ascii")
    except OSError as error:
        raise WriteError(f"cannot keep the token in {path}: {error.strerror}") from error
    return token


class AccessTokens:
    """The token, and a ticket that can be exchanged for it once.

    Other users can read the command line that opens a browser, so only the ticket goes there.
    """

    def __init__(self, token: Callable[[], str]) -> None:
        self.token = token  # asked for each request, so that a new one ends the old at once
        self.ticket: str | None = None

    def new_ticket(self) -> str:
        self.ticket = secrets.token_urlsafe(32)
        return self.ticket

    def admits(self, authorization: str, path: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        if scheme.lower() != "bearer":
            return False
        if path == "/api/token" and self.ticket and _is_same(given, self.ticket):
            self.ticket = None
            return True
        return _is_same(given, self.token())


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.strip().encode(), secret.encode())


class Guard:
    """Checks Host, Origin and token before anything of a request's body is read."""

    def __init__(self, app: ASGIApp, keys: AccessTokens) -> None:
        self.app, self.keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        added = dict(_ALWAYS)
        if _EXTENSION.fullmatch(origin := headers.get("origin", "")):
            added |= _FOR_EXTENSIONS | {"Access-Control-Allow-Origin": origin}

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        await (self._own_answer(scope, headers) or self.app)(scope, receive, send_guarded)

    def _own_answer(self, scope: Scope, headers: Headers) -> Response | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not re.fullmatch(r"(?:127\.0\.0\.1|localhost)(?::\d+)?", host):
            return _refusal(403, "the Host is not 127.0.0.1 or localhost")
        if origin not in (None, f"http://{host}") and not _EXTENSION.fullmatch(origin or ""):
            return _refusal(403, "requests from other sites' pages are refused")
        if scope["method"] == "OPTIONS":
            return Response(status_code=204)
        # The page's own files hold no data, and must load before they can send the token.
        is_page = scope["path"] == "/" or scope["path"].startswith("/page/")
        if not is_page and not self.keys.admits(headers.get("authorization", ""), scope["path"]):
            return _refusal(
                401, "the token is missing or wrong; `gridwright serve --token` prints it"
            )
        return None


def _refusal(status: int, message: str) -> Response:
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"error": message, "kind": "AccessError"}, status, challenge)

"""The application, and the server that runs it on the loopback interface."""

import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from gridwright.corrections.store import CorrectionStore
from gridwright.errors import GridwrightError
from gridwright.options import DEFAULTS, Options
from gridwright.review.api import queue_routes, review_routes, watch_routes
from gridwright.review.api.access import AccessTokens, Guard
from gridwright.review.api.routing import Call, Json, Routes, answer, failure
from gridwright.review.open_documents import OpenDocuments
from gridwright.version import __version__
from gridwright.writers.registry import FORMATS

HOST = "127.0.0.1"
_PAGE = {path.name: path for path in Path(__file__).with_name("page").iterdir()}
# Not from `mimetypes`: a Windows registry may call a script plain text, which no browser runs.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

routes = Routes(review_routes.routes + watch_routes.routes + queue_routes.routes)


class Server:
    """It listens as soon as it is made, and answers once it runs."""

    def __init__(
        self,
        port: int,
        token: Callable[[], str],
        store: Path,
        corrections: Path,
        options: Options = DEFAULTS,
    ) -> None:
        self.keys = AccessTokens(token)
        self.documents = OpenDocuments(CorrectionStore(corrections), options)
        self._socket = _listening(port)
        self.url = f"http://{HOST}:{self._socket.getsockname()[1]}"
        page = [Route(path, _page_file) for path in ("/", "/page/{file}")]
        app = Starlette(routes=page + routes, exception_handlers={HTTPException: _no_route})
        for error in GridwrightError, ClientDisconnect:
            app.add_exception_handler(error, failure)
        app.state.keys, app.state.documents, app.state.store = self.keys, self.documents, store
        config = uvicorn.Config(
            Guard(app, self.keys),
            lifespan="off",
            ws="none",
            log_level="warning",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        with self._socket:
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise GridwrightError(
            f"cannot listen on port {port}; if gridwright serve is not running there already, "
            "pass another with --port"
        ) from error
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@routes.add("GET", "/api/about")
def about(call: Call) -> Json:
    has_queue = call.documents.queue is not None
    formats = [{"name": format.name, "several": format.several} for format in FORMATS.values()]
    return {"version": __version__, "formats": formats, "has_queue": has_queue}


@routes.add("POST", "/api/token")
def give_token(call: Call) -> Json:
    return {"token": call.state.keys.token()}


async def _page_file(request: Request) -> Response:
    path = _PAGE.get(request.path_params.get("file", "index.html"))
    if path is None or path.suffix not in _MEDIA_TYPES:
        raise HTTPException(404)
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])


def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return answer({"error": error.detail.lower(), "kind": "RouteError"}, error.status_code)

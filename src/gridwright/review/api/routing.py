"""Routes as plain functions, which take a `Call` and give JSON, a response or nothing."""

import json
from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import Any
from urllib.parse import unquote

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gridwright.core.content import Content
from gridwright.corrections.store import StaleError
from gridwright.errors import LimitError, OptionError
from gridwright.review.api.parameters import READING, checked_field, parsed_parameter
from gridwright.review.open_documents import OpenDocuments, UnknownError

Json = dict[str, Any]
Handler = Callable[["Call"], Json | Response | None]

_LARGEST_JSON = 1_000_000  # bytes
_STATUS = {OptionError: 400, UnknownError: 404, StaleError: 409, LimitError: 413}
_UNREADABLE = 422


class Call:
    """A parameter that the route does not take is an error, never passed over."""

    def __init__(self, request: Request, allowed: Collection[str]) -> None:
        given, self._headers = request.query_params, request.headers
        self.query = {name: parsed_parameter(name, given.getlist(name), allowed) for name in given}
        self.path, self.state = request.path_params, request.app.state
        self.documents: OpenDocuments = self.state.documents
        self.password = unquote(self._headers.get("gridwright-password", ""))
        self.body = b""

    def among(self, names: Collection[str]) -> Json:
        return {name: value for name, value in self.query.items() if name in names}

    @property
    def keywords(self) -> Json:
        """The options to read with."""
        return self.among(READING) | ({"password": self.password} if self.password else {})

    @property
    def content(self) -> Content:
        return Content(self.body, self.query.get("name", ""), self._headers.get("content-type"))

    @cached_property
    def json(self) -> Json:
        try:
            sent = json.loads(self.body or b"{}")
        except (ValueError, RecursionError):
            sent = None
        if not isinstance(sent, dict):
            raise OptionError("the body is not a JSON object")
        return sent

    def field(self, name: str, default: Any = None) -> Any:
        return checked_field(name, self.json.get(name, default))


class Routes(list[Route]):
    def add(
        self, method: str, path: str, *parameters: str, status: int = 200, is_upload: bool = False
    ) -> Callable[[Handler], None]:
        """The body of an upload is a document, and any other is JSON."""

        async def respond(handle: Handler, request: Request) -> Response:
            call = Call(request, parameters)
            check_upload = partial(call.documents.options.limits.check, "file_bytes")
            call.body = await _body(request, check_upload if is_upload else _check_json_size)
            return await run_in_threadpool(lambda: answer(handle(call), status))

        return lambda handle: self.append(Route(path, partial(respond, handle), methods=[method]))


async def _body(request: Request, check_size: Callable[[int], None]) -> bytes:
    check_size(int(request.headers.get("content-length", 0)))
    chunks, size = [], 0
    async for chunk in request.stream():
        check_size(size := size + len(chunk))
        chunks.append(chunk)
    return b"".join(chunks)


def _check_json_size(size: int) -> None:
    if size > _LARGEST_JSON:
        raise OptionError(f"a JSON body has at most {_LARGEST_JSON:,} bytes")


def answer(result: Json | Response | None, status: int) -> Response:
    if not isinstance(result, dict):
        return result or Response(status_code=204)
    # In ASCII, because a document's text may hold half a surrogate pair, which UTF-8 cannot.
    body = json.dumps(result, separators=(",", ":"), default=lambda number: number.item())
    return Response(body, status, media_type="application/json")


def described(error: Exception) -> Json:
    return {"error": str(error), "kind": type(error).__name__}


def failure(request: Request, error: Exception) -> Response:
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), _UNREADABLE)
    return answer(described(error), status)

"""What a request's body may be: its size, and the values of a JSON one."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from starlette.requests import Request

from gridwright.errors import OptionError

_LARGEST_JSON = 1_000_000  # bytes


async def sent_json(request: Request) -> Mapping[str, Any]:
    try:
        sent = json.loads(await sent_bytes(request, _check_json_size) or b"{}")
    except (json.JSONDecodeError, UnicodeError, RecursionError):
        sent = None
    if not isinstance(sent, dict):
        raise OptionError("the body is not a JSON object")
    return sent


def _check_json_size(size: int) -> None:
    if size > _LARGEST_JSON:
        raise OptionError(f"a JSON body has at most {_LARGEST_JSON:,} bytes")


async def sent_bytes(request: Request, check_size: Callable[[int], None]) -> bytes:
    check_size(int(request.headers.get("content-length", 0)))
    chunks, size = [], 0
    async for chunk in request.stream():
        check_size(size := size + len(chunk))
        chunks.append(chunk)
    return b"".join(chunks)


def count(value: Any) -> int:
    if type(value) is not int or not 0 <= value < 2**31:
        raise OptionError(f"expected a whole number from 0, not {value!r:.80}")
    return value


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise OptionError(f"expected text, not {value!r:.80}")
    return value


def rows_of_texts(value: Any) -> list[list[str]]:
    if not (isinstance(value, list) and value and all(isinstance(r, list) and r for r in value)):
        raise OptionError(f"expected rows of texts, not {value!r:.80}")
    return [list(map(text, row)) for row in value]


def position(value: Any) -> tuple[int, int]:
    if not isinstance(value, list) or len(value) != 2:
        raise OptionError(f"expected [row, column], not {value!r:.80}")
    return count(value[0]), count(value[1])


def numbers(value: Any) -> tuple[float, ...]:
    if not isinstance(value, list) or not all(map(_is_place, value)):
        raise OptionError(f"expected a list of numbers, not {value!r:.80}")
    return tuple(value)


def box(value: Any) -> tuple[float, float, float, float]:
    edges = numbers(value)
    if len(edges) != 4:
        raise OptionError(f"expected [left, top, right, bottom], not {value!r:.80}")
    return edges[0], edges[1], edges[2], edges[3]


def _is_place(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e9

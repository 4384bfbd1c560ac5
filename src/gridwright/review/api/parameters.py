"""What a request's query may say. No parameter names a file, an endpoint or a limit."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any
from urllib.parse import unquote

from starlette.requests import Request

from gridwright.core.content import Content
from gridwright.errors import OptionError, suggestion
from gridwright.options import Options, Settings
from gridwright.review.api import bodies

Parser = Callable[[list[str]], Any]  # takes each value that a name was given

_SWITCH = {"true": True, "1": True, "": True, "false": False, "0": False}


def _text(values: list[str]) -> str:
    return values[-1]


def _count(values: list[str]) -> int:
    return bodies.count(int(values[-1]))


def _switch(values: list[str]) -> bool:
    return _SWITCH[values[-1].lower()]


def _numbers(values: list[str]) -> tuple[float, ...]:
    return bodies.numbers([float(number) for number in values[-1].split(",") if number])


def _names(values: list[str]) -> list[str]:
    return [name.strip() for name in ",".join(values).split(",") if name.strip()]


def _types(values: list[str]) -> Any:
    return "text" if values == ["text"] else dict(value.rsplit("=", 1) for value in values)


def _each(parse: Parser, names: str) -> dict[str, Parser]:
    return dict.fromkeys(names.split(), parse)


READING: dict[str, Parser] = {
    **_each(_text, "tables select match kind pages visibility sheet cell_range encoding nested"),
    **_each(_text, "delimiter overlap ragged separator duplicates locale"),
    **_each(_count, "header_rows max_rows"),
    **_each(_switch, "join_pages tidy data_only long role_column links rescale checks with_text"),
    **_each(_numbers, "area column_lines row_lines"),
    **_each(list, "names keep drop data_attributes"),
    "types": _types,
}
WRITING: dict[str, Parser] = {
    **_each(_text, "fill style chunk_markup"),
    **_each(_switch, "typed guard bom"),
    "chunk_size": _count,
}
_OWN: dict[str, Parser] = {
    **_each(_text, "name to"),
    **_each(_count, "after row page snapshot"),
    **_each(_switch, "zip accept"),
    "fields": _names,
}


def password_of(request: Request) -> str:
    return unquote(request.headers.get("gridwright-password", ""))


class Query:
    """A request's parameters. One that the route does not take is an error, never passed over."""

    def __init__(self, request: Request, *allowed: str) -> None:
        given = request.query_params
        self.values = {name: _parsed(name, given.getlist(name), allowed) for name in given}
        self.password = password_of(request)

    def get(self, name: str, default: Any = None) -> Any:
        return self.values.get(name, default)

    def options(self, base: Options) -> Options:
        return base.updated(**self.keywords())

    def keywords(self) -> dict[str, Any]:
        return self.among(READING) | ({"password": self.password} if self.password else {})

    def settings(self) -> Settings:
        return Settings().updated(**self.among(WRITING))

    def among(self, names: Collection[str]) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if name in names}


def _parsed(name: str, values: list[str], allowed: Collection[str]) -> Any:
    if name not in allowed:
        raise OptionError(f"this request takes no parameter {name!r}{suggestion(name, allowed)}")
    try:
        return (READING | WRITING | _OWN)[name](values)
    except (ValueError, KeyError):
        raise OptionError(f"{values[-1][:80]!r} is no value for {name}") from None


async def uploaded(request: Request, *allowed: str) -> tuple[Content, Options, Query]:
    """The document that is a request's body, and how to read it."""
    query = Query(request, "name", *READING, *allowed)
    options = query.options(request.app.state.options)
    data = await bodies.sent_bytes(request, partial(options.limits.check, "file_bytes"))
    return Content(data, query.get("name", ""), request.headers.get("content-type")), options, query

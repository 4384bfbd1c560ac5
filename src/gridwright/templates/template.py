"""A template: the settings that read one table right, saved for documents like its own."""

import json
import os
from collections.abc import Callable
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from gridwright.errors import OptionError, SourceError, suggestion
from gridwright.options import DEFAULTS, Options

FORMAT = "gridwright.template"
VERSION = 1
_OPTIONS = ("area", "column_lines", "header_rows")


class Template(NamedTuple):
    area: tuple[float, ...] | None = None
    column_lines: tuple[float, ...] | None = None
    header_rows: int | None = None
    page: int | None = None  # where the table began
    # What finds the table again where it has moved, or has more rows than it had.
    labels: tuple[str, ...] = ()  # each column's header
    header: str = ""  # all the words of the header
    text_below: str = ""  # the words of the line under the table
    figures: tuple[int, ...] = ()  # the columns that hold numbers or dates, from 0

    def to_json(self) -> str:
        stated = {name: value for name, value in self._asdict().items() if value is not None}
        fields = {"format": FORMAT, "version": VERSION} | stated
        lines = (
            f'  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in fields.items()
        )
        return "{\n" + ",\n".join(lines) + "\n}\n"


def with_template(options: Options) -> Options:
    """The options with their template's settings in the place of those that were not given."""
    template = load(options.template) if options.template else Template()
    unset = (name for name in _OPTIONS if getattr(options, name) is None)
    return options.updated(**{name: getattr(template, name) for name in unset})


def load(path: str | os.PathLike[str]) -> Template:
    try:
        return _from_json(json.loads(Path(path).expanduser().read_bytes()))
    except OSError as error:
        raise SourceError(f"cannot read the template {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise OptionError(f"cannot use the template {path}: {error}") from error


def _from_json(data: Any) -> Template:
    if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
        raise ValueError(f'it does not say "format": "{FORMAT}"')
    if (version := data.pop("version", None)) != VERSION:
        raise ValueError(f"it has version {version}, and this gridwright reads {VERSION}")
    template = Template(**{name: _checked(name, value) for name, value in data.items()})
    DEFAULTS.updated(area=template.area, pages=template.page)
    return template


def _checked(name: str, value: Any) -> Any:
    if name not in _FIELDS:
        raise ValueError(f"unknown field {name!r}{suggestion(name, _FIELDS)}")
    is_right, expected = _FIELDS[name]
    if not is_right(value):
        raise ValueError(f"{name} is {expected}")
    return tuple(value) if isinstance(value, list) else value


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


def _is_number(value: Any) -> bool:
    return (type(value) is int and abs(value) < 1e9) or (type(value) is float and isfinite(value))


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _list_of(is_right: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(is_right, value))


_FIELDS = {
    **dict.fromkeys(("area", "column_lines"), (_list_of(_is_number), "a list of numbers")),
    **dict.fromkeys(("header_rows", "page"), (_is_count, "a whole number")),
    **dict.fromkeys(("header", "text_below"), (_is_text, "text")),
    "labels": (_list_of(_is_text), "a list of texts"),
    "figures": (_list_of(_is_count), "a list of whole numbers"),
}

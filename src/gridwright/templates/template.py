"""A template: the settings that read one table right, saved for documents like its own."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from gridwright.core.plain_data import all_fields, hints_of
from gridwright.errors import OptionError, SourceError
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
    template = Template(**all_fields(data, hints_of(Template)))
    DEFAULTS.updated(area=template.area, pages=template.page)
    return template

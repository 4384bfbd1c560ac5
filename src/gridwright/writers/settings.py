"""Every setting of a write. They are the keywords of `gridwright.write`."""

from typing import Any, Literal, NamedTuple, get_args

from gridwright.errors import OptionError
from gridwright.interpret.records.flat import Fill, Flat
from gridwright.options import suggestion
from gridwright.writers.writable import Writable

Style = Literal["minimal_html", "markdown_grid", "styled_html"]
Markup = Literal["markdown", "html"]
_CHOICES = {"fill": get_args(Fill), "style": get_args(Style), "chunk_markup": get_args(Markup)}


class Settings(NamedTuple):
    typed: bool | None = None  # None leaves it to the format; a writer is always told which
    fill: Fill = "repeat"
    style: Style = "minimal_html"
    guard: bool = True  # against text that a spreadsheet would run as a formula
    bom: bool | None = None  # None: in files, but not in streams
    chunk_size: int = 2000
    chunk_markup: Markup = "markdown"

    @classmethod
    def of(cls, **keywords: Any) -> "Settings":
        """Settings from keywords as users write them, checked."""
        for name, value in keywords.items():
            if name not in cls._fields:
                raise OptionError(f"unknown setting {name!r}{suggestion(name, cls._fields)}")
            if name in _CHOICES and value not in _CHOICES[name]:
                raise OptionError(f"{name} is one of {', '.join(_CHOICES[name])}, not {value!r}")
            if name == "chunk_size" and not (isinstance(value, int) and value > 0):
                raise OptionError(f"a chunk's size is a whole number from 1, not {value!r}")
        return cls(**keywords)

    def flat(self, table: Writable) -> Flat:
        return table.flat(typed=bool(self.typed), fill=self.fill)

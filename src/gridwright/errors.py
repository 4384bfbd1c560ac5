"""Every error that input or options can cause. Each message is one line that names the cause."""

from collections.abc import Iterable, Sequence
from typing import Any


class GridwrightError(Exception):
    """Base of every error that input can cause."""


class SourceError(GridwrightError):
    """The source could not be opened or fetched."""


class FormatError(GridwrightError):
    """The bytes are empty, damaged, or in a format that is not read."""


class PasswordError(FormatError):
    """The document is encrypted, and no right password was given."""


class LimitError(GridwrightError):
    """The input is past one of the `Limits`."""


class OptionError(GridwrightError, ValueError):
    """An option is unknown, invalid, or does not fit the table."""


class ShapeError(GridwrightError):
    """The table has an overlap, a ragged row or a duplicate header, and an option refuses that."""


class NoTableError(GridwrightError):
    """A table was needed, and the document has none that fits."""


class DriftError(GridwrightError):
    """The table does not keep its contract, so nothing is emitted. `events` say how."""

    def __init__(self, message: str, events: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.events = events


class WriteError(GridwrightError):
    """The result could not be written as asked."""


class MissingExtraError(GridwrightError, ImportError):
    """The job needs an optional dependency."""


class ReviewWarning(UserWarning):
    """Values were taken from a table whose findings say that it may be wrong."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that does not exist."""
    from difflib import get_close_matches

    return "".join(f"; did you mean {near!r}?" for near in get_close_matches(name, list(known), 1))

"""The flags of the declared options, and what people type turned into keywords."""

import csv
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from gridwright.cli.shared.help import Callback, Decorator, Flag
from gridwright.core.declarations import Declaration
from gridwright.errors import OptionError
from gridwright.options import Options, Settings
from gridwright.writers.printable import decoded

# Words that are compared with a document's, as against a path, which has to stay as given.
TEXT = decoded

strict_flag = click.option("--strict", is_flag=True, help="Exit 3 if anything needs review.")
verbose_flag = click.option(
    "-v", "--verbose", is_flag=True, help="Tell of what was handled, not only of doubts."
)
store_flag = click.option(
    "--store",
    metavar="FILE",
    default="watches.db",
    envvar="GRIDWRIGHT_STORE",
    help="The file of watches. Default: GRIDWRIGHT_STORE, or watches.db.",
)


def reading_keywords(*, without: Collection[str] = ()) -> Decorator:
    """Add the flags of `read`, and pass `keywords`: those that were given, as plain JSON values."""
    declared = Options.declarations().values()
    return _passing("keywords", (it for it in declared if it.section and it.name not in without))


def writing_keywords(function: Callback) -> Callback:
    """Add the flags of `write`, and pass `settings`, as `reading_keywords` does."""
    return _passing("settings", Settings.declarations().values(), prefix="output_")(function)


def _passing(argument: str, declared: Iterable[Declaration], prefix: str = "") -> Decorator:
    by_param = {prefix + option.name: option for option in declared}

    def decorate(function: Callback) -> Callback:
        @wraps(function)
        def run(*args: Any, **params: Any) -> Any:
            source = click.get_current_context().get_parameter_source
            typed_in = {param: params.pop(param) for param in by_param}
            given = {
                option.name: _keyword(option, typed_in[param])
                for param, option in by_param.items()
                if source(param) is not ParameterSource.DEFAULT
            }
            return function(*args, **params, **{argument: given})

        for param in reversed(by_param):
            _flag(by_param[param], param)(run)
        return run

    return decorate


def _flag(option: Declaration, param: str) -> Decorator:
    settings: dict[str, Any]
    if option.choices:
        settings = {"type": click.Choice(option.choices, case_sensitive=False)}
    elif option.metavar:
        settings = {
            "metavar": option.metavar,
            "type": _TYPES.get(option.metavar, TEXT),
            "multiple": option.metavar in _REPEATABLE,
            "envvar": "GRIDWRIGHT_PASSWORD" if option.name == "password" else None,
        }
    else:
        settings = {"is_flag": True}
    settings |= {"cls": Flag, "section": option.section, "help": _help(option)}
    return click.option(*spellings(option), param, **settings)


def spellings(option: Declaration) -> list[str]:
    usual = f"--{'no-' * (option.default is True)}{option.name.replace('_', '-')}"
    return option.flag.split() or [usual]


def _help(option: Declaration) -> str:
    default = str(option.default).removesuffix(".0")
    is_plain = type(option.default) in (str, int, float) and " " not in default
    is_said = "Default:" in option.help
    return f"{option.help} Default: {default}." if is_plain and not is_said else option.help


def _keyword(option: Declaration, value: Any) -> Any:
    if isinstance(value, bool):  # a switch without an opposite turns the default around
        return value if "/" in option.flag else not option.default
    if option.name == "table_model" and value == "download":
        return True
    return _PARSERS[option.metavar](value) if option.metavar in _PARSERS else value


def names(given: Sequence[str]) -> list[str]:
    """Comma-separated names; one that holds a comma is in double quotes, as in CSV."""
    lines = [" ".join(line.splitlines()) for line in given]
    return [name.strip() for row in csv.reader(lines, skipinitialspace=True) for name in row]


def _numbers(given: str) -> list[float]:
    try:
        values = [float(part) for part in given.replace(",", " ").split()]
    except ValueError:
        values = []
    if not values or not all(map(math.isfinite, values)):
        raise OptionError(f"expected numbers separated by commas, not {given!r}")
    return values


def _types(given: Sequence[str]) -> dict[str, str] | str:
    if tuple(given) == ("text",):
        return "text"
    pairs = [item.rpartition("=") for item in given]
    if not all(column for column, _, _ in pairs):
        raise OptionError("--type takes COLUMN=TYPE, or just `text` for every column")
    return {column.strip(): kind.strip() for column, _, kind in pairs}


def _headers(given: Sequence[str]) -> dict[str, str]:
    pairs = [item.partition(":") for item in given]
    if not all(name.strip() and colon for name, colon, _ in pairs):
        raise OptionError("--header takes 'Name: value'")  # the value may be a secret
    return {name.strip(): value.strip() for name, _, value in pairs}


def _limits(given: Sequence[str]) -> dict[str, int]:
    return dict(map(_limit, given))


def _limit(item: str) -> tuple[str, int]:
    name, _, amount = item.partition("=")
    try:
        return name.strip().replace("-", "_"), int(float(amount.replace(",", "")))
    except (ValueError, OverflowError):
        raise OptionError(f"--limit takes NAME=NUMBER, not {item!r}") from None


# By the name of a flag's value. A path stays as it was given; other text is decoded.
_TYPES: dict[str, Any] = {"N": int, "SECONDS": float, "FILE": str, "DIR": str}
_REPEATABLE: dict[str, Callable[[Any], Any]] = {
    "A,B": names,
    "COLUMN=TYPE": _types,
    "'K: V'": _headers,
    "NAME=N": _limits,
}
_PARSERS = _REPEATABLE | dict.fromkeys(("L,T,R,B", "X,X", "Y,Y"), _numbers)

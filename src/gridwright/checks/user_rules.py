"""Users' own rules: functions that take a table and say what is wrong with it."""

import runpy
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from gridwright.core.findings import Finding, Severity
from gridwright.errors import OptionError, ReviewWarning

Rule = Callable[[Any], Any]


def run_rules(rules: Iterable[Rule] | Rule, table: Any) -> list[Finding]:
    """A rule returns or yields findings or messages; or returns whether the table passes."""
    findings: list[Finding] = []
    with warnings.catch_warnings(action="ignore", category=ReviewWarning):
        for rule in [rules] if callable(rules) else rules:
            if not callable(rule):
                raise OptionError(f"a rule is a function that takes a table, not {rule!r}")
            findings += _findings(getattr(rule, "__name__", "rule"), rule(table))
    return findings


def _findings(name: str, result: Any) -> Iterator[Finding]:
    if isinstance(result, Finding):
        if result.severity not in get_args(Severity):
            raise OptionError(
                f"rule {name}: severity is note, doubt or error, not {result.severity!r}"
            )
        yield result._replace(cells=tuple((row, col) for row, col in result.cells))
    elif isinstance(result, str):
        yield Finding("rule", "error", f"{name}: {result}")
    elif isinstance(result, Iterable):
        for each in result:
            yield from _findings(name, each)
    elif result not in (None, True, False):
        raise OptionError(f"rule {name} gave {result!r}; a rule gives findings, messages or a bool")
    elif result is not None and not result:
        yield Finding("rule", "error", f"{name}: the table does not pass")


def load_rules(path: Path) -> list[Rule]:
    """Run a Python file, and take its functions whose names start with `check_`."""
    try:
        names = runpy.run_path(str(path))
    except SyntaxError as error:
        raise OptionError(f"{path}, line {error.lineno}: {error.msg}") from error
    rules = [
        value for name, value in names.items() if name.startswith("check_") and callable(value)
    ]
    if not rules:
        raise OptionError(f"{path} has no function whose name starts with check_")
    return rules

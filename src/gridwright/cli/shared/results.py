"""One document read for a command."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from gridwright.cli.shared.flags import spellings
from gridwright.cli.shared.messages import clear_progress, progress
from gridwright.cli.shared.streams import source_of
from gridwright.core.content import url_scheme
from gridwright.core.cpus import cores
from gridwright.core.fields import Field
from gridwright.core.findings import Finding
from gridwright.errors import NoTableError
from gridwright.options import DEFAULTS, Options
from gridwright.pipeline import read_document, read_source
from gridwright.table import Document
from gridwright.writers.items import Item


def options_of(keywords: Mapping[str, Any]) -> Options:
    """A command has the machine to itself, so it uses every core unless it is told otherwise."""
    return DEFAULTS.updated(**{"workers": cores(), **keywords})


def read_items(source: str, options: Options) -> Iterator[Item]:
    """Read lazily, showing progress. Findings wait for a table; if none comes, they say why."""
    waiting: list[Finding] | None = []
    with progress() as show:
        for item in read_source(source_of(source), options.updated(progress=show)):
            clear_progress()
            if waiting is not None and isinstance(item, Finding):
                waiting.append(item)
            elif not isinstance(item, Field):
                yield from (*(waiting or ()), item)
                waiting = None
    if waiting is not None:
        raise no_table_error(source, options, waiting)


def read_whole(source: str, options: Options) -> Document:
    """Read all at once, showing progress."""
    with progress() as show:
        return read_document(source_of(source), options.updated(progress=show))


def no_table_error(source: str, options: Options, findings: list[Finding]) -> NoTableError:
    return NoTableError("; ".join([_what_was_missed(source, options), *_reasons(findings)]))


def _reasons(findings: list[Finding]) -> Iterator[str]:
    """The first of each kind: a scan without the OCR extra has the same one for every page."""
    for kind, count in Counter(finding.kind for finding in findings).items():
        first = next(finding for finding in findings if finding.kind == kind)
        yield first.message + (f" (and {count - 1:,} more like it)" if count > 1 else "")


def _what_was_missed(source: str, options: Options) -> str:
    name = "the input" if source == "-" else "the page" if url_scheme(source) else source
    selectors = (option for option in options.declarations().values() if option.selects)
    given = [spellings(option)[-1] for option in selectors if getattr(options, option.name)]
    if given:
        return f"no table in {name} fits {' and '.join(given)} (`gridwright list` shows them all)"
    return f"no table found in {name}"

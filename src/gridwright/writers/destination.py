"""Which format goes where: one file, a folder of them, or a stream."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from gridwright.base_table import BaseTable, view_of
from gridwright.core.fields import Field
from gridwright.core.findings import Finding
from gridwright.core.items import Paragraph
from gridwright.errors import NoTableError, OptionError
from gridwright.options import Settings
from gridwright.writers.folder import OutputFolder
from gridwright.writers.identity import numbering, request_of, source_keys, table_keys
from gridwright.writers.items import Item, only_tables, without_findings
from gridwright.writers.names import source_stem
from gridwright.writers.registry import FORMATS, WITH_TEXT, OutputFormat, format_named, format_of
from gridwright.writers.run import to_file, to_stream

Target = str | os.PathLike[str] | IO[Any]


class Written(NamedTuple):
    paths: list[Path]
    findings: list[Finding]  # what had to be changed, such as guarded cells


class _File(NamedTuple):
    stem: str
    keys: list[str]
    items: list[Item]


def items_of(tables: Any) -> Iterable[Item]:
    """A table, a document or any iterable of tables, as the items to write."""
    if isinstance(tables, BaseTable):
        return [tables]
    if hasattr(tables, "findings"):
        return [*tables.items, *tables.findings]
    if isinstance(tables, str | bytes | os.PathLike):
        raise OptionError("write takes the tables first, and then where to write them")
    return cast("Iterable[Item]", tables)


def export(
    found: Iterable[Item | Field], target: Target, format: str | None, settings: Settings
) -> Written:
    """Write items as they come. Nothing is created before the first table has been read."""
    chosen = choose_format(target, format)
    first, items = _peek(item for item in found if not isinstance(item, Field))
    with_text = isinstance(first, Paragraph) or view_of(first).options.with_text
    if with_text:
        chosen = WITH_TEXT.get(chosen.name, chosen)
    if not isinstance(target, str | os.PathLike):
        return Written([], to_stream(items, target, chosen, settings))
    path = Path(target).expanduser()
    if not is_folder(target):
        return Written([path], to_file(items, path, chosen, settings))
    files = _whole(items) if with_text and chosen.name in WITH_TEXT else _each_table(items)
    return _to_folder(files, path, chosen, settings)


def export_table(
    table: BaseTable, target: Target, format: str, settings: Settings
) -> list[Finding]:
    """One table by itself, to a file of any name or to a stream."""
    if isinstance(target, str | os.PathLike):
        return to_file([table], Path(target).expanduser(), FORMATS[format], settings)
    return to_stream([table], target, FORMATS[format], settings)


def choose_format(target: Target, format: str | None) -> OutputFormat:
    if format:
        return format_named(format)
    if isinstance(target, str | os.PathLike) and not is_folder(target):
        return format_of(os.fspath(target))
    return FORMATS["csv"]


def is_folder(target: str | os.PathLike[str]) -> bool:
    """One that exists, a name that ends in a slash, or a new name with no ending."""
    name = os.path.expanduser(target)
    if os.path.exists(name):
        return os.path.isdir(name)
    return name.endswith(("/", os.sep)) or "." not in os.path.basename(name)


def _peek(items: Iterable[Item]) -> tuple[BaseTable | Paragraph, Iterator[Item]]:
    rest = iter(items)
    before: list[Finding] = []
    for item in rest:
        if not isinstance(item, Finding):
            return item, chain(before, [item], rest)
        before.append(item)
    raise NoTableError("there is no table to write")


def _each_table(items: Iterable[Item]) -> Iterator[_File]:
    for table in only_tables(items):
        yield _File(f"{source_stem(table.source)}-{table.number}", table_keys(table), [table])


def _whole(items: Iterable[Item]) -> Iterable[_File]:
    everything = list(items)
    first, table = next(without_findings(everything)), next(only_tables(everything), None)
    # A paragraph does not know the options, but shows where they made the text begin.
    part = numbering(view_of(table).options) if table else getattr(first, "page", None)
    stem = source_stem(first.source) if first.source else "document"
    asked = request_of(table) if table else []
    return [_File(stem, source_keys(first.source, "text", part, *asked), everything)]


def _to_folder(
    files: Iterable[_File], path: Path, format: OutputFormat, settings: Settings
) -> Written:
    folder = OutputFolder(path)
    for stem, keys, items in files:
        with folder.file(stem, format.suffixes[0], keys, format.beside) as file:
            for finding in to_file(items, file, format, settings):
                folder.findings.append(finding._replace(message=f"{file.name}: {finding.message}"))
    return Written(folder.written, folder.findings)

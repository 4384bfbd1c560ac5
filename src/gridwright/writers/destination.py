"""Which format goes where: one file, a folder of them, or a stream."""

import io
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from gridwright.base_table import BaseTable, inputs_of, view_of
from gridwright.core.fields import Field
from gridwright.core.files import refuse_source, refuse_store, replacing
from gridwright.core.findings import Finding
from gridwright.core.items import Paragraph
from gridwright.errors import NoTableError, OptionError, WriteError
from gridwright.options import Options, Settings
from gridwright.writers.folder import OutputFolder
from gridwright.writers.identity import numbering, request_of, source_keys, table_keys
from gridwright.writers.items import Item, only_tables, without_findings
from gridwright.writers.names import source_stem
from gridwright.writers.registry import FORMATS, WITH_TEXT, OutputFormat, format_named, format_of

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
        return Written([], _to_stream(items, target, chosen, settings))
    path = Path(target).expanduser()
    if not is_folder(target):
        return Written([path], _to_file(items, path, chosen, settings))
    files = _whole(items) if with_text and chosen.name in WITH_TEXT else _each_table(items)
    return _to_folder(files, path, chosen, settings)


def export_table(
    table: BaseTable, target: Target, format: str, settings: Settings
) -> list[Finding]:
    """One table by itself, to a file of any name or to a stream."""
    if isinstance(target, str | os.PathLike):
        return _to_file([table], Path(target).expanduser(), FORMATS[format], settings)
    return _to_stream([table], target, FORMATS[format], settings)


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
            for finding in _to_file(items, file, format, settings):
                folder.findings.append(finding._replace(message=f"{file.name}: {finding.message}"))
    return Written(folder.written, folder.findings)


def _to_file(
    items: Iterable[Item], path: Path, format: OutputFormat, settings: Settings
) -> list[Finding]:
    refuse_store(path)
    payload = _payload(_refusing_inputs(items, path), format)
    settings = _with_defaults(settings, format, bom=True)
    if format.needs == "path":
        return _run(format, payload, path, settings)
    with replacing(path) as draft, draft.open("wb") as file:
        return _to_binary(format, payload, file, settings)


def _to_stream(
    items: Iterable[Item], stream: IO[Any], format: OutputFormat, settings: Settings
) -> list[Finding]:
    payload, settings = _payload(items, format), _with_defaults(settings, format, bom=False)
    if format.needs == "text":
        return (_run if _takes_text(stream) else _to_binary)(format, payload, stream, settings)
    binary = getattr(stream, "buffer", stream)
    if format.name == "csvw" or _takes_text(binary) or binary.isatty():
        raise OptionError(f"{format.name} needs a file: pass -o NAME{format.suffixes[0]}")
    return _to_binary(format, payload, binary, settings)


def _to_binary(
    format: OutputFormat, payload: object, out: IO[bytes], settings: Settings
) -> list[Finding]:
    if format.needs == "bytes":
        # Made whole first, so that a pipe gets no half of it, and its errors stay Python's own.
        findings = _run(format, payload, made := io.BytesIO(), settings)
        out.write(made.getbuffer())
        return findings
    if format.needs == "path":
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            findings = _run(format, payload, path := Path(folder, "tables"), settings)
            out.write(path.read_bytes())
        return findings
    text = io.TextIOWrapper(out, "utf-8", "backslashreplace", newline="")
    try:
        return _run(format, payload, text, settings)
    finally:
        text.detach()


def _run(format: OutputFormat, payload: object, where: object, settings: Settings) -> list[Finding]:
    try:
        return list(format.load()(payload, where, settings) or ())
    except UnicodeEncodeError as error:
        character = ascii(error.object[error.start])
        raise WriteError(f"cannot write the character {character} as {error.encoding}") from error


def _takes_text(stream: IO[Any]) -> bool:
    return hasattr(stream, "encoding")


def _with_defaults(settings: Settings, format: OutputFormat, *, bom: bool) -> Settings:
    return settings.updated(
        typed=format.typed if settings.typed is None else settings.typed,
        bom=bom if settings.bom is None else settings.bom,
    )


def _refusing_inputs(items: Iterable[Item], path: Path) -> Iterator[Item]:
    spared = None
    for item in items:
        if not isinstance(item, Finding) and item.source != spared:
            refuse_source(path, spared := item.source)
        if isinstance(item, BaseTable):
            refuse_settings(path, view_of(item).options)
            if str(path.resolve()) in inputs_of(item):
                refuse_source(path, path)
        yield item


def refuse_settings(path: Path, options: Options) -> None:
    for saved in filter(None, (options.contract, options.template, options.ocr_model)):
        refuse_source(path, saved)


def _payload(items: Iterable[Item], format: OutputFormat) -> object:
    if format.holds == "document":
        return items
    tables = only_tables(items)
    if (first := next(tables, None)) is None:
        raise NoTableError("there is no table to write")
    if format.several:
        return chain([first], tables)
    if next(tables, None) is not None:
        raise OptionError(
            f"there are several tables, and {format.name} holds one: choose it, as in --tables "
            f"{first.number} (`gridwright list` shows them), write each to a folder with "
            "-o FOLDER/, or use a format that holds several, such as xlsx or markdown"
        )
    return first

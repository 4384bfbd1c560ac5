"""Which format goes where: one file, a folder of them, or a stream."""

import io
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from gridwright.errors import NoTableError, OptionError, WriteError
from gridwright.files import replacing
from gridwright.findings import Finding
from gridwright.found import Paragraph
from gridwright.writers.formats import FORMATS, WITH_TEXT, Format, format_named, format_of
from gridwright.writers.names import Unique, source_stem
from gridwright.writers.settings import Settings
from gridwright.writers.writable import Item, Writable, only_tables, without_findings

Target = str | os.PathLike[str] | IO[Any]


class Written(NamedTuple):
    paths: list[Path]
    findings: list[Finding]  # what had to be changed, such as guarded cells


def items_of(tables: Any) -> Iterable[Item]:
    """A table, a document or any iterable of tables, as the items to write."""
    if hasattr(tables, "view"):
        return [tables]
    if hasattr(tables, "findings"):
        return [*tables.items, *tables.findings]
    if isinstance(tables, str | bytes | os.PathLike):
        raise OptionError("write takes the tables first, and then where to write them")
    return cast("Iterable[Item]", tables)


def export(
    items: Iterable[Item], target: Target, format: str | None, settings: Settings
) -> Written:
    """Write items as they come. Nothing is created before the first table has been read."""
    chosen = choose_format(target, format)
    first, items = _peek(items)
    with_text = isinstance(first, Paragraph) or first.view.options.with_text
    if with_text:
        chosen = WITH_TEXT.get(chosen.name, chosen)
    if not isinstance(target, str | os.PathLike):
        return Written([], _to_stream(items, target, chosen, settings))
    path = Path(target).expanduser()
    if not is_folder(target):
        return Written([path], _to_file(items, path, chosen, settings))
    files = _whole(items) if with_text and chosen.name in WITH_TEXT else _each_table(items)
    return _to_folder(files, path, chosen, settings)


def export_table(table: Writable, target: Target, format: str, settings: Settings) -> list[Finding]:
    """One table by itself, to a file of any name or to a stream."""
    if isinstance(target, str | os.PathLike):
        return _to_file([table], Path(target).expanduser(), FORMATS[format], settings)
    return _to_stream([table], target, FORMATS[format], settings)


def choose_format(target: Target, format: str | None) -> Format:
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


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(f"cannot make the folder {folder}: {error.strerror}") from error


def refuse_source(path: Path, source: str) -> None:
    source = os.path.expanduser(source)
    if os.path.isfile(source) and os.path.exists(path) and os.path.samefile(source, path):
        raise WriteError(f"{path} is the document being read; write to another file")


def _peek(items: Iterable[Item]) -> tuple[Writable | Paragraph, Iterator[Item]]:
    rest = iter(items)
    before: list[Finding] = []
    for item in rest:
        if not isinstance(item, Finding):
            return item, chain(before, [item], rest)
        before.append(item)
    raise NoTableError("there is no table to write")


def _each_table(items: Iterable[Item]) -> Iterator[tuple[str, list[Item]]]:
    for table in only_tables(items):
        yield f"{source_stem(table.source)}-{table.number}", [table]


def _whole(items: Iterable[Item]) -> Iterable[tuple[str, list[Item]]]:
    everything = list(items)
    source = next(item.source for item in without_findings(everything))
    return [(source_stem(source) if source else "document", everything)]


def _to_folder(
    files: Iterable[tuple[str, list[Item]]], folder: Path, format: Format, settings: Settings
) -> Written:
    make_folder(folder)
    written, unique = Written([], []), Unique()
    for stem, items in files:
        path = folder / (unique(stem) + format.suffixes[0])
        for finding in _to_file(items, path, format, settings):
            written.findings.append(finding._replace(message=f"{path.name}: {finding.message}"))
        written.paths.append(path)
    return written


def _to_file(
    items: Iterable[Item], path: Path, format: Format, settings: Settings
) -> list[Finding]:
    what = _what(_sparing_sources(items, path), format)
    settings = _settled(settings, format, bom=True)
    if format.needs == "path":
        return _run(format, what, path, settings)
    with replacing(path) as draft, draft.open("wb") as file:
        return _to_binary(format, what, file, settings)


def _to_stream(
    items: Iterable[Item], stream: IO[Any], format: Format, settings: Settings
) -> list[Finding]:
    what, settings = _what(items, format), _settled(settings, format, bom=False)
    if format.needs == "text":
        return (_run if _takes_text(stream) else _to_binary)(format, what, stream, settings)
    binary = getattr(stream, "buffer", stream)
    if format.name == "csvw" or _takes_text(binary) or binary.isatty():
        raise OptionError(f"{format.name} needs a file: pass -o NAME{format.suffixes[0]}")
    return _to_binary(format, what, binary, settings)


def _to_binary(format: Format, what: object, out: IO[bytes], settings: Settings) -> list[Finding]:
    if format.needs == "bytes":
        # Made whole first, so that a pipe gets no half of it, and its errors stay Python's own.
        findings = _run(format, what, made := io.BytesIO(), settings)
        out.write(made.getbuffer())
        return findings
    if format.needs == "path":
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            findings = _run(format, what, path := Path(folder, "tables"), settings)
            out.write(path.read_bytes())
        return findings
    text = io.TextIOWrapper(out, "utf-8", "backslashreplace", newline="")
    try:
        return _run(format, what, text, settings)
    finally:
        text.detach()


def _run(format: Format, what: object, where: object, settings: Settings) -> list[Finding]:
    try:
        return list(format.load()(what, where, settings) or ())
    except UnicodeEncodeError as error:
        character = ascii(error.object[error.start])
        raise WriteError(f"cannot write the character {character} as {error.encoding}") from error


def _takes_text(stream: IO[Any]) -> bool:
    return hasattr(stream, "encoding")


def _settled(settings: Settings, format: Format, *, bom: bool) -> Settings:
    return settings._replace(
        typed=format.typed if settings.typed is None else settings.typed,
        bom=bom if settings.bom is None else settings.bom,
    )


def _sparing_sources(items: Iterable[Item], path: Path) -> Iterator[Item]:
    spared = ""
    for item in items:
        if not isinstance(item, Finding) and item.source != spared:
            refuse_source(path, spared := item.source)
        yield item


def _what(items: Iterable[Item], format: Format) -> object:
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

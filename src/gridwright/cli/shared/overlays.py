"""`extract --to png`: each page with its tables' grids drawn over it."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from gridwright.cli.shared.messages import report, say
from gridwright.cli.shared.streams import source_of
from gridwright.core.content import url_scheme
from gridwright.core.files import refuse_source, replacing
from gridwright.core.findings import counted
from gridwright.errors import OptionError
from gridwright.options import Options
from gridwright.pipeline import read_content
from gridwright.sources.local import load
from gridwright.table import Document
from gridwright.writers.destination import is_folder
from gridwright.writers.folder import OutputFolder
from gridwright.writers.identity import source_keys
from gridwright.writers.names import source_stem
from gridwright.writers.overlay import overlays
from gridwright.writers.warn import FindingLog


def write_pictures(source: str, options: Options, target: str | None, log: FindingLog) -> None:
    if not target:
        raise OptionError("png needs a file or a folder: pass -o page.png or -o FOLDER/")
    if url_scheme(source):
        raise OptionError("png draws over a PDF or an image on this machine; save it first")
    content = load(source_of(source), options.limits)
    tables = list(Document(log.of(read_content(content, options))))
    pictures, path = overlays(content, tables, options), Path(target).expanduser()
    if not is_folder(target):
        refuse_source(path, content.name)
        return _save(_only_one(pictures), path)
    folder = OutputFolder(path)
    for page, png in pictures:
        stem, keys = source_stem(content.name), source_keys(content.name, "png", page)
        with folder.file(f"{stem}-page-{page}", ".png", keys) as file:
            _save(png, file)
    report(folder.findings, notes=True)
    return say(f"wrote {counted(len(folder.written), 'file')} to {target}")


def _only_one(pictures: Iterator[tuple[int, bytes]]) -> bytes:
    first_two = list(islice(pictures, 2))
    if len(first_two) != 1:
        raise OptionError("a png file holds one page: choose it with --pages, or pass -o FOLDER/")
    return first_two[0][1]


def _save(png: bytes, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(png)

"""`extract --to png`: each page with its tables' grids drawn over it."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from gridwright.cli.shared.messages import say
from gridwright.cli.shared.streams import source_of
from gridwright.core.content import url_scheme
from gridwright.core.files import refuse_source, replacing
from gridwright.core.findings import counted
from gridwright.errors import OptionError
from gridwright.options import Options
from gridwright.pipeline import read_content
from gridwright.sources.local import load
from gridwright.table import Document
from gridwright.writers.destination import is_folder, make_folder
from gridwright.writers.names import source_stem
from gridwright.writers.overlay import overlays
from gridwright.writers.warn import FindingLog


def write_pictures(source: str, options: Options, target: str | None, review: FindingLog) -> None:
    if not target:
        raise OptionError("png needs a file or a folder: pass -o page.png or -o FOLDER/")
    if url_scheme(source):
        raise OptionError("png draws over a PDF or an image on this machine; save it first")
    content = load(source_of(source), options.limits)
    tables = list(Document(review.of(read_content(content, options))))
    pictures, path = overlays(content, tables, options), Path(target).expanduser()
    if not is_folder(target):
        return _save(_only_one(pictures), path, source)
    make_folder(path)
    count = 0
    for page, png in pictures:
        _save(png, path / f"{source_stem(content.name)}-page-{page}.png", source)
        count += 1
    return say(f"wrote {counted(count, 'file')} to {target}")


def _only_one(pictures: Iterator[tuple[int, bytes]]) -> bytes:
    first_two = list(islice(pictures, 2))
    if len(first_two) != 1:
        raise OptionError("a png file holds one page: choose it with --pages, or pass -o FOLDER/")
    return first_two[0][1]


def _save(png: bytes, path: Path, source: str) -> None:
    refuse_source(path, source)
    with replacing(path) as draft:
        draft.write_bytes(png)

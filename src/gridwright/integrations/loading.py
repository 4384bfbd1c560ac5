"""What the loaders share: documents as chunks, each with its metadata."""

from collections.abc import Callable, Iterator
from typing import Any

from gridwright.keywords import ReadOptions
from gridwright.options import DEFAULTS, Markup, Settings
from gridwright.pipeline import read
from gridwright.sources.local import Source
from gridwright.writers.formats.chunks import Chunk, ChunkSize
from gridwright.writers.formats.passages import chunks_of
from gridwright.writers.warn import FindingLog


class ChunkLoader:
    def __init__(
        self, size: int, measure: Callable[[str], int], markup: Markup, options: ReadOptions
    ) -> None:
        Settings().updated(chunk_size=size, chunk_markup=markup)
        DEFAULTS.updated(**options)
        self.size, self.markup, self.options = ChunkSize(size, measure), markup, options

    def load(self, source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
        """The document is read whole first, since a late page may put an early table in doubt."""
        log = FindingLog()
        items = list(log.of(read(source, **self.options).items))
        log.warn()
        for chunk in chunks_of(items, self.size, self.markup):
            yield chunk.text, _metadata(chunk)


def _metadata(chunk: Chunk) -> dict[str, Any]:
    """No lists, which many vector stores refuse."""
    return {
        "source": chunk.source,
        "page": chunk.pages[0] if chunk.pages else None,
        "table": chunk.table,
        "title": chunk.caption or " › ".join(chunk.section),
        "selector": chunk.selector,
        "rows": f"{chunk.rows.start + 1}-{chunk.rows.stop}" if chunk.rows else "",
        "needs_review": chunk.needs_review,
    }

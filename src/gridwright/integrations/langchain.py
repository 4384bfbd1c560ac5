"""A document loader for LangChain."""

from collections.abc import Callable, Iterable, Iterator
from typing import Unpack

from gridwright.core.extras import needs_extra
from gridwright.integrations.loading import ChunkLoader
from gridwright.keywords import ReadOptions
from gridwright.options import Markup, Settings
from gridwright.sources.local import Source, each_source

with needs_extra("langchain", "GridwrightLoader"):
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document


class GridwrightLoader(BaseLoader):
    """One LangChain document for each chunk. The other keywords are those of `gridwright.read`."""

    def __init__(
        self,
        sources: Source | Iterable[Source],
        *,
        chunk_size: int = Settings.chunk_size,
        measure: Callable[[str], int] = len,
        markup: Markup = Settings.chunk_markup,
        **options: Unpack[ReadOptions],
    ) -> None:
        self.sources = each_source(sources)
        self._chunks = ChunkLoader(chunk_size, measure, markup, options)

    def lazy_load(self) -> Iterator[Document]:
        for source in self.sources:
            for text, metadata in self._chunks.load(source):
                yield Document(text, metadata=metadata)

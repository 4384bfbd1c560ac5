"""A reader for LlamaIndex."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Unpack

from gridwright.core.extras import needs_extra
from gridwright.integrations.loading import ChunkLoader
from gridwright.keywords import ReadOptions
from gridwright.options import Markup, Settings
from gridwright.sources.local import Source, each_source

with needs_extra("llama-index", "GridwrightReader"):
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import Document


class GridwrightReader(BaseReader):
    """One LlamaIndex document for each chunk. The other keywords are those of `gridwright.read`."""

    def __init__(
        self,
        *,
        chunk_size: int = Settings.chunk_size,
        measure: Callable[[str], int] = len,
        markup: Markup = Settings.chunk_markup,
        **options: Unpack[ReadOptions],
    ) -> None:
        self._chunks = ChunkLoader(chunk_size, measure, markup, options)

    def lazy_load_data(
        self,
        file: Source | Iterable[Source],
        extra_info: Mapping[str, Any] | None = None,
        fs: Any = None,
    ) -> Iterator[Document]:
        """As `SimpleDirectoryReader` calls it: `fs` is the fsspec file system that has the file."""
        for source in each_source(file):
            for text, own in self._chunks.load(fs.cat_file(str(source)) if fs else source):
                metadata = {**own, **({"source": str(source)} if fs else {}), **(extra_info or {})}
                yield Document(
                    text=text,
                    metadata=metadata,
                    # The text says where it is from, and was measured without these.
                    excluded_embed_metadata_keys=list(own),
                    excluded_llm_metadata_keys=[key for key in own if key != "needs_review"],
                )

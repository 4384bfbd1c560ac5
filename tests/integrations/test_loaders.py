"""The loaders, in the real libraries."""

import shutil
from pathlib import Path

import fsspec
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import SimpleDirectoryReader
from llama_index.core.schema import MetadataMode

import gridwright
from gridwright.errors import OptionError, SourceError
from gridwright.integrations.langchain import GridwrightLoader
from gridwright.integrations.llama_index import GridwrightReader

EXAMPLES = Path(__file__).parents[2] / "examples"
PDF, PAGE = EXAMPLES / "sales.pdf", EXAMPLES / "report.html"


def by_langchain(sources, **options):
    documents = GridwrightLoader(sources, **options).lazy_load()
    return ((each.page_content, each.metadata) for each in documents)


def by_llama_index(sources, **options):
    documents = GridwrightReader(**options).lazy_load_data(sources)
    return ((each.text, each.metadata) for each in documents)


each_loader = pytest.mark.parametrize("load", [by_langchain, by_llama_index])


@each_loader
def test_a_document_for_each_chunk(load):
    (table,) = gridwright.read(PDF)
    texts, metadata = zip(*load(PDF, chunk_size=350), strict=True)
    assert list(texts) == table.chunks(350)
    assert metadata[0] == {
        "source": str(PDF),
        "page": 1,
        "table": 1,
        "title": "Table 2: Sales by region, in thousands",
        "selector": table.selector,
        "rows": f"1-{len(table.chunks(350)[0].rows)}",
        "needs_review": False,
    }
    assert len(texts) > 1


@each_loader
def test_a_source_is_read_when_its_turn_comes(load):
    documents = load([PAGE, "missing.pdf"])
    assert "Norway" in next(documents)[0]
    with pytest.raises(SourceError, match="missing"):
        next(documents)


@each_loader
def test_prose_options_and_a_measure_of_ones_own(load):
    def words(text):
        return len(text.split())

    found = list(load(PAGE, with_text=True, data_only=True, chunk_size=60, measure=words))
    assert (found[0][1]["table"], found[0][1]["title"]) == (None, "Sales report")
    assert all(words(text) <= 60 and "| Total" not in text for text, _ in found)
    with pytest.raises(OptionError, match="did you mean 'pages'"):
        load(PAGE, pagez=3)


@each_loader
def test_a_doubt_is_metadata_and_a_warning(load):
    with pytest.warns(gridwright.ReviewWarning, match="table 1 needs review"):
        ((_, metadata),) = load(PAGE.read_bytes().replace(b"865", b"365"))
    assert metadata["needs_review"]


def test_langchain_indexes_the_documents():
    documents = GridwrightLoader([PDF, PAGE]).load()
    store = InMemoryVectorStore.from_documents(documents, DeterministicFakeEmbedding(size=8))
    (found,) = store.similarity_search(documents[1].page_content, k=1)
    assert found.metadata["title"] == "Sales by region"


def test_llama_index_reads_a_folder_with_it(tmp_path):
    shutil.copy(PDF, tmp_path)
    readers = {".pdf": GridwrightReader()}
    (document,) = SimpleDirectoryReader(tmp_path, file_extractor=readers).load_data()
    assert (document.metadata["file_name"], document.metadata["page"]) == ("sales.pdf", 1)
    assert "selector" not in document.get_content(MetadataMode.EMBED)


def test_llama_index_reads_another_file_system(tmp_path):
    files = fsspec.filesystem("dir", path=str(EXAMPLES), target_protocol="file")
    (document,) = GridwrightReader().load_data("report.html", fs=files)
    assert (document.metadata["source"], "Norway" in document.text) == ("report.html", True)

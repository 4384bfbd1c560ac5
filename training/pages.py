"""Make and read the pages of each source. All that is made is kept in a work folder."""

import pickle
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from gridwright.layout.page import Page
from training.examples import Example, example_of, pages_of
from training.printed import print_corpus
from training.retypeset import retypeset
from training.sketches import sketch
from training.sketches.content import Content, invented
from training.sketches.ledgers import ledger
from training.sketches.real import contents_of, excerpt
from training.sources import PageTruth, documents

# How often a page of each source is drawn. The real ones are folders of the corpus.
REAL = {"pool": 6, "reports": 1.3, "filings": 1.2, "wild": 0.6}
MADE = {"generated": 2.2, "hard": 1, "retypeset": 0.7, "printed": 0.4}
MADE |= {"sketched": 4.5, "redrawn": 3, "ledgers": 2.5}
_GENERATOR_ARGUMENTS = {
    "generated": ["tuning", "--pages", "3000", "--seed", "3"],
    "hard": ["hard", "--pages", "1200", "--seed", "4"],
}
_SKETCHES = {"sketched": 24_000, "redrawn": 16_000, "ledgers": 6000}


class Source(NamedTuple):
    examples: list[Example]
    kept: list[tuple[Page, PageTruth]]  # real pages to validate on


def source(name: str, corpus: Path, work: Path) -> Source:
    cache = work / f"{name}.pickle"
    if not cache.exists():
        work.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps(_read(name, corpus, work)))
    return pickle.loads(cache.read_bytes())


def _read(name: str, corpus: Path, work: Path) -> Source:
    if name in _SKETCHES:
        return Source(list(_sketches(name, corpus)), [])
    folder, found = (corpus if name in REAL else work) / name, Source([], [])
    if not folder.exists() and name in MADE:
        _make(name, corpus, folder)
    for document in documents(folder):
        if name in REAL and document.is_for_validation:
            found.kept.extend(pages_of(document))
        else:
            made = filter(None, (example_of(*page) for page in pages_of(document)))
            found.examples.extend(each._replace(publisher=document.publisher) for each in made)
    return found


def _sketches(name: str, corpus: Path) -> Iterator[Example]:
    """Of invented tables, or redrawn from those of one real publisher."""
    real = _real_contents(corpus) if name == "redrawn" else {}
    weights = [len(contents) ** 0.6 for contents in real.values()]
    for rng in map(Random, range(_SKETCHES[name])):
        publisher, contents = str(rng.random()), ledger if name == "ledgers" else invented
        if real:
            (publisher,) = rng.choices(list(real), weights)
            contents = partial(excerpt, real[publisher])
        if example := example_of(*sketch(rng, contents)):
            yield example._replace(publisher=publisher)


def _real_contents(corpus: Path) -> dict[str, list[Content]]:
    contents = defaultdict(list)
    for document in (each for name in REAL for each in documents(corpus / name)):
        stated = (table for truth in document.pages.values() for table in truth.tables)
        if not document.is_for_validation and any("header_rows" in table for table in stated):
            contents[document.publisher] += (c for p in pages_of(document) for c in contents_of(*p))
    return {publisher: own for publisher, own in contents.items() if own}


def _make(name: str, corpus: Path, folder: Path) -> None:
    if arguments := _GENERATOR_ARGUMENTS.get(name):
        subprocess.run([sys.executable, "-m", "generator", *arguments, folder], check=True)
    else:
        {"retypeset": retypeset, "printed": print_corpus}[name](corpus, folder)

"""Make and read the pages of each source. All that is made is kept in a work folder."""

import pickle
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import NamedTuple

from gridwright.layout.page import Page
from training.examples import Example, example_of, pages_of
from training.printed import print_corpus
from training.retypeset import retypeset
from training.sketches import sketch
from training.sources import PageTruth, documents

# How often a page of each source is drawn. The real ones are folders of the corpus.
REAL = {"pool": 6, "reports": 1.3, "filings": 1.2, "wild": 0.6}
MADE = {"generated": 2.2, "hard": 1, "retypeset": 0.7, "printed": 0.4, "sketched": 4}
_GENERATOR_ARGUMENTS = {
    "generated": ["tuning", "--pages", "3000", "--seed", "3"],
    "hard": ["hard", "--pages", "1200", "--seed", "4"],
}
_SKETCHES = 16_000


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
    if name == "sketched":
        made = ((str(n), example_of(*sketch(Random(n)))) for n in range(_SKETCHES))
        return Source([example._replace(publisher=n) for n, example in made], [])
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


def _make(name: str, corpus: Path, folder: Path) -> None:
    if arguments := _GENERATOR_ARGUMENTS.get(name):
        subprocess.run([sys.executable, "-m", "generator", *arguments, folder], check=True)
    else:
        {"retypeset": retypeset, "printed": print_corpus}[name](corpus, folder)

"""Train the layout model, and write its weights into the package."""

import argparse
from pathlib import Path

import numpy as np

from gridwright.layout.model import network
from training.fit import RATE, batches, fit
from training.pages import MADE, REAL, source
from training.sources import corpus_tool, is_in_share
from training.validate import fit_confidence, outcomes, summary


def save(weights: dict[str, np.ndarray], path: Path) -> None:
    np.savez(path, **weights)
    network.WEIGHTS = path
    network.shipped_network.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="has the labelled sets and their tools")
    parser.add_argument("work", type=Path, help="a folder for generated and printed pages")
    parser.add_argument("--steps", type=int, default=24_000, help="of the first round")
    parser.add_argument("--share", type=float, default=1, help="of the publishers to learn from")
    parser.add_argument("--without", nargs="+", default=[], choices=REAL | MADE)
    parser.add_argument("--out", type=Path, default=network.WEIGHTS)
    args = parser.parse_args()
    sources = {name: source(name, args.corpus, args.work) for name in REAL | MADE}
    examples = {
        name: [page for page in pages if is_in_share(page.publisher, args.share)]
        for name, (pages, _) in sources.items()
        if name not in args.without
    }
    print(*(f"{name}: {len(pages)} pages" for name, pages in examples.items()), sep="\n")
    first = {name: pages for name, pages in examples.items() if name != "ledgers"}
    weights = fit(batches(first, REAL | MADE, np.random.default_rng(0)), args.steps)
    # A shorter and gentler round adds the narrowest source.
    stream = batches(examples, REAL | MADE, np.random.default_rng(1))
    weights = fit(stream, args.steps // 3, weights, RATE / 3)
    save(weights, args.out)
    scorer, results = corpus_tool(args.corpus, "score"), []
    for name in REAL:
        own = [result for page in sources[name].kept for result in outcomes(*page, scorer)]
        print(f"{name}: {summary(own)}")
        results += own
    save(weights | {"confidence": fit_confidence(results)}, args.out)


if __name__ == "__main__":
    main()

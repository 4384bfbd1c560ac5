"""Train the layout's networks, and write their weights into the package.

python -m generator tuning PAGES --pages 620
python -m training PAGES
"""

import argparse
from pathlib import Path

import numpy as np

from gridwright.layout import network
from training.doubt import doubt_examples
from training.fitting import fit
from training.printed import in_variations, read_folder
from training.wraps import printed_examples, sketched_examples

SKETCHES = 9000


def train(name, examples, **settings):
    evidence, labels = (np.array(part, np.float32) for part in zip(*examples, strict=True))
    np.save(network.WEIGHTS / f"{name}.npy", fit(evidence, labels, **settings))
    network.layers.cache_clear()
    wrong = np.mean((np.array(network.log_odds(name, evidence)) > 0) != labels)
    print(f"{name}: {len(labels):,} examples, {labels.mean():.0%} true, {wrong:.1%} misjudged")


def main():
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of the generator's tuning set")
    parser.add_argument("--only", choices=["wrap", "doubt"])
    args = parser.parse_args()
    printed = list(read_folder(args.pages))
    if args.only != "doubt":
        sketched = list(sketched_examples(SKETCHES))
        train("wrap", sketched, steps=2000, members=1)  # finding printed tables needs a first net
        train(
            "wrap",
            [*sketched, *printed_examples(in_variations(printed, 1))],
            steps=20_000,
            decay=1.5e-4,
        )
    if args.only != "wrap":  # last, since it learns from the mistakes of all the rest
        examples = doubt_examples(in_variations(printed, 3, roughly=True))
        train("doubt", examples, hidden=6, steps=3000, decay=1e-3)


if __name__ == "__main__":
    main()

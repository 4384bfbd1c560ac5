"""Pages that the generator has typeset, each in several variations, with their truth."""

import json
from contextlib import closing
from random import Random

from gridwright.core.content import Content
from gridwright.options import DEFAULTS
from gridwright.readers.pdf.document import Pdf
from training.variations import varied


def read_folder(folder):
    """Each page, and the cells of each of its tables."""
    for path in sorted(folder.glob("*.pdf")):
        truth = json.loads(path.with_suffix(".truth.json").read_bytes())
        with closing(Pdf(Content(path.read_bytes()), DEFAULTS)) as pdf:
            yield pdf.read(1).page, [table["cells"] for table in truth["tables"]]


def in_variations(printed, count, *, roughly=False):
    for number, (page, tables) in enumerate(printed):
        yield page, tables
        rng = Random(number)
        for _ in range(count):
            yield varied(page, rng, roughly=roughly), tables

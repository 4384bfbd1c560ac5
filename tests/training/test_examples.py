"""What training is fed, short of PyTorch."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

import gridwright
from gridwright.layout.model.network import shipped_network
from training.augment import augmented
from training.batches import batch_of, concatenated, padded
from training.corrections import corrected_pages
from training.examples import CELL, COL, HEADER, ROW, TABLE, example_of
from training.sketches import sketch

EXAMPLES = [example_of(*sketch(Random(seed))) for seed in range(12)]


@pytest.mark.parametrize("seed", range(12))
def test_each_cell_of_the_truth_has_tokens(seed):
    labels, tables = EXAMPLES[seed].labels, sketch(Random(seed))[1].tables
    cells = {tuple(pair) for pair in labels[labels[:, CELL] >= 0][:, [TABLE, CELL]]}
    assert len(cells) >= 0.9 * sum(len(table["cells"]) for table in tables)


def test_pages_in_one_batch_do_not_see_each_other():
    rng, network = np.random.default_rng(0), shipped_network()
    varied = [augmented(each, lambda: EXAMPLES[rng.integers(12)], rng) for each in EXAMPLES * 4]
    batches = [batch_of(example, rng) for example in varied]
    apart = np.concatenate([network.encode(batch.inputs) for batch in batches])
    together = network.encode(padded(concatenated(batches)).inputs)
    assert np.abs(together[: len(apart)] - apart).max() < 0.01


def test_a_table_saved_as_truth_labels_the_page_of_its_pdf(tmp_path):
    pdf = Path(__file__).parents[2] / "examples" / "sales.pdf"
    (table,) = gridwright.read(pdf)
    gridwright.write(table, tmp_path / "sales.truth.cells.json")
    ((page, labels, _),) = corrected_pages(tmp_path, pdf.parent)
    inside = labels[labels[:, TABLE] == 1]
    filled = {(cell.row, cell.col) for cell in table.cells if cell.text}
    assert set(map(tuple, inside[:, [ROW, COL]].tolist())) == filled
    assert set(inside[inside[:, HEADER] == 1, ROW]) == {0, 1}
    assert 0 < len(inside) < len(page.tokens.sizes)

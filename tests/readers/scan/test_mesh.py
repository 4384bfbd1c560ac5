import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridwright.readers.scan.image.mesh import turned
from gridwright.readers.scan.image.morphology import connected_components
from gridwright.readers.scan.image.paper import without_paper_lines

CORNERS = np.array([(0, 0), (300, 0), (0, 200), (300, 200)])


@given(st.floats(-3.2, 3.2), st.floats(0.3, 4), st.integers(0, 99))
def test_points_map_there_and_back(angle, scale, seed):
    random = np.random.default_rng(seed)
    mesh = turned(CORNERS, angle, scale, 5)._replace(bends=(random.normal(0, 1, (4, 4, 2)),))
    points = random.uniform(0, 200, (5, 2))
    assert mesh.to_source(mesh.from_source(points)) == pytest.approx(points, abs=0.01)


@given(st.integers(0, 99), st.floats(0, 1))
def test_each_blob_has_the_box_and_area_of_its_pixels(seed, density):
    mask = np.random.default_rng(seed).random((9, 14)) < density
    blobs = connected_components(mask)
    assert blobs.areas.sum() == mask.sum()
    for label, box in enumerate(blobs.boxes.tolist(), 1):
        ys, xs = np.nonzero(blobs.labels == label)
        assert box == [xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]


def lines(ys, uprights):
    across = np.array([(0, y, 500, y + 1) for y in ys], float)
    return across, np.array([(x, top, x + 1, bottom) for x, top, bottom in uprights], float)


def test_a_notebooks_ruling_and_margin_stop_at_the_table():
    uprights = [(20, 0, 900), *((x, 450, 600) for x in (120, 220, 320, 420))]
    kept = without_paper_lines(*lines(range(0, 900, 30), uprights), 10)
    assert kept.horizontal[:, 1].tolist() == list(range(450, 601, 30))
    assert kept.vertical[0, 1::2].tolist() == [450, 600]


def test_a_fold_is_no_rule_and_a_plain_grid_stays_whole():
    uprights = [(x, 0, 150) for x in (0, 120, 220, 500)]
    across, down = lines(range(0, 151, 30), [*uprights, (540, 0, 900)])
    kept = without_paper_lines(across, down, 10)
    assert (kept.horizontal.tolist(), kept.vertical.tolist()) == (
        across.tolist(),
        down[:-1].tolist(),
    )
    assert kept.folds.tolist() == [540]

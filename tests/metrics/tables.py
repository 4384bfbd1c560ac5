"""Random tables, damaged copies of them, and the metrics worked out the slow way."""

from functools import cache

from apted import APTED, Config

from gridwright.core.grid import Cell, Evidence
from gridwright.core.limits import Limits
from gridwright.core.placement import place_cells


def grid_of(cells, height=0):
    return place_cells(cells, Limits(), height)


def plain(*rows):
    return grid_of(
        Cell(r, c, 1, 1, text) for r, row in enumerate(rows) for c, text in enumerate(row)
    )


def random_cells(rng, most=5):
    height, width = rng.randint(1, most), rng.randint(1, most)
    free = {(row, col) for row in range(height) for col in range(width)}
    cells = []
    while free:
        row, col = min(free)
        rowspan, colspan = rng.choice([1, 1, 1, 2, 3]), rng.choice([1, 1, 1, 2, 3])
        area = {(row + r, col + c) for r in range(rowspan) for c in range(colspan)}
        if area <= free:
            free -= area
            text = "".join(rng.choices("ab1", k=rng.randint(0, 4)))
            box = (col * 9 + rng.randint(0, 4), row * 9, (col + colspan) * 9, (row + rowspan) * 9)
            cells.append(Cell(row, col, rowspan, colspan, text, Evidence(box=box)))
    return cells


def random_pair(rng):
    """Two unrelated tables, or one and a copy with other texts and an empty row put in."""
    cells = random_cells(rng)
    if rng.random() < 0.5:
        return grid_of(cells), grid_of(random_cells(rng))
    cut = rng.randint(0, 6)
    changed = [
        cell._replace(row=cell.row + (cell.row >= cut), text=cell.text + "x" * (rng.random() < 0.2))
        for cell in cells
    ]
    return grid_of(cells), grid_of(changed)


def padded_cells(grid):
    gaps = [(r, c) for r in range(grid.height) for c in range(grid.width) if not grid.cell_at(r, c)]
    return sorted([*grid.cells(), *(Cell(*gap, 1, 1, "") for gap in gaps)], key=lambda c: c[:2])


@cache
def edits(a, b):
    if not a or not b:
        return len(a + b)
    return min(edits(a[1:], b) + 1, edits(a, b[1:]) + 1, edits(a[1:], b[1:]) + (a[0] != b[0]))


class Node:
    def __init__(self, tag, text="", children=()):
        self.tag, self.text, self.children = tag, text, list(children)


class Costs(Config):
    valuecls = float

    def rename(self, one, other):
        if one.tag != other.tag:
            return 1
        return edits(one.text, other.text) / max(len(one.text), len(other.text), 1)


def teds_by_apted(truth, result, *, text):
    """The paper's formula over a general tree edit distance."""

    def tree(grid):
        rows = [Node("tr") for _ in range(grid.height)]
        for cell in padded_cells(grid):
            rows[cell.row].children.append(Node(cell[2:4], cell.text * text))
        return Node("table", children=rows)

    distance = APTED(tree(truth), tree(result), Costs()).compute_edit_distance()
    nodes = max(grid.height + len(padded_cells(grid)) for grid in (truth, result))
    return max(0, 1 - distance / nodes)


def aligned(first, second, gain):
    """The best total and its pairs. A tie goes to a match, then to skipping one of the first."""

    @cache
    def best(i, j):
        if not i or not j:
            return 0, ()
        total, pairs = best(i - 1, j - 1)
        match = total + gain(first[i - 1], second[j - 1]), (*pairs, (i - 1, j - 1))
        return max(match, best(i - 1, j), best(i, j - 1), key=lambda option: option[0])

    return best(len(first), len(second))


def grits_by_definition(truth, result, entry, similarity):
    a, b = (
        [[entry(grid.cell_at(r, c) or Cell(r, c, 1, 1, ""), r, c) for c in range(grid.width)]
         for r in range(grid.height)]
        for grid in (truth, result)
    )  # fmt: skip

    def lines(one, other):
        return aligned(one, other, lambda x, y: aligned(x, y, similarity)[0])[1]

    rows, cols = lines(a, b), lines(*(list(zip(*matrix, strict=True)) for matrix in (a, b)))
    gain = sum(similarity(a[r][c], b[s][d]) for r, s in rows for c, d in cols)
    return 2 * gain / (truth.height * truth.width + result.height * result.width)


def common_share(a, b):
    return 2 * aligned(a, b, str.__eq__)[0] / len(a + b) if a + b else 1


def overlap(a, b):
    """Intersection over union, by counting unit squares."""
    one, other = ({(x, y) for x in range(*box[::2]) for y in range(*box[1::2])} for box in (a, b))
    return len(one & other) / len(one | other) if one | other else 1

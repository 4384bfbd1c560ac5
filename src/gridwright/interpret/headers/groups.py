"""A group's label that is typed over one of its columns, or merged across the wrong ones."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import compress, groupby, pairwise

from gridwright.core.grid import NO_CELL
from gridwright.interpret.body.grid_texts import GridTexts
from gridwright.text.kinds import kind_of
from gridwright.text.totals import claim

Group = list[int]  # its columns

_SAMPLE = 3  # rows at each end of the body that show which columns hold figures


def heading_cells(
    shown: GridTexts, header: Sequence[int], body: Sequence[int]
) -> list[Sequence[int]]:
    """For each header row, the cell that stands over each column."""
    grid, lines = shown.grid, list[Sequence[int]]()
    if not (header[1:] and body):
        return list(map(grid.row, header))
    sample = list(zip(*map(shown.row, (*body[:_SAMPLE], *body[-_SAMPLE:])), strict=True))
    borders: set[int] = set()  # a group ends where one of a higher level does
    labelled = [_labels(shown, row) for row in header[:-1]]
    blocks = _blocks(shown, header, sample, labelled)
    for at, (row, labels) in enumerate(zip(header, labelled, strict=False)):
        lower = zip(*map(shown.row, header[at + 1 :]), strict=True)
        below = [" ".join(filter(None, texts)) for texts in lower]
        owners, starts = list(grid.row(row)), {cols[0] for cols in labels}
        groups = _over_blocks(labels, blocks, shown.row(row), below)
        if lines and not groups:
            lone = [cols for cols in labels if not any(below[c] or any(sample[c]) for c in cols)]
            groups = _under_parents(lone, labels, lines[-1])
        if not groups and all(len(cols) == 1 for cols in labels):  # else all would be merged
            tall = set(compress(range(shown.width), shown.row(row))) - starts
            groups = _from_first_columns(starts, borders | tall, below)
            borders |= starts if groups else set()
        moved = {owners[start]: group for start, group in groups.items()}
        owners = [NO_CELL if cell in moved else cell for cell in owners]
        for cell, group in moved.items():
            borders.add(group[0])
            for col in group:
                owners[col] = cell
        lines.append(owners)
    return [*lines, grid.row(header[-1])]


def _labels(shown: GridTexts, row: int) -> list[Group]:
    """The columns of each text that stands in this row alone."""
    owners, span = shown.grid.row(row), shown.grid.span
    cells = groupby(compress(range(shown.width), shown.row(row)), owners.__getitem__)
    return [list(cols) for cell, cols in cells if span(cell)[0] == 1]


def _blocks(
    shown: GridTexts,
    header: Sequence[int],
    sample: Sequence[Sequence[str]],
    labelled: list[list[Group]],
) -> list[Group]:
    """The runs of columns of figures, if some row of the header has one label for each."""
    names = shown.row(max(reversed(header[1:]), key=lambda row: len(shown.cells_with_text(row))))
    top, last = shown.grid.row(header[0]), shown.grid.row(header[-1])
    are_figures = [  # a heading as tall as the header is in no group
        upper != lower
        and (any(kind_of(text).has_digits for text in texts) or bool(name and not any(texts)))
        for name, texts, upper, lower in zip(names, sample, top, last, strict=True)
    ]
    runs = [
        list(run)
        for is_in, run in groupby(range(1, len(are_figures)), are_figures.__getitem__)
        if is_in
    ]
    runs = [run for run in runs if names[run[0]]]
    for labels in ([cols for cols in each if cols[0]] for each in labelled):
        if len(labels) < 2 or not runs:
            continue
        if len(runs) == len(labels):
            return runs
        if len(runs) == 1 and (blocks := _repeats(runs[0], names)):
            return blocks
    return []


def _repeats(run: Group, names: Sequence[str]) -> list[Group]:
    """Where the same names come again and again: Men, Women, Total."""
    own = [names[col] for col in run]
    size = [*own, own[0]].index(own[0], 1)
    blocks = [run[start : start + size] for start in range(0, len(run) - size + 1, size)]
    return (
        blocks if len(blocks) > 1 and own[: size * len(blocks)] == own[:size] * len(blocks) else []
    )


def _over_blocks(
    labels: list[Group], blocks: list[Group], texts: Sequence[str], below: Sequence[str]
) -> dict[int, Group]:
    """The block of each label, by its first column. Nothing, if all stand where they should."""
    labels = [cols for cols in labels if cols[0]]
    if not 0 < len(labels) <= len(blocks):
        return {}
    if len(labels) < len(blocks):
        blocks = [min(blocks, key=partial(_distance, cols)) for cols in labels]
    pairs = list(zip(labels, blocks, strict=True))
    if len({block[0] for block in blocks}) < len(blocks) or any(_distance(*p) > 2 for p in pairs):
        return {}
    if any(cols[1:] for cols in labels):
        is_askew = any({*cols} - {*block} and {*block} - {*cols} for cols, block in pairs)
    else:  # unless they are the first lines of headings, as "Gross" is over "gains"
        is_askew = not any(below[col][:1].islower() for [col] in labels) and (
            len({texts[col] for [col] in labels}) > 1 or any(p[0][0] != p[1][0] for p in pairs)
        )
    return {cols[0]: block for cols, block in pairs} if is_askew else {}


def _under_parents(
    over_spacers: list[Group], labels: list[Group], parents: Sequence[int]
) -> dict[int, Group]:
    """A label over a spacer, alone under a wider one, is centred over the same columns."""
    taken = Counter(parents[cols[0]] for cols in labels)
    return {
        start: [col for col, parent in enumerate(parents) if parent == parents[start]]
        for start, *_ in over_spacers
        if parents[start] != NO_CELL and taken[parents[start]] == 1
    }


def _distance(cols: Group, block: Group) -> int:
    """Below 0 by as much as they overlap."""
    return max(cols[0], block[0]) - min(cols[-1], block[-1])


def _from_first_columns(
    labels: set[int], borders: set[int], below: Sequence[str]
) -> dict[int, Group]:
    """From each label up to the next, without a total that closes the whole table."""
    groups = [
        [col for col in range(start, stop) if below[col]]
        for start, stop in pairwise(sorted({*labels, *borders, len(below)}))
        if start in labels and below[start]
    ]
    are_all_wide = len(groups) > 1 and min(map(len, groups)) > 1 and _are_groups(groups, below)
    if groups and not groups[0][0] and not (groups[1:] and below[0] == below[groups[1][0]]):
        del groups[0]  # what stands over the row labels is a title, or their heading
    is_closed = groups and len(groups[-1]) > 2 and claim(below[groups[-1][-1]])
    if is_closed and below.count(below[groups[-1][-1]]) == 1:
        groups[-1].pop()
    are_groups = are_all_wide or _are_groups(groups, below)
    return {group[0]: group for group in groups} if are_groups else {}


def _are_groups(groups: list[Group], below: Sequence[str]) -> bool:
    """Or are the texts the first lines of headings, as "Gross" is over "gains"?"""
    if not (wide := [[below[col] for col in group] for group in groups if len(group) > 1]):
        return False
    before = set(filter(None, below[: groups[0][0]]))
    if not before.isdisjoint(wide[0]):
        return False  # the labels stand over the middle or the end of their columns
    if any(names[0] == following[0] for names, following in pairwise(wide)):
        return True  # without their labels the columns would have the same names
    if any(names[0][0].islower() for names in wide):
        return False
    if len(wide) == 1:
        return sum(map(bool, below)) == len(wide[0])
    return 2 * len(wide) > len(groups) or sum(map(len, wide)) > 3 * len(groups)

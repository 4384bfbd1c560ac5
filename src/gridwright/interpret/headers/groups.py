"""A group's label that is typed over the first of its columns, and not merged across them."""

from collections.abc import Sequence
from itertools import compress, pairwise

from gridwright.interpret.body.grid_texts import GridTexts
from gridwright.text.totals import claim

Group = list[int]  # its columns


def heading_cells(shown: GridTexts, header: Sequence[int]) -> list[Sequence[int]]:
    """For each header row, the cell that stands over each column."""
    lines: list[Sequence[int]] = []
    borders: set[int] = set()  # a group ends where one of a higher level does
    for at, row in enumerate(header[:-1]):
        lower = zip(*map(shown.row, header[at + 1 :]), strict=True)
        below = [" ".join(filter(None, texts)) for texts in lower]
        owners, labels = (
            list(shown.grid.row(row)),
            set(compress(range(shown.width), shown.row(row))),
        )
        tall = {col for col in labels if shown.grid.span(owners[col])[0] > 1}
        groups = _groups(labels - tall, borders | tall, below)
        is_merged = any(shown.grid.span(cell)[1] > 1 for cell in shown.cells_with_text(row))
        if not is_merged and _are_groups(groups, below):  # else these would be merged too
            borders |= labels
            for first, *others in groups:
                for col in others:
                    owners[col] = owners[first]
        lines.append(owners)
    return [*lines, shown.grid.row(header[-1])]


def _groups(labels: set[int], borders: set[int], below: Sequence[str]) -> list[Group]:
    """From each label up to the next, without a total that closes the whole table."""
    groups = [
        [col for col in range(start, stop) if below[col]]
        for start, stop in pairwise(sorted({*labels, *borders, len(below)}))
        if start in labels and below[start]
    ]
    if groups and not groups[0][0] and not (groups[1:] and below[0] == below[groups[1][0]]):
        del groups[0]  # what stands over the row labels is a title, or their heading
    is_closed = groups and len(groups[-1]) > 2 and claim(below[groups[-1][-1]])
    if is_closed and below.count(below[groups[-1][-1]]) == 1:
        groups[-1].pop()
    return groups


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

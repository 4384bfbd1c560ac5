"""What names each row, how that name is set, and the paths that follow from it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, overload

from gridwright.core.grid import Evidence, Grid
from gridwright.interpret.body.columns import Body
from gridwright.text.totals import claim

Path = tuple[str, ...]

_STEP = 0.3  # the least difference of indentation that shows, in units of the text size
_DEEPEST = 12
_NEAR = 6  # rows on each side that show how records are set


class RowLabels:
    def __init__(self, body: Body, grid: Grid, count: int, lone: Mapping[int, int]) -> None:
        self.columns, self.grid, self.count, self.lone = body.columns, grid, count, lone
        self.grid_rows = body.grid_rows

    @cached_property
    def _is_outline(self) -> bool:
        """Whether each level of the labels has its own column, and each row one label."""
        rows = zip(*(column.texts for column in self.columns[: self.count]), strict=True)
        return self.count > 1 and all(sum(map(bool, texts)) < 2 for texts in rows)

    @cached_property
    def _filled_down(self) -> list[Sequence[str]]:
        """The columns of labels. A blank beside an inner label stands for the label above."""
        columns = [column.texts for column in self.columns[: self.count]]
        for number in () if self._is_outline else range(self.count - 1):
            texts, above = list(columns[number]), ""
            for row, text in enumerate(texts):
                if (
                    text
                    or row in self.lone
                    or any(each.texts[row] for each in self.columns[:number])
                ):
                    above = "" if row in self.lone or claim(text) else text
                elif any(inner[row] for inner in columns[number + 1 :]):
                    texts[row] = above
            columns[number] = texts
        return columns

    def _column(self, row: int) -> int:
        if row in self.lone:
            return self.lone[row]
        if self.count < 2:
            return 0
        return next((n for n in reversed(range(self.count)) if self.columns[n].texts[row]), 0)

    def _evidence(self, row: int) -> Evidence:
        return self.grid.evidence(self.columns[self._column(row)].cells[row])

    def text(self, row: int) -> str:
        """The row's innermost label."""
        return self.columns[self._column(row)].texts[row]

    def parts(self, row: int) -> Path:
        """The row's labels from left to right, a merged one once."""
        if row in self.lone:
            return (self.text(row).rstrip(":： "),)
        texts = (texts[row].rstrip(":： ") for texts in self._filled_down)
        return tuple(dict.fromkeys(filter(None, texts)))

    def is_bold(self, row: int) -> bool:
        evidence = self._evidence(row)
        return evidence.bold or evidence.header

    def is_like_a_record(self, row: int) -> bool:
        """Whether a lone label recurs nearby with figures, after the same label as it is here."""
        near = range(max(row - 2 * _NEAR, 1), min(row + 2 * _NEAR, len(self.grid_rows)))
        texts = self.columns[self.lone[row]].texts
        return row > 0 and any(
            n not in self.lone and (texts[n - 1], texts[n]) == (texts[row - 1], texts[row])
            for n in near
        )

    def opens_like_another(self, row: int) -> bool:
        """Whether the two labels under a lone one also stand under another, as in each group."""
        texts = self.columns[self.lone[row]].texts
        own, near = texts[row + 1 : row + 3], range(row - 3 * _NEAR, row + 3 * _NEAR)
        others = (n for n in near if n != row and n in self.lone and texts[n] != texts[row])
        return all(own) and any(texts[n + 1 : n + 3] == own for n in others)

    def is_set_apart(self, row: int) -> bool:
        """Whether a lone label has a shade that no record's has, or a blank row above it alone."""
        rows, fill = self.grid_rows, self._evidence(row).fill
        if row + 1 in self.lone:
            return False
        is_spaced = row > 0 and rows[row - 1] + 1 < rows[row] == rows[row + 1] - 1
        near = range(max(row - _NEAR, 0), min(row + _NEAR, len(rows)))
        return is_spaced or all(self._evidence(n).fill != fill for n in near if n not in self.lone)

    def indent(self, row: int) -> int:
        """In steps that show. A label that starts in a later grid column is indented too."""
        column = self.columns[number := self._column(row)]
        if not column.texts[row]:
            return 0
        start = self.columns[0] if number < self.count and self._is_outline else column
        skipped = self.grid.position(column.cells[row])[1] - start.grid_cols[0]
        return round((self._evidence(row).indent + max(skipped, 0)) / _STEP)

    def runs_across(self, row: int) -> bool:
        """Whether the row's one cell is merged over most of the columns beside the labels."""
        covered = sum(1 for column in self.columns if column.texts[row])
        return covered > 1 and 2 * covered >= len(self.columns)


class _Heading(NamedTuple):
    path: Path
    indent: int
    is_section: bool
    rank: int = 0  # among sections of one indentation, a higher one encloses a lower


class RowPaths(Sequence[Path]):
    """Each row's sections and less indented labels, then its own. Computed on first use."""

    def __init__(self, labels: RowLabels, roles: Sequence[str]) -> None:
        self.labels, self.roles = labels, roles

    def __len__(self) -> int:
        return len(self.roles)

    @overload
    def __getitem__(self, index: int) -> Path: ...
    @overload
    def __getitem__(self, index: slice) -> list[Path]: ...
    def __getitem__(self, index: int | slice) -> Path | list[Path]:
        return self._paths[index]

    @cached_property
    def _paths(self) -> list[Path]:
        has_labels = self.labels.count or self.labels.lone
        return list(self._walk()) if has_labels else [()] * len(self.roles)

    def _walk(self) -> Iterator[Path]:
        above: list[_Heading] = []
        nested = False  # whether the innermost section's rows are indented under it
        for row, role in enumerate(self.roles):
            own, indent = self.labels.parts(row), self.labels.indent(row)
            if role == "note" or not own:
                yield own if role == "note" else _path(above, own)
            elif role == "section":
                heading = self._open_section(above, row, indent)
                nested = self.labels.indent(row + 1) > indent
                yield heading.path
            elif role in ("subtotal", "total") and not self._leads(row, indent):
                yield _close_section(above, own, indent)
            else:
                while above and _ends(above[-1], indent, nested=nested):
                    above.pop()
                yield (path := _path(above, own))
                if len(above) < _DEEPEST:
                    above.append(_Heading(path, indent, is_section=False))

    def _leads(self, row: int, indent: int) -> bool:
        """Whether a total stands above its parts."""
        if self.roles[row + 1 : row + 2] != ["data"] or self.labels.indent(row + 1) <= indent:
            return False
        parts = row + 1
        while self.roles[parts : parts + 1] == ["data"] and self.labels.indent(parts) > indent:
            parts += 1
        return parts == len(self.roles) or not claim(self.labels.text(parts)) or not row

    def _open_section(self, above: list[_Heading], row: int, indent: int) -> _Heading:
        text = self.labels.parts(row)[0]
        if above and self.roles[row - 1] == "section" and text[:1].islower():  # a second line
            *outer, start = above[-1].path
            if not start.islower():
                above[-1] = above[-1]._replace(path=(*outer, f"{start} {text}"), rank=1)
                return above[-1]
        stacked = self.roles[row + 1] == "section" and self.labels.indent(row + 1) <= indent
        is_over_values = self.labels.lone[row] >= self.labels.count > 0
        rank = 4 * is_over_values + 2 * stacked + self.labels.is_bold(row)
        while above and (
            not above[-1].is_section or (above[-1].indent, rank) >= (indent, above[-1].rank)
        ):
            if row and self.roles[row - 1] == "section":
                break
            above.pop()
        del above[_DEEPEST:]
        above.append(_Heading(_path(above, self.labels.parts(row)), indent, True, rank))
        return above[-1]


def _path(above: Sequence[_Heading], own: Path) -> Path:
    return above[-1].path + own if above else own


def _ends(heading: _Heading, indent: int, *, nested: bool) -> bool:
    """A section whose rows stand flush with it lasts until its total or the next section."""
    if heading.is_section and (heading.rank > 1 or not nested):
        return False
    return heading.indent >= indent


def _close_section(above: list[_Heading], own: Path, indent: int) -> Path:
    """A total belongs to the section that it names, or else to the innermost, and ends it."""
    above[:] = [heading for heading in above if heading.is_section]
    named = [n for n, heading in enumerate(above) if repeats(own[-1], heading.path[-1])]
    if named:
        del above[named[-1] + 1 :]
    path = _path(above, own)
    if above and (named or (above[-1].rank < 2 and above[-1].indent <= indent)):
        above.pop()
    return path


def repeats(total: str, section: str) -> bool:
    """Whether a total's label names a section, as "Total assets" names "Assets:"."""
    total, section = total.casefold(), section.rstrip(":： ").casefold()
    return bool(section) and section in total

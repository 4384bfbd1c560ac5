"""Infer header rows from style and content, where the source marks none."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise

from gridwright.interpret.body.grid_texts import GridTexts
from gridwright.text import kinds
from gridwright.text.field_names import is_field_name
from gridwright.text.kinds import Kind
from gridwright.text.totals import claim
from gridwright.text.units import LIKE_A_SIGN

DEEPEST = 8  # header rows
_VALUES = (Kind.NUMBER, Kind.YEAR, Kind.DATE)
_LONGEST_NAME = 40
_SIGNS = re.compile(rf"-*(?:(?:{LIKE_A_SIGN}|%)-*)+")
_BACKGROUND = re.compile(r"background[^;]*", re.I)
_HEADER_CLASS = re.compile(r"head|title|hdr|\bth\b", re.I)
_AS_GOOD_AS = {Kind.STATUS: Kind.MISSING, Kind.FIGURES: Kind.NUMBER, Kind.DIGITS: Kind.TEXT}


def kind_of(text: str) -> Kind:
    kind = kinds.kind_of(text)
    if kind is Kind.PERIOD:
        return Kind.YEAR if text[:4].isdecimal() else Kind.DATE
    return _AS_GOOD_AS.get(kind, kind)


class Sample:
    """The first rows of a table, and the kind of value that each column holds."""

    def __init__(self, shown: GridTexts, rows: Sequence[int]) -> None:
        self.shown, self.rows = shown, rows
        self.lines = [shown.row(row) for row in rows]
        self.stub = next(
            (col for col in range(shown.width) if any(line[col] for line in self.lines[1:])), 0
        )

    @cached_property
    def value_kinds(self) -> dict[int, Kind]:
        """For the columns that hold numbers, years or dates."""
        kinds = {}
        lower = self.lines[max(1, min(len(self.lines) // 3, 4)) :]
        is_label = [len(set(line) - {""}) < 2 < len(line) for line in lower]
        lower = [line for line, alone in zip(lower, is_label, strict=True) if not alone]
        last: tuple[str, ...] = ()
        kind = None
        for col, texts in enumerate(zip(*lower, strict=True)):
            if texts != last:  # spans make runs of equal columns
                last, kind = texts, _prevailing(list(map(kind_of, filter(None, texts))))
            if kind:
                kinds[col] = kind
        return kinds

    def depth(self) -> int:
        if len(self.rows) < 2 or self._is_key_value():
            return 0
        if depth := self.extended(0):
            return depth
        if self._reads_as_names() or (self._stands_out(0, 1) and may_name(self.lines[0])):
            return self.extended(1)
        return 2 if self._stands_out(1, 2) and self._is_bold(0) and self._divides(1) else 0

    def extended(self, depth: int) -> int:
        """Go on from `depth` while rows name what the columns hold instead of holding it."""
        for number in range(depth, min(len(self.rows) - 1, DEEPEST)):
            verdict = self._names_values(number)
            is_next = number == depth > 0
            if verdict or (is_next and (self._is_signs(number) or self._continues_header(number))):
                depth = number + 1
            elif verdict is not None or not self._is_label(number):
                break
        return depth

    def _names_values(self, number: int) -> bool | None:
        """Whether a row's texts differ in kind from the values below; None if it has none there."""
        line = self.lines[number]
        if self._is_label(number) and line[self.stub]:
            return None
        names = values = 0
        is_periods = _is_run_of_years([line[col] for col in self.value_kinds])
        for col, usual in self.value_kinds.items():
            kind = kind_of(line[col])
            if kind is Kind.YEAR and not is_periods and self._has_plain_thousands(col):
                kind = Kind.NUMBER
            if kind in (usual, Kind.NUMBER, Kind.MISSING):
                values += 1
            elif usual is Kind.MISSING and number:
                continue  # a column of dashes may as well be one of words
            elif kind is not Kind.BLANK and (col > self.stub or not number or len(line) == 1):
                names += 1
        return names > 2 * values if names or values else None

    def _has_plain_thousands(self, col: int) -> bool:
        texts = (line[col] for line in self.lines[1:])
        return any(len(t) > 3 and t.isdecimal() and kind_of(t) is Kind.NUMBER for t in texts)

    def _is_label(self, number: int) -> bool:
        """A row with nothing over the values: a section, or a line of the first heading."""
        is_alone = len(self.shown.cells_with_text(self.rows[number])) == 1 < self.shown.width
        return is_alone and bool(self.value_kinds)

    def _is_signs(self, number: int) -> bool:
        """A row of units that are all signs, such as £ over each column of amounts."""
        line = self.lines[number]
        return not line[self.stub] and _SIGNS.fullmatch("".join(line)) is not None

    def _continues_header(self, number: int) -> bool:
        """A row that the first heading reaches into, or that divides the merged cells above."""
        grid, row = self.shown.grid, self.rows[number]
        from_above = [grid.position(cell)[0] < row for cell in self.shown.cells_with_text(row)]
        if not self._divides(number):
            return from_above[0] and self._stands_out(number, number + 1)
        return any(from_above) or (
            self._stands_out(number, number + 1) and may_name(self.lines[number])
        )

    def _divides(self, number: int) -> bool:
        grid = self.shown.grid
        pairs = zip(grid.row(self.rows[number - 1]), grid.row(self.rows[number]), strict=True)
        texts = self.shown.texts
        uppers = [upper for upper, lower in set(pairs) if texts[upper] and texts[lower]]
        return len(uppers) > len(set(uppers))

    def _is_key_value(self) -> bool:
        """Two columns, in which the first names what the second holds, from the first row on."""
        if len(self.shown.cells_with_text(self.rows[0])) != 2:
            return False
        pairs = list(map(self.shown.cells_with_text, self.rows))
        if any(len(cells) > 2 for cells in pairs) or self._stands_out(0, 1):
            return False
        grid, texts = self.shown.grid, self.shown.texts
        (key, value), *others = (cells for cells in pairs if len(cells) == 2)
        if texts[key][-1] == ":" != texts[value][-1] or (
            others and grid.evidence(key).bold and not self._is_bold(0)
        ):
            return True
        if is_field_name(texts[value]) or kind_of(texts[value]) is Kind.YEAR:
            return False
        kinds = {kind_of(texts[cells[1]]) for cells in others} - {Kind.BLANK, Kind.MISSING}
        is_mixed = Kind.TEXT in kinds or {Kind.DATE, Kind.NUMBER} <= kinds
        fields = sum(is_field_name(texts[cells[0]]) for cells in others)
        return fields > len(others) / 2 or (is_mixed and not self._reads_as_names())

    def _stands_out(self, number: int, below: int) -> bool:
        return below < len(self.rows) and self._is_bold(number) and not self._all_bold_from(below)

    def _all_bold_from(self, number: int) -> bool:
        full = (
            n for n in range(number, len(self.rows)) if self.shown.cells_with_text(self.rows[n])[1:]
        )
        return self._is_bold(next(full, number))

    def _is_bold(self, number: int) -> bool:
        cells = self.shown.cells_with_text(self.rows[number])
        return all(self.shown.grid.evidence(cell).bold for cell in reversed(cells))

    def _reads_as_names(self) -> bool:
        """Short, distinct words over columns that hold something else."""
        grid = self.shown.grid
        names = [self.shown.texts[cell] for cell in self.shown.cells_with_text(self.rows[0])]
        if len(set(names)) < len(names) or any(kind_of(name) is not Kind.TEXT for name in names):
            return False
        if grid.source.evidence is None:  # plain text has no way to mark its header
            return names[0].endswith(":") == names[-1].endswith(":")
        if not all(map(_is_name, names)):
            return False
        if sum(map(is_field_name, names)) > len(names) / 2:
            return not any(map(is_field_name, self.lines[1]))
        if len(names) < 2:
            return False
        columns = [
            (name, list(filter(None, below))) for name, *below in zip(*self.lines, strict=True)
        ]
        if any(name in below or (below and not name) for name, below in columns[1:]):
            return False
        # Values differ from the first value in a key-value table too, but keys do not.
        telling = columns if len(names) > 2 else columns[self.stub : self.stub + 1]
        return any(_differs(name, below) for name, below in telling) or self._is_styled_apart()

    def _is_styled_apart(self) -> bool:
        """Whether the first row has a colour or a class that no row below has."""
        first, *below = (
            {*map(self._look, self.shown.cells_with_text(row))} for row in self.rows[:5]
        )
        return len(first) == 1 and first != {""} and all(map(first.isdisjoint, below))

    def _look(self, cell: int) -> str:
        attrs = dict(self.shown.grid.evidence(cell).attrs)
        background = _BACKGROUND.search(attrs.get("style", ""))
        named = _HEADER_CLASS.search(attrs.get("class", ""))
        return "".join(found[0] for found in (background, named) if found) + attrs.get(
            "bgcolor", ""
        )


def may_name(line: Sequence[str]) -> bool:
    """Whether a row that is set like a header can be one: its numbers count up, as 1, 2, 3 do."""
    texts = [text for text, _ in groupby(filter(None, line))]
    numbers = [int(digits[:18]) for text in texts if (digits := _digits_of_figure(text))]
    if not numbers or not line[0]:
        return True
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return steps in ({1}, {-1}) or (len(numbers) > 2 and min(steps) > 0 and not _is_total(texts[0]))


def _digits_of_figure(text: str) -> str:
    is_figure = kind_of(text) is Kind.NUMBER or re.fullmatch(r"\d+-\d{5,}", text)
    return re.sub(r"\D", "", text) if is_figure else ""


def _is_total(text: str) -> bool:
    """More loosely than a total's claim, since a row taken for a header is lost to the data."""
    return bool(claim(text)) or text.lower().startswith(("total", "all", "sum", "gesamt"))


def _is_run_of_years(texts: list[str]) -> bool:
    years = sorted({int(text[:4]) for text in texts if kind_of(text) is Kind.YEAR})
    return len(years) > 1 and years[-1] - years[0] in (
        len(years) - 1,
        5 * len(years) - 5,
        10 * len(years) - 10,
    )


def _prevailing(kinds: list[Kind]) -> Kind | None:
    numbers, years, dates = map(kinds.count, _VALUES)
    if numbers + years + dates > kinds.count(Kind.TEXT):
        return Kind.NUMBER if numbers >= max(years, dates) else _VALUES[1 + (dates > years)]
    return Kind.MISSING if Kind.MISSING in kinds and Kind.TEXT not in kinds else None


def _is_name(text: str) -> bool:
    return len(text) <= _LONGEST_NAME and not re.search(r"\d|@|:$", text)


def _differs(name: str, below: list[str]) -> bool:
    """Whether all the texts below share a trait that the name lacks."""
    return len(below) > 1 and (
        all(re.search(r"[\d@]", text) for text in below)
        or len(set(below)) <= len(below) / 2
        or min(map(len, below)) > 2 * len(name)
        or (name.isupper() and len(name) > 3 and not any(text.isupper() for text in below))
    )

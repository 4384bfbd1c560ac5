"""Give each label the value beside it or below it."""

from collections.abc import Iterable, Iterator

from gridwright.core.fields import Field
from gridwright.core.grid import Box
from gridwright.interpret.fields.pieces import Snippet, cut, fits, may_be_label
from gridwright.text.field_labels import is_usual_label, standard_name
from gridwright.text.wording import ends_open

# In units of the text size
_SAME_LINE = 0.5
_ALIGNED = 0.4
_WRAPPED = 0.7  # white space between the lines of one value
_BELOW = 1.6  # between a label and the value under it
_FAR = 12  # from a label to a text that is as likely in another column

_MOST_LINES = 6  # of one value
_NEARBY = 8  # lines, of all columns together

Spot = tuple[int, int]  # a piece's line, and its place in that


def pair_up(pieces: Iterable[Snippet]) -> list[Field]:
    return _Page(pieces).fields()


def field_of(label: str, parts: list[Snippet], *others: Snippet) -> Field:
    first, text = parts[0], " ".join(part.text for part in parts)
    boxes = [piece.origin.box for piece in (*parts, *others) if piece.origin.box]
    stored = first.origin.value if text == first.origin.text else None
    box = _outline(boxes) if boxes else None
    return Field(label, text, stored, None, first.origin.page, box, "", first.tables_before)


def _outline(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _lines(pieces: Iterable[Snippet]) -> list[list[Snippet]]:
    lines: list[list[Snippet]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if lines and piece.top - lines[-1][0].top < _SAME_LINE * min(piece.size, lines[-1][0].size):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [[part for piece in _in_order(line) for part in cut(piece)] for line in lines]


def _in_order(line: list[Snippet]) -> list[Snippet]:
    """From left to right. A colon that is set apart goes with its label."""
    pieces: list[Snippet] = []
    for piece in sorted(line, key=lambda piece: piece.left):
        if pieces and piece.text.startswith((":", "：")):
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + ":")
            piece = piece.part(1 + piece.text[1:2].isspace(), len(piece.text))
        pieces += [piece] if piece.text else []
    return pieces


class _Page:
    def __init__(self, pieces: Iterable[Snippet]) -> None:
        self.lines = _lines(pieces)
        self.taken: set[Spot] = set()

    def __getitem__(self, spot: Spot) -> Snippet:
        return self.lines[spot[0]][spot[1]]

    def fields(self) -> list[Field]:
        """The surest labels choose first."""
        spots = [(row, n) for row, line in enumerate(self.lines) for n in range(len(line))]
        pairs: dict[Spot, Spot] = {}
        for choose in (self._after_colon, self._after_usual_label, self._in_strip, self._in_list):
            for spot in spots:
                if spot not in self.taken and (value := choose(spot)):
                    pairs[spot] = value
                    self.taken |= {spot, value}
        return [
            field_of(self[label].text, list(self._wrapped(label, value)), self[label])
            for label, value in sorted(pairs.items())
        ]

    def _after_colon(self, spot: Spot) -> Spot | None:
        if not (label := self[spot]).is_label:
            return None
        beside, below = self._free(self._beside(spot)), self._free(self._below(spot))
        if beside and self[beside].origin is label.origin and self[beside].left - label.right < 1.9:
            return beside
        if below and (self._has_own_value(below) or self._is_anothers(below, spot)):
            below = None
        name = standard_name(label.text)
        if name and (fitting := self._fitting(name, beside, below)):
            return fitting
        if beside and (self._is_near(spot, beside) or not below or self._is_listed(spot)):
            return None if self._has_own_value(beside) else beside
        return below if label.text.count(" ") < 5 else None

    def _after_usual_label(self, spot: Spot) -> Spot | None:
        if self[spot].is_label or not is_usual_label(text := self[spot].text):
            return None
        beside = self._free(self._beside(spot))
        if name := standard_name(text):
            return self._fitting(name, beside, self._free(self._below(spot)))
        is_figure = beside and self._is_near(spot, beside) and _has_digit(self[beside])
        return beside if is_figure and not self._is_in_records(spot) else None

    def _in_strip(self, spot: Spot) -> Spot | None:
        """A row of labels over a row of values, as an invoice's boxes of date and terms."""
        line, below = self.lines[spot[0]], self._free(self._below(spot))
        if not below or self[spot].is_label or not may_be_label(self[spot].text):
            return None
        level = [piece for piece in line if piece.origin.bold == self[spot].origin.bold]
        are_labels = sum(is_usual_label(piece.text) for piece in level) >= max(2, len(level) / 2)
        if not are_labels or any(map(_has_digit, level)) or self._is_in_records(below):
            return None
        return None if is_usual_label(self[below].text) and not _has_digit(self[below]) else below

    def _in_list(self, spot: Spot) -> Spot | None:
        """Labels down one edge and their values down another."""
        beside, label = self._free(self._beside(spot)), self[spot]
        if not beside or label.is_label or not may_be_label(label.text):
            return None
        is_set_off = label.origin.bold > self[beside].origin.bold
        is_known = is_usual_label(label.text) and not is_usual_label(self[beside].text)
        if self._is_in_records(spot) or self._has_own_value(beside):
            return None
        is_listed = self._is_listed(spot, among_labels=not (is_set_off or is_known))
        return beside if is_listed or (is_known and is_set_off) else None

    def _fitting(self, name: str, *spots: Spot | None) -> Spot | None:
        return next((spot for spot in spots if spot and fits(name, self[spot].text)), None)

    def _free(self, spot: Spot | None) -> Spot | None:
        is_free = spot and spot not in self.taken and not self[spot].is_label
        return spot if spot and is_free and any(map(str.isalnum, self[spot].text)) else None

    def _beside(self, spot: Spot) -> Spot | None:
        row, n = spot
        return (row, n + 1) if n + 1 < len(self.lines[row]) else None

    def _below(self, spot: Spot, reach: float = _BELOW) -> Spot | None:
        above = self[spot]
        for row, line in enumerate(self.lines[spot[0] + 1 : spot[0] + _NEARBY], spot[0] + 1):
            for n, piece in enumerate(line):
                if piece.left < above.right and above.left < piece.right:
                    is_near = piece.top - above.bottom < reach * above.size
                    return (row, n) if is_near and _lines_up(above, piece, 3) else None
        return None

    def _is_near(self, label: Spot, value: Spot) -> bool:
        return self[value].left - self[label].right < _FAR * self[label].size

    def _has_own_value(self, spot: Spot) -> bool:
        """Whether a text is itself a standard label, with its value."""
        name = standard_name(self[spot].text)
        return bool(name and self._fitting(name, self._beside(spot), self._below(spot)))

    def _is_anothers(self, spot: Spot, above: Spot) -> bool:
        """Whether a text follows a label of its own line, or begins a pair like the one above."""
        follows = spot[1] and self[spot[0], spot[1] - 1].is_label
        return bool(follows) or (self._is_listed(spot) and self._is_listed(above))

    def _is_listed(self, spot: Spot, *, among_labels: bool = False) -> bool:
        """Whether a line near it has two texts that stand as this one and the next do."""
        if not (beside := self._beside(spot)):
            return False
        label, value = self[spot], self[beside]
        rows = range(max(spot[0] - _NEARBY, 0), min(spot[0] + _NEARBY, len(self.lines)))
        return any(
            _lines_up(label, other) and _lines_up(value, after) and may_be_label(other.text)
            for row in rows
            if row != spot[0]
            for other, after in zip(self.lines[row], self.lines[row][1:], strict=False)
            if not among_labels or other.is_label or is_usual_label(other.text)
        )

    def _is_in_records(self, spot: Spot) -> bool:
        """Whether it stands in rows of several values, which a table has and a list has not."""
        line, below = self.lines[spot[0]], self._below(spot)
        is_long = len(line) > 2 and not any(p.is_label or is_usual_label(p.text) for p in line[2:])
        return is_long and below is not None and len(self.lines[below[0]]) == len(line)

    def _wrapped(self, label: Spot, value: Spot) -> Iterator[Snippet]:
        """The value's lines."""
        yield self[value]
        if (name := standard_name(self[label].text)) and fits(name, self[value].text):
            return
        first, spot = self[value], value
        runs_on = first.origin is self[label].origin and value[0] == label[0]
        for _ in range(_MOST_LINES):
            last = self[spot]
            below = self._under(spot, self[label] if runs_on else first)
            if not below or not _goes_on(last, self[below], is_hanging=not runs_on):
                return
            if below[1] and _lines_up(self[label], self[below[0], below[1] - 1]):
                return
            self.taken.add(spot := below)
            yield self[spot]

    def _under(self, spot: Spot, edge: Snippet) -> Spot | None:
        """The free text that begins right under a piece, or under the edge of its first line."""
        last = self[spot]
        for row, line in enumerate(self.lines[spot[0] + 1 : spot[0] + _NEARBY], spot[0] + 1):
            for n, piece in enumerate(line):
                if piece.left < last.right and edge.left < piece.right:
                    is_close = piece.top - last.bottom < _WRAPPED * last.size
                    is_flush = _lines_up(edge, piece) or _lines_up(last, piece)
                    return self._free((row, n)) if is_close and is_flush else None
        return None


def _goes_on(last: Snippet, piece: Snippet, *, is_hanging: bool) -> bool:
    if piece.origin.bold != last.origin.bold or abs(piece.size - last.size) > 0.1 * last.size:
        return False
    is_mid_sentence = piece.text[0].islower() or ends_open(last.text)
    return is_mid_sentence or (is_hanging and any(map(str.isalpha, last.text)))


def _has_digit(piece: Snippet) -> bool:
    return any(map(str.isdigit, piece.text))


def _lines_up(one: Snippet, other: Snippet, reach: float = _ALIGNED) -> bool:
    """By their left edges, their right edges or their centres."""
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < reach * one.size

"""How much a row looks like the header of the rows below it, in any format.

Each cell is held against its column: it names what the column holds, or it is one more of the same.
Style and wording add to that. Callers know where the row stands, and so how much they ask for.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from gridwright.text.field_names import is_field_name
from gridwright.text.rows import Sort, TextCell, TextRow, is_year
from gridwright.text.totals import claim

CLEAR = 1.0  # enough to begin a table anywhere; above 0 is enough for a table's first row

# The weights are set so that the cells outvote the style, and the style the wording.
_CELLS, _STYLE, _WEAK, _FAINT = 4.0, 2.0, 0.5, 0.25
_DATA = -3.0  # the score of a row that is plainly a record
_UNIT_SIGNS = ("%", "$", "€", "£", "#")
_LIST_HEADINGS = ("attribute", "column", "field", "key", "measure", "metric", "variable")
_LONGEST_NAME = 60
_DIGITS = re.compile(r"\d+")
_is_address = re.compile(r"[\w.+-]+@[\w-]+\.[\w.]+|https?://\S+").fullmatch
_BOUNDS = "<>≤≥"
_LONG_CODE = re.compile(r"[\d-]*\d{5}[\d-]*")


class ColumnSample:
    """The cells of one column in the rows under a possible header, without the fillers."""

    def __init__(self, cells: Sequence[TextCell]) -> None:
        self.cells = cells
        self.texts = [cell.text for cell in cells if cell.sort != "filler"]
        sorts = [cell.sort for cell in cells]
        numbers, periods = sorts.count("number"), sorts.count("period")
        self.sort: Sort = "word" if self.texts else "filler"
        if numbers + periods > sorts.count("word"):
            self.sort = "number" if numbers >= periods else "period"

    @property
    def holds_values(self) -> bool:
        return self.sort in ("number", "period")

    @property
    def has_worded_figures(self) -> bool:
        return any(cell.sort == "word" and _DIGITS.search(cell.text) for cell in self.cells)


def sample_columns(body: Sequence[TextRow]) -> dict[int, ColumnSample]:
    columns: dict[int, list[TextCell]] = {}
    for row in body:
        for cell in row.cells:
            for col in range(cell.col, cell.end):
                columns.setdefault(col, []).append(cell)
    return {col: ColumnSample(cells) for col, cells in columns.items()}


def header_score(row: TextRow, body: Sequence[TextRow]) -> float:
    """Above 0 for a header and below it for a record; 0 where nothing tells."""
    body = [other for other in body if other.last.text != row.last.text or other.text != row.text]
    is_set_off = stands_out(row, body)
    if _heads_section(row, body) or (_has_amounts(row) and claim(row.first.text)):
        return _DATA
    if not is_set_off and (score := _as_label_and_value(row, body)):
        return score
    names, values = votes(row, columns := sample_columns(body))
    if row.number_columns and values and _is_scale(row, body, is_set_off=is_set_off):
        return _WEAK
    # A value counts double: a record that is taken for a header is lost to the data.
    score = _STYLE * is_set_off + _wording(row, body, columns)
    return score + _CELLS * (names - 2 * values) / max(names + values, 1)


def votes(row: TextRow, columns: dict[int, ColumnSample]) -> tuple[float, float]:
    """How many of a row's cells name a column of values, and how many are values themselves."""
    cast = [_vote(cell, _under(cell, columns)) for cell in row.cells]
    return sum(vote for vote in cast if vote > 0), -sum(vote for vote in cast if vote < 0)


def contrast(row: TextRow, body: Sequence[TextRow]) -> int:
    """How many of a row's cells name a column of numbers or dates beneath it."""
    return int(votes(row, sample_columns(body))[0])


def stands_out(row: TextRow, body: Sequence[TextRow]) -> bool:
    """Whether a row is set as a header is, and those beneath it are not. Stripes don't count."""
    if not row.is_emphasised:
        return False
    differ = [not other.is_emphasised or not other.last.looks_like(row.last) for other in body[:2]]
    return any(differ) if row.last.look.bold else bool(differ) and all(differ)


def reads_as_header(row: TextRow, body: Sequence[TextRow]) -> bool:
    """Over words and with no style, a header is known by the usual names of columns."""
    return len(body) > 1 and all(cell.is_word for cell in row.cells) and _has_field_names(row, body)


def numbers_count_up(row: TextRow) -> bool:
    """Whether a row's numbers go as those of a header do, and it is no total."""
    steps = _steps(row)
    is_rising = len(steps) > 1 and min(steps) > 0
    return (is_rising or set(steps) in ({1}, {-1})) and not _is_like_total(row.first.text)


def _has_field_names(row: TextRow, body: Sequence[TextRow]) -> bool:
    counts = (sum(is_field_name(cell.text) for cell in each.cells) for each in (row, *body))
    names = next(counts)
    return names >= max(min(2, len(row)), len(row) / 3) and all(n < names / 2 for n in counts)


def _under(cell: TextCell, columns: dict[int, ColumnSample]) -> ColumnSample | None:
    """Of the columns that a cell spans, one that holds values if there is any."""
    spanned = [columns[col] for col in range(cell.col, cell.end) if col in columns]
    return max(spanned, key=lambda column: column.holds_values, default=None)


def _vote(cell: TextCell, column: ColumnSample | None) -> float:
    """From 1 for a name of the column to -1 for one more of its values."""
    if column is None:
        return -1 if cell.sort == "number" and not is_year(cell.text) else 0
    if cell.sort == "filler":
        if cell.text in _UNIT_SIGNS:
            return _WEAK * column.holds_values
        return 0 if cell.is_word or column.sort == "word" else -_WEAK
    return _vote_over_values(cell, column) if column.holds_values else _vote_over_text(cell, column)


def _vote_over_values(cell: TextCell, column: ColumnSample) -> float:
    if cell.sort == "word" and _DIGITS.search(cell.text) and column.has_worded_figures:
        return -_FAINT
    if cell.text[0] in _BOUNDS and not any(text[0] in _BOUNDS for text in column.texts):
        return 0  # as likely a band as a value below the limit of detection
    if cell.sort == "word" or (cell.sort, column.sort) == ("period", "number"):
        return -1 if is_year(cell.text) and all(map(is_year, column.texts)) else 1
    return _FAINT if is_year(cell.text) and _has_no_such_number(column) else -1


def _vote_over_text(cell: TextCell, column: ColumnSample) -> float:
    """Over words, or over nothing but dashes."""
    if cell.sort == "number":
        return -1 if column.sort == "filler" else -_WEAK
    if _LONG_CODE.fullmatch(cell.text):
        return -1
    if cell.sort == "period":
        return _FAINT if is_year(cell.text) and column.has_worded_figures else 0
    return _FAINT if column.sort == "filler" else 0


def _has_no_such_number(column: ColumnSample) -> bool:
    """Whether four plain digits would be out of place in a column."""
    are_alike = (len(text) > 3 and text.isdecimal() for text in column.texts)
    return column.sort == "number" and not any(are_alike)


def _has_amounts(row: TextRow) -> bool:
    return any(cell.sort == "number" and not is_year(cell.text) for cell in row.cells)


def _heads_section(row: TextRow, body: Sequence[TextRow]) -> bool:
    """As in an outline, where the rows under a code and its name are set one column further in."""
    is_short = len(row) == 2 and row.first.end == row.last.col and bool(body)
    return is_short and all(
        other.first.col > row.first.col and other.last.end > row.last.end for other in body[:2]
    )


def _is_scale(row: TextRow, body: Sequence[TextRow], *, is_set_off: bool) -> bool:
    """Whether a row's numbers name its columns, as sizes do over a price list."""
    has_corner = bool(body) and all(other.first.col < row.first.col for other in body)
    if is_set_off:
        return has_corner or numbers_count_up(row)
    # A word over numbers, as "Total" at the end, is what no record has.
    words = [cell for cell in row.cells if cell.is_word and not _is_like_total(row.first.text)]
    is_named = bool(words) and contrast(TextRow(row.row, words), body) > 0
    if not (body and numbers_count_up(row)):
        return has_corner and is_named
    if len(steps := _steps(row)) < 3:
        return is_named and len(steps) > 1
    is_index = row.first.text == "0" and set(steps) == {1} and "." in body[0].text  # as in pandas
    is_labelled = has_corner or row.first.sort == "word" or is_index
    are_plain = len(set(steps)) == 1 or all(c.is_word or c.text.isdecimal() for c in row.cells)
    is_only_one = len(body) > 1 and not any(map(numbers_count_up, body))
    return is_named or (is_labelled and are_plain and is_only_one)


def _steps(row: TextRow) -> list[int]:
    """From each number to the next, by their digits alone."""
    digits = ("".join(_DIGITS.findall(cell.text)) for cell in row.cells if not cell.is_word)
    return [after - before for before, after in pairwise(int(each[:18]) for each in digits if each)]


def _is_like_total(text: str) -> bool:
    """More loosely than a total's claim, since a row taken for a header is lost to the data."""
    return bool(claim(text)) or text.lower().startswith(("total", "all", "sum", "gesamt"))


def opens_list_of_fields(row: TextRow, below: Sequence[TextRow]) -> bool:
    """Whether a plain pair has a field's usual name for its label, as those below it have."""
    is_plain = not row.is_emphasised and is_field_name(row.first.text)
    return is_plain and _as_label_and_value(row, below) == _DATA


def _as_label_and_value(row: TextRow, body: Sequence[TextRow]) -> float:
    """Below 0 for the first pair of a list whose labels name what stands beside them."""
    pairs = [other for other in body if len(other) == 2]
    if len(row) != 2 or any(len(other) > 2 for other in body) or row.first.sort != "word":
        return 0
    label, value = row.cells
    if pairs and label.col != pairs[0].first.col:
        return 0
    if label.text[-1] in ":：" and value.text[-1] not in ":：":
        return _DATA
    if pairs and label.look.bold and not value.look.bold:
        return _DATA
    if is_field_name(value.text) or is_year(value.text) or label.text.lower() in _LIST_HEADINGS:
        return 0
    if sum(map(is_field_name, {pair.first.text for pair in pairs})) > len(pairs) / 2:
        return _DATA
    if value.sort == "word" and value.text[0].isdigit() and not is_year(value.text[:4]):
        return -_WEAK
    sorts = Counter(pair.last.sort for pair in pairs if pair.last.sort != "filler")
    most = 0.7 if " " in value.text else 0.6  # one word is more likely a name
    is_mixed = len(sorts) > 1 and max(sorts.values()) <= most * sorts.total()
    return -_WEAK if is_mixed and all(pair.first.sort == "word" for pair in pairs) else 0


def _wording(row: TextRow, body: Sequence[TextRow], columns: dict[int, ColumnSample]) -> float:
    """What a row's words say where they stand over other words."""
    over_words = [
        (cell.text, column.texts)
        for cell in row.cells
        if cell.is_word and (column := columns.get(cell.col)) and column.sort == "word"
    ]
    score = 2 * _DATA * sum(_is_one_of(text, below) for text, below in over_words) / len(row)
    if reads_as_header(row, body):
        return score + CLEAR + _WEAK
    names = {cell.text for cell in row.cells if cell.is_word and _is_name(cell.text)}
    has_gaps = any(col not in row.columns for col in columns if col > row.first.col)
    if len(names) < len(row) or has_gaps:
        return score
    # In a list of labels and values the values differ from the first one too, but the labels don't.
    telling = over_words if len(row) > 2 else over_words[: len(row) - 1]
    is_unlike = any(_differs(text, below) for text, below in telling)
    is_usual = len(row) == 2 and " " not in row.last.text and is_field_name(row.last.text)
    return score + _WEAK * (is_unlike or is_usual or _has_field_names(row, body))


def _is_one_of(text: str, below: Sequence[str]) -> bool:
    """Whether the column has the same text, or the same but for its digits, as "Week 2"."""
    if text in below or (_is_address(text) and any(map(_is_address, below))):
        return True
    pattern = _DIGITS.sub("0", text)
    alike = sum(_DIGITS.sub("0", other) == pattern for other in below) if "0" in pattern else 0
    return alike > 0.4 * len(below)


def _is_name(text: str) -> bool:
    return len(text) <= _LONGEST_NAME and not re.search(r"\d|@|:$", text)


def _differs(name: str, below: Sequence[str]) -> bool:
    """Whether all the texts below share a trait that the name lacks."""
    return len(below) > 1 and (
        all(re.search(r"[\d@]", text) for text in below)
        or len(set(below)) <= len(below) / 2
        or min(map(len, below)) > 2 * len(name)
        or (name.isupper() and len(name) > 3 and not any(text.isupper() for text in below))
    )

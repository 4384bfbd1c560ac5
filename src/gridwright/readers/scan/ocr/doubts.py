"""What may be misread: by the recognizer's confidence, and by what the rest of a column has."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator

from gridwright.core.findings import Finding, Position
from gridwright.core.grid import Cell, Grid
from gridwright.core.items import FoundTable, Item, found_tables
from gridwright.layout.page import Word
from gridwright.text.kinds import is_numeral

_DIGITS = "0123456789.,"
_FRACTION = re.compile(r"\W{0,3}(\d[\d.,]*?)[.,](\d{1,2}|\d{4,}|(?<=0\.)\d{3})(?![\d.,])")
_SEPARATOR = re.compile(r"(?<=\d)[.,](?= ?\W?\d)")
_GROUPING = re.compile(r"(?<!\b0)[.,]\d{3}(?!\d)")
_WHOLE = re.compile(r"\W{0,3}(\d+)(?![\d.,])")
_SURE_OF_FIGURES, _SURE_OF_WORDS, _LEGIBLE = 0.7, 0.45, 0.66  # confidences
_SURE_OF_MISFITS = 0.95  # such as 7B.4 among figures
_LEAST_PHRASES, _MOST_ILLEGIBLE = 4, 0.3


class Suspects:
    """The cells of a grid that may be misread."""

    def __init__(self, grid: Grid) -> None:
        cells = list(grid.cells())
        columns = _columns(cells)
        self.lost_points = list(_lost_points(columns))
        # The characters that each one's column has there, and the text that it probably is.
        self.expected = dict.fromkeys(self.lost_points, ".,")
        self.expected |= dict.fromkeys(_letters_among_figures(columns), _DIGITS)
        self.likely = _odd_separators(columns)
        self.unsure = [cell[:2] for cell in cells if self._is_unsure(cell)]

    def _is_unsure(self, cell: Cell) -> bool:
        least = _SURE_OF_FIGURES if is_numeral(cell.text) else _SURE_OF_WORDS
        if cell[:2] in self.expected and any(map(str.isdigit, cell.text)):
            least = _SURE_OF_MISFITS
        return cell.confidence is not None and cell.confidence < least


def with_doubts(found: FoundTable) -> FoundTable:
    suspects = Suspects(found.grid)
    cells = sorted({*suspects.unsure, *suspects.lost_points, *suspects.likely})
    findings = tuple(finding for finding in found.findings if finding.kind != "hard_to_read")
    if cells:
        message = "some text was hard to read; compare these cells with the picture"
        findings += (Finding("hard_to_read", "doubt", message, tuple(cells)),)
    return found._replace(findings=findings)


def _letters_among_figures(columns: list[list[Cell]]) -> Iterator[Position]:
    for column in columns:
        odd = [cell for cell in column if not is_numeral(cell.text)]
        if len(odd) <= 0.3 * len(column):
            yield from (cell[:2] for cell in odd if 0 < sum(map(str.isalpha, cell.text)) <= 2)


def _lost_points(columns: list[list[Cell]]) -> Iterator[Position]:
    """Whole numbers among fractions that would be like the others with a point put in."""
    for column in columns:
        fractions = [match for cell in column if (match := _FRACTION.match(cell.text))]
        wholes = {cell[:2]: match[1] for cell in column if (match := _WHOLE.match(cell.text))}
        if len(fractions) >= 2 * max(1, len(wholes)):
            widest = max(len(re.sub(r"\D", "", match[1])) for match in fractions)
            lengths = {widest + len(match[2]) for match in fractions}
            for position, digits in wholes.items():
                is_odd = len(digits) > widest or (digits[0] == "0" and len(digits) > 1)
                is_whole = digits == "100"  # a total in per cent
                if is_odd and len(digits) <= max(lengths) and not is_whole:
                    yield position


def _odd_separators(columns: list[list[Cell]]) -> dict[Position, str]:
    """Figures with a point where others like them have a comma, or the reverse, set right."""
    odd: dict[Position, str] = {}
    for column in columns:
        marks = [(cell, *mark) for cell in column for mark in _separators(cell.text)]
        counts = Counter((job, cell.text[place]) for cell, place, job in marks)
        for cell, place, job in marks:
            other = "." if cell.text[place] == "," else ","
            if counts[job, other] >= 2 * counts[job, cell.text[place]]:
                text = odd.get(cell[:2], cell.text)
                odd[cell[:2]] = text[:place] + other + text[place + 1 :]
    return odd


def _separators(text: str) -> list[tuple[int, Hashable]]:
    """Where each stands, and its job: which it is, in a figure of what pattern."""
    places = [mark.start() for mark in _SEPARATOR.finditer(text)] if is_numeral(text) else []
    pattern = tuple(bool(_GROUPING.match(text, place)) for place in places)
    return [(place, (pattern, index)) for index, place in enumerate(places)]


def _columns(cells: list[Cell]) -> list[list[Cell]]:
    columns = defaultdict(list)
    for cell in cells:
        is_read = cell.confidence is not None and any(map(str.isalnum, cell.text))
        if is_read and cell.colspan == 1 and cell.row and not cell.evidence.header:
            columns[cell.col].append(cell)
    return [column for column in columns.values() if len(column) >= 3]


def with_script_doubt(items: list[Item], phrases: Iterable[list[Word]], page: int) -> list[Item]:
    """Figures read well in any script, so only the other phrases count."""
    wordy = [words for words in phrases if _is_wordy(words)]
    illegible = sum(min(word.confidence or 0 for word in words) < _LEGIBLE for words in wordy)
    if len(wordy) < _LEAST_PHRASES or illegible <= _MOST_ILLEGIBLE * len(wordy):
        return items
    message = (
        f"page {page}: many of its words could not be read; if they are in a script that the "
        "model lacks, name their language with the ocr_language option"
    )
    finding = Finding("unreadable_script", "doubt", message)
    return with_doubt_on_tables(items, finding) if found_tables(items) else [*items, finding]


def with_doubt_on_tables(items: list[Item], finding: Finding) -> list[Item]:
    return [
        item._replace(findings=(*item.findings, finding)) if isinstance(item, FoundTable) else item
        for item in items
    ]


def _is_wordy(words: list[Word]) -> bool:
    is_long = bool(words) and words[-1].right - words[0].left > 1.5 * words[0].size
    return is_long and not all(is_numeral(word.text) for word in words)

"""A CSV file's text as rows of fields, whatever its separator and its way of quoting."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import Any

from gridwright.errors import FormatError

Rows = list[list[str]]

_DELIMITERS = "\t;|,"  # of two that fit equally, the rarer in ordinary text is meant
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 100_000, 200
_LONGEST_FIELD = 2**31 - 1
_DECLARED = re.compile(r'"?sep=(.)"?[;,]*\r?\n', re.I)  # Excel's own way of saying it
_KEPT_AS_TEXT = re.compile(r'\A="([^"]*)"\Z')  # how exports keep Excel from dropping zeros
_DECIMAL_COMMA = re.compile(r"-?[\d.]+,\d+")


def rows_of(text: str, name: str, *, is_called_csv: bool) -> Rows | None:
    """None for prose, unless the file is called CSV."""
    declared = _DECLARED.match(text)
    text = text[declared.end() if declared else 0 :].rstrip("\x1a")
    delimiter = declared[1] if declared else _delimiter(text[:_SAMPLE_CHARACTERS])
    if delimiter is None and not is_called_csv:
        return None
    rows = _rows(text, delimiter or ",", name)
    _join_comments(rows, delimiter or ",")
    if '="' in text:
        return [[_KEPT_AS_TEXT.sub(r"\1", field) for field in row] for row in rows]
    return rows


def _reader(text: str, delimiter: str, **dialect: Any) -> Iterator[list[str]]:
    csv.field_size_limit(_LONGEST_FIELD)
    # With tabs, a quotation mark after a space is text; in `a, "b, c"` it is not.
    skips_spaces = delimiter != "\t" and f'{delimiter} "' in text
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=skips_spaces, **dialect)


def _delimiter(sample: str) -> str | None:
    """The one that parts the most rows into the same number of fields; None for prose."""
    parsed = {
        delimiter: [row for row in islice(_reader(sample, delimiter), _SAMPLE_ROWS) if row]
        for delimiter in _DELIMITERS
        if delimiter in sample or delimiter == "\t"  # which stands for a single column
    }
    best = max(parsed, key=lambda delimiter: _regularity(parsed[delimiter]))
    rows = parsed[best]
    if best == "," and _is_prose(rows):
        return None
    is_amounts = all(_DECIMAL_COMMA.fullmatch(",".join(row)) for row in rows[1:])
    return ";" if best == "," and len(rows[0]) == 1 and is_amounts else best


def _regularity(rows: Rows) -> tuple[float, bool]:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.5, False
    ((width, regular),) = widths.most_common(1)
    # Fields that keep a quotation mark at one end were cut out of a quoted one.
    broken = sum(any(field.count('"') == 1 for field in row) for row in rows if '"' in "".join(row))
    return regular + (widths.total() - regular - broken) / 2, len(rows[0]) == width


def _is_prose(rows: Rows) -> bool:
    """Lines of many words, whose commas are followed by a space and fall irregularly."""
    if any(field[:1].strip() for row in rows for field in row[1:] if not field[:3].isdigit()):
        return False
    lines = [",".join(row).strip() for row in rows]
    sentences = sum(line.endswith((".", "!", "?")) and " " in line for line in lines)
    words = sum(line.count(" ") + 1 for line in lines) / max(len(rows), 1)
    is_regular = len(rows) > 1 and len(set(map(len, rows))) == 1 and len(rows[0]) > 1
    is_wordy = words > 5 or rows[0][1:] == [""]  # or it starts as a letter does: "Dear all,"
    return sentences == len(rows) or (not is_regular and is_wordy and sentences >= len(rows) / 5)


def _rows(text: str, delimiter: str, name: str) -> Rows:
    rows: Rows = []
    try:
        rows.extend(_reader(text, delimiter, strict=True))
    except csv.Error as error:
        return _loose_rows(text, delimiter, f"{name}, row {len(rows) + 1}", error)
    return rows


def _loose_rows(text: str, delimiter: str, where: str, error: csv.Error) -> Rows:
    """Stray quotation marks do no harm within a line. Across lines they would swallow rows."""
    if '\\"' in text:  # databases write a quotation mark so
        with suppress(csv.Error):
            escaped = re.sub(r'\\(["\\])|\\', lambda sign: sign[0] if sign[1] else "\\\\", text)
            return list(_reader(escaped, delimiter, strict=True, escapechar="\\"))
    rows = list(_reader(text, delimiter))
    if not any("\n" in field or "\r" in field for row in rows for field in row):
        return rows
    if delimiter == "\t":  # many programs write tabs with no quoting at all
        return [line.rstrip("\r\n").split("\t") for line in io.StringIO(text, newline="")]
    raise FormatError(f"{where}: a quotation mark is not closed, or the file is cut off") from error


def _join_comments(rows: Rows, delimiter: str) -> None:
    """In comments at the top, a comma and a space part no fields, unless they do so below too."""
    comments = list(takewhile(lambda row: row and row[0].startswith("#"), rows))
    if not any(map(_is_spaced, rows[len(comments) : len(comments) + 2])):
        for row in filter(_is_spaced, comments):
            row[:] = [delimiter.join(row)]


def _is_spaced(row: list[str]) -> bool:
    return any(field.startswith(" ") for field in row[1:])

"""Which separator a CSV file has, and how it quotes."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from gridwright.core.limits import Limits
from gridwright.core.packed import SEPARATOR
from gridwright.errors import FormatError
from gridwright.readers.text.delimited.fields import Fields
from gridwright.text.field_names import is_field_name
from gridwright.text.kinds import is_numeral

Rows = list[list[str]]

_DELIMITERS = "\t;|,"  # of two that fit equally, the rarer in ordinary text is meant
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 100_000, 200
_PIECE = 30_000  # characters
_LONGEST_FIELD = 2**31 - 1
_DECLARED = re.compile(r'"?sep=(.)"?[;,]*\r?\n', re.I)  # Excel's own way of saying it
_KEPT_AS_TEXT = re.compile(r'\A="([^"]*)"\Z')  # how exports keep Excel from dropping zeros
_DECIMAL_COMMA = re.compile(r"-?[\d.]+,\d+")


def find_delimiter(text: str) -> tuple[str | None, str]:
    """The separator, which is None for prose, and the text without a line that declares it."""
    declared = _DECLARED.match(text)
    text = text[declared.end() if declared else 0 :].rstrip("\x1a")
    text = text.replace(SEPARATOR, "") if SEPARATOR in text else text
    return declared[1] if declared else _delimiter(text[:_SAMPLE_CHARACTERS]), text


def lacks_corner(text: str, delimiter: str) -> bool:
    """Whether the file is as R writes it: quoted names, and none over the names of the rows."""
    if not text.startswith('"') or '\n"' not in text[:_SAMPLE_CHARACTERS]:
        return False
    header, *body = islice(_reader(text, delimiter), _SAMPLE_ROWS)
    if not body or any(len(row) != len(header) + 1 for row in body):
        return False
    are_names = len({row[0] for row in body}) == len(body) and not is_field_name(header[0])
    return are_names and any(row[-1] for row in body)


def parse(text: str, delimiter: str, name: str, limits: Limits) -> Fields:
    def fields(rows: Iterable[list[str]]) -> Fields:
        rows = _with_comments_whole(iter(rows), delimiter)
        if "=" in text and '="' in text:
            rows = ([_KEPT_AS_TEXT.sub(r"\1", field) for field in row] for row in rows)
        return Fields(rows, limits)

    with suppress(csv.Error):
        return fields(_reader(text, delimiter, strict=True))
    if '\\"' in text:  # databases write a quotation mark so
        with suppress(csv.Error):
            escaped = re.sub(r'\\(["\\])|\\', lambda sign: sign[0] if sign[1] else "\\\\", text)
            return fields(_reader(escaped, delimiter, strict=True, escapechar="\\"))
    # Stray quotation marks do no harm within a line. Across lines they would swallow rows.
    if not any(re.search("[\r\n]", "".join(row)) for row in _reader(text, delimiter)):
        return fields(_reader(text, delimiter))
    if delimiter == "\t":  # many programs write tabs with no quoting at all
        return fields(_reader(text, delimiter, quoting=csv.QUOTE_NONE))
    where = f"{name}, row {_sound_rows(text, delimiter) + 1}"
    raise FormatError(f"{where}: a quotation mark is not closed, or the file is cut off")


def _reader(text: str, delimiter: str, **dialect: Any) -> Iterator[list[str]]:
    csv.field_size_limit(_LONGEST_FIELD)
    # With tabs, a quotation mark after a space is text; in `a, "b, c"` it is not.
    skips_spaces = delimiter == " " or (delimiter != "\t" and f'{delimiter} "' in text)
    if text.startswith("'") and f"'{delimiter}'" in text[:_SAMPLE_CHARACTERS].partition("\n")[0]:
        dialect["quotechar"] = "'"
    lines = chain.from_iterable(_pieces(text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=skips_spaces, **dialect)


def _pieces(text: str) -> Iterator[io.StringIO]:
    """Of whole lines. A StringIO takes four bytes for each character."""
    start = 0
    while start < len(text):
        stop = text.find("\n", start + _PIECE) + 1 or len(text)
        yield io.StringIO(text[start:stop], newline="")
        start = stop


def _sound_rows(text: str, delimiter: str) -> int:
    """How many rows come before the first that is quoted wrongly."""
    count = 0
    with suppress(csv.Error):
        for _ in _reader(text, delimiter, strict=True):
            count += 1
    return count


def _delimiter(sample: str) -> str | None:
    """The one that parts the most rows into the same number of fields; None for prose."""
    parsed = {
        delimiter: [row for row in islice(_reader(sample, delimiter), _SAMPLE_ROWS) if row]
        for delimiter in _DELIMITERS
        if delimiter in sample or delimiter == "\t"  # which stands for a single column
    }
    best = max(parsed, key=lambda delimiter: _regularity(parsed[delimiter]))
    rows = parsed[best]
    if all(len(row) == 1 for row in rows) and _are_spaced_numbers(rows):
        return " "
    if best == "," and _is_prose(rows):
        return None
    is_amounts = all(_DECIMAL_COMMA.fullmatch(",".join(row)) for row in rows[1:])
    return ";" if best == "," and len(rows[0]) == 1 and is_amounts else best


def _are_spaced_numbers(rows: Rows) -> bool:
    """Three columns or more under their names. Two might be one number, as 1 200 is."""
    header, *body = [row[0].split() for row in rows] or [[]]
    are_regular = len(header) > 2 and {len(row) for row in body} == {len(header)}
    return are_regular and all(2 * sum(map(is_numeral, row)) > len(row) for row in body)


def _regularity(rows: Rows) -> tuple[float, bool]:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.5, False
    ((width, regular),) = widths.most_common(1)
    # Fields that keep a quotation mark at one end were cut out of a quoted one.
    broken = sum(any(field.count('"') == 1 for field in row) for row in rows if '"' in "".join(row))
    # So were those that begin with another separator, where a tab only pads a value.
    broken += 2 * sum(any(field[:1] in (",", ";") for field in row[1:]) for row in rows)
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


def _with_comments_whole(rows: Iterator[list[str]], delimiter: str) -> Iterator[list[str]]:
    """In comments at the top, a comma and a space part no fields, unless they do so below too."""
    comments, below = [], []
    for row in rows:
        if not (row and row[0].startswith("#")):
            below = [row, *islice(rows, 1)]
            break
        comments.append(row)
    if not any(map(_is_spaced, below)):
        comments = [[delimiter.join(row)] if _is_spaced(row) else row for row in comments]
    return chain(comments, below, rows)


def _is_spaced(row: list[str]) -> bool:
    return any(field.startswith(" ") for field in row[1:])

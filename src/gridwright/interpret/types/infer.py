"""Each column's type: the one that the user asked for, or the first that holds."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, cast, get_args

from gridwright.core.findings import Severity, counted
from gridwright.core.items import FoundTable
from gridwright.core.packed import PackedTexts
from gridwright.errors import OptionError, suggestion
from gridwright.interpret.body.columns import Body
from gridwright.interpret.rows.roles import Outline
from gridwright.interpret.types.booleans import booleans_as_asked, infer_booleans
from gridwright.interpret.types.column import ColumnType, Texts, TypedColumn, with_misfits
from gridwright.interpret.types.conventions import Conventions
from gridwright.interpret.types.dates import (
    dates_as_asked,
    dates_by_pattern,
    infer_compact_dates,
    infer_dates,
)
from gridwright.interpret.types.numbers import infer_numbers, numbers_as_asked
from gridwright.interpret.types.raw_column import RawColumn
from gridwright.interpret.units.column_units import UnitFinder
from gridwright.options import Options
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.markers import is_range, is_withheld, is_words
from gridwright.text.numbers import NUMBER_FORMATS
from gridwright.text.units import BOOLEAN_FORMATS

_TYPES = get_args(ColumnType)
_NUMBERS = ("integer", "decimal", *NUMBER_FORMATS.values())
_BOOLEANS = ("boolean", *BOOLEAN_FORMATS)
_EXPECTED = {"integer": "whole numbers", "decimal": "numbers", "boolean": "yes and no"}


def type_columns(
    body: Body, outline: Outline, found: FoundTable, options: Options
) -> list[TypedColumn]:
    asked = {} if options.types is None else _asked_types(options.types, body)
    if not body.columns:
        return []
    roles = outline.rows_apart
    raw_columns = [
        RawColumn(body, number, roles, found, is_asked=asked.get(number, "text") != "text")
        for number in range(len(body.columns))
    ]
    conventions = Conventions(raw_columns, found, options.locale)
    units = UnitFinder(raw_columns, outline, found, options)
    columns = []
    for raw in raw_columns:
        kind = asked.get(raw.index)
        typed = (
            _as_asked(raw, conventions, units, kind) if kind else _infer(raw, conventions, units)
        )
        if found.dates_stated and kind in (None, "date"):
            from gridwright.interpret.types.statement_dates import statement_dates

            typed = statement_dates(raw, conventions, typed)
        columns.append(
            _finished(raw, typed, is_asked=bool(kind)) if typed else _as_text(raw, conventions)
        )
    return columns


def _infer(raw: RawColumn, conventions: Conventions, units: UnitFinder) -> TypedColumn | None:
    typed = None
    if raw.numbers.forms:
        typed = infer_compact_dates(raw, conventions) or infer_numbers(raw, conventions, units)
    if not typed and raw.moments:
        typed = infer_dates(raw, conventions)
    return infer_booleans(raw, conventions.language) if not typed and raw.booleans else typed


def _as_asked(
    raw: RawColumn, conventions: Conventions, units: UnitFinder, asked: str
) -> TypedColumn | None:
    if asked == "text":
        return None
    if asked in _NUMBERS:
        return numbers_as_asked(raw, conventions, units, asked)
    if asked in _BOOLEANS:
        return booleans_as_asked(raw, asked)
    if asked in _TYPES:
        return dates_as_asked(raw, conventions, cast(ColumnType, asked))
    return dates_by_pattern(raw, conventions, asked)


def _as_text(raw: RawColumn, conventions: Conventions) -> TypedColumn:
    values: Sequence[Any]
    if isinstance(raw.texts, PackedTexts):
        values = Texts(raw.texts)
    else:
        values = with_misfits([text or None for text in raw.texts], raw.labels)
    mark = conventions.loose_decimal_mark(raw)
    findings, shown = tuple(raw.findings), raw.column.texts
    return TypedColumn("text", values, findings=findings, decimal_mark=mark, texts=shown)


def _finished(raw: RawColumn, column: TypedColumn, *, is_asked: bool) -> TypedColumn:
    """With the text of what does not fit, and the findings that say so."""
    if withheld := raw.rows_with(list(filter(is_withheld, raw.missing))):
        shown = f"{counted(len(withheld), 'cell')} marked {raw.texts[withheld[0]]!r}"
        raw.report("withheld", "note", f"has no value in {shown}: withheld, not zero", withheld)
    if not (column.misfits or raw.labels or raw.marks or raw.findings):
        return column._replace(texts=raw.column.texts)
    rows = [row for row in column.misfits if not raw.repeats_label(row)]
    _report_misfits(raw, column.type, rows, is_asked=is_asked)
    unmarked = {*column.misfits, *withheld}
    marks = {row: mark for row, mark in raw.marks.items() if row not in unmarked}
    if marks:
        shown = ", ".join(list(dict.fromkeys(marks.values()))[:5])
        message = (
            f"has footnote marks ({shown}) in {counted(len(marks), 'cell')}, left out of the values"
        )
        raw.report("footnote_mark", "note", message, marks)
    misfits = dict(sorted((raw.labels | {row: raw.texts[row] for row in rows}).items()))
    findings = tuple(raw.findings)
    return column._replace(misfits=misfits, findings=findings, texts=raw.column.texts)


def _report_misfits(raw: RawColumn, kind: ColumnType, rows: list[int], *, is_asked: bool) -> None:
    expected = _EXPECTED.get(kind, f"{kind}s")
    labels = [row for row in rows if raw.is_label(row)]
    others = sorted(set(rows).difference(labels))
    words = [] if is_asked else [row for row in others if _stands_for_value(raw, row)]
    wrong = sorted(set(others).difference(words))
    severities: list[tuple[Severity, list[int]]] = [("doubt", wrong), ("note", words)]
    for severity, own in severities:
        if own:
            more = f" and {counted(len(own) - 1, 'more cell')}" if own[1:] else ""
            message = f"holds {expected}, but also {raw.texts[own[0]][:60]!r}{more}, kept as text"
            raw.report("wrong_type", severity, message, own)
    if labels:
        example = raw.texts[labels[0]][:60]
        message = f"holds {expected} and {counted(len(labels), 'label')} such as {example!r}"
        raw.report("label_among_values", "note", f"{message}, kept as text", labels)


def _stands_for_value(raw: RawColumn, row: int) -> bool:
    """Unknown words may be a header in the first row, and a misreading in a scan."""
    text = raw.texts[row]
    if raw.is_known_stand_in(row):
        return not re.match("#[A-Z]", text)  # a formula failed, and its value is lost
    evidence = raw.grid.evidence(raw.column.cells[row])
    if evidence.confidence is not None:
        return False
    if (is_range(text) and raw.numbers.forms) or (not evidence.box and _is_remark(raw, row)):
        return True
    return is_words(text) and (row > 0 or raw.texts.count(text) > 1)


def _is_remark(raw: RawColumn, row: int) -> bool:
    """Such as "5 May as of 4 May", in a row whose other figures show that it is a record."""
    text = raw.texts[row]
    is_phrase = kind_of(text) is Kind.TEXT and re.search(r"\b[^\W\d]{2,}\b", text) is not None
    return is_phrase and any(kind_of(each.texts[row]).is_amount for each in raw.body.columns)


def _asked_types(types: Mapping[str | int, str] | str, body: Body) -> dict[int, str]:
    names = [column.name for column in body.columns]
    if types == "text":
        return dict.fromkeys(range(len(names)), "text")
    if not isinstance(types, Mapping):
        raise OptionError(f'types is "text" or a mapping of columns to types, not {types!r}')
    return {_column_number(key, names): _checked_type(kind) for key, kind in types.items()}


def _column_number(key: str | int, names: list[str]) -> int:
    if key not in names and str(key).isdecimal() and 1 <= int(key) <= len(names):
        return int(key) - 1
    if str(key) in names:  # a year as a header
        return names.index(str(key))
    hint = suggestion(str(key), names) or f"; it has {counted(len(names), 'column')}"
    raise OptionError(f"types names {key!r}, which is no column of this table{hint}")


def _checked_type(kind: object) -> str:
    if isinstance(kind, str) and (
        kind in (*_TYPES, *_NUMBERS, *_BOOLEANS) or _is_date_format(kind)
    ):
        return kind
    raise OptionError(
        f"a column's type is one of {', '.join(_TYPES)}, or a format such as %d/%m/%Y or 1.234,5; "
        f"not {kind!r}"
    )


def _is_date_format(pattern: str) -> bool:
    try:
        datetime.strptime(datetime(2001, 2, 3, tzinfo=UTC).strftime(pattern), pattern)
    except (ValueError, re.error):
        return False
    return "%" in pattern

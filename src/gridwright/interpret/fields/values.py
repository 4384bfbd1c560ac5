"""The standard names and the typed values of fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from gridwright.core.fields import Field
from gridwright.core.findings import doubts
from gridwright.core.grid import Cells
from gridwright.core.items import FoundTable, LooseText
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.interpret.types import TypedColumn
from gridwright.interpret.view import View
from gridwright.options import Options
from gridwright.text.field_labels import fits, holds, is_plain_number, standard_name

_AT_ONCE = 200  # fields that are typed together
_EVIDENCE = 40  # texts of the document that show how it writes numbers, and as many for dates
_CELLS = 2000  # of a table, among which those are looked for
_LONGEST_TITLE = 20  # characters
_IN_AN_INVOICE = {"invoice_number": None, "invoice_date": "date", "total": "amount_due"}
_SUBJECT = r"^column .*? (?=has |was |stays )"
_CENTS = re.compile(r"(?<![\d.,])\d[\d.,]*[.,]\d\d(?![\d.,])").findall
_DATES = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}").findall


def named(fields: list[Field], texts: Iterable[str] = ()) -> list[Field]:
    """With the names that their labels give and their texts bear out."""
    names = [
        name if (name := standard_name(field.label)) and fits(name, field.text) else None
        for field in fields
    ]
    titles = (standard_name(text) for text in texts if len(text) < _LONGEST_TITLE)
    if "invoice_number" in chain(names, (field.name for field in fields), titles):
        # In an invoice, a plain "No." or "Date" is the invoice's.
        for name, plain in _IN_AN_INVOICE.items():
            for n, field in enumerate(fields):
                is_plain = names[n] == plain if plain else is_plain_number(field.label)
                if is_plain and name not in names and fits(name, field.text):
                    names[n] = name
    return [field._replace(name=name) for field, name in zip(fields, names, strict=True)]


def typed(
    fields: list[Field], document: Sequence[LooseText | View], locale: str | None
) -> Iterator[Field]:
    """As the columns of a table of one row, beside texts that show the document's conventions."""
    texts = (
        islice(it.grid.texts, _CELLS) if isinstance(it, View) else [it.text] for it in document
    )
    text = "\n".join(chain.from_iterable(texts if fields else ()))
    amounts = list(dict.fromkeys(_CENTS(text)))[:_EVIDENCE]
    dates = " ".join(dict.fromkeys(_DATES(text)))
    language = next((item.found.language for item in document if isinstance(item, View)), "")
    for start in range(0, len(fields), _AT_ONCE):
        some = fields[start : start + _AT_ONCE]
        row = [field.text for field in some] + amounts
        header = [field.label for field in some] + ["Amount"] * len(amounts)
        values = [None] * len(row) + [field.value for field in some] + [None] * len(amounts)
        grid = place(Cells(header + row, [len(row)] * 2, values=values), Limits())
        found = FoundTable(grid, text_above=dates, language=language)
        view = View(found, Options(header_rows=1, tidy=False, locale=locale))
        yield from map(_with_value, some, view.typed)


def _with_value(field: Field, column: TypedColumn) -> Field:
    if holds(field.name) in ("identifier", "text") or column.type == "boolean":
        return field._replace(value=field.text.lstrip("# "), doubt="")
    value = column.values[0] if column.values else None
    doubt = next((re.sub(_SUBJECT, "", it.message) for it in doubts(column.findings)), "")
    if holds(field.name) and isinstance(value, str | None):
        doubt = doubt or "has no sure reading, and stays text; locale= (--locale) may settle it"
    return field._replace(value=field.text if value is None else value, doubt=doubt)

"""The standard names and the typed values of fields."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from gridwright.core.fields import Field
from gridwright.core.grid import Cells
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.interpret.view import View
from gridwright.options import Options
from gridwright.text.field_labels import fits, holds, is_plain_number, standard_name

_AT_ONCE = 200  # fields that are typed together
_EVIDENCE = 40  # texts of the document that show how it writes numbers, and as many for dates
_CENTS = re.compile(r"(?<![\d.,])\d[\d.,]*[.,]\d\d(?![\d.,])").findall
_DATES = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}").findall


def named(fields: list[Field], texts: Sequence[str]) -> list[Field]:
    """With the names that their labels give and their texts bear out."""
    names = [
        name if (name := standard_name(field.label)) and fits(name, field.text) else None
        for field in fields
    ]
    titles = (text for text in texts if len(text) < 20)
    if "invoice_number" in names or "invoice_number" in map(standard_name, titles):
        # In an invoice, a plain "No." or "Date" is the invoice's.
        for name, plain in (
            ("invoice_number", None),
            ("invoice_date", "date"),
            ("total", "amount_due"),
        ):
            for n, field in enumerate(fields):
                is_plain = names[n] == plain if plain else is_plain_number(field.label)
                if name not in names and is_plain and fits(name, field.text):
                    names[n] = name
    return [field._replace(name=name) for field, name in zip(fields, names, strict=True)]


def typed(
    fields: list[Field], texts: Sequence[str], views: Sequence[View], locale: str | None
) -> Iterator[Field]:
    """As the columns of a table of one row, beside texts that show the document's conventions."""
    if not fields:
        return
    text = "\n".join([*texts, *(each for view in views for each in islice(view.grid.texts, 2000))])
    amounts = list(dict.fromkeys(_CENTS(text)))[:_EVIDENCE]
    dates = " ".join(dict.fromkeys(_DATES(text)))
    language = views[0].found.language if views else ""
    for start in range(0, len(fields), _AT_ONCE):
        some = fields[start : start + _AT_ONCE]
        row = [field.text for field in some] + amounts
        header = [field.label for field in some] + ["Amount"] * len(amounts)
        values = [None] * len(row) + [field.value for field in some] + [None] * len(amounts)
        grid = place(Cells(header + row, [len(row)] * 2, values=values), Limits())
        found = FoundTable(grid, text_above=dates, language=language)
        view = View(found, Options(header_rows=1, tidy=False, locale=locale))
        for field, column in zip(some, view.typed, strict=False):
            doubt = next((it.message for it in column.findings if it.needs_review), "")
            is_text = holds(field.name) in ("identifier", "text") or column.type == "boolean"
            value = None if is_text or not column.values else column.values[0]
            yield field._replace(
                value=field.text if value is None else value, doubt="" if is_text else doubt
            )

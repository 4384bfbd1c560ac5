"""A document's labelled values, as users hold them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from gridwright.core.grid import Box


class Field(NamedTuple):
    label: str  # as printed, without its colon
    text: str
    value: Any  # a number, a date or a time, and else the text
    name: str | None = None  # such as "invoice_number", in whatever language the label is
    page: int | None = None
    box: Box | None = None  # of the text
    member: str = ""  # the file that holds it, within an archive or a mail
    tables_before: int = 0  # how many of the document's tables begin before it
    doubt: str = ""  # why the value may be wrong, or was left as text


def distinct_taxes(fields: Iterable[Field]) -> list[Field]:
    """A tax may be stated twice. India's central one equals the state's, and is another."""
    taxes = (it for it in fields if it.name == "tax" and not isinstance(it.value, str))
    return list({(it.value, "cgst" in it.label.lower()): it for it in taxes}.values())

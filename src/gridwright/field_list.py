"""A document's fields as a list to look up in, and the check of its tables against them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gridwright.base_table import BaseTable, add_report, roles_of, view_of
from gridwright.core.fields import Field, distinct_taxes
from gridwright.options import LIST_KINDS
from gridwright.text.field_labels import STAND_INS, standard_name
from gridwright.text.field_names import folded
from gridwright.text.numbers import parse_number
from gridwright.text.units import is_currency

_CLOSING = ("net", "tax", "total", "amount_due", "closing_balance")  # stated below their table


class FieldList(list[Field]):
    """In the document's order."""

    def get(
        self, key: str, table: BaseTable | None = None, page: int | None = None
    ) -> Field | None:
        """The field with a standard name or a label.

        Of several, it is the one that goes with a table, or with its rows on a page.
        """
        fields = [field for field in self if not table or field.member == table.member]
        if table:
            fields = next((own for own, tables in parts(fields, [table]) if tables), []) or fields
        found = _called(key, fields)
        if key == "currency" and not found:
            return _currency(fields)
        if not found:
            return None
        if key == "tax":
            return _whole_tax(found, fields)
        if key in _CLOSING:
            return ([it for it in found if table and it.page in table.pages[-1:]] or found)[-1]
        page, number = (page or table.page, table.number) if table else (page, 0)
        above = [it for it in found if (it.page or 0, it.tables_before) < (page or 0, number)]
        on_page = [it for it in found if page and it.page == page]
        nearest = [it for it in above if it.page == page] or on_page[:1] or above
        if not nearest:
            return found[0]
        last = nearest[-1].page, nearest[-1].tables_before
        return next(it for it in nearest if (it.page, it.tables_before) == last)


def _called(key: str, fields: list[Field]) -> list[Field]:
    wanted = folded(key)
    return (
        [field for field in fields if field.name == key]
        or [field for field in fields if folded(field.label) == wanted]
        or [field for field in fields if field.name and standard_name(field.label) == key]
        or [field for field in fields if field.name == STAND_INS.get(key, "")]
    )


def _currency(fields: list[Field]) -> Field | None:
    """That which the stated amounts are written with."""
    for field in fields:
        numbers = (parse_number(field.text, mark) for mark in ".," if field.name in _CLOSING)
        if unit := next((it.unit for it in numbers if it and is_currency(it.unit)), ""):
            return field._replace(text=unit, value=unit, name="currency")
    return None


def _whole_tax(taxes: list[Field], fields: list[Field]) -> Field:
    """A tax may be stated for each rate, with or without their sum."""
    rates = distinct_taxes(taxes)
    if len(rates) < 2:
        return taxes[-1]
    whole = sum(field.value for field in rates)
    nets, totals = ([it.value for it in _called(name, fields)] for name in ("net", "total"))
    added = rates[0]._replace(
        label=" + ".join(it.label for it in rates),
        text=" + ".join(it.text for it in rates),
        value=whole,
    )
    for field in [*rates, added]:
        is_sum = len(rates) > 2 and 2 * field.value == whole
        if is_sum or any(not isinstance(net, str) and net + field.value in totals for net in nets):
            return field
    return rates[-1]._replace(doubt="is one of several taxes, which do not lead to the total")


def parts(
    fields: Sequence[Field], tables: Sequence[BaseTable]
) -> Iterator[tuple[list[Field], list[BaseTable]]]:
    """A file may hold several invoices or statements. Each begins where their number changes."""
    for member in dict.fromkeys(table.member for table in tables):
        own = [field for field in fields if field.member == member]
        starts = _starts(own)
        for start, stop in zip([(0, 0), *starts], [*starts, (2**31, 0)], strict=True):
            some = [it for it in tables if start <= (it.page or 0, it.number) < stop]
            yield (
                [it for it in own if start <= (it.page or 0, it.tables_before + 1) < stop],
                [table for table in some if table.member == member],
            )


def _starts(fields: Sequence[Field]) -> list[tuple[int, int]]:
    """The page on which each but the first begins, or else the number of its first table."""
    for name in ("invoice_number", "opening_balance"):
        runs = groupby((field for field in fields if field.name == name), lambda field: field.text)
        firsts = [next(run) for _, run in runs]
        places = [(f.page, 0) if f.page else (0, f.tables_before + 1) for f in firsts]
        if places:
            return sorted(set(places))[1:]
    return []


def check_tables(fields: Sequence[Field], tables: Sequence[BaseTable]) -> None:
    from gridwright.checks.document_totals import Listed, check_document_totals

    listed = [t for t in tables if t.kind in LIST_KINDS]
    for own, some in parts(fields, [t for t in listed if view_of(t).options.checks]):
        for kind in dict.fromkeys(table.kind for table in some):
            alike = [table for table in some if table.kind == kind]
            reports = check_document_totals([Listed(view_of(t), roles_of(t)) for t in alike], own)
            options = view_of(alike[0]).options
            is_narrowed = options.pages or options.tables or options.match
            for table, report in zip(alike, reports, strict=True):
                is_excused = is_narrowed and not report.verified  # the rest may not have been read
                add_report(table, report._replace(findings=()) if is_excused else report)

"""A document's fields as a list to look up in, and the check of its tables against them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gridwright.base_table import BaseTable, add_report, roles_of, view_of
from gridwright.core.fields import Field
from gridwright.text.field_labels import STAND_INS, standard_name
from gridwright.text.field_names import folded

_CLOSING = ("net", "tax", "total", "amount_due", "closing_balance")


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
            page = page or table.page
            fields = (
                next((own for own, tables in parts(fields, [table]) if tables), fields) or fields
            )
        wanted = folded(key)
        found = (
            [field for field in fields if field.name == key]
            or [field for field in fields if folded(field.label) == wanted]
            or [field for field in fields if field.name and standard_name(field.label) == key]
            or [field for field in fields if field.name == STAND_INS.get(key, "")]
        )
        if key in _CLOSING or not found:
            return found[-1] if found else None
        number = table.number if table else 0
        above = [f for f in found if (f.page or 0, f.tables_before) < (page or 0, number)]
        on_page = [field for field in found if page and field.page == page]
        nearest = [field for field in above if field in on_page] or on_page[:1] or above
        return nearest[-1] if nearest else found[0]


def parts(
    fields: Sequence[Field], tables: Sequence[BaseTable]
) -> Iterator[tuple[list[Field], list[BaseTable]]]:
    """A file may hold several invoices or statements. Each begins where their number changes."""
    for member in dict.fromkeys(table.member for table in tables):
        own = [field for field in fields if field.member == member]
        starts = _starts(own)
        for start, stop in zip([(0, 0), *starts], [*starts, (2**31, 0)], strict=True):
            yield (
                [f for f in own if start <= (f.page or 0, f.tables_before + 1) < stop],
                [
                    t
                    for t in tables
                    if t.member == member and start <= (t.page or 0, t.number) < stop
                ],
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
    from gridwright.checks.stated import Listed, check_stated

    listed = [t for t in tables if t.kind in ("line_items", "transactions")]
    for own, some in parts(fields, [t for t in listed if view_of(t).options.checks]):
        for kind in dict.fromkeys(table.kind for table in some):
            alike = [table for table in some if table.kind == kind]
            report = check_stated([Listed(view_of(t), roles_of(t)) for t in alike], own)
            for table in alike:
                add_report(table, report)

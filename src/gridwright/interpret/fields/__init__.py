"""The labelled values around a document's tables: paired, named and typed."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from gridwright.core.fields import Field
from gridwright.core.items import FoundTable, LooseText
from gridwright.interpret.fields.in_tables import form_cells, table_fields
from gridwright.interpret.fields.pairs import pair_up
from gridwright.interpret.fields.snippets import Snippet, laid_out
from gridwright.interpret.fields.values import named, typed
from gridwright.interpret.view import View
from gridwright.options import Options


def find_fields(found: Sequence[LooseText | FoundTable], locale: str | None) -> Iterator[Field]:
    """`found` is all that a reader found, in order. Each file of an archive stands alone."""
    tables, options = 0, Options(locale=locale)  # whatever the user does with the tables
    items = (View(it, options) if isinstance(it, FoundTable) else it for it in found)
    for member, run in groupby(items, _member):
        own = list(run)
        fields = sorted(_paired(own, tables), key=lambda it: (it.page or 0, it.tables_before))
        texts = (item.text for item in own if isinstance(item, LooseText))
        yield from (it._replace(member=member) for it in typed(named(fields, texts), own, locale))
        tables += sum(isinstance(item, View) for item in own)


def _member(item: LooseText | View) -> str:
    return item.found.member if isinstance(item, View) else item.member


def _paired(items: Sequence[LooseText | View], tables: int) -> Iterator[Field]:
    """A form on a page that was taken for a table is read as it is drawn, not by its cells."""
    pages: dict[int | None, list[Snippet]] = {}
    views: dict[int, View] = {}
    is_drawn_form = cache(
        lambda number: number in views and bool(form_cells(views[number], number))
    )
    drawn = set()
    for item in items:
        if isinstance(item, View):
            views[tables := tables + 1] = item
        elif item.label:
            yield Field(item.label, item.text, item.value, tables_before=tables)
        elif not item.in_table or is_drawn_form(tables):
            snippets = pages.setdefault(item.page, [])
            snippets += laid_out(item, tables, snippets[-1] if snippets else None)
            drawn.add(item.in_table and tables)
    for number in sorted(views.keys() - drawn):
        yield from table_fields(views[number], number)
    for snippets in pages.values():
        yield from pair_up(snippets)

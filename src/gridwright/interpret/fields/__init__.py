"""The labelled values around a document's tables: paired, named and typed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gridwright.core.fields import Field
from gridwright.core.items import LooseText
from gridwright.interpret.fields.in_tables import form_snippets, stated_amounts
from gridwright.interpret.fields.pairs import pair_up
from gridwright.interpret.fields.snippets import Snippet, laid_out
from gridwright.interpret.fields.values import named, typed
from gridwright.interpret.view import View


def find_fields(items: Sequence[LooseText | View], locale: str | None) -> Iterator[Field]:
    """`items` are all that a reader found, in order. Each file of an archive stands alone."""
    tables = 0
    for member, run in groupby(items, _member):
        own = list(run)
        fields = sorted(_paired(own, tables), key=lambda it: (it.page or 0, it.tables_before))
        texts = [item.text for item in own if isinstance(item, LooseText)]
        views = [item for item in own if isinstance(item, View)]
        for field in typed(named(fields, texts), texts, views, locale):
            yield field._replace(member=member)
        tables += len(views)


def _member(item: LooseText | View) -> str:
    return item.found.member if isinstance(item, View) else item.member


def _paired(items: Sequence[LooseText | View], tables: int) -> Iterator[Field]:
    pages: dict[int | None, list[Snippet]] = {}
    forms: dict[int, list[Snippet]] = {}  # by the table's number
    drawn = set()  # the forms that are read as they stand on their page, and not by their cells
    for item in items:
        if isinstance(item, View):
            tables += 1
            forms[tables] = form_snippets(item, tables)
            yield from stated_amounts(item, tables)
        elif not item.in_table or forms.get(tables):
            snippets = pages.setdefault(item.page, [])
            snippets += laid_out(item, tables, snippets[-1] if snippets else None)
            drawn |= {tables} if item.in_table else set()
    for snippets in [*(forms[number] for number in forms if number not in drawn), *pages.values()]:
        yield from pair_up(snippets)

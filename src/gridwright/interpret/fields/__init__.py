"""The labelled values around a document's tables: paired, named and typed."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gridwright.core.fields import Field
from gridwright.core.items import LooseText
from gridwright.interpret.fields.in_tables import table_fields
from gridwright.interpret.fields.pairs import pair_up
from gridwright.interpret.fields.pieces import Snippet, laid_out
from gridwright.interpret.fields.values import named, typed
from gridwright.interpret.view import View


def find_fields(items: Sequence[LooseText | View], locale: str | None) -> Iterator[Field]:
    """`items` are all that a reader found, in order. Each file of an archive stands alone."""
    tables = 0
    for member, run in groupby(items, _member):
        own = list(run)
        fields: list[Field] = []
        pages: dict[int | None, list[Snippet]] = {}
        for item in own:
            if isinstance(item, View):
                tables += 1
                fields += table_fields(item, tables)
            else:
                pieces = pages.setdefault(item.page, [])
                pieces += laid_out(item, tables, pieces[-1] if pieces else None)
        fields += (field for pieces in pages.values() for field in pair_up(pieces))
        fields.sort(key=lambda field: (field.page or 0, field.tables_before))
        yield from (field._replace(member=member) for field in typed(named(fields), own, locale))


def _member(item: LooseText | View) -> str:
    return item.found.member if isinstance(item, View) else item.member

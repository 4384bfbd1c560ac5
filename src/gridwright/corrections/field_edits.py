"""A document's fields with the labels and texts that the user has given them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gridwright.base_table import view_of
from gridwright.core.fields import Field
from gridwright.core.items import LooseText
from gridwright.corrections.history import History
from gridwright.interpret.fields.in_tables import table_fields
from gridwright.interpret.fields.values import named, typed
from gridwright.interpret.view import View
from gridwright.options import Options


class CorrectedField(NamedTuple):
    key: str
    field: Field  # it has no text where the user has left it out
    read: Field | None  # None where the user added it, or it is no longer found


def with_edits(
    fields: Iterable[Field],
    edits: Mapping[str, Field],
    tables: Sequence[History],
    options: Options,
) -> list[CorrectedField]:
    """`edits` are by key. They are named and typed as the document's other fields are."""
    read = _by_key(fields)
    changed = {}
    for key, edit in {**dict(_edited_in_cells(read, tables)), **edits}.items():
        is_on_hand = key in read or not edit.page or options.wants_page(edit.page)
        if is_on_hand and edit[:2] != read.get(key, ())[:2]:
            changed[key] = edit
    current = read | changed
    current.update(zip(current, named(list(current.values())), strict=True))
    texts = (LooseText(field.text) for field in read.values())
    document: list[LooseText | View] = [*texts, *(view_of(it.table) for it in tables)]
    retyped = typed([current[key] for key in changed], document, options.locale)
    current.update(zip(changed, retyped, strict=True))
    return [CorrectedField(key, field, read.get(key)) for key, field in current.items()]


def _edited_in_cells(
    read: Mapping[str, Field], tables: Sequence[History]
) -> Iterator[tuple[str, Field]]:
    """A field that stands in a table, as a total may, follows the corrections of its cell."""
    for history in (each for each in tables if read and each.can_undo):
        before, after = (
            _by_key(table_fields(view_of(table), table.number))
            for table in (history.original, history.table)
        )
        texts = {_origin(it): after[key].text for key, it in before.items() if key in after}
        for key, field in read.items():
            if text := texts.get(_origin(field)):
                yield key, field._replace(text=text, value=None)


def _origin(field: Field) -> tuple[object, ...]:
    return field.label, field.text, field.page, field.box or field.tables_before


def _by_key(fields: Iterable[Field]) -> dict[str, Field]:
    """A field is known by its label and its page, whatever text a later version reads there."""
    seen, keyed = Counter[str](), {}
    for field in fields:
        seen[place := f"{field.member}|{field.page or ''}|{field.label}"] += 1
        keyed[f"{place}|{seen[place]}"] = field
    return keyed

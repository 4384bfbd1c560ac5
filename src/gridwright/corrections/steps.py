"""A document's tables with their corrections: each step is saved as it is made, and replayed later.

A step holds all that came from a reader or from the checks, so that it gives the same table under
a later version, and never reads a page again.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from gridwright.base_table import view_of
from gridwright.core.content import Content
from gridwright.core.fields import Field
from gridwright.core.findings import Finding, doubts
from gridwright.corrections import edits, reread, row_edits
from gridwright.corrections.field_edits import CorrectedField, with_edits
from gridwright.corrections.history import History
from gridwright.corrections.originals import (
    from_cells,
    in_context_of,
    is_same_place,
    restored,
    table_key,
)
from gridwright.corrections.reread import Drawn
from gridwright.corrections.store import CorrectionStore, Step, document_key
from gridwright.errors import OptionError
from gridwright.field_list import check_tables
from gridwright.options import Options
from gridwright.table import Table
from gridwright.templates.frames import TableFrame
from gridwright.writers.formats.cells import cells_file
from gridwright.writers.names import source_name

# By the name of an edit, its function and the fields that are its arguments.
_CELL_EDITS: dict[str, tuple[Any, ...]] = {
    "set_text": (edits.set_text, "cell", "text"),
    "set_texts": (edits.set_texts, "from", "to", "texts"),
    "merge": (edits.merge, "from", "to"),
    "split": (edits.split, "from", "to"),
    "set_header_rows": (edits.set_header_rows, "count"),
    "set_locale": (edits.set_locale, "locale"),
}
_ROW_EDITS: dict[str, tuple[Any, ...]] = {
    "join_rows": (row_edits.join_rows, "first", "last"),
    "make_title": (row_edits.make_title, "row"),
    "make_note": (row_edits.make_note, "row"),
}
FIELDS = {  # of each edit that is made to a table
    **{name: fields for name, (_, *fields) in (_CELL_EDITS | _ROW_EDITS).items()},
    **{name: [] for name in ("join_next", "approve", "leave_out", "bring_back", "undo", "redo")},
    "split_table": ["row"],
    "redraw": ["page"],
}
_SELECTORS = ("pages", "select", "sheet", "cell_range", "area", "template")
_READING = ("visibility", "encoding", "ocr_language")  # the options saved with the corrections


class Corrections:
    def __init__(self, content: Content, options: Options, store: CorrectionStore) -> None:
        self.content, self.key = content, document_key(content)
        self._store, self._saved = store, store.saved(self.key)
        self.options = options.updated(**self._saved_reading() | _reading_of(options))
        self.tables: list[History] = []  # in the document's order
        self.fields: list[CorrectedField] = []
        self.findings: list[Finding] = []
        self._read_fields: list[Field] = []
        self._field_edits: dict[str, Field] = {}
        self._by_key: dict[str, History] = {}
        self._unasked: set[History] = set()  # corrected, but outside of what the options select

    @property
    def has_steps(self) -> bool:
        return bool(self._saved.steps)

    def _saved_reading(self) -> dict[str, str]:
        return next((step["reading"] for step in self._saved.steps[::-1] if "reading" in step), {})

    def keep_reading(self) -> None:
        """Save the options that it is read with, as a correction of their own."""
        if _reading_of(self.options) != self._saved_reading():
            self._save({"edit": "read_again"})

    def add(self, table: Table) -> None:
        """A table as it was read."""
        key = table_key(view_of(table).found)
        while key in self._by_key:
            key += "+"
        self._insert(key, History(self.content, table), len(self.tables))

    def correct(self, history: History | None, edit: Step) -> tuple[History, int]:
        """Make and save a step. Gives its table, and how many edited cells lost their place.

        After an error other than `OptionError` or `NoTableError`, a step may be made but not saved.
        """
        step, before = self._completed(history, edit), history and history.revision
        history, lost = self._apply(step, len(self._saved.steps))
        if history.revision != before:
            history.table.findings  # noqa: B018 - a table that the checks refuse is not saved
            self._save(step)
            self._update_fields()
        return history, lost

    def take_fields(self, fields: Iterable[Field]) -> None:
        """All of the document's fields as they were read, once it has its tables."""
        self._read_fields = list(fields)
        self._update_fields()

    def _update_fields(self) -> None:
        """The tables are checked against them, as a `Document`'s are."""
        self.fields = with_edits(self._read_fields, self._field_edits, self.tables, self.options)
        if self.fields:
            check_tables(self.kept_fields(), self.kept_tables())

    def correct_field(self, key: str, label: str, text: str) -> CorrectedField:
        """Make and save a step. Without a key the field is added, and without a text left out."""
        label, text = (" ".join(each.split()) for each in (label, text))
        if not label:
            raise OptionError("a field needs a label")
        key = key or f"step {len(self._saved.steps)}"
        old = next((own.field for own in self.fields if own.key == key), Field("", "", None))
        field = old._replace(label=label, text=text, value=None)
        step = {"edit": "set_field", "key": key, "field": field._asdict()}
        self._save(step)
        self._field_edits[key] = field
        self._update_fields()
        return next(own for own in self.fields if own.key == key)

    def kept_tables(self) -> list[Table]:
        return [history.table for history in self.tables if not history.is_left_out]

    def kept_fields(self) -> list[Field]:
        return [own.field for own in self.fields if own.field.text]

    def _save(self, step: Step) -> None:
        if (reading := _reading_of(self.options)) != self._saved_reading():
            step = step | {"reading": reading}
        saved = self._saved
        keys = {step.get("table"), step.get("next")} - saved.originals.keys()
        originals = {
            key: cells_file(view_of(self._by_key[key].original).found)
            for key in keys
            if key and not key.startswith("step")
        }
        name = source_name(self.content.name)
        self._store.add_step(self.key, name, len(saved.steps), step, originals)
        saved.steps.append(step)
        saved.originals.update(dict.fromkeys(originals, ""))

    def _completed(self, history: History | None, edit: Step) -> Step:
        if history is None:
            drawn = reread.draw(self.content, TableFrame(edit["page"], edit["area"]), self.options)
            return edit | _plain(drawn)
        step = edit | {"table": self._key_of(history)}
        if edit["edit"] == "redraw":
            given = {name: value for name, value in edit.items() if name != "edit"}
            options = view_of(history.table).options
            step |= _plain(reread.redraw(self.content, history.drawn, options, **given))
        elif edit["edit"] == "approve":
            step["doubts"] = [(it.kind, it.cells) for it in doubts(history.table.findings)]
        elif edit["edit"] == "join_next":
            later = self.tables[self.tables.index(history) + 1 :]
            if not (following := next((each for each in later if not each.is_left_out), None)):
                raise OptionError("no table follows this one")
            step["next"] = self._key_of(following)
        return step

    def _key_of(self, history: History) -> str:
        return next(key for key, own in self._by_key.items() if own is history)

    def _apply(self, step: Step, position: int) -> tuple[History, int]:
        name, new_key = step["edit"], f"step {position}"
        if name == "draw":
            return self._add_drawn(new_key, step), 0
        history = self._by_key[step["table"]]
        if name == "redraw":
            return history, history.take(self._drawn(step, history))
        if name in _CELL_EDITS | _ROW_EDITS:
            change, *fields = (_CELL_EDITS | _ROW_EDITS)[name]
            apply = history.edit if name in _CELL_EDITS else history.edit_rows
            apply(change, *(step[field] for field in fields))
        elif name == "split_table":
            lower = history.split_table(step["row"], self._next_number())
            self._insert(new_key, lower, self.tables.index(history) + 1)
            self._unasked |= {lower} if history in self._unasked else set()
        elif name == "join_next":
            history.join_table(following := self._by_key[step["next"]])
            self._unasked -= set() if following in self._unasked else {history}
        elif name == "approve":
            history.approve((kind, tuple(map(tuple, cells))) for kind, cells in step["doubts"])
        elif name in ("leave_out", "bring_back"):
            history.mark(is_left_out=name == "leave_out")
        else:
            {"undo": history.undo, "redo": history.redo}[name]()
        return history, 0

    def _add_drawn(self, key: str, step: Step) -> History:
        drawn = self._drawn(step, None)
        table = Table(drawn.found, self.options, self._next_number(), self.content.name)
        self._insert(key, history := History.added(self.content, table, drawn), len(self.tables))
        if not self.options.wants_page(step["page"]):
            self._unasked.add(history)
        return history

    def _drawn(self, step: Step, history: History | None) -> Drawn:
        found = from_cells(step["cells"], self.options)
        if history:
            found = in_context_of(history.drawn.found, found)
        frames = {page: TableFrame(page, *rest) for page, *rest in step["frames"]}
        return Drawn(found, step["lines"], frames)

    def _insert(self, key: str, history: History, place: int) -> None:
        self._by_key[key] = history
        self.tables.insert(place, history)

    def _next_number(self) -> int:
        return max((history.table.number for history in self.tables), default=0) + 1

    def replay(self, tables: Iterable[Table]) -> None:
        """Take all of the document's tables, and apply the saved steps."""
        for table in tables:
            self.add(table)
        for key in [key for key in self._saved.originals if key not in self._by_key]:
            self._restore(key)
        for position, step in enumerate(self._saved.steps):
            try:
                if step["edit"] == "set_field":
                    self._field_edits[step["key"]] = _field(**step["field"])
                elif step["edit"] != "read_again":
                    self._apply(step, position)
            except (OptionError, KeyError):
                self._pass_over(step)
        self.tables = [history for history in self.tables if history not in self._unasked]

    def _restore(self, key: str) -> None:
        """The table is no longer read as it was, so it takes the place of its new readings."""
        found = from_cells(self._saved.originals[key], self.options)
        uncorrected = (
            own for other, own in self._by_key.items() if other not in self._saved.originals
        )
        rivals = [own for own in uncorrected if is_same_place(view_of(own.table).found, found)]
        present = [own for own in rivals if own in self.tables]
        number = present[0].table.number if present else self._next_number()
        place = self.tables.index(present[0]) if present else len(self.tables)
        self.tables = [own for own in self.tables if own not in rivals]
        found = restored(found, [view_of(own.table).found for own in rivals])
        history = History(self.content, Table(found, self.options, number, self.content.name))
        self._insert(key, history, place)
        if not rivals and any(getattr(self.options, name) for name in _SELECTORS):
            self._unasked.add(history)

    def _pass_over(self, step: Step) -> None:
        message = (
            f"the saved correction {step['edit']!r} no longer fits its table, and was not made"
        )
        self.findings.append(Finding("correction_unfit", "doubt", message))
        if (history := self._by_key.get(step["table"])) and step["edit"] not in ("undo", "redo"):
            history.mark(is_left_out=history.is_left_out)  # for a later undo to take back


def _reading_of(options: Options) -> dict[str, str]:
    return {name: value for name, value in options.changed().items() if name in _READING}


def _field(box: Any, **others: Any) -> Field:
    return Field(box=box and tuple(box), **others)


def _plain(drawn: Drawn) -> Step:
    frames = list(drawn.frames.values())
    return {"cells": cells_file(drawn.found), "lines": drawn.column_lines, "frames": frames}


def corrected(corrections: Corrections, items: list[Any]) -> Iterator[Any]:
    """What was read of a document, with its corrected tables in the place of the original ones."""
    corrections.replay(item for item in items if isinstance(item, Table))
    places = {item.number: place for place, item in enumerate(items) if isinstance(item, Table)}
    placed = [(at, item) for at, item in enumerate(items) if not isinstance(item, Table | Field)]
    place = 0
    for history in corrections.tables:
        place = places.get(history.table.number, place)  # one that was added follows the last
        placed += [] if history.is_left_out else [(place, history.table)]
    yield from (item for _, item in sorted(placed, key=lambda pair: pair[0]))
    if corrections.options.with_fields:
        corrections.take_fields(item for item in items if isinstance(item, Field))
    yield from (*corrections.kept_fields(), *corrections.findings)

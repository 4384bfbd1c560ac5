"""One part of a Word document, such as its body or a header, read tag by tag as Word shows it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from html import unescape
from itertools import chain

from lxml import etree

from gridwright.readers.nested_tables import stand_in
from gridwright.readers.office.package import count
from gridwright.readers.office.runs import Effects, equation, shown
from gridwright.readers.superscripts import DOWN, marked
from gridwright.readers.word.grids import Context, nest_of
from gridwright.readers.word.lists import roman
from gridwright.readers.word.markup import (
    Tag,
    attributes,
    is_on,
    properties,
    stretches,
    tag_pattern,
    value,
)
from gridwright.readers.word.passage import NEW_UNIT, Passage, Table
from gridwright.readers.word.styles import Run

_CHARACTERS = {"w:tab": "\t", "w:ptab": "\t", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "-"}
_NOT_SHOWN = "w:del", "w:moveFrom", "w:rt", "mc:Fallback", "ve:Fallback"
_OF_FORM_FIELDS = "w:checkBox", "w:checked", "w:default", "w:listEntry", "w:result"
_NO_RUN = Run({})
_LONGEST_PROPERTIES = 10_000  # characters


class Story:
    """Making one reads the part: each tag goes to its method in `_PARTS` or `_STEPS`, below."""

    def __init__(self, xml: str, document: Context, note_text: Callable[[str, str], str]) -> None:
        self.body = Passage()
        self.notes: list[str] = []  # those that paragraphs outside tables refer to
        self.note_starts: dict[int, str] = {}  # the notes of this part, by their first paragraph
        self.unread: Counter[str] = Counter()  # the files that it embeds
        self._document, self._note_text = document, note_text
        self._passage = self.body
        self._table: Table | None = None  # the passage, where it is a table
        self._style, self._run = "", _NO_RUN
        self._runs_on = False  # the end of this paragraph is deleted
        self._outer: list[tuple[Passage, str, Run, bool]] = []  # these four, before a table or box
        self._fields: list[tuple[Passage, int] | None] = []  # where a code began; None in a result
        self._references: Counter[str] = Counter()
        self._tags = chain.from_iterable(stretches(xml, _TAGS))
        self._read()

    def _read(self) -> None:
        run = self._document.styles.run
        for name, written, own, text in self._tags:
            if name == "w:r":
                self._run = run(self._style, own)
            elif name in _PARTS:
                _PARTS[name](self, own)
            elif name in _STEPS:
                _STEPS[name](self, name, written)
            elif name == "w:t" and not text:
                raise ValueError("a text does not end")
            if text:
                self._write(unescape(text) if "&" in text else text)

    def _within(self, name: str, written: str) -> Iterator[Tag]:
        """The tags up to the end of the element that has just begun."""
        depth, end = int(not written.endswith("/")), f"/{name}"
        while depth:
            if (tag := next(self._tags, None)) is None:
                raise ValueError(f"{name} does not end")
            depth += (tag[0] == name and not tag[1].endswith("/")) - (tag[0] == end)
            yield tag

    def _skip(self, name: str, written: str) -> None:
        for _ in self._within(name, written):
            pass

    # Text

    def _write(self, text: str) -> None:
        passage, run = self._passage, self._run
        passage.pieces.append(self._shown(text, run.effects) if run.effects else text)
        passage.formats.append(run)

    def _shown(self, text: str, effects: Effects) -> str:
        if effects.is_hidden and self._table and text.strip():
            self._table.hiding.add(self._table.last)
        if self._run.is_moved_up and self._looks_raised():
            effects = effects._replace(is_raised=True)
        return effects.show(text)

    def _looks_raised(self) -> bool:
        """Text as large as that before it is only moved up to sit better."""
        passage = self._passage
        if not (passage.pieces and isinstance(before := passage.formats[-1], Run)):
            return False
        return self._run.size < before.size or passage.pieces[-1].endswith(DOWN)

    def _character(self, name: str, written: str) -> None:
        self._write(_CHARACTERS[name])

    def _symbol(self, name: str, written: str) -> None:
        own = attributes(written)
        self._write(shown(chr(max(int(own.get("char", "20"), 16), 0x20)), own.get("font", "")))

    def _link(self, name: str, written: str) -> None:
        link = self._table and self._document.links.get(attributes(written).get("id", ""))
        if self._table and link and link.is_external:
            self._table.links[self._table.last].append(link.target)

    def _equation(self, name: str, written: str) -> None:
        path = [etree.Element("oMath")]
        for tag, own, _, text in self._within(name, written):
            if tag in _NOT_SHOWN:
                self._skip(tag, own)
            elif tag.startswith("m:") and tag != "m:t":
                element = etree.SubElement(path[-1], tag[2:], dict(attributes(own)))
                path += [] if own.endswith("/") else [element]
            elif tag.startswith("/m:") and path[1:]:
                path.pop()
            if text:
                etree.SubElement(path[-1], "t").text = unescape(text)
        self._passage.add(equation(path[0]), _NO_RUN)

    def _field(self, name: str, written: str) -> None:
        """A field's code may hold the results of other fields, which are not shown."""
        passage, step = self._passage, attributes(written).get("fldCharType")
        if step == "begin":
            self._form_field(list(self._within(name, written)))
            self._fields.append((passage, len(passage.pieces)))
        elif self._fields:
            code = self._fields.pop()
            if code and code[0] is passage and code[1] > max(passage.starts[-1:], default=0):
                del passage.pieces[code[1] :], passage.formats[code[1] :]
            self._fields += [None] * (step == "separate")

    def _form_field(self, tags: list[Tag]) -> None:
        own = {name: written for name, written, *_ in tags}
        if "w:checkBox" in own:
            self._write("☒" if is_on(value(own, "w:checked") or value(own, "w:default")) else "☐")
        if entries := [written for name, written, *_ in tags if name == "w:listEntry"]:
            for entry in entries[count(value(own, "w:result") or value(own, "w:default"), 0) :][:1]:
                self._write(attributes(entry).get("val", ""))

    def _reference(self, name: str, written: str) -> None:
        """Write the note's number, and keep its text."""
        kind, own, mark = name[2:].removesuffix("Reference"), attributes(written), ""
        if not is_on(own.get("customMarkFollows", "")):
            self._references[kind] += 1
            mark = (str if kind == "footnote" else roman)(self._references[kind])
            self._passage.add(marked(mark, is_reference=True), self._run)
        if self._table or self._document.options.with_text:
            note = f"{mark} {self._note_text(kind, own.get('id', ''))}".strip()
            (self._table or self).notes.append(note)

    def _note(self, name: str, written: str) -> None:
        self._runs_on = False
        self.note_starts[len(self.body.starts)] = attributes(written).get("id", "")

    def _embedded(self, name: str, written: str) -> None:
        if name == "w:altChunk":
            self.unread["embedded document"] += 1
        elif attributes(written).get("ProgID", "").startswith("Excel.Sheet"):
            self.unread["embedded workbook"] += 1

    # Paragraphs

    def _paragraph(self, own: str) -> None:
        passage, paragraph = self._passage, self._document.styles.paragraph(own)
        self._style, self._run = paragraph.style, _NO_RUN
        if self._runs_on:  # the two are one, with this one's properties
            passage.formats[passage.starts[-1]] = paragraph
        elif self._table:
            passage.pieces.append("\n")
            passage.formats.append(paragraph)
        else:
            passage.starts.append(len(passage.pieces))
            passage.add(NEW_UNIT, paragraph)
        self._runs_on = paragraph.is_end_deleted and bool(passage.starts)
        if paragraph.list_item and not self._runs_on:
            items = self._document.lists.items
            if self._table:
                self._table.list_items.setdefault(self._table.last, len(items))
            items.append(paragraph.list_item)

    # Tables and text boxes

    def _begin(self, name: str, written: str) -> None:
        """A text box is no part of a cell, and follows the table that it is anchored in."""
        if written.endswith("/"):
            return
        self._outer.append((self._passage, self._style, self._run, self._runs_on))
        self._document.options.limits.check("table_depth", len(self._outer))
        self._table = Table(next(self._document.numbers)) if name == "w:tbl" else None
        holders = (passage for passage, *_ in reversed(self._outer))
        holder = next(each for each in holders if self._table or not isinstance(each, Table))
        self._passage, self._runs_on = self._table or Passage(), False
        holder.inner[holder.last].append(self._passage)

    def _end(self, name: str, written: str) -> None:
        if not self._outer:
            raise ValueError("a table or text box ends that has not begun")
        ended = self._table
        self._passage, self._style, self._run, self._runs_on = self._outer.pop()
        self._table = self._passage if isinstance(self._passage, Table) else None
        if ended:
            self._runs_on = False
            ended.nest = nest_of(ended, self._document)
            if self._table:
                self._table.add(f" {stand_in(ended.nest.table.grid, self._document.options)} ")

    def _table_properties(self, own: str) -> None:
        if self._table:
            self._table.settings = properties(own)

    def _row(self, own: str) -> None:
        if table := self._table:
            table.row_starts.append(len(table.starts))
            table.rows.append("")
            self._row_properties(own)

    def _row_properties(self, own: str) -> None:
        if own and (table := self._table):
            table.rows[-1] = own
            if "<w:del" in own:
                del table.rows[-1], table.row_starts[-1]
                self._skip("w:tr", "")

    def _cell(self, own: str) -> None:
        if table := self._table:
            self._runs_on = False
            table.cells.append(own)
            table.starts.append(len(table.pieces))
            table.pieces.append(NEW_UNIT)
            table.formats.append(None)

    def _cell_properties(self, own: str) -> None:
        """Those that do not come first. Some programs write a second set, which adds to it."""
        if self._table and len(self._table.cells[-1]) < _LONGEST_PROPERTIES:
            self._table.cells[-1] += own


# What takes the properties of a tag, and what takes its name and attributes.
_PARTS: dict[str, Callable[[Story, str], None]] = {
    "w:p": Story._paragraph,
    "w:tblPr": Story._table_properties,
    "w:tr": Story._row,
    "w:trPr": Story._row_properties,
    "w:tc": Story._cell,
    "w:tcPr": Story._cell_properties,
}
_STEPS: dict[str, Callable[[Story, str, str], None]] = {
    **dict.fromkeys(_NOT_SHOWN, Story._skip),
    **dict.fromkeys(_CHARACTERS, Story._character),
    **dict.fromkeys(("w:footnoteReference", "w:endnoteReference"), Story._reference),
    **dict.fromkeys(("w:sym", "w16se:symEx"), Story._symbol),  # the second is an emoji
    **dict.fromkeys(("w:footnote", "w:endnote"), Story._note),
    **dict.fromkeys(("w:altChunk", "o:OLEObject"), Story._embedded),
    **dict.fromkeys(("w:tbl", "w:txbxContent"), Story._begin),
    **dict.fromkeys(("/w:tbl", "/w:txbxContent"), Story._end),
    "w:hyperlink": Story._link,
    "m:oMath": Story._equation,
    "w:fldChar": Story._field,
}
_ENDS = (f"/{name}" for name in ("w:tr", "w:fldChar", *_NOT_SHOWN))  # of what may be skipped
_TAGS = tag_pattern({"w:r", *_PARTS, *_STEPS, *_OF_FORM_FIELDS, *_ENDS})

"""Word documents: tables in the body, in text boxes, notes, headers and footers."""

from collections.abc import Iterator
from itertools import count

from gridwright.core.items import Item, Paragraph
from gridwright.options import Options
from gridwright.readers.nested_tables import NestedTable, is_frame, placeholder_text
from gridwright.readers.office.package import Element, Package, may_hold
from gridwright.readers.office.surroundings import (
    Block,
    TextBlock,
    margin_items,
    report_embedded,
    with_surroundings,
)
from gridwright.readers.text_marks import as_prose
from gridwright.readers.word.lists import Lists
from gridwright.readers.word.story import Story
from gridwright.readers.word.styles import WordStyles, attribute
from gridwright.readers.word.tables import read_table

_MARGINS = "footnotes", "endnotes", "header", "footer"


def read(package: Package, part: str, options: Options) -> Iterator[Item]:
    document = _WordDocument(package, part, options)
    story, language = document.story(part), document.styles.language
    yield from with_surroundings(document.blocks(story, story.root), options, language)
    if options.with_text:
        yield from map(Paragraph, filter(None, document.notes(story, None)))
    margins = (
        document.story(name)
        for kind in _MARGINS
        for name in document.related(kind)
        if options.with_fields or may_hold(package.read(name), b"tbl")
    )
    blocks = [block for margin in margins for block in document.blocks(margin, margin.root)]
    yield from margin_items(blocks, options, language)
    for what, number in story.embedded.items():
        yield from report_embedded(number, what)


class _WordDocument:
    def __init__(self, package: Package, part: str, options: Options) -> None:
        self.package, self.part, self.options = package, part, options
        keep_hidden = options.visibility == "all"
        styles, lists = (map(package.read, self.related(it)) for it in ("styles", "numbering"))
        self.styles = WordStyles(next(styles, None), keep_hidden=keep_hidden)
        self._lists = Lists(lists, self.styles)
        self._numbers = count(1)
        self._placeholders: dict[Element, NestedTable] = {}  # by the paragraph in its place
        self._notes: dict[str, dict[str, str]] = {}  # by their kind and name

    def related(self, kind: str) -> list[str]:
        return sorted(self.package.related(self.part, kind))

    def story(self, part: str) -> Story:
        story = Story(self.package, part, self.styles)
        self._lists.items += story.list_items
        return story

    def blocks(self, story: Story, parent: Element) -> Iterator[Block]:
        for element in parent:
            tag = element.tag
            if element in self._placeholders:
                yield self._placeholders[element]
            elif tag == story.paragraph_tag:
                if text := story.text(element):
                    yield TextBlock(text, *story.roles.get(element, ()))
            elif tag == story.table_tag and not is_frame(nest := self._table(story, element)):
                yield nest
            else:
                yield from self.blocks(story, element)

    def notes(self, story: Story, table: Element | None) -> list[str]:
        """Those that a table refers to, or that the text outside tables does."""
        return [
            f"{mark} {self._note_texts(kind).get(name, '')}".strip()
            for kind, name, mark in story.references.get(table, ())
        ]

    def _note_texts(self, kind: str) -> dict[str, str]:
        if kind not in self._notes:
            stories = (Story(self.package, name, self.styles) for name in self.related(f"{kind}s"))
            self._notes[kind] = {
                attribute(note, "id"): as_prose(story.paragraphs_text(note))
                for story in stories
                for note in story.root
            }
        return self._notes[kind]

    def _table(self, story: Story, table: Element, depth: int = 1) -> NestedTable:
        self.options.limits.check("table_depth", depth)
        locator, inner = f"table {next(self._numbers)}", []
        for each in story.nested.get(table, ()):
            nest = self._table(story, each, depth + 1)
            paragraph = story.replace_by_paragraph(
                each, placeholder_text(nest.table.grid, self.options)
            )
            self._placeholders[paragraph] = nest
            inner.append((story.around(paragraph, "tc"), nest))
        found = read_table(table, story, inner, self._lists, self.options.limits)
        notes = tuple(dict.fromkeys(self.notes(story, table)))
        return found._replace(table=found.table._replace(locator=locator, notes=notes))

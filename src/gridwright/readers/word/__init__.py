"""Word documents: tables in the body, in text boxes, notes, headers and footers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import count

from gridwright.core.items import Item, Paragraph
from gridwright.options import Options
from gridwright.readers.office.package import Package, may_hold
from gridwright.readers.office.surroundings import Block, Text, distinct_tables, flow, unread
from gridwright.readers.superscripts import as_prose
from gridwright.readers.word.grids import Context
from gridwright.readers.word.lists import Lists
from gridwright.readers.word.markup import spelled_as_usual
from gridwright.readers.word.passage import Passage, Table
from gridwright.readers.word.story import Story
from gridwright.readers.word.styles import Paragraph as Format
from gridwright.readers.word.styles import Styles


def read(package: Package, part: str, options: Options) -> Iterator[Item]:
    def related(kind: str) -> Iterator[bytes]:
        return map(package.read, sorted(package.related(part, kind)))

    def definitions(kind: str) -> str:
        return next(map(spelled_as_usual, related(kind)), "")

    @cache
    def notes(kind: str) -> dict[str, str]:
        apart = document._replace(numbers=count(1))
        stories = (Story(spelled_as_usual(data), apart, _no_note) for data in related(f"{kind}s"))
        return next(map(_note_texts, stories), {})

    lists = Lists(lambda: definitions("numbering"))
    styles = Styles(definitions("styles"), keep_hidden=options.visibility == "all")
    document = Context(options, styles, lists, package.relations(part), count(1))
    xml = spelled_as_usual(package.read(part))
    story = Story(xml, document, lambda kind, name: notes(kind).get(name, ""))
    yield from flow(_blocks(story.body), options, styles.language)
    yield from map(Paragraph, filter(None, story.notes))
    others = (
        block
        for kind in ("footnotes", "endnotes", "header", "footer")
        for data in related(kind)
        if may_hold(data, b"tbl")
        for block in _blocks(Story(spelled_as_usual(data), document, _no_note).body)
    )
    yield from flow(distinct_tables(others), options, styles.language)
    for what, number in story.unread.items():
        yield from unread(number, what)


def _blocks(passage: Passage) -> Iterator[Block]:
    yield from _inner_blocks(passage, -1)
    for number, text in enumerate(passage.texts()):
        if text and isinstance(paragraph := passage.formats[passage.starts[number]], Format):
            yield Text(text, *paragraph.role)
        if number in passage.inner:
            yield from _inner_blocks(passage, number)


def _inner_blocks(passage: Passage, number: int) -> Iterator[Block]:
    for inner in passage.inner.get(number, ()):
        yield from [inner.nest] if isinstance(inner, Table) and inner.nest else _blocks(inner)


def _note_texts(story: Story) -> dict[str, str]:
    texts, starts = story.body.texts(), story.note_starts
    ends = [*starts, len(texts)][1:]
    return {
        name: as_prose(" ".join(texts[start:end]))
        for (start, name), end in zip(starts.items(), ends, strict=True)
    }


def _no_note(kind: str, name: str) -> str:
    return ""

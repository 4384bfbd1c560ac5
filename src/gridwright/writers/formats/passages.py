"""A whole document for retrieval: its prose in passages, with each table's chunks in place."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import TextIO

from gridwright.core.findings import Finding, counted
from gridwright.core.items import Paragraph
from gridwright.options import Markup, Settings
from gridwright.writers.formats import html, markdown
from gridwright.writers.formats.chunks import (
    Chunk,
    ChunkSize,
    longest,
    page_range,
    preface,
    source_line,
    split,
)
from gridwright.writers.items import Item, without_repeats
from gridwright.writers.values import to_json

# Where text is cut if it has to be, best first: after a sentence, after a word, anywhere.
_BREAKS = [re.compile(end, re.DOTALL).match for end in (r".*(?:[.!?]\s|[。！？])", r".*\s", r".*")]
_SHORTEST = 20  # characters of prose in a passage, even where its preface leaves no room


def write(items: Iterable[Item], out: TextIO, settings: Settings) -> list[Finding]:
    """JSON Lines, one chunk a line."""
    size, too_large = ChunkSize(settings.chunk_size), 0
    for chunk in chunks_of(items, size, settings.chunk_markup):
        rows = [chunk.rows.start + 1, chunk.rows.stop] if chunk.rows else []
        out.write(to_json({"text": chunk.text, **vars(chunk), "rows": rows}) + "\n")
        too_large += not size.fits(chunk)
    message = (
        f"{counted(too_large, 'chunk')} had to be longer than {size.most:,} characters, "
        "to hold a whole cell"
    )
    return [Finding("large_chunk", "note", message)] if too_large else []


def chunks_of(items: Iterable[Item], size: ChunkSize, markup: Markup) -> Iterator[Chunk]:
    prose = _Prose(size, markup)
    for item in without_repeats(items, with_notes=False):
        if isinstance(item, Paragraph):
            yield from prose.add(item)
        else:
            headings = [each.text for each in prose.headings if each.source == item.source]
            yield from prose.end(said_next=[*headings, item.caption])
            yield from split(item, size, markup, headings)
    yield from prose.end()


class _Prose:
    """Fills a passage with whole paragraphs. A heading after a paragraph starts the next."""

    def __init__(self, size: ChunkSize, markup: Markup) -> None:
        self.size, self.markup = size, markup
        self.headings: list[Paragraph] = []  # those in force, outermost first
        self.held: list[Paragraph] = []
        self.body = ""  # what is held, with its markup

    def add(self, paragraph: Paragraph) -> Iterator[Chunk]:
        level = paragraph.heading_level
        is_elsewhere = self.held and _part(paragraph) != _part(self.held[0])
        if is_elsewhere or (level and self._has_prose):
            yield from self.end()
        outer = [
            heading
            for heading in self.headings
            if heading.source == paragraph.source and not 0 < level <= heading.heading_level
        ]
        headings = outer + [paragraph] * bool(level)
        start = (
            paragraph if self._has_prose else paragraph._replace(text=paragraph.text[:_SHORTEST])
        )
        if not self._fits(start, headings):
            yield from self.end()
        self.headings = headings
        yield from self._add_in_pieces(paragraph)

    def end(self, said_next: Collection[str] = ()) -> Iterator[Chunk]:
        """Headings and a caption make no passage if the table below is about to repeat them."""
        if any(each.text not in said_next for each in self.held):
            chunk = Chunk(self._preface(self.held, self.headings) + self.body)
            chunk.source, chunk.table, chunk.caption = self.held[0].source, None, ""
            chunk.section = tuple(heading.text for heading in self.headings)
            chunk.pages, chunk.selector = _pages(self.held), ""
            chunk.rows, chunk.columns, chunk.needs_review = range(0), (), False
            yield chunk
        self.held, self.body = [], ""

    @property
    def _has_prose(self) -> bool:
        return bool(self.held) and not self.held[-1].heading_level

    def _add_in_pieces(self, paragraph: Paragraph) -> Iterator[Chunk]:
        text, start = paragraph.text, 0
        while start < len(text):
            if start:
                yield from self.end()
            stop = self._cut(paragraph, start)
            piece = paragraph._replace(text=text[start:stop].strip())
            self.held.append(piece)
            self.body += self._block(piece)
            start = stop

    def _cut(self, paragraph: Paragraph, start: int) -> int:
        """Where the longest piece ends that there is room for."""

        def fits(length: int) -> bool:
            return self._fits(paragraph._replace(text=text[start : start + length]), self.headings)

        text, left = paragraph.text, len(paragraph.text) - start
        room = max(longest(fits, min(left, self.size.most), left), _SHORTEST)
        if room >= left:
            return len(text)
        ends = (found.end() for at in _BREAKS if (found := at(text, start, start + room)))
        return next(end for end in ends if end - start > room // 2)

    def _fits(self, paragraph: Paragraph, headings: list[Paragraph]) -> bool:
        about = self._preface([*self.held[:1], paragraph], headings)
        return self.size.fits(about + self.body + self._block(paragraph))

    def _preface(self, paragraphs: list[Paragraph], headings: list[Paragraph]) -> str:
        source, sheet = _part(paragraphs[0])
        lines = source_line(source, f"sheet {sheet}" if sheet else page_range(_pages(paragraphs)))
        if section := " › ".join(heading.text for heading in headings):
            lines.append(f"Section: {self.size.clipped(section, 1 / 3)}")
        return preface(lines, self.markup)

    def _block(self, paragraph: Paragraph) -> str:
        return html.block(paragraph) if self.markup == "html" else f"\n{markdown.block(paragraph)}"


def _part(paragraph: Paragraph) -> tuple[str, str]:
    return paragraph.source, paragraph.sheet


def _pages(paragraphs: Iterable[Paragraph]) -> tuple[int, ...]:
    return tuple(sorted({paragraph.page for paragraph in paragraphs if paragraph.page}))

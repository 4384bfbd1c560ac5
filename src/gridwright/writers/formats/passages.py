"""A whole document for retrieval: its prose in passages, with each table's chunks in place."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import TextIO

from gridwright.base_table import BaseTable
from gridwright.core.findings import Finding
from gridwright.core.items import Paragraph
from gridwright.options import Settings
from gridwright.writers.formats import chunks, html, markdown
from gridwright.writers.items import Item, without_repeats
from gridwright.writers.values import to_json

# Where text is cut if it has to be, best first: after a sentence, after a word, anywhere.
_BREAKS = [re.compile(end, re.DOTALL).match for end in (r".*(?:[.!?]\s|[。！？])", r".*\s", r".*")]
_SHORTEST = 20  # characters of prose in a passage, even where its preface leaves no room


def write(items: Iterable[Item], out: TextIO, settings: Settings) -> list[Finding]:
    """JSON Lines with the fields of a table's chunks. A passage has no `table` and no `rows`."""
    prose = _Prose(out, settings)

    def tables() -> Iterator[tuple[BaseTable, list[str]]]:
        for item in without_repeats(items, with_notes=False):
            if isinstance(item, Paragraph):
                prose.add(item)
            else:
                headings = [each.text for each in prose.headings if each.source == item.source]
                prose.end(said_next=[*headings, item.caption])
                yield item, headings
        prose.end()

    return chunks.write_under_headings(tables(), out, settings)


class _Prose:
    """Fills a passage with whole paragraphs. A heading after a paragraph starts the next."""

    def __init__(self, out: TextIO, settings: Settings) -> None:
        self.out, self.size, self.markup = out, settings.chunk_size, settings.chunk_markup
        self.headings: list[Paragraph] = []  # those in force, outermost first
        self.held: list[Paragraph] = []
        self.body = ""  # what is held, with its markup

    def add(self, paragraph: Paragraph) -> None:
        level = paragraph.heading_level
        if (level and self._has_prose) or (self.held and paragraph.source != self.held[0].source):
            self.end()
        self.headings = [
            heading
            for heading in self.headings
            if heading.source == paragraph.source and not 0 < level <= heading.heading_level
        ] + [paragraph] * bool(level)
        if self._has_prose and self._excess(paragraph) > 0:
            self.end()
        self._add_in_pieces(paragraph)

    def end(self, said_next: Collection[str] = ()) -> None:
        """Headings and a caption make no passage if the table below is about to repeat them."""
        if any(each.text not in said_next for each in self.held):
            fields = {
                "text": self._preface(self.held) + self.body,
                "source": self.held[0].source,
                "table": None,
                "caption": "",
                "section": [heading.text for heading in self.headings],
                "pages": _pages(self.held),
                "rows": [],
                "needs_review": False,
            }
            self.out.write(to_json(fields) + "\n")
        self.held, self.body = [], ""

    @property
    def _has_prose(self) -> bool:
        return bool(self.held) and not self.held[-1].heading_level

    def _add_in_pieces(self, paragraph: Paragraph) -> None:
        text, start = paragraph.text, 0
        while start < len(text):
            if start:
                self.end()
            stop = self._cut(paragraph, start)
            piece = paragraph._replace(text=text[start:stop].strip())
            self.held.append(piece)
            self.body += self._block(piece)
            start = stop

    def _cut(self, paragraph: Paragraph, start: int) -> int:
        """Where the longest piece ends that there is room for. Escaping makes text longer."""
        text, room = paragraph.text, max(self.size, _SHORTEST)
        while room > _SHORTEST:
            excess = self._excess(paragraph._replace(text=text[start : start + room]))
            if excess <= 0:
                break
            room = max(min(room, len(text) - start) - excess, room // 2, _SHORTEST)
        if start + room >= len(text):
            return len(text)
        ends = (found.end() for at in _BREAKS if (found := at(text, start, start + room)))
        return next(end for end in ends if end - start > room // 2)

    def _excess(self, paragraph: Paragraph) -> int:
        preface = self._preface([*self.held[:1], paragraph])
        return len(preface) + len(self.body) + len(self._block(paragraph)) - self.size

    def _preface(self, paragraphs: list[Paragraph]) -> str:
        lines = chunks.source_line(paragraphs[0].source, "", _pages(paragraphs))
        if section := " › ".join(heading.text for heading in self.headings):
            lines.append(f"Section: {section}")
        return chunks.preface(lines, self.markup)

    def _block(self, paragraph: Paragraph) -> str:
        return html.block(paragraph) if self.markup == "html" else f"\n{markdown.block(paragraph)}"


def _pages(paragraphs: Iterable[Paragraph]) -> list[int]:
    return sorted({paragraph.page for paragraph in paragraphs if paragraph.page})

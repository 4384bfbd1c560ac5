"""A page turned one way, and the regions on it that may be tables."""

from typing import NamedTuple

from gridwright.core.grid import Box
from gridwright.layout.draft import Draft
from gridwright.layout.page import Page, turned_box
from gridwright.layout.phrases import without_leaders, words_to_lines
from gridwright.layout.regions import zone_to_regions
from gridwright.layout.ruling import Ruling, rules_to_ruling
from gridwright.layout.structure import lines_to_draft
from gridwright.layout.surroundings import is_captioned
from gridwright.layout.text import Line, usual_size
from gridwright.layout.verdict import NO_TABLE, table_odds
from gridwright.layout.zones import lines_to_zones
from gridwright.options import Options


class Candidate(NamedTuple):
    start: int  # among the page's lines in reading order
    stop: int
    draft: Draft
    odds: float  # that it is a table, as a logarithm


class View:
    """The page, turned so that the words of one direction stand upright."""

    def __init__(self, page: Page, turns: int, options: Options) -> None:
        self.page, self.turns, self.options = page.turned(turns), turns, options
        self.lines: list[Line] = []  # in reading order
        self.candidates: list[Candidate] = []
        words, typed_rules = without_leaders(self.page.words)
        if words:
            self.size = usual_size(words)
            ruling = rules_to_ruling([*self.page.rules, *typed_rules], self.page.fills, self.size)
            lines = words_to_lines(words, ruling.down.drawn())
            if options.area:  # the user says that it is a table
                self.lines = lines
                self.candidates = [Candidate(0, len(lines), self._draft(lines, ruling), -NO_TABLE)]
            else:
                self._search(lines, ruling)
        self.accepted = [candidate for candidate in self.candidates if candidate.odds > 0]

    def _search(self, lines: list[Line], ruling: Ruling) -> None:
        for zone in lines_to_zones(lines, ruling):
            offset = len(self.lines)
            self.lines += zone.lines
            for start, stop, _, _, is_framed in zone_to_regions(zone, self.page.height):
                draft = self._draft(zone.lines[start:stop], zone.ruling)
                has_caption = is_captioned(zone.lines[:start], draft.lines, zone.lines[stop:])
                odds = table_odds(draft, self.page, is_framed=is_framed, has_caption=has_caption)
                self.candidates.append(Candidate(offset + start, offset + stop, draft, odds))

    def _draft(self, lines: list[Line], ruling: Ruling) -> Draft:
        xs, ys = self.options.column_lines, self.options.row_lines
        for turn in range(self.turns):  # they are given on the page as it is shown
            height = self.page.width if (self.turns - turn) % 2 else self.page.height
            xs, ys = ys and [height - y for y in ys], xs
        return lines_to_draft(lines, ruling, xs, ys)

    def taken_boxes(self) -> list[Box]:
        """Those of its tables, on the page as it was before it was turned."""
        size = self.page.width, self.page.height
        return [turned_box(each.draft.box, -self.turns, *size) for each in self.accepted]

    def lines_around(self, candidate: Candidate) -> tuple[list[Line], list[Line]]:
        """The text above and below, as far as the next tables."""
        start, stop = candidate[:2]
        ceiling = max((other.stop for other in self.accepted if other.stop <= start), default=0)
        floor = min((other.start for other in self.accepted if other.start >= stop), default=None)
        return self.lines[ceiling:start], self.lines[stop:floor]

    def lines_next_to(self, candidate: Candidate) -> list[Line]:
        start, stop = candidate[:2]
        return self.lines[max(start - 1, 0) : start] + self.lines[stop : stop + 1]

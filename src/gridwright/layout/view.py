"""The stages for one page, turned one way: tokens, the model's odds, and its tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from gridwright.layout.arrays import Indices
from gridwright.layout.lines import Line
from gridwright.layout.model import Prediction
from gridwright.layout.model.network import IN_NOTE, IN_TITLE
from gridwright.layout.page import Page
from gridwright.layout.pages.reading_order import reading_order
from gridwright.layout.structure.boundaries import Boundaries, find_boundaries
from gridwright.layout.structure.constraints import Constraints
from gridwright.layout.structure.extents import NEAR_MISS, find_extents
from gridwright.layout.structure.lookalikes import is_list, without_details
from gridwright.layout.structure.ruled_grid import by_its_rules
from gridwright.layout.structure.table import Lines, Structure, find_structure
from gridwright.layout.tokens import TokenPage, tokenize
from gridwright.layout.tokens.phrases import Phrase
from gridwright.options import Options


@dataclass(frozen=True, eq=False)
class Region:
    """A table, or something that was nearly taken for one."""

    structure: Structure
    boundaries: Boundaries
    is_table: bool


class PageView:
    def __init__(
        self, page: Page, turns: int, phrases: list[Phrase], tokens: TokenPage, options: Options
    ) -> None:
        self.page, self.turns, self.phrases = page, turns, phrases
        self.prediction = Prediction(tokens)
        self._constraints = Constraints(self.prediction.graph, phrases)
        self._given = _given_lines(page, turns, options)
        self.is_outside = np.ones(len(phrases), bool)  # of every table
        if options.area:  # the user says that it is a table
            self.regions = [self._region(np.arange(len(phrases)), is_table=True)]
        else:
            self.regions = list(self._search())
        self.tables = [region for region in self.regions if region.is_table]
        for table in self.tables:
            self.is_outside[table.structure.tokens] = False

    @classmethod
    def of(cls, page: Page, turns: int, options: Options) -> "PageView | None":
        """Of the page turned so that the words with so many `turns` stand upright."""
        page = page.turned(turns)
        tokenized = tokenize(page, _given_lines(page, turns, options)[0] or ())
        return tokenized and cls(page, turns, *tokenized, options)

    def _region(self, tokens: Indices, *, is_table: bool) -> Region:
        links = self._constraints.over(self.prediction.links_among(tokens))
        structure = find_structure(self.prediction, links, tokens, self._given)
        if self._given == (None, None):
            structure = by_its_rules(self.prediction.graph, structure)
        boundaries = find_boundaries(self.prediction.graph, structure, self._given)
        return Region(structure, boundaries, is_table)

    def _search(self) -> Iterator[Region]:
        graph, is_free = self.prediction.graph, np.ones(len(self.phrases), bool)
        links = self._constraints.over(self.prediction.links)
        for bias in (0, -NEAR_MISS):
            for tokens in find_extents(self.prediction, links, is_free, bias):
                is_free[tokens] = False
                if graph.tokens.turned[tokens].mean() > 0.9:
                    continue  # it is read when the page is turned its way
                if not len(own := without_details(graph, self.phrases, tokens)):
                    continue
                region = self._region(own, is_table=False)
                if is_list(graph, self.phrases, region.structure):
                    continue
                width, height = region.structure.width, region.structure.height
                if not bias and height > (1 if width > 1 else 3):
                    yield replace(region, is_table=True)
                elif width > 1:
                    yield region

    @cached_property
    def flow(self) -> list[Line | Region]:
        """The tables and the lines of all other text, in reading order."""
        extents = [table.structure.tokens for table in self.tables]
        order = reading_order(self.prediction.graph, self.phrases, extents)
        return [self.tables[part] if isinstance(part, int) else part for part in order]

    def lines_above(self, region: Region) -> list[Line]:
        """Back to the table before it."""
        if not region.is_table:
            return [line for line in _text(self.flow) if line.middle < region.boundaries.box[1]]
        return _text(self.flow[: self.flow.index(region)][::-1])[::-1]

    def lines_below(self, region: Region) -> list[Line]:
        if not region.is_table:
            return [line for line in _text(self.flow) if line.middle > region.boundaries.box[3]]
        return _text(self.flow[self.flow.index(region) + 1 :])

    def is_title(self, line: Line) -> bool:
        return self._is_mostly(line, IN_TITLE)

    def is_note(self, line: Line) -> bool:
        return self._is_mostly(line, IN_NOTE)

    def _is_mostly(self, line: Line, role: int) -> bool:
        odds = self.prediction.odds[:, role]
        return bool(sum(odds[self._numbers[p]] * len(p.text) for p in line.tokens) > 0)

    @cached_property
    def _numbers(self) -> dict[Phrase, int]:
        return {phrase: number for number, phrase in enumerate(self.phrases)}


def _text(parts: Iterable[Line | Region]) -> list[Line]:
    """Up to the first table."""
    lines = takewhile(lambda part: isinstance(part, Line), parts)
    return [line for line in lines if isinstance(line, Line)]


def _given_lines(page: Page, turns: int, options: Options) -> tuple[Lines, Lines]:
    """The user gives them on the page as it is shown, before it was turned."""
    xs, ys = options.column_lines, options.row_lines
    for turn in range(turns):
        height = page.width if (turns - turn) % 2 else page.height
        xs, ys = ys and [height - y for y in ys], xs
    return xs, ys

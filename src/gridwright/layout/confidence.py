"""How likely a grid is to be right, and the findings that say where it may not be.

Each decision of the decoder has a risk: the chance that the model gives to the other answer.
A logistic regression, fitted on real pages, turns a table's risks into its confidence.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gridwright.core.findings import Finding, Position
from gridwright.layout.arrays import Flags, Floats, Indices, chance
from gridwright.layout.model import Prediction
from gridwright.layout.model.neighbours import BELOW, LEFT, RIGHT
from gridwright.layout.model.network import (
    IN_HEADER,
    IN_TABLE,
    SAME_COLUMN,
    SAME_ROW,
    SAME_TABLE,
    shipped_network,
)
from gridwright.layout.structure.table import Structure
from gridwright.text.kinds import Kind

REVIEW_BELOW = 0.7  # confidence
_SCAN_PENALTY = 0.55  # log odds: with the same risks, a scan's grid is wrong more often
_NAMED = 6  # rows or columns in a message
_LISTING = re.compile(r"\b(row|column)s? \d+(?:, \d+)*(?: and \d+ more)?")


# Each risk, with the kind of finding that it leads to and what that says. The first three are
# about the table's extent.
_RISKS = (
    ("uncertain_table", "{rows} may be no part of a table"),
    ("uncertain_extent", "another table may begin at {rows}"),
    ("uncertain_extent", "the text next to {rows} may belong to the table"),
    ("uncertain_rows", "a line in {rows} may wrap, or begin a new row"),
    ("uncertain_columns", "text in {columns} may belong to another column"),
    ("uncertain_spans", "it is unclear how far a merged cell in {rows} reaches"),
    ("uncertain_header", "it is unclear whether the header takes in {rows}"),
    ("uncertain_rows", "a cell in {rows} holds several figures"),
)


class Risk(NamedTuple):
    tokens: Indices  # where each decision of one kind was made
    chances: Floats  # that it is wrong


def find_risks(prediction: Prediction, table: Structure) -> list[Risk]:
    """In the order of `_RISKS`."""
    tokens, odds = table.tokens, prediction.odds[table.tokens]
    is_own = np.zeros(len(prediction.odds), bool)
    is_own[tokens] = True
    links = prediction.links.asking(SAME_TABLE)
    inner, outer = links.among(is_own), links.where(is_own[links.ones] != is_own[links.others])
    merged = np.array([merge.tokens[0] for merge in table.merges], np.intp)
    in_header = np.where(table.firsts[1, tokens] < table.header_rows, 1, -1)
    return [
        Risk(tokens, chance(-odds[:, IN_TABLE])),
        Risk(np.maximum(inner.ones, inner.others), chance(-inner.odds)),
        Risk(np.where(is_own[outer.ones], outer.ones, outer.others), chance(outer.odds)),
        _against_grid(table, 1),
        _against_grid(table, 0),
        Risk(merged, chance(-np.array([merge.margin for merge in table.merges], np.float32))),
        Risk(tokens, chance(-in_header * odds[:, IN_HEADER])),
        _fused_figures(prediction, table),
    ]


def _fused_figures(prediction: Prediction, table: Structure) -> Risk:
    """Figures that share a cell of the body may be those of two records, however sure the model.

    Among words they are rather a description's codes and sizes.
    """
    (ones, others, _), kinds = table.links, prediction.graph.tokens.kinds
    cells, own = table.firsts[0] * table.height + table.firsts[1], table.tokens
    has_words = np.bincount(cells[own], kinds[own] == Kind.TEXT, cells.max() + 1) > 0
    is_figure = (kinds == Kind.NUMBER) & ~has_words[cells]
    is_fused = (cells[ones] == cells[others]) & is_figure[ones] & is_figure[others]
    is_fused &= table.firsts[1, ones] >= table.header_rows
    tokens = np.bincount(np.maximum(ones, others)[is_fused]).nonzero()[0]  # unique imports np.ma
    return Risk(tokens, np.full(len(tokens), 0.7, np.float32))


def _against_grid(table: Structure, axis: int) -> Risk:
    """For each link, the chance that its tokens do not share a column or row as the grid says."""
    ones, others, odds = table.links.asking((SAME_COLUMN, SAME_ROW)[axis])
    firsts, lasts = table.firsts[axis], table.lasts[axis]
    shares = (firsts[ones] <= lasts[others]) & (firsts[others] <= lasts[ones])
    return Risk(np.maximum(ones, others), chance(np.where(shares, -odds, odds)))


def risk_features(risks: list[Risk], table: Structure) -> Floats:
    """For each risk, its worst decision and the number that are likely wrong; and the size."""
    worst = np.array([risk.chances.max(initial=0) for risk in risks])
    wrong = np.array([(risk.chances**2).sum() for risk in risks])
    size = np.log(len(table.tokens)) / 4
    return np.array([*np.sqrt(worst), *np.log1p(wrong) / 2, size, 1], np.float32)


def weigh(
    prediction: Prediction, table: Structure, *, is_given: bool, is_scan: bool
) -> tuple[float, list[Finding]]:
    """`is_given` says that the user has drawn the table's area."""
    risks = find_risks(prediction, table)
    if is_given:
        risks[:3] = [Risk(risk.tokens[:0], risk.chances[:0]) for risk in risks[:3]]
    terms = risk_features(risks, table) * shipped_network().weights["confidence"]
    confidence = round(float(chance(terms.sum() - _SCAN_PENALTY * is_scan)), 3)
    if confidence >= REVIEW_BELOW:
        return confidence, []
    harm = -terms[: 2 * len(risks)].reshape(2, -1).sum(axis=0)
    blamed = [n for n in np.argsort(-harm) if len(risks[n].tokens)]
    blamed[1:] = [n for n in blamed[1:2] if risks[n].chances.max() > 0.4]
    return confidence, [_finding(*_RISKS[n], risks[n], table) for n in blamed]


def _cells(table: Structure, tokens: Indices) -> tuple[Position, ...]:
    return tuple(sorted({(row, col) for col, row in table.firsts[:, tokens].T.tolist()}))


def _finding(kind: str, wording: str, risk: Risk, table: Structure) -> Finding:
    cells = _cells(table, risk.tokens[risk.chances >= 0.5 * risk.chances.max()])
    rows, columns = zip(*cells, strict=True)
    message = wording.format(rows=_listed("row", rows), columns=_listed("column", columns))
    return Finding(kind, "doubt", message, cells)


def stray_figures(prediction: Prediction, table: Structure, is_outside: Flags) -> list[Finding]:
    """Amounts in no table that stand in line with this one's rows, or right under its columns."""
    graph, own = prediction.graph, table.tokens
    is_stray = is_outside & (graph.tokens.kinds == Kind.NUMBER)
    others = graph.neighbours[[LEFT, RIGHT, BELOW]][:, own]
    offsets = np.abs(graph.boxes[:, others] - graph.boxes[:, None, own]) / graph.tokens.sizes[own]
    is_in_line = np.array([*(offsets[3, :2] < 0.1), (offsets[2, 2] < 0.1) & (offsets[3, 2] < 2.5)])
    is_beside = (others >= 0) & is_stray[others] & is_in_line
    if (count := len(set(others[is_beside].tolist()))) < 2:
        return []
    cells = _cells(table, own[is_beside.any(axis=0)])
    rows = _listed("row", (row for row, _ in cells))
    return [
        Finding(
            "uncertain_extent", "doubt", f"{count} figures next to {rows} are in no table", cells
        )
    ]


def moved(finding: Finding, cells: tuple[Position, ...]) -> Finding:
    """The finding for the places that its cells take in a longer table."""
    places = {"row": [row for row, _ in cells], "column": [col for _, col in cells]}
    message = _LISTING.sub(lambda old: _listed(old[1], places[old[1]]), finding.message, count=1)
    return finding._replace(message=message if cells else finding.message, cells=cells)


def _listed(noun: str, indices: Iterable[int]) -> str:
    numbers = [str(index + 1) for index in sorted(set(indices))]
    more = f" and {len(numbers) - _NAMED} more" if len(numbers) > _NAMED else ""
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(numbers[:_NAMED])}{more}"

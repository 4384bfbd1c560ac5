"""Read the pages of publishers that training has not seen, and fit the confidence to them."""

from collections.abc import Iterator
from types import ModuleType
from typing import NamedTuple

import numpy as np

from gridwright.layout.arrays import chance
from gridwright.layout.confidence import find_risks, risk_features
from gridwright.layout.page import Page
from gridwright.layout.structure.cells import structure_to_grid
from gridwright.layout.view import PageView
from gridwright.options import DEFAULTS
from training.sources import PageTruth

_PRIOR = -0.6  # for the weight of every risk: each makes a table less likely to be right


class Outcome(NamedTuple):
    risks: np.ndarray | None  # None for a table that was missed
    is_usable: bool
    teds: float | None  # None for a spurious table


def outcomes(page: Page, truth: PageTruth, scorer: ModuleType) -> Iterator[Outcome]:
    """`scorer` is the corpus's score.py."""
    view = PageView.of(page, page.directions()[0][0], DEFAULTS)
    found, risks = [], []
    for table, lines in ((t.structure, t.boundaries) for t in (view.tables if view else ())):
        grid = structure_to_grid(table, lines, view.phrases, view.page, DEFAULTS.limits)
        cells = [cell[:5] for cell in grid.cells()]
        found.append(scorer.Table.canonical({"cells": cells, "header_rows": table.header_rows}))
        risks.append(risk_features(find_risks(view.prediction, table), table))
    wanted = [scorer.Table.canonical(table | {"page": None}) for table in truth.tables]
    pairs = scorer.pair_up(wanted, found)
    for number, table in enumerate(wanted):
        if (n := pairs.get(number)) is None:
            yield Outcome(None, False, 0)
        else:
            yield Outcome(risks[n], scorer.is_usable(table, found[n]), scorer.teds(table, found[n]))
    if not (truth.is_partial or truth.ignored):
        yield from (
            Outcome(each, False, None) for n, each in enumerate(risks) if n not in pairs.values()
        )


def summary(results: list[Outcome]) -> str:
    true = [result for result in results if result.teds is not None]
    usable, teds = np.mean([result[1:] for result in true], axis=0)
    spurious = len(results) - len(true)
    return f"{len(true)} tables, usable {usable:.3f}, TEDS {teds:.3f}, {spurious} spurious"


def fit_confidence(results: list[Outcome]) -> np.ndarray:
    """A logistic regression by Newton's method, held near a prior since mistakes are few."""
    features = np.array([result.risks for result in results if result.risks is not None], float)
    answers = np.array([result.is_usable for result in results if result.risks is not None])
    prior = np.array([_PRIOR] * (features.shape[1] - 2) + [0, 0])
    stiffness = np.diag([3] * (features.shape[1] - 1) + [0.01])
    weights = np.zeros_like(prior)
    for _ in range(25):
        chances = chance(features @ weights)
        slope = features.T @ (chances - answers) + stiffness @ (weights - prior)
        curvature = features.T * (chances * (1 - chances)) @ features + stiffness
        weights -= np.linalg.solve(curvature, slope)
    return weights.astype(np.float32)

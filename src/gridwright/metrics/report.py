"""Every metric for a pair of tables, for a document, and for many."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from gridwright.core.limits import Limits
from gridwright.metrics.grits import grits_con, grits_loc, grits_top
from gridwright.metrics.normalized import Scorable, normalized
from gridwright.metrics.table_pairs import pair_tables
from gridwright.metrics.tree_similarity import teds, teds_struct


class Scores(NamedTuple):
    teds: float
    teds_struct: float
    grits_top: float
    grits_con: float
    grits_loc: float | None  # None without boxes
    exact: float  # 1 where every cell, span and character is right, or else 0


class TableScore(NamedTuple):
    document: str
    table: int  # of the truth, from 1
    result_table: int | None  # None where it was missed
    scores: Scores


@dataclass
class Report:
    """Add reports to cover several documents."""

    tables: list[TableScore] = field(default_factory=list)
    spurious: list[tuple[str, int]] = field(default_factory=list)  # document, result's table

    def __add__(self, other: "Report") -> "Report":
        return Report(self.tables + other.tables, self.spurious + other.spurious)

    @property
    def missed(self) -> list[TableScore]:
        return [table for table in self.tables if table.result_table is None]

    @property
    def mean(self) -> Scores | None:
        """Over the true tables, if there are any. A missed one scores 0."""
        if not self.tables:
            return None
        columns = zip(*(table.scores for table in self.tables), strict=True)
        known = ([value for value in column if value is not None] for column in columns)
        mean = Scores._make(fmean(values or [0]) for values in known)
        located = any(t.result_table and t.scores.grits_loc is not None for t in self.tables)
        return mean if located else mean._replace(grits_loc=None)

    def worst(self, count: int = 10) -> list[TableScore]:
        """The tables that are not exact, lowest TEDS first."""
        inexact = (table for table in self.tables if not table.scores.exact)
        return sorted(inexact, key=lambda table: table.scores.teds)[:count]

    def to_dict(self, worst: int = 10) -> dict[str, Any]:
        """Plain JSON values."""
        return {
            "mean": (mean := self.mean) and mean._asdict(),
            "missed": len(self.missed),
            "spurious": [{"document": name, "result_table": n} for name, n in self.spurious],
            "worst": list(map(_flat, self.worst(worst))),
            "tables": list(map(_flat, self.tables)),
        }


def _flat(table: TableScore) -> dict[str, Any]:
    fields = table._asdict()
    scores = fields.pop("scores")._asdict()
    return {**fields, **scores}


def compare(
    truth: Scorable, result: Scorable, *, ignore_spaces: bool = False, limits: Limits | None = None
) -> Scores:
    """Every metric for one pair of tables."""
    true, found = (normalized(table, ignore_spaces=ignore_spaces) for table in (truth, result))
    return Scores(
        teds(true, found, limits=limits),
        teds_struct(true, found, limits=limits),
        grits_top(true, found, limits=limits),
        grits_con(true, found, limits=limits),
        grits_loc(true, found, limits=limits),
        float(true.rows == found.rows),
    )


def score(
    truth: Iterable[Scorable],
    result: Iterable[Scorable],
    *,
    name: str = "",
    ignore_spaces: bool = False,
    limits: Limits | None = None,
) -> Report:
    """Pair one document's true tables with those that were found, and score each true one."""
    truths = [normalized(table, ignore_spaces=ignore_spaces) for table in truth]
    results = [normalized(table, ignore_spaces=ignore_spaces) for table in result]
    pairs = pair_tables(truths, results)

    def scored(index: int) -> TableScore:
        true, found = truths[index], pairs.get(index)
        if found is None:
            nothing = Scores(0.0, 0.0, 0.0, 0.0, None if true.box_matrix is None else 0.0, 0.0)
            return TableScore(name, index + 1, None, nothing)
        return TableScore(name, index + 1, found + 1, compare(true, results[found], limits=limits))

    spurious = sorted(set(range(len(results))).difference(pairs.values()))
    return Report(list(map(scored, range(len(truths)))), [(name, n + 1) for n in spurious])

"""How close extracted tables are to the truth: TEDS, TEDS-Struct, and GriTS Top, Con and Loc."""

from gridwright.metrics.file_pairs import paired_files
from gridwright.metrics.grits import grits_con, grits_loc, grits_top
from gridwright.metrics.report import Report, Scores, TableScore, compare, score
from gridwright.metrics.tree_similarity import teds, teds_struct

__all__ = [
    "Report",
    "Scores",
    "TableScore",
    "compare",
    "grits_con",
    "grits_loc",
    "grits_top",
    "paired_files",
    "score",
    "teds",
    "teds_struct",
]

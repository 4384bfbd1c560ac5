"""Words and rules to grids. docs/how-layout-works.md describes the stages."""

from gridwright.layout.finder import find_tables, lay_out
from gridwright.layout.pages.edges import LaidOut
from gridwright.layout.pages.joining import join_pages
from gridwright.layout.structure.given_grid import fill_grid

__all__ = ["LaidOut", "fill_grid", "find_tables", "join_pages", "lay_out"]

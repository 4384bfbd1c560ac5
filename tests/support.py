"""Small builders for tests."""

import os
import shutil

import pytest

import gridwright
from gridwright.core.grid import Cells, Evidence
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.options import DEFAULTS


def table_of(rows, *, header_rows=1, caption="", text_above="", language="", **options):
    """A table from lists of text, whose first rows are marked as its header."""
    evidence = [Evidence(header=r < header_rows) for r, row in enumerate(rows) for _ in row]
    texts = [text for row in rows for text in row]
    grid = place(Cells(texts, [len(row) for row in rows], evidence=evidence.__getitem__), Limits())
    found = FoundTable(grid, caption=caption, text_above=text_above, language=language)
    return gridwright.Table(found, DEFAULTS.updated(**options))


def read_html(markup, **options):
    return gridwright.read(markup.encode(), **options)


def shape(table):
    """Each cell's position, spans and text."""
    return [tuple(cell[:5]) for cell in table.cells]


def unavailable(reason):
    """Skip on a user's machine, and fail in CI, which installs everything."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(*names):
    """The path of the first of these programs that is installed."""
    if os.environ.get("QUICK"):
        pytest.skip("a quick run starts no other programs")
    return next(filter(None, map(shutil.which, names)), None) or unavailable(f"needs {names[0]}")

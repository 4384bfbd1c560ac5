"""Small typed tables for tests."""

from gridwright.base_table import view_of
from gridwright.core.grid import Cells, Evidence
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.options import DEFAULTS
from gridwright.table import Table
from tests.support import table_of


def labelled(cells, header="Value", **keywords):
    rows = [[f"item {chr(0x4E00 + number)}", cell] for number, cell in enumerate(cells)]
    return table_of([["Name", header], *rows], **keywords)


def typed(cells, header="Value", **keywords):
    """One column, beside a column of labels."""
    return view_of(labelled(cells, header, **keywords)).typed[1]


def shown(column):
    """Each value as Python prints it, so that 1.50 is told from 1.5."""
    return [None if value is None else str(value) for value in column.values]


def kinds(column):
    return [(finding.kind, finding.severity) for finding in column.findings]


def from_sheet(cells, header="Value", language="", **options):
    """One column of (text, stored value)."""
    texts, values = zip((header, header), *cells, strict=True)
    source = Cells(
        texts, [1] * len(texts), values=values, evidence=lambda cell: Evidence(header=cell == 0)
    )
    found = FoundTable(place(source, Limits()), language=language)
    return view_of(Table(found, DEFAULTS.updated(**options))).typed[0]

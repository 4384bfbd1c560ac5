"""Random and small tables for the writers' tests."""

from xml.etree import ElementTree

from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

import gridwright
from gridwright.core.grid import Cells, Evidence, RowGroup
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.options import DEFAULTS
from tests.readers.office.files import unzipped
from tests.support import read_html

SALES = """<table><caption>Sales</caption>
<thead><tr><th rowspan=2>Region<th rowspan=2>Shop<th colspan=2>2025<tr><th>Q3<th>Q4</thead>
<tr><td rowspan=2>North<td>Quay<td>1,200.50<td>7
<tr><td>Mill<td>-30.00<td>9<sup>1</sup>
<tr><td>South<td>Pier<td>12.25<td>40
</table>"""
STATEMENT = """<p>(in millions)</p><table>
<tr><td></td><td></td><td colspan=3><b>2025</b></td><td></td><td colspan=3><b>2024</b></td>
<tr><td>Sales<td><td>$<td>1,500<td><td><td>$<td>1,400<td>
<tr><td><td><td><td><td><td><td><td><td>
<tr><td>Costs<td><td><td>(900<td>)<td><td><td>(850<td>)
<tr><td>Total<td><td>$<td>600<td><td><td>$<td>550<td>
</table>"""
TRICKY = [
    "<script>alert(1)</script>",
    "</td></table><b>x",
    "a|b",
    "\\|",
    "*a*",
    "_a_",
    "`a`",
    "[a](b)",
    "![a](b)",
    "&amp;",
    "&#60;",
    "<!--",
    "-->",
    '"q"',
    "=1+1",
    "~~a~~",
    "%s",
    "{}",
    "日本",
    "<r>a</r>",
    "_x0041_",
]


def sales(**options):
    return read_html(SALES, **options)[0]


def statement(**options):
    return read_html(STATEMENT, **options)[0]


def table_from(cells, **options):
    return gridwright.Table(FoundTable(place(cells, Limits())), DEFAULTS.updated(**options))


_spans = st.one_of(st.just((1, 1)), st.just((1, 1)), st.tuples(*[st.integers(1, 3)] * 2))
_endings = st.one_of(st.none(), st.just(""), st.sampled_from(TRICKY), st.sampled_from(TRICKY))


@st.composite
def tables(draw, most_rows=6):
    """Any shape, ragged and overlapping too. Each text is blank or has a word of its own."""
    cell = st.tuples(_endings, _spans)
    rows = draw(st.lists(st.lists(cell, min_size=1, max_size=4), min_size=2, max_size=most_rows))
    cells = [cell for row in rows for cell in row]
    texts = [
        "" if e is None and i else f"w{i}w {e or ''}".strip() for i, (e, _) in enumerate(cells)
    ]
    head = draw(st.integers(0, 2))
    in_head = sum(map(len, rows[:head]))
    return table_from(
        Cells(
            texts,
            [len(row) for row in rows],
            {i: span for i, (_, span) in enumerate(cells) if span != (1, 1)},
            [RowGroup("head", head), RowGroup("body", len(rows) - head)],
            [Evidence(header=i < in_head) for i in range(len(cells))].__getitem__,
        )
    )


def shared_strings(workbook):
    """Decoded a run at a time, as Excel does; openpyxl decodes only some escapes."""
    items = ElementTree.fromstring(unzipped(workbook).get("xl/sharedStrings.xml", "<sst/>"))
    return ["".join(unescape(run.text or "") for run in i.iterfind(".//{*}t")) for i in items]

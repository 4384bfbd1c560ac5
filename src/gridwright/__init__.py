"""Tables out of web pages, PDFs, Office files and scans, with their shape intact."""

from gridwright.combine import combine
from gridwright.core.fields import Field
from gridwright.core.findings import Finding
from gridwright.core.grid import Cell
from gridwright.core.limits import Limits
from gridwright.errors import GridwrightError, ReviewWarning
from gridwright.interpret.records.flat import Column
from gridwright.keywords import ReadOptions, WriteSettings
from gridwright.pipeline import iter_tables, read
from gridwright.table import Document, Table
from gridwright.version import __version__
from gridwright.writers import write

__all__ = [
    "Cell",
    "Column",
    "Document",
    "Field",
    "Finding",
    "GridwrightError",
    "Limits",
    "ReadOptions",
    "ReviewWarning",
    "Table",
    "WriteSettings",
    "__version__",
    "combine",
    "iter_tables",
    "read",
    "write",
]

"""Tables to files and text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from gridwright.base_table import BaseTable
    from gridwright.keywords import WriteSettings
    from gridwright.writers.destination import Target
    from gridwright.writers.items import Item


def write(
    tables: BaseTable | Iterable[Item],
    target: Target,
    format: str | None = None,
    **settings: Unpack[WriteSettings],
) -> list[Path]:
    """Write one table or many to a file, a folder or an open stream, and return the files' paths.

    A file's ending gives the format. A folder gets one file a table, as CSV unless `format` says
    otherwise.
    """
    from gridwright.options import Settings
    from gridwright.writers.destination import export, items_of
    from gridwright.writers.warn import FindingLog, log_changes

    log = FindingLog()
    written = export(log.of(items_of(tables)), target, format, Settings().updated(**settings))
    log_changes(written.findings)
    log.warn()
    return written.paths

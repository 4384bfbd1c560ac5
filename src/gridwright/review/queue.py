"""The tables in doubt in a folder or a batch's dataset, worst first."""

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gridwright.base_table import view_of
from gridwright.batch.inputs.listing import documents_in
from gridwright.contracts import Contract, ContractColumn
from gridwright.contracts.apply import records_view
from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.keyed_records import KeyedRecords
from gridwright.contracts.stacking import Piece, stacked
from gridwright.core.content import url_scheme
from gridwright.core.extras import needs_extra
from gridwright.core.findings import Finding, doubts
from gridwright.corrections.store import CorrectionStore
from gridwright.errors import GridwrightError, NoTableError
from gridwright.options import Options
from gridwright.pipeline import read_content
from gridwright.sources.local import load
from gridwright.table import Document, Table, table_of_view


class QueueEntry(NamedTuple):
    file: int  # its place among the queue's files
    table: int | None  # None for doubts about the document itself
    title: str
    doubts: Sequence[Finding]

    @property
    def badness(self) -> tuple[bool, int, int, int]:
        errors = sum(finding.severity == "error" for finding in self.doubts)
        cells = sum(len(finding.cells) for finding in self.doubts)
        return self.table is not None, errors, len(self.doubts), cells


class ReviewQueue:
    """It reads the documents one by one in the background, and keeps only their doubts."""

    def __init__(
        self, folder: str, options: Options, keywords: Mapping[str, Any], store: CorrectionStore
    ) -> None:
        self.root, self.keywords, self._store = Path(folder).resolve(), keywords, store
        self._options = options.updated(**keywords)
        self._entries: dict[int, list[QueueEntry]] = {}
        if (self.root / "dataset.json").is_file():
            self.paths = self._from_dataset()
        else:
            self.paths = sorted(file.location for file in documents_in(str(self.root), ""))
        threading.Thread(target=self._read_all, daemon=True).start()

    @property
    def files_read(self) -> int:
        return len(self._entries)

    def entries(self) -> list[QueueEntry]:
        found = (entry for _, own in sorted(self._entries.copy().items()) for entry in own)
        return sorted(found, key=lambda entry: entry.badness, reverse=True)

    def name_of(self, file: int) -> str:
        path = Path(self.paths[file])
        return path.relative_to(self.root).as_posix() if self.root in path.parents else str(path)

    def update(self, file: int, tables: Iterable[Table], findings: Sequence[Finding]) -> None:
        self._entries[file] = _in_doubt(file, tables, findings)

    def _read_all(self) -> None:
        for file in range(len(self.paths)):
            if file not in self._entries:
                document = self._read(file)
                # The user may have opened and corrected it meanwhile.
                self._entries.setdefault(file, _in_doubt(file, document, document.findings))

    def _read(self, file: int) -> Document:
        saved = self._store.path if self._store.path.exists() else None
        try:
            content = load(self.paths[file], self._options.limits)
            return Document(read_content(content, self._options.updated(corrections=saved)))
        except GridwrightError as error:
            message = str(error).replace(self.paths[file], self.name_of(file))
            return Document([Finding("unread_file", "error", message)])

    def _from_dataset(self) -> list[str]:
        """Its files on this machine. The dataset has their doubts, unless they were corrected."""
        with needs_extra("batch", "reviewing a batch's dataset"):
            from gridwright.batch.output.dataset import findings_of, rows_of

        corrected = {file.document for file in self._store.corrected_files()}
        manifest = rows_of(self.root, "manifest")
        documents = {it["source"]: it for it in manifest if not url_scheme(it["source"])}
        places = {source: file for file, source in enumerate(sorted(documents))}
        for source, it in documents.items():
            if it["sha256"] not in corrected:
                failure = [Finding("unread_file", "error", it["error"])] if it["error"] else []
                self.update(places[source], (), [*failure, *findings_of(it)])
        for it in rows_of(self.root, "tables"):
            own = (found for found in findings_of(it) if found.kind != "incomplete_document")
            found, title = doubts(own), it["caption"] or it["heading"]
            if found and (file := places.get(it["source"], -1)) in self._entries:
                self._entries[file].append(QueueEntry(file, it["table_number"], title, found))
        return list(places)

    def combined(self) -> Table:
        """The records of all tables, under columns of the same name, and all doubts that remain."""
        pieces: list[Piece] = []
        findings: list[Finding] = []
        for file, name in enumerate(map(self.name_of, range(len(self.paths)))):
            document = self._read(file)
            pieces += (_piece(name, table) for table in document)
            for entry in _in_doubt(file, document, document.findings):
                findings += (
                    Finding(it.kind, it.severity, f"{name}: {it.message}") for it in entry.doubts
                )
        if not pieces:
            raise NoTableError("there is no table to combine")
        added = {"source": "text", "table": "integer", "page": "integer"}
        contract, records, own = stacked(Contract(()), added, pieces)
        view = records_view(contract, records, self._options, [*findings, *own])
        return table_of_view(view, source=os.fspath(self.root))


def _in_doubt(file: int, tables: Iterable[Table], findings: Sequence[Finding]) -> list[QueueEntry]:
    entries = [
        QueueEntry(file, table.number, table.caption or table.heading, doubts(table.findings))
        for table in tables
    ]
    return [it for it in (*entries, QueueEntry(file, None, "", doubts(findings))) if it.doubts]


def _piece(name: str, table: Table) -> Piece:
    data = CandidateTable(view_of(table))
    typed = {column.name: own for column, own in zip(data.body.columns, data.data, strict=True)}
    columns = tuple(ContractColumn(key, key, unit=own.unit or "") for key, own in typed.items())
    leading = [(name, table.number, page) for page in _pages(table, data)]
    return Piece(Contract(columns), KeyedRecords(typed, data.data_rows), leading)


def _pages(table: Table, data: CandidateTable) -> Iterator[int | None]:
    for row in data.data_rows:
        cell = table.cell_at(data.body.grid_rows[row], 0)
        yield (cell and cell.page) or table.page

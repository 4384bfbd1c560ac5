"""The tables in doubt in a folder or a batch's dataset, worst first."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gridwright.batch import remote
from gridwright.batch.listing import documents_in
from gridwright.combine import combine
from gridwright.core.content import Content, is_url, url_scheme
from gridwright.core.extras import needs_extra
from gridwright.core.findings import Finding, doubts
from gridwright.corrections.store import CorrectionStore, document_key
from gridwright.errors import GridwrightError, SourceError
from gridwright.options import DEFAULTS, Options
from gridwright.pipeline import read_content
from gridwright.sources.local import load
from gridwright.table import Document, Table
from gridwright.web import capture_url
from gridwright.web.capture import CaptureReader

_NO_TABLE = Finding("no_table", "doubt", "no table was found")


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
        self,
        folder: str,
        options: Options,
        keywords: Mapping[str, Any],
        store: CorrectionStore,
        *,
        allow_urls: bool = False,
    ) -> None:
        self.root, self.keywords, self._store = Path(folder).resolve(), keywords, store
        self._options, self._allow_urls = options.updated(**keywords), allow_urls
        self._entries: dict[int, list[QueueEntry]] = {}
        self._folder = str(folder)
        self._digests: dict[str, str] = {}  # of a dataset's documents, by source
        if (self.root / "dataset.json").is_file():
            self.paths = self._from_dataset()
        else:
            self.paths = sorted(file.location for file in documents_in(str(self.root), ""))
        self._shared_folder = _shared_folder(self.paths)
        threading.Thread(target=self._read_all, daemon=True).start()

    @property
    def files_read(self) -> int:
        return len(self._entries)

    def entries(self) -> list[QueueEntry]:
        found = (entry for _, own in sorted(self._entries.copy().items()) for entry in own)
        return sorted(found, key=lambda entry: entry.badness, reverse=True)

    def name_of(self, file: int) -> str:
        """Without the folders that all have in common."""
        return self.paths[file].removeprefix(self._shared_folder)

    def update(
        self, file: int, tables: Iterable[Table], findings: Sequence[Finding], *, had_tables: bool
    ) -> None:
        self._entries[file] = _in_doubt(file, tables, findings, had_tables)

    def _read_all(self) -> None:
        for file in range(len(self.paths)):
            if file not in self._entries:
                document = self._read(file, self._corrected_options())
                had_tables = bool(document) or self._had_tables(file)
                entries = _in_doubt(file, document, document.findings, had_tables)
                # The user may have opened and corrected it meanwhile.
                self._entries.setdefault(file, entries)

    def _had_tables(self, file: int) -> bool:
        """Of a document that has none, since the user may have dropped them all."""
        corrected = {each.document for each in self._store.corrected_files()}
        with suppress(GridwrightError):
            if corrected and document_key(self.content(file)) in corrected:
                return bool(self._read(file, self._options))
        return False

    def content(self, file: int) -> Content:
        self._check_may_fetch(source := self.paths[file])
        if is_url(source):
            return capture_url(source, CaptureReader(read_content, self._options)).pages[0]
        return (remote.load if url_scheme(source) else load)(source, self._options.limits)

    def _check_may_fetch(self, source: str) -> None:
        if url_scheme(source) and not self._allow_urls:
            raise SourceError(f"{source} is fetched again only if you give serve --allow-urls")

    def _corrected_options(self) -> Options:
        path = self._store.path
        return self._options.updated(corrections=path if path.exists() else None)

    def _corrected_sources(self) -> set[str]:
        corrected = {file.document for file in self._store.corrected_files()}
        return {source for source, digest in self._digests.items() if digest in corrected}

    def _read(self, file: int, options: Options) -> Document:
        try:
            return Document(read_content(self.content(file), options.updated(with_fields=True)))
        except GridwrightError as error:
            message = str(error).replace(self.paths[file], self.name_of(file))
            return Document([Finding("unread_file", "error", message)])

    def _from_dataset(self) -> list[str]:
        """Its documents. The dataset has their doubts, unless they were corrected."""
        with needs_extra("batch", "reviewing a batch's dataset"):
            from gridwright.batch.output.dataset import findings_of, rows_of

        documents = {it["source"]: it for it in rows_of(self.root, "manifest")}
        self._digests = {source: it["sha256"] for source, it in documents.items()}
        corrected = self._corrected_sources()
        places = {source: file for file, source in enumerate(sorted(documents))}
        for source, it in documents.items():
            if source not in corrected:
                failure = [Finding("unread_file", "error", it["error"])] if it["error"] else []
                findings = [*failure, *findings_of(it)]
                self.update(places[source], (), findings, had_tables=bool(it["tables"]))
        for it in rows_of(self.root, "tables"):
            own = (found for found in findings_of(it) if found.kind != "incomplete_document")
            found, title = doubts(own), it["caption"] or it["heading"]
            if found and (file := places.get(it["source"], -1)) in self._entries:
                self._entries[file].append(QueueEntry(file, it["table_number"], title, found))
        return list(places)

    def combined(self, **asked: Any) -> Table:
        """As `gridwright combine --corrected` gives it."""
        # A dataset's values were not read under the server's options.
        is_read_again = self._digests and self._options != DEFAULTS
        for source in self.paths if is_read_again else self._corrected_sources():
            self._check_may_fetch(source)
        given = self._corrected_options().changed()
        return combine(self.paths if is_read_again else self._folder, **given | asked)


def _shared_folder(sources: Iterable[str]) -> str:
    try:
        folders = (os.path.dirname(source) for source in sources if not url_scheme(source))
        return os.path.join(os.path.commonpath(list(folders)), "")
    except ValueError:  # there are no files, or they are on several drives
        return ""


def _in_doubt(
    file: int, tables: Iterable[Table], findings: Sequence[Finding], had_tables: bool
) -> list[QueueEntry]:
    entries = [
        QueueEntry(file, table.number, table.caption or table.heading, doubts(table.findings))
        for table in tables
    ]
    own = doubts(findings) or ([] if had_tables else [_NO_TABLE])
    return [it for it in (*entries, QueueEntry(file, None, "", own)) if it.doubts]

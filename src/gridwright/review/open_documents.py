"""The documents that are open for review. They outlast the server, as their corrections do."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from gridwright.core.content import Content
from gridwright.core.fields import Field
from gridwright.core.findings import Finding
from gridwright.corrections.history import History
from gridwright.corrections.steps import Corrections
from gridwright.corrections.store import CorrectionStore, OpenFile, document_key
from gridwright.errors import GridwrightError, NoTableError, OptionError
from gridwright.options import Options
from gridwright.pipeline import read_content
from gridwright.review.queue import ReviewQueue
from gridwright.table import Document, Result, Table
from gridwright.templates.frames import page_count

PREVIEW = 0  # the number of one page of a table, while the rest is being read
_WORTH_A_PREVIEW = 10  # pages that are still to be read
_MOST_IN_MEMORY = 20
_LONGEST_WAIT = 0.4  # seconds, after which there is progress to show


class UnknownError(GridwrightError):
    """There is no such document, table or store."""


class _Closed(Exception):
    """Stops the reading of a document that is no longer open."""


class OpenDocument:
    """It is read in the background. Its tables come one by one, unless it has saved corrections."""

    def __init__(
        self, file: OpenFile, content: Content, options: Options, store: CorrectionStore
    ) -> None:
        self.file, self.content, self.given_options = file, content, options
        self.corrections = Corrections(content, options, store)
        self.options = self.corrections.options
        self.findings: list[Finding] = []
        self.preview: History | None = None
        self.pages_read = 0
        self.error: GridwrightError | None = None
        self.is_read = self.is_closed = False
        self._is_replaying = self.corrections.has_steps
        self._news = threading.Condition()
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def tables(self) -> list[History]:
        return [] if self._is_replaying else self.corrections.tables

    def wait_for_more_than(self, count: int) -> None:
        with self._news:
            if not self.is_read and len(self.tables) <= count:
                self._news.wait(_LONGEST_WAIT)

    def table(self, number: int) -> History:
        if number == PREVIEW and self.preview:
            return self.preview
        with self._news:  # a page that outlasted the server asks before the table is read again
            self._news.wait_for(lambda: self.is_read or self._numbered(number))
        if history := self._numbered(number):
            return history
        raise UnknownError(f"the document has no table {number}")

    def _numbered(self, number: int) -> History | None:
        return next((history for history in self.tables if history.table.number == number), None)

    def check_is_read(self) -> None:
        if not self.is_read:
            raise GridwrightError("the document is still being read; try again when it is done")

    def _read(self) -> None:
        self.error = GridwrightError("reading stopped at a fault; the server's terminal shows it")
        try:
            options = replace(self.options, progress=self._progress, with_fields=True)
            if self._is_replaying:  # its steps may be of any table
                options = options.for_all_tables()
            fields: list[Field] = []
            tables = self._tables_among(read_content(self.content, options), fields)
            if self._is_replaying:
                self.corrections.replay(tables)
                self.findings += self.corrections.findings
            for table in tables:
                self._add(table)
            self.corrections.take_fields(fields)
            self.error, self._is_replaying = None, False
        except _Closed:
            pass
        except GridwrightError as error:
            self.error = error
        finally:
            with self._news:
                self.is_read = True
                self._news.notify_all()

    def _tables_among(self, items: Iterable[Result], fields: list[Field]) -> Iterator[Table]:
        for item in items:
            if isinstance(item, Table):
                yield item
            elif isinstance(item, Finding):
                self.findings.append(item)
            elif isinstance(item, Field):
                fields.append(item)

    def _add(self, table: Table) -> None:
        with self._news:
            self.corrections.add(table)
            self._news.notify_all()

    def _progress(self, done: int, total: int) -> None:
        if self.is_closed:
            raise _Closed
        self.pages_read = done
        is_due = done > 1 and done.bit_count() == 1 and total - done > _WORTH_A_PREVIEW
        if is_due and not (self.tables or self.preview):
            self._read_preview(done - 2)

    def _read_preview(self, passed: int) -> None:
        """A table that runs over many pages comes only at its end, so one of them is read apart."""
        pages = filter(self.options.wants_page, range(1, self.file.page_count + 1))
        alone = self.options.updated(pages=next(islice(pages, passed, None)))
        for table in Document(read_content(self.content, alone))[:1]:
            table.number = PREVIEW
            with self._news:
                self.preview = History(self.content, table)
                self._news.notify_all()


class OpenDocuments:
    """All are in the store but for the queue's. Those used last are in memory too."""

    def __init__(self, store: CorrectionStore, options: Options) -> None:
        self.store, self.options = store, options
        self.queue: ReviewQueue | None = None
        self._queued: dict[str, set[int]] = {}  # by document, its places in the queue
        self._loaded: OrderedDict[str, OpenDocument] = OrderedDict()
        self._lock = threading.RLock()

    def open(self, content: Content, keywords: Mapping[str, Any]) -> OpenDocument:
        document = self._load(content, keywords)
        self.store.keep_open(document.file, content.data)
        return document

    def open_queued(self, file: int, password: str = "") -> OpenDocument:
        assert self.queue
        content = self.queue.content(file)
        document = self._load(content, {**self.queue.keywords, **_password(password)})
        self._queued.setdefault(document.file.document, set()).add(file)
        return document

    def _load(
        self, content: Content, keywords: Mapping[str, Any], shown: int | None = None
    ) -> OpenDocument:
        key, options = document_key(content), self.options.updated(**keywords)
        with self._lock:
            old = self._loaded.get(key)
            if old and (old.content.name, old.given_options) == (content.name, options):
                return old
            kept = {name: value for name, value in keywords.items() if name != "password"}
            pages = page_count(content, options)
            file = OpenFile(key, content.name, content.content_type, pages, kept, shown)
            self._unload(key)
            self._loaded[key] = document = OpenDocument(file, content, options, self.store)
            for spare in list(self._loaded)[:-_MOST_IN_MEMORY]:
                self._unload(spare)
        return document

    def _unload(self, key: str) -> None:
        with self._lock:
            if document := self._loaded.pop(key, None):
                document.is_closed = True

    def document(self, key: str, password: str = "") -> OpenDocument:
        with self._lock:
            if key in self._loaded:
                self._loaded.move_to_end(key)
                return self._loaded[key]
            for file in self.store.open_files():
                if file.document == key:
                    keywords = {**file.keywords, **_password(password)}
                    return self._load(self.store.content(file), keywords, file.shown)
            if key in self._queued:
                return self.open_queued(min(self._queued[key]), password)
        raise UnknownError("that document is no longer open")

    def note_shown(self, document: OpenDocument, table: int) -> None:
        if table != PREVIEW:
            document.file = document.file._replace(shown=table)
            self.store.note_shown(document.file.document, table)

    @contextmanager
    def correcting(self, document: OpenDocument) -> Iterator[Corrections]:
        try:
            yield document.corrections
        except (OptionError, NoTableError):
            raise
        except BaseException:  # it is read again, so that nothing is shown that was not saved
            self._unload(document.file.document)
            raise
        self.update_queue(document)

    def update_queue(self, document: OpenDocument) -> None:
        if self.queue and document.is_read and not document.error:
            kept, had_tables = document.corrections.kept_tables(), bool(document.tables)
            for file in self._queued.get(document.file.document, ()):
                self.queue.update(file, kept, document.findings, had_tables=had_tables)

    def close(self, key: str) -> None:
        self._unload(key)
        self._queued.pop(key, None)
        self.store.close(key)

    def delete_corrections(self, key: str) -> None:
        self.store.delete_corrections(key)
        self._unload(key)


def _password(given: str) -> dict[str, str]:
    return {"password": given} if given else {}

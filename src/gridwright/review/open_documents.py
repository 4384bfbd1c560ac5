"""The documents that are open for review. Each is read in the background, and held in memory."""

import secrets
import threading
from collections import OrderedDict
from dataclasses import replace
from itertools import islice

from gridwright.core.content import Content
from gridwright.core.findings import Finding
from gridwright.errors import GridwrightError
from gridwright.options import Options
from gridwright.pipeline import read_content
from gridwright.review.corrections.history import History
from gridwright.table import Document, Table
from gridwright.templates.frames import TableFrame, page_count

PREVIEW = 0  # the number of one page of a table, while the rest is being read
_WORTH_A_PREVIEW = 10  # pages that are still to be read
_MOST_OPEN = 20
_LONGEST_WAIT = 0.4  # seconds, after which there is progress to show


class UnknownError(GridwrightError):
    """There is no such document, table or store."""


class _Closed(Exception):
    """Stops the reading of a document that is no longer open."""


class OpenDocument:
    def __init__(self, content: Content, options: Options) -> None:
        self.id = secrets.token_hex(8)
        self.content, self.options = content, options
        self.page_count = page_count(content, options)
        self.tables: list[History] = []
        self.findings: list[Finding] = []
        self.preview: History | None = None
        self.pages_read = 0
        self.error: GridwrightError | None = None
        self.is_read = self.is_closed = False
        self._news = threading.Condition()
        threading.Thread(target=self._read, daemon=True).start()

    def wait_for_more_than(self, count: int) -> None:
        with self._news:
            if not self.is_read and len(self.tables) <= count:
                self._news.wait(_LONGEST_WAIT)

    def table(self, number: int) -> History:
        if number == PREVIEW and self.preview:
            return self.preview
        for history in self.tables:
            if history.table.number == number:
                return history
        raise UnknownError(f"the document has no table {number}")

    def add_drawn(self, frame: TableFrame) -> History:
        self.check_is_read()
        number = max((history.table.number for history in self.tables), default=0) + 1
        self.tables.append(History.of_frame(self.content, frame, self.options, number))
        return self.tables[-1]

    def check_is_read(self) -> None:
        if not self.is_read:
            raise GridwrightError("the document is still being read; try again when it is done")

    def _read(self) -> None:
        self.error = GridwrightError("reading stopped at a fault; the server's terminal shows it")
        try:
            for item in read_content(self.content, replace(self.options, progress=self._progress)):
                if isinstance(item, Table):
                    self._add(item)
                elif isinstance(item, Finding):
                    self.findings.append(item)
            self.error = None
        except _Closed:
            pass
        except GridwrightError as error:
            self.error = error
        finally:
            with self._news:
                self.is_read = True
                self._news.notify_all()

    def _add(self, table: Table) -> None:
        history = History(self.content, table)
        with self._news:
            self.tables.append(history)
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
        pages = filter(self.options.wants_page, range(1, self.page_count + 1))
        alone = self.options.updated(pages=next(islice(pages, passed, None)))
        for table in Document(read_content(self.content, alone))[:1]:
            table.number = PREVIEW
            with self._news:
                self.preview = History(self.content, table)
                self._news.notify_all()


class OpenDocuments:
    def __init__(self) -> None:
        self._open: OrderedDict[str, OpenDocument] = OrderedDict()
        self._lock = threading.Lock()

    def open(self, content: Content, options: Options) -> OpenDocument:
        document = OpenDocument(content, options)
        with self._lock:
            # Corrections exist nowhere else, so a document that has any stays until it is closed.
            spare = [old for old in self._open.values() if not _is_corrected(old)]
            for old in spare[: max(len(spare) + 1 - _MOST_OPEN, 0)]:
                self._open.pop(old.id).is_closed = True
            self._open[document.id] = document
        return document

    def recent(self) -> list[OpenDocument]:
        """The one that was used last comes first."""
        with self._lock:
            return list(reversed(self._open.values()))

    def document(self, key: str) -> OpenDocument:
        with self._lock:
            if key not in self._open:
                raise UnknownError("that document is no longer open")
            self._open.move_to_end(key)
            return self._open[key]

    def close(self, key: str) -> None:
        self.document(key).is_closed = True
        with self._lock:
            self._open.pop(key, None)


def _is_corrected(document: OpenDocument) -> bool:
    return any(history.can_undo for history in document.tables)

"""An input file, its entry in the manifest, and the summary of a run."""

from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Literal, NamedTuple

from gridwright.core.content import is_url
from gridwright.core.findings import Finding, unread_parts
from gridwright.sources.local import name_of
from gridwright.sources.urls import unsigned


class InputFile(NamedTuple):
    """A document that is still to be read."""

    location: str  # an absolute path, or a URL that may hold credentials
    stamp: str | None = None  # changes whenever the content does, where the storage can tell
    known_hash: str | None = None  # of the content whose tables the dataset already has
    had_tables: bool = False  # in an earlier run

    @property
    def document_id(self) -> str:
        place = unsigned(self.location) if is_url(self.location) else self.location
        return sha256(place.encode("utf-8", "surrogatepass")).hexdigest()[:20]

    @property
    def source(self) -> str:
        return name_of(self.location)


class Entry(NamedTuple):
    """A document's row in the manifest."""

    document_id: str
    source: str
    status: Literal["done", "failed"]
    sha256: str | None
    size: int | None
    seconds: float
    finished: datetime
    options_hash: str
    stamp: str | None
    version: str
    error_kind: str | None = None
    error: str | None = None
    tables: int = 0
    pages: int | None = None
    needs_review: bool = False
    findings: tuple[Finding, ...] = ()  # those that belong to no single table

    @property
    def is_partial(self) -> bool:
        return bool(unread_parts(self.findings))


@dataclass
class Summary:
    """How far a run has come. Tables and pages are those that it read itself."""

    done: int = 0
    skipped: int = 0
    failed: int = 0
    tables: int = 0
    pages: int = 0
    needing_review: int = 0
    seconds: float = 0.0
    partial: int = 0  # documents of which a part could not be read

    @property
    def documents(self) -> int:
        return self.done + self.skipped + self.failed

    @property
    def rate(self) -> float:
        """Documents a second, without those that were skipped."""
        return (self.done + self.failed) / self.seconds if self.seconds else 0.0

    def count(self, entry: Entry) -> None:
        self.done += entry.status == "done"
        self.failed += entry.status == "failed"
        self.tables += entry.tables
        self.pages += entry.pages or 0
        self.needing_review += entry.needs_review
        self.partial += entry.is_partial

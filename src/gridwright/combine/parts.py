"""What is kept of a document once it is read: each table's records as text, and its doubts."""

import marshal
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from gridwright.combine.schema import Schema
from gridwright.contracts.matching import Profile
from gridwright.core.findings import Finding
from gridwright.options import LIST_KINDS

Header = tuple[tuple[tuple[str, ...], str], ...]  # each column's path and type

ZONED = "zoned"  # in the place of a unit, since moments with and without a zone do not mix


class ColumnTexts(NamedTuple):
    """One column of one table."""

    type: str
    unit: str
    plain: Sequence[str]  # each value as `plain` writes it, whatever the source's conventions
    shown: Sequence[str] = ()  # as printed, unless that is the same
    misfits: Mapping[int, str] = {}
    row_units: Mapping[int, str] = {}

    def packed(self) -> bytes:
        return marshal.dumps(tuple[Any, ...](self))

    @classmethod
    def unpacked(cls, data: bytes) -> "ColumnTexts":
        return cls(*marshal.loads(data))


class PartColumn(NamedTuple):
    path: tuple[str, ...] = ()
    type: str = "text"
    unit: str = ""
    is_uneven: bool = False  # it has misfits or rows in units of their own
    sample: frozenset[str] = frozenset()
    place: int = 0  # of its texts, in its reading's data


class Doubt(NamedTuple):
    finding: Finding
    cells: Sequence[tuple[int, int | None]]  # record and column; none where it is of all
    column: int | None = None  # for a doubt about a scale


class Part(NamedTuple):
    """The records of one table."""

    number: int
    member: str
    title: str
    sections: Sequence[str]  # two at most, which show whether they differ
    height: int
    rows_left_out: int
    columns: Sequence[PartColumn]
    added: Mapping[str, PartColumn]  # the page, the title, the section and the fields, by name
    doubts: Sequence[Doubt]
    scale_doubts: Sequence[Doubt]  # which count only if its scales are multiplied out
    left_out: Sequence[Finding]  # about rows that are no records here
    digest: str  # of its values, in any order of columns

    @property
    def header(self) -> Header:
        return tuple((column.path, column.type) for column in self.columns)

    @property
    def profiles(self) -> list[Profile]:
        return [Profile(column.path, column.type, column.sample) for column in self.columns]


class Reading(NamedTuple):
    parts: Sequence[Part] = ()
    findings: Sequence[Finding] = ()  # the document's own
    data: Sequence[bytes] = ()  # packed `ColumnTexts`
    types_used: Collection[str | int] = ()
    source: str = ""
    sha256: str | None = None
    error: str | None = None
    is_own_result: bool = False  # the output of an earlier run, among the inputs


class Wanted(NamedTuple):
    """What a run wants of each document."""

    schema: Schema | None
    fields: Sequence[str]
    names_fields: bool  # or else they are those of the kind
    types: Mapping[Any, str]  # the user's, for the tables that have those columns
    data_only: bool
    role_column: bool
    kind: str | None

    @property
    def needs_fields(self) -> bool:
        """Line items and transactions are checked against them."""
        return bool(self.fields) or self.kind in LIST_KINDS

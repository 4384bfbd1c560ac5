"""The ZIP archive of XML parts that Office and OpenDocument files are."""

import io
import posixpath
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import unquote

from lxml import etree

from gridwright.core.limits import Limits
from gridwright.errors import FormatError, GridwrightError, PasswordError

Element = Any  # lxml's, whose stubs make every attribute a union with bytes
Links = Mapping[str, str]  # the addresses outside the file that a part names, by their ids

# What the libraries, and numbers and references that make no sense, raise on a damaged file.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, etree.LxmlError, struct.error, EOFError, OSError),
    *(NotImplementedError, RecursionError, ValueError, LookupError, OverflowError),
)
_ENTITIES = "the file declares XML entities, which no Office program writes; it is not read"
RATIO_FROM = 10_000_000  # bytes; small parts may well be very regular


class Relation(NamedTuple):
    kind: str  # the last word of its type, which Strict and Transitional files share
    target: str  # a part's name, or an address outside the file, which is never opened
    is_external: bool


class Package:
    def __init__(self, data: bytes, limits: Limits) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._limits = limits
        entries = self._archive.infolist()
        limits.check("archive_entries", len(entries))
        limits.check("archive_bytes", sum(entry.file_size for entry in entries))
        self._entries = {_key(entry.filename): entry for entry in entries}
        self._relations: dict[str, dict[str, Relation]] = {}
        self._expanded = 0

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._entries

    def read(self, name: str) -> bytes:
        entry = self._entry(name)
        with self._archive.open(entry) as part:
            return part.read(entry.file_size + 1)  # never more than the size that was checked

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name))

    def relations(self, name: str = "") -> dict[str, Relation]:
        if name not in self._relations:
            folder, file = posixpath.split(name)
            listing = posixpath.join(folder, "_rels", f"{file}.rels")
            entries = self.xml(listing) if listing in self else ()
            self._relations[name] = {entry.get("Id"): _relation(entry, folder) for entry in entries}
        return self._relations[name]

    def related(self, name: str, kind: str) -> list[str]:
        """The parts of one kind that a part refers to."""
        return [
            relation.target
            for relation in self.relations(name).values()
            if relation.kind == kind and not relation.is_external and relation.target in self
        ]

    def links(self, name: str) -> Links:
        return {key: it.target for key, it in self.relations(name).items() if it.is_external}

    def _entry(self, name: str) -> zipfile.ZipInfo:
        if (entry := self._entries.get(_key(name))) is None:
            raise FormatError(f"the file is damaged: its part {name!r} is missing; get a new copy")
        if entry.flag_bits & 1:
            raise PasswordError("the archive is password-protected; unpack it first")
        if entry.file_size > RATIO_FROM:
            self._limits.check("archive_ratio", entry.file_size / max(entry.compress_size, 1))
        self._expanded += entry.file_size  # many sheets or slides may name the same part
        self._limits.check("archive_bytes", self._expanded)
        return entry


@contextmanager
def refusing_damage(name: str, *others: type[Exception]) -> Iterator[None]:
    kinds = DAMAGE + others
    try:
        yield
    except GridwrightError:
        raise
    except kinds as error:
        raise FormatError(_complaint(name or "the input", error)) from error


def _complaint(name: str, error: Exception) -> str:
    cause = " ".join(str(error).split())[:80] or type(error).__name__
    if "entity amplification" in cause:
        return _ENTITIES
    if "Excessive depth" in cause:
        return f"{name} nests its elements more than 256 deep, which is more than is read"
    return f"{name} is truncated or damaged ({cause}); get a new copy, or repair it in its program"


def parse_xml(data: bytes) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False
    )
    root: Element = etree.fromstring(data.lstrip(b" \r\n"), parser)
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise FormatError(_ENTITIES)
    return root


def may_hold(data: bytes, *words: bytes) -> bool:
    """Whether a part is worth parsing. In UTF-16, or where it is empty, that cannot be told."""
    return not data or b"\0" in data[:4] or any(word in data for word in words)


def _key(name: str) -> str:
    return unquote(name).replace("\\", "/").lstrip("/").lower()


def _relation(entry: Element, folder: str) -> Relation:
    target, is_external = entry.get("Target", ""), entry.get("TargetMode") == "External"
    if not is_external:
        target = target.replace("\\", "/")
        target = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
    return Relation(entry.get("Type", "").rpartition("/")[2], target, is_external)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def relation_id(element: Element) -> str:
    """The r:id attribute, in either edition's namespace."""
    return next((str(value) for name, value in element.items() if name.endswith("}id")), "")


def link_targets(hyperlinks: Iterable[Element], links: Links) -> tuple[str, ...]:
    return tuple(links[key] for key in map(relation_id, hyperlinks) if key in links)


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def parse_count(value: str | None, default: int = 1) -> int:
    """An attribute that holds a span or a number of repeats."""
    return max(int(value[:18]), default) if value and value.isdecimal() else default

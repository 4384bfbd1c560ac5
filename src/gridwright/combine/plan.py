"""Which tables are stacked, and which of their columns meet."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from math import sqrt
from typing import NamedTuple

from gridwright.combine.parts import Header, Part
from gridwright.combine.schema import Schema
from gridwright.combine.spool import Spool
from gridwright.contracts.contract import ANY, Contract, ContractColumn, family
from gridwright.contracts.labels import bare_identity, identity, key_of, label_of, unused
from gridwright.contracts.matching import Match, Profile, Sources, match

_SEEDS, _JUDGES = 10, 200  # of the weightiest headers, so many are tried and so many weighed


class Proposal(NamedTuple):
    """A heading that may mean one of the columns."""

    label: str
    column: str
    reason: str


class Plan:
    """`contract` has the columns as they would be with every proposal accepted."""

    def __init__(
        self, spool: Spool, schema: Schema | None, *, accept: bool, separator: str
    ) -> None:
        self.has_schema, self.accept, self.separator = schema is not None, accept, separator
        self.profiles, weights = _headers(spool)
        self.samples: dict[str, frozenset[str]] = {}
        self.members = list(self.profiles) if schema else self._alike(weights)
        self.contract = schema.contract if schema else Contract(())
        self.is_built_in = bool(schema and schema.is_built_in)
        for header in self.members:
            self._learn(self.profiles[header])
        self.matches = {
            it: match(self.contract, self.profiles[it], self.samples) for it in self.members
        }
        if self.is_built_in:  # its kind's own words have had their say
            self.matches = {it: Match(own.known, {}, {}) for it, own in self.matches.items()}
        self.apart: dict[tuple[str, str], ContractColumn] = {}  # by the key that each resembles

    def _alike(self, weights: Counter[Header]) -> list[Header]:
        """The largest family of headers. Many documents count for more than one long table."""
        judges = [header for header, _ in weights.most_common(_JUDGES)]
        families: dict[Header, int] = {}
        for seed in judges[:_SEEDS]:
            if weights.total() not in families.values():  # none can do better than take all
                families[seed] = sum(map(weights.__getitem__, self._like(seed, judges)))
        return self._like(max(families, key=families.__getitem__), self.profiles) if judges else []

    def _like(self, seed: Header, headers: Iterable[Header]) -> list[Header]:
        own = self.profiles[seed]
        contract = Contract(
            tuple(ContractColumn(str(n), "", it.path, type=it.type) for n, it in enumerate(own))
        )
        samples = {str(number): profile.sample for number, profile in enumerate(own)}
        return [
            header
            for header in headers
            if header == seed
            or _are_alike(seed, header, match(contract, self.profiles[header], samples).sources)
        ]

    def _learn(self, profiles: Sequence[Profile]) -> None:
        """Take a header's words as samples, and without a schema its new columns."""
        found = match(self.contract, profiles, self.samples)
        for key, number in found.known.items():
            self.samples[key] = self.samples.get(key) or profiles[number].sample
        for number, profile in enumerate(() if self.has_schema else profiles):
            if number not in found.sources.values():
                column = self._new_column(profile, number, self.contract.columns)
                self.contract = self.contract._replace(columns=(*self.contract.columns, column))
                self.samples[column.key] = profile.sample

    def _new_column(
        self, profile: Profile, number: int, others: Collection[ContractColumn]
    ) -> ContractColumn:
        unnamed = f"column_{number + 1}"
        key = unused(key_of(profile.path) or unnamed, (other.key for other in others))
        name = unused(self.separator.join(profile.path) or unnamed, (it.name for it in others))
        return ContractColumn(key, name, profile.path, type=profile.type)

    def fitting(self, parts: Sequence[Part]) -> list[Part]:
        """Those of a document's tables that have most of the columns."""
        if self.is_built_in or not self.has_schema:
            return [part for part in parts if part.header in self.matches]
        required = {it.key for it in self.contract.columns if not it.optional}
        required = required or {it.key for it in self.contract.columns}
        others = set(map(identity, self.contract.lookalikes)) - {identity(self.contract.title)}
        return [
            part
            for part in parts
            if 2 * len(required.intersection(self.matches[part.header].sources)) > len(required)
            and identity(part.title) not in others
        ]

    def chosen(self, fitting: Sequence[Part]) -> list[Part]:
        """With a schema: the table that fits best, and those of its document that are like it."""
        if self.is_built_in or not self.has_schema:
            return list(fitting)
        usable = [part for part in fitting if self.accept or self.matches[part.header].known]
        if not usable[1:]:
            return usable
        best = max(usable, key=lambda it: (len(self.matches[it.header].sources), it.height))
        like = set(self._like(best.header, {part.header for part in usable}))
        keys = self.matches[best.header].sources.keys()
        return [it for it in usable if it.header in like or self._is_only(it.header, keys)]

    def _is_only(self, header: Header, keys: Collection[str]) -> bool:
        return len(header) == len(keys) and self.matches[header].sources.keys() == keys

    def sources(self, header: Header) -> Sources:
        """Without a schema, a column whose proposal is not accepted stands by itself."""
        found = self.matches[header]
        if self.accept or self.has_schema:
            return found.sources if self.accept else found.known
        sources = dict(found.known)
        for key, number in found.proposed.items():
            own = key, bare_identity(label_of(header[number][0]))
            if own not in self.apart:
                others = [*self.contract.columns, *self.apart.values()]
                self.apart[own] = self._new_column(self.profiles[header][number], number, others)
            sources[self.apart[own].key] = number
        return sources

    @property
    def columns(self) -> list[ContractColumn]:
        """Those of the result. One that stands by itself follows the one that it resembles."""
        return [
            each
            for column in self.contract.columns
            for each in (column, *(it for (key, _), it in self.apart.items() if key == column.key))
        ]

    def proposals(self, header: Header) -> list[Proposal]:
        found: Match = self.matches[header]
        return [
            Proposal(
                label_of(header[number][0]) or f"column_{number + 1}",
                self.contract.column(key).name,
                found.reasons[key],
            )
            for key, number in found.proposed.items()
        ]


def _headers(spool: Spool) -> tuple[dict[Header, list[Profile]], Counter[Header]]:
    """Each header in the order in which they come, and its weight."""
    profiles: dict[Header, list[Profile]] = {}
    weights: Counter[Header] = Counter()
    for _, reading in spool.readings():
        for part in reading.parts:
            if part.header not in profiles:
                profiles[part.header] = part.profiles
            weights[part.header] += round(10 * sqrt(part.height * len(part.header)))
    return profiles, weights


def _are_alike(seed: Header, header: Header, sources: Sources) -> bool:
    """More than half of the narrower one's columns meet, and half of the wider one's."""
    pairs = [(seed[int(key)], header[number]) for key, number in sources.items()]
    met = sum(
        bool(path) or ANY in (kind, other) or family(kind) == family(other)
        for (path, kind), (_, other) in pairs
    )
    narrow, wide = sorted((len(seed), len(header)))
    if not any(path for path, _ in (*seed, *header)):  # there are only the types to go by
        return met == wide
    return 2 * met > narrow and 2 * met >= wide

"""Which column of a table is which of a contract's: by its label, or else as a proposal."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from gridwright.contracts.contract import ANY, Contract, ContractColumn, family
from gridwright.contracts.labels import bare_identity, identity, label_of, without_unit
from gridwright.text.field_names import folded
from gridwright.text.synonyms import synonym_of

Paths = Sequence[tuple[str, ...]]
Sources = dict[str, int]  # by key, the number of the table's column

_SHARED_VALUES = 3  # the fewest that show two columns of text to be one
_SHORTEST_TYPO = 6  # letters; in a shorter word, one letter more makes another word


class Profile(NamedTuple):
    """What is known of a column without its rows."""

    path: tuple[str, ...]
    type: str = ANY
    sample: frozenset[str] = frozenset()  # some of its values, if they are words


class Match(NamedTuple):
    known: Sources
    proposed: Sources
    reasons: dict[str, str]  # by key, for each proposal

    @property
    def sources(self) -> Sources:
        return self.known | self.proposed


def by_label(contract: Contract, paths: Paths) -> Sources:
    """The columns that have the contract's path or one of its aliases. Equal ones go in order."""
    return _assigned(contract.columns, dict(enumerate(paths)), identity)


def _assigned(
    columns: Sequence[ContractColumn], paths: dict[int, tuple[str, ...]], key: Callable[[str], str]
) -> Sources:
    free = defaultdict(list)
    for number, path in paths.items():
        free[key(label_of(path))].append(number)
    sources = {}
    for column in columns:
        labels = map(key, (label_of(column.path), *column.aliases))
        if numbers := next(filter(None, map(free.get, labels)), None):
            sources[column.key] = numbers.pop(0)
    return sources


def known(contract: Contract, paths: Paths) -> Sources:
    """For documents of many hands: by label, and then without units and punctuation."""
    sources = by_label(contract, paths)
    free = {number: path for number, path in enumerate(paths) if number not in sources.values()}
    others = [column for column in contract.columns if column.key not in sources]
    return sources | _assigned(others, free, bare_identity)


def match(
    contract: Contract, profiles: Sequence[Profile], samples: dict[str, frozenset[str]]
) -> Match:
    """`samples` are some values of the contract's columns, by key."""
    found = Match(known(contract, [profile.path for profile in profiles]), {}, {})
    free = set(range(len(profiles))).difference(found.known.values())
    is_bare = len(profiles) == len(contract.columns) and not any(it.path for it in profiles)
    likenesses = [
        (*likeness, -abs(number - place), column.key, number)
        for place, column in enumerate(contract.columns)
        if column.key not in found.known
        for number in free
        if _may_hold(column.type, profiles[number].type)
        and (
            likeness := (0, "it has no heading, and stands in the same place")
            if is_bare and number == place
            else _likeness(column, samples.get(column.key, frozenset()), profiles[number])
        )
    ]
    for _, reason, _, key, number in sorted(likenesses, reverse=True):
        if key not in found.proposed and number not in found.proposed.values():
            found.proposed[key], found.reasons[key] = number, reason
    return found


def _may_hold(kind: str, other: str) -> bool:
    return ANY in (kind, other) or family(kind) == family(other)


def _likeness(
    column: ContractColumn, sample: frozenset[str], profile: Profile
) -> tuple[int, str] | None:
    """How much a column resembles the contract's, and why."""
    label = label_of(profile.path)
    if by_name := max(_name_likeness(own, label) for own in (column.label, *column.aliases)):
        reason = "a heading that means the same" if by_name > 2 else "a similar heading"
        return by_name, f"it has {reason}, and the same type of values"
    shared = len(sample & profile.sample)
    if shared >= _SHARED_VALUES and 2 * shared >= min(len(sample), len(profile.sample)):
        return 1, "it has the same values"
    return None


@lru_cache(maxsize=4096)
def _name_likeness(one: str, other: str) -> int:
    """3 for the same words, as synonyms or cut short; 2 if one heading only has more words."""
    fewer, more = sorted((_words(one), _words(other)), key=len)
    if not fewer or re.findall(r"\d+", one) != re.findall(r"\d+", other):  # 2025 is not 2026
        return 0
    meanings = synonym_of(" ".join(fewer)), synonym_of(" ".join(more))
    if all(meanings):
        return 3 * (meanings[0] == meanings[1])
    if not all(any(_is_same_word(word, each) for each in more) for word in fewer):
        return 0
    return 3 if len(fewer) == len(more) else 2


def _words(label: str) -> list[str]:
    return folded(without_unit(label)).split()


def _is_same_word(one: str, other: str) -> bool:
    """Also as a synonym, cut short ("desc", "amt") or mistyped."""
    from rapidfuzz.distance import OSA, LCSseq

    short, long = sorted((one, other), key=len)
    if synonym_of(short) and synonym_of(long):
        return synonym_of(short) == synonym_of(long)
    if short == long or (len(short) > 2 and long.startswith(short)):
        return True
    if short[0] != long[0] or len(short) < 3:
        return False
    is_shortened = LCSseq.similarity(short, long) == len(short) and not set(short[1:]) & {*"aeiou"}
    return is_shortened or (len(short) >= _SHORTEST_TYPO and OSA.distance(short, long) == 1)

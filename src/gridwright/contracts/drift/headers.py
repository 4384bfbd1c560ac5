"""Which column of a table is which of the contract's, and how the header has changed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.contract import Contract, ContractColumn
from gridwright.contracts.drift.events import Event, listed
from gridwright.contracts.labels import label_of, leaf_identity, path_identity
from gridwright.contracts.matching import by_label


class HeaderChanges:
    """`sources` also pairs renamed columns, to describe the change and for a contract to allow."""

    def __init__(self, contract: Contract, table: CandidateTable) -> None:
        self.contract, self.table = contract, table
        self.known = by_label(contract, table.paths)
        self.sources = dict(self.known)
        if len(self.known) < len(contract.columns):
            self._pair(
                lambda column, number: (
                    leaf_identity(column.path) == leaf_identity(table.paths[number])
                )
            )
            self._pair(self._stands_in_place)
            self._pair(self._succeeds_in_group)

    @property
    def added(self) -> list[int]:
        return sorted(set(range(len(self.table.identities))) - set(self.sources.values()))

    def _pair(self, belong: Callable[[ContractColumn, int], bool]) -> None:
        free = self.added
        for column in (it for it in self.contract.columns if it.key not in self.sources):
            if numbers := [number for number in free if belong(column, number)]:
                self.sources[column.key] = numbers[0]
                free.remove(numbers[0])

    def _stands_in_place(self, column: ContractColumn, number: int) -> bool:
        place = self.contract.columns.index(column)
        before = self.sources.get(self.contract.columns[place - 1].key) if place else -1
        return before == number - 1

    def _succeeds_in_group(self, column: ContractColumn, number: int) -> bool:
        """Under one heading, the only column that went and the only one that came."""
        group = path_identity(column.path[:-1])
        gone = [c.path for c in self.contract.columns if c.key not in self.sources]
        if not group or path_identity(self.table.paths[number][:-1]) != group:
            return False
        paths = [*gone, *(self.table.paths[added] for added in self.added)]
        return sum(path_identity(path[:-1]) == group for path in paths) == 2

    def events(self) -> Iterator[Event]:
        for column in self.contract.columns:
            if column.key not in self.sources and not column.optional:
                yield Event("column_removed", f"{column.label!r} is gone", (column.key,))
            elif column.key in self.sources.keys() - self.known:
                yield self._relabelled(column)
        for number in self.added:
            name = self.table.body.columns[number].name
            message = f"{name!r} is new, and is left out until the contract has it"
            yield Event("column_added", message, cells=self.table.header_positions([number]))
        if list(self.known.values()) != list(range(len(self.table.identities))):
            yield from self._order_events()
        yield from self._geometry_events()

    def _relabelled(self, column: ContractColumn) -> Event:
        path = self.table.paths[self.sources[column.key]]
        same_group = path_identity(path[:-1]) == path_identity(column.path[:-1])
        kind = "header_label_changed" if same_group else "header_path_changed"
        return self._about([column], kind, f"{column.label!r} has become {label_of(path)!r}")

    def _order_events(self) -> Iterator[Event]:
        known = [column for column in self.contract.columns if column.key in self.known]
        now = sorted(known, key=lambda column: self.known[column.key])
        if moved := [old for old, new in zip(known, now, strict=True) if old is not new]:
            message = f"{listed([column.label for column in moved])} moved, and are found by label"
            yield self._about(moved, "column_reordered", message)
        # Only their order tells columns with one label apart.
        before = Counter(path_identity(column.path) for column in self.contract.columns)
        after = Counter(self.table.identities)
        alike = [
            column
            for column in known
            for label in [path_identity(column.path)]
            if after[label] > before[label] > 0
            or (after[label] > 1 and _lies_among(column, moved, known))
        ]
        if alike and not self._grew_at_the_end(alike, moved):
            names = listed([column.name for column in alike])
            message = f"{names}: others have the same label, so a change leaves it unsure"
            yield self._about(alike, "header_path_changed", message)

    def _grew_at_the_end(self, alike: list[ContractColumn], moved: list[ContractColumn]) -> bool:
        """Columns added after all known ones, with a known one between, displace none."""
        last = max(self.known.values())
        at_end = all(number > last for number in self.added)
        return not moved and at_end and all(self.known[column.key] < last for column in alike)

    def _geometry_events(self) -> Iterator[Event]:
        contract, table = self.contract, self.table
        if self.added or len(self.sources) < len(contract.columns):
            return  # spans follow the columns
        changed = [
            c for c in contract.columns if c.spans and c.spans != table.spans[self.sources[c.key]]
        ]
        depth = len(table.body.header_rows)
        if depth != contract.header_depth:
            message = f"the header has {depth} rows instead of {contract.header_depth}"
            yield self._about(changed, "span_geometry_changed", message)
        elif changed:
            message = f"the header's spans changed above {listed([c.label for c in changed])}"
            yield self._about(changed, "span_geometry_changed", message)

    def _about(self, columns: Sequence[ContractColumn], kind: str, message: str) -> Event:
        keys = tuple(column.key for column in columns)
        cells = self.table.header_positions([self.sources[key] for key in keys])
        return Event(kind, message, keys, cells=cells)


def _lies_among(
    column: ContractColumn, moved: Sequence[ContractColumn], known: Sequence[ContractColumn]
) -> bool:
    place = known.index
    return bool(moved) and place(moved[0]) <= place(column) <= place(moved[-1]) + 1

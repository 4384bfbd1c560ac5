"""One column of many tables, in one type and one scale."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Context, Decimal
from functools import lru_cache, partial
from typing import Any, NamedTuple

from gridwright.combine.parts import ZONED, ColumnTexts, PartColumn
from gridwright.combine.report import RunReport
from gridwright.combine.spool import Spool
from gridwright.contracts.contract import ANY, ContractColumn, family
from gridwright.contracts.keyed_records import FROM_TEXT
from gridwright.core.spooled import Spooled
from gridwright.interpret.types import TypedColumn
from gridwright.interpret.types.column import with_misfits
from gridwright.text.markers import is_missing
from gridwright.text.units import is_currency, same_unit_text, split_scale
from gridwright.writers.values import plain

_WIDER = {"integer": "decimal", "date": "datetime"}
_EXACT = Context(prec=1000)


class _Variant(NamedTuple):
    type: str
    unit: str
    is_uneven: bool
    is_code: bool


class Stack:
    def __init__(self, spool: Spool, starts: Sequence[int]) -> None:
        self.spool, self.starts = spool, starts
        self.handles = array("q")  # for each part; 0 where it lacks the column
        self.variants: dict[_Variant, array[int]] = defaultdict(partial(array, "q"))  # their parts

    def add(self, part: int, handle: int, column: PartColumn) -> None:
        self.handles.extend([0] * (part - len(self.handles)) + [handle])
        is_code = column.type == "text" and not column.sample
        self.variants[_Variant(column.type, column.unit, column.is_uneven, is_code)].append(part)

    def handle(self, part: int) -> int:
        return self.handles[part] if part < len(self.handles) else 0

    def lacking(self) -> list[int]:
        return [part for part in range(len(self.starts) - 1) if not self.handle(part)]

    def rows_by(self, field: str) -> Counter[str]:
        rows: Counter[str] = Counter()
        for variant, parts in self.variants.items():
            if variant.type != ANY:
                rows[getattr(variant, field)] += sum(
                    self.starts[n + 1] - self.starts[n] for n in parts
                )
        return rows

    def parts_of(self, variants: Iterable[_Variant]) -> list[int]:
        return sorted(part for variant in variants for part in self.variants[variant])


class StackedColumn:
    """`column.type` is the one that a schema asks for. With `widens`, whole numbers may not be."""

    def __init__(self, stack: Stack, column: ContractColumn, *, widens: bool = True) -> None:
        self.stack, self.column = stack, column
        self.filled = [variant for variant in stack.variants if variant.type != ANY]
        self.type: Any = self._type(widens)
        numeric = [it for it in self.filled if family(it.type) == family(self.type) == "number"]
        units = {it.unit for it in numeric} | ({column.unit} if numeric and column.unit else set())
        self.rescales = len({split_scale(unit)[1] for unit in units}) > 1
        self.units = {variant: self._unit(variant.unit) for variant in numeric}
        by_rows = (
            self._unit(unit) for unit, _ in stack.rows_by("unit").most_common() if unit in units
        )
        self.unit = next(filter(None, (self._unit(column.unit), *by_rows)), "")
        self._is_zoned = 2 * stack.rows_by("unit")[ZONED] > stack.rows_by("unit").total()
        self._texts = lru_cache(maxsize=1)(self._load)

    def _type(self, widens: bool) -> str:
        """That of most rows. Among codes, a whole number is a code too."""
        rows, kind = self.stack.rows_by("type"), self.column.type
        if kind == ANY:
            for narrow, wide in _WIDER.items():
                rows[wide] += rows.pop(narrow, 0) if rows[wide] else 0
            kind = max(+rows, key=rows.__getitem__, default="text")
            if kind == "integer" and any(variant.is_code for variant in self.filled):
                return "text"
        return _WIDER[kind] if widens and rows[_WIDER.get(kind, "")] else kind

    def _unit(self, unit: str) -> str:
        return same_unit_text(split_scale(unit)[0] if self.rescales else unit)

    def _holds(self, other: _Variant | ColumnTexts) -> bool:
        if other.type == ANY or self.type == "text":
            return True
        is_alike = self.type in (other.type, _WIDER.get(other.type))
        return is_alike and (other.unit == ZONED) == self._is_zoned

    def _load(self, part: int) -> ColumnTexts:
        height = self.stack.starts[part + 1] - self.stack.starts[part]
        own = self.stack.spool.column(handle) if (handle := self.stack.handle(part)) else None
        if own is None or own.type == ANY:
            return ColumnTexts(ANY, "", [""] * height)
        if self.type == "text" and own.type != "text":
            return ColumnTexts("text", "", own.shown or own.plain)
        if self.rescales and family(own.type) == "number":
            units = (own.row_units.get(row, own.unit) for row in range(height))
            own = own._replace(plain=list(map(_multiplied_out, own.plain, units)))
        if self._holds(own):
            return own
        if (own.type, self.type) == ("decimal", "integer"):
            texts = [_whole(text) for text in own.plain]
        else:
            texts = [""] * height
        shown = own.shown or own.plain
        lost = {n: it for n, it in enumerate(shown) if it and not texts[n] and not is_missing(it)}
        return own._replace(plain=texts, misfits=lost)

    def _values(self, part: int) -> list[Any]:
        parse, texts = FROM_TEXT[self.type], self._texts(part).plain
        return (
            list(map(parse, texts)) if all(texts) else [parse(it) if it else None for it in texts]
        )

    def _shown(self, part: int) -> Sequence[str]:
        own = self._texts(part)
        return with_misfits(own.plain, own.misfits)

    def typed(self, report: RunReport) -> TypedColumn:
        starts, misfits, row_units = self.stack.starts, dict[int, str](), dict[int, str]()
        strays = [
            it
            for it, unit in self.units.items()
            if unit != self.unit and (unit or self._is_measure)
        ]
        others = [variant for variant in self.filled if not self._holds(variant)]
        uneven = (variant for variant in self.filled if variant.is_uneven)
        for part in self.stack.parts_of({*strays, *others, *uneven}):
            own, start = self._texts(part), starts[part]
            misfits |= {start + row: text for row, text in own.misfits.items()}
            if (
                strays
                and family(own.type) == "number"
                and (unit := self._unit(own.unit)) != self.unit
            ):
                row_units |= dict.fromkeys(range(start, starts[part + 1]), unit)
            row_units |= {start + row: self._unit(unit) for row, unit in own.row_units.items()}
        self._report(report, others, strays, misfits)
        values, texts = Spooled(starts, self._values), Spooled(starts, self._shown)
        return TypedColumn(self.type, values, misfits, self.unit or None, row_units, texts=texts)

    @property
    def _is_measure(self) -> bool:
        """An amount may well lack its currency's sign, but 5 need not be 5 %."""
        return bool(self.unit) and not is_currency(self.unit.partition(" ")[0])

    @property
    def has_many_units(self) -> bool:
        return len(set(self.units.values()) - {""}) > 1

    def unit_column(self) -> TypedColumn:
        def units(part: int) -> list[str]:
            own = self._texts(part)
            each = (own.row_units.get(row, own.unit) for row in range(len(own.plain)))
            return list(map(self._unit, each))

        return text_column(self.stack.starts, units)

    def _report(
        self,
        report: RunReport,
        others: list[_Variant],
        strays: list[_Variant],
        misfits: dict[int, str],
    ) -> None:
        name, key, parts_of = self.column.name, self.column.key, self.stack.parts_of
        if rows := [row for row in report.rows(parts_of(others)) if row in misfits]:
            parts = sorted({report.part_of(row) for row in rows})
            message = (
                f"{name!r} holds {self.type} values, but in {report.sources(parts)} it has "
                f"others such as {misfits[rows[0]][:60]!r}, which are kept as text"
            )
            hint = "; locale= (--locale) may settle it" * self.type.startswith("date")
            report.add("type_clash", "doubt", message + hint, rows, key)
        is_mixed = self.type == "text" and self.column.type == ANY
        if is_mixed and (parts := parts_of(it for it in self.filled if it.type != "text")):
            message = f"{name!r} is text, and so are its values from {report.sources(parts)}"
            is_code = all(it.is_code or it.type == "integer" for it in self.filled)
            report.add(
                "type_clash", "note" if is_code else "doubt", message, report.rows(parts), key
            )
        if parts := parts_of(strays):
            units = " and ".join(dict.fromkeys(self.units[it] or "no unit" for it in strays))
            message = f"{name!r} is in {self.unit}, but in {units} in {report.sources(parts)}"
            report.add("unit_clash", "doubt", message, report.rows(parts), key)
        if self.rescales:
            units = ", ".join(dict.fromkeys(it.unit or "no unit" for it in self.units))
            message = f"{name!r} is in {units}, and is multiplied out"
            if bare := parts_of(it for it in self.units if not it.unit):
                message += f"; the figures of {report.sources(bare)} are taken to have no scale"
            report.add(
                "scales_differ", "doubt" if bare else "note", message, report.rows(bare), key
            )


def text_column(starts: Sequence[int], texts: Callable[[int], list[str]]) -> TypedColumn:
    values = Spooled(starts, lambda part: [text or None for text in texts(part)])
    return TypedColumn("text", values, texts=Spooled(starts, texts))


def _multiplied_out(text: str, unit: str) -> str:
    power = split_scale(unit)[1]
    return plain(Decimal(text).scaleb(power, _EXACT)) if text and power else text


def _whole(text: str) -> str:
    whole, _, fraction = text.partition(".")
    return "" if fraction.strip("0") or "E" in text else whole

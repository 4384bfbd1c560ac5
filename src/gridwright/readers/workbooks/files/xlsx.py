"""XLSX and XLSM workbooks."""

from collections.abc import Iterator
from functools import cached_property, partial

from gridwright.core.items import Item
from gridwright.options import Options
from gridwright.readers.office.package import Element, Package, is_true, parse_count, relation_id
from gridwright.readers.workbooks.apply_format import displayed
from gridwright.readers.workbooks.area import EVERYTHING, LAST_COL, Area
from gridwright.readers.workbooks.files.xlsx_cells import Worksheet, shared_strings
from gridwright.readers.workbooks.files.xlsx_styles import read_styles
from gridwright.readers.workbooks.sheet import (
    Array,
    Defined,
    Sheet,
    Style,
    Tab,
    objects,
    unfiltered,
)
from gridwright.readers.workbooks.workbook import read_tabs


def read(package: Package, part: str, options: Options) -> Iterator[Item]:
    return read_tabs(_XlsxWorkbook(package, part).tabs(), options)


class _XlsxWorkbook:
    def __init__(self, package: Package, part: str) -> None:
        self.package, self.part = package, part
        self.root = package.xml(part)

    def tabs(self) -> list[Tab]:
        relations = self.package.relations(self.part)
        return [
            Tab(
                sheet.get("name", ""),
                sheet.get("state", "visible") != "visible",
                partial(self._sheet, relation.target, number)
                if (relation := relations.get(relation_id(sheet))) and relation.kind == "worksheet"
                else Sheet.blank,
            )
            for number, sheet in enumerate(self.root.iterfind("{*}sheets/{*}sheet"))
        ]

    def _setting(self, tag: str, name: str) -> bool:
        return any(is_true(element.get(name)) for element in self.root.iterfind(f"{{*}}{tag}"))

    @cached_property
    def _styles(self) -> list[Style]:
        parts = self.package.related(self.part, "styles")
        return (read_styles(self.package.xml(parts[0])) if parts else []) or [Style()]

    @cached_property
    def _strings(self) -> Array:
        parts = self.package.related(self.part, "sharedStrings")
        return shared_strings(self.package.read(parts[0])) if parts else objects(0, "")

    def _sheet(self, part: str, number: int) -> Sheet:
        is_stale = self._setting("calcPr", "fullCalcOnLoad")
        from_1904 = self._setting("workbookPr", "date1904")
        sheet = Worksheet(self.package.read(part))
        entries = sheet.entries(self._strings, is_stale=is_stale, from_1904=from_1904)
        root, hidden = sheet.root, sheet.hidden_rows()
        del sheet  # its XML would double the memory
        tables = [self.package.xml(table) for table in self.package.related(part, "table")]
        filters = [area for owner in (root, *tables) for area in _filters(owner)]
        return Sheet(
            displayed(entries, self._styles, from_1904),
            self._styles,
            merges=list(_areas(root.iterfind("{*}mergeCells/{*}mergeCell"))),
            hidden_rows=unfiltered(hidden, filters or self._advanced_filter(root, number)),
            hidden_cols=_hidden_cols(root),
            defined=[
                Defined(area, parse_count(table.get("headerRowCount", "1"), 0))
                for table in tables
                for area in _areas([table])
            ],
        )

    def _advanced_filter(self, sheet: Element, number: int) -> list[Area]:
        if not any(is_true(each.get("filterMode")) for each in sheet.iterfind("{*}sheetPr")):
            return []
        path = f"*/{{*}}definedName[@name='_xlnm._FilterDatabase'][@localSheetId='{number}']"
        ranges = [(name.text or "").rpartition("!")[2] for name in self.root.iterfind(path)]
        return [*filter(None, map(Area.parse, ranges))] or [EVERYTHING]


def _areas(elements: Element) -> Iterator[Area]:
    return filter(None, (Area.parse(element.get("ref", "")) for element in elements))


def _filters(owner: Element) -> Iterator[Area]:
    """The ranges of the filters that are set. One with only its buttons hides nothing."""
    filters = owner.iterfind("{*}autoFilter")
    return _areas(each for each in filters if each.find("{*}filterColumn/*") is not None)


def _hidden_cols(sheet: Element) -> set[int]:
    return {
        col
        for cols in sheet.iterfind("{*}cols/{*}col")
        if is_true(cols.get("hidden")) or float(cols.get("width") or 1) == 0
        for col in range(
            parse_count(cols.get("min")) - 1, min(parse_count(cols.get("max")), LAST_COL)
        )
    }

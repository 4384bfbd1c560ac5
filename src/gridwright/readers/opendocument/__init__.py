"""OpenDocument texts (ODT) and presentations (ODP)."""

from collections.abc import Iterator
from itertools import count

from gridwright.core.grid import PLAIN, Evidence
from gridwright.core.items import Item, Paragraph
from gridwright.options import Options
from gridwright.readers.hidden import report_hidden
from gridwright.readers.nested_tables import NestedTable, is_frame, placeholder_text
from gridwright.readers.office.package import Element, Package, is_true, parse_count
from gridwright.readers.office.runs import ALIGNMENTS
from gridwright.readers.office.surroundings import (
    Block,
    TextBlock,
    margin_items,
    report_embedded,
    with_surroundings,
)
from gridwright.readers.office.table_builder import TableBuilder
from gridwright.readers.opendocument.text import (
    DRAW,
    NOT_SHOWN,
    OFFICE,
    PARAGRAPHS,
    TABLE,
    TEXT,
    OdfStyles,
    is_bold,
    points,
)
from gridwright.readers.text_marks import as_prose

_PRESENTATION = "{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}"
_TOP = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}y"
_LINK = "{http://www.w3.org/1999/xlink}href"
_ROLE, _ROW, _CELL = _PRESENTATION + "class", TABLE + "table-row", TABLE + "table-cell"
_COVERED = TABLE + "covered-table-cell"
_OUT_OF_FLOW = {*NOT_SHOWN, TEXT + "note", _PRESENTATION + "notes"}
_HEADER_AND_FOOTER = "page-number", "date-time", "footer", "header"
_SHAPING = dict.fromkeys(
    f"{TABLE}number-{name}" for name in ("columns-repeated", "rows-spanned", "columns-spanned")
).keys()
_TEXT_SIZE = 11  # points


def read(package: Package, part: str, options: Options) -> Iterator[Item]:
    root = package.xml(part)
    styles = OdfStyles(package, root, keep_hidden=options.visibility == "all")
    reader = _OdfDocument(styles, options)
    for number, page in enumerate(root.iterfind(f"{OFFICE}body/*/{DRAW}page"), 1):
        if options.wants_page(number):
            shapes = sorted(page, key=_reading_order)
            yield from with_surroundings(reader.blocks(shapes), options, styles.language, number)
    for body in root.iterfind(f"{OFFICE}body/{OFFICE}text"):
        yield from with_surroundings(reader.blocks(body), options, styles.language)
        if options.with_text:
            yield from map(Paragraph, reader.notes(body))
        margins = reader.blocks(styles.common.iterfind(OFFICE + "master-styles"))
        yield from margin_items(margins, options, styles.language)
    yield from report_hidden(reader.hidden_tables)
    yield from report_embedded(_workbooks(package), "embedded workbook")


def _reading_order(shape: Element) -> tuple[bool, float]:
    """The title, and then from the top down. A group is where its first shape is."""
    top = next(filter(None, (each.get(_TOP) for each in shape.iter())), None)
    return shape.get(_ROLE) != "title", points(top)


def _workbooks(package: Package) -> int:
    manifest = "META-INF/manifest.xml"
    return package.read(manifest).count(b"opendocument.spreadsheet") if manifest in package else 0


class _OdfDocument:
    def __init__(self, styles: OdfStyles, options: Options) -> None:
        self.styles, self.options = styles, options
        self.numbers, self.repeated, self.hidden_tables = count(1), 0, 0
        self._placeholders: dict[Element, NestedTable] = {}  # by the paragraph in its place

    def blocks(self, elements: Element) -> Iterator[Block]:
        for element in elements:
            tag, role = element.tag, element.get(_ROLE)
            if element in self._placeholders:
                yield self._placeholders[element]
            elif tag == TABLE + "table":
                nest = self._table(element, 1)
                yield from self.blocks(element) if is_frame(nest) else [nest]
            elif role == "title":
                yield TextBlock(" ".join(map(self.styles.text, element.iter(PARAGRAPHS))), 1)
            elif self.styles.is_hidden(element):
                self.hidden_tables += len(element.findall(f".//{TABLE}table"))
            elif tag not in _OUT_OF_FLOW and role not in _HEADER_AND_FOOTER:
                if tag in PARAGRAPHS:
                    yield self._paragraph(element)
                if len(element):  # a paragraph may anchor a frame
                    yield from self.blocks(element)

    def notes(self, element: Element) -> list[str]:
        """Each with its number. They are taken out, so that they are given once."""
        notes = []
        for note in list(element.iter(TEXT + "note")):
            notes.append(as_prose(" ".join(map(self.styles.text, note))))
            note.tag = TEXT + "span"
        return notes

    def _paragraph(self, paragraph: Element) -> TextBlock:
        lineage = self.styles.of(paragraph)["lineage"].split()
        level = parse_count(paragraph.get(TEXT + "outline-level")) * (paragraph.tag == TEXT + "h")
        text = self.styles.text(paragraph)
        return TextBlock(text, level or int("Title" in lineage), "Caption" in lineage)

    def _table(self, table: Element, depth: int) -> NestedTable:
        self.options.limits.check("table_depth", depth)
        builder, locator = TableBuilder(self.options.limits), f"table {next(self.numbers)}"
        inner = self._take_inner(table, depth)
        notes = self.notes(table)
        has_header = is_true(table.get(TABLE + "use-first-row-styles"))
        covering: dict[int, int] = {}  # by column, the last merged cell
        for row in table.iter(_ROW):
            is_header = row.getparent().tag == TABLE + "table-header-rows"
            first = len(builder.texts)
            self._add_row(row, builder, is_header or (has_header and not builder.lengths))
            if builder.spans:
                self._note_covered(row, first, builder, covering)
        for index, cell in enumerate(builder.cells if inner or self.styles.hiding else ()):
            builder.inner += ((index, nest) for nest in inner.pop(cell, ()))
            builder.hidden += [index] * (cell in self.styles.hiding)
        return builder.finish(self._evidence, locator, notes=notes)

    def _take_inner(self, table: Element, depth: int) -> dict[Element, list[NestedTable]]:
        """By the cell that holds them. They leave their placeholders behind."""
        inner: dict[Element, list[NestedTable]] = {}
        for each in list(table.iterdescendants(table.tag)):
            if next(each.iterancestors(table.tag), None) is table:
                nest = self._table(each, depth + 1)
                inner.setdefault(next(each.iterancestors(_CELL), None), []).append(nest)
                paragraph = each.makeelement(PARAGRAPHS[0])
                paragraph.text = placeholder_text(nest.table.grid, self.options)
                each.getparent().replace(each, paragraph)
                self._placeholders[paragraph] = nest
        return inner

    def _add_row(self, row: Element, builder: TableBuilder, is_header: bool) -> None:
        cells = list(row.iterchildren(_CELL))
        texts = list(map(self.styles.text, cells))
        if self._is_deleted(row, texts):
            return
        copies = parse_count(row.get(TABLE + "number-rows-repeated"))
        shapes = list(map(_shape, cells))
        self.repeated += copies * max(sum(shape[0] for shape in shapes), 1) - len(cells)
        self.options.limits.check("filled_slots", self.repeated)
        for _ in range(copies):
            for cell, text, (repeats, rowspan, colspan) in zip(cells, texts, shapes, strict=True):
                for _ in range(repeats):
                    builder.add(text, cell, rowspan, colspan)
            builder.end_row(is_header=is_header)

    def _note_covered(
        self, row: Element, index: int, builder: TableBuilder, covering: dict[int, int]
    ) -> None:
        """Merging may leave a cell's text under the merged one. `index` is the row's first cell."""
        col = 0
        for cell in row.iterchildren(_CELL, _COVERED):
            repeats = _shape(cell)[0]
            if cell.tag == _CELL:
                if span := builder.spans.get(index):
                    covering |= dict.fromkeys(range(col, col + span[1]), index)
                index += repeats
            elif col in covering:
                builder.cover(covering[col], self.styles.text(cell))
            col += repeats

    def _is_deleted(self, row: Element, texts: list[str]) -> bool:
        """LibreOffice leaves an empty row with this mark where a deletion is tracked."""
        mark = self.styles.properties(row.get(TABLE + "style-name")).get("text-changes-only")
        return mark == "false" and not "".join(texts).strip()

    def _evidence(self, cell: Element) -> Evidence:
        paragraph = next(cell.iter(PARAGRAPHS), None)
        if paragraph is None:
            return PLAIN
        own = self.styles.of(paragraph)
        spans = [] if (paragraph.text or "").strip() else paragraph.findall(TEXT + "span")
        return Evidence(
            bold=all(is_bold(own | each) for each in list(map(self.styles.of, spans)) or [{}]),
            align=ALIGNMENTS.get(own.get("text-align", ""), ""),
            indent=points(own.get("margin-left")) / _TEXT_SIZE,
            links=tuple(link.get(_LINK, "") for link in cell.iter(TEXT + "a")),
        )


def _shape(cell: Element) -> tuple[int, ...]:
    """How often it is repeated, and its spans."""
    if _SHAPING.isdisjoint(cell.keys()):
        return 1, 1, 1
    return tuple(parse_count(cell.get(name)) for name in _SHAPING)

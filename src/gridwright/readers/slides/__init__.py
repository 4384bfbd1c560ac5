"""PowerPoint presentations."""

from collections.abc import Iterator
from functools import cache

from lxml import etree

from gridwright.core.grid import Evidence
from gridwright.core.items import Item
from gridwright.options import Options
from gridwright.readers.hidden import report_hidden
from gridwright.readers.nested_tables import NestedTable
from gridwright.readers.office.package import (
    Element,
    Links,
    Package,
    is_true,
    link_targets,
    local_name,
    may_hold,
    parse_count,
    parse_xml,
    relation_id,
)
from gridwright.readers.office.runs import ALIGNMENTS, displayed_text, equation, joined
from gridwright.readers.office.surroundings import (
    Block,
    TextBlock,
    report_embedded,
    with_surroundings,
)
from gridwright.readers.office.table_builder import NEW_CELL, WIDEST_SPAN, TableBuilder
from gridwright.text.symbol_fonts import SYMBOL_FONTS

_TITLES = "title", "ctrTitle"
_HEADER_AND_FOOTER = "sldNum", "dt", "ftr", "hdr"
_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}", "{5940675A-B579-460E-94D1-54222C63F5DA}"
_TITLE_SIZE = 2000  # hundredths of a point
_TEXT_SIZE = 228_600  # 18 points


def read(package: Package, part: str, options: Options) -> Iterator[Item]:
    relations, hidden, embedded = package.relations(part), 0, 0
    for number, entry in enumerate(package.xml(part).iterfind("{*}sldIdLst/{*}sldId"), 1):
        if not options.wants_page(number):
            continue
        data = package.read(name := relations[relation_id(entry)].target)
        if options.with_text or may_hold(data, b"tbl", b"Excel.Sheet"):
            links = package.links(name) if may_hold(data, b"hlinkClick") else {}
            slide = _Slide(parse_xml(data), number, links, options)
            yield from with_surroundings(slide.blocks(), options, slide.language, number)
            hidden, embedded = hidden + slide.hidden_tables, embedded + slide.workbooks
    yield from report_hidden(hidden)
    yield from report_embedded(embedded, "embedded workbook")


class _Slide:
    def __init__(self, root: Element, number: int, links: Links, options: Options) -> None:
        self.root, self.number, self.links, self.options = root, number, links, options
        self.hidden_tables = self._tables = 0
        objects = (it for it in root.iter("{*}oleObj") if "Excel.Sheet" in it.get("progId", ""))
        self.workbooks = len({each.get("spid") or each.get("name") for each in objects})
        etree.strip_elements(root, "{*}Fallback")
        _flatten_runs(root)

    @property
    def language(self) -> str:
        return next(filter(None, (run.get("lang") for run in self.root.iter("{*}rPr"))), "")

    def blocks(self) -> list[Block]:
        """The title, and then the shapes from the top down."""
        shapes = sorted(self.root.iter("{*}sp", "{*}graphicFrame"), key=_top)
        title = _title(shapes)
        shapes.sort(key=lambda shape: shape is not title)
        return [block for shape in shapes for block in self._blocks_of(shape, shape is title)]

    def _blocks_of(self, shape: Element, is_title: bool) -> Iterator[Block]:
        tables = list(shape.iter("{*}tbl"))
        if self.options.visibility == "visible" and _is_hidden(shape):
            self.hidden_tables += len(tables)
        elif tables:
            yield from map(self._table, tables)
        elif is_title:
            yield TextBlock(_text(shape), 1)
        elif _placeholder(shape) not in _HEADER_AND_FOOTER:
            yield from (TextBlock(_text(paragraph)) for paragraph in shape.iter("{*}p"))

    def _table(self, table: Element) -> NestedTable:
        """Every position has a cell; those that a merge covers are only there to hold the place."""
        builder = TableBuilder(self.options.limits)
        rows = [list(row.iterchildren("{*}tc")) for row in table.iterchildren("{*}tr")]
        texts = iter(_text(table).split(NEW_CELL)[1:])
        has_header = _has_header(_first(table, "tblPr"))
        header_rows = max(
            (parse_count(cell.get("rowSpan")) for row in rows[:1] for cell in row), default=0
        )
        covering: dict[int, tuple[int, int]] = {}  # by column: a merged cell, and its end row
        for number, cells in enumerate(rows):
            for col, (cell, text) in enumerate(zip(cells, texts, strict=False)):
                if col in covering and number < covering[col][1]:
                    builder.cover(covering[col][0], text)
                elif not cell.keys():
                    builder.add(text, cell)
                else:
                    rowspan, colspan = map(parse_count, map(cell.get, ("rowSpan", "gridSpan")))
                    merged = builder.add(text, cell, rowspan, colspan), number + rowspan
                    for covered in range(col, col + min(colspan, WIDEST_SPAN, len(cells))):
                        covering[covered] = merged
            builder.end_row(is_header=has_header and number < header_rows)
        self._tables += 1
        return builder.finish(self._evidence, f"slide {self.number}, table {self._tables}")

    def _evidence(self, cell: Element) -> Evidence:
        runs = [text.getparent() for text in cell.iter("{*}t") if (text.text or "").strip()]
        paragraph = _first(cell, "pPr")
        return Evidence(
            bold=bool(runs) and all(is_true(run[0].get("b")) for run in runs),
            align=ALIGNMENTS.get(paragraph.get("algn"), ""),
            indent=parse_count(paragraph.get("marL"), 0) / _TEXT_SIZE
            or parse_count(paragraph.get("lvl"), 0),
            links=link_targets(cell.iter("{*}hlinkClick"), self.links),
        )


def _has_header(properties: Element) -> bool:
    """Every new table has the flag, so it counts only under a style that shows it."""
    is_shown = all(style.text not in _NO_STYLE for style in properties)
    return is_shown and is_true(properties.get("firstRow"))


def _flatten_runs(slide: Element) -> None:
    """Write equations, and runs that show something other than their characters, as plain text."""
    for formula in list(slide.iter("{*}oMath")):
        text, formula[:] = equation(formula), [etree.Element("t")]
        formula[0].text = text
    for first in slide.iter("{*}rPr"):
        for properties in _unusual_runs(first.tag.removesuffix("}rPr")[1:])(slide):
            for piece in properties.itersiblings("{*}t"):
                piece.text = _shown(piece.text or "", properties)
        return


@cache
def _unusual_runs(namespace: str) -> Element:
    fonts = " ".join(f"|{font}|" for font in SYMBOL_FONTS)
    has_font = f"(a:latin | a:sym)[contains('{fonts}', concat('|', @typeface, '|'))]"
    path = f"descendant::a:rPr[@baseline != '0' or @strike != 'noStrike' or {has_font}]"
    return etree.XPath(path, namespaces={"a": namespace})


def _shown(text: str, properties: Element) -> str:
    """A run's `sym` font is that of its private characters only."""
    fonts = {local_name(each): each.get("typeface") for each in properties}
    is_private = "\uf000" <= text.strip()[:1] <= "\uf0ff"
    return displayed_text(
        text,
        fonts.get("sym" if is_private else "latin") or "",
        is_raised=(properties.get("baseline") or "0")[0] in "123456789",
        is_lowered=properties.get("baseline", "").startswith("-"),
        is_struck=properties.get("strike") in ("sngStrike", "dblStrike"),
    )


def _text(element: Element) -> str:
    """With raised text between marks, and white space not yet folded."""
    pieces = element.iter("{*}tc", "{*}p", "{*}br", "{*}t")
    return joined([_break_at(piece.tag) or piece.text or "" for piece in pieces])


@cache
def _break_at(tag: str) -> str:
    return {"tc": NEW_CELL, "t": ""}.get(tag.rpartition("}")[2], "\n")


def _placeholder(shape: Element) -> str:
    return str(_first(shape, "ph").get("type", ""))


def _is_hidden(shape: Element) -> bool:
    shapes = shape, *shape.iterancestors("{*}grpSp")
    return any(is_true(_first(each, "cNvPr").get("hidden")) for each in shapes)


def _first(element: Element, name: str) -> Element:
    """Or something that has no attributes."""
    return next(element.iter("{*}" + name), {})


def _top(shape: Element) -> int:
    """Shapes in a group keep their order, at the place of the group."""
    outermost = [shape, *shape.iterancestors("{*}grpSp")][-1]
    return parse_count(_first(outermost, "off").get("y"), 0)


def _title(shapes: list[Element]) -> Element | None:
    """Where the slide has no place for one, its topmost text, if that is one large line."""
    for shape in shapes:
        if _placeholder(shape) in _TITLES:
            return shape
    for shape in shapes:
        if text := _text(shape).strip():
            is_large = parse_count(_first(shape, "rPr").get("sz")) >= _TITLE_SIZE
            return shape if is_large and "\n" not in text else None
    return None

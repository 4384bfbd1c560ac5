"""A workbook with one sheet for each table: real merges, real numbers and dates."""

from collections.abc import Iterable
from io import BytesIO
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from gridwright.writers.formats.xlsx.comments import (
    Comments,
    blocks_after,
    boxes_xml,
    comments_on,
    texts_xml,
)
from gridwright.writers.formats.xlsx.markup import DECLARATION, RELATIONS, escape, root
from gridwright.writers.formats.xlsx.sheet import Sheet
from gridwright.writers.formats.xlsx.styles import Styles
from gridwright.writers.names import LONGEST_SHEET_NAME, Unique, sheet_name
from gridwright.writers.settings import Settings
from gridwright.writers.writable import Writable

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MEDIA_TYPE = "application/vnd.openxmlformats-"


def write(tables: Iterable[Writable], out: BinaryIO, settings: Settings) -> None:
    book = _Book()
    for table in tables:
        book.add(table, typed=bool(settings.typed))
    book.finish()
    # Programs tell a workbook from any other ZIP by its first parts, which sorting puts in place.
    # Not all of them read Zip64; a part that is written whole uses it only if it has to.
    with ZipFile(out, "w") as archive:
        for name, data in sorted(book.parts.items()):
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, compresslevel=1)


class _Book:
    def __init__(self) -> None:
        self.parts: dict[str, bytes] = {}
        self.styles = Styles()
        self.unique = Unique(LONGEST_SHEET_NAME)
        self.names: list[str] = []
        self.kinds: dict[str, str] = {}  # of each part that the package has to declare
        self.shape_blocks = range(1)  # those of the last sheet with comments

    def add(self, table: Writable, *, typed: bool) -> None:
        title = table.caption or table.view.found.heading
        self.names.append(self.unique(sheet_name(title, f"Table {table.number}")))
        number, sheet = len(self.names), Sheet(table, self.styles, typed=typed)
        if comments := comments_on(table, sheet.layout, sheet.flat, self.names[-1]):
            self._add_comments(comments, number)
        xml = sheet.xml(with_comments=bool(comments))
        self._part(f"xl/worksheets/sheet{number}.xml", xml, "worksheet")

    def _add_comments(self, comments: Comments, number: int) -> None:
        texts, boxes = f"comments{number}.xml", f"drawings/vmlDrawing{number}.vml"
        self._part(f"xl/{texts}", texts_xml(comments), "comments")
        self.shape_blocks = blocks_after(self.shape_blocks, comments)
        self._part(f"xl/{boxes}", boxes_xml(comments, self.shape_blocks))
        related = [("vmlDrawing", f"../{boxes}"), ("comments", f"../{texts}")]
        self._relations(f"xl/worksheets/_rels/sheet{number}.xml.rels", related)

    def finish(self) -> None:
        sheets = "".join(
            f'<sheet name="{escape(name)}" sheetId="{number}" r:id="rId{number}"/>'
            for number, name in enumerate(self.names, 1)
        )
        workbook = f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets>"
        self._part("xl/workbook.xml", [root("workbook"), workbook, "</workbook>"], "sheet.main")
        self._part("xl/styles.xml", [self.styles.xml()], "styles")
        related = [("worksheet", f"worksheets/sheet{n + 1}.xml") for n in range(len(self.names))]
        self._relations("xl/_rels/workbook.xml.rels", [*related, ("styles", "styles.xml")])
        self._relations("_rels/.rels", [("officeDocument", "xl/workbook.xml")])
        self._part("[Content_Types].xml", self._content_types())

    def _content_types(self) -> Iterable[str]:
        yield f'{DECLARATION}<Types xmlns="{_PACKAGE}/content-types">'
        yield f'<Default Extension="rels" ContentType="{_MEDIA_TYPE}package.relationships+xml"/>'
        yield f'<Default Extension="vml" ContentType="{_MEDIA_TYPE}officedocument.vmlDrawing"/>'
        yield '<Default Extension="xml" ContentType="application/xml"/>'
        for name, kind in self.kinds.items():
            media_type = f"{_MEDIA_TYPE}officedocument.spreadsheetml.{kind}+xml"
            yield f'<Override PartName="/{name}" ContentType="{media_type}"/>'
        yield "</Types>"

    def _relations(self, name: str, related: list[tuple[str, str]]) -> None:
        entries = (
            f'<Relationship Id="rId{number}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
            for number, (kind, target) in enumerate(related, 1)
        )
        opening = f'{DECLARATION}<Relationships xmlns="{_PACKAGE}/relationships">'
        self._part(name, [opening, *entries, "</Relationships>"])

    def _part(self, name: str, xml: Iterable[str], kind: str = "") -> None:
        data = BytesIO()
        data.writelines(map(str.encode, xml))
        self.parts[name] = data.getvalue()
        if kind:
            self.kinds[name] = kind

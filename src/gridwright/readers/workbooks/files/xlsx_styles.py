"""The cell styles of an XLSX workbook."""

from __future__ import annotations

from gridwright.core.grid import Align
from gridwright.readers.office.package import Element, is_true, local_name, parse_count
from gridwright.readers.workbooks.number_formats.codes import BUILT_IN
from gridwright.readers.workbooks.sheet import Style, aligned

_ALIGNMENTS = ("general", "left", "center", "right", "fill", "justify", "centerContinuous")
_REFERENCES = ("numFmtId", "fontId", "fillId", "borderId")
_WHITE = ({"theme": "0"}, {"rgb": "FFFFFFFF"}, {"rgb": "00FFFFFF"}, {"indexed": "9"})


def read_styles(root: Element) -> list[Style]:
    codes = BUILT_IN | {
        parse_count(entry.get("numFmtId"), 0): entry.get("formatCode", "")
        for entry in root.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = dict(enumerate(map(_font, root.iterfind("{*}fonts/*"))))
    fills = dict(enumerate(map(_fill, root.iterfind("{*}fills/*"))))
    borders = dict(enumerate(map(_is_ruled, root.iterfind("{*}borders/*"))))
    styles = []
    for xf in root.iterfind("{*}cellXfs//{*}xf"):
        if not xf.getparent().tag.endswith("Choice"):  # its fallback is the one that counts
            code, font, fill, border = (parse_count(xf.get(name), 0) for name in _REFERENCES)
            bold, size, face = fonts.get(font, (False, 0.0, ""))
            looks = bold, size, fills.get(fill, ""), borders.get(border, False)
            styles.append(Style(codes.get(code, "General"), *looks, *_alignment(xf), face))
    return styles


def _font(font: Element) -> tuple[bool, float, str]:
    given = {local_name(setting): setting.get("val", "1") for setting in font.iterdescendants()}
    size = float(given.get("sz", "0").replace(",", "."))
    return is_true(given.get("b")), size, given.get("name", "")


def _fill(fill: Element) -> str:
    pattern = fill.find("{*}patternFill")
    if pattern is None:
        return "gradient" if len(fill) else ""
    colours = [dict(colour.attrib) for colour in pattern.iterfind("{*}fgColor")]
    if pattern.get("patternType", "none") == "none" or any(each in _WHITE for each in colours):
        return ""
    return str(colours)


def _is_ruled(border: Element) -> bool:
    return any(side.get("style", "none") != "none" for side in border)


def _alignment(xf: Element) -> tuple[Align, float, bool]:
    if (alignment := xf.find("{*}alignment")) is None:
        return aligned(0, 0)
    name = alignment.get("horizontal")
    number = _ALIGNMENTS.index(name) if name in _ALIGNMENTS else 0
    return aligned(number, parse_count(alignment.get("indent"), 0))

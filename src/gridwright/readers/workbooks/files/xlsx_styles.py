"""The cell styles of an XLSX workbook."""

from gridwright.readers.office.package import Element, is_true, local_name, parse_count
from gridwright.readers.workbooks.number_formats.codes import BUILT_IN
from gridwright.readers.workbooks.sheet import Font, Style

_ALIGNMENTS = {"left": 1, "center": 2, "right": 3, "centerContinuous": 6}  # as in `Style.of`
_REFERENCES = ("numFmtId", "fontId", "fillId", "borderId")
_WHITE = ({"theme": "0"}, {"rgb": "FFFFFFFF"}, {"rgb": "00FFFFFF"}, {"indexed": "9"})


def read_styles(root: Element) -> list[Style]:
    codes = BUILT_IN | {
        parse_count(entry.get("numFmtId"), 0): entry.get("formatCode", "")
        for entry in root.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = dict(enumerate(map(read_font, root.iterfind("{*}fonts/*"))))
    fills = dict(enumerate(map(_fill, root.iterfind("{*}fills/*"))))
    borders = dict(enumerate(map(_is_ruled, root.iterfind("{*}borders/*"))))
    styles = []
    for xf in root.iterfind("{*}cellXfs//{*}xf"):
        if not xf.getparent().tag.endswith("Choice"):  # its fallback is the one that counts
            code, font, fill, border = (parse_count(xf.get(name), 0) for name in _REFERENCES)
            look = fonts.get(font, Font()), fills.get(fill, ""), borders.get(border, False)
            styles.append(Style.of(codes.get(code, ""), *look, *_alignment(xf)))
    return styles


def read_font(font: Element) -> Font:
    """Of a cell, or of a run in rich text."""
    given = {local_name(setting): setting.get("val", "1") for setting in font.iterdescendants()}
    name, size = given.get("name") or given.get("rFont", ""), given.get("sz", "0").replace(",", ".")
    script = given.get("vertAlign")
    effects = script == "superscript", is_true(given.get("strike")), script == "subscript"
    return Font(name, float(size or 0), is_true(given.get("b")), *effects)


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


def _alignment(xf: Element) -> tuple[int, int]:
    given: Element = next(xf.iterchildren("{*}alignment"), {})
    return _ALIGNMENTS.get(given.get("horizontal"), 0), parse_count(given.get("indent"), 0)

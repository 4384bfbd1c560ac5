"""What stands close to a sketched table and is no part of it: titles, unit lines and notes."""

from generator import words
from gridwright.layout.page import Fill, Rule, outline_of
from training.sketches.content import Content, SketchCell
from training.sketches.pen import SIZE, Pen
from training.sketches.style import Style
from training.sketches.tables import TableSketch

_TITLES = (
    "<long>|<title>|<title>|Table ~: <long>|Table ~.# <long>, <year>|TABLE ~ – <long> (contd.)|"
    "~. <title>|(c) <title>|Annex @ <long>|<title> – <place>|<name> <name> District ~|<company>|"
    "Statement No. ~|Tabelle ~: <name> <word> <word>|<long> as on <dd>.<mm>.<year>"
)
_SUBTITLES = (
    "<long>|<year>-## to <year>-##|Vote for ~|(~ of ~ <noun>s reported)|<month> <year>|(Unaudited)|"
    "[In thousands. Based on <phrase>. See text, this section]|For the year ended ~ <month> <year>|"
    "Period: <dd>/<mm>/<year> - <dd>/<mm>/<year>|<Noun>: <town>|By <noun> and <noun>|<sentence>"
)
_UNIT_LINES = (
    "(In [thousands;millions], except <noun> data)|([₹;Rs.;`] [crore;in lakhs;billion])|(Per cent)|"
    "(in [tonnes;hectares;EUR;%])|Unit: [persons;1,000 t;$ million]|[£;$] million|Em [mil t;R$]|"
    "(<noun> in ['000;millions])|Amounts in USD|(Contd.)|Base: <year> = 100|in Tsd. €"
)
_NOTES = (
    "Source: <company>.|Source: <long>|Note: <sentence>|* <sentence>|(1) <sentence>|1 <sentence>|"
    "Notes: 1. <sentence>\n2. <sentence>|– Represents zero. X Not applicable.|* <long>|<sentence>|"
    "P: Provisional.  ..: Not available.|Fonte: <name>.|Continued on next page|Includes <phrase>|"
    "a <long>.\nb <long>.|All prices include VAT|Page ~ of ~|Printed <dd>/<mm>/<year> <mm>:<min>"
)


def with_surroundings(
    table: TableSketch, cells: list[SketchCell], content: Content, x: float, y: float, title: float
) -> tuple[dict, float]:
    """Draw those cells, with a title by that chance. Gives the truth, and where it all ends."""
    pen, style, rng = table.pen, table.style, table.pen.rng
    sides, boxes, notes = (x, x + table.xs[-1]), [], []
    is_boxed = style.has_frame and rng.random() < (0.7 if style.ruling == "sheet" else 0.3)
    align = rng.choice([0, 0, 0.5] + [0.5] * 2 * is_boxed) * (style.ruling != "sheet")
    lines = []
    if rng.random() < title:
        lines.append((content.title or words.any_of(rng, _TITLES), "title", align))
        lines += [(words.any_of(rng, _SUBTITLES), "subtitle", align)] * (rng.random() < 0.3)
    if table.depth and rng.random() < 0.2:
        lines.append((words.any_of(rng, _UNIT_LINES), "note", rng.choice([1, 1, align])))
    for text, role, own_align in lines:
        box, y = _line(pen, style, text, role, sides, y, own_align, is_boxed=is_boxed)
        boxes += [box] * (role != "note")
    is_marked_off = style.ruling not in ("none", "header", "accounts") or "head" in style.shaded
    if lines and not is_boxed:
        y += SIZE * rng.uniform(0 if is_marked_off or table.depth else 0.2, rng.choice([0.6, 1.5]))
    truth, y = table.draw(cells, x, y)
    if rng.random() < 0.3:
        is_boxed = is_boxed and rng.random() < 0.7
        y += SIZE * rng.uniform(0, 1.2) * (not is_boxed)
        text = (content.note if rng.random() < 0.7 else "") or words.any_of(rng, _NOTES)
        box, y = _line(pen, style, text, "note", sides, y, 0, is_boxed=is_boxed)
        notes.append(box)
    return truth | {"title_box": outline_of(boxes) if boxes else None, "note_boxes": notes}, y


def _line(
    pen: Pen,
    style: Style,
    text: str,
    role: str,
    sides: tuple[float, float],
    y: float,
    align: float,
    *,
    is_boxed: bool,
) -> tuple[tuple, float]:
    (left, right), look, margin = (
        sides,
        style.looks[role],
        0.15 * SIZE + style.padding / 2 * is_boxed,
    )
    inset = min(style.gap / 2, 0.6 * SIZE) if style.has_walls else style.gap / 2
    room = right - left - 2 * inset
    room = room if is_boxed or align else max(room, 300)
    box = pen.paragraph(text, left + inset, y + margin, room, look, align)
    bottom = box[3] + margin
    if is_boxed:
        pen.rules += [Rule(x, y, x, bottom) for x in sides]
        is_open = role == "subtitle" and style.underlines_groups
        pen.rules += [Rule(left, y, right, y)] * (not is_open)
        pen.rules += [Rule(left, bottom, right, bottom)] * (role == "note")
        if role == "title" and style.shaded:
            pen.fills.append(Fill(left, y, right, bottom, pen.rng.choice([0xDDDDDD, 0x904040])))
    return box, bottom

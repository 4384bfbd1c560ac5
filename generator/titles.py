"""A table's title, unit line and notes."""

from random import Random
from typing import NamedTuple

from generator.furniture import boxed, line
from generator.model import SIDES, Block, Mark, Space, Table, Text, Type
from generator.styles import Style
from generator.words import any_of

TITLES = {
    "numbered": "[Table;Table;TABLE;Exhibit] ~[.;:;.#] <long>",
    "caption": "Table ~[:;:;.] [<long>.;<sentence>;<long>. <sentence> <sentence>]",
    "heading": "[;;;~.# ]<title>[; for <year>; - <town>; (continued);;]",
    "statement": "CONSOLIDATED BALANCE SHEETS|Consolidated Statements of [Income;Cash Flows]|"
    "Statement of <noun> and <noun>|CONDENSED STATEMENTS OF OPERATIONS",
}
UNITS = (
    "(in millions)|(In thousands, except per share amounts)|(Unaudited)|Amounts in EUR|"
    "$ in billions|T_{A} = 25°C unless otherwise specified|(per cent)|All figures in £'000"
)
NOTES = (
    "Source: <company>, <year>.|Note: <sentence>|^{a} <sentence>|(1) <sentence> <sentence>|"
    "* <long>|Notes:\n1. <sentence>\n2. <sentence>|^{*} p < 0.05, ^{**} p < 0.01|"
    "n/a = not available|See accompanying notes to the financial statements."
)
LEAD_INS = (
    "The following table shows the <phrase> (in millions):|<long> consisted of the following:|"
    "<sentence> The <phrase> is as follows:|<sentence>"
)


class Titling(NamedTuple):
    wording: str  # one of TITLES; "lead-in" for a sentence, which is no title; "" for nothing
    place: str  # above, below, or inside the table's frame
    align: str
    type: Type
    gap: float
    note_share: float
    subtitles: str = ""  # patterns for a line that always follows the title


def titled(
    rng: Random, blocks: list[Block], table: Table, room: float, style: Style, titling: Titling
) -> list[Block]:
    """`blocks` show the table."""
    name, own_width = table.cells[0].mark.table, sum(table.widths)
    keeps_to_table = own_width > room * 0.45 and rng.random() < 0.7
    width, offset = (own_width, table.offset) if keeps_to_table else (room, 0)
    aside = "center" if style.centred else "left"  # where a narrow table stands in the room
    small = style.type._replace(size=style.type.size - rng.choice([0, 1, 1.5]))

    def text(patterns: str, type: Type, align: str, role: str, number: int = 0) -> Table:
        content = any_of(rng, patterns)
        is_prose = len(content) > 110 and "\n" not in content
        align = "justify" if is_prose else align if keeps_to_table else aside
        return line(content, width, type, align, Mark(name, role, number))._replace(offset=offset)

    if rng.random() < titling.note_share:
        notes = [text(NOTES, small, "left", "note", n) for n in range(rng.choice([1, 1, 2]))]
        blocks = [*blocks, Space(rng.uniform(1.5, 8)), *notes]
    if titling.wording == "lead-in":
        lead_in = Text(any_of(rng, LEAD_INS), titling.type._replace(bold=False))
        return [lead_in, Space(titling.gap + 2), *blocks]
    if not titling.wording:
        return blocks
    title = text(TITLES[titling.wording], titling.type, titling.align, "title")
    if titling.place == "below" and titling.wording != "heading":
        return [*blocks, Space(titling.gap + 2), title]
    if titling.place == "inside" and not style.typed and own_width > 100:
        return [_as_top_row(title, table, style), *blocks]
    above = [title]
    if titling.wording == "statement":
        above.insert(0, text("<company>", titling.type, titling.align, "outside"))
    if titling.subtitles:
        above.append(text(titling.subtitles, small, titling.align, "note", -2))
    elif titling.wording != "caption" and rng.random() < titling.note_share * 0.8:
        align = rng.choice([titling.align, titling.align, "right"])
        above.append(text(UNITS, small, align, "note", -1))
    return [*above, Space(titling.gap), *blocks]


def _as_top_row(title: Table, table: Table, style: Style) -> Table:
    (cell,) = title.cells
    cell.type = cell.type._replace(colour=style.head_colour)
    sides = SIDES if style.sides else ["top"] * bool(style.ends)
    row = title._replace(widths=[sum(table.widths)], offset=table.offset)
    return boxed(row, sides, style.ends or style.sides, style.head_fill)

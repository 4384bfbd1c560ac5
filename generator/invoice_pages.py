"""Invoices, orders and statements: items between a letterhead and the closing lines."""

from generator import forms, measure
from generator.furniture import rule
from generator.model import Block, Cell, Columns, Mark, Space, Table, Text
from generator.publisher import Publisher
from generator.words import any_of

NAMES = "INVOICE|Invoice|Purchase Order|Tax Invoice|Quotation|Rechnung|Statement"
REMARKS = (
    "Thank you for your business!|Payment is due within ~ days.|Notes:\n<sentence>|"
    "Bank: <name> Bank\nAccount: ########\nSort code: ##-##-##|Make all checks payable to <company>"
)


def invoice(by: Publisher, room: float, depth: float) -> list[Block]:
    rng = by.rng
    by.retitle(wording="", note_share=0)
    by.restyle(stretch=9, centred=False, text_align="left")
    blocks = _letterhead(by, room)
    makers = [forms.addresses, forms.addresses, forms.details, forms.boxed_details]
    for make in rng.sample(makers, rng.randint(1, 2)):
        blocks += [*make(rng, room, by.type), Space(rng.uniform(3, 22))]
    blocks += [*_above_items(by, room), Space(rng.uniform(1, 14))]
    left = depth - measure.height(blocks, room)
    items = by.table("invoice " * 8 + "bank bank lab", room, left - 50, [1, 2, 3, 4, 6, 9, 14, 20])
    if items and not by.style.typed:
        _part_totals(by, items[-1], left - 30 - measure.height(items, room))
    blocks += [*items, Space(rng.uniform(5, 25))]
    by.retitle(wording=rng.choice(["heading", ""]), place="above")
    for closing in rng.sample(range(6), rng.randint(0, 3)):
        more = [*blocks, *_closing(by, closing, room), Space(12)]
        blocks = more if measure.height(more, room) < depth else blocks
    return blocks


def _letterhead(by: Publisher, room: float) -> list[Block]:
    rng, type, widths = by.rng, by.type, [room * 0.55, room * 0.45]
    company = Text(any_of(rng, "<company>"), type._replace(size=13, bold=True))
    large = type._replace(size=rng.uniform(13, 24), bold=True)
    name = Text(any_of(rng, NAMES), large, rng.choice(["left", "right"]))
    make_details = rng.choice([forms.details] * 4 + [forms.boxed_details, forms.address])
    stacks = [
        [company, *forms.address(rng, widths[0], type)],
        [name, Space(6), *make_details(rng, widths[1], type)],
    ]
    return [Columns(stacks, widths), Space(rng.uniform(8, 30))]


def _above_items(by: Publisher, room: float) -> list[Block]:
    rng, way = by.rng, by.rng.choice(["strip", "strip", "details", "ruled", "sentence", ""])
    if way == "strip" and (by.style.between_columns or by.style.head_fill):
        return [*by.table("strip", room, 90), Space(4)]
    if way in ("details", "ruled"):
        lines = [rule(room, by.type)] * (way == "ruled")
        return [*lines, *forms.details(rng, room, by.type), *lines]
    sentence = any_of(rng, "<sentence>|Project: <long>|Order ###### of <dd>.<mm>.<year>")
    return [Text(sentence, by.type)] if way else []


def _part_totals(by: Publisher, table: Table, spare: float) -> None:
    """Set the totals lower, as on a printed form, and perhaps a remark in the room beside them."""
    rng = by.rng
    totals = [cell for cell in table.cells if cell.mark.role == "total"]
    first = min((cell.row for cell in totals), default=len(table.rows))
    drop = rng.uniform(0.2, 0.7) * spare if rng.random() < (0.5 if by.style.sides else 0.15) else 0
    drop = max(0, min(spare, drop or rng.choice([0, 0, 6, 16])))
    for cell in table.cells:
        if cell.row + cell.rowspan == first:
            cell.padding["bottom"] += drop
    width = min((cell.col for cell in totals if cell.text), default=0)
    if sum(table.widths[:width]) > 170 and len(table.rows) - first > 1 and rng.random() < 0.45:
        remark = Cell(first, 0, any_of(rng, REMARKS), by.style.type, len(table.rows) - first, width)
        remark.mark = Mark("remark", "outside")
        remark.padding |= {"top": 4, "left": 2, "right": 20}
        table.cells[:] = [cell for cell in table.cells if cell.row < first or cell.col >= width]
        table.cells.append(remark)
        table.cells.sort(key=lambda cell: (cell.row, cell.col))


def _closing(by: Publisher, number: int, room: float) -> list[Block]:
    rng = by.rng
    if number < 2:
        width = room * rng.uniform(0.45, 1)
        table = by.table(["taxes", "taxes amounts"][number], width, 110, [2, 3, 4])
        beside = [Columns([[], table], [room - width + 0.01, width])]
        return [Space(10), *rng.choice([table, beside])]
    if number < 4:
        return by.paragraph(2) if number == 2 else [Text(any_of(rng, REMARKS), by.type)]
    return (forms.details if number == 4 else forms.signatures)(rng, room, by.type)

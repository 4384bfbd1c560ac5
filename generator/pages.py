"""Kinds of page. Each fills a room and a depth, in the way of one publisher."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from generator import forms, furniture, measure
from generator.furniture import arranged, rule, share, side_by_side
from generator.invoice_pages import invoice
from generator.model import FRAME_PADDING, Block, Columns, Page, Space, Stroke, Text
from generator.publisher import Publisher, Source
from generator.styles import MONO, PAPER, SANS, SERIF, as_in_latex
from generator.truth import ink
from generator.words import any_of, fill

PAPERS = [(595, 842), (612, 792)]
FILL = 0.96  # of the page's height, since engines differ a little
# Kinds of table, each named about as often as it is met.
GENERAL = "statistics comparison " * 3 + "financial short register facts " * 2
GENERAL += "properties amounts checklist prices lab results week timetable matrix"
SCIENTIFIC = "results " * 12 + "matrix properties comparison " * 2
SCIENTIFIC += "regression checklist short statistics"
LONG = "register " * 7 + "canvass bank " * 2
LONG += "statistics race standings prices timetable departures lab comparison checklist"
NARROW = "contest contest short short standings"
WIDE = "race register statistics lab financial prices departures results"


def report(by: Publisher, room: float, depth: float, kinds: str = GENERAL) -> list[Block]:
    rng, top = by.rng, []
    shape = rng.choices(["single", "columns", "wide", "pair", "beside"], [8, 4, 1, 3, 2])[0]
    tables, gutter = rng.choice([0.3, 0.5, 0.9]), rng.uniform(10, 30)
    each = share(room, 2, gutter)
    if shape == "wide":
        top = by.table(kinds, room, depth / 2)
    elif shape == "pair":
        pair = [by.table(kinds, each, depth / 2) for _ in range(2)]
        top = [*by.paragraph(), Space(6), side_by_side(pair, room, gutter)]
    elif shape == "beside":
        table = by.table(kinds, each, depth / 2)
        stacks = [table, by.flow(kinds, 0, each, max(90, measure.height(table, each)))]
        top = [side_by_side(rng.sample(stacks, 2), room, gutter)]
    top.append(Space(16 if top else 0))
    depth -= measure.height(top, room)
    if shape in ("columns", "wide"):
        stacks = [by.flow(kinds, tables, each, depth) for _ in range(2)]
        return [*top, side_by_side(stacks, room, gutter)]
    return top + by.flow(kinds, tables, room, depth * rng.choice([0.6, 1, 1]))


def paper(by: Publisher, room: float, depth: float) -> list[Block]:
    _as_paper(by)
    return report(by, room, depth, SCIENTIFIC)


def paper_tables(by: Publisher, room: float, depth: float) -> list[Block]:
    """Many tables between paragraphs, mostly without captions, at any line spacing."""
    rng, leading = by.rng, by.rng.choice([1.2, 1.2, 1.35, 1.5, 1.8, 2.2])
    _as_paper(by)
    by.retitle(wording=rng.choice(["", "", "", "caption"]), note_share=0.02)
    by.type = by.type._replace(leading=leading)
    by.restyle(
        type=by.style.type._replace(leading=rng.choice([leading, leading, 1.2])),
        valign="middle",
        centres_labels=True,
        section_align=rng.choice(["center", "center", "left"]),
        under_spanner=rng.choice([by.style.under_spanner, None]),
        group_gap=rng.choice([0, 0, 0, 0.3]),
    )
    kinds = "framed framed experiments experiments results results glossary models matrix"
    across, gutter = rng.choice([1, 1, 2]), rng.uniform(10, 24)
    each, stacks = share(room, across, gutter), []
    for _ in range(across):
        blocks: list[Block] = []
        while (left := depth - measure.height(blocks, each)) > 90:
            prose = by.paragraph(3) if rng.random() < 0.8 else []
            gap = Space(rng.uniform(6, 16))
            table = by.table(kinds, each, left - measure.height(prose, each) - 2 * gap.height)
            if not table:
                break
            blocks += [*prose, gap, *table, gap]
        stacks.append(blocks)
    return [side_by_side(stacks, room, gutter)]


def _as_paper(by: Publisher) -> None:
    rng = by.rng
    by.style, by.align, by.indent = as_in_latex(rng, by.style), "justify", rng.choice([0, 10, 15])
    by.retitle(
        wording=rng.choice(["caption", "caption", ""]),
        place=rng.choice(["above", "below"]),
        align="center",
        type=by.type._replace(size=by.type.size - rng.randint(0, 1)),
        gap=rng.uniform(3, 10),
        note_share=0.06,
    )
    by.furniture = [furniture.heading, furniture.formulas] * 3
    by.furniture += [furniture.figure, furniture.program, furniture.listing]


def filing(by: Publisher, room: float, depth: float) -> list[Block]:
    rng, kinds = by.rng, "financial " * 6 + "amounts"
    by.retitle(wording=rng.choice(["lead-in", "lead-in", "heading"]), place="above")
    by.restyle(stretch=rng.choice([2.2, 4]), number_align="decimal", text_align="left")
    by.furniture = [furniture.heading] * 4 + [furniture.listing]
    if rng.random() < 0.25:
        by.retitle(wording="statement", note_share=0.9)
        return by.table("financial", room, depth, [24, 36, 48])
    if rng.random() < 0.3:
        return report(by, room, depth, kinds)
    return by.flow(kinds, 0.6, room, depth)


def datasheet(by: Publisher, room: float, depth: float) -> list[Block]:
    by.retitle(wording=by.rng.choice(["heading", "heading", "numbered"]), place="above")
    by.restyle(stretch=4)
    by.furniture = [
        furniture.figure,
        furniture.bullets_abreast,
        furniture.listing,
        forms.statements,
    ]
    return by.flow("datasheet " * 4 + "properties facts short", 0.8, room, depth)


def _report_head(by: Publisher, room: float) -> list[Block]:
    rng, blocks = by.rng, []
    lines = [rule(room, by.type)] * (rng.random() < 0.4 and not by.style.typed)
    if rng.random() < 0.55:
        stamps = "Run date: <mm>/<dd>/##\nRun time: <mm>:<min>|Page ~|Report <code>\nUser: @@@|"
        texts = [any_of(rng, each) for each in (stamps, "!<company>[;\n<month> ~, <year>]", stamps)]
        widths = [room * 0.27, room * 0.46, room * 0.27]
        head = arranged([texts], widths, ["left", "center", "right"], by.type)
        blocks += [head, Space(rng.uniform(2, 14))]
    if rng.random() < 0.3:
        blocks += [*lines, *forms.details(rng, room, by.type)]
    return [*blocks, *lines, Space(rng.uniform(1, 10))] if blocks else []


def listing(by: Publisher, room: float, depth: float) -> list[Block]:
    by.retitle(wording=by.rng.choice(["heading", ""]), note_share=0.15)
    by.restyle(stretch=by.rng.choice([1.3, 4, 4]))
    top = _report_head(by, room)
    return top + by.table(LONG, room, depth - measure.height(top, room), [8, 14, 20, 30, 45, 60])


def stacked(by: Publisher, room: float, depth: float) -> list[Block]:
    """Tables of the same columns, close under or beside each other."""
    rng, top = by.rng, _report_head(by, room)
    by.retitle(wording=rng.choice(["heading"] * 4 + [""]), note_share=0.03)
    by.restyle(stretch=rng.choice([1.3, 4, 4]))
    across, gutter = rng.choice([1, 1, 1, 2, 2, 3]), rng.uniform(8, 26)
    down = max(rng.randint(1, 5), 3 - across)
    frame = Stroke(0.7) if rng.random() < 0.12 and not by.style.sides else None
    each = share(room, across, gutter) - 2 * FRAME_PADDING * bool(frame)
    gap = Space(rng.choice([1, 4, 8, 14, 24]) + (0 if by.titling.wording else 4))
    deepest = (depth - measure.height(top, room)) / down - gap.height - 10
    sizes = [rng.randint(2, 36 // down) for _ in range(across * down)]
    parts = by.series(f"{NARROW} {WIDE}" if across == 1 else NARROW, each, deepest, sizes)
    if frame:
        parts = [[Columns([part], [each], frame=frame)] for part in parts]
    stacks = [[b for part in parts[col::across] for b in (*part, gap)] for col in range(across)]
    return [*top, side_by_side(stacks, room, gutter)]


def menu(by: Publisher, room: float, depth: float) -> list[Block]:
    rng, across, gutter = by.rng, by.rng.choice([1, 2, 2, 3]), by.rng.uniform(14, 36)
    by.retitle(wording="", note_share=0.1)
    by.restyle(stretch=4, number_align="right", section_size=rng.choice([1, 1.2, 1.5]))
    by.restyle(group_gap=rng.uniform(0.6, 1.6), text_align="left")
    top = [Text(fill(rng, "<name> <name>"), by.type._replace(size=18), "center"), Space(14)]
    sizes = [rng.randint(10, 30)] * across
    parts = by.series("menu", share(room, across, gutter), depth - 40, sizes)
    return [*top, side_by_side(parts + [[]] * (across - len(parts)), room, gutter)]


def lone_table(by: Publisher, room: float, depth: float) -> list[Block]:
    rng = by.rng
    by.retitle(wording=rng.choice(["", "", "heading", "lead-in"]), note_share=0.05)
    kinds = "short " * 6 + "statistics properties amounts facts facts register invoice financial"
    table = by.table(kinds, room, depth / 2, [1, 2, 2, 3, 3, 4, 5])
    after = by.paragraph(2) if rng.random() < 0.3 else []
    return [Space(rng.choice([0, 0, 40])), *table, Space(14), *after]


def continuation(by: Publisher, room: float, depth: float) -> list[Block]:
    """The end of a table from the page before, with or without its header."""
    rng, usual = by.rng, by.titling
    by.retitle(wording="", note_share=0.1)
    kinds, sizes = LONG + " invoice short financial" * 2, [1, 1, 2, 2, 3, 6, 20, 45]
    blocks = by.table(kinds, room, depth, sizes, head=rng.random() < 0.5)
    blocks.append(Space(rng.uniform(12, 24)))
    by.titling = usual
    rest = (depth - measure.height(blocks, room)) * rng.choice([0, 0.4, 1]) - 70
    return blocks + by.paragraph(2) + by.flow(GENERAL, 0.25, room, rest) if rest > 0 else blocks


def table_free(by: Publisher, room: float, depth: float) -> list[Block]:
    rng = by.rng
    by.furniture = rng.choice(
        [
            by.furniture,
            [forms.blank_form, forms.blank_form, forms.signatures, forms.addresses],
            [furniture.contents, furniture.contents, furniture.index],
            [furniture.figure, furniture.figure, furniture.prose_abreast, furniture.key_figures],
            [forms.details, forms.statements, furniture.heading, forms.addresses],
            [furniture.program, furniture.formulas, furniture.listing, furniture.bullets_abreast],
        ]
    )
    top = [*rng.choice(by.furniture)(rng, room, by.type), Space(10)]
    across, gutter = rng.choice([1, 2, 3] if room > 600 else [1, 1, 2]), rng.uniform(10, 28)
    depth = (depth - measure.height(top, room)) * rng.choice([0, 0.5, 1, 1])
    stacks = [by.flow("", 0, share(room, across, gutter), depth) for _ in range(across)]
    return [*top, side_by_side(stacks, room, gutter)]


def boxed_records(by: Publisher, room: float, depth: float) -> list[Block]:
    by.retitle(wording="heading", place="above")
    by.restyle(stretch=4, valign=by.rng.choice(["top", "top", "middle"]), breaks_figures=False)
    by.restyle(text_align="left", hang=0, wraps=False)
    return by.flow("boxes", 0.85, room, depth)


def ballot(by: Publisher, room: float, depth: float) -> list[Block]:
    """Many small results without headers, each under its title."""
    rng, top = by.rng, _report_head(by, room)
    subtitles = rng.choice(
        ["Vote for one|Vote for two", "(Vote for ~)", "~ of ~# precincts reporting"]
    )
    bold = by.titling.type._replace(bold=True)
    by.retitle(wording="heading", place="above", type=bold, note_share=0, subtitles=subtitles)
    by.restyle(stretch=rng.choice([1.5, 4]), centred=False, text_align="left")
    across, down, gutter = rng.choice([1, 2, 2, 3]), rng.randint(3, 7), rng.uniform(12, 30)
    gap, sizes = Space(rng.uniform(4, 20)), [rng.randint(2, 4) for _ in range(across * down)]
    each, depth = share(room, across, gutter), depth - measure.height(top, room)
    parts, stacks = by.series("votes", each, depth, sizes), [[] for _ in range(across)]
    for number, part in enumerate(parts):
        stack = stacks[number % across]
        stack += [*part, gap] * (measure.height(stack + part, each) < depth - gap.height)
    return [*top, side_by_side(stacks, room, gutter)]


def wrapped_menu(by: Publisher, room: float, depth: float) -> list[Block]:
    rng, gutter = by.rng, by.rng.uniform(14, 36)
    by.retitle(wording="heading", place="above", note_share=0)
    by.restyle(stretch=4, number_align="right", text_align="left")
    by.restyle(valign=rng.choice(["top", "bottom"]))
    across = 3 if room > 600 else 2
    each = share(room, across, gutter)
    stacks = [by.table("dishes", each, depth, [8, 14, 24]) for _ in range(across)]
    return [side_by_side(stacks, room, gutter)]


def safety_sheet(by: Publisher, room: float, depth: float) -> list[Block]:
    by.retitle(wording=by.rng.choice(["heading", ""]), note_share=0.1)
    by.restyle(stretch=4, text_align="left", valign="top")
    by.furniture = [forms.statements, forms.statements, furniture.heading, furniture.listing]
    return by.flow("ingredients", 0.25, room, depth)


def paired_statements(by: Publisher, room: float, depth: float) -> list[Block]:
    by.retitle(wording="lead-in")
    by.restyle(stretch=4, number_align="decimal", text_align="left", section_align="left")
    by.restyle(plain_sections=True, group_gap=0, bold=by.style.bold - {"section"})
    by.furniture = [furniture.heading]
    return by.flow("shares shares financial", 0.6, room, depth)


class Layout(NamedTuple):
    fill: Callable[[Publisher, float, float], list[Block]]
    weight: float
    styles: str  # those that it has most often
    sizes: tuple[float, ...] = (8, 9, 9, 10, 10, 11)
    landscape: float = 0.05
    running_header: float = 1  # the chance that one is considered


SMALL = 6.5, 7, 8, 9, 10
LAYOUTS = {
    "report": Layout(report, 14, "grid shaded-grid booktabs row-lines"),
    "paper": Layout(paper, 17, "booktabs " * 5 + "bars bars column-lines grid", (8, 9, 10), 0, 0.4),
    "filing": Layout(filing, 7, "underlined-totals underlined-totals annual-report"),
    "datasheet": Layout(datasheet, 6, "grid grid column-lines open-sides shaded-grid", SMALL, 0),
    "invoice": Layout(
        invoice, 18, "head-band head-box column-lines grid row-lines borderless", running_header=0.1
    ),
    "listing": Layout(
        listing, 12, "grid plain borderless underlined-heads typed", SMALL, 0.45, 0.5
    ),
    "stacked": Layout(stacked, 9, "grid plain borderless head-box typed", SMALL, 0.15, 0.5),
    "menu": Layout(menu, 2.5, "plain", landscape=0.3, running_header=0),
    "lone-table": Layout(lone_table, 6, "plain plain borderless grid", (9, 10, 11, 12), 0, 0.3),
    "continuation": Layout(continuation, 5, "grid grid plain row-lines", running_header=0.7),
    "table-free": Layout(table_free, 7, "plain", landscape=0.15),
}
# Pages of the sorts that the layout model gets wrong most often.
HARD = {
    "paper-tables": LAYOUTS["paper"]._replace(fill=paper_tables, weight=5, sizes=(9, 10, 11)),
    "boxed-records": Layout(boxed_records, 1.5, "grid grid open-sides shaded-grid", SMALL, 0),
    "ballot": Layout(ballot, 1.5, "plain plain row-lines stripes", SMALL[1:], 0.1),
    "wrapped-menu": LAYOUTS["menu"]._replace(fill=wrapped_menu, weight=1),
    "safety-sheet": Layout(safety_sheet, 1, "grid row-lines plain framed"),
    "paired-statements": LAYOUTS["filing"]._replace(fill=paired_statements, weight=1.5),
}


def compose(
    rng: Random, name: str, style: str, fonts: set[str], can_turn: bool, source: Source | None
) -> Page:
    """A page of the layout of that name, with its marked texts inked."""
    is_paper = name.startswith("paper")
    layout, margin = (LAYOUTS | HARD)[name], rng.choice([28, 36, 42, 50, 57, 72])
    width, height = sorted(rng.choice(PAPERS), reverse=rng.random() < layout.landscape)
    is_mono = style in ("typed", "typewriter") or (not is_paper and rng.random() < 0.04)
    wanted = MONO if is_mono else PAPER if is_paper else SERIF + SANS
    families = [family for family in wanted if family in fonts] or sorted(fonts)
    by, room = Publisher(rng, style, families, rng.choice(layout.sizes)), width - 2 * margin
    by.can_turn, by.source = can_turn, source
    is_letter = name == "invoice" and rng.random() < 0.5
    footer = (forms.letter_foot if is_letter else furniture.footer)(rng, room, by.type)
    footer_top = height - margin * 0.7 - measure.height(footer, room)
    has_header = rng.random() < layout.running_header
    blocks = furniture.running_header(rng, room, by.type) if has_header else []
    depth = (footer_top - margin) * FILL - measure.height(blocks, room)
    if rng.random() < 0.04:  # a frame around it all
        room -= 2 * FRAME_PADDING
        blocks.append(Columns([layout.fill(by, room, depth - 10)], [room], frame=Stroke(1)))
    else:
        blocks += layout.fill(by, room, depth)
    page = Page(width, height, margin, blocks, footer, footer_top)
    ink(page)
    return page

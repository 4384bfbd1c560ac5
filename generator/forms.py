"""Addresses, labelled details, blank forms and signatures: text in rows, and yet no table."""

from random import Random

from generator import measure
from generator.furniture import arranged, boxed, line, rule, side_by_side
from generator.kinds.invoices import TERMS, term
from generator.model import Block, Mark, Space, Table, Text, Type
from generator.words import any_of, fill

ADDRESS = (
    "[<company>;<name> <name>]\n[;Attn: <name> <name>\n]<street>\n"
    "<town>[, @@ #####; @@# #@@][;\n<place>]"
)
CONTACTS = [
    "<company>\n<street>\n##### <town>",
    "Tel: +## ### #######\nFax: +## ### #######\n<word>.example",
    "<name> Bank\nIBAN: @@## #### #### ####\nBIC: @@@@@@@@",
    "VAT no. @@#########\nReg. no. ######\nDirector: <name> <name>",
]


def address(rng: Random, room: float, type: Type, align: str = "left") -> list[Block]:
    label = any_of(rng, "Bill To:|Ship To|Sold to:|Vendor|Customer|From:||")
    blocks = [
        line(label, room, type._replace(bold=True), align),
        line(fill(rng, ADDRESS), room, type, align),
    ]
    return blocks if label else blocks[1:]


def addresses(rng: Random, room: float, type: Type) -> list[Block]:
    count, gutter = rng.choice([2, 2, 3]) if room > 400 else 2, rng.choice([0, 20, 50])
    row = side_by_side([[]] * count, room, gutter)
    labels = rng.sample(["!Bill To", "!Ship To", "!Remit To", "!Supplier"], count)
    look, fill_colour = rng.choice(["plain", "plain", "band", "box"]), rng.choice(["", "#dddddd"])
    stacks = []
    for label, width in zip(labels, row.widths, strict=True):
        head, body = (
            arranged([[text]], [width - 1], ["left"], type) for text in (label, fill(rng, ADDRESS))
        )
        if look == "box":
            stacks.append([boxed(head, fill=fill_colour), boxed(body)])
        else:
            stacks.append(
                [boxed(head, ["bottom"], fill=fill_colour) if look == "band" else head, body]
            )
    return [row._replace(stacks=stacks)]


def details(rng: Random, room: float, type: Type) -> list[Block]:
    """Loose lines of labels and values, one or more pairs to a line."""
    pairs = rng.randint(1, max(1, min(3, int(room // (type.size * 15)))))
    bold, colon = (
        rng.choice(["", "!"]),
        rng.choice([":", ":", ":", " :", "" if room < 280 else ":"]),
    )
    labels = rng.sample(list(TERMS), pairs * rng.randint(2, 5 if pairs == 1 else 4))
    rows = [labels[start : start + pairs] for start in range(0, len(labels), pairs)]
    if colon and rng.random() < 0.35:
        return [_run_in(rng, row, room, type) for row in rows]
    texts = [
        [text for label in row for text in (bold + label + colon, term(rng, label))] for row in rows
    ]
    first = min(room / pairs / 2, type.size * rng.uniform(8, 13))
    aligns = rng.choice(
        [
            ["left", "left"],
            ["left", "left"],
            ["right", "left"],
            ["left", "right" if room < 280 else "left"],
        ]
    )
    table = arranged(texts, [first, room / pairs - first] * pairs, aligns * pairs, type)
    for cell, gap in zip(table.cells, [rng.choice([0, 0, 2, 4])] * len(table.cells), strict=True):
        cell.padding |= {"right": 5, "bottom": gap}
    return [table]


def _run_in(rng: Random, labels: list[str], room: float, type: Type) -> Table:
    """One line, with each value just after its label."""
    texts = [f"{label}: {term(rng, label)}" for label in labels]
    shares = [rng.choice([1, 1, 1.3]) for _ in labels]
    widths = [room * share / sum(shares) for share in shares]
    return arranged([texts], widths, ["left"] * len(labels), type)


def statements(rng: Random, room: float, type: Type) -> list[Block]:
    """Labels with answers of any length, as on a safety data sheet."""
    label, between = rng.choice([("!<title>:", ""), ("<title>:", ""), ("<title>", ":")])
    answers = "Not applicable|No data available|<int> °C|<sentence>|<sentence> <sentence>|<Noun>"
    rows = [[fill(rng, label), between, any_of(rng, answers)] for _ in range(rng.randint(2, 9))]
    first, gap = room * rng.uniform(0.3, 0.45), rng.choice([0, 3, 7])
    table = arranged(rows, [first, 10, room - first - 10], ["left"] * 3, type)
    for cell in table.cells:
        cell.padding["bottom"] = gap
    return [table]


def boxed_details(rng: Random, room: float, type: Type) -> list[Block]:
    """Boxes that each hold a label over its value. One reader sees a table there, another none."""
    mark, rows = Mark(f"details {rng.getrandbits(32)}", "ignored"), []
    for _ in range(rng.randint(1, 3)):
        labels = rng.sample(
            list(TERMS), rng.randint(2, max(2, min(6, int(room // (type.size * 9)))))
        )
        texts = [f"{label}\n{term(rng, label)}" for label in labels]
        rows.append(boxed(_even([texts], room - 1, type._replace(size=type.size - 1))))
        for cell in rows[-1].cells:
            cell.mark = mark
    return rows


def blank_form(rng: Random, room: float, type: Type) -> list[Block]:
    look, blocks = rng.choice(["boxes", "lines", "typed", "ticks"]), []
    for number in range(1, rng.randint(4, 10)):
        labels = [
            any_of(rng, f"<Noun>|<title>|{'|'.join(TERMS)}")
            for _ in range(rng.randint(1, 3 if room > 350 else 2))
        ]
        if look == "boxes":
            blocks.append(
                boxed(
                    _even([[f"{label}\n\xa0" for label in labels]], room - 1, type._replace(size=7))
                )
            )
        elif look == "ticks":
            row = [f"{number}.", fill(rng, "<long>?"), "□ Yes", "□ No"]
            blocks += [arranged([row], [20, room - 110, 45, 45], ["left"] * 4, type), Space(4)]
        else:
            blocks += [_blanks(labels, room, type, look == "typed"), Space(8)]
    return blocks


def _blanks(labels: list[str], room: float, type: Type, is_typed: bool) -> Table:
    texts, widths, each = [], [], room / len(labels)
    for label in labels:
        used = min(measure.width(label + ":", type) + 8, each * 0.7)
        texts += [label + ":", "_" * int((each - used) / measure.width("_", type) - 1) * is_typed]
        widths += [used, each - used]
    table = arranged([texts], widths, ["left"] * len(texts), type)
    if not is_typed:
        boxed(table._replace(cells=table.cells[1::2]), ["bottom"], pad=0)
    return table


def signatures(rng: Random, room: float, type: Type) -> list[Block]:
    text = rng.choice(
        [
            "<name> <name>\n[Director;Chief Financial Officer;Clerk]",
            "[Signature;Date;Approved by]",
            "By: /s/ <name> <name>\nName: <name> <name>\nTitle: <title>",
        ]
    )
    row = side_by_side([[]] * rng.randint(2, 3 if room > 350 else 2), room, 30)
    stacks = [[Space(16), rule(width, type), Text(fill(rng, text), type)] for width in row.widths]
    return [row._replace(stacks=stacks)]


def letter_foot(rng: Random, room: float, type: Type) -> list[Block]:
    texts = [fill(rng, each) for each in CONTACTS[: rng.randint(2, 4)]]
    return [*[rule(room, type)] * rng.randint(0, 1), _even([texts], room, Type(type.family, 7))]


def _even(rows: list[list[str]], room: float, type: Type) -> Table:
    count = len(rows[0])
    return arranged(rows, [room / count] * count, ["left"] * count, type)

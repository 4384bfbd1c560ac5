"""What stands around tables and is not one. Each maker takes a random source, room and type."""

from random import Random

from generator import measure, words
from generator.charts import chart, diagram, lying_bars, pie
from generator.model import SIDES, Block, Cell, Columns, Mark, Space, Stroke, Table, Text, Type
from generator.styles import MONO, PALETTES, WHITE
from generator.words import any_of, fill

CITATION = "@. <name>, @. <name> and @. <name>. <long>. In Proc. @@@@, pages <int>–<int>, <year>."
STAMPS = (
    "Page ~ of ~#|<mm>/<dd>/<year> ~:<min> PM|<month> <year>|Rev. #.#|<code>|Annual Report <year>|~"
)


def arranged(rows: list[list[str]], widths: list[float], aligns: list[str], type: Type) -> Table:
    """A leading `!` makes a text bold."""
    cells = [
        Cell(
            row,
            col,
            text.lstrip("!"),
            type._replace(bold=type.bold or text[:1] == "!"),
            align=aligns[col],
        )
        for row, texts in enumerate(rows)
        for col, text in enumerate(texts)
    ]
    return Table(cells, widths)


def line(
    text: str, room: float, type: Type, align: str = "left", mark: Mark | None = None
) -> Table:
    return Table([Cell(0, 0, text, type, align=align, mark=mark)], [room])


def boxed(
    table: Table, sides=SIDES, stroke: Stroke | None = None, fill: str = "", pad: float = 2
) -> Table:
    for cell in table.cells:
        cell.padding, cell.fill = dict.fromkeys(SIDES, pad), fill
        cell.borders = dict.fromkeys(sides, stroke or Stroke(0.5))
    return table


def rule(room: float, type: Type, width: float = 0.6) -> Table:
    return boxed(line("", room, type._replace(size=1)), ["bottom"], Stroke(width), pad=1)


def side_by_side(stacks: list[list[Block]], room: float, gutter: float) -> Columns:
    return Columns(stacks, [share(room, len(stacks), gutter)] * len(stacks), gutter)


def share(room: float, count: int, gutter: float) -> float:
    return (room - gutter * (count - 1)) / count


def heading(rng: Random, room: float, type: Type) -> list[Block]:
    text = any_of(rng, "||~.#\xa0\xa0|~. |Note ~ – |SECTION ~: ") + words.title(rng, 2)
    larger = type._replace(size=type.size + rng.choice([0, 1, 3]), bold=True)
    head = line(text, room, larger)
    if rng.random() < 0.15:
        head = boxed(
            line(text, room, larger._replace(colour=WHITE)), [], fill=rng.choice(PALETTES)[0]
        )
    return [head, Space(5), Text(words.prose(rng, 3), type)]


def listing(rng: Random, room: float, type: Type) -> list[Block]:
    mark = rng.choice(["•", "•", "–", "o", "{}.", "({})", "[{}]", "4.{}", "{})"])
    item = rng.choice(["<long>", "<title>", "<sentence>[; <sentence>]", CITATION])
    rows = [[mark.format(number), fill(rng, item)] for number in range(1, rng.randint(4, 9))]
    hang, offset = type.size * rng.uniform(2, 3.5), rng.choice([0, 14])
    table = arranged(rows, [hang, room - hang - offset], ["left", "left"], type)
    for cell, gap in zip(table.cells, [rng.choice([0, 3, 6])] * len(table.cells), strict=True):
        cell.padding["bottom"] = gap
    return [table._replace(offset=offset)]


def bullets_abreast(rng: Random, room: float, type: Type) -> list[Block]:
    count, mark = max(2, min(int(room // 150), rng.randint(2, 3))), rng.choice(["•", "-", "□"])
    lists = [
        "\n".join(f"{mark} {words.title(rng)}" for _ in range(rng.randint(3, 7)))
        for _ in range(count)
    ]
    return [side_by_side([[Text(each, type)] for each in lists], room, 12)]


def formulas(rng: Random, room: float, type: Type) -> list[Block]:
    def term() -> str:
        shape = rng.choice(["{}_{{i}}", "{}^{{2}}", "log {}", "f({})", "2{}_{{t−1}}", "({} − 1)"])
        return shape.format(rng.choice("abnwxyzαλ"))

    first, is_matrix = rng.randint(1, 20), rng.random() < 0.25
    if is_matrix:
        rows = [
            ["A =" * (row == 1), *(any_of(rng, "0|1|−1|a_{##}|· · ·") for _ in range(3))]
            for row in range(3)
        ]
        table = arranged(rows, [type.size * 3] * 4, ["center"] * 4, type)
        for cell in table.cells:
            cell.borders = {
                side: Stroke(0.5) for side, col in (("left", 1), ("right", 3)) if cell.col == col
            }
        return [table._replace(offset=room / 2 - type.size * 6)]
    rows = [
        [term(), "=", " + ".join(term() for _ in range(rng.randint(2, 4))), f"({first + line})"]
        for line in range(rng.randint(1, 4))
    ]
    widths = [part * room for part in (0.27, 0.07, 0.52, 0.14)]
    return [
        arranged(rows, widths, ["right", "center", "left", "right"], type._replace(italic=True))
    ]


def callout(rng: Random, room: float, type: Type) -> list[Block]:
    dark, light = rng.choice(PALETTES)
    sides, box = rng.choice([SIDES, ["top", "bottom"]]), line(words.prose(rng, 4), room - 2, type)
    return [boxed(box, sides, Stroke(0.75, dark), rng.choice([light, ""]), 6)]


def program(rng: Random, room: float, type: Type) -> list[Block]:
    shapes = "<noun> = load(<noun>)|for <noun> in <noun>:|if <noun> > ~:|return <noun>, <noun>|end"
    numbers, remarks = rng.choice(["{}:", "{}", ""]), rng.choice(["", "[;// <noun>]"])
    rows = [
        [
            numbers.format(n),
            "\xa0" * rng.choice([0, 2, 4]) + any_of(rng, shapes),
            fill(rng, remarks),
        ]
        for n in range(1, rng.randint(5, 14))
    ]
    mono = Type(next(filter(measure.installed().__contains__, MONO), type.family), 8)
    code = arranged(
        rows, [22, room * 0.65 - 22, room * 0.35], ["left"] * 3, rng.choice([mono, type])
    )
    head = Text(fill(rng, "Algorithm ~ <title>"), type._replace(bold=True))
    return rng.choice(
        [[code], [rule(room, type, 1), head, rule(room, type), code, rule(room, type)]]
    )


def figure(rng: Random, room: float, type: Type) -> list[Block]:
    caption = Text(fill(rng, "[Figure;Fig.] ~[.;:] <long>"), type._replace(size=type.size - 1))
    count, draw = (
        rng.randint(1, max(1, int(room // 190))),
        rng.choice([chart] * 4 + [diagram, lying_bars, pie]),
    )
    drawn = [[draw(rng, share(room, count, 8), Type(type.family, 7))] for _ in range(count)]
    return [side_by_side(drawn, room, 8), Space(4), caption]


def contents(rng: Random, room: float, type: Type) -> list[Block]:
    number = rng.choice(["", "{}", "{}.", "2.{}", "Item {}."])
    pages = sorted(rng.sample(range(1, 140), rng.randint(5, 22)))
    rows = [[number.format(n), words.title(rng, 2), str(page)] for n, page in enumerate(pages, 1)]
    first = type.size * len(number) * 0.7 + 1
    table = arranged(rows, [first, room - first - 24, 24], ["left", "left", "right"], type)
    dot, gap = rng.choice([".", ".", "\xa0.", ""]), rng.choice([0, 2, 6])
    for cell in table.cells:
        cell.padding["bottom"] = gap
        if dot and cell.col == 1:
            spare = table.room(cell) / measure.SLACK - measure.width(cell.text, type)
            cell.leader = dot * int(spare / measure.width(dot, type) - 1)
    return [
        Text(any_of(rng, "Contents|Table of Contents|INDEX"), type._replace(bold=True)),
        Space(6),
        table,
    ]


def index(rng: Random, room: float, type: Type) -> list[Block]:
    entry = rng.choice(["[;\xa0\xa0\xa0]<noun>[; <noun>], <int>[;, <int>;–<int>]", "<name> <name>"])
    count, depth = max(2, int(room // 140)), rng.randint(6, 30)
    stacks = [[Text("\n".join(fill(rng, entry) for _ in range(depth)), type)] for _ in range(count)]
    return [side_by_side(stacks, room, 12)]


def prose_abreast(rng: Random, room: float, type: Type) -> list[Block]:
    text = rng.choice(["<sentence> <sentence>[; <sentence>]", "<company>\n<street>\n<town>"])
    align, bold = rng.choice(["left", "justify", "center"]), type._replace(bold=True)
    stacks = [
        [Text(fill(rng, "<name> <name>"), bold, align), Text(fill(rng, text), type, align)]
        for _ in range(max(2, min(int(room // 130), rng.randint(2, 4))))
    ]
    return [side_by_side(stacks, room, 14)]


def key_figures(rng: Random, room: float, type: Type) -> list[Block]:
    large, align = (
        type._replace(size=rng.uniform(14, 24), bold=True),
        rng.choice(["left", "center"]),
    )
    count, blocks = max(2, min(int(room // 110), rng.randint(2, 5))), []
    for _ in range(rng.randint(1, 2)):
        figures = [any_of(rng, "<int>|~%|$~.#bn|£<int>m|+~.#%") for _ in range(count)]
        stacks = [
            [Text(each, large, align), Text(fill(rng, "<title>[;\n(<year>: <int>)]"), type, align)]
            for each in figures
        ]
        blocks += [side_by_side(stacks, room, 12), Space(10)]
    return blocks


def running_header(rng: Random, room: float, type: Type) -> list[Block]:
    look, small = (
        rng.choice(["none", "plain", "plain", "rule", "rule", "band"]),
        Type(type.family, 8),
    )
    if look == "none":
        return []
    rows = [
        [
            any_of(rng, each)
            for each in ("<company>|<title>|Table of Contents", "|||<title>", STAMPS)
        ]
        for _ in range(rng.choice([1, 1, 1, 2]))
    ]
    head = arranged(
        rows, [room * 0.37, room * 0.3, room * 0.33], ["left", "center", "right"], small
    )
    boxed(head, [], fill="#e3e3e3" * (look == "band"), pad=1)
    return [head, *[rule(room, type)] * (look == "rule"), Space(rng.uniform(4, 24))]


def footer(rng: Random, room: float, type: Type) -> list[Block]:
    small, number = Type(type.family, 8), any_of(rng, "~|Page ~ of ~#|- ~ -|<company> · <year> · ~")
    thirds = [[any_of(rng, STAMPS), any_of(rng, "|<title>"), fill(rng, "[;Page ]~")]]
    return rng.choice(
        [
            [Space(1)],
            [Text(number, small, rng.choice(["left", "center", "right"]))],
            [
                *[rule(room, type)] * rng.randint(0, 1),
                arranged(thirds, [room / 3] * 3, ["left", "center", "right"], small),
            ],
        ]
    )

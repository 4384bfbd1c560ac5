"""Families of table styling. A family fixes the ruling; the rest is drawn anew for each page."""

from random import Random
from typing import NamedTuple

from generator.model import Stroke, Type

# A family is listed about as often as it is met.
PAPER = ["CMU Serif"] * 3 + ["Liberation Serif", "Nimbus Roman", "Linux Libertine O", "P052"]
SERIF = [*["Liberation Serif"] * 3, *PAPER[2:], "Caladea", "Noto Serif", "DejaVu Serif", "C059"]
SANS = ["Liberation Sans"] * 7 + ["Carlito"] * 3 + ["Liberation Sans Narrow"] * 2
SANS += ["Noto Sans", "DejaVu Sans", "Nimbus Sans", "URW Gothic", "Open Sans", "Lato", "Roboto"]
SANS += ["Bitstream Vera Sans"]
MONO = ["Liberation Mono", "DejaVu Sans Mono", "Nimbus Mono PS", "CMU Typewriter Text"]
# Colours of text end each channel in 0, which leaves room for the number of an ink.
WHITE, GREY = "#f0f0f0", "#606060"
PALETTES = [  # dark, light
    ("#103060", "#dbe5f1"),
    ("#404040", "#e7e7e7"),
    ("#000000", "#c8c8c8"),
    ("#206030", "#e2efda"),
    ("#b05000", "#fde9d9"),
    ("#006080", "#cceeff"),
    ("#601030", "#f3f0ee"),
]


class Style(NamedTuple):
    type: Type
    pad_x: float  # in units of the text size
    pad_y: float
    valign: str
    head_valign: str
    head_align: str  # "" follows the column
    number_align: str  # left, right, center or decimal
    code_align: str
    section_align: str
    total_align: str
    bold: frozenset[str]  # the roles that are, and "stub" for the first column
    stretch: float  # how many times its natural width a table may take
    centred: bool
    hang: float  # the indent of a label's further lines
    group_gap: float  # more room above a group of rows
    detail: Type  # for the further lines of a record
    upper_head: bool
    text_align: str = "left"
    head_angle: int = 0
    head_box: Stroke | None = None  # around the header alone
    head_gap: float = 0.0  # between the header's box and the body's
    open_totals: bool = False  # no rules around the empty cells before a total
    rule_every: int = 0  # rows
    column_fill: str = ""  # of the first column of figures
    breaks_figures: bool = False  # at the edge of a narrow cell
    typed: bool = False  # with characters for rules
    centres_labels: bool = False  # beside their rows, although nothing parts the groups
    plain_sections: bool = False  # neither bold nor italic
    wraps: bool = True  # if not, lines end only where the text says so
    shrinks: bool = False  # to a smaller type, if it is too wide
    section_size: float = 1.0  # in units of the text size
    head_size: float = 1.0
    close_column: int = 0  # one that follows its neighbour after a mere word space
    marked_row: int = 0  # one that is shaded, counted from the last
    ends: Stroke | None = None  # above and below the table
    sides: Stroke | None = None
    under_head: Stroke | None = None
    between_rows: Stroke | None = None
    between_groups: Stroke | None = None
    between_columns: Stroke | None = None
    between_column_groups: Stroke | None = None
    under_spanner: Stroke | None = None
    trim_spanner: bool = False
    underline: Stroke | None = None  # under each heading and around totals, column by column
    head_fill: str = ""
    head_colour: str = "#000000"
    section_fill: str = ""
    stripes: tuple[str, str] = ("", "")
    leaders: bool = False


def _rulings(rng: Random) -> dict[str, dict]:
    dark, light = rng.choice(PALETTES)
    thin = Stroke(rng.choice([0.3, 0.4, 0.5, 0.75]))
    heavy = Stroke(thin.width * 2)
    soft = Stroke(thin.width, rng.choice(["#000000", "#808080", "#bfbfbf", dark]))
    white, dots = Stroke(1.5, "#ffffff"), Stroke(0.6, "#555555", rng.choice(["dotted", "dashed"]))
    band = rng.choice([{"head_fill": light}, {"head_fill": dark, "head_colour": WHITE}])
    zebra = rng.choice([("", light), (light, "")])

    def maybe(value, otherwise=None):
        return rng.choice([value, otherwise])

    def rows(stroke: Stroke) -> dict:
        return dict.fromkeys(["ends", "under_head", "between_rows"], stroke)

    books = {"ends": heavy, "under_head": thin, "under_spanner": thin}
    frame = maybe(heavy, thin)
    return {
        "grid": rows(thin) | {"between_columns": thin, "sides": frame, "ends": frame}
        | {"breaks_figures": rng.random() < 0.12},
        "shaded-grid": rows(soft) | band | {"between_columns": soft, "sides": soft}
        | {"section_fill": maybe(light, ""), "stripes": maybe(zebra, ("", ""))},
        "open-sides": rows(soft) | {"between_columns": soft, "ends": maybe(soft)},
        "row-lines": rows(soft) | maybe(band, {"under_head": heavy}),
        "booktabs": books | {"between_groups": rng.choice([thin, thin, None])}
        | {"trim_spanner": rng.random() < 0.7, "under_spanner": rng.choice([thin, thin, None])},
        "bars": books | {"between_groups": thin, "between_column_groups": thin, "ends": frame},
        "column-lines": books | {"between_columns": thin, "sides": maybe(frame), "ends": frame}
        | {"between_groups": maybe(thin)},
        "underlined-totals": {"underline": thin, "stripes": maybe(zebra, ("", ""))}
        | {"head_valign": "bottom", "valign": "bottom", "number_align": "decimal"}
        | {"leaders": rng.random() < 0.2, "section_align": "left"},
        "stripes": {"stripes": zebra, "ends": maybe(soft)} | maybe(band, {"under_head": thin}),
        "borderless": {"under_head": rng.choice([None, None, thin])},
        "plain": {"head_colour": rng.choice(["#000000", "#000000", dark])},
        "underlined-heads": {"underline": thin, "head_valign": "bottom"},
        "head-band": band | {"between_groups": maybe(soft), "ends": rng.choice([None, None, soft])},
        "head-box": {"head_box": frame, "head_fill": maybe(light, ""), "head_gap": maybe(0.4, 0)}
        | maybe({"sides": thin, "ends": thin, "between_columns": maybe(thin)}, {}),
        "framed": {"ends": frame, "sides": frame, "under_head": maybe(thin)}
        | {"between_rows": rng.choice([None, None, soft])},
        "sparse-lines": books | {"between_groups": soft, "rule_every": maybe(3, 5)}
        | {"between_columns": rng.choice([None, None, soft])},
        "annual-report": {"under_head": Stroke(1, dark), "head_colour": dark}
        | {"head_valign": "bottom"}
        | {"between_groups": thin, "between_rows": maybe(Stroke(0.3, "#bfbfbf"))}
        | {"column_fill": maybe(light, ""), "number_align": "decimal", "section_align": "left"},
        "typed": {"typed": True, "valign": "top", "head_valign": "bottom", "bold": frozenset()},
        "tiles": rows(white) | {"between_columns": white, "head_fill": dark}
        | {"head_colour": WHITE, "stripes": (light, maybe(light, "#f5f5f5"))},
        "dotted-rows": {"between_rows": dots, "under_head": Stroke(1.2, dark), "head_colour": dark},
        "banded-box": band | {"ends": soft, "sides": soft, "section_fill": light}
        | {"between_groups": soft},
        "typewriter": {"under_head": dots, "ends": maybe(dots), "under_spanner": dots}
        | {"trim_spanner": True, "leaders": maybe(True, False), "bold": frozenset()},
    }  # fmt: skip


HELD_OUT = ["tiles", "dotted-rows", "banded-box", "typewriter"]
TUNING = [name for name in _rulings(Random(0)) if name not in HELD_OUT]


def draw_style(rng: Random, name: str, type: Type) -> Style:
    odds = {"head": 0.7, "total": 0.6, "section": 0.65, "stub": 0.1}
    smaller = type._replace(size=type.size - rng.choice([0, 0, 1, 1.5]))
    return Style(
        type=type,
        pad_x=rng.uniform(0.12, 0.25) if rng.random() < 0.18 else rng.uniform(0.25, 0.9),
        pad_y=rng.choice([0, 0, 0.05, 0.1, 0.1, 0.15, 0.2, 0.3, 0.45, 0.7]),
        valign=rng.choice(["top", "top", "top", "middle", "middle", "bottom"]),
        head_valign=rng.choice(["top", "middle", "middle", "bottom", "bottom"]),
        head_align=rng.choice(["", "", "", "", "center", "center", "center", "left"]),
        number_align=rng.choice(
            ["right", "right", "right", "center", "decimal", "decimal", "left"]
        ),
        code_align=rng.choice(["left", "center"]),
        section_align=rng.choice(["left", "left", "left", "center"]),
        total_align=rng.choice(["left", "right", "right"]),
        bold=frozenset(role for role, chance in odds.items() if rng.random() < chance),
        stretch=rng.choice([1, 1, 1.3, 2.2, 2.2, 4]),
        centred=rng.random() < 0.5,
        hang=rng.choice([0, 0, 0, 0.6, 1.2]),
        group_gap=rng.choice([0, 0, 0.4, 1]),
        detail=smaller._replace(italic=rng.random() < 0.2, colour=rng.choice(["#000000", GREY])),
        upper_head=rng.random() < 0.15,
        text_align="center" if rng.random() < 0.08 else "left",
        open_totals=rng.random() < 0.5,
        head_size=rng.choice([1, 1, 1, 1, 0.85, 1.1]),
        close_column=rng.choice([0] * 12 + [1, 1, 2]),
    )._replace(**_rulings(rng)[name])


def as_in_latex(rng: Random, style: Style) -> Style:
    """The same ruling, with the spacing and alignment of a `tabular`."""
    double = style.ends._replace(pattern="double") if style.ends and rng.random() < 0.15 else None
    return style._replace(
        pad_x=rng.choice([0.2, 0.35, 0.6, 0.6, 0.6]),
        pad_y=rng.choice([0, 0, 0.05, 0.1, 0.15]),
        valign=rng.choice(["middle", "middle", "top"]),
        head_valign=rng.choice(["middle", "middle", "bottom", "top"]),
        head_align="",
        number_align=rng.choice(["center", "center", "center", "right", "left"]),
        code_align="center",
        text_align=rng.choice(["left", "left", "center"]),
        bold=frozenset(rng.choice([[], ["head"], ["head", "section"]])),
        stretch=rng.choice([1, 1, 1, 1.3]),
        centred=True,
        hang=0,
        group_gap=rng.choice([0, 0.3, 0.5]),
        upper_head=False,
        head_size=1,
        close_column=0,
        breaks_figures=False,
        wraps=rng.random() < 0.15,
        shrinks=True,
        marked_row=rng.choice([0] * 6 + [1, 2]),
        ends=double or style.ends,
        under_head=rng.choice([double, None]) or style.under_head,
    )

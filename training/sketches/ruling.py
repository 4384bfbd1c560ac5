"""The rules and shading of a sketched table."""

from gridwright.layout.page import Fill, Rule
from training.sketches.content import SketchCell
from training.sketches.pen import Pen
from training.sketches.style import Style


def draw_ruling(
    pen: Pen, style: Style, cells: list[SketchCell], xs: list[float], ys: list[float], depth: int
) -> None:
    rng, width, height = pen.rng, len(xs) - 1, len(ys) - 1
    roles = {cell.row: cell.role for cell in cells}
    merged = [cell for cell in cells if cell.rowspan * cell.colspan > 1]
    for row in _ruled_rows(pen, style, cells, depth, height):
        covered = {
            col
            for c in merged
            for col in range(c.col, c.col + c.colspan)
            if c.row < row < c.row + c.rowspan
        }
        cols = (col for col in range(width) if col not in covered)
        pen.rules += [Rule(xs[col], ys[row], xs[col + 1], ys[row]) for col in cols]
    chance = style.has_walls or (style.ruling in ("box", "booktabs")) * rng.choice([0, 0, 0.4, 1])
    for col, x in enumerate(xs):
        if rng.random() < chance if 0 < col < width else style.has_frame:
            covered = {
                row
                for c in merged
                for row in range(c.row, c.row + c.rowspan)
                if c.col < col < c.col + c.colspan
            }
            pen.rules += [Rule(x, ys[r], x, ys[r + 1]) for r in range(height) if r not in covered]
    is_accounts, inset = style.ruling == "accounts", rng.uniform(0, 0.45) * style.gap
    for cell in cells:
        left, right = xs[cell.col] + inset, xs[cell.col + cell.colspan] - inset
        is_group = cell.colspan > 1 and style.underlines_groups
        if cell.role == "head" and (is_group or (is_accounts and cell.col)):
            pen.rules.append(Rule(left, y := ys[cell.row + cell.rowspan], right, y))
        elif cell.role == "total" and is_accounts and cell.col:
            pen.rules.append(Rule(left, ys[cell.row], right, ys[cell.row]))
    for row, role in roles.items():
        if role in style.shaded or (role == "body" and row % 2 and "odd" in style.shaded):
            colour = 0x303060 if role == "head" and style.looks["head"].ink else 0xDDDDDD
            pen.fills.append(Fill(xs[0], ys[row], xs[-1], ys[row + 1], colour))


def _ruled_rows(pen: Pen, style: Style, cells: list[SketchCell], depth: int, height: int) -> set:
    """The boundaries that have a rule across the table."""
    rng, frame = pen.rng, {0, depth, height}
    starts = {c.row for c in cells if c.role in ("section", "total") or c.rowspan > 1}
    breaks = {row for row in starts if row > depth} if rng.random() < 0.5 else set()
    if rng.random() < 0.4:
        breaks |= {cell.row + 1 for cell in cells if cell.role == "section"} if breaks else set()
    if style.ruling == "groups":  # records that share a box are told apart by standing level
        sections = {c.row + n for c in cells if c.role == "section" for n in (0, 1)}
        some = {row for row in range(height) if row < depth or rng.random() < 0.4}
        return frame | some | sections
    return {
        "none": set(),
        "accounts": set(),
        "header": {depth} - {0},
        "booktabs": frame | breaks,
        "box": frame | breaks,
        "columns": frame | breaks | set(range(depth)),
        "rows": set(range(rng.choice([0, depth]), height + 1)),
    }.get(style.ruling, set(range(height + 1)))

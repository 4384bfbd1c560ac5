"""The house style of a sketched page: what its tables have in common."""

from training.sketches.pen import SIZE, Pen

_RULINGS = (
    *["none", "header", "booktabs", "grid"] * 3,
    *["rows", "columns"] * 2,
    *["box", "groups", "sheet", "accounts"],
)


class Style:
    def __init__(self, pen: Pen) -> None:
        rng = pen.rng
        self.ruling = rng.choice(_RULINGS + ("none", "header") * 6 * pen.is_typewriter)
        self.has_walls = self.ruling in ("grid", "groups", "sheet", "columns")
        self.has_frame = self.has_walls or self.ruling == "box"
        self.looks = {
            "body": pen.look(bold=0.03)._replace(font=0, ink=0),
            "head": pen.look(bold=0.6, sizes=(1, 1, 1, 1, 0.85, 1.1, 1.2), capitals=0.15),
            "section": pen.look(bold=0.65, sizes=(1, 1, 1, 1, 1.1, 1.3), capitals=0.25),
            "total": pen.look(bold=0.7),
            "title": pen.look(bold=0.7, sizes=(1, 1, 1.1, 1.2, 1.4, 1.8), capitals=0.2),
            "subtitle": pen.look(bold=0.3, sizes=(1, 1, 0.8, 0.9, 1.1)),
            "note": pen.look(bold=0.08, sizes=(1, 1, 0.7, 0.8, 0.9)),
        }
        self.gap = SIZE * rng.choice([rng.uniform(0.6, 1.5), rng.uniform(1, 3), rng.uniform(2, 6)])
        self.padding = SIZE * rng.choice([0, 0, rng.uniform(0, 0.5), rng.uniform(0.2, 1.2)])
        self.section_gap = SIZE * rng.choice([0, 0, rng.uniform(0.3, 1.2), rng.uniform(1, 2.5)])
        self.hang = SIZE * rng.choice([0, 0, rng.uniform(0.4, 1.5)])  # of a label's later lines
        # From 0 for left or top, to 1 for right or bottom. None is as the column has it.
        self.level = 0 if self.ruling == "groups" else rng.choice([0, 0, 0, 0.5, 0.5, 1, 1])
        self.head_level = rng.choice([0, 0.5, 0.5, 1, 1, 1])
        self.figure_align = rng.choice([1, 1, 1, 1, 0.5, 0.5, 0])
        self.head_align = rng.choice([None, None, None, 0.5, 0.5, 0])
        self.group_align = rng.choice([0.5] * 8 + [0, 1])
        self.section_align = rng.choice([0] * 5 + [0.5])
        self.shaded = {
            role
            for role, chance in (("head", 0.25), ("section", 0.15), ("total", 0.08), ("odd", 0.1))
            if rng.random() < chance and not pen.is_typewriter
        }
        self.underlines_groups = rng.random() < 0.5
        self.has_signs_apart = rng.random() < 0.6
        self.has_turned_heads = rng.random() < 0.25  # where there are many columns
        self.is_written_by_line = pen.is_typewriter or rng.random() < 0.1

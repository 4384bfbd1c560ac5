"""The choices that one publisher keeps for a whole page, and the tables and text made with them."""

from collections.abc import Callable, Sequence
from random import Random

from generator import forms, furniture, measure, words
from generator.draft import Draft, headless, split
from generator.dress import dress, with_head_apart
from generator.kinds import KINDS
from generator.model import Block, Space, Table, Text, Type
from generator.styles import Style, draw_style
from generator.titles import Titling, titled
from generator.typed import typed

Source = Callable[[Random, int], Draft]
ATTEMPTS = 10
SIZES = 2, 3, 3, 4, 5, 6, 8, 10, 12, 16, 24  # in rows
TURNED = {"canvass": 0.5, "checklist": 0.3, "departures": 0.3, "matrix": 0.15, "results": 0.08}
WITH_LEADERS = "menu", "amounts", "contest", "statistics"
FURNITURE = [furniture.heading] * 6 + [furniture.listing, furniture.figure] * 3
FURNITURE += [furniture.formulas, furniture.callout, furniture.program, furniture.prose_abreast]
FURNITURE += [furniture.bullets_abreast, furniture.key_figures]
FURNITURE += [forms.details, forms.statements, forms.signatures]


class Publisher:
    def __init__(self, rng: Random, style: str, families: list[str], size: float) -> None:
        self.rng, self.type = rng, Type(rng.choice(families), size, rng.uniform(1.12, 1.35))
        family = self.type.family if rng.random() < 0.8 else rng.choice(families)
        size = max(6, size - rng.choice([0, 0, 0, 1, 1, 2]))
        self.style = draw_style(rng, style, Type(family, size, rng.uniform(1.12, 1.3)))
        self.align, self.indent = rng.choice(["left", "justify"]), rng.choice([0, 0, 14])
        self.titling = Titling(
            wording=rng.choice(["numbered", "heading", "heading", "lead-in", ""]),
            place=rng.choices(["above", "inside", "below"], [7, 2, 1])[0],
            align=rng.choice(["left", "left", "center"]),
            type=self.type._replace(size=size + rng.choice([0, 0, 1, 3]), bold=rng.random() < 0.75),
            gap=rng.uniform(0, 9),
            note_share=0.3,
        )
        self.furniture = FURNITURE
        self.can_turn = False
        self.source: Source | None = None  # of the tables' content, in place of the kinds
        self.count = 0

    def restyle(self, **changes) -> None:
        self.style = self.style._replace(**changes)

    def retitle(self, **changes) -> None:
        self.titling = self.titling._replace(**changes)

    def paragraph(self, most_sentences: int = 6) -> list[Block]:
        text = Text(words.prose(self.rng, most_sentences), self.type, self.align, self.indent)
        return [text, Space(0 if self.indent else 6)]

    def flow(self, kinds: str, share: float, room: float, depth: float) -> list[Block]:
        """Prose and furniture, with tables as this share of the pieces, until the room is full."""
        rng, blocks, misses = self.rng, [], 0
        while misses < 2 and depth > 20:
            if rng.random() < share * (1 if self.count else 2):
                table = self.table(kinds, room, depth - 15)
                more = [Space(rng.uniform(2, 10)), *table, Space(rng.uniform(4, 18))]
            elif rng.random() < 0.55:
                more = self.paragraph()
            else:
                more = [Space(4), *rng.choice(self.furniture)(rng, room, self.type), Space(7)]
            needed = measure.height(more, room)
            if needed > depth:
                misses += 1
            else:
                blocks, depth = blocks + more, depth - needed
        return blocks

    def table(
        self, kinds: str, room: float, depth: float, sizes: Sequence[int] = SIZES, head: bool = True
    ) -> list[Block]:
        """A table of one of the kinds and sizes, with its title and notes. Nothing if none fits."""
        parts = self.series(kinds, room, depth, [self.rng.choice(sizes)], head)
        return parts[0] if parts else []

    def series(
        self, kinds: str, room: float, depth: float, sizes: list[int], head: bool = True
    ) -> list[list[Block]]:
        """Tables of these sizes with the same columns, none deeper than `depth`."""
        rng, style = self.rng, self.style
        rows = depth / (style.type.size * (style.type.leading + 2 * style.pad_y)) - 3
        sizes = [max(1, min(size, int(rows))) for size in sizes]
        for _ in range(ATTEMPTS if depth > 45 else 0):
            kind = "given" if self.source else rng.choice(kinds.split())
            if kind == "facts" and not (style.between_rows or any(style.stripes)):
                continue  # with nothing between them, these are loose details
            draft = (self.source or KINDS[kind])(rng, sum(sizes))
            parts = self._set(draft if head else headless(draft), kind, room, sizes)
            deepest = max((measure.height(part, room) for part in parts), default=0)
            if parts and deepest <= depth:
                return parts
            sizes = [max(1, int(size * min(1, 0.9 * depth / (deepest or 1)))) for size in sizes]
        return []

    def _set(self, draft: Draft, kind: str, room: float, sizes: list[int]) -> list[list[Block]]:
        style = self._style_for(kind)
        own_room = room * (0.92 if style.typed else 1)  # its columns are rounded to characters
        whole = dress(self.rng, draft, self._name(kind), style, own_room)
        if whole is None and style.shrinks:
            style = style._replace(type=style.type._replace(size=max(5, style.type.size * 0.68)))
            whole = dress(self.rng, draft, self._name(kind), style, own_room)
        if whole is None:
            return []
        parts = split(draft, sizes)
        tables = [
            dress(self.rng, part, self._name(kind), style, own_room, whole.widths)
            for part in (parts if len(parts) > 1 else [])
        ]
        return [self._shown(table, style, room) for table in tables or [whole]]

    def _style_for(self, kind: str) -> Style:
        rng, style = self.rng, self.style
        if style.typed:
            one_size = {"head_size": 1, "section_size": 1, "detail": style.type, "close_column": 0}
            pad_x = rng.choice([0.45, 0.9, 1.2])
            return style._replace(pad_x=pad_x, number_align="right", **one_size)
        if self.can_turn and rng.random() < TURNED.get(kind, 0):
            return style._replace(head_angle=rng.choice([90, 90, 90, 90, 45, 60]))
        if kind in WITH_LEADERS and not style.between_rows and rng.random() < 0.25:
            return style._replace(leaders=True)
        return style._replace(wraps=True) if kind == "comparison" else style

    def _name(self, kind: str) -> str:
        self.count += 1
        return f"{kind} {self.count}"

    def _shown(self, table: Table, style: Style, room: float) -> list[Block]:
        rng = self.rng
        blocks = typed(rng, table, style.type) if style.typed else with_head_apart(table, style)
        return titled(rng, blocks, table, room, style, self.titling)

"""Text set as words, in made-up fonts."""

import string
from random import Random
from typing import NamedTuple

from gridwright.core.grid import Box
from gridwright.layout.page import Fill, Rule, Word, outline_of

SIZE = 10


class Look(NamedTuple):
    size: float = SIZE
    bold: bool = False
    font: int = 0
    ink: int = 0
    capitals: bool = False


PLAIN = Look()


class Pen:
    def __init__(self, rng: Random) -> None:
        self.rng, self.letter, self.space = rng, rng.uniform(0.42, 0.58), rng.uniform(0.22, 0.36)
        self.leading = rng.choice([rng.uniform(1.05, 1.4)] * 5 + [rng.uniform(1.4, 2)])
        narrow, wide = dict.fromkeys("fijlrt.,:;()[]-/'", 0.55), dict.fromkeys("mw%—", 1.6)
        self.widths = narrow | wide | dict.fromkeys(string.ascii_uppercase, 1.3)
        self.is_typewriter = rng.random() < 0.12  # which has one size and one font
        if self.is_typewriter or rng.random() < 0.1:  # all letters alike
            self.widths = {}
        if self.is_typewriter:
            self.letter = self.space = rng.uniform(0.5, 0.62)
        self._has_inks = rng.random() < 0.35
        self.words: list[Word] = []
        self.rules: list[Rule] = []
        self.fills: list[Fill] = []

    def look(self, *, bold: float, sizes: tuple[float, ...] = (1,), capitals: float = 0) -> Look:
        """Any, with these chances of being bold and in capitals."""
        rng = self.rng
        is_bold, in_capitals = rng.random() < bold, rng.random() < capitals
        if self.is_typewriter:
            return Look(bold=is_bold and rng.random() < 0.3, capitals=in_capitals)
        ink = rng.randrange(1, 4) * (self._has_inks and rng.random() < 0.6)
        return Look(SIZE * rng.choice(sizes), is_bold, 2 * (rng.random() < 0.2), ink, in_capitals)

    def pitch(self, look: Look = PLAIN) -> float:
        return self.leading * look.size

    def width(self, text: str, look: Look = PLAIN) -> float:
        text, spaces = text.upper() if look.capitals else text, text.count(" ")
        letters = sum([self.widths.get(letter, 1) for letter in text]) - spaces
        return (letters * self.letter + spaces * self.space) * look.size

    def wrap(self, text: str, room: float, look: Look = PLAIN) -> list[str]:
        lines = []
        for paragraph in filter(str.strip, text.split("\n")):
            if self.width(paragraph, look) <= room:
                lines.append(" ".join(paragraph.split()))
                continue
            lines.append("")
            for word in paragraph.split():
                if lines[-1] and self.width(f"{lines[-1]} {word}", look) > room:
                    lines.append("")
                lines[-1] = f"{lines[-1]} {word}".lstrip()
        return lines

    def write(self, text: str, x: float, y: float, look: Look = PLAIN) -> Box:
        """What follows a `_` or a `^` in a word is set lower or higher."""
        start, size = len(self.words), look.size
        kind = {"bold": look.bold, "font": look.font + look.bold, "ink": look.ink}
        for word in (text.upper() if look.capitals else text).split():
            main, mark, script = word[1:].partition("^" if "^" in word else "_")
            right = x + self.width(word[0] + main, look)
            self.words.append(Word(word[0] + main, x, y, right, y + size, size, **kind))
            if script:
                top, small = y + size * (-0.1 if mark == "^" else 0.45), 0.7 * size
                x, right = right, right + 0.7 * self.width(script, look)
                self.words.append(
                    Word(script, x, top, right, top + small, small, glued=True, **kind)
                )
            x = right + self.space * size
        return outline_of(word[1:5] for word in self.words[start:])

    def write_upward(self, text: str, x: float, bottom: float, look: Look) -> Box:
        start = len(self.words)
        self.write(text, 0, 0, look)
        self.words[start:] = [
            w._replace(
                left=x + w.top,
                top=bottom - w.right,
                right=x + w.bottom,
                bottom=bottom - w.left,
                turns=1,
            )
            for w in self.words[start:]
        ]
        return outline_of(word[1:5] for word in self.words[start:])

    def paragraph(
        self, text: str, x: float, y: float, room: float, look: Look = PLAIN, align: float = 0
    ) -> Box:
        """`align` runs from 0 for left to 1 for right."""
        return outline_of(
            self.write(
                line, x + align * (room - self.width(line, look)), y + n * self.pitch(look), look
            )
            for n, line in enumerate(self.wrap(text, room, look))
        )

    def frame(self, left: float, top: float, right: float, bottom: float) -> None:
        self.rules += [Rule(left, y, right, y) for y in (top, bottom)]
        self.rules += [Rule(x, top, x, bottom) for x in (left, right)]

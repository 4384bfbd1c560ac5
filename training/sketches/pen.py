"""Text set as words, in a made-up font."""

import string
from random import Random

from gridwright.core.grid import Box
from gridwright.layout.page import Fill, Rule, Word, outline_of

SIZE = 10


class Pen:
    def __init__(self, rng: Random) -> None:
        self.rng, self.letter = rng, rng.uniform(0.44, 0.58) * SIZE
        self.space = rng.uniform(0.22, 0.36) * SIZE
        self.pitch = SIZE * rng.choice([rng.uniform(1.1, 1.4)] * 4 + [rng.uniform(1.4, 2)])
        narrow, wide = dict.fromkeys("fijlrt.,:;()[]-/'", 0.55), dict.fromkeys("mw%—", 1.6)
        self.widths = narrow | wide | dict.fromkeys(string.ascii_uppercase, 1.3)
        if rng.random() < 0.25:  # all letters alike, and perhaps the spaces too
            self.widths = {}
            if rng.random() < 0.4:
                self.letter = self.space = 0.6 * SIZE
        self.words: list[Word] = []
        self.rules: list[Rule] = []
        self.fills: list[Fill] = []

    def width(self, text: str) -> float:
        spaces = text.count(" ")
        letters = sum([self.widths.get(letter, 1) for letter in text]) - spaces
        return letters * self.letter + spaces * self.space

    def wrap(self, text: str, room: float) -> list[str]:
        lines = []
        for paragraph in filter(None, text.split("\n")):
            lines.append("")
            for word in paragraph.split():
                if lines[-1] and self.width(f"{lines[-1]} {word}") > room:
                    lines.append("")
                lines[-1] = f"{lines[-1]} {word}".lstrip()
        return lines

    def write(self, text: str, x: float, y: float, *, bold: bool = False) -> Box:
        """What follows a `_` or a `^` in a word is set lower or higher."""
        start = len(self.words)
        for word in text.split():
            main, mark, script = word.partition("^" if "^" in word else "_")
            right = x + self.width(main)
            self.words.append(Word(main, x, y, right, y + SIZE, SIZE, bold))
            if script:
                top, x, right = (
                    y + (-1 if mark == "^" else 4.5),
                    right,
                    right + 0.7 * self.width(script),
                )
                self.words.append(Word(script, x, top, right, top + 7, 7, bold, glued=True))
            x = right + self.space
        return outline_of(word[1:5] for word in self.words[start:])

    def paragraph(self, text: str, x: float, y: float, room: float, *, bold: bool = False) -> Box:
        lines = enumerate(self.wrap(text, room))
        return outline_of([self.write(line, x, y + n * self.pitch, bold=bold) for n, line in lines])

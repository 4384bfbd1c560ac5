"""Raised text, carried inside a cell's string between marks until its white space is folded."""

import re
from collections.abc import Sequence

from gridwright.core.grid import SUPERSCRIPTS, Raised

# Noncharacters, which Unicode sets aside for a program's own use.
UP, UP_TO_NOTE, DOWN = "\ufdd0", "\ufdd1", "\ufdd2"
_RUN = re.compile(f"([{UP}{UP_TO_NOTE}])([^{DOWN}]*){DOWN}")
_SEAM = re.compile(rf"{DOWN}{UP}(?![(\[])")  # editors part runs anywhere, but 2 and [4] are two
_MARKS = dict.fromkeys(map(ord, (UP, UP_TO_NOTE, DOWN)))


def mark_raised(text: str, *, is_reference: bool = False) -> str:
    return (UP_TO_NOTE if is_reference else UP) + text + DOWN


def plain(text: str) -> str:
    return " ".join((text.translate(_MARKS) if DOWN in text else text).split())


def as_prose(text: str) -> str:
    """Marked text as it is written outside a table."""
    texts = [" ".join(text.split())]
    runs = take_raised(texts).get(0, ())
    return on_the_line(texts[0], runs)


def on_the_line(text: str, runs: Sequence[Raised]) -> str:
    """Outside a table nothing says what was raised, so 2024¹ must not become 20241."""
    for start, stop, is_reference in reversed(runs):
        run = text[start:stop]
        if all(ord(sign) in SUPERSCRIPTS for sign in run):
            run = run.translate(SUPERSCRIPTS)
        elif is_reference and run[0] not in "[(":
            run = f"[{run}]"
        text = text[:start] + run + text[stop:]
    return text


def take_raised(texts: list[str]) -> dict[int, tuple[Raised, ...]]:
    """Remove the marks from folded texts, and return where they were."""
    raised = {}
    for index, text in enumerate(texts):
        if DOWN in text:
            texts[index], runs = _unmarked(_SEAM.sub("", text))
            if runs:
                raised[index] = runs
    return raised


def _unmarked(text: str) -> tuple[str, tuple[Raised, ...]]:
    text, *parts = _RUN.split(text)
    runs = []
    for opening, run, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        run = run.translate(_MARKS)
        text = _joined(text, run)
        if word := run.strip():
            stop = len(text.rstrip())
            runs.append(Raised(stop - len(word), stop, opening == UP_TO_NOTE))
        text = _joined(text, after.translate(_MARKS))
    return text.rstrip(), tuple(runs)


def _joined(text: str, more: str) -> str:
    return text + (more.lstrip() if text[-1:] in ("", " ") else more)

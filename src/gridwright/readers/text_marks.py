"""Raised, lowered and struck text, carried in a string between marks until its runs are joined."""

import re
from collections.abc import Sequence

from gridwright.core.grid import SUPERSCRIPTS, Raised, Stretch

# Noncharacters, which Unicode sets aside for a program's own use. END closes any of the others.
UP, UP_TO_NOTE, STRIKE, END = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
_MARK = re.compile(f"([{UP}-{END}])")
_SEAM = re.compile(rf"{END}{UP}(?![(\[])")  # editors part runs anywhere, but 2 and [4] are two
DOWN, LEVEL = "\ufdd4", "\ufdd5"  # around lowered text
_LOWERED = f"{DOWN}[^{DOWN}{LEVEL}]*"
_BESIDE_A_DIGIT = re.compile(rf"(?<=[\d{END}]){_LOWERED}|{_LOWERED}(?={LEVEL}\d)")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def mark_raised(text: str, *, is_reference: bool = False) -> str:
    return (UP_TO_NOTE if is_reference else UP) + text + END


def with_subscripts(text: str) -> str:
    """Lowered digits stay clear of a number that they touch: 101₂ and log₂8, but CO2."""
    if DOWN not in text:
        return text
    text = text.replace(LEVEL + DOWN, "")
    text = _BESIDE_A_DIGIT.sub(lambda run: run[0].translate(_SUBSCRIPTS), text)
    return text.replace(DOWN, "").replace(LEVEL, "")


def needs_brackets(term: str) -> bool:
    """Of a fraction or a root that is written on one line."""
    return not term.replace(".", "").isalnum()


def plain(text: str) -> str:
    return " ".join((_MARK.sub("", text) if END in text else text).split())


def as_prose(text: str) -> str:
    """Marked text as it is written outside a table."""
    texts = [" ".join(text.split())]
    runs = take_marks(texts)[0].get(0, ())
    return with_superscripts(texts[0], runs)


def with_superscripts(text: str, runs: Sequence[Raised]) -> str:
    """Outside a table nothing says what was raised, so 2024¹ must not become 20241."""
    for start, stop, is_reference in reversed(runs):
        run = text[start:stop]
        if all(ord(sign) in SUPERSCRIPTS for sign in run):
            run = run.translate(SUPERSCRIPTS)
        elif is_reference and run[0] not in "[(":
            run = f"[{run}]"
        text = text[:start] + run + text[stop:]
    return text


def take_marks(
    texts: list[str],
) -> tuple[dict[int, tuple[Raised, ...]], dict[int, tuple[Stretch, ...]]]:
    """Remove the marks from folded texts, and return what was raised and what was struck."""
    all_raised, all_struck = {}, {}
    for index, text in enumerate(texts if END in "".join(texts) else ()):
        if not text.isascii() and _MARK.search(text):
            texts[index], raised, struck = _unmarked(_SEAM.sub("", text))
            if raised:
                all_raised[index] = tuple(raised)
            if struck:
                all_struck[index] = tuple(struck)
    return all_raised, all_struck


def _unmarked(marked: str) -> tuple[str, list[Raised], list[Stretch]]:
    text, *parts = _MARK.split(marked)
    opened: list[tuple[str, int]] = []
    raised, struck = [], []
    for mark, after in zip(parts[::2], parts[1::2], strict=True):
        if mark != END:
            opened.append((mark, len(text)))
        elif opened:
            (opening, start), stop = opened.pop(), len(text.rstrip())
            is_inner = any((outer == STRIKE) == (opening == STRIKE) for outer, _ in opened)
            if not is_inner and (length := len(text[start:].strip())):
                if opening == STRIKE:
                    struck.append((stop - length, stop))
                else:
                    raised.append(Raised(stop - length, stop, opening == UP_TO_NOTE))
        text = _joined(text, after)
    return text.rstrip(), raised, struck


def _joined(text: str, more: str) -> str:
    return text + (more.lstrip() if text[-1:] in ("", " ") else more)

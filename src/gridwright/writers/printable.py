"""A document's text on a terminal, where a control character would be a command."""

import re

# C0 and C1 controls, line separators, the overrides of writing direction, and lone surrogates.
_UNSAFE = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_IN_A_LINE = rf"[{_UNSAFE}\t\n\r]"
_IN_LINES = rf"[{_UNSAFE}]|\r(?!\n)"
_UNDECODED = r"[\udc80-\udcff]+"
_KEEP = "surrogateescape"


def decoded(text: str) -> str:
    """An argument or a file's name, with bytes that the locale could not read taken as UTF-8."""
    if text.isprintable():
        return text
    return re.sub(_UNDECODED, lambda run: run[0].encode(errors=_KEEP).decode(errors=_KEEP), text)


def printable(text: str) -> str:
    r"""One line, with each control character spelled out, as in `\x1b`."""
    return text if text.isprintable() else re.sub(_IN_A_LINE, _spelled, decoded(text))


def printable_lines(text: str) -> str:
    """The same, but tabs and line ends stay."""
    return re.sub(_IN_LINES, _spelled, text)


def _spelled(match: re.Match[str]) -> str:
    return ascii(match[0])[1:-1]

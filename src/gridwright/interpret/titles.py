"""Titles that tell a document's tables apart, also where they have no caption or share one."""

import re

from gridwright.interpret.view import View
from gridwright.text.statements import statement_by_title

_LONGEST = 80  # characters
_LABELS = 3  # of rows, that stand for a title
_ASIDE = re.compile(
    r"(?i)\s*\((?:[^()]*\b(?:millions?|thousands?|billions?|unaudited)\b[^()]*)\)|table of contents"
    r"|.* \| \d+$"  # a running foot
)
_LEAD_IN = re.compile(
    r"(?i)^(?:the )?(?:following )?tables? (?:below )?(?:sets? forth|\w+) (?:the |our |an? )?"
    r"|,? (?:was|were|is|are)? ?as follows"
)


class Titles:
    def __init__(self) -> None:
        self._given: set[str] = set()

    def of(self, view: View) -> str:
        """Its best title, and after that the next best, if an earlier table has had the first."""
        first, *others = _candidates(view) or [""]
        titles = [first, *(f"{first[: _LONGEST // 2]} – {it}" for it in others if it not in first)]
        title = next((it for it in titles if it not in self._given), first)
        self._given.add(title)
        return title


def _candidates(view: View) -> list[str]:
    found, columns = view.found, view.body.columns
    above = found.text_above.splitlines()[::-1]
    corner = [text for column in columns[:1] for text in column.path]
    named = [line for line in above + corner if view.kind and statement_by_title(line) == view.kind]
    sentences = (line.rpartition(". ")[2] for line in above[:1] if line.endswith(":"))
    lead_ins = [
        (it := _LEAD_IN.sub("", each.rstrip(":")))[:1].upper() + it[1:] for each in sentences
    ]
    short = [line for line in above if len(line) < _LONGEST and not line.endswith(".")]
    labels = [text for column in columns[:1] for text in column.texts[: 2 * _LABELS] if text]
    texts = [found.caption, view.body.title, *named, found.heading, *lead_ins, *short]
    texts += [", ".join(label.rstrip(":") for label in labels[:_LABELS])] * any(texts)
    return list(dict.fromkeys(filter(None, map(_shortened, texts))))


def _shortened(text: str) -> str:
    text = " ".join(_ASIDE.sub("", text[:1000]).split()).rstrip(":")
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"

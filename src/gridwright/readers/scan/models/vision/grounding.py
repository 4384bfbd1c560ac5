"""Hold a model's table against the words that the page really shows."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from gridwright.core.findings import Finding, counted
from gridwright.core.grid import Evidence
from gridwright.core.items import FoundTable
from gridwright.layout.page import Page, Word
from gridwright.text.numbers import find_numbers


def grounded(table: FoundTable, words: Sequence[Word], page: Page) -> FoundTable:
    """The table with its unsupported numbers flagged, and with the boxes that can be told."""
    # Read as one line, neighbouring cells can look like one grouped number, so both ways count.
    shown = Counter(number for word in words for number in find_numbers(word.text))
    shown |= Counter(number for pair in _runs(words) for number in find_numbers(pair))
    left = shown.copy()
    unsupported = []
    for cell in table.grid.cells():
        own = find_numbers(cell.text)
        left.subtract(own)
        if any(left[number] < 0 for number in own):  # it may be there, but not this often
            unsupported.append(cell[:2])
    findings = [Finding("vision_model", "note", "this table is the vision model's reading")]
    if unsupported:
        message = f"{counted(len(unsupported), 'cell')} with a number that the page does not show"
        findings.append(Finding("unsupported_number", "doubt", message, tuple(unsupported)))
    return _located(table, words, page)._replace(findings=(*table.findings, *findings))


def omissions(table: FoundTable, texts: Sequence[str]) -> tuple[Finding, ...]:
    """Dropping a row is the easiest way to pass a check, so what OCR saw has to be there too."""
    seen, given = (
        sum(len(find_numbers(text)) for text in side) for side in (texts, table.grid.texts)
    )
    if given >= seen or any(finding.kind == "illustrative" for finding in table.findings):
        return ()
    message = f"the vision model's table lacks {counted(seen - given, 'number')} of the page's"
    return (Finding("vision_omission", "doubt", message),)


def keeps_text(table: FoundTable, words: Sequence[Word]) -> bool:
    """Whether every word of the table is the page's own."""
    own = _letters("".join(word.text for word in words))
    is_supported = all(finding.kind != "unsupported_number" for finding in table.findings)
    return is_supported and all(_letters(w) in own for t in table.grid.texts for w in t.split())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def _runs(words: Sequence[Word]) -> list[str]:
    """The texts of words that follow each other at an ordinary space."""
    runs: list[str] = []
    for before, word in zip((None, *words), words, strict=False):
        if before and abs(word.left - before.right) < 0.6 * word.size:
            runs[-1] += word.text if word.glued else f" {word.text}"
        else:
            runs.append(word.text)
    return runs


def _located(table: FoundTable, words: Sequence[Word], page: Page) -> FoundTable:
    """A cell gets the box of its word, where the page has that word only once."""
    counts = Counter(word.text for word in words)
    boxes = {word.text: page.as_shown(word[1:5]) for word in words if counts[word.text] == 1}
    grid = table.grid
    seen: list[Evidence] = [
        grid.evidence(index)._replace(page=page.number, box=boxes.get(text))
        for index, text in enumerate(grid.texts)
    ]
    source = grid.source._replace(evidence=seen.__getitem__, scopes=None)
    return table._replace(grid=replace(grid, source=source), pages=(page.number,))

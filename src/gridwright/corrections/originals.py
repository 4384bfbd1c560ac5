"""Knowing a corrected table again, also where another version or option reads it otherwise."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from gridwright.core.content import Content
from gridwright.core.findings import Finding
from gridwright.core.items import FoundTable
from gridwright.corrections.reread import characters
from gridwright.options import DEFAULTS, Options
from gridwright.readers.text import cells
from gridwright.templates.frames import frames_of

_SAME_TEXTS = 0.8  # the share of its cells that a table has in common with another reading


def table_key(found: FoundTable) -> str:
    grid = found.grid
    shape = (found.pages, found.locator, grid.width, sorted(grid.spans.items()))
    digest = sha256(repr((shape, list(grid.row_starts))).encode())
    digest.update("\0".join(grid.texts).encode(errors="replace"))
    return digest.hexdigest()[:20]


def from_cells(text: str, options: Options) -> FoundTable:
    content = Content(text.encode(errors="surrogatepass"))
    return next(
        item
        for item in cells.read(content, DEFAULTS.updated(limits=options.limits))
        if isinstance(item, FoundTable)
    )


def is_same_place(one: FoundTable, other: FoundTable) -> bool:
    if one.pages and set(one.pages).isdisjoint(other.pages):
        return False
    ours, theirs = (frames_of(each.grid.cells()) for each in (one, other))
    if ours and theirs:
        areas = ((ours[page].area, theirs[page].area) for page in ours.keys() & theirs.keys())
        return any(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in areas)
    texts, others = (Counter(filter(None, each.grid.texts)) for each in (one, other))
    is_alike = (texts & others).total() > _SAME_TEXTS * min(texts.total(), others.total())
    return is_alike or one.locator == other.locator


def in_context_of(read: FoundTable, saved: FoundTable) -> FoundTable:
    """A `cells` file lacks what the rest of its document says about a table."""
    own = ("grid", "with_hidden", "pages", "caption", "notes", "findings", "confidence")
    return read._replace(**{name: getattr(saved, name) for name in own})


def restored(saved: FoundTable, readings: Sequence[FoundTable]) -> FoundTable:
    """A saved table in the place of its new readings. It is a doubt if they hold other text."""
    saved = in_context_of(readings[0], saved) if readings else saved
    if sum(map(characters, readings), Counter()) == characters(saved):
        return saved
    message = "the table is now read with other text than when it was corrected; it stands as then"
    return saved._replace(findings=(*saved.findings, Finding("correction_unfit", "doubt", message)))

"""Text is made a column at a time, so that Python takes few steps for each cell."""

from collections.abc import Callable, Iterator, Sequence

Part = str | Sequence[str]  # the same text in every row, or one for each

_BATCH = 1024  # rows
_JOINT = "^"  # rare in tables, and no format escapes it


def interleave_columns(parts: Sequence[Part], height: int) -> Iterator[str]:
    """The rows that the parts make side by side, in batches."""
    row = [part if isinstance(part, str) else "" for part in parts]
    columns = [(place, part) for place, part in enumerate(parts) if not isinstance(part, str)]
    for start in range(0, height, _BATCH):
        pieces = row * min(height - start, _BATCH)
        for place, column in columns:
            pieces[place :: len(row)] = column[start : start + _BATCH]
        yield "".join(pieces)


def escape_each(texts: Sequence[str], escape: Callable[[str], str]) -> Sequence[str]:
    """Each text escaped, by one call for all of them where that can be undone."""
    joined = _JOINT.join(texts)
    safe = escape(joined)
    if safe == joined:
        return texts
    parts = safe.split(_JOINT)
    return parts if len(parts) == len(texts) else list(map(escape, texts))

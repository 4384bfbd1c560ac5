"""Each column's header path and its unique name."""

from collections import Counter
from collections.abc import Sequence

from gridwright.core.findings import counted
from gridwright.errors import OptionError, ShapeError
from gridwright.interpret.body.columns import BodyColumn, Origin
from gridwright.interpret.body.slots import Slots
from gridwright.interpret.body.tidy import Strip
from gridwright.interpret.headers.header_rows import Top
from gridwright.interpret.headers.references import References
from gridwright.options import Options

Path = tuple[str, ...]


def named_columns(
    slots: Slots, top: Top, strips: Sequence[Strip], references: References | None, options: Options
) -> list[BodyColumn]:
    if options.names is not None:
        headed = _given(options.names, len(strips))
    else:
        headed = _found(slots, top, strips, references)
    names = _unique([options.separator.join(path) for path, _ in headed], options)
    return [
        BodyColumn(name, path, origin, strip.cols, strip.texts, strip.cells)
        for name, (path, origin), strip in zip(names, headed, strips, strict=True)
    ]


def _given(names: Sequence[str], width: int) -> list[tuple[Path, Origin]]:
    if len(names) != width:
        raise OptionError(f"{counted(len(names), 'name')} given for {counted(width, 'column')}")
    return [((str(name),), "given") for name in names]


def _found(
    slots: Slots, top: Top, strips: Sequence[Strip], references: References | None
) -> list[tuple[Path, Origin]]:
    wrapped = _wrapped(slots, top, strips) if top.origin == "inferred" else set()
    headed: list[tuple[Path, Origin]] = []
    for strip in strips:
        if references and (cells := references.column_headers(strip.cells, top.header)):
            headed.append((_path(slots, cells, wrapped), "headers"))
        elif cells := sorted(strip.heads):
            is_scoped = top.origin == "markup" and slots.grid.scope(cells[-1]) == "col"
            headed.append((_path(slots, cells, wrapped), "scope" if is_scoped else top.origin))
        else:
            headed.append(((), "none"))
    return headed


def _wrapped(slots: Slots, top: Top, strips: Sequence[Strip]) -> set[int]:
    """Without markup to say so, a row that groups no columns is a line of the headings below."""
    columns_under = Counter(cell for strip in strips for cell in strip.heads)
    rows = map(slots.speaking, top.header[:-1])
    return {cell for cells in rows if all(columns_under[c] < 2 for c in cells) for cell in cells}


def _path(slots: Slots, cells: Sequence[int], wrapped: set[int]) -> Path:
    parts: list[str] = []
    last, is_open = "", False
    for cell in cells:
        text = slots.texts[cell].replace("\n", " ")
        if text and text != last:
            if is_open:
                parts[-1] += f" {text}"
            else:
                parts.append(text)
            last, is_open = text, cell in wrapped
    return tuple(parts)


def _unique(names: list[str], options: Options) -> list[str]:
    wanted = [name or f"column_{number}" for number, name in enumerate(names, 1)]
    taken = set(wanted)
    if len(taken) == len(wanted):
        return wanted
    counts: dict[str, int] = {}
    unique = []
    for name in wanted:
        if name not in counts:
            counts[name] = 1
            unique.append(name)
            continue
        if options.duplicates == "error":
            raise ShapeError(f"more than one column is headed {name!r}")
        while (numbered := f"{name}_{counts[name] + 1}") in taken:
            counts[name] += 1
        taken.add(numbered)
        unique.append(numbered)
    return unique

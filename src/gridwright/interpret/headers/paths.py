"""Each column's header path and its unique name."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from gridwright.core.findings import counted
from gridwright.errors import OptionError, ShapeError
from gridwright.interpret.body.columns import BodyColumn, Origin
from gridwright.interpret.body.grid_texts import GridTexts
from gridwright.interpret.body.tidy import TidyColumn
from gridwright.interpret.headers.header_rows import TableHead
from gridwright.interpret.headers.references import References
from gridwright.options import Options

Path = tuple[str, ...]

_NO_UNIT = ("-", "–", "—")  # in a row of units


def named_columns(
    shown: GridTexts,
    head: TableHead,
    columns: Sequence[TidyColumn],
    references: References | None,
    options: Options,
) -> list[BodyColumn]:
    if options.names is not None:
        headed = _given(options.names, len(columns))
    else:
        headed = _found(shown, head, columns, references)
    names = _unique([options.separator.join(path) for path, _ in headed], options)
    return [
        BodyColumn(
            name,
            path,
            origin,
            column.cols,
            column.texts,
            column.cells,
            _metadata(shown, head, column),
        )
        for name, (path, origin), column in zip(names, headed, columns, strict=True)
    ]


def _metadata(shown: GridTexts, head: TableHead, column: TidyColumn) -> dict[str, str]:
    """The first column has the labels."""
    lines = map(shown.row, head.metadata if column.cols[0] else ())
    return {line[0].rstrip(":： "): line[col] for line in lines for col in column.cols if line[col]}


def _given(names: Sequence[str], width: int) -> list[tuple[Path, Origin]]:
    if len(names) != width:
        raise OptionError(f"{counted(len(names), 'name')} given for {counted(width, 'column')}")
    return [((str(name),), "given") for name in names]


def _found(
    shown: GridTexts, head: TableHead, columns: Sequence[TidyColumn], references: References | None
) -> list[tuple[Path, Origin]]:
    wrapped = _wrapped(shown, head, columns) if head.origin == "inferred" else set()
    headed: list[tuple[Path, Origin]] = []
    numbering = _numbering(shown, head)
    for column in columns:
        if references and (cells := references.column_headers(column.cells, head.header)):
            headed.append((_path(shown, cells, wrapped), "headers"))
        elif cells := sorted(column.heads - numbering):
            is_scoped = head.origin == "markup" and shown.grid.scope(cells[-1]) == "col"
            headed.append((_path(shown, cells, wrapped), "scope" if is_scoped else head.origin))
        else:
            headed.append(((), "none"))
    return headed


def _numbering(shown: GridTexts, head: TableHead) -> set[int]:
    """The cells of a last row that only counts the columns, from the first: 1, 2, 3."""
    cells = shown.cells_with_text(head.header[-1]) if head.header[1:] else []
    counts = [shown.texts[cell] for cell in cells] == [str(n + 1) for n in range(shown.width)]
    return set(cells) if counts else set()


def _wrapped(shown: GridTexts, head: TableHead, columns: Sequence[TidyColumn]) -> set[int]:
    """Without markup to say so, a row that groups no columns is a line of the headings below."""
    columns_under = Counter(cell for column in columns for cell in column.heads)
    wrapped: set[int] = set()
    for row, below in pairwise(head.header):
        cells = shown.cells_with_text(row)
        if all(columns_under[cell] < 2 for cell in cells) and not _repeats_label(shown, row, below):
            wrapped.update(cells)
    return wrapped


def _repeats_label(shown: GridTexts, row: int, below: int) -> bool:
    """Whether a group's label is typed again over each of its columns.

    "Gross" twice over "gains" and "losses" is not, as their small letters show.
    """
    pairs = pairwise(zip(shown.row(row), shown.row(below), strict=True))
    return any(
        upper and upper == other and lower != beside and lower[:1].isupper() and beside
        for (upper, lower), (other, beside) in pairs
    )


def _path(shown: GridTexts, cells: Sequence[int], wrapped: set[int]) -> Path:
    parts: list[str] = []
    last, is_open = "", False
    for cell in cells:
        text = shown.texts[cell].replace("\n", " ")
        if text and text != last and not (parts and text in _NO_UNIT):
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

"""Make a template of a table, and find its table in another document."""

from collections.abc import Iterator

from rapidfuzz import fuzz

from gridwright import readers
from gridwright.core.content import Content
from gridwright.core.items import FoundTable, Item
from gridwright.errors import OptionError
from gridwright.interpret.view import View
from gridwright.options import Options
from gridwright.templates.follow_pages import TableFollower, doubted
from gridwright.templates.frames import (
    FAR_DOWN,
    TableFrame,
    frames_of,
    is_sideways,
    page_count,
    read_frame,
)
from gridwright.templates.page_rows import is_figure, rows_of, says, wording
from gridwright.templates.template import Template, load

_SLACK = 0.03  # of the table's width


def template_of(content: Content, view: View, options: Options) -> Template:
    """`view` is of the table as it was read, with no edits: the next document will have none."""
    header, grid = view.body.header_rows, view.grid
    template = Template(header_rows=len(header), labels=_labels(view))
    frames = frames_of(grid.cells()) if page_count(content, options) else {}
    if not frames:
        return template
    if is_sideways(grid.cells()):
        raise OptionError("a template cannot follow a sideways table; turn its pages upright first")
    first, last = _widened(frames[min(frames)]), _widened(frames[max(frames)])
    return template._replace(
        area=first.area,
        column_lines=tuple(first.column_lines or ()),
        page=first.page,
        header=" ".join(grid.texts[: grid.row_starts[header[-1] + 1]] if header else ()).strip(),
        text_below=_line_below(content, last, options),
        figures=tuple(_figure_columns(view)),
    )


def _widened(frame: TableFrame) -> TableFrame:
    """A longer text or a larger figure may reach a little past this document's outer cells."""
    left, top, right, bottom = frame.area
    slack = _SLACK * (right - left)
    left, top, right, bottom = (
        round(float(x), 2) for x in (left - slack, top, right + slack, bottom)
    )
    return frame._replace(area=(left, top, right, bottom))


def _line_below(content: Content, frame: TableFrame, options: Options) -> str:
    left, _, right, bottom = frame.area
    below = TableFrame(frame.page, (left, bottom, right, FAR_DOWN), frame.column_lines)
    rows = rows_of(read_frame(content, below, options), frame.column_lines or ())
    return rows[0].text if rows and any(map(str.isalpha, rows[0].text)) else ""


def _labels(view: View) -> tuple[str, ...]:
    return tuple(" ".join(column.path) for column in view.body.columns)


def _figure_columns(view: View) -> Iterator[int]:
    for column in view.body.columns:
        texts = list(filter(None, column.texts))
        if 2 * sum(map(is_figure, texts)) > len(texts):
            yield column.grid_cols[-1]


def read(content: Content, options: Options) -> Iterator[Item]:
    """What a reader yields, under a template. The options have been through `with_template`."""
    template = load(options.template or "")
    if not template.labels:  # one that was written by hand holds settings alone
        yield from readers.read(content, options.updated(pages=options.pages or template.page))
        return
    if template.area and options.area == template.area and page_count(content, options):
        items = TableFollower(content, template, options).items()
    else:
        items = _with_header(readers.read(content, options), template, options)
    for item in items:
        yield _checked(item, template, options) if isinstance(item, FoundTable) else item


def _with_header(items: Iterator[Item], template: Template, options: Options) -> Iterator[Item]:
    """The tables that have the template's header, or else the one that comes nearest."""
    everything = list(items)
    tables = [item for item in everything if isinstance(item, FoundTable)]
    likeness = {id(table): _header_likeness(table, template, options) for table in tables}
    best = max(likeness.values(), default=0)
    return (item for item in everything if likeness.get(id(item), best) == best)


def _header_likeness(found: FoundTable, template: Template, options: Options) -> tuple[float, ...]:
    labels = _labels(View(found, options))
    wordings = ("|".join(map(wording, each)) for each in (labels, template.labels))
    return fuzz.ratio(*wordings), -abs(len(labels) - len(template.labels))


def _checked(found: FoundTable, template: Template, options: Options) -> FoundTable:
    view = View(found, options)
    labels = _labels(view)
    differences = [pair for pair in zip(labels, template.labels, strict=False) if not says(*pair)]
    if len(labels) != len(template.labels):
        fault = f"it has {len(labels)} columns, and the template {len(template.labels)}"
    elif differences:
        fault = "it has the column {!r} where the template has {!r}".format(*differences[0])
    else:
        return found
    cells = tuple((row, 0) for row in view.body.header_rows[:1])
    return doubted(found, f"the table is not like the template's: {fault}", cells)

"""Source to tables: the only place that chains the stages."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Unpack

from gridwright import readers
from gridwright.base_table import link_to_document, view_of, with_found
from gridwright.core.content import Content, has_half_pair, is_url
from gridwright.core.fields import Field
from gridwright.core.findings import Finding, counted, doubts, warn_of_doubts
from gridwright.core.items import FoundTable, LooseText
from gridwright.core.packed import has_any
from gridwright.errors import GridwrightError, ShapeError
from gridwright.interpret.units.lead_ins import LeadIns
from gridwright.keywords import ReadOptions
from gridwright.options import DEFAULTS, Options, is_among
from gridwright.readers.unused_options import unused_options
from gridwright.sources.local import Source, load, name_of
from gridwright.sources.urls import logins
from gridwright.table import Document, Result, Table, table_of_view

Reader = Callable[[Content, Options], Iterator[Result]]

# These read a part of a page, and the fields are around it.
_NARROWING = "template", "area", "column_lines", "row_lines", "cell_range", "select"

_FIRST_CELLS, _PAGES_BACK = 60, 6
# Without a year, or with a day and a month that may change places
_is_like_a_day = re.compile(
    r"\d\d?\.?[- ]?[^\W\d]{3,9}\.?|[^\W\d]{3,9}\.?[- ]\d\d?|\d\d?(?:[-/]\d\d?|\.\d\d?\.)"
    r"|[0-3]\d\.(?:0\d|1[0-2])|(?:(?:0?\d|1[0-2])[-/.]){2}\d{2,4}"
).fullmatch


def read(source: Source, **options: Unpack[ReadOptions]) -> Document:
    """Read the tables of a path, a URL, bytes or a binary file."""
    document = read_document(source, DEFAULTS.updated(**options))
    if not document:  # which has no table to warn when its values are taken
        warn_of_doubts(name_of(source), None, doubts(document.findings), stacklevel=2)
    return document


def iter_tables(source: Source, **options: Unpack[ReadOptions]) -> Iterator[Table]:
    """The same tables as `read`, one at a time. Doubts about the document come as warnings."""
    for item in read_source(source, DEFAULTS.updated(**options)):
        if isinstance(item, Table):
            yield item
        elif isinstance(item, Finding):
            warn_of_doubts(name_of(source), None, doubts([item]), stacklevel=2)


def read_document(source: Source, options: Options) -> Document:
    results, content = _opened(source, options, read_content)
    if options.with_fields:
        return Document(results)
    # Fields need all of the text and every table, so they get a pass of their own when asked for.
    again = replace(options, with_fields=True, progress=None)
    return Document(results, partial(read_content, content, again))


def read_source(
    source: Source | Content, options: Options, reader: Reader | None = None
) -> Iterator[Result]:
    """`reader` stands in for `read_content`, and so sees the bytes of each page."""
    return _opened(source, options, reader or read_content)[0]


def _opened(
    source: Source | Content, options: Options, reader: Reader
) -> tuple[Iterator[Result], Content]:
    """The results, and the bytes that they are read from: of a URL, those of its first page."""
    if not is_url(source):
        content = source if isinstance(source, Content) else load(source, options.limits)
        return _linked_to_document(under_contract(reader(content, options), options), []), content
    from gridwright.web import capture_url
    from gridwright.web.capture import CaptureReader

    reading = CaptureReader(reader, options)
    capture = capture_url(str(source), reading)
    results = under_contract(iter(reading.results(capture)), options)
    return _linked_to_document(results, logins(str(source))), capture.pages[0]


def _linked_to_document(results: Iterator[Result], users: list[str]) -> Iterator[Result]:
    """Whoever takes a table hears of its document's doubts, also of those that come later."""
    of_document: list[Finding] = []
    for item in results:
        if isinstance(item, Table):
            link_to_document(item, of_document, users)
        elif isinstance(item, Finding) and item.needs_review:
            of_document.append(item)
        yield item


def under_contract(results: Iterator[Result], options: Options) -> Iterator[Result]:
    """With a contract, the one table that it describes, under its names; else all as they are."""
    if options.contract is None:
        yield from results
        return
    from gridwright.contracts.apply import apply_contract
    from gridwright.contracts.candidate import CandidateTable

    everything = list(results)
    document = Document(item for item in everything if not isinstance(item, Field))
    offered = [
        CandidateTable(view_of(table), table.number, document.findings) for table in document
    ]
    view, number = apply_contract(options.contract, offered, options)
    yield table_of_view(view, number, document[0].source)
    yield from (item for item in everything if isinstance(item, Field))


def read_content(content: Content, options: Options) -> Iterator[Result]:
    if not (options.corrected or options.corrections):
        return _read(content, options)
    from gridwright.corrections.steps import Corrections, corrected
    from gridwright.corrections.store import store_for

    corrections = Corrections(content, options, store_for(options))
    if not corrections.has_steps:
        return _read(content, options)
    items = corrected(corrections, list(_read(content, corrections.options.for_all_tables())))
    return (item for item in items if not isinstance(item, Table) or is_chosen(item, options))


def is_chosen(table: Table, options: Options) -> bool:
    is_picked = is_among(table.number, options.tables) and _matches(table, options.match)
    return is_picked and (options.kind is None or options.kind == table.kind)


def _read(content: Content, options: Options) -> Iterator[Result]:
    if not options.with_fields:
        yield from _read_tables(content, options, [])
        return
    from gridwright.interpret.fields import find_fields

    around: list[LooseText | FoundTable] = []
    whole = options.updated(**dict.fromkeys(_NARROWING))
    if any(getattr(options, name) for name in _NARROWING):
        yield from _read_tables(content, replace(options, with_fields=False), [])
        deque(_read_tables(content, whole, around), 0)
    else:
        yield from _read_tables(content, options, around)
    yield from find_fields(around, options.locale)


def _read_tables(
    content: Content, options: Options, around: list[LooseText | FoundTable]
) -> Iterator[Result]:
    """Under `with_fields`, `around` gets all that fields may be found in."""
    if options.encoding:
        content = content.declared_as(options.encoding)
    given, read_items = options, readers.read
    if options.template:
        from gridwright.templates import apply
        from gridwright.templates.template import with_template

        options, read_items = with_template(options), apply.read
    number = filled = 0
    lead_ins: dict[str, LeadIns] = defaultdict(LeadIns)  # for each member of a container
    dates = cache(partial(_dates_on_page, content, options))
    applies_scales = options.rescale or options.long  # which running text may state
    reading = replace(options, with_text=True) if options.with_fields or applies_scales else options
    for item in read_items(content, reading):
        if isinstance(item, FoundTable):
            number += 1
            filled += item.grid.filled_slots
            options.limits.check("filled_slots", filled)
            table = Table(lead_ins[item.member].added_to(item), options, number, content.name)
            if is_chosen(table, options):
                table = _best_reading(_with_dates_stated(_with_lost_text_flagged(table), dates))
                _refuse_shape(table, options)
                yield table
            around += [view_of(table).found] * options.with_fields
        elif isinstance(item, LooseText):
            around.append(item)
        elif isinstance(item, Finding):
            yield item
        else:
            if applies_scales:
                lead_ins[""].read(item.text)
            if options.with_text:
                yield item._replace(source=content.name)
    yield from unused_options(content, given)


def _matches(table: Table, wanted: str | re.Pattern[str] | None) -> bool:
    if wanted is None:
        return True
    found = view_of(table).found
    text = "\n".join([found.caption, found.heading, *found.grid.texts])
    if isinstance(wanted, str):
        return " ".join(wanted.split()).casefold() in text.casefold()
    return wanted.search(text) is not None


def _with_lost_text_flagged(table: Table) -> Table:
    """With a doubt on the cells that hold U+FFFD or half a surrogate pair, unless there is one."""
    found, texts = view_of(table).found, table.grid.texts
    is_told = any(f.kind in ("unreadable_text", "encoding_guessed") for f in doubts(found.findings))
    if is_told or not has_any(texts, _is_broken):
        return table
    cells = [found.grid.position(n) for n, own in enumerate(texts) if _is_broken(own)]
    message = (
        f"characters are lost in {counted(len(cells), 'cell')}; if it is a text file whose "
        "encoding was taken wrongly, the encoding option names another"
    )
    doubt = Finding("unreadable_text", "doubt", message, tuple(cells))
    return with_found(table, found._replace(findings=(*found.findings, doubt)))


def _with_dates_stated(table: Table, dates: Callable[[int | None], dict[str, list[str]]]) -> Table:
    """Few tables need their document's dates, so the pages are read again for those that do."""
    found = view_of(table).found
    if found.dates_stated or not any(map(_is_like_a_day, islice(found.grid.texts, _FIRST_CELLS))):
        return table
    from gridwright.interpret.types.statement_dates import lacks_dates

    with suppress(GridwrightError):  # that of an option comes when the values are taken
        if lacks_dates(view_of(table)):
            pages = range(table.page, 0, -1)[:_PAGES_BACK] if table.page else [None]
            stated = dict.fromkeys(it for page in pages for it in dates(page)[found.member])
            return with_found(table, found._replace(dates_stated="\n".join(stated)))
    return table


def _dates_on_page(content: Content, options: Options, page: int | None) -> dict[str, list[str]]:
    """For each member of a container."""
    from gridwright.interpret.types.statement_dates import dates_stated

    unused = dict.fromkeys((*_NARROWING, "sheet", "progress", "table_model", "vision_url"))
    whole = options.updated(**unused, pages=page, with_text=True, with_fields=True)
    texts: dict[str, list[str]] = defaultdict(list)
    for item in readers.read(content, whole):
        if isinstance(item, FoundTable):
            texts[item.member] += [item.caption, item.text_above, *item.grid.texts]
        elif isinstance(item, LooseText):
            texts[item.member].append(item.text)
    return defaultdict(list, {name: dates_stated("\n".join(own)) for name, own in texts.items()})


def _is_broken(text: str) -> bool:
    return "\ufffd" in text or has_half_pair(text)


def _best_reading(table: Table) -> Table:
    """Ask the reader for its other readings, and keep each that leaves less in doubt."""
    for opinion in view_of(table).found.second_opinions:
        open_doubts = doubts(table.findings)
        if not open_doubts:
            break
        cells = sorted({cell for finding in open_doubts for cell in finding.cells})
        if other := opinion(view_of(table).found, cells):
            rival = with_found(table, other)
            # With the same grid it is no rival, but a verdict on this reading.
            table = rival if other.grid is table.grid else min(table, rival, key=_doubtfulness)
    if view_of(table).found.second_opinions:  # they hold pictures, which nothing needs any more
        view_of(table).found = view_of(table).found._replace(second_opinions=())
    return table


def _doubtfulness(table: Table) -> tuple[int, int]:
    open_doubts = doubts(table.findings)
    return len(open_doubts), sum(len(finding.cells) for finding in open_doubts)


def _refuse_shape(table: Table, options: Options) -> None:
    policies = {"overlap": options.overlap, "short_row": options.ragged}
    for finding in table.grid.findings:
        if policies.get(finding.kind) == "error":
            row, col = finding.cells[0]
            fault = "cells overlap" if finding.kind == "overlap" else "a row ends early"
            raise ShapeError(f"table {table.number}: {fault} at row {row + 1}, column {col + 1}")

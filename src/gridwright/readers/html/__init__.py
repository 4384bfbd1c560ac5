"""Web pages: `table` elements and ARIA grids."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from gridwright.core.content import Content, is_url
from gridwright.core.findings import Finding, counted
from gridwright.core.items import FoundTable, Item
from gridwright.errors import OptionError
from gridwright.options import DEFAULTS, Options
from gridwright.readers.hidden import report_hidden, tables_passed_over
from gridwright.readers.html.page import PageTable, WebPage
from gridwright.readers.html.prose import with_prose
from gridwright.readers.html.tree import (
    count_commented_tables,
    is_cut_off,
    parse,
    tables_and_headings,
    uncomment_tables,
)
from gridwright.readers.nested_tables import unnest


def read(content: Content, options: Options) -> Iterator[Item]:
    text = content.text()
    tree = parse(text, options.limits)
    commented = count_commented_tables(text)
    if is_cut_off(text):
        message = "the page breaks off inside a table, so rows may be missing; get a new copy"
        yield Finding("damaged_file", "doubt", message)
    del text
    if commented and options.visibility == "all":
        uncomment_tables(tree, options.limits)
        commented = 0
    untouched = tree.clone() if options.with_text else None
    url = content.name if is_url(content.name) else ""
    page = WebPage(*tables_and_headings(tree), url, options)
    matched = None if options.select is None else _matched(tree, options.select)
    nests = list(map(page.read, page.outermost))
    found = tables = [table for nest in nests for table in unnest(nest)]
    if matched is not None:
        found = tables = _chosen_tables(page, found, matched)
    elif not page.keep_hidden:  # where nothing else is left, the guess is not trusted
        tables = [table for nest in nests for table in unnest(nest, with_layout=False)] or found
    yield from tables if untouched is None else _with_text(page, tables, untouched, options)
    if len(tables) < len(found):
        yield tables_passed_over(counted(len(found) - len(tables), "layout table"), "layout_tables")
    yield from report_hidden(page.hidden_tables + commented)


def table_markup(content: Content, locator: str) -> str:
    """The markup of the table that a locator names, or nothing if the page has none."""
    node = parse(content.text(), DEFAULTS.limits).css_first(locator)
    return "" if node is None else node.html or ""


def _matched(tree: LexborHTMLParser, select: str) -> set[int]:
    try:
        return {node.mem_id for node in tree.css(select)}
    except SelectolaxError:
        raise OptionError(f"{select!r} is not a CSS selector") from None


def _chosen_tables(page: WebPage, tables: list[FoundTable], matched: set[int]) -> list[FoundTable]:
    chosen, in_chosen = set(), set()
    for place in page.elements:
        around = [p for p in place.ancestors() if p.node.mem_id in matched]
        if place.node.mem_id in matched or any(p not in page.elements for p in around):
            chosen.add(page.locations.selector(place))
        elif around:
            in_chosen.add(page.locations.selector(place))
    # Choosing a table that only frames others chooses those.
    return [t for t in tables if t.locator in chosen or (t.locator in in_chosen and not t.parent)]


def _with_text(
    page: WebPage, tables: list[FoundTable], tree: LexborHTMLParser, options: Options
) -> Iterator[Item]:
    elements: dict[str, PageTable] = {e.found.locator: e for e in page.elements.values() if e.found}
    nodes, _ = tables_and_headings(tree)
    placed: list[tuple[LexborNode, list[FoundTable]]] = []
    for table in tables:
        if not (table.parent and placed):
            placed.append((nodes[elements[table.locator].position], []))
        placed[-1][1].append(table)
    return with_prose(tree, placed, keep_hidden=page.keep_hidden, as_laid_out=options.with_fields)

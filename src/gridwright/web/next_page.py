"""The link to the next page, in a response's headers, markup or JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import starmap
from typing import Any
from urllib.parse import urldefrag, urlencode, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from gridwright.core.content import is_url
from gridwright.errors import OptionError
from gridwright.readers.detect import reader_name
from gridwright.sources.response import Response
from gridwright.sources.urls import without_login

_WORDS = (
    "next|next page|go to next page|next \\d+|next results|older|older entries|more|load more"
    "|show more|load more rows|load more results|show more results|weiter|nächste|nächste seite"
    "|mehr laden|suivant|suivante|page suivante|siguiente|próxima|próximo|seguinte|successivo"
    "|successiva|avanti|volgende|nästa|næste|neste|następna|další|sonraki|далее|следующая"
    "|下一页|下一頁|次へ|次のページ|다음"
)
# Also given to the browser, so it is written in what Python and JavaScript share.
NEXT_LABELS = f"^(?:(?:{_WORDS}) ?[>›»→….]*|[>›»→]|>>)$"
_NEXT_LABEL = re.compile(NEXT_LABELS, re.I)
_MAY_HAVE_NEXT = re.compile(
    rb"[?&;/_-](?:page|p|pg|paged|offset|start|cursor|after)[=/_-]?\w", re.I
)
_PAGING = re.compile(r"[?&](?:\w*page\w*|p|pg|offset|start|cursor|after)=|[/_-]page[/_-]?\d", re.I)
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_LINK = re.compile(rf'<([^>]*)>((?:{_QUOTED}|[^,"])*)')  # RFC 8288: a target and its parameters
_LINK_PARAMETER = re.compile(rf";\s*([^\s=;]+)\s*=\s*({_QUOTED}|[^;]*)")
# The names in a JSON envelope, in lower case and without punctuation.
_JSON_LINK = re.compile(r".*odatanextlink|(hydra)?next(page|records)?(url|uri|link)?")
_JSON_MORE = re.compile(
    r"next(page|cursor|offset|marker|(page|continuation)?token)|continuationtoken"
    r"|has(more|next)(pages?|results|items)?|more|exceededtransferlimit|istruncated"
)
_JSON_IS_LAST = re.compile(r"(is)?last(page)?")
_JSON_PAGE = re.compile(r"(current)?page(number)?")
_JSON_PAGE_COUNT = re.compile(r"(total|num|nb)?pages|pagecount|lastpage")
_JSON_PAGING = re.compile(
    rb"next|more|continuation|exceeded|truncated|last|page|offset|total|matched", re.I
)
_JSON_TOTAL = re.compile(r"total(count|results|records|items|elements|rows|size)?|numbermatched")
_JSON_OFFSET = re.compile(r"offset|skip|start(at)?")
_LINK_SIGN = re.compile(r"^http|[/?]")
_DEEPEST_ENVELOPE = 4
_DISABLED = re.compile(r"(^|\s)disabled(\s|$)", re.I)


def next_url(response: Response, selector: str | None = None) -> str | None:
    """Where the next page is, on whatever origin."""
    for href in _references(response, selector):
        try:
            url = without_login(urldefrag(urljoin(response.url, href.strip())).url)
        except ValueError:
            continue
        if url != urldefrag(response.url).url and is_url(url):
            return url
    return None


def states_more(response: Response, earlier: Sequence[Response] = ()) -> bool:
    """Whether a header or a JSON envelope says that a page follows, with or without a link."""
    if any(_in_header(response)) or response.headers.get("x-next-page"):
        return True
    fields = list(_envelope(response))
    says_so = any(starmap(_says_more, fields)) or _counts_more_pages(fields)
    says_so = says_so or _counts_more_records(fields, earlier)
    return says_so or (bool(fields) and next_url(response) is not None)


def _says_more(name: str, value: Any) -> bool:
    if _JSON_IS_LAST.fullmatch(name):
        return value is False
    if name == "offset":  # Airtable's cursor; a number is where this page starts
        return isinstance(value, str) and value.startswith(("itr", "rec"))
    if name == "next":  # a cursor or a page's number; a link may lead back to this page
        cursors = value.values() if isinstance(value, dict) else [value]
        return any(it and it != -1 and not _LINK_SIGN.search(str(it)) for it in cursors)
    return bool(_JSON_MORE.fullmatch(name) and value and value != "false")


def _counts_more_pages(fields: list[tuple[str, Any]]) -> bool:
    """As "page 1 of 4" does. A page 0 shows that they are counted from there."""
    numbers = [(name, value) for name, value in fields if isinstance(value, int)]
    page = next((value for name, value in numbers if _JSON_PAGE.fullmatch(name)), None)
    counts = (value for name, value in numbers if _JSON_PAGE_COUNT.fullmatch(name))
    return page is not None and max(page, 1) < next(counts, 0)


def _counts_more_records(fields: list[tuple[str, Any]], earlier: Sequence[Response]) -> bool:
    """As a total of 250 beside 100 records does, unless it is the sum of one of their fields."""
    numbers = [(name, value) for name, value in fields if isinstance(value, int)]
    total = next((value for name, value in numbers if _JSON_TOTAL.fullmatch(name)), 0)
    offset = next((value for name, value in numbers if _JSON_OFFSET.fullmatch(name)), 0)
    if not (total and (records := _records(fields))):
        return False
    before = max(offset, sum(len(_records(_envelope(page))) for page in earlier))
    return total > before + len(records) and total not in _sums(records)


def _records(fields: Iterable[tuple[str, Any]]) -> list[Any]:
    lists = (value for name, value in fields if isinstance(value, list) and name != "links")
    return max((it for it in lists if it and isinstance(it[0], dict | list)), key=len, default=[])


def _sums(records: list[Any]) -> list[float]:
    sums: dict[str | int, float] = {}
    for record in (it for it in records if isinstance(it, dict | list)):
        for key, value in record.items() if isinstance(record, dict) else enumerate(record):
            if isinstance(value, int | float) and abs(value) < 1e18:
                sums[key] = sums.get(key, 0) + value
    return [round(each, 6) for each in sums.values()]


def leads_to_more_rows(response: Response) -> bool:
    """In markup, only a pager's next link counts, and not that of a blog or a manual."""
    if states_more(response):
        return True
    may_have_next = _MAY_HAVE_NEXT.search(response.body)  # saves parsing the page again
    return bool(may_have_next and _PAGING.search(next_url(response) or ""))


def has_next_button(response: Response, selector: str | None) -> bool:
    """Whether a control may lead on by script, where no link does."""
    controls = _controls(LexborHTMLParser(response.content.text()), "a, button, input")
    return bool(selector) or not all(map(_is_disabled, controls))


def _references(response: Response, selector: str | None) -> Iterator[str]:
    if not selector:
        yield from _in_header(response)
    if reader_name(response.content) == "html":
        yield from _in_markup(LexborHTMLParser(response.content.text()), selector)
    yield from _in_json(response)


def _in_header(response: Response) -> Iterator[str]:
    for target, rest in _LINK.findall(response.headers.get("link", "")):
        relations = (
            value for name, value in _LINK_PARAMETER.findall(rest) if name.lower() == "rel"
        )
        if "next" in next(relations, "").strip("\"' ").lower().split():
            yield target


def _in_markup(page: LexborHTMLParser, selector: str | None) -> Iterator[str]:
    try:
        links = page.css(selector) if selector else _controls(page, "a, link[rel]")
    except SelectolaxError:
        raise OptionError(f"next_selector is not a CSS selector: {selector!r}") from None
    base = "".join(node.attributes["href"] or "" for node in page.css("base[href]")[:1])
    for link in links if selector else links[:1]:
        anchor = link.css_first("[href]")  # the link itself, or the one inside it
        href = anchor and not _is_disabled(anchor) and anchor.attributes["href"]
        if href and href[0] != "#":
            yield urljoin(base, href)


def _controls(page: LexborHTMLParser, tags: str) -> list[LexborNode]:
    """Those that say "next", the surest first. "»" is often the last page instead."""
    ranked = [(rank, node) for node in page.css(tags) if (rank := _certainty(node))]
    return [node for _, node in sorted(ranked, key=lambda pair: -pair[0])]


def _certainty(node: LexborNode) -> int:
    attributes = node.attributes
    text = " ".join(node.text().split())
    labels = [text, *(attributes.get(name) or "" for name in ("aria-label", "title", "value"))]
    is_marked = "next" in (attributes.get("rel") or "").lower().split()
    if not is_marked and not any(map(_NEXT_LABEL.match, labels)):
        return 0
    if text in ("»", ">>") or text.lower().startswith("more"):
        return 1 + 2 * is_marked
    return 2 + is_marked + 2 * bool(_PAGING.search(attributes.get("href") or ""))


def _is_disabled(link: LexborNode) -> bool:
    return any(
        "disabled" in node.attributes
        or node.attributes.get("aria-disabled") == "true"
        or _DISABLED.search(node.attributes.get("class") or "")
        for node in (link, link.parent or link)
    )


def _in_json(response: Response) -> Iterator[str]:
    fields = list(_envelope(response))
    for name, value in fields:
        href = value.get("href") if isinstance(value, dict) else value
        if _JSON_LINK.fullmatch(name) and isinstance(href, str) and _LINK_SIGN.search(href):
            yield href
    for name, token in fields:
        if name == "nextpagetoken" and token and isinstance(token, str):  # as Google's APIs page
            parameter = "page_token" if b"next_page_token" in response.body else "pageToken"
            url = urlsplit(response.url)
            kept = [it for it in url.query.split("&") if it and not it.startswith(f"{parameter}=")]
            yield url._replace(query="&".join([*kept, urlencode({parameter: token})])).geturl()


def _envelope(response: Response) -> Iterator[tuple[str, Any]]:
    """The fields of a JSON answer that lie outside its records."""
    if response.body[:100].lstrip(b"\xef\xbb\xbf \t\r\n")[:1] != b"{":
        return
    with suppress(ValueError, RecursionError):  # the reader says what is wrong with it
        if _JSON_PAGING.search(response.body):
            yield from _fields(json.loads(response.content.text()), _DEEPEST_ENVELOPE)


def _fields(envelope: dict[str, Any], depth: int) -> Iterator[tuple[str, Any]]:
    for name, value in envelope.items():
        yield re.sub("[^a-z]", "", name.lower()), value
        if isinstance(value, dict) and depth:
            yield from _fields(value, depth - 1)
        elif isinstance(value, list) and name.strip("_") == "links":  # as OGC's APIs list them
            links = (link for link in value if isinstance(link, dict))
            yield from (("next", link) for link in links if link.get("rel") == "next")

"""The link to the next page, in a response's headers, markup or JSON."""

import json
import re
from collections.abc import Iterator
from urllib.parse import urldefrag, urljoin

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
_LINK_HEADER = re.compile(r'<([^>]*)>[^<]*?;\s*rel="?(?:[^",;]* )?next\b', re.I)
_JSON_NEXT = re.compile(r"(@odata\.)?next(_?page)?(_?(url|link))?", re.I)
_LINK_START = re.compile(r"http|[/?]")
_JSON_ENVELOPES = ("links", "_links", "meta", "paging", "pagination", "info")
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


def leads_to_more_rows(response: Response) -> bool:
    """Whether the next link is a pager's, and not that of a blog or a manual."""
    if "link" not in response.headers and not _MAY_HAVE_NEXT.search(response.body):
        return False  # saves parsing the page again
    return _PAGING.search(next_url(response) or "") is not None


def has_next_button(response: Response, selector: str | None) -> bool:
    """Whether a control may lead on by script, where no link does."""
    controls = _controls(LexborHTMLParser(response.content.text()), "a, button, input")
    return bool(selector) or not all(map(_is_disabled, controls))


def _references(response: Response, selector: str | None) -> Iterator[str]:
    if not selector:
        yield from _LINK_HEADER.findall(response.headers.get("link", ""))
    kind = reader_name(response.content)
    if kind == "html":
        yield from _in_markup(LexborHTMLParser(response.content.text()), selector)
    elif kind == "text.json_records":
        yield from _in_json(response.content.text())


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


def _in_json(text: str) -> Iterator[str]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return  # the reader says what is wrong with it
    if not isinstance(document, dict):
        return
    for envelope in (document, *map(document.get, _JSON_ENVELOPES)):
        for name, value in envelope.items() if isinstance(envelope, dict) else ():
            href = value.get("href") if isinstance(value, dict) else value
            if _JSON_NEXT.fullmatch(name) and isinstance(href, str) and _LINK_START.match(href):
                yield href

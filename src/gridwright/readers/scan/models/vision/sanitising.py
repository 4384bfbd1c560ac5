"""A model's markup is untrusted: a page can tell the model what to write. Only tables get in."""

import re

import nh3

_KEPT = {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}
_DROPPED = {"script", "style", "iframe", "object", "embed", "form", "svg", "math"}
_ATTRIBUTES = {"colspan", "rowspan", "scope"}
_SCOPES = ("col", "row", "colgroup", "rowgroup")
_BREAK = re.compile(r"(?=</?(?:br|p|div|li)\b)", re.I)


def sanitise(markup: str) -> str:
    """The tables in the markup, or nothing. Other tags are unwrapped, or go with their contents."""
    clean = nh3.clean(
        _BREAK.sub(" ", markup),  # so that the words on either side stay apart
        tags=_KEPT,
        clean_content_tags=_DROPPED,
        attributes={"*": set(), "th": _ATTRIBUTES, "td": _ATTRIBUTES},
        attribute_filter=_valid,
        link_rel=None,
    )
    start, end = clean.find("<table>"), clean.rfind("</table>")
    return clean[start : end + len("</table>")] if start >= 0 else ""


def _valid(_tag: str, name: str, value: str) -> str | None:
    value = value.strip().lower()
    is_valid = value in _SCOPES if name == "scope" else re.fullmatch("[0-9]{1,4}", value)
    return value if is_valid else None

"""A Word part as a stream of the few tags that matter.

Nine tenths of a document are borders, fonts and spacing, nearly always the same ones. A search
takes each set of them as one string, which is far quicker than building a tree. The search knows
XML only as Word spells it, so a part that is unusual, or whose tags do not balance, goes to a real
parser first, which respells or refuses it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from html import unescape
from itertools import groupby

from lxml import etree

from gridwright.readers.office.package import parse_xml

Tag = tuple[str, str, str, str]  # its name, attributes, properties and text, all as written
Properties = Mapping[str, str]  # by the name of each tag that sets one, its attributes as written

# Two idioms for speed: `(?:x|)` is `(?:x)?`, and _UP_TO_P is `.*?` that stops only before a P.
_UP_TO_P = r"[^P]*+ (?:P[^P]*+)*?"
_TAG = rf"""
    # Its name, and its attributes unless it is w:tcPr, w:trPr or w:tblPr.
    <(NAMES)\b (?: (?<![tb][crl]Pr) ([^>]*+) > |)
    # The properties that it holds, or that come first in it as w:pPr does in w:p, to their end tag.
    (?: (?: \s*+ <(?=w:(?!tbl))\1Pr\b | (?<=Pr) ) (?![^>]*/>)
        ( (?<=w:rPr) {_UP_TO_P} (?: (?<=/w:r) Pr\s*> | \Z )
        | {_UP_TO_P} (?: (?: (?<=/w:p) | (?<=/w:t[cr]) | (?<=/w:tbl) ) Pr\s*> | \Z ) )
    |)
    # Its text or, in a run, that of a text tag which comes next.
    (?: (?:(?<=r>)<w:t\b[^>]*+>|) ([^<]*+) </[wm]:t\s*> |)
"""
_TEXT = r"w:t(?![^>]*(?:/>|></w:t\s*>))"  # unless it is empty
_OF_EQUATIONS = r"/?m:\w+"
_STRETCH = 10_000  # characters searched at once; more tags would set off the garbage collector

_PREFIXES = {
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main": "w",
    "http://purl.oclc.org/ooxml/wordprocessingml/main": "w",
    "http://schemas.openxmlformats.org/officeDocument/2006/math": "m",
    "http://purl.oclc.org/ooxml/officeDocument/math": "m",
    "http://schemas.openxmlformats.org/markup-compatibility/2006": "mc",
    "http://schemas.microsoft.com/office/word/2015/wordml/symex": "w16se",
    "urn:schemas-microsoft-com:office:office": "o",
}
_OLD_PREFIX = "ve"  # Word 2007's for mc
_NAMESPACE = re.compile(r"""xmlns(?::([\w.-]+)|)\s*=\s*["']([^"']*)""")
_DECLARATION = rb"<\?xml(?![^>]*encoding\s*=\s*+.(?!utf-8|UTF-8))[^>]*>"  # of no other encoding
_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:%b)?\s*(?=<w:)" % _DECLARATION)
_UNUSUAL = {  # by their first character, which is far quicker to look for
    "!": re.compile(r"!(?<=<!)"),  # a comment or a CDATA section
    "?": re.compile(r"\?(?<=<\?)"),  # a processing instruction
    "&": re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#x[9AD]|#9|#10|#13);)"),  # a rare reference
}
_ALL_BUT_PUNCTUATION = bytes(set(range(1, 256)) - set(b'<>/:"'))  # XML forbids a null, so it stays
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(["'])(.*?)\2""", re.S)
_PROPERTY = re.compile(r"<w:([a-zA-Z]++)([^>]*+)")
_FORMER_PROPERTIES = re.compile(r"<w:(\w++)(?<=PrChange).*?(?:</w:\1|\Z)", re.S)


def spelled_as_usual(data: bytes) -> str:
    """The part's XML as Word would write it, without a declaration."""
    if (root := _ROOT.match(data)) and _is_balanced(part := data[root.end() :]):
        xml = part.decode()
        if _is_usual(xml):
            return xml
    return _respelled(data)


def _is_balanced(xml: bytes) -> bool:
    """Whether each tag ends at the next `>`, and as many elements end as begin."""
    signs = xml.translate(None, _ALL_BUT_PUNCTUATION)
    brackets = signs.translate(None, b'/:"')
    tags = len(brackets) // 2
    return brackets == b"<>" * tags and tags == 2 * signs.count(b"</") + signs.count(b"/>")


def _is_usual(xml: str) -> bool:
    if any(sign in xml and pattern.search(xml) for sign, pattern in _UNUSUAL.items()):
        return False
    known = ((prefix, name) for prefix, name in _NAMESPACE.findall(xml) if name in _PREFIXES)
    return all(prefix in (_PREFIXES[name], _OLD_PREFIX) for prefix, name in known)


def _respelled(data: bytes) -> str:
    """Under a new root, lxml gives each element the prefix that the root has for it."""
    root = parse_xml(data)
    is_strict = "purl.oclc.org" in root.tag
    names = sorted(_PREFIXES, key=lambda name: ("purl.oclc.org" in name) == is_strict)
    holder = etree.Element("part", nsmap={_PREFIXES[name]: name for name in names})
    holder.append(root)
    return etree.tostring(holder, encoding="unicode")


def tag_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """For the tags of these names, and for all those of text and equations."""
    either = "|".join((_any_of(sorted(names, reverse=True)), _TEXT, _OF_EQUATIONS))
    return re.compile(_TAG.replace("NAMES", either), re.X | re.A)


def _any_of(words: list[str]) -> str:
    """Sorted words, with shared beginnings written once, which `re` does not see by itself."""
    if len(words) == 1:
        return words[0]
    groups = groupby(words, lambda word: word[:1])
    return f"(?:{'|'.join(first + _any_of([w[1:] for w in own]) for first, own in groups)})"


def stretches(xml: str, pattern: re.Pattern[str]) -> Iterator[list[Tag]]:
    """The tags of some paragraphs at a time."""
    start = 0
    while (end := xml.find("</w:p>", start + _STRETCH)) > 0:
        yield pattern.findall(xml, start, end)
        start = end
    yield pattern.findall(xml, start)


def elements(xml: str, name: str, key: str) -> dict[str, str]:
    """The markup of those of a name, which do not nest, by an attribute that tells them apart."""
    identifier = re.compile(rf"""{key}\s*=\s*(["'])(.*?)\1""")
    pieces = re.split(rf"<w:{name}\b", xml)[1:]
    return {
        unescape(found[2]): piece[: piece.rfind(f"</w:{name}>")]
        for piece in pieces
        if (found := identifier.search(piece))
    }


def properties(written: str) -> Properties:
    """As they are now, without those before a tracked change."""
    if "PrChange" in written:
        written = _FORMER_PROPERTIES.sub("", written)
    if "t" in (own := dict(_PROPERTY.findall(written))):
        raise ValueError("the properties of a paragraph or run do not end")
    return own


@lru_cache(maxsize=4096)
def attributes(written: str) -> Mapping[str, str]:
    """By their names without the prefix."""
    return {name: unescape(text) for name, _, text in _ATTRIBUTE.findall(written)}


def value(own: Properties, name: str, attribute: str = "val") -> str:
    """Empty where the property is not set, and "1" where it is there without a value."""
    if name not in own:
        return ""
    return attributes(own[name]).get(attribute, "1" if attribute == "val" else "")


def is_on(setting: str) -> bool:
    return setting not in ("", "0", "false", "off")

"""A Word part as a stream of the few tags that matter.

Nine tenths of a document are borders, fonts and spacing, nearly always the same ones. A search
takes each set of them as one string, which is far quicker than building a tree.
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

# `(?:x|)` is much quicker than `(?:x)?`.
_TAG = r"""
    <({names})\b ([^>]*+) >
    # The properties that come first in it, as w:tcPr does in w:tc, or else those that it holds.
    (?: (?: \s*+ <(?=w:(?!tbl))\1Pr\b (?![^>]*/>) | (?<=w:t[cr]Pr>) | (?<=w:tblPr>) )
        # They last until the next such tag: their own end, or the start of their former state.
        ( [^P]*+ (?:P[^P]*+)*? (?: (?<=[:tb][prcl])Pr> | \Z ) )
    |)
    # Its text or, in a run, that of a text tag which comes next.
    (?: (?:(?<=r>)<w:t\b[^>]*+>|) ([^<]*+) </[wm]:t> |)
"""
_TEXT = r"w:t(?![^>]*(?:/>|></w:t>))"  # unless it is empty
_OF_EQUATIONS = r"/?m:\w+"
_STRETCH = 10_000  # characters searched at once; more tags would set off the garbage collector

# By a word in the namespace's name, which Strict and Transitional files share.
_PREFIXES = {"wordprocessingml": ("w",), "markup-compatibility": ("mc", "ve"), "math": ("m",)}
_NAMESPACE = re.compile(
    r"""xmlns:?([\w.-]{0,99})\s*=\s*["']"""
    r"""(http://(?:schemas.openxmlformats.org|purl.oclc.org/ooxml)/"""
    r"""(?:officeDocument/(?:2006/)?)?(wordprocessingml|markup-compatibility|math)[^"']*)"""
)
_ROOT = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:<\?xml([^>]*)>)?\s*(?=<(w:\w+))")
_OTHER_ENCODING = re.compile(rb"encoding\s*=\s*.(?!utf-8)[a-z]", re.I)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(["'])(.*?)\2""", re.S)
_PROPERTY = re.compile(r"<w:(\w+)([^>]*)")


def spelled_as_usual(data: bytes) -> str:
    """The part in the spelling that Word gives it. Any other XML is parsed and written again."""
    root = _ROOT.match(data)
    if root and not _OTHER_ENCODING.search(root[1] or b""):
        xml = str(memoryview(data)[root.end() :], "utf-8")
        if xml[-200:].rstrip().endswith(f"</{root[2].decode()}>") and _is_usual(xml):
            return xml
    return _respelled(data)


def _is_usual(xml: str) -> bool:
    """No comments, CDATA sections or instructions, and the usual prefixes."""
    if any(sign in xml and f"<{sign}" in xml for sign in "!?"):
        return False
    return all(prefix in _PREFIXES[word] for prefix, _, word in _NAMESPACE.findall(xml))


def _respelled(data: bytes) -> str:
    """Under a new root, lxml gives each element the prefix that the root has for it."""
    root = parse_xml(data)
    declared = _NAMESPACE.findall(etree.tostring(root, encoding="unicode"))
    holder = etree.Element("part", nsmap={_PREFIXES[word][0]: name for _, name, word in declared})
    holder.append(root)
    return etree.tostring(holder, encoding="unicode")


def tag_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """For the tags of these names, and for all those of text and equations."""
    either = "|".join((_any_of(sorted(names, reverse=True)), _TEXT, _OF_EQUATIONS))
    return re.compile(_TAG.format(names=either), re.X)


def _any_of(words: list[str]) -> str:
    """Sorted words, with shared beginnings written once, which `re` does not see by itself."""
    if len(words) == 1:
        return words[0]
    groups = groupby(words, lambda word: word[:1])
    return f"(?:{'|'.join(first + _any_of([w[1:] for w in own]) for first, own in groups)})"


def stretches(xml: str, pattern: re.Pattern[str]) -> Iterator[list[Tag]]:
    start = 0
    while (end := xml.find("</w:p>", start + _STRETCH)) > 0:
        yield pattern.findall(xml, start, end)
        start = end
    yield pattern.findall(xml, start)


def properties(written: str) -> Properties:
    """The first counts where a style holds its former state too."""
    return dict(reversed(_PROPERTY.findall(written)))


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

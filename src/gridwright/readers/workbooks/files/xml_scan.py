"""XML as the places of its tags, so that a million cells are read an array at a time.

A tag is known by its number, and a text or an attribute's value by the place of its first byte.
This works on plain XML, which nearly all programs write. A real parser writes any other out
again as plain XML, or finds that it is damaged.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from lxml import etree

from gridwright.readers.office.package import Element, parse_xml
from gridwright.readers.workbooks.sheet import Array, objects

_OPEN, _EQUALS, _CLOSE, _QUOTE, _APOSTROPHE, _SLASH, _SPACE = b"<=>\"'/ "
_BLOCK = 1 << 18  # bytes that stay in the processor's cache
_LONGEST_NUMBER = 32  # characters; each number takes as much room as the longest
_LARGEST = 999_999_999  # count
_UTF8 = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?!\0|\?xml[^>]*encoding\s*=\s*.(?!utf-8))", re.I)
_CODED_LETTER = re.compile(rb"&#(?:x0*[3-7]\w|0*(?:4[89]|[5-9]\d|1[0-2]\d));")  # as &#65; for A
_PLAIN_TAG = re.compile(rb'<(?:\?|[^\s>]++(?:\s++[^\s=>]++="[^"]*+")*+\s*+/?>)')
_ROOT = re.compile(rb'<(([^\s<>?/:]++:)?[^\s<>?/]++)(?:[^>"]++|"[^"]*+")*+>')
_DECLARATION = re.compile(rb'xmlns:?([^\s=<>]*+)="([^"<]*+)"')
_REFERENCE = re.compile(r"&(?:#(\d+)|#x(\w+)|(amp|lt|gt|quot|apos));")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


class Elements(NamedTuple):
    """The numbers of their start and end tags, which are the same for `<empty/>`."""

    first: Array
    last: Array


class XmlScan:
    """Names are given as `{namespace}name`. A tag's bare name is in the root's namespace."""

    def __init__(self, data: bytes, namespaces: Collection[str] = ()) -> None:
        """`namespaces` are those whose tags and attributes will be asked for."""
        if not (_UTF8.match(data) and self._scan(data) and not _CODED_LETTER.search(data)):
            self._scan(etree.tostring(parse_xml(data), encoding="utf-8"))
        if not self._read_root(namespaces):
            self._scan(_with_prefixes_in_root(self._data))
            self._read_root(namespaces)

    def _scan(self, data: bytes) -> bool:
        """False if it has comments, CDATA, attributes not spelled `name="value"`, or a lost tag."""
        self._data, self._bytes = data, np.frombuffer(data, np.uint8)
        self._places: dict[int, Array] = {}  # of all the bytes of one value
        blocks, count = [], 0
        for start in range(0, len(data), _BLOCK):
            blocks.append(self._scan_block(start, count))
            count += len(blocks[-1].starts)
        marks = _TagIndex(*map(np.concatenate, zip(*blocks, strict=True)))
        self._starts, self._initials, self._equals, self._endings, self._owners = marks[:5]
        initials = self._initials[int(self._initials[0] == ord("?")) :]
        closed = 2 * np.count_nonzero(initials == _SLASH) + marks.empty_tags.sum()
        if ord("!") in initials or ord("?") in initials or closed != len(initials):
            return False
        suspects = {*self._starts[marks.suspects].tolist(), self._starts.item(-1)}
        return all(_PLAIN_TAG.match(data, start) for start in suspects)

    def _scan_block(self, start: int, tags_before: int) -> _TagIndex:
        small = np.int32 if len(self._data) < 2**31 - _BLOCK else np.int64
        block, after = (self._bytes[at : at + _BLOCK] for at in (start, start + 1))
        marks = ((block | 1) == _EQUALS).nonzero()[0]  # < and = differ only in their last bit
        is_tag = block.take(marks) == _OPEN
        others = (~is_tag).nonzero()[0]
        tags, equals = marks.compress(is_tag) + start, marks.take(others) + start
        owners = (others - np.arange(len(others)) + tags_before - 1).astype(small)
        endings = self._windows(np.maximum(equals - 4, 0), 4).view("<u4")
        following = self.at(equals + 1)
        is_odd = (endings >> 24 <= _SPACE) | (following <= _SPACE) | (following == _APOSTROPHE)
        empty_tags = np.count_nonzero((block[: len(after)] == _SLASH) & (after == _CLOSE))
        found = tags.astype(small), self.at(tags + 1), equals.astype(small), endings, owners
        return _TagIndex(*found, owners[is_odd], [empty_tags])

    def _read_root(self, namespaces: Collection[str]) -> bool:
        """False if one of the namespaces has several prefixes, or one that the root lacks."""
        if not (root := _ROOT.match(self._data, self._starts[int(self._initials[0] == ord("?"))])):
            raise ValueError("a part is not XML")
        self._root = root[0].replace(b"/>", b">"), b"</%b>" % root[1]
        self._own_prefix = (root[2] or b"").decode()
        declared = _declarations(root[0], 0, namespaces)
        self._prefixes = {name: prefix and f"{prefix}:" for prefix, name in declared}
        later = _declarations(self._data, root.end(), namespaces)
        return len(declared) == len(self._prefixes) and later <= declared

    def _written(self, name: str, bare_prefix: str) -> bytes:
        namespace, _, local = name.rpartition("}")
        prefix = self._prefixes.get(namespace[1:], "{undeclared}") if namespace else bare_prefix
        return (prefix + local).encode()

    def at(self, places: Array) -> Array:
        return self._bytes.take(places, mode="clip")

    def _windows(self, places: Array, size: int) -> Array:
        """The bytes from each place on, as strings of one size."""
        data = self._data.ljust(int(places.max(initial=0)) + size)
        return np.ndarray(len(data) - size + 1, f"S{size}", data, strides=(1,))[places]

    def spell(self, places: Array, word: bytes) -> Array:
        """Whether the word stands at each of these places."""
        return self._windows(places, len(word)) == word

    def _next(self, places: Array, byte: int, back: int = 0) -> Array:
        """Where a byte next stands, or with `back=1` where it last stood."""
        if not len(places):
            return places
        if byte not in self._places:
            self._places[byte] = (self._bytes == byte).nonzero()[0]
        return self._places[byte].take(self._places[byte].searchsorted(places) - back)

    def tags(self, name: str, lead: bytes = b"") -> Array:
        """The start tags of a name, or with `lead=b"/"` its end tags."""
        letters = lead + self._written(name, self._own_prefix)
        tags = (self._initials == letters[0]).nonzero()[0]
        if not len(tags):
            return tags
        ends = self._starts.take(tags) + (len(letters) + 1)
        following = self.at(ends)
        is_named = (following <= _SPACE) | (following == _CLOSE) | (following == _SLASH)
        if len(letters) > 1:
            is_named[is_named] = self.spell(ends[is_named] - len(letters), letters)
        return tags.compress(is_named)

    def elements(self, *names: str) -> Elements:
        """Those that lie in no other of these names. They must hold elements, not bare text."""
        opening = np.sort(np.concatenate([self.tags(name) for name in names]), kind="stable")
        empty = opening[self.at(self._ends(opening) - 1) == _SLASH]
        closed = np.concatenate([empty, *(self.tags(name, b"/") for name in names)])
        closed.sort(kind="stable")
        if len(opening) != len(closed) or (opening > closed).any():
            raise ValueError(f"the tags of {names[0].rpartition('}')[2]} are not in pairs")
        is_first = np.ones(len(opening), bool)  # after all the earlier ones have ended
        is_first[1:] = opening[1:] > closed[:-1]
        return Elements(opening[is_first], closed[np.concatenate([is_first[1:], is_first[:1]])])

    def _ends(self, tags: Array) -> Array:
        """The `>` of tags that no text follows, though white space may."""
        ends = self._starts.take(tags + 1) - 1
        loose = self.at(ends) != _CLOSE
        ends[loose] = self._next(ends[loose], _CLOSE, back=1)
        return ends

    def attribute(self, tags: Array, name: str) -> Array:
        """The place of an attribute's value in each of these tags, or 0."""
        letters = self._written(name, "")
        ending, spare_bits = int.from_bytes(letters[-4:], "little"), 8 * max(4 - len(letters), 0)
        found = (self._endings >> spare_bits == ending).nonzero()[0]
        if spare_bits:  # the white space before a short name is among the four bytes
            found = found.compress(self._endings.take(found) >> spare_bits - 8 & 255 <= _SPACE)
        elif len(found):
            starts = np.maximum(self._equals.take(found) - len(letters), 1)
            found = found.compress((self.at(starts - 1) <= _SPACE) & self.spell(starts, letters))
        places = np.zeros(len(self._starts), self._starts.dtype)
        places[self._owners.take(found)] = self._equals.take(found) + 2
        return places.take(tags)

    def values(self, places: Array) -> tuple[Array, Array]:
        """The bounds of attributes' values."""
        return places, self._next(places, _QUOTE)

    def contents(self, tags: Array, name: str) -> tuple[Array, Array]:
        """The bounds of the text that follows each of these start tags."""
        starts = self._starts.take(tags) + (len(self._written(name, self._own_prefix)) + 1)
        stops = self._starts.take(tags + 1)
        if len(longer := (self.at(starts) != _CLOSE).nonzero()[0]):
            starts[longer] = self._next(starts[longer], _CLOSE)
            longer = longer[self.at(starts[longer] - 1) == _SLASH]
            stops[longer] = 0  # what follows an empty element is not its text
        return starts + 1, np.maximum(stops, starts + 1)

    def texts(self, starts: Array, stops: Array) -> list[str]:
        """They are decoded as one, with null characters between them."""
        if not len(starts):
            return []
        texts = _unescaped(b"\0".join(self._slices(starts, stops)).decode()).split("\0")
        if len(texts) != len(starts):
            raise ValueError("a part holds a null character")
        return texts

    def _slices(self, starts: Array, stops: Array) -> list[bytes]:
        return [self._data[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]

    def counts(self, places: Array) -> Array:
        """The whole numbers that these attributes hold, or 0."""
        numbers, ends = self.leading(places, b"0123456789")
        if len(odd := ((self.at(ends) != _QUOTE) & (places > 0)).nonzero()[0]):
            parsed = np.nan_to_num(self.numbers(*self.values(places[odd])))
            numbers[odd] = parsed.clip(0, _LARGEST)
        return numbers

    def leading(self, places: Array, alphabet: bytes) -> tuple[Array, Array]:
        """The number that begins at each place, and where it ends. In letters, A counts as 1."""
        base, is_letters = np.uint8(len(alphabet)), alphabet.isalpha()
        numbers, ends = np.zeros(len(places), np.int32), places.copy()
        for _ in range(3 if is_letters else 9):
            digits = self.at(ends) - np.uint8(alphabet[0])
            if not np.count_nonzero(goes_on := digits < base):
                break
            numbers *= goes_on * (base - 1) + 1
            numbers += goes_on * (digits + is_letters)
            ends += goes_on
        return numbers, ends

    def numbers(self, starts: Array, stops: Array) -> Array:
        """NaN for what is no number."""
        sizes = stops - starts
        with suppress(ValueError):
            if (width := int(sizes.max(initial=1))) <= _LONGEST_NUMBER:
                letters = self._windows(starts, width).view(np.uint8).reshape(-1, width)
                letters *= np.tri(width + 1, width, -1, np.uint8).take(sizes, axis=0)
                return letters.view(f"S{width}").ravel().astype(float)
        return np.array(list(map(_float, self.texts(starts, stops))), float)

    def strings(self, holders: Elements, name: str, render: Callable[[Element], str]) -> Array:
        """The text of each element's only child of that name; `render` makes any other's."""
        strings = objects(len(holders.first), "")
        is_child = np.zeros(len(self._starts) + 1, bool)
        is_child[self.tags(name)] = True
        size = holders.last - holders.first
        is_plain = (size == 3) & is_child[holders.first + 1]
        is_plain &= self._initials.take(holders.last - 1) == _SLASH
        strings[is_plain] = self.texts(*self.contents(holders.first[is_plain] + 1, name))
        if (others := ~is_plain & (size > 1)).any():
            strings[others] = self._rendered(holders.first[others], holders.last[others], render)
        return strings

    def _rendered(self, first: Array, last: Array, render: Callable[[Element], str]) -> list[str]:
        """They are parsed a few at a time, inside the root, which declares their namespaces."""
        pieces = self._slices(self._starts[first], self._ends(last) + 1)
        batches = (b"".join(pieces[at : at + 1000]) for at in range(0, len(pieces), 1000))
        return [render(each) for batch in batches for each in parse_xml(batch.join(self._root))]

    def tree_without(self, elements: Elements) -> Element:
        """The rest of the XML. For each run of these elements it has `<run start stop/>`."""
        first, last = elements
        breaks = ((first[1:] != last[:-1] + 1).nonzero()[0] + 1).tolist()
        pieces, at = list[bytes](), 0
        for start, stop in zip([0, *breaks], [*breaks, len(first)], strict=True):
            if start < stop:
                run = b'<run xmlns="" start="%d" stop="%d"/>' % (start, stop)
                pieces += self._data[at : self._starts[first[start]]], run
                at = self._starts[last[stop - 1] + 1]
        return parse_xml(b"".join([*pieces, self._data[at:]]))


class _TagIndex(NamedTuple):
    starts: Array  # the place of each tag's `<`
    initials: Array  # the byte after it
    equals: Array  # the place of each `=`
    endings: Array  # the four bytes before it, as one number
    owners: Array  # the tag that it stands in or after
    suspects: Array  # tags that may have a space or an apostrophe beside a `=`
    empty_tags: Array  # how many end in `/>`


def _declarations(data: bytes, start: int, namespaces: Collection[str]) -> set[tuple[str, str]]:
    """Each prefix that is declared for one of the namespaces, with that namespace."""
    found = {(p.decode(), name.decode()) for p, name in set(_DECLARATION.findall(data, start))}
    return {(prefix, name) for prefix, name in found if name in namespaces}


def _with_prefixes_in_root(data: bytes) -> bytes:
    """Unlike lxml, the standard library gives each namespace one prefix."""
    from xml.etree.ElementTree import tostring

    etree.strip_tags(root := parse_xml(data), etree.Entity)
    return tostring(root, encoding="unicode").encode()


def _unescaped(text: str) -> str:
    """Some programs refer to the two halves of an emoji, as UTF-16 has them."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if "&" in text:
        units = _REFERENCE.sub(_character, text).encode("utf-16-le", "surrogatepass")
        text = units.decode("utf-16-le", "replace")
    return text


def _character(reference: re.Match[str]) -> str:
    decimal, hexadecimal, name = reference.groups()
    return _ENTITIES[name] if name else chr(int(decimal) if decimal else int(hexadecimal, 16))


def _float(text: str) -> float:
    """Some exporters leave out the type of a text, or spell out a truth value."""
    try:
        return float(text)
    except ValueError:
        return {"true": 1.0, "false": 0.0}.get(text, np.nan)

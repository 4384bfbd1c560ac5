"""XML as the places of its tags, so that a million cells are read an array at a time.

A tag is known by its number, and a text or an attribute's value by the place of its first byte.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from html import unescape
from typing import NamedTuple

import numpy as np
from lxml import etree

from gridwright.readers.office.package import Element, parse_xml
from gridwright.readers.sheets.sheet import Array, objects, ranges

_OPEN, _EQUALS, _CLOSE, _QUOTE, _APOSTROPHE, _SLASH, _SPACE = b"<=>\"'/ "
_BLOCK = 1 << 18  # bytes that stay in the processor's cache
_EXACT = 15  # digits that a float holds exactly
_UTF8 = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?!\0|\?xml[^>]*encoding\s*=\s*.(?!utf-8))", re.I)
_PLAIN_TAG = re.compile(rb'<(?:\?|[^\s>]++(?:\s++[^\s=>]++="[^"]*+")*+\s*+/?>)')
_ROOT = re.compile(rb'<([^\s<>?/]++)(?:[^>"]++|"[^"]*+")*+>')


class Elements(NamedTuple):
    """The numbers of their start and end tags, which are the same for `<empty/>`."""

    first: Array
    last: Array


class Markup:
    """Names are given as they are written, with their prefix."""

    def __init__(self, data: bytes) -> None:
        if not (_UTF8.match(data) and self._scan(data)):
            self._scan(etree.tostring(parse_xml(data), encoding="utf-8"))
        if not (root := _ROOT.match(self.data, self.starts[int(self._initials[0] == ord("?"))])):
            raise ValueError("a part is not XML")
        self._root = root[0].replace(b"/>", b">"), b"</%b>" % root[1]

    def _scan(self, data: bytes) -> bool:
        """False if it has comments, CDATA, or attributes that are not spelled `name="value"`."""
        self.data, self._bytes = data, np.frombuffer(data, np.uint8)
        self._places: dict[int, Array] = {}
        blocks, count = [], 0
        for start in range(0, len(data), _BLOCK):
            blocks.append(self._marks(start, count))
            count += len(blocks[-1][0])
        parts = map(np.concatenate, zip(*blocks, strict=True))
        self.starts, self._initials, self._equals, self._endings, self._owners, odd = parts
        if ord("!") in self._initials or ord("?") in self._initials[1:]:
            return False
        return all(_PLAIN_TAG.match(data, start) for start in set(self.starts[odd].tolist()))

    def _marks(self, start: int, tags_before: int) -> tuple[Array, ...]:
        """Each `<` and the byte after it; each `=`, the four before it and its tag; odd tags."""
        small = np.int32 if len(self.data) < 2**31 - _BLOCK else np.int64
        block = self._bytes[start : start + _BLOCK]
        marks = ((block | 1) == _EQUALS).nonzero()[0]  # the two differ in their last bit
        is_tag = block.take(marks) == _OPEN
        others = (~is_tag).nonzero()[0]
        tags, equals = marks.compress(is_tag) + start, marks.take(others) + start
        owners = (others - np.arange(len(others)) + tags_before - 1).astype(small)
        endings = self._windows(np.maximum(equals - 4, 0), 4).view("<u4")
        following = self.at(equals + 1)
        odd = owners[(endings >> 24 <= _SPACE) | (following <= _SPACE) | (following == _APOSTROPHE)]
        return tags.astype(small), self.at(tags + 1), equals.astype(small), endings, owners, odd

    def named(self, tag: str) -> str:
        """From lxml's `{namespace}name` to the way that this part writes it."""
        namespace, _, name = tag[1:].partition("}")
        return self._prefixes.get(namespace, "") + name

    @cached_property
    def _prefixes(self) -> dict[str, str]:
        return {name: f"{key}:" for key, name in self._wrapped(()).nsmap.items() if key}

    def at(self, places: Array) -> Array:
        return self._bytes.take(places, mode="clip")

    def _windows(self, places: Array, size: int) -> Array:
        data = self.data.ljust(int(places.max(initial=0)) + size)
        return np.ndarray(len(data) - size + 1, f"S{size}", data, strides=(1,))[places]

    def spell(self, places: Array, word: str) -> Array:
        """Whether the word stands at each of these places."""
        letters = word.encode()
        return self._windows(places, len(letters)) == letters

    def _next(self, places: Array, byte: int, back: int = 0) -> Array:
        """Where a byte next stands, or with `back=1` where it last stood."""
        if byte not in self._places:
            self._places[byte] = (self._bytes == byte).nonzero()[0]
        return self._places[byte].take(self._places[byte].searchsorted(places) - back)

    def tags(self, name: str) -> Array:
        """The start tags of a name, or for `/name` its end tags."""
        letters = name.encode()
        tags = (self._initials == letters[0]).nonzero()[0]
        ends = self.starts.take(tags) + (len(letters) + 1)
        following = self.at(ends)
        is_named = (following <= _SPACE) | (following == _CLOSE) | (following == _SLASH)
        if len(letters) > 1:
            is_named[is_named] = self.spell(ends[is_named] - len(letters), name)
        return tags if is_named.all() else tags.compress(is_named)

    def elements(self, *names: str) -> Elements:
        """Those that lie in no other of these names. They must hold elements, not bare text."""
        opening = np.sort(np.concatenate([self.tags(name) for name in names]), kind="stable")
        empty = opening[self.at(self._ends(opening) - 1) == _SLASH]
        closed = np.concatenate([empty, *(self.tags(f"/{name}") for name in names)])
        closed.sort(kind="stable")
        if (
            len(opening) != len(closed)
            or (opening > closed).any()
            or len(self.starts) - 1 in closed[-1:]
        ):
            raise ValueError(f"the tags of {names[0]} are not in pairs")
        is_first = np.ones(len(opening), bool)  # after all the earlier ones have ended
        is_first[1:] = opening[1:] > closed[:-1]
        return Elements(opening[is_first], closed[np.concatenate([is_first[1:], is_first[:1]])])

    def _ends(self, tags: Array) -> Array:
        """The `>` of tags that no text follows, though white space may."""
        ends = self.starts.take(tags + 1) - 1
        if (loose := self.at(ends) != _CLOSE).any():
            ends[loose] = self._next(ends[loose], _CLOSE, back=1)
        return ends

    def attribute(self, tags: Array, name: str) -> Array:
        """The place of an attribute's value in each of these tags, or 0."""
        letters = name.encode()
        ending, before = int.from_bytes(letters[-4:], "little"), 8 * max(4 - len(letters), 0)
        found = (self._endings >> before == ending).nonzero()[0]
        if before:  # a short name, which white space must precede
            found = found.compress(self._endings.take(found) >> before - 8 & 255 <= _SPACE)
        else:
            starts = np.maximum(self._equals.take(found) - len(letters), 1)
            found = found.compress((self.at(starts - 1) <= _SPACE) & self.spell(starts, name))
        places = np.zeros_like(self.starts)
        places[self._owners.take(found)] = self._equals.take(found) + 2
        return places.take(tags)

    def values(self, places: Array) -> tuple[Array, Array]:
        """The bounds of attributes' values."""
        return places, self._next(places, _QUOTE) if len(places) else places

    def contents(self, tags: Array, name: str) -> tuple[Array, Array]:
        """The bounds of the text that follows each of these start tags."""
        starts = self.starts.take(tags) + (len(name.encode()) + 1)
        stops = self.starts.take(tags + 1)
        if (longer := (self.at(starts) != _CLOSE).nonzero()[0]).size:
            starts[longer] = self._next(starts[longer], _CLOSE)
            longer = longer[self.at(starts[longer] - 1) == _SLASH]
            stops[longer] = 0  # what follows an empty element is not its text
        return starts + 1, np.maximum(stops, starts + 1)

    def texts(self, starts: Array, stops: Array) -> list[str]:
        if not len(starts):
            return []
        sizes = stops - starts + 1
        joined = self.at(ranges(starts, sizes))
        joined[sizes.cumsum() - 1] = 0
        text = joined.tobytes().decode()
        if "\r" in text:
            text = text.replace("\r\n", "\n")
        if len(texts := (unescape(text) if "&" in text else text).split("\0")) != len(starts) + 1:
            raise ValueError("a part holds a null character")
        return texts[:-1]

    def counts(self, places: Array, first: str = "0", base: int = 10) -> Array:
        """The whole numbers at these places. The letters A to Z count from 1 to 26."""
        numbers, ends = np.zeros(len(places), np.int32), places.copy()
        for _ in range(9 if base == 10 else 3):
            digits = self.at(ends) - np.uint8(ord(first))
            if not (goes_on := digits < base).any():
                break
            numbers *= goes_on * np.uint8(base - 1) + np.uint8(1)
            numbers += goes_on * (digits + np.uint8(base != 10))
            ends += goes_on
        return numbers

    def numbers(self, starts: Array, stops: Array) -> Array:
        """NaN for what is no number. A few digits over a power of ten are as exact as `float`."""
        sizes = stops - starts
        width = int(sizes.max(initial=1, where=sizes <= _EXACT))
        letters = self._windows(starts, width).view(np.uint8).reshape(-1, width).T.copy()
        letters *= np.arange(width, dtype=np.int32)[:, None] < sizes
        is_negative, is_point = letters[0] == ord("-"), letters == ord(".")
        letters -= ord("0")
        is_digit = letters < 10
        numbers = np.zeros(len(starts))
        for factor, digit in zip(is_digit * np.uint8(9) + 1, letters * is_digit, strict=True):
            numbers *= factor
            numbers += digit
        digits, points = is_digit.sum(0, np.uint8), is_point.sum(0, np.uint8)
        point = (is_point * np.arange(1, width + 1, dtype=np.uint8)[:, None]).max(0)
        numbers /= (10.0 ** np.arange(width + 1)).take((sizes - point) * points, mode="clip")
        np.negative(numbers, out=numbers, where=is_negative)
        others = ((digits + points + is_negative != sizes) | (points > 1) | (digits == 0)).nonzero()
        numbers[others] = _floats(self.texts(starts[others], stops[others]))
        return numbers

    def strings(self, holders: Elements, name: str, render: Callable[[Element], str]) -> Array:
        """The text of each element's only child of that name; `render` makes any other's."""
        strings = objects(len(holders.first), "")
        is_child = np.zeros(len(self.starts) + 1, bool)
        is_child[self.tags(name)] = True
        size = holders.last - holders.first
        is_plain = (size == 3) & is_child[holders.first + 1]
        is_plain &= self._initials.take(holders.last - 1) == _SLASH
        strings[is_plain] = self.texts(*self.contents(holders.first[is_plain] + 1, name))
        if (others := ~is_plain & (size > 1)).any():
            strings[others] = self._rendered(holders.first[others], holders.last[others], render)
        return strings

    def _rendered(self, first: Array, last: Array, render: Callable[[Element], str]) -> list[str]:
        starts, stops = self.starts[first], self._ends(last) + 1
        pieces = list(map(self.data.__getitem__, map(slice, starts.tolist(), stops.tolist())))
        batches = (self._wrapped(pieces[at : at + 1000]) for at in range(0, len(pieces), 1000))
        return [render(element) for batch in batches for element in batch]

    def _wrapped(self, pieces: Iterable[bytes]) -> Element:
        """Inside the root, which declares their namespaces."""
        return parse_xml(b"".join([self._root[0], *pieces, self._root[1]]))

    def tree_without(self, elements: Elements) -> Element:
        """The rest of the XML. For each run of these elements it has `<run start stop/>`."""
        first, last = elements
        breaks = ((first[1:] != last[:-1] + 1).nonzero()[0] + 1).tolist()
        pieces, at = list[bytes](), 0
        for start, stop in zip([0, *breaks], [*breaks, len(first)], strict=True):
            if start < stop:
                run = b'<run xmlns="" start="%d" stop="%d"/>' % (start, stop)
                pieces += self.data[at : self.starts[first[start]]], run
                at = self.starts[last[stop - 1] + 1]
        return parse_xml(b"".join([*pieces, self.data[at:]]))


def _floats(texts: list[str]) -> Array:
    try:
        return np.fromiter(map(float, texts), float, len(texts))
    except ValueError:
        return np.array(list(map(_float, texts)))


def _float(text: str) -> float:
    """Some exporters leave out the type of a text, or spell out a truth value."""
    try:
        return float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return np.nan

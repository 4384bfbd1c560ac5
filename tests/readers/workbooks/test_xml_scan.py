from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from gridwright.readers.workbooks.files.xml_scan import XmlScan

NUMBERS = st.floats(allow_nan=False).map(repr) | st.from_regex(
    r"-?[0-9]{1,9}\.?[0-9]{0,9}", fullmatch=True
)


def markup(body):
    return XmlScan(f"<root>{body}</root>".encode())


@given(st.lists(NUMBERS))
def test_numbers_are_exactly_those_of_float(texts):
    xml = markup("".join(f"<v>{text}</v>" for text in texts))
    assert xml.numbers(*xml.contents(xml.tags("v"), "v")).tolist() == list(map(float, texts))


def test_what_is_no_number():
    xml = markup("<v>1.2.3</v><v>-</v><v>1-2</v><v>n/a</v><v/>")
    assert np.isnan(xml.numbers(*xml.contents(xml.tags("v"), "v"))).all()


@given(st.lists(st.text("a é€<&>\"'=\n")))
def test_any_text(texts):
    xml = markup("".join(f'<si><t x="1">{escape(text)}</t></si>' for text in texts))
    assert xml.strings(xml.elements("si"), "t", str).tolist() == texts


def test_an_attribute_is_known_by_its_whole_name():
    xml = markup('<c spans="7" s="12" as="3"/><c xml:s="4"/><cc s="5"/><c\ns="6"><v s="9"/></c>')
    assert xml.counts(xml.attribute(xml.tags("c"), "s")).tolist() == [12, 0, 6]


def test_references_are_those_of_xml_and_not_of_html():
    xml = markup("<si><t>&#233;&#x1F600;&#55357;&#56832;&#150;&amp;copy;&apos;</t></si>")
    assert xml.strings(xml.elements("si"), "t", str).tolist() == ["é😀😀\x96&copy;'"]


def test_only_the_outermost_elements_count():
    xml = markup('<a><b><a/><a></a></b></a>\n<a x="1>2" />\n<a></a>')
    assert [tags.tolist() for tags in xml.elements("a")] == [[1, 8, 9], [7, 8, 10]]


def test_tags_that_are_not_in_pairs():
    with pytest.raises(ValueError, match="not in pairs"):
        markup("<a></b><b></b>").elements("a")


TEXTS = st.text("a1 é😀<>&\"'=/\n", max_size=5)
SPACES = st.sampled_from(["", "", "", " ", "\n"])
ESCAPES = st.sampled_from(
    [
        *[escape] * 4,
        lambda text: "".join(f"&#{ord(letter)};" for letter in text),
        lambda text: f"<![CDATA[{text}]]>",
        lambda text: f"<!-- <v>0</v> -->{escape(text)}",
    ]
)


@st.composite
def element(draw, name, content):
    """In any of the spellings that XML allows."""
    given = draw(st.dictionaries(st.sampled_from(["r", "s", "t", "spans", "xml:space"]), TEXTS))
    given |= {"xml:space": "preserve"} if "xml:space" in given else {}
    pairs = (f" {key}{draw(SPACES)}={draw(SPACES)}{quoteattr(text)}" for key, text in given.items())
    start, inside = f"<{name}{''.join(pairs)}{draw(SPACES)}", draw(content)
    return f"{start}/>" if not inside and draw(st.booleans()) else f"{start}>{inside}</{name}>"


def children(*kinds):
    return st.lists(st.one_of(*kinds, SPACES), max_size=3).map("".join)


WORDS = st.builds(lambda spell, text: spell(text), ESCAPES, TEXTS)
CELLS = element("c", children(element("v", WORDS), element("f", WORDS), element("vv", WORDS)))


@given(children(element("row", children(CELLS))), st.sampled_from(["utf-8", "utf-16"]))
def test_the_scan_finds_what_lxml_finds(rows, encoding):
    data = f'<?xml version="1.0" encoding="{encoding}"?><root>{rows}</root>'.encode(encoding)
    xml, root = XmlScan(data), etree.fromstring(data)
    cells = xml.tags("c")
    sizes = np.subtract(*map(cells.searchsorted, xml.elements("row")[::-1]))
    assert sizes.tolist() == [len(row.findall("c")) for row in root.iter("row")]
    for name in "r", "s", "t", "spans":
        places = xml.attribute(cells, name)
        stated = [cell.get(name) for cell in root.iter("c")]
        assert (places > 0).tolist() == [text is not None for text in stated]
        assert xml.texts(*xml.values(places[places > 0])) == [t for t in stated if t is not None]
    values = xml.texts(*xml.contents(xml.tags("v"), "v"))
    assert values == ["".join(value.itertext()) for value in root.iter("v")]

import pytest

from gridwright.base_table import flat_of
from gridwright.core.content import Content
from gridwright.options import DEFAULTS
from gridwright.pipeline import read_content
from tests.support import read_html


def only_cell(markup, **options):
    return read_html(f"<table><tr><td>{markup}</td><td>end</td></tr></table>", **options)[0].cells[
        0
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("a<br>b<p>c</p><ul><li>d<li>e</ul>f", "a b c d e f"),
        ("un<b>bro</b><span class=x>ken</span>", "unbroken"),
        (" a&nbsp;&nbsp;b \n\t c&#8239;d ", "a b c d"),
        ("&lt;td&gt; &amp;lt; &quot;", '<td> &lt; "'),
        ("a<script>document.write('<td>x</td>')</script><style>td>b{}</style>b", "ab"),
        ("a<!-- <td> > x -->b<?php echo 1 ?>c", "abc"),
        ("a<template><td>x</td></template>b <textarea><td></textarea>", "ab <td>"),
        ("<select><option>1<option selected>2</select>", "2"),
        ("<del>20</del><ins>15</ins>", "20 15"),
        ("101<sub>2</sub> CO<sub>2</sub>", "101₂ CO2"),
        ("<b>101</b><sub>1<i>6</i></sub> log<sub>2</sub>8", "101₁₆ log₂8"),
        ('101<span style="vertical-align: sub">2</span>', "101₂"),
        ("<style>.low {vertical-align: sub}</style>101<i class=low>2</i>", "101₂"),
        ("<math><msub><mn>101</mn><mn>2</mn></msub></math>", "101₂"),
        ('<a href="x" <b>one</a> <i <td>two</i>', "one two"),
        ("<xmp><td></xmp>", "<td>"),
        ('<span title="a>b<td>">c</span>', "c"),
        ("<svg><title>tip</title><text>7</text></svg>", "7"),
        ("a<span hidden>x<span>y</span>z</span>b", "ab"),
        ('a<SPAN STYLE="color:red; DISPLAY : None !important">x</SPAN>b', "ab"),
        ('a<span style="visibility:hidden">0</span>b', "ab"),
        ("4<dialog>Delete 1 row?</dialog>", "4"),
        ("4 <dialog open>of 5</dialog>", "4 of 5"),
        ('a<img hidden>b<br style="display:none">c', "abc"),
        ('<span style="--my-display:none" aria-hidden="true">a</span>', "a"),
        ("display:none hidden", "display:none hidden"),
        ('a<span style="display:block">b</span>', "a b"),
        ('a<span style="visibility:collapse">0</span><video>No video</video>b', "ab"),
        ("<math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1 1/2"),
        ("<math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac>", "(a+b)/2"),
        ("<math><msqrt><mn>2</mn></msqrt><mfrac></mfrac><msup></msup></math>", "√2"),
        ("<track-list>a</track-list><td-x>b</td-x>", "ab"),
    ],
)
def test_text_is_what_a_browser_shows(markup, text):
    assert only_cell(markup).text == text


def test_hidden_text_is_counted_and_can_be_kept():
    markup = "<table><tr><td>a<td><i hidden>key</i>b<td><i hidden></i>c</table>"
    assert [(f.kind, f.cells) for f in read_html(markup)[0].findings] == [
        ("hidden_content", ((0, 1),))
    ]
    assert read_html(markup, visibility="all")[0].cells[1].text == "keyb"


@pytest.mark.parametrize(
    ("markup", "text", "raised"),
    [
        ("120<sup>1</sup>", "1201", [("1", False)]),
        ("a <sup> <a href=#n>[2]</a> </sup> b", "a [2] b", [("[2]", True)]),
        ("a<a href=#n><sup>3</sup></a>", "a3", [("3", True)]),
        ("<a href=x>m</a><sup>2<sup>n</sup></sup>", "m2n", [("2n", False)]),
        ('a<span style="vertical-align: super">b</span>', "ab", [("b", False)]),
        ('a<span style="position:relative;top:-2.8pt">(1)</span>', "a(1)", [("(1)", False)]),
        ('a<span style="position:relative;margin-top:-2pt">b</span><sup></sup>', "ab", []),
    ],
)
def test_the_cell_knows_its_raised_text(markup, text, raised):
    cell = only_cell(markup)
    assert cell.text == text
    assert [(text[start:stop], linked) for start, stop, linked in cell.raised] == raised


@pytest.mark.parametrize(
    ("markup", "label"),
    [
        ('<img src=a.png alt="Sold &amp; gone">', "Sold & gone"),
        ('<span role=img aria-label="Yes"></span>', "Yes"),
        ('<input value="12">', "12"),
        ("<input type=checkbox checked>", "☑"),
        ('<input type=hidden value="secret">', ""),
        ('<img alt="flag"> Peru', ""),
    ],
)
def test_a_cell_without_text_has_its_label(markup, label):
    assert only_cell(markup).label == label


def test_several_lines_are_evidence():
    assert only_cell("12<br>345").evidence.multiline
    assert not only_cell("<p>12 345</p><p>&nbsp;</p>").evidence.multiline


def test_links_and_data_stay_on_the_cell():
    cell = read_html(
        '<base href="https://example.org/a/"><table><tr>'
        '<td data-sort="7" class=n><a href="b?x=1&amp;y=2">one</a> <a href=/c>two</a></table>'
    )[0].cells[0]
    assert cell.links == ("https://example.org/a/b?x=1&y=2", "https://example.org/c")
    assert (cell.tag, cell.data, cell.attrs["class"]) == ("td", {"sort": "7"}, "n")


@pytest.mark.parametrize(
    "head", ['<base href="/docs/">', '<base target=_top><base href="../docs/"><base href="/not/">']
)
def test_the_first_base_counts_and_may_be_relative(head):
    markup = f'{head}<table><tr><td><a href="b">1</a><td>2</table>'.encode()
    (table,) = read_content(Content(markup, "https://example.org/news/today"), DEFAULTS)
    assert table.cells[0].links == ("https://example.org/docs/b",)


@pytest.mark.parametrize(
    ("markup", "bold", "indent"),
    [
        ("<b>all</b>", True, 0),
        ("<b>Note:</b> the rest", False, 0),
        ('<div style="padding-left:20pt"><span style="font-weight:700">a</span></div>', True, 2),
        ('<p style="padding:2px 1pt 2px 10pt">a</p>', False, 1),
        ('<p style="margin-left:2em;text-indent:-1em">a</p>', False, 1),
        ("&nbsp;&nbsp;&nbsp;&nbsp;a", False, 1),
    ],
)
def test_weight_and_indent_are_evidence(markup, bold, indent):
    evidence = only_cell(markup).evidence
    assert (evidence.bold, evidence.indent) == (bold, indent)


@pytest.mark.parametrize(
    ("css", "text"),
    [
        (".key {display: none}", "12"),
        ("/* sorting */ span.key, .other {color: red; display:none !important}", "12"),
        ("@media print {.key {display: none}} .other {display: none}", "00712"),
        ("/* .a {color: red} .key {display: none} */", "00712"),
        ('.a::after {content: "} .key {display: none}"}', "00712"),
        ('.key {content: "}"; display: none}', "12"),
        (".key /* } */ {background: url(a}b); DISPLAY: None}", "12"),
        (".key {background: url(a}b); display: none}", "12"),
        (".key {b {color: red} display: none}", "12"),
        (".key {color: red} .other {display: none}", "00712"),
        ("div.key {display: none}", "00712"),
        (".key {display: none} @media (max-width: 600px) {.key {display: block}}", "12"),
        (".key {display: block} @media screen and (min-width: 48em) {.key {display: none}}", "12"),
        (".key {display: none} @media (hover: none) {.key {display: block}}", "00712"),
        (".key {display: none} .open .key {display: block}", "00712"),
        (".folded .key {display: none}", "00712"),
        (".key {display: none} @media (min-width: 40em) {.key {display: inline}}", "00712"),
    ],
)
def test_a_style_sheet_hides_a_span_only_beyond_doubt(css, text):
    cell = f"<style>{css}</style><span class=key>007</span>12"
    assert only_cell(cell).text == text
    assert only_cell(cell, visibility="all").text == "00712"


def test_raised_digits_outside_cells_do_not_join_their_number():
    document = read_html(
        "<p>Some 10<sup>3</sup> sold<sup><a href=#n>[a]</a></sup></p>"
        "<table><caption>Sales 2024<sup>1</sup></caption><tr><td>a<td>b</table>",
        with_text=True,
    )
    assert document.items[0].text == "Some 10³ sold[a]"
    assert document[0].caption == "Sales 2024¹"


def test_a_struck_price_does_not_join_the_new_one():
    rows = "".join(f"<tr><td>x<td>{price}" for price in ("1 200", "<del>900</del> 950", "3 400"))
    table = read_html(f"<table><tr><th>Item<th>Price{rows}</table>")[0]
    assert list(flat_of(table, typed=True).rows())[1] == ("x", 950)


@pytest.mark.parametrize("odd", ["<td hidden>x</td>", "<td><svg hidden><tr><td>x</svg></td>"])
def test_cells_of_a_long_table_keep_their_own_evidence(odd):
    rows = "".join(f"<tr><td>{n}</td><td>a</td><td id=r{n}>b</td></tr>" for n in range(40))
    table = read_html(f"<table><tr>{odd}<td>first</td><td>row</td></tr>{rows}</table>")[0]
    ids = [cell.attrs.get("id") for cell in table.cells if cell.text == "b"]
    assert ids == [f"r{n}" for n in range(40)]
    assert "x" not in table.grid.texts


def test_a_power_in_mathml_is_raised():
    cell = only_cell("<math><msup> <mn>10</mn> <mn>3</mn> </msup></math>")
    assert (cell.text, cell.raised) == ("103", ((2, 3, False),))


@pytest.mark.parametrize("value", ["hidden", "collapse"])
def test_an_invisible_row_or_cell_is_empty_and_keeps_its_place(value):
    style = f'style="visibility: {value}"'
    markup = f"""<table><tr><th>A<th>B<tr><td rowspan=2>1<td>2<tr {style}><td>3
        <tr><td {style}>4<td>5<tr {style}><td>6<td>7</table>"""
    (table,) = read_html(markup)
    assert list(table.grid.texts) == ["A", "B", "1", "2", "", "", "5", "", ""]
    assert table.grid.width == 2
    assert all(read_html(markup, visibility="all")[0].grid.texts)


@pytest.mark.parametrize(
    ("above", "value"),
    [
        ("<div><p>Prices</p><p hidden>(in millions)</p></div>", 7),
        ("<div><p>Table 1</p><p>In millions</p><p>Prices</p></div>", 7_000_000),
    ],
)
def test_the_words_above_a_table_are_those_that_a_browser_shows(above, value):
    markup = f"{above}<table><tr><th>Item<th>Sales<tr><td>Tin<td>7<tr><td>Zinc<td>8</table>"
    assert read_html(markup, rescale=True)[0].records()[0]["Sales"] == value


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<span style="font-size:0">000</span>8', "8"),
        ('8<i style="position:absolute; left: -9999px">0008</i>', "8"),
        ("<i class=key>0007</i><b>7</b> <i class=tiny>seven</i>", "7"),
        ('<span style="font-size:0.8em">1</span>8', "18"),
        ('<div style="font-size:0"><b style="font-size:12px">1</b></div> kg', "1 kg"),
        ("<i class=icon></i><i class=key>4 of 5</i>", "4 of 5"),
        ("1<i class=key>/</i>2", "1/2"),
        ('<i class="tiny large">1</i>8', "18"),
        ("<i class=inner>1</i>8", "18"),
    ],
)
def test_text_out_of_sight_is_left_out_where_it_says_nothing_of_its_own(markup, text):
    sheet = (
        "<style>.key{position:absolute;left:-999em} .tiny{font-size:0px} .large{font-size:2em}"
        "nav .inner{font-size:0}</style>"
    )
    assert only_cell(sheet + markup).text == text


def test_all_that_is_out_of_sight_can_be_read():
    assert only_cell('<i style="font-size:0">00</i>8', visibility="all").text == "008"

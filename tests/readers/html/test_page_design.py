import calendar

import pytest

from tests.support import read_html

DATA = "<table id=data><tr><th>Item<th>Price<tr><td>Nut<td>12</table>"
LAYOUT = {
    "menu": "<table><tr>" + "<td><a href=/>Home</a>" * 6 + "</table>",
    "search": "<table><tr><td>Find<td><input value=here></table>",
    "login": "<table><tr><td>User<td><input><tr><td>Password<td><input type=password></table>",
    "banner": "<table><tr><td><img src=a.png alt=Info><td>This page is old.</table>",
    "columns": "<table role=presentation><tr><td>News<td>Weather<tr><td>More</table>",
    "date picker": calendar.HTMLCalendar().formatmonth(2026, 2),
}
KEPT = {
    "receipt": "<table role=presentation><tr><td><a href=/>Nut</a><td>$12.00</table>",
    "details": "<table role=presentation><tr><td>Name<td>Ann<tr><td>Town<td>Oslo</table>",
    "list": "<table>" + "<tr><td><a href=/>Minutes</a>" * 6 + "</table>",
    "one record": "<table><tr><td>Ann<td>Oslo</table>",
}


@pytest.mark.parametrize("name", LAYOUT)
def test_a_layout_table_is_left_out_with_a_note(name):
    document = read_html(page := LAYOUT[name] + DATA)
    assert [(table.number, table.selector) for table in document] == [(1, "#data")]
    assert [(each.kind, each.severity) for each in document.findings] == [("layout_tables", "note")]
    assert len(read_html(page, visibility="all")) == len(read_html(page, select="table")) == 2
    assert len(read_html(LAYOUT[name])) == 1


@pytest.mark.parametrize("name", KEPT)
def test_what_may_be_data_is_kept(name):
    assert len(read_html(KEPT[name] + DATA)) == 2


def test_a_frame_gives_its_text_and_its_table():
    page = f"<table><tr><td>Welcome<td>{DATA}<tr><td colspan=2><a href=/>Contact us</a></table>"
    before, table, after = read_html(page, with_text=True).items
    assert (before.text, table.parent, after.text) == ("Welcome", None, "Contact us")


def garages(cell):
    rows = [("North", "1 200", "31"), ("Quay", "340", ""), ("East", "85", "7")]
    lines = (f"<tr><td>{a}<td>{cell('Spaces', b)}<td>{cell('Free', c)}" for a, b, c in rows)
    return f"<table><thead><tr><th>Garage<th>Spaces<th>Free</thead>{''.join(lines)}</table>"


@pytest.mark.parametrize(
    "cell", ["<div class=mobile-label>{}</div><div>{}</div>".format, " <b>{}:</b>{}".format]
)
def test_labels_for_narrow_screens_are_hidden(cell):
    (table,) = read_html(garages(cell))
    assert [list(each.values())[1:] for each in table.records()] == [
        [1200, 31],
        [340, None],
        [85, 7],
    ]
    assert table.findings[0].kind == "hidden_content"
    assert read_html(garages(cell), visibility="all")[0].rows()[0][1].startswith("Spaces")


def test_plain_text_that_begins_as_its_header_does_is_no_label():
    assert read_html(garages("{} {}".format))[0].rows()[2] == ["East", "Spaces 85", "Free 7"]


@pytest.mark.parametrize("cell", ["<div><b>{}:</b><i>{}</i></div>", "<b>{}</b> {}"])
@pytest.mark.parametrize("case", [str, str.upper])
def test_such_labels_may_be_wrapped_or_in_capitals(cell, case):
    row = "".join(f"<td>{cell.format(case(name), 7)}" for name in ("Spaces", "Free"))
    (table,) = read_html(f"<table><tr><th>Spaces<th>Free<tr>{row}<tr>{row}</table>")
    assert table.records() == [{"Spaces": 7, "Free": 7}] * 2

import pytest

from gridwright.errors import OptionError, ShapeError
from tests.support import read_html, table_of


def table(*rows, **options):
    """Rows of cells between bars. A cell that starts with `<` brings its own start tag."""
    cells = ("".join(c if c[:2] == "<t" else f"<td>{c}" for c in row.split("|")) for row in rows)
    return read_html("<table>" + "".join(f"<tr>{row}" for row in cells), **options)[0]


def names(*rows, **options):
    return [column.name for column in table(*rows, **options).columns]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Port|Ships", "Hull|12", "Cork|7"], ["Port", "Ships"]),
        (["|2025|2024", "Sales|1,200|900", "Costs|800|750"], ["column_1", "2025", "2024"]),
        (["Name|Opened", "Mill|2021-03-04", "Quay|2019-09-17"], ["Name", "Opened"]),
        (["<b>Bird</b>|<b>Call</b>", "Owl|hoot", "Crow|caw"], ["Bird", "Call"]),
        (["<td bgcolor=red>Bird|<td bgcolor=red>Call", "Owl|hoot", "Crow|caw"], ["Bird", "Call"]),
        (["Name|Mail|Town", "Al|a@b.c|Ely", "Bo|d@e.f|Rye"], ["Name", "Mail", "Town"]),
        (["Land|2022|2023", "A|150|170", "B|980|2100", "C|12|14"], ["Land", "2022", "2023"]),
        (["Country|Capital", "France|Paris", "Italy|Rome"], ["Country", "Capital"]),
        (["Nom|Prénom|Ville", "Roux|Ana|Nice"], ["Nom", "Prénom", "Ville"]),
        (["Mass", "1", "2"], ["Mass"]),
        (["<b>1</b>|<b>2</b>", "30|24", "9|6"], ["1", "2"]),
        (
            ["<td rowspan=2>Site|<td colspan=2>Output", "Plan|Real", "East|5|6", "West|7|8"],
            ["Site", "Output / Plan", "Output / Real"],
        ),
        (
            ["|Gross|Fair", "|gains|value", "Bonds|5|6", "Notes|7|8"],
            ["column_1", "Gross gains", "Fair value"],
        ),
        (
            ["|2025|2024", "<td colspan=3>Assets:", "Cash|5|6", "Land|7|8"],
            ["column_1", "2025", "2024"],
        ),
    ],
)
def test_a_header_without_th_is_inferred(rows, expected):
    assert names(*rows) == expected
    assert table(*rows).columns[-1].origin == "inferred"


@pytest.mark.parametrize(
    "rows",
    [
        ["Name|Harbour light", "Built|1882", "Height|12", "Keeper|none now"],
        ["Name:|Harbour light", "Floors:|4", "Steps:|120"],
        ["<th>Name|Harbour light", "<th>Floors|4", "<th>Steps|120"],
        ["<b>Name</b>|Harbour light", "<b>Town</b>|Rye"],
        ["Oats|1999", "Rye|3500", "Corn|1200"],
        ["Oats|—|—", "Rye|35|4", "Corn|12|5"],
        ["Oats|north|dry", "Rye|south|wet", "Corn|east|damp"],
        ["1|2", "3|4"],
        ["<th>Power|", "Voltage|130", "<th>Site|", "Height|12"],
        ["<b>Invoice</b>|INV-1", "<b>Crates</b>|5", "<b>Due</b>|120.00"],
        ["Product|Widget", "Price|9.99", "Stock|120"],
        ["Monday|Closed", "Tuesday|9:00", "Wednesday|9:00"],
        ["<b>Total</b>|<b>60</b>|<b>70</b>", "A|25|30", "B|35|40"],
        ["<b>Ana</b>|<b>30</b>|<b>Paris</b>", "Bo|25|Rome", "Cy|22|Oslo"],
        ["<th colspan=2>Fruit", "Fig|1", "Pear|2", "<th colspan=2>Roots", "Beet|3"],
    ],
)
def test_a_first_row_of_data_stays_data(rows):
    assert len(table(*rows).rows()) == len(rows)
    assert {column.origin for column in table(*rows).columns} == {"none"}


def test_each_column_records_where_its_header_came_from():
    marked = table("<th id=a>A|<th id=b scope=col>B|<th>C", "<td headers=a>1|2|3")
    assert [column.origin for column in marked.columns] == ["headers", "scope", "markup"]


def test_a_headers_attribute_beats_position():
    crossed = table("<td id=a>Town|<td id=b>Crop", "<td headers=b>oats|<td headers=a>Rye")
    assert crossed.records() == [{"Crop": "oats", "Town": "Rye"}]


def test_a_dangling_headers_attribute_falls_back_with_a_finding():
    dangling = table("<th>A|<th>B", "<td headers=gone>1|2")
    assert dangling.records() == [{"A": 1, "B": 2}]
    assert [(f.kind, f.cells) for f in dangling.findings] == [("dangling_headers", ((1, 0),))]


@pytest.mark.parametrize("title", ["<th colspan=2>Harvest", "<td colspan=2>Harvest", "Harvest|"])
def test_a_title_row_is_the_caption(title):
    titled = table(title, "|", "<th>Crop|<th>Tons", "Oats|4")
    assert (titled.caption, titled.records()) == ("Harvest", [{"Crop": "Oats", "Tons": 4}])


def test_rows_longer_than_the_header_lose_nothing():
    assert table("<th>Crop", "Oats|4", "Rye|5").records()[0] == {"Crop": "Oats", "column_2": 4}


def test_a_repeated_header_is_not_data():
    header = ["<th rowspan=2>Crop|<th colspan=2>Tons", "<th>In|<th>Out"]
    assert table(*header, "Oats|4|5", *header, "Rye|6|7").rows() == [
        ["Oats", "4", "5"],
        ["Rye", "6", "7"],
    ]


def test_sections_and_totals_in_th_are_not_header():
    assert names("<th>Crop|<th>Tons", "<th colspan=2>Grain", "Oats|4") == ["Crop", "Tons"]
    assert names("<th>Crop|<th>Tons", "<th>All|<th>9", "Oats|4", "Rye|5") == ["Crop", "Tons"]


def test_numbers_in_th_under_a_group_are_data_if_the_row_has_a_label():
    group = "<th>Area|<th colspan=2>Sales"
    assert table(group, "<th>Total|<th>30|<th>70", "A|10|30").rows()[0] == ["Total", "30", "70"]
    assert names(group, "<th>|<th>30|<th>70", "A|10|30")[1] == "Sales / 30"


def test_a_row_of_units_is_part_of_the_header():
    units = table("<th>Name|<th>Length|<th>Mass", "|m|kg", "Rod|20|2", "Bar|30|3")
    assert units.records()[0] == {"Name": "Rod", "Length / m": 20, "Mass / kg": 2}


def test_a_row_of_currency_signs_is_part_of_the_header():
    assert names("|2025|2024", "|£|£", "Sales|12|10", "Costs|7|6")[1:] == ["2025 £", "2024 £"]


def test_unmerged_group_labels_stand_over_their_groups():
    rows = ["|2022||2023|", "|Qty|Price|Qty|Price", "Tin|10|4.5|12|4.8", "Oak|7|2|9|2.1"]
    assert names(*rows)[1:] == ["2022 / Qty", "2022 / Price", "2023 / Qty", "2023 / Price"]


def test_a_first_heading_that_reaches_down_takes_the_row_along():
    rows = ["<th rowspan=2>Name|<th>Fri|<th>Sat", "<b>1</b>|<b>2</b>", "Ann|8|4"]
    assert names(*rows) == ["Name", "Fri / 1", "Sat / 2"]


def test_headings_may_end_in_colons():
    assert names("Name:|Qty:", "Tin|1", "Oak|2") == ["Name:", "Qty:"]


def test_bold_by_class_marks_a_header():
    rows = ["<td class=x>Bird|<td class=x>Call", "Owl|hoot<style>td.x{font-weight:700}</style>"]
    assert names(*rows) == ["Bird", "Call"]


def test_a_header_that_is_said_twice_counts_once():
    rows = ["<th>Crop|<th>Tons", "<th>Crop|<th>Net", "Oats|4"]
    assert names(*rows, separator=".") == ["Crop", "Tons.Net"]


def test_an_image_names_its_column():
    assert names("<th>Team|<th><img alt=Gold>", "Owls|2") == ["Team", "Gold"]


def test_duplicates():
    rows = [["a", "a_2", "a", ""], ["1", "2", "3", "4"]]
    assert list(table_of(rows).records()[0]) == ["a", "a_2", "a_3", "column_4"]
    assert table_of(rows, duplicates="list").records() == [{"a": [1, 3], "a_2": 2, "column_4": 4}]
    with pytest.raises(ShapeError, match="headed 'a'"):
        table_of(rows, duplicates="error").rows()


def test_users_give_the_header():
    rows = ["a|b", "c|d", "e|f"]
    assert names(*rows, header_rows=2) == ["a / c", "b / d"]
    assert len(table("<th>a|<th>b", "1|2", header_rows=0).rows()) == 2
    assert table("<th>a|<th>b", "1|2", names=["x", "y"]).records() == [{"x": 1, "y": 2}]
    assert table(*rows, header_rows=5).findings[0].kind == "all_header"
    with pytest.raises(OptionError, match="1 name given for 2 columns"):
        names(*rows, names=["x"])


def test_row_headers_get_paths():
    nested = table("<th>Area|<th>Site|<th>Tons", "<th rowspan=2>North|<th>Mill|4", "<th>Quay|5")
    assert nested.row_paths == [("North", "Mill"), ("North", "Quay")]


@pytest.mark.parametrize("label", ["All regions", "Gesamtumsatz", "Razem"])
def test_a_leading_total_in_header_cells_stays_data(label):
    head = "<th>Region|<th colspan=3>Sales", f"<th>{label}|<th>100|<th>250|<th>375"
    rows = table(*head, "North|40|100|175", "South|60|150|200").rows()
    assert rows[0] == [label, "100", "250", "375"]

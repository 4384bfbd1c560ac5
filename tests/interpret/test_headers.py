import pytest

import gridwright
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


def kinds(table):
    return [finding.kind for finding in table.findings]


def csv(*lines):
    (table,) = gridwright.read("\n".join(lines).encode())
    return table


@pytest.mark.parametrize(
    "lines",
    [
        ["North,SEK 12,SEK 14", "South,SEK 31,SEK 9", "East,SEK 7,SEK 22"],
        ["Week 1,Yes,Yes", "Week 2,no,Yes", "Week 3,Yes,no"],
        ["Name,Harbour light", "Height,12", "Town,Rye", "Year,1882"],
        ["Keeper,Ann Lee", "Lit,2021-03-04", "Steps,120", "Lamp,halogen", "Range,18"],
    ],
)
def test_plain_text_with_no_header_keeps_its_first_record(lines):
    assert csv(*lines).rows() == [line.split(",") for line in lines]


@pytest.mark.parametrize(
    "lines",
    [
        ["Desk,Pending,Closed", "North,4,7", "South,2,9"],
        ["Depth,0.5,1.0,2.5", "10,7.1,3.2,4.4", "20,6.0,2.2,4.9"],
        ["Party,101,102,201,305", "Ames,1,22,3,6", "Bell,4,5,66,15"],
        ["Team,Points", "Owls,5", "Rooks,withdrew", "Larks,3"],
        ["Field,Meaning", "name,who it is", "date,when it was"],
        ["<18,18-65,>65", "1,2,3"],
        ["Size,10,20,30,40", "Oak,7,3,4,9", "Elm,6,2,8,1"],
    ],
)
def test_headings_that_could_be_values(lines):
    found = csv(*lines)
    assert [column.name for column in found.columns] == lines[0].split(",")
    assert not found.needs_review


def test_a_first_record_with_words_for_its_values_stays_a_record():
    head = "|".join(f"<b>{name}</b>" for name in ("Zone", "Garage", "Free", "Updated"))
    first = "<td rowspan=2>North|Mill|offline|No live data today"
    found = table(head, first, "Quay|174|2024-05-04", "South|Dock|88|2024-05-04")
    assert found.rows()[0] == ["North", "Mill", "offline", "No live data today"]
    assert csv("Item,Cost,Note", "Desk,ask,oak", "Lamp,4,tin", "Rug,9,wool").rows()[0][0] == "Desk"


DATED = ["2010-03-01,100.5,98.2", "2010-06-01,101.5,99.2", "2010-09-01,102.5,100.2"]


def test_metadata_rows_describe_their_columns():
    about = ["Unit,$ millions,Index", "Collection Month,3,3", "No. Obs,3,3", "Series ID,X1A,X1B"]
    found = csv(",North,South", *about, *DATED)
    north = found.columns[1]
    assert (north.name, north.unit, len(found.rows())) == ("North", "$ millions", 3)
    assert north.metadata == {line.split(",")[0]: line.split(",")[1] for line in about}
    assert kinds(found) == ["metadata_rows"]
    assert "X1B" in found.to_html()


def test_metadata_may_stand_above_the_header():
    found = csv("Code,ZQ1,ZQ2", "Date,Oil,Gas", *DATED)
    assert [column.name for column in found.columns] == ["Date", "Oil", "Gas"]
    assert found.columns[2].metadata == {"Code": "ZQ2"}


def test_metadata_that_tells_columns_apart_is_part_of_their_names():
    found = csv(",Sales,Sales", "Frequency,Quarter,Quarter", "Series Type,Trend,Original", *DATED)
    assert [column.name for column in found.columns][1:] == ["Sales / Trend", "Sales / Original"]


def test_such_labels_are_records_where_no_dates_follow():
    assert len(table("<th>|<th>A|<th>B", "Type|van|car", "Mass|9|7", "Seats|2|5").rows()) == 3
    assert len(csv("Date,In,Balance", "Opening balance,,5", *DATED).rows()) == 4


@pytest.mark.parametrize(
    ("head", "doubts"),
    [
        ("Oats|812.40|77.10", ["header_like_data"]),
        ("Crop|Tons|1359.5", ["numeric_name"]),
        ("Size|100|250", []),
        ("Crop|2023|2024", []),
        ("Crop|Tons|5%", []),
    ],
)
def test_numbers_in_a_header(head, doubts):
    marked = "|".join(f"<th>{name}" for name in head.split("|"))
    assert kinds(table(marked, "Rye|35.10|4.50", "Corn|12.00|5.25")) == doubts


@pytest.mark.parametrize(
    ("row", "is_header"),
    [
        ("Area|Price|Weight", True),
        ("|Spring|Autumn", True),
        ("Orchard|Pippins|Russets", True),
        ("Engine|petrol|diesel", False),
        ("Quay|Closed|Pending", False),
        ("Quay|Flooded|Flooded", False),
    ],
)
def test_a_second_header_in_the_body(row, is_header):
    found = table("<th>Site|<th>North|<th>South", "Peak|61|70", "Low|20|41", row, "A|4|3", "B|8|9")
    assert ("second_header" in kinds(found)) == is_header


def test_a_comparison_has_no_second_header():
    rows = "Doors|3|5", "Seats|4|5", "Paint|Red|Blue", "Gears|5|6", "Fuel|Petrol|Diesel", "Tank|4|5"
    assert "second_header" not in kinds(table("<th>Car|<th>Wren|<th>Heron", *rows, "Boot|2|3"))


@pytest.mark.parametrize(
    ("upper", "lower", "expected"),
    [
        (
            "Ward,Mayor,,,Clerk,",
            ",Ames,Bell,Cole,Dunn,Eck",
            "Mayor / Cole,Clerk / Dunn,Clerk / Eck",
        ),
        ("Trip,Travel,,,Hotel,Sum", ",Air,Rail,Taxi,,", "Travel / Taxi,Hotel,Sum"),
        ("Ward,Mayor,Mayor,Mayor,Clerk,Clerk", ",A,B,C,D,E", "Mayor / C,Clerk / D,Clerk / E"),
        (",Gross,,Fair,,", "Bond,gains,Cost,value,Due,Tax", "Fair value,Due,Tax"),
        (",Men,,Women,,", "Age,In,Out,In,Out,Total", "Women / In,Women / Out,Total"),
    ],
)
def test_labels_over_groups_of_any_size(upper, lower, expected):
    found = csv(upper, lower, "A,11,2,3,4,5", "B,4,15,6,7,8")
    assert [column.name for column in found.columns][-3:] == expected.split(",")


@pytest.mark.parametrize("header", ["Ward,1,2,3,4,Total", ",101,102,201,305,Total"])
def test_numbered_columns_before_a_total(header):
    assert len(csv(header, "Ames,11,2,33,4,50", "Bell,4,15,9,2,30").rows()) == 2


def test_the_numbers_of_columns_are_part_of_the_header():
    above = csv(",1,2,3", "Party,Hill,Vale,Moor", "Ames,11,2,33", "Bell,4,15,9")
    below = csv("Party,Hill,Vale", "(1),(2),(3)", "Ames,11,2", "Bell,4,15")
    assert (above.columns[1].name, below.columns[1].name) == ("1 Hill", "Hill (2)")


def test_a_dash_for_no_unit_is_no_part_of_a_name():
    assert names("Item|Count|Price", "|-|$", "Tin|3|4.5", "Oak|2|7") == ["Item", "Count", "Price $"]


@pytest.mark.parametrize("first", ["Hull,not held,not held", "5.0,late,lost"])
def test_a_first_record_without_figures(first):
    label = "6.5" if first[0].isdigit() else "Cork"
    assert len(csv("T,Cp,S", first, f"{label},2.9,1.0", f"{label}1,22.5,7.9").rows()) == 3


def test_the_columns_of_labels_may_be_named_a_row_lower():
    pivot = csv(",,Low,High", "Sex,Age group,,", "Male,young,12,37", "Female,old,30,19")
    assert [column.name for column in pivot.columns] == ["Sex", "Age group", "Low", "High"]
    assert csv(",Ames,Bell", "County,,", "Hill,1,22", "Vale,4,5").columns[0].name == "County"
    assert len(csv(",Plan,Real", "Stock,,", "Tin,1,22", "Cost,,", "Rent,4,5").rows()) == 4


def test_a_dated_title_in_the_corner_beside_the_labels_of_groups():
    title = "Hill County election held in June 2010"
    found = csv(
        f"{title},,Mayor,,Clerk,", ",,Ames,Bell,Cole,Dunn", "A,Early,11,2,3,4", "B,Late,4,15,6,7"
    )
    assert (found.caption, found.columns[-1].name) == (title, "Clerk / Dunn")


def test_a_second_header_over_one_column_of_numbers():
    towns = "<th>Town|<th>People|<th>Area", "Ely|20,100|59", "Rye|4,300|4", "Hull|267,000|71"
    found = table(*towns, "River|Length|Source", "Ouse|230|Syresham", "Rother|56|Rotherfield")
    assert "second_header" in kinds(found)

from gridwright.base_table import view_of
from gridwright.core.grid import Cell, Evidence
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place_cells
from gridwright.table import Table
from tests.interpret.test_headers import names, table

STATEMENT = [
    "||||||||",
    "<td colspan=2>|<td colspan=7>Year ended",
    "<td colspan=2>|<td colspan=3>2025||<td colspan=3>2024",
    "<td colspan=2>|<td colspan=7>(In millions)",
    "<td colspan=2>Sales|$|1,200|||$|900|",
    "||||||||",
    "|Refunds|<td colspan=2>(75|)||<td colspan=2>—|",
    "<td colspan=2>Margin|<td colspan=2>12.5|%||<td colspan=2>(3|)%",
]


def test_a_statement_becomes_its_real_columns():
    statement = table(*STATEMENT)
    assert names(*STATEMENT) == ["column_1", "Year ended / 2025", "Year ended / 2024"]
    assert statement.caption == "(In millions)"
    assert statement.rows() == [
        ["Sales", "$1,200", "$900"],
        ["Refunds", "(75)", "—"],
        ["Margin", "12.5%", "(3)%"],
    ]
    assert (statement.grid.height, statement.grid.width) == (8, 9)


def test_tidying_can_be_switched_off():
    rows = table(*STATEMENT, tidy=False).rows()
    assert (len(rows), len(rows[0])) == (4, 9)


def test_columns_with_headings_of_their_own_stay_apart():
    assert table("<th>Currency|<th>Sum", "$|4", "€|5").rows() == [["$", "4"], ["€", "5"]]
    assert names("<th>In|<th>Out|<th>Note", "4||", "|5|", "<td colspan=2>6|") == [
        "In",
        "Out",
        "Note",
    ]


def test_an_empty_column_does_not_take_its_neighbours_values():
    assert table("<th>Item|<th>Notes|<th>", "x||Edit").rows() == [["x", "", "Edit"]]


def test_a_typed_line_is_no_row():
    assert table("Name|Due", "-----|---", "Tin|12", "|======").records() == [
        {"Name": "Tin", "Due": 12}
    ]


def test_no_heading_is_lost_over_a_merged_column():
    assert names("<th>a|<th>b", "<th colspan=2>c", "<td colspan=2>1", header_rows=2) == [
        "a / c",
        "b / c",
    ]


def test_sparse_columns_are_not_joined_without_a_reason():
    assert table("a|4|", "b||5").rows() == [["a", "4", ""], ["b", "", "5"]]


def test_a_trailing_currency_sign_joins_the_number_before_it():
    rows = ["<th>Ware|<th colspan=2>Netto|<th colspan=2>Brutto", "Tee|4,00|€|4,28|€"]
    assert table(*rows).rows() == [["Tee", "4,00 €", "4,28 €"]]


def test_a_check_box_stays_with_its_label():
    assert table("Large|☒|Small|☐", "Old|☐|New|☒").rows()[0] == ["Large ☒", "Small ☐"]
    assert table("|<th>Basic", "Plan 1|☐", "Plan 2|☒").rows()[0] == ["Plan 1", "☐"]


def paged(lines):
    cells = [
        Cell(row, col, 1, 1, text, Evidence(page=page, box=(0, 0, 1, 1)))
        for row, (page, *texts) in enumerate(lines)
        for col, text in enumerate(texts)
    ]
    return Table(FoundTable(place_cells(cells, Limits()), pages=(1, 2)))


def test_an_everyday_word_carries_a_balance_only_on_both_sides_of_a_break():
    def labels(*lines):
        rows = paged([(1, "Item", "Cost"), *((*line, "90.00") for line in lines)]).rows()
        return [row[0] for row in rows]

    costs = [(1, "Report"), (1, "Transport"), (2, "Fuel"), (2, "Vortrag")]
    assert labels(*costs) == ["Report", "Transport", "Fuel", "Vortrag"]
    assert labels((1, "Loyer"), (1, "À reporter"), (2, "Report"), (2, "Eau")) == ["Loyer", "Eau"]
    assert labels((1, "Huur"), (1, "Transport"), (2, "Transport"), (2, "Gas")) == ["Huur", "Gas"]


def test_carried_rows_at_a_page_break_are_set_aside():
    lines = [
        (1, "Details", "Balance"),
        (1, "Rent", "90.00"),
        (1, "Balance carried forward", "90.00"),
        (2, "Brought forward from page 1", "90.00"),
        (2, "Fuel", "70.00"),
        (2, "Carried forward", "70.00"),
        (2, "Books", "60.00"),
    ]
    joined = paged(lines)
    assert [row[0] for row in joined.rows()] == ["Rent", "Fuel", "Carried forward", "Books"]
    assert [(row.before, row.texts[1]) for row in view_of(joined).body.carried] == [
        (1, "90.00")
    ] * 2


def test_borders_that_miss_each_other_make_no_column():
    lines = [
        "<th>Item|<th colspan=2>Qty|<th>Cost",
        "Glue|<td colspan=2>1|3",
        "Tape|4|<td colspan=2>7",
    ]
    assert names(*lines) == ["Item", "Qty", "Cost"]
    assert table(*lines).rows() == [["Glue", "1", "3"], ["Tape", "4", "7"]]


def test_a_typed_line_of_mixed_signs_is_no_row():
    assert table("<th>Item|<th>Cost", "-=-=|-=-=", "Glue|3").rows() == [["Glue", "3"]]

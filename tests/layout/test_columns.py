import pytest

from tests.layout.sketch import MARGIN, known_miss, merged, read, tables_in


def test_columns_of_every_alignment():
    assert read("""
        Name         Count     Grade      Share
        Alder        1,204       A        0.5
        Birch tree      17      BBB      12.25
        Cedar          350      CC        3
        Douglas fir      8       D      100.125
    """)[2] == ["Birch tree", "17", "BBB", "12.25"]


def test_sparse_columns_stay_apart_and_empty_cells_are_not_merges():
    page = """
        Date        Details     Paid out    Paid in    Balance
        01/03/2026  Rent          400.00                600.00
        02/03/2026  Salary                   900.00   1,500.00
        03/03/2026  Books          20.00              1,480.00
    """
    assert read(page)[2] == ["02/03/2026", "Salary", "", "900.00", "1,500.00"]
    assert merged(page) == {}


def test_debits_and_credits_part_without_a_header():
    assert read("""
        01/03/2026  Rent          400.00                600.00
        02/03/2026  Salary                   900.00   1,500.00
        03/03/2026  Books          20.00              1,480.00
        04/03/2026  Refund                    10.00   1,490.00
    """)[1] == ["02/03/2026", "Salary", "", "900.00", "1,500.00"]


def test_signs_stay_with_their_numbers():
    assert read("""
                          2025           2024       Change
        Revenue     $    1,200     $    1,000       20   %
        Costs             (700  )        (650  )     8   %
        Profit      $      500     $      350       43   %
    """)[1:3] == [["Revenue", "$1,200", "$1,000", "20%"], ["Costs", "(700)", "(650)", "8%"]]


def test_figures_one_space_apart_are_two_cells():
    assert read("""
        Site      Jan   Feb   Mar
        North   1,120 1,200 1,280
        South   2,000 2,400 2,800
        West    3,000 3,100 3,250
    """)[1] == ["North", "1,120", "1,200", "1,280"]


def test_spaces_in_thousands_and_bracketed_shares_do_not_part_a_cell():
    assert read("""
        Site        People        Cases
        North       12 500    679 (54.5%)
        South        1 250     12 (10.0%)
        West       310 000     99 (31.6%)
    """)[1] == ["North", "12 500", "679 (54.5%)"]


def test_dot_leaders_are_dropped():
    assert read("""
        Item                   2025    2024
        Cash.................    10      12
        Loans . . . . . . . .    20      ..
        Stock ..............     30      35
    """)[1:] == [["Cash", "10", "12"], ["Loans", "20", ".."], ["Stock", "30", "35"]]


def test_a_label_over_no_values_is_its_own_column():
    assert read("""
                               Note     2025    2024
        Cost of sales                     40      44
        Fuel                              82      20
        Wages                             18      19
    """)[0] == ["", "Note", "2025", "2024"]


CODES = """
    Ignore this line
    AB12 one
    CD34 two
    EF56 three
"""


@known_miss
def test_rows_are_found_between_given_column_lines():
    assert read(CODES, area=(0, MARGIN + 12, 500, 500), column_lines=[MARGIN + 22]) == [
        ["AB12", "one"], ["CD34", "two"], ["EF56", "three"],
    ]  # fmt: skip


def test_given_area_and_lines_are_obeyed():
    page, area = CODES, (0, MARGIN + 12, 500, 500)
    assert read(page, area=area, column_lines=[MARGIN + 22], row_lines=[MARGIN + 38]) == [
        ["AB12 CD34", "one two"], ["EF56", "three"],
    ]  # fmt: skip


def test_a_tables_own_lines_give_it_back():
    page = """
                  Sales in all the regions
        Product    North    South    West
        Bolts         10       20      30
        Nuts          40       50      60
    """
    (table,) = tables_in(page)
    boxes = [cell.box for cell in table.grid.cells()]
    area = (*boxes[0][:2], *boxes[-1][2:])
    assert read(page, area=area, column_lines=sorted({box[0] for box in boxes})) == read(page)


def test_a_dollar_sign_close_after_a_figure_leads_the_next():
    assert read("""
                     Plans     Currency      Other      Total
        Opening    $    (495) $    (241) $      16 $    (720)
        Change            (2)        30          4        32
        Sold       $       — $        — $        3 $       3
        Closing    $ (1,497) $     (211) $      23 $ (1,685)
    """)[1:] == [
        ["Opening", "$(495)", "$(241)", "$16", "$(720)"],
        ["Change", "(2)", "30", "4", "32"],
        ["Sold", "$—", "$—", "$3", "$3"],
        ["Closing", "$ (1,497)", "$(211)", "$23", "$ (1,685)"],
    ]


def test_a_dollar_sign_close_after_a_count_leads_the_amount():
    assert read("""
                   Shares      Amount
        Opening       310 $     1,200
        Issued         20          90
        Closing       330 $     1,290
    """)[1] == ["Opening", "310", "$1,200"]


@pytest.mark.parametrize(
    "cells",
    [
        ("1 200 $", "950 $", "2 150 $"),
        ("950 $", "3", "12"),
        ("12,50 $", "25,00 $", "2"),
        ("12,50 €", "1,200", "4"),
        ("12.50 $", "25.00 $", "37.50 $"),
        ("950 $", "15 %", "4"),
    ],
)
def test_trailing_signs_stay(cells):
    figures = "".join(cell.rjust(12) for cell in cells)
    assert read(f"""
        Article       Mars       Avril         Mai
        Sapin {figures}
        Chêne {figures}
        Orme  {figures}
    """)[1] == ["Sapin", *cells]


@pytest.mark.parametrize(
    "text",
    [
        "{0} Mar 2026",
        "2026-03-{0} 10:{0}",
        "Item {0}",
        "{0} 350,00 €",
        "DE{0} 1476",
        "{0}.50 CR",
    ],
)
@pytest.mark.parametrize("align", "<>")
def test_spaces_that_line_up_under_one_heading_part_no_columns(text, align):
    table = [["Town", "Entry", "Count"], *(["Ely", text.format(n), f"{n}"] for n in range(11, 19))]
    assert read("\n".join(f"{a:8}{b:{align}17}{c:>9}" for a, b, c in table)) == table

from tests.layout.sketch import joined, page_of, rows

HEADER = "*Date        *Details                  *Amount    *Balance\n"


def entries(first, count):
    days = range(first, first + count)
    return "".join(
        f"{day:02}/03/2026   Card payment               {day:2}.00     {day:3}.50\n" for day in days
    )


def bottom(text):
    """A page whose text ends near its foot."""
    return page_of(text, top=720 - 13 * text.count("\n"))


def test_a_repeated_header_is_joined_and_left_out():
    (table,) = joined(bottom(HEADER + entries(1, 5)), page_of(HEADER + entries(6, 5)))
    assert table.pages == (1, 2)
    assert [row[0][:2] for row in rows(table)] == ["Da", *(f"{day:02}" for day in range(1, 11))]
    assert [table.grid.cell_at(row, 0).page for row in (5, 6)] == [1, 2]


def test_no_header_is_needed_and_page_furniture_is_passed():
    first = page_of(HEADER + entries(1, 5) + "\n\n\nPage 1 of 2", top=640)
    second = page_of("Example Bank\n\n\n\n" + entries(6, 5), top=30)
    (table,) = joined(first, second)
    assert table.grid.height == 11


def test_a_single_row_on_either_page_is_not_lost():
    (ending,) = joined(bottom(HEADER + entries(1, 5)), page_of(entries(6, 1)))
    (starting,) = joined(bottom(HEADER + entries(1, 1)), page_of(HEADER + entries(2, 5)))
    assert rows(ending) == rows(starting)
    assert ending.grid.height == 7


def test_a_row_that_the_break_splits_is_one_row():
    rest = "             at the corner shop\n"
    for top in (HEADER + rest, rest):
        (table,) = joined(bottom(HEADER + entries(1, 5)), page_of(top + entries(6, 5)))
        assert rows(table)[5][1] == "Card payment at the corner shop"
        assert table.grid.height == 11


def test_a_part_with_an_empty_column_keeps_its_columns():
    sparse = "".join(
        f"{d:02}/03/2026   Card payment                           1.50\n" for d in range(6, 11)
    )
    (table,) = joined(bottom(HEADER + entries(1, 5)), page_of(sparse))
    assert rows(table)[-1] == ["10/03/2026", "Card payment", "", "1.50"]


def test_a_caption_that_says_continued_joins():
    first, second = "Table 3: Payments\n", "Table 3 (continued)\n"
    (table,) = joined(
        page_of(first + HEADER + entries(1, 5)), page_of(second + HEADER + entries(6, 5))
    )
    assert (table.caption, table.grid.height) == ("Table 3: Payments", 11)


def test_different_tables_with_the_same_columns_stay_apart():
    body = HEADER + entries(1, 5)
    total = "Total                                   15.00\n"
    assert len(joined(bottom("Table 1: March\n" + body), page_of("Table 2: April\n" + body))) == 2
    assert len(joined(bottom(body), page_of("*Savings *account\n\n" + body))) == 2
    assert len(joined(bottom(body + "\n\n\nThat was all for the month.\n"), page_of(body))) == 2
    assert len(joined(bottom(body + total), page_of(body))) == 2
    assert len(joined(bottom(body), page_of(body.replace("Details", "Purpose")))) == 2


def test_a_header_that_says_continued_is_the_same_header():
    wide = HEADER.replace("*Details             ", "*Details *(continued)")
    (table,) = joined(bottom(HEADER + entries(1, 5)), page_of(wide + entries(6, 5)))
    assert table.grid.height == 11


def test_rows_go_on_behind_a_page_of_notices_but_a_header_starts_anew():
    first = bottom(HEADER + entries(1, 5))
    notice = page_of("Please check your statement carefully and tell us about any mistake.")
    (table,) = joined(first, notice, page_of(entries(6, 5)))
    assert (table.pages, table.grid.height) == ((1, 3), 11)
    assert len(joined(first, notice, page_of(HEADER + entries(6, 5)))) == 2
    assert len(joined(first, notice, notice, page_of(entries(6, 5)))) == 2


def test_joining_can_be_turned_off():
    pages = bottom(HEADER + entries(1, 5)), page_of(HEADER + entries(6, 5))
    assert [table.pages for table in joined(*pages, join_pages=False)] == [(1,), (2,)]


def test_a_last_row_under_a_repeated_header_is_no_doubt():
    ending = page_of(HEADER + "Total                                  15.00")
    (table,) = joined(bottom(HEADER + entries(1, 5)), ending)
    assert rows(table)[-1] == ["Total", "", "15.00", ""]
    assert table.findings == ()


def test_further_columns_on_the_next_page_ask_for_review():
    labelled = """
        *Region    *2021    *2022
        North       1.5      2.5
        South       3.5      4.5
        West        5.5      6.5
    """
    further = """
        *2023      *2024    *2025
        1.25        2.25     3.25
        4.25        5.25     6.25
        7.25        8.25     9.25
    """
    tables = joined(bottom(labelled), bottom(further))
    message = "the table on page 2 may hold more columns of that on page 1"
    assert [table.findings[-1].message for table in tables] == [message, message]
    (twice,) = joined(bottom(labelled), bottom(labelled))
    assert not twice.findings


def test_a_print_time_that_differs_does_not_part_a_table():
    first = bottom("Printed 03/04/2026 10:59:58\n\n" + HEADER + entries(1, 5))
    second = bottom("Printed 03/04/2026 11:00:02\n\n" + HEADER + entries(6, 5))
    (table,) = joined(first, second)
    assert table.grid.height == 11


def test_a_running_head_that_the_first_page_lacks_does_not_part_a_table():
    second = page_of("Example Bank - current account 4471\n\n\n\n" + HEADER + entries(6, 5), top=75)
    (table,) = joined(bottom(HEADER + entries(1, 5)), second)
    assert table.grid.height == 11


def test_a_line_that_names_each_page_keeps_its_tables_apart():
    pages = (bottom(f"Branch: {n}\n\n" + HEADER + entries(1, 5)) for n in (12, 13))
    assert len(joined(*pages)) == 2


def years(first, labels=("North", "South", "West")):
    lines = (f"{label:10}{n}.50     {n + 1}.50\n" for n, label in enumerate(labels, first % 10))
    return f"*Region    *{first}     *{first + 1}\n" + "".join(lines)


def test_parts_that_go_on_sideways_are_joined_by_their_row_labels():
    (table,) = joined(page_of(years(2021)), page_of(years(2023)), page_of(years(2025)))
    assert table.pages == (1, 2, 3)
    assert rows(table)[0] == ["Region", *map(str, range(2021, 2027))]
    assert rows(table)[2] == ["South", "2.50", "3.50", "4.50", "5.50", "6.50", "7.50"]


def test_other_row_labels_or_a_new_caption_keep_such_parts_apart():
    assert len(joined(page_of(years(2021)), page_of(years(2023, ["North", "West", "South"])))) == 2
    assert len(joined(page_of(years(2021)), page_of("Table 2: Costs\n" + years(2023)))) == 2


def test_struck_text_stays_marked_on_every_page_of_a_joined_table():
    def with_old_prices(page):
        return page._replace(
            words=[word._replace(struck=word.text in ("2.00", "7.00")) for word in page.words]
        )

    pages = bottom(HEADER + entries(1, 5)), page_of(HEADER + entries(6, 5))
    (table,) = joined(*map(with_old_prices, pages))
    struck = {cell.text: cell.struck for cell in table.grid.cells() if cell.struck}
    assert struck == {"2.00": ((0, 4),), "7.00": ((0, 4),)}


PROSE = "The year was a quiet one for the firm, and little changed in any of its regions.\n" * 5


def test_a_line_that_headed_a_page_of_prose_is_no_title():
    head = "*Notes *to *the *accounts\n"
    titled = page_of(head + years(2024))
    ((alone,), (after_prose,)) = joined(titled), joined(page_of(head + PROSE), titled)
    assert alone.heading == "Notes to the accounts"
    assert (after_prose.caption, after_prose.heading) == ("", "")


def test_a_title_that_two_tables_share_stays():
    pages = (
        page_of("*Sales *by *region\n" + text) for text in (years(2024), HEADER + entries(1, 5))
    )
    assert [table.heading for table in joined(*pages)] == ["Sales by region"] * 2


def test_a_remark_in_brackets_is_no_title():
    (table,) = joined(page_of(PROSE + "\n*(In *millions)\n\n*(Unaudited)\n" + years(2024)))
    assert (table.caption, table.heading) == ("", "")
    assert "(In millions)" in table.text_above


def test_spaces_that_line_up_on_a_page_with_no_header_part_no_column():
    items = [f"Item {17611 + 731 * n}" for n in range(14)]
    lines = [f"{n:4}    {item}    Leeds    {n * 97.5:8.2f}\n" for n, item in enumerate(items)]
    first = bottom("  *id    *item          *town          *net\n" + "".join(lines[:6]))
    second = page_of("".join(lines[6:]).replace("Item ", "Item|"))  # which makes sure of a cut
    (table,) = joined(first, second)
    assert [row[1] for row in rows(table)[1:]] == items


def test_a_title_is_found_above_its_remarks():
    above = "*Balance *sheet\n*Dollars *in *millions\n*(Unaudited)\n\n"
    (table,) = joined(page_of(above + years(2024), top=120))
    assert table.heading == "Balance sheet"

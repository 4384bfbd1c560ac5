import pytest

from gridwright.core.findings import Finding
from gridwright.core.items import FoundTable, Paragraph
from gridwright.layout import find_tables
from gridwright.layout.page import Fill, Page
from gridwright.options import DEFAULTS
from tests.layout.sketch import known_miss, page_of, read, rows, tables_in

REPORT = """
    *Results

    Sales rose in most of the regions over the year, and costs were
    held where they had been before.

    Table 1: Sales by region
    (in millions)
    ------------------------
    Region     2025     2024
    ------------------------
    North        10        9
    South        20       18
    ------------------------
    Source: the regional offices.

    The next section turns to the outlook for the coming year.
"""


def test_caption_heading_and_notes_are_attached_and_are_not_rows():
    (table,) = tables_in(REPORT)
    assert rows(table) == [["Region", "2025", "2024"], ["North", "10", "9"], ["South", "20", "18"]]
    assert table.caption == "Table 1: Sales by region (in millions)"
    assert (table.heading, table.notes) == ("Results", ("Source: the regional offices.",))
    assert table.text_above.endswith("(in millions)")


def test_paragraphs_come_in_reading_order():
    items = find_tables(page_of(REPORT), DEFAULTS.updated(with_text=True))
    assert [type(item) for item in items] == [Paragraph] * 3 + [FoundTable] + [Paragraph] * 2
    assert items[0] == Paragraph("Results", 3, 1)
    assert items[1].text.endswith("costs were held where they had been before.")


def test_stacked_tables_part_at_a_repeated_header():
    tables = tables_in("""
                  2025    2024
        Bolts       10      12
        Nuts        20      22

                  2025    2024
        Cash       100     120
        Loans      200     220
    """)
    assert [rows(table)[1][0] for table in tables] == ["Bolts", "Cash"]


def test_a_blank_line_between_sections_does_not_part_a_table():
    assert len(read("""
                       2025    2024
        Assets:
          Cash           10      12
          Stock          20      22

        Liabilities:
          Loans           5       6
    """)) == 6  # fmt: skip


def test_tables_side_by_side():
    tables = tables_in("""
        ------------------      -------------------
        Fruit      Count        Metal       Price
        ------------------      -------------------
        Apple         10        Iron         1.50
        Pear          20        Tin          2.50
        Plum          30        Zinc         3.50
        ------------------      -------------------
    """)
    assert [rows(table)[0] for table in tables] == [["Fruit", "Count"], ["Metal", "Price"]]


def test_a_table_in_one_column_of_two():
    prose = page_of("the text of this column runs on and on\n" * 12)
    table = page_of(
        "\n".join(
            " " * 45 + line
            for line in ["x", "Fruit    Count   Price", *["Apple       10    1.50"] * 4]
        ).replace(" " * 45 + "x", "x")
    )
    page = prose._replace(words=[*prose.words, *table.words[1:]])
    assert read(page) == [["Fruit", "Count", "Price"], *[["Apple", "10", "1.50"]] * 4]


NOT_TABLES = {
    "bullets": "•   First point of the list\n•   Second point of it\n•   Third\n•   Fourth point",
    "numbered": "\n".join(f"{n}.   Step number {n} of them" for n in range(1, 8)),
    "code": "\n".join(f"{n}:   total = add(total)" for n in range(1, 8)),
    "formulas": "\n".join(f"x{n}   =   a + b{n}          ({n})" for n in range(1, 6)),
    "contents": "\n".join(
        f"Chapter about {t}   ........   {n}" for n, t in enumerate("abcdefg", 3)
    ),
    "prose": "a line of plain text with nothing in columns\n" * 9,
}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(n, marks=[known_miss] * (n in ("code", "contents", "formulas")))
        for n in NOT_TABLES
    ],
)
def test_what_is_not_a_table(name):
    assert tables_in(NOT_TABLES[name]) == []


def test_a_bar_chart_is_not_a_table():
    page = page_of("""
        80            75
        60      58          61
        40                        39
        20
                A     B     C     D
    """)
    bars = [
        Fill(118 + 30 * n, top, 135 + 30 * n, 130, 0x336699)
        for n, top in enumerate([105, 92, 100, 118])
    ]
    assert tables_in(page._replace(fills=bars)) == []


def test_a_near_miss_is_reported_with_the_area_that_reads_it():
    prose = "The works were finished in the spring, and the board has seen what they cost.\n" * 2
    slight = (
        f"North{' ' * gap}open\nSouth{' ' * gap}shut\n" * count
        for gap in range(2, 30)
        for count in (1, 2)
    )
    pages = (page_of(prose + lines + prose) for lines in slight)
    page, finding = next(
        (page, item)
        for page in pages
        for item in find_tables(page, DEFAULTS)
        if isinstance(item, Finding) and item.kind == "near_miss"
    )
    area = tuple(map(float, finding.message.rpartition(" ")[2].split(",")))
    quoted = finding.message.split("'")[1].replace(" ", "")
    assert any(quoted in text.replace(" ", "") for row in read(page, area=area) for text in row)


def test_an_empty_page():
    assert find_tables(Page(1, 100, 100, []), DEFAULTS) == []


@known_miss
def test_labels_above_a_table_that_opens_with_figures_are_its_header():
    assert read("""
        (In millions)
        --------------------------------
        *Fiscal *year
        2025                         654
        2026                       2,371
        Thereafter                 2,645
                                   -----
        Total                      5,670
    """)[-5:-3] == [["Fiscal year", ""], ["2025", "654"]]


def test_an_unfilled_form_is_a_table():
    border = "+---------+------+------+\n"
    lines = [
        "| Factor  | Ours | Yours|\n",
        *(f"| {label:8}|      |      |\n" for label in ("Price", "Quality", "Service")),
    ]
    assert read("Table 1: Factors\n" + border + border.join(lines) + border)[1] == ["Price", "", ""]


def test_prose_above_a_table_in_small_print_is_no_heading():
    page = page_of(REPORT.replace("*Results", "•  A point"))
    words = [word if word.top < 140 else word._replace(size=8) for word in page.words]
    items = find_tables(page._replace(words=words), DEFAULTS.updated(with_text=True))
    assert [item.heading_level for item in items[:2]] == [0, 0]


def test_a_running_foot_is_no_paragraph():
    page = page_of("The last words of the page.\n\n\nAnnual report · 12", top=700)
    items = find_tables(page, DEFAULTS.updated(with_text=True))
    assert [item.text for item in items] == ["The last words of the page."]


def test_years_that_count_down_are_no_axis():
    assert read("""
        *Year    *Sales    *Costs    *Tax
                 EUR       EUR
        2025       120        80
        2024       110        75      9
        2023       100        70
    """)[-1] == ["2023", "100", "70", ""]


def test_a_few_tidy_rows_of_words_are_a_table():
    assert read("""
        Name       Role         Town
        Ann Lee    Chair        Leeds
        Bo Chan    Treasurer    York
    """)[1] == ["Ann Lee", "Chair", "Leeds"]


def two_ruled_halves(opening):
    return f"""
        --------------------------------------
        Millions          Plans   Other  Total
        --------------------------------------
        Opening 2025        495     241    736
        Change                2      30     32
        Closing 2025        497     271    768
        --------------------------------------

        --------------------------------------
        {opening}
        Change                1       4      5
        Closing 2024        484     147    631
        --------------------------------------
    """


def test_an_empty_row_between_two_rules_does_not_end_the_table():
    found = read(two_ruled_halves("Opening 2024        483     143    626"))
    assert [row[1] for row in found] == ["Plans", "495", "2", "497", "483", "1", "484"]


@pytest.mark.parametrize(
    "header", ["Thousands         Loans   Bonds  Total", "Thousands          2023    2024   2025"]
)
def test_a_header_after_an_empty_ruled_row_starts_another_table(header):
    assert [len(rows(table)) for table in tables_in(two_ruled_halves(header))] == [4, 3]


def test_lines_of_details_above_the_header_are_left_out():
    assert read("""
        ------------------------------------------------
        Plot: North 4    Crop: Barley    Seen by: Crew 2
        Soil: Loam       Sown: April     Weather: Wet
        ------------------------------------------------
        Pest             Count           Limit
        Aphid            12              40
        Slug             3               10
        Wireworm         7               5
    """)[:2] == [["Pest", "Count", "Limit"], ["Aphid", "12", "40"]]

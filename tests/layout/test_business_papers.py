"""Invoices, forms, lists of terms and other tables with few figures or few rules."""

from tests.layout.sketch import known_miss, merged, page_of, read, rows, tables_in

PROSE = "The committee met four times in the year and considered these matters at length."


def cell_by_cell(page, xs, ys):
    """The page as a word processor writes it, given where its columns and rows begin."""

    def place(word):
        return sum(word.top > y for y in ys), sum(word.left > x for x in xs)

    return page._replace(words=sorted(page.words, key=place))


def test_details_above_a_table_are_not_its_first_rows():
    (items,) = tables_in("""
        Employee:   Maria Santos     Pay date:    28/02/2025
        Office:     Finance          Tax code:    1257L
        Number:     QQ123456C        Period:      11

        *Earnings          *Hours    *Rate      *Amount
        Basic pay           160.0    20.00     3,200.00
        Overtime              6.5    30.00       195.00
    """)
    assert rows(items)[0] == ["Earnings", "Hours", "Rate", "Amount"]


@known_miss
def test_a_second_header_parts_tables_of_words_and_leaves_their_title_out():
    people, committees = tables_in("""
        *Name         *Role        *Office
        ------------------------------------
        Alice         Chair        London
        Omar          Director     Dubai

        *Boards
        *Committee    *Head        *Meets
        ------------------------------------
        Audit         Omar         Monthly
        Pay           Alice        Yearly
    """)
    assert rows(people)[-1] == ["Omar", "Director", "Dubai"]
    assert rows(committees)[0] == ["Committee", "Head", "Meets"]


def test_totals_at_the_foot_of_an_invoice_belong_to_its_items():
    table = read("""
        *Item         *Rate      *Amount
        Advice        120.00    1,200.00
        Travel         60.00      120.00






                    Subtotal    1,320.00
                       Total    1,584.00
    """)
    assert table[-2:] == [["", "Subtotal", "1,320.00"], ["", "Total", "1,584.00"]]


def test_signatures_under_a_table_are_not_a_row():
    assert read("""
          *Item                      *Fee
          Survey                      400
          Report                      650
          Visit                       120


        Signed              Dated
    """)[-1] == ["Visit", "120"]


@known_miss
def test_last_rows_may_fill_only_the_first_column():
    assert read(f"""
        *Action               *Owner      *Due
        Draft the budget      Finance     May
        Book the venue        Office      June
        Renew the lease       Legal       July
        Review the policy
        Appoint an auditor

        {PROSE}
    """)[-2:] == [["Review the policy", "", ""], ["Appoint an auditor", "", ""]]


def test_a_short_line_that_opens_the_next_paragraph_is_no_row():
    assert read(f"""
        *Action               *Owner      *Due
        Draft the budget      Finance     May
        Book the venue        Office      June
        Renew the lease       Legal       July
        Next steps
        {PROSE}
    """)[-1] == ["Renew the lease", "Legal", "July"]


def test_a_comment_between_rows_does_not_end_the_table():
    table = read("""
        *Test          *Result    *Units     *Range
        Haemoglobin       11.2    g/dL       12.0
        Platelets          455    G/L         150
        Comment: mild anaemia, so repeat in six weeks.
        Sodium             139    mmol/L      135
        Potassium          4.1    mmol/L      3.5
    """)
    assert [row[0][:7] for row in table[2:5]] == ["Platele", "Comment", "Sodium"]


def test_terms_and_their_meanings_are_a_table_without_any_rule():
    assert read("""
        ADB     Asian Development Bank
        GDP     gross domestic product
        IMF     International Monetary Fund
        OECD    Organisation for Economic Co-operation and Development
    """)[1] == ["GDP", "gross domestic product"]


def test_speakers_and_citations_are_no_terms():
    for keys in ["Chair:", "Lee:", "Chair:", "Fox:"], ["[Ab19]", "[Cd20]", "[Ef21]", "[Gh22]"]:
        assert not tables_in("\n".join(f"{key:10}{PROSE}" for key in keys))


def test_rows_may_stand_far_apart_if_evenly():
    lines = [
        "*Name     *Role      *Since",
        "Alice     Chair      2018",
        "Omar      Head       2020",
    ]
    assert len(read("\n\n\n\n".join(lines))) == 3


@known_miss
def test_ruled_rows_may_leave_room_to_write_in():
    rule = "-" * 50
    answers = (("Went well", "The launch"), ("Went badly", "Testing"), ("Next", ""))
    body = "".join(f"{label:25}{answer}\n\n\n\n\n{rule}\n" for label, answer in answers)
    assert read(f"{'*Question':25}*Answer\n{rule}\n{body}")[1:] == list(map(list, answers))


RISKS = """
        *Risk       *Impact             *Remedy
        ------------------------------------------------
        Attack      Data is exposed.    Staff are trained.

                    Fines follow.       Systems are tested.
        ------------------------------------------------
        Currency    Margins fall.       We hedge.
        ------------------------------------------------
        Rules       Costs rise.         We review.
        ------------------------------------------------
    """


@known_miss
def test_paragraphs_that_may_be_rows_ask_for_review():
    (table,) = tables_in(RISKS)
    assert ((2, 1),) in [finding.cells for finding in table.findings]


@known_miss
def test_paragraphs_in_one_ruled_row_are_one_cell():
    table = read(cell_by_cell(page_of(RISKS), [130, 230], [90, 130, 143]))
    assert table[1][1:] == [
        "Data is exposed. Fines follow.",
        "Staff are trained. Systems are tested.",
    ]


def test_a_figure_that_a_narrow_cell_breaks_is_whole_again():
    page = page_of("""
        +--------+---------+---------+
        | Item   |  Actual |    Plan |
        +--------+---------+---------+
        | Value  | $119,10 | $169,92 |
        |        |       3 |       3 |
        +--------+---------+---------+
        | Denied |     857 |     683 |
        +--------+---------+---------+
    """)
    assert read(cell_by_cell(page, [127, 177], [90, 116]))[1] == ["Value", "$119,103", "$169,923"]


def test_stretched_spaces_in_a_narrow_cell_part_no_columns():
    page = page_of("""
        *Measure    *Reason
        --------------------------------
        Oversight   Advice          from
                    foreign     agencies
                    asks for a free hand
        --------------------------------
        Reports     Burdens       remain
                    rather           big
        --------------------------------
    """)
    assert read(cell_by_cell(page, [130], [90, 130]))[1:] == [
        ["Oversight", "Advice from foreign agencies asks for a free hand"],
        ["Reports", "Burdens remain rather big"],
    ]


def test_a_title_in_the_exact_middle_spans_every_column():
    assert merged("""
        -------------------------------------
                         May
        -------------------------------------
        Plant    Mon     Tue     Wed      Thu
        Derby    120     131     128      119
        Stoke    188     191     197      190
        -------------------------------------
    """) == {"May": (1, 5)}


def test_a_first_section_label_is_a_row_like_the_later_ones():
    assert read("""
        *Starters
        Soup          6.50
        Bread         4.00
        *Mains
        Salmon       17.00
        Risotto      14.50
    """)[0] == ["Starters", ""]


@known_miss
def test_a_stack_of_closed_boxes_is_a_table_of_one_column():
    names = ["Suppliers", "Acme", "Borough"]
    rule = "+------------+\n"
    assert read(rule + "".join(f"| {name:11}|\n{rule}" for name in names)) == [[n] for n in names]


def test_contents_whose_chapters_are_bold_are_no_table():
    titles = ["*Outset", "Aims", "Scope", "Method", "Results", "Outlook", "Index"]
    pages = ["*1", "2", "4", "7", "9", "12", "15"]
    assert not tables_in("\n".join(f"{t:30}{p:>3}" for t, p in zip(titles, pages, strict=True)))


def test_columns_that_stand_one_space_apart_all_the_way_down():
    assert read("""
          Code Description     Amount
        K-6874 Copper pipe     380.00
        A-1849 Valve           651.80
          B-39 Call-out        980.96
        K-5085 Flux            197.35
    """)[:2] == [["Code", "Description", "Amount"], ["K-6874", "Copper pipe", "380.00"]]


def test_a_form_may_have_all_its_labels_before_its_values():
    page = page_of("""
        *Region    *Units    *Value
        North          10      1.50
        South          20      2.50
        West           30      3.50
    """)
    words = sorted(page.words, key=lambda word: word.text[0].isdigit())
    assert read(page._replace(words=words))[2] == ["South", "20", "2.50"]


def test_given_boundaries_cut_a_total_from_its_label():
    table = read(
        """
        Item       Price    Amount
        Pipe        4.50    380.00
        Valve       5.06    651.80
                Subtotal 1,031.80
    """,
        area=(0, 0, 700, 800),
        column_lines=(115, 161),
    )
    assert table[-1] == ["", "Subtotal", "1,031.80"]


def airy(page, top):
    """With a line and a half of white space between lines."""
    first = page.words[0].top
    tops = [top + (word.top - first) * 25 / 13 for word in page.words]
    words = [w._replace(top=y, bottom=y + 10) for w, y in zip(page.words, tops, strict=True)]
    return page._replace(words=words)


BALANCE_SHEET = """
    *Assets            *This *year    *Last *year
    Cash                 12,400          9,870
    Stock                 5,330          4,711

    *Debts
    Loans                 7,000          7,500
    Tax                   1,204            998
"""


def test_an_empty_row_among_airy_rows_does_not_end_the_table():
    assert len(read(airy(page_of(BALANCE_SHEET), top=200))) == 6


def test_a_header_at_the_very_top_of_a_page_is_no_running_head():
    assert read(airy(page_of(BALANCE_SHEET), top=57))[0][0] == "Assets"


@known_miss
def test_a_second_header_within_the_rules_asks_for_review():
    (table,) = tables_in("""
        ------------------------------------
        | Site     | Staff     | Rooms     |
        ------------------------------------
        | Leeds    | 12        | 4         |
        ------------------------------------
        | Hull     | 9         | 3         |
        ------------------------------------
        | Site     | 2024      | 2025      |
        ------------------------------------
        | Leeds    | 840       | 910       |
        ------------------------------------
    """)
    assert "another table may begin in row 4" in [finding.message for finding in table.findings]


def test_a_heading_over_a_column_of_ranks_is_no_header_row():
    page = page_of("""
        *Division *One
             *Team          *Won    *Points
        1    Ashby Town       8        25
        2    Brook Rovers     6        20
        3    Dunmore          1         5
    """)
    heading = [word._replace(size=12, top=word.top - 2) for word in page.words[:2]]
    assert read(page._replace(words=heading + page.words[2:]))[0] == ["", "Team", "Won", "Points"]


def test_debits_and_credits_stay_apart_without_their_headings():
    amounts = ["", "12.50", "", "", ""], ["", "", "", "", "80.00"]
    lines = (
        f"0{day}/03/2026   {'Card payment':20}{debit:>10}{credit:>12}{day * 111.5:14.2f}\n"
        for day, (debit, credit) in enumerate(zip(*amounts, strict=True), 1)
    )
    assert list(map(list, zip(*read("".join(lines)), strict=True)))[2:4] == list(amounts)


def test_a_balance_brought_forward_is_a_row_and_details_stay_with_their_entry():
    table = read("""
        *Date        *Details                       *Out       *In    *Balance
                    Balance brought forward                         1,200.00
        02 Mar 26   Direct debit                   45.10
                    Policy 77120
                    Card payment                   12.00            1,142.90
        03 Mar 26   Wages                                 900.00    2,042.90
                    Period 12 of 2026
        05 Mar 26   Cash                           40.00            2,002.90
    """)
    assert [row[1] for row in table[1:]] == [
        "Balance brought forward",
        "Direct debit Policy 77120",
        "Card payment",
        "Wages Period 12 of 2026",
        "Cash",
    ]

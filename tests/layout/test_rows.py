from gridwright.layout.page import Word
from tests.layout.sketch import merged, page_of, read, tables_in


def test_a_cell_that_wraps_downward():
    assert read("""
        Date        Details                    Amount
        ---------------------------------------------
        01/03/2026  Standing order to the       40.00
                    water company
        02/03/2026  Salary                     900.00
        03/03/2026  Card payment for books      20.00
                    and stationery
    """)[1:] == [
        ["01/03/2026", "Standing order to the water company", "40.00"],
        ["02/03/2026", "Salary", "900.00"],
        ["03/03/2026", "Card payment for books and stationery", "20.00"],
    ]


def test_a_label_that_wraps_above_its_figures_and_a_section_that_does_not():
    assert read("""
                                          2025     2024
                                        ------   ------
        Current assets:
          Cash                             100       90
          Receivables from customers and
            other parties                  200      180
          Stock                             50       40
    """)[1:4] == [
        ["Current assets:", "", ""],
        ["Cash", "100", "90"],
        ["Receivables from customers and other parties", "200", "180"],
    ]


def test_figures_centred_on_a_wrapped_label():
    page = page_of("""
        Item                    Count    Price
        --------------------------------------
        Bolts                      10     1.50
        Washers of stainless       20     0.20
        steel
        Nuts                       30     0.75
    """)
    words = [_lowered(word) if word.text in ("20", "0.20") else word for word in page.words]
    assert read(page._replace(words=words))[2] == ["Washers of stainless steel", "20", "0.20"]


def _lowered(word):
    return word._replace(top=word.top + 6.5, bottom=word.bottom + 6.5)


def test_a_box_is_one_cell_whatever_its_lines_look_like():
    assert read("""
        +-------+------------+
        | Term  | Meaning    |
        +-------+------------+
        | Alpha | Includes:  |
        |       | First      |
        |       | Second     |
        +-------+------------+
        | Beta  | Third      |
        +-------+------------+
        | Gamma | Fourth     |
        +-------+------------+
    """)[1] == ["Alpha", "Includes: First Second"]


def test_lower_case_rows_are_not_wrapped_lines():
    assert len(read("""
        Setting          Value
        ------------------------
        learning rate    0.001
        schedule         cosine
        warmup ratio     0.1
        optimiser        adam
        ------------------------
    """)) == 5  # fmt: skip


def test_tags_decide_a_doubtful_wrap():
    page = page_of("""
        Name        Office      Floor
        -----------------------------
        Ann         North           1
        Bo Li       South           2
        Wang
        Cy          West            3
    """)
    cells = {"Bo": 90, "Li": 90, "Wang": 90}
    words = [w._replace(cell=cells.get(w.text, n)) for n, w in enumerate(page.words, 1)]
    assert read(page._replace(words=words))[2] == ["Bo Li Wang", "South", "2"]


def test_headers_span_by_a_short_rule_or_by_centring():
    ruled = """
        ----------------------------------------
                  2025            2024
                  ------------    ------------
        Region    Units  Value    Units  Value
        ----------------------------------------
        North        10    200        9    180
        South        20    400       18    360
        ----------------------------------------
    """
    centred = """
                   First half      Second half
        Region    Units  Value    Units  Value
        North        10    200        9    180
        South        20    400       18    360
    """
    assert merged(ruled) == {"2025": (1, 2), "2024": (1, 2)}
    assert merged(centred) == {"First half": (1, 2), "Second half": (1, 2)}
    (table,) = tables_in(centred)
    assert {cell.row for cell in table.grid.cells() if cell.evidence.header} == {0, 1}


def test_missing_rules_in_a_grid_are_merges():
    assert merged("""
        +-------+-------+------+
        | Group | Item  | Cost |
        +-------+-------+------+
        | Tools | Saw   |   12 |
                +-------+------+
        |       | Drill |   80 |
        +-------+-------+------+
        | Total         |   92 |
        +-------+-------+------+
    """) == {"Tools": (2, 1), "Total": (1, 2)}


def test_a_label_centred_on_its_group_spans_it():
    drawing = """
        Set      Model    Score
        -----------------------
        {}    Small     10.1
        {}    Medium    11.2
                 Large     12.3
        -----------------------
        {}    Small     20.1
        {}    Medium    21.2
                 Large     22.3
        -----------------------
    """
    blank = " " * 5
    assert merged(drawing.format(blank, "Train", blank, "Valid")) == {
        "Train": (3, 1),
        "Valid": (3, 1),
    }


def test_a_lone_value_does_not_spread_over_the_blanks_around_it():
    assert not merged("""
        Test         Flag    Result
        Nitrate                21.4
        Iron         High       0.3
        Chloride               48.0
        Turbidity               0.6
        Acidity      Low        6.2
        Copper                  0.1
    """)


def test_a_superscript_is_raised_and_indents_are_measured():
    page = page_of("""
        Item            2025    2024
        ----------------------------
        Assets           100      90
           Cash           60      50
           Stock          40      40
    """)
    words = list(page.words)
    at = next(n for n, word in enumerate(words) if word.text == "Cash")
    cash = words[at]
    words.insert(
        at + 1, Word("1", cash.right, cash.top - 1, cash.right + 3, cash.top + 5, 6, glued=True)
    )
    (table,) = tables_in(page._replace(words=words))
    cell = table.grid.cell_at(2, 0)
    assert (cell.text, cell.raised[0][:2], cell.evidence.indent) == ("Cash1", (4, 5), 1.5)
    assert table.grid.cell_at(2, 1).evidence.align == "right"

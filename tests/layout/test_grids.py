from tests.layout.sketch import known_miss, merged, read, rows, tables_in

ITEMS = """
    +--------+-------+--------------+
    | Item   | Count | Price        |
    +--------+-------+--------------+
    | Bolt   |    10 |  1.50        |
    +--------+-------+--------------+
"""


@known_miss
def test_grids_that_touch_and_have_other_columns_are_two_tables():
    order, items = tables_in(f"""
    +--------------------+----------+
    | Customer           | Order    |
    +--------------------+----------+
    | Acme               | A-17     |{ITEMS}""")
    assert rows(order) == [["Customer", "Order"], ["Acme", "A-17"]]
    assert rows(items) == [["Item", "Count", "Price"], ["Bolt", "10", "1.50"]]


def test_a_section_row_does_not_part_a_grid():
    record = ITEMS.split("\n", 3)[3]
    assert len(read(f"{ITEMS}    | Spare parts                   |\n{record}")) == 4


def test_a_numbered_list_in_a_closed_grid_is_a_table():
    assert read("""
        +----+-----------------------+
        | 11 | Radios are tested     |
        +----+-----------------------+
        | 12 | Tools are sharp       |
        +----+-----------------------+
        | 13 | Water is carried      |
        +----+-----------------------+
    """) == [["11", "Radios are tested"], ["12", "Tools are sharp"], ["13", "Water is carried"]]


@known_miss
def test_a_grid_within_a_cell_asks_for_review():
    (table,) = tables_in("""
        +-------+--------------------+
        | Site  | Stock              |
        +-------+--------------------+
        |       |                    |
                  +------+-------+
        | North | | Bolt |    10 |   |
                  +------+-------+
        |       | | Nut  |    20 |   |
                  +------+-------+
        |       |                    |
        +-------+--------------------+
        | South | none               |
        +-------+--------------------+
    """)
    assert any(f.needs_review and "within a cell" in f.message for f in table.findings)


def test_a_title_centred_in_the_box_spans_every_column():
    assert merged("""
        +-----------------------------------+
        |             *Estimates            |
        +-----------------------------------+
        | Time     Alive     Failed    Left |
        +-----------------------------------+
        |    1      0.98          1      46 |
        |    2      0.89          5      41 |
        |    3      0.73         12      34 |
        +-----------------------------------+
    """) == {"Estimates": (1, 4)}


def test_a_merge_that_the_walls_show_is_no_doubt():
    (table,) = tables_in("""
        +--------+--------+-------+-------+
        | Region | Town   | 2024  | 2025  |
        +--------+--------+-------+-------+
        | North  | Leeds  | 1,200 | 1,350 |
        +--------+--------+-------+-------+
        | South  | Bath   |   400 |   420 |
        +--------+--------+-------+-------+
        | Total of both   | 1,600 | 1,770 |
        +-----------------+-------+-------+
    """)
    assert table.findings == ()

"""Manuals: indexes, listings and steps are no tables, and tables of symbols and terms are."""

import pytest

from gridwright.layout.page import Page, Word
from gridwright.layout.tokens.typed_rules import without_typed_rules
from tests.layout.sketch import known_miss, merged, read, tables_in

INDEX = """
    paste ............................ 11
    pipe ............................. 26, 31
    plot ............................. 68
    points ........................... 71
    print ............................ 4, 52
"""
COMMENTED = """
    history            # show the whole history
    history 5          # show the last five entries
    history quiet      # show them without numbers
    history clear      # forget all of them
"""
SESSION = """
    > mean(x)    10    20
    > max(x)     14    31
    > min(x)      2     7
"""
STEPS = """
    Step 1     Unpack the unit and check it for damage.
    Step 2     Fix the bracket to the wall with four screws.
    Step 3     Hang the unit and connect the cable.
    Step 4     Switch on.
"""
SIGNATURES = """
    For the seller               For the buyer
    Name: Paul Ward              Name: Ines Costa
    Title: Director              Title: Partner
    Date: 4 June                 Date: 5 June
"""
BULLETS = """
    • Free parking         • Late checkout
    • Heated pool          • Pets welcome
    • Breakfast            • Cycle hire
"""


@pytest.mark.parametrize(
    "text",
    [
        COMMENTED,
        STEPS,
        SIGNATURES,
        BULLETS,
        *(pytest.param(text, marks=known_miss) for text in (INDEX, SESSION)),
    ],
)
def test_is_no_table(text):
    assert tables_in(text) == []


def test_counts_in_alphabetical_order_are_no_index():
    assert len(read(INDEX.replace(".", " ").replace(", ", ""))) == 5


@known_miss
def test_prices_after_leaders_are_no_index():
    table = read("""
        Soup ............................. 6
        Fish of the day .................. 19
        Risotto .......................... 14
        Cheese ........................... 8
    """)
    assert table[1] == ["Fish of the day", "19"]


def typed(lines, letter):
    words = []
    for number, line in enumerate(lines):
        left, top = 80, 100 + 12 * number
        for text in line.split():
            words.append(Word(text, left, top, left + letter * len(text), top + 10, 10))
            left += letter * (len(text) + 1)
    return Page(1, 600, 800, words)


@pytest.mark.parametrize("letter", [5.25, 5.5, 6])
def test_single_spaces_of_any_typewriter_part_no_columns(letter):
    lines = ["set view 60 at top", "set zoom 20 at end", "set tilt 45 at mid"]
    assert tables_in(typed(lines, letter)) == []


@pytest.mark.parametrize(("text", "end", "kept"), [("pipe.", 100, "pipe"), ("Inc.", 98, "Inc.")])
def test_a_dot_in_step_with_a_leader_is_part_of_it(text, end, kept):
    dots = [Word(".", 102 + 5 * n, 0, 105 + 5 * n, 10, 10) for n in range(6)]
    words, _ = without_typed_rules([Word(text, 80, 0, end, 10, 10), *dots])
    assert [word.text for word in words] == [kept]


def test_a_row_that_begins_with_a_star_is_no_note():
    table = read("""
        Symbol     Example     Meaning
        -------------------------------------------
        †          a†b         raises to a power
        /          a/b         divides
        %          a%b         gives the remainder
    """)
    assert [row[0] for row in table] == ["Symbol", "†", "/", "%"]


def test_meanings_in_lower_case_stay_in_their_rows():
    assert not merged("""
        ---------------------------------------------------------------------
        Function       Takes      Returns
        ---------------------------------------------------------------------
        gprintf(x)     any        the string that results from the parser of
        sprintf(x)     several    text as the C language would have made it,
        strlen(x)      string     number of characters in the string that is
        strftime(x)    any        result of applying the format of a time to
        strptime(x)    string     seconds since the year in which the clock
        ---------------------------------------------------------------------
    """)

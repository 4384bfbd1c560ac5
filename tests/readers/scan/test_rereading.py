import pytest

from gridwright.core.grid import Cell, Evidence
from gridwright.core.limits import Limits
from gridwright.core.placement import place_cells
from gridwright.readers.scan.ocr.doubts import Suspects
from gridwright.readers.scan.ocr.recognizer import Recognizer
from tests.readers.scan.drawing import drawn, kinds, only_table, texts

BILL = [
    ["Item", "Price"],
    ["Flour", "125"],
    ["Salt", "310"],
    ["Oil", "-"],
    ["Rice", "48"],
    ["Tea", "77"],
]


def alter(monkeypatch, change):
    """Pass each reading, with its line, through a function."""
    read = Recognizer.read

    def altered(self, lines, *arguments, **keywords):
        return list(map(change, read(self, lines, *arguments, **keywords), lines))

    monkeypatch.setattr(Recognizer, "read", altered)


def misread(monkeypatch, right, wrong, *, always=False):
    """Make the recogniser slip on one text, when it reads quickly or always."""

    def slip(characters, line):
        if "".join(c.text for c in characters) == right and (always or line.zoom < 1):
            return [c._replace(text=text) for c, text in zip(characters, wrong, strict=True)]
        return characters

    alter(monkeypatch, slip)


@pytest.mark.parametrize("wrong", ["810", "3l0"])
def test_a_cell_that_breaks_a_total_or_its_type_is_read_again(monkeypatch, wrong):
    misread(monkeypatch, "310", wrong)
    rows = [*BILL, ["Total", "560"]]
    table = only_table(drawn(rows))
    assert (texts(table), table.needs_review) == (rows, False)
    assert "read_again" in kinds(table)


def test_a_cell_that_still_fails_is_flagged(monkeypatch):
    misread(monkeypatch, "310", "810", always=True)
    table = only_table(drawn([*BILL, ["Total", "560"]]))
    assert (texts(table)[2][1], table.needs_review) == ("810", True)


def test_no_digit_changes_to_make_a_sum_work():
    rows = [*BILL, ["Total", "580"]]
    table = only_table(drawn(rows))
    assert (texts(table), table.needs_review) == (rows, True)


def column(*texts, confidence=1.0):
    seen = Evidence(confidence=confidence)
    cells = (Cell(row, 0, 1, 1, text, seen) for row, text in enumerate(["Value", *texts]))
    return place_cells(cells, Limits())


@pytest.mark.parametrize(
    ("values", "lost"),
    [
        (["55.3", "765", "91.2"], [(2, 0)]),
        (["0.42", "040", "0.19"], [(2, 0)]),
        (["7.1", "4", "33.3"], []),
        (["55.3", "44.7", "100"], []),
        (["1,200", "950", "3,400"], []),
    ],
)
def test_a_lost_point_is_told_from_a_whole_number(values, lost):
    assert Suspects(column(*values)).lost_points == lost


@pytest.mark.parametrize(
    ("values", "likely"),
    [
        (["1,958", "3.142", "10,441", "7,020"], {(2, 0): "3,142"}),
        (["12.5", "39,4", "7.25"], {(2, 0): "39.4"}),
        (["1,225.76", "3.147.34", "9,000.10"], {(2, 0): "3,147.34"}),
        (["[1, 0]", "[0.1]", "[2, 3]"], {(2, 0): "[0,1]"}),
        (["1,958", "0.125", "10,441", "7.5", "1,204.75"], {}),
        (["1.958,10", "3,14", "10.441", "01.02.2024"], {}),
    ],
)
def test_a_separator_is_held_against_figures_of_the_same_pattern(values, likely):
    assert Suspects(column(*values)).likely == likely


@pytest.mark.parametrize(("certainty", "expected"), [(0.8, "39.4"), (0.99, "39,4")])
def test_the_column_decides_a_separator_only_if_the_ink_is_unclear(
    monkeypatch, certainty, expected
):
    def blurred(characters, _):
        return [c._replace(confidence=certainty) if c.text == "," else c for c in characters]

    alter(monkeypatch, blurred)
    rows = [["Item", "Mass"], ["Flour", "12.5"], ["Salt", "39,4"], ["Oil", "7.2"], ["Tea", "8.1"]]
    table = only_table(drawn(rows))
    assert (texts(table)[2][1], "hard_to_read" in kinds(table)) == (expected, True)


@pytest.mark.parametrize(("confidence", "doubted"), [(0.9, [(2, 0)]), (0.99, [])])
def test_a_letter_within_a_figure_has_to_be_clear(confidence, doubted):
    assert Suspects(column("12.5", "7B.4", "3.1", "9.9", confidence=confidence)).unsure == doubted

import pytest

from tests.checks.sketch import doubts, kinds, sketch


def orders(odd, count):
    rows = [
        f"2026-03-{n % 28 + 1:02}|Order of {n} boxes|{n * 37 % 101}.50|Paid" for n in range(count)
    ]
    return sketch("\n".join(["Date|Details|Amount|State", *rows[:2], odd, *rows[2:]]))


@pytest.mark.parametrize("count", [4, 60])
@pytest.mark.parametrize(
    ("row", "way"),
    [
        ("|2026-03-09|Order of nails|12.50", "right"),
        ("Order of nails|12.50|Paid|", "left"),
        ("2026-03-09|12.50|Paid|", "left"),
        ("2026-03-09||Order of nails|12.50", "right"),
        ("2026-03-09|Order|of nails|12.50|Paid", "right"),
    ],
)
def test_a_shifted_row_is_named(row, way, count):
    (finding,) = [f for f in doubts(orders(row, count)) if f.kind == "shifted_row"]
    assert finding.message.endswith(way)
    assert {row for row, _ in finding.cells} == {3}


@pytest.mark.parametrize(
    "row", ["|Order of nails|12.50|Paid", "2026-03-09|Nails||", "2026-03-09||1.50|"]
)
def test_a_row_with_gaps_is_not_shifted(row):
    assert doubts(orders(row, 12)) == []


@pytest.mark.parametrize("fragment", ["and nails", "REF 88213"])
def test_a_wrapped_line_among_entries_is_a_phantom_row(fragment):
    (finding,) = doubts(orders(f"|{fragment}||", 12))
    assert (finding.kind, finding.cells) == ("phantom_row", ((3, 1),))


def test_the_end_of_a_label_is_a_phantom_row():
    table = sketch("Item|Cost\nRent|1,250\nSelling, general and|431\nadministrative|\nFuel|87")
    assert kinds(table) == ["phantom_row"]


@pytest.mark.parametrize("label", ["Other costs:", "Insurance"])
def test_sections_and_names_without_values_are_not(label):
    assert not sketch(f"Item|Cost\nRent|1,250\nFood|431\n{label}|\nFuel|87").needs_review


@pytest.mark.parametrize("header", ["", "Date|Details|Out|In\n"])
def test_a_lone_credit_is_not_a_shifted_debit(header):
    text = f"{header}2024-01-01|Rent|5|\n2024-01-02|Pay||6\n2024-01-03|Food|7|"
    assert doubts(sketch(text, header_rows=int(bool(header)))) == []

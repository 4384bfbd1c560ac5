import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from gridwright.base_table import view_of
from gridwright.interpret.body.columns import Carried
from tests.checks.sketch import doubts, kinds, named, sketch
from tests.support import table_of

HEADERS = {
    "english": ["Date", "Details", "Paid out", "Paid in", "Balance"],
    "unknown": ["Dyddiad", "Manylion", "Allan", "Mewn", "Gweddill"],
}


def entries(count=30):
    rng, balance, rows = random.Random(count), Decimal("5210.93"), []
    for number in range(count):
        amount = Decimal(rng.randint(100, 30000)).scaleb(-2) * rng.choice([-1, -1, 1])
        balance += amount
        day = date(2026, 3, 1) + timedelta(number // 2)
        out, paid_in = (f"{-amount:,}", "") if amount < 0 else ("", f"{amount:,}")
        rows.append([day.isoformat(), f"Payment {number}", out, paid_in, f"{balance:,}"])
    return rows


def two_columns(header, rows):
    return [header, *rows]


def newest_first(header, rows):
    return [header, *rows[::-1]]


def signed(header, rows):
    lines = [[day, text, paid_in or f"-{out}", left] for day, text, out, paid_in, left in rows]
    return [[*header[:2], "Amount", header[4]], *lines]


def unsigned(header, rows):
    lines = [[day, "Dr" if out else "Cr", out or paid, left] for day, _, out, paid, left in rows]
    return [[*header[:2], "Amount", header[4]], *lines]


def daily(header, rows):
    return [header, *([*row[:4], row[4] if n % 2 else ""] for n, row in enumerate(rows))]


LAYOUTS = [two_columns, newest_first, signed, unsigned, daily]


@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_statement_verifies(layout, header):
    table = table_of(layout(header, entries()))
    steps = 14 if layout is daily else 29
    assert doubts(table) == []
    assert table.verified == (
        f"{steps} running balances follow from the amounts",
        "30 dates are in order",
    )


@pytest.mark.parametrize("row", [2, 3, 17, 29])
@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_wrong_amount_is_named(layout, header, row):
    rows = entries()
    rows[row][2 if rows[row][2] else 3] = "777.77"
    table = table_of(layout(header, rows))
    assert kinds(table) == ["balance"]
    assert any(text.endswith("777.77") for text in named(table))


@pytest.mark.parametrize("layout", [two_columns, newest_first])
def test_credits_count_though_the_first_rows_have_none(layout):
    balance, rows = 9000, []
    for number in range(40):
        out, paid_in = ("", 800) if number in (0, 20) else (11 + number, "")
        balance += paid_in or -out
        rows.append(["2026-03-01", f"Payment {number}", str(out), str(paid_in), str(balance)])
    table = table_of(layout(HEADERS["english"], rows))
    assert "39 running balances follow from the amounts" in table.verified


def test_a_wrong_balance_is_named_once():
    rows = entries()
    rows[9][4] = "1,111.11"
    assert named(table_of([HEADERS["english"], *rows])) == ["1,111.11"]


def test_one_cent_counts():
    rows = entries()
    rows[9][4] = f"{Decimal(rows[9][4].replace(',', '')) + Decimal('0.01'):,}"
    assert named(table_of([HEADERS["english"], *rows])) == [rows[9][4]]


def test_a_lost_row_is_noticed():
    rows = entries()
    del rows[12]
    (finding,) = doubts(table_of([HEADERS["english"], *rows]))
    assert {row for row, _ in finding.cells} == {13}


SHORT = """
    Date|Details|Debit|Credit|Balance
    2026-03-01|Opening balance|||1,000.00
    2026-03-02|Rent|400.00||600.00
    2026-03-03|Pay||250.00|850.00
    2026-03-04|Food|30.00||820.00
    |Total|430.00|250.00|820.00
"""


def test_opening_and_total_rows_take_part():
    table = sketch(SHORT)
    assert doubts(table) == []
    assert table.verified[:2] == ("2 totals add up", "3 running balances follow from the amounts")
    assert "balance" in kinds(sketch(SHORT.replace("Pay||250", "Pay||280")))


def test_a_second_account_starts_afresh():
    second = "2026-03-05|Opening balance|||77.00\n2026-03-06|Fee|5.00||72.00"
    assert not sketch(SHORT.rsplit("|Total", 1)[0] + second).needs_review


def test_a_rounded_schedule_may_be_a_cent_off():
    rows, owed = [["Month", "Interest", "Principal", "Balance"]], 10_000.0
    for month in range(1, 25):
        interest = owed * 0.0041
        owed -= 437.77 - interest
        rows.append([str(month), f"{interest:.2f}", f"{437.77 - interest:.2f}", f"{owed:.2f}"])
    table = table_of(rows)
    assert (doubts(table), table.verified) == ([], ("23 running balances follow from the amounts",))


def test_a_balance_that_does_not_run_is_left_alone():
    table = sketch("Name|Paid|Balance\nAnn|120|4,411\nBo|75|310\nCy|18|2,907\nDi|260|88")
    assert (doubts(table), table.verified) == ([], ())


@pytest.mark.parametrize("day", ["2026-08-06", "2026-01-06"])
def test_a_date_out_of_order_is_named(day):
    rows = entries()
    rows[11][0] = day
    table = table_of([HEADERS["english"], *rows])
    assert (kinds(table), named(table)) == (["date_order"], [day])


def test_other_tables_need_not_be_in_order():
    assert not table_of(
        [HEADERS["english"][:4], *(r[:4] for r in entries()[::-1][3:] + entries()[:1] * 2)]
    ).needs_review


@pytest.mark.parametrize(
    ("before", "balance_of", "found"), [(10, 9, []), (30, 29, []), (30, 3, ["balance"])]
)
def test_a_carried_balance_has_to_agree(before, balance_of, found):
    rows = entries()
    table = table_of([HEADERS["english"], *rows])
    carried = Carried(before, ["", "Carried forward", "", "", rows[balance_of][4]], before)
    view_of(table).body = view_of(table).body._replace(carried=[carried])
    assert kinds(table) == found

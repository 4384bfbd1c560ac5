"""A long column is held as digits and a short one as objects. Every writer treats both alike."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from decimal import Decimal

import openpyxl
import pytest

import gridwright
from tests.support import table_of

COLUMNS = [
    ["1,204", "(7)", "", "(0)", "35"],
    ["1,204.50", "-0.25", "—", "3", "0.125"],
    [".5", "-.25", "1.75"],
    ["1.5e3", "2e-7", "4.25"],
    ["1,5 %", "12,25 %", "-3 %"],
    ["9,223,372,036,854,775,807", "-9,223,372,036,854,775,808", "", "1"],
    ["9,223,372,036,854,775,808", "12", ""],
    ["0.12345678901234567891", "1.5", ""],
    ["1" + ",234" * 14, "12", ""],
]


@pytest.fixture(params=[(texts, times) for texts in COLUMNS for times in (1, 40)], ids=str)
def table(request):
    texts, times = request.param
    return table_of([["Key", "Amount"], *(["k", text] for text in texts * times)], checks=False)


def amounts(table):
    assert table.columns[1].type in ("integer", "decimal")
    return [record["Amount"] for record in table.records()]


def exactly(values):
    return [None if value in (None, "") else Decimal(str(value)) for value in values]


def test_json_and_csv(table):
    assert json.loads(table.to_json(), parse_float=Decimal) == table.records()
    _, *rows = csv.reader(io.StringIO(table.to_csv(typed=True), newline=""))
    assert exactly(text for _, text in rows) == amounts(table)


@pytest.mark.parametrize("decimals", ["exact", "float"])
def test_arrow(table, decimals):
    assert exactly(table.to_arrow(decimals=decimals)["Amount"].to_pylist()) == amounts(table)


def test_sqlite(table, tmp_path):
    gridwright.write(table, tmp_path / "a.db")
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        stored = [amount for (amount,) in database.execute("SELECT Amount FROM table_1")]
    assert exactly(stored) == amounts(table)
    assert len(set(map(type, stored)) - {type(None)}) == 1


def test_xlsx(table):
    gridwright.write(table, file := io.BytesIO(), "xlsx")
    _, *cells = openpyxl.load_workbook(file).active["B"]
    assert exactly(cell.value for cell in cells) == amounts(table)

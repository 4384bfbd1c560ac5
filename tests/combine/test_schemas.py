from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated

import pydantic
import pytest

from gridwright import combine, read
from gridwright.errors import NoTableError, OptionError, WriteError
from tests.combine.documents import kinds, marked, names, page, rows

pytestmark = pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")

ORDER = [
    ["Sent on", "SKU", "Unit Price ($)", "Qty", "Colour"],
    ["2026-03-25", "415", "9.99", "2", "red"],
    ["2026-03-26", "93", "12", "4", "blue"],
]
GERMAN = [["SKU", "Unit price", "Menge", "Sent on"], ["A7", "1.200,50", "3", "27.03.2026"]]
STAFF = [["Name", "SKU"], ["Ada", "A1"], ["Bo", "B2"], ["Cy", "C3"]]


@dataclass
class Item:
    sku: str
    unit_price: float
    qty: int
    sent_on: date
    note: str | None = None


class Line(pydantic.BaseModel):
    code: str = pydantic.Field(validation_alias=pydantic.AliasChoices("SKU", "Part"))
    price: Annotated[Decimal, pydantic.Field(gt=0)] = pydantic.Field(alias="Unit price")


def test_a_dataclass_gives_exactly_its_columns_and_types():
    table = combine([page(STAFF, ORDER), page(GERMAN)], schema=Item, accept=True)
    assert [Item(*list(record.values())[2:]) for record in table.records()] == [
        Item("415", 9.99, 2, date(2026, 3, 25)),
        Item("93", 12.0, 4, date(2026, 3, 26)),
        Item("A7", 1200.5, 3, date(2026, 3, 27)),
    ]
    assert names(table)[:2] == ["source", "page"]
    assert kinds(table) == []
    assert {"table_left_out", "column_left_out"} <= {finding.kind for finding in table.findings}


def test_a_pydantic_model_brings_its_aliases():
    records = combine([page(ORDER), page(GERMAN)], schema=Line).records()
    assert [(it["code"], it["price"]) for it in records[1:]] == [
        ("93", 12),
        ("A7", Decimal("1200.5")),
    ]


def test_a_proposal_leaves_its_column_empty_until_it_is_accepted():
    table = combine([page(ORDER), page(GERMAN)], schema=["SKU", "Qty"])
    assert rows(table, "Qty") == [("2",), ("4",), ("",)]
    assert (kinds(table), marked(table, "column_proposed")) == (["column_proposed"], [2])


def test_a_missing_column_and_a_document_that_does_not_fit_are_doubts():
    table = combine([page(ORDER), page(GERMAN), page(STAFF)], schema=["SKU", "Sent on", "Colour"])
    assert (kinds(table), marked(table, "column_missing")) == (
        ["no_fitting_table", "column_missing"],
        [2],
    )
    with pytest.raises(NoTableError, match="'Name', 'SKU'"):
        combine(page(STAFF), schema=Item)


def test_of_a_documents_tables_the_best_is_taken_with_those_like_it():
    summary = [["SKU", "Qty", "Depot", "Shelf"], ["415", "90", "North", "7"]]
    table = combine(page(ORDER, summary, ORDER[:2]), schema=["SKU", "Qty", "Colour"])
    assert (rows(table, "Qty"), kinds(table)) == ([("2",), ("4",), ("2",)], ["table_left_out"])


def test_a_column_is_read_again_in_the_schemas_type():
    table = combine(page([["Batch", "Sent"], ["A", "20260325"]]), schema={"Sent": date})
    assert table.records()[0]["Sent"] == date(2026, 3, 25)


def test_a_value_that_is_not_of_the_type_keeps_its_text():
    table = combine(page(ORDER), schema={"SKU": str, "Unit price": int})
    assert [record["Unit price"] for record in table.records()] == ["9.99", 12]
    assert marked(table, "type_clash") == [0]


def test_a_schema_may_name_the_source_and_the_fields():
    order = page("<p>Order no: 88</p>", ORDER)
    table = combine(order, schema=["order_number", "SKU", "source"], fields=["order_number"])
    assert table.records()[0] == {
        "page": None,
        "order_number": "88",
        "SKU": "415",
        "source": "input 1",
    }
    assert kinds(table) == []


def test_proposals_are_saved_as_a_contract_to_edit_and_reuse():
    inputs = [page(ORDER), page(GERMAN)]
    combine(inputs, save_contract="orders.toml")
    file = Path("orders.toml")
    file.write_text(file.read_text("utf-8").replace('name = "Qty"', 'name = "Pieces"'), "utf-8")
    table = combine(inputs, schema=file)
    assert (rows(table, "Pieces"), kinds(table)) == ([("2",), ("4",), ("3",)], [])
    with pytest.raises(WriteError, match="exists"):
        combine(inputs, save_contract=file)
    french = page([["SKU", "Unit price", "Quantité", "Sent on"], ["B1", "2,50", "8", "28/03/2026"]])
    combine(french, schema=file, save_contract=file)
    assert rows(combine([french, *inputs], schema=file), "Pieces")[::3] == [("8",), ("3",)]


def test_a_saved_contract_holds_one_document_too():
    short = [["Item", "Qty"], ["Tea", "2"]]
    wide = [["Item", "Quantity", "Origin"], ["Rye", "5", "Peru"]]
    combine([page(short), page(wide)], save_contract="stock.toml")
    assert read(page(short), contract="stock.toml")[0].rows() == [["Tea", "2", ""]]


@pytest.mark.parametrize("schema", [[], ["a", "a"], {"a": list[int]}, {"a": "money"}, 7])
def test_a_mistaken_schema_is_refused(schema):
    with pytest.raises(OptionError, match="schema"):
        combine(page(ORDER), schema=schema)

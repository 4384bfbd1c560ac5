"""Without a schema: which tables are stacked, how their columns meet, and what is reported."""

import pickle
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridwright
from gridwright import combine
from gridwright.errors import NoTableError, OptionError, SourceError, WriteError
from gridwright.writers.registry import FORMATS
from tests.combine.documents import kinds, marked, names, page, rows
from tests.support import table_of

pytestmark = pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")

TEA = [["Item", "Qty", "Price"], ["Tea", "2", "3.50"], ["Milk", "4", "1.25"]]
OATS = [["Item", "Qty", "Price"], ["Oats", "7", "2.10"], ["Rye", "1", "0.95"]]


def headed(table, *header):
    return [list(header), *table[1:]]


def column(table, name):
    return [record[name] for record in table.records()]


def test_columns_meet_by_label_and_each_source_keeps_its_conventions():
    Path("a.csv").write_text(
        'Item,Day,Price\nTea,03/25/2026,"1,200.50"\nMilk,03/04/2026,3.25\n', encoding="utf-8"
    )
    Path("b.csv").write_text(
        "PRICE*;item;Day \n1.300,75;Oats;25/03/2026\n2,50;Rye;03/04/2026\n", encoding="utf-8"
    )
    table = combine("*.csv")
    assert table.to_csv().splitlines() == [
        "source,page,Item,Day,Price",
        "a.csv,,Tea,2026-03-25,1200.50",
        "a.csv,,Milk,2026-03-04,3.25",
        "b.csv,,Oats,2026-03-25,1300.75",
        "b.csv,,Rye,2026-04-03,2.50",
    ]
    assert [it.type for it in table.columns[2:]] == ["text", "date", "decimal"]
    assert not table.needs_review


@settings(max_examples=25)
@given(st.lists(st.tuples(st.permutations(range(3)), st.integers(1, 4)), min_size=1, max_size=4))
def test_the_order_of_columns_changes_no_value(shapes):
    tables, truth = [], []
    for number, (order, height) in enumerate(shapes):
        body = [(f"tea {number}", f"{7 * row + 3}", f"{number}.{row}5") for row in range(height)]
        tables.append(table_of([[row[n] for n in order] for row in (TEA[0], *body)], checks=False))
        truth += body
    assert rows(combine(tables), *TEA[0]) == truth


def test_files_come_in_the_order_of_their_numbers_and_once():
    for number in (10, 2, 1):
        Path(f"{number}.html").write_bytes(page([TEA[0], ["Tea", str(number), "1.50"]]))
    assert rows(combine([".", "2.html"]), "source") == [("1.html",), ("2.html",), ("10.html",)]


def test_a_table_that_is_unlike_is_reported():
    staff = [["Name", "Phone"], ["Ada", "555-0100"]]
    table = combine([page(staff, TEA), page(OATS), page(staff), b"<p>Closed</p>"])
    assert column(table, "Item") == ["Tea", "Milk", "Oats", "Rye"]
    assert kinds(table) == ["table_left_out", "no_fitting_table", "no_fitting_table"]
    assert "input 1: table 1 (1 row) is left out" in table.findings[0].message


def test_many_documents_outweigh_one_long_table():
    log = [["Host", "Status"], *([f"h{n}", "up"] for n in range(30))]
    lists = [page([*TEA, ["Salt", str(n), "0.10"]]) for n in range(4)]
    assert names(combine([page(log), *lists]))[2:] == TEA[0]


def test_a_new_column_is_a_note_and_a_replaced_one_a_doubt():
    wider = [[*row, extra] for row, extra in zip(OATS, ["Origin", "Peru", "Mali"], strict=True)]
    table = combine([page(TEA), page(wider)])
    assert (column(table, "Origin"), kinds(table)) == ([None, None, "Peru", "Mali"], [])
    table = combine([page(TEA), page(headed(OATS, "Item", "Qty", "Weight"))])
    assert (kinds(table), table.proposals) == (["column_missing"] * 2, [])


def test_a_resemblance_is_only_proposed():
    inputs = [page(TEA), page(headed(OATS, "Item", "Menge", "Price"))]
    table = combine(inputs)
    assert [proposal[:2] for proposal in table.proposals] == [("Menge", "Qty")]
    assert rows(table, "Qty", "Menge") == [("2", ""), ("4", ""), ("", "7"), ("", "1")]
    assert marked(table, "column_proposed") == [2, 3]
    accepted = combine(inputs, accept=True)
    assert (column(accepted, "Qty"), kinds(accepted)) == ([2, 4, 7, 1], [])


@pytest.mark.parametrize(
    ("one", "other", "is_proposed"),
    [
        ("Amount", "Amt", True),
        ("Shipping", "Shiping", True),
        ("Price", "Unit price", True),
        ("Net sales", "Net revenue", True),
        ("Sales 2025", "Sales 2026", False),
        ("Min price", "Max price", False),
        ("Net amount", "Gross amount", False),
        ("Imports", "Exports", False),
        ("Male", "Female", False),
        ("Count", "Country", False),
        ("Price", "Total price", False),
    ],
)
def test_what_is_proposed(one, other, is_proposed):
    inputs = [page(headed(TEA, "Item", "Box", one)), page(headed(OATS, "Item", "Box", other))]
    assert bool(combine(inputs).proposals) == is_proposed


def test_values_bear_a_proposal_out_or_rule_it_out():
    def shops(heading, start):
        return page(
            [[heading, "Staff", "Area"], *([t, start, "8.5"] for t in ("Oslo", "Rome", "Bern"))]
        )

    assert [it[:2] for it in combine([shops("Branch", "4"), shops("Site", "9")]).proposals] == [
        ("Site", "Branch")
    ]
    words = [["Item", "Quantity", "Price"], ["Oats", "a few", "2.10"], ["Rye", "many", "0.95"]]
    assert combine([page(TEA), page(words)]).proposals == []


def test_a_table_without_a_header_is_proposed_by_place():
    table = combine([table_of(TEA), table_of(OATS[1:], header_rows=0)], accept=True)
    assert column(table, "Qty") == [2, 4, 7, 1]


def test_titles_and_sections_are_given_where_they_differ():
    same = combine([table_of(TEA, caption="Stock"), table_of(OATS, caption="Stock (continued)")])
    assert names(same) == ["source", "page", *TEA[0]]
    grouped = [TEA[0], ["<b>Drinks</b>"], *TEA[1:], ["<b>Grains</b>"], *OATS[1:]]
    may = page("<h2>May</h2>", grouped).replace(b"<td><b>", b"<td colspan=3><b>")
    table = combine([may, table_of(TEA, caption="June")])
    assert rows(table, "title", "section", "Item")[1:5] == [
        ("May", "Drinks", "Milk"),
        ("May", "Grains", "Oats"),
        ("May", "Grains", "Rye"),
        ("June", "", "Tea"),
    ]


def test_totals_are_left_out_unless_roles_are_asked_for():
    inputs = [page([*TEA, ["Total", "6", "4.75"]]), page(OATS)]
    assert column(combine(inputs), "Item") == ["Tea", "Milk", "Oats", "Rye"]
    for schema in (None, ["Item"]):
        table = combine(inputs, role_column=True, schema=schema)
        assert column(table, "role")[1:4] == ["data", "total", "data"]


def test_a_scale_that_one_table_leaves_unsaid_is_a_doubt():
    inputs = [page(headed(TEA, "Item", "Qty", "Price (thousands)")), page(OATS)]
    table = combine(inputs)
    assert (column(table, "Price")[1:3], kinds(table)) == (
        [1250, Decimal("2.1")],
        ["scales_differ"],
    )
    assert marked(table, "scales_differ") == [2, 3]


@pytest.mark.parametrize("options", [{"types": {"Weight": "text"}}, {"fields": 3}])
def test_a_mistaken_option_is_refused(options):
    with pytest.raises(OptionError):
        combine([page(TEA), page(OATS)], **options)
    with pytest.raises(SourceError, match="a source is"):
        combine(None)


def test_scales_are_multiplied_out_only_where_they_differ():
    def revenue(scale, *figures):
        return page([["Unit", f"Revenue (€ {scale})"], *zip("AB", figures, strict=True)])

    thousands, millions = revenue("thousands", "1,250", "980"), revenue("millions", "1.5", "0.25")
    table = combine([thousands, millions])
    assert column(table, "Revenue") == [1_250_000, 980_000, 1_500_000, 250_000]
    assert (table.columns[-1].unit, kinds(table)) == ("€", [])
    same = combine([thousands, revenue("thousands", "7", "9")])
    assert (same.records()[-1]["Revenue (€ thousands)"], same.columns[-1].unit) == (
        9,
        "€ thousands",
    )


def test_a_clash_of_units_keeps_each_rows_own():
    kilos, pounds = (
        headed(TEA, "Item", "Qty", "Weight (kg)"),
        headed(OATS, "Item", "Qty", "Weight (lb)"),
    )
    table = combine([page(kilos), page(pounds)])
    assert rows(table, "Weight", "Weight (unit)")[1:3] == [("1.25", "kg"), ("2.10", "lb")]
    assert (marked(table, "unit_clash"), table.row_units) == ([2, 3], [None, None, "lb", "lb"])


def test_a_clash_of_types_loses_no_text():
    words = [TEA[0], ["Salt", "3", "on request"], ["Figs", "5", "ask us"]]
    table = combine([page(TEA), page(OATS), page(words)])
    assert column(table, "Price")[3:] == [Decimal("0.95"), "on request", "ask us"]
    assert marked(table, "type_clash") == [4, 5]


def test_numbers_among_codes_are_codes_and_days_among_moments_are_moments():
    one = [["Part", "Seen"], ["007", "2026-03-25"], ["A12", "2026-03-26"]]
    other = [["Part", "Seen"], *([str(n), "2026-03-27 08:30"] for n in (415, 93, 160))]
    table = combine([page(one), page(other)])
    assert column(table, "Part") == ["007", "A12", "415", "93", "160"]
    assert (column(table, "Seen")[0], kinds(table)) == (datetime(2026, 3, 25), [])


def test_a_moment_without_a_zone_is_not_put_into_one():
    zoned = [["Item", "Seen"], *([it, "2026-03-27T08:30:00+02:00"] for it in ("Tea", "Rye"))]
    table = combine([page(zoned), page([["Item", "Seen"], ["Oats", "2026-03-28 09:00"]])])
    assert (column(table, "Seen")[2], marked(table, "type_clash")) == ("2026-03-28 09:00", [2])


def test_a_copy_is_left_out_and_the_same_rows_are_kept_in_doubt():
    table = combine([page(TEA), page(OATS), page(TEA), page("<h1>Again</h1>", OATS)])
    assert rows(table, "source")[::2] == [("input 1",), ("input 2",), ("input 4",)]
    assert kinds(table) == ["repeated_document"] * 2
    assert marked(table, "repeated_document") == [4, 5]


def test_doubts_stay_with_their_rows():
    slip = [
        ["Price", "Qty", "Item"],
        *([f"{n}.50", "2", "Oats"] for n in range(9)),
        ["1.O5", "3", "Rye"],
    ]
    table = combine([page(TEA), page(slip)], doubt_column=True)
    (doubt,) = table.findings
    assert doubt.message.startswith("input 2: table 1: ")
    assert [table.cell_at(*cell).text for cell in doubt.cells] == ["1.O5"]
    assert column(table, "doubts") == [None] * 11 + [doubt.message]
    with pytest.warns(gridwright.ReviewWarning, match="1.O5"):
        table.to_csv()


def test_each_member_of_an_archive_is_a_document():
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("a.html", page(TEA))
        archive.writestr("b.html", page([row[:2] for row in OATS]))
    table = combine("all.zip", schema=TEA[0])
    assert rows(table, "source")[1:3] == [("all.zip/a.html",), ("all.zip/b.html",)]


def test_a_scale_that_is_only_assumed_is_a_doubt_once_it_is_multiplied_out():
    header = ["Line", "2025", "2026"]
    first = [header, ["Sales", "$1,200", "$1,300"], ["Costs", "$700", "$900"]]
    second = [header, ["Cash", "$410", "$520"], ["Debt", "$2,100", "$1,800"]]
    report = page("<p>The following tables are in thousands:</p>", first, second)
    assert kinds(combine(report)) == []
    table = combine([report, page([header, ["Fees", "$15", "$17"]])])
    assert (column(table, "2026")[2:], marked(table, "assumed_scale")) == (
        [520_000, 1_800_000, 17],
        [2, 3],
    )


def test_a_document_that_cannot_be_read_fails_alone():
    Path("a.html").write_bytes(page(TEA))
    Path("b.pdf").write_bytes(b"%PDF-1.7 cut short")
    table = combine(".")
    assert (column(table, "Item"), kinds(table)) == (["Tea", "Milk"], ["unread_document"])
    with pytest.raises(NoTableError, match=r"b\.pdf"):
        combine("b.pdf")
    with pytest.raises(SourceError, match=r"c\.pdf"):
        combine(["a.html", "c.pdf"])


def test_options_apply_to_each_table_or_to_the_result():
    inputs = [page([["Note", "By"], ["Late", "Ada"]], TEA), page(OATS)]
    table = combine(inputs, types={"Qty": "text"}, keep=["Qty", "source"], max_rows=3)
    assert table.records()[1:] == [
        {"Qty": "4", "source": "input 1"},
        {"Qty": "7", "source": "input 2"},
    ]
    years = [table_of([["Line", year], ["Sales", "12"]]) for year in ("2025", "2026")]
    assert rows(combine(years, long=True), "column", "value") == [("2025", "12"), ("2026", "12")]


def test_an_input_is_never_written_over_and_an_earlier_result_never_read():
    Path("a.html").write_bytes(page(TEA))
    Path("b.html").write_bytes(page(OATS))
    for _ in range(2):
        gridwright.write(table := combine("."), "all.xlsx")
        assert (len(table.rows()), kinds(table)) == (4, [])
    with pytest.raises(WriteError, match="is being read"):
        gridwright.write(table, "b.html")
    with pytest.raises(WriteError, match="is being read"):
        gridwright.write(table.with_options(max_rows=1), "b.html")
    assert Path("b.html").read_bytes() == page(OATS)


@pytest.mark.parametrize("format", FORMATS)
def test_every_writer_takes_the_result_whole_or_in_batches(format, monkeypatch):
    def lines(price, *more):
        return page([["Item", "Price", "Sold", "On"], [f"T{price}", price, *more]])

    inputs = [lines("1", "yes", ""), lines("-20.125", "no", "2026-03-25"), lines("300.5", "", "")]
    table = combine(inputs, types={"Sold": "boolean"})

    def written(folder):
        Path(folder).mkdir()
        (path,) = gridwright.write(table, f"{folder}/all{FORMATS[format].suffixes[0]}", format)
        if format in ("parquet", "arrow"):
            data = (
                pyarrow.parquet.read_table(path)
                if format == "parquet"
                else pyarrow.ipc.open_file(path).read_all()
            )
            return repr((data.schema, data.to_pylist()))
        if format == "sqlite":
            with closing(sqlite3.connect(path)) as database:
                return "\n".join(database.iterdump())
        return gridwright.read(path)[0].to_csv() if format == "xlsx" else path.read_text("utf-8")

    whole = written("whole")
    monkeypatch.setattr("gridwright.interpret.records.flat._BATCH", 1)
    assert "-20.125" in whole
    assert written("batches") == whole


def test_the_result_is_a_table_like_any_other():
    table = combine([page(TEA), page(OATS)])
    assert table.to_pandas()["Qty"].sum() == table.to_polars()["Qty"].sum() == 14
    assert pickle.loads(pickle.dumps(table)).records() == table.records()
    assert table.with_options(keep="Item").rows() == [["Tea"], ["Milk"], ["Oats"], ["Rye"]]
    assert names(combine([table, table]))[:4] == ["source_2", "page_2", "source", "page"]

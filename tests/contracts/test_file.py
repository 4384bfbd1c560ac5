"""The contract as a file, and `extract --contract`."""

import json
from datetime import date

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import gridwright
from gridwright.cli import main
from gridwright.contracts import Contract, ContractColumn, ContractError
from gridwright.contracts.file import from_toml, to_toml
from gridwright.contracts.labels import key_of
from gridwright.errors import DriftError
from tests.contracts.judge import Baseline

PAGE = """<table><tr><th rowspan="2">Item<th colspan="2">2025<tr><th>Planned<th>Actual
<tr><td>Tin<td>1,200<td>$3.50<tr><td>Zinc<td>900<td>$4.25</table>"""
TOML = to_toml(Baseline(PAGE).contract)


def test_the_first_contract():
    contract = from_toml(TOML)
    assert [(c.key, c.name, c.type, c.unit, c.spans) for c in contract.columns] == [
        ("item", "Item", "text", "", ((2, 1),)),
        ("2025.planned", "2025 / Planned", "integer", "", ((1, 2), (1, 1))),
        ("2025.actual", "2025 / Actual", "decimal", "$", ((1, 2), (1, 1))),
    ]
    assert (contract.header_depth, contract.row_key) == (2, ("item",))


@pytest.mark.parametrize(
    ("path", "key"),
    [(("Net sales*", "% change"), "net_sales.pct_change"), (("मात्रा",), "मात्रा"), (("—",), "")],
)
def test_keys(path, key):
    assert key_of(path) == key


def test_the_fingerprint_follows_the_schema_and_not_the_data():
    def of(page):
        return Baseline(page).contract.fingerprint

    assert of(PAGE) == of(PAGE.replace("900", "950").replace("Actual", "ACTUAL"))
    assert len({of(PAGE.replace(*edit)) for edit in [("", ""), ("$", "€"), ("2025", "2026")]}) == 3


@given(st.text(), st.lists(st.text()))
def test_any_text_survives_the_file(text, path):
    contract = Contract((ContractColumn("k", text or "n", tuple(path)),), caption=text)
    assert from_toml(to_toml(contract)) == contract


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "upgrade gridwright"),
        ("[table]", "[table", "is TOML"),
        ("aliases = []", "alias = []", "did you mean 'aliases'"),
        ("aliases = []", 'aliases = "x"', "square brackets"),
        ('"integer"', '"int"', "one of text, integer"),
        ('row_key = ["item"]', 'row_key = ["name"]', "key of no column"),
        ('key = "2025.actual"', 'key = "item"', "2 columns have the key"),
        ("aliases = []", 'aliases = ["Item"]', "already means item"),
        ('# column_added = "accept"', 'column_added = "stop"', "one of accept, quarantine"),
        ("# column_added", "column_add", "did you mean 'column_added'"),
    ],
)
def test_a_slip_in_editing_is_named(old, new, message):
    with pytest.raises(ContractError, match=message):
        from_toml(TOML.replace(old, new))


@pytest.fixture
def contract(tmp_path):
    path = tmp_path / "contract.toml"
    path.write_text(TOML.replace('name = "Item"', 'name = "Metal"'), "utf-8-sig")
    return path


def test_a_contract_applies_to_another_format(contract):
    records = [{"2025": {"Actual": "$9", "Planned": 5}, "Item": "Lead", "Extra": 1}]
    (table,) = gridwright.read(json.dumps(records).encode(), contract=contract)
    assert table.records() == [{"Metal": "Lead", "2025 / Planned": 5, "2025 / Actual": 9}]
    assert "column_added" in [finding.kind for finding in table.findings]


def test_a_broken_contract_emits_nothing(contract, tmp_path):
    source = tmp_path / "page.html"
    source.write_text(PAGE.replace("1,200", "1.200"), "utf-8")
    with pytest.raises(DriftError, match="format_changed"):
        gridwright.read(source, contract=contract)
    result = CliRunner().invoke(main, ["extract", str(source), "--contract", str(contract)])
    assert (result.exit_code, result.stdout) == (3, "")


@pytest.mark.parametrize("options", [{"max_rows": 1}, {"keep": ["Day", "Code"]}, {"long": True}])
def test_a_table_keeps_its_contracts_types_under_other_options(options, tmp_path):
    page = "<table><tr><th>Day<th>Code<tr><td>{}/04/2025<td>{}<tr><td>03/04/2025<td>12</table>"
    path = tmp_path / "contract.toml"
    path.write_text(to_toml(Baseline(page.format("25", "1A")).contract), "utf-8")
    later = page.format("02", "11").encode()
    (table,) = gridwright.read(later, contract=path)
    (expected,) = gridwright.read(later, contract=path, **options)
    assert table.records()[0] == {"Day": date(2025, 4, 2), "Code": "11"}
    assert table.with_options(**options).records() == expected.records()

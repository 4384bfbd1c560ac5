import json

import pytest
from click.testing import CliRunner

from gridwright.cli import main

PAGE = """<p>Invoice no. 4471<br>Terms: \x1b[2JNet 30<table><tr><th>Item<th>Qty<th>Amount
<tr><td>Figs<td>2<td>6.00<tr><td>Tea<td>1<td>4.50</table><p>Total: {}"""


@pytest.fixture
def run(tmp_path):
    def invoke(command, total, *flags):
        (tmp_path / "a.html").write_text(PAGE.format(total), encoding="utf-8")
        return CliRunner().invoke(main, [command, str(tmp_path / "a.html"), *flags])

    return invoke


def test_fields_are_shown_with_their_names(run):
    result = run("fields", "10.50")
    first, _, last = result.stdout.splitlines()
    assert (first, last) == ("Invoice no.: 4471  [invoice_number]", "Total: 10.50  [total]")
    assert (result.exit_code, result.stderr, "\x1b" in result.stdout) == (0, "", False)


def test_json_has_typed_values(run):
    total = json.loads(run("fields", "$10.50", "--json").stdout)[-1]
    assert (total["name"], total["text"], total["value"]) == ("total", "$10.50", 10.5)


def test_a_total_that_the_items_miss_is_told(run):
    for result in run("fields", "12.50", "--strict"), run("check", "12.50"):
        assert result.exit_code == 3
        assert "the items add up to 10.50, but the document states Total 12.50" in result.output


def test_list_shows_kinds_and_chooses_by_them(run):
    assert "line_items, 2 rows" in run("list", "10.50").stdout
    result = run("list", "10.50", "--kind", "cash_flow")
    assert (result.exit_code, "fits --kind" in result.stderr) == (1, True)

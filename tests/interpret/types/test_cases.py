"""Columns that other tools get wrong, read from markup."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from tests.support import read_html

LINES = Path(__file__).with_name("values.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line, parse_float=Decimal) for line in LINES]


@pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")
@pytest.mark.parametrize("beside_labels", [False, True])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_column(case, beside_labels):
    def row(tag, label, cell):
        return f"<tr>{f'<{tag}>{label}' * beside_labels}<{tag}>{cell}"

    body = "".join(row("td", *pair) for pair in zip("abc", case["cells"], strict=True))
    [table] = read_html(f"<meta charset=utf-8><table>{row('th', 'Key', case['header'])}{body}")
    values = [record[case["header"]] for record in table.records()]
    assert [v.isoformat() if hasattr(v, "isoformat") else v for v in values] == case["values"]
    assert table.needs_review == (case["name"] == "date-ambiguous")

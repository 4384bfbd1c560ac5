import json

import pytest
from click.testing import CliRunner

from gridwright.cli import main

PAGE = """<table><caption>Costs</caption><tr><th>Item<th>Cost
<tr><td>Rent<td>1,250<tr><td>Food<td>431<tr><td>Total<td>{}</table>"""


@pytest.fixture
def check(tmp_path):
    def run(page, *flags):
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        return CliRunner().invoke(main, ["check", str(tmp_path / "page.html"), *flags])

    return run


def test_it_reports_what_was_verified(check):
    result = check(PAGE.format("1,681"))
    assert result.exit_code == 0
    assert (
        result.stdout == 'table 1 "Costs": ok; 1 total adds up\n1 table: 1 verified, 0 to review\n'
    )


def test_a_failure_exits_with_3(check):
    result = check(PAGE.format("1,981"))
    assert result.exit_code == 3
    assert "found 1,981, but the sum of 2 rows above is 1,681 [R4C2, R2C2, R3C2]" in result.stdout


def test_notes_are_listed_on_request(check):
    short = "<table><tr><th>a<th>b<tr><td>c<td>d<tr><td>e"
    assert ("padded" in check(short).stdout, "padded" in check(short, "-v").stdout) == (False, True)


def test_json(check):
    result = check(PAGE.format("1,981"), "--json")
    report = json.loads(result.stdout)
    (finding,) = report["tables"][0]["findings"]
    assert (result.exit_code, report["needs_review"]) == (3, True)
    assert (finding["kind"], finding["cells"]) == ("column_total", [[3, 1], [1, 1], [2, 1]])


def test_rules_from_a_file(check, tmp_path):
    rules = tmp_path / "rules.py"
    rules.write_text("def check_size(table):\n    return len(table.rows()) > 5\n", encoding="utf-8")
    result = check(PAGE.format("1,681"), "--rules", str(rules))
    assert result.exit_code == 3
    assert "check_size: the table does not pass" in result.stdout


@pytest.mark.parametrize("code", ["", "def check_size(table:"])
def test_a_file_without_rules_is_a_usage_error(check, tmp_path, code):
    (tmp_path / "rules.py").write_text(code, encoding="utf-8")
    assert check(PAGE.format("1,681"), "--rules", str(tmp_path / "rules.py")).exit_code == 2


def test_no_table_exits_with_1(check):
    result = check("<p>Nothing here</p>")
    assert (result.exit_code, result.stdout) == (1, "")


def test_a_documents_text_cannot_steer_the_terminal(check):
    assert "\x1b" not in check(PAGE.format("1,981").replace("Cost", "\x1b[2JCost")).stdout

import json
import os
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner

from gridwright.cli import main
from gridwright.cli.shared.flags import reading_keywords
from gridwright.errors import DriftError
from gridwright.options import NAMES
from tests.cli.running import run
from tests.writers.grids import SALES


@click.command()
@reading_keywords()
def echo(keywords):
    click.echo(json.dumps(keywords))


def keywords_of(*arguments, **settings):
    return json.loads(CliRunner().invoke(echo, arguments, **settings).stdout)


def test_every_option_has_a_flag():
    assert NAMES - {param.name for param in echo.params} == {
        "rules",
        "progress",
        "with_text",
        "with_fields",
    }
    assert {param.name for param in echo.params} <= NAMES


@pytest.mark.parametrize(
    ("arguments", "keywords"),
    [
        ([], {}),
        (["--no-tidy", "--long"], {"tidy": False, "long": True}),
        (["--keep", 'a, "May 1, 2026"', "--keep", "3"], {"keep": ["a", "May 1, 2026", "3"]}),
        (["--type", "a=b=date"], {"types": {"a=b": "date"}}),
        (["--type", "text"], {"types": "text"}),
        (["-H", "Accept: a: b"], {"headers": {"Accept": "a: b"}}),
        (["--limit", "grid-slots=1e9"], {"limits": {"grid_slots": 10**9}}),
        (["--area", "1,2, 3.5,4"], {"area": [1, 2, 3.5, 4]}),
        (["--visibility", "ALL", "--header-rows", "0"], {"visibility": "all", "header_rows": 0}),
        (["--table-model", "download"], {"table_model": True}),
    ],
)
def test_flags_become_keywords(arguments, keywords):
    assert keywords_of(*arguments) == keywords


def test_the_password_can_stay_out_of_the_history():
    assert keywords_of(env={"GRIDWRIGHT_PASSWORD": "open"}) == {"password": "open"}


@pytest.mark.parametrize(
    "flag",
    ["--area=a", "--area=1,2", "--limit=x", "--limit=x=1", "-Hx", "--type=date", "-t0", "--to=x"],
)
def test_a_bad_value_is_one_line_and_exit_2(flag):
    result = run("extract", "-", flag, input="<table><td>a")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)


def test_drift_exits_3(monkeypatch):
    def drifted(*arguments):
        raise DriftError("a column is missing")

    monkeypatch.setattr("gridwright.cli.shared.results.read_source", drifted)
    result = run("extract", "page.html")
    assert (result.exit_code, result.stderr) == (3, "error: a column is missing\n")


def test_a_document_without_a_command():
    assert "gridwright extract SOURCE" in run(__file__).stderr


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_every_command_has_help(name):
    assert run(name, "--help").stdout.startswith(f"Usage: gridwright {name}")


def test_arguments_are_not_expanded_on_windows(monkeypatch, capsys):
    monkeypatch.setenv("SHOP_KEY", "secret")
    monkeypatch.setattr("sys.argv", ["gridwright", "${SHOP_KEY}"])
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    with pytest.raises(SystemExit):
        main()
    assert "${SHOP_KEY}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["extract", "a.pdf", "b.pdf"], "`batch` reads many"),
        (["extract", "."], "`gridwright batch` or `combine` reads"),
        (["extract", "a.pdf", "--format", "json"], "Did you mean '--to'"),
        (["check", "a.pdf", "--to", "json"], "Did you mean '--json'"),
        (["extrct"], "the commands are list, extract"),
    ],
)
def test_a_first_guess_is_shown_the_right_way(arguments, advice):
    assert advice in run(*arguments).stderr


def test_batch_takes_the_settings_of_its_files(tmp_path):
    (page := tmp_path / "page.html").write_bytes(SALES.encode())
    run("batch", page, "-o", tmp_path / "out", "--to", "chunks", "--chunk-size", 1, "--workers", 1)
    (chunks,) = (tmp_path / "out").rglob("*.chunks.jsonl")
    assert len(chunks.read_bytes().splitlines()) == 3

"""The life of a watch on a file."""

import json
import random
import shlex
import warnings

import pytest

import gridwright
from gridwright.errors import DriftError, NoTableError, ReviewWarning
from gridwright.watch import Change, WatchError
from gridwright.writers.registry import FORMATS
from tests.contracts import samples
from tests.watch.pages import ERROR_PAGE, NAMES, RENAMED, ROWS, page, records, risen

OTHER_TABLE = "<table><tr><th>Office<th>Phone<tr><td>North<td>555-0100</table>"


def statuses(watched):
    return [snapshot.status for snapshot in watched.watches.history("w")][::-1]


def test_statuses_and_exit_codes(watched):
    watched.add(page())
    outcomes = []
    for text in (page(), page(risen(5)), ERROR_PAGE, ERROR_PAGE, "", None):
        watched.page.unlink() if text is None else watched.page.write_text(text, "utf-8")
        result = watched.command("run", "--json")
        outcomes.append((json.loads(result.stdout)["status"], result.exit_code))
    assert outcomes == [("unchanged", 0), ("accepted", 0), *[("quarantined", 3)] * 3, ("failed", 1)]
    assert watched.records() == records(risen(5))


def test_one_failing_watch_does_not_stop_the_others(watched, tmp_path):
    watched.add(page())
    gone = tmp_path / "gone.csv"
    gone.write_text("Name,Count\nTin,7\nZinc,9\n", "utf-8")
    watched.watches.add("a", gone)
    gone.unlink()
    lines = watched.json("run")
    assert [(line["name"], line["status"]) for line in lines] == [
        ("a", "failed"),
        ("w", "unchanged"),
    ]


def test_changed_says_whether_the_records_are_new(watched):
    watched.add(page())
    assert [watched.run(text).changed for text in (page() + "<p>Ad", page(risen(1)))] == [
        False,
        True,
    ]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_100_rounds_of_ordinary_movement(watched, seed):
    table, rng = samples.sample(seed), random.Random(seed)
    watched.add(table.page())
    for _ in range(100):
        table = samples.moved(table, rng)
        snapshot = watched.run(table.page())
        assert (snapshot.status, snapshot.rows) == ("accepted", len(table.rows)), snapshot.events


def test_the_largest_table_is_watched_unless_one_is_picked(watched):
    assert watched.add(OTHER_TABLE + page()).table == 2
    watched.watches.remove("w")
    watched.add(OTHER_TABLE + page(), tables=1)
    assert (watched.run(page() + OTHER_TABLE).table, len(watched.records())) == (2, 1)


def test_a_failed_add_leaves_no_store(watched):
    with pytest.raises(NoTableError):
        watched.add(ERROR_PAGE)
    assert not watched.store.exists()


def test_a_name_is_taken_once(watched):
    watched.add(page())
    with pytest.raises(WatchError, match="already"):
        watched.add(page(risen(1)))
    assert "did you mean 'w'" in watched.command("run", "ww").stderr


def test_a_relative_path_is_watched_from_anywhere(watched, monkeypatch, tmp_path):
    watched.page.write_text(page(), "utf-8")
    monkeypatch.chdir(tmp_path)
    watched.command("add", "w", "page.html")
    monkeypatch.chdir(tmp_path.parent)
    assert watched.watches.run("w").status == "unchanged"


@pytest.mark.parametrize("name", FORMATS)
def test_export_in_every_format(watched, tmp_path, name):
    watched.add(page())
    folder = tmp_path / "out"
    assert watched.command("export", "w", "--to", name, "-o", f"{folder}/").exit_code == 0
    assert all(path.stat().st_size for path in folder.iterdir())
    assert any(folder.iterdir())


def test_rows_keep_their_sections(watched):
    def statement(*sections):
        rows = "".join(
            f'<tr><th colspan="2">{name}<tr><td>Goods<td>{goods}<tr><td>Services<td>{services}'
            for name, goods, services in sections
        )
        return f"<table><thead><tr><th>Line<th>Amount</thead>{rows}</table>"

    sales, costs = ("Sales", 9100, 4300), ("Costs", 70, 25)
    watched.add(statement(sales, costs))
    assert watched.run(statement(costs, sales)).status == "accepted"
    assert watched.watches.diff("w").changed == []
    assert watched.watches.export("w").row_paths[:2] == [("Costs", "Goods"), ("Costs", "Services")]


def test_export_by_keys(watched):
    watched.add(page())
    result = watched.command("export", "w", "--keys", "--to", "csv")
    assert result.stdout.splitlines()[:2] == ["item,planned,actual", "Copper,26511,98347"]


def test_a_workbook_is_watched_like_a_page(watched, tmp_path):
    book = tmp_path / "book.xlsx"
    gridwright.write(gridwright.read(page().encode()), book)
    watched.watches.add("w", book)
    gridwright.write(gridwright.read(page([(a, c, b) for a, b, c in ROWS]).encode()), book)
    assert [event.type for event in watched.watches.run("w").events] == ["values_swapped"]
    assert watched.records() == records()


def test_a_new_column_is_exported_only_after_accept(watched):
    watched.add(page())
    rows, names = [(*row, "East") for row in ROWS], (*NAMES, "Site")
    assert watched.run(page(rows, names)).status == "accepted"
    assert watched.records() == records()
    watched.command("accept", "w")
    assert watched.records() == records(rows, names)
    assert "nothing to review" in watched.command("accept", "w").stderr


def test_accept_replays_the_held_snapshots_offline(watched):
    watched.add(page())
    for text in (page(risen(1), RENAMED), ERROR_PAGE, page(risen(2), RENAMED)):
        watched.run(text)
    watched.page.unlink()
    assert watched.command("accept", "w").exit_code == 0
    assert statuses(watched) == ["accepted", "accepted", "quarantined", "accepted"]
    assert watched.records() == records(risen(2), RENAMED)
    assert watched.watches.list()[0].held == 0
    assert watched.run(page(risen(3), RENAMED)).status == "accepted"


def test_accepting_an_earlier_snapshot_judges_the_later_ones(watched):
    watched.add(page())
    first = watched.run(page(risen(1), RENAMED))
    watched.run(page(risen(2), RENAMED))
    watched.run(page([(a, c, b) for a, b, c in ROWS], RENAMED))
    replayed = watched.watches.accept("w", first.id)
    assert [snapshot.status for snapshot in replayed] == ["accepted", "accepted", "quarantined"]
    assert watched.records() == records(risen(2), RENAMED)


def test_an_alias_keeps_the_name(watched):
    watched.add(page())
    watched.run(page(risen(1), RENAMED))
    assert (
        "no column of the snapshot"
        in watched.command("accept", "w", "--alias", "actual=Outcome").stderr
    )
    watched.command("accept", "w", "--alias", "actual=Outturn")
    assert watched.records() == records(risen(1))
    assert "an alias of actual" in watched.command("explain", "w", "Tin", "actual").stdout


def test_accepted_values_become_the_reference(watched):
    watched.add(page())
    thousands = [(item, planned // 1000, actual // 1000) for item, planned, actual in ROWS]
    watched.run(page(thousands))
    watched.watches.accept("w")
    assert [watched.run(page(rows)).status for rows in (thousands, ROWS)] == [
        "unchanged",
        "quarantined",
    ]


def test_a_missing_table_cannot_be_accepted_but_another_can_be_named(watched):
    watched.add(page())
    watched.run(OTHER_TABLE)
    with pytest.raises(WatchError, match="does not have the table"):
        watched.watches.accept("w")
    watched.watches.accept("w", table=1)
    assert watched.records() == [{"Office": "North", "Phone": "555-0100"}]


def test_reject_keeps_the_contract_and_the_same_page_is_held_again(watched):
    watched.add(page())
    watched.run(page(names=RENAMED))
    watched.command("reject", "w")
    assert (watched.json("list")[0]["held"], watched.records()) == (0, records())
    watched.run(page(names=RENAMED))
    assert statuses(watched) == ["accepted", "rejected", "quarantined"]


def test_good_data_that_comes_later_is_not_replaced_by_a_held_snapshot(watched):
    watched.add(page())
    held = watched.run(page(names=RENAMED))
    watched.run(page(risen(1)))
    with pytest.raises(WatchError, match="not held"):
        watched.watches.accept("w", held.id)
    with pytest.raises(WatchError, match="emits nothing"):
        watched.watches.export("w", held.id)


def test_review_marks_the_changes_on_both_sides(watched):
    watched.add(page())
    watched.run(page(risen(1), RENAMED))
    review = watched.watches.review("w")
    assert review.marks == review.good_marks == {(0, 2): ["header_label_changed"]}
    assert [table.cell_at(0, 2).text for table in (review.good_table, review.table)] == [
        "Actual",
        "Outturn",
    ]
    assert "'Actual' has become 'Outturn'" in watched.command("review", "w").stdout
    assert watched.json("review", "w")[0]["paths"][2] == ["Outturn"]


def test_review_of_a_page_without_the_table(watched):
    watched.add(page())
    watched.run(ERROR_PAGE)
    assert "(no table)" in watched.command("review", "w").stdout


def test_a_quarantined_snapshot_keeps_its_cells_and_paths(watched, tmp_path):
    watched.add(page())
    watched.run(page(names=RENAMED))
    watched.command("stored", "w", "cells", "-o", tmp_path / "held.json")
    assert gridwright.read(tmp_path / "held.json")[0].records() == records(names=RENAMED)
    assert json.loads(watched.watches.stored("w", "paths"))[2] == ["Outturn"]
    assert watched.watches.stored("w", "markup").startswith(b"<table><caption>")
    assert watched.watches.stored("w", "body") == watched.page.read_bytes()


def test_diff_is_by_key(watched):
    watched.add(page())
    watched.run(page([("Iron", 50000, 60000), ROWS[2], ROWS[1], ("Copper", 26511, 99000)]))
    diff = watched.watches.diff("w")
    assert (diff.added, diff.removed) == (records([("Iron", 50000, 60000)]), records(ROWS[3:]))
    assert diff.changed == [Change(("Copper",), "Actual", 98347, 99000)]
    assert "~ Copper, Actual: 98347 -> 99000" in watched.command("diff", "w").stdout
    assert watched.json("diff", "w", 1, 2)[0]["changed"][0]["new"] == 99000


def test_explain_finds_the_source_cell_after_a_reorder(watched):
    watched.add(page())
    watched.run(page([row[::-1] for row in ROWS], NAMES[::-1]))
    (found,) = watched.json("explain", "w", "Zinc", "Actual")
    assert (found["value"], found["cell"]["row"], found["cell"]["col"]) == (78253, 2, 0)
    assert watched.watches.explain("w", 2, "actual").value == 78253
    assert "no row 'Gold'" in watched.command("explain", "w", "Gold", "actual").stderr


def edit_contract(watched, path, *edits):
    text = watched.command("contract", "w").stdout
    for old, new in edits:
        text = text.replace(old, new)
    path.write_text(text, "utf-8")
    return watched.command("contract", "w", "--set", path)


def test_an_edited_contract_renames_and_releases(watched, tmp_path):
    watched.add(page())
    edit_contract(watched, tmp_path / "c.toml", ('name = "Item"', 'name = "Metal"'))
    assert watched.records() == records(names=("Metal", *NAMES[1:]))
    watched.run(page(risen(1), RENAMED))
    edit_contract(
        watched,
        tmp_path / "c.toml",
        ('["Actual"]\naliases = []', '["Actual"]\naliases = ["Outturn"]'),
    )
    assert watched.records() == records(risen(1), ("Metal", *NAMES[1:]))


def test_the_same_page_is_judged_again_under_another_contract(watched, tmp_path):
    watched.add(page())
    edit_contract(watched, tmp_path / "c.toml", ('path = ["Actual"]', 'path = ["Outturn"]'))
    assert (watched.run(page()).status, watched.records()) == ("quarantined", records())


def test_a_watch_can_start_from_a_contract(watched, tmp_path):
    watched.add(page())
    watched.command("contract", "w", "-o", tmp_path / "c.toml")
    watched.watches.remove("w")
    with pytest.raises(DriftError):
        watched.add(page(names=RENAMED), contract=tmp_path / "c.toml")
    watched.add(page([row[::-1] for row in ROWS], NAMES[::-1]), contract=tmp_path / "c.toml")
    assert list(watched.records()[0]) == list(NAMES)


def test_by_option_only_bad_rows_are_held(watched):
    watched.add(page())
    watched.watches.set_contract("w", watched.watches.contract("w")._replace(hold="rows"))
    for by in (1, 2):  # the second time too, although the row is not among the last records
        rows = [*risen(by)[:3], ("Lead", 98597000, 72052)]
        snapshot = watched.run(page(rows))
        assert (snapshot.status, snapshot.rows, snapshot.held_rows) == ("accepted", 3, 1)
    assert watched.command("run").exit_code == 3
    with pytest.warns(ReviewWarning, match="held back"):
        assert watched.records() == records(rows[:3])
    assert watched.run(page(names=RENAMED)).status == "quarantined"
    watched.watches.accept("w", snapshot.id)
    with warnings.catch_warnings(action="error"):
        assert watched.records() == records(rows)


def test_a_documents_text_cannot_reach_the_terminal(watched):
    watched.add(page())
    watched.run(page([("\x1b[2J", 1, 2), *ROWS], ("Item", "Planned", "\x1b[31m")))
    shown = [watched.command(name, "w").stdout for name in ("run", "review", "diff", "history")]
    assert all(shown)
    assert "\x1b" not in "".join(shown)


def test_a_list_that_was_accepted_as_turning_over_keeps_passing(watched):
    def stories(day):
        return page([(f"{day} story {word}", 10 + n, 50 - n) for n, word in enumerate("abcdef")])

    watched.add(stories("Early"))
    assert [event.type for event in watched.run(stories("Later")).events] == ["rows_replaced"]
    watched.watches.accept("w")
    assert watched.run(stories("Latest")).status == "accepted"


def test_a_word_that_was_accepted_in_place_of_a_value_may_come_back(watched):
    more = [("Iron", 31200, 33100), ("Gold", 1500, 1720)]
    watched.add(page(risen(0) + more))
    assert watched.run(page([*risen(0), ("Iron", "Closed", 33100), more[1]])).needs_review
    watched.watches.accept("w")
    assert watched.run(page(risen(1) + more)).status == "accepted"
    assert watched.run(page([*risen(1), more[0], ("Gold", "Closed", 1720)])).status == "accepted"


def test_a_watch_can_hold_single_rows_from_the_start(watched):
    watched.page.write_text(page(), "utf-8")
    watched.command("add", "w", watched.page, "--hold", "rows")
    snapshot = watched.run(page([*risen(1)[:3], ("Lead", 98597)]))
    assert (snapshot.status, snapshot.held_rows) == ("accepted", 1)
    assert json.loads(watched.command("export", "w", "--to", "json").stdout) == records(
        risen(1)[:3]
    )


def test_review_offers_the_alias_that_keeps_a_name(watched):
    watched.add(page())
    watched.run(page(risen(1), ("Item", "Planned", "Owner's count")))
    offered = watched.command("review", "w").stdout.split("`watch accept` with: ")[1]
    result = watched.command("accept", "w", *shlex.split(offered.splitlines()[0]))
    assert (watched.records(), result.stderr) == (records(risen(1)), "")


def test_accept_says_how_the_exports_change(watched):
    watched.add(page())
    watched.run(page(risen(1), RENAMED))
    assert watched.command("accept", "w").stderr.splitlines() == [
        "w: no longer exported: 'Actual'",
        "w: now exported: 'Outturn'",
    ]


def test_export_says_that_a_later_snapshot_is_held(watched):
    watched.add(page())
    assert not watched.command("export", "w").stderr
    watched.run(page(risen(1), RENAMED))
    result = watched.command("export", "w")
    assert (result.exit_code, "these are older records" in result.stderr) == (0, True)


def test_a_csv_export_does_not_follow_the_sources_spelling(watched):
    watched.add(page())
    watched.run(page([(item, f"{planned:,}", actual) for item, planned, actual in ROWS]))
    assert "Copper,26511,98347" in watched.command("export", "w", "--to", "csv").stdout
    assert "26,511" in watched.command("export", "w", "--to", "csv", "--as-displayed").stdout

"""A watch's past as a table, versions loaded under their own dates, and telling of news."""

import json
import shlex
import sys
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from gridwright.errors import DriftError
from gridwright.sources import http
from gridwright.watch import WatchError
from tests.watch.pages import ERROR_PAGE, NAMES, RENAMED, ROWS, page, records, risen
from tests.web.site import Reply


def columns(table, *names):
    return [tuple(map(record.get, names)) for record in table.records()]


def test_every_accepted_snapshot_as_one_table(watched):
    first = watched.add(page())
    for text in page(), ERROR_PAGE, page(risen(0.5)):
        last = watched.run(text)
    assert watched.watches.series("w").records() == [
        {"snapshot": snapshot.id, "taken": datetime.fromisoformat(snapshot.taken), **record}
        for snapshot, rows in ((first, ROWS), (last, risen(Decimal("0.5"))))
        for record in records(rows)
    ]
    lines = watched.command("series", "w", "--keys").stdout.splitlines()
    assert (lines[0], len(lines)) == ("snapshot,taken,item,planned,actual", 9)


@pytest.mark.parametrize(
    ("aliases", "expected"),
    [({}, [(98347, None), (None, 98348)]), ({"actual": "Outturn"}, [(98347, None), (98348, None)])],
)
def test_a_column_is_one_over_time_only_if_it_was_renamed(watched, aliases, expected):
    watched.add(page())
    watched.run(page(risen(1), RENAMED))
    watched.watches.accept("w", aliases=aliases)
    assert columns(watched.watches.series("w"), "Actual", "Outturn")[::4] == expected


def test_a_change_of_unit_is_a_doubt_of_the_series(watched):
    watched.add(page([(item, f"${a}", b) for item, a, b in ROWS]))
    watched.run(page([(item, f"€{a}", b) for item, a, b in ROWS]))
    watched.watches.accept("w")
    assert [finding.kind for finding in watched.watches.series("w").findings] == ["unit_changed"]
    assert "'Planned'" in watched.command("series", "w").stderr


def test_a_feed_of_changed_rows(watched):
    watched.add(page())
    watched.run(page([("Copper", 26512, 98347), *ROWS[1:], ("Gold", 70001, 80002)]))
    watched.run(page([("Copper", 26512, 98347), *ROWS[2:], ("Gold", 70001, 80002)]))

    def feed(*snapshots):
        table = watched.watches.changes("w", *snapshots)
        return columns(table, "snapshot", "change", "changed_columns", "Item", "Planned")

    second = [(2, "changed", "Planned", "Copper", 26512), (2, "added", None, "Gold", 70001)]
    third = [(3, "removed", None, "Zinc", 60545)]
    assert feed() == [(1, "added", None, item, a) for item, a, _ in ROWS] + second + third
    assert (feed(1, 2), feed(2), feed(3)) == (second, third, [])
    printed = watched.command("changes", "w", 2, "--to", "jsonl").stdout
    assert json.loads(printed)["Item"] == "Zinc"
    assert watched.command("changes", "w", 3).stdout.startswith("snapshot,taken,change,")


def test_a_held_row_is_not_removed(watched):
    watched.add(page(), hold="rows")
    assert watched.run(page([("Copper", "oops", 98347), *ROWS[1:]])).held_rows == 1
    assert watched.watches.changes("w", 1).records() == []


def test_past_versions_keep_their_dates_and_never_become_current(watched, tmp_path):
    watched.add(page())
    watched.run(ERROR_PAGE)
    files = {"b-20200301.html": risen(-1), "a-2020-02-01T10-30.html": risen(-2)}
    for name, rows in files.items():
        (tmp_path / name).write_text(page(rows), "utf-8")
    for _ in range(2):
        assert watched.command("load", "w", *(tmp_path / name for name in files)).exit_code == 0
    series = columns(watched.watches.series("w"), "taken", "Planned")[::4]
    dates = [datetime(2020, 2, 1, 10, 30, tzinfo=UTC), datetime(2020, 3, 1, tzinfo=UTC)]
    assert series == [(dates[0], 26509), (dates[1], 26510), (series[2][0], 26511)]
    statuses = [snapshot.status for snapshot in watched.watches.history("w")]
    assert statuses == ["quarantined", "accepted", "loaded", "loaded"]
    assert (watched.records(), watched.watches.list()[0].held) == (records(), 1)
    assert watched.records(snapshot=3) == records(risen(-2))
    with pytest.raises(WatchError, match="not held"):
        watched.watches.accept("w", 3)


def test_a_past_version_is_held_to_the_contract(watched, tmp_path):
    watched.add(page())
    (old := tmp_path / "old.html").write_text(page([row[:2] for row in ROWS], NAMES[:2]), "utf-8")
    assert "no date" in watched.command("load", "w", old).stderr
    assert "not before" in watched.command("load", "w", old, "--taken", "2999-01-01").stderr
    assert watched.command("load", "w", old, "--taken", "2020-01-01").exit_code == 3
    with pytest.raises(DriftError, match="column_removed"):
        watched.watches.load("w", old, "2020-01-01")
    assert len(watched.watches.history("w")) == 1
    watched.watches.load("w", old, "2020-01-01T01:00+01:00", force=True)
    first = columns(watched.watches.series("w"), "taken", "Planned", "Actual")[0]
    assert first == (datetime(2020, 1, 1, tzinfo=UTC), 26511, None)


def test_an_archive_does_not_get_the_watchs_headers(watched, site, other_site, monkeypatch):
    monkeypatch.setenv("KEY", "s3cr3t-key")
    watched.watches.add("w", site.serve("/", page()), headers={"X-Key": "${KEY}"})
    loaded = watched.watches.load("w", other_site.serve("/web/20190504120000/x", page()))
    assert loaded.taken.startswith("2019-05-04T12:00:00")
    assert {request.headers["X-Key"] for request in other_site.requests} == {None}


def test_a_webhook_hears_of_changes_and_once_of_a_quarantine(watched, site):
    watched.add(page())
    url = site.serve("/hook", "ok")
    renamed = [page(risen(by), RENAMED) for by in (1, 1, 2)]
    for text in page(), page() + "<p>", page(risen(1)), *renamed, ERROR_PAGE:
        watched.page.write_text(text, "utf-8")
        watched.command("run", "--webhook", url)
    assert [json.loads(request.body)["text"] for request in site.requests] == [
        "w has changed: 0 rows added, 0 removed, 8 values changed",
        "w is held: 'Actual' has become 'Outturn'",
        "w is held: there is no table",
    ]


def test_a_webhook_that_fails_is_tried_again_and_its_path_not_shown(watched, site, monkeypatch):
    monkeypatch.setattr(http, "FIRST_PAUSE", 0)
    watched.add(page())
    watched.page.write_text(page(risen(1)), "utf-8")
    result = watched.command("run", "--webhook", site.serve("/s3cr3t", Reply(status=503)))
    assert (result.exit_code, len(site.requests), watched.records()) == (1, 3, records(risen(1)))
    assert "HTTP 503" in result.stderr
    assert "s3cr3t" not in result.output


def test_a_command_gets_the_news_on_its_input(watched, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    watched.add(page())
    watched.page.write_text(page(risen(1)), "utf-8")
    script = "import sys; open('news', 'w').write(sys.stdin.read())"
    command = f'{shlex.quote(sys.executable)} -S -c "{script}"'
    assert watched.command("run", "--command", command).exit_code == 0
    news = json.loads((tmp_path / "news").read_bytes())
    assert (news["name"], news["previous"], news["snapshot"]) == ("w", 1, 2)

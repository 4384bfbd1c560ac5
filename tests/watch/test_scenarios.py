"""Each harmful and harmless change to one table, through the commands."""

import json
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("drift.jsonl").read_text("utf-8").splitlines()
CASES = list(map(json.loads, LINES))
OUTCOMES = {"pass": [(0, "accepted")], "stop": [(3, "quarantined")]}
OUTCOMES["either"] = OUTCOMES["pass"] + OUTCOMES["stop"]


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_scenario(case, watched):
    watched.page.write_text(case["before"], "utf-8")
    assert watched.command("add", "w", watched.page).exit_code == 0
    watched.page.write_text(case["after"], "utf-8")

    result = watched.command("run", "w", "--json")

    line = json.loads(result.stdout)
    assert (result.exit_code, line["status"]) in OUTCOMES[case["verdict"]], line
    assert case["event"] in [None, *(event["type"] for event in line["events"])]
    exported = json.loads(watched.command("export", "w", "--to", "json").stdout)
    assert sorted(exported, key=str) == sorted(case["records"], key=str)


@pytest.mark.parametrize(
    ("folder", "status", "events"),
    [
        ("recoded", "quarantined", ["values_recoded"]),
        ("hidden_fraction", "accepted", ["type_widened"]),
        ("sheet_name", "accepted", ["caption_changed"]),
        ("annotated_year", "accepted", []),
    ],
)
def test_an_update_of_a_file(watched, folder, status, events):
    before, after = sorted(Path(__file__).with_name("updates").joinpath(folder).iterdir())
    source = watched.page.with_suffix(before.suffix)
    source.write_bytes(before.read_bytes())
    watched.watches.add("w", source)
    source.write_bytes(after.read_bytes())
    snapshot = watched.watches.run("w")
    assert (snapshot.status, [event.type for event in snapshot.events]) == (status, events)


def test_every_rename_that_is_offered_can_be_accepted(watched):
    for case in (case for case in CASES if case["verdict"] == "stop"):
        watched.add(case["before"])
        watched.run(case["after"])
        if renames := watched.watches.review("w").renames:
            assert watched.watches.accept("w", aliases=renames)[0].status == "accepted"
        watched.watches.remove("w")

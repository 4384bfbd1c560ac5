"""Changes that leave the header and the types as they were, and their ordinary look-alikes."""

import html
import json
import random
from itertools import islice
from urllib.parse import quote

import pytest

from tests.contracts.judge import Baseline
from tests.contracts.pages import page
from tests.contracts.sites import SITES

TOWNS = ["Zürich", "Málaga", "Kraków", "Oslo", "Genève", "Leeds", "Malmö", "Porto"]
SIZES = [421, 578, 803, 709, 203, 812, 357, 231]
FLAGS = ["Yes", "No", "No", "Yes", "Yes", "No", "Yes", "No"]
FLIPPED = [{"Yes": "No", "No": "Yes"}[flag] for flag in FLAGS]


def towns(height=8, **columns):
    columns = {"Town": TOWNS, "Size": SIZES} | columns
    return page(
        **{name: [html.escape(str(x)) for x in own[:height]] for name, own in columns.items()}
    )


def stops(before, after):
    return Baseline(before).stops(after)


def page_of(rows):
    return page(**{name: list(map(html.escape, own)) for name, *own in zip(*rows, strict=True)})


@pytest.mark.parametrize("site", SITES, ids=lambda site: site.__name__)
def test_ordinary_days_pass(site):
    for height in (1, 2, 4, 12):
        first, *later = map(page_of, islice(site(random.Random(height), height), 6))
        baseline = Baseline(first)
        for text in later:
            assert baseline.take(text) == set(), text


class TestFlags:
    @pytest.mark.parametrize("height", [3, 8])
    @pytest.mark.parametrize("words", [("Yes", "No"), ("true", "false"), ("1", "0"), ("✓", "✗")])
    def test_every_one_flipped(self, height, words):
        spelt = dict(zip(("Yes", "No"), words, strict=True)).get
        before, after = (towns(height, Port=list(map(spelt, own))) for own in (FLAGS, FLIPPED))
        assert stops(before, after) == {"values_recoded"}

    def test_flipped_with_nothing_else_to_go_by(self):
        before, after = (page(Town=TOWNS, Port=own) for own in (FLAGS, FLIPPED))
        assert stops(before, after) == {"values_recoded"}

    def test_all_fallen_to_no(self):
        assert stops(towns(Port=["Yes"] * 6 + ["No"] * 2), towns(Port=["No"] * 8))

    def test_words_that_took_each_others_meaning(self):
        before = ["Open", "Shut", "Open", "Open", "Shut", "Open", "Shut", "Shut"]
        after = [{"Open": "Shut", "Shut": "Open"}[word] for word in before]
        assert stops(towns(State=before), towns(State=after)) == {"values_recoded"}

    def test_a_few_may_flip_and_all_may_be_spelt_anew(self):
        assert stops(towns(Port=FLAGS), towns(Port=FLIPPED[:4] + FLAGS[4:])) == set()
        ticks = [{"Yes": "✓", "No": "✗"}[flag] for flag in FLAGS]
        assert stops(towns(Port=FLAGS), towns(Port=ticks)) == set()


def misread(written, read):
    return lambda text: text.encode(written, "replace").decode(read, "replace")


class TestTexts:
    @pytest.mark.parametrize("height", [1, 8])
    @pytest.mark.parametrize(
        "damage",
        [
            *(misread("utf-8", read) for read in ("cp1252", "cp1251", "mac_roman", "gbk")),
            *(misread("cp1252", "utf-8"), misread("cp1252", "cp437"), misread("ascii", "ascii")),
            lambda text: text.encode("ascii", "ignore").decode(),
            lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
            lambda text: json.dumps(text)[1:-1],
            quote,
            "<b>{}</b>".format,
            "Town: {}".format,
            lambda text: text * 2,
            lambda text: text[:4] + "…",
        ],
    )
    def test_damage(self, damage, height):
        assert "text_garbled" in stops(towns(height), towns(height, Town=list(map(damage, TOWNS))))

    @pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1251", "cp1252")])
    def test_damage_in_rows_that_are_all_new(self, encodings):
        after = page(Id=[73, 74], Town=list(map(misread(*encodings), ["Москва", "Казань"])))
        assert stops(page(Id=[71, 72], Town=["Омск", "Тула"]), after) >= {"text_garbled"}

    def test_one_damaged_text_blames_its_row(self):
        (event,) = Baseline(towns()).judge(towns(Town=["ZÃ¼rich", *TOWNS[1:]])).events
        assert (event.type, event.rows) == ("text_garbled", (0,))

    @pytest.mark.parametrize(
        "name",
        [
            "Zurich",
            "Zuerich",
            "ZÜRICH",
            "São Tomé",
            "東京",
            "Why not???",
            "map?x=1",
            "R&D",
            "Pago Pago",
        ],
    )
    def test_other_spellings_and_names_pass(self, name):
        assert stops(towns(), towns(Town=[name, *TOWNS[1:]])) == set()

    def test_a_repair_passes(self):
        assert stops(towns(Town=["ZÃ¼rich", *TOWNS[1:]]), towns()) == set()


@pytest.mark.parametrize(
    ("usual", "filler"), [("North", "undefined"), ("2026-03-01", "1970-01-01"), (12, -999)]
)
def test_a_programs_placeholder(usual, filler):
    assert stops(towns(Fact=[usual] * 8), towns(Fact=[filler] + [usual] * 7)) == {
        "values_overwritten"
    }


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            page(Currency=["USD", "JPY"], Buy=["1.0596", "157.98"], Sell=["1.1028", "164.42"]),
            page(Currency=["USD", "JPY"], Buy=["1.1109", "163.71"], Sell=["1.0674", "157.30"]),
        ),
        (
            page(Order=[71, 72], Items=[5, 6], Amount=["83.39", "122.84"]),
            page(Order=[73, 74], Items=["349.69", "44.33"], Amount=[7, 2]),
        ),
        (
            page(Flight=["LX 12"], To=["Oslo"], Gate=["B7"]),
            page(Flight=["SK 480"], To=["A21"], Gate=["Porto"]),
        ),
    ],
    ids=["in step", "decimal places", "form"],
)
def test_a_swap_in_a_few_rows_whose_values_also_moved(before, after):
    assert stops(before, after) == {"values_swapped"}


@pytest.mark.parametrize(
    "change", [lambda value: 100 - value, lambda value: value * 1.8 + 32, lambda value: -value]
)
def test_a_formula_on_values_that_also_moved(change):
    before, moved = [91.2, 74.5, 62.8, 85.1, 97.3], [90.8, 75.1, 62.1, 85.9, 97.1]
    after = [f"{change(value):.1f}" for value in moved]
    assert stops(towns(5, Share=before), towns(5, Share=after)) == {"values_rescaled"}


def test_amounts_that_are_all_new_and_all_negative():
    before = page(Order=range(71, 75), Amount=[103, 218, 194, 66])
    after = page(Order=range(75, 79), Amount=[-58, -731, -437, -90])
    assert stops(before, after) == {"values_rescaled"}


def test_a_series_that_goes_back_in_time():
    def days(*numbers):
        return page(Day=[f"2026-03-{n}" for n in numbers], Rate=[100 + n for n in numbers])

    assert stops(days(14, 13, 12, 11), days(13, 12, 11, 10)) == {"rows_outdated"}
    assert stops(days(14, 13, 12, 11), days(15, 14, 13, 12)) == set()


def test_a_column_that_has_swung_twice_may_swing():
    low, high, vast = (towns(Size=[size * times for size in SIZES]) for times in (1, 3, 3000))
    baseline = Baseline(low)
    assert [bool(baseline.take(text)) for text in (high, low, high, vast)] == [1, 1, 0, 1]


def test_any_values_get_a_verdict():
    pools = [
        ["0", "1", "", "-1", "7"],
        ["9" * 400, "0." + "0" * 200 + "1", "-5.5", "0", "n/a", "100", "32"],
        ["2026-03-01 10:00", "2026-03-02 11:00", "", "2026-01-02 09:00"],
        ["2026-03-01 10:00+01:00", "2026-03-02 11:00+02:00"],
        ["2026-03-01", "2026-01-03", "2025-12-31", "", "soon"],
        ["Yes", "No", ""],
        ["Oslo", "", "…", "007", "é", "a b"],
    ]
    rng = random.Random(0)

    def table(columns):
        height = rng.randrange(7)
        own = {f"C{n}": rng.choices(pool, k=height) for n, pool in enumerate(columns)}
        return page(**{"Town": TOWNS[:height]} | own if is_named else own)

    for _ in range(150):
        columns, is_named = rng.choices(pools, k=rng.randrange(1, 5)), rng.random() < 0.7
        baseline = Baseline(table(columns))
        for _ in range(2):
            verdict = baseline.judge(table(columns))
            assert verdict.records or verdict.stops


def test_half_a_column_fallen_to_zero():
    assert stops(towns(), towns(Size=[*SIZES[:4], 0, 0, 0, 0])) == {"values_overwritten"}
    assert stops(towns(), towns(Size=[*SIZES[:7], 0])) == set()


def test_rounding_stops_where_it_matters():
    rates = [1.0812, 0.8521, 7.4603, 1.6344]
    before, fine, coarse = (towns(4, Rate=[f"{r:.{n}f}" for r in rates]) for n in (4, 3, 0))
    assert (stops(before, fine), stops(before, coarse)) == (set(), {"format_changed"})


def test_another_time_zone():
    def opening(hours):
        return towns(3, Opens=[f"{(hour + hours) % 24:02}:15" for hour in (7, 9, 22)])

    assert stops(opening(0), opening(5)) == {"values_rescaled"}


def test_a_calendar_may_move_on():
    before, after = (towns(3, Next=[f"2026-03-{n + by}" for n in (10, 12, 13)]) for by in (0, 7))
    assert stops(before, after) == set()


def test_two_texts_of_one_row_that_changed_places():
    people = ["Ann", "Tom", "Mia", "Sam", "Max", "Eva", "Ben", "Ida"]
    after = towns(Town=["Ann", *TOWNS[1:]], Mayor=["Zürich", *people[1:]])
    (event,) = Baseline(towns(Mayor=people)).judge(after).events
    assert (event.type, event.rows) == ("values_swapped", (0,))


def quote_of(*values):
    return page(Fact=["Open", "High", "Low", "Close", "Adjusted"], Value=values)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            towns(4, Latest=[2083, 1505, 2814, 4320], Previous=[2227, 1706, 3055, 4900]),
            towns(4, Latest=[2219, 1712, 3063, 4884], Previous=[2083, 1505, 2814, 4320]),
        ),
        (
            quote_of("446.91", "448.96", "445.02", "448.59", "448.58"),
            quote_of("450.57", "456.43", "450.51", "456.43", "456.43"),
        ),
        (
            page(Line=range(71, 76), Town=TOWNS[:5], Amount=SIZES[:5]),
            page(Line=range(76, 81), Town=["Leeds"] * 5, Amount=SIZES[3:]),
        ),
        (
            page(Class=["First"] * 3 + ["Second"] * 2, Amount=SIZES[:5]),
            page(Class=["Standard"] * 4 + ["Express"], Amount=SIZES[3:]),
        ),
        (
            page(Line=range(71, 77), Weight=["0.34"] * 6, Amount=SIZES[:6]),
            page(Line=range(77, 83), Weight=["0.3"] * 6, Amount=SIZES[2:]),
        ),
    ],
    ids=["latest and previous", "closed at the high", "one order", "categories", "a round value"],
)
def test_coincidences_of_real_series_pass(before, after):
    assert stops(before, after) == set()


def test_an_open_that_is_always_the_last_close_passes():
    def day(first, second, third):
        return page(Fact=["Open", "Close"], Latest=[second, third], Previous=[first, second])

    closes = ["1029.1531", "1027.5342", "1030.7399", "1013.5997"]
    assert stops(day(*closes[:3]), day(*closes[1:])) == set()


def test_a_log_whose_rows_all_repeat_its_first():
    before = page(Line=range(71, 76), Town=TOWNS[:5], Amount=SIZES[:5])
    after = page(Line=range(76, 81), Town=["Leeds"] * 5, Amount=[812] * 5)
    assert stops(before, after) == {"values_overwritten"}

"""Each event on a small table, and the look-alikes of each that must pass."""

import random

import pytest

from tests.contracts.judge import Baseline
from tests.contracts.pages import page

METALS = ["Copper", "Zinc", "Tin", "Lead", "Nickel", "Cobalt"]
PLANNED = [26511, 60545, 102263, 98597, 14748, 90392]
ACTUAL = [98347, 78253, 55802, 72052, 66949, 65535]


def metals(caption="Output", **columns):
    return page(caption, **{"Item": METALS, "Planned": PLANNED, "Actual": ACTUAL} | columns)


def events(before, after):
    return {event.type: event.action for event in Baseline(before).judge(after).events}


def scaled(values, factor):
    return [round(value * factor) for value in values]


def test_the_same_page_has_no_events():
    assert events(metals(), metals()) == {}


def test_a_moved_group_changes_paths_and_geometry():
    def grouped(first, second):
        top = f'<tr><th rowspan="2">Item<th colspan="{first}">2025<th colspan="{second}">2026'
        return f"<table>{top}<tr><th>Jan<th>Feb<th>Mar<tr><td>Tin<td>1<td>2<td>4</table>"

    expected = {"header_path_changed": "quarantine", "span_geometry_changed": "accept"}
    assert events(grouped(2, 1), grouped(1, 2)) == expected


def test_other_spans_with_the_same_paths_pass():
    rest = "<tr><th><th>Jan<th>Feb<tr><td>Tin<td>1<td>2</table>"
    merged, repeated = '<th colspan="2">2025', "<th>2025<th>2025"
    before, after = (f"<table><tr><th>Item{top}{rest}" for top in (merged, repeated))
    assert events(before, after) == {"span_geometry_changed": "accept"}


def test_an_alias_is_never_guessed_and_always_followed():
    renamed = page("Output", Item=METALS, Planned=PLANNED, Actuals=ACTUAL)
    baseline = Baseline(metals())
    assert baseline.stops(renamed) == {"header_label_changed"}
    baseline.contract = baseline.contract.with_aliases({"actual": "actuals"})
    assert baseline.stops(renamed) == baseline.stops(metals()) == set()


@pytest.mark.parametrize("units", [("m²", "m³"), ("[kg]", "[g]"), ("($)", "(€)"), ("<5", ">5")])
def test_a_unit_in_a_header_is_part_of_its_label(units):
    before, after = (
        metals().replace("Actual", f"Size {unit}".replace("<", "&lt;")) for unit in units
    )
    assert "header_label_changed" in Baseline(before).stops(after)


@pytest.mark.parametrize(
    "label",
    [
        "GDP¹",
        "GDP²",
        "GDP¹⁾",
        "GDP [a]",
        "GDP (1)",
        "GDPᵇ",
        "GDP ⓘ",
        "↓ GDP",
        "GDP \ue5d8",
        "GDP ?",
        "GDPSort ascending",
        "GDP: activate to sort column descending",
    ],
)
def test_a_mark_or_an_icon_is_no_part_of_a_label(label):
    before, after = (page(Item=METALS, **{name: ACTUAL}) for name in ("GDP", label))
    assert events(before, after) == {}


@pytest.mark.parametrize("labels", [("km", "km²"), ("I [A]", "I"), ("10³", "10⁶"), ("s", "s⁻¹")])
def test_a_power_or_a_unit_is(labels):
    before, after = (page(Item=METALS, **{name: ACTUAL}) for name in labels)
    assert events(before, after) == {"header_label_changed": "quarantine"}


def test_columns_with_one_label_cannot_move():
    shares = [[11, 12, 13, 14, 15, 16], [21, 22, 23, 24, 25, 26]]
    before = page(Item=METALS, Men=PLANNED, Share_1=shares[0], Women=ACTUAL, Share_2=shares[1])
    after = page(Item=METALS, Women=ACTUAL, Share_1=shares[1], Men=PLANNED, Share_2=shares[0])
    assert "header_path_changed" in Baseline(before).stops(after)


def test_the_contract_can_change_an_action():
    strict = Baseline(metals(), actions={"column_added": "quarantine"})
    assert strict.stops(metals(Code=METALS)) == {"column_added"}
    lenient = Baseline(metals(), actions={"column_removed": "accept"})
    verdict = lenient.judge(page("Output", Item=METALS, Planned=PLANNED))
    assert (verdict.stops, verdict.records.columns["actual"].values) == (False, [None] * 6)


class TestRecognising:
    other = metals("Imports", Planned=ACTUAL[::-1], Actual=PLANNED[::-1])

    def test_a_lookalike_is_not_taken_for_the_table(self):
        baseline = Baseline(metals() + self.other)
        assert baseline.judge(self.other + metals()).table.number == 2
        assert baseline.stops(self.other) == {"table_missing"}

    def test_another_title_passes_only_with_the_same_values(self):
        assert events(metals(), metals("What the plant made")) == {"caption_changed": "accept"}
        assert "table_replaced" in Baseline(metals()).stops(self.other)

    def test_a_unit_in_the_title(self):
        assert Baseline(metals("Output (kg)")).stops(metals("Output (t)")) == {"unit_changed"}

    def test_a_scale_in_a_note(self):
        assert Baseline(metals()).stops(metals() + "<p>All figures in thousands") == {
            "unit_changed"
        }
        assert events(metals(), metals() + "<p>The plant cost $3 million.") == {}

    def test_a_currency_in_a_note(self):
        euros, dollars = (f"{metals()}<p>Amounts in {code}." for code in ("EUR", "USD"))
        assert events(euros, dollars) == {"unit_changed": "quarantine"}
        assert events(metals(), euros) == {}

    def test_rows_that_move_to_a_second_table(self):
        def part(rows):
            return page(Item=METALS[rows], Planned=PLANNED[rows], Actual=ACTUAL[rows])

        whole = part(slice(None))
        assert events(whole, part(slice(4)) + part(slice(4, 6))) == {"table_split": "quarantine"}
        assert events(whole, whole + part(slice(2))) == {}

    def test_untitled_twins_are_told_apart_by_their_values(self):
        ours, twin = metals(""), self.other.replace("Imports", "")
        baseline = Baseline(ours + twin)
        assert baseline.judge(twin + ours).table.number == 2
        assert "table_replaced" in baseline.stops(twin)
        assert "table_ambiguous" in baseline.stops(twin + twin.replace("14748", "14749"))

    def test_a_transposed_table_is_a_variant(self):
        turned = page(Item=["Planned", "Actual"], Copper=[1, 2], Zinc=[3, 4], Tin=[5, 6])
        assert Baseline(metals()).stops(turned) == {"table_variant_changed"}

    def test_a_table_without_a_header(self):
        def bare(values):
            rows = (
                f"<tr><td>{name}<td>{value}" for name, value in zip(METALS, values, strict=True)
            )
            return f"<table>{''.join(rows)}</table>"

        assert events(bare(PLANNED), bare(scaled(PLANNED, 1.02))) == {}


class TestNotation:
    def test_the_first_order_of_day_and_month_is_kept(self):
        before = page(Day=["13/04/2026", "14/04/2026", "15/04/2026"], Sum=[1, 5, 3])
        verdict = Baseline(before).judge(page(Day=["03/05/2026", "04/05/2026"], Sum=[2, 4]))
        assert list(map(str, verdict.records.columns["day"].values)) == ["2026-05-03", "2026-05-04"]
        assert not verdict.events

    def test_day_and_month_changing_places(self):
        days = Baseline(page(Item=METALS[:3], Day=["03/05/2026", "04/06/2026", "13/04/2026"]))
        clear = page(Item=METALS[:3], Day=["05/03/2026", "06/04/2026", "04/13/2026"])
        hidden = page(Item=METALS[:2], Day=["05/03/2026", "06/04/2026"])
        assert days.stops(clear) == days.stops(hidden) == {"format_changed"}

    def test_another_decimal_mark(self):
        before, after = (metals(Actual=[f"{n}{mark}5" for n in range(6)]) for mark in ".,")
        assert events(before, after) == {"format_changed": "quarantine"}

    def test_a_fraction_among_whole_numbers_is_reported_and_passes(self):
        assert events(metals(), metals(Actual=["98347.5", *ACTUAL[1:]])) == {
            "type_widened": "accept"
        }

    def test_a_new_row_of_averages_leaves_whole_numbers_whole(self):
        baseline = Baseline(metals())
        verdict = baseline.judge(
            metals().replace("</table>", "<tr><td>Average<td>65509.3<td>72823.0")
        )
        assert (verdict.events, verdict.records.columns["planned"].type) == ([], "integer")

    def test_codes_that_happen_to_be_all_digits_stay_text(self):
        baseline = Baseline(metals(Code=["007", "12", "13", "14", "15", "16"]))
        verdict = baseline.judge(metals(Code=["70", "12", "13", "14", "15", "16"]))
        assert (verdict.stops, verdict.records.columns["code"].values[0]) == (False, "70")

    def test_one_cell_in_another_currency(self):
        dollars = [f"${value}" for value in ACTUAL]
        verdict = Baseline(metals(Actual=dollars)).judge(metals(Actual=["€98347", *dollars[1:]]))
        assert [(event.type, event.rows) for event in verdict.events] == [("unit_changed", (0,))]


class TestValues:
    @pytest.mark.parametrize("factor", [0.9, 1.03, 1.15])
    def test_a_general_rise_is_ordinary(self, factor):
        assert events(metals(), metals(Actual=scaled(ACTUAL, factor))) == {}

    @pytest.mark.parametrize("factor", [0.4536, 0.79, 1.609])
    def test_an_exact_conversion_is_not(self, factor):
        after = metals(Actual=scaled(ACTUAL, factor))
        assert events(metals(), after) == {"values_rescaled": "quarantine"}

    def test_lost_minus_signs(self):
        signed = [-98347, 78253, -55802, 72052, 66949, 65535]
        assert events(metals(Actual=signed), metals()) == {"values_rescaled": "quarantine"}

    def test_a_swap_in_one_row_blames_that_row(self):
        after = metals(Planned=[*PLANNED[:5], ACTUAL[5]], Actual=[*ACTUAL[:5], PLANNED[5]])
        (event,) = Baseline(metals()).judge(after).events
        assert (event.type, event.rows, event.cells) == ("values_swapped", (5,), ((6, 1), (6, 2)))

    def test_two_rows_that_took_each_others_figures(self):
        planned, actual = ([values[1], values[0], *values[2:]] for values in (PLANNED, ACTUAL))
        (event,) = Baseline(metals()).judge(metals(Planned=planned, Actual=actual)).events
        assert (event.type, event.rows) == ("values_shifted", (0, 1))

    def test_a_row_that_lost_a_cell_and_was_padded(self):
        after = metals(Planned=[ACTUAL[0], *PLANNED[1:]], Actual=["", *ACTUAL[1:]])
        (event,) = Baseline(metals()).judge(after).events
        assert (event.type, event.rows) == ("values_shifted", (0,))

    def test_gaps_scattered_over_the_table(self):
        after = metals(Planned=["", "", *PLANNED[2:]], Actual=[*ACTUAL[:4], "", ""])
        assert events(metals(), after) == {"empty_cells_rose": "quarantine"}

    @pytest.mark.parametrize(
        ("filler", "kind"), [("n/a", "empty_cells_rose"), ("undefined", "values_overwritten")]
    )
    def test_a_placeholder_throughout_a_text_column(self, filler, kind):
        before = metals(Site=["East", "West", "North"] * 2)
        assert kind in Baseline(before).stops(metals(Site=[filler] * 6))

    def test_zeros_that_stay_are_no_leaps(self):
        planned, actual = [0, 0, *PLANNED[2:]], [0, 0, *ACTUAL[2:]]
        before = metals(Planned=planned, Actual=actual, Stock=actual)
        assert events(before, before.replace("55802", "55900")) == {}

    def test_names_in_capitals_are_the_same_rows(self):
        assert events(metals(), metals(Item=[name.upper() for name in METALS])) == {}

    def test_three_columns_that_turn(self):
        third = [45000, 12000, 20000, 31000, 150000, 8000]
        moved = [scaled(values, 1.02) for values in (ACTUAL, third, PLANNED)]
        after = metals(Planned=moved[0], Actual=moved[1], Stock=moved[2])
        (event,) = Baseline(metals(Stock=third)).judge(after).events
        assert (event.type, len(event.columns)) == ("values_swapped", 3)

    def test_last_weeks_column_may_take_this_weeks_values(self):
        before = page(Item=METALS, Current=PLANNED, Previous=ACTUAL)
        after = page(Item=METALS, Current=scaled(PLANNED, 1.05), Previous=PLANNED)
        assert events(before, after) == {}

    def test_ranks_may_be_dealt_anew(self):
        before = page(Rank=range(1, 7), Item=METALS, Score=PLANNED)
        after = page(Rank=range(1, 7), Item=METALS[::-1], Score=PLANNED[::-1])
        assert events(before, after) == {}

    def test_a_log_may_turn_over_but_not_change_scale(self):
        def log(month, factor=1):
            rng = random.Random(month)
            days = [f"2026-{month:02}-{day}" for day in range(10, 20)]
            return page(Day=days, Sum=[rng.randrange(100, 900) * factor for _ in days])

        assert events(log(1), log(2)) == {}
        assert events(log(1), log(2, 1000)) == {"values_rescaled": "quarantine"}

    def test_a_list_of_names_may_not_turn_over(self):
        after = metals(Item=["Kupfer", "Zink", "Zinn", "Blei", "Eisen", "Kobalt"])
        assert events(metals(), after) == {"rows_replaced": "quarantine"}

    def test_a_record_that_lost_its_values_is_not_dropped_as_a_heading(self):
        after = metals().replace("<td>102263<td>55802", "")
        assert Baseline(metals()).stops(after) == {"data_row_width_changed"}

    def test_a_value_across_two_columns(self):
        after = metals().replace("<td>102263<td>55802", '<td colspan="2">102263')
        assert "data_row_width_changed" in Baseline(metals()).stops(after)

    def test_a_header_without_rows(self):
        empty = page("Output", Item=[], Planned=[], Actual=[])
        assert Baseline(metals()).stops(empty) == {"row_count_collapsed"}

    def test_a_wrong_total_is_reported(self):
        def with_total(error):
            sums = {"Planned": [*PLANNED, sum(PLANNED)], "Actual": [*ACTUAL, sum(ACTUAL) + error]}
            return metals(Item=[*METALS, "Total"], **sums)

        assert events(with_total(0), with_total(9000)) == {"check_failed": "accept"}


def test_a_column_that_is_renamed_and_moved_within_its_group_is_renamed():
    top = '<table><tr><th rowspan="2">Item<th colspan="2">Price<tr>'
    before = f"{top}<th>Petrol<th>Diesel<tr><td>Tin<td>141<td>72</table>"
    after = f"{top}<th>Diesel<th>Unleaded<tr><td>Tin<td>72<td>141</table>"
    assert Baseline(before).stops(after) == {"header_label_changed"}

import json
import sys
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridwright
from gridwright.errors import FormatError, LimitError
from tests.support import shape


def read(value, **options):
    return gridwright.read(
        (value if isinstance(value, str) else json.dumps(value)).encode(), **options
    )


def test_records_keep_their_types():
    (table,) = read(
        '[{"n": 1.234, "ok": true, "zip": "00501"}, {"n": 2e3, "ok": false, "zip": null}]'
    )
    assert table.records() == [
        {"n": Decimal("1.234"), "ok": True, "zip": "00501"},
        {"n": 2000, "ok": False, "zip": None},
    ]


def test_long_numbers_are_exact():
    (table,) = read('[{"n": 0.12345678901234567890}, {"n": 1.50}, {"n": 1e-7}]')
    assert [str(row["n"]) for row in table.records()] == ["0.12345678901234567890", "1.50", "1E-7"]


def test_a_number_is_not_read_by_the_locale():
    (table,) = read('[{"a": "x", "n": 1.234, "m": "5,5"}]', locale="de")
    assert table.records() == [{"a": "x", "n": Decimal("1.234"), "m": Decimal("5.5")}]


def test_nested_objects_are_header_paths():
    (table,) = read(
        [{"item": "Tin", "2025": {"plan": 1, "real": 2}}, {"item": "Zinc", "2025": None}]
    )
    header = [
        (0, 0, 2, 1, "item"),
        (0, 1, 1, 2, "2025"),
        (1, 1, 1, 1, "plan"),
        (1, 2, 1, 1, "real"),
    ]
    assert shape(table)[:4] == header
    assert table.records()[0] == {"item": "Tin", "2025 / plan": 1, "2025 / real": 2}


def test_a_field_that_is_a_value_here_and_an_object_there_loses_neither():
    (table,) = read([{"a": 1, "b": "x"}, {"a": {"c": 2}, "b": [1, "y"]}])
    assert table.rows() == [["1", "", "x"], ["", "2", '[1, "y"]']]


def test_each_array_of_records_in_an_envelope_is_a_table():
    tables = read({"count": 1, "tags": ["a"], "data": {"rows": [{"a": 1}]}, "more": [{"b": 2}]})
    assert [(table.selector, table.records()) for table in tables] == [
        ("$.data.rows", [{"a": 1}]),
        ("$.more", [{"b": 2}]),
    ]


@pytest.mark.parametrize(
    "text", ['{"a": "x", "b": 1}\r\n\r\n{"b": 2, "a": "y"}\n', '[["a", "b"], ["x", 1], ["y", 2]]']
)
def test_json_lines_and_arrays_of_arrays(text):
    assert read(text)[0].records() == [{"a": "x", "b": 1}, {"a": "y", "b": 2}]


@pytest.mark.parametrize("text", ["[]", '{"a": 1}', "[{}]"])
def test_no_records_is_no_table(text):
    assert len(read(text)) == 0


@pytest.mark.parametrize("text", ['[{"a": 1}, {"a"', '[{"a": 1}, 2]', "[" * 100_000])
def test_bad_json_is_a_format_error(text):
    with pytest.raises(FormatError):
        read(text)


def test_records_with_fields_of_their_own_meet_a_limit():
    with pytest.raises(LimitError):
        read([{f"field {n}": n} for n in range(4000)])


FIELDS = st.recursive(
    st.integers(1, 999),
    lambda inner: st.dictionaries(st.sampled_from("abc"), inner, min_size=1),
    max_leaves=6,
)


def leaves(value):
    return (
        [leaf for inner in value.values() for leaf in leaves(inner)]
        if isinstance(value, dict)
        else [value]
    )


@given(
    st.lists(st.dictionaries(st.sampled_from("xyz"), FIELDS, min_size=1), min_size=1, max_size=5)
)
def test_every_value_is_in_its_row(records):
    (table,) = read(records)
    assert not table.grid.findings
    rows = [sorted(int(text) for text in row if text) for row in table.rows()]
    assert rows == [sorted(leaves(record)) for record in records]


def test_a_list_in_a_record_keeps_its_digits():
    (table,) = read('[{"a": "x", "b": [1.50, {"é": 0.12345678901234567890}, null]}]')
    assert table.rows() == [["x", '[1.50, {"é": 0.12345678901234567890}, null]']]


def test_a_long_whole_number_among_fractions_is_exact():
    (table,) = read('[{"n": 9007199254740993}, {"n": 1.5}]', types={"n": "decimal"})
    assert [row["n"] for row in table.records()] == [9007199254740993, Decimal("1.5")]


# From Python 3.12 on, the smaller depth is within what the json module handles.
@pytest.mark.parametrize("depth", [700, 10**6] if sys.version_info < (3, 12) else [10**6])
def test_a_value_nested_past_all_reason_is_a_format_error(depth):
    with pytest.raises(FormatError):
        read('[{"a": 1, "b": ' + "[" * depth + "]" * depth + "}]")


def test_arrays_take_the_names_that_stand_beside_them():
    split = {"columns": ["town", "sales"], "data": [["Leeds", "none"], ["York", "some"]]}
    (table,) = read({"result": split})
    assert table.records() == [
        {"town": "Leeds", "sales": "none"},
        {"town": "York", "sales": "some"},
    ]


def test_half_a_character_is_replaced_and_doubted():
    (table,) = gridwright.read(rb'[{"name": "a\ud83d", "size": 1}]')
    assert (table.grid.texts[2], table.needs_review) == ("a\ufffd", True)

from hypothesis import example, given
from hypothesis import strategies as st

from gridwright.core.coded import coded, distinct, mapped, rows_holding

TEXTS = st.lists(st.text("ab\0é€", max_size=2) | st.text("ab", min_size=7), min_size=1)


@given(TEXTS)
@example(["a" * 32 + "b", "a" * 32 + "c", "a" * 31, "a" * 31, "a", "a\0", "\ud83d", ""])
def test_a_coded_column_is_its_list(texts):
    column = coded("\n".join(texts), "\n")
    assert list(column) == texts
    assert (len(column), column[-1], list(column[1::2])) == (len(texts), texts[-1], texts[1::2])
    assert distinct(column) == set(texts)
    assert list(mapped(len, column)) == mapped(len, texts)
    assert rows_holding(column, ["a"]) == [row for row, text in enumerate(texts) if text == "a"]


def test_a_repeated_text_is_held_once():
    assert sorted(coded("\n".join(["Leeds", "Köln"] * 5000), "\n").items) == ["Köln", "Leeds"]

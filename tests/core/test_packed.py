from hypothesis import given
from hypothesis import strategies as st

from gridwright.core.packed import PackedRows, PackedTexts, joined, taken

texts = st.text("aé水\n ", max_size=2)


@given(st.lists(texts, min_size=1, max_size=9), st.sampled_from([1, 300]), st.slices(2000), texts)
def test_a_packed_column_reads_as_a_list_does(some, times, part, text):
    plain = some * times
    packed = PackedTexts.of(plain)
    assert [packed[row] for row in range(-len(some), len(some))] == some * 2
    assert (list(packed[part]), len(packed[part])) == (plain[part], len(plain[part]))
    assert (text in packed, packed[1:].count(text)) == (text in plain, plain[1:].count(text))
    assert joined(packed[1:], "\n", "\v") == joined(plain[1:], "\n", "\v")
    assert list(taken(packed, range(0, len(plain), 2))) == plain[::2]


def test_packed_rows_read_across():
    plain = list(map(str, range(3 * 1200)))
    rows = PackedRows([PackedTexts.of(plain[col::3]) for col in range(3)])
    assert (list(rows), rows[-2], list(rows[4:9])) == (plain, plain[-2], plain[4:9])
    assert list(rows[7:3000:3]) == plain[7:3000:3]

from hypothesis import given
from hypothesis import strategies as st

from gridwright.core.packed import SEPARATOR, PackedRows, PackedTexts, joined, taken

texts = st.text("aé\n ", max_size=2)
blocks = st.lists(st.lists(texts, min_size=1, max_size=4), max_size=5)


@given(blocks, st.slices(20), texts)
def test_a_packed_column_reads_as_a_list_does(blocks, part, text):
    packed = PackedTexts(list(map(SEPARATOR.join, blocks)), list(map(len, blocks)))
    plain = [each for block in blocks for each in block]
    assert [packed[row] for row in range(-len(plain), len(plain))] == plain * 2
    assert (list(packed[part]), len(packed[part])) == (plain[part], len(plain[part]))
    assert (text in packed, packed.count(text)) == (text in plain, plain.count(text))
    assert joined(packed, "\n", "\v") == joined(plain, "\n", "\v")
    assert list(taken(packed, range(0, len(plain), 2))) == plain[::2]


def test_packed_rows_read_across():
    plain = list(map(str, range(3 * 1200)))
    rows = PackedRows([PackedTexts.of(plain[col::3]) for col in range(3)])
    assert (list(rows), rows[-2], list(rows[4:9])) == (plain, plain[-2], plain[4:9])
    assert list(rows[7:3000:3]) == plain[7:3000:3]

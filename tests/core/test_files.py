import pytest

from gridwright.core.files import replacing
from gridwright.errors import WriteError


def write_half_and_fail(path):
    with replacing(path) as draft:
        draft.write_bytes(b"half")
        raise OSError(28, "No space left on device")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.csv"
    path.write_bytes(b"old")
    with pytest.raises(WriteError, match="No space left"):
        write_half_and_fail(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_replaced_file_stays_as_private_as_it_was(tmp_path):
    path = tmp_path / "out.csv"
    path.touch(mode=0o600)
    mode = path.stat().st_mode
    with replacing(path) as draft:
        draft.write_bytes(b"new")
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", mode)

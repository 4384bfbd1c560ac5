"""The largest input that is read. Each limit is checked before the memory is spent."""

from typing import NamedTuple

from gridwright.errors import LimitError


class Limits(NamedTuple):
    file_bytes: int = 2_000_000_000  # one file or stream
    body_bytes: int = 200_000_000  # one HTTP response, after decompression
    archive_bytes: int = 2_000_000_000  # the parts of an Office file or archive, expanded
    archive_ratio: int = 500  # expanded size over stored size, for parts of over 10 MB
    archive_entries: int = 50_000
    archive_depth: int = 8  # archives, compressed files and mails inside one another
    grid_slots: int = 30_000_000  # rows times columns of one table
    filled_slots: int = 5_000_000  # positions that spans and padding add to one document
    repeated_text: int = 200_000_000  # characters that one table's merged cells repeat
    nesting_depth: int = 5_000  # elements inside elements
    table_depth: int = 100  # tables inside tables
    pixels: int = 200_000_000  # one image or rendered page
    page_words: int = 100_000
    page_rules: int = 200_000  # path segments on one page
    compared_pairs: int = 400_000_000  # cells of one table times cells of the other, in a score

    def check(self, name: str, amount: float) -> None:
        limit = getattr(self, name)
        if amount > limit:
            raise LimitError(
                f"the input is past the limit {name} ({amount:,.0f} > {limit:,}); to raise it, "
                f"pass --limit {name}=N or limits={{{name!r}: N}}"
            )

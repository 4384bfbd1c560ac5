"""What the checks of one table have found so far."""

from collections import defaultdict

from gridwright.checks.figures import Figures
from gridwright.checks.mismatches import Mismatch, Spot
from gridwright.core.findings import Finding

# A sum of rounded figures is exact at most three times in four. So many exact sums show that the
# figures were not rounded one by one, where one sum is off by one last place, or by more.
_EXACT_AGAINST_ONE = 20
_EXACT_AGAINST_MORE = 3
_EXACT_AGAINST_CROSSING = 10  # where a row and a column are off alike
_EXACT_AMONG_COUNTS = 2
_SMALL = 95  # whole numbers without a unit are counts, unless they come to about 100 percent
_MOST_STRAYS = 2  # a wrong figure spoils its row and its column


class Tally:
    def __init__(self) -> None:
        self.mismatches: list[Mismatch] = []
        self.findings: list[Finding] = []
        self.verified: list[str] = []
        self.totals = 0  # that add up
        self.confirmed: set[Spot] = set()  # the totals that add up down their columns
        self.exact: dict[object, int] = defaultdict(int)  # sums right to the digit, by measure
        self._rounded: list[tuple[Figures, Mismatch]] = []

    def add_rounded(self, column: Figures, mismatch: Mismatch) -> None:
        self._rounded.append((column, mismatch))

    def beyond_rounding(self) -> list[Mismatch]:
        """The sums that rounding would explain, in a table that shows no other sign of it."""
        if len(self._rounded) > _MOST_STRAYS:
            return []
        strays = [mismatch for _, mismatch in self._rounded]
        if sum(self.exact.values()) >= _EXACT_AGAINST_CROSSING and _cross(strays):
            return strays
        return [
            mismatch._replace(severity="doubt")
            for column, mismatch in self._rounded
            if self.exact[column.measure] >= _exact_needed(column, mismatch)
        ]


def _cross(strays: list[Mismatch]) -> bool:
    if len({mismatch.kind for mismatch in strays}) < 2:
        return False
    return strays[0].gap == strays[1].gap and not set(strays[0].spots).isdisjoint(strays[1].spots)


def _exact_needed(column: Figures, mismatch: Mismatch) -> int:
    by_one = mismatch.gap <= column.step(mismatch.spot[0])
    if column.typed.type == "integer" and not column.typed.unit and 0 < mismatch.found < _SMALL:
        return _EXACT_AMONG_COUNTS if by_one else 0
    return _EXACT_AGAINST_ONE if by_one else _EXACT_AGAINST_MORE

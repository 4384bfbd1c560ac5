"""A quick, seeded part of `python -m benchmarks.fuzz`."""

import pytest
from hypothesis import given, settings

from tests.robustness.targets import TARGETS, cases, exercise, mutated

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::gridwright.ReviewWarning")
EXAMPLES = dict.fromkeys(TARGETS, 60) | {"html": 200, "values": 200, "formats": 200}
EXAMPLES |= {"encrypted": 10, "scans": 6}


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_input_gives_tables_or_our_error(name):
    gave_result = []

    @settings(max_examples=EXAMPLES[name])
    @given(cases(name))
    def try_case(case):
        gave_result.append(exercise(name, mutated(name, case)))

    try_case()
    assert any(gave_result), "every input was refused, so the edits are too coarse"

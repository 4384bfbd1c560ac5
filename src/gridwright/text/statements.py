"""The titles and the lines of the three primary financial statements."""

import re
from collections.abc import Sequence
from typing import Literal

from gridwright.text.field_names import folded

Statement = Literal["balance_sheet", "income_statement", "cash_flow"]

_TITLES: dict[Statement, str] = {
    "cash_flow": r"statements? of (?:consolidated )?cash flows?|cash flows? statement",
    "balance_sheet": r"balance sheet|statements? of financial (?:position|condition)",
    "income_statement": r"statements? of (?:income|operations|earnings|profit)|income statement",
}
_LINES: dict[Statement, tuple[str, ...]] = {
    "cash_flow": ("operating activities", "investing activities", "financing activities"),
    "balance_sheet": ("^total assets", "^total (?:current )?liabilities", "equity"),
    "income_statement": ("revenue|sales", "tax", "per share|diluted"),
}


def statement_by_title(titles: Sequence[str]) -> Statement | None:
    text = folded(" ".join(titles))
    return next((kind for kind, pattern in _TITLES.items() if re.search(pattern, text)), None)


def statement_by_lines(labels: Sequence[str], titled: Statement | None) -> Statement | None:
    text = "\n".join(map(folded, labels))
    for kind, patterns in _LINES.items():
        held = sum(re.search(pattern, text, re.M) is not None for pattern in patterns)
        if len(labels) > 8 and held + (kind == titled) >= 3:
            return kind
    return None

"""Words above one table that also speak for later ones: "The following tables (in millions):"."""

import re

from gridwright.found import FoundTable

_FOR_ALL = (
    "(?:unless|except (?:as|where|when)) (?:otherwise|noted|stated|indicated)|tabular|all tables"
    "|sofern nicht anders|soweit nicht anders|sauf (?:indication|mention) contraire"
)
_FOR_SEVERAL = r"following tables|tables below|folgenden tabellen|tableaux (?:suivants|ci-)"
_HINTS = ("unless", "except", "tab", "anders", "contraire")  # far quicker than the patterns
_LONGEST_HEADING = 80  # longer text is a table's own introduction


class LeadIns:
    """Takes a document's tables in order."""

    def __init__(self) -> None:
        self._for_all = self._for_several = self._last = ""
        self._width = 0

    def added_to(self, found: FoundTable) -> FoundTable:
        own = f"{found.caption}\n{found.text_above}".strip()
        if len(own) > _LONGEST_HEADING or own.endswith((":", ".")):
            self._for_several = ""
        # With no word between them, a table as wide as the last one goes on from it.
        continued = self._last if not own and found.grid.width == self._width else ""
        earlier = tuple(filter(None, (continued, self._for_several, self._for_all)))
        self._last, self._width = own or continued, found.grid.width
        if own:
            self._remember(own)
        return found._replace(lead_ins=earlier) if earlier else found

    def _remember(self, text: str) -> None:
        lowered = text.lower()
        if not any(map(lowered.__contains__, _HINTS)):
            return
        if re.search(_FOR_SEVERAL, lowered):
            self._for_several = text
        if re.search(_FOR_ALL, lowered):
            from gridwright.interpret.types.statements import table_statement

            self._for_all = text if table_statement(text).unit.scale else self._for_all

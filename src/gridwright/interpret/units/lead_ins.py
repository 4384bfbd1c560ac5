"""Words above one table that also speak for later ones: "The following tables (in millions):"."""

import re

from gridwright.core.items import FoundTable

_UNLESS = (
    "(?:unless|except (?:as|where|when)) (?:otherwise|noted|stated|indicated)"
    "|sofern nicht anders|soweit nicht anders|sauf (?:indication|mention) contraire"
)
# Before such an exception. After "Key figures", it would speak for that table alone.
_OF_THE_DOCUMENT = (
    r"^\W*(?:all|amounts|figures|dollars|[ie]n|angaben|montants)\b|^\(|statements|\bnotes\b|report"
)
_FOR_ALL = (
    r"tabular|all tables|(?:amounts|figures|values) (?:\w+ )?in (?:this|these) "
    r"(?:annual |financial )?(?:report|document|workbook|release|statements)"
)
_FOR_SEVERAL = r"following tables|tables below|folgenden tabellen|tableaux (?:suivants|ci-)"
_LONGEST_HEADING = 80  # longer text is a table's own introduction
_TOP = 3  # rows that hold a table's header


class LeadIns:
    """Takes a document's tables in order."""

    def __init__(self) -> None:
        self._for_all = ""
        self._for_several: FoundTable | None = None  # the first of them
        self._last_introduced: FoundTable | None = None
        self._first_of_kind: dict[object, str] = {}  # by page and header, the words above it

    def read(self, paragraph: str) -> None:
        """Running text may say it too: "All amounts in this report are in thousands"."""
        for sentence in re.split(r"(?<=[a-z)]\.) (?=[A-Z])", paragraph):
            if _states_scale_for_all(sentence):
                self._for_all = sentence

    def added_to(self, found: FoundTable) -> FoundTable:
        own = _words_above(found)
        is_introduced = len(own) > _LONGEST_HEADING or own.endswith((":", "."))
        if is_introduced or not _has_like_header(found, self._for_several):
            self._for_several = None
        # With no word between them, a table goes on from the one before.
        if own or not _has_like_header(found, self._last_introduced):
            self._last_introduced = None
        tables = filter(None, (self._last_introduced, self._for_several))
        earlier = tuple(filter(None, (*map(_words_above, tables), self._for_all)))
        if own:
            self._remember(own, found)
        twin = self._twin(own, found, is_introduced=is_introduced)
        return found._replace(lead_ins=earlier, above_twin=twin) if earlier or twin else found

    def _twin(self, own: str, found: FoundTable, *, is_introduced: bool) -> str:
        """A sheet states its scale once, above the first of several tables with one header."""
        key = (
            found.pages,
            tuple(found.grid.texts[: found.grid.row_starts[min(1, found.grid.height)]]),
        )
        if not found.pages or len(set(key[1]) - {""}) < 2:
            return ""
        if is_introduced or key not in self._first_of_kind:
            self._first_of_kind[key] = own
            return ""
        return self._first_of_kind[key]

    def _remember(self, words: str, found: FoundTable) -> None:
        self._last_introduced = found
        if re.search(_FOR_SEVERAL, words.lower()):
            self._for_several = found
        if _states_scale_for_all(words):
            self._for_all = words


def _words_above(found: FoundTable) -> str:
    return f"{found.caption}\n{found.text_above}".strip()


def _has_like_header(found: FoundTable, earlier: FoundTable | None) -> bool:
    return earlier is not None and not _top_texts(found).isdisjoint(_top_texts(earlier))


def _top_texts(found: FoundTable) -> set[str]:
    grid = found.grid
    texts = grid.texts[: grid.row_starts[min(_TOP, grid.height)]]
    return {text for text in texts if len(text) > 1}


def _states_scale_for_all(text: str) -> bool:
    lowered = text.lower()
    is_usual = re.search(_UNLESS, lowered) and re.search(_OF_THE_DOCUMENT, lowered, re.MULTILINE)
    if not (is_usual or re.search(_FOR_ALL, lowered)):
        return False
    from gridwright.interpret.units.phrases import table_statement

    return bool(table_statement(text).unit.scale)

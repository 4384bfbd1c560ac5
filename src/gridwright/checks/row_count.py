"""The number of rows that the text around a table states: "Showing 25 of 120"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridwright.checks.mismatches import quoted
from gridwright.core.findings import Finding, counted
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View
from gridwright.text.wording import PAGE_WORD

_NUMBER = r"\d{1,3}(?:[,.' \u00a0\u202f]\d{3}){1,3}(?!\d)|\d{1,9}(?!\d)"
_THINGS = (
    r"entries|results?|rows|records|items|einträgen?|ergebnissen?|treffern?|zeilen|résultats"
    r"|entrées|éléments|lignes|resultados|registros|risultati|elementi|resultaten|записей"
)
_OF = "out of|of|von|sur|de|di|van|av|af|из"
_SHOWING = r"showing|displaying|viewing|zeige|angezeigt|affichage|mostrando|visualizzazione|toont"
_PART = (
    rf"(?i)(?P<verb>\b(?:{_SHOWING}|{_THINGS})\b[^\d.]{{0,24}})?(?<![\w.,/-])"
    rf"(?:(?P<first>{_NUMBER}) ?(?:[-–—]|to|through|bis|à|a|al|tot|до) ?)?(?P<last>{_NUMBER})"
    rf" (?:(?P<noun>{_THINGS}) )?(?:{_OF})"
    rf" (?:about |a total of |insgesamt |un total de )?(?P<all>{_NUMBER})"
    rf"(?P<things> (?:\w+ )?(?:{_THINGS})\b)?"
)
_WHOLE = (
    rf"(?i)(?:(?:{_SHOWING}|found|total:?)(?: all)? )?(?P<all>{_NUMBER}) (?:{_THINGS})"
    r"(?: found| in total| total| gefunden)?\.?"
)
_MAY_COUNT = rf"[0-9] (?:{_OF}|{_THINGS})\b"
_PAGE = rf"(?i)\b(?:{PAGE_WORD}|pages|step|part|table|sheet)\W*$"
_LONGEST = 400


class _Stated(NamedTuple):
    text: str
    shown: int
    in_all: int
    is_plain: bool  # its words leave no doubt that it counts rows


def check_row_count(view: View, roles: Sequence[Role]) -> tuple[list[Finding], list[str]]:
    """What is in doubt, and what is verified."""
    found, lone = view.found, view.outline.lone
    texts = [found.text_below, found.caption, view.body.title, found.text_above, *found.notes]
    texts += [view.body.columns[n].texts[r] for r, n in lone.items() if roles[r] == "note"]
    around = "\n".join([text[-_LONGEST:] for text in texts if text])
    if len(view.body.columns) < 2 or not (stated := list(_statements(around))):
        return [], []
    rows = roles.count("data")
    counts = {rows, len(roles)}
    if any(each.in_all in counts for each in stated):
        return [], [f"the stated count of {counted(rows, 'row')} is met"]
    each = next((each for each in stated if each.shown in counts or each.is_plain), None)
    if not each or (rows > each.in_all and each.shown != each.in_all):  # it counts something else
        return [], []
    message = f"the table has {counted(rows, 'row')} of the {each.in_all:,} stated"
    return [Finding("row_count", "doubt", f"{message} in {quoted(each.text)}")], []


def _statements(text: str) -> Iterator[_Stated]:
    for line in text.splitlines():
        line = line.strip()
        if not re.search(_MAY_COUNT, line.lower()):
            continue
        if whole := re.fullmatch(_WHOLE, line):
            yield _Stated(line, _number(whole["all"]), _number(whole["all"]), is_plain=True)
        for part in re.finditer(_PART, line):
            shown = _number(part["last"]) - _number(part["first"] or "1") + 1
            is_plain = bool(part["verb"] or part["noun"] or part["things"])
            is_about_rows = is_plain or (part["first"] and len(line) < 80)
            if is_about_rows and not re.search(_PAGE, line[: part.start("last")]) and shown > 0:
                yield _Stated(part[0], shown, _number(part["all"]), is_plain and len(line) < 160)


def _number(text: str) -> int:
    return int(re.sub(r"\D", "", text))

"""CSV and TSV by RFC 4180, with text that a spreadsheet would run as a formula guarded."""

import re
from operator import ne
from typing import TextIO

from gridwright.core.findings import Finding, counted
from gridwright.interpret.records.flat import Flat
from gridwright.interpret.types.column import with_misfits
from gridwright.writers.columns import Part, woven
from gridwright.writers.settings import Settings
from gridwright.writers.values import plain_column
from gridwright.writers.writable import Writable

_SIGNS = r"=+\-@＝＋－＠"
# A sign and one number, perhaps with a currency or a unit: nothing to call, fetch or compute.
_HARMLESS = r"""[-－]+ | [+＋] | [-+－＋] [ ]? (?:[A-Z]{0,3}[$¢-¥₠-₿][ ]?)?
    [.,]? \d [\d.,'’ \u00a0\u2009\u202f]*+ (?:[eE][-+]?\d+)?
    (?:[%‰$¢-¥₠-₿] | °?[^\W\d_]{0,4})"""
_FORMULA = rf"(?x) (?!(?:{_HARMLESS})\Z) (?:[\t\r\n\0] | (?:[ ]\s*)? [{_SIGNS}])"
# Where lists are written with ";", a spreadsheet starts a new cell after one, quoted or not.
_BEFORE_INNER_CALL = rf'(?:;(?="*[{_SIGNS}])|[\r\n](?="*=))(?=[^;\r\n]*?\w[(|])'
_SUSPECT_LINE = re.compile(rf"\n(?=[{_SIGNS}\t\r\0 ])(?!-(?:[0-9][0-9.,]*)?\n)")


def write_csv(table: Writable, out: TextIO, settings: Settings) -> list[Finding]:
    return write_flat(settings.flat(table), out, settings)


def write_tsv(table: Writable, out: TextIO, settings: Settings) -> list[Finding]:
    return write_flat(settings.flat(table), out, settings, delimiter="\t")


def write_flat(flat: Flat, out: TextIO, settings: Settings, delimiter: str = ",") -> list[Finding]:
    parts: list[Part] = []
    guarded = 0
    for each in flat.columns:
        values = with_misfits(plain_column(each), each.misfits) if settings.typed else each.values
        fields, count = _fields([each.column.name, *values], delimiter, guard=settings.guard)
        parts += delimiter, fields
        guarded += count
    if len(flat.columns) == 1:  # readers pass over a blank line
        parts[1] = [text or '""' for text in parts[1]]
    out.write("\ufeff" if settings.bom else "")
    out.writelines(woven([*parts[1:], "\r\n"], 1 + len(flat.body_rows)))
    message = (
        f"guarded {counted(guarded, 'cell')} that a spreadsheet would run as a formula "
        "with a leading '; --no-guard or guard=False writes the text as it is"
    )
    return [Finding("formula_guarded", "note", message)] if guarded else []


def _fields(texts: list[str], delimiter: str, *, guard: bool) -> tuple[list[str], int]:
    """A column's fields, and how many were guarded. Most columns pass by one look at them all."""
    lines = "\n".join(["", *texts, ""])
    has_breaks = lines.count("\n") > len(texts) + 1 or "\r" in lines
    guarded = 0
    if guard and (has_breaks or ";" in lines or _SUSPECT_LINE.search(lines)):
        bare, texts = texts, _guarded(texts)
        guarded = sum(map(ne, bare, texts))
    if has_breaks or '"' in lines:
        is_special = re.compile(f'["\r\n{delimiter}]').search
        texts = ['"' + t.replace('"', '""') + '"' if is_special(t) else t for t in texts]
    elif delimiter in lines:
        texts = [f'"{text}"' if delimiter in text else text for text in texts]
    return texts, guarded


def _guarded(texts: list[str]) -> list[str]:
    is_formula, inside = re.compile(_FORMULA).match, re.compile(_BEFORE_INNER_CALL).sub
    texts = [inside(r"\g<0>'", text) if "(" in text or "|" in text else text for text in texts]
    return ["'" + text if is_formula(text) else text for text in texts]

"""CSV and TSV by RFC 4180, with text that a spreadsheet would run as a formula guarded."""

import re
from collections.abc import Sequence
from typing import TextIO

from gridwright.findings import Finding, counted
from gridwright.interpret.flat import Flat, with_misfits
from gridwright.writers.columns import Part, woven
from gridwright.writers.settings import Settings
from gridwright.writers.values import plain_column
from gridwright.writers.writable import Writable

_SIGNS = "=+-@＝＋－＠"
_STARTS = _SIGNS + "\t\r\n\0 "  # what a formula may start with
# A sign and one number, perhaps with a currency or a unit: nothing to call, fetch or compute.
_HARMLESS = r"""[-－]+ | [+＋] | [-+－＋] [ ]? (?:[A-Z]{0,3}[$¢-¥₠-₿][ ]?)?
    [.,]? \d [\d.,'’ \u00a0\u2009\u202f]*+ (?:[eE][-+]?\d+)?
    (?:[%‰$¢-¥₠-₿] | °?[^\W\d_]{0,4})"""
_FORMULA = rf"(?x) (?!(?:{_HARMLESS})\Z) (?:[\t\r\n\0] | (?:[ ]\s*)? [{re.escape(_SIGNS)}])"


def write_csv(table: Writable, out: TextIO, settings: Settings) -> list[Finding]:
    return write_flat(settings.flat(table), out, settings)


def write_tsv(table: Writable, out: TextIO, settings: Settings) -> list[Finding]:
    return write_flat(settings.flat(table), out, settings, delimiter="\t")


def write_flat(flat: Flat, out: TextIO, settings: Settings, delimiter: str = ",") -> list[Finding]:
    parts: list[Part] = []
    guarded = 0
    for each in flat.columns:
        values = with_misfits(plain_column(each), each.misfits) if settings.typed else each.values
        texts = [each.column.name, *values]
        if settings.guard:
            guarded += _guard(texts)
        parts += delimiter, _quoted(texts, delimiter)
    if len(flat.columns) == 1:  # readers pass over a blank line
        parts[1] = [text or '""' for text in parts[1]]
    out.write("\ufeff" if settings.bom else "")
    out.writelines(woven([*parts[1:], "\r\n"], 1 + len(flat.body_rows)))
    message = (
        f"guarded {counted(guarded, 'cell')} that a spreadsheet would run as a formula "
        "with a leading '; --no-guard or guard=False writes the text as it is"
    )
    return [Finding("formula_guarded", "note", message)] if guarded else []


def _guard(texts: list[str]) -> int:
    """Put an apostrophe before each formula, and count them."""
    joined = "".join(texts)
    starts = {start for start in _STARTS if start in joined}
    suspects = [text for text in texts if text and text[0] in starts] if starts else []
    formulas = set(filter(re.compile(_FORMULA).match, suspects) if suspects else ())
    rows = [row for row, text in enumerate(texts) if text in formulas] if formulas else []
    for row in rows:
        texts[row] = "'" + texts[row]
    return len(rows)


def _quoted(texts: list[str], delimiter: str) -> Sequence[str]:
    joined = "".join(texts)
    if '"' in joined or "\n" in joined or "\r" in joined:
        needs_quotes = re.compile(f'["\r\n{delimiter}]').search
        return ['"' + t.replace('"', '""') + '"' if needs_quotes(t) else t for t in texts]
    return [f'"{t}"' if delimiter in t else t for t in texts] if delimiter in joined else texts

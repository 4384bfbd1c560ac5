"""CSV and TSV by RFC 4180, with text that a spreadsheet would run as a formula guarded."""

import csv
import re
from operator import ne
from typing import TextIO

from gridwright.base_table import BaseTable
from gridwright.core.findings import Finding, counted
from gridwright.interpret.records.flat import Flat
from gridwright.interpret.types.column import with_misfits
from gridwright.options import Settings
from gridwright.writers.items import flat_for
from gridwright.writers.values import plain_column

_SIGNS = r"=+\-@＝＋－＠"
_RISKY = f"{_SIGNS}\t\r\n\0"
# A sign and one number, perhaps with a currency or a unit: nothing to call, fetch or compute.
_HARMLESS = r"""[-－]+ | [+＋] | [-+－＋] [ ]? (?:[A-Z]{0,3}[$¢-¥₠-₿][ ]?)?
    [.,]? \d [\d.,'’ \u00a0\u2009\u202f]*+ (?:[eE][-+]?\d+)?
    (?:[%‰$¢-¥₠-₿] | °?[^\W\d_]{0,4})"""
_FORMULA = rf"(?x) (?!(?:{_HARMLESS})\Z) (?:[\t\r\n\0] | (?:[ ]\s*)? [{_SIGNS}])"
# Where lists are written with ";", a spreadsheet starts a new cell after one, quoted or not.
_BEFORE_INNER_CALL = rf'(?:;(?="*[{_SIGNS}])|[\r\n](?="*=))(?=[^;\r\n]*?\w[(|])'


def write_csv(table: BaseTable, out: TextIO, settings: Settings) -> list[Finding]:
    return write_flat(flat_for(table, settings), out, settings, settings.delimiter or ",")


def write_tsv(table: BaseTable, out: TextIO, settings: Settings) -> list[Finding]:
    return write_flat(flat_for(table, settings), out, settings, settings.delimiter or "\t")


def write_flat(flat: Flat, out: TextIO, settings: Settings, delimiter: str = ",") -> list[Finding]:
    columns, guarded = [], 0
    for each in flat.columns:
        values = with_misfits(plain_column(each), each.misfits) if settings.typed else each.values
        texts = [each.column.name, *values]
        columns.append(_guarded(texts) if settings.guard else texts)
        guarded += 0 if columns[-1] is texts else sum(map(ne, texts, columns[-1]))
    out.write("\ufeff" if settings.bom else "")
    csv.writer(out, delimiter=delimiter).writerows(zip(*columns, strict=True))
    message = (
        f"guarded {counted(guarded, 'cell')} that a spreadsheet would run as a formula "
        "with a leading '; --no-guard or guard=False writes the text as it is"
    )
    return [Finding("formula_guarded", "note", message)] if guarded else []


def _guarded(texts: list[str]) -> list[str]:
    whole = "".join(texts)
    if not any(map(whole.__contains__, _RISKY)):
        return texts
    is_formula, inside = re.compile(_FORMULA).match, re.compile(_BEFORE_INNER_CALL).sub
    texts = [inside(r"\g<0>'", text) if "(" in text or "|" in text else text for text in texts]
    return ["'" + text if is_formula(text) else text for text in texts]

"""CSV and TSV by RFC 4180, with text that a spreadsheet would run as a formula guarded."""

import csv
import re
from itertools import chain
from typing import TextIO

from gridwright.base_table import BaseTable
from gridwright.core.findings import Finding, counted
from gridwright.core.packed import joined
from gridwright.interpret.records.flat import Flat, FlatColumn
from gridwright.interpret.types.column import with_misfits
from gridwright.options import Settings
from gridwright.text.shapes import rows_matching
from gridwright.writers.items import flat_for
from gridwright.writers.values import plain_column

_SIGNS = r"=+\-@＝＋－＠"
_SUSPECT_START = rf"\n[\t\r\0 {_SIGNS}](?!(?<=-)\d[\d.,]*+\n)"  # not just a negative number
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
    out.write("\ufeff" if settings.bom else "")
    writer, guarded = csv.writer(out, delimiter=delimiter), 0
    bodies = ([_texts(each, settings) for each in batch.columns] for batch in flat.batches())
    for columns in chain([[[name] for name in flat.names]], bodies):
        guarded += sum(map(_guard, columns)) if settings.guard else 0
        writer.writerows(zip(*columns, strict=True))
    message = (
        f"guarded {counted(guarded, 'cell')} that a spreadsheet would run as a formula "
        "with a leading '; --no-guard or guard=False writes the text as it is"
    )
    return [Finding("formula_guarded", "note", message)] if guarded else []


def _texts(flat: FlatColumn, settings: Settings) -> list[str]:
    return list(with_misfits(plain_column(flat), flat.misfits) if settings.typed else flat.values)


def _guard(texts: list[str]) -> int:
    """Put the marks in, and return how many texts have got one."""
    changed, lines = 0, joined(texts, "\n", "\r")
    starts = rows_matching(_SUSPECT_START, f"\n{lines}\n")
    calls = rows_matching("[(|]", lines) if ";" in lines or "\r" in lines else ()
    for row in {*starts, *calls}:
        text = re.sub(_BEFORE_INNER_CALL, r"\g<0>'", texts[row])
        text = f"'{text}" if re.match(_FORMULA, text) else text
        changed, texts[row] = changed + (text != texts[row]), text
    return changed

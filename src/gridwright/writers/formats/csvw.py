"""W3C CSV on the Web: a CSV file with its metadata, and the JSON that the two stand for."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from gridwright.base_table import BaseTable
from gridwright.core.files import refuse_source, replacing
from gridwright.core.findings import Finding, doubts
from gridwright.interpret.records.flat import Flat, FlatColumn
from gridwright.options import Settings
from gridwright.writers.formats.delimited import write_flat
from gridwright.writers.formats.records import json_list, json_object
from gridwright.writers.items import flat_for
from gridwright.writers.names import source_name, source_stem
from gridwright.writers.registry import FORMATS
from gridwright.writers.values import json_column, plain_column, to_json

Json = dict[str, Any]

_DATATYPES = {"text": "string", "datetime": "dateTime"}  # the others have the same names
# By default a CSVW reader trims cells, and drops every row that starts with "#".
_DIALECT = {"encoding": "utf-8", "header": True, "trim": False, "commentPrefix": "\x1e"}


def write(table: BaseTable, path: Path, settings: Settings) -> list[Finding]:
    """Write `path`, and its metadata where CSVW readers look: `path-metadata.json`."""
    flat = _flat(table, settings)
    metadata = {
        "@context": "http://www.w3.org/ns/csvw",
        "url": quote(path.name),
        **_about(table, flat),
        "dialect": _DIALECT,
        "tableSchema": {"columns": list(map(_column, flat.columns))},
    }
    beside = path.with_name(path.name + FORMATS["csvw"].beside)
    refuse_source(beside, table.source)
    with replacing(beside) as metadata_draft, replacing(path) as draft:
        metadata_draft.write_text(json.dumps(metadata, indent=2) + "\n", encoding="utf-8")
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as out:
            return write_flat(flat, out, settings.updated(bom=False))


def write_json(tables: Iterable[BaseTable], out: TextIO, settings: Settings) -> None:
    """Standard mode: the tables, with what describes them and where each row stands."""
    out.write('{"tables": ')
    out.writelines(json_list(_table(table, _flat(table, settings)) for table in tables))
    out.write("}\n")


def write_minimal_json(tables: Iterable[BaseTable], out: TextIO, settings: Settings) -> None:
    """Minimal mode: one list of what the rows of all the tables describe."""
    subjects = (_subjects(_flat(table, settings)) for table in tables)
    out.writelines(json_list(chain.from_iterable(subjects)))
    out.write("\n")


def _table(table: BaseTable, flat: Flat) -> Iterator[str]:
    url = quote(f"{source_stem(table.source)}-{table.number}.csv")
    rows = [
        f'{{"url": "{url}#row={number + 1}", "rownum": {number}, "describes": [{subject}]}}'
        for number, subject in enumerate(_subjects(flat), 1)
    ]
    return json_object({"url": url, **_about(table, flat)}, "row", rows)


def _flat(table: BaseTable, settings: Settings) -> Flat:
    return flat_for(table, settings).with_companions()


def _subjects(flat: Flat) -> list[str]:
    """Each row as an object. CSVW leaves out missing values."""
    columns = map(_properties, flat.columns)
    return [f"{{{''.join(row)[2:]}}}" for row in zip(*columns, strict=True)]


def _properties(flat: FlatColumn) -> list[str]:
    quotes, texts = json_column(flat)
    start = f", {to_json(flat.column.name)}: {quotes}"
    missing = ("",) if quotes else ("null", '""')
    return ["" if text in missing else f"{start}{text}{quotes}" for text in texts]


def _about(table: BaseTable, flat: Flat) -> Json:
    units = [
        f"Row {row + 1} of {each.column.name} is in {unit or 'no unit'}."
        for each in flat.columns
        for row, unit in each.row_units.items()
    ]
    about = {
        "dc:title": table.caption,
        "dc:source": source_name(table.source),
        "rdfs:comment": [*units, *(finding.message for finding in doubts(table.findings))],
    }
    return {key: value for key, value in about.items() if value}


def _column(flat: FlatColumn) -> Json:
    column = flat.column
    described = {
        "titles": column.name,  # from which CSVW derives the name
        "datatype": _datatype(flat),
        "rdfs:label": list(column.path),
        "schema:unitText": column.unit,
    }
    return {key: value for key, value in described.items() if value}


def _datatype(flat: FlatColumn) -> str:
    kind = flat.column.type
    if kind == "decimal" and "E" in "".join(plain_column(flat)):
        return "double"  # a CSVW decimal has no exponent
    return _DATATYPES.get(kind, kind)

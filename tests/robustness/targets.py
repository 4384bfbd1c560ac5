"""What is fuzzed: each part's fixtures, how they are edited, and what is then done with them."""

import io
import random
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial, reduce
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, get_args

import numpy as np
from hypothesis import strategies as st

import gridwright
from gridwright.base_table import flat_of, view_of
from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.file import from_toml, to_toml
from gridwright.contracts.infer import infer_contract
from gridwright.core.items import FoundTable
from gridwright.layout import join_pages, lay_out
from gridwright.options import DEFAULTS, Settings, TableKind
from gridwright.readers.scan.models.vision.replies import NoAnswer, tables_in
from gridwright.readers.workbooks.number_formats import display, display_text
from gridwright.writers.destination import export
from gridwright.writers.registry import FORMATS
from tests.readers.workbooks import test_xlsb
from tests.robustness import mutations, seeds
from tests.support import table_of

# So low that whatever takes seconds is a hang, and not an input that is merely large.
LIMITS = gridwright.Limits(
    grid_slots=50_000, filled_slots=10_000, repeated_text=1_000_000, pixels=4_000_000
)
OPTIONS = [
    *[{}] * 6,
    {"visibility": "all", "nested": "text", "with_text": True},
    {"long": True, "data_only": True, "rescale": True},
    {"links": True, "data_attributes": "*", "role_column": True, "duplicates": "list"},
    {"header_rows": 0, "tidy": False},
    {"header_rows": 3, "locale": "de"},
]
WRITERS = [name for name in FORMATS if name != "csvw"]  # which needs a folder
_CODE_WORDS = [
    *'0#?.,;%/\\"_*@[]eEdmyhs',
    "[h]",
    "[>1]",
    "[=",
    "AM/PM",
    "General",
    "E+",
    "[$-F800]",
]
_MARKDOWN_WORDS = [*"| || \\| :-: --- ` ``` ** ~~ [^1] [a](b) <br> <td> # >".split(), "\n", "\n\n"]
_REPORT_WORDS = [*"\n\f\t\r|+│┼中", "\n\n", " " * 3, " " * 40, "\n-----\n", "\n+--+--+\n", "Page 2"]
_MAIL_WORDS = [
    *'= =? ?= =?utf-8?b?/w==?= =?x?q?a?= ; *= *0*= " ( < @ -- \n\n'.split(" "),
    *(f"\nContent-Type: {kind}\n" for kind in ("message/rfc822", "multipart/related", "text/css")),
    *(f"\nContent-Transfer-Encoding: {it}\n" for it in ("base64", "quoted-printable", "uuencode")),
    *(f"; charset={name}" for name in ("utf-16", "hex", "x", '""')),
    "\nContent-Disposition: attachment; filename*=x'y'%ff\n",
    "\nContent-Location: http://[x\n",
]
_STORED = np.array([0, 1, -1, 0.5, 60, 45_000.75, 2_958_465.999999, 1e-9, -1e15, 1e308, 5e-324])


class Target(NamedTuple):
    fixtures: Callable[[], Iterable]
    edit: Callable
    exercise: Callable  # takes the edited fixture and a Random


def use(tables, rng):
    """All that a user may do with a table: its records, its checks, and one of the writers."""
    for table in tables:
        assert len(table.rows()) == len(table.row_roles) == len(table.row_paths)
        assert len(list(flat_of(table, typed=True).records())) == len(table.row_roles)
        assert len(table.cells) == len(table.grid.texts)
        assert all(finding.message for finding in table.findings)
        assert table.kind is None or table.kind in get_args(TableKind)
    if tables:
        settings = Settings(typed=rng.choice((None, True)), fill=rng.choice(("repeat", "blank")))
        export([rng.choice(tables)], io.BytesIO(), rng.choice(WRITERS), settings)


def options(rng):
    return {"limits": LIMITS, **rng.choice(OPTIONS)}


def read(data, rng, **keywords):
    data = data.encode() if isinstance(data, str) else data
    document = gridwright.read(data, with_fields=rng.random() < 0.3, **options(rng), **keywords)
    use(document, rng)


def _combine(data, rng):
    """Beside an invoice that is sound."""
    keywords = rng.choice(({}, {"accept": True}, {"kind": "line_items"}, {"doubt_column": True}))
    inputs = [gridwright.read(each, limits=LIMITS) for each in (fixtures("invoices")[0], data)]
    combined = gridwright.combine(inputs, fields=["invoice_number", "total"], **keywords)
    gridwright.write(combined, io.BytesIO(), rng.choice(("csv", "json", "xlsx", "parquet")))


def _edit_column(texts, rng):
    """One text, or all alike, since a column's type is decided by most of its cells."""
    chosen, seed = rng.randrange(2 * len(texts)), rng.random()
    return tuple(
        mutations.edit_text(text, random.Random(seed))
        if n == chosen or chosen >= len(texts)
        else text
        for n, text in enumerate(texts)
    )


def _type(texts, rng):
    language = rng.choice(("", "", "de", "fr-CH", "hi", "ar", "ja", "xx"))
    use([table_of([[text] for text in texts], language=language, rescale=rng.random() < 0.3)], rng)


def _check(rows, rng):
    use([table_of(rows, **rng.choice(OPTIONS))], rng)


def _display(code, rng):
    display(code, _STORED, from_1904=rng.random() < 0.2)
    display_text(code, "text")


def _lay_out(page, rng):
    settings = DEFAULTS.updated(**options(rng))
    pages = [page, page._replace(number=2)][: rng.choice((1, 1, 2))]
    items = join_pages((lay_out(page, settings) for page in pages), settings)
    use([gridwright.Table(it, settings) for it in items if isinstance(it, FoundTable)], rng)


def _edit_pdf(data, rng):
    if rng.random() < 0.1:
        return mutations.edit_bytes(data, rng)
    operators = [
        "\n0 1 -1 0 400 0 cm\n",
        "\n1 0 0 0 0 0 cm\n",
        "\nW n\n",
        "\n3 Tr\n",
        "\n9 Tc\n",
        "\nf\n",
    ]
    return mutations.edit_text(data.decode("latin-1"), rng, operators).encode("latin-1", "replace")


def _sanitise(reply, rng):
    settings = DEFAULTS.updated(limits=LIMITS)
    with suppress(NoAnswer):  # which the reader turns into a finding
        use([gridwright.Table(found, settings) for found in tables_in(reply, settings)], rng)


def _candidates(page):
    document = gridwright.read(page.encode(), limits=LIMITS)
    return [CandidateTable(view_of(table), table.number, document.findings) for table in document]


def _contracts():
    tables = {page: _candidates(page) for page in seeds.pages()}
    return [(to_toml(infer_contract(own[0], own)), page) for page, own in tables.items() if own]


def _edit_contract(pair, rng):
    contract, page = pair
    if rng.random() < 0.5:
        return contract, mutations.edit_markup(page, rng)
    lines = contract.splitlines()
    one, other = rng.randrange(len(lines)), rng.choice(lines)
    swapped = f"{lines[one].partition('=')[0]}={other.partition('=')[2]}"
    lines[one] = rng.choice(("", swapped, mutations.edit_text(lines[one], rng)))
    return "\n".join(lines), page


def _judge(pair, rng):
    tables = _candidates(pair[1])
    if tables:
        from_toml(to_toml(infer_contract(tables[0], tables)))
    with TemporaryDirectory() as folder:
        (contract := Path(folder, "contract.toml")).write_bytes(pair[0].encode())
        use(gridwright.read(pair[1].encode(), contract=contract, limits=LIMITS), rng)


def _edit_encoded(data, rng, words=()):
    """`words` are those that mean something in the format."""
    if rng.random() < 0.1:
        return mutations.edit_bytes(data, rng)
    words = words if words and rng.random() < 0.6 else mutations.SIGNS
    return mutations.edit_text(data.decode("utf-8", "replace"), rng, words).encode()


def _edit_start(data, rng):
    """A picture's sizes and settings are in its first bytes."""
    size = rng.choice((40, 200, len(data)))
    return mutations.edit_bytes(data[:size], rng) + data[size:]


TARGETS = {
    "html": Target(seeds.pages, mutations.edit_markup, read),
    "delimited": Target(seeds.built("csv"), _edit_encoded, read),
    "json": Target(seeds.built("json"), mutations.edit_json, read),
    "cells": Target(seeds.built("cells"), mutations.edit_json, read),
    "markdown": Target(
        lambda: [*seeds.saved("md")(), seeds.written("markdown")],
        partial(_edit_encoded, words=_MARKDOWN_WORDS),
        read,
    ),
    "reports": Target(seeds.reports, partial(_edit_encoded, words=_REPORT_WORDS), read),
    "mail": Target(seeds.mails, partial(_edit_encoded, words=_MAIL_WORDS), read),
    "archives": Target(seeds.archives, mutations.edit_field, read),
    "encrypted": Target(seeds.encrypted, mutations.edit_field, partial(read, password="open")),
    "excel-xml": Target(seeds.excel_xml, mutations.edit_xml, read),
    "invoices": Target(seeds.invoices, _edit_encoded, _combine),
    **{
        name: Target(
            lambda name=name: map(seeds.trimmed, seeds.built(name)()), mutations.edit_archive, read
        )
        for name in ("docx", "pptx", "xlsx", "ods", "odt")
    },
    "xlsb": Target(lambda: [test_xlsb.workbook()], mutations.edit_archive, read),
    "xls": Target(lambda: seeds.converted()[:1], mutations.edit_field, read),
    "converted": Target(
        lambda: map(seeds.trimmed, seeds.converted()[1:]), mutations.edit_archive, read
    ),
    "pdf": Target(seeds.built("pdf", "unruled.pdf"), _edit_pdf, read),
    "pictures": Target(seeds.pictures, _edit_start, read),
    "scans": Target(lambda: seeds.pictures()[:1], mutations.edit_picture, read),
    "layout": Target(seeds.laid_pages, mutations.edit_page, _lay_out),
    "formats": Target(
        lambda: seeds.FORMAT_CODES, partial(mutations.edit_text, words=_CODE_WORDS), _display
    ),
    "values": Target(seeds.columns, _edit_column, _type),
    "checks": Target(seeds.ledgers, mutations.edit_rows, _check),
    "sanitiser": Target(seeds.replies, mutations.edit_markup, _sanitise),
    "contracts": Target(_contracts, _edit_contract, _judge),
}


@cache
def fixtures(name):
    return list(TARGETS[name].fixtures())


def cases(name):
    """A fixture's number and the seeds of its edits, which shrink to the fewest that matter."""
    edits = st.lists(st.integers(0, 2**24), min_size=1, max_size=6)
    return st.tuples(st.integers(0, len(fixtures(name)) - 1), edits)


def mutated(name, case):
    number, edits = case
    randoms = (random.Random(f"{number} {step} {seed}") for step, seed in enumerate(edits))
    return reduce(TARGETS[name].edit, randoms, fixtures(name)[number])


def exercise(name, value):
    """Whether it gave a result. The only other way out is a `GridwrightError`."""
    with suppress(gridwright.GridwrightError):
        TARGETS[name].exercise(value, random.Random(zlib.crc32(ascii(value).encode())))
        return True
    return False

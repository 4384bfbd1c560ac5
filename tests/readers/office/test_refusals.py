import contextlib
import random
import re
from struct import pack

import pytest

import gridwright
from gridwright.errors import FormatError, GridwrightError, LimitError, PasswordError
from tests.readers.office import test_odf, test_slides, test_word
from tests.readers.office.files import converted, docx, edited, odf, pptx, unzipped, zipped
from tests.readers.workbooks import test_workbooks, test_xlsb
from tests.readers.workbooks.books import written

SAMPLES = {
    "docx": lambda: docx(test_word.SMALL),
    "pptx": lambda: pptx(test_slides.frame(*test_slides.ROWS) + test_slides.title("Costs")),
    "odt": lambda: odf("text", test_odf.SMALL),
    "ods": lambda: odf("spreadsheet", test_odf.SMALL),
    "xlsx": lambda: written(test_workbooks.varied),
    "xlsb": test_xlsb.workbook,
}


def compound(stream):
    """A compound file with one empty stream."""

    def entry(name, kind, child):
        label = (name + "\0").encode("utf-16-le")
        return pack("<64sHBB3i36xiI4x", label, len(label), kind, 1, -1, -1, child, -2, 0)

    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + pack("<16x5H6x", 62, 3, 0xFFFE, 9, 6)
    header += pack("<9i", 0, 1, 1, 0, 4096, -2, 0, -2, 0) + pack("<109i", 0, *[-1] * 108)
    directory = entry("Root Entry", 5, 1) + entry(stream, 2, -1)
    return header + pack("<128i", -3, -2, *[-1] * 126) + directory.ljust(512, b"\0")


@pytest.mark.parametrize(
    ("file", "error", "words"),
    [
        (compound("EncryptedPackage"), PasswordError, "save a copy without the password"),
        (compound("WordDocument"), FormatError, r"old binary Word file \(.doc\); save it as .docx"),
        (compound("PowerPoint Document"), FormatError, "old binary PowerPoint file"),
        (compound("Mail"), FormatError, "holds no workbook"),
        (compound("Workbook")[:700], FormatError, "truncated or damaged"),
        (compound("__properties_version1.0"), FormatError, "Outlook message"),
        (
            zipped({"content.xml": "?", "META-INF/manifest.xml": "<encryption-data/>"}),
            PasswordError,
            "password-protected",
        ),
    ],
    ids=range(7),
)
def test_one_line_says_what_the_file_is(file, error, words):
    with pytest.raises(error, match=words) as raised:
        gridwright.read(file)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_truncated_file(kind):
    with pytest.raises(FormatError, match="truncated or damaged"):
        gridwright.read(SAMPLES[kind]()[:-40])


@pytest.mark.parametrize(
    ("kind", "part"),
    [("docx", "word/document.xml"), ("ods", "content.xml"), ("xlsx", "xl/sharedStrings.xml")],
)
def test_no_entity_is_expanded(kind, part, tmp_path):
    (tmp_path / "private.txt").write_text("private", encoding="utf-8")
    declaration = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'

    def declare(xml):
        return declaration + re.sub(r"<\?.*\?>", "", xml).replace("Paint", "&e;").replace(
            "Zip", "&e;"
        )

    with pytest.raises(FormatError, match="declares XML entities"):
        gridwright.read(edited(SAMPLES[kind](), part, declare))


@pytest.mark.parametrize("limit", ["archive_bytes", "archive_entries", "archive_ratio"])
def test_archive_limits(limit):
    with pytest.raises(LimitError, match=limit):
        gridwright.read(docx(" " * 10_000_001), limits={limit: 2})


def damaged(data, rng):
    """With a few bytes changed, or an element or attribute gone."""
    if data.startswith(b"<") and rng.random() < 0.8:
        pattern = rng.choice(
            [rb' [\w:]+="[^"]*"', rb"<[^<>]*/>", rb"(?<=[\">])\d+", rb"<([\w:]+)>.*?</\1>"]
        )
        if found := list(re.finditer(pattern, data)):
            start, end = rng.choice(found).span()
            return data[:start] + rng.choice([b"", b"", b"-1", b"9" * 12]) + data[end:]
    changed = bytearray(data)
    for _ in range(3):
        changed[rng.randrange(len(changed))] = rng.randrange(256)
    return bytes(changed)


@pytest.mark.parametrize("kind", SAMPLES)
def test_damage_gives_tables_or_an_error(kind):
    rng, parts, read = random.Random(1), unzipped(SAMPLES[kind]()), 0
    for name in rng.choices(sorted(parts), k=200):
        with contextlib.suppress(GridwrightError):
            for table in gridwright.read(zipped(parts | {name: damaged(parts[name], rng)})):
                read += len(table.cells)
    assert read


def test_a_damaged_xls_gives_tables_or_an_error(tmp_path):
    rng, file, read = random.Random(1), converted(SAMPLES["xlsx"](), "xlsx", "xls", tmp_path), 0
    for _ in range(200):
        with contextlib.suppress(GridwrightError):
            read += len(gridwright.read(damaged(file, rng)))
    assert read

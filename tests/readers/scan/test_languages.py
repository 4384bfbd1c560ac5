"""Scripts that the bundled model lacks: read by Tesseract on request, and in doubt otherwise."""

import json
from pathlib import Path

import pytest

import gridwright
from gridwright.errors import MissingExtraError, OptionError
from gridwright.readers.scan.ocr import tesseract
from tests.readers.scan.drawing import kinds, texts
from tests.support import program, unavailable

PICTURES = Path(__file__).with_name("pictures")
TABLES = json.loads((PICTURES / "languages.json").read_text("utf-8"))


@pytest.mark.parametrize("language", TABLES)
def test_a_language_is_read_on_request(language):
    program("tesseract")
    try:
        tesseract.check_language(language)
    except OptionError as error:
        unavailable(str(error))
    (table,) = gridwright.read(PICTURES / f"{language}.png", ocr_language=language)
    assert [row[2] for row in texts(table)] == [row[2] for row in TABLES[language]]
    pairs = [
        pair
        for rows in zip(texts(table), TABLES[language], strict=True)
        for pair in zip(*rows, strict=True)
    ]
    assert sum(read != right for read, right in pairs) <= 2  # its data differs between systems


@pytest.mark.filterwarnings("ignore::gridwright.errors.ReviewWarning")
@pytest.mark.parametrize("name", [*TABLES, "vietnamese"])
def test_a_script_that_cannot_be_read_is_a_doubt(name):
    document = gridwright.read(PICTURES / f"{name}.png")
    assert "unreadable_script" in kinds(document).union(*map(kinds, document))


def test_a_language_that_is_not_installed_is_named():
    program("tesseract")
    with pytest.raises(OptionError, match="no data for 'russian', only for"):
        gridwright.read(PICTURES / "rus.png", ocr_language="russian")


def test_without_tesseract_the_error_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingExtraError, match="apt install tesseract-ocr"):
        gridwright.read(PICTURES / "rus.png", ocr_language="rus")

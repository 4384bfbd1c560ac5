from pathlib import Path

import pytest
import reportlab

from generator import measure

FONTS = Path(reportlab.__file__).with_name("fonts")
FACES = {(0, 0): "Vera", (1, 0): "VeraBd", (0, 1): "VeraIt", (1, 1): "VeraBI"}


@pytest.fixture(autouse=True)
def own_fonts(monkeypatch, tmp_path_factory):
    """Text is measured and set in the fonts that come with ReportLab, whatever is installed."""

    def font_file(family, bold=False, italic=False):
        return str(FONTS / f"{FACES[bold, italic]}.ttf")

    monkeypatch.setattr(measure, "installed", lambda: {"Bitstream Vera Sans"})
    monkeypatch.setattr(measure, "font_file", font_file)
    folder = tmp_path_factory.mktemp("fonts")
    settings = f"<fontconfig><dir>{FONTS}</dir><cachedir>{folder}</cachedir></fontconfig>"
    (folder / "fonts.conf").write_text(settings, encoding="utf-8")
    monkeypatch.setenv("FONTCONFIG_FILE", str(folder / "fonts.conf"))

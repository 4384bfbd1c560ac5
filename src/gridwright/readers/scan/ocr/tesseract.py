"""The scripts that the bundled model lacks, read by the Tesseract program."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps

from gridwright.errors import MissingExtraError, OptionError
from gridwright.layout.page import Word
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr.words import CAP_HEIGHT, FontMetrics, word_at

_LETTER, _MARGIN = 28, 12  # pixels, at which it reads best
_SURE = 0.82  # it gives wrong words up to 0.8, so a lower confidence is halved to raise a doubt
_WORD_LEVEL = "5"
_SETTINGS = (
    *("--psm", "7"),  # a page is one line
    *("-c", "tessedit_create_txt=1", "-c", "tessedit_create_tsv=1"),
)
# In these it finds a word in every letter or syllable, unless it is told to go by the gaps.
_BY_GAPS = {"chi_sim", "chi_tra", "jpn", "khm", "kor", "lao", "tha"}
_SPLIT_SARA_AM = "\u0e4d\u0e32", "\u0e33"  # a Thai vowel that it writes in two parts
_DIRECTION_MARKS = dict.fromkeys((0x200E, 0x200F))


def check_language(language: str) -> None:
    if not shutil.which("tesseract"):
        raise MissingExtraError(
            "ocr_language needs the Tesseract program and that language's data, such as from "
            "`apt install tesseract-ocr-rus` or `brew install tesseract-lang`"
        )
    for name in sorted(set(language.split("+")) - set(_installed())):
        raise OptionError(
            f"ocr_language: Tesseract has no data for {name!r}, only for "
            f"{', '.join(_installed())}; packages such as tesseract-ocr-rus add it"
        )


def read_phrases(phrases: Sequence[PhraseImage], size: float, language: str) -> list[list[Word]]:
    """Each phrase is one word, or none. They go to one run, as the pages of a TIFF."""
    if not phrases:
        return []
    first, *rest = (_line_picture(phrase, _LETTER / size) for phrase in phrases)
    spaces = f"preserve_interword_spaces={int(bool(_BY_GAPS & set(language.split('+'))))}"
    with TemporaryDirectory() as folder:
        lines = Path(folder, "lines.tif")
        first.save(lines, save_all=True, append_images=rest, dpi=(300, 300))
        _run(str(lines), str(lines.with_suffix("")), "-l", language, *_SETTINGS, "-c", spaces)
        # Only the plain text has the right spaces in Thai and Korean.
        texts = lines.with_suffix(".txt").read_text("utf-8").split("\f")
        confidences = _least_confidences(lines.with_suffix(".tsv").read_text("utf-8"))
    return [
        _as_words(text, confidences.get(number, 0), phrase, size)
        for number, (phrase, text) in enumerate(zip(phrases, texts, strict=False), 1)
    ]


def _line_picture(phrase: PhraseImage, zoom: float) -> Image.Image:
    picture = ImageOps.autocontrast(Image.fromarray(phrase.picture))
    return ImageOps.expand(ImageOps.scale(picture, zoom), _MARGIN, 255)


def _least_confidences(table: str) -> dict[int, float]:
    """Among the words of each page, by its number."""
    least: dict[int, float] = {}
    for level, page, *_, percent, text in (row.split("\t") for row in table.splitlines()):
        if level == _WORD_LEVEL and text.strip():
            least[int(page)] = min(float(percent) / 100, least.get(int(page), 1))
    return least


def _as_words(text: str, confidence: float, phrase: PhraseImage, size: float) -> list[Word]:
    left, top, right, bottom = phrase.box
    text = " ".join(text.translate(_DIRECTION_MARKS).replace(*_SPLIT_SARA_AM).split())
    metrics = FontMetrics((top + bottom + size) / 2, size / CAP_HEIGHT)
    return (
        [word_at(text, left, right, metrics, confidence if confidence > _SURE else confidence / 2)]
        if text
        else []
    )


@cache
def _installed() -> list[str]:
    return [name for name in _run("--list-langs")[1:] if name != "osd"]


def _run(*arguments: str) -> list[str]:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # more threads only spin
    done = subprocess.run(
        ["tesseract", *arguments], capture_output=True, env=environment, check=False
    )
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())[-200:]
        raise OptionError(f"ocr_language: Tesseract failed: {said}")
    return done.stdout.decode(errors="replace").splitlines()

"""What the recognizer leaves open, settled by the ink and by the rest of the page."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from gridwright.layout.page import Word
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr.lookalikes import find_blots, in_context, spelled_alike
from gridwright.readers.scan.ocr.punctuation import with_missed_marks
from gridwright.readers.scan.ocr.read_phrases import QUICK, PhraseReader
from gridwright.readers.scan.ocr.recognizer import Character
from gridwright.readers.scan.ocr.words import words_of
from tests.readers.scan.drawing import font

LETTER, DOT, HYPHEN = np.s_[0:18], np.s_[15:18], np.s_[10:12]  # the rows that each has ink in


def word(text, confidence=0.9):
    return Word(text, 0, 0, 60, 10, 10, confidence=confidence)


def inked(*pieces):
    """A phrase from each piece's left, width and rows."""
    ink = np.zeros((24, 200), bool)
    for left, width, rows in pieces:
        ink[rows, left : left + width] = True
    return PhraseImage(0, 0, np.where(ink, 0, 255).astype(np.uint8), ink)


def read(text, pieces):
    return [Character(c, x + width / 2, 0.9) for c, (x, width, _) in zip(text, pieces, strict=True)]


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("Tota1 Due", "Total Due"),
        ("1,2O4", "1,204"),
        ("S12.50", "$12.50"),
        ("A1", "A1"),
        ("No. 1O", "No. 10"),
        ("H2O", "H2O"),
        ("HCl", "HCl"),
    ],
)
def test_a_lookalike_goes_by_its_neighbours(seen, meant):
    assert "".join(c.text for c in in_context([Character(c, 0, 0.9) for c in seen])) == meant


def test_a_sure_character_stays():
    characters = [Character(c, 0, 0.99) for c in "1O4"]
    assert in_context(characters) == characters


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("Illinois Illinois I1linois", "Illinois Illinois Illinois"),
        ("Sprıngs 25℃", "Springs 25°C"),
        ("Kırşehir Aydın", "Kırşehir Aydın"),
        ("it’s Joe's", "it’s Joe’s"),
        ("£’000 £'000 1990's 5'", "£’000 £’000 1990’s 5'"),
        ("’Wind’ ’000", "‘Wind’ ’000"),
        ('"Rocky”', "“Rocky”"),
        ('12" 14" 16" 18”', '12" 14" 16" 18”'),
        ("−0.5 -20 1-2", "−0.5 −20 1-2"),
    ],
)
def test_a_page_is_spelled_in_one_way(seen, meant):
    assert [w.text for w in spelled_alike(list(map(word, seen.split())))] == meant.split()


def test_a_lone_chinese_character_is_a_blot_unless_it_is_clear_or_the_page_has_others():
    phrases = {0: [word("Votes")], 1: [word("名", 0.93)], 2: [word("男", 1.0)]}
    assert find_blots(phrases) == [1]
    assert find_blots(phrases | {3: [word("合計", 0.99)]}) == []


@pytest.mark.parametrize(("gap", "texts"), [(4, ["159100"]), (10, ["159", "100"])])
def test_figures_part_where_their_digits_break_step(gap, texts):
    pieces = [(13 * place + (gap - 2) * (place > 2), 11, LETTER) for place in range(6)]
    assert [w.text for w in words_of(inked(*pieces), read("159100", pieces), 18)] == texts


def test_a_raised_dot_between_words_is_a_hyphen():
    pieces = [(0, 11, LETTER), (14, 4, HYPHEN), (21, 11, LETTER)]
    assert [w.text for w in words_of(inked(*pieces), read("A.B", pieces), 18)] == ["A-B"]


def test_a_point_that_was_passed_over_is_put_back_as_a_doubt():
    pieces = [(0, 11, LETTER), (13, 3, DOT), (18, 11, LETTER)]
    characters = with_missed_marks(read("25", pieces[::2]), inked(*pieces), 18, 25)
    assert [(c.text, c.confidence < 0.7) for c in characters] == [
        ("2", False),
        (".", True),
        ("5", False),
    ]


def test_an_unsure_figure_is_read_again_behind_a_word_that_stands_upright():
    picture = Image.new("L", (90, 40), 255)
    ImageDraw.Draw(picture).text((10, 30), "6'900", 0, font(), "ls")
    phrase = PhraseImage(0, 0, np.asarray(picture), np.asarray(picture) < 160)

    class Unsure(PhraseReader):
        def characters(self, *_, **__):
            return upside_down

    upside_down = [Character(c, 16 + 12 * place, 0.3) for place, c in enumerate("006,9")]
    assert [w.text for w in Unsure(None, 17, QUICK)._words(phrase, upside_down)] == ["6'900"]


def test_a_solid_square_is_a_bullet():
    [[bullet]] = PhraseReader(None, 18, QUICK).words([inked((20, 14, np.s_[4:18]))])
    assert bullet.text == "■"

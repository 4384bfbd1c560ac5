"""What real paper adds to a table: dotted rules, black borders, and letters that are stacked."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

import gridwright
from gridwright.options import DEFAULTS
from gridwright.readers.scan.image.components import find_components
from gridwright.readers.scan.image.coordinates import PageFrame
from gridwright.readers.scan.image.deskew import deskew
from gridwright.readers.scan.image.paper import without_paper_lines
from gridwright.readers.scan.ocr.recognizer import recognizer
from gridwright.readers.scan.page import ScannedPage
from tests.readers.scan.drawing import (
    HEIGHT,
    LEFT,
    ROWS,
    TOP,
    WIDTH,
    drawn,
    font,
    kinds,
    only_table,
    saved,
    texts,
)

PLAIN = sorted(word for row in ROWS for text in row for word in text.split())


def page_of(picture):
    deskewed = deskew(np.asarray(picture), recognizer(None))
    frame = PageFrame.of(deskewed.mesh, picture.size, (0, 0, *picture.size))
    page = ScannedPage(deskewed, frame, DEFAULTS)
    page.read(range(len(page.phrases)))
    return page.page(1)


def test_dotted_borders_part_wrapped_cells():
    (table,) = gridwright.read(Path(__file__).with_name("pictures") / "scan-dotted-rules.png")
    assert texts(table) == [
        ["Serial", "Equipment", "Location", "Year"],
        ["SN-20418", "Pillar drill with foot switch", "Bay 2", "2019"],
        ["SN-20533", "Band saw", "Bay 4", "2021"],
        ["SN-21007", "Dust extractor", "Roof plant room", "2022"],
        ["SN-21460", "Bench grinder", "Bay 1", "2024"],
    ]


@pytest.mark.parametrize(("length", "pitch"), [(1, 6), (2, 12), (7, 14)])
def test_vertical_dots_and_dashes_are_rules_and_no_text(length, pitch):
    picture = drawn(rules=False)
    for x in range(LEFT, LEFT + 5 * WIDTH, WIDTH):
        for y in range(TOP, TOP + 5 * HEIGHT, pitch):
            ImageDraw.Draw(picture).rectangle((x, y, x + 1, y + length), 0)
    page = page_of(picture)
    assert sorted(word.text for word in page.words) == PLAIN
    assert [rule.left for rule in page.rules] == pytest.approx(range(LEFT, 900, WIDTH), abs=2)


def test_the_colons_of_a_column_are_no_rule():
    page = page_of(drawn([["Stop", f"1{n}:45"] for n in range(8)], rules=False))
    assert (page.rules, page.words[1].text) == ([], "10:45")


def test_a_black_border_that_fades_into_specks_is_no_text():
    tones = np.array(drawn(rules=False, extra_height=300))
    darkness = np.clip(np.linspace(-0.1, 2, 160), 0, 1)[:, None]
    tones[-160:][np.random.default_rng(0).random((160, tones.shape[1])) < darkness] = 0
    assert sorted(word.text for word in page_of(Image.fromarray(tones)).words) == PLAIN


def test_stacked_letters_are_one_turned_word():
    picture = Image.new("L", (880, 700), 255)
    picture.paste(drawn(ROWS[1:], rules=False), (0, 290))
    labels = ["Total stock", "Units", "Daily change"]
    for col, label in enumerate(labels, 2):
        for line, letter in enumerate(reversed(label)):
            place = LEFT + col * WIDTH - 24, 360 - 27 * line
            ImageDraw.Draw(picture).text(place, letter, 0, font(), "ms")
    turned = sorted((w for w in page_of(picture).words if w.turns), key=lambda word: word.left)
    assert [word.text for word in turned] == labels


def test_columns_of_one_letter_values_stay_apart():
    rows = [[name, "Y", "N"] for name in ("North", "South", "East", "West", "Islands")]
    assert not any(word.turns for word in page_of(drawn(rows, rules=False)).words)


def test_a_long_rule_that_hangs_from_the_header_is_no_fold():
    horizontal = np.array([[0, 0, 900, 1], [0, 100, 900, 101]], float)
    vertical = np.array(
        [[x, 0, x + 1, 900 if x == 200 else 100] for x in (200, 400, 600, 800)], float
    )
    lines = without_paper_lines(horizontal, vertical, 10)
    assert (len(lines.vertical), len(lines.folds)) == (4, 0)


@pytest.mark.parametrize(("shrink", "is_doubted"), [(2, False), (3.4, True)])
def test_print_of_a_few_pixels_is_a_doubt(shrink, is_doubted):
    picture = drawn()
    small = picture.resize([round(side / shrink) for side in picture.size], Image.Resampling.BOX)
    assert ("small_print" in kinds(only_table(small))) == is_doubted


def test_the_first_dot_of_a_wide_leader_is_no_full_stop():
    rows = [["Choice", "", "Votes"], *([label, "", "120"] for label in ("Yes", "No", "Blank"))]
    picture = drawn(rows, rules=False)
    for row in range(1, 4):
        start = LEFT + 13 + int(font().getlength(rows[row][0]))
        for x in range(start, LEFT + 480, 36):
            ImageDraw.Draw(picture).text((x, TOP + (row + 1) * HEIGHT - 14), ".", 0, font(), "ls")
    labels = dict.fromkeys(row[0] for row in texts(only_table(picture)))
    assert " ".join(labels) == "Choice Yes No Blank"


def test_the_shadow_of_a_box_is_no_text():
    picture, foot = drawn(rules=False), TOP + 5 * HEIGHT + 10
    ImageDraw.Draw(picture).rectangle((LEFT, foot, LEFT + 4 * WIDTH, foot + 15), 170)
    assert sorted(word.text for word in page_of(picture).words) == PLAIN


def test_shading_that_became_dots_is_no_text():
    tones = np.array(drawn(rules=False))
    tones[TOP + HEIGHT : TOP + 2 * HEIGHT : 4, LEFT : LEFT + 4 * WIDTH : 4] = 0
    assert sorted(word.text for word in page_of(Image.fromarray(tones)).words) == PLAIN


def test_letters_that_fall_into_stems_do_not_turn_the_page():
    tones = np.array(drawn(rules=False)) < 128
    stems = cv2.morphologyEx(tones.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 1), np.uint8))
    grey = np.where(stems, 0, np.where(tones, 200, 255)).astype(np.uint8)
    assert deskew(grey, recognizer(None)).mesh.matrix[0, 1] == pytest.approx(0, abs=0.02)


def test_a_letter_beside_a_rule_is_text_and_a_sliver_of_the_rule_is_not():
    strength, rule = np.zeros((100, 60), np.uint8), np.zeros((100, 60), bool)
    rule[:, 10:13] = True
    strength[20:35, 13:15] = strength[34:35, 13:21] = 200  # an L
    strength[60:75, 13:15] = 200
    assert find_components(strength, rule, 15).is_text.tolist() == [True, False]


def test_a_wavy_underline_is_no_dash():
    picture = drawn(rules=False)
    wave = [(LEFT + 290 + x, TOP + 3 * HEIGHT + 1.5 * np.sin(x / 2)) for x in range(90)]
    ImageDraw.Draw(picture).line(wave, 0, 1)
    assert texts(only_table(picture)) == ROWS


def test_two_strokes_one_over_the_other_are_one_character():
    picture = drawn([*ROWS[:3], ["Islands", "4,065.1", "", "0.06"], ROWS[4]])
    x, y = LEFT + 3 * WIDTH - 34, TOP + 4 * HEIGHT - 30
    ImageDraw.Draw(picture).rectangle((x + 3, y, x + 17, y + 1), 0)
    ImageDraw.Draw(picture).rectangle((x, y + 13, x + 20, y + 14), 0)
    assert texts(only_table(picture))[3][2] == "二"


def test_a_report_that_is_printed_in_two_columns_keeps_their_rows_apart():
    picture = Image.new("L", (1700, 1500), 255)
    pen, names = (
        ImageDraw.Draw(picture),
        ["Ann Berg (DEM)", "Tom Hale (REP)", "WRITE-IN", "Jo Nash"],
    )
    for left, top, counts in [(80, 100, [3, 4, 2, 3, 4, 3]), (920, 160, [2, 2, 3, 2, 2, 3, 2])]:
        pen.text((left + 520, 70), "VOTES", 0, font(), "rs")
        pen.text((left + 660, 70), "PERCENT", 0, font(), "rs")
        for number, count in enumerate(counts):
            pen.text((left, top + 30), f"Council District {number + 1}", 0, font(), "ls")
            pen.text((left, top + 60), "Vote for 1", 0, font(), "ls")
            for line, name in enumerate(names[:count], 3):
                votes = 37 * line + left // 10 + number
                pen.text((left + 12, top + 30 * line), name, 0, font(), "ls")
                pen.text((left + 520, top + 30 * line), str(votes), 0, font(), "rs")
                pen.text((left + 660, top + 30 * line), f"{votes / 7:.2f}", 0, font(), "rs")
            top += 30 * (count + 4)
    assert {table.grid.width for table in gridwright.read(saved(picture))} == {3}

import pickle

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from gridwright.base_table import view_of
from gridwright.core.content import Content
from gridwright.core.items import Paragraph
from gridwright.errors import OptionError
from gridwright.layout.page import Word
from gridwright.options import DEFAULTS
from gridwright.readers import scan
from gridwright.readers.scan import onnx_sessions
from gridwright.readers.scan.ocr.doubts import with_script_doubt
from gridwright.readers.scan.ocr.recognizer import Recognizer, recognizer
from tests.readers.scan.drawing import (
    ROWS,
    cell_box,
    drawn,
    font,
    kinds,
    only_table,
    saved,
    scanned,
    texts,
)

PROSE = "the quick brown fox jumps over the lazy dog and then it runs away again"


def photographed(picture):
    """In perspective, curled, unevenly lit, and on a dark desk."""
    page = np.asarray(picture)
    height, width = page.shape
    ys, xs = np.indices(page.shape, np.float32)
    page = cv2.remap(page, xs, ys + 14 * np.sin(4 * xs / width), cv2.INTER_LINEAR, borderValue=255)
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    seen = np.float32([[150, 90], [910, 130], [1010, 560], [40, 520]])
    view = cv2.getPerspectiveTransform(corners, seen)
    photo = cv2.warpPerspective(page, view, (1060, 640), borderValue=70)
    return Image.fromarray((photo * np.linspace(0.45, 0.95, 1060)).astype(np.uint8))


def speckled(picture):
    tones = np.array(scanned(picture).point(lambda tone: 255 * (tone > 150)))
    tones[np.random.default_rng(2).random(tones.shape) < 0.002] = 0
    return Image.fromarray(tones)


def zoomed(factor):
    return lambda picture: ImageOps.scale(picture, factor)


CHANGES = {
    "scanned": scanned,
    "sideways": lambda picture: scanned(picture, 91),
    "upside down": lambda picture: scanned(picture, 179),
    "askew": lambda picture: scanned(picture, -25),
    "dark mode": ImageOps.invert,
    "pale": lambda picture: picture.point(lambda tone: 185 + tone // 4),
    "small": zoomed(0.5),
    "large": zoomed(3),
    "speckled": speckled,
    "photographed": photographed,
}


@pytest.mark.parametrize("rules", [True, False])
@pytest.mark.parametrize("change", CHANGES)
def test_lone_digits_dashes_signs_and_points_survive(change, rules):
    assert texts(only_table(CHANGES[change](drawn(rules=rules)))) == ROWS


def test_light_text_on_a_dark_band():
    assert texts(only_table(scanned(drawn(rules=False, dark_header=True)))) == ROWS


def test_a_photograph_on_the_page_does_not_mislead():
    picture = drawn(extra_height=700)
    texture = cv2.GaussianBlur(np.random.default_rng(3).normal(110, 300, (600, 760)), (0, 0), 2)
    picture.paste(Image.fromarray(texture.clip(0, 255).astype(np.uint8)), (60, 460))
    assert texts(only_table(picture)) == ROWS


def test_a_word_never_straddles_a_rule():
    picture = drawn([["Left", "Right"], ["", ""], ["", ""]])
    pen = ImageDraw.Draw(picture)
    for row, (first, second) in enumerate([("123", "456"), ("78", "90")], 1):
        _, _, rule, bottom = cell_box(row, 0)
        pen.text((rule - 4, bottom - 14), first, 0, font(), "rs")
        pen.text((rule + 5, bottom - 14), second, 0, font(), "ls")
    assert texts(only_table(picture))[1:] == [["123", "456"], ["78", "90"]]


def test_a_raised_note_mark_is_no_digit():
    rows = [["Item", "Mass"], ["Flour", "125"], ["Salt", "310  "], ["Rice", "475"]]
    picture = drawn(rows)
    _, _, right, bottom = cell_box(2, 1)
    ImageDraw.Draw(picture).text((right - 21, bottom - 23), "2", 0, font(15), "ls")
    assert [record["Mass"] for record in only_table(picture).records()] == [125, 310, 475]


def test_an_underline_takes_no_points_or_tails_with_it():
    rows = [
        ["Exhibit", "Page"],
        ["Notes, 1.75%", "12"],
        ["July 4, 2022", "15"],
        ["No. 2, Inc.", "9"],
    ]
    picture = drawn(rows, rules=False)
    for row in (1, 2, 3):
        left, _, _, bottom = cell_box(row, 0)
        right = left + 12 + font().getlength(rows[row][0])
        ImageDraw.Draw(picture).rectangle((left + 12, bottom - 13, right, bottom - 12), 0)
    assert texts(only_table(scanned(picture), area=(0, 0, *picture.size))) == rows


def test_a_faint_minus_sign_is_kept():
    picture = drawn([["Item", "Change"], ["Flour", "0.125"], ["Salt", "0.179"], ["Rice", "0.475"]])
    _, _, right, bottom = cell_box(2, 1)
    left = right - 12 - font().getlength("0.179")
    ImageDraw.Draw(picture).rectangle((left - 8, bottom - 23, left - 1, bottom - 22), 165)
    assert texts(only_table(picture))[2][1] == "-0.179"


def test_a_descender_may_touch_the_line_below():
    picture = drawn([["Item", ""], ["Flour", "125"], ["Salt", "310"], ["Rice", "475"]])
    left, top, _, _ = cell_box(0, 1)
    for baseline, text in ((top + 22, "July 1,"), (top + 42, "2023")):
        ImageDraw.Draw(picture).text((left + 130, baseline), text, 0, font(), "ms")
    assert texts(only_table(picture))[0][1] == "July 1, 2023"


def test_a_leader_leaves_the_point_of_a_figure_before_it():
    labels = ["0.5", "0.56-0.74", "0.7", "0.26-0.44"]
    rows = [["Share", "", "Cases"], *([label, "", "120"] for label in labels)]
    picture = drawn(rows, rules=False)
    for row, label in enumerate(labels, 1):
        left, _, _, bottom = cell_box(row, 0)
        for x in range(left + 24 + int(font().getlength(label)), left + 480, 11):
            ImageDraw.Draw(picture).text((x, bottom - 14), ".", 0, font(), "ls")
    assert texts(only_table(picture))[1:] == [[label, "120"] for label in labels]


def test_a_smudge_is_no_dash():
    rows = [["Item", "Mass"], ["Flour and yeast", "125"], ["Salt", ""], ["Rice", "475"]]
    picture = drawn(rows)
    _, _, right, bottom = cell_box(2, 1)
    ImageDraw.Draw(picture).rectangle((right - 60, bottom - 23, right - 48, bottom - 21), 200)
    assert texts(only_table(picture)) == rows


def test_wide_margins_do_not_move_the_boxes():
    picture = ImageOps.expand(drawn(), (500, 700, 30, 0), 255)
    for cell in only_table(picture).cells:
        moved = np.add(cell_box(cell.row, cell.col), (500, 700, 500, 700))
        assert cell.box == pytest.approx(moved, abs=5)


def test_sideways_column_heads_are_read():
    picture = drawn([["Town", "", ""], ["Leeds", "12", "7"], ["York", "30", "5"]], rules=False)
    for col, text in enumerate(["Schools", "Houses"], 1):
        head = Image.new("L", (100, 30), 255)
        ImageDraw.Draw(head).text((0, 0), text, 0, font())
        picture.paste(head.rotate(90, expand=True), (cell_box(0, col)[2] - 40, 25))
    assert texts(only_table(picture))[0] == ["Town", "Schools", "Houses"]


def test_cells_have_confidence_and_boxes_in_the_original_picture():
    upright = drawn()
    table = only_table(upright.rotate(90, expand=True))
    for cell in table.cells:
        left, top, right, bottom = cell_box(cell.row, cell.col)
        turned = top, upright.width - right, bottom, upright.width - left
        assert cell.box == pytest.approx(turned, abs=5)
        assert cell.confidence > 0.7
    assert not table.needs_review


def test_area_and_column_lines_are_in_the_pictures_pixels():
    area = (*cell_box(0, 0)[:2], *cell_box(2, 2)[2:])
    table = only_table(drawn(rules=False), area=area, column_lines=[cell_box(0, 1)[2]])
    assert texts(table) == [[f"{row[0]} {row[1]}", row[2]] for row in ROWS[:3]]


def with_prose():
    picture = drawn(
        above="Table 2: Stock held in each of the regions at year end", extra_height=400
    )
    for line in range(6):
        ImageDraw.Draw(picture).text((60, 480 + 32 * line), PROSE, 0, font())
    return picture


def test_prose_far_from_tables_is_not_recognised_but_a_caption_is(monkeypatch):
    seen, read = [], Recognizer.read

    def spy(*arguments, **keywords):
        readings = read(*arguments, **keywords)
        seen.extend("".join(character.text for character in reading) for reading in readings)
        return readings

    monkeypatch.setattr(Recognizer, "read", spy)
    table = only_table(with_prose())
    assert table.caption == "Table 2: Stock held in each of the regions at year end"
    assert view_of(table).found.text_below == PROSE
    assert sum("lazy" in text for text in seen) <= 2


def test_with_text_reads_the_prose():
    items = scan.read(Content(saved(with_prose())), DEFAULTS.updated(with_text=True))
    assert " ".join(item.text for item in items if isinstance(item, Paragraph)).count(PROSE) == 6


def test_what_the_reader_yields_can_go_to_another_process():
    [found] = scan.read(Content(saved(drawn())), DEFAULTS)
    assert list(pickle.loads(pickle.dumps(found)).grid.cells()) == list(found.grid.cells())


def test_ink_that_is_no_character_is_flagged():
    picture = drawn([["Item", "Mass"], ["Flour", "125"], ["Salt", ""], ["Rice", "475"]])
    _, top, right, _ = cell_box(2, 1)
    scribble = np.random.default_rng(4).integers(
        (right - 60, top + 14), (right - 12, top + 32), (14, 2)
    )
    ImageDraw.Draw(picture).line(scribble.ravel().tolist(), 0, 2)
    doubted = {cell for f in only_table(picture).findings if f.needs_review for cell in f.cells}
    assert (2, 1) in doubted


@pytest.mark.parametrize(("confidence", "expected"), [(0.3, ["unreadable_script"]), (0.9, [])])
def test_a_page_of_unreadable_words_is_reported(confidence, expected):
    phrases = [[Word("MocKBa", 0, 0, 60, 10, 10, confidence=confidence)]] * 5
    phrases += [[Word("12.5", 0, 0, 60, 10, 10, confidence=1)]] * 20
    assert [finding.kind for finding in with_script_doubt([], phrases, 1)] == expected


def test_the_tuned_model_gives_the_odds_of_the_bundled_one():
    line = Image.new("L", (480, 48), 255)
    ImageDraw.Draw(line).text((6, 2), "Quay works (2019) -4,065.13", 0, font(34))
    bundled, quantized = (
        onnx_sessions.run(network, np.asarray(line)[None])[0]
        for network in (
            onnx_sessions.session(onnx_sessions.bundled("rec")),
            recognizer(None).network,
        )
    )
    assert np.abs(bundled - quantized).max(axis=1).mean() < 0.02


def test_another_recognition_model_is_used(tmp_path):
    import onnx

    model = onnx.load(onnx_sessions.bundled("rec"))
    characters = model.metadata_props.pop().value
    onnx.save(model, tmp_path / "own.onnx")
    with pytest.raises(OptionError, match="lists no characters"):
        only_table(drawn(), ocr_model=str(tmp_path / "own.onnx"))
    (tmp_path / "own.txt").write_text(characters.replace("R", "Я"), encoding="utf-8")
    table = only_table(drawn(), ocr_model=str(tmp_path / "own.onnx"))
    assert (table.cells[0].text, kinds(table) & {"unreadable_script"}) == ("Яegion", set())


@pytest.mark.parametrize("path", ["missing.onnx", __file__, str(onnx_sessions.bundled("cls"))])
def test_a_file_that_is_no_recognition_model_is_an_error(path):
    with pytest.raises(OptionError, match="ocr_model"):
        only_table(drawn(), ocr_model=path)

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import gridwright
from gridwright.core.content import Content
from gridwright.errors import FormatError, LimitError, OptionError
from gridwright.options import DEFAULTS
from gridwright.readers.scan.image.files import ImageFile, page_picture
from tests.readers.scan.drawing import ROWS, drawn, saved, scanned, texts


def first_page(data):
    return page_picture(Content(data), 1, DEFAULTS)


def two_pages(first, second):
    return saved(first, "TIFF", save_all=True, append_images=[second])


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP"])
def test_every_format_gives_the_picture(kind):
    picture = first_page(saved(drawn(), kind)).convert("L")
    assert np.abs(np.asarray(picture, int) - np.asarray(drawn())).mean() < 2


def test_transparency_is_paper_and_sixteen_bits_are_not_clipped():
    ink = Image.new("RGBA", drawn().size)
    ink.putalpha(drawn().point(lambda tone: 255 - tone))
    deep = Image.fromarray(np.asarray(drawn()).astype(np.uint16) * 257)
    for picture in ink, deep:
        seen = first_page(saved(picture)).convert("L")
        assert np.abs(np.asarray(seen, int) - np.asarray(drawn())).max() <= 1


def test_exif_orientation_is_applied():
    exif = Image.Exif()
    exif[274] = 6
    stored = saved(drawn().rotate(90, expand=True), exif=exif)
    assert first_page(stored).tobytes() == drawn().tobytes()


def test_a_fax_with_oblong_pixels_is_read():
    picture = drawn().resize((2 * drawn().width, drawn().height))
    [table] = gridwright.read(saved(picture, "TIFF", dpi=(200, 100)))
    assert texts(table) == ROWS
    assert table.cells[-1].box[2] == pytest.approx(2 * 820, abs=12)


def test_only_a_tiff_has_pages():
    blank = Image.new("L", drawn().size, 255)
    assert len(ImageFile(Content(two_pages(drawn(), blank)))) == 2
    assert len(ImageFile(Content(saved(drawn(), "GIF", save_all=True, append_images=[blank])))) == 1


def test_pages_are_chosen_and_reported():
    data, calls = two_pages(Image.new("L", (300, 200), 255), drawn()), []
    [table] = gridwright.read(data, progress=lambda *done: calls.append(done))
    assert (table.page, table.cells[0].page, calls) == (2, 2, [(1, 2), (2, 2)])
    assert not gridwright.read(data, pages=1)
    with pytest.raises(OptionError, match="has 2 pages"):
        gridwright.read(data, pages=3)


def test_a_table_is_joined_across_scanned_pages():
    more = [ROWS[0], ["Hills", "15.0", "3", "1.10"], ["Lakes", "6.5", "4", "2.25"]]
    [table] = gridwright.read(two_pages(scanned(drawn()), scanned(drawn(more), -0.8)))
    assert (table.pages, texts(table)) == ((1, 2), ROWS + more[1:])


def test_a_scanned_pdf_has_boxes_in_points():
    [table] = gridwright.read(saved(drawn(), "PDF", resolution=200))
    assert texts(table) == ROWS
    assert table.cells[0].box == pytest.approx([72 / 200 * x for x in (60, 90, 250, 136)], abs=2)


def test_too_many_pixels_are_refused_before_decoding():
    with pytest.raises(LimitError, match="pixels"):
        gridwright.read(saved(drawn())[:100], limits={"pixels": 1000})


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP"])
@pytest.mark.parametrize("share", [0.01, 0.5])
def test_a_cut_off_file_is_an_error(kind, share):
    data = saved(drawn(), kind)
    with pytest.raises(FormatError, match="damaged"):
        gridwright.read(data[: max(20, int(share * len(data)))])


@pytest.mark.parametrize("size", [(1, 1), (2, 900), (900, 3), (40, 40), (400, 300)])
def test_pictures_of_nothing_have_no_table(size):
    noise = np.random.default_rng(1).integers(0, 256, size, np.uint8)
    for picture in Image.new("L", size, 255), Image.new("L", size, 0), Image.fromarray(noise):
        assert not gridwright.read(saved(picture))


def run(preparation):
    code = f"import sys, gridwright; {preparation}; print(len(gridwright.read(sys.stdin.buffer)))"
    return subprocess.run([sys.executable, "-c", code], input=saved(drawn()), capture_output=True)


def test_without_the_extra_the_error_says_how_to_install_it():
    assert b'pip install "gridwright[ocr]"' in run("sys.modules['cv2'] = None").stderr


def test_the_default_path_opens_no_socket_and_loads_no_downloader():
    result = run(
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event)); "
        "sys.modules.update(huggingface_hub=None, httpx2=None, requests=None)"
    )
    assert (result.stdout.strip(), result.stderr) == (b"1", b"")

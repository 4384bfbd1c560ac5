"""What a viewer does not show is left out with a finding, and what it shows never is."""

import io
import zlib

import pytest
from PIL import Image

import gridwright
from tests.readers.pdf.drawing import ROWS, texts

RESOURCES = """<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>
/Properties << /On 5 0 R /Off 6 0 R >>
/XObject << /Form 7 0 R /Scan 8 0 R /Blank 9 0 R >>
/ExtGState << /Half << /ca 0.5 >> /Clear << /ca 0 >> /Multiply << /BM /Multiply >>
/Masked << /SMask << /S /Luminosity /G 9 0 R >> >> >> >>"""
FIELD = "/Annots [<< /Subtype /FreeText /Rect [10 10 50 30] /AP << /N 9 0 R >> >>]"
SHEET = "0 0 600 800 re"
STRIPE = "90 564 250 16 re"  # over the third row


@pytest.fixture(autouse=True)
def few_words_make_a_text_layer(monkeypatch):
    monkeypatch.setattr("gridwright.readers.pdf.pages._STAMP_WORDS", 5)


def stream(entries, data):
    return f"<< {entries} /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream"


def pdf_with(
    content, form="", form_entries="", page_entries="", catalog_entries="", is_packed=False
):
    """One page that may use two layers, a form, a picture and some kinds of transparency."""
    picture = io.BytesIO()
    Image.new("L", (60, 80), 230).save(picture, "JPEG")
    as_form = f"/Subtype /Form /BBox [0 0 600 800] /Resources {RESOURCES}"
    objects = {
        1: f"<< /Type /Catalog /Pages 2 0 R {catalog_entries}"
        " /OCProperties << /OCGs [5 0 R 6 0 R] /D << /OFF [6 0 R] >> >> >>",
        2: "<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 600 800] >>",
        3: f"<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources {RESOURCES} {page_entries} >>",
        4: stream("", content.encode()),
        5: "<< /Type /OCG /Name (Layer) >>",
        6: "<< /Type /OCG /Name (Layer) >>",
        7: stream(f"{as_form} {form_entries}", form.encode()),
        8: stream(
            "/Subtype /Image /Width 60 /Height 80 /ColorSpace /DeviceGray /BitsPerComponent 8"
            " /Filter /DCTDecode",
            picture.getvalue(),
        ),
        9: stream(f"{as_form} /Group << /S /Transparency >>", b""),
        10: "<< /S /TD /P << /Type /StructTreeRoot >> /Pg 3 0 R /K 0 >>",
    }
    packed = [1, 5, 6] if is_packed else []
    head = "".join(f"{number} {200 * place} " for place, number in enumerate(packed))
    body = head + "".join(objects.pop(number).ljust(200) for number in packed)
    entries = f"/Type /ObjStm /N {len(packed)} /First {len(head)} /Filter /FlateDecode"
    objects[11] = stream(entries, zlib.compress(body.encode()))
    data, index = b"%PDF-1.5\n", {number: (2, 11, place) for place, number in enumerate(packed)}
    for number, value in objects.items():
        index[number] = 1, len(data), 0
        value = value if isinstance(value, bytes) else value.encode()
        data += b"%d 0 obj\n%s\nendobj\n" % (number, value)
    table = b"".join(n.to_bytes(2) for _, entry in sorted(index.items()) for n in entry)
    table = stream("/Type /XRef /Size 12 /Index [1 11] /W [2 2 2] /Root 1 0 R", table)
    return data + b"12 0 obj\n%s\nendobj\nstartxref\n%d\n%%%%EOF\n" % (table, len(data))


def text(string, row, col, shift=0):
    return f"BT /F 10 Tf {100 + 80 * col + shift} {600 - 16 * row} Td ({string}) Tj ET "


def cells(rows=ROWS):
    return "".join(text(s, row, col) for row, line in enumerate(rows) for col, s in enumerate(line))


def lines():
    """Each row is one text object."""
    rows = [f"[({a}) {-8000 + 500 * len(a)} ({b}) -6900 ({c})]" for a, b, c in ROWS[1:]]
    drawn = [f"BT /F 10 Tf 100 {584 - 16 * n} Td {row} TJ ET " for n, row in enumerate(rows)]
    return cells(ROWS[:1]) + "".join(drawn)


def white_out(row, col, shift=-3):
    return f"q 1 g {100 + 80 * col + shift} {597 - 16 * row} 40 12 re f Q "


def changed(row, col, value):
    rows = [list(line) for line in ROWS]
    rows[row][col] = value
    return rows


def read(data, **options):
    """The table's texts, and the severity of each finding that something was left out."""
    tables = gridwright.read(data, **options)
    (table,) = tables
    return texts(table), [f.severity for f in tables.findings if f.kind == "hidden_content"]


SCAN = "q 600 0 0 800 0 0 cm /Scan Do Q "
HIGHLIGHT = f"q /Multiply gs 1 1 0 rg {STRIPE} f Q "
SHOWN = {
    "see-through stripe": f"{cells()} /Half gs 0.8 g {STRIPE} f",
    "highlight": cells() + HIGHLIGHT,
    "soft mask": f"{cells()} /Masked gs 1 g {STRIPE} f",
    "clipped fill": f"{cells()} 0 0 m 600 0 l 600 800 l 590 10 l h W n 1 g {SHEET} f",
    "frame with a hole": f"{cells()} 1 g {SHEET} 90 540 250 80 re f*",
    "see-through form": f"{cells()} /Half gs /Form Do",
    "fill in a hidden layer": f"{cells()} /OC /Off BDC 1 g {SHEET} f EMC",
    "text layer over a scan": f"{SCAN} 3 Tr {cells()} {HIGHLIGHT}",
    "text layer under a scan": f"{cells()} 1 g {SHEET} f {SCAN} {HIGHLIGHT}",
    "text layer under a white sheet": f"3 Tr {cells()} 1 g {SHEET} f",
    "text layer with a highlight": f"3 Tr {cells()} {HIGHLIGHT}",
    "text layer as a layer": f"{SCAN} /OC /On BDC 3 Tr {cells()} EMC",
    "clear text as a layer": f"{SCAN} /OC /On BDC /Clear gs {cells()} EMC",
    "white text in a layer": f"0 g {SHEET} f /OC /On BDC 1 g {cells()} EMC",
    "watermark": f"{cells()} /Half gs BT /F 60 Tf .7 .7 -.7 .7 120 500 Tm (DRAFT) Tj ET",
}


@pytest.mark.parametrize("name", SHOWN)
def test_text_that_shows_or_stands_for_a_picture_is_kept(name):
    rows, findings = read(pdf_with(SHOWN[name], form=f"1 g {STRIPE} f"))
    assert (rows, findings) == (ROWS, [])


@pytest.mark.parametrize("under", [cells(), lines(), SCAN + cells()], ids=range(3))
@pytest.mark.parametrize("over", ["", f"q /Multiply gs 1 1 0 rg {SHEET} f Q"], ids=range(2))
@pytest.mark.parametrize(("row", "col", "value"), [(2, 1, "25"), (3, 2, "3.75"), (3, 2, "3.50")])
def test_a_value_that_was_painted_over_gives_way_to_the_new_one(under, over, row, col, value):
    data = pdf_with(under + white_out(row, col) + text(value, row, col) + over)
    assert read(data) == (changed(row, col, value), ["note"])


def test_a_table_that_is_wiped_and_drawn_again_is_read_once():
    data = pdf_with(f"q 1 g {SHEET} f Q ".join([cells(OTHER), cells(), cells()]))
    assert read(data) == (ROWS, ["note"])


def test_a_form_may_paint_over_the_page():
    data = pdf_with(f"{cells()} /Form Do", form=white_out(2, 1) + text("25", 2, 1))
    assert read(data) == (changed(2, 1, "25"), ["note"])
    assert read(data, visibility="all") == (changed(2, 1, "20 25"), [])


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_and_cropped_page(degrees):
    content = f"{cells()} {white_out(2, 1)} {text('25', 2, 1)} /OC /Off BDC {text('9', 1, 1)} EMC"
    entries = f"/Rotate {degrees} /CropBox [95 300 500 610]"
    data = pdf_with(f"/OC /On BDC {content} EMC", page_entries=entries)
    assert read(data) == (changed(2, 1, "25"), ["note"])


def test_a_value_that_is_only_partly_painted_over_is_in_doubt():
    assert read(pdf_with(cells() + white_out(1, 2, 14))) == (changed(1, 2, "1.5"), ["doubt"])


OTHER = [["Gebiet", "Menge", "Wert"], *changed(3, 2, "3.75")[1:]]
LAYERED = {
    "first": {"content": f"/OC /Off BDC {cells(OTHER)} EMC /OC /On BDC {cells()} EMC"},
    "last": {"content": f"{cells()} /OC /Off BDC /P << /MCID 0 >> BDC {cells(OTHER)} EMC EMC"},
    "same values": {
        "content": "".join(
            f"/OC /Off BDC {text(value, row, col)} EMC {text(value, row, col)}"
            for row, line in enumerate(ROWS)
            for col, value in enumerate(line)
        )
    },
    "outer": {"content": f"{cells()} /OC /Off BDC /OC /On BDC {cells(OTHER)} EMC EMC"},
    "around a form": {"content": f"{cells()} /OC /Off BDC /Form Do EMC", "form": cells(OTHER)},
    "in a form": {"content": "/Form Do", "form": f"/OC /Off BDC {cells(OTHER)} EMC {cells()}"},
    "of a form": {
        "content": f"/Form Do {cells()}",
        "form": cells(OTHER),
        "form_entries": "/OC 6 0 R",
    },
}


@pytest.mark.parametrize("name", LAYERED)
@pytest.mark.parametrize("more", [{}, {"is_packed": True}, {"page_entries": FIELD}], ids=range(3))
def test_a_hidden_layer_is_left_out(name, more, caplog):
    assert read(pdf_with(**LAYERED[name], **more)) == (ROWS, ["note"])
    assert not caplog.records


def test_a_page_that_is_cropped_to_nothing_is_refused():
    with pytest.raises(gridwright.GridwrightError, match="no usable size"):
        gridwright.read(pdf_with(cells(), page_entries="/CropBox [900 900 950 950]"))


def test_a_hidden_layer_is_read_on_request():
    data = pdf_with(f"{cells()} /OC /Off BDC {text('East', 4, 0)} {text('40', 4, 1)} EMC")
    assert read(data) == (ROWS, ["note"])
    assert read(data, visibility="all") == ([*ROWS, ["East", "40", ""]], [])


def test_a_value_under_a_filled_box_of_an_annotation_is_left_out():
    box = "/Annots [<< /Subtype /Square /Rect [177 565 217 578] /C [1 1 1] /IC [1 1 1] >>]"
    assert read(pdf_with(cells(), page_entries=box)) == (changed(2, 1, ""), ["note"])


def test_an_annotation_strikes_a_value_out():
    quad = "/QuadPoints [180 577 191 577 180 566 191 566]"
    strike = f"/Annots [<< /Subtype /StrikeOut /Rect [180 566 191 577] {quad} /C [1 0 0] >>]"
    (table,) = gridwright.read(pdf_with(cells() + text("25", 2, 1, 14), page_entries=strike))
    assert table.records()[1]["Units"] == 25

import io
import json
import random

import pytest
import xlsxwriter

import gridwright
from gridwright.base_table import view_of
from gridwright.core.items import Paragraph
from tests.support import read_html
from tests.writers.grids import SALES


def chunks_of(document, **settings):
    out = io.StringIO()
    gridwright.write(document, out, "chunks", **settings)
    return list(map(json.loads, out.getvalue().splitlines()))


def of_page(markup, **settings):
    return chunks_of(read_html(markup, with_text=True), **settings)


def test_prose_and_tables_are_in_source_order_with_the_same_fields():
    found = of_page(f"<h1>Year</h1><p>One<p>Two</p>{SALES}<p>Three<h2>Outlook</h2><p>Four")
    assert [(chunk["table"], chunk["section"]) for chunk in found] == [
        (None, ["Year"]),
        (1, ["Year"]),
        (None, ["Year"]),
        (None, ["Year", "Outlook"]),
    ]
    assert found[0]["text"] == "Section: Year\n\n# Year\n\nOne\n\nTwo\n"
    assert len({tuple(chunk) for chunk in found}) == 1


def test_a_heading_that_its_table_repeats_is_no_passage():
    table = "<table><tr><th>A<th>B<tr><td>x<td>1</table>"
    (chunk,) = of_page(f"<h2>Prices</h2>{table}")
    assert chunk["caption"] == "Prices"
    assert "Alone" in of_page(f"{table}<h2>Alone</h2>")[1]["text"]


def test_a_table_with_a_caption_keeps_the_headings_over_it():
    (chunk,) = of_page(f"<h1>Report</h1><h2>Results</h2>{SALES}")
    assert (chunk["caption"], chunk["section"]) == ("Sales", ["Report", "Results"])
    assert "Section: Report › Results\n" in chunk["text"]


def test_documents_without_tables_keep_their_names_and_stay_apart(tmp_path):
    items = []
    for name, markup in ("a", "<h1>Policy</h1><p>First"), ("b", "<p>Second"):
        (tmp_path / f"{name}.html").write_text(markup, "utf-8")
        items += gridwright.read(tmp_path / f"{name}.html", with_text=True).items
    assert chunks_of(items)[1]["text"] == "Source: b.html\n\nSecond\n"
    (path,) = gridwright.write(items[:2], tmp_path / "out", "chunks")
    assert path.name == "a.chunks.jsonl"


def test_a_long_paragraph_is_cut_between_sentences():
    found = of_page("<p>" + "Prices rose in the spring. " * 40, chunk_size=200)
    assert len(found) == 6
    assert all(chunk["text"].endswith("spring.\n") for chunk in found)


def test_text_stays_text():
    page = "<p>&lt;b&gt;bold&lt;/b&gt;"
    assert of_page(page, chunk_markup="html")[0]["text"] == "<p>&lt;b&gt;bold&lt;/b&gt;</p>\n"
    assert "<" not in of_page(page)[0]["text"]


@pytest.mark.parametrize("seed", range(20))
def test_passages_fit_and_lose_nothing(seed):
    rng = random.Random(seed)
    words = ["ore", "tin.", "x" * 300, "東京。", "*", "[a]"]
    texts = [" ".join(rng.choices(words, k=rng.randrange(1, 90))) for _ in range(8)]
    size = rng.randrange(80, 900)
    found = [each["text"] for each in of_page("<p>" + "<p>".join(texts), chunk_size=size)]
    assert max(map(len, found)) <= size
    assert "".join("".join(found).replace("\\", "").split()) == "".join("".join(texts).split())


def written(items, format):
    out = io.StringIO()
    gridwright.write(items, out, format)
    return out.getvalue()


@pytest.mark.parametrize("format", ["markdown", "html", "chunks"])
@pytest.mark.parametrize("caption_at", [1, 2, 3])
def test_a_caption_and_notes_that_are_paragraphs_too_come_once(format, caption_at):
    (table,) = read_html(SALES, with_text=True)
    found = view_of(table).found._replace(caption="Turnover", notes=("Audited.",))
    view_of(table).found = found
    items = [Paragraph("Before"), Paragraph("In euros"), table, Paragraph("Audited.")]
    items.insert(caption_at, Paragraph("Turnover"))
    text = written([*items, Paragraph("After")], format).replace('"caption": "Turnover"', "")
    assert {text.count(word) for word in ("Before", "euros", "Turnover", "Audited", "After")} == {1}


def test_a_captions_words_stay_in_headings_and_in_prose_elsewhere():
    page = f"<p>Sales<p>One<h2>Sales</h2>{SALES}<p>Two<p>Sales"
    assert written(read_html(page, with_text=True), "markdown").count("Sales") == 4


def test_long_headings_leave_room_for_the_prose():
    found = of_page(f"<h1>{'Outer ' * 60}</h1><h2>{'Inner ' * 60}</h2><p>Text", chunk_size=200)
    assert max(len(chunk["text"]) for chunk in found) <= 200
    assert found[-1]["text"].endswith("Text\n")


def test_a_workbooks_prose_cites_its_sheet():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name in ("About", "Terms"):
            book.add_worksheet(name).write("A1", f"These are the words of the sheet {name}.")
    found = chunks_of(gridwright.read(file.getvalue(), with_text=True))
    assert [chunk["text"].split("\n")[0] for chunk in found] == [
        *("Source: sheet About", "Source: sheet Terms")
    ]


def test_navigation_and_cookie_notices_are_no_prose():
    page = """<nav><a href=/>Home</a></nav>
    <ul class="main-menu"><li><a href=/a>Shop</a><li><a href=/b>Contact</a></ul>
    <div class="site-header"><a href=/a>Shop</a> <a href=/b>Blog</a></div>
    <ol class="breadcrumb"><li><a href=/>Home</a><li>Recipes of the week</ol>
    <footer><a href=/p>Privacy</a> <a href=/t>Terms</a></footer>
    <div id="cookie-banner">We use cookies.<button>Accept</button></div>
    <div class="cookie-consent-shown"><h1>Cookie recipes</h1>
    <div class="menu">Soup of the day, <a href=/c>bread</a></div>
    <div role="navigation">Sizes<table><tr><th>A<th>B<tr><td>x<td>1</table></div></div>"""
    document = read_html(page, with_text=True)
    texts = [item.text for item in document.items if isinstance(item, Paragraph)]
    assert (texts, len(document)) == (["Cookie recipes", "Soup of the day, bread", "Sizes"], 1)
    assert document.findings[0].message.startswith("6 blocks of navigation or cookie notices")
    assert "We use cookies" in written(read_html(page, with_text=True, visibility="all"), "html")

"""The review page in Chromium."""

import json
import re

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import gridwright
from gridwright.cli import main
from gridwright.watch import Watches
from tests.templates.statements import CODE_ITEM_LINE, HEADER, stock_pdf, stock_rows

SALES = """<h1>Sales</h1><table><tr><th>Region<th>Q3<th>Q4
<tr><td>North<td>1,204<td>1,310<tr><td>South<td>865<td>912<tr><td>East<td>310<td>455
<tr><td>West<td>77<td>81<tr><td>Total<td>2,456<td>2,758</table>"""


@pytest.fixture(scope="module")
def chromium(playwright, launching):
    with playwright.chromium.launch(**launching) as browser:
        yield browser


@pytest.fixture
def page(chromium, server):
    """Signed in. No script may fail, break the content policy, or ask another host."""
    faults = []
    with chromium.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: server.url not in sent.url and faults.append(sent.url))
        page.goto(f"{server.url}/#ticket={server.keys.new_ticket()}")
        expect(page.get_by_role("heading", name="Drop a file")).to_be_visible()
        yield page
    assert faults == []


def upload(page, name, data):
    buffer = data.encode() if isinstance(data, str) else data
    page.set_input_files("#file", {"name": name, "mimeType": "", "buffer": buffer})


def show(page, name, data):
    upload(page, name, data)
    page.locator("#table .cell").first.wait_for()
    settled(page)


def settled(page):
    page.locator("body[aria-busy=false]").wait_for()


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)
        settled(page)


def cell(page, text, pane="#table"):
    return page.locator(f"{pane} .cell").get_by_text(text, exact=True)


def row(page, number):
    settled(page)
    return page.locator("#table tr").nth(number).locator(".cell").all_text_contents()


def on_page(page, x, y):
    """Where a point of the PDF's page is on the screen."""
    box = page.locator(".sheet").bounding_box()
    return box["x"] + x * box["width"] / 595, box["y"] + y * box["width"] / 595


def drag(page, start, end):
    page.mouse.move(*on_page(page, *start))
    page.mouse.down()
    page.mouse.move(*on_page(page, *end), steps=3)
    page.mouse.up()
    settled(page)


def saved(page, button, folder, **choices):
    page.get_by_role("button", name="Save…").click()
    for label, value in choices.items():
        page.locator("#save").get_by_label(label).select_option(value)
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def part_code_from_item(page):
    page.get_by_role("button", name="Column line").click()
    settled(page)
    page.mouse.click(*on_page(page, CODE_ITEM_LINE, 170))
    assert row(page, 0) == HEADER


def test_upload_correct_recheck_and_download(page, tmp_path):
    rows = stock_rows(8)
    misprinted = [[*row] for row in rows]
    misprinted[2][3] = "999.50"
    show(page, "stock.pdf", stock_pdf(misprinted))
    part_code_from_item(page)
    expect(page.locator("#table-list")).to_contain_text("To review")

    page.locator("#checks button.finding").first.click()
    expect(page.locator("#table .current")).to_have_text(rows[-1][3])
    cell(page, "999.50").dblclick()
    page.get_by_label("Value").fill(rows[2][3])
    keys(page, "Enter")

    expect(page.locator("#checks")).to_contain_text("2 totals add up")
    expect(page.locator("#table-list")).not_to_contain_text("To review")
    expect(page.locator("#table .edited")).to_have_text(rows[2][3])
    lines = saved(page, "Download", tmp_path).read_text("utf-8-sig").splitlines()
    assert lines == list(map(",".join, [HEADER, *rows]))
    truth = saved(page, "Save as truth", tmp_path)
    (tmp_path / "stock.pdf").write_bytes(stock_pdf(misprinted))
    scored = CliRunner().invoke(main, ["score", str(truth), str(tmp_path / "stock.pdf")])
    assert (truth.name, scored.exit_code) == ("stock.truth.cells.json", 0)
    assert gridwright.read(truth)[0].rows() == rows

    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#checks")).to_contain_text("1 to review")
    expect(page.locator("#table .edited")).to_have_count(0)


def test_the_template_reads_a_second_and_longer_file(page, tmp_path):
    show(page, "march.pdf", stock_pdf(stock_rows(6)))
    part_code_from_item(page)
    template = saved(page, "Save template", tmp_path)
    rows = stock_rows(50, seed=3)
    (tmp_path / "april.pdf").write_bytes(stock_pdf(rows, top=190))

    arguments = ["extract", str(tmp_path / "april.pdf"), "--template", str(template), "--strict"]
    result = CliRunner().invoke(main, arguments)

    assert result.exit_code == 0
    assert result.stdout.splitlines() == list(map(",".join, [HEADER, *rows]))


def test_lines_and_areas_by_pointer(page):
    show(page, "stock.pdf", stock_pdf(stock_rows(6)))
    part_code_from_item(page)
    line = page.get_by_role("slider", name="Column line").nth(2)
    x = int(line.get_attribute("aria-valuenow"))

    drag(page, (x, 144), (250, 144))
    assert row(page, 1) == ["A101", "Bolts", "", "11 100.50"]
    page.get_by_role("button", name="Undo").click()
    page.mouse.click(*on_page(page, x, 144))
    page.get_by_role("button", name="Remove").click()
    assert row(page, 1) == ["A101", "Bolts", "11 100.50"]

    page.get_by_role("button", name="Area").click()
    settled(page)
    drag(page, (60, 115), (470, 172))
    expect(page.locator("#table tr")).to_have_count(3)
    bottom = int(page.get_by_role("slider", name="Bottom edge").get_attribute("aria-valuenow"))
    drag(page, (200, bottom), (200, bottom + 36))
    expect(page.locator("#table tr")).to_have_count(5)

    page.get_by_role("button", name="New table").click()
    settled(page)
    drag(page, (60, 210), (470, 262))
    expect(page.locator("#table-list .entry")).to_have_count(2)


def test_by_keyboard_alone(page):
    show(page, "stock.pdf", stock_pdf(stock_rows(6)))
    keys(page, "j", "ArrowDown", "End", "ArrowLeft", "Enter", "7", "Enter")
    assert row(page, 1)[-2:] == ["7", "100.50"]

    keys(page, "ArrowDown", "Shift+ArrowRight", "m")
    assert row(page, 2)[-1] == "48 153.50"
    keys(page, "s")
    assert row(page, 2)[-2:] == ["48 153.50", ""]
    keys(page, "Control+z", "Control+z", "ArrowUp", "h")
    expect(page.get_by_label("Header rows")).to_have_value("2")

    keys(page, "Control+z", "ArrowDown", "l", "Delete")  # the line above the third row
    assert row(page, 1)[-1] == "100.50 153.50"
    keys(page, "Control+z", "Home", "c", "ArrowRight", "Enter")
    assert len(row(page, 0)) == 4
    assert row(page, 1)[-2] == "7"  # an edit outlasts new lines


def test_keys_work_as_in_a_spreadsheet(page):
    show(page, "long.pdf", stock_pdf(stock_rows(100)))
    keys(page, "j", "ArrowDown", "End", "ArrowLeft", "7", "2", "Tab", "9", "Enter")
    assert row(page, 1)[-2:] == ["72", "9"]

    keys(page, "PageDown", "PageDown")
    expect(page.locator("#page")).to_have_value("2")
    keys(page, "Control+End")
    expect(page.locator("#table .current")).to_have_text(stock_rows(100)[-1][3])


def test_a_record_is_edited_in_the_grid(page):
    show(page, "sales.html", SALES)
    page.get_by_role("button", name="Records").click()
    cell(page, "1204").dblclick()
    expect(page.get_by_label("Value")).to_have_value("1,204")


def test_a_table_can_be_left_out_and_drawing_one_undone(page, tmp_path):
    show(page, "stock-2026.pdf", stock_pdf(stock_rows(6)))
    keys(page, "j", "n", "Enter")
    expect(page.get_by_role("alert")).to_be_empty()
    both = saved(page, "Save as truth", tmp_path, Tables="all")
    assert (both.name, len(gridwright.read(both))) == ("stock-2026.truth.cells.json", 2)

    keys(page, "Control+z")
    expect(page.locator("#table-list")).to_contain_text("Left out · 1")
    assert saved(page, "Download", tmp_path, Tables="all").name == "stock-2026-1.csv"

    keys(page, "x", "j", "x")
    (kept,) = gridwright.read(saved(page, "Save as truth", tmp_path, Tables="all"))
    assert "Stock list of the harbour depot" in " ".join(kept.grid.texts)


def test_a_narrow_window_keeps_every_control_in_reach(page):
    page.set_viewport_size({"width": 380, "height": 700})
    show(page, "stock list of the harbour depot.pdf", stock_pdf(stock_rows(6)))
    for control in page.locator(".top, .bar").locator("button:visible, select:visible").all():
        box = control.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 380


def test_pointing_lights_both_sides(page):
    show(page, "stock.pdf", stock_pdf(stock_rows(6)))
    page.mouse.move(*on_page(page, 425, 162))
    expect(page.locator("#table .lit")).to_have_text("153.50")

    cell(page, "100.50").hover()
    lit, (x, y) = page.locator(".box.lit").bounding_box(), on_page(page, 425, 144)
    assert lit["x"] < x < lit["x"] + lit["width"]
    assert lit["y"] < y < lit["y"] + lit["height"]


def test_pages_of_a_long_table(page):
    rows = stock_rows(100)
    rows[-1][3] = "1.50"
    show(page, "long.pdf", stock_pdf(rows))
    page.get_by_role("button", name="Next page").click()
    expect(cell(page, "A140 Rivets")).to_be_visible()
    expect(page.locator("#page")).to_have_value("2")

    page.locator("#checks button.finding").first.click()
    expect(page.locator("#page")).to_have_value("3")
    expect(page.locator("#table .current")).to_have_text("1.50")


def test_markup_in_cells_stays_text(page):
    texts = ["<b>bold</b>", '<img src="/page/icon.svg">', "<script>document.title='ran'</script>"]
    show(page, "<i>name.csv", "\n".join(["Name;Size", *(f"{text};1" for text in texts)]))

    for pane in ("#table", "#source"):
        for text in texts:
            expect(cell(page, text, pane)).to_be_visible()
        expect(page.locator(pane).locator("img, script, td b")).to_have_count(0)
    assert page.title() == "<i>name.csv – gridwright"


def test_a_web_page_keeps_its_source_untouched_and_copies(page):
    show(page, "sales.html", SALES)
    cell(page, "South").click()
    cell(page, "East").click(modifiers=["Shift"])
    page.get_by_role("button", name="Merge").click()
    cell(page, "South East").hover()
    assert page.locator("#source .lit").all_text_contents() == ["South", "East"]

    page.get_by_role("button", name="Records").click()
    assert row(page, 3) == ["South East", "310", "455"]
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("alert")).to_contain_text("Copied 5 rows")
    assert "South East\t865\t912" in page.evaluate("navigator.clipboard.readText()")

    page.reload()
    expect(cell(page, "South East")).to_be_visible()


def test_files_that_need_a_password_or_cannot_be_read(page):
    upload(page, "broken.pdf", b"%PDF-1.7 cut short")
    expect(page.get_by_role("alert")).to_contain_text("damaged")

    upload(page, "locked.pdf", stock_pdf(stock_rows(4), encrypt="open sesame"))
    page.get_by_label("locked.pdf is encrypted").fill("open sesame")
    page.keyboard.press("Enter")
    expect(cell(page, "100.50")).to_be_visible()


def test_without_a_token_the_page_asks_for_it(chromium, server):
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto(server.url)
        page.get_by_label("gridwright serve --token").fill(server.keys.token)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Drop a file")).to_be_visible()


@pytest.fixture
def held(tmp_path):
    source, watches = tmp_path / "sales.html", Watches(tmp_path / "watches.db")
    source.write_text(SALES, "utf-8")
    watches.add("sales", source)
    source.write_text(SALES.replace("Q4", "Q4 forecast"), "utf-8")
    assert watches.run("sales").status == "quarantined"
    return watches


@pytest.mark.parametrize(("is_renamed", "name"), [(False, "Q4 forecast"), (True, "Q4")])
def test_accepting_a_quarantined_snapshot(held, page, is_renamed, name):
    page.get_by_role("button", name=re.compile("Watches.*1")).click()
    expect(page.locator("#watch .grid .doubt")).to_have_text(["Q4", "Q4 forecast"])
    page.get_by_label("only a new label").set_checked(is_renamed)

    page.get_by_role("button", name="Accept", exact=True).click()

    expect(page.get_by_role("alert")).to_have_text("Snapshot 2 is accepted")
    assert [snapshot.status for snapshot in held.history("sales")] == ["accepted", "accepted"]
    assert held.export("sales").columns[-1].name == name


def test_rejecting_a_quarantined_snapshot(held, page):
    page.get_by_role("button", name="Watches").click()
    page.get_by_role("button", name="Reject", exact=True).click()

    expect(page.locator(".history .badge")).to_have_text(["rejected", "accepted"])
    assert json.loads(held.export("sales").to_json())[0] == {
        "Region": "North",
        "Q3": 1204,
        "Q4": 1310,
    }

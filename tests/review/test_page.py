"""The review page in Chromium."""

import json
import re

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import gridwright
from gridwright.cli import main
from gridwright.watch import Watches
from tests.corrections.test_history import turned
from tests.review.pages import SALES, cell, keys, row, saved, settled, show, upload
from tests.templates.statements import CODE_ITEM_LINE, HEADER, stock_pdf, stock_rows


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
    expect(page.locator("#checks")).to_contain_text("but the sum of 8 rows above")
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
    assert row(page, 1) == ["A101X", "Bolts", "", "11 100.50"]
    page.get_by_role("button", name="Undo").click()
    page.mouse.click(*on_page(page, x, 144))
    page.get_by_role("button", name="Remove").click()
    assert row(page, 1) == ["A101X", "Bolts", "11 100.50"]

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
    keys(page, "Alt+j", "ArrowDown", "End", "ArrowLeft", "Enter", "7", "Enter")
    assert row(page, 1)[-2:] == ["7", "100.50"]

    keys(page, "Shift+ArrowRight", "Alt+m")
    assert row(page, 2)[-1] == "48 153.50"
    keys(page, "Alt+s")
    assert row(page, 2)[-2:] == ["48 153.50", ""]
    keys(page, "Control+z", "Control+z", "ArrowUp", "Alt+h")
    expect(page.get_by_label("Header rows")).to_have_value("2")

    keys(page, "Control+z", "ArrowDown", "Alt+l", "Delete")  # the line above the third row
    assert row(page, 1)[-1] == "100.50 153.50"
    keys(page, "Control+z", "Home", "Alt+c", "ArrowRight", "Enter")
    assert len(row(page, 0)) == 4
    assert row(page, 1)[-2] == "7"  # an edit outlasts new lines


def test_keys_work_as_in_a_spreadsheet(page):
    show(page, "long.pdf", stock_pdf(stock_rows(100)))
    keys(page, "Alt+j", "ArrowDown", "End", "ArrowLeft", "7", "2", "Tab", "9", "Enter")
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
    keys(page, "Alt+j", "Alt+n", "Enter")
    expect(page.get_by_role("alert")).to_be_empty()
    both = saved(page, "Save as truth", tmp_path, Tables="all")
    assert (both.name, len(gridwright.read(both))) == ("stock-2026.truth.cells.json", 2)

    keys(page, "Control+z")
    expect(page.locator("#table-list")).to_contain_text("Left out · 1")
    assert saved(page, "Download", tmp_path, Tables="all").name == "stock-2026-1.csv"

    keys(page, "Alt+x", "Alt+j", "Alt+x")
    (kept,) = gridwright.read(saved(page, "Save as truth", tmp_path, Tables="all"))
    assert "Stock list of the harbour depot" in " ".join(kept.grid.texts)


def test_a_narrow_window_keeps_every_control_in_reach(page):
    page.set_viewport_size({"width": 380, "height": 700})
    show(page, "stock list of the harbour depot.pdf", stock_pdf(stock_rows(6)))
    for control in page.locator(".top, .bar").locator("button:visible, select:visible").all():
        box = control.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 380


def test_a_sideways_page_is_turned_and_its_lines_follow(page):
    show(page, "stock.pdf", turned(stock_pdf(stock_rows(6))))
    page.mouse.move(*on_page(page, 425, 162))
    expect(page.locator("#table .lit")).to_have_text("153.50")
    page.get_by_role("button", name="Column line").click()
    page.mouse.click(*on_page(page, 250, 160))
    assert row(page, 1) == ["A101X", "Bolts", "", "11", "100.50"]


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
    expect(cell(page, "A140X Rivets")).to_be_visible()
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
        page.get_by_label("gridwright serve --token").fill("not-the-token")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="That token is wrong")).to_be_visible()
        page.get_by_label("gridwright serve --token").fill(server.keys.token())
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


def test_the_old_name_stays_ticked_when_the_page_is_turned(page, tmp_path):
    source, watches = tmp_path / "long.csv", Watches(tmp_path / "watches.db")
    rows = "".join(f"\nItem {n},{n * 7}" for n in range(210))
    source.write_text(f"Name,Count{rows}", "utf-8")
    watches.add("long", source)
    source.write_text(f"Name,Number{rows}", "utf-8")
    watches.run("long")
    page.get_by_role("button", name="Watches").click()
    page.get_by_label("only a new label").check()
    page.locator("#watch").get_by_role("button", name="Later rows").click()
    expect(page.locator("#watch")).to_contain_text("201–211")
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.get_by_role("alert")).to_have_text("Snapshot 2 is accepted")
    assert watches.export("long").columns[-1].name == "Count"


def test_reject_clears_all_that_are_held(held, page):
    held.run("sales")
    page.get_by_role("button", name="Watches").click()
    page.get_by_role("button", name="Reject all 2").click()
    expect(page.locator(".history .badge")).to_have_text(["rejected", "rejected", "accepted"])


def test_a_snapshot_that_was_rejected_since_is_not_accepted(held, page):
    page.get_by_role("button", name="Watches").click()
    (accept := page.get_by_role("button", name="Accept", exact=True)).wait_for()
    held.reject("sales")
    accept.click()
    expect(page.get_by_role("alert")).to_contain_text("no longer awaits")
    expect(page.locator(".history .badge")).to_have_text(["rejected", "accepted"])


def test_an_added_column_can_be_accepted_and_rows_that_came_and_went_show(page, tmp_path):
    source, watches = tmp_path / "a.csv", Watches(tmp_path / "watches.db")
    source.write_text("Name,Count\nTin,14\nZinc,25\nLead,36", "utf-8")
    watches.add("a", source)
    source.write_text("Name,Count,Site\nTin,14,East\nZinc,25,West\nGold,47,East", "utf-8")
    watches.run("a")
    page.get_by_role("button", name="Watches").click()
    expect(page.get_by_role("table", name="Added")).to_contain_text("Gold")
    expect(page.get_by_role("table", name="Removed")).to_contain_text("Lead")
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.get_by_role("alert")).to_have_text("Snapshot 2 is accepted")
    assert watches.export("a").columns[-1].name == "Site"

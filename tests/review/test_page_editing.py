"""Typing, files, the list of tables and the queue, in Chromium."""

import csv
import threading

import pytest
from playwright.sync_api import expect

import gridwright
from gridwright.metrics.file_pairs import paired_files
from gridwright.options import DEFAULTS
from gridwright.review.api import review_routes
from gridwright.review.queue import ReviewQueue
from tests.review.pages import INVOICE, SALES, cell, keys, row, saved, settled, show, type_in
from tests.templates.statements import stock_pdf, stock_rows


def test_any_character_starts_an_edit(page):
    show(page, "sales.html", SALES)
    cell(page, "North").click()
    for text in "Tax", "-19.50", ".75":
        type_in(page, text)
        keys(page, "Tab")
    assert row(page, 1) == ["Tax", "-19.50", ".75"]
    type_in(page, "The")
    keys(page, "Escape")
    assert row(page, 1)[-1] == ".75"
    expect(page.get_by_label("Header rows")).to_have_value("1")


def test_enter_goes_down_a_column(page):
    show(page, "sales.html", SALES)
    cell(page, "1,204").click()
    type_in(page, "12\n13\n")
    assert (row(page, 1)[1], row(page, 2)[1]) == ("12", "13")


def test_typing_goes_on_while_the_server_answers_slowly(page, monkeypatch):
    turn, edited = threading.Semaphore(0), review_routes._edited
    monkeypatch.setattr(
        review_routes, "_edited", lambda *it: turn.acquire(timeout=30) and edited(*it)
    )
    show(page, "sales.html", SALES)
    cell(page, "865").click()
    type_in(page, "11.11\t22.")
    expect(cell(page, "11.11")).to_be_visible()
    turn.release()
    expect(page.locator("#table .edited")).to_have_text("11.11")
    type_in(page, "22\t")
    with page.expect_event("dialog") as asked:  # before a page with unsaved edits is left
        page.close(run_before_unload=True)
    asked.value.dismiss()
    turn.release()
    assert row(page, 2) == ["South", "11.11", "22.22"]


def test_typing_into_rows_that_are_still_on_their_way(page):
    show(page, "long.csv", "\n".join(["Name,Count", *(f"Item {n},{n}" for n in range(1, 230))]))
    cell(page, "Item 199").click()
    held = []
    page.route("**/tables/1?row=200", lambda route: held.append(route))
    page.keyboard.press("ArrowDown")
    type_in(page, "Ne")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    cell(page, "Item 201").wait_for()
    type_in(page, "w\n")
    assert row(page, 1) == ["New", "200"]


def test_copy_paste_and_delete_on_ranges(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    show(page, "sales.html", SALES)
    cell(page, "1,204").click()
    keys(page, "Shift+ArrowRight", "Shift+ArrowDown", "Control+c")
    assert page.evaluate("navigator.clipboard.readText()") == "1,204\t1,310\n865\t912"
    keys(page, "Delete")
    cell(page, "310").click()
    keys(page, "Control+v")
    rows = [row(page, number)[1:] for number in range(1, 5)]
    assert rows == [["", ""], ["", ""], ["1,204", "1,310"], ["865", "912"]]
    keys(page, "Control+z")
    assert row(page, 3) == ["East", "310", "455"]
    type_in(page, "-5 kg\n")
    keys(page, "ArrowUp", "Control+c", "ArrowRight", "Control+v")
    assert page.evaluate("navigator.clipboard.readText()") == "'-5 kg"
    assert row(page, 3) == ["East", "-5 kg", "-5 kg"]


def test_a_tab_that_is_out_of_date_is_refused(page, api):
    show(page, "sales.html", SALES)
    path = f"/api/documents/{page.url.partition('=')[2]}/tables/1"
    api.post(f"{path}/edits", json={"edit": "make_note", "row": 1})
    cell(page, "865").click()
    type_in(page, "7\n")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert (row(page, 1), row(page, 2)) == (["South", "865", "912"], ["East", "310", "455"])


def test_rows_and_tables_are_split_and_joined(page):
    show(page, "sales.html", SALES)
    cell(page, "East").click()
    page.get_by_label("Rows", exact=True).select_option("split_table")
    expect(page.locator("#table-list .entry")).to_have_count(2)
    keys(page, "Alt+u")
    expect(page.locator("#table-list")).to_contain_text("Left out · 1")
    cell(page, "East").click()
    keys(page, "Alt+w")
    assert row(page, 3)[0] == "East West"
    keys(page, "Alt+t")
    expect(page.locator("#table-title")).to_contain_text("East West")


def test_several_files_of_which_some_cannot_be_read(page, tmp_path):
    files = {
        "broken.pdf": b"%PDF-1.7 cut short",
        "locked.pdf": stock_pdf(stock_rows(2), encrypt="open sesame"),
        "empty.csv": b"",
        "March 2026.html": SALES.encode(),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files([tmp_path / name for name in files])
    page.get_by_role("button", name="Cancel").click()
    expect(cell(page, "South")).to_be_visible()
    for name in "broken.pdf", "empty.csv":
        expect(page.get_by_role("alert")).to_contain_text(name)

    (folder := tmp_path / "truth").mkdir()
    truth = saved(page, "Save as truth", folder)
    assert (truth, tmp_path / "March 2026.html") in [
        it[1:] for it in paired_files(folder, tmp_path)
    ]
    page.get_by_role("button", name="Close this document").click()
    expect(page.get_by_role("heading", name="Drop a file")).to_be_visible()


def test_long_titles_and_a_wide_statement_at_1280_pixels(page):
    head = "".join(f"<th>Three months {year}" for year in range(2021, 2025))
    line = "<tr><td>Selling, general and administrative expenses" + "<td>$ (1,234,567)" * 4
    titles = [f"CONDENSED CONSOLIDATED STATEMENTS OF {it}" for it in ("INCOME", "CASH FLOWS")]
    page.set_viewport_size({"width": 1280, "height": 720})
    show(
        page,
        "q.html",
        "".join(f"<table><caption>{t}</caption><tr><th>{head}{line * 2}</table>" for t in titles),
    )
    last = page.locator("#table .cell").last.bounding_box()
    assert last["x"] + last["width"] <= 1280
    page.get_by_label("Find a table").fill("cash")
    (entry,) = page.locator("#table-list .entry").all()
    assert entry.get_attribute("title").startswith(titles[1])


def test_advice_can_be_clicked(page, server):
    rows = "<tr><td>a<td>01/02/2026<tr><td>b<td>03/04/2026<tr hidden><td>c<td>05/06/2026"
    markup = f"<table><tr><th>Name<th>Day{rows}</table>"
    show(page, "a.html", markup)
    expect(page.locator("#checks")).not_to_contain_text("--locale")
    page.get_by_role("button", name="Read hidden content too").click()
    expect(cell(page, "05/06/2026")).to_be_visible()
    (table,) = gridwright.read(markup.encode(), corrections=server.documents.store.path)
    assert table.rows()[-1] == ["c", "05/06/2026"]
    page.get_by_label("Written as…").select_option("en-GB")
    page.get_by_role("button", name="Records").click()
    assert row(page, 1) == ["a", "2026-02-01"]


def test_fields_are_edited_added_and_restored(page, server):
    show(page, "invoice.html", INVOICE)
    fields, checks = page.locator("#fields"), page.locator("#checks")
    expect(checks).to_contain_text("but the document states Total 16,50")
    keys(page, "Alt+i", "Control+a")
    type_in(page, "4471\n")
    fields.get_by_label("Total").fill("10,50")
    page.get_by_role("button", name="Add a field").click()
    type_in(page, "Due date\t01/06/2026\n")
    expect(checks).to_contain_text("the items add up to Total 10,50")
    settled(page)
    page.reload()
    expect(fields.locator(".edited")).to_have_count(3)

    def values():
        settled(page)
        document = gridwright.read(INVOICE.encode(), corrections=server.documents.store.path)
        return {field.name: str(field.value) for field in document.fields}

    dates = {"invoice_date": "2026-05-13", "due_date": "2026-06-01"}
    assert values() == {"invoice_number": "4471", "total": "10.50", **dates}
    fields.get_by_role("button", name="Restore").first.click()
    fields.get_by_role("button", name="Restore").last.click()
    assert values() == {"invoice_number": "4411", "total": "10.50", "invoice_date": "2026-05-13"}


def test_a_field_that_was_changed_elsewhere_is_not_overwritten(page, api):
    show(page, "invoice.html", INVOICE)
    path = f"/api/documents/{page.url.partition('=')[2]}"
    (total := page.locator("#fields").get_by_label("Total")).wait_for()
    api.post(f"{path}/fields", json=api.get(path).json()["fields"][-1] | {"text": "10,50"})
    total.fill("7")
    keys(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    expect(total).to_have_value("10,50")


def test_invoices_are_downloaded_by_their_kind_with_their_corrected_fields(page, server, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.html").write_text(INVOICE, "utf-8")
    (folder / "b.html").write_text(SALES, "utf-8")
    server.documents.queue = ReviewQueue(folder, DEFAULTS, {}, server.documents.store)
    page.reload()
    expect(page.locator("#queue .entry b")).to_have_text(["a.html"])
    page.locator("#fields").get_by_label("Total").fill("10,50")
    keys(page, "Enter")
    expect(page.locator("#queue .entry")).to_have_count(0)
    file = saved(page, "Download", tmp_path, Tables="combined", Kind="line_items")
    assert file.name == "in.csv"
    records = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
    assert [(it["invoice_number"], it["description"]) for it in records] == [
        ("4411", "Figs"),
        ("4411", "Tea"),
    ]
    expect(page.get_by_role("alert")).to_contain_text("b.html")


@pytest.fixture
def queued(server, tmp_path):
    (folder := tmp_path / "in").mkdir()
    files = {
        "a.html": SALES,
        "b.html": "<table><tr><th>A<th>B<tr><td>a<td rowspan=2>b<tr><td colspan=2>c",
        "c.html": SALES.replace("865", "856"),
        "d.html": SALES.replace("2,758", "2,700"),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    documents = server.documents
    return lambda: setattr(
        documents, "queue", ReviewQueue(folder, documents.options, {}, documents.store)
    )


def test_a_queue_is_cleared_by_keyboard_and_downloaded(page, queued, api, tmp_path):
    queued()
    while api.get("/api/queue").json()["files_read"] < 4:
        pass
    page.reload()

    def arrive(name):
        expect(page.locator("#queue [aria-current=true] b")).to_have_text(name)
        expect(page.locator("#table .current")).to_be_focused()
        settled(page)

    expect(page.locator("#queue .entry b")).to_have_text(["c.html", "d.html", "b.html"])
    arrive("c.html")
    cell(page, "856").click()
    type_in(page, "865\n")
    expect(page.locator("#queue .entry b")).to_have_text(["d.html", "b.html"])
    keys(page, "Alt+j")
    arrive("d.html")
    keys(page, "Alt+Enter")
    arrive("b.html")
    keys(page, "Alt+x")
    expect(page.get_by_role("alert")).to_contain_text("No table is left in doubt")

    lines = saved(page, "Download", tmp_path, Tables="combined").read_text("utf-8-sig").splitlines()
    assert (lines[0], len(lines)) == ("source,page,Region,Q3,Q4", 13)
    assert [line for line in lines if "South" in line] == [
        f"{tmp_path.resolve() / 'in' / n}.html,,South,865,912" for n in "acd"
    ]


def test_a_document_without_a_table_is_queued(page, queued, api, tmp_path):
    (tmp_path / "in" / "letter.html").write_text("<p>Three crates, 12.50 each.", "utf-8")
    for name in "cd":
        (tmp_path / "in" / f"{name}.html").unlink()

    def listed():
        while (queue := api.get("/api/queue").json())["files_read"] < 3:
            pass
        return [(entry["name"], entry["table"]) for entry in queue["entries"]]

    queued()
    assert listed() == [("b.html", 1), ("letter.html", None)]
    page.reload()
    expect(page.locator("#table .current")).to_be_focused()
    settled(page)
    keys(page, "Alt+x")
    expect(page.get_by_role("alert")).to_contain_text("the queue still lists 1 file")
    page.locator("#queue .entry", has_text="No table was found").click()
    expect(page.locator("#queue [aria-current=true] b")).to_have_text("letter.html")
    # A document whose only table was dropped has been looked at, also after a restart.
    assert listed() == [("letter.html", None)]
    queued()
    assert listed() == [("letter.html", None)]

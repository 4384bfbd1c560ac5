"""The extension as it ships, loaded in Chromium and started by its toolbar button."""

import json
import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.web.site import Site, items, table

EXTENSION = Path(__file__).parents[2] / "extension"
BUILT_BY_SCRIPT = """<!doctype html><meta charset="utf-8"><title>Orders</title>
<style>.gone { display: none } table { margin: 40px } td, th { padding: 6px 14px }</style>
<table><tr><th>Other<th>Table<tr><td>a<td>b</table><div id="app"></div>
<script>
  const rows = [
    [["Region", 2, 1], ["Sales", 1, 2]],
    [["Q3"], ["Q4"]],
    [["Nörth", 2, 1], ["1,204"], ["1,310"]],
    [["865"], ["<b>42</b>"]],
  ];
  const table = app.attachShadow({ mode: "open" }).appendChild(document.createElement("table"));
  app.shadowRoot.append(document.querySelector("style").cloneNode(true));
  rows.forEach((cells, number) => {
    const row = table.insertRow();
    for (const [textContent, rowSpan = 1, colSpan = 1] of cells) {
      const cell = document.createElement(number < 2 ? "th" : "td");
      row.append(Object.assign(cell, { textContent, rowSpan, colSpan }));
      cell.append(Object.assign(document.createElement("i"), { className: "gone", innerText: 0 }));
    }
  });
</script>"""


class Browser:
    def __init__(self, context, downloads):
        self.context, self.downloads = context, downloads
        self.session = context.browser.new_browser_cdp_session()
        self.id = self.session.send("Extensions.loadUnpacked", {"path": str(EXTENSION)})["id"]
        self.worker = (context.service_workers or [context.wait_for_event("serviceworker")])[0]
        while not self.worker.evaluate("globalThis.chrome?.action?.onClicked.hasListeners()"):
            time.sleep(0.02)
        self.session.send("Browser.setDownloadBehavior", {"behavior": "default"})

    def pairing(self, link):
        page = self.context.new_page()
        page.goto(f"chrome-extension://{self.id}/pairing.html")
        page.get_by_label("Link or token").fill(link)
        # Never knock at the default port, where no server of ours listens.
        expect(page.get_by_label("Port")).to_have_value(str(urlsplit(link).port))
        page.keyboard.press("Enter")
        return page

    def pair(self, server):
        page = self.pairing(f"{server.url}/#token={server.keys.token()}")
        expect(page.get_by_role("status")).to_contain_text("Paired")
        page.close()

    def click_toolbar_button(self, url):
        page = self.context.new_page()
        page.goto(url)
        tabs = self.session.send("Target.getTargets", {"filter": [{"type": "tab"}]})["targetInfos"]
        tab = next(tab["targetId"] for tab in tabs if tab["url"] == url)
        self.session.send("Extensions.triggerAction", {"id": self.id, "targetId": tab})
        return page

    def export(self, page, label, timeout=10_000):
        for old in self.downloads.iterdir():
            old.unlink()
        page.get_by_role("button", name=label).click()
        for _ in range(timeout // 50):
            if done := [
                path for path in self.downloads.iterdir() if path.suffix[1:] == label.lower()
            ]:
                return done[0]
            page.wait_for_timeout(50)
        pytest.fail(f"no download: {page.get_by_role('dialog').inner_text()}")


@pytest.fixture
def browser(playwright, launching, tmp_path):
    (tmp_path / "downloads").mkdir()
    (settings := tmp_path / "profile" / "Default").mkdir(parents=True)
    preferences = {"download": {"default_directory": str(tmp_path / "downloads")}}
    (settings / "Preferences").write_text(json.dumps(preferences), "utf-8")
    context = playwright.chromium.launch_persistent_context(
        tmp_path / "profile",
        executable_path=launching["executable_path"],
        args=[*launching["args"], "--enable-unsafe-extension-debugging"],
        ignore_default_args=["--disable-extensions"],
    )
    yield Browser(context, tmp_path / "downloads")
    context.close()


@pytest.fixture
def site():
    with Site() as running:
        yield running


def test_exports_a_script_built_table_with_merges(browser, server, site):
    browser.pair(server)
    page = browser.click_toolbar_button(site.serve("/orders", BUILT_BY_SCRIPT))
    page.get_by_role("button", name="Table 2").click()

    exported = browser.export(page, "CSV")
    assert exported.name == "Orders.csv"
    assert exported.read_text("utf-8-sig").splitlines() == [
        "Region,Sales / Q3,Sales / Q4",
        'Nörth,"1,204","1,310"',
        "Nörth,865,<b>42</b>",
    ]
    sheet = openpyxl.load_workbook(browser.export(page, "XLSX")).active
    assert 1204 in [cell.value for row in sheet.rows for cell in row]

    page.get_by_label("Columns").select_option("Region")
    page.get_by_label("Merged cells").select_option("blank")
    assert json.loads(browser.export(page, "JSON").read_bytes()) == [
        {"Region": "Nörth"},
        {"Region": None},
    ]

    page.get_by_label("Columns").select_option("Sales / Q3")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("status")).to_contain_text("Copied")
    browser.context.grant_permissions(["clipboard-read"])
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == [
        "Sales / Q3",
        "1,204",
        "865",
    ]

    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_exports_what_the_page_shows_now(browser, server, site):
    markup = """<table><tr><th>Team<th>Name<th>Paid<th>Days
    <tr><td rowspan=2>Red<td>Ada<td><input type=checkbox id=a><td><input value=Mon id=days>
    <tr style="visibility: collapse"><td>Bram<td>no<td>Tue
    <tr><td>Blue<td>Chloe<td><input type=checkbox checked id=b>
    <td><select multiple><option selected>Wed<option>Thu<option selected>Fri</select></table>
    <script>a.checked = true; b.checked = false; days.value = "Sun"</script>"""
    browser.pair(server)
    page = browser.click_toolbar_button(site.serve("/form", markup))
    page.get_by_role("button", name="Table 1").click()

    lines = browser.export(page, "CSV").read_text("utf-8-sig").splitlines()

    assert (lines[1], lines[-1]) == ("Red,Ada,☑,Sun", 'Blue,Chloe,☐,"Wed, Fri"')
    assert "Bram" not in "".join(lines)


def test_a_50_megabyte_export(browser, server, site):
    script = """<div style="content-visibility: auto"><table id="t" style="table-layout: fixed">
    <tr><th>Number<th>Text</table></div><style>p { content-visibility: hidden }</style><script>
    for (let n = 0; n < 500; n++) {
      const row = t.insertRow();
      row.insertCell().append(n);
      row.insertCell().appendChild(document.createElement("p")).append("abcdefghij".repeat(10_100));
    }</script>"""
    browser.pair(server)
    page = browser.click_toolbar_button(site.serve("/large", script))
    page.get_by_role("button", name="Table 1").press("Enter")
    page.get_by_label("Columns").wait_for(timeout=120_000)

    exported = browser.export(page, "CSV", timeout=120_000).read_bytes()

    assert len(exported) > 50_000_000
    assert exported.endswith(b"\r\n499," + b"abcdefghij" * 10_100 + b"\r\n")


def test_says_how_to_pair_and_how_to_start_the_server(browser, server, site):
    page = browser.click_toolbar_button(site.serve("/orders", BUILT_BY_SCRIPT))
    page.get_by_role("button", name="Table 1").click()
    expect(page.get_by_role("status")).to_contain_text("Pair this extension")

    wrong = browser.pairing(f"{server.url}/#token=not-the-token")
    expect(wrong.get_by_role("status")).to_contain_text("does not know this token")

    with socket.socket() as unanswered:  # bound, so that nothing else can be listening there
        unanswered.bind(("127.0.0.1", 0))
        port = unanswered.getsockname()[1]
        browser.worker.evaluate("port => chrome.storage.local.set({ port, token: 'any' })", port)
        page.bring_to_front()
        page.get_by_role("button", name="Try again").click()
        expect(page.get_by_role("status")).to_contain_text(
            f"gridwright serve --no-open --port {port}"
        )

    browser.pair(server)
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_label("Columns")).to_contain_text("Other")


def test_asks_for_no_site_and_few_permissions():
    manifest = json.loads((EXTENSION / "manifest.json").read_bytes())
    assert manifest["permissions"] == [
        "activeTab",
        "scripting",
        "storage",
        "downloads",
        "offscreen",
    ]
    assert not {"host_permissions", "content_scripts", "web_accessible_resources"} & set(manifest)


def test_after_the_pages_own_next_button_and_beside_a_scrolled_table(browser, server, site):
    long = table(items(range(40)), "aria-rowcount=900")
    markup = f"""<div style="height: 80px; overflow: auto">{long}</div>
    <div id="paged">{table(items([50, 51]))}</div>
    <button onclick="paged.innerHTML = '{table(items([52, 53]))}'">Next</button>"""
    browser.pair(server)
    page = browser.click_toolbar_button(site.serve("/paged", markup))
    (scrolled := page.get_by_role("button", name="Table 1")).wait_for()
    # Chromium takes no shortcut from a program, so only its registration can be seen.
    (command,) = browser.worker.evaluate("chrome.commands.getAll()")
    assert (command["name"], command["shortcut"][-1]) == ("_execute_action", "G")
    assert scrolled.bounding_box()["height"] <= 80
    scrolled.click()
    expect(page.get_by_role("dialog")).to_contain_text("more rows than the page holds")
    page.get_by_role("button", name="Table 2").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 rows")
    page.get_by_label("Columns").select_option("Name")
    page.get_by_role("button", name="Next").click()
    lines = browser.export(page, "CSV").read_text("utf-8-sig").splitlines()
    assert lines == ["Name", "Item 52", "Item 53"]

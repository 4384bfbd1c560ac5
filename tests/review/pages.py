"""Working the review page."""

SALES = """<h1>Sales</h1><table><tr><th>Region<th>Q3<th>Q4
<tr><td>North<td>1,204<td>1,310<tr><td>South<td>865<td>912<tr><td>East<td>310<td>455
<tr><td>West<td>77<td>81<tr><td>Total<td>2,456<td>2,758</table>"""
INVOICE = """<p>Invoice no. 4411<br>Date: 13/05/2026</p><table>
<tr><th>Description<th>Qty<th>Price<th>Amount<tr><td>Figs<td>2<td>3,00<td>6,00
<tr><td>Tea<td>1<td>4,50<td>4,50</table><p>Total: 16,50</p>"""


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


def saved(page, button, folder, **choices):
    page.get_by_role("button", name="Save…").click()
    for label, value in choices.items():
        page.locator("#save").get_by_label(label).select_option(value)
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def type_in(page, text):
    """Without waiting for the server."""
    for key in text:
        page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))

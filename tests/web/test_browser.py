"""Against real Chromium. Every page is the test's own, and loads nothing from elsewhere."""

import json
import time

import pytest

import gridwright
from gridwright.errors import SourceError
from tests.web.scripted import EMPTY, only, page
from tests.web.site import Reply, Site, certificate, items, redirect, table

pytestmark = pytest.mark.usefixtures("shared_chromium")

VARIANTS = f"""<style>.narrow {{ display: none }}
@media (max-width: 600px) {{ .wide {{ display: none }} .narrow {{ display: table }} }}</style>
{table(items(range(3)), 'class="wide"')}
<table class="narrow"><tr><th>Name<td>Item 0<td>Item 1<td>Item 2
<tr><th>Count<td>0<td>7<td>14</table>"""


def slowly(body, seconds=0.4):
    def reply(_):
        time.sleep(seconds)
        return body

    return reply


def test_late_rows_are_waited_for_without_being_asked(site):
    site.serve("/data", slowly(json.dumps([0, 5])))
    script = """fetch("/data").then((reply) => reply.json()).then(([from, to]) => {
        body().innerHTML = rows(from, 2);
        setTimeout(() => body().innerHTML += rows(2, to), 500) })"""
    url = site.serve("/", page(table([["Loading…", ""]]), script))
    assert only(url) == (items(range(5)), [])


@pytest.mark.parametrize(
    "condition", [{"wait_for": ".done"}, {"wait_gone": "#busy"}, {"min_rows": 4}]
)
def test_a_named_condition_is_waited_for(site, condition):
    # Frames count the time here, so that no request or timer gives the rows away.
    script = """const start = performance.now();
    (function wait() {
        if (performance.now() - start < 700) return requestAnimationFrame(wait);
        body().innerHTML = rows(0, 4); busy.remove(); body().className = "done" })()"""
    url = site.serve("/", page(table(items([0])) + '<p id="busy">One moment', script))
    assert only(url, **condition) == (items(range(4)), [])


def test_a_condition_that_never_holds_is_an_error(site):
    with pytest.raises(SourceError, match="#never did not appear within 2 s"):
        gridwright.read(site.serve("/", page(EMPTY, "")), wait_for="#never", timeout=2)


def test_computed_visibility_picks_the_variant(site):
    url = site.serve("/", VARIANTS)
    assert only(url) == (items(range(3)), [])
    (narrow,) = gridwright.read(url, variant="mobile")
    assert [cell.text for cell in narrow.cells[:3]] == ["Name", "Item 0", "Item 1"]


def test_an_invisible_cell_keeps_its_place(site):
    markup = """<style>.blank { visibility: hidden } .gone { display: none }</style><table>
    <tr><th>A<th>B<th>C<tr><td>1<td class="blank">2<td>3<b class="gone">0</b>
    <tr class="gone"><td>4"""
    assert only(site.serve("/", markup), browser="always") == ([["1", "", "3"]], [])


def test_tables_in_shadow_trees_and_frames(site):
    site.serve("/framed", table(items([2])))
    script = f"host.attachShadow({{mode: 'open'}}).innerHTML = `{table(items([1]))}`"
    url = site.serve("/", page('<div id="host"></div><iframe src="/framed"></iframe>', script))
    assert [found.rows() for found in gridwright.read(url)] == [items([1]), items([2])]


PAGER = """let at = 0;
const show = () => { body().innerHTML = rows(%s, at + 3); next.disabled = at === 6 };
next.onclick = () => fetch("/data?at=" + at).then(() => { at += 3; show() }); show()"""


@pytest.mark.parametrize(("label", "start"), [("Next", "at"), ("Load more", "0")])
def test_a_button_turns_pages_or_adds_rows(site, label, start):
    site.serve("/data", slowly("{}", 0.1))
    url = site.serve("/", page(f'{EMPTY}<button id="next">{label}</button>', PAGER % start))
    assert only(url, paginate=True) == (items(range(9)), [])


def test_a_button_that_is_not_pressed_is_a_doubt(site):
    url = site.serve("/", page(f'{EMPTY}<button id="next">Next</button>', PAGER % "at"))
    assert only(url) == (items(range(3)), ["more_pages"])


def test_a_pager_that_leads_round_ends(site):
    script = "let at = 0; next.onclick = () => body().innerHTML = rows(at = (at + 3) % 6, at + 3)"
    boxless = "<style>table { display: grid } thead, tbody, tr { display: contents }</style>"
    markup = f'{boxless}{table(items(range(3)))}<a id="next" href="#">Next</a>'
    url = site.serve("/", page(markup, script))
    assert only(url, paginate=True) == (items(range(6)), [])


def test_a_button_stops_at_the_bound(site):
    site.serve("/data", "{}")
    url = site.serve("/", page(f'{EMPTY}<button id="next">On</button>', PAGER % "at"))
    assert only(url, next_selector="#next", max_pages=2) == (items(range(6)), ["page_limit"])


def test_a_failed_request_for_the_next_rows_is_a_doubt(site):
    site.serve("/data", Reply(status=500))
    script = "body().innerHTML = rows(0, 3); next.onclick = () => fetch('/data')"
    url = site.serve("/", page(f'{EMPTY}<button id="next">Next</button>', script))
    assert only(url, paginate=True, timeout=2) == (items(range(3)), ["page_unread"])


def test_links_between_rendered_pages(site):
    for number, link in ((0, '<a href="/3">Next</a>'), (3, "")):
        site.serve(
            f"/{number}", page(EMPTY + link, f"body().innerHTML = rows({number}, {number + 3})")
        )
    assert only(f"{site.url}/0", paginate=True) == (items(range(6)), [])


def virtual_list(row="row"):
    markup = f'<div id="box" style="height: 300px; overflow: auto">{EMPTY}</div>'
    script = f"""const gap = (n) => `<tr style="height: ${{n * 30}}px"></tr>`;
    document.querySelector("table").style.borderCollapse = "collapse";
    function show() {{
        const from = Math.max(0, Math.floor(box.scrollTop / 30) - 2), to = Math.min(80, from + 14);
        body().innerHTML = gap(from) + range(from, to).map({row}).join("") + gap(80 - to);
    }}
    let timer; box.style.overflowAnchor = "none";
    box.onscroll = () => {{ clearTimeout(timer); timer = setTimeout(show, 40) }}; show()"""
    return page(markup, script)


def test_a_virtual_list_is_noticed_and_every_row_gathered_once(site):
    assert only(site.serve("/", virtual_list())) == (items(range(80)), [])


def test_equal_rows_in_a_virtual_list_are_all_kept(site):
    url = site.serve("/", virtual_list("(n) => row(Math.floor(n / 20))"))
    assert only(url, scroll=True)[0] == items(n // 20 for n in range(80))


def test_a_grid_of_divs_that_reuses_its_rows(site):
    markup = """<div role="grid" aria-rowcount="61"><div role="row"><i role="columnheader">Name</i>
    <i role="columnheader">Count</i></div><div id="box" style="height: 200px; overflow: auto">
    <div id="list" role="rowgroup" style="position: relative; height: 1800px"></div></div></div>"""
    script = """const blank = '<div role="row" style="position: absolute; height: 30px"></div>';
    list.innerHTML = blank.repeat(9);
    (box.onscroll = () => {
        const from = Math.min(51, Math.floor(box.scrollTop / 30));
        for (const n of range(from, from + 9)) {
            const slot = list.children[n % 9];
            slot.ariaRowIndex = n + 2; slot.style.top = n * 30 + "px";
            slot.innerHTML = `<i role="gridcell">Item ${n}</i><i role="gridcell">${n * 7}</i>`;
        } })()"""
    assert only(site.serve("/", page(markup, script))) == (items(range(60)), [])


def test_a_clock_does_not_keep_the_page_loading(site):
    script = "body().innerHTML = rows(0, 2); setInterval(() => clock.innerText = Date.now(), 50)"
    assert only(site.serve("/", page(f'{EMPTY}<p id="clock">', script))) == (items(range(2)), [])


def test_scrolling_stops_at_the_bound(site):
    rows, kinds = only(site.serve("/", virtual_list()), scroll=True, max_pages=2)
    assert (rows, kinds) == (items(range(len(rows))), ["page_limit"])
    assert 14 < len(rows) < 80


def test_a_page_that_grows_as_it_is_scrolled(site):
    site.serve("/data", slowly("{}", 0.1))
    script = """let at = 40, busy; body().innerHTML = rows(0, at);
    onscroll = async () => {
        if (busy || at === 120 || innerHeight + scrollY < document.body.offsetHeight - 5) return;
        busy = true; await fetch("/data"); body().innerHTML += rows(at, at += 40); busy = false }"""
    assert only(site.serve("/", page(EMPTY, script)), scroll=True) == (items(range(120)), [])


def test_own_headers_stay_with_the_origin(site, other_site):
    open_to_all = Reply("{}", headers={"Access-Control-Allow-Origin": "*"})
    site.serve("/data", redirect(other_site.serve("/data", open_to_all)))
    script = f"""fetch("/data").then(() => fetch("{other_site.url}/data"))
        .then(() => body().innerHTML = rows(0, 2))"""
    own = {"Authorization": "Bearer t", "Cookie": "a=b"}
    assert only(site.serve("/", page(EMPTY, script)), headers=own) == (items(range(2)), [])
    for request in [*site.asked("/"), *site.asked("/data")]:
        assert {name: request.headers[name] for name in own} == own
    assert [[got.headers[name] for name in own] for got in other_site.requests] == [[None] * 2] * 2


def test_a_redirected_request_does_not_tell_another_origin_the_url(site, other_site):
    open_to_all = Reply("{}", headers={"Access-Control-Allow-Origin": "*"})
    site.serve("/data", redirect(other_site.serve("/data", open_to_all)))
    url = site.serve("/", page(EMPTY, 'fetch("/data").then(() => body().innerHTML = rows(0, 2))'))
    only(f"{url}?token=hunter2", headers={"X-Team": "a"})
    assert site.asked("/data")[0].headers["Referer"] == f"{url}?token=hunter2"
    assert [request.headers["Referer"] for request in other_site.requests] == [url]


def test_the_users_certificates_hold_in_the_browser_and_no_others(tmp_path, monkeypatch):
    own, foreign = (certificate(tmp_path / name) for name in ("own.pem", "foreign.pem"))
    monkeypatch.setenv("SSL_CERT_FILE", str(own))
    with Site(own) as site, Site(foreign) as untrusted:
        site.serve("/data", "2")
        script = f"""fetch("{untrusted.url}").catch(() => fetch("/data")).then((r) => r.text())
            .then((count) => body().innerHTML = rows(0, +count))"""
        url = site.serve("/", Reply(page(EMPTY, script), headers={"Set-Cookie": "a=b"}))
        assert only(url) == (items(range(2)), [])
    assert (site.asked("/data")[0].headers["Cookie"], untrusted.requests) == ("a=b", [])

"""Watches on a loopback site."""

import sqlite3
import threading
import zlib
from contextlib import closing

import pytest

from gridwright.errors import OptionError, SourceError
from gridwright.sources import robots
from tests.watch.pages import RENAMED, ROWS, page, records, risen
from tests.web.site import Reply, items, redirect, table

SECRET = "s3cr3t-t0ken/+="
LONG_AGO = "Mon, 05 Jan 2026 10:00:00 GMT"


def conditional(text, validator="ETag", value=None):
    question = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}[validator]
    value = value or f'"{zlib.crc32(text.encode())}"'

    def reply(request):
        is_known = request.headers[question] == value
        return Reply(status=304) if is_known else Reply(text, headers={validator: value})

    return reply


def outcomes(watches, count):
    return [(run.http_status, run.status) for run in (watches.run("w") for _ in range(count))]


@pytest.mark.parametrize(("validator", "value"), [("ETag", None), ("Last-Modified", LONG_AGO)])
def test_a_304_is_unchanged(watched, site, validator, value):
    watched.watches.add("w", site.serve("/", conditional(page(), validator, value)))
    assert outcomes(watched.watches, 2) == [(304, "unchanged")] * 2
    assert watched.records() == records()


def test_a_304_never_clears_a_quarantine(watched, site):
    watches = watched.watches
    watches.add("w", site.serve("/", conditional(page())))
    site.serve("/", conditional(page(risen(1), RENAMED)))
    assert outcomes(watches, 2) == [(200, "quarantined"), (304, "quarantined")]
    watches.reject("w")
    assert outcomes(watches, 1) == [(304, "quarantined")]
    assert watched.records() == records()
    watches.accept("w")
    assert outcomes(watches, 1) == [(304, "unchanged")]
    assert watched.records() == records(risen(1), RENAMED)


def test_a_304_for_another_document_is_not_believed(watched, site):
    site.serve("/old", conditional(page(), "Last-Modified", LONG_AGO))
    site.serve("/new", conditional(page(risen(1)), "Last-Modified", LONG_AGO))
    watched.watches.add("w", site.serve("/", [redirect("/old"), redirect("/new")]))
    assert outcomes(watched.watches, 1) == [(200, "accepted")]


def test_later_pages_are_fetched_although_the_first_is_as_it_was(watched, site):
    site.serve("/2", [table(items([4, 5])), table(items([4, 5, 6]))])
    url = site.serve("/", conditional(table(items([1, 2, 3])) + '<a href="/2">Next</a>'))
    assert watched.watches.add("w", url, paginate=True).rows == 5
    assert watched.watches.run("w").rows == 6
    assert watched.watches.explain("w", "Item 6", "count").value == 42


def test_a_lost_page_or_a_new_pager_is_quarantined(watched, site):
    site.serve("/?page=2", [table(items([6])), Reply(status=404)])
    paged = table(items(range(1, 6))) + '<a href="/?page=2">Next</a>'
    watched.watches.add("lost", site.serve("/paged", paged), paginate=True)
    watched.watches.add("new", site.serve("/whole", [table(items(range(1, 7))), paged]))
    assert [line["events"][0]["type"] for line in watched.json("run")] == ["doubt_raised"] * 2


@pytest.mark.parametrize("reply", [Reply(status=500), Reply(status=429), redirect("/")])
def test_a_failed_fetch_exits_1_and_keeps_the_data(watched, site, reply):
    watched.watches.add("w", site.serve("/", [page(), reply]), retries=0)
    assert watched.command("run").exit_code == 1
    assert watched.json("history", "w")[0]["error"].startswith("cannot fetch")
    assert watched.records() == records()


def test_robots_are_obeyed(watched, site):
    url = site.serve("/", page())
    watched.watches.add("w", url)
    site.serve("/robots.txt", "User-agent: *\nDisallow: /")
    assert "robots.txt" in watched.watches.run("w").error
    with pytest.raises(SourceError, match=r"robots\.txt"):
        watched.watches.add("other", url)
    assert len(site.asked("/")) == 1


def test_a_rendered_watch(watched, site, chromium):
    site.serve("/data", [page(), page(risen(1), RENAMED)])
    shell = (
        "<script>fetch('/data').then(r => r.text()).then(t => document.body.innerHTML = t)</script>"
    )
    first = watched.watches.add("w", site.serve("/", conditional(shell)))
    assert (tuple(first.viewport), watched.records()) == ((1280, 900), records())
    assert outcomes(watched.watches, 1) == [(200, "quarantined")]
    assert watched.watches.stored("w", "body") == shell.encode()
    assert b"<th>Outturn" in watched.watches.stored("w", "page-1")
    asked = len(site.requests)
    watched.watches.accept("w")
    assert (watched.records(), len(site.requests)) == (records(risen(1), RENAMED), asked)


def everything_in(store):
    with closing(sqlite3.connect(store)) as db:
        blobs = [zlib.decompress(data) for (data,) in db.execute("SELECT zlib FROM blobs")]
    return b"".join([store.read_bytes(), *blobs])


def test_credentials_are_used_and_never_stored(watched, site, monkeypatch):
    def echo(request):
        headers = {"Set-Cookie": "id=s3cr3t-cookie", "Link": f"<{request.path}>; rel=self"}
        return Reply(f'{page()}<a href="{request.path}">{SECRET}</a>', headers=headers)

    monkeypatch.setenv("TOKEN", SECRET)
    url = site.serve("/", [echo, Reply(status=403)]).replace("//", "//ann:${TOKEN}@")
    shown = watched.command(
        "add", "w", url + "?api_key=${TOKEN}", "-H", "Cookie: s=${TOKEN}"
    ).output
    shown += "".join(
        watched.command(*words).output for words in (["run"], ["list"], ["history", "w", "--json"])
    )
    assert site.requests[-1].headers["Cookie"] == f"s={SECRET}"
    assert site.requests[-1].path == "/?api_key=s3cr3t-t0ken%2F%2B%3D"
    assert "HTTP 403" in shown
    assert b"s3cr3t" not in everything_in(watched.store) + shown.encode()
    monkeypatch.delenv("TOKEN")
    assert watched.watches.run("w").error == "the environment variable TOKEN is not set"
    assert watched.watches.explain("w", "Tin", "actual").value == 55802


@pytest.mark.parametrize(
    ("path", "header", "value", "echo"),
    [
        ("/${VALUE}/", {}, "s3cr3t-path", '<a href="/s3cr3t-path/2">'),
        ("/?k=${VALUE}", {}, "s3cr3t-query", '<a href="?k=s3cr3t-query">'),
        ("/?k=${SHOP_KEY}", {}, "s3cr3t-query", "Your key is s3cr3t-query"),
        ("/", {"Authorization": "${VALUE}"}, "Bearer s3cr3t-token", "s3cr3t-token"),
        ("/", {"Cookie": "${VALUE}"}, "a=b; sid=s3cr3t-1", "s3cr3t-1"),
        ("/", {"X-Key": "${VALUE}"}, "s3cr3t/a&b", "s3cr3t\\/a&b s3cr3t/a&amp;b"),
        ("/", {}, "", '<a href="/;jsessionid=s3cr3t-session">'),
    ],
)
def test_a_credential_that_comes_back_is_not_stored(
    watched, site, monkeypatch, caplog, path, header, value, echo
):
    caplog.set_level("DEBUG")
    for name in ("VALUE", "SHOP_KEY"):
        monkeypatch.setenv(name, value)
    headers = {"Set-Cookie": "JSESSIONID=s3cr3t-session", "X-Debug": "s3cr3t-session"}
    for route in ("/", "/s3cr3t-path/"):
        site.serve(route, Reply(page() + echo, headers=headers))
    watched.watches.add("w", site.url + path, headers=header)
    assert (watched.watches.run("w").status, watched.records()) == ("unchanged", records())
    assert b"s3cr3t" not in everything_in(watched.store) + caplog.text.encode()


def test_a_cell_is_never_masked(watched, site, monkeypatch):
    monkeypatch.setenv("ACCOUNT", "Manganese")
    monkeypatch.setenv("TOKEN", "s3cr3t-token")
    rows = [("Manganese", 1, 2), ("Molybdenum", 3, 4), *ROWS]
    reply = Reply(page(rows) + "s3cr3t-token", headers={"Set-Cookie": "session_store=Molybdenum"})
    headers = {"X-Account": "${ACCOUNT}", "X-Key": "${TOKEN}"}
    watched.watches.add("w", site.serve("/", reply), headers=headers)
    assert (watched.watches.run("w").status, watched.records()) == ("unchanged", records(rows))
    assert b"s3cr3t" not in everything_in(watched.store)


def test_a_variable_that_is_no_credential_stays_in_the_cells(watched, site, monkeypatch):
    monkeypatch.setenv("ITEM", "Manganese")
    rows = [("Manganese", 1, 2), *ROWS]
    watched.watches.add("w", site.serve("/", page(rows)) + "?from=${ITEM}")
    assert watched.records() == records(rows)


@pytest.mark.parametrize(
    ("login", "query", "options"),
    [
        ("ann:s3cr3t@", "", {}),
        ("", "?token=s3cr3t", {}),
        ("", "?rlkey=s3cr3t", {}),
        ("", "?x=s3cr3tQ9zK2mW8pL4vB7nR", {}),
        ("", "", {"headers": {"Authorization": "Bearer s3cr3t"}}),
        ("", "", {"headers": {"X-Tenant": "s3cr3t"}}),
        ("", "", {"password": "s3cr3t"}),
    ],
)
def test_a_credential_written_out_is_refused(watched, site, login, query, options):
    url = site.serve("/", page()).replace("//", f"//{login}") + query
    with pytest.raises(OptionError, match="environment variable") as raised:
        watched.watches.add("w", url, **options)
    assert "s3cr3t" not in str(raised.value)
    assert not watched.store.exists()


def test_a_run_that_is_overtaken_does_not_bring_old_data_back(watched, site):
    def overtaken(_):
        watched.watches.run("w")
        return page(risen(1))

    watched.watches.add("w", site.serve("/", [page(), overtaken, page(risen(2))]))
    assert watched.watches.run("w").status == "unchanged"
    assert watched.records() == records(risen(2))
    assert watched.watches.history("w")[0].status == "superseded"


def test_sites_are_asked_at_once_and_for_their_rules_once(watched, site, other_site):
    both_asked = threading.Barrier(2, timeout=20)

    def together(_):
        both_asked.wait()
        return page(risen(1))

    urls = [site.serve("/a", [page(), together]), other_site.serve("/b", [page(), together])]
    for name, url in enumerate([*urls, site.serve("/c", page())]):
        watched.watches.add(str(name), url, retries=0)
    site.requests.clear()
    statuses = [(snapshot.watch, snapshot.status) for snapshot in watched.watches.run_all()]
    assert statuses == [("0", "accepted"), ("1", "accepted"), ("2", "unchanged")]
    assert len(site.asked("/robots.txt")) == 1


def test_one_watchs_cookies_do_not_go_with_another(watched, site):
    watched.watches.add("a", site.serve("/a", Reply(page(), headers={"Set-Cookie": "id=1"})))
    watched.watches.add("b", site.serve("/b", page()))
    assert watched.command("run").exit_code == 0
    assert [request.headers["Cookie"] for request in site.asked("/b")] == [None, None]


def test_one_watchs_headers_do_not_go_with_another(watched, site, other_site, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", SECRET)
    watched.watches.add("a", site.serve("/a", page()), headers={"X-Key": "${SHOP_TOKEN}"})
    watched.watches.add("b", site.serve("/b", page()))
    watched.watches.add("c", other_site.serve("/c", page()))
    assert watched.command("run").exit_code == 0
    assert {request.headers["X-Key"] for request in site.asked("/a")} == {SECRET}
    others = [*site.asked("/b"), *other_site.requests]
    assert {request.headers["X-Key"] for request in others} == {None}


def test_crawl_delay_is_kept_between_the_watches_of_a_site(watched, site, monkeypatch):
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 20")
    for name in "abc":
        watched.watches.add(name, site.serve(f"/{name}", page()))
    pauses = []
    monkeypatch.setattr(robots.time, "sleep", pauses.append)
    assert watched.command("run").exit_code == 0
    assert pauses == [pytest.approx(20, abs=10)] * 2


def test_a_rendered_watch_takes_its_turn_at_its_site(watched, site, other_site, chromium):
    busy, overlaps = threading.Lock(), []

    def slowly(_):
        overlaps.append(busy.locked())
        with busy:
            site.closing.wait(0.1)
        return page()

    watched.watches.add("a", site.serve("/a", slowly), browser="always")
    watched.watches.add("b", site.serve("/b", slowly))
    watched.watches.add("c", other_site.serve("/c", page()))
    assert [snapshot.status for snapshot in watched.watches.run_all()] == ["unchanged"] * 3
    assert not any(overlaps)

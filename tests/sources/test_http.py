import gc
import gzip
import logging
import os
import random
import re
import socket
import socketserver
import string
import threading
import time
from email.utils import formatdate

import httpx2
import pytest

import gridwright
from gridwright.errors import LimitError, OptionError, SourceError
from gridwright.sources import http
from gridwright.sources.urls import credentials, public
from tests.cli.running import run
from tests.web.site import Reply, items, redirect, table

ROWS = items(range(3))
PAGE = table(ROWS)


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(http.time, "sleep", taken.append)
    return taken


def rows(url, **options):
    return gridwright.read(url, **options)[0].rows()


def test_a_page_is_read_in_the_charset_of_its_header(site):
    body = table([["Zürich", "1"]]).encode("cp1252")
    url = site.serve("/", Reply(body, headers={"Content-Type": "text/html; charset=windows-1252"}))
    assert rows(url) == [["Zürich", "1"]]
    assert site.requests[0].headers["User-Agent"].startswith("gridwright/")


@pytest.mark.parametrize(
    ("kind", "body"),
    [("text/csv", "Name,Count\nTin,7\n"), ("application/json", '[{"Name": "Tin", "Count": 7}]')],
)
def test_a_data_endpoint_is_a_source(site, kind, body):
    url = site.serve("/data", Reply(body, headers={"Content-Type": kind}))
    assert gridwright.read(url)[0].records() == [{"Name": "Tin", "Count": 7}]


def test_429_is_tried_again_after_the_pause_that_it_asks_for(site, pauses):
    assert rows(site.serve("/", [Reply(status=429, headers={"Retry-After": "7"}), PAGE])) == ROWS
    assert pauses == [7]


def test_retry_after_may_be_a_date(site, pauses):
    date = formatdate(time.time() + 20, usegmt=True)
    assert rows(site.serve("/", [Reply(status=503, headers={"Retry-After": date}), PAGE])) == ROWS
    assert pauses == [pytest.approx(20, abs=5)]


def test_retry_after_a_date_that_cannot_be(site, pauses):
    busy = Reply(status=503, headers={"Retry-After": "Fri, 01 Jan 99999 00:00:00 GMT"})
    assert (rows(site.serve("/", [busy, PAGE])), pauses) == (ROWS, [0.25])


def test_no_secret_of_a_url_is_shown(site):
    url = site.serve("/", PAGE).replace("://", "://ann:hunter22@") + "?api_key=s3cr3tvalue"
    report = run("check", url, "--json").stdout
    refusal = run("check", url.replace("http", "ftp")).stderr
    for text in report, refusal:
        assert "api_key=***" in text
        assert not re.search("hunter22|s3cr3t", text)


def test_a_pause_of_an_hour_is_not_taken(site, pauses):
    with pytest.raises(SourceError, match="pause of 3,600 s"):
        rows(site.serve("/", Reply(status=429, headers={"Retry-After": "3600"})))
    assert (pauses, len(site.requests)) == ([], 1)


def test_retries_are_bounded_and_back_off(site, pauses):
    with pytest.raises(SourceError, match="HTTP 503"):
        rows(site.serve("/", Reply(PAGE, status=503)))
    assert (pauses, len(site.requests)) == ([0.25, 0.5, 1], 4)


@pytest.mark.parametrize("status", [204, 206, 304, 403, 404])
def test_a_status_without_a_whole_document_fails_at_once(site, status):
    with pytest.raises(SourceError, match=f"HTTP {status}"):
        rows(site.serve("/", Reply(status=status)))
    assert len(site.requests) == 1


def test_a_refused_connection_is_a_one_line_error(pauses):
    with socket.socket() as deaf:  # it holds a port, and does not listen
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SourceError, match=r"^cannot fetch .*\)$"):
            rows(f"http://127.0.0.1:{deaf.getsockname()[1]}", timeout=1)


def test_a_content_type_without_tables_is_refused(site):
    with pytest.raises(SourceError, match="video/mp4"):
        rows(site.serve("/", Reply(b"....", headers={"Content-Type": "video/mp4"})))


def test_a_redirect_loop_ends(site):
    site.serve("/b", redirect("/a"))
    with pytest.raises(SourceError, match="loop"):
        rows(site.serve("/a", redirect("/b")))
    assert len(site.requests) == http.MAX_REDIRECTS + 1


def test_a_redirect_to_a_file_is_refused(site, tmp_path):
    (tmp_path / "local.html").write_text(PAGE, "utf-8")
    with pytest.raises(SourceError, match="other than http"):
        rows(site.serve("/", redirect((tmp_path / "local.html").as_uri())))


def test_own_headers_follow_a_redirect_only_within_the_origin(site, other_site):
    site.serve("/moved", redirect(other_site.serve("/", PAGE)))
    url = site.serve("/", redirect("/moved")).replace("//", "//ann:s%40fe@")
    assert rows(url, headers={"X-Key": "k", "Cookie": "a=b"}) == ROWS
    own = ("X-Key", "Cookie", "Authorization")
    assert [site.requests[1].headers[name] for name in own] == ["k", "a=b", "Basic YW5uOnNAZmU="]
    assert [other_site.requests[0].headers[name] for name in own] == [None] * 3


def test_a_cookie_follows_a_redirect(site):
    site.serve(
        "/in", lambda request: PAGE if request.headers["Cookie"] == "a=1" else Reply(status=403)
    )
    door = Reply(status=302, headers={"Location": "/in", "Set-Cookie": "a=1"})
    assert rows(site.serve("/", door)) == ROWS


def test_a_proxy_that_is_named_later_is_used(site, other_site, monkeypatch):
    url = site.serve("/", PAGE)
    other_site.serve(url, table(items([9])))
    assert rows(url) == ROWS
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", other_site.url)
    assert rows(url) == items([9])


def test_a_bad_header_is_not_quoted(site):
    with pytest.raises(OptionError, match="X-Key") as raised:
        rows(site.serve("/", PAGE), headers={"X-Key": "hunter2\nmore"})
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("drip", [False, True], ids=["silent", "dripping"])
def test_a_stalled_body_times_out(site, drip):
    def stalling(_):
        def chunks():
            yield PAGE.encode()[:60]
            while not site.closing.wait(0.05):
                yield b" " * drip

        return Reply(chunks())

    with pytest.raises(SourceError, match=r"timed out after 0\.3 s"):
        rows(site.serve("/", stalling), timeout=0.3, retries=0)


def test_a_body_cut_short_is_not_read_as_a_short_table(site, pauses):
    cut = Reply(PAGE[:-40], headers={"Content-Length": len(PAGE)})
    assert rows(site.serve("/", [cut, PAGE])) == ROWS


def test_the_size_cap_is_on_the_decoded_body(site):
    packed = Reply(gzip.compress(b" " * 3_000_000), headers={"Content-Encoding": "gzip"})
    with pytest.raises(LimitError, match="body_bytes"):
        rows(site.serve("/", packed), limits={"body_bytes": 100_000})


def test_credentials_are_in_no_source_message_or_log(site, caplog):
    caplog.set_level(logging.DEBUG)
    reply = Reply(PAGE, headers={"Set-Cookie": "id=hunter2"})
    url = site.serve("/", reply).replace("//", "//ann:hunter2@")
    source = gridwright.read(f"{url}?year=2025&api_key=hunter2")[0].source
    with pytest.raises(SourceError) as raised:
        rows(f"{url}missing?token=hunter2")
    assert source.startswith(f"{site.url}/?year=2025&api_key=***")
    httpx2.get(f"{site.url}/of-another-library")
    assert "of-another-library" in caplog.text
    assert "hunter2" not in f"{source} {raised.value} {caplog.text}"


@pytest.mark.parametrize(
    "name", "key apiKey access_token rlkey resourcekey serviceKey code shareKey".split()
)
def test_parameters_that_hold_credentials_are_hidden_and_told_apart(name):
    one, other = (public(f"https://a.test/?{name}=Secretvalue{n}&b=1") for n in (1, 2))
    assert re.fullmatch(rf"https://a\.test/\?{name}=\*\*\*[\da-f]{{8}}&b=1", one)
    assert other != one == public(one)


@pytest.mark.parametrize(
    "inner", ["/file?token=hunter2", "https%3A%2F%2Fb.test%2Ff%3Fv%3D1%26rlkey%3Dhunter2"]
)
def test_a_secret_of_a_url_inside_a_url_is_hidden(inner):
    url = f"https://a.test/view?src={inner}&b=1"
    assert re.fullmatch(r"https://a\.test/view\?src=\*\*\*[\da-f]{8}&b=1", public(url))
    assert credentials(url) == ["hunter2"]


@pytest.mark.parametrize("name", ["X-Amz-Signature", "sig", "pwd", "tempauth"])
def test_signatures_and_passwords_leave_no_trace(name):
    assert public(f"https://a.test/?{name}=x&b=1") == f"https://a.test/?{name}=***&b=1"


@pytest.mark.parametrize(
    "alphabet", ["0123456789abcdef", string.ascii_letters + string.digits + "-_"]
)
def test_a_long_random_value_is_hidden_under_any_name(alphabet):
    chance = random.Random(1)
    for value in ("".join(chance.choices(alphabet, k=32)) for _ in range(300)):
        assert value not in public(f"https://a.test/?x={value}")


@pytest.mark.parametrize(
    "query",
    [
        "code=US",
        "src=https%3A%2F%2Fb.test%2Ff%3Fyear%3D2025",
        "code=nama_10_gdp",
        "sort_key=publication_date",
        "from=2026-01-01T00%3A00%3A00Z",
        "file=Annual_Report_2025_Q4_final_v2.pdf",
        "series=GrossDomesticProductPerCapita2025",
        "q=consumer+price+index+by+region",
        "bbox=-122.4194,37.7749,-122.3894,37.8049",
    ],
)
def test_ordinary_values_stay(query):
    assert public(f"https://a.test/?{query}") == f"https://a.test/?{query}"


@pytest.mark.parametrize("name", ["keyword", "author", "sort_key", "design", "passengers", "side"])
def test_parameters_that_do_not(name):
    assert public(f"https://a.test/?{name}=x") == f"https://a.test/?{name}=x"


@pytest.mark.parametrize("url", ["http://", "http://[bad/", "http://127.0.0.1:port/"])
def test_a_malformed_url(url):
    with pytest.raises(SourceError, match="not a valid"):
        rows(url)


NAMES = "Name,Count\nZoë Müller,1\nRené Noël,2\n"


@pytest.mark.parametrize(
    ("encoding", "stated"),
    [
        ("cp1252", "text/csv; charset=utf-8"),
        ("utf-8", "text/csv; charset=iso-8859-1"),
        ("utf-8", "text/csv; charset=utf-16"),
        ("utf-8", "text/csv; charset=none"),
        ("cp850", 'text/csv; Charset="IBM850"'),
        ("utf-16-le", "text/csv;CHARSET=utf-16le"),
        ("utf-8", "text/html"),
        ("cp1252", "text/html; charset=UTF-8"),
    ],
)
@pytest.mark.parametrize("more", ["", " <rene@example.org>"])
def test_a_csv_under_any_label(site, encoding, stated, more):
    body = NAMES.replace("Noël", f"Noël{more}").encode(encoding)
    url = site.serve("/", Reply(body, headers={"Content-Type": stated}))
    assert rows(url) == [["Zoë Müller", "1"], [f"René Noël{more}", "2"]]


@pytest.mark.parametrize("encoding", ["cp850", "utf-8-sig", "mac_roman"])
def test_any_encoding_of_pythons_can_be_named(encoding):
    (found,) = gridwright.read(NAMES.encode(encoding), encoding=encoding)
    assert found.records()[0] == {"Name": "Zoë Müller", "Count": 1}


@pytest.mark.parametrize("name", ["base64", "no-such"])
def test_what_is_no_encoding_is_refused(name):
    with pytest.raises(OptionError, match="encoding"):
        gridwright.read(NAMES.encode(), encoding=name)


class SocksProxy(socketserver.StreamRequestHandler):
    """It takes any target, and then answers as the site would."""

    def handle(self):
        self.request.recv(99)
        self.wfile.write(self.server.greeting)
        if self.request.recv(99):
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            self.request.recv(9999)
            self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\n{PAGE}".encode())


# The client library leaves its socket to the collector when a proxy's greeting is malformed.
@pytest.mark.filterwarnings("ignore:unclosed:ResourceWarning")
def test_a_socks_proxy(site, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socketserver.TCPServer(("127.0.0.1", 0), SocksProxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        address = f"127.0.0.1:{proxy.server_address[1]}"
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
        proxy.greeting = b"\5\0"
        assert (rows(site.url), site.requests) == (ROWS, [])
        proxy.greeting = b"no proxy"
        with pytest.raises(SourceError, match="cannot fetch"):
            rows(site.url, retries=0)
        gc.collect()
        proxy.shutdown()
        monkeypatch.setenv("ALL_PROXY", f"socks4://ann:hunter2@{address}")
        with pytest.raises(SourceError, match="proxy variable") as raised:
            rows(site.url)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("query", ["{}", "a=1&{}", "{}==&a=1"])
def test_a_random_value_without_a_name_is_hidden_and_told_apart(query):
    one, other = (f"https://a.test/?{query.format(f'k3Jx9Qm2Zt7Lp0Vb5Nc8R{n}')}" for n in (1, 2))
    assert "k3Jx" not in public(f"cannot fetch {one} (HTTP 404)")
    assert public(other) != public(one) == public(public(one))
    assert len(credentials(one)) == 1


def test_random_small_letters_are_hidden():
    chance = random.Random(1)
    values = ["".join(chance.choices(string.ascii_lowercase, k=32)) for _ in range(1000)]
    assert sum(value in public(f"https://a.test/?x={value}") for value in values) <= 10
    assert "xkqzvtbwmjrp" not in public("https://a.test/?code=xkqzvtbwmjrp")


@pytest.mark.parametrize(
    "words", ["unemploymentratebycounty", "bevoelkerungsentwicklung", "quarterly_report_2025.csv"]
)
def test_words_that_run_together_stay(words):
    url = f"https://a.test/?{words}&x={words}"
    assert public(url) == url

import io
import os
import re
import subprocess
import sys
import threading
import zipfile

import httpx2
import pytest
from click.testing import CliRunner

from gridwright.cli import main
from gridwright.core.content import Content
from gridwright.review import open_documents
from gridwright.review.api.access import user_token
from gridwright.writers.registry import FORMATS
from tests.templates.statements import stock_pdf, stock_rows

TABLE = b"<table><tr><th>Name<th>Size<tr><td rowspan=2>a<td>1,204<tr><td>7</table>"


def opened(api, data, **query):
    path = "/api/documents/" + api.post("/api/documents", content=data, params=query).json()["id"]
    while not (state := api.get(path, params={"after": 1000}).json())["done"]:
        pass
    assert state["failure"] is None
    return path


@pytest.mark.parametrize(
    "path", ["/api/about", "/api/extract", "/api/documents", "/api/watches", "/api/token"]
)
@pytest.mark.parametrize("authorization", [None, "Bearer wrong", "Bearer", "Basic a"])
def test_no_token_is_refused(api, path, authorization):
    del api.headers["Authorization"]
    headers = {"Authorization": authorization} if authorization else {}
    assert {api.request(way, path, headers=headers).status_code for way in ("GET", "POST")} == {401}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "example.org"},
        {"Host": "localhost.example.org:8737"},
    ],
    ids=str,
)
def test_a_foreign_origin_or_host_is_refused_even_with_the_token(api, headers):
    for way, path in ("POST", "/api/extract"), ("OPTIONS", "/api/extract"), ("GET", "/"):
        response = api.request(way, path, content=TABLE, headers=headers)
        assert response.status_code == 403
        assert "Access-Control-Allow-Origin" not in response.headers


def test_a_ticket_gives_the_token_once_and_nothing_else(api, server):
    headers = {"Authorization": f"Bearer {server.keys.new_ticket()}"}
    assert api.get("/api/documents", headers=headers).status_code == 401
    assert api.post("/api/token", headers=headers).json() == {"token": server.keys.token()}
    assert api.post("/api/token", headers=headers).status_code == 401


def test_every_answer_has_the_content_policy(api):
    for path in "/", "/page/main.js", "/page/missing.js", "/api/about":
        assert "default-src 'none'" in api.get(path).headers["Content-Security-Policy"]
    assert api.get("/page/server.py").status_code == 404


def test_bytes_in_and_tables_out(api):
    response = api.post("/api/extract?to=json&fill=blank&name=sizes.html", content=TABLE)
    assert response.json() == [{"Name": "a", "Size": 1204}, {"Name": None, "Size": 7}]
    assert response.headers["Content-Disposition"].endswith("''sizes-1.json")
    assert response.headers["Gridwright-Doubts"] == "0"
    (table,) = api.post("/api/tables?keep=Size", content=TABLE).json()["tables"]
    assert (table["rows"], table["columns"][0]["type"]) == (2, "integer")


@pytest.mark.parametrize("format", FORMATS)
def test_every_format(api, format):
    one = api.post("/api/extract", params={"to": format}, content=TABLE)
    both = api.post("/api/extract", params={"to": format, "zip": "true"}, content=TABLE * 2)
    assert (one.status_code, both.status_code, bool(one.content)) == (200, 200, True)
    assert len(zipfile.ZipFile(io.BytesIO(both.content)).namelist()) >= 2


@pytest.mark.parametrize(
    "name",
    "template contract ocr_model table_model vision_url browser_path limits workers url".split(),
)
def test_no_parameter_names_a_file_an_endpoint_or_a_limit(api, name):
    for path in "/api/extract", "/api/tables", "/api/documents":
        response = api.post(path, params={name: "x"}, content=TABLE)
        assert (response.status_code, name in response.json()["error"]) == (400, True)


def test_a_body_or_a_name_is_never_a_path(api, tmp_path):
    (path := tmp_path / "sizes.html").write_bytes(TABLE)
    response = api.post("/api/extract", params={"name": str(path)}, content=str(path))
    assert "1,204" not in response.text


@pytest.mark.parametrize(
    ("query", "body", "status", "message"),
    [
        ("", b"", 422, "empty"),
        ("", b"<p>none", 422, "no table"),
        ("to=csv", TABLE * 2, 400, "tables=N"),
        ("to=doc", TABLE, 400, "unknown format"),
        ("header_rows=two", TABLE, 400, "no value for header_rows"),
        ("area=1,2,nan,4", TABLE, 400, "no value for area"),
        ("types=Size", TABLE, 400, "no value for types"),
    ],
)
def test_bad_requests_get_one_line(api, query, body, status, message):
    response = api.post(f"/api/extract?{query}", content=body)
    assert (response.status_code, message in response.json()["error"]) == (status, True)


@pytest.mark.parametrize(
    "edit",
    [
        [],
        {"edit": "paint"},
        {"edit": "undo"},
        {"edit": "merge", "from": [0, 0]},
        {"edit": "set_text", "cell": [0, 99], "text": "x"},
        {"edit": "set_text", "cell": [0, 0], "text": 1},
        {"edit": "set_header_rows", "count": None},
        {"edit": "redraw", "page": 1, "area": [0, 0, 9, 9]},
    ],
    ids=str,
)
def test_bad_edits_change_nothing(api, edit):
    table = opened(api, TABLE) + "/tables/1"
    assert api.post(f"{table}/edits", json=edit).status_code == 400
    assert not api.get(table).json()["corrected"]


def test_a_long_table_comes_in_windows_under_its_header(api):
    path = opened(api, "\n".join(["n,text", *(f"{n},row {n}" for n in range(1000))]))
    table = api.get(f"{path}/tables/1?row=450").json()
    assert table["grid"]["rows"] == [0, *range(400, 600)]
    assert table["records"]["rows"][0]["values"] == ["399", "row 399"]
    assert api.delete(path).status_code == 204
    assert api.get(path).status_code == 404


def test_the_start_of_a_table_shows_before_its_last_page_is_read(api, server, monkeypatch):
    may_go_on, progress = threading.Event(), open_documents.OpenDocument._progress

    def pausing(document, done, total):
        progress(document, done, total)
        if done == 10:
            may_go_on.wait(30)

    monkeypatch.setattr(open_documents.OpenDocument, "_progress", pausing)
    path = (
        "/api/documents/"
        + server.documents.open(Content(stock_pdf(stock_rows(700))), {}).file.document
    )
    while not (state := api.get(path).json())["preview"]:
        assert not state["done"]
    assert api.get(f"{path}/tables/0").json()["records"]["rows"][0]["values"][-1] == "100.50"
    assert "still being read" in api.get(f"{path}/export").json()["error"]
    may_go_on.set()


def test_documents_stay_open_when_they_make_room_in_memory(api, monkeypatch):
    monkeypatch.setattr(open_documents, "_MOST_IN_MEMORY", 2)
    corrected, *plain = (opened(api, TABLE + b" " * count) for count in range(4))
    api.post(f"{corrected}/tables/1/edits", json={"edit": "set_text", "cell": [1, 1], "text": "5"})
    assert [api.get(f"{path}/tables/1").json()["corrected"] for path in (*plain, corrected)] == [
        0,
        0,
        0,
        1,
    ]
    assert len(api.get("/api/documents").json()["documents"]) == 4


def test_an_edit_of_a_table_that_was_read_otherwise_since_is_refused(api):
    path = opened(api, TABLE.replace(b"<tr><td r", b"<tr hidden><td>b<td>2<tr><td r"))
    seen = api.get(f"{path}/tables/1").json()["revision"]
    api.post(f"{path}/reading?visibility=all")
    edit = {"edit": "set_text", "cell": [1, 1], "text": "5", "revision": seen}
    assert api.post(f"{path}/tables/1/edits", json=edit).status_code == 409
    edit["revision"] = api.get(f"{path}/tables/1").json()["revision"]
    assert api.post(f"{path}/tables/1/edits", json=edit).status_code == 200


@pytest.mark.parametrize("option", ["encoding", "ocr_language"])
def test_an_option_that_cannot_be_read_with_is_not_saved(api, option):
    path = opened(api, TABLE)
    assert api.post(f"{path}/reading", params={option: "klingon"}).is_client_error
    assert not api.get(path).json()["corrected"]


def test_a_remedy_takes_the_place_of_all_of_the_advice(api):
    broken = TABLE.replace(b">a<", b">a&#xfffd;<")
    (finding,) = api.post("/api/tables", content=broken).json()["tables"][0]["findings"]
    assert finding["remedy"] == {"problem": "characters are lost in 1 cell", "option": "encoding"}


def test_no_store_means_no_watches_and_makes_none(api, tmp_path):
    assert api.get("/api/watches").json()["watches"] == []
    assert list(tmp_path.iterdir()) == []


def test_the_token_is_private_and_lasts_until_it_is_renewed(tmp_path):
    token = user_token(tmp_path / "settings")
    assert (
        user_token(tmp_path / "settings") == token != user_token(tmp_path / "settings", renew=True)
    )
    assert os.name == "nt" or (tmp_path / "settings" / "token").stat().st_mode & 0o077 == 0


@pytest.fixture
def own_settings(tmp_path, monkeypatch):
    for name in "XDG_CONFIG_HOME", "APPDATA", "HOME":
        monkeypatch.setenv(name, str(tmp_path))


@pytest.mark.usefixtures("own_settings")
def test_the_command_serves_its_file_with_the_users_token(tmp_path):
    (tmp_path / "sizes.html").write_bytes(TABLE)
    command = [sys.executable, "-m", "gridwright", "serve", "sizes.html", "--port=0", "--no-open"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        try:
            link = r"(http://127\.0\.0\.1:\d+)/#token=([\w-]+)&document=(\w+)"
            url, token, document = re.search(link, process.stderr.readline()).groups()
            headers = {"Authorization": f"Bearer {token}"}
            state = httpx2.get(f"{url}/api/documents/{document}", headers=headers, trust_env=False)
            assert CliRunner().invoke(main, ["serve", "--token"]).stdout == f"{token}\n"
            new = CliRunner().invoke(main, ["serve", "--token", "--new-token"]).stdout.strip()
            with httpx2.Client(base_url=url, trust_env=False) as api:
                sent = ({"Authorization": f"Bearer {each}"} for each in (token, new))
                statuses = [api.get("/api/about", headers=each).status_code for each in sent]
        finally:
            process.terminate()
    assert state.json()["name"] == "sizes.html"
    assert statuses == [401, 200]


@pytest.mark.usefixtures("own_settings")
def test_a_port_that_is_taken(server):
    result = CliRunner().invoke(
        main, ["serve", "--no-open", "--port", server.url.rpartition(":")[2]]
    )
    assert (result.exit_code, "--port" in result.stderr) == (1, True)

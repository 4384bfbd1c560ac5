"""Against a server on the loopback that answers as the chat completions API is documented to."""

import io
import json
import re
import threading
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import gridwright
from gridwright.core.items import FoundTable
from gridwright.errors import OptionError, SourceError
from gridwright.layout.page import Page, Word
from gridwright.options import DEFAULTS
from gridwright.readers.scan.models.fallback import consult_models
from gridwright.readers.scan.models.page_image import PageImage
from gridwright.readers.scan.models.vision import client, grounding
from gridwright.readers.scan.models.vision.replies import sanitise, tables_in
from tests.readers.scan.drawing import ROWS, drawn, kinds, only_table, saved, texts
from tests.readers.scan.test_rereading import BILL, misread

PICTURE = Image.new("L", (40, 40), 255)
TOO_LARGE = {  # as llama.cpp says it
    "code": 400,
    "message": "request (1204 tokens) exceeds the available context size (512 tokens)",
    "type": "exceed_context_size_error",
}
SMALL = [["a", "b"], ["1", "2"]]


def markup(rows):
    cells = (
        "".join(f"<{'td' if n else 'th'}>{text}" for text in row) for n, row in enumerate(rows)
    )
    return f"<table><tr>{'<tr>'.join(cells)}</table>"


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return 200, {}, {"object": "chat.completion", "choices": [choice]}


def answer(rows, **more):
    return completion(json.dumps({"tables": [{"html": markup(rows), **more}]}))


def error(status, code, message="no", **headers):
    return status, headers, {"error": {"message": message, "type": code, "code": code}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        status, headers, reply = self.server.replies.pop(0)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("GRIDWRIGHT_VISION_KEY", "sesame")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.replies, server.pauses = [], [], []
        server.keywords = {
            "vision_url": f"http://127.0.0.1:{server.server_port}/v1",
            "vision_model": "eye",
        }
        server.ask = lambda: client.ask("?", PICTURE, DEFAULTS.updated(**server.keywords))
        monkeypatch.setattr(client.time, "sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_request_has_the_model_the_key_and_the_picture(server):
    server.replies = [completion("seen")]
    assert server.ask() == "seen"
    [(path, headers, body)] = server.requests
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", "Bearer sesame")
    url = body["messages"][0]["content"][1]["image_url"]["url"]
    sent = Image.open(io.BytesIO(b64decode(url.removeprefix("data:image/png;base64,"))))
    assert (body["model"], sent.size) == ("eye", PICTURE.size)


def test_a_rate_limit_is_waited_out(server):
    limit = "rate_limit_exceeded"
    server.replies = [error(429, limit, retry_after="7"), error(503, None), completion("seen")]
    assert (server.ask(), server.pauses) == ("seen", [7, 1])


def test_gemini_lists_its_errors_and_asks_for_a_pause_in_them(server):
    retry = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}
    limit = {"code": 429, "message": "Quota exceeded", "details": [retry]}
    wrong_key = {"code": 400, "message": "API key not valid", "status": "INVALID_ARGUMENT"}
    server.replies = [(429, {}, [{"error": limit}]), (400, {}, [{"error": wrong_key}])]
    with pytest.raises(SourceError, match="HTTP 400: API key not valid"):
        server.ask()
    assert server.pauses == [37]


@pytest.mark.parametrize(
    ("replies", "reason"),
    [
        ([error(429, "rate_limit_exceeded")] * 4, "HTTP 429"),
        ([error(429, "rate_limit_exceeded", retry_after="3600")], "HTTP 429"),
        ([error(400, "content_filter")], "HTTP 400"),
        ([completion('{"tables": [{"html": "<table><tr><td>1', "length")], "cut off"),
        ([completion(None, "content_filter")], "content filter"),
        ([completion(None, "content_filter: RECITATION")], "content filter"),
        ([(400, {}, {"error": TOO_LARGE})], "exceeds the available context size"),
        ([completion(None, refusal="I can't\x1b help")], "refused: I can't help"),
        ([(200, {}, ["something else"])], "not a chat completion"),
    ],
)
def test_what_gives_no_answer(server, replies, reason):
    server.replies = list(replies)
    with pytest.raises(client.NoAnswer, match=reason):
        server.ask()
    assert not server.replies


@pytest.mark.parametrize(
    "reply",
    [
        error(401, "invalid_api_key", "Incorrect API key provided: sesame"),
        error(429, "insufficient_quota"),
        error(404, "model_not_found"),
        (307, {"Location": "/elsewhere"}, {}),
    ],
)
def test_lasting_trouble_is_an_error_without_the_key(server, reply):
    server.replies = [reply]
    with pytest.raises(SourceError, match=f"HTTP {reply[0]}") as raised:
        server.ask()
    assert ("sesame" in str(raised.value), len(server.requests)) == (False, 1)


@pytest.mark.parametrize("url", ["ftp://example.test", "localhost", "https://example.test/v1"])
def test_an_endpoint_needs_a_url_and_a_model(url):
    with pytest.raises(OptionError, match="vision_url"):
        client.endpoint(DEFAULTS.updated(vision_url=url))


def test_a_table_that_is_not_in_doubt_stays_on_the_machine(server):
    assert texts(only_table(drawn(), **server.keywords)) == ROWS
    assert not server.requests


def test_a_number_that_the_page_does_not_show_is_flagged(server):
    server.replies = [answer([*BILL, ["Total", "560"]])]
    table = only_table(drawn([*BILL, ["Total", "580"]]), **server.keywords)
    [flagged] = [finding.cells for finding in table.findings if finding.needs_review]
    assert (len(server.requests), (6, 1) in flagged) == (1, True)


def test_a_reading_with_fewer_doubts_is_taken(server, monkeypatch):
    misread(monkeypatch, "Salt", "\ufffdalt", always=True)
    server.replies = [answer(BILL, caption="Bill")]
    table = only_table(drawn(BILL), **server.keywords)
    assert (texts(table), table.caption, table.needs_review) == (BILL, "Bill", False)
    assert "vision_model" in kinds(table)


def test_leaving_out_the_total_does_not_clear_the_doubt(server):
    server.replies = [answer(BILL)]
    assert only_table(drawn([*BILL, ["Total", "580"]]), **server.keywords).needs_review


def test_a_refusal_keeps_the_table_and_says_so(server):
    server.replies = [completion(None, refusal="No.")]
    rows = [*BILL, ["Total", "580"]]
    table = only_table(drawn(rows), **server.keywords)
    assert (texts(table), "vision_failed" in kinds(table)) == (rows, True)


def test_a_scan_with_no_table_found_goes_to_the_model(server):
    server.replies = [answer([["Mass", "Price"], ["12", "99"]], illustrative=True, omitted_rows=8)]
    [table] = gridwright.read(saved(drawn([["Mass 12"]], rules=False)), **server.keywords)
    findings = {finding.kind: finding for finding in table.findings}
    assert findings["unsupported_number"].cells == ((1, 1),)
    assert "8 rows left out" in findings["illustrative"].message


@pytest.mark.parametrize(("rows", "is_taken"), [(SMALL, True), ([["a", "x"], ["1", "2"]], False)])
def test_a_model_never_overwrites_a_files_own_text(server, rows, is_taken):
    places = [(text, 20 * c, 20 * r) for r, row in enumerate(SMALL) for c, text in enumerate(row)]
    page = Page(1, 40, 40, [Word(text, x, y, x + 5, y + 10, 10) for text, x, y in places])
    own = grounding.grounded(*tables_in(markup(SMALL), DEFAULTS), page.words, page)
    options = DEFAULTS.updated(**server.keywords)
    [found] = consult_models([own], PageImage(page, PICTURE, (0, 0, 40, 40)), options)
    server.replies = [answer(rows)]
    assert isinstance(found.second_opinions[0](found, []), FoundTable) is is_taken


MARKDOWN = "| a | **b** |\n|---|--:|\n| 1 | 2 |"


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{json.dumps({'tables': [{'html': markup(SMALL)}]})}\n```",
        json.dumps([{"html": f"```html\n{markup(SMALL)}\n```"}]),
        json.dumps({"html": "<script>x</script>", "markdown": MARKDOWN}),
        json.dumps({"tables": [{"html": None, "headers": ["a", "b"], "rows": [[1, "2"]]}]}),
        json.dumps({"tables": [{"headers": ["a", "b"], "rows": [{"b": 2, "a": 1}]}]}),
        f"Here it is:\n```html\n{markup(SMALL)}\n```",
        f'<think>{{"so": 1}}</think>Here it is:\n\n{MARKDOWN}',
    ],
)
def test_html_then_markdown_then_flat_rows(reply):
    [table] = tables_in(reply, DEFAULTS)
    assert list(table.grid.texts) == ["a", "b", "1", "2"]


@pytest.mark.parametrize("reply", ["I see a cat.", '{"tables": [{"html": "<table>', '{"a": 1}'])
def test_a_reply_with_no_table_fails_closed(reply):
    with pytest.raises(client.NoAnswer):
        tables_in(reply, DEFAULTS)


@pytest.mark.parametrize("tag", ["script", "style", "iframe", "object", "form", "svg", "math"])
def test_active_content_goes_with_its_text(tag):
    clean = sanitise(f"<table><tr><td>a<{tag}>secret</{tag}><embed src=x>b")
    assert clean == "<table><tbody><tr><td>ab</td></tr></tbody></table>"


def test_only_valid_spans_and_scope_are_kept_and_other_tags_are_unwrapped():
    clean = sanitise(
        '<table id=t><tfoot><tr><th scope=ROW colspan=2 onclick="x()" title=t><a href=y>a</a><br>b'
        "<td rowspan=x colspan=-1 scope=z>&lt;c&gt;"
    )
    cells = '<th scope="row" colspan="2">a b</th><td>&lt;c&gt;</td>'
    assert clean == f"<table><tfoot><tr>{cells}</tr></tfoot></table>"


PIECES = ["<table>", "</table>", "<tr>", "<td", " colspan=2", " onload=x", ">", "<svg>", "<img"]


@given(st.lists(st.sampled_from([*PIECES, "<script>", "<!--", "-->", '"', "<", "x"])))
def test_nothing_but_table_tags_gets_through(pieces):
    tags = re.findall("<[^>]*>?", sanitise("".join(["<table><td>", *pieces])))
    assert all(re.fullmatch(r'</?(table|tbody|tr|td)( colspan="\d+")?>', tag) for tag in tags)


@pytest.mark.parametrize(
    ("cell", "shown", "is_supported"),
    [
        ("1,234.50", "$1,234.50", True),
        ("-5", "−5", True),
        ("10 000", "10 000", True),
        ("2020-2021", "2020–2021", True),
        ("5", "-5", False),
        ("12.5", "125", False),
        ("234", "1,234", False),
        ("7 and 7", "7", False),
    ],
)
def test_a_number_is_supported_only_as_the_page_has_it(cell, shown, is_supported):
    words = [Word(text, 12 * n, 0, 12 * n + 9, 10, 10) for n, text in enumerate(shown.split())]
    [table] = tables_in(markup([["a", "b"], ["c", cell]]), DEFAULTS)
    table = grounding.grounded(table, words, Page(1, 99, 99, words))
    assert ("unsupported_number" not in kinds(table)) is is_supported

"""The SDK's own client drives the server over standard input and output."""

import base64
import io
import json
import os
import re
import shutil
import time
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

import anyio
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from PIL import Image

from gridwright.errors import LimitError
from gridwright.integrations.mcp.server import ProcessLimits
from tests.cli.running import PROGRAM
from tests.review.pages import INVOICE
from tests.web.fixtures import site  # noqa: F401

EXAMPLES = Path(__file__).parents[2] / "examples"
SECRET = b"Name,Pay\nAnn,4711\n"


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def ask(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content
        assert len(result.content[0].text) < 12_000
        return json.loads(result.content[0].text, parse_float=Decimal)

    def refusal(self, tool, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error
        return result.content[0].text

    def everything(self, tool, field, **arguments):
        """Follows each reply's advice on how to get the rest."""
        reply = self.ask(tool, **arguments)
        if "more" not in reply:
            return reply[field]
        start = int(re.fullmatch(rf"call {tool} again with start=(\d+)", reply["more"])[1])
        return reply[field] + self.everything(tool, field, **arguments | {"start": start})


@contextmanager
def serving(*arguments):
    program, *own = map(str, [*PROGRAM, "mcp", *arguments])
    client = Client(StdioServerParameters(command=program, args=own, env=dict(os.environ)))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("mcp").resolve()
    shutil.copytree(EXAMPLES, folder := root / "open")
    for outside in (root / "secret.csv", root / "open-not" / "secret.csv"):
        outside.parent.mkdir(exist_ok=True)
        outside.write_bytes(SECRET)
    (folder / "link.csv").symlink_to(root / "secret.csv")
    (folder / "up").symlink_to(root)
    (folder / "own-link.html").symlink_to(folder / "report.html")
    return folder


@pytest.fixture(scope="module")
def agent(folder):
    with serving(folder, "--limit", "file_bytes=500000") as agent:
        yield agent


def test_the_tools_only_read(agent):
    tools = agent.portal.call(agent.client.list_tools).tools
    assert [
        tool.name for tool in tools if tool.annotations.read_only_hint and tool.description
    ] == [*("list_documents", "list_tables", "read_table", "check_tables", "show_table", "combine")]


def test_documents_and_their_tables_are_listed(agent, folder):
    assert agent.ask("list_documents", containing="LINK.")["files"] == [
        str(folder / "own-link.html")
    ]
    first, second = agent.ask("list_tables", source="budget.xlsx")["tables"]
    assert (first["selector"], first["needs_review"], second["table"]) == (
        "Budget!A4:E16",
        False,
        2,
    )


def test_a_table_comes_typed_with_its_units_and_roles(agent, folder):
    reply = agent.ask("read_table", source=str(folder / "own-link.html"), table=1)
    assert reply["records"][1] == {
        "Region": "Europe", "Country": "Portugal", "2025 / Q3": 865, "2025 / Q4": -42
    }  # fmt: skip
    assert (reply["row_roles"], reply["verified"]) == ({"4": "total"}, ["2 totals add up"])
    assert (
        agent.ask("read_table", source="sales.pdf", table=1)["columns"][1]["unit"] == "$ thousands"
    )


def test_long_and_wide_tables_come_in_small_replies(agent, folder):
    header = ["Name", *(f"Site {chr(65 + n // 20)}{chr(97 + n % 20)}" for n in range(40))]
    rows = [[f"Item {n}", *(f"{n * 7 + col}.10" for col in range(40))] for n in range(60)]
    (folder / "wide.csv").write_text("\n".join(map(",".join, [header, *rows])), encoding="utf-8")
    where = {"source": "wide.csv", "table": 1}
    assert agent.ask("read_table", **where)["more_columns"].endswith("first_column=31")
    left = agent.everything("read_table", "records", **where)
    right = agent.everything("read_table", "records", **where, first_column=31)
    assert [list(map(str, (a | b).values())) for a, b in zip(left, right, strict=True)] == rows


def test_many_tables_come_in_small_replies(agent, folder):
    (folder / "many.html").write_bytes(b"<table><tr><th>A<th>B<tr><td>x<td>1</table><p>So" * 200)
    for tool, field in (("list_tables", "tables"), ("check_tables", "results")):
        entries = agent.everything(tool, field, source="many.html")
        assert [entry["table"] for entry in entries] == list(range(1, 201))


def test_a_changed_file_is_read_again_and_its_doubts_are_told(agent, folder):
    (path := folder / "edited.html").write_bytes(page := (folder / "report.html").read_bytes())
    assert not agent.ask("check_tables", source="edited.html")["needs_review"]
    path.write_bytes(page.replace(b"865", b"1,365"))
    _, failed = agent.ask("check_tables", source="edited.html")["results"]
    assert agent.ask("read_table", source="edited.html", table=1)["doubts"] == [failed["error"]]


def test_fields_and_kinds_are_listed(agent, folder):
    more = "".join(f"<p>Remark {chr(65 + n)}: {n}" for n in range(20))
    (folder / "invoice.html").write_text(INVOICE + more, "utf-8")
    reply = agent.ask("list_tables", source="invoice.html")
    assert reply["fields"][1] == {"label": "Date", "value": "2026-05-13", "name": "invoice_date"}
    assert [(it["kind"], it["needs_review"]) for it in reply["tables"]] == [("line_items", True)]
    assert reply["more_fields"].endswith("first_field=16")
    assert len(agent.ask("list_tables", source="invoice.html", first_field=16)["fields"]) == 8


def test_documents_are_combined_in_small_replies(agent, folder):
    (inbox := folder / "inbox").mkdir()
    for n in range(40):
        (inbox / f"{n:02}.html").write_text(INVOICE.replace("4411", str(n + 100)), "utf-8")
    (inbox / "link.csv").symlink_to(folder.parent / "secret.csv")
    asked = {"kind": "line_items", "fields": ["invoice_number"]}
    for source in ("inbox", "inbox/*.html", str(inbox)):
        records = agent.everything("combine", "records", sources=[source], **asked)
        assert [it["invoice_number"] for it in records] == [str(100 + n // 2) for n in range(80)]
    doubts = agent.everything("combine", "doubts", sources=["inbox"], only_doubts=True, **asked)
    assert "39.html" in " ".join(doubts)
    assert "secret" not in " ".join(doubts)


def test_nothing_outside_the_folders_is_combined(agent, folder):
    for source in [
        "../*.csv",
        "..",
        "up",
        "up/*",
        "link.*",
        "a\0",
        str(folder.parent / "secret.csv"),
    ]:
        assert "is no file inside" in agent.refusal("combine", sources=["report.html", source])


def test_a_table_is_drawn_on_its_page(agent):
    (picture,) = agent.call("show_table", source="sales.pdf", table=1).content
    assert 1000 < max(Image.open(io.BytesIO(base64.b64decode(picture.data))).size) <= 1500
    assert "needs a PDF or an image" in agent.refusal("show_table", source="report.html", table=1)
    assert "not on page 2" in agent.refusal("show_table", source="sales.pdf", table=1, page=2)


@pytest.mark.parametrize("tool", ["list_tables", "read_table", "check_tables", "show_table"])
def test_nothing_outside_the_folders_is_read(agent, folder, tool):
    relative = ["../secret.csv", "link.csv", "up/secret.csv", "../open-not/secret.csv", ".", "a\0"]
    for source in [*relative, str(folder.parent / "secret.csv")]:
        assert "is no file inside" in agent.refusal(tool, source=source, table=1)


def test_bad_input_is_a_message_and_nothing_is_written(agent, folder):
    (folder / "large.csv").write_bytes(SECRET * 30_000)
    before = sorted(os.listdir(folder))
    assert "file_bytes" in agent.refusal("list_tables", source="large.csv")
    assert "has 1 table" in agent.refusal("read_table", source="sales.pdf", table=2)
    assert "table" in agent.refusal("read_table", source="sales.pdf", table=0)
    assert sorted(os.listdir(folder)) == before


def test_a_url_is_fetched_only_where_that_is_switched_on(agent, folder, site):  # noqa: F811
    url = site.serve("/report", (folder / "report.html").read_text(encoding="utf-8"))
    assert "--allow-urls" in agent.refusal("list_tables", source=url)
    assert not site.requests
    with serving(folder, "--allow-urls", "--browser", "never") as online:
        assert online.ask("list_tables", source=url)["table_count"] == 1
        assert "only http" in online.refusal("list_tables", source=(folder / "sales.pdf").as_uri())


@pytest.mark.parametrize(
    ("limits", "call", "message"),
    [
        (ProcessLimits(60, 4000), (os._exit, 9), "crashed"),
        (ProcessLimits(60, 1), (time.sleep, 50), "more than 1 MB"),
        (ProcessLimits(0.2, 4000), (time.sleep, 50), r"more than 0\.2 s"),
    ],
)
def test_a_reader_that_dies_fails_one_call(limits, call, message):
    async def twice():
        with pytest.raises(LimitError, match=message):
            await limits.run(*call)
        return await ProcessLimits(60, 4000).run(os.getpid)

    assert anyio.run(twice) != os.getpid()

import threading

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from gridwright.review.server import Server
from tests.support import program

expect.set_options(timeout=20_000)
TOKEN = "a-token-that-only-these-tests-know"


@pytest.fixture
def server(tmp_path):
    server = Server(0, lambda: TOKEN, tmp_path / "watches.db", tmp_path / "corrections.db")
    thread = threading.Thread(target=server.run)
    thread.start()
    yield server
    server.stop()
    thread.join()


@pytest.fixture
def api(server):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    with httpx2.Client(base_url=server.url, headers=headers, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def launching():
    """Chromium that can reach the loopback interface and nothing else."""
    flags = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    return {"executable_path": program("chromium", "chromium-browser"), "args": flags}


@pytest.fixture(scope="module")
def chromium(playwright, launching):
    with playwright.chromium.launch(**launching) as browser:
        yield browser


@pytest.fixture
def page(chromium, server):
    """Signed in. No script may fail, break the content policy, or ask another host."""
    faults = []
    with chromium.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: server.url not in sent.url and faults.append(sent.url))
        page.goto(f"{server.url}/#ticket={server.keys.new_ticket()}")
        expect(page.get_by_role("heading", name="Drop a file")).to_be_visible()
        yield page
    assert faults == []

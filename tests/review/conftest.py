import threading

import httpx2
import pytest
from playwright.sync_api import sync_playwright

from gridwright.review.server import Server
from tests.support import program

TOKEN = "a-token-that-only-these-tests-know"


@pytest.fixture
def server(tmp_path):
    server = Server(0, lambda: TOKEN, tmp_path / "watches.db")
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

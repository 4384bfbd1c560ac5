"""A server that is killed while it saves a correction, and started again."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx2
from playwright.sync_api import expect

from tests.review.pages import SALES, cell, keys, row, type_in

# The third step is written, and the process ends before its transaction does.
DYING = """
import os, sys
from gridwright.cli import main
from gridwright.corrections.store import CorrectionStore

writing = CorrectionStore._writing.__wrapped__

def dying(store):
    for db in writing(store):
        yield db
        if db.execute("SELECT count(*) FROM steps").fetchone() == (3,) and "a.html" in sys.argv:
            os._exit(9)

CorrectionStore._writing = __import__("contextlib").contextmanager(dying)
main()
"""


@contextmanager
def serving(folder, *arguments):
    env = os.environ | dict.fromkeys(("XDG_CONFIG_HOME", "APPDATA", "HOME"), str(folder))
    command = [sys.executable, "-c", DYING, "serve", "--port=0", "--no-open", *arguments]
    command += ["--corrections", "own.db"]
    with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True) as run:
        try:
            yield re.search(r"http://127\S+", run.stderr.readline())[0]
        finally:
            run.kill()


def test_documents_corrections_and_undo_are_back_at_the_same_table(chromium, tmp_path):
    (tmp_path / "a.html").write_text(SALES + SALES.replace("North", "Alps"), "utf-8")
    with chromium.new_context() as context:
        page = context.new_page()
        with serving(tmp_path, "a.html") as link:
            page.goto(link)
            page.locator("#table-list .entry").last.click()
            cell(page, "Alps").click()
            type_in(page, "Hills\t1\t2\n")
            expect(page.get_by_role("alert")).to_contain_text("does not answer")
        (tmp_path / "a.html").unlink()

        with serving(tmp_path) as link:
            page.goto(link)
            cell(page, "Hills").click()
            assert row(page, 1) == ["Hills", "1", "1,310"]
            keys(page, "Control+z", "Control+z")
            assert row(page, 1) == ["Alps", "1,204", "1,310"]
            page.get_by_role("button", name="Close this document").click()
            expect(page.get_by_role("heading", name="Drop a file")).to_be_visible()


def test_the_command_takes_a_folder_as_a_queue(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "b.html").write_text(SALES.replace("865", "856"), "utf-8")
    with serving(tmp_path, "in") as link:
        url, token = link.split("/#token=")
        headers = {"Authorization": f"Bearer {token}"}
        with httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as api:
            while not (queue := api.get("/api/queue").json())["files_read"]:
                time.sleep(0.02)
            assert api.post("/api/queue/files/1").status_code == 404
    assert [(entry["name"], entry["table"]) for entry in queue["entries"]] == [("b.html", 1)]

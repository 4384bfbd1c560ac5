"""Finding and starting Chromium."""

from __future__ import annotations

import asyncio
import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Lock
from typing import TYPE_CHECKING

from gridwright.errors import SourceError
from gridwright.options import Options

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "msedge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_STARTING = Lock()
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
    "--blink-settings=imagesEnabled=false",
)


@contextmanager
def chromium(options: Options) -> Iterator[Browser]:
    program = _installed(options)  # a wrong name is refused before anything is started
    with _playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program or _bundled(playwright),
            args=_FLAGS,
            chromium_sandbox=uses_sandbox(),
        )
        with closing(browser):
            yield browser


@contextmanager
def _playwright() -> Iterator[Playwright]:
    """Started under Python's own event loops: a notebook's on Windows can start no process."""
    from playwright.sync_api import sync_playwright

    with _STARTING, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        theirs = asyncio.get_event_loop_policy()
        asyncio.set_event_loop_policy(None)
        try:
            playwright = sync_playwright().start()
        finally:
            asyncio.set_event_loop_policy(theirs)
    try:
        yield playwright
    finally:
        playwright.stop()


def _installed(options: Options) -> str | None:
    named = options.browser_path or os.environ.get("GRIDWRIGHT_BROWSER")
    program = next(filter(None, map(shutil.which, [named] if named else _PROGRAMS)), None)
    if named and not program:
        raise SourceError(f"there is no browser at {named}")
    return program


def _bundled(playwright: Playwright) -> str:
    if program := shutil.which(playwright.chromium.executable_path):
        return program
    raise SourceError(
        "no Chromium or Chrome was found; install one, or name it with --browser-path"
    )


def uses_sandbox() -> bool:
    """Chromium cannot use its sandbox as root, nor in some containers."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return not is_root and not os.environ.get("GRIDWRIGHT_NO_SANDBOX")

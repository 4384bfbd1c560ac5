import json

import pytest
from click.testing import CliRunner

from gridwright.cli import main
from gridwright.watch import Watches
from tests.web.fixtures import chromium, other_site, site  # noqa: F401


class Watched:
    """A page in a file, and the watch "w" on it."""

    def __init__(self, folder):
        self.page, self.store = folder / "page.html", folder / "store.db"
        self.watches = Watches(self.store)

    def add(self, text, **options):
        self.page.write_text(text, "utf-8")
        return self.watches.add("w", self.page, **options)

    def run(self, text):
        self.page.write_text(text, "utf-8")
        return self.watches.run("w")

    def records(self, **options):
        return self.watches.export("w", **options).records()

    def command(self, *arguments):
        arguments = ["watch", *map(str, arguments), "--store", str(self.store)]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def json(self, *arguments):
        return list(map(json.loads, self.command(*arguments, "--json").stdout.splitlines()))


@pytest.fixture
def watched(tmp_path):
    return Watched(tmp_path)

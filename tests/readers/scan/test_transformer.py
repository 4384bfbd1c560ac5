import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from gridwright.core.content import Content
from gridwright.core.findings import Finding
from gridwright.errors import OptionError, SourceError
from gridwright.layout.page import Page, Word
from gridwright.options import DEFAULTS
from gridwright.readers import scan
from gridwright.readers.scan.models.fallback import consult_models
from gridwright.readers.scan.models.page_image import PageImage
from gridwright.readers.scan.models.transformer import grids, models
from tests.readers.scan.drawing import ROWS, cell_box, drawn, font, kinds, only_table, saved, texts
from tests.support import unavailable

WITH_MODEL = DEFAULTS.updated(table_model=True)


@pytest.fixture(scope="module")
def downloaded():
    try:
        return {name: models._downloaded(name) for name in (models.DETECTION, models.STRUCTURE)}
    except SourceError as error:
        return unavailable(str(error))


def born_digital(picture):
    words = []
    for row, line in enumerate(ROWS):
        for col, text in enumerate(line):
            left, _, right, bottom = cell_box(row, col)
            length = font().getlength(text)
            start = right - 12 - length if col else left + 12
            words.append(Word(text, start, bottom - 33, start + length, bottom - 9, 24))
    return PageImage(Page(1, *picture.size, words), picture, (0, 0, *picture.size))


@pytest.mark.usefixtures("downloaded")
def test_the_model_gives_the_grid_and_ocr_the_text():
    [found] = scan.read(Content(saved(drawn(rules=False))), WITH_MODEL)
    rival = found.second_opinions[-1](found, [])
    assert texts(rival) == ROWS
    assert all(cell.confidence > 0.7 for cell in rival.grid.cells())


@pytest.mark.usefixtures("downloaded")
def test_it_finds_a_table_that_geometry_missed():
    [found] = consult_models([], born_digital(drawn(rules=False, extra_height=700)), WITH_MODEL)
    assert (texts(found), kinds(found)) == (ROWS, {"model_table"})


@pytest.mark.parametrize(
    ("rows", "left"), [(ROWS, {"uncertain_extent"}), (ROWS[:-1], {"model_grid"})]
)
def test_the_model_settles_no_doubt_that_it_knows_nothing_of(monkeypatch, rows, left):
    [found], [rival] = (scan.read(Content(saved(drawn(r))), DEFAULTS) for r in (ROWS, rows))
    monkeypatch.setattr(grids, "model_grid", lambda *_: rival)
    monkeypatch.setattr(grids, "find_areas", lambda *_: [])
    doubts = [Finding(f"uncertain_{of}", "doubt", "", ((1, 1),)) for of in ("rows", "extent")]
    [found] = consult_models([found._replace(findings=doubts)], born_digital(drawn()), WITH_MODEL)
    settled = found.second_opinions[-1](found, [])
    assert {finding.kind for finding in settled.findings if finding.needs_review} == left


def test_an_implausible_grid_is_dropped(monkeypatch):
    columns = [(x, 0, x + 0.05, 1) for x in np.arange(0, 1, 0.05)]
    rows = [(0, y, 1, y + 0.2) for y in np.arange(0, 1, 0.2)]
    labels = np.array([1] * len(columns) + [2] * len(rows))
    seen = models.Detections(labels, np.ones(len(labels)), np.array(columns + rows))
    monkeypatch.setattr(grids, "detect", lambda *_: seen)
    image = born_digital(drawn())
    assert grids.model_grid(image, image.area, WITH_MODEL) is None


@pytest.mark.usefixtures("downloaded")
def test_a_model_in_the_cache_is_not_used_unasked(monkeypatch):
    monkeypatch.setattr(models, "_network", None)
    assert texts(only_table(drawn(rules=False))) == ROWS


def test_the_models_can_come_from_a_folder(downloaded, tmp_path):
    with pytest.raises(OptionError, match="table-transformer-detection"):
        only_table(drawn(), table_model=str(tmp_path))
    (tmp_path / models.DETECTION).mkdir()
    weights = downloaded[models.DETECTION]
    (tmp_path / models.DETECTION / weights.name).write_bytes(weights.read_bytes())
    assert texts(only_table(drawn(), table_model=str(tmp_path))) == ROWS


def test_a_download_that_keeps_dropping_is_a_clear_error(tmp_path):
    class Dropping(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            for header in ("Content-Length", "999"), ("ETag", '"e"'), ("X-Repo-Commit", "a" * 40):
                self.send_header(*header)
            self.end_headers()

        do_GET = do_HEAD  # and no body follows

        def log_message(self, *_):
            pass

    code = (
        "import time; time.sleep = lambda _: None\n"
        "from gridwright.readers.scan.models.transformer.models import *\n"
        "try: detect(Image.new('L', (64, 64)), DETECTION, True)\n"
        "except SourceError as error: print(error)"
    )
    with HTTPServer(("127.0.0.1", 0), Dropping) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path)}
        plain = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment = plain | hub | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        said = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
        server.shutdown()
    assert "cannot download microsoft/table-transformer-detection (RemoteProtocolError)" in said

import os
import sys
from itertools import count

import pytest

from gridwright.batch import run_batch
from gridwright.batch.listing import documents_in
from gridwright.errors import SourceError
from tests.batch.datasets import figs, numbered, outcomes, page, query, write
from tests.readers.office.files import zipped
from tests.web.site import Site

pytestmark = pytest.mark.usefixtures("in_process")
NAMES = "a.pdf b.PDF c.html 2024/d.pdf 2024/q1/e.pdf 2025/f.pdf [old]/g.pdf".split()
CLUTTER = ".DS_Store ~$a.docx Thumbs.db .git/h.pdf __MACOSX/a.pdf".split()


@pytest.mark.parametrize("scheme", ["", "file://"])
@pytest.mark.parametrize(
    ("given", "stems"),
    [
        ("", "abcdefg"),
        ("*.pdf", "ab"),
        ("**/*.pdf", "abdefg"),
        ("202?", "def"),
        ("20*/*.pdf", "df"),
        ("**/q1", "e"),
        ("[old]", "g"),
        ("[old]/*.pdf", "g"),
        ("c.html", "c"),
    ],
)
def test_folders_and_globs(folder, scheme, given, stems):
    write(folder, dict.fromkeys(NAMES + CLUTTER, b""))
    found = documents_in(f"{scheme}{folder.as_posix()}/{given}", "out")
    assert "".join(sorted(os.path.basename(it.location)[0] for it in found)) == stems


def test_overlapping_inputs_and_the_output_among_them(folder, monkeypatch):
    monkeypatch.chdir(write(folder, numbered(3)))
    for skipped in (0, 3):
        summary = run_batch([".", "*.html", folder / "1.html"], "out", listed=["../in/2.html"])
        assert (summary.documents, summary.skipped) == (3, skipped)
    assert figs("out") == [0, 1, 2]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_links_are_followed_once_and_pipes_are_not_opened(folder, out, tmp_path):
    (folder / "linked").symlink_to(write(tmp_path / "elsewhere", numbered(2)))
    (folder / "again.html").symlink_to(tmp_path / "elsewhere/0.html")
    (folder / "loop").symlink_to(folder)
    (folder / "gone.html").symlink_to("nowhere")
    os.mkfifo(folder / "pipe")
    run_batch(folder, out)
    assert outcomes(out) == [("0.html", "done"), ("1.html", "done"), ("gone.html", "SourceError")]


def test_an_input_that_is_not_there_is_an_error_but_a_listed_one_fails_alone(folder, out):
    write(folder, numbered(1))
    with pytest.raises(SourceError, match="there is no"):
        run_batch([folder, folder / "typo"], out)
    assert not out.exists()
    (folder / "empty").mkdir()
    with pytest.raises(SourceError, match=r"no document in .*\.pdf"):
        run_batch([folder / "empty", folder / "*.pdf", folder], out)
    assert figs(out) == [0]
    run_batch([], out, listed=[folder / "0.html", folder / "typo"])
    assert outcomes(out) == [("0.html", "done"), ("typo", "SourceError")]


def test_the_files_in_a_zip(folder, out):
    write(folder, {"all.zip": zipped({"a/1.html": page(1), "2.html": page(2), "notes": b""})})
    run_batch(f"zip://**/*.html::{folder / 'all.zip'}", out)
    assert figs(out) == [1, 2]


def test_a_web_page_with_a_secret_in_its_address(out):
    with Site() as site:
        url = site.serve("/prices", [page(1), page(1), page(2)]) + "?token=hunter2"
        assert [run_batch(url, out).done for _ in range(3)] == [1, 0, 1]
    assert figs(out) == [2]
    assert "hunter2" not in str(
        query(out, "SELECT * EXCLUDE (finished) FROM all_manifest, all_tables")
    )


def test_an_endless_list_is_only_read_a_little_ahead(folder, out):
    taken = count()

    def stop_soon(entry):
        if entry.source.endswith("5000"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_batch([], out, listed=(folder / str(n) for n in taken), workers=1, on_failure=stop_soon)
    assert next(taken) < 6000

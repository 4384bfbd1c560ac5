import io

import pytest

import gridwright
from gridwright.core.content import Content
from gridwright.options import DEFAULTS
from gridwright.readers import page_workers, paged
from gridwright.readers.pdf import render_page
from tests.readers.pdf.drawing import ROWS, draw_rows, pdf_of, texts


@pytest.fixture
def shared_out(monkeypatch):
    """The numbers of the pages that went to other processes."""
    numbers, read = [], page_workers.read_in_processes

    def recording(open_file, tasks, workers):
        numbers.extend(number for task in tasks for number in task)
        return read(open_file, tasks, workers)

    monkeypatch.setattr(page_workers, "read_in_processes", recording)
    return numbers


def test_processes_get_the_same_result(monkeypatch, shared_out):
    monkeypatch.setattr(paged, "SECONDS_PER_WORKER", 1e-6)
    data = pdf_of(*[draw_rows] * 5)
    tables = gridwright.read(data, workers=2, progress=lambda *_: None)
    assert [table.cells for table in tables] == [table.cells for table in gridwright.read(data)]
    assert shared_out[-2:] == [4, 5]


def test_a_short_pdf_starts_no_process(shared_out):
    assert gridwright.read(pdf_of(*[draw_rows] * 5), workers=8)
    assert shared_out == []


def test_the_pages_of_a_scan_are_shared_out(monkeypatch, shared_out):
    monkeypatch.setattr(paged, "SECONDS_PER_WORKER", 1e-6)
    page = render_page(Content(pdf_of(draw_rows)), 1, DEFAULTS, 216).crop((200, 500, 1000, 820))
    page.save(tiff := io.BytesIO(), "TIFF", save_all=True, append_images=[page] * 3)
    tables = gridwright.read(tiff.getvalue(), workers=2, join_pages=False)
    assert [(table.page, texts(table)) for table in tables] == [(n, ROWS) for n in (1, 2, 3, 4)]
    assert shared_out == [3, 4]

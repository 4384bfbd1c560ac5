import pytest


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path.resolve() / "in"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def in_process(monkeypatch):
    """Read in this process, for tests that are not about isolation and need no start-up."""
    from gridwright.batch.workers import executors
    from gridwright.batch.workers.read_documents import read_documents

    def read(run, job, documents):
        return read_documents(job, documents, lambda attempt: None)

    monkeypatch.setattr(executors, "read_isolated", read)

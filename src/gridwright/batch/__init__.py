"""Many documents into one dataset, in processes on this machine or on a Dask cluster."""

from typing import TYPE_CHECKING, Any

from gridwright.batch.entries import Entry, Summary
from gridwright.core.extras import needs_extra

if TYPE_CHECKING:
    from gridwright.batch.run import run_batch

__all__ = ["Entry", "Summary", "run_batch"]


def __getattr__(name: str) -> Any:
    """Imported late, so that a worker starts without what only the run itself needs."""
    if name != "run_batch":
        raise AttributeError(name)
    with needs_extra("batch", "a batch run"):
        from gridwright.batch.run import run_batch
    return run_batch

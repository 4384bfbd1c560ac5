"""Documents and output behind fsspec URLs, such as S3."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gridwright.core.content import Content, url_scheme
from gridwright.core.extras import needs_extra
from gridwright.core.limits import Limits
from gridwright.errors import GridwrightError, SourceError
from gridwright.sources.urls import public

_OBJECT_STORE = re.compile(r"(?:s3a?|gc?s|az|abfss?)://", re.I)


@contextmanager
def storage_errors(url: str, failure: type[GridwrightError] = SourceError) -> Iterator[None]:
    try:
        yield
    except GridwrightError:
        raise
    except Exception as error:  # each file system raises its own library's errors
        cause = "there is no such file" if isinstance(error, FileNotFoundError) else error
        raise failure(public(f"cannot reach {url}: {cause}")) from error


def file_system(url: str) -> tuple[Any, str]:
    """The file system of a URL, and the path in it."""
    with needs_extra("s3", f"a URL that starts with {url_scheme(url)}://"):
        import fsspec

        if url_scheme(url) in ("s3", "s3a"):
            import s3fs  # noqa: F401
    with storage_errors(url):
        own, joint, outer = split_chain(url)
        system, path = fsspec.url_to_fs(
            own.replace("::", "\0") + joint + outer, use_listings_cache=False
        )
    return system, path.replace("\0", "::")


def split_chain(url: str) -> tuple[str, str, str]:
    """fsspec chains with `::`, as in zip://*.pdf::s3://bucket/all.zip. A key may have one too."""
    return (url, "", "") if _OBJECT_STORE.match(url) else url.partition("::")


def load(url: str, limits: Limits) -> Content:
    system, path = file_system(url)
    with storage_errors(url), system.open(path, "rb", cache_type="none") as file:
        limits.check("file_bytes", getattr(file, "size", None) or 0)
        data = file.read() if getattr(file, "size", None) else file.read(limits.file_bytes + 1)
    limits.check("file_bytes", len(data))
    return Content(data, public(url))

"""Documents and output behind fsspec URLs, such as S3."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from gridwright.batch.entries import InputFile
from gridwright.batch.inputs.patterns import is_wanted, split_glob
from gridwright.core.content import Content, url_scheme
from gridwright.core.extras import needs_extra
from gridwright.core.limits import Limits
from gridwright.errors import GridwrightError, SourceError
from gridwright.sources.urls import public

Info = dict[str, Any]  # fsspec's description of a file

_OBJECT_STORE = re.compile(r"(?:s3a?|gc?s|az|abfss?)://", re.I)
_VERSION_KEYS = ("ETag", "etag", "md5Hash", "generation", "CRC")


@contextmanager
def reaching(url: str, failure: type[GridwrightError] = SourceError) -> Iterator[None]:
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
    with reaching(url):
        own, joint, outer = _links(url)
        system, path = fsspec.url_to_fs(
            own.replace("::", "\0") + joint + outer, use_listings_cache=False
        )
    return system, path.replace("\0", "::")


def _links(url: str) -> tuple[str, str, str]:
    """fsspec chains with `::`, as in zip://*.pdf::s3://bucket/all.zip. A key may have one too."""
    return (url, "", "") if _OBJECT_STORE.match(url) else url.partition("::")


def load(url: str, limits: Limits) -> Content:
    system, path = file_system(url)
    with reaching(url), system.open(path, "rb", cache_type="none") as file:
        limits.check("file_bytes", getattr(file, "size", None) or 0)
        data = file.read() if getattr(file, "size", None) else file.read(limits.file_bytes + 1)
    limits.check("file_bytes", len(data))
    return Content(data, public(url))


def documents_in(url: str, out: str) -> Iterator[InputFile]:
    system, path = file_system(url)
    own, joint, outer = _links(url)
    path = path.rstrip("/")
    start = own.rstrip("/").removesuffix(path) if path.strip("/") else own
    with reaching(url):
        for info in _files(system, path):
            location = f"{start}{info['name']}{joint}{outer}"
            if not location.startswith(f"{out}/"):
                yield InputFile(location, _stamp(info))


def _files(system: Any, path: str) -> Iterator[Info]:
    if path and system.isfile(path):
        yield system.info(path)
        return
    folders, glob = split_glob(path.split("/"))
    root = "/".join(folders)
    for info in _s3_objects(system, root) if "s3" in system.protocol else _walk(system, root):
        if is_wanted(info["name"].removeprefix(root).strip("/").split("/"), glob):
            yield info


def _walk(system: Any, root: str) -> Iterator[Info]:
    folders = system.walk(root, detail=True, on_error="raise")
    return chain.from_iterable(files.values() for _, _, files in folders)


def _s3_objects(system: Any, root: str) -> Iterator[Info]:
    """A page at a time: fsspec's own listing would gather ten million keys first."""
    bucket, _, folder = root.partition("/")
    request = {"Bucket": bucket, "Prefix": folder and f"{folder}/"}
    while True:
        page = system.call_s3("list_objects_v2", **request)
        for item in page.get("Contents", ()):
            if not item["Key"].endswith("/"):  # consoles make such keys to stand for folders
                yield {"name": f"{bucket}/{item['Key']}", "size": item["Size"]} | item
        if not page.get("IsTruncated"):
            return
        request["ContinuationToken"] = page["NextContinuationToken"]


def _stamp(info: Info) -> str | None:
    return next((f"{info['size']}:{info[key]}" for key in _VERSION_KEYS if info.get(key)), None)

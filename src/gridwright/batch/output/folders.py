"""The few things that a dataset needs of its folder, on disk or in an object store."""

import os
import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

from gridwright.batch.remote import file_system, storage_errors
from gridwright.core.content import url_scheme
from gridwright.core.files import replacing
from gridwright.errors import WriteError
from gridwright.writers.folder import make_folder, writing_to

LOCK = ".lock"


class LocalFolder:
    def __init__(self, location: str) -> None:
        self.root = Path(location)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """SQLite's lock works on every system, and ends with a process that is killed."""
        make_folder(self.root)
        try:
            lock = sqlite3.connect(self.root / LOCK, timeout=0, isolation_level=None)
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            cause = "another run is writing there" if is_busy else error
            raise WriteError(f"cannot write to {self.root}: {cause}") from error
        with closing(lock):
            yield

    def names(self, folder: str) -> list[str]:
        with writing_to(self.root):
            return os.listdir(self.root / folder) if (self.root / folder).is_dir() else []

    def read(self, name: str) -> bytes:
        with writing_to(self.root):
            return (self.root / name).read_bytes()

    def write(self, name: str, data: bytes) -> None:
        make_folder((self.root / name).parent)
        with replacing(self.root / name) as draft, draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # or after a power cut the manifest could vouch for nothing

    def write_many(self, files: Mapping[str, bytes]) -> None:
        """Quickly, for files that do not count until something else has been written."""
        with writing_to(self.root):
            for name, data in files.items():
                (self.root / name).parent.mkdir(parents=True, exist_ok=True)
                (self.root / name).write_bytes(data)

    def remove(self, name: str) -> None:
        path = self.root / name
        with writing_to(self.root):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


class RemoteFolder:
    """fsspec has no locks, so it is for the user to keep two runs apart."""

    def __init__(self, location: str) -> None:
        self._url = location
        self._system, self._root = file_system(location)

    def locked(self) -> nullcontext[None]:
        return nullcontext()

    def names(self, folder: str) -> list[str]:
        root = f"{self._root}/{folder}".rstrip("/")
        with storage_errors(self._url, WriteError), suppress(FileNotFoundError):
            paths = (path.rstrip("/") for path in self._system.ls(root, detail=False))
            return [path.rpartition("/")[2] for path in paths if path != root]
        return []

    def read(self, name: str) -> bytes:
        with storage_errors(self._url, WriteError):
            return bytes(self._system.cat_file(f"{self._root}/{name}"))

    def write(self, name: str, data: bytes) -> None:
        path = f"{self._root}/{name}"
        with storage_errors(self._url, WriteError):
            if self._system.async_impl:  # an object store, which shows a file once it is whole
                self._system.pipe_file(path, data)
                return
            folder = path.rpartition("/")[0]
            self._system.makedirs(folder, exist_ok=True)
            self._system.pipe_file(draft := f"{folder}/.{os.urandom(6).hex()}.part", data)
            self._system.mv(draft, path)

    def write_many(self, files: Mapping[str, bytes]) -> None:
        if not self._system.async_impl:
            for name, data in files.items():
                self.write(name, data)
        elif files:
            with storage_errors(self._url, WriteError):
                self._system.pipe({f"{self._root}/{name}": data for name, data in files.items()})

    def remove(self, name: str) -> None:
        with storage_errors(self._url, WriteError):
            for path in self._system.find(f"{self._root}/{name}"):
                self._system.rm_file(path)


Folder = LocalFolder | RemoteFolder


def folder_at(location: str) -> Folder:
    return RemoteFolder(location) if url_scheme(location) else LocalFolder(location)

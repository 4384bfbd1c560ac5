"""Writing a file so that a failure never leaves half of it, and never over its source."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from stat import S_ISREG

from gridwright.errors import WriteError

# The application ids in the SQLite headers of our stores.
WATCH_STORE_ID = 0x47575754  # "GWWT"
CORRECTION_STORE_ID = 0x47574353  # "GWCS"
_STORES = {WATCH_STORE_ID: "watches", CORRECTION_STORE_ID: "corrections"}


@contextmanager
def replacing(target: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a path to write; it becomes `target` in one step once the block has succeeded."""
    if os.path.exists(target) and not os.path.isfile(target) and not os.path.isdir(target):
        yield Path(target)  # a device or a pipe cannot be replaced
        return
    path = Path(os.path.realpath(target))
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        draft.touch(mode=path.stat().st_mode if path.is_file() else 0o666, exist_ok=False)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise WriteError(f"cannot write {target}: {error.strerror or error}") from error
    finally:
        if os.path.exists(draft):
            draft.unlink()


def refuse_source(path: Path, source: str | os.PathLike[str]) -> None:
    """`source` is a path, or the name of standard input, which a shell may have tied to a file."""
    try:
        read = os.fstat(0) if source == "<stdin>" else os.stat(os.path.expanduser(source))
        is_same = S_ISREG(read.st_mode) and os.path.samestat(read, os.stat(path))
    except (OSError, ValueError):  # one of them is no file
        return
    if is_same:
        raise WriteError(f"{path} is being read; write to another file")


def refuse_store(path: Path) -> None:
    """A store is known by its content, since a table that came from it names only its source."""
    if not os.path.isfile(path):
        return
    import sqlite3

    uri = f"{path.absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as database:
        if kept := _STORES.get(database.execute("PRAGMA application_id").fetchone()[0]):
            raise WriteError(f"{path} is the store of {kept}; write to another file")

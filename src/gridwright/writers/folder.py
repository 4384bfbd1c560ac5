"""A folder of files whose names we choose. Such a name never replaces a file from elsewhere."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from gridwright.core.findings import Finding
from gridwright.errors import WriteError
from gridwright.writers.identity import digest

# A line for each file that was written: a digest of its name and its table, and one of its bytes.
RECEIPTS = ".gridwright"


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteError(f"cannot write to {folder}: {error.strerror or error}") from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(f"cannot make the folder {folder}: {error.strerror}") from error


class OutputFolder:
    def __init__(self, path: Path) -> None:
        make_folder(path)
        self.path = path
        self.written: list[Path] = []
        self.findings: list[Finding] = []
        self._copies: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        self._receipts: dict[str, set[str]] = defaultdict(set)
        with writing_to(self.path):
            receipts = path / RECEIPTS
            text = receipts.read_text("ascii", "replace") if receipts.exists() else ""
        for line in text.splitlines():
            owner, _, content = line.partition(" ")
            self._receipts[owner].add(content)

    @contextmanager
    def file(self, stem: str, suffix: str, keys: Sequence[str], beside: str = "") -> Iterator[Path]:
        """Yield the path to write: a free name, or an earlier copy with one of the `keys`.

        `beside` ends the name of a second file that is written with it.
        """
        with writing_to(self.path):
            path, is_new = self._claim(stem, suffix, keys, beside)
        try:
            yield path
        except BaseException:
            if is_new:
                path.unlink(missing_ok=True)
            raise
        self.written.append(path)
        with writing_to(self.path):
            self._record(path, keys)

    def _claim(self, stem: str, suffix: str, keys: Sequence[str], beside: str) -> tuple[Path, bool]:
        taken = ""
        while True:
            copy = next(self._copies[stem.casefold()])
            path = self.path / f"{stem}{f'_{copy}' * (copy > 1)}{suffix}"
            is_own = self._is_own(path, keys)
            if is_own or (not (beside and Path(f"{path}{beside}").exists()) and _create(path)):
                break
            taken = taken or path.name
        if taken:
            message = f"{taken} holds something else, and stays; wrote {path.name}"
            self.findings.append(Finding("name_taken", "note", message))
        return path, not is_own

    def _is_own(self, path: Path, keys: Sequence[str]) -> bool:
        contents = set().union(*(self._receipts.get(_owner(path, key), ()) for key in keys))
        return bool(contents) and path.is_file() and digest(path.read_bytes()) in contents

    def _record(self, path: Path, keys: Sequence[str]) -> None:
        content = digest(path.read_bytes())
        owners = (_owner(path, key) for key in keys)
        if lines := [f"{o} {content}\n" for o in owners if content not in self._receipts[o]]:
            with open(self.path / RECEIPTS, "a", encoding="ascii") as receipts:
                receipts.write("".join(lines))


def _owner(path: Path, key: str) -> str:
    return digest(ascii((path.name, key)).encode())


def _create(path: Path) -> bool:
    """In one step, so that two commands at once never take the same name."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True

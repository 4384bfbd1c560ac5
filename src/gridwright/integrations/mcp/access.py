"""Which documents an agent may read."""

import os
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from gridwright.core.content import is_url, url_scheme
from gridwright.errors import SourceError


class AllowedSources:
    def __init__(self, folders: Iterable[Path], *, urls: bool) -> None:
        self.folders = [folder.expanduser().resolve() for folder in folders]
        self.urls = urls

    def resolved(self, source: str) -> str:
        """A URL, or the real path of a file. A relative one is looked for in each folder."""
        if is_url(source) and self.urls:
            return source
        if url_scheme(source):
            raise SourceError("only http(s) URLs are fetched, and only with --allow-urls")
        for folder in self.folders if "\0" not in source else ():
            if path := self._inside(folder / os.path.expanduser(source)):
                return path
        # The same words for a file outside as for none, so that they tell nothing of the machine.
        raise SourceError(
            f"{source} is no file inside {', '.join(map(str, self.folders))}; "
            "list_documents shows those that are"
        )

    def matching(self, source: str) -> list[str]:
        """What `resolved` gives, or all the files of a folder or a pattern."""
        if not url_scheme(source) and "\0" not in source:
            patterns = [os.path.normpath(it / os.path.expanduser(source)) for it in self.folders]
            patterns = [it for it in patterns if any(map(Path(it).is_relative_to, self.folders))]
            paths = (path for path in self.files() if any(_matches(path, it) for it in patterns))
            if found := list(dict.fromkeys(filter(None, map(self._inside, map(Path, paths))))):
                return found
        return [self.resolved(source)]

    def files(self) -> Iterator[str]:
        """All but hidden ones."""
        for folder in self.folders:
            for parent, inner, names in os.walk(folder):
                inner[:] = sorted(name for name in inner if not name.startswith("."))
                paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
                yield from map(str, filter(self._inside, paths))

    def _inside(self, path: Path) -> str | None:
        real = Path(os.path.realpath(path))
        is_inside = any(map(real.is_relative_to, self.folders))
        return str(real) if is_inside and os.path.isfile(real) else None


def _matches(path: str, pattern: str) -> bool:
    """A folder stands for all that is below it."""
    parts, wanted = Path(path).parts, Path(pattern).parts
    pairs = zip(parts, wanted, strict=False)
    return len(wanted) <= len(parts) and all(a == b or fnmatch(a, b) for a, b in pairs)

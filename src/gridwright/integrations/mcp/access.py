"""Which documents an agent may read."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gridwright.batch.listing import is_wanted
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
            globs = [it.parts for it in map(Path, patterns) if self._is_below_folders(it)]
            files = map(Path, self.files())
            paths = (it for it in files if any(is_wanted(it.parts, glob) for glob in globs))
            if found := list(dict.fromkeys(filter(None, map(self._inside, paths)))):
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
        return str(real) if self._is_below_folders(real) and os.path.isfile(real) else None

    def _is_below_folders(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self.folders))

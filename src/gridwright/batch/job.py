"""The options and limits that hold for every document in a run."""

import json
import os
import pickle
import re
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from gridwright.errors import OptionError
from gridwright.options import Options, Settings
from gridwright.table import Document

# They decide whether a document can be read, and not what its tables are.
_WITHOUT_EFFECT = {"limits", "password", "headers", "timeout", "retries", "workers", "progress"}
_WITHOUT_EFFECT |= {"corrected", "corrections"}  # these count for each document by itself
_SAVED_SETTINGS = ("contract", "template")
TIME_LIMIT, MEMORY_LIMIT = 1800, 4000  # for a document, in seconds and megabytes


class Collector(Protocol):
    """Keeps what a run wants of one task's documents, in the process that reads them."""

    def add(self, document: Document, document_id: str) -> None: ...
    def result(self) -> Any: ...


class Job(NamedTuple):
    options: Options
    collector: Callable[[], Collector]
    time_limit: float = TIME_LIMIT
    memory_limit: int = MEMORY_LIMIT
    options_hash: str = ""
    corrected: Mapping[str, float] = {}  # by a document's SHA-256, when it was last corrected

    def hash_for(self, content_hash: str | None) -> str:
        when = self.corrected.get(content_hash or "")
        return f"{self.options_hash}+{when}" if when else self.options_hash


def checked(job: Job) -> Job:
    """With its files' full paths. Checked here, so one mistake fails no million documents."""
    if not (job.time_limit > 0 and job.memory_limit > 0):
        raise OptionError("the limits on a document's time and memory are numbers above 0")
    saved = {name: getattr(job.options, name) for name in _SAVED_SETTINGS}
    options = job.options.updated(**{name: _absolute(path) for name, path in saved.items() if path})
    _check_files(options)
    job = job._replace(options=options)
    return _with_corrections(job) if options.corrected or options.corrections else job


def _with_corrections(job: Job) -> Job:
    """Workers are given the file's path so that one which lacks it fails."""
    from gridwright.corrections.store import store_for

    store = store_for(job.options)
    corrected = {file.document: file.changed for file in store.corrected_files()}
    path = store.path.resolve() if corrected else None
    return job._replace(
        options=job.options.updated(corrected=False, corrections=path), corrected=corrected
    )


def _absolute(path: str | os.PathLike[str]) -> Path:
    if not (file := Path(path).expanduser().resolve()).is_file():
        raise OptionError(f"cannot read {path}: there is no such file")
    return file


def _check_files(options: Options) -> None:
    if options.contract:
        from gridwright.contracts.file import load

        load(options.contract)
    if options.template:
        from gridwright.templates.template import with_template

        with_template(options)


def check_rules(options: Options) -> None:
    for rule in options.rules:
        if not _is_importable(rule):
            name = getattr(rule, "__qualname__", type(rule).__qualname__)
            raise OptionError(
                f"the rule {name} runs in other processes: define it at the top of a "
                "module that they can import"
            )


def _is_importable(rule: object) -> bool:
    try:
        return b"__main__" not in pickle.dumps(rule)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False


def options_hash(options: Options, format: str | None, settings: Settings) -> str:
    """Of what differs from the defaults, so that an option added later changes no hash."""
    changed = {k: v for k, v in sorted(options.changed().items()) if k not in _WITHOUT_EFFECT}
    if format:
        changed["to"] = format, settings.changed()
    return sha256(json.dumps(changed, default=_as_json).encode()).hexdigest()[:16]


def _as_json(value: Any) -> Any:
    if isinstance(value, Path):
        return sha256(value.read_bytes()).hexdigest() if value.is_file() else str(value)
    if isinstance(value, re.Pattern):
        return value.pattern, value.flags
    if isinstance(value, Mapping):
        return list(value.items())
    return pickle.dumps(value, protocol=4).hex() if callable(value) else repr(value)

"""The labelled pages that the model learns from, and which of them are kept for validation."""

import importlib.util
import json
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from zlib import crc32

import pypdfium2 as pdfium

from gridwright.layout.page import outline_of

OWN_LABELS = Path(__file__).with_name("labels.jsonl")
_MEASURED_FILERS = re.compile(r"APPLE_|AAPL|INTEL_|INTC")  # those of the set sec10q
_VALIDATION_SHARE = 7  # one publisher in so many


class PageTruth(NamedTuple):
    tables: list[dict]  # as in a DOC.truth.json
    ignored: list[list[float]]
    is_partial: bool = False  # other tables may stand unlabelled
    has_titles: bool = True
    has_notes: bool = True
    outside: Sequence[list[float]] = ()  # text in no table, though within the outline of one


class Labelled(NamedTuple):
    path: Path
    publisher: str
    pages: dict[int, PageTruth]

    @property
    def is_for_validation(self) -> bool:
        return crc32(self.publisher.encode()) % _VALIDATION_SHARE == 0


def is_in_share(publisher: str, share: float) -> bool:
    return crc32(publisher.encode()) // _VALIDATION_SHARE % 100 < 100 * share


def documents(folder: Path) -> Iterator[Labelled]:
    """The PDFs of a folder that have a truth beside them, or pages that a label describes."""
    sources = folder / "sources.json"
    origins = json.loads(sources.read_bytes()) if sources.exists() else {}
    labels = _stated_labels(folder)
    for path in sorted(folder.glob("*.pdf")):
        stored = path.with_suffix(".truth.json")
        truth = origins.get(path.stem) or (
            json.loads(stored.read_bytes()) if stored.exists() else {}
        )
        publisher = _publisher(truth.get("source", ""), path.stem)
        if not truth or _MEASURED_FILERS.search(truth.get("source", "")):
            continue
        document, pages = pdfium.PdfDocument(path), {}
        for number in range(1, len(document) + 1):
            if label := labels.get((path.name, number)):
                pages[number] = _stated_truth(corpus_tool(folder.parent, "label"), document, label)
            elif "tables" in truth:
                pages[number] = _stored_truth(truth, number)
        yield Labelled(path, publisher, pages)


def _stored_truth(truth: dict, page: int) -> PageTruth:
    tables = [table for table in truth["tables"] if table["page"] == page and any(table["boxes"])]
    ignored, outside = (
        [area["box"] for area in truth.get(name, []) if area["page"] == page]
        for name in ("ignored", "outside")
    )
    is_generated = "engine" in truth
    return PageTruth(
        tables, ignored, truth.get("partial", False), is_generated, is_generated, outside
    )


def _publisher(source: str, name: str) -> str:
    """Files of one company or one series begin alike."""
    if ":" not in source or "10-Q/" in source:
        return name
    start = re.search(r"[A-Za-z]{2,}|\w+", re.split("[:/]", source)[-1])
    return start[0].upper() if start else name


@cache
def corpus_tool(corpus: Path, name: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, corpus / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module  # dataclasses look their module up
    spec.loader.exec_module(module)
    return module


def _stated_labels(folder: Path) -> dict[tuple[str, int], dict]:
    """By file and page. Ours add to the folder's own, and take the place of a truth from tags."""
    files = [file for file in (folder / "labels.jsonl", OWN_LABELS) if file.exists()]
    return {
        (label["file"], label["page"]): label | {"has_notes": file is OWN_LABELS}
        for file in files
        for label in map(json.loads, file.read_bytes().splitlines())
    }


def _stated_truth(tool: ModuleType, document: pdfium.PdfDocument, label: dict) -> PageTruth:
    words = tool.words(document[label["page"] - 1])
    tables = [
        tool.build(words, stated)
        | {"title_box": stated.get("title_box") or _title_box(tool, words, stated)}
        | {"note_boxes": stated.get("note_boxes", [])}
        for stated in label["tables"]
    ]
    tables = [table for table in tables if any(table["boxes"])]
    return PageTruth(tables, label.get("ignored", []), has_notes=label["has_notes"] or not tables)


def _title_box(tool: ModuleType, words: list, stated: dict) -> list[float] | None:
    """Where the title that a label quotes stands nearest to its table."""
    wanted = "".join(stated.get("title", "").split()).casefold()
    ordered = [word for line in tool.lines(words) for word in line]
    boxes = []
    for run in (words, ordered) if wanted else ():
        owners = [word for word in run for _ in word.text.casefold()]
        text = "".join(word.text.casefold() for word in run)
        for match in re.finditer(re.escape(wanted), text):
            boxes.append(outline_of(word[1:] for word in owners[match.start() : match.end()]))
    return min(boxes, key=lambda box: abs(box[3] - stated["box"][1]), default=None)
